using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using static Noiseloom.Tests.Program;

namespace Noiseloom.Tests
{
    /// <summary>Makes the requests of bindings/c/tests/values.rs, which must give the same hashes.</summary>
    internal static class Values
    {
        private static readonly List<byte> Bytes = new();
        private static readonly List<string> Lines = new();

        internal static void Run(string[] expected)
        {
            using NoiseStack world = World();
            Stacks(world);
            Fields(world);
            Voxels(world);
            Surfaces(world);
            Assert(Lines.SequenceEqual(expected), $"these differ from Rust: {string.Join(", ", Lines.Except(expected))}");
            Console.WriteLine($"C# gave the {Lines.Count} hashes of Rust");
        }

        private static void Add<T>(params T[] numbers) where T : struct => Bytes.AddRange(MemoryMarshal.AsBytes(numbers.AsSpan()).ToArray());

        private static void End(string name)
        {
            Lines.Add($"{name} {Bytes.Aggregate(0xcbf29ce484222325, (hash, next) => (hash ^ next) * 0x100000001b3):x16}");
            Bytes.Clear();
        }

        private static void Field(string name, NoiseStack stack, Region region)
        {
            var values = new float[region.Length];
            stack.Fill(values, region);
            Add(values);
            End(name);
        }

        private static void Outputs(string name, NoiseStack stack, params Region[] regions)
        {
            var values = new float[regions.Sum(it => it.Length) * stack.Describe().Outputs.Count];
            if (regions.Length == 1) stack.FillOutputs(values, regions[0]);
            else stack.FillOutputs(values, regions);
            Add(values);
            End(name);
        }

        private static void Stacks(NoiseStack world)
        {
            NoiseStack changed = world.WithSeed(ulong.MaxValue - 1).WithParam("lift", 2.5f);
            Field("settings", changed.WithLod(Lod.OfSpacing(4)).WithPlane(NoisePlane.Yz), Region.Tile(0, 1, 8, 1));
            Outputs("chosen", world.WithOutputs("forest", "density"), Cube(0));
            Outputs("gradient", world.WithGradient(), Cube(0));
            const string text = "\ufeffversion = 1\r\nseed = 3\r\noutput = 'all'\r\nimports.w = 'lib/wörld.toml'\r\n"
                + "nodes.all = { type = 'expr', value = 'w.density' }";
            var imports = new Dictionary<string, string> { ["lib/wörld.toml"] = File.ReadAllText("world.toml") };
            Field("imported", NoiseStack.FromText(text, imports), Cube(1));
            Field("artifact", NoiseStack.FromArtifact(File.ReadAllBytes("../../../tests/released/1.0/exported.noiseloom")), Cube(0));
            Add(world.ShaderConstants(Cube(-2)));
            End("shader constants");

            NoiseNode noise = NoiseNode.Build("noise", ("basis", "perlin"), ("frequency", 0.125), ("fractal", "fbm"), ("octaves", 2), ("lod", false));
            NoiseNode grid = NoiseNode.Build("data", ("name", "grid"), ("size", NodeValue.List(2, 2)), ("spacing", 16f));
            NodeValue second = NodeValue.Table(("source", grid), ("amplitude", NoiseNode.FromStack(world, "forest")));
            NoiseNode blend = NoiseNode.Build("layers", ("layers", NodeValue.List(NodeValue.Table(("source", noise)), second)));
            NoiseStack built = NoiseStack.Compile(("blend", blend)).WithLod(Lod.OfSpacing(8));
            Field("built", built.WithData("grid", new[] { -1, 0.5f, 0.25f, 1 }), Cube(0));
        }

        private static void Fields(NoiseStack world)
        {
            Add(world.Sample(1.5, -2.25), world.Sample(2e9, 0.5, -7.1));
            End("samples");
            Field("far chunk", world, Region.Tile(-300_000_000, 5, 32, 0.1, level: 1));
            var steps = new Region(new Double3(0.5, -3, 9), new Int3(7, 5, 3), 1) { Step = new Double3(4, 5, 6) };
            Region padded = steps.Padded(1);
            padded.Lod = Lod.Auto;
            Field("steps", world, padded);
            Outputs("batch", world, Cube(-1), steps);

            double[] points = { 1, 2, 3, -4.5, 0.25, 1e9 };
            var values = new float[6];
            world.FillPoints(values, points, 3);
            world.FillPoints(values.AsSpan(2), new[] { 0.1f, 2, 3, -4 }, 2);
            Add(values[..4]);
            End("points");
            world.FillPointsOutputs(values, points, 3);
            Add(values);
            world.FillPointsOutputs(values, Array.ConvertAll(points, it => (float)it), 3, ("lift", new[] { -3f, 7 }));
            Add(values);
            End("point outputs");
        }

