//! FastNoiseLite's noise as a source.

use std::marker::PhantomData;

use noiseloom_kernels::fastnoise_lite as lite;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};

use super::{SourceKernel, WithSource};
use crate::bounds::Probe;
use crate::program::source::Site;

/// FastNoiseLite's noise with one kernel and seed.
struct Lite<'a, K>(&'a lite::Settings, i32, PhantomData<K>);

impl<K: lite::Kernel> SourceKernel for Lite<'_, K> {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        let mut state = self.0.start(site.local, F::Int::splat(self.1));
        for _ in 0..self.0.octave_count() {
            state = self.0.octave_with::<K, F>(state);
        }
        self.0.finish(state)
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        self.0.slopes_with::<K, F>(site.local, self.1)
    }

    #[inline(always)]
    fn bound<F: Real>(&self, _: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        let mut state = self.0.start_box(probe.displacement, F::Int::splat(self.1));
        for _ in 0..self.0.octave_count() {
            state = self.0.octave_box_with::<K, F>(state);
        }
        self.0.finish_box(state)
    }
}

/// Runs `code` with the kernel that the settings ask for.
#[inline(always)]
pub(super) fn dispatch<W: WithSource>(settings: &lite::Settings, seed: i32, code: W) -> W::Output {
    struct WithLite<'a, W>(&'a lite::Settings, i32, W);
    impl<W: WithSource> lite::WithKernel for WithLite<'_, W> {
        type Output = W::Output;

        #[inline(always)]
        fn with<K: lite::Kernel>(self) -> W::Output {
            self.2.with(&Lite::<K>(self.0, self.1, PhantomData))
        }
    }
    settings.dispatch(WithLite(settings, seed, code))
}
