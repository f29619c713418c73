//! Olsen noise as a [`Source`](crate::source::Source): its levels, and the route that goes down
//! them for one point at a time. [`noiseloom_kernels::olsen`] has the arithmetic.

use std::num::Wrapping;

use noiseloom_graph::limits::MAX_OLSEN_ITERATIONS;
use noiseloom_graph::{Falloff, Olsen};

use crate::bounds::Probe;
use crate::detail::presence;
use crate::source::{Site, SourceDetail, SourceKernel};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::olsen::{HALF_RANGE, Level, MEAN, Patch, Place, between, value};
use noiseloom_kernels::seed::{self, Seed};

/// The most levels of a field.
pub const MAX_LEVELS: usize = MAX_OLSEN_ITERATIONS as usize + 1;

/// What each axis past the second takes from the standard deviation, with the default settings.
const CONTRAST_PER_AXIS: f32 = 1.4;

/// A level fades like an octave this many of its cells long. At the default `nyquist` it is then
/// whole while samples are a cell apart, and gone once they are two apart.
const WAVELENGTH_IN_CELLS: f64 = 4.0;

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

/// A field with one seed, at one level of detail.
#[derive(Clone, Copy)]
pub struct Levels<'a> {
    /// What is fixed at compile time.
    pub ladder: &'a Ladder,
    /// Where the last level fades, the field as the level above has it takes its place.
    pub detail: SourceDetail,
    levels: [Level<f32>; MAX_LEVELS],
}

impl<'a> Levels<'a> {
    /// `seed` is the stack's, combined with [`Ladder::seed`].
    pub fn new(ladder: &'a Ladder, seed: u64, detail: SourceDetail) -> Self {
        let mut levels = [ladder.level(0, seed); MAX_LEVELS];
        for level in 1..detail.active {
            levels[level] = ladder.level(level, seed);
        }
        Self { ladder, detail, levels }
    }

    /// The levels to compute, from the coarsest on.
    #[inline(always)]
    pub fn active(&self) -> &[Level<f32>] {
        &self.levels[..self.detail.active]
    }
}

/// The per-point route, with the `POINT` cells that a point needs on each level and the `BOX` cells
/// that bound a box.
pub(crate) struct PerPoint<'a, const POINT: usize, const BOX: usize>(pub Levels<'a>);

#[inline(always)]
fn seconds<I: Int>([x, y, z]: [I; 3], level: &Level<f32>) -> [I; 3] {
    let shift = level.shift();
    [x.shift_right_unsigned(shift), y.shift_right_unsigned(shift), z.shift_right_unsigned(shift)]
}

impl<const POINT: usize, const BOX: usize> SourceKernel for PerPoint<'_, POINT, BOX> {
    #[inline(always)]
    fn sample<F: Real>(&self, Site { at, .. }: &Site<F>) -> F {
        let (levels, [x, y, z, _]) = (&self.0, self.0.ladder.periods);
        let places = [Place::new(at[0], x), Place::new(at[1], y), Place::new(at[2], z)];
        let next = [places[0].next, places[1].next, places[2].next];
        let (mut patch, mut cell) = (Patch::<F, 3, POINT>::flat(), F::splat(MEAN));
        for (index, level) in levels.active().iter().enumerate() {
            let lanes = level.splat();
            patch.descend(&seconds(next, level), &lanes);
            if index + 1 >= levels.detail.whole() {
                let presence =
                    if index < levels.detail.whole() { 1.0 } else { levels.detail.presence };
                cell = between(cell, patch.read(&places, &lanes), F::splat(presence));
            }
        }
        value(cell, F::splat(levels.ladder.gain))
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        // One loop keeps the code small. It samples both ends along each axis, and then the site.
        let (mut samples, count) = ([F::splat(0.0); 7], 2 * self.0.ladder.dimensions);
        for index in 0..=count {
            let at = if index < count {
                half_cell_slope::ends(&site.at, index / 2)[index % 2]
            } else {
                site.at
            };
            samples[index] = self.sample(&Site { at, ..*site });
        }
        let mut parts = [samples[count]; 4];
        for axis in 0..count / 2 {
            parts[axis] = half_cell_slope::between(samples[2 * axis], samples[2 * axis + 1]);
        }
        parts
    }

    #[inline(always)]
    fn bound<F: Real>(
        &self,
        Site { at: centre, .. }: &Site<F>,
        &Probe { radius, .. }: &Probe<F>,
    ) -> Interval<F> {
        let (levels, [x, y, z, _]) = (&self.0, self.0.ladder.periods);
        let lowest = [
            Place::lowest(centre[0], radius, x),
            Place::lowest(centre[1], radius, y),
            Place::lowest(centre[2], radius, z),
        ];
        let next = [lowest[0].0.next, lowest[1].0.next, lowest[2].0.next];
        let mut rest = levels.ladder.reach(levels.detail.active);
        let mut cells = Interval { low: MEAN - rest, high: MEAN + rest }.splat();
        let mut patch = Patch::<F, 4, BOX>::flat();
        for level in &levels.active()[..levels.detail.whole()] {
            let lanes = level.splat();
            patch.descend(&seconds(next, level), &lanes);
            rest -= level.half_worth;
            cells = patch.narrow(cells, &lowest, &lanes, F::splat(rest));
        }
        let gain = F::splat(levels.ladder.gain);
        Interval { low: value(cells.low, gain), high: value(cells.high, gain) }
    }
}

/// The derivative along an axis. On every level the field bends only at whole and half cells, so
/// it is the rise over the half cell that holds the position.
pub mod half_cell_slope {
    use super::{LatticeCoordinate, Real};

    #[inline(always)]
    pub fn ends<F: Real>(
        at: &[LatticeCoordinate<F>; 3],
        axis: usize,
    ) -> [[LatticeCoordinate<F>; 3]; 2] {
        let (mut ends, half) = ([*at; 2], F::splat(0.5));
        let low = (at[axis].offset + at[axis].offset).floor() * half;
        (ends[0][axis].offset, ends[1][axis].offset) = (low, low + half);
        ends
    }

    #[inline(always)]
    pub fn between<F: Real>(low: F, high: F) -> F {
        (high - low) * F::splat(2.0)
    }
}
