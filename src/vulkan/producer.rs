//! Recording on a caller's device.

use std::sync::Arc;

use noiseloom_vk::{Context, Recording};

use super::shaders::Shaders;
use super::vulkano::buffer::Subbuffer;
use super::vulkano::command_buffer::{AutoCommandBufferBuilder, RecordingCommandBuffer};
use super::vulkano::device::Device;
use super::vulkano::memory::allocator::{AllocationCreateInfo, MemoryAllocator};
use super::{Binding, Workspace, WorkspaceSize};
use crate::{Error, Region, Region3, Stack, Terrain};

/// A region of a float field, and where it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldSlot<const D: usize> {
    /// The samples.
    pub region: Region<D>,
    /// In bytes from the start of the output, and a multiple of 4. The stack's outputs follow one
    /// another from here, each with an `f32` per sample, x fastest.
    pub offset: u64,
}

impl<const D: usize> FieldSlot<D> {
    /// The region at this offset.
    pub fn new(region: Region<D>, offset: u64) -> Self {
        Self { region, offset }
    }
}

/// A terrain chunk, and where its payload goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChunkSlot {
    /// A cube whose side is a power of two from 8 to 256.
    pub region: Region3,
    /// In bytes from the start of the output, and a multiple of 4.
    pub offset: u64,
    /// The bytes that the payload may take: a multiple of 4, and enough for a chunk of air.
    pub capacity: u64,
}

impl ChunkSlot {
    /// The chunk in `capacity` bytes at this offset.
    pub fn new(region: Region3, offset: u64, capacity: u64) -> Self {
        Self { region, offset, capacity }
    }
}

/// What a device needs to run a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Support {
    /// Enough for this batch, and for any of no more and no larger regions, wherever they lie and
    /// whatever their LODs. A terrain's palette may be smaller, too.
    pub workspace: WorkspaceSize,
    /// The SPIR-V execution modes that the device does not offer for 32-bit floats. Its bits may
    /// still be right, which `Gpu::verify` finds out.
    pub missing_float_controls: Vec<&'static str>,
}

/// Records a stack's fields and terrain into the caller's command buffers.
///
/// A call checks everything before it records anything. It allocates no device memory, captures
/// the stack's seed and parameters, and takes the same number of dispatches for any number of
/// regions. It must be made outside a render pass, and changes the bound compute pipeline,
/// descriptor sets and push constants. A batch with so much work that a driver might reset the
/// device is refused with [`GpuError::TooMuchWork`](super::GpuError::TooMuchWork).
///
/// Shaders are compiled on first use, and clones share them.
///
/// # Reading the results
///
/// A batch ends with a barrier to every later read on the queue, and to the host's reads once a
/// fence has signalled.
///
/// A builder takes that barrier as a secondary command buffer. So it must be a primary one, and
/// afterwards has no pipeline, descriptor set, buffer or dynamic state bound. One that cannot take
/// the barrier is refused with [`GpuError::Unordered`](super::GpuError::Unordered).
#[derive(Clone, Debug)]
#[must_use]
pub struct Producer {
    shaders: Arc<Shaders>,
    stack: Stack,
    binding_limit: usize,
    queue_family: Option<u32>,
}

impl Producer {
    /// A producer on `device`, which needs Vulkan 1.1, five storage buffers in a shader stage, and
    /// no feature or extension.
    pub fn new(device: Arc<Device>, stack: &Stack) -> Result<Self, Error> {
        let shaders = Arc::new(Shaders::new(Arc::new(Context::new(device)?)));
        Ok(Self { shaders, stack: stack.clone(), binding_limit: 64, queue_family: None })
    }

    /// A producer of another stack, which takes the same workspaces and bindings. Nothing is
    /// compiled again for a stack that differs only in its seed, parameters or LOD.
    pub fn with_stack(&self, stack: &Stack) -> Self {
        Self { stack: stack.clone(), ..self.clone() }
    }

    /// The producer with another limit on live bindings, which is 64 by default. It counts those of
    /// all producers that came from the same call of [`new`](Self::new).
    pub fn with_binding_limit(&self, limit: usize) -> Self {
        Self { binding_limit: limit, ..self.clone() }
    }

    /// The producer for builders of the queue family with this index, and of no other.
    ///
    /// It is needed only on a device with several families in use that can compute, and that either
    /// all draw or all do not. A builder does not tell those apart.
    pub fn with_queue_family(&self, index: u32) -> Self {
        Self { queue_family: Some(index), ..self.clone() }
    }

