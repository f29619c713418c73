#nullable enable
using System;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>How points are scattered.</summary>
    public sealed class Scatter
    {
        /// <summary>Points that are at least <paramref name="spacing"/> apart.</summary>
        public Scatter(double spacing) => Spacing = spacing;

        /// <summary>No two points are nearer than this, in world units.</summary>
        public double Spacing { get; set; }

        /// <summary>Combines with the stack's seed, so that trees and rocks get different points.</summary>
        public ulong Seed { get; set; }

        /// <summary>The output that gives the share of the points that is kept, or null to keep all.</summary>
        public string? Density { get; set; }

        internal unsafe NativeScatter Pin(Scope scope) =>
            new NativeScatter { Spacing = Spacing, Seed = Seed, Density = Density is { } name ? scope.Text(name, nameof(Density)) : null };
    }

    /// <summary>One scattered point.</summary>
    public readonly struct ScatteredPoint
    {
        /// <summary>In a plane, its two coordinates and then 0.</summary>
        public readonly Double3 Position;
        /// <summary>A random number of its own, which is the same in every region that holds it.</summary>
        public readonly ulong Id;
        /// <summary>The unit normal of the surface, which points into the air, or of the plane.</summary>
        public readonly Float3 Normal;
    }

    /// <summary>The scattered points of one region, in a fixed order.</summary>
    public sealed unsafe class ScatteredPoints : NoiseloomHandle
    {
        private readonly NativeScatteredView view;

        internal ScatteredPoints(IntPtr pointer) : base(pointer) => Check(Native.noiseloom_scattered_view(this, out view));

        private protected override void Free() => Native.noiseloom_scattered_free(handle);

        /// <summary>The number of points.</summary>
        public int Count => (int)view.Count;

        /// <summary>The values of each: all outputs in a plane, and those after the first on a surface.</summary>
        public int ValueCount => (int)view.ValueCount;

        /// <summary>The length of what <see cref="CopyWords"/> gives.</summary>
        public int WordCount => checked((int)view.WordCount);

        /// <summary>Copies the points, and unless <paramref name="values"/> is empty the values of each in turn.</summary>
        public void CopyPoints(Span<ScatteredPoint> points, Span<float> values = default)
        {
            fixed (ScatteredPoint* first = points)
            fixed (float* start = values)
                Check(Native.noiseloom_scattered_copy(this, first, (nuint)points.Length, start, (nuint)values.Length));
        }

        /// <summary>Copies the points as Vulkan writes them, with exact positions.</summary>
        public void CopyWords(Span<uint> words) => Copy(view.Words, view.WordCount, words);
    }

    public sealed unsafe partial class NoiseStack
    {
        /// <summary>Points over a region's box: in 2D in the stack's plane, and in 3D where the first output passes 0.</summary>
        public ScatteredPoints Scatter(Scatter scatter, Region region) => Scatter(scatter, new ReadOnlySpan<Region>(&region, 1))[0];

        /// <summary>The points of each region.</summary>
        public ScatteredPoints[] Scatter(Scatter scatter, ReadOnlySpan<Region> regions)
        {
            using var scope = new Scope();
            var made = new IntPtr[regions.Length];
            fixed (Region* first = regions)
                Check(Native.noiseloom_scattered_new(this, Given(scatter, nameof(scatter)).Pin(scope), first, Count(regions), scope.Pin(made)));
            return Array.ConvertAll(made, pointer => new ScatteredPoints(pointer));
        }
    }
}
