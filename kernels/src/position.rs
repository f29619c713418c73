//! From a world position to a lattice position, equally precise everywhere.
//!
//! A coordinate splits into an *anchor*, the nearest multiple of 1024, and an `f32` *remainder*.
//! The anchor goes through an octave's affine map in wide integers, which gives a whole cell and
//! a fraction. Only the remainder, and any displacement, goes through it in floats.

use crate::lanes::{Int, Real, grouped};
use crate::lattice::LatticeCoordinate;
use crate::seed::Seed;

/// An anchor is a multiple of 2 to this power.
pub const ANCHOR_BITS: u32 = 10;
/// The distance between anchors.
pub const ANCHOR_SPACING: f32 = (1 << ANCHOR_BITS) as f32;

/// The bits of a fraction that survive into an `f32`.
const FRACTION_BITS: u32 = 24;
const FRACTION_UNIT: f32 = 1.0 / (1 << FRACTION_BITS) as f32;

/// A coordinate in 32.32 fixed point.
#[derive(Clone, Copy, Debug)]
pub struct Fixed<I> {
    /// The floor.
    pub whole: I,
    /// The rest, as an unsigned number of 2^-32.
    pub fraction: I,
}

impl Fixed<std::num::Wrapping<i32>> {
    /// Both halves.
    #[inline(always)]
    pub fn get(self) -> i64 {
        i64::from(self.whole.0) << 32 | i64::from(self.fraction.0 as u32)
    }
}

impl<I: Int> Fixed<I> {
    /// The same coordinate in every lane.
    #[inline(always)]
    pub fn splat(fixed: i64) -> Self {
        Self { whole: I::splat((fixed >> 32) as i32), fraction: I::splat(fixed as i32) }
    }

    /// The wrapping sum.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let fraction = self.fraction + other.fraction;
        Self { whole: self.whole + other.whole + below(fraction, self.fraction), fraction }
    }

    /// The wrapping sum with a constant, which is usually 0.
    #[inline(always)]
    pub fn shifted(self, offset: i64) -> Self {
        if offset == 0 { self } else { self.plus(Self::splat(offset)) }
    }

    /// The wrapping product with a count that is not negative.
    #[inline(always)]
    pub fn times(self, count: I) -> Self {
        // The signed high product is short by the count where the fraction has its top bit set.
        let carry = self.fraction.multiply_high(count) + (self.fraction.shift_right(31) & count);
        Self { whole: self.whole * count + carry, fraction: self.fraction * count }
    }

    /// Half the way from `self` up to `high`, rounded down.
    #[inline(always)]
    pub fn half_way_to(self, high: Self) -> Self {
        let whole = high.whole - self.whole - below(high.fraction, self.fraction);
        let fraction =
            (high.fraction - self.fraction).shift_right_unsigned(1) | whole.shift_left(31);
        Self { whole: whole.shift_right_unsigned(1), fraction }
    }
}

/// 1 where `a < b` as unsigned numbers, else 0.
#[inline(always)]
fn below<I: Int>(a: I, b: I) -> I {
    let sign = I::splat(i32::MIN);
    I::select((a ^ sign).less(b ^ sign), I::splat(1), I::splat(0))
}

/// The number of the anchor nearest to a fixed-point coordinate, ties up.
#[inline(always)]
pub fn anchor_of<I: Int>(coordinate: Fixed<I>) -> I {
    (coordinate.whole.shift_right(ANCHOR_BITS - 1) + I::splat(1)).shift_right(1)
}

/// What is left of a coordinate after its anchor, from -512 to 512.
#[inline(always)]
pub fn remainder_of<F: Real>(coordinate: Fixed<F::Int>) -> F {
    let whole = coordinate.whole.shift_left(32 - ANCHOR_BITS).shift_right(32 - ANCHOR_BITS);
    let fraction = coordinate.fraction.shift_right_unsigned(32 - FRACTION_BITS);
    F::from_int(whole) + F::from_int(fraction) * F::splat(FRACTION_UNIT)
}

/// [`remainder_of`] a coordinate whose anchor is 0, without going through fixed point.
#[inline(always)]
pub fn near_remainder(coordinate: f64) -> f32 {
    // The sum's last place is 2^-32, so its low bits are those of the fixed-point coordinate.
    const SHIFT: f64 = (3u64 << 19) as f64;
    let bits = (coordinate + SHIFT).to_bits() & u64::MAX << (32 - FRACTION_BITS);
    (f64::from_bits(bits) - SHIFT) as f32
}

