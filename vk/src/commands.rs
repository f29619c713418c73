//! A recording as plain data, for any way of calling Vulkan.
//!
//! All pipelines have one layout. Set 0 holds the workspace's [`Area`]s, set 1 a storage range of
//! the output and set 2 the status buffer.

use noiseloom_shader::passes::barriers::Barrier;
use noiseloom_shader::passes::records::Constants;
use vulkano::sync::{AccessFlags, PipelineStages};

/// The most words that one command can upload.
pub const MAX_UPLOAD_WORDS: usize = 65_536 / 4;

/// The words of the push constants.
pub const CONSTANT_WORDS: usize = size_of::<Constants>() / 4;

/// A part of the workspace. Its number is its binding in set 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// What shaders only read: the stack's numbers and the batch's regions.
    Table = 0,
    /// What passes hand to one another.
    Scratch = 1,
    /// The sizes of the indirect dispatches.
    Launch = 2,
}

/// The size of a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Groups {
    /// The workgroups along each axis.
    Direct([u32; 3]),
    /// As many as [`Area::Launch`] says at this offset in bytes.
    Indirect(u64),
}

/// One step of a recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Copies words from the command buffer into the workspace.
    Upload {
        /// Where to.
        area: Area,
        /// In bytes from the area's start.
        offset: u64,
        /// At most [`MAX_UPLOAD_WORDS`].
        words: Vec<u32>,
    },
    /// A global memory barrier between its [`scopes`].
    Barrier(Barrier),
    /// Runs a pass.
    Dispatch {
        /// The index of the pass, and of its pipeline.
        pass: usize,
        /// The storage range of the output to bind.
        window: usize,
        /// The push constants.
        constants: [u32; CONSTANT_WORDS],
        /// The workgroups.
        groups: Groups,
    },
}

/// What a barrier waits for, and what waits for it.
pub fn scopes(barrier: Barrier) -> [(PipelineStages, AccessFlags); 2] {
    let upload = (PipelineStages::ALL_TRANSFER, AccessFlags::TRANSFER_WRITE);
    let compute =
        (PipelineStages::COMPUTE_SHADER, AccessFlags::SHADER_READ | AccessFlags::SHADER_WRITE);
    let launch = (PipelineStages::DRAW_INDIRECT, AccessFlags::INDIRECT_COMMAND_READ);
    let both = |a: (PipelineStages, AccessFlags), b: (_, _)| (a.0 | b.0, a.1 | b.1);
    match barrier {
        Barrier::Reuse => [both(both(upload, compute), launch), both(upload, compute)],
        Barrier::Upload => [upload, both(compute, launch)],
        Barrier::Compute => [compute, compute],
        Barrier::Indirect => [compute, both(compute, launch)],
        // Neither catch-all includes the host.
        Barrier::Publish => [
            compute,
            both(
                (PipelineStages::ALL_COMMANDS, AccessFlags::MEMORY_READ),
                (PipelineStages::HOST, AccessFlags::HOST_READ),
            ),
        ],
    }
}
