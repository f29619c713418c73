//! Recording for an engine that does not use vulkano.
//!
//! Handles are plain numbers here, so nothing depends on the version of any Vulkan crate. The host
//! owns the device, every buffer and all memory. We own pipelines, layouts and descriptor pools,
//! and destroy them when the last [`Producer`], [`Workspace`] and [`Binding`] that uses them is
//! dropped.

#![expect(unsafe_code, reason = "raw handles cannot be checked")]

use std::sync::Arc;

pub use noiseloom_vk::raw::{Binding, Buffer, Device, Workspace};
use noiseloom_vk::raw::{Context, Recording};

use super::plan::{Planned, Planner};
use super::shaders::Shaders;
use super::{ChunkSlot, FieldSlot, MeshSlot, ScatterSlot, Support, WorkspaceSize};
use crate::{BlockId, Error, Scatter, Stack, Terrain};

/// Records a stack's fields, terrain, ids, meshes and points into a host's command buffers.
///
/// It writes what [`vulkan::Producer`](super::Producer) does, after the same checks. A batch ends
/// with a barrier that orders its results before every later read on the queue.
#[derive(Clone, Debug)]
#[must_use]
pub struct Producer {
    shaders: Arc<Shaders<Context>>,
    stack: Stack,
}

impl Producer {
    /// A producer on `device`, which needs Vulkan 1.1, five storage buffers in a shader stage, and
    /// no feature or extension.
    ///
    /// # Safety
    ///
    /// `device` must describe a live device. That must not be destroyed until this producer, and
    /// all producers, workspaces and bindings that come from it, have been dropped.
    pub unsafe fn new(device: &Device<'_>, stack: &Stack) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let context = unsafe { Context::new(device) }?;
        Ok(Self { shaders: Arc::new(Shaders::new(Arc::new(context))), stack: stack.clone() })
    }

    /// A producer of another stack, which takes the same workspaces and bindings. Nothing is
    /// compiled again for a stack that differs only in its seed, parameters or LOD.
    pub fn with_stack(&self, stack: &Stack) -> Self {
        Self { stack: stack.clone(), ..self.clone() }
    }

