//! How far one ray has come, and what it tries next.

use std::ops::Range;

use noiseloom_compiler::bounds::Extent;
use noiseloom_graph::to_fixed;
use noiseloom_kernels::interval::Interval;

/// A part with no more samples than this is not split, as bounding a box costs about four.
const SHORT_PART: usize = 40;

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

/// Some samples in a row, with their side if bounds have shown it.
struct Part {
    samples: Range<u32>,
    is_solid: Option<bool>,
}

/// What a ray needs next.
pub enum Need {
    /// Bounds on pieces of these samples.
    Bounds(Range<u32>),
    /// The densities at these.
    Samples(Range<u32>),
    /// Nothing. It has this first sample on the other side, if any.
    Nothing(Option<u32>),
}

/// A ray under way.
pub struct March {
    /// Its place in the batch.
    pub ray: usize,
    /// What lies ahead, with the nearest last.
    ahead: Vec<Part>,
    /// The side of the samples so far.
    is_solid: Option<bool>,
}

impl March {
    pub fn new(ray: usize, path: &Path) -> Self {
        let samples = 0..(path.length / path.tolerance).ceil() as u32 + 1;
        Self { ray, ahead: vec![Part { samples, is_solid: None }], is_solid: None }
    }

    /// Takes the next part that is open. Short ones are joined, up to about `run` samples.
    pub fn need(&mut self, skips: bool, run: u32) -> Need {
        while let Some(Part { mut samples, is_solid }) = self.ahead.pop() {
            match is_solid {
                Some(side) if *self.is_solid.get_or_insert(side) == side => continue,
                Some(_) => return Need::Nothing(Some(samples.start)),
                None if skips && samples.len() > SHORT_PART => return Need::Bounds(samples),
                None => {}
            }
            let end = samples.start + run;
            let is_short =
                |next: &mut Part| next.is_solid.is_none() && next.samples.len() <= SHORT_PART;
            while samples.end < end
                && let Some(next) = self.ahead.pop_if(is_short)
            {
                samples.end = next.samples.end;
            }
            if samples.end > end {
                self.ahead.push(Part { samples: end..samples.end, is_solid: None });
            }
            return Need::Samples(samples.start..samples.end.min(end));
        }
        Need::Nothing(None)
    }

    /// Takes the bounds on a piece. Those of one need come from the farthest to the nearest.
    pub fn bounded(&mut self, samples: Range<u32>, Interval { low, high }: Interval<f32>) {
        self.ahead
            .push(Part { samples, is_solid: (low > 0.0 || high <= 0.0).then_some(low > 0.0) });
    }

    /// Takes the densities that it needed, from sample `first` on.
    pub fn sampled(&mut self, first: u32, densities: &[f32]) {
        let side = *self.is_solid.get_or_insert(densities[0] > 0.0);
        if let Some(across) = densities.iter().position(|&density| (density > 0.0) != side) {
            let sample = first + across as u32;
            self.ahead.push(Part { samples: sample..sample + 1, is_solid: Some(!side) });
        }
    }
}
