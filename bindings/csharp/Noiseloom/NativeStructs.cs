// The structs of noiseloom.h that stay inside the wrapper.
#nullable enable
#pragma warning disable CS0649 // The library writes the fields that nothing here assigns.
using System;

namespace Noiseloom
{
    internal enum ValueKind { Number, Whole, Flag, Text, Node, List, Table }

    internal enum VkWork { Fields, Ids8, Ids16, Bricks, Meshes, Scatter }

    internal unsafe struct NativeImport
    {
        public byte* Path, Text;
        public nuint Length;
    }

    internal unsafe struct NativeOutput
    {
        public byte* Name;
        public IntPtr Node;
    }

    internal unsafe struct NativeValue
    {
        public byte* Key;
        public ValueKind Kind;
        public double Number;
        public long Whole;
        public byte* Text;
        public IntPtr Node;
        public NativeValue* Items;
        public nuint Count;
    }

    internal unsafe struct NativeKey
    {
        public byte* Name, Help, Takes;
        public uint IsRequired;
        public NativeKey* Keys;
        public nuint KeyCount;
    }

    internal unsafe struct NativeNodeType
    {
        public byte* Name, Group, Help;
        public NativeKey* Keys;
        public nuint KeyCount;
    }

    internal unsafe struct NativeCatalogue
    {
        public NativeNodeType* Types;
        public nuint TypeCount;
    }

    internal unsafe struct NativeParamInfo
    {
        public byte* Name;
        public float Value;
        public NoiseBounds Range;
    }

    internal unsafe struct NativeDataInfo
    {
        public byte* Name;
        public Int3 Size;
        public NoiseBounds Range;
    }

    internal unsafe struct NativeStackInfo
    {
        public ulong Seed;
        public Lod Lod;
        public NoisePlane Plane;
        public byte** Outputs;
        public nuint OutputCount;
        public NativeParamInfo* Parameters;
        public nuint ParameterCount;
        public NativeDataInfo* Data;
        public nuint DataCount;
    }

    internal unsafe struct NativePoints
    {
        public int Dimensions;
        public nuint Count;
        public double* Doubles;
        public float* Floats;
    }

    internal unsafe struct NativePointParam
    {
        public byte* Name;
        public float* Values;
        public nuint Count;
    }

    internal unsafe struct NativeTerrain
    {
        public float Amplitude, Height, VerticalScale;
        public byte Sky;
        public Rgb Color;
        public byte* Palette;
        public nuint PaletteCount;
    }

    internal unsafe struct NativeBricksView
    {
        public uint* Words;
        public nuint WordCount;
        public int Side;
        public ChunkState State;
    }

    internal unsafe struct NativeMeshView
    {
        public float* Vertices;
        public nuint VertexCount, Stride;
        public int* Indices;
        public nuint IndexCount;
        public Double3 Origin;
        public ChunkState State;
    }

    internal struct NativeRings
    {
        public Double3 Viewer;
        public double Step;
        public int Side, Levels, Reach;
    }

    internal unsafe struct NativeScatter
    {
        public double Spacing;
        public ulong Seed;
        public byte* Density;
    }

    internal unsafe struct NativeScatteredView
    {
        public nuint Count, ValueCount;
        public uint* Words;
        public nuint WordCount;
    }

    internal unsafe struct NativeBytesView
    {
        public byte* Bytes;
        public nuint Length;
    }

    internal unsafe struct NativeShaderConstants
    {
        public fixed uint Words[16];
    }

    internal unsafe struct NativeVkDevice
    {
        public IntPtr GetInstanceProcAddr, Instance, PhysicalDevice, Device;
        public uint ApiVersion;
        public byte** Extensions;
        public nuint ExtensionCount;
    }

    internal unsafe struct NativeVkBatch
    {
        public VkWork Work;
        public int Palette;
        public VulkanSlot* Slots;
        public nuint SlotCount;
        public NativeTerrain* Terrain;
        public NativeScatter* Scatter;
    }
}
