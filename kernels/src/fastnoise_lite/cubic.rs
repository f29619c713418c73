//! Cubic value noise: a spline through four values along x, then y, then z.

use super::cell::{CellAxis, STRIDES};
use super::hash::{LEVEL_SCALE, level};
use super::{Facts, Kernel};
use crate::lanes::{Int, Real};

/// The four lattice planes around a coordinate.
#[derive(Clone, Copy)]
struct Knots<F: Real> {
    keys: [F::Int; 4],
    /// The distance from the second, its square and its cube.
    powers: [F; 3],
}

impl<F: Real> Knots<F> {
    #[inline(always)]
    fn new(coordinate: F, axis: usize) -> Self {
        let CellAxis { keys: [lower, upper], fraction } =
            CellAxis::new(coordinate, axis).confined();
        let (stride, square) = (F::Int::splat(STRIDES[axis]), fraction * fraction);
        Self {
            keys: [lower - stride, lower, upper, upper + stride],
            powers: [fraction, square, square * fraction],
        }
    }

    /// It passes through the middle two values, with twice the slopes of a Catmull-Rom spline.
    #[inline(always)]
    fn spline(&self, [a, b, c, d]: [F; 4]) -> F {
        let ([first, second, third], fall) = (self.powers, a - b);
        let bend = (d - c) - fall;
        third * bend + second * (fall - bend) + first * (c - a) + b
    }
}

/// The spline through sixteen values. `key` holds all axes but x and y.
#[inline(always)]
fn face<F: Real>(key: F::Int, x: &Knots<F>, y: &Knots<F>) -> F {
    let mut rows = [F::splat(0.0); 4];
    for row in 0..4 {
        let (key, [a, b, c, d]) = (key ^ y.keys[row], x.keys);
        rows[row] = x.spline([level(key ^ a), level(key ^ b), level(key ^ c), level(key ^ d)]);
    }
    y.spline(rows)
}

#[derive(Clone, Copy)]
pub struct Cubic<const D: usize>;

impl<const D: usize> Cubic<D> {
    /// The magnitudes of a spline's four weights add up to at most 1.5.
    pub const NORMALISER: f32 = if D == 2 { 1.0 / 2.25 } else { 1.0 / 3.375 };
}

impl<const D: usize> Kernel for Cubic<D> {
    const DIMENSIONS: usize = D;
    const FACTS: Facts = Facts { peak: 1.0002, slope: 2.05, jump: 0.0 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        // A power of two changes no rounding, so it is applied once for all values.
        let scale = F::splat(Self::NORMALISER * LEVEL_SCALE);
        let (x, y) = (Knots::new(at[0], 0), Knots::new(at[1], 1));
        if D == 2 {
            return face(seed, &x, &y) * scale;
        }
        let (z, mut faces) = (Knots::new(at[2], 2), [F::splat(0.0); 4]);
        for plane in 0..4 {
            faces[plane] = face(seed ^ z.keys[plane], &x, &y);
        }
        z.spline(faces) * scale
    }
}
