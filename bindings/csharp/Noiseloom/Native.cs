#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Noiseloom
{
    /// <summary>The functions of noiseloom.h. A test compares each declaration with the header's.</summary>
    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_TVOS) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "noiseloom_c";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern byte* noiseloom_last_error();
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern byte* noiseloom_version();
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_catalogue(out NativeCatalogue result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_region_chunk(
            int dimensions, int x, int y, int z, int side, double step, int level, out Region result);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_load(byte[] path, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_from_text(
            byte[] text, nuint length, NativeImport* imports, nuint importCount, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_from_artifact(byte* bytes, nuint length, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_compile(NativeOutput* outputs, nuint count, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_seed(NoiseStack stack, ulong seed, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_param(
            NoiseStack stack, byte[] name, float value, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_data(
            NoiseStack stack, byte[] name, float* values, nuint count, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_lod(NoiseStack stack, in Lod lod, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_plane(NoiseStack stack, NoisePlane plane, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_threads(NoiseStack stack, Threads threads, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_outputs(
            NoiseStack stack, byte** names, nuint count, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_with_gradient(NoiseStack stack, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_stack_info(NoiseStack stack, out NativeStackInfo result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_stack_free(IntPtr stack);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_node_new(
            byte[] typeName, NativeValue* values, nuint count, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_node_from_stack(NoiseStack stack, byte[] output, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_node_free(IntPtr node);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_bounds(NoiseStack stack, Region* region, out NoiseBounds result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_sample2(NoiseStack stack, double x, double y, out float result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_sample3(NoiseStack stack, double x, double y, double z, out float result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_fill(NoiseStack stack, in Region region, float* values, nuint capacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_fill_outputs(
            NoiseStack stack, Region* regions, nuint count, float* values, nuint capacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_fill_points(
            NoiseStack stack, in NativePoints points, float* values, nuint capacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_fill_points_outputs(
            NoiseStack stack, in NativePoints points, NativePointParam* parameters, nuint parameterCount, float* values, nuint capacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_fill_ids8(
            NoiseStack stack, Region* regions, nuint count, int palette, byte* ids, nuint capacity, int* sections, nuint sectionCapacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_fill_ids16(
            NoiseStack stack, Region* regions, nuint count, int palette, ushort* ids, nuint capacity, int* sections, nuint sectionCapacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_raycast(
            NoiseStack stack, NoiseRay* rays, nuint count, NoiseHit* hits, nuint capacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_ground(
            NoiseStack stack, in Ground ground, double* points, nuint count, NoiseHit* hits, nuint capacity);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NativeTerrain noiseloom_terrain_default();
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NativeTerrain noiseloom_terrain_from_density();
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_terrain_bounds(
            NoiseStack stack, in NativeTerrain terrain, in Region region, out NoiseBounds result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_bricks_new(
            NoiseStack stack, in NativeTerrain terrain, Region* regions, nuint count, IntPtr* result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_bricks_from_bytes(
            byte* bytes, nuint length, int side, int materials, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_bricks_required_bytes(int side, int materials, out long result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_bricks_view(Bricks bricks, out NativeBricksView result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_bricks_cell(Bricks bricks, int x, int y, int z, out Cell result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_bricks_free(IntPtr bricks);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_mesh_new(
            NoiseStack stack, MeshRegion* regions, nuint count, IntPtr* result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_mesh_view(NoiseMesh mesh, out NativeMeshView result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_mesh_free(IntPtr mesh);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_rings(
            in NativeRings rings, MeshRegion* chunks, nuint capacity, out nuint result);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_scattered_new(
            NoiseStack stack, in NativeScatter scatter, Region* regions, nuint count, IntPtr* result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_scattered_view(ScatteredPoints scattered, out NativeScatteredView result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_scattered_copy(
            ScatteredPoints scattered, ScatteredPoint* points, nuint capacity, float* values, nuint valueCapacity);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_scattered_free(IntPtr scattered);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_export_shader(
            NoiseStack stack, NoiseShaderLanguage language, int dimensions, byte[] prefix, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_export_compute_shader(
            NoiseStack stack, NoiseShaderLanguage language, int dimensions, byte[] prefix, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_shader_constants(
            NoiseStack stack, in Region region, out NativeShaderConstants result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_export_spirv(NoiseStack stack, int dimensions, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_export_text(NoiseStack stack, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_export_artifact(NoiseStack stack, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_bytes_view(IntPtr bytes, out NativeBytesView result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_bytes_free(IntPtr bytes);

        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_vk_producer_new(
            in NativeVkDevice device, NoiseStack stack, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_vk_producer_with_stack(
            VulkanProducer producer, NoiseStack stack, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_vk_producer_free(IntPtr producer);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_vk_support(
            VulkanProducer producer, NativeVkBatch* batches, nuint count, out VulkanSupport result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_vk_workspace_new(
            VulkanProducer producer, in VulkanBuffer buffer, NativeVkBatch* batches, nuint count, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_vk_workspace_free(IntPtr workspace);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_vk_binding_new(
            VulkanProducer producer, in VulkanBuffer buffer, out IntPtr result);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern void noiseloom_vk_binding_free(IntPtr binding);
        [DllImport(Library, CallingConvention = C, ExactSpelling = true)]
        internal static extern NoiseloomStatus noiseloom_vk_record(
            VulkanProducer producer, IntPtr commands, VulkanWorkspace workspace, VulkanBinding output, IntPtr status, in NativeVkBatch batch);
    }
}
