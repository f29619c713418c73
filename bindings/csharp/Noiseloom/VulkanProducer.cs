#nullable enable
using System;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>A part of an engine's buffer, which is bound to memory.</summary>
    public readonly struct VulkanBuffer
    {
        /// <summary>The VkBuffer.</summary>
        public readonly ulong Handle;
        /// <summary>In bytes, and a multiple of 4 and of minStorageBufferOffsetAlignment.</summary>
        public readonly long Offset;
        /// <summary>In bytes, and never VK_WHOLE_SIZE.</summary>
        public readonly long Size;

        /// <summary>From its parts.</summary>
        public VulkanBuffer(ulong handle, long offset, long size) => (Handle, Offset, Size) = (handle, offset, size);
    }

    /// <summary>What a device needs to run some batches.</summary>
    public readonly struct VulkanSupport
    {
        /// <summary>Enough for each of them, and for any batch of no more and no larger regions.</summary>
        public readonly long WorkspaceBytes;
        /// <summary>How many of the float controls that exactness relies on the device does not offer.</summary>
        public readonly int MissingFloatControls;
    }

    /// <summary>
    /// Something on an engine's device. Dispose of it after its command buffers have finished, and before destroying the
    /// device. The garbage collector never frees it, as it cannot know when that is.
    /// </summary>
    public abstract class VulkanHandle : NoiseloomHandle
    {
        [System.Diagnostics.CodeAnalysis.SuppressMessage("Usage", "CA1816", Justification = "Only Dispose may free it.")]
        private protected VulkanHandle(IntPtr pointer) : base(pointer) => GC.SuppressFinalize(this);
    }

    /// <summary>The table and the scratch of a batch. Each frame in flight needs its own.</summary>
    public sealed class VulkanWorkspace : VulkanHandle
    {
        internal VulkanWorkspace(IntPtr pointer) : base(pointer) { }

        private protected override void Free() => Native.noiseloom_vk_workspace_free(handle);
    }

    /// <summary>A buffer that is bound as an output or as a status buffer.</summary>
    public sealed class VulkanBinding : VulkanHandle
    {
        internal VulkanBinding(IntPtr pointer) : base(pointer) { }

        private protected override void Free() => Native.noiseloom_vk_binding_free(handle);
    }

    /// <summary>Records a stack's work into an engine's command buffers. Vulkan's handles cannot be checked.</summary>
    public sealed unsafe class VulkanProducer : VulkanHandle
    {
        private VulkanProducer(IntPtr pointer) : base(pointer) { }

        private protected override void Free() => Native.noiseloom_vk_producer_free(handle);

        /// <summary>A producer on a device that was made with these extensions, of an instance of this apiVersion.</summary>
        public static VulkanProducer Create(
            NoiseStack stack, IntPtr getInstanceProcAddr, IntPtr instance, IntPtr physicalDevice, IntPtr device, uint apiVersion,
            params string[] extensions)
        {
            using var scope = new Scope();
            var host = new NativeVkDevice
            {
                GetInstanceProcAddr = getInstanceProcAddr,
                Instance = instance,
                PhysicalDevice = physicalDevice,
                Device = device,
                ApiVersion = apiVersion,
                Extensions = scope.Texts(extensions, nameof(extensions)),
                ExtensionCount = (nuint)extensions.Length,
            };
            Check(Native.noiseloom_vk_producer_new(host, stack, out IntPtr made));
            return new VulkanProducer(made);
        }

        /// <summary>A producer of another stack, which takes the same workspaces and bindings.</summary>
        public VulkanProducer WithStack(NoiseStack stack)
        {
            Check(Native.noiseloom_vk_producer_with_stack(this, stack, out IntPtr made));
            return new VulkanProducer(made);
        }

        private static NativeVkBatch* Pin(Scope scope, VulkanBatch[] batches) =>
            scope.Pin(Given(batches, nameof(batches)), batch => Given(batch, nameof(batches)).Pin(scope));

        /// <summary>Checks the largest batches that you will record, and makes their pipelines.</summary>
        public VulkanSupport Support(params VulkanBatch[] batches)
        {
            using var scope = new Scope();
            Check(Native.noiseloom_vk_support(this, Pin(scope, batches), (nuint)batches.Length, out VulkanSupport support));
            return support;
        }

        /// <summary>A workspace for these batches. The buffer needs the usages STORAGE_BUFFER, TRANSFER_DST and INDIRECT_BUFFER.</summary>
        public VulkanWorkspace Workspace(in VulkanBuffer buffer, params VulkanBatch[] batches)
        {
            using var scope = new Scope();
            Check(Native.noiseloom_vk_workspace_new(this, buffer, Pin(scope, batches), (nuint)batches.Length, out IntPtr made));
            return new VulkanWorkspace(made);
        }

        /// <summary>Binds a buffer that has the usage STORAGE_BUFFER.</summary>
        public VulkanBinding Bind(in VulkanBuffer buffer)
        {
            Check(Native.noiseloom_vk_binding_new(this, buffer, out IntPtr made));
            return new VulkanBinding(made);
        }

        /// <summary>Records a batch into a VkCommandBuffer, outside a render pass. Fields and block ids need no status buffer.</summary>
        public void Record(IntPtr commands, VulkanWorkspace workspace, VulkanBinding output, VulkanBinding? status, VulkanBatch batch)
        {
            using var scope = new Scope();
            IntPtr statuses = status == null ? IntPtr.Zero : scope.Hold(status);
            Check(Native.noiseloom_vk_record(this, commands, workspace, output, statuses, Given(batch, nameof(batch)).Pin(scope)));
        }
    }
}
