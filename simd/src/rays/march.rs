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
    /// The surface's unit normal.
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

/// Cuts some samples into at most `count` pieces. Those of a long ray's start grow with their
/// distance, since most rays end long before their length.
pub fn pieces(Range { start, end }: Range<u32>, count: u32) -> impl Iterator<Item = Range<u32>> {
    let (len, is_growing) = (end - start, start == 0 && end >> count > 4 * SHORT_PART as u32);
    let cut = move |index: u32| match index {
        0 => start,
        _ if is_growing => len >> (count - index),
        _ => start + (len.div_ceil(count) * index).min(len),
    };
    (0..count).map(move |index| cut(index)..cut(index + 1)).filter(|piece| !piece.is_empty())
}

/// A ray under way.
pub struct March {
    /// Its place in the batch.
    pub ray: usize,
    /// What lies ahead, with the nearest last.
    ahead: Vec<Part>,
    /// The place there of the part that is being split.
    split: usize,
    /// The side of the samples so far.
    is_solid: Option<bool>,
}

impl March {
    pub fn new(ray: usize, path: &Path) -> Self {
        let samples = 0..(path.length / path.tolerance).ceil() as u32 + 1;
        Self { ray, ahead: vec![Part { samples, is_solid: None }], split: 0, is_solid: None }
    }

    /// Takes the next part that is open. Short ones are joined, up to `run` samples.
    pub fn need(&mut self, skips: bool, run: u32) -> Need {
        while let Some(Part { samples, is_solid: Some(side) }) =
            self.ahead.pop_if(|it| it.is_solid.is_some())
        {
            if *self.is_solid.get_or_insert(side) != side {
                return Need::Nothing(Some(samples.start));
            }
        }
        let Some(first) = self.ahead.last().map(|part| part.samples.start) else {
            return Need::Nothing(None);
        };
        // The parts that the run would cover are all split first, so that it is not cut short.
        let is_in_run = |part: &&Part| part.is_solid.is_none() && part.samples.start < first + run;
        let covered = self.ahead.len() - self.ahead.iter().rev().take_while(is_in_run).count();
        let is_long = |part: &Part| skips && part.samples.len() > SHORT_PART;
        if let Some(long) = self.ahead[covered..].iter().rposition(is_long) {
            self.split = covered + long;
            return Need::Bounds(self.ahead.remove(self.split).samples);
        }
        let end = self.ahead[covered].samples.end;
        self.ahead.truncate(covered);
        if end > first + run {
            self.ahead.push(Part { samples: first + run..end, is_solid: None });
        }
        Need::Samples(first..end.min(first + run))
    }

    /// Takes the bounds on the next piece, from the nearest on.
    pub fn bounded(&mut self, samples: Range<u32>, Interval { low, high }: Interval<f32>) {
        let is_solid = (low > 0.0 || high <= 0.0).then_some(low > 0.0);
        self.ahead.insert(self.split, Part { samples, is_solid });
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
