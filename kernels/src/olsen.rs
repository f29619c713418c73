//! The arithmetic of Olsen noise: cells, their random bits, and the few cells around one point.
//!
//! A cell is a 22-bit fixed-point integer. It is kept in an `f32` between 2^23 and 2^24, where the
//! last place is worth 1, so every sum is rounded to the nearest integer for free. That makes an
//! exact division by 3 one multiplication, which integer lanes cannot do.

use crate::interval::Interval;
use crate::lanes::{Int, Mask, Real};
use crate::lattice::LatticeCoordinate;
use crate::tile::Period;

/// The cell at the middle of the range, which is what lies above level 0.
pub const MEAN: f32 = (3 << 22) as f32;
/// No cell is this far from [`MEAN`].
pub const HALF_RANGE: u32 = 1 << 21;

/// The numbers of one level.
#[derive(Clone, Copy)]
pub struct Level<F: Real> {
    /// What the seed and the level add to an index along each axis.
    pub salts: [F::Int; 4],
    /// The index after which each axis starts again at 0, as an unsigned number.
    pub last: [F::Int; 4],
    /// A cell's bit adds this or takes it away, so a level that is left out is worth its mean.
    pub half_worth: F,
    /// The width of a cell, in the finest cells.
    pub width: F::Int,
    /// 1 over the width.
    pub scale: F,
}

impl Level<f32> {
    /// The same numbers in every lane.
    #[inline(always)]
    pub fn splat<F: Real>(&self) -> Level<F> {
        let (mut salts, mut last) = ([F::Int::splat(0); 4], [F::Int::splat(0); 4]);
        for axis in 0..4 {
            salts[axis] = F::Int::splat(self.salts[axis].0);
            last[axis] = F::Int::splat(self.last[axis].0);
        }
        let (half_worth, scale) = (F::splat(self.half_worth), F::splat(self.scale));
        Level { salts, last, half_worth, width: F::Int::splat(self.width.0), scale }
    }

    /// How many levels below this one the finest lies.
    #[inline(always)]
    pub fn shift(&self) -> u32 {
        self.width.0.trailing_zeros()
    }
}

/// The cell nearest to the point that lies `share` of the way from one cell to another.
#[inline(always)]
pub fn between<F: Real>(from: F, to: F, share: F) -> F {
    from + (to - from) * share
}

/// Doubling and blurring along one axis: `(2 * near + far) / 3`, rounded to nearest. `near` is
/// the cell's parent, and `far` the parent's neighbour on the cell's side.
///
/// The product is within 1/8 of the true third, which is at least 1/6 from a tie. So the result is
/// exact, and it rounds up as often as down. Rounding the product cannot change it, so it may be fused.
#[inline(always)]
pub fn blur<F: Real>(near: F, far: F) -> F {
    (far - near).add_exact_product(F::splat(1.0 / 3.0), near)
}

/// One axis's share of a cell's hash. It is a full mix (Chris Wellons's `lowbias32` constants),
/// because with linear keys a level would repeat along some short diagonal.
#[inline(always)]
pub fn key<I: Int>(index: I, salt: I) -> I {
    let key = index + salt;
    let key = (key ^ key.shift_right_unsigned(16)) * I::splat(0x7feb_352d);
    let key = (key ^ key.shift_right_unsigned(15)) * I::splat(0x846c_a68b_u32 as i32);
    key ^ key.shift_right_unsigned(16)
}

/// A blurred cell with its random bit added, given the exclusive or of its keys. The bit is the top
/// one of a product, which is no dearer than picking one out of a hash that many cells share.
#[inline(always)]
pub fn with_bit<F: Real>(cell: F, keys: F::Int, half_worth: F) -> F {
    let sign = (keys * F::Int::splat(0x576b_d4f3)) & F::Int::splat(i32::MIN);
    cell + F::from_bits(half_worth.to_bits() ^ sign)
}

/// A cell as a settled value in [-1, 1]. It never falls as the cell rises.
#[inline(always)]
pub fn value<F: Real>(cell: F, gain: F) -> F {
    ((cell - F::splat(MEAN)) * gain).min(F::splat(1.0)).max(F::splat(-1.0))
}

