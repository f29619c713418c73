#nullable enable
using System;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>A 3D region to mesh. Each sample is the first corner of a cell, so the mesh reaches to the next chunk.</summary>
    public readonly struct MeshRegion
    {
        /// <summary>Its cells.</summary>
        public readonly Region Region;
        /// <summary>
        /// The neighbours that have twice its step, which the mesh joins without cracks. The one that lies x, y and z
        /// chunks away, each -1, 0 or 1, has bit 13 + x + 3 * y + 9 * z.
        /// </summary>
        public readonly uint Coarser;

        /// <summary>From its parts.</summary>
        public MeshRegion(Region region, uint coarser) => (Region, Coarser) = (region, coarser);

        /// <summary>The region, with no coarser neighbour.</summary>
        public static implicit operator MeshRegion(Region region) => new MeshRegion(region, 0);

        /// <summary>
        /// Nested cubes of chunks around a viewer, from the finest to the coarsest. Each level has twice the step of the
        /// one inside it, and is 4 * <paramref name="reach"/> + 2 chunks wide.
        /// </summary>
        public static unsafe MeshRegion[] Rings(Double3 viewer, int side, double step, int levels, int reach = 1)
        {
            var rings = new NativeRings { Viewer = viewer, Step = step, Side = side, Levels = levels, Reach = reach };
            Check(Native.noiseloom_rings(rings, null, 0, out nuint count));
            var chunks = new MeshRegion[count];
            fixed (MeshRegion* first = chunks) Check(Native.noiseloom_rings(rings, first, count, out _));
            return chunks;
        }
    }

    /// <summary>The indexed triangles of one chunk.</summary>
    public sealed unsafe class NoiseMesh : NoiseloomHandle
    {
        private readonly NativeMeshView view;

        internal NoiseMesh(IntPtr pointer) : base(pointer) => Check(Native.noiseloom_mesh_view(this, out view));

        private protected override void Free() => Native.noiseloom_mesh_free(handle);

        /// <summary>The number of vertices.</summary>
        public int VertexCount => checked((int)view.VertexCount);

        /// <summary>The floats of one vertex: 6, and one for each output after the first.</summary>
        public int Stride => (int)view.Stride;

        /// <summary>Three for each triangle.</summary>
        public int IndexCount => checked((int)view.IndexCount);

        /// <summary>The first corner of its region.</summary>
        public Double3 Origin => view.Origin;

        /// <summary>Whether the chunk is all air, all solid, or has a surface.</summary>
        public ChunkState State => view.State;

        /// <summary>Copies each vertex in turn: its position from <see cref="Origin"/>, its unit normal, and its outputs.</summary>
        public void CopyVertices(Span<float> floats) => Copy(view.Vertices, view.VertexCount * view.Stride, floats);

        /// <summary>Copies the indices. With right-handed axes they run counter-clockwise, seen from the air.</summary>
        public void CopyIndices(Span<int> indices) => Copy(view.Indices, view.IndexCount, indices);
    }

    public sealed unsafe partial class NoiseStack
    {
        /// <summary>The mesh of the surface where the first output, a density that is solid above 0, passes 0.</summary>
        public NoiseMesh Mesh(MeshRegion region) => Mesh(new ReadOnlySpan<MeshRegion>(&region, 1))[0];

        /// <summary>The mesh of each region.</summary>
        public NoiseMesh[] Mesh(ReadOnlySpan<MeshRegion> regions)
        {
            var made = new IntPtr[regions.Length];
            fixed (MeshRegion* first = regions)
            fixed (IntPtr* result = made)
                Check(Native.noiseloom_mesh_new(this, first, Count(regions), result));
            return Array.ConvertAll(made, pointer => new NoiseMesh(pointer));
        }
    }
}
