//! How a field's octaves fade.
//!
//! Amplitudes, presences and the means of absent octaves all fold into each octave's
//! [`Coefficients`] here, on the CPU. So a kernel or shader is the same at every level of detail.

use std::ops::Range;

use noiseloom_kernels::fractal::{Coefficients, Shape, Wave};
use noiseloom_kernels::interval::Interval;

use super::Field;

/// What one field is worth at one sample spacing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldDetail {
    /// The octaves to compute, as indices into the field's own.
    pub active: Range<usize>,
    /// The total before the first active octave.
    pub start: f32,
    /// The leeway of those octaves, if an instruction reads it.
    pub leeway: f32,
}

/// How much of an octave or layer is left when wavelengths up to `cutoff` are gone.
pub fn presence(wavelength: f64, cutoff: f64) -> f64 {
    if cutoff == 0.0 || wavelength.is_infinite() {
        1.0
    } else {
        (wavelength / cutoff - 1.0).clamp(0.0, 1.0)
    }
}

/// Rounds to `f32`. What is far too small to change a sum becomes 0, so that products with it are
/// not subnormal.
pub(crate) fn coefficient(value: f64) -> f32 {
    if value.abs() < 1e-15 { 0.0 } else { value as f32 }
}

impl Field {
    /// The value with every octave absent.
    pub(crate) fn mean(&self) -> f32 {
        self.resolve(|_| 0.0, &mut []).start
    }

    /// What it is worth, given the presence of each wavelength. Writes the active `coefficients`.
    pub(crate) fn resolve(
        &self,
        presence: impl Fn(f64) -> f64,
        coefficients: &mut [Coefficients<f32>],
    ) -> FieldDetail {
        let (strength, mean) = (self.weighted_strength, self.mean_weight);
        // An octave multiplies the weight by `w * strength + unweighted`.
        let is_hybrid = self.shape == Shape::Weighted(Wave::Hybrid);
        let (strength, unweighted) =
            if is_hybrid { (2.0, 0.0) } else { (strength, 1.0 - strength) };
        let (mean_worth, mean_damping) =
            (2.0 * mean - 1.0, (unweighted + strength * mean).min(1.0));
        let absent_worth = |octaves: Range<usize>| {
            self.octaves[octaves]
                .iter()
                .rev()
                .fold(0.0, |later, octave| octave.amplitude * mean_worth + mean_damping * later)
        };

        // Wavelengths only rise or only fall, so the present octaves are adjacent.
        let is_present = |index: &usize| presence(self.octaves[*index].wavelength) > 0.0;
        let count = self.octaves.len();
        let mut first = (0..count).find(is_present).unwrap_or(count);
        let mut active = first..(first..count).rfind(is_present).map_or(first, |last| last + 1);
        // The cap on a hybrid's weight does not fold, so absent octaves stay to apply it.
        if is_hybrid && mean_worth != 0.0 && !active.is_empty() {
            (first, active) = (0, 0..count.min(active.end + 1));
        }
        let leading_damping = (0..first).fold(1.0, |weight, _| weight * mean_damping);

        let mut start = absent_worth(0..first);
        // The absent octaves after the last active one fold into that one's coefficients.
        let mut trailing = leading_damping * absent_worth(active.end..count);
        let mut rest = [0.0; 2];
        for index in active.clone().rev() {
            let octave = &self.octaves[index];
            let (present, amplitude) =
                (presence(octave.wavelength), octave.amplitude * leading_damping);
            let (damp, keep) =
                (strength * present, unweighted * present + (1.0 - present) * mean_damping);
            let gain = 2.0 * amplitude * present + damp * trailing;
            let bias = amplitude * ((1.0 - present) * mean_worth - present) + keep * trailing;
            trailing = 0.0;

            // The short formulas leave their constant terms to `start`.
            let (scale, worth) = match self.shape {
                Shape::Plain => (gain / 2.0, [-gain / 2.0, gain / 2.0]),
                Shape::Ridged => (gain, [-gain, 0.0]),
                Shape::Weighted(Wave::Linear | Wave::Hybrid) => (0.5, [bias, gain + bias]),
                Shape::Weighted(Wave::Ridge | Wave::Billow) => (1.0, [bias, gain + bias]),
                Shape::Weighted(Wave::Triangle) => (self.ping_pong_strength, [bias, gain + bias]),
            };
            start += bias - worth[0];
            let ends =
                rest.map(|later| [worth[0] + keep * later, worth[1] + (keep + damp) * later]);
            rest = [ends[0][0].min(ends[0][1]), ends[1][0].max(ends[1][1])];

            let [scale, gain, bias, damp, keep, low, high] =
                [scale, gain, bias, damp, keep, rest[0], rest[1]].map(coefficient);
            coefficients[index] =
                Coefficients { scale, gain, bias, damp, keep, rest: Interval { low, high } };
        }
        FieldDetail { active, start: coefficient(start), leeway: 0.0 }
    }
}
