#nullable enable

namespace Noiseloom
{
    /// <summary>A position, a direction or a step, which is precise anywhere in the world.</summary>
    public readonly struct Double3
    {
        /// <summary>Along one axis.</summary>
        public readonly double X, Y, Z;

        /// <summary>From its parts.</summary>
        public Double3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        /// <inheritdoc/>
        public override string ToString() => (X, Y, Z).ToString();
    }

    /// <summary>A normal.</summary>
    public readonly struct Float3
    {
        /// <summary>Along one axis.</summary>
        public readonly float X, Y, Z;

        /// <summary>From its parts.</summary>
        public Float3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        /// <inheritdoc/>
        public override string ToString() => (X, Y, Z).ToString();
    }

    /// <summary>A size, or the index of a chunk.</summary>
    public readonly struct Int3
    {
        /// <summary>Along one axis.</summary>
        public readonly int X, Y, Z;

        /// <summary>From its parts.</summary>
        public Int3(int x, int y, int z) => (X, Y, Z) = (x, y, z);

        /// <inheritdoc/>
        public override string ToString() => (X, Y, Z).ToString();
    }

    /// <summary>The index of a sample.</summary>
    public readonly struct Long3
    {
        /// <summary>Along one axis.</summary>
        public readonly long X, Y, Z;

        /// <summary>From its parts.</summary>
        public Long3(long x, long y, long z) => (X, Y, Z) = (x, y, z);

        /// <inheritdoc/>
        public override string ToString() => (X, Y, Z).ToString();
    }

    /// <summary>A colour.</summary>
    public readonly struct Rgb
    {
        /// <summary>One channel.</summary>
        public readonly byte R, G, B;

        /// <summary>From its parts.</summary>
        public Rgb(byte r, byte g, byte b) => (R, G, B) = (r, g, b);

        /// <inheritdoc/>
        public override string ToString() => (R, G, B).ToString();
    }

    /// <summary>A colour with its alpha.</summary>
    public readonly struct Rgba
    {
        /// <summary>One channel.</summary>
        public readonly byte R, G, B, A;

        /// <summary>From its parts.</summary>
        public Rgba(byte r, byte g, byte b, byte a) => (R, G, B, A) = (r, g, b, a);

        /// <inheritdoc/>
        public override string ToString() => (R, G, B, A).ToString();
    }
}
