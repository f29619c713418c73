//! Noise that interpolates one axis at a time: x, then z, then y.
//!
//! The order is part of the value. On a grid, everything before the last step is constant along a
//! run of rows inside one cell, so the grid path calls these same steps far less often and gets
//! the same bits. In 2D the second axis takes the place of y.

use crate::Kernel;
use crate::factored::{Factor, Factored};
use crate::lanes::Real;
use crate::lattice::Span;

/// How much the low and high side of a cell count at one coordinate.
#[derive(Clone, Copy)]
pub struct Weights<F> {
    /// The share of each side's value.
    pub value: [F; 2],
    /// That share times the distance from the side: the weight of its slope.
    pub slope: [F; 2],
}

impl<F: Real> Weights<F> {
    /// The weights at `offset` from the low side, where the high side's share is `share`.
    #[inline(always)]
    pub fn new(offset: F, share: F, total: F) -> Self {
        let value = [total - share, share];
        Self { value, slope: [value[0] * offset, value[1] * (offset - F::splat(1.0))] }
    }
}

/// The noise on a lattice line or plane, and its slopes away from there.
#[derive(Clone, Copy)]
pub struct Partial<F> {
    /// The noise.
    pub value: F,
    /// The slopes along y and z. A kernel without gradients leaves them 0.
    pub slopes: [F; 2],
}

/// A kernel made of the steps of this module.
pub trait Separable: Kernel {
    /// Whether lattice points have gradients. If not, nothing reads slopes or their weights.
    const HAS_SLOPES: bool;
    /// Brings the result of the steps into [-1, 1].
    const NORMALISER: f32;

    /// What the shares of a cell's two sides add up to. It is not 1, which saves the easing a
    /// multiplication.
    const TOTAL_SHARE: f32;

    /// The share of a cell's high side at `offset` from its low side.
    fn ease<F: Real>(offset: F) -> F;

    /// The first step: along the lattice line whose y and z keys have the exclusive or `line`.
    fn along_x<F: Real>(keys: [F::Int; 2], line: F::Int, weights: &Weights<F>) -> Partial<F>;

    /// The weights of the first step. They carry the octave's scale, so that no later step has to.
    #[inline(always)]
    fn x_weights<F: Real>(offset: F, scale: F) -> Weights<F> {
        let squared = Self::TOTAL_SHARE * Self::TOTAL_SHARE;
        let shares = if Self::DIMENSIONS == 2 { squared } else { squared * Self::TOTAL_SHARE };
        let scale = scale * F::splat(Self::NORMALISER / shares);
        Weights::new(offset, Self::ease(offset) * scale, scale * F::splat(Self::TOTAL_SHARE))
    }

    /// The weights of the other steps.
    #[inline(always)]
    fn weights<F: Real>(offset: F) -> Weights<F> {
        Weights::new(offset, Self::ease(offset), F::splat(Self::TOTAL_SHARE))
    }

    /// The second step, in 3D only: between two lattice lines.
    #[inline(always)]
    fn along_z<F: Real>(low: Partial<F>, high: Partial<F>, weights: &Weights<F>) -> Partial<F> {
        let value = blend(low.value, high.value, weights.value);
        if !Self::HAS_SLOPES {
            return Partial { value, slopes: low.slopes };
        }
        Partial {
            value: value + blend(low.slopes[1], high.slopes[1], weights.slope),
            slopes: [blend(low.slopes[0], high.slopes[0], weights.value), F::splat(0.0)],
        }
    }
}

/// The last step, and the only one that a grid takes for every sample: between two lattice planes.
/// Swapping the planes together with their weights changes nothing.
#[inline(always)]
pub fn along_y<F: Real>(
    has_slopes: bool,
    values: [F; 2],
    slopes: [F; 2],
    weights: &Weights<F>,
) -> F {
    let value = blend(values[0], values[1], weights.value);
    if has_slopes { value + blend(slopes[0], slopes[1], weights.slope) } else { value }
}

/// The weighted sum of a cell's two sides.
#[inline(always)]
pub fn blend<F: Real>(low: F, high: F, weights: [F; 2]) -> F {
    low * weights[0] + high * weights[1]
}

impl<K: Separable> Factored for K {
    const LAST_AXES: [usize; 2] = [1, if K::DIMENSIONS == 2 { 0 } else { 2 }];

    #[inline(always)]
    fn factor<F: Real>(axis: usize, span: &Span<F>, scale: F) -> Factor<F> {
        let Weights { value: [a, b], slope: [c, d] } =
            if axis == 0 { K::x_weights(span.offset, scale) } else { K::weights(span.offset) };
        let [low, high] = span.keys;
        Factor { keys: [low, high, low, high], weights: [a, b, c, d] }
    }

    #[inline(always)]
    fn combine<F: Real>([x, y, z]: &[Factor<F>; 3], _: F) -> F {
        let (low, high) = (plane::<K, F>(x, y.keys[0], z), plane::<K, F>(x, y.keys[1], z));
        along_y(
            K::HAS_SLOPES,
            [low.value, high.value],
            [low.slopes[0], high.slopes[0]],
            &weights(y),
        )
    }
}

#[inline(always)]
fn weights<F: Real>(factor: &Factor<F>) -> Weights<F> {
    let [a, b, c, d] = factor.weights;
    Weights { value: [a, b], slope: [c, d] }
}

/// All steps but the last, on the lattice plane with this key.
#[inline(always)]
fn plane<K: Separable, F: Real>(x: &Factor<F>, y_key: F::Int, z: &Factor<F>) -> Partial<F> {
    let (keys, x_weights) = ([x.keys[0], x.keys[1]], weights(x));
    if K::DIMENSIONS == 2 {
        return K::along_x(keys, y_key, &x_weights);
    }
    let low = K::along_x(keys, y_key ^ z.keys[0], &x_weights);
    K::along_z(low, K::along_x(keys, y_key ^ z.keys[1], &x_weights), &weights(z))
}
