//! White noise, the checkerboard, the place in a cell and the distance to a sphere.

use super::lattice::LatticeCoordinate;
use super::position::Fixed;
use crate::lanes::{Int, Real};

/// How far the borders of a pattern's cells are moved down, in cells. A sample that lies on one,
/// as whole coordinates often do, then falls into the upper cell whichever way its position rounds.
pub fn border_margin(cells_per_unit: f32) -> f64 {
    // A 256th of a unit, within what the anchors resolve and what nobody sees in a small cell.
    (f64::from(cells_per_unit) / 256.0).clamp(1.0 / (1 << 21) as f64, 1.0 / 4096.0)
}

/// A bijection in which every bit affects every other. The constants are those of `lowbias32`.
#[inline(always)]
fn scramble<I: Int>(bits: I) -> I {
    let bits = (bits ^ bits.shift_right_unsigned(16)) * I::splat(0x7feb_352d);
    let bits = (bits ^ bits.shift_right_unsigned(15)) * I::splat(0x846c_a68b_u32 as i32);
    bits ^ bits.shift_right_unsigned(16)
}

/// A cell's random value: an odd multiple of 2^-23 between -1 and 1.
#[inline(always)]
pub fn white<F: Real>(cell: &[F::Int], seed: [F::Int; 2]) -> F {
    let mut hash = scramble(cell[0] ^ seed[0]) + seed[1];
    for &index in &cell[1..] {
        hash = scramble(hash ^ index);
    }
    F::from_int(hash.shift_right(8) | F::Int::splat(1)) * F::splat(1.0 / (1 << 23) as f32)
}

/// 1 where the sum of a cell's indices is even, else -1.
#[inline(always)]
pub fn checkerboard<F: Real>(cell: &[F::Int]) -> F {
    let mut bits = F::splat(1.0).to_bits();
    for &index in cell {
        bits = bits ^ index.shift_left(31);
    }
    F::from_bits(bits)
}

/// Where a lattice coordinate is in its cell, from -1 at the low side to 1 at the high side.
#[inline(always)]
pub fn offset_in_cell<F: Real>(coordinate: F) -> F {
    let inside = coordinate - coordinate.floor_to_int().1;
    inside + inside - F::splat(1.0)
}

/// Below this radius, an `f32` distance is as precise as the position itself.
const SMALL_RADIUS: f64 = 256.0;

/// The length of a position, less `radius`, which is at most 2^31.
///
/// Near a large sphere the two cancel. There it is `(length² - radius²) / (length + radius)`, with
/// the large terms of the difference in 64-bit integers.
#[inline(always)]
pub fn distance<F: Real>(at: &[LatticeCoordinate<F>], radius: f64) -> F {
    // The integers count sixteenths of the squares, which keeps their sum from overflowing.
    let (mut squared, sixteenths) = (F::splat(0.0), (radius * radius / 16.0).floor());
    let mut wide = Fixed::<F::Int>::splat(-(sixteenths as i64));
    let mut fine = F::splat((16.0 * sixteenths - radius * radius) as f32);
    for at in at {
        let (cells, floor) = at.offset.floor_to_int();
        let whole = at.cell + cells;
        // Adding the two as they are keeps the digits of a small negative offset.
        let coordinate = F::from_int(at.cell) + at.offset;
        // At the very end of the world the anchor's cell wraps, and the remainder brings it back.
        let coordinate =
            F::select(at.cell.less(F::Int::splat(i32::MIN + 1)), F::from_int(whole), coordinate);
        squared = squared + coordinate * coordinate;

        let quarter = whole.shift_right(2);
        let rest = F::from_int(whole & F::Int::splat(3)) + (at.offset - floor);
        wide =
            wide.plus(Fixed { whole: quarter.multiply_high(quarter), fraction: quarter * quarter });
        fine = fine + rest * (F::from_int(quarter) * F::splat(8.0) + rest);
    }
    let length = super::arithmetic::flush(squared).sqrt();
    if radius < SMALL_RADIUS {
        return length - F::splat(radius as f32);
    }
    // With its low half read as signed, a small negative sum does not cancel.
    let high = F::from_int(wide.whole + wide.fraction.shift_right_unsigned(31));
    let difference =
        (high * F::splat((1u64 << 32) as f32) + F::from_int(wide.fraction)) * F::splat(16.0);
    (difference + fine).divide(length + F::splat(radius as f32)).max(F::splat(-radius as f32))
}
