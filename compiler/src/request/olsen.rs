//! Olsen noise with one seed, and the route that goes down its levels for one point at a time.

use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::olsen::{Level, MEAN, Patch, Place, between, value};

use super::SourceKernel;
use crate::bounds::Probe;
use crate::program::source::{Ladder, MAX_LEVELS, Site, SourceDetail};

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

    /// Both ends along `axis` of the half cell that holds a position.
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

    /// The derivative, from the samples at those ends.
    #[inline(always)]
    pub fn between<F: Real>(low: F, high: F) -> F {
        (high - low) * F::splat(2.0)
    }
}