/// A coordinate used as a value: the nearest `f32`.
#[inline(always)]
pub fn coordinate_value<F: Real>(Fixed { whole, fraction }: Fixed<F::Int>) -> F {
    grouped!(F, {
        // Two parts that convert exactly are added, which rounds once. Where they cannot hold every
        // bit, the last stands for all that are lower; it is too far down to be a tie.
        let (zero, mask) = (F::Int::splat(0), F::Int::splat((1 << 24) - 1));
        let small = F::from_int(whole.shift_left(8) | fraction.shift_right_unsigned(24))
            * F::splat(1.0 / 256.0)
            + F::from_int(fraction & mask) * F::splat(FRACTION_UNIT / 256.0);
        let sticky =
            F::Int::select(zero.less(fraction & F::Int::splat(0xffff)), F::Int::splat(1), zero);
        let middle = (whole.shift_left(16) | fraction.shift_right_unsigned(16) | sticky) & mask;
        let large = F::from_int(whole & F::Int::splat(!0xff))
            + F::from_int(middle) * F::splat(1.0 / 65536.0);
        F::select(large.abs().less(F::splat(16384.0)), small, large)
    })
}

/// How far `y` is above the whole number `datum`: the nearest `f32`, unless that passes 2^31.
#[inline(always)]
pub fn altitude<F: Real>(y: Fixed<F::Int>, datum: F::Int) -> F {
    let (whole, zero) = (y.whole - datum, F::Int::splat(0));
    let has_wrapped = ((y.whole ^ datum) & (y.whole ^ whole)).less(zero);
    let (value, turn) =
        (coordinate_value::<F>(Fixed { whole, ..y }), F::splat((1u64 << 32) as f32));
    F::select(has_wrapped, value + F::select(whole.less(zero), turn, -turn), value)
}

/// Lattice cells per anchor, with 42 fraction bits, so that 2^21 anchors out the error is 2^-22.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stride<I> {
    /// The nearest whole number of cells, wrapped.
    pub cells: I,
    /// The rest, as a signed number of 2^-32.
    pub fraction: I,
    /// Ten more bits: few enough that their product with an anchor's number fits.
    pub fine: I,
}

impl Stride<i32> {
    const FINE_BITS: u32 = 10;

    /// The stride of a map with this many cells per world unit.
    pub fn new(cells_per_unit: f64) -> Self {
        let fixed = (cells_per_unit * (1u64 << (ANCHOR_BITS + 32 + Self::FINE_BITS)) as f64).round()
            as i128;
        let coarse = (fixed >> Self::FINE_BITS) as i64;
        let fraction = coarse as i32;
        let cells = (coarse.wrapping_sub(fraction.into()) >> 32) as i32;
        Self { cells, fraction, fine: fixed as i32 & ((1 << Self::FINE_BITS) - 1) }
    }

    /// Whether anchors have no effect.
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.cells | self.fraction | self.fine == 0
    }

    /// The same stride in every lane.
    #[inline(always)]
    pub fn splat<I: Int>(self) -> Stride<I> {
        Stride {
            cells: I::splat(self.cells),
            fraction: I::splat(self.fraction),
            fine: I::splat(self.fine),
        }
    }
}

/// A lattice coordinate in integers. Sums of these are exact, so their order is free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WideCoordinate<I> {
    /// Whole cells, wrapped.
    pub cell: I,
    /// A number of 2^-24 cells, which may pass a few whole cells until [`base`](Self::base).
    pub fraction: I,
}

impl WideCoordinate<i32> {
    /// The coordinate of this many cells.
    pub fn new(cells: f64) -> Self {
        let fixed = (cells / f64::from(FRACTION_UNIT)).round() as i64;
        Self {
            cell: (fixed >> FRACTION_BITS) as i32,
            fraction: fixed as i32 & ((1 << FRACTION_BITS) - 1),
        }
    }

    /// The same coordinate in every lane.
    #[inline(always)]
    pub fn splat<I: Int>(self) -> WideCoordinate<I> {
        WideCoordinate { cell: I::splat(self.cell), fraction: I::splat(self.fraction) }
    }
}

