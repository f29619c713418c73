//! Estimates how long a job keeps a device busy, since drivers reset one that seems to hang.
//!
//! The unit is one octave of simplex noise at one sample, which is about 150 operations. Nothing is
//! taken off for culling or LOD, so the cost of a region follows from its size and its capacity.

use noiseloom_kernels::scatter::HALVINGS;
use noiseloom_shader::passes::Work;

use crate::allotment::size_along;
use crate::slot::product;
use crate::{GpuError, Job, Part, Slot};

/// The most octaves of a batch. An integrated GPU that does 2×10^11 operations a second ends them
/// within the two seconds after which a desktop resets it.
const MAX_BATCH_OCTAVES: u64 = 1 << 31;

/// The work of a job.
pub struct Cost<'a>(&'a Job<'a>);

fn octaves<'a>(part: &Part<'a>) -> &'a [u64] {
    part.costs.octaves(part.instance.program, part.schedule)
}

impl<'a> Cost<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self(job)
    }

    /// The octaves of a sample that shares no stage with another. It is at least 1.
    pub fn of_sample(&self) -> u64 {
        self.0.parts.iter().flat_map(octaves).sum()
    }

    /// The octaves of a region.
    pub fn of(&self, slot: &Slot) -> u64 {
        let mut total = 0u64;
        for part in &self.0.parts {
            for (stage, &octaves) in part.schedule.all_stages().zip(octaves(part)) {
                let samples = match part.work {
                    Work::Fields
                    | Work::Terrain { .. }
                    | Work::Signs { .. }
                    | Work::Materials { .. }
                    | Work::Ids { .. } => product(size_along(slot.grid(), stage.axes)),
                    Work::Triangles => 2 * self.0.most_vertices(slot) + slot.seam_samples(),
                    Work::Vertices => self.0.most_vertices(slot),
                    Work::Candidates => slot.items() * u64::from(6 + HALVINGS),
                    Work::Points { is_thinned, .. } => slot.items() << u32::from(is_thinned),
                };
                total = total.saturating_add(samples.saturating_mul(octaves));
            }
        }
        total
    }

    /// Checks that one batch may hold all of `slots`.
    pub fn check(&self, slots: &[Slot]) -> Result<(), GpuError> {
        let octaves = slots.iter().map(|slot| self.of(slot)).fold(0, u64::saturating_add);
        let limit = MAX_BATCH_OCTAVES;
        if octaves <= limit { Ok(()) } else { Err(GpuError::TooMuchWork { octaves, limit }) }
    }
}
