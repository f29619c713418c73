//! Bounds on what a program reads inside boxes, for one seed and level of detail.

use std::marker::PhantomData;
use std::num::Wrapping;

use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};

use super::runner::{Runner, Scalar};
use super::{Instance, SourceKernel, WithSource};
use crate::bounds::{Cuboid, Extent, Probe};
use crate::program::query::{Sample, Subject};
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
    fn curve(&self, index: usize) -> &Curve {
        &self.instance.program.code.curves[index]
    }

    #[inline(always)]
    fn sample(&mut self, sample: &Sample<Value>, bounds: &[Interval<F>]) -> Interval<F> {
        let Some((subject, [x, y, z])) = sample.plain() else { return sample.range().splat() };
        R::run(
            #[inline(always)]
            || {
                self.bound_subject(
                    subject,
                    &[bounds[x.index()], bounds[y.index()], bounds[z.index()]],
                )
            },
        )
    }
}

impl<F: Real, R: Runner<F>> InBoxes<'_, F, R> {
    #[inline(always)]
    fn bound_subject(&self, subject: Subject, displacement: &[Interval<F>; 3]) -> Interval<F> {
        let (map, _) = self.instance.program.code.map_of(subject);
        let probe = self.cuboid.probe(map, displacement);
        match subject {
            Subject::Field(index) => self.instance.field(index, self.detail).bound::<F, R>(&probe),
            Subject::Source(index) => {
                let active = self.instance.source(index, self.detail);
                let probe = self.cuboid.widened_for(active.source, probe);
                let centre = active.source.site(&probe.anchors, &probe.local);
                active.dispatch(BoundSource(&centre, &probe, self.runner))
            }
        }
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
