//! A producer's methods for command buffers that vulkano does not track.

#![expect(unsafe_code, reason = "raw command buffers track neither lifetimes nor hazards")]

use super::vulkano::command_buffer::RecordingCommandBuffer;
use super::{Binding, ChunkSlot, FieldSlot, MeshSlot, Producer, ScatterSlot, Workspace};
use crate::{BlockId, Error, Scatter, Terrain};

impl Producer {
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
    pub unsafe fn record_fields_untracked<const D: usize>(
        &self,
        commands: &mut RecordingCommandBuffer,
        workspace: &mut Workspace,
        output: &Binding,
        slots: &[FieldSlot<D>],
    ) -> Result<(), Error> {
        let planned = self.planner().fields(slots)?;
        let recording = self.recording(&planned, workspace, output, None);
        // SAFETY: the caller's promise. The producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record_raw(commands) }?)
    }

    /// [`record_terrain`](Self::record_terrain) for a command buffer that vulkano does not track.
    ///
    /// # Safety
    ///
    /// As for [`record_fields_untracked`](Self::record_fields_untracked).
    pub unsafe fn record_terrain_untracked(
        &self,
        commands: &mut RecordingCommandBuffer,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        terrain: &Terrain,
        slots: &[ChunkSlot],
    ) -> Result<(), Error> {
        let planned = self.planner().terrain(terrain, slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        // SAFETY: the caller's promise. The producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record_raw(commands) }?)
    }

    /// [`record_ids`](Self::record_ids) for a command buffer that vulkano does not track.
    ///
    /// # Safety
    ///
    /// As for [`record_fields_untracked`](Self::record_fields_untracked).
    pub unsafe fn record_ids_untracked<T: BlockId>(
        &self,
        commands: &mut RecordingCommandBuffer,
        workspace: &mut Workspace,
        output: &Binding,
        palette: u32,
        slots: &[FieldSlot<3>],
    ) -> Result<(), Error> {
        let planned = self.planner().ids::<T>(palette, slots)?;
        let recording = self.recording(&planned, workspace, output, None);
        // SAFETY: the caller's promise. The producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record_raw(commands) }?)
    }

    /// [`record_meshes`](Self::record_meshes) for a command buffer that vulkano does not track.
    ///
    /// # Safety
    ///
    /// As for [`record_fields_untracked`](Self::record_fields_untracked).
    pub unsafe fn record_meshes_untracked(
        &self,
        commands: &mut RecordingCommandBuffer,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        slots: &[MeshSlot],
    ) -> Result<(), Error> {
        let planned = self.planner().meshes(slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        // SAFETY: the caller's promise. The producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record_raw(commands) }?)
    }

    /// [`record_scatter`](Self::record_scatter) for a command buffer that vulkano does not track.
    ///
    /// # Safety
    ///
    /// As for [`record_fields_untracked`](Self::record_fields_untracked).
    pub unsafe fn record_scatter_untracked<const D: usize>(
        &self,
        commands: &mut RecordingCommandBuffer,
        workspace: &mut Workspace,
        output: &Binding,
        status: &Binding,
        scatter: &Scatter,
        slots: &[ScatterSlot<D>],
    ) -> Result<(), Error> {
        let planned = self.planner().scatter(scatter, slots)?;
        let recording = self.recording(&planned, workspace, output, Some(status));
        // SAFETY: the caller's promise. The producer keeps its stack's pipelines alive.
        Ok(unsafe { recording.record_raw(commands) }?)
    }
}
