//! Noise that meets each axis only through a few keys and weights.
//!
//! A grid finds those once for each line of samples. Along a line that stays in one cell only the
//! weights change, so all steps before that axis's own are done once.

use crate::Kernel;
use crate::lanes::Real;
use crate::lattice::Span;

/// One axis's part in a sample.
#[derive(Clone, Copy)]
pub struct Factor<F: Real> {
    /// They are the same all over a cell.
    pub keys: [F::Int; 4],
    /// They follow the sample's place in its cell.
    pub weights: [F; 4],
}

/// A kernel that is a function of one [`Factor`] for each axis.
pub trait Factored: Kernel {
    /// The axis of its last step, and that of the one before.
    const LAST_AXES: [usize; 2];

    /// The factor of a sample along `axis`, in an octave with this scale.
    fn factor<F: Real>(axis: usize, span: &Span<F>, scale: F) -> Factor<F>;

    /// The noise times `scale`. 2D ignores the third factor.
    fn combine<F: Real>(factors: &[Factor<F>; 3], scale: F) -> F;
}

/// [`Kernel::sample_cell`] for a factored kernel.
#[inline(always)]
pub fn sample<K: Factored, F: Real>([x, y, z]: &[Span<F>; 3], scale: F) -> F {
    let (x, y) = (K::factor(0, x, scale), K::factor(1, y, scale));
    K::combine(&[x, y, if K::DIMENSIONS == 2 { y } else { K::factor(2, z, scale) }], scale)
}
