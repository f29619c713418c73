#nullable enable
using System;
using static Noiseloom.Interop;

namespace Noiseloom
{
    public sealed unsafe partial class NoiseStack
    {
        /// <summary>The cells along each side of a section of block ids.</summary>
        public const int SectionSide = 16;
        /// <summary>Stands for a section whose cells have different ids.</summary>
        public const int SectionMixed = -1;

        /// <summary>The value at a point of the stack's plane. For more than a few, FillPoints is many times faster.</summary>
        public float Sample(double x, double y)
        {
            Check(Native.noiseloom_sample2(this, x, y, out float value));
            return value;
        }

        /// <summary>The value at a point in space.</summary>
        public float Sample(double x, double y, double z)
        {
            Check(Native.noiseloom_sample3(this, x, y, z, out float value));
            return value;
        }

        /// <summary>Writes a value for each sample of a region, x fastest.</summary>
        public void Fill(Span<float> values, in Region region)
        {
            fixed (float* start = values) Check(Native.noiseloom_fill(this, region, start, Count(values)));
        }

        /// <summary>Writes all samples of the first output, then those of the second, and so on.</summary>
        public void FillOutputs(Span<float> values, Region region) => FillOutputs(values, new ReadOnlySpan<Region>(&region, 1));

        /// <summary>Writes every output of each region in turn.</summary>
        public void FillOutputs(Span<float> values, ReadOnlySpan<Region> regions)
        {
            fixed (float* start = values)
            fixed (Region* first = regions)
                Check(Native.noiseloom_fill_outputs(this, first, Count(regions), start, Count(values)));
        }

        /// <summary>Writes the value at each point. <paramref name="coordinates"/> has the 2 or 3 of each in turn.</summary>
        public void FillPoints(Span<float> values, ReadOnlySpan<double> coordinates, int dimensions)
        {
            fixed (double* start = coordinates) FillFirst(values, Points(coordinates.Length, dimensions, start, null));
        }

        /// <inheritdoc cref="FillPoints(Span{float}, ReadOnlySpan{double}, int)"/>
        public void FillPoints(Span<float> values, ReadOnlySpan<float> coordinates, int dimensions)
        {
            fixed (float* start = coordinates) FillFirst(values, Points(coordinates.Length, dimensions, null, start));
        }

        /// <summary>
        /// Writes the first output at all points, then the second, and so on. Each of <paramref name="parameters"/>
        /// has a value of its own at each point.
        /// </summary>
        public void FillPointsOutputs(
            Span<float> values, ReadOnlySpan<double> coordinates, int dimensions, params (string Name, float[] Values)[] parameters)
        {
            fixed (double* start = coordinates) FillAll(values, Points(coordinates.Length, dimensions, start, null), parameters);
        }

        /// <inheritdoc cref="FillPointsOutputs(Span{float}, ReadOnlySpan{double}, int, ValueTuple{string, float[]}[])"/>
        public void FillPointsOutputs(
            Span<float> values, ReadOnlySpan<float> coordinates, int dimensions, params (string Name, float[] Values)[] parameters)
        {
            fixed (float* start = coordinates) FillAll(values, Points(coordinates.Length, dimensions, null, start), parameters);
        }

        private static NativePoints Points(int coordinates, int dimensions, double* doubles, float* floats) =>
            dimensions is 2 or 3 && coordinates % dimensions == 0
                ? new NativePoints { Dimensions = dimensions, Count = (nuint)(coordinates / dimensions), Doubles = doubles, Floats = floats }
                : throw new ArgumentException($"Points have 2 or 3 dimensions, and {coordinates} coordinates make no points of {dimensions}.");

        private void FillFirst(Span<float> values, in NativePoints points)
        {
            fixed (float* start = values) Check(Native.noiseloom_fill_points(this, points, start, Count(values)));
        }

        private void FillAll(Span<float> values, in NativePoints points, (string Name, float[] Values)[] parameters)
        {
            // Without parameters, the call leaves no garbage.
            using Scope? scope = Given(parameters, nameof(parameters)).Length == 0 ? null : new Scope();
            NativePointParam* native = scope == null ? null : Pin(scope, parameters);
            fixed (float* start = values)
                Check(Native.noiseloom_fill_points_outputs(this, points, native, (nuint)parameters.Length, start, Count(values)));
        }

        private static NativePointParam* Pin(Scope scope, (string Name, float[] Values)[] parameters) =>
            scope.Pin(parameters, it => new NativePointParam
            {
                Name = scope.Text(it.Name, nameof(parameters)),
                Values = scope.Pin(Given(it.Values, nameof(parameters))),
                Count = (nuint)it.Values.Length,
            });

        /// <summary>
        /// Writes the block ids of each 3D region in turn, x fastest. An id is the value rounded to the nearest whole number
        /// from 0 to <paramref name="palette"/> - 1. Unless <paramref name="sections"/> is empty, it gets an entry for each
        /// cube of <see cref="SectionSide"/> cells: the id of all its cells, or <see cref="SectionMixed"/>.
        /// </summary>
        public void FillIds(Span<byte> ids, int palette, ReadOnlySpan<Region> regions, Span<int> sections = default)
        {
            fixed (byte* start = ids)
            fixed (Region* first = regions)
            fixed (int* uniform = sections)
                Check(Native.noiseloom_fill_ids8(this, first, Count(regions), palette, start, Count(ids), uniform, Count(sections)));
        }

        /// <inheritdoc cref="FillIds(Span{byte}, int, ReadOnlySpan{Region}, Span{int})"/>
        public void FillIds(Span<ushort> ids, int palette, ReadOnlySpan<Region> regions, Span<int> sections = default)
        {
            fixed (ushort* start = ids)
            fixed (Region* first = regions)
            fixed (int* uniform = sections)
                Check(Native.noiseloom_fill_ids16(this, first, Count(regions), palette, start, Count(ids), uniform, Count(sections)));
        }

        /// <summary>Writes the block ids of one region.</summary>
        public void FillIds(Span<byte> ids, int palette, Region region, Span<int> sections = default) =>
            FillIds(ids, palette, new ReadOnlySpan<Region>(&region, 1), sections);

        /// <summary>Writes the block ids of one region.</summary>
        public void FillIds(Span<ushort> ids, int palette, Region region, Span<int> sections = default) =>
            FillIds(ids, palette, new ReadOnlySpan<Region>(&region, 1), sections);
    }
}
