#nullable enable
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>A region, and where its result goes. The slots of a batch must not overlap.</summary>
    public struct VulkanSlot
    {
        /// <summary>The samples.</summary>
        public Region Region;
        /// <summary>In bytes from the start of the output: a multiple of 4, and for a mesh of a vertex's bytes.</summary>
        public long Offset;
        /// <summary>For bricks, a mesh or points: the bytes that they may take, a multiple of 4.</summary>
        public long Capacity;
        /// <summary>For a mesh: as in <see cref="MeshRegion"/>.</summary>
        public uint Coarser;
        /// <summary>For a mesh: that of its draw command.</summary>
        public uint FirstInstance;
    }

    /// <summary>Regions that are computed together. It reads its slots and settings each time that it is used.</summary>
    public sealed class VulkanBatch
    {
        private readonly VkWork work;
        private readonly VulkanSlot[] slots;
        private int palette;
        private BrickTerrain? terrain;
        private Scatter? scatter;

        private VulkanBatch(VkWork work, VulkanSlot[] slots) => (this.work, this.slots) = (work, Given(slots, nameof(slots)));

        /// <summary>Every output in turn, as floats.</summary>
        public static VulkanBatch Fields(params VulkanSlot[] slots) => new VulkanBatch(VkWork.Fields, slots);

        /// <summary>Block ids of 8 bits, and then their sections.</summary>
        public static VulkanBatch Ids8(int palette, params VulkanSlot[] slots) => new VulkanBatch(VkWork.Ids8, slots) { palette = palette };

        /// <summary>Block ids of 16 bits, and then their sections.</summary>
        public static VulkanBatch Ids16(int palette, params VulkanSlot[] slots) => new VulkanBatch(VkWork.Ids16, slots) { palette = palette };

        /// <summary>Brick payloads. Each slot has a <see cref="VulkanBricksStatus"/>.</summary>
        public static VulkanBatch Terrain(BrickTerrain terrain, params VulkanSlot[] slots) =>
            new VulkanBatch(VkWork.Bricks, slots) { terrain = terrain };

        /// <summary>Vertices and then indices. Each slot has a <see cref="VulkanMeshStatus"/>.</summary>
        public static VulkanBatch Meshes(params VulkanSlot[] slots) => new VulkanBatch(VkWork.Meshes, slots);

        /// <summary>Scattered points. Each slot has a <see cref="VulkanScatterStatus"/>.</summary>
        public static VulkanBatch Scatter(Scatter scatter, params VulkanSlot[] slots) =>
            new VulkanBatch(VkWork.Scatter, slots) { scatter = scatter };

        internal unsafe NativeVkBatch Pin(Scope scope) => new NativeVkBatch
        {
            Work = work,
            Palette = palette,
            Slots = scope.Pin(slots),
            SlotCount = (nuint)slots.Length,
            Terrain = terrain == null ? null : scope.Pin(new[] { terrain.Pin(scope) }),
            Scatter = scatter == null ? null : scope.Pin(new[] { scatter.Pin(scope) }),
        };
    }

    /// <summary>What the status buffer holds for each slot of bricks.</summary>
    public readonly struct VulkanBricksStatus
    {
        /// <summary>The length of the payload, whether or not it fitted.</summary>
        public readonly int Bytes;
        /// <summary>If it overflows, the slot holds a payload of air.</summary>
        public readonly ChunkState State;
    }

    /// <summary>What the status buffer holds for each mesh.</summary>
    public unsafe struct VulkanMeshStatus
    {
        /// <summary>A VkDrawIndexedIndirectCommand, with the whole output as vertex buffer and index buffer.</summary>
        public fixed uint Draw[5];
        /// <summary>If it overflows, the mesh is not written and draws nothing.</summary>
        public ChunkState State;
        /// <summary>The mesh's, whether or not they fitted.</summary>
        public int Vertices, Triangles;
    }

    /// <summary>What the status buffer holds for each slot of scattered points.</summary>
    public readonly struct VulkanScatterStatus
    {
        /// <summary>The points in the slot, which are none if they overflow.</summary>
        public readonly int Written;
        /// <summary>Empty, mixed or overflow.</summary>
        public readonly ChunkState State;
        /// <summary>The points that the region has.</summary>
        public readonly int Found;
        /// <summary>The bytes of each point.</summary>
        public readonly int PointBytes;
    }
}
