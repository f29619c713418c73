using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using static Noiseloom.Tests.Program;

namespace Noiseloom.Tests
{
    /// <summary>Descriptions, exports, exceptions, and the lives of handles.</summary>
    internal static class Behaviour
    {
        internal static void Run()
        {
            using NoiseStack world = World();
            Describing(world);
            Exporting(world.WithSeed(5));
            Refusing(world);
            Disposing(world);
            LeavingNoGarbage(world);
            Console.WriteLine($"Noiseloom {NoiseStack.Version} refuses wrong calls, and its handles are safe");
        }

        private static void Describing(NoiseStack world)
        {
            StackInfo info = world.WithParam("lift", 2).WithLod(Lod.Off).Describe();
            Assert(info.Seed == 7 && info.Lod.Mode == LodMode.Off && info.Outputs.SequenceEqual(new[] { "density", "block", "forest" }), "settings");
            Assert(info.Parameters.Single() is ("lift", 2, { Low: -8, High: 8 }), "parameters");
            NoiseNode grid = NoiseNode.Build("data", ("name", "höhe"), ("size", NodeValue.List(3u, 2UL)));
            Assert(NoiseStack.Compile(("a", grid)).Describe().Data.Single() is ("höhe", { X: 3, Y: 2, Z: 1 }, { Low: -1 }), "data");
            Assert(world.Bounds().Low < world.Bounds(Cube(0)).Low && world.Bounds(Cube(0)).Low < 0, "bounds");
            Assert(world.TerrainBounds(new BrickTerrain { Amplitude = 1, Height = 100 }, Cube(0)).Low > 0, "terrain bounds");

            NodeKey layers = Catalogue.NodeTypes().Single(it => it.Name == "layers").Keys.Single();
            Assert(layers.IsRequired && layers.Keys.Any(it => it.Name == "amplitude" && it.Takes == "a node or a number"), "catalogue");
            NoiseStack white = NoiseStack.Compile(("a", NoiseNode.Build("white", ("seed", ulong.MaxValue))));
            Assert(white.ToText().Contains("18446744073709551615"), "a seed of 64 bits");
        }

        private static void Exporting(NoiseStack world)
        {
            foreach (NoiseStack copy in new[] { NoiseStack.FromText(world.ToText()), NoiseStack.FromArtifact(world.ToArtifact()) })
                Assert(copy.Sample(1, 2, 3) == world.Sample(1, 2, 3), "a copy differs");
            Assert(BitConverter.ToUInt32(world.ToSpirv(2)) == 0x07230203, "SPIR-V");
            Assert(world.ToShader(NoiseShaderLanguage.Glsl, 3, "hill").Contains("hill_at(vec3 position"), "GLSL");
            Assert(world.ToShader(NoiseShaderLanguage.Wgsl, 2, "hill").Contains("fn hill_at("), "WGSL");
            Assert(world.ToComputeShader(NoiseShaderLanguage.Hlsl, 3, "hill").Contains("numthreads"), "HLSL");

            uint[] words = Values.Words(world.Terrain(BrickTerrain.FromDensity(), Cube(0)));
            Bricks stored = Bricks.FromBytes(MemoryMarshal.AsBytes(words.AsSpan()), 16, 1);
            Assert(stored.Side == 16 && Values.Words(stored).SequenceEqual(words) && Bricks.RequiredBytes(16, 1) > words.Length * 4, "bricks");
        }

        private static void Refused(NoiseloomStatus status, string words, Action action)
        {
            NoiseloomException error = Throws<NoiseloomException>(action);
            Assert(error.Status == status && error.Message.Contains(words), $"{error.Status}: {error.Message}");
        }

        private static void Refusing(NoiseStack world)
        {
            Refused(NoiseloomStatus.BadFile, "fehlt ü.toml", () => NoiseStack.Load("fehlt ü.toml"));
            Refused(NoiseloomStatus.BadFile, "version", () => NoiseStack.FromText(""));
            Refused(NoiseloomStatus.BadGraph, "\"lift\"", () => world.WithParam("lfit", 0));
            Refused(NoiseloomStatus.BufferTooSmall, "needs 4096", () => world.Fill(new float[4095], Cube(0)));
            Refused(NoiseloomStatus.BufferTooSmall, "needs 4096", () => world.FillIds(Span<byte>.Empty, 3, Cube(0)));
            Refused(NoiseloomStatus.BadArgument, "dimensions", () => world.Fill(new float[1], default));
            Refused(NoiseloomStatus.BadArgument, "at most", () => world.Fill(new float[1], new Region(default, new Int3(-1, -1, -1), 1)));
            Refused(NoiseloomStatus.BadArgument, "NoiseloomPlane", () => world.WithPlane((NoisePlane)9));
            Throws<ArgumentNullException>(() => world.WithParam(null, 0));
            Throws<ArgumentNullException>(() => NoiseNode.FromStack(null, "a"));
            Throws<ArgumentNullException>(() => NoiseNode.Build("abs", ("value", (NoiseNode)null)));
            Throws<ArgumentException>(() => world.WithParam("lift\0 and more", 0));
            Throws<ArgumentException>(() => world.WithParam("\ud800", 0));
            Throws<ArgumentException>(() => world.FillPoints(new float[2], new double[5], 3));
            Throws<ArgumentException>(() => world.Mesh(Cube(0)).CopyVertices(new float[1]));
        }

        private static void Disposing(NoiseStack world)
        {
            NoiseMesh mesh = world.Mesh(Region.Chunk(new Int3(0, 0, 0), 8, 1));
            NoiseNode node = NoiseNode.Build("noise");
            foreach (IDisposable handle in new IDisposable[] { mesh, mesh, node }) handle.Dispose();
            Throws<ObjectDisposedException>(() => Values.Arrays(mesh));
            Throws<ObjectDisposedException>(() => NoiseStack.Compile(("a", node)));

            // A stack that is disposed of during calls gives whole results, and then the exception.
            NoiseStack shared = world.WithThreads(Threads.One);
            var expected = new float[Cube(0).Length];
            world.Fill(expected, Cube(0));
            int calls = 0;
            Parallel.For(0, 4, _ => Throws<ObjectDisposedException>(() =>
            {
                for (var values = new float[expected.Length]; ; Array.Clear(values))
                {
                    shared.Fill(values, Cube(0));
                    Assert(values.SequenceEqual(expected), "a shared stack gave other values");
                    if (Interlocked.Increment(ref calls) == 200) shared.Dispose();
                }
            }));

            // The finalizers free every handle that these tests have left.
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Assert(world.Sample(0, -8, 0) == expected[0], "the stack has changed");
        }

        private static void LeavingNoGarbage(NoiseStack world)
        {
            var (values, ids, points) = (new float[3 * Cube(0).Length], new byte[Cube(0).Length], new double[6]);
            long Garbage()
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                world.Sample(1, 2, 3);
                world.Fill(values, Cube(0));
                world.FillOutputs(values, Cube(0));
                world.FillPoints(values, points, 3);
                world.FillPointsOutputs(values, points, 2);
                world.FillIds(ids, 3, Cube(0));
                world.Raycast(new NoiseRay(new Double3(0, 9, 0), new Double3(0, -1, 0), 20));
                world.FindGround(Ground.Flat(-9, 9), default);
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            // The first round loads types.
            Garbage();
            Assert(Garbage() == 0, "a call for each frame allocates");
        }
    }
}
