//! A source with its run-time values, and the kernel that each kind runs.

use std::marker::PhantomData;

use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fastnoise_lite as lite;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::seed::Seed;

use super::SourceKernel;
use super::olsen::{Levels, PerPoint};
use crate::bounds::Probe;
use crate::program::source::{Pattern, Site, Source, SourceDetail, SourceKind};

impl SourceKernel for (Pattern, &ActiveSource<'_>) {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        flush(self.0.sample(self.1.source, &site.at, Seed::splat(self.1.seed)))
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        self.0.slopes(self.1.source, &site.at, Seed::splat(self.1.seed))
    }

    #[inline(always)]
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        self.0.bound(self.1.source, &site.at, probe.radius, Seed::splat(self.1.seed))
    }
}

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

/// Code that is generic over the kernel, for [`ActiveSource::dispatch`].
pub trait WithSource {
    /// What the code returns.
    type Output;

    /// Runs with this kernel.
    fn with<K: SourceKernel>(self, kernel: &K) -> Self::Output;
}

/// A source with one seed, at one level of detail.
#[derive(Clone, Copy, Debug)]
pub struct ActiveSource<'a> {
    /// What is fixed at compile time.
    pub source: &'a Source,
    /// Its own, combined with the stack's.
    pub seed: u64,
    /// What depends on the level of detail.
    pub detail: SourceDetail,
}

impl ActiveSource<'_> {
    /// Runs `code` with the source's kernel.
    #[inline(always)]
    pub fn dispatch<W: WithSource>(&self, code: W) -> W::Output {
        struct WithLite<'a, W>(&'a lite::Settings, i32, W);
        impl<W: WithSource> lite::WithKernel for WithLite<'_, W> {
            type Output = W::Output;

            #[inline(always)]
            fn with<K: lite::Kernel>(self) -> W::Output {
                self.2.with(&Lite::<K>(self.0, self.1, PhantomData))
            }
        }
        match &self.source.kind {
            SourceKind::Olsen(ladder) => {
                let levels = Levels::new(ladder, self.seed, self.detail);
                match ladder.dimensions {
                    2 => code.with(&PerPoint::<9, 16>(levels)),
                    _ => code.with(&PerPoint::<27, 64>(levels)),
                }
            }
            SourceKind::Pattern(pattern) => code.with(&(*pattern, self)),
            SourceKind::Lite(settings) => {
                settings.dispatch(WithLite(settings, self.seed as i32, code))
            }
        }
    }

    /// The value at one site.
    pub fn sample(&self, site: Site<f32>) -> f32 {
        struct Sample(Site<f32>);
        impl WithSource for Sample {
            type Output = f32;

            fn with<K: SourceKernel>(self, kernel: &K) -> f32 {
                kernel.sample(&self.0)
            }
        }
        self.dispatch(Sample(site))
    }

    /// The derivatives and the value at one site.
    pub fn slopes(&self, site: Site<f32>) -> [f32; 4] {
        struct Slopes(Site<f32>);
        impl WithSource for Slopes {
            type Output = [f32; 4];

            fn with<K: SourceKernel>(self, kernel: &K) -> [f32; 4] {
                kernel.slopes(&self.0)
            }
        }
        self.dispatch(Slopes(site))
    }
}
