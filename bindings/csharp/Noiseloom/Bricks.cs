#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>What a chunk holds.</summary>
    public enum ChunkState
    {
        /// <summary>Only air, or no points.</summary>
        Empty,
        /// <summary>Only solid cells.</summary>
        Solid,
        /// <summary>A surface, or some points.</summary>
        Mixed,
        /// <summary>On Vulkan: the result did not fit its slot.</summary>
        Overflow,
    }

    /// <summary>A cell is solid where value * Amplitude + Height - y * VerticalScale is above 0.</summary>
    public sealed class BrickTerrain
    {
        /// <summary>Hills of an amplitude of 32 around a height of 0.</summary>
        public BrickTerrain() : this(Native.noiseloom_terrain_default()) { }

        private BrickTerrain(NativeTerrain it) =>
            (Amplitude, Height, VerticalScale, Sky, Color) = (it.Amplitude, it.Height, it.VerticalScale, it.Sky, it.Color);

        /// <summary>Takes the stack's output as the density itself.</summary>
        public static BrickTerrain FromDensity() => new BrickTerrain(Native.noiseloom_terrain_from_density());

        /// <summary>Multiplies the stack's first output.</summary>
        public float Amplitude { get; set; }

        /// <summary>The ground level where the output is 0.</summary>
        public float Height { get; set; }

        /// <summary>How fast the density falls with y.</summary>
        public float VerticalScale { get; set; }

        /// <summary>The sky light of solid cells.</summary>
        public byte Sky { get; set; }

        /// <summary>The colour of solid cells, unless there is a palette.</summary>
        public Rgb Color { get; set; }

        /// <summary>The colours of materials 1 to at most 255. With two or more, the stack's second output chooses.</summary>
        public IReadOnlyList<Rgb> Palette { get; set; } = Array.Empty<Rgb>();

        internal unsafe NativeTerrain Pin(Scope scope)
        {
            Rgb[] palette = Palette.ToArray();
            return new NativeTerrain
            {
                Amplitude = Amplitude,
                Height = Height,
                VerticalScale = VerticalScale,
                Sky = Sky,
                Color = Color,
                Palette = (byte*)scope.Pin(palette),
                PaletteCount = (nuint)palette.Length,
            };
        }
    }

    /// <summary>One voxel.</summary>
    public readonly struct Cell
    {
        /// <summary>Its entry of the palette, which is 0 for air.</summary>
        public readonly int Material;
        /// <summary>The sky light is in bits 16 to 23.</summary>
        public readonly uint Light;
        /// <summary>That of its material.</summary>
        public readonly Rgba Color;
    }

    /// <summary>The payload of one terrain chunk: a directory of bricks, their cells and a palette.</summary>
    public sealed unsafe class Bricks : NoiseloomHandle
    {
        private readonly NativeBricksView view;

        internal Bricks(IntPtr pointer) : base(pointer) => Check(Native.noiseloom_bricks_view(this, out view));

        private protected override void Free() => Native.noiseloom_bricks_free(handle);

        /// <summary>The cells along each side.</summary>
        public int Side => view.Side;

        /// <summary>Whether it is empty, solid or mixed.</summary>
        public ChunkState State => view.State;

        /// <summary>The length of the payload.</summary>
        public int WordCount => (int)view.WordCount;

        /// <summary>The cell at a position in the chunk.</summary>
        public Cell this[int x, int y, int z]
        {
            get
            {
                Check(Native.noiseloom_bricks_cell(this, x, y, z, out Cell cell));
                return cell;
            }
        }

        /// <summary>Copies the payload.</summary>
        public void CopyWords(Span<uint> words) => Copy(view.Words, view.WordCount, words);

        /// <summary>Checks and copies a payload. <paramref name="materials"/> is the length of its terrain's palette, or 1.</summary>
        public static Bricks FromBytes(ReadOnlySpan<byte> payload, int side, int materials)
        {
            fixed (byte* bytes = payload)
            {
                Check(Native.noiseloom_bricks_from_bytes(bytes, Count(payload), side, materials, out IntPtr made));
                return new Bricks(made);
            }
        }

        /// <summary>The most bytes that a payload can have with this side and this number of materials.</summary>
        public static long RequiredBytes(int side, int materials)
        {
            Check(Native.noiseloom_bricks_required_bytes(side, materials, out long bytes));
            return bytes;
        }
    }

    public sealed unsafe partial class NoiseStack
    {
        /// <summary>The bricks of a cube whose side is a power of two from 8 to 256.</summary>
        public Bricks Terrain(BrickTerrain terrain, Region region) => Terrain(terrain, new ReadOnlySpan<Region>(&region, 1))[0];

        /// <summary>The bricks of each region.</summary>
        public Bricks[] Terrain(BrickTerrain terrain, ReadOnlySpan<Region> regions)
        {
            using var scope = new Scope();
            var made = new IntPtr[regions.Length];
            fixed (Region* first = regions)
                Check(Native.noiseloom_bricks_new(this, Given(terrain, nameof(terrain)).Pin(scope), first, Count(regions), scope.Pin(made)));
            return Array.ConvertAll(made, pointer => new Bricks(pointer));
        }

        /// <summary>Bounds on the terrain's density in a region of any size. Above 0 is solid.</summary>
        public NoiseBounds TerrainBounds(BrickTerrain terrain, in Region region)
        {
            using var scope = new Scope();
            Check(Native.noiseloom_terrain_bounds(this, Given(terrain, nameof(terrain)).Pin(scope), region, out NoiseBounds bounds));
            return bounds;
        }
    }
}
