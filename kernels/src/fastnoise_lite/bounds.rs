//! Bounds on the value over a box.
//!
//! Each octave is its value at the centre, give or take its slope times the radius, its
//! jumps and its rounding. From there on the bounds take the same rounded steps as the value, and
//! rounding never reverses an order.

use super::fractal::{damped, ping_pong};
use super::transform::Transform;
use super::{Facts, Fractal, Nature, ROUNDING, Settings};
use crate::functions::unary::{Abs, UnaryFunction};
use crate::interval::Interval;
use crate::lanes::{Int, Real};

/// The largest relative error of one rounding.
pub const ROUNDOFF: f32 = f32::EPSILON / 2.0;

/// Boxes are cut here, so that squares stay finite. No value is read this far out.
const FARTHEST_END: f32 = (1u64 << 60) as f32;

/// A centre is read no further out. Rounding alone makes its radius hundreds of cells by then.
const FARTHEST_CENTRE: f32 = (1 << 30) as f32;

/// Bounds over a box, part of the way through the octaves.
#[derive(Clone, Copy)]
pub struct BoxState<F: Real> {
    /// Where the next octave reads its lattice for the centre of the box.
    pub centre: [F; 3],
    /// How far from there it can read for any other point, in unskewed cells.
    pub radius: F,
    /// The next octave's seed.
    pub seed: F::Int,
    /// Bounds on [`State::amplitude`](super::State::amplitude).
    pub amplitude: Interval<F>,
    /// Bounds on [`State::sum`](super::State::sum).
    pub sum: Interval<F>,
}

#[inline(always)]
pub fn between<F: Real>(a: F, b: F) -> Interval<F> {
    Interval { low: a.min(b), high: a.max(b) }
}

#[inline(always)]
pub fn within<F: Real>(limit: f32, value: F) -> F {
    value.min(F::splat(limit)).max(F::splat(-limit))
}

/// Whether the interval holds a number above its lower end that is `offset` plus an even number.
#[inline(always)]
fn passes<F: Real>(phase: Interval<F>, offset: f32) -> F::Mask {
    let (offset, half) = (F::splat(offset), F::splat(0.5));
    ((phase.low - offset) * half).floor().less(((phase.high - offset) * half).floor())
}

#[inline(always)]
fn ping_pong_bounds<F: Real>(phase: Interval<F>) -> Interval<F> {
    let (zero, tooth) = (F::splat(0.0), F::splat(-2.0));
    let Interval { low, high } = between(ping_pong(phase.low), ping_pong(phase.high));
    let (low, high) = (
        F::select(passes(phase, 0.0), low.min(zero), low),
        F::select(passes(phase, 1.0) & zero.less(phase.high), F::splat(1.0), high),
    );
    let has_teeth = phase.low.less_or_equal(tooth);
    Interval {
        low: F::select(has_teeth, tooth, low),
        high: F::select(has_teeth, high.max(zero), high),
    }
}

/// What holds a box, once that is multiplied by a frequency.
pub struct Ball<F> {
    pub centre: [F; 3],
    pub radius: F,
}

impl<F: Real> Ball<F> {
    /// The radius gains `drift` times the sum of the largest magnitudes of the coordinates.
    #[inline(always)]
    pub fn around(
        position: &[Interval<F>; 3],
        dimensions: usize,
        frequency: F,
        drift: f32,
    ) -> Self {
        let half = F::splat(0.5);
        // The start keeps the root's argument normal, and covers coordinates dropped as tiny.
        let (mut centre, mut squares, mut size) =
            ([F::splat(0.0); 3], F::splat(1e-36), F::splat(0.0));
        for axis in 0..3 {
            if axis < dimensions {
                let a = within(FARTHEST_END, position[axis].low * frequency);
                let b = within(FARTHEST_END, position[axis].high * frequency);
                let extent = (b - a) * half;
                centre[axis] = (a + b) * half;
                squares = squares + extent * extent;
                size = size + a.abs().max(b.abs());
            }
        }
        // The factor covers the roundings of the radius itself, in all octaves.
        Self { centre, radius: squares.sqrt() * F::splat(1.0001) + size * F::splat(drift) }
    }
}

/// Where a kernel is read for a centre on its lattice.
#[inline(always)]
pub fn readable<F: Real>([x, y, z]: [F; 3]) -> [F; 3] {
    [within(FARTHEST_CENTRE, x), within(FARTHEST_CENTRE, y), within(FARTHEST_CENTRE, z)]
}

