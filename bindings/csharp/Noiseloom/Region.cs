#nullable enable
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>Whether octaves that are too fine for the spacing of the samples fade to their mean.</summary>
    public enum LodMode
    {
        /// <summary>As the stack has it.</summary>
        Inherit,
        /// <summary>Every octave is computed.</summary>
        Off,
        /// <summary>The spacing is a region's smallest step. Points get full detail.</summary>
        Auto,
        /// <summary>The spacing is given, for regions and points alike.</summary>
        Spacing,
    }

    /// <summary>A level of detail.</summary>
    public readonly struct Lod
    {
        /// <summary>Where the spacing comes from.</summary>
        public readonly LodMode Mode;
        /// <summary>In world units, for <see cref="LodMode.Spacing"/>.</summary>
        public readonly double Spacing;

        private Lod(LodMode mode, double spacing) => (Mode, Spacing) = (mode, spacing);

        /// <inheritdoc cref="LodMode.Off"/>
        public static Lod Off => new Lod(LodMode.Off, 0);

        /// <inheritdoc cref="LodMode.Auto"/>
        public static Lod Auto => new Lod(LodMode.Auto, 0);

        /// <inheritdoc cref="LodMode.Spacing"/>
        public static Lod OfSpacing(double spacing) => new Lod(LodMode.Spacing, spacing);
    }

    /// <summary>A grid of samples. Sample i lies at Origin + (First + i) * Step, and x runs fastest in memory.</summary>
    public struct Region
    {
        /// <summary>2 or 3. A 2D region lies in the stack's plane, and its Z parts are ignored.</summary>
        public int Dimensions;
        /// <summary>The number of samples.</summary>
        public Int3 Size;
        /// <summary>In world units.</summary>
        public Double3 Origin;
        /// <summary>Above 0.</summary>
        public Double3 Step;
        /// <summary>Usually 0. Regions that differ only in this meet exactly, even at a step such as 0.1.</summary>
        public Long3 First;
        /// <summary>The region's own level of detail.</summary>
        public Lod Lod;

        /// <summary>A 3D region.</summary>
        public Region(Double3 origin, Int3 size, double step) : this() =>
            (Dimensions, Size, Origin, Step) = (3, size, origin, new Double3(step, step, step));

        /// <summary>A 2D region.</summary>
        public Region(double x, double y, int width, int height, double step)
            : this(new Double3(x, y, 0), new Int3(width, height, 1), step) => Dimensions = 2;

        /// <summary>The number of samples.</summary>
        public readonly int Length => checked(Size.X * Size.Y * (Dimensions == 2 ? 1 : Size.Z));

        /// <summary>The cube of <paramref name="side"/> samples with this index. Each level doubles the step.</summary>
        public static Region Chunk(Int3 index, int side, double step, int level = 0)
        {
            Check(Native.noiseloom_region_chunk(3, index.X, index.Y, index.Z, side, step, level, out Region region));
            return region;
        }

        /// <summary>The square of <paramref name="side"/> samples with this index. Each level doubles the step.</summary>
        public static Region Tile(int x, int y, int side, double step, int level = 0)
        {
            Check(Native.noiseloom_region_chunk(2, x, y, 0, side, step, level, out Region region));
            return region;
        }

        /// <summary>The region with more samples on both sides of each axis: a mesher's apron.</summary>
        public readonly Region Padded(int samples)
        {
            Region padded = this;
            padded.First = new Long3(First.X - samples, First.Y - samples, First.Z - samples);
            padded.Size = checked(new Int3(Size.X + 2 * samples, Size.Y + 2 * samples, Size.Z + 2 * samples));
            return padded;
        }
    }
}
