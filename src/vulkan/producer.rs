//! Recording on a caller's device.

use std::sync::Arc;

use noiseloom_vk::{Context, Recording};

use super::plan::{Planned, Planner};
use super::shaders::Shaders;
use super::vulkano::buffer::Subbuffer;
use super::vulkano::command_buffer::AutoCommandBufferBuilder;
use super::vulkano::device::Device;
use super::vulkano::memory::allocator::{AllocationCreateInfo, MemoryAllocator};
use super::{
    Binding, ChunkSlot, FieldSlot, MeshSlot, ScatterSlot, Support, Workspace, WorkspaceSize,
};
use crate::{BlockId, Error, Scatter, Stack, Terrain};

/// Records a stack's fields, terrain, ids, meshes and points into the caller's command buffers.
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
        Ok(self.planner().support(self.planner().fields(slots)?))
    }

    /// Checks a batch of chunks and compiles its shaders, without recording.
    pub fn supports_terrain(
        &self,
        terrain: &Terrain,
        slots: &[ChunkSlot],
    ) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().terrain(terrain, slots)?))
    }

    /// Checks a batch of block ids and compiles its shaders, without recording.
    pub fn supports_ids<T: BlockId>(
        &self,
        palette: u32,
        slots: &[FieldSlot<3>],
    ) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().ids::<T>(palette, slots)?))
    }

    /// Checks a batch of meshes and compiles its shaders, without recording.
    pub fn supports_meshes(&self, slots: &[MeshSlot]) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().meshes(slots)?))
    }

    /// Checks a batch of scattered points and compiles its shaders, without recording.
    pub fn supports_scatter<const D: usize>(
        &self,
        scatter: &Scatter,
        slots: &[ScatterSlot<D>],
    ) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().scatter(scatter, slots)?))
    }

    /// Records every output of the stack in each slot's region.
    pub fn record_fields<L, const D: usize>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        workspace: &mut Workspace,
        output: &Binding,
        slots: &[FieldSlot<D>],
    ) -> Result<(), Error> {
        let planned = self.planner().fields(slots)?;
        let recording = self.recording(&planned, workspace, output, None);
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
        let planned = self.planner().terrain(terrain, slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        Ok(recording.record(commands, self.queue_family)?)
    }

    /// Records each slot's [block ids](Stack::fill_ids), padded with zeros to whole words. A word for
    /// each section follows, with its one id or else all bits set.
    pub fn record_ids<T: BlockId, L>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        workspace: &mut Workspace,
        output: &Binding,
        palette: u32,
        slots: &[FieldSlot<3>],
    ) -> Result<(), Error> {
        let planned = self.planner().ids::<T>(palette, slots)?;
        let recording = self.recording(&planned, workspace, output, None);
        Ok(recording.record(commands, self.queue_family)?)
    }

    /// Records each slot's vertices and then its indices, and its [`MeshStatus`](super::MeshStatus)
    /// at its index in `status`. That starts with the indirect draw command for a renderer that binds
    /// all of `output` as its vertex buffer and its index buffer.
    ///
    /// A mesh that needs more than its capacity is not written and draws nothing, and its status
    /// says how much it needs.
    pub fn record_meshes<L>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        slots: &[MeshSlot],
    ) -> Result<(), Error> {
        let planned = self.planner().meshes(slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        Ok(recording.record(commands, self.queue_family)?)
    }

    /// Records each slot's [points](crate::ScatteredPoints::words), and its
    /// [`PointStatus`](super::PointStatus) at its index in `status`.
    ///
    /// Points that need more than the capacity are not written, and the status says how much they
    /// need.
    pub fn record_scatter<L, const D: usize>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        scatter: &Scatter,
        slots: &[ScatterSlot<D>],
    ) -> Result<(), Error> {
        let planned = self.planner().scatter(scatter, slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        Ok(recording.record(commands, self.queue_family)?)
    }

    pub(super) fn planner(&self) -> Planner<'_, Context> {
        Planner { shaders: &self.shaders, stack: &self.stack }
    }

    pub(super) fn recording<'a>(
        &'a self,
        Planned { batch, pipelines }: &'a Planned<Context>,
        workspace: &'a Workspace,
        output: &'a Binding,
        status: Option<&'a Binding>,
    ) -> Recording<'a> {
        Recording { context: &self.shaders.context, batch, pipelines, workspace, output, status }
    }
}