/// The byte nearest to a value, in the lowest eight bits. -1 is 0 and 1 is 255.
#[inline(always)]
pub fn byte<F: Real>(value: F) -> F::Int {
    (value * F::splat(127.5) + F::splat(127.5) + F::splat(MEAN)).to_bits()
}

/// `index` modulo `period`, which is at most 2^30, or 0 for 2^32.
#[inline(always)]
fn wrapped<I: Int>(index: I, period: u32) -> I {
    if period & period.wrapping_sub(1) == 0 {
        return index & I::splat(period.wrapping_sub(1) as i32);
    }
    Period::new(period as i32).splat().wrap(index)
}

/// A position along one axis, between two of the finest cells.
#[derive(Clone, Copy)]
pub struct Place<F: Real> {
    /// The index of the higher cell. On every level, the position depends only on the cell that
    /// holds this one and on that cell's two neighbours.
    pub next: F::Int,
    /// The distance from the lower cell, from 0 to 1.
    pub fraction: F,
}

impl<F: Real> Place<F> {
    /// The place of a coordinate, on an axis with this period.
    #[inline(always)]
    pub fn new(at: LatticeCoordinate<F>, period: u32) -> Self {
        let (cells, floor) = at.offset.floor_to_int();
        let next = wrapped(at.cell + cells + F::Int::splat(1), period);
        Self { next, fraction: at.offset - floor }
    }

    /// The lowest place within `radius` of a coordinate, and the most cells that another's `next`
    /// is above its own.
    #[inline(always)]
    pub fn lowest(centre: LatticeCoordinate<F>, radius: F, period: u32) -> (Self, F::Int) {
        // The constant covers the anchors' fractions. A larger radius fits on no level anyway.
        let radius = (radius + F::splat(1.0 / 64.0)).min(F::splat((1 << 17) as f32));
        let Self { next, fraction } = Self::new(centre, period);
        let (down, up) =
            ((fraction - radius).floor_to_int().0, (fraction + radius).floor_to_int().0);
        (Self { next: wrapped(next + down, period), fraction: F::splat(0.0) }, up - down)
    }

    /// Where the place lies among its three cells on a level: whether between the upper two, and
    /// how far from the lower cell of its pair.
    #[inline(always)]
    pub fn on(self, level: &Level<F>) -> (F::Mask, F) {
        let (one, half) = (F::splat(1.0), F::splat(0.5));
        let inside = F::from_int(self.next & (level.width - F::Int::splat(1))) + self.fraction;
        let from_first = inside * level.scale + (half - half * level.scale);
        let is_upper = one.less_or_equal(from_first);
        (is_upper, F::select(is_upper, from_first - one, from_first))
    }

    /// Whether places up to `span` cells higher depend on no more than four cells of a level.
    #[inline(always)]
    pub fn fits(self, span: F::Int, level: &Level<F>) -> F::Mask {
        ((self.next & (level.width - F::Int::splat(1))) + span).less(level.width + level.width)
    }
}

/// A square or cube of one level's cells, `SIDE` along each axis and x fastest.
#[derive(Clone, Copy)]
pub struct Patch<F, const SIDE: usize, const LEN: usize>(pub [F; LEN]);

impl<F: Real, const SIDE: usize, const LEN: usize> Patch<F, SIDE, LEN> {
    /// 2 or 3.
    pub const DIMENSIONS: usize = LEN.ilog(SIDE) as usize;

    /// What lies above level 0.
    #[inline(always)]
    pub fn flat() -> Self {
        Self([F::splat(MEAN); LEN])
    }

