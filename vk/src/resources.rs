//! The buffers that a recording uses, with their descriptor sets.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::descriptor_set::DescriptorSet;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryAllocator};

use crate::descriptors::descriptor_set;
use crate::error::During;
use crate::{Backend, Context, GpuError, WorkspaceSize};

/// Device memory for the table and the intermediate results of one batch at a time.
///
/// Batches in one command buffer can share a workspace. Each frame in flight needs its own.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) size: WorkspaceSize,
    /// Indexed by [`Area`](crate::commands::Area).
    pub(crate) areas: [Subbuffer<[u8]>; 3],
    pub(crate) set: Arc<DescriptorSet>,
}

impl Workspace {
    /// The size that it was made with.
    pub fn size(&self) -> WorkspaceSize {
        self.size
    }
}

/// A buffer that batches can write their output or their status to. Make it once and reuse it.
#[derive(Debug)]
pub struct Binding {
    pub(crate) buffer: Subbuffer<[u8]>,
    /// One for each storage range of the buffer.
    pub(crate) windows: Vec<Arc<DescriptorSet>>,
    _permit: Permit,
}

/// Counts as one live binding.
#[derive(Debug)]
struct Permit(Arc<AtomicUsize>);

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// A buffer that is aligned for words.
pub(crate) fn allocate(
    allocator: Arc<dyn MemoryAllocator>,
    usage: BufferUsage,
    memory: AllocationCreateInfo,
    bytes: u64,
) -> Result<Subbuffer<[u8]>, GpuError> {
    let buffer = BufferCreateInfo { usage, ..Default::default() };
    // vulkano does not check this limit, which may be as low as 1 GiB.
    let limit = allocator.device().physical_device().properties().max_memory_allocation_size;
    GpuError::check_limit("an allocation in bytes", bytes, limit.unwrap_or(u64::MAX))?;
    let words = Buffer::new_slice::<u32>(allocator, buffer, memory, bytes.div_ceil(4));
    words.map(Subbuffer::into_bytes).during("allocate a buffer")
}

impl Context {
    /// Allocates a workspace.
    pub fn workspace(
        &self,
        allocator: Arc<dyn MemoryAllocator>,
        memory: AllocationCreateInfo,
        size: WorkspaceSize,
    ) -> Result<Workspace, GpuError> {
        self.check_owns("allocator", &*allocator)?;
        self.limits().check_workspace(size)?;
        let usage =
            BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_DST | BufferUsage::INDIRECT_BUFFER;
        let buffer = allocate(allocator, usage, memory, size.bytes())?;
        let areas = size.areas().map(|area| buffer.clone().slice(area));
        Ok(Workspace { size, set: descriptor_set(&self.layout, 0, &areas)?, areas })
    }

    /// Binds a buffer, unless `limit` bindings of this context are alive.
    pub fn bind(&self, buffer: Subbuffer<[u8]>, limit: usize) -> Result<Binding, GpuError> {
        self.check_owns("buffer", &buffer)?;
        if !buffer.buffer().usage().contains(BufferUsage::STORAGE_BUFFER) {
            return Err(GpuError::Usage);
        }
        let windows = self.limits().windows(buffer.offset(), buffer.size())?;

        let one_more = |live: usize| (live < limit).then_some(live + 1);
        self.live_bindings
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more)
            .map_err(|_| GpuError::TooManyBindings { limit })?;
        let permit = Permit(self.live_bindings.clone());

        let windows = windows
            .into_iter()
            .map(|bytes| descriptor_set(&self.layout, 1, &[buffer.clone().slice(bytes)]));
        Ok(Binding { windows: windows.collect::<Result<_, _>>()?, buffer, _permit: permit })
    }
}