impl Facts {
    /// Bounds within `radius` of a place that has the value `noise`.
    #[inline(always)]
    pub(super) fn around<F: Real>(self, noise: F, radius: F) -> Interval<F> {
        let deviation = radius * F::splat(self.slope) + F::splat(2.0 * (self.jump + ROUNDING));
        Interval {
            low: (noise - deviation).max(F::splat(-self.peak)),
            high: (noise + deviation).min(F::splat(self.peak)),
        }
    }
}

impl Settings {
    /// A box of world positions plus the offset.
    #[inline(always)]
    pub fn shifted_box<F: Real>(&self, [x, y, z]: [Interval<F>; 3]) -> [Interval<F>; 3] {
        let (low, high) =
            (self.shifted([x.low, y.low, z.low]), self.shifted([x.high, y.high, z.high]));
        [
            Interval { low: low[0], high: high[0] },
            Interval { low: low[1], high: high[1] },
            Interval { low: low[2], high: high[2] },
        ]
    }

    /// [`start`](Self::start), for every position with coordinates in these intervals.
    #[inline(always)]
    pub fn start_box<F: Real>(
        &self,
        position: [Interval<F>; 3],
        seed: F::Int,
        amplitude: f32,
    ) -> BoxState<F> {
        let Ball { centre, radius } =
            Ball::around(&position, self.dimensions, F::splat(self.frequency), self.drift());
        BoxState {
            centre: Transform::of(self).apply(centre),
            radius,
            seed,
            amplitude: Interval::point(F::splat(amplitude)),
            sum: Interval::point(F::splat(0.0)),
        }
    }

    /// How far rounding can move a point and the centre apart, per unit of the sum of their
    /// coordinates' magnitudes.
    ///
    /// Finding the centre costs 1 roundoff of that sum. A transform costs at most 3 on each axis, so
    /// 5.2 in length, for both. A lacunarity that is no power of two costs both √3 in each octave.
    #[inline(always)]
    fn drift(&self) -> f32 {
        let is_exact = self.lacunarity.to_bits() << 9 == 0;
        let steps = if is_exact { 0 } else { self.noise_octaves().saturating_sub(1) };
        (12.0 + 3.5 * steps as f32) * ROUNDOFF
    }

    /// Adds the next octave to the bounds.
    #[inline(always)]
    pub fn octave_box<F: Real>(&self, state: BoxState<F>) -> BoxState<F> {
        let (centre, BoxState { radius, seed, .. }) = (readable(state.centre), state);
        let folded = self.folded_bounds(match self.nature() {
            Nature::Smooth(facts) => facts.around(self.noise(centre, seed), radius),
            Nature::Cellular(cells) => cells.around(centre, seed, radius),
        });
        BoxState {
            centre: self.next_position(state.centre),
            radius: state.radius * F::splat(self.lacunarity.abs()),
            seed: state.seed + F::Int::splat(1),
            amplitude: self.next_amplitude_bounds(state.amplitude, folded),
            sum: state.sum.plus(self.worth_bounds(folded).times(state.amplitude)),
        }
    }

    /// Settled bounds on every value in the box, after the last octave.
    #[inline(always)]
    pub fn finish_box<F: Real>(&self, state: BoxState<F>) -> Interval<F> {
        state.sum.flushed()
    }

    #[inline(always)]
    pub(super) fn folded_bounds<F: Real>(&self, noise: Interval<F>) -> Interval<F> {
        match self.fractal {
            Fractal::None | Fractal::Fbm => noise,
            Fractal::Ridged => Abs::bounds(noise),
            Fractal::PingPong => ping_pong_bounds(between(
                self.ping_pong_phase(noise.low),
                self.ping_pong_phase(noise.high),
            )),
        }
    }

    #[inline(always)]
    pub(super) fn worth_bounds<F: Real>(&self, folded: Interval<F>) -> Interval<F> {
        between(self.worth(folded.low), self.worth(folded.high))
    }

    #[inline(always)]
    pub(super) fn damping_bounds<F: Real>(&self, folded: Interval<F>) -> Interval<F> {
        between(self.damping(folded.low), self.damping(folded.high))
    }

    #[inline(always)]
    pub(super) fn next_amplitude_bounds<F: Real>(
        &self,
        mut amplitude: Interval<F>,
        folded: Interval<F>,
    ) -> Interval<F> {
        if self.is_weighted() {
            let Interval { low, high } = amplitude.times(self.damping_bounds(folded));
            amplitude = Interval { low: damped(low), high: damped(high) };
        }
        between(amplitude.low * F::splat(self.gain), amplitude.high * F::splat(self.gain))
    }
}
