//! A field with one seed and level of detail, and the loop over its octaves.

use std::num::Wrapping;

use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fractal::{Coefficients, Sum, SumBounds};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::{Kernel, WithKernel};

use super::runner::Runner;
use crate::bounds::{Probe, deviation};
use crate::program::field::{
    CellFinder, Field, LatticeOrigin, Octave, add_sloped_noise, sloped_noise, start_slopes,
};

/// A field with what its active octaves need. The three slices have the same length.
#[derive(Clone, Copy, Debug)]
pub struct ActiveField<'a> {
    /// The field, whose own octaves include the absent ones.
    pub field: &'a Field,
    /// The total before the first octave.
    pub start: f32,
    /// What is fixed at compile time.
    pub octaves: &'a [Octave],
    /// What depends on the seed.
    pub origins: &'a [LatticeOrigin],
    /// What depends on the level of detail.
    pub coefficients: &'a [Coefficients<f32>],
}

/// One octave, as a sample meets it.
#[derive(Clone, Copy)]
struct Term<'a, F: Real> {
    finder: &'a CellFinder<F>,
    at: &'a [LatticeCoordinate<F>; 3],
    coefficients: &'a Coefficients<f32>,
}

impl ActiveField<'_> {
    /// Takes `sum` through every octave of a sample. With no `anchors`, all are 0.
    #[inline(always)]
    fn fold_octaves<F: Real, S>(
        &self,
        dimensions: usize,
        anchors: Option<&[F::Int; 3]>,
        local: &[F; 3],
        mut sum: S,
        add: impl Fn(S, Term<'_, F>) -> S,
    ) -> S {
        for ((octave, origin), coefficients) in
            self.octaves.iter().zip(self.origins).zip(self.coefficients)
        {
            let finder = octave.cell_finder(origin);
            let at = finder.moved(octave.bases(origin, dimensions, anchors), local);
            sum = add(sum, Term { finder: &finder, at: &at, coefficients });
        }
        sum
    }

    /// The settled value at one site.
    pub fn value(&self, anchors: &[Wrapping<i32>; 3], local: [f32; 3]) -> f32 {
        struct Value<'a>(&'a ActiveField<'a>, &'a [Wrapping<i32>; 3], [f32; 3]);
        impl WithKernel for Value<'_> {
            type Output = Sum<f32>;

            fn with<K: Kernel>(self, kernel: K) -> Sum<f32> {
                let Self(active, anchors, local) = self;
                let anchors = Some(anchors).filter(|&&anchors| anchors != [Wrapping(0); 3]);
                active.fold_octaves(
                    K::DIMENSIONS,
                    anchors,
                    &local,
                    Sum::new(active.start),
                    #[inline(always)]
                    |sum, Term { finder, at, coefficients }| {
                        let noise =
                            kernel.sample_cell(&finder.cell_at::<K>(at), coefficients.scale);
                        sum.add(active.field.shape, noise, coefficients)
                    },
                )
            }
        }
        flush(self.field.kernel.dispatch(Value(self, anchors, local)).total)
    }

    /// The derivatives and the value at one site.
    pub fn slopes(&self, anchors: &[Wrapping<i32>; 3], local: [f32; 3]) -> [f32; 4] {
        struct Slopes<'a>(Term<'a, f32>);
        impl WithKernel for Slopes<'_> {
            type Output = [f32; 4];

            #[inline(never)]
            fn with<K: Kernel>(self, kernel: K) -> [f32; 4] {
                let Term { finder, at, coefficients } = self.0;
                sloped_noise(kernel, finder, at, coefficients.scale).parts()
            }
        }
        let Field { kernel, shape, .. } = *self.field;
        let add = |sum, term: Term<'_, f32>| {
            let noise = Dual::from_parts(kernel.dispatch(Slopes(term)), 3);
            add_sloped_noise(sum, 3, shape, noise, term.coefficients)
        };
        self.fold_octaves(kernel.dimensions, Some(anchors), &local, start_slopes(self.start), add)
            [0]
    }

    /// Settled bounds on the value over the boxes of a probe.
    #[inline(always)]
    pub(super) fn bound<F: Real, R: Runner<F>>(&self, probe: &Probe<F>) -> Interval<F> {
        let Field { kernel, shape, .. } = *self.field;
        let ([x, y, z], zero, slope) = (probe.anchors, F::Int::splat(0), kernel.facts().slope);
        let is_away = R::any((x | y | z).less(zero) | zero.less(x | y | z));
        let sum = self.fold_octaves(
            kernel.dimensions,
            is_away.then_some(&probe.anchors),
            &probe.local,
            SumBounds::new(F::splat(self.start)),
            #[inline(always)]
            |sum, Term { finder, at, coefficients }| {
                let noise = R::noise(kernel, finder, at, &F::splat(coefficients.scale));
                sum.add(
                    shape,
                    noise,
                    deviation(probe.radius, slope, finder.ratio),
                    &coefficients.splat(),
                )
            },
        );
        sum.total.flushed()
    }
}
