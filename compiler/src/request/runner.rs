//! How the CPU runs kernels.

use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::{Kernel, KernelId, WithKernel};

use crate::program::field::CellFinder;

/// Runs kernels in lanes of `F`, each in a function of its own, so that what surrounds them is built
/// only once.
pub trait Runner<F: Real> {
    /// Runs `code` as a function that may use the lanes' instructions.
    fn run<R>(code: impl FnOnce() -> R) -> R;

    /// Whether any lane is set.
    fn any(mask: F::Mask) -> bool;

    /// One octave's noise at a lattice position.
    fn noise(
        kernel: KernelId,
        finder: &CellFinder<F>,
        at: &[LatticeCoordinate<F>; 3],
        scale: &F,
    ) -> F;
}

/// Runs them on one position.
pub(super) struct Scalar;

impl Runner<f32> for Scalar {
    fn run<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    fn any(mask: bool) -> bool {
        mask
    }

    #[inline(never)]
    fn noise(
        kernel: KernelId,
        finder: &CellFinder<f32>,
        at: &[LatticeCoordinate<f32>; 3],
        scale: &f32,
    ) -> f32 {
        struct Noise<'a>(&'a CellFinder<f32>, &'a [LatticeCoordinate<f32>; 3], f32);
        impl WithKernel for Noise<'_> {
            type Output = f32;

            #[inline(never)]
            fn with<K: Kernel>(self, kernel: K) -> f32 {
                kernel.sample_cell(&self.0.cell_at::<K>(self.1), self.2)
            }
        }
        kernel.dispatch(Noise(finder, at, *scale))
    }
}
