//! Perlin and Value noise, which blend the corners of a cell along x, then y, then z.

use super::cell::CellAxis;
use super::hash::{LEVEL_SCALE, level, ramp};
use super::{Facts, Kernel};
use crate::lanes::Real;

/// What tells the two apart.
trait Corners {
    /// The share of the upper end, at a fraction of the way to it.
    fn ease<F: Real>(fraction: F) -> F;

    /// What a corner is worth at an offset from it.
    fn corner<F: Real>(key: F::Int, offset: [F; 3]) -> F;
}

/// The easing of Value noise.
#[inline(always)]
pub fn smoothstep<F: Real>(t: F) -> F {
    t * t * t.add_exact_product(F::splat(-2.0), F::splat(3.0))
}

#[inline(always)]
pub fn blend<F: Real>(lower: F, upper: F, share: F) -> F {
    lower + share * (upper - lower)
}

/// Blends two corners. `key` holds all axes but x.
#[inline(always)]
fn edge<C: Corners, F: Real>(key: F::Int, x: CellAxis<F>, y: F, z: F) -> F {
    let lower = C::corner(key ^ x.keys[0], [x.fraction, y, z]);
    let upper = C::corner(key ^ x.keys[1], [x.fraction - F::splat(1.0), y, z]);
    blend(lower, upper, C::ease(x.fraction))
}

/// Blends four corners. `key` holds all axes but x and y.
#[inline(always)]
fn face<C: Corners, F: Real>(key: F::Int, x: CellAxis<F>, y: CellAxis<F>, z: F) -> F {
    let lower = edge::<C, F>(key ^ y.keys[0], x, y.fraction, z);
    let upper = edge::<C, F>(key ^ y.keys[1], x, y.fraction - F::splat(1.0), z);
    blend(lower, upper, C::ease(y.fraction))
}

#[inline(always)]
fn cell<C: Corners + Kernel, F: Real>(at: [F; 3], seed: F::Int) -> F {
    let (x, y) = (CellAxis::new(at[0], 0).confined(), CellAxis::new(at[1], 1).confined());
    if C::DIMENSIONS == 2 {
        return face::<C, F>(seed, x, y, F::splat(0.0));
    }
    let z = CellAxis::new(at[2], 2).confined();
    let lower = face::<C, F>(seed ^ z.keys[0], x, y, z.fraction);
    let upper = face::<C, F>(seed ^ z.keys[1], x, y, z.fraction - F::splat(1.0));
    blend(lower, upper, C::ease(z.fraction))
}

#[derive(Clone, Copy)]
pub struct Perlin<const D: usize>;

impl<const D: usize> Perlin<D> {
    pub const NORMALISER: f32 = if D == 2 { 1.424_769_2 } else { 0.964_921_4 };
}

impl<const D: usize> Corners for Perlin<D> {
    #[inline(always)]
    fn ease<F: Real>(t: F) -> F {
        t * t * t * (t * (t * F::splat(6.0) - F::splat(15.0)) + F::splat(10.0))
    }

    #[inline(always)]
    fn corner<F: Real>(key: F::Int, offset: [F; 3]) -> F {
        ramp::<D, F>(key, offset)
    }
}

impl<const D: usize> Kernel for Perlin<D> {
    const DIMENSIONS: usize = D;
    const FACTS: Facts = if D == 2 {
        Facts { peak: 1.0002, slope: 2.97, jump: 0.0 }
    } else {
        Facts { peak: 1.0002, slope: 3.72, jump: 0.0 }
    };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        cell::<Self, F>(at, seed) * F::splat(Self::NORMALISER)
    }
}

#[derive(Clone, Copy)]
pub struct Value<const D: usize>;

impl<const D: usize> Corners for Value<D> {
    #[inline(always)]
    fn ease<F: Real>(t: F) -> F {
        smoothstep(t)
    }

    #[inline(always)]
    fn corner<F: Real>(key: F::Int, _: [F; 3]) -> F {
        level(key)
    }
}

impl<const D: usize> Kernel for Value<D> {
    const DIMENSIONS: usize = D;
    /// A blend of values within ±1 with the easing of our own Value noise, and so with its slope.
    const FACTS: Facts = Facts { peak: 1.0 + super::ROUNDING, slope: 3.0, jump: 0.0 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        // A power of two changes no rounding, so it is applied once for all corners.
        cell::<Self, F>(at, seed) * F::splat(LEVEL_SCALE)
    }
}
