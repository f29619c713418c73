//! A source with its run-time values, and the kernel that each kind runs.

use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::seed::Seed;

use super::olsen::{Levels, PerPoint};
use super::{SourceKernel, WithSource, lite};
use crate::bounds::Probe;
use crate::program::source::{Pattern, Site, Source, SourceDetail, SourceKind};

impl SourceKernel for (Pattern, &ActiveSource<'_>) {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        flush(self.0.sample(self.1.source.layout(), &site.at, Seed::splat(self.1.seed)))
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        self.0.slopes(self.1.source.layout(), &site.at, Seed::splat(self.1.seed))
    }

    #[inline(always)]
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        self.0.bound(self.1.source.layout(), &site.at, probe.radius, Seed::splat(self.1.seed))
    }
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
    /// Those of its grid, if it is data.
    pub words: &'a [f32],
}

impl ActiveSource<'_> {
    /// Runs `code` with the source's kernel.
    #[inline(always)]
    pub fn dispatch<W: WithSource>(&self, code: W) -> W::Output {
        match &self.source.kind {
            SourceKind::Olsen(ladder) => {
                let levels = Levels::new(ladder, self.seed, self.detail);
                match ladder.dimensions {
                    2 => code.with(&PerPoint::<9, 16>(levels)),
                    _ => code.with(&PerPoint::<27, 64>(levels)),
                }
            }
            SourceKind::Pattern(pattern) => code.with(&(*pattern, self)),
            &SourceKind::Place(part, margin) => code.with(&(part, margin)),
            SourceKind::Data(_, reading) => code.with(&(reading, self.words)),
            &SourceKind::Noise4(noise, is_along_fourth) => {
                code.with(&((noise, is_along_fourth), self.seed))
            }
            SourceKind::Lite(settings) => lite::dispatch(settings, self.seed as i32, code),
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
