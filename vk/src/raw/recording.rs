//! Plays a batch's commands into a host's command buffer.

use ash::vk::{self, Handle};

use super::{Binding, Context, Workspace, check_not_null};
use crate::commands::{Area, Command, Groups, scopes};
use crate::{Batch, GpuError, Pipelines};

/// A batch with all that it is recorded with.
#[derive(Clone, Copy, Debug)]
pub struct Recording<'a> {
    /// What made the pipelines.
    pub context: &'a Context,
    /// The regions.
    pub batch: &'a Batch,
    /// Those of the batch's job.
    pub pipelines: &'a Pipelines<Context>,
    /// Where its table and scratch go.
    pub workspace: &'a Workspace,
    /// Where its results go.
    pub output: &'a Binding,
    /// Where each slot's status goes, exactly if the job has statuses.
    pub status: Option<&'a Binding>,
}

impl Recording<'_> {
    /// Records with explicit barriers.
    ///
    /// # Safety
    ///
    /// `commands` must be recording outside a render pass, for a queue that can compute. Everything
    /// here must outlive the execution, and the caller must order what the barriers do not.
    pub unsafe fn record(&self, commands: u64) -> Result<(), GpuError> {
        check_not_null("use the command buffer", "handle", commands)?;
        self.check()?;
        let Self { context: Context(layouts), workspace, .. } = *self;
        let (device, commands) = (&layouts.device, vk::CommandBuffer::from_raw(commands));
        let (buffer, areas) = (workspace.sets.buffer, workspace.size.areas());
        let (handle, compute) =
            (vk::Buffer::from_raw(buffer.handle), vk::PipelineBindPoint::COMPUTE);
        let place = |area: Area, offset: u64| buffer.offset + areas[area as usize].start + offset;

        // SAFETY: the caller's promise. `check` has seen that the buffers hold all that the batch
        // addresses, and the bounding pass keeps its launch within the device's limits.
        let play = |command| unsafe {
            match command {
                Command::Barrier(barrier) => {
                    let [(before, written), (after, used)] = scopes(barrier);
                    let barrier = vk::MemoryBarrier::default().src_access_mask(written.into());
                    let (barrier, flags) =
                        (barrier.dst_access_mask(used.into()), Default::default());
                    device.cmd_pipeline_barrier(
                        commands,
                        before.into(),
                        after.into(),
                        flags,
                        &[barrier],
                        &[],
                        &[],
                    );
                }
                Command::Upload { area, offset, words } => {
                    let bytes = bytemuck::cast_slice(&words);
                    device.cmd_update_buffer(commands, handle, place(area, offset), bytes);
                }
                Command::Dispatch { pass, window, constants, groups } => {
                    let mut sets = vec![workspace.sets.handles[0], self.output.0.handles[window]];
                    sets.extend(self.status.map(|status| status.0.handles[0]));
                    let (layout, stage) = (layouts.pipeline, vk::ShaderStageFlags::COMPUTE);
                    device.cmd_bind_pipeline(commands, compute, self.pipelines[pass].handle);
                    device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &sets, &[]);
                    device.cmd_push_constants(
                        commands,
                        layout,
                        stage,
                        0,
                        bytemuck::cast_slice(&constants),
                    );
                    match groups {
                        Groups::Direct([x, y, z]) => device.cmd_dispatch(commands, x, y, z),
                        Groups::Indirect(at) => {
                            device.cmd_dispatch_indirect(commands, handle, place(Area::Launch, at));
                        }
                    }
                }
            }
        };
        self.batch.commands(layouts.limits.storage_range).into_iter().for_each(play);
        Ok(())
    }

    fn check(&self) -> Result<(), GpuError> {
        let (workspace, output) = (&self.workspace.sets, &self.output.0);
        let status = self.status.map(|status| &status.0);
        let all = [("workspace", workspace), ("output", output)].into_iter();
        for (what, sets) in all.chain(status.map(|status| ("status buffer", status))) {
            if sets.layouts.device.handle() != self.context.0.device.handle() {
                return Err(GpuError::OtherDevice { what });
            }
        }
        if [output].into_iter().chain(status).any(|sets| sets.buffer.overlaps(workspace.buffer)) {
            return Err(GpuError::WorkspaceOverlap);
        }
        self.batch.check_buffers(self.workspace.size, output.buffer, status.map(|it| it.buffer))
    }
}
