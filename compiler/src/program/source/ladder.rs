//! The levels of Olsen noise. [`noiseloom_kernels::olsen`] has their arithmetic.

use std::num::Wrapping;

use noiseloom_graph::limits::MAX_OLSEN_ITERATIONS;
use noiseloom_graph::{Falloff, Olsen};
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::olsen::{HALF_RANGE, Level};
use noiseloom_kernels::seed::{self, Seed};

use crate::program::field::presence;

/// The most levels of a field.
pub const MAX_LEVELS: usize = MAX_OLSEN_ITERATIONS as usize + 1;

/// What each axis past the second takes from the standard deviation, with the default settings.
const CONTRAST_PER_AXIS: f32 = 1.4;

/// A level fades like an octave this many of its cells long. At the default `nyquist` it is then
/// whole while samples are a cell apart, and gone once they are two apart.
const WAVELENGTH_IN_CELLS: f64 = 4.0;

/// What one source is worth at one sample spacing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SourceDetail {
    /// How many of its levels to compute. With none, Olsen noise is 0 wherever it is read.
    pub active: usize,
    /// How much of the last of those is left, up to 1.
    pub presence: f32,
}

impl SourceDetail {
    /// The number of levels that count in full.
    #[inline(always)]
    pub fn whole(self) -> usize {
        self.active.saturating_sub(usize::from(self.presence < 1.0))
    }
}

/// What a field's settings fix at compile time.
#[derive(Clone, Debug, PartialEq)]
pub struct Ladder {
    /// From 1 to 4.
    pub dimensions: usize,
    /// Along each axis, or 0 for the 2^32 cells after which every index repeats.
    pub periods: [u32; 4],
    /// Half the worth of each level's bit, from the coarsest level on.
    pub half_worths: Vec<u32>,
    /// From cells to values.
    pub gain: f32,
}

impl Ladder {
    /// The levels of checked settings.
    pub fn new(settings: &Olsen, dimensions: usize) -> Self {
        let levels = 0..=settings.iterations;
        let mut half_worths: Vec<u32> = levels.clone().map(|k| HALF_RANGE >> (k + 1)).collect();
        if settings.falloff == Falloff::Harmonic {
            let shares = levels.map(|k| 1.0 / f64::from(k + 1));
            let first = f64::from(half_worths.iter().sum::<u32>()) / shares.clone().sum::<f64>();
            half_worths = shares.map(|share| (first * share) as u32).collect();
        }
        let restored = if settings.restore_contrast { 2..dimensions } else { 0..0 };
        let contrast = restored.fold(1.0, |contrast, _| contrast * CONTRAST_PER_AXIS);
        Self {
            dimensions,
            periods: std::array::from_fn(
                |axis| if axis < dimensions { settings.wrap[axis] } else { 0 },
            ),
            gain: contrast / half_worths.iter().sum::<u32>() as f32,
            half_worths,
        }
    }

    /// What combines with a stack's seed, for a node in a domain with this seed.
    pub fn seed(settings: &Olsen, domain_seed: u64) -> u64 {
        seed::salted(seed::combine(domain_seed, settings.seed), "olsen")
    }

    /// The number of levels, which is one more than the iterations.
    #[inline(always)]
    pub fn levels(&self) -> usize {
        self.half_worths.len()
    }

    /// The width of a level's cells, in the finest cells.
    #[inline(always)]
    pub fn width(&self, level: usize) -> u32 {
        1 << (self.levels() - 1 - level)
    }

    /// How far this many levels can move a cell from the mean.
    #[inline]
    pub fn reach(&self, levels: usize) -> f32 {
        self.half_worths[..levels].iter().sum::<u32>() as f32
    }

    /// The levels that are left when the finest cells are `cell` world units wide, and wavelengths
    /// up to `cutoff` are gone. Widths halve, so only the last can be fading.
    pub fn detail(&self, cell: f64, cutoff: f64) -> SourceDetail {
        let wavelength = |level| WAVELENGTH_IN_CELLS * cell * f64::from(self.width(level));
        let presences = (0..self.levels()).map(|level| presence(wavelength(level), cutoff) as f32);
        // A presence that is too small to move a cell could be subnormal.
        let present = presences.take_while(|&presence| presence > 1e-9).zip(1..).last();
        present.map_or_else(SourceDetail::default, |(presence, active)| SourceDetail {
            active,
            presence,
        })
    }

    /// The numbers of one level.
    #[inline]
    pub fn level(&self, level: usize, seed: u64) -> Level<f32> {
        let width = self.width(level);
        let last = |period: u32| Wrapping((period.wrapping_sub(1) >> width.ilog2()) as i32);
        Level {
            salts: level_salts(Seed::splat(seed), Wrapping(level as i32)),
            last: self.periods.map(last),
            half_worth: self.half_worths[level] as f32,
            width: Wrapping(width as i32),
            scale: 1.0 / width as f32,
        }
    }
}

/// The [`Level::salts`] of the level with this index, in a field with this seed.
#[inline]
pub fn level_salts<I: Int>(seed: Seed<I>, level: I) -> [I; 4] {
    let first = seed.combine(Seed { low: level, high: I::splat(0) });
    let second = first.mix();
    [first.low, first.high, second.low, second.high]
}
