//! How far one ray has come, and what it tries next.

use std::ops::Range;

use noiseloom_compiler::bounds::Extent;
use noiseloom_graph::to_fixed;
use noiseloom_kernels::interval::Interval;

/// Bounding a box costs about three samples, and may fail.
const SHORTEST_BOX: u32 = 6;

/// The samples that a ray takes when bounds first fail, and the most after they fail again.
const RUNS: Range<u32> = 16..256;

/// A checked ray.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// In fixed point.
    pub origin: [i64; 3],
    /// Of length 1.
    pub direction: [f64; 3],
    /// The distance of the last sample.
    pub length: f64,
    /// The distance between the others.
    pub tolerance: f64,
}

/// Where a ray meets the surface.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// From the origin.
    pub distance: f64,
    /// Whether it goes from air into solid.
    pub enters: bool,
    /// The density's normal, or 0 where that is flat.
    pub normal: [f32; 3],
}

impl Path {
    /// The position at a distance. No coordinate ever turns back, so the ends of a part bound it.
    pub fn at(&self, distance: f64) -> [i64; 3] {
        [0, 1, 2]
            .map(|axis| self.origin[axis].saturating_add(to_fixed(self.direction[axis] * distance)))
    }

    /// The box around the part between two distances.
    pub fn extent(&self, from: f64, to: f64) -> Extent {
        let (from, to) = (self.at(from), self.at(to));
        let ends = |pick: fn(i64, i64) -> i64| [0, 1, 2].map(|axis| pick(from[axis], to[axis]));
        Extent { low: ends(i64::min), high: ends(i64::max) }
    }

    /// The distance of a sample.
    pub(super) fn distance(&self, sample: u32) -> f64 {
        (f64::from(sample) * self.tolerance).min(self.length)
    }
}

/// A ray that has not ended.
pub struct March {
    /// Its place in the batch.
    pub ray: usize,
    /// The samples that have not been seen.
    pub left: Range<u32>,
    /// The side of the samples so far.
    pub is_solid: Option<bool>,
    /// The samples of the next box, or too few for one.
    stride: u32,
    run: u32,
    /// Whether a box of this round has failed, so that those after it do not count.
    is_stopped: bool,
}

impl March {
    pub fn new(ray: usize, path: &Path) -> Self {
        let count = (path.length / path.tolerance).ceil() as u32 + 1;
        Self {
            ray,
            left: 0..count,
            is_solid: None,
            stride: count,
            run: RUNS.start,
            is_stopped: false,
        }
    }

    pub fn wants_bounds(&self) -> bool {
        self.stride.min(self.left.len() as u32) >= SHORTEST_BOX
    }

    /// Begins a round of bounds, and gives the samples of up to `count` boxes in a row.
    pub fn boxes(&mut self, count: u32) -> impl Iterator<Item = Range<u32>> + use<> {
        self.is_stopped = false;
        let (end, share) = (self.left.end, (self.left.len() as u32).div_ceil(count));
        let stride = self.stride.min(share).max(SHORTEST_BOX);
        let starts = self.left.clone().step_by(stride as usize).take(count as usize);
        starts.map(move |start| start..end.min(start + stride))
    }

    /// Takes the bounds on the density in the next of those boxes.
    pub fn bounded(&mut self, samples: Range<u32>, Interval { low, high }: Interval<f32>) {
        if self.is_stopped {
            return;
        }
        let is_solid = self.is_solid.unwrap_or(low > 0.0);
        let is_clear = if is_solid { low > 0.0 } else { high <= 0.0 };
        if is_clear {
            (self.left.start, self.is_solid, self.run) = (samples.end, Some(is_solid), RUNS.start);
        }
        self.is_stopped = !is_clear;
        // Bounds widen about as a box grows, so this one would just have reached 0.
        let (middle, half) =
            (low / 2.0 + high / 2.0, (high / 2.0 - low / 2.0).max(f32::MIN_POSITIVE));
        let fitting = middle.abs() / half;
        let growth = match is_clear {
            true => (0.75 * fitting).clamp(0.5, 4.0),
            false => (0.75 * fitting).clamp(0.125, 0.5),
        };
        self.stride = (samples.len() as f32 * growth) as u32;
    }

    /// The samples to take where bounds have failed. They are tried again afterwards.
    pub fn next_run(&mut self) -> Range<u32> {
        let run = self.left.start..self.left.end.min(self.left.start + self.run);
        (self.stride, self.run) = (2 * SHORTEST_BOX, (2 * self.run).min(RUNS.end));
        run
    }
}
