//! Terrain on the CPU, with no dense volume of floats.
//!
//! A chunk is cut into slabs across x, which are contiguous in the directory and can go to
//! different threads, and each slab into pillars. In a pillar, `survey` decides boxes from coarse
//! to fine, and `evaluate` samples what is left. With several materials, `materials` surveys and
//! samples those of the solid cells. `payload` then writes the cells.

mod bounds;
mod boxes;
mod density;
mod evaluate;
mod job;
mod materials;
mod payload;
mod plan;
mod survey;

pub use job::TerrainJob;
pub use payload::Payload;
pub use plan::TerrainPlan;