    /// The stack that it records.
    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    /// Allocates a workspace. [`Support::workspace`] gives the size.
    pub fn workspace(
        &self,
        allocator: Arc<dyn MemoryAllocator>,
        size: WorkspaceSize,
    ) -> Result<Workspace, Error> {
        Ok(self.shaders.context.workspace(allocator, AllocationCreateInfo::default(), size)?)
    }

    /// Binds a buffer as an output or as a status buffer.
    ///
    /// It needs the usage `STORAGE_BUFFER` and an offset that is a multiple of the device's
    /// `min_storage_buffer_offset_alignment`. It may be larger than a storage range.
    pub fn bind<T: ?Sized>(&self, buffer: Subbuffer<T>) -> Result<Binding, Error> {
        Ok(self.shaders.context.bind(buffer.into_bytes(), self.binding_limit)?)
    }

    /// Checks a batch of fields and compiles its shaders, without recording.
    pub fn supports_fields<const D: usize>(
        &self,
        slots: &[FieldSlot<D>],
    ) -> Result<Support, Error> {
        Ok(self.shaders.support(&self.shaders.plan_fields(&self.stack, slots)?.0))
    }

    /// Checks a batch of chunks and compiles its shaders, without recording.
    pub fn supports_terrain(
        &self,
        terrain: &Terrain,
        slots: &[ChunkSlot],
    ) -> Result<Support, Error> {
        Ok(self.shaders.support(&self.shaders.plan_terrain(&self.stack, terrain, slots)?.0))
    }

    /// Records every output of the stack in each slot's region.
    pub fn record_fields<L, const D: usize>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        workspace: &mut Workspace,
        output: &Binding,
        slots: &[FieldSlot<D>],
    ) -> Result<(), Error> {
        let (context, (batch, pipelines)) =
            (&self.shaders.context, &self.shaders.plan_fields(&self.stack, slots)?);
        let recording = Recording { context, batch, pipelines, workspace, output, status: None };
        Ok(recording.record(commands, self.queue_family)?)
    }

    /// Records each slot's payload, and its [`Status`](super::Status) at its index in `status`.
    ///
    /// A chunk that needs more than its capacity is written as air, and its status says how much
    /// it needs. Bytes after a payload are left as they were.
    pub fn record_terrain<L>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        terrain: &Terrain,
        slots: &[ChunkSlot],
    ) -> Result<(), Error> {
        let (context, status) = (&self.shaders.context, Some(status));
        let (batch, pipelines) = &self.shaders.plan_terrain(&self.stack, terrain, slots)?;
        let recording = Recording { context, batch, pipelines, workspace, output, status };
        Ok(recording.record(commands, self.queue_family)?)
    }

    /// [`record_fields`](Self::record_fields) for a command buffer that vulkano does not track.
    ///
    /// # Safety
    ///
    /// vulkano tracks nothing in a `RecordingCommandBuffer`, so the caller must see to it that:
    ///
    /// - `commands` is outside a render pass.
    /// - This producer or a clone, the workspace and the bindings live until `commands` has
    ///   finished executing for the last time.
    /// - Earlier use and later writes of the bound buffers, use by another queue, and use of the
    ///   workspace by another command buffer, are ordered against the batch.
    #[expect(unsafe_code, reason = "raw command buffers track neither lifetimes nor hazards")]
    pub unsafe fn record_fields_untracked<const D: usize>(
        &self,
        commands: &mut RecordingCommandBuffer,
        workspace: &mut Workspace,
        output: &Binding,
        slots: &[FieldSlot<D>],
    ) -> Result<(), Error> {
        let (context, (batch, pipelines)) =
            (&self.shaders.context, &self.shaders.plan_fields(&self.stack, slots)?);
        let recording = Recording { context, batch, pipelines, workspace, output, status: None };
        // SAFETY: the caller's promise. The producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record_raw(commands) }?)
    }

    /// [`record_terrain`](Self::record_terrain) for a command buffer that vulkano does not track.
    ///
    /// # Safety
    ///
    /// As for [`record_fields_untracked`](Self::record_fields_untracked).
    #[expect(unsafe_code, reason = "raw command buffers track neither lifetimes nor hazards")]
    pub unsafe fn record_terrain_untracked(
        &self,
        commands: &mut RecordingCommandBuffer,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        terrain: &Terrain,
        slots: &[ChunkSlot],
    ) -> Result<(), Error> {
        let (context, status) = (&self.shaders.context, Some(status));
        let (batch, pipelines) = &self.shaders.plan_terrain(&self.stack, terrain, slots)?;
        let recording = Recording { context, batch, pipelines, workspace, output, status };
        // SAFETY: as in `record_fields_untracked`.
        Ok(unsafe { recording.record_raw(commands) }?)
    }
}
