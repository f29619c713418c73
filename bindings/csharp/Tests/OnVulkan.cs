using System;
using System.Runtime.InteropServices;
using static Noiseloom.Tests.Program;

namespace Noiseloom.Tests
{
    /// <summary>Records each kind of work on the device of bindings/c/tests/engine.c, and compares it with the CPU's bits.</summary>
    internal static unsafe class OnVulkan
    {
        private const int Capacity = 1 << 17;

        [DllImport("engine")]
        private static extern void engine_open(IntPtr* device);
        [DllImport("engine")]
        private static extern byte* engine_buffer(long size, out VulkanBuffer buffer);
        [DllImport("engine")]
        private static extern IntPtr engine_begin();
        [DllImport("engine")]
        private static extern void engine_submit();
        [DllImport("engine")]
        private static extern void engine_close();

        internal static void Run()
        {
            // The words of a NoiseloomVkDevice.
            IntPtr* device = stackalloc IntPtr[7];
            engine_open(device);
            using NoiseStack world = World(), reseeded = world.WithSeed(1234);
            using (var first = VulkanProducer.Create(
                world, device[0], device[1], device[2], device[3], *(uint*)&device[4], "VK_KHR_shader_float_controls"))
            using (VulkanProducer producer = first.WithStack(reseeded))
                Record(producer, reseeded);
            engine_close();
            Console.WriteLine("Vulkan had the bits of the CPU");
        }

        private static void Record(VulkanProducer producer, NoiseStack world)
        {
            var slot = new VulkanSlot { Region = Cube(3), Capacity = Capacity };
            var (terrain, trees) = (BrickTerrain.FromDensity(), new Scatter(2) { Seed = 5, Density = "forest" });
            VulkanBatch[] batches =
            {
                VulkanBatch.Fields(slot), VulkanBatch.Ids8(5, slot), VulkanBatch.Ids16(300, slot),
                VulkanBatch.Terrain(terrain, slot), VulkanBatch.Meshes(slot), VulkanBatch.Scatter(trees, slot),
            };
            engine_buffer(producer.Support(batches).WorkspaceBytes, out VulkanBuffer scratch);
            byte* heap = engine_buffer(Capacity, out VulkanBuffer results), statuses = engine_buffer(32, out VulkanBuffer words);
            using VulkanWorkspace workspace = producer.Workspace(scratch, batches);
            using VulkanBinding output = producer.Bind(results), status = producer.Bind(words);

            void Compare<T>(int index, T[] expected) where T : unmanaged
            {
                producer.Record(engine_begin(), workspace, output, index < 3 ? null : status, batches[index]);
                engine_submit();
                ReadOnlySpan<byte> bytes = MemoryMarshal.AsBytes(expected.AsSpan());
                Assert(bytes.Length > 0 && bytes.SequenceEqual(new Span<byte>(heap, bytes.Length)), $"batch {index} differs from the CPU");
            }

            var (values, ids, wide) = (new float[3 * slot.Region.Length], new byte[slot.Region.Length], new ushort[slot.Region.Length]);
            world.FillOutputs(values, slot.Region);
            world.FillIds(ids, 5, slot.Region);
            world.FillIds(wide, 300, slot.Region);
            Compare(0, values);
            Compare(1, ids);
            Compare(2, wide);
            using Bricks bricks = world.Terrain(terrain, slot.Region);
            Compare(3, Values.Words(bricks));
            Assert(((VulkanBricksStatus*)statuses)->Bytes == bricks.WordCount * 4, "the status of bricks");
            using NoiseMesh mesh = world.Mesh(slot.Region);
            Compare(4, Values.Arrays(mesh).Vertices);
            Assert(((VulkanMeshStatus*)statuses)->Draw[0] == mesh.IndexCount, "the status of a mesh");
            using ScatteredPoints points = world.Scatter(trees, slot.Region);
            var ofPoints = new uint[points.WordCount];
            points.CopyWords(ofPoints);
            Compare(5, ofPoints);
            Assert(((VulkanScatterStatus*)statuses)->Written == points.Count, "the status of points");
        }
    }
}
