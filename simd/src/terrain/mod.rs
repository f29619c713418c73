//! Terrain on the CPU.
//!
//! A chunk is cut into slabs across x, which are contiguous in the directory and can go to
//! different threads. One program gives each cell's material, or 0 for air. Each slab is the sink of
//! a compaction, and `payload` then writes the cells.

mod job;
mod payload;

pub use job::TerrainJob;
pub use payload::Payload;
