//! Where the points lie, as a sample sees them.
//!
//! Each cell has one point, at one of 256 places in a ball around its centre. A ball allows far
//! more disorder than a box does, for the same number of cells to search.
//!
//! Samples and points are all multiples of 2^-21, so the vectors between them are exact. A tie is
//! therefore a tie from every side, and a product here may be fused.

use crate::lanes::{Int, Real, SignedTable};
use crate::lattice::{Span, hash};

/// A ball's radius is a whole number of these.
pub const RADIUS_UNIT: f32 = 1.0 / 512.0;

/// The radius at jitter 1. Above it, a point two cells from the sample could be its nearest.
pub const fn full_radius(dimensions: usize) -> u16 {
    if dimensions == 2 { 223 } else { 202 }
}

const fn table(numerators: [i8; 8], denominator: f32) -> SignedTable {
    let (mut half, mut index) = ([0.0; 8], 0);
    while index < 8 {
        half[index] = numerators[index] as f32 / denominator;
        index += 1;
    }
    SignedTable::new(half)
}

/// Sixteen even directions, a quarter of a step off the axes so that none mirrors another.
static COSINES: SignedTable = table([63, 56, 40, 18, -6, -30, -49, -61], 64.0);
static SINES: SignedTable = table([6, 30, 49, 61, 63, 56, 40, 18], 64.0);
/// Sixteen circles just inside the unit sphere. Even heights share out its area evenly.
static HEIGHTS: SignedTable = table([1, 3, 5, 7, 9, 11, 13, 15], 16.0);
static WIDTHS: SignedTable = table([32, 31, 30, 28, 26, 23, 18, 11], 32.0);

/// Steps towards the side of its cell that the sample is nearer to, from the nearest tier of
/// cells to the farthest. An index into this is a *rank*.
pub const STEPS: [i32; 6] = [0, 1, -1, 2, -2, 3];

/// The cells at one step along one axis.
#[derive(Clone, Copy)]
pub struct Tier<F: Real> {
    /// Their share of the hash.
    pub key: F::Int,
    /// From the sample to their centres.
    pub offset: F,
}

impl<F: Real> Tier<F> {
    /// The sample's own tier.
    #[inline(always)]
    pub fn own(span: &Span<F>) -> Self {
        // Floats from 4 to 8 are 2^-21 apart.
        Self { key: span.keys[0], offset: F::splat(4.5) - (span.offset + F::splat(4.0)) }
    }

    /// The tier of this rank.
    #[inline(always)]
    pub fn ranked(span: &Span<F>, rank: usize) -> Self {
        let (own, steps) = (Self::own(span), STEPS[rank]);
        if steps == 0 {
            return own;
        }
        let upwards = own.offset.less(F::splat(0.0));
        let direction = F::select(upwards, F::splat(1.0), F::splat(-1.0));
        Self {
            key: F::Int::select(upwards, span.key(steps), span.key(-steps)),
            offset: direction.add_exact_product(F::splat(steps as f32), own.offset),
        }
    }

    /// The tier that is `steps` above the sample's own.
    #[inline(always)]
    pub fn stepped(span: &Span<F>, steps: i32) -> Self {
        Self { key: span.key(steps), offset: Self::own(span).offset + F::splat(steps as f32) }
    }

    #[inline(always)]
    pub(super) fn select(mask: F::Mask, then: Self, otherwise: Self) -> Self {
        Self {
            key: F::Int::select(mask, then.key, otherwise.key),
            offset: F::select(mask, then.offset, otherwise.offset),
        }
    }
}

/// One cell's point.
#[derive(Clone, Copy)]
pub struct Point<F: Real> {
    pub hash: F::Int,
    /// From the sample to the point. 2D leaves the last at 0.
    pub vector: [F; 3],
}

impl<F: Real> Point<F> {
    /// The point of the cell where the tiers meet. 2D ignores `z`.
    #[inline(always)]
    pub fn new<const D: usize>([x, y, z]: [Tier<F>; 3], radius: f32) -> Self {
        let hash = hash(if D == 2 { x.key ^ y.key } else { x.key ^ y.key ^ z.key });
        let (width, height) = if D == 2 {
            // One of 16 circles, from 49/64 of the radius to all of it. So far out, they hide the grid.
            let mantissa = hash.shift_right_unsigned(5) & F::Int::splat(0xf << 19);
            let circle = F::from_bits(mantissa | F::splat(1.0).to_bits());
            let width =
                circle.add_exact_product(F::splat(radius / 4.0), F::splat(radius * (33.0 / 64.0)));
            (width, F::splat(0.0))
        } else {
            let (circle, radius) = (hash.shift_left(4), F::splat(radius));
            let height = F::pick(&HEIGHTS, circle).add_exact_product(radius, z.offset);
            (F::pick(&WIDTHS, circle) * radius, height)
        };
        let vector = [
            F::pick(&COSINES, hash).add_exact_product(width, x.offset),
            F::pick(&SINES, hash).add_exact_product(width, y.offset),
            height,
        ];
        Self { hash, vector }
    }

    /// The cell's random value, in [-1, 1). Hashing again parts it from the point's place.
    #[inline(always)]
    pub fn value(&self) -> F {
        let random = hash(self.hash ^ self.hash.shift_right_unsigned(16));
        F::from_int(random.shift_right(8)) * F::splat(1.0 / (1 << 23) as f32)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::num::Wrapping;

    use super::*;

    fn assert_places<const D: usize>() {
        let tier = |key| Tier { key: Wrapping(key), offset: 0.0f32 };
        let radius = f32::from(full_radius(D)) * RADIUS_UNIT;
        let place = |key| Point::new::<D>([tier(key), tier(0), tier(0)], radius).vector;
        let places: HashSet<_> = (0..10_000).map(|key| place(key).map(f32::to_bits)).collect();
        assert_eq!(places.len(), 256);
        for place in places.into_iter().map(|place| place.map(f32::from_bits)) {
            assert!(place.iter().map(|it| it * it).sum::<f32>() < radius * radius, "{place:?}");
            assert!(place.iter().all(|it| (it * (1 << 21) as f32).fract() == 0.0), "{place:?}");
        }
    }

    #[test]
    fn every_place_is_inside_the_ball_and_on_the_fine_grid() {
        assert_places::<2>();
        assert_places::<3>();
    }
}
