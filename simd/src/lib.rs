//! Noiseloom's CPU back end: runs a schedule in SIMD blocks, on one thread or many.
//!
//! Callers check every request first, so nothing here fails, but for a terrain chunk that finds no
//! memory for its payload.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

mod arithmetic;
mod block;
mod buffers;
mod coarse;
mod context;
mod cover;
mod cpu;
mod forecast;
mod grid;
mod lanes;
mod machine;
mod olsen;
mod plan;
mod points;
mod pyramids;
mod registers;
mod scalar;
mod scattered;
mod scratch;
mod settling;
mod single;
mod stages;
mod tape;
mod terrain;
mod threads;
mod walk;

pub use cpu::Cpu;
pub use lanes::{InstructionSet, Supported};
pub use olsen::Window;
pub use plan::Plan;
pub use points::{extent, in_world};
pub use single::Sampler;
pub use terrain::{Payload, TerrainJob, TerrainPlan};
pub use threads::Threads;
