//! Where a sample lies along one axis of a lattice, as values that other instructions can use.

use crate::arithmetic::flush;
use crate::interval::Interval;
use crate::lanes::{Int, Real};
use crate::lattice::LatticeCoordinate;
use crate::position::{ANCHOR_BITS, ANCHOR_SPACING, Fixed, anchor_of};

/// The largest `f32` that fits an `i32`.
const LARGEST: f32 = (i32::MAX - 127) as f32;

/// One number of a coordinate. It is `1024 * Anchor + Cell + Fraction`, and also `Rounded + Rest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The multiple of 1024 that is nearest to its cell, divided by 1024.
    Anchor,
    /// What is left of its cell, from -512 to 511.
    Cell,
    /// How far it is into its cell, from 0 to below 1.
    Fraction,
    /// The coordinate as an `f32`.
    Rounded,
    /// What that lacks.
    Rest,
}

/// A lattice's allowance for the rounding of a position, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margin(f32);

impl Margin {
    /// Four roundings of the largest remainder, and what the anchors' fractions drop.
    pub fn new(cells_per_unit: f32) -> Self {
        let remainder = cells_per_unit * ANCHOR_SPACING / 2.0;
        Self(((remainder + 2.0) / (1 << 22) as f32).min(1.0 / 256.0))
    }

    /// A coordinate's cell and fraction. One within the margin of a cell's side lies on that side,
    /// so that a sample at a lattice point gets the very value there.
    #[inline(always)]
    pub fn split<F: Real>(self, at: LatticeCoordinate<F>) -> (F::Int, F) {
        let margin = F::splat(self.0);
        let (cells, floor) = (at.offset + margin).floor_to_int();
        let fraction = at.offset - floor;
        let snapped = F::select(fraction.less(margin), F::splat(0.0), fraction);
        (at.cell + cells, snapped.with_slopes_of(fraction))
    }

    /// The first and the last cell within `radius` of a coordinate, and whether those are right.
    #[inline(always)]
    pub fn cells_around<F: Real>(
        self,
        at: LatticeCoordinate<F>,
        radius: F,
    ) -> ([F::Int; 2], F::Mask) {
        // The constant covers the anchors' fractions.
        let reach = radius + at.offset.abs() * F::splat(1.0 / (1 << 22) as f32);
        let (reach, limit) = (reach + F::splat(1.0 / 1024.0), F::splat((1 << 29) as f32));
        let is_near = (at.offset.abs() + reach).less(limit);
        let [offset, reach] = [at.offset.min(limit).max(-limit), reach.min(limit)];
        let first = self.split(LatticeCoordinate { offset: offset - reach, ..at }).0;
        let last = self.split(LatticeCoordinate { offset: offset + reach, ..at }).0;
        ([first, last], is_near & !last.less(first))
    }
}

/// The [`Part::Anchor`] and the [`Part::Cell`] of a cell's index.
#[inline(always)]
pub fn anchor_and_cell<F: Real>(index: F::Int) -> [F; 2] {
    let anchor = anchor_of(Fixed { whole: index, fraction: index });
    [F::from_int(anchor), F::from_int(index - anchor.shift_left(ANCHOR_BITS))]
}

#[inline(always)]
fn rounded<F: Real>(at: LatticeCoordinate<F>) -> F {
    // Adding the two as they are keeps the digits of a small offset.
    (F::from_int(at.cell) + at.offset).min(F::splat(LARGEST)).max(F::splat(-LARGEST))
}

impl Part {
    /// Bounds on it everywhere.
    pub fn range(self) -> Interval<f32> {
        let anchors = (1 << (31 - ANCHOR_BITS)) as f32;
        let (low, high) = match self {
            Self::Anchor => (-anchors, anchors),
            Self::Cell => (-ANCHOR_SPACING / 2.0, ANCHOR_SPACING / 2.0 - 1.0),
            Self::Fraction => (0.0, 1f32.next_down()),
            Self::Rounded => (-LARGEST, LARGEST),
            // Two roundings of the largest coordinate, and the clamp.
            Self::Rest => (-512.0, 512.0),
        };
        Interval { low, high }
    }

    /// Whether it moves with the coordinate. The others are taken to be flat.
    pub fn has_slope(self) -> bool {
        matches!(self, Self::Fraction | Self::Rounded)
    }

    /// The settled value.
    #[inline(always)]
    pub fn value<F: Real>(self, at: LatticeCoordinate<F>, margin: Margin) -> F {
        let value = match self {
            Self::Anchor => anchor_and_cell(margin.split(at).0)[0],
            Self::Cell => anchor_and_cell(margin.split(at).0)[1],
            Self::Fraction => margin.split(at).1,
            Self::Rounded => rounded(at),
            Self::Rest => {
                let rounded = rounded(at);
                let (whole, floor) = rounded.floor_to_int();
                let rest = (F::from_int(at.cell - whole) + at.offset) - (rounded - floor);
                // Without cells, the offset is its own rounding.
                F::select(at.cell.equal(F::Int::splat(0)), F::splat(0.0), rest)
            }
        };
        let Interval { low, high } = self.range().splat();
        flush(value.max(low).min(high))
    }

    /// Bounds on the value within `radius` of `centre`.
    #[inline(always)]
    pub fn bounds<F: Real>(
        self,
        centre: LatticeCoordinate<F>,
        radius: F,
        margin: Margin,
    ) -> Interval<F> {
        let range = self.range().splat::<F>();
        let ([first, last], is_right) = margin.cells_around(centre, radius);
        let (low, high) = (anchor_and_cell::<F>(first), anchor_and_cell::<F>(last));
        let (is_known, own) = match self {
            Self::Anchor => (is_right, Interval { low: low[0], high: high[0] }),
            Self::Cell => {
                (is_right & low[0].equal(high[0]), Interval { low: low[1], high: high[1] })
            }
            Self::Rounded => {
                let middle = rounded(centre);
                let size = middle.abs() + centre.offset.abs() + radius + F::splat(4.0);
                let reach = radius + size * F::splat(1.0 / (1 << 21) as f32);
                let (low, high) =
                    ((middle - reach).max(range.low), (middle + reach).min(range.high));
                (is_right, Interval { low, high }.flushed())
            }
            Self::Fraction | Self::Rest => return range,
        };
        Interval::choose(is_known, own, range)
    }
}
