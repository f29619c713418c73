#nullable enable
using System;

namespace Noiseloom
{
    /// <summary>How a call of the library ended.</summary>
    public enum NoiseloomStatus
    {
        /// <summary>It succeeded.</summary>
        Ok,
        /// <summary>A pointer or a Vulkan handle is null.</summary>
        NullPointer,
        /// <summary>A buffer has too little room for the result.</summary>
        BufferTooSmall,
        /// <summary>Text is not UTF-8.</summary>
        BadUtf8,
        /// <summary>A size, region, ray or other part of a request is not valid.</summary>
        BadArgument,
        /// <summary>A node, a name, a parameter's value or data is wrong, or the graph cannot be compiled.</summary>
        BadGraph,
        /// <summary>A stack file, an artifact or a brick payload cannot be read or written.</summary>
        BadFile,
        /// <summary>There is no memory for bricks, a mesh or scattered points.</summary>
        OutOfMemory,
        /// <summary>Vulkan has failed, or cannot take the request.</summary>
        Vulkan,
        /// <summary>The Vulkan device was lost.</summary>
        DeviceLost,
        /// <summary>Noiseloom has a bug.</summary>
        Internal,
    }

    /// <summary>The library has refused a call, which has then written nothing.</summary>
    public sealed class NoiseloomException : Exception
    {
        private NoiseloomException(NoiseloomStatus status, string message) : base(message) => Status = status;

        /// <summary>The sort of fault.</summary>
        public NoiseloomStatus Status { get; }

        internal static unsafe NoiseloomException Last(NoiseloomStatus status) =>
            new NoiseloomException(status, Interop.Text(Native.noiseloom_last_error()));
    }
}
