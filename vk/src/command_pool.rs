//! Command buffers for one user at a time.
//!
//! vulkano's standard allocator keeps the device alive for good if a command buffer fails to begin.

#![expect(unsafe_code, reason = "vulkano trusts its allocators")]

use std::sync::Arc;

use vulkano::command_buffer::CommandBufferLevel;
use vulkano::command_buffer::allocator::{
    AllocationHandle, CommandBufferAlloc, CommandBufferAllocator,
};
use vulkano::command_buffer::pool::{
    CommandBufferAllocateInfo, CommandPool, CommandPoolCreateFlags, CommandPoolCreateInfo,
};
use vulkano::device::{Device, DeviceOwned};
use vulkano::{Validated, VulkanError};

use crate::GpuError;
use crate::error::During;

/// A pool for one queue family.
#[derive(Debug)]
pub struct ExclusivePool(Arc<CommandPool>);

impl ExclusivePool {
    /// # Safety
    ///
    /// Only one thread at a time may use the pool and its command buffers, or drop one.
    pub unsafe fn new(device: &Arc<Device>, queue_family_index: u32) -> Result<Self, GpuError> {
        let info = CommandPoolCreateInfo {
            flags: CommandPoolCreateFlags::TRANSIENT,
            queue_family_index,
            ..Default::default()
        };
        let pool = CommandPool::new(device.clone(), info).during("create a command pool")?;
        #[expect(clippy::arc_with_non_send_sync, reason = "vulkano's type; see the promise above")]
        Ok(Self(Arc::new(pool)))
    }
}

// SAFETY: the promise of `new`.
unsafe impl Send for ExclusivePool {}
// SAFETY: the promise of `new`.
unsafe impl Sync for ExclusivePool {}

// SAFETY: a pool's device never changes.
unsafe impl DeviceOwned for ExclusivePool {
    fn device(&self) -> &Arc<Device> {
        self.0.device()
    }
}

// SAFETY: each allocation is a new command buffer that keeps the pool alive.
unsafe impl CommandBufferAllocator for ExclusivePool {
    fn allocate(
        &self,
        queue_family_index: u32,
        level: CommandBufferLevel,
    ) -> Result<CommandBufferAlloc, Validated<VulkanError>> {
        assert_eq!(queue_family_index, self.0.queue_family_index());
        let info =
            CommandBufferAllocateInfo { level, command_buffer_count: 1, ..Default::default() };
        let inner = self.0.allocate_command_buffers(info)?.next().expect("one was asked for");
        Ok(CommandBufferAlloc { inner, pool: self.0.clone(), handle: AllocationHandle::null() })
    }

    unsafe fn deallocate(&self, allocation: CommandBufferAlloc) {
        // SAFETY: it came from this pool, and the caller promises that it is idle.
        unsafe { self.0.free_command_buffers_unchecked([allocation.inner]) }
    }
}
