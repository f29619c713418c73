//! Bounds on the value, on its slope and on the lattice that it reads.
//!
//! Over a box, each octave is its value at the centre, give or take its slope times the radius, its
//! jumps and its rounding. From there on the bounds take the same rounded steps as the value, and
//! rounding never reverses an order.

use super::fractal::{damped, ping_pong};
use super::transform::Transform;
use super::{Facts, Fractal, Kernel, ROUNDING, Settings, WithKernel};
use crate::functions::unary::{Abs, UnaryFunction};
use crate::interval::Interval;
use crate::lanes::{Int, Real, grouped};

/// The largest relative error of one rounding.
const ROUNDOFF: f32 = f32::EPSILON / 2.0;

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
fn between<F: Real>(a: F, b: F) -> Interval<F> {
    Interval { low: a.min(b), high: a.max(b) }
}

#[inline(always)]
fn within<F: Real>(limit: f32, value: F) -> F {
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

impl Settings {
    /// Before the first octave, for every position with coordinates in these intervals.
    #[inline(always)]
    pub fn start_box<F: Real>(&self, position: [Interval<F>; 3], seed: F::Int) -> BoxState<F> {
        grouped!(F, self.box_around(position, seed))
    }

    #[inline(always)]
    fn box_around<F: Real>(&self, position: [Interval<F>; 3], seed: F::Int) -> BoxState<F> {
        let (frequency, half) = (F::splat(self.frequency), F::splat(0.5));
        // The start keeps the root's argument normal, and covers coordinates dropped as tiny.
        let (mut centre, mut squares, mut size) =
            ([F::splat(0.0); 3], F::splat(1e-36), F::splat(0.0));
        for axis in 0..3 {
            if axis < self.dimensions {
                let a = within(FARTHEST_END, position[axis].low * frequency);
                let b = within(FARTHEST_END, position[axis].high * frequency);
                let extent = (b - a) * half;
                centre[axis] = (a + b) * half;
                squares = squares + extent * extent;
                size = size + a.abs().max(b.abs());
            }
        }
        BoxState {
            centre: Transform::of(self).apply(centre),
            // The factor covers the roundings of the radius itself, in all octaves.
            radius: squares.sqrt() * F::splat(1.0001) + size * F::splat(self.drift()),
            seed,
            amplitude: Interval::point(F::splat(self.first_amplitude())),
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
        let steps = if is_exact { 0 } else { self.octave_count().saturating_sub(1) };
        (12.0 + 3.5 * steps as f32) * ROUNDOFF
    }

    /// Adds the next octave to the bounds.
    #[inline(always)]
    pub fn octave_box<F: Real>(&self, state: BoxState<F>) -> BoxState<F> {
        struct Octave<'a, F: Real>(&'a Settings, BoxState<F>);
        impl<F: Real> WithKernel for Octave<'_, F> {
            type Output = BoxState<F>;

            #[inline(always)]
            fn with<K: Kernel>(self) -> BoxState<F> {
                self.0.octave_box_with::<K, F>(self.1)
            }
        }
        self.dispatch(Octave(self, state))
    }

    /// [`octave_box`](Self::octave_box), with the kernel that [`dispatch`](Self::dispatch) chose.
    #[inline(always)]
    pub fn octave_box_with<K: Kernel, F: Real>(&self, state: BoxState<F>) -> BoxState<F> {
        let ([x, y, z], limit) = (state.centre, FARTHEST_CENTRE);
        let noise = K::noise([within(limit, x), within(limit, y), within(limit, z)], state.seed);
        self.add_to_box(state, noise, K::FACTS)
    }

    /// Adds an octave that has `noise` at the centre. All kernels share this code.
    #[inline(always)]
    fn add_to_box<F: Real>(&self, state: BoxState<F>, noise: F, facts: Facts) -> BoxState<F> {
        grouped!(F, self.widened(state, noise, facts))
    }

    #[inline(always)]
    fn widened<F: Real>(&self, state: BoxState<F>, noise: F, facts: Facts) -> BoxState<F> {
        let margin = F::splat(2.0 * (facts.jump + ROUNDING));
        let deviation = state.radius * F::splat(facts.slope) + margin;
        let folded = self.folded_bounds(Interval {
            low: (noise - deviation).max(F::splat(-facts.peak)),
            high: (noise + deviation).min(F::splat(facts.peak)),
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
    fn folded_bounds<F: Real>(&self, noise: Interval<F>) -> Interval<F> {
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
    fn worth_bounds<F: Real>(&self, folded: Interval<F>) -> Interval<F> {
        between(self.worth(folded.low), self.worth(folded.high))
    }

    #[inline(always)]
    fn damping_bounds<F: Real>(&self, folded: Interval<F>) -> Interval<F> {
        between(self.damping(folded.low), self.damping(folded.high))
    }

    #[inline(always)]
    fn next_amplitude_bounds<F: Real>(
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

    /// Bounds on the folded noise of any octave, anywhere.
    fn folded_range(&self) -> Interval<f32> {
        let peak = self.facts().peak;
        self.folded_bounds(Interval { low: -peak, high: peak })
    }

    /// Bounds on the amplitude of each octave, anywhere.
    fn amplitudes(&self) -> impl Iterator<Item = Interval<f32>> {
        let (first, folded) = (Interval::point(self.first_amplitude()), self.folded_range());
        let next = move |&amplitude: &_| Some(self.next_amplitude_bounds(amplitude, folded));
        std::iter::successors(Some(first), next).take(self.octave_count() as usize)
    }

    /// Whether no step of a value can overflow, and so none can give NaN. It holds for every gain
    /// with a weighted strength from 0 to 1 and a ping-pong strength from 0 to 1000.
    pub fn is_finite(&self) -> bool {
        // Products of two such numbers, and sums of all octaves of them, are finite.
        let is_modest = |bounds: Interval<f32>| bounds.low.abs() < 1e18 && bounds.high.abs() < 1e18;
        [self.frequency, self.lacunarity, self.gain].iter().all(|number| number.is_finite())
            && is_modest(Interval::point(self.ping_pong_strength))
            && is_modest(Interval::point(self.weighted_strength))
            && self.amplitudes().all(is_modest)
    }

    /// Settled bounds for every position and seed.
    pub fn range(&self) -> Interval<f32> {
        let worth = self.worth_bounds(self.folded_range());
        let add = |sum: Interval<f32>, amplitude| sum.plus(worth.times(amplitude));
        self.amplitudes().fold(Interval::point(0.0), add).flushed()
    }

    /// A limit on the length of the gradient per world unit, away from jumps. It saturates at
    /// `f32::MAX`.
    pub fn slope(&self) -> f32 {
        let size = |number: f32| f64::from(number.abs());
        let folded = self.folded_range();
        let worth = size(self.worth_bounds(folded).magnitude());
        let damping = size(self.damping_bounds(folded).magnitude());
        // Per unit of the noise. The weight changes half as fast as the worth in every fractal.
        let worth_rate = match self.fractal {
            Fractal::None | Fractal::Fbm => 1.0,
            Fractal::Ridged => 2.0,
            Fractal::PingPong => 2.0 * size(self.ping_pong_strength),
        };
        let damping_share = size(self.weighted_strength) / 2.0;

        let mut worth_slope = worth_rate * size(self.facts().slope) * size(self.frequency);
        let (mut slope, mut amplitude_slope) = (0.0, 0.0);
        for amplitude in self.amplitudes() {
            let own = size(amplitude.magnitude()) * worth_slope;
            slope += own + worth * amplitude_slope;
            amplitude_slope = (amplitude_slope * damping + own * damping_share) * size(self.gain);
            worth_slope *= size(self.lacunarity);
        }
        // The factor covers rounding, and `min` also replaces the NaN of an infinity times 0.
        (slope * 1.0001).min(f32::MAX.into()) as f32
    }

    /// No lattice coordinate of any octave has a larger magnitude, if no world coordinate has one
    /// above `largest_coordinate`. Values are defined while this is below 2^31.
    pub fn reach(&self, largest_coordinate: f64) -> f64 {
        let steps = f64::from(self.octave_count().saturating_sub(1));
        // Values depend on this through their leeway, so it cannot use the platform's `powf`.
        let ratio = f64::from(self.lacunarity.abs()).max(1.0);
        let growth =
            (1..self.octave_count()).fold(1.0, |growth: f64, _| (growth * ratio).min(f64::MAX));
        let rounding = 1.0 + (8.0 + steps) * f64::from(f32::EPSILON);
        let first = largest_coordinate * f64::from(self.frequency.abs());
        first * Transform::of(self).stretch() * rounding * growth
    }
}
