//! Value noise: uniform random values on a square or cubic lattice, with cubic easing.

use crate::distribution::Distribution;
use crate::lanes::Real;
use crate::lattice::{Span, hash};
use crate::separable::{Partial, Separable, Weights, blend};
use crate::{Facts, Kernel, factored};

#[derive(Clone, Copy)]
pub struct Value<const D: usize>;

/// The steepest slope is that of the easing, 1.5, between -1 and 1.
const SLOPE: f32 = 3.0;
const FACTS_2D: Facts = Facts {
    skew: 0.0,
    slope: Some(SLOPE),
    distribution: Distribution::Symmetric([
        1004, 995, 971, 943, 903, 849, 790, 722, 652, 571, 487, 402, 313, 222, 132, 43,
    ]),
};
const FACTS_3D: Facts = Facts {
    skew: 0.0,
    slope: Some(SLOPE),
    distribution: Distribution::Symmetric([
        1243, 1220, 1166, 1091, 998, 897, 791, 668, 558, 448, 345, 251, 169, 100, 45, 9,
    ]),
};

impl<const D: usize> Kernel for Value<D> {
    const DIMENSIONS: usize = D;
    const IS_SMALL: bool = true;
    const IS_SEPARABLE: bool = true;

    fn facts(self) -> Facts {
        if D == 2 { FACTS_2D } else { FACTS_3D }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, cell: &[Span<F>; 3], scale: F) -> F {
        factored::sample::<Self, F>(cell, scale)
    }
}

impl<const D: usize> Separable for Value<D> {
    const HAS_SLOPES: bool = false;
    const TOTAL_SHARE: f32 = 0.5;
    /// Lattice values reach 2^31. The margin keeps rounding errors inside the range.
    const NORMALISER: f32 = 0.9999 / (1u32 << 31) as f32;

    /// Half of `3t² - 2t³`.
    #[inline(always)]
    fn ease<F: Real>(t: F) -> F {
        t * t * (F::splat(1.5) - t)
    }

    #[inline(always)]
    fn along_x<F: Real>(keys: [F::Int; 2], line: F::Int, weights: &Weights<F>) -> Partial<F> {
        let value =
            blend(lattice_value(keys[0] ^ line), lattice_value(keys[1] ^ line), weights.value);
        Partial { value, slopes: [F::splat(0.0); 2] }
    }
}

/// The hash as a signed number.
#[inline(always)]
pub fn lattice_value<F: Real>(keys: F::Int) -> F {
    F::from_int(hash(keys))
}
