#nullable enable
using System;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>A language of shaders.</summary>
    public enum NoiseShaderLanguage
    {
        /// <summary>GLSL of version 450.</summary>
        Glsl,
        /// <summary>WGSL.</summary>
        Wgsl,
        /// <summary>HLSL.</summary>
        Hlsl,
    }

    public sealed unsafe partial class NoiseStack
    {
        private static byte[] Exported(NoiseloomStatus status, IntPtr bytes)
        {
            Check(status);
            try
            {
                Check(Native.noiseloom_bytes_view(bytes, out NativeBytesView view));
                return new ReadOnlySpan<byte>(view.Bytes, checked((int)view.Length)).ToArray();
            }
            finally
            {
                Native.noiseloom_bytes_free(bytes);
            }
        }

        /// <summary>Functions for your own shader that give every output at a position of 2 or 3 dimensions.</summary>
        public string ToShader(NoiseShaderLanguage language, int dimensions, string prefix) => Utf8.GetString(
            Exported(Native.noiseloom_export_shader(this, language, dimensions, CString(prefix, nameof(prefix)), out IntPtr made), made));

        /// <summary>The functions of <see cref="ToShader"/>, and a compute shader "main" that fills a region with every output.</summary>
        public string ToComputeShader(NoiseShaderLanguage language, int dimensions, string prefix) => Utf8.GetString(
            Exported(Native.noiseloom_export_compute_shader(this, language, dimensions, CString(prefix, nameof(prefix)), out IntPtr made), made));

        /// <summary>The 16 words that tell an exported compute shader which region to fill.</summary>
        public uint[] ShaderConstants(in Region region)
        {
            Check(Native.noiseloom_shader_constants(this, region, out NativeShaderConstants constants));
            return new ReadOnlySpan<uint>(constants.Words, sizeof(NativeShaderConstants) / sizeof(uint)).ToArray();
        }

        /// <summary>A SPIR-V compute shader that fills a region of 2 or 3 dimensions with every output.</summary>
        public byte[] ToSpirv(int dimensions) => Exported(Native.noiseloom_export_spirv(this, dimensions, out IntPtr made), made);

        /// <summary>A stack file with the stack's outputs, seed, parameters and level of detail.</summary>
        public string ToText() => Utf8.GetString(Exported(Native.noiseloom_export_text(this, out IntPtr made), made));

        /// <summary>The stack with its run-time settings but not its data, and a cache of its SPIR-V.</summary>
        public byte[] ToArtifact() => Exported(Native.noiseloom_export_artifact(this, out IntPtr made), made);
    }
}
