//! Terrain on the CPU, with no dense volume of floats.
//!
//! A chunk is cut into slabs across x, which are contiguous in the directory and can go to
//! different threads, and each slab into pillars. One program gives each cell's material, or 0 for
//! air. In a pillar, `survey` decides boxes from coarse to fine, and `evaluate` samples what is left.
//! `payload` then writes the cells.

mod boxes;
mod evaluate;
mod job;
mod payload;
mod pillars;
mod plan;
mod survey;

pub use job::TerrainJob;
pub use payload::Payload;
pub use plan::TerrainPlan;
