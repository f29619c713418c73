//! Perlin noise: gradients on a square or cubic lattice, with quintic easing.

use crate::distribution::Distribution;
use crate::lanes::{Real, SignedTable};
use crate::lattice::{DIRECTIONS_2D, DIRECTIONS_3D, Span, gradient_table, hash};
use crate::separable::{Partial, Separable, Weights, blend};
use crate::{Facts, Kernel, factored};

#[derive(Clone, Copy)]
pub struct Perlin<const D: usize>;

// Another crate could not tell that a static never changes, and would read it again in a loop.
const GRADIENTS_2D: [SignedTable; 2] =
    [gradient_table(&DIRECTIONS_2D, 0, 0.0), gradient_table(&DIRECTIONS_2D, 1, 0.0)];
const GRADIENTS_3D: [SignedTable; 3] = [
    gradient_table(&DIRECTIONS_3D, 0, 0.0),
    gradient_table(&DIRECTIONS_3D, 1, 0.0),
    gradient_table(&DIRECTIONS_3D, 2, 0.0),
];

const FACTS_2D: Facts = Facts {
    skew: 0.0,
    slope: Some(3.0),
    distribution: Distribution::Symmetric([
        1439, 1429, 1435, 1335, 1088, 857, 706, 569, 439, 335, 224, 96, 30, 12, 4, 1,
    ]),
};
const FACTS_3D: Facts = Facts {
    skew: 0.0,
    slope: Some(3.68),
    distribution: Distribution::Symmetric([
        1852, 1786, 1656, 1444, 1156, 850, 586, 362, 199, 78, 24, 5, 1, 0, 0, 0,
    ]),
};

impl<const D: usize> Kernel for Perlin<D> {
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

impl<const D: usize> Separable for Perlin<D> {
    const HAS_SLOPES: bool = true;
    /// Exactly what the easing gives at 1.
    const TOTAL_SHARE: f32 = 5.0 / 3.0 - 1.5;
    const NORMALISER: f32 = if D == 2 { 1.435 } else { 1.2717 };

    /// A sixth of `6t⁵ - 15t⁴ + 10t³`.
    #[inline(always)]
    fn ease<F: Real>(t: F) -> F {
        t * t * t * (t * (t - F::splat(2.5)) + F::splat(5.0 / 3.0))
    }

    #[inline(always)]
    fn along_x<F: Real>(keys: [F::Int; 2], line: F::Int, weights: &Weights<F>) -> Partial<F> {
        let tables: &[SignedTable] = if D == 2 { &GRADIENTS_2D } else { &GRADIENTS_3D };
        let hashes = [hash(keys[0] ^ line), hash(keys[1] ^ line)];
        let z_slope =
            if D == 2 { F::splat(0.0) } else { component(&tables[2], hashes, weights.value) };
        Partial {
            value: component(&tables[0], hashes, weights.slope),
            slopes: [component(&tables[1], hashes, weights.value), z_slope],
        }
    }
}

#[inline(always)]
fn component<F: Real>(table: &'static SignedTable, hashes: [F::Int; 2], weights: [F; 2]) -> F {
    blend(F::pick(table, hashes[0]), F::pick(table, hashes[1]), weights)
}