    /// The stack that it records.
    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    /// Makes a workspace of the first [`size.bytes()`](WorkspaceSize::bytes) of `buffer`.
    ///
    /// # Safety
    ///
    /// As for [`bind`](Self::bind), with the usages `TRANSFER_DST` and `INDIRECT_BUFFER` too.
    pub unsafe fn workspace(
        &self,
        buffer: Buffer,
        size: WorkspaceSize,
    ) -> Result<Workspace, Error> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.shaders.context.workspace(buffer, size) }?)
    }

    /// Binds a buffer as an output or as a status buffer. It may be larger than a storage range.
    ///
    /// # Safety
    ///
    /// `buffer` must lie inside a buffer of this device that has the usage `STORAGE_BUFFER` and is
    /// bound to memory.
    pub unsafe fn bind(&self, buffer: Buffer) -> Result<Binding, Error> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.shaders.context.bind(buffer) }?)
    }

    /// Checks a batch of fields and makes its pipelines, without recording.
    pub fn supports_fields<const D: usize>(
        &self,
        slots: &[FieldSlot<D>],
    ) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().fields(slots)?))
    }

    /// Checks a batch of chunks and makes its pipelines, without recording.
    pub fn supports_terrain(
        &self,
        terrain: &Terrain,
        slots: &[ChunkSlot],
    ) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().terrain(terrain, slots)?))
    }

    /// Checks a batch of block ids and makes its pipelines, without recording.
    pub fn supports_ids<T: BlockId>(
        &self,
        palette: u32,
        slots: &[FieldSlot<3>],
    ) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().ids::<T>(palette, slots)?))
    }

    /// Checks a batch of meshes and makes its pipelines, without recording.
    pub fn supports_meshes(&self, slots: &[MeshSlot]) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().meshes(slots)?))
    }

    /// Checks a batch of scattered points and makes its pipelines, without recording.
    pub fn supports_scatter<const D: usize>(
        &self,
        scatter: &Scatter,
        slots: &[ScatterSlot<D>],
    ) -> Result<Support, Error> {
        Ok(self.planner().support(self.planner().scatter(scatter, slots)?))
    }

    /// Records every output of the stack in each slot's region. That changes the bound compute
    /// pipeline, descriptor sets and push constants.
    ///
    /// # Safety
    ///
    /// - `commands` must be a `VkCommandBuffer` of this device that is recording outside a render
    ///   pass, for a queue that can compute, and that no other thread uses.
    /// - The workspace, the bindings, their buffers, and this producer must live until `commands`
    ///   has executed for the last time. In its place, one that shares its shaders will do: one that
    ///   is related to it by `with_stack`, and whose stack differs only in seed, parameters or LOD.
    /// - Earlier use and later writes of the bound buffers, use by the host or another queue, and
    ///   use of the workspace by another command buffer, must be ordered against the batch.
    pub unsafe fn record_fields<const D: usize>(
        &self,
        commands: u64,
        workspace: &mut Workspace,
        output: &Binding,
        slots: &[FieldSlot<D>],
    ) -> Result<(), Error> {
        let planned = self.planner().fields(slots)?;
        let recording = self.recording(&planned, workspace, output, None);
        // SAFETY: the caller's promise. A producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record(commands) }?)
    }

    /// See [`vulkan::Producer::record_terrain`](super::Producer::record_terrain).
    ///
    /// # Safety
    ///
    /// As for [`record_fields`](Self::record_fields).
    pub unsafe fn record_terrain(
        &self,
        commands: u64,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        terrain: &Terrain,
        slots: &[ChunkSlot],
    ) -> Result<(), Error> {
        let planned = self.planner().terrain(terrain, slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        // SAFETY: the caller's promise. A producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record(commands) }?)
    }

    /// See [`vulkan::Producer::record_ids`](super::Producer::record_ids).
    ///
    /// # Safety
    ///
    /// As for [`record_fields`](Self::record_fields).
    pub unsafe fn record_ids<T: BlockId>(
        &self,
        commands: u64,
        workspace: &mut Workspace,
        output: &Binding,
        palette: u32,
        slots: &[FieldSlot<3>],
    ) -> Result<(), Error> {
        let planned = self.planner().ids::<T>(palette, slots)?;
        let recording = self.recording(&planned, workspace, output, None);
        // SAFETY: the caller's promise. A producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record(commands) }?)
    }

    /// See [`vulkan::Producer::record_meshes`](super::Producer::record_meshes).
    ///
    /// # Safety
    ///
    /// As for [`record_fields`](Self::record_fields).
    pub unsafe fn record_meshes(
        &self,
        commands: u64,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        slots: &[MeshSlot],
    ) -> Result<(), Error> {
        let planned = self.planner().meshes(slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        // SAFETY: the caller's promise. A producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record(commands) }?)
    }

    /// See [`vulkan::Producer::record_scatter`](super::Producer::record_scatter).
    ///
    /// # Safety
    ///
    /// As for [`record_fields`](Self::record_fields).
    pub unsafe fn record_scatter<const D: usize>(
        &self,
        commands: u64,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        scatter: &Scatter,
        slots: &[ScatterSlot<D>],
    ) -> Result<(), Error> {
        let planned = self.planner().scatter(scatter, slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        // SAFETY: the caller's promise. A producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record(commands) }?)
    }

    fn planner(&self) -> Planner<'_, Context> {
        Planner { shaders: &self.shaders, stack: &self.stack }
    }

    fn recording<'a>(
        &'a self,
        Planned { batch, pipelines }: &'a Planned<Context>,
        workspace: &'a Workspace,
        output: &'a Binding,
        status: Option<&'a Binding>,
    ) -> Recording<'a> {
        Recording { context: &self.shaders.context, batch, pipelines, workspace, output, status }
    }
}
