//! What a lattice point holds, given its key: the seed and the keys of its axes, combined by xor.
//!
//! FastNoiseLite reads gradients from a long table that repeats one cycle of directions and ends in
//! a few others. Here one multiplication turns the place in that table into a *phase*: the place in
//! the cycle, as a fraction of 2^32. A second multiplier sends the last entries to fitting phases.

use super::directions::{DIRECTIONS_2D, DIRECTIONS_3D};
use crate::lanes::{Int, Real, SignedTable};

/// A 48th of 2^32, rounded up.
const FORTY_EIGHTH: i32 = 0x0555_5556;

/// The sines of 7.5°, 22.5° and so on to 82.5°.
pub const SINES: [f32; 6] =
    [0.130_526_19, 0.382_683_43, 0.608_761_4, 0.793_353_3, 0.923_879_5, 0.991_444_9];

/// For each eighth of a right angle. Two of the six angles lie on a border, and hold both sides.
const fn by_eighth([a, b, c, d, e, f]: [f32; 6]) -> SignedTable {
    SignedTable::new([a, b, b, c, d, e, e, f])
}

/// Sines and cosines.
static QUADRANT: [SignedTable; 2] =
    [by_eighth(SINES), by_eighth([SINES[5], SINES[4], SINES[3], SINES[2], SINES[1], SINES[0]])];

/// The point's hash.
#[inline(always)]
pub fn scramble<I: Int>(key: I) -> I {
    key * I::splat(0x27d4_eb2d)
}

/// A number whose low byte is the place of the point's gradient in noise.
#[inline(always)]
fn gradient_place<I: Int>(key: I) -> I {
    let hash = scramble(key);
    hash ^ hash.shift_right(15)
}

/// The low byte of a gradient's `place`, with its `unused` low bits set, times `cycle`. From 240 on
/// it is multiplied by `tail` instead.
#[inline(always)]
fn phase<I: Int>(place: I, unused: i32, cycle: i32, tail: i32) -> I {
    let byte = (place | I::splat(unused)) & I::splat(0xff);
    byte * I::select(I::splat(239).less(byte), I::splat(tail), I::splat(cycle))
}

/// The point's gradient in `D` dimensions times an offset.
#[inline(always)]
pub fn ramp<const D: usize, F: Real>(key: F::Int, offset: [F; 3]) -> F {
    ramp_at::<D, F>(gradient_place(key), offset)
}

/// The gradient that the low byte of `place` numbers, times an offset.
#[inline(always)]
pub fn ramp_at<const D: usize, F: Real>(place: F::Int, offset: [F; 3]) -> F {
    if D == 2 { ramp_2d(place, [offset[0], offset[1]]) } else { ramp_3d(place, offset) }
}

/// The unit vector that the low byte of `place` numbers. In 2D its third component is 0.
#[inline(always)]
pub fn direction_at<const D: usize, F: Real>(place: F::Int) -> [F; 3] {
    if D == 2 {
        let [x, y] = F::look_up(&DIRECTIONS_2D, place);
        return [x, y, F::splat(0.0)];
    }
    F::look_up(&DIRECTIONS_3D, place)
}

/// The unit vector of the point with this hash.
#[inline(always)]
pub fn direction<const D: usize, F: Real>(hash: F::Int) -> [F; 3] {
    direction_at::<D, F>(hash.shift_right_unsigned(D as u32 - 1))
}

/// A 2D gradient times an offset.
///
/// The gradient points `byte` times 7.5° clockwise from y, and three times as far in the tail.
#[inline(always)]
fn ramp_2d<F: Real>(place: F::Int, [x, y]: [F; 2]) -> F {
    let angle = phase(place, 1, FORTY_EIGHTH, 3 * FORTY_EIGHTH);
    // Its top bit is set in the odd quadrants, where the cosine's sign is not that of the sine.
    let doubled = angle + angle;
    let mirrored = doubled ^ doubled.shift_right(31);
    let with_sign_of_sine = mirrored | angle & F::Int::splat(i32::MIN);
    F::dot_picks(&QUADRANT, with_sign_of_sine, [x, y.negated_by(doubled)])
}

/// A 3D gradient times an offset.
///
/// The cycle has four gradients of ±1 in the yz plane, then four in xz and four in xy. Half a turn
/// is added to the phase, so that signed comparisons find the thirds. The multiplier's low half
/// copies the two signs from the byte to bits 6 and 15. The tail's multiplier comes from a search for
/// one that puts its four entries in the right thirds and at the right signs.
#[inline(always)]
fn ramp_3d<F: Real>(place: F::Int, [x, y, z]: [F; 3]) -> F {
    let phase = phase(place, 3, FORTY_EIGHTH & !0xffff | 0x1010 | i32::MIN, 0x2300_0185);
    let first = F::select(phase.less(F::Int::splat(-2 << 28)), y, x);
    let second = F::select(F::Int::splat(3 << 28).less(phase), y, z);
    first.negated_by(phase.shift_left(25)) + second.negated_by(phase.shift_left(16))
}

/// The point's value, within ±2^31.
#[inline(always)]
pub fn level<F: Real>(key: F::Int) -> F {
    let hash = scramble(key);
    let square = hash * hash;
    F::from_wide_int(square ^ square.shift_left(19))
}

/// What takes a [`level`] to ±1.
pub const LEVEL_SCALE: f32 = 1.0 / 2_147_483_648.0;
