//! Fields, terrain, block ids, meshes and scattered points on Vulkan, with the same bits as on the CPU.
//!
//! A [`Gpu`] opens a device and reads results back:
//!
//! ```
//! use noiseloom::prelude::*;
//! use noiseloom::vulkan::Gpu;
//!
//! let stack = Noise::perlin().fbm(4).compile()?;
//! let mut values = vec![0.0; 64 * 64];
//! Gpu::new()?.fill(&stack, &mut values, Region2::chunk([0, 0], 64, 1.0))?;
//! assert_eq!(values[1], stack.sample([1.0, 0.0])?);
//! # Ok::<(), noiseloom::Error>(())
//! ```
//!
//! A [`Producer`] records into a renderer's own command buffer, and never submits or waits:
//!
//! ```
//! use noiseloom::prelude::*;
//! use noiseloom::vulkan::{ChunkSlot, Producer, vulkano};
//! # use std::sync::Arc;
//! # use vulkano::{buffer::Subbuffer, command_buffer::AutoCommandBufferBuilder};
//! # use vulkano::{device::Device, memory::allocator::StandardMemoryAllocator};
//! # fn frame<L>(
//! #     device: Arc<Device>,
//! #     allocator: Arc<StandardMemoryAllocator>,
//! #     commands: &mut AutoCommandBufferBuilder<L>,
//! #     (heap, statuses): (Subbuffer<[u8]>, Subbuffer<[u8]>),
//! #     stack: Stack,
//! # ) -> Result<(), noiseloom::Error> {
//!
//! let (terrain, capacity) = (Terrain::new(), 64 << 10);
//! let chunks = [
//!     ChunkSlot::new(Region3::chunk([0, 0, 0], 32, 1.0), 0, capacity),
//!     ChunkSlot::new(Region3::chunk([1, 0, 0], 32, 2.0), capacity, capacity),
//! ];
//!
//! // Once:
//! let producer = Producer::new(device, &stack)?;
//! let size = producer.supports_terrain(&terrain, &chunks)?.workspace;
//! let mut workspace = producer.workspace(allocator, size)?;
//! let (heap, statuses) = (producer.bind(heap)?, producer.bind(statuses)?);
//!
//! // Each frame:
//! producer.record_terrain(commands, &mut workspace, &heap, &statuses, &terrain, &chunks)?;
//! # Ok(())
//! # }
//! ```
//!
//! [`raw`] does the same for an engine that does not use vulkano, or uses another version of it.
//! The [`vulkano`] here stays at 0.35 in every release 1.x.

mod export;
mod gpu;
#[doc(hidden)]
pub mod internal;
mod plan;
mod producer;
pub mod raw;
mod request;
mod shaders;
mod slots;
mod untracked;
mod verify;

pub use gpu::Gpu;
pub use noiseloom_vk::{
    Binding, DeviceInfo, DeviceKind, GpuError, MeshStatus, PointStatus, Status, Timings, Workspace,
    WorkspaceSize, vulkano,
};
pub use producer::Producer;
pub use slots::{ChunkSlot, FieldSlot, MeshSlot, ScatterSlot, Support};
pub use verify::{Mismatch, Verification};