        private static void Voxels(NoiseStack world)
        {
            static Region Column(double x) => new Region(new Double3(x, -40, 0), new Int3(8, 72, 8), 1);
            var (ids, sections, wide) = (new byte[2 * 8 * 72 * 8], new int[2 * 5], new ushort[8 * 72 * 8]);
            world.WithOutputs("block").FillIds(ids, 3, new[] { Column(0), Column(8) }, sections);
            Add(ids);
            Add(sections);
            End("ids8");
            world.FillIds(wide, 1000, Column(0));
            Add(wide);
            End("ids16");

            BrickTerrain palette = BrickTerrain.FromDensity();
            (palette.Sky, palette.Palette) = (9, new[] { new Rgb(1, 2, 3), new Rgb(4, 5, 6) });
            var plain = new BrickTerrain { Amplitude = 0.5f, Height = 2, VerticalScale = 0.25f, Color = new Rgb(7, 8, 9) };
            foreach (Bricks bricks in world.Terrain(palette, new[] { Cube(0), Cube(1) }).Append(world.Terrain(plain, Cube(0))))
            {
                uint[] words = Words(bricks);
                Add(words);
                Add(bricks.State);
                Add(bricks[1, 0, 3]);
            }
            End("bricks");
        }

        internal static uint[] Words(Bricks bricks)
        {
            var words = new uint[bricks.WordCount];
            bricks.CopyWords(words);
            return words;
        }

        internal static (float[] Vertices, int[] Indices) Arrays(NoiseMesh mesh)
        {
            var (vertices, indices) = (new float[mesh.VertexCount * mesh.Stride], new int[mesh.IndexCount]);
            mesh.CopyVertices(vertices);
            mesh.CopyIndices(indices);
            return (vertices, indices);
        }

        private static void AddHits(NoiseHit[] hits)
        {
            foreach (NoiseHit hit in hits)
            {
                Add(hit.Crossing);
                if (hit.Crossing == Crossing.None) continue;
                Add(hit.Position);
                Add(hit.Distance);
                Add(hit.Normal);
            }
        }

        private static void Scattered(string name, NoiseStack world, Scatter scatter, Region region)
        {
            using ScatteredPoints found = world.Scatter(scatter, region);
            var (points, values, words) = (new ScatteredPoint[found.Count], new float[found.Count * found.ValueCount], new uint[found.WordCount]);
            found.CopyPoints(points, values);
            found.CopyWords(words);
            foreach ((ScatteredPoint point, float[] own) in points.Zip(values.Chunk(found.ValueCount)))
            {
                Add(new[] { point.Position.X, point.Position.Y, point.Position.Z }[..region.Dimensions]);
                Add(point.Id);
                Add(point.Normal);
                Add(own);
            }
            Add(words);
            End(name);
        }

        private static void Surfaces(NoiseStack world)
        {
            foreach (NoiseMesh mesh in world.Mesh(new[] { Cube(0), new MeshRegion(Cube(1), 1 << 14) }))
            {
                Add(Arrays(mesh).Vertices);
                Add(Arrays(mesh).Indices);
                Add(mesh.Origin);
            }
            End("meshes");
            foreach (MeshRegion[] seven in MeshRegion.Rings(new Double3(5, 0, -3), 4, 0.3, 2).Chunk(7)) Add(Arrays(world.Mesh(seven[0])).Vertices);
            End("rings");

            NoiseRay[] rays =
            {
                new(new Double3(1, 20, 2), new Double3(0.5, -1, 0), 60),
                new(new Double3(1, -20, 2), new Double3(0, 1, 0.25), 60, 3),
                new(new Double3(1, 20, 2), new Double3(0, 1, 0), 60),
            };
            var hits = new NoiseHit[3];
            world.Raycast(hits, rays);
            Assert(hits[0].Equals(world.Raycast(rays[0])) && world.Raycast(rays[2]) == null, "one ray differs from a batch");
            AddHits(hits);
            End("rays");
            Double3[] points = { new(3, 0, 4), new(-9, 5, 2) };
            world.FindGround(hits, Ground.Flat(-10, 10), points);
            AddHits(hits[..2]);
            AddHits(Array.ConvertAll(points, it => world.FindGround(Ground.Planet(new Double3(0, -100, 0), 80, 120, 2), it).Value));
            End("ground");

            Scattered("scatter3", world, new Scatter(2) { Seed = 5, Density = "forest" }, Cube(0));
            Scattered("scatter2", world, new Scatter(3), new Region(16, 0, 16, 16, 1));
        }
    }
}
