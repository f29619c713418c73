//! The sources that are one short formula.

use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::patterns;
use noiseloom_kernels::seed::Seed;

use crate::program::field::TileAxis;

/// No position is this far from a point, unless a displacement has taken it out of the world.
const FARTHEST: f32 = 4e9;

/// The cells that a pattern lies on.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub(super) dimensions: usize,
    pub(super) tile: Option<&'a [TileAxis; 3]>,
}

/// A source that needs no loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    /// A random value in each cell.
    White,
    /// 1 and -1 in turn.
    Checkerboard,
    /// The distance to the lattice's origin, less this radius.
    Distance(f64),
    /// Where the position is in its cell along this lattice axis, from -1 to 1.
    Offset(usize),
    /// The random value of one corner of the cell, which all cells around that corner share. Each
    /// flag picks the upper side of a lattice axis.
    Corner([bool; 3]),
}

impl Pattern {
    /// Bounds on every value.
    #[inline]
    pub(super) fn range(self) -> Interval<f32> {
        match self {
            Self::Distance(radius) => Interval { low: flush(-radius as f32), high: FARTHEST },
            Self::White | Self::Checkerboard | Self::Offset(_) | Self::Corner(_) => {
                Interval { low: -1.0, high: 1.0 }
            }
        }
    }

    /// A limit on its derivatives along the lattice's axes, or `None` if it is flat between its steps.
    pub(crate) fn slope(self) -> Option<f32> {
        match self {
            Self::White | Self::Checkerboard | Self::Corner(_) => None,
            Self::Offset(_) => Some(2.0),
            Self::Distance(_) => Some(1.0),
        }
    }

    /// The value, not yet flushed.
    #[inline(always)]
    pub fn sample<F: Real>(
        self,
        layout: Layout<'_>,
        at: &[LatticeCoordinate<F>; 3],
        seed: Seed<F::Int>,
    ) -> F {
        let mut cell = [F::Int::splat(0); 3];
        for axis in 0..layout.dimensions {
            cell[axis] = at[axis].cell + at[axis].offset.floor_to_int().0;
            if let Self::Corner(is_upper) = self {
                cell[axis] = cell[axis] + F::Int::splat(is_upper[axis].into());
            }
            if let Some(tile) = layout.tile {
                cell[axis] = tile[axis].period.splat().wrap(cell[axis]);
            }
        }
        match self {
            Self::White | Self::Corner(_) => {
                patterns::white(&cell[..layout.dimensions], [seed.low, seed.high])
            }
            Self::Offset(axis) => patterns::offset_in_cell(at[axis].offset),
            Self::Checkerboard => patterns::checkerboard(&cell),
            Self::Distance(radius) => match layout.dimensions {
                2 => patterns::distance(&at[..2], radius),
                _ => patterns::distance(at, radius),
            }
            .min(F::splat(FARTHEST)),
        }
    }

    /// The derivatives and the value.
    #[inline(always)]
    pub fn slopes<F: Real>(
        self,
        layout: Layout<'_>,
        at: &[LatticeCoordinate<F>; 3],
        seed: Seed<F::Int>,
    ) -> [F; 4] {
        let mut dual = [LatticeCoordinate::origin(); 3];
        for axis in 0..3 {
            dual[axis] = LatticeCoordinate {
                cell: at[axis].cell,
                offset: Dual::moving(at[axis].offset, axis, F::splat(1.0)),
            };
        }
        self.sample(layout, &dual, seed).parts()
    }

    /// Bounds on the value within `radius` of `centre`.
    #[inline(always)]
    pub fn bound<F: Real>(
        self,
        layout: Layout<'_>,
        centre: &[LatticeCoordinate<F>; 3],
        radius: F,
        seed: Seed<F::Int>,
    ) -> Interval<F> {
        let (value, range) = (flush(self.sample(layout, centre, seed)), self.range().splat());
        // The constant covers the anchors' fractions.
        let radius = radius + F::splat(1.0 / 1024.0);
        if let Self::Distance(_) = self {
            // The value takes a dozen roundings, of itself or of the largest small radius.
            let reach = radius + (value.abs() + radius) * F::splat(1.0 / (1 << 18) as f32);
            return Interval {
                low: (value - reach).max(range.low),
                high: (value + reach).min(range.high),
            }
            .flushed();
        }
        if let Self::Offset(_) = self {
            // Only a blend of a cell's corners reads it, and intervals gain nothing on that.
            return range;
        }
        let mut margin = F::splat(1.0);
        for axis in 0..layout.dimensions {
            let inside = centre[axis].offset - centre[axis].offset.floor();
            margin = margin.min(inside).min(F::splat(1.0) - inside);
        }
        Interval::choose(radius.less(margin), Interval::point(value), range)
    }
}
