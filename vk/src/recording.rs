//! Plays a batch's commands into one of vulkano's command buffers.

#![expect(unsafe_code, reason = "vulkano cannot check what a shader accesses")]

use std::sync::Arc;

use ash::vk::Handle;
use noiseloom_shader::passes::barriers::Barrier;
use vulkano::buffer::Subbuffer;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, DispatchIndirectCommand, RecordingCommandBuffer,
};
use vulkano::descriptor_set::DescriptorSet;
use vulkano::pipeline::PipelineBindPoint::Compute;
use vulkano::sync::{AccessFlags, DependencyInfo, MemoryBarrier, PipelineStages};
use vulkano::{ValidationError, VulkanObject};

use crate::commands::{Area, Command, Groups, scopes};
use crate::error::During;
use crate::publish::queue_family;
use crate::{Backend, Batch, Binding, Context, GpuError, Pipelines, Workspace, raw};

/// A batch with all that it is recorded with.
#[derive(Clone, Copy, Debug)]
pub struct Recording<'a> {
    /// What made the pipelines.
    pub context: &'a Context,
    /// The regions.
    pub batch: &'a Batch,
    /// Those of the batch's job.
    pub pipelines: &'a Pipelines,
    /// Where its table and scratch go.
    pub workspace: &'a Workspace,
    /// Where its results go.
    pub output: &'a Binding,
    /// Where each slot's status goes, exactly if the job has statuses.
    pub status: Option<&'a Binding>,
}

impl Recording<'_> {
    /// Records into a builder, which places the barriers between passes itself from what each
    /// shader accesses. `family` is the builder's queue family, if the caller has declared it.
    pub fn record<L>(
        &self,
        builder: &mut AutoCommandBufferBuilder<L>,
        family: Option<u32>,
    ) -> Result<(), GpuError> {
        self.context.check_owns("command buffer", builder)?;
        let (layout, commands) = (&self.context.layout, self.commands()?);
        let publisher = self.context.publisher(queue_family(builder, family)?)?;
        // Both refusals come before any upload. The binding goes first, since vulkano would let a
        // family that only transfers execute a barrier of another family.
        let unordered = |cause| move |_| GpuError::Unordered { cause };
        builder
            .bind_pipeline_compute(self.pipelines[0].clone())
            .map_err(unordered("the command buffer cannot compute, or is inside a render pass"))?
            .execute_commands(publisher.clone())
            .map_err(unordered("the command buffer cannot take a barrier here, as in a query"))?;
        let play = |command| -> Result<(), Box<ValidationError>> {
            match command {
                Command::Barrier(Barrier::Publish) => {
                    builder.execute_commands(publisher.clone())?;
                }
                Command::Barrier(_) => {}
                Command::Upload { area, offset, words } => {
                    builder.update_buffer(
                        self.target(area, offset, &words),
                        words.into_boxed_slice(),
                    )?;
                }
                Command::Dispatch { pass, window, constants, groups } => {
                    let sets: Vec<_> = self.sets(window).cloned().collect();
                    builder
                        .bind_pipeline_compute(self.pipelines[pass].clone())?
                        .bind_descriptor_sets(Compute, layout.clone(), 0, sets)?
                        .push_constants(layout.clone(), 0, constants)?;
                    // SAFETY: `commands` has checked that the buffers hold all that the batch
                    // addresses, and the bounding pass keeps its launch within the device's limits.
                    unsafe {
                        match groups {
                            Groups::Direct(groups) => builder.dispatch(groups),
                            Groups::Indirect(at) => builder.dispatch_indirect(self.launch(at)),
                        }
                    }?;
                }
            }
            Ok(())
        };
        commands.into_iter().try_for_each(play).during("record the batch")
    }

    /// Records with explicit barriers.
    ///
    /// # Safety
    ///
    /// `raw` must be outside a render pass. Everything here must outlive the execution, and the
    /// caller must order what the barriers do not.
    pub unsafe fn record_raw(&self, raw: &mut RecordingCommandBuffer) -> Result<(), GpuError> {
        self.context.check_owns("command buffer", raw)?;
        let layout = &self.context.layout;
        // The first command is a barrier, which fails on a queue family that cannot compute.
        // SAFETY: as in `record`, with the caller's promise in place of the builder's tracking.
        let play = |command| unsafe {
            match command {
                Command::Barrier(barrier) => raw.pipeline_barrier(&dependency_of(barrier)),
                Command::Upload { area, offset, words } => {
                    raw.update_buffer(&self.target(area, offset, &words), &words)
                }
                Command::Dispatch { pass, window, constants, groups } => {
                    let sets: Vec<_> = self.sets(window).map(|set| set.as_raw()).collect();
                    raw.bind_pipeline_compute(&self.pipelines[pass])?
                        .bind_descriptor_sets(Compute, layout, 0, &sets, &[])?
                        .push_constants(layout, 0, &constants)?;
                    match groups {
                        Groups::Direct(groups) => raw.dispatch(groups),
                        Groups::Indirect(at) => raw.dispatch_indirect(&self.launch(at)),
                    }
                }
            }
            .map(drop)
        };
        self.commands()?.into_iter().try_for_each(play).during("record the batch")
    }

    /// The commands, once the buffers are known to suit the batch.
    fn commands(&self) -> Result<Vec<Command>, GpuError> {
        let Self { context, batch, workspace, output, .. } = *self;
        context.check_owns("workspace", &workspace.set)?;
        context.check_owns("output", &output.buffer)?;
        let status = self.status.map(|status| &status.buffer);
        status.iter().try_for_each(|status| context.check_owns("status buffer", status))?;
        batch.check_buffers(workspace.size, span(&output.buffer), status.map(span))?;
        Ok(batch.commands(context.limits().storage_range))
    }

    fn sets(&self, window: usize) -> impl Iterator<Item = &Arc<DescriptorSet>> {
        let status = self.status.map(|status| &status.windows[0]);
        [&self.workspace.set, &self.output.windows[window]].into_iter().chain(status)
    }

    fn target(&self, area: Area, offset: u64, words: &[u32]) -> Subbuffer<[u32]> {
        let bytes = offset..offset + size_of_val(words) as u64;
        self.workspace.areas[area as usize].clone().slice(bytes).reinterpret()
    }

    fn launch(&self, offset: u64) -> Subbuffer<[DispatchIndirectCommand]> {
        let bytes = offset..offset + size_of::<DispatchIndirectCommand>() as u64;
        self.workspace.areas[Area::Launch as usize].clone().slice(bytes).reinterpret()
    }
}

fn span(buffer: &Subbuffer<[u8]>) -> raw::Buffer {
    let handle = buffer.buffer().handle().as_raw();
    raw::Buffer { handle, offset: buffer.offset(), size: buffer.size() }
}

pub(crate) fn dependency_of(barrier: Barrier) -> DependencyInfo {
    dependency(scopes(barrier))
}

/// A memory barrier between two scopes.
pub(crate) fn dependency(scopes: [(PipelineStages, AccessFlags); 2]) -> DependencyInfo {
    let [(src_stages, src_access), (dst_stages, dst_access)] = scopes;
    let barrier =
        MemoryBarrier { src_stages, src_access, dst_stages, dst_access, ..Default::default() };
    DependencyInfo { memory_barriers: [barrier].into_iter().collect(), ..Default::default() }
}
