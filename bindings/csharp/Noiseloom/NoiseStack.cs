#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>The plane that 2D requests lie in.</summary>
    public enum NoisePlane
    {
        /// <summary>x, then y.</summary>
        Xy,
        /// <summary>x, then z: the ground.</summary>
        Xz,
        /// <summary>y, then z.</summary>
        Yz,
    }

    /// <summary>The threads that a call runs on.</summary>
    public enum Threads
    {
        /// <summary>A large request is spread over the library's own pool.</summary>
        Pool,
        /// <summary>Only the calling thread, as suits an engine's own job system.</summary>
        One,
    }

    /// <summary>
    /// A compiled stack with its run-time settings. It never changes: each With method gives another.
    /// Methods that give one result use the first output.
    /// </summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1711", Justification = "It is no collection.")]
    public sealed unsafe partial class NoiseStack : NoiseloomHandle
    {
        private NoiseStack(IntPtr pointer) : base(pointer) { }

        private protected override void Free() => Native.noiseloom_stack_free(handle);

        private static NoiseStack Made(NoiseloomStatus status, IntPtr pointer)
        {
            Check(status);
            return new NoiseStack(pointer);
        }

        /// <summary>The library's version, such as "1.0.0".</summary>
        public static string Version => Text(Native.noiseloom_version());

        /// <summary>Loads a stack file and its imports, or an artifact if the path ends in ".noiseloom".</summary>
        public static NoiseStack Load(string path) =>
            Made(Native.noiseloom_stack_load(CString(path, nameof(path)), out IntPtr made), made);

        /// <summary>Reads a stack file. What it imports must be among <paramref name="imports"/>, by path.</summary>
        public static NoiseStack FromText(string text, IReadOnlyDictionary<string, string>? imports = null)
        {
            using var scope = new Scope();
            NativeImport Import(KeyValuePair<string, string> file)
            {
                byte[] own = Utf8.GetBytes(file.Value);
                return new NativeImport { Path = scope.Text(file.Key, nameof(imports)), Text = scope.Pin(own), Length = (nuint)own.Length };
            }
            NativeImport[] files = imports?.Select(Import).ToArray() ?? Array.Empty<NativeImport>();
            byte[] bytes = Utf8.GetBytes(Given(text, nameof(text)));
            return Made(
                Native.noiseloom_stack_from_text(bytes, (nuint)bytes.Length, scope.Pin(files), (nuint)files.Length, out IntPtr made), made);
        }

        /// <summary>Reads an artifact. Use Vulkan only with one that you trust.</summary>
        public static NoiseStack FromArtifact(ReadOnlySpan<byte> artifact)
        {
            fixed (byte* bytes = artifact) return Made(Native.noiseloom_stack_from_artifact(bytes, Count(artifact), out IntPtr made), made);
        }

        /// <summary>Compiles a stack of these outputs, with a seed of 0 and the level of detail off.</summary>
        public static NoiseStack Compile(params (string Name, NoiseNode Node)[] outputs)
        {
            using var scope = new Scope();
            NativeOutput* native = scope.Pin(Given(outputs, nameof(outputs)), output => new NativeOutput
            {
                Name = scope.Text(output.Name, nameof(outputs)),
                Node = scope.Hold(Given(output.Node, nameof(outputs))),
            });
            return Made(Native.noiseloom_stack_compile(native, (nuint)outputs.Length, out IntPtr made), made);
        }

        /// <summary>The stack with another seed.</summary>
        public NoiseStack WithSeed(ulong seed) => Made(Native.noiseloom_stack_with_seed(this, seed, out IntPtr made), made);

        /// <summary>The stack with a parameter set to a value in its range.</summary>
        public NoiseStack WithParam(string name, float value) =>
            Made(Native.noiseloom_stack_with_param(this, CString(name, nameof(name)), value, out IntPtr made), made);

        /// <summary>The stack with a copy of the values of a grid of data, whose first axis runs fastest.</summary>
        public NoiseStack WithData(string name, ReadOnlySpan<float> values)
        {
            byte[] text = CString(name, nameof(name));
            fixed (float* start = values) return Made(Native.noiseloom_stack_with_data(this, text, start, Count(values), out IntPtr made), made);
        }

        /// <summary>The stack with another level of detail.</summary>
        public NoiseStack WithLod(Lod lod) => Made(Native.noiseloom_stack_with_lod(this, lod, out IntPtr made), made);

        /// <summary>The stack with its 2D requests in another plane.</summary>
        public NoiseStack WithPlane(NoisePlane plane) => Made(Native.noiseloom_stack_with_plane(this, plane, out IntPtr made), made);

        /// <summary>The stack with another choice of threads. Its values are the same.</summary>
        public NoiseStack WithThreads(Threads threads) => Made(Native.noiseloom_stack_with_threads(this, threads, out IntPtr made), made);

        /// <summary>Compiles a stack of only these outputs, in this order.</summary>
        public NoiseStack WithOutputs(params string[] names)
        {
            using var scope = new Scope();
            return Made(Native.noiseloom_stack_with_outputs(this, scope.Texts(names, nameof(names)), (nuint)names.Length, out IntPtr made), made);
        }

        /// <summary>Compiles a stack of four outputs: the first output, and its derivatives along x, y and z.</summary>
        public NoiseStack WithGradient() => Made(Native.noiseloom_stack_with_gradient(this, out IntPtr made), made);
    }
}
