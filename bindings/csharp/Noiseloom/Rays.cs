#nullable enable
using System;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>A line from a point.</summary>
    public readonly struct NoiseRay
    {
        /// <summary>Where it starts.</summary>
        public readonly Double3 Origin;
        /// <summary>It can have any size but 0.</summary>
        public readonly Double3 Direction;
        /// <summary>In world units.</summary>
        public readonly double Length;
        /// <summary>The ray never passes through a wall that is thicker than this. 0 stands for 0.25.</summary>
        public readonly double Tolerance;

        /// <summary>From its parts.</summary>
        public NoiseRay(Double3 origin, Double3 direction, double length, double tolerance = 0) =>
            (Origin, Direction, Length, Tolerance) = (origin, direction, length, tolerance);
    }

    /// <summary>Which way is down, and where the ground may lie.</summary>
    public readonly struct Ground
    {
        private readonly double low, high, tolerance;
        private readonly int isPlanet;
        private readonly Double3 centre;

        private Ground(double low, double high, double tolerance, int isPlanet, Double3 centre) =>
            (this.low, this.high, this.tolerance, this.isPlanet, this.centre) = (low, high, tolerance, isPlanet, centre);

        /// <summary>A world whose ground lies within these values of y. The tolerance is that of a ray.</summary>
        public static Ground Flat(double low, double high, double tolerance = 0) => new Ground(low, high, tolerance, 0, default);

        /// <summary>A planet whose ground lies within these distances from its centre.</summary>
        public static Ground Planet(Double3 centre, double low, double high, double tolerance = 0) =>
            new Ground(low, high, tolerance, 1, centre);
    }

    /// <summary>Whether a ray crosses the surface, and which way.</summary>
    public enum Crossing
    {
        /// <summary>It does not, and the rest of the hit is 0.</summary>
        None,
        /// <summary>It goes from air into solid.</summary>
        Enters,
        /// <summary>It began inside, and comes out.</summary>
        Leaves,
    }

    /// <summary>Where a ray meets the surface.</summary>
    public readonly struct NoiseHit
    {
        /// <summary>The point on the ray.</summary>
        public readonly Double3 Position;
        /// <summary>From the ray's origin. That of a ground query starts at the top of its range.</summary>
        public readonly double Distance;
        /// <summary>The surface's unit normal, which points into the air.</summary>
        public readonly Float3 Normal;
        /// <summary>Whether there is a hit.</summary>
        public readonly Crossing Crossing;
    }

    public sealed unsafe partial class NoiseStack
    {
        /// <summary>Where a ray first crosses the surface of the first output, a density that is solid above 0.</summary>
        public NoiseHit? Raycast(NoiseRay ray)
        {
            NoiseHit hit;
            Check(Native.noiseloom_raycast(this, &ray, 1, &hit, 1));
            return hit.Crossing == Crossing.None ? null : hit;
        }

        /// <summary>Writes the hit of each ray. Rays cost less in one call than one by one.</summary>
        public void Raycast(Span<NoiseHit> hits, ReadOnlySpan<NoiseRay> rays)
        {
            fixed (NoiseHit* start = hits)
            fixed (NoiseRay* first = rays)
                Check(Native.noiseloom_raycast(this, first, Count(rays), start, Count(hits)));
        }

        /// <summary>The top surface on the vertical line through a point, however high that point is.</summary>
        public NoiseHit? FindGround(in Ground ground, Double3 point)
        {
            NoiseHit hit;
            Check(Native.noiseloom_ground(this, ground, (double*)&point, 1, &hit, 1));
            return hit.Crossing == Crossing.None ? null : hit;
        }

        /// <summary>Writes the ground of each point.</summary>
        public void FindGround(Span<NoiseHit> hits, in Ground ground, ReadOnlySpan<Double3> points)
        {
            fixed (NoiseHit* start = hits)
            fixed (Double3* first = points)
                Check(Native.noiseloom_ground(this, ground, (double*)first, Count(points), start, Count(hits)));
        }
    }
}