    /// Goes down to `level`. Along each axis, `seconds` has the index of the patch's second cell
    /// there: [`Place::next`] divided by the level's width.
    #[inline(always)]
    pub fn descend(&mut self, seconds: &[F::Int; 3], level: &Level<F>) {
        let (zero, one) = (F::Int::splat(0), F::Int::splat(1));
        self.double(1, (seconds[0] & one).less(one));
        self.double(SIDE, (seconds[1] & one).less(one));
        if Self::DIMENSIONS == 3 {
            self.double(SIDE * SIDE, (seconds[2] & one).less(one));
        }

        let mut keys = [[zero; SIDE]; 3];
        for axis in 0..Self::DIMENSIONS {
            let (second, last) = (seconds[axis], level.last[axis]);
            let mut index = F::Int::select(Int::equal(second, zero), last, second - one);
            for cell in 0..SIDE {
                keys[axis][cell] = key(index, level.salts[axis]);
                index = match cell {
                    0 => second,
                    _ => F::Int::select(Int::equal(index, last), zero, index + one),
                };
            }
        }
        for z in 0..LEN / (SIDE * SIDE) {
            for y in 0..SIDE {
                for x in 0..SIDE {
                    let cell = &mut self.0[x + SIDE * (y + SIDE * z)];
                    *cell =
                        with_bit(*cell, keys[0][x] ^ (keys[1][y] ^ keys[2][z]), level.half_worth);
                }
            }
        }
    }

    /// Doubles and blurs along the axis with this stride.
    #[inline(always)]
    fn double(&mut self, stride: usize, starts_odd: F::Mask) {
        for outer in 0..LEN / (stride * SIDE) {
            for inner in 0..stride {
                let first = outer * stride * SIDE + inner;
                // Two children lie between each pair of parents, starting with an odd one.
                let mut children = [self.0[first]; 6];
                for pair in 0..SIDE - 1 {
                    let (a, b) =
                        (self.0[first + pair * stride], self.0[first + (pair + 1) * stride]);
                    (children[2 * pair], children[2 * pair + 1]) = (blur(a, b), blur(b, a));
                }
                for cell in 0..SIDE {
                    self.0[first + cell * stride] =
                        F::select(starts_odd, children[cell], children[cell + 1]);
                }
            }
        }
    }

    /// The field at `places`, linearly interpolated along x, then y, then z.
    #[inline(always)]
    pub fn read(&self, places: &[Place<F>; 3], level: &Level<F>) -> F {
        let (mut cells, mut lines) = (self.0, LEN);
        for axis in 0..Self::DIMENSIONS {
            let (is_upper, share) = places[axis].on(level);
            lines /= SIDE;
            for line in 0..lines {
                let (a, b, c) =
                    (cells[line * SIDE], cells[line * SIDE + 1], cells[line * SIDE + 2]);
                cells[line] = between(F::select(is_upper, b, a), F::select(is_upper, c, b), share);
            }
        }
        cells[0]
    }

    /// Narrows bounds on the cells of a box, where the box depends on this patch alone. Blurring
    /// and interpolating stay between their inputs, and the later levels add at most `rest`.
    #[inline(always)]
    pub fn narrow(
        &self,
        bounds: Interval<F>,
        lowest: &[(Place<F>, F::Int); 3],
        level: &Level<F>,
        rest: F,
    ) -> Interval<F> {
        let mut fits = F::Mask::splat(true);
        for (place, span) in &lowest[..Self::DIMENSIONS] {
            fits = fits & place.fits(*span, level);
        }
        let mut hull = Interval::point(self.0[0]);
        for &cell in &self.0[1..] {
            hull = hull.hull(Interval::point(cell));
        }
        Interval {
            low: F::select(fits, hull.low - rest, bounds.low),
            high: F::select(fits, hull.high + rest, bounds.high),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::Wrapping;

    use super::*;
    use crate::seed::mix;

    #[test]
    fn blurring_is_integer_division_rounded_to_nearest() {
        let (low, high) = (MEAN as u32 - HALF_RANGE, MEAN as u32 + HALF_RANGE);
        for far in low..=high {
            for near in [low, high] {
                let (expected, near, far) =
                    (((2 * near + far + 1) / 3) as f32, near as f32, far as f32);
                assert_eq!([blur(near, far), (far - near).mul_add(1.0 / 3.0, near)], [expected; 2]);
            }
        }
    }

    #[test]
    fn wrapping_is_the_euclidean_remainder() {
        for period in [1, 2, 3, 5, 384, 1 << 20, 1_000_000_007, 3 << 28, (1 << 30) - 1, 1 << 30] {
            let random = (0..20_000).map(|index| mix(index) as i32);
            for index in random.chain([i32::MIN, -period, -1, 0, period - 1, period, i32::MAX]) {
                assert_eq!(wrapped(Wrapping(index), period as u32).0, index.rem_euclid(period));
            }
        }
    }
}
