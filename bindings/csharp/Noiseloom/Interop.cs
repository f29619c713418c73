#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Noiseloom
{
    /// <summary>Something that the library owns. Any thread may use it, and may dispose of it during another's call.</summary>
    public abstract class NoiseloomHandle : SafeHandle
    {
        private protected NoiseloomHandle(IntPtr pointer) : base(IntPtr.Zero, true) => SetHandle(pointer);

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <inheritdoc/>
        protected sealed override bool ReleaseHandle()
        {
            Free();
            return true;
        }

        private protected abstract void Free();

        /// <summary>Copies memory that this owns, and keeps it alive meanwhile.</summary>
        private protected unsafe void Copy<T>(T* source, nuint count, Span<T> destination) where T : unmanaged
        {
            using var scope = new Scope();
            scope.Hold(this);
            new ReadOnlySpan<T>(source, checked((int)count)).CopyTo(destination);
        }
    }

    internal static unsafe class Interop
    {
        /// <summary>It refuses half a surrogate pair, where the default would change the text.</summary>
        internal static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);

        internal static void Check(NoiseloomStatus status)
        {
            if (status != NoiseloomStatus.Ok) throw NoiseloomException.Last(status);
        }

        internal static T Given<T>(T? argument, string name) where T : class =>
            argument ?? throw new ArgumentNullException(name);

        /// <summary>Text that ends with a zero byte.</summary>
        internal static byte[] CString(string text, string name) => Given(text, name).Contains('\0')
            ? throw new ArgumentException("The text has a zero character.", name)
            : Utf8.GetBytes(text + "\0");

        internal static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        internal static nuint Count<T>(Span<T> span) => (nuint)span.Length;

        internal static nuint Count<T>(ReadOnlySpan<T> span) => (nuint)span.Length;

        internal static TResult[] Map<T, TResult>(T* items, nuint count, Func<T, TResult> map) where T : unmanaged
        {
            var results = new TResult[count];
            for (int index = 0; index < results.Length; index++) results[index] = map(items[index]);
            return results;
        }
    }

    /// <summary>Keeps what the pointers in a call's structs lead to alive, until the call has ended.</summary>
    internal sealed unsafe class Scope : IDisposable
    {
        private readonly List<GCHandle> pinned = new List<GCHandle>();
        private readonly List<SafeHandle> held = new List<SafeHandle>();

        internal T* Pin<T>(T[] items) where T : unmanaged
        {
            var pin = GCHandle.Alloc(items, GCHandleType.Pinned);
            pinned.Add(pin);
            return (T*)pin.AddrOfPinnedObject();
        }

        internal TResult* Pin<T, TResult>(T[] items, Converter<T, TResult> convert) where TResult : unmanaged =>
            Pin(Array.ConvertAll(items, convert));

        internal byte* Text(string text, string name) => Pin(Interop.CString(text, name));

        internal byte** Texts(string[] texts, string name) =>
            (byte**)Pin(Interop.Given(texts, name), text => (IntPtr)Text(text, name));

        internal IntPtr Hold(SafeHandle handle)
        {
            bool isHeld = false;
            handle.DangerousAddRef(ref isHeld);
            held.Add(handle);
            return handle.DangerousGetHandle();
        }

        public void Dispose()
        {
            foreach (GCHandle pin in pinned) pin.Free();
            foreach (SafeHandle handle in held) handle.DangerousRelease();
        }
    }
}
