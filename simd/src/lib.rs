//! Noiseloom's CPU back end: runs a schedule in SIMD blocks, on one thread or many.
//!
//! Callers check every request first, so nothing here fails, but for a chunk that finds no memory
//! for its payload, mesh or points.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

mod arithmetic;
mod block;
mod buffers;
mod coarse;
mod compaction;
mod context;
mod cover;
mod cpu;
mod forecast;
mod grid;
mod ids;
mod lanes;
mod machine;
mod mesh;
mod olsen;
mod plan;
mod points;
mod pyramids;
mod rays;
mod registers;
mod scalar;
mod scatter;
mod scattered;
mod scratch;
mod settling;
mod single;
mod stages;
mod surface;
mod tape;
mod terrain;
mod threads;
mod walk;

pub use compaction::CellPlan;
pub use cpu::Cpu;
pub use lanes::{InstructionSet, Supported};
pub use mesh::MeshData;
pub use olsen::Window;
pub use plan::{Plan, Planned};
pub use points::{extent, in_world};
pub use rays::{Crossing, Path};
pub use scatter::{Bed, PointData};
pub use single::Sampler;
pub use surface::Surface;
pub use terrain::{Payload, TerrainJob};
pub use threads::Threads;
