//! The two remainders that make noise repeat.
//!
//! The position is taken modulo the tile's period, exactly, so every tile has the same bits. Lattice
//! cells are taken modulo the cells of a period, so that tiles meet without a seam.

use noiseloom_graph::from_fixed;

use super::position::{Fixed, coordinate_value};
use crate::lanes::{Int, Real};

impl<I: Int> Fixed<I> {
    /// The coordinate modulo a fixed-point `period` within the limits of a tile, or as it is for 0.
    #[inline(always)]
    pub fn wrapped<F: Real<Int = I>>(mut self, period: i64) -> Self {
        if period & (period - 1) == 0 {
            let mask = Self::splat(period - 1);
            return Self {
                whole: self.whole & mask.whole,
                fraction: self.fraction & mask.fraction,
            };
        }
        // A float gets a quotient of 20 bits right to within 1, so long division takes such digits.
        let mut shift = period.leading_zeros().saturating_sub(20);
        loop {
            let divisor = period << shift;
            let inverse = F::splat((1.0 / from_fixed(divisor)) as f32);
            self = self.plus(Self::multiple(
                -divisor,
                (coordinate_value::<F>(self) * inverse).floor_to_int().0,
            ));
            if shift == 0 {
                break;
            }
            shift = shift.saturating_sub(18);
        }
        self = self.plus(Self::splat(-period));
        for _ in 0..2 {
            let (is_negative, Self { whole, fraction }) =
                (self.whole.shift_right(31), Self::splat(period));
            self = self.plus(Self { whole: whole & is_negative, fraction: fraction & is_negative });
        }
        self
    }

    /// The wrapping product of a constant and a whole number.
    #[inline(always)]
    fn multiple(fixed: i64, count: I) -> Self {
        // The high product is signed, so the fraction is read as signed too.
        let (fraction, whole) =
            (I::splat(fixed as i32), I::splat(((fixed + (1 << 31)) >> 32) as i32));
        Self { whole: count * whole + count.multiply_high(fraction), fraction: count * fraction }
    }
}

/// The most cells of a period.
pub const MAX_CELLS: i32 = 1 << 30;

/// After how many cells a lattice axis repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period<I> {
    /// 0 for an axis that does not repeat.
    pub cells: I,
    /// About 2^32 over the cells, or 0 for at most one.
    pub inverse: I,
}

impl Period<i32> {
    /// The period of this many cells, up to [`MAX_CELLS`].
    pub fn new(cells: i32) -> Self {
        let inverse =
            if cells > 1 { ((1 << 32) / i64::from(cells)).min(i32::MAX.into()) } else { 0 };
        Self { cells, inverse: inverse as i32 }
    }

    /// The same period in every lane.
    #[inline(always)]
    pub fn splat<I: Int>(self) -> Period<I> {
        Period { cells: I::splat(self.cells), inverse: I::splat(self.inverse) }
    }
}

impl<I: Int> Period<I> {
    /// A cell's index within the period.
    #[inline(always)]
    pub fn wrap(self, cell: I) -> I {
        // The estimate of the quotient is off by at most a half, before its floor.
        let (rest, zero) = (cell - cell.multiply_high(self.inverse) * self.cells, I::splat(0));
        let rest = I::select(rest.less(zero), rest + self.cells, rest);
        let rest = I::select(rest.less(self.cells), rest, rest - self.cells);
        I::select(self.cells.equal(I::splat(1)), zero, rest)
    }

    /// The index after one within the period.
    #[inline(always)]
    pub fn next(self, index: I) -> I {
        let next = index + I::splat(1);
        I::select(next.equal(self.cells), I::splat(0), next)
    }

    /// The index before one within the period.
    #[inline(always)]
    pub fn previous(self, index: I) -> I {
        I::select(index.equal(I::splat(0)), self.cells, index) - I::splat(1)
    }
}

#[cfg(test)]
mod tests {
    use std::num::Wrapping;

    use super::*;
    use crate::seed::combine;

    #[test]
    fn a_wrapped_coordinate_is_the_exact_remainder() {
        for trial in 0..200_000 {
            let random = |salt| combine(trial, salt);
            let period = (1 << 22) + (random(0) >> (4 + random(1) % 40)) as i64;
            let any = random(2) as i64 >> (random(3) % 60);
            let near_a_multiple = (any / period * period).saturating_add(random(4) as i64 % 3);
            for (coordinate, period) in [
                (any, period),
                (near_a_multiple, period),
                (i64::MIN, period),
                (i64::MAX, period),
                (any, 1 << (22 + trial % 40)),
            ] {
                let Fixed { whole, fraction } =
                    Fixed::<Wrapping<i32>>::splat(coordinate).wrapped::<f32>(period);
                let found = i64::from(whole.0) << 32 | i64::from(fraction.0 as u32);
                assert_eq!(found, coordinate.rem_euclid(period), "{coordinate} % {period}");
            }
        }
    }

    #[test]
    fn a_wrapped_cell_and_its_neighbours_are_exact_remainders() {
        for cells in [1, 2, 3, 4, 7, 1000, 65_537, MAX_CELLS - 1, MAX_CELLS] {
            let period = Period::new(cells).splat::<Wrapping<i32>>();
            let random = (0..5000).map(|trial| combine(trial, 0) as i32 >> (trial % 31));
            for cell in random.chain([i32::MIN, i32::MAX, cells, -cells]) {
                let own = period.wrap(Wrapping(cell));
                let expected =
                    [-1, 0, 1].map(|steps| (i64::from(cell) + steps).rem_euclid(cells.into()));
                assert_eq!(
                    [period.previous(own), own, period.next(own)].map(|it| i64::from(it.0)),
                    expected
                );
            }
        }
    }
}
