//! FastNoiseLite's noise as a source.

use noiseloom_kernels::fastnoise_lite::{Sampler, Settings};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;

use super::{SourceKernel, WithSource};
use crate::bounds::Probe;
use crate::program::source::Site;

impl SourceKernel for Sampler<'_> {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        self.value(site.local)
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        Sampler::slopes(self, site.local)
    }

    #[inline(always)]
    fn bound<F: Real>(&self, _: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        self.bounds(probe.displacement)
    }
}

/// Runs `code` with the one kernel for all settings, which calls a function for each basis.
#[inline(always)]
pub(super) fn dispatch<W: WithSource>(settings: &Settings, seed: i32, code: W) -> W::Output {
    code.with(&Sampler::new(settings, seed))
}
