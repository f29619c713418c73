//! What every kind of source can compute.

use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;

use crate::bounds::Probe;
use crate::program::source::Site;

/// The formulas of one kind of source, with its run-time values.
pub trait SourceKernel {
    /// The settled value.
    fn sample<F: Real>(&self, site: &Site<F>) -> F;

    /// The derivatives along the lattice's axes, and then the value.
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4];

    /// Bounds on [`sample`](Self::sample) over a box, whose centre is at `site`.
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F>;
}

/// Code that is generic over the kernel, for [`ActiveSource::dispatch`](super::ActiveSource::dispatch).
pub trait WithSource {
    /// What the code returns.
    type Output;

    /// Runs with this kernel.
    fn with<K: SourceKernel>(self, kernel: &K) -> Self::Output;
}