impl<I: Int> WideCoordinate<I> {
    /// This coordinate moved by a random number of cells and a random fraction.
    #[inline(always)]
    pub fn scattered(self, random: Seed<I>) -> Self {
        let fraction = self.fraction + random.high.shift_right_unsigned(32 - FRACTION_BITS);
        Self { cell: self.cell + random.low, fraction }
    }

    /// What [`scattered`](Self::scattered) has added to `start`: whole cells and the fraction.
    #[inline(always)]
    pub fn scatter_from<F: Real<Int = I>>(self, start: Self) -> (I, F) {
        (
            self.cell - start.cell,
            F::from_int(self.fraction - start.fraction) * F::splat(FRACTION_UNIT),
        )
    }

    /// Moves by `anchor` strides. An anchor or stride of 0 changes nothing and may be left out.
    #[inline(always)]
    pub fn advanced(self, anchor: I, stride: Stride<I>) -> Self {
        let coarse = (anchor * stride.fraction).shift_right_unsigned(32 - FRACTION_BITS);
        let fine = (anchor * stride.fine).shift_right(32 + Stride::FINE_BITS - FRACTION_BITS);
        Self {
            cell: self.cell + anchor * stride.cells + anchor.multiply_high(stride.fraction),
            fraction: self.fraction + coarse + fine,
        }
    }

    /// The lattice coordinate that remainders are measured from.
    #[inline(always)]
    pub fn base<F: Real<Int = I>>(self) -> LatticeCoordinate<F> {
        // The offset is odd, hence not 0, so it absorbs a subnormal term before the floor sees it.
        let fraction = self.fraction & I::splat((1 << FRACTION_BITS) - 1) | I::splat(1);
        LatticeCoordinate {
            cell: self.cell + self.fraction.shift_right(FRACTION_BITS),
            offset: F::from_int(fraction) * F::splat(FRACTION_UNIT),
        }
    }
}

/// One axis of the float part of a field's map: the sum of each input times its coefficient.
///
/// The inputs are the three remainders and then the three displacements. Terms with a
/// coefficient of 0 are left out, so their inputs may hold anything.
#[inline(always)]
pub fn local_coordinate<F: Real>(coefficients: &[f32; 6], inputs: &[F; 6]) -> F {
    let mut sum = None;
    for index in 0..6 {
        if coefficients[index] != 0.0 {
            let term = inputs[index] * F::splat(coefficients[index]);
            sum = Some(match sum {
                Some(sum) => sum + term,
                None => term,
            });
        }
    }
    match sum {
        Some(sum) => sum,
        None => F::splat(0.0),
    }
}

#[cfg(test)]
mod tests {
    use std::num::Wrapping;

    use noiseloom_graph::to_fixed;

    use super::*;
    use crate::seed::mix;

    #[test]
    fn a_coordinate_becomes_the_nearest_float() {
        for trial in 0..300_000 {
            let any = mix(trial) as i64 >> (trial % 64);
            // Ties and their neighbours have a run of zeros.
            for fixed in
                [any, (any >> (trial % 41) << (trial % 41)).saturating_add(trial as i64 % 3 - 1)]
            {
                let expected = fixed as f32 / (1u64 << 32) as f32;
                assert_eq!(coordinate_value::<f32>(Fixed::splat(fixed)), expected, "{fixed}");
            }
        }
    }

    #[test]
    fn an_altitude_is_exact_near_its_datum_and_never_wraps() {
        let of = |y: f64, datum: i32| altitude::<f32>(Fixed::splat(to_fixed(y)), Wrapping(datum));
        assert_eq!(of(999_999_968.25, 1_000_000_000), -31.75);
        assert_eq!([of(2e9, -2_000_000_000), of(-2e9, 2_000_000_000)], [4e9, -4e9]);
    }

    #[test]
    fn a_near_remainder_needs_no_fixed_point() {
        for trial in 0..100_000 {
            let coordinate = (mix(trial) as i64 >> (trial % 50)) as f64 / 2f64.powi(54);
            let expected: f32 = remainder_of(Fixed::<Wrapping<i32>>::splat(to_fixed(coordinate)));
            assert_eq!(near_remainder(coordinate).to_bits(), expected.to_bits(), "{coordinate}");
        }
    }
}
