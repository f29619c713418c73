#nullable enable
using System;
using System.Collections.Generic;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>The values from one to another, both included.</summary>
    public readonly struct NoiseBounds
    {
        /// <summary>One end.</summary>
        public readonly float Low, High;
    }

    /// <summary>A stack's settings and names.</summary>
    public sealed class StackInfo
    {
        internal unsafe StackInfo(NativeStackInfo info)
        {
            (Seed, Lod, Plane) = (info.Seed, info.Lod, info.Plane);
            Outputs = Map((IntPtr*)info.Outputs, info.OutputCount, name => Text((byte*)name));
            Parameters = Map(info.Parameters, info.ParameterCount, it => (Text(it.Name), it.Value, it.Range));
            Data = Map(info.Data, info.DataCount, it => (Text(it.Name), it.Size, it.Range));
        }

        /// <summary>The seed.</summary>
        public ulong Seed { get; }

        /// <summary>The level of detail.</summary>
        public Lod Lod { get; }

        /// <summary>The plane of 2D requests.</summary>
        public NoisePlane Plane { get; }

        /// <summary>The names of the outputs, in order.</summary>
        public IReadOnlyList<string> Outputs { get; }

        /// <summary>The parameters, sorted by name.</summary>
        public IReadOnlyList<(string Name, float Value, NoiseBounds Range)> Parameters { get; }

        /// <summary>The grids of data that it reads, sorted by name.</summary>
        public IReadOnlyList<(string Name, Int3 Size, NoiseBounds Range)> Data { get; }
    }

    public sealed unsafe partial class NoiseStack
    {
        /// <summary>Describes the stack.</summary>
        public StackInfo Describe()
        {
            using var scope = new Scope();
            scope.Hold(this);
            Check(Native.noiseloom_stack_info(this, out NativeStackInfo info));
            return new StackInfo(info);
        }

        /// <summary>Bounds on the values in a region, or without one for every position, seed and parameter value.</summary>
        public NoiseBounds Bounds(Region? region = null)
        {
            Region own = region.GetValueOrDefault();
            Check(Native.noiseloom_bounds(this, region.HasValue ? &own : null, out NoiseBounds bounds));
            return bounds;
        }
    }
}
