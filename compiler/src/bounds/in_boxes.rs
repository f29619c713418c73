//! Bounds on what a program reads inside boxes, for one seed and level of detail.

use std::marker::PhantomData;
use std::num::Wrapping;

use super::{Cuboid, Probe, deviation};
use crate::detail::Detail;
use crate::program::Sources;
use crate::request::{ActiveField, Extent, Instance};
use crate::source::{Source, SourceKernel, WithSource};
use noiseloom_kernels::fractal::SumBounds;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::{Kernel, WithKernel};

/// How a CPU runs kernels in lanes of `F`.
pub trait Runner<F: Real> {
    /// Runs `code` as a function that may use the lanes' instructions.
    fn run<R>(code: impl FnOnce() -> R) -> R;

    /// Whether any lane is set.
    fn any(mask: F::Mask) -> bool;
}

struct Scalar;

impl Runner<f32> for Scalar {
    fn run<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    fn any(mask: bool) -> bool {
        mask
    }
}

/// Bounds on each output over a checked extent.
pub fn over_extent(instance: &Instance<'_>, extent: &Extent, spacing: f64) -> Vec<Interval<f32>> {
    let (code, detail) = (&instance.program.code, instance.program.detail_at(spacing));
    let cuboid = Cuboid::<Wrapping<i32>>::splat(extent);
    let bounds = code.bounds(&mut InBoxes::<f32, Scalar>::new(instance, &detail, cuboid));
    code.outputs.iter().map(|output| bounds[output.index()]).collect()
}

/// What instructions can read in one box for each lane.
pub struct InBoxes<'a, F: Real, R> {
    instance: &'a Instance<'a>,
    detail: &'a Detail,
    cuboid: Cuboid<F::Int>,
    runner: PhantomData<R>,
}

impl<'a, F: Real, R> InBoxes<'a, F, R> {
    /// The boxes must have been checked.
    #[inline(always)]
    pub fn new(instance: &'a Instance<'a>, detail: &'a Detail, cuboid: Cuboid<F::Int>) -> Self {
        Self { instance, detail, cuboid, runner: PhantomData }
    }
}

impl<F: Real, R: Runner<F>> Sources<Interval<F>> for InBoxes<'_, F, R> {
    #[inline(always)]
    fn param(&mut self, index: usize) -> Interval<F> {
        Interval::point(F::splat(self.instance.params[index]))
    }

    #[inline(always)]
    fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<F> {
        self.cuboid.coordinate(axis, offset)
    }

    #[inline(always)]
    fn altitude(&mut self) -> Interval<F> {
        self.cuboid.altitude(F::Int::splat(self.instance.datum))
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
    fn noise(&mut self, field: usize, displacement: [Interval<F>; 3]) -> Interval<F> {
        let active = self.instance.field(field, self.detail);
        let probe = self.cuboid.probe(&active.field.map, &displacement);
        active.field.kernel.dispatch(Bound(&active, &probe, self.runner))
    }

    #[inline(always)]
    fn source(&mut self, index: usize, displacement: [Interval<F>; 3]) -> Interval<F> {
        let active = self.instance.source(index, self.detail);
        let probe = self.cuboid.probe_source(active.source, &displacement);
        active.dispatch(Bound(active.source, &probe, self.runner))
    }
}

/// Bounds a field or a source over the boxes of a probe.
struct Bound<'a, T, F: Real, R>(&'a T, &'a Probe<F>, PhantomData<R>);

impl<F: Real, R: Runner<F>> WithKernel for Bound<'_, ActiveField<'_>, F, R> {
    type Output = Interval<F>;

    fn with<K: Kernel>(self, kernel: K) -> Interval<F> {
        let Self(active, probe, _) = self;
        R::run(
            #[inline(always)]
            || {
                let ([x, y, z], zero) = (probe.anchors, F::Int::splat(0));
                let away = R::any((x | y | z).less(zero) | zero.less(x | y | z));
                bound_field(kernel, active, probe, away.then_some(&probe.anchors))
            },
        )
    }
}

impl<F: Real, R: Runner<F>> WithSource for Bound<'_, Source, F, R> {
    type Output = Interval<F>;

    fn with<K: SourceKernel>(self, kernel: &K) -> Interval<F> {
        let Self(source, probe, _) = self;
        R::run(
            #[inline(always)]
            || kernel.bound(&source.site(&probe.anchors, &probe.local), probe),
        )
    }
}

/// With no `anchors`, all are 0.
#[inline(always)]
fn bound_field<K: Kernel, F: Real>(
    kernel: K,
    active: &ActiveField<'_>,
    probe: &Probe<F>,
    anchors: Option<&[F::Int; 3]>,
) -> Interval<F> {
    let mut sum = SumBounds::new(F::splat(active.start));
    for ((octave, origin), coefficients) in
        active.octaves.iter().zip(active.origins).zip(active.coefficients)
    {
        let coefficients = coefficients.splat();
        let noise = kernel
            .sample_cell(&octave.cell::<K, F>(origin, anchors, &probe.local), coefficients.scale);
        sum = sum.add(
            active.field.shape,
            noise,
            deviation(probe.radius, kernel.facts().slope, F::splat(octave.ratio)),
            &coefficients,
        );
    }
    sum.total.flushed()
}
