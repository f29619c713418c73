//! Estimates how long a job keeps a device busy, since drivers reset one that seems to hang.
//!
//! The unit is one octave of simplex noise at one sample, which is about 150 operations. Nothing is
//! taken off for culling or LOD, so the cost of a region follows from its size alone.

use noiseloom_compiler::request::Grid;
use noiseloom_graph::Axes;

use crate::allotment::{product, size_along};
use crate::{GpuError, Job};

/// The most octaves of a batch. An integrated GPU that does 2×10^11 operations a second ends them
/// within the two seconds after which a desktop resets it.
const MAX_BATCH_OCTAVES: u64 = 1 << 31;

/// The axes of each stage of a job, and its octaves per sample.
pub struct Cost(Vec<(Axes, u64)>);

impl Cost {
    pub fn new(job: &Job<'_>) -> Self {
        let stages = job.parts().flat_map(|part| {
            let octaves = part.costs.octaves(part.instance.program, part.schedule).iter().copied();
            part.schedule.all_stages().map(|stage| stage.axes).zip(octaves)
        });
        Self(stages.collect())
    }

    /// The octaves of a sample that shares no stage with another. It is at least 1.
    pub fn of_sample(&self) -> u64 {
        self.0.iter().map(|&(_, octaves)| octaves).sum()
    }

    /// The octaves of a region.
    pub fn of(&self, grid: &Grid) -> u64 {
        let stage =
            |&(axes, octaves): &(_, u64)| product(size_along(grid, axes)).saturating_mul(octaves);
        self.0.iter().map(stage).fold(0, u64::saturating_add)
    }

    /// Checks that one batch may hold all of `grids`.
    pub fn check<'a>(&self, grids: impl Iterator<Item = &'a Grid>) -> Result<(), GpuError> {
        let octaves = grids.map(|grid| self.of(grid)).fold(0, u64::saturating_add);
        let limit = MAX_BATCH_OCTAVES;
        if octaves <= limit { Ok(()) } else { Err(GpuError::TooMuchWork { octaves, limit }) }
    }
}
