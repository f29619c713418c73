//! How octaves add up.
//!
//! Every fractal's octave is worth `2w - 1` times its amplitude, where `w` in [0, 1] is also the
//! weight that damps the next octave. So one formula serves them all, with coefficients that hold
//! the amplitudes and the level of detail. Unweighted fBm and ridged noise have shorter ones.

use crate::arithmetic::flush;
use crate::dual::Dual;
use crate::interval::Interval;
use crate::lanes::Real;

/// The formula that a field's octaves take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Adds the scaled noise.
    Plain,
    /// Subtracts the scaled noise's magnitude.
    Ridged,
    /// The general formula.
    Weighted(Wave),
}

/// How the noise `n` gives the weight `w`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    /// `(n + 1) / 2`.
    Linear,
    /// `1 - abs(n)`.
    Ridge,
    /// A triangle wave of `(n + 1) * strength`.
    Triangle,
    /// `abs(n)`.
    Billow,
    /// Like `Linear`, but its damping may pass 1, so the weight is capped there.
    Hybrid,
}

/// The numbers of one octave at one level of detail. [`Shape::Plain`] and [`Shape::Ridged`] use
/// only `scale` and `rest`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coefficients<F> {
    /// The kernel's scale.
    pub scale: F,
    /// The octave adds `(w * gain + bias) * weight`.
    pub gain: F,
    /// See `gain`.
    pub bias: F,
    /// The next weight is `(w * damp + keep) * weight`.
    pub damp: F,
    /// See `damp`.
    pub keep: F,
    /// What this octave and the later ones can add at weight 1.
    pub rest: Interval<F>,
}

impl Coefficients<f32> {
    /// The same numbers in every lane.
    #[inline(always)]
    pub fn splat<F: Real>(&self) -> Coefficients<F> {
        Coefficients {
            scale: F::splat(self.scale),
            gain: F::splat(self.gain),
            bias: F::splat(self.bias),
            damp: F::splat(self.damp),
            keep: F::splat(self.keep),
            rest: self.rest.splat(),
        }
    }
}

impl<F: Real> Coefficients<F> {
    /// The same numbers, for a sum that carries derivatives.
    #[inline(always)]
    pub fn constant(&self) -> Coefficients<Dual<F>> {
        Coefficients {
            scale: Dual::constant(self.scale),
            gain: Dual::constant(self.gain),
            bias: Dual::constant(self.bias),
            damp: Dual::constant(self.damp),
            keep: Dual::constant(self.keep),
            rest: Interval {
                low: Dual::constant(self.rest.low),
                high: Dual::constant(self.rest.high),
            },
        }
    }
}

/// A fractal part of the way through its octaves. The result is the flushed `total`.
#[derive(Clone, Copy, Debug)]
pub struct Sum<F> {
    /// The octaves so far.
    pub total: F,
    /// How much the octaves so far damp the next. It stays 1 unless the shape is weighted.
    pub weight: F,
}

impl<F: Real> Sum<F> {
    /// Before the first octave.
    #[inline(always)]
    pub fn new(start: F) -> Self {
        Self { total: start, weight: F::splat(1.0) }
    }

    /// Adds an octave, given the kernel's result at `coefficients.scale`.
    #[inline(always)]
    pub fn add(self, shape: Shape, noise: F, coefficients: &Coefficients<F>) -> Self {
        match shape {
            Shape::Plain => Self { total: self.total + noise, ..self },
            Shape::Ridged => Self { total: self.total - noise.abs(), ..self },
            Shape::Weighted(wave) => {
                let w = wave.weight(noise, coefficients.scale);
                Self {
                    total: self.total + (w * coefficients.gain + coefficients.bias) * self.weight,
                    weight: wave.capped((w * coefficients.damp + coefficients.keep) * self.weight),
                }
            }
        }
    }

    /// Bounds on the result, when the octave with the coefficients `next` is still to come.
    #[inline(always)]
    pub fn outlook(self, next: &Coefficients<F>) -> Interval<F> {
        // The total is at most 1, and each of at most 128 octaves rounds it a few times.
        let rounding = F::splat(1.0 / 16384.0);
        Interval {
            low: self.total + next.rest.low * self.weight - rounding,
            high: self.total + next.rest.high * self.weight + rounding,
        }
    }
}

impl Wave {
    #[inline(always)]
    fn capped<F: Real>(self, weight: F) -> F {
        // A weight that can grow again must not be subnormal, which some devices flush.
        if self == Self::Hybrid { flush(weight.min(F::splat(1.0))) } else { weight }
    }

    #[inline(always)]
    fn weight<F: Real>(self, noise: F, scale: F) -> F {
        match self {
            Self::Linear | Self::Hybrid => noise + F::splat(0.5),
            Self::Billow => noise.abs(),
            Self::Ridge => F::splat(1.0) - noise.abs(),
            Self::Triangle => {
                let periods = (noise + scale) * F::splat(0.5);
                let phase = periods - periods.floor_to_int().1;
                F::splat(1.0) - (phase + phase - F::splat(1.0)).abs()
            }
        }
    }
}

/// Bounds on a [`Sum`] over a box. They take the same rounded steps as the sum, and rounding
/// never reverses an order, so they hold for the computed value.
#[derive(Clone, Copy, Debug)]
pub struct SumBounds<F> {
    /// Bounds on [`Sum::total`].
    pub total: Interval<F>,
    /// Bounds on [`Sum::weight`].
    pub weight: Interval<F>,
}

impl<F: Real> SumBounds<F> {
    /// Before the first octave.
    #[inline(always)]
    pub fn new(start: F) -> Self {
        Self { total: Interval::point(start), weight: Interval::point(F::splat(1.0)) }
    }

    /// Adds an octave whose kernel gives `noise` at the box's centre, and differs from that by at
    /// most `deviation` times its scale anywhere in the box.
    #[inline(always)]
    pub fn add(self, shape: Shape, noise: F, deviation: F, coefficients: &Coefficients<F>) -> Self {
        let Coefficients { scale, gain, bias, damp, keep, .. } = *coefficients;
        let (zero, reach) = (F::splat(0.0), deviation * scale);
        match shape {
            Shape::Plain => {
                Self { total: self.total.plus(around(noise, reach, -scale, scale)), ..self }
            }
            Shape::Ridged => {
                Self { total: self.total.plus(around(-noise.abs(), reach, -scale, zero)), ..self }
            }
            Shape::Weighted(wave) => {
                // No wave is steeper than 1; the constant covers its own rounding.
                let w =
                    around(wave.weight(noise, scale), reach + F::splat(1e-6), zero, F::splat(1.0));
                let worth = w.times(Interval::point(gain)).plus(Interval::point(bias));
                let damping = Interval { low: w.low * damp + keep, high: w.high * damp + keep };
                let Interval { low, high } = damping.times(self.weight);
                Self {
                    total: self.total.plus(worth.times(self.weight)),
                    weight: Interval { low: wave.capped(low), high: wave.capped(high) },
                }
            }
        }
    }
}

#[inline(always)]
fn around<F: Real>(centre: F, reach: F, low: F, high: F) -> Interval<F> {
    Interval { low: (centre - reach).max(low), high: (centre + reach).min(high) }
}
