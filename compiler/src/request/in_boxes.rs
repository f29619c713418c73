//! Bounds on what a program reads inside boxes, for one seed and level of detail.

use std::marker::PhantomData;
use std::num::Wrapping;

use noiseloom_kernels::atlas::Atlas;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};

use super::runner::{Runner, Scalar};
use super::{Instance, SourceKernel, WithSource};
use crate::bounds::{Cuboid, Extent, Probe};
use crate::program::query::{Ask, Query, Sample, Subject};
use crate::program::source::Site;
use crate::program::{Detail, Inputs, Value};

/// Bounds on each output over a checked extent.
pub fn over_extent(instance: &Instance<'_>, extent: &Extent, spacing: f64) -> Vec<Interval<f32>> {
    let (code, detail) = (&instance.program.code, instance.program.detail_at(spacing));
    let cuboid = Cuboid::<Wrapping<i32>>::splat(extent);
    let bounds = code.bounds(&mut InBoxes::<f32, Scalar>::new(instance, &detail, &cuboid));
    code.outputs.iter().map(|output| bounds[output.index()]).collect()
}

/// What instructions can read in one box for each lane.
pub struct InBoxes<'a, F: Real, R> {
    instance: &'a Instance<'a>,
    detail: &'a Detail,
    cuboid: &'a Cuboid<F::Int>,
    runner: PhantomData<R>,
}

impl<'a, F: Real, R> InBoxes<'a, F, R> {
    /// The boxes must have been checked.
    #[inline(always)]
    pub fn new(instance: &'a Instance<'a>, detail: &'a Detail, cuboid: &'a Cuboid<F::Int>) -> Self {
        Self { instance, detail, cuboid, runner: PhantomData }
    }
}

/// What reads the box is a call, or the optimiser would compute it ahead of instructions that never
/// ask for it.
impl<F: Real, R: Runner<F>> Inputs<Interval<F>> for InBoxes<'_, F, R> {
    #[inline(always)]
    fn param(&mut self, index: usize) -> Interval<F> {
        Interval::point(F::splat(self.instance.params[index]))
    }

    #[inline(always)]
    fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<F> {
        R::run(
            #[inline(always)]
            || self.cuboid.coordinate(axis, offset),
        )
    }

    #[inline(always)]
    fn altitude(&mut self) -> Interval<F> {
        R::run(
            #[inline(always)]
            || self.cuboid.altitude(F::Int::splat(self.instance.datum)),
        )
    }

    #[inline(always)]
    fn leeway(&mut self, field: usize) -> Interval<F> {
        Interval::point(F::splat(self.detail.fields[field].leeway))
    }

    #[inline(always)]
    fn presence(&mut self, layer: usize) -> Interval<F> {
        Interval::point(F::splat(self.detail.layers[layer]))
    }

    #[inline(always)]
    fn atlas(&self, index: usize) -> &Atlas {
        &self.instance.program.code.atlases[index]
    }

    #[inline(always)]
    fn curve(&self, index: usize) -> &Curve {
        &self.instance.program.code.curves[index]
    }

    #[inline(always)]
    fn sample(&mut self, sample: &Sample<Value>, bounds: &[Interval<F>]) -> Interval<F> {
        if sample.query.ask != Ask::Value {
            return sample.range().splat();
        }
        R::run(
            #[inline(always)]
            || self.bound_value(&sample.map(|operand| bounds[operand.index()])),
        )
    }
}

impl<F: Real, R: Runner<F>> InBoxes<'_, F, R> {
    #[inline(always)]
    fn bound_value(&self, sample: &Sample<Interval<F>>) -> Interval<F> {
        let (code, Query { subject, location, .. }) = (&self.instance.program.code, sample.query);
        let probe = self.cuboid.probe(code, subject, location);
        let found = match subject {
            Subject::Field(index) => self.instance.field(index, self.detail).bound::<F, R>(&probe),
            Subject::Source(index) => {
                let active = self.instance.source(index, self.detail);
                active.dispatch(BoundSource(&probe.site(active.source), &probe, self.runner))
            }
        };
        Interval { low: sample.settle(found.low), high: sample.settle(found.high) }
    }
}

/// Bounds a source over the boxes of a probe, whose centres are at a site.
struct BoundSource<'a, F: Real, R>(&'a Site<F>, &'a Probe<F>, PhantomData<R>);

impl<F: Real, R: Runner<F>> WithSource for BoundSource<'_, F, R> {
    type Output = Interval<F>;

    #[inline(never)]
    fn with<K: SourceKernel>(self, kernel: &K) -> Interval<F> {
        R::run(
            #[inline(always)]
            || kernel.bound(self.0, self.1),
        )
    }
}
