//! Noiseloom's Vulkan back end.
//!
//! A [`Batch`] checks a [`Job`] and lays it out as plain [`commands`], with no Vulkan object in
//! sight. A [`Context`] makes the pipelines, workspaces and bindings that those commands refer to,
//! and a [`Recording`] plays them into a command buffer. A [`Runner`] does all that on a queue of
//! its own, and reads back. [`raw`] makes and plays the same without vulkano.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

mod allotment;
mod backend;
mod batch;
mod coarse;
mod command_pool;
pub mod commands;
mod compaction;
mod context;
mod cost;
mod descriptors;
mod devices;
mod error;
mod float_controls;
mod job;
mod publish;
pub mod raw;
mod readback;
mod recording;
mod resources;
mod runner;
mod scratch;
mod slot;
mod split;
mod status;
mod submissions;
mod submit;

pub use backend::{Backend, Limits, Pipelines};
pub use batch::{Batch, WorkspaceSize};
pub use context::Context;
pub use devices::{DeviceInfo, DeviceKind, devices, open};
pub use error::GpuError;
pub use float_controls::{FloatControls, Rounding};
pub use job::{Goal, Job, Part, compile};
pub use readback::slabs;
pub use recording::Recording;
pub use resources::{Binding, Workspace};
pub use runner::{Runner, Timings};
pub use slot::{Shape, Slot};
pub use status::{MeshStatus, PointStatus, Status};
pub use vulkano;
