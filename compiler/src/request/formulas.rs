//! The sources that are one formula without a loop, for the CPU and for shaders alike.

use noiseloom_kernels::data::Reading;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::noise4::Noise4;
use noiseloom_kernels::place::{Margin, Part};
use noiseloom_kernels::seed::Seed;

use super::SourceKernel;
use crate::bounds::Probe;
use crate::program::source::Site;

/// A lattice position that moves at these rates along its axes.
#[inline(always)]
fn moving<F: Real>(
    at: &[LatticeCoordinate<F>; 3],
    rates: [F; 3],
) -> [LatticeCoordinate<Dual<F>>; 3] {
    let mut dual = [LatticeCoordinate::origin(); 3];
    for axis in 0..3 {
        let offset = Dual::moving(at[axis].offset, axis, rates[axis]);
        dual[axis] = LatticeCoordinate { cell: at[axis].cell, offset };
    }
    dual
}

impl SourceKernel for (Part, Margin) {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        self.0.value(site.at[0], self.1)
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        [F::splat(1.0), F::splat(0.0), F::splat(0.0), self.sample(site)]
    }

    #[inline(always)]
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        self.0.bounds(site.at[0], probe.radius, self.1)
    }
}

/// The derivatives and the value of data, whose words `word` gives.
#[inline(always)]
pub fn data_slopes<F: Real>(
    reading: &Reading,
    site: &Site<F>,
    word: impl Fn(F::Int) -> F,
) -> [F; 4] {
    let at = moving(&site.at, [F::splat(1.0); 3]);
    reading
        .value(
            &at,
            #[inline(always)]
            |index| Dual::constant(word(index)),
        )
        .parts()
}

/// Data with its words.
impl SourceKernel for (&Reading, &[f32]) {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        self.0.value(
            &site.at,
            #[inline(always)]
            |index| F::gather(self.1, index),
        )
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        data_slopes(
            self.0,
            site,
            #[inline(always)]
            |index| F::gather(self.1, index),
        )
    }

    #[inline(always)]
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        self.0.bounds(
            &site.at,
            probe.radius,
            #[inline(always)]
            |index| F::gather(self.1, index),
        )
    }
}

/// The derivatives and the value of 4D noise. The first may be that along the fourth axis.
#[inline(always)]
pub fn noise4_slopes<F: Real>(
    (noise, is_along_fourth): (Noise4, bool),
    site: &Site<F>,
    seed: Seed<F::Int>,
) -> [F; 4] {
    let (one, across) = (F::splat(1.0), F::splat(is_along_fourth.into()));
    let at = moving(&site.at, [one - across, one, one]);
    noise.value(&at, Dual::moving(site.fourth, 0, across), seed).parts()
}

/// Bounds on 4D noise over a probe's boxes, given its value at their centres.
#[inline(always)]
pub fn noise4_bounds<F: Real>(noise: Noise4, centre: F, probe: &Probe<F>) -> Interval<F> {
    let half_width = (probe.fourth.high - probe.fourth.low) * F::splat(0.5);
    noise.bounds(centre, probe.radius, [half_width, probe.fourth.magnitude()])
}

/// 4D noise with its seed.
impl SourceKernel for ((Noise4, bool), u64) {
    #[inline(always)]
    fn sample<F: Real>(&self, site: &Site<F>) -> F {
        self.0.0.value(&site.at, site.fourth, Seed::splat(self.1))
    }

    #[inline(always)]
    fn slopes<F: Real>(&self, site: &Site<F>) -> [F; 4] {
        noise4_slopes(self.0, site, Seed::splat(self.1))
    }

    #[inline(always)]
    fn bound<F: Real>(&self, site: &Site<F>, probe: &Probe<F>) -> Interval<F> {
        noise4_bounds(self.0.0, self.sample(site), probe)
    }
}
