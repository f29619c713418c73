//! The fractal node, which sums octaves of any source.

use noiseloom_graph::{Binary, Entry, Fractal, Octaves, Unary};

use super::domain::{Domain, Fading, ZERO};
use super::emitter::{Emitter, PlainOctave};
use super::noise::{amplitudes, mean_weight, wave_of};
use crate::program::{FadingPart, Instruction, Value};

/// Whether an octave's worth is no straight line through its noise, and so has another mean.
pub fn is_folded(fractal: Fractal) -> bool {
    matches!(fractal, Fractal::Ridged | Fractal::Billow | Fractal::PingPong)
}

impl Emitter {
    /// The sum of a node's octaves, by the formulas of [`noiseloom_kernels::fractal`].
    pub fn fractal(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        settings: &Octaves,
        octaves: &[Value],
    ) -> Value {
        if settings.fractal == Fractal::None {
            return octaves[0];
        }
        let (mut total, mut weight, one) = (ZERO, self.constant(1.0), self.constant(1.0));
        for ((&octave, amplitude), number) in octaves.iter().zip(amplitudes(settings)).zip(1..) {
            let size = self.unary(Unary::Abs, octave);
            let mut worth = match settings.fractal {
                Fractal::Ridged => self.line(size, -2.0, 1.0),
                Fractal::Billow => self.line(size, 2.0, -1.0),
                Fractal::PingPong => {
                    let (strength, two) = (settings.ping_pong_strength, self.constant(2.0));
                    let phase = self.line(octave, strength, strength);
                    let phase = self.binary(Binary::Modulo, phase, two);
                    let from_peak = self.subtract(phase, one);
                    let from_peak = self.unary(Unary::Abs, from_peak);
                    self.line(from_peak, -2.0, 1.0)
                }
                _ => octave,
            };
            if is_folded(settings.fractal) {
                worth = self.faded((entry, number), domain, settings, octave, worth);
            }
            let amplitude = self.constant(amplitude);
            let amplitude = self.multiply(amplitude, weight);
            total = self.scale_and_offset(worth, amplitude, total);

            let (worth, half) = (self.within(worth, -1.0, 1.0), settings.weighted_strength / 2.0);
            let damping = match settings.fractal {
                Fractal::Hybrid => self.add(worth, one),
                _ => self.line(worth, half, 1.0 - half),
            };
            weight = self.multiply(weight, damping);
            weight = self.min(one, weight);
        }
        total
    }

    /// The `worth` of a folded octave, fading to its mean. One whose mean is not known stays.
    fn faded(
        &mut self,
        (entry, number): (&Entry, usize),
        domain: &Domain,
        settings: &Octaves,
        octave: Value,
        worth: Value,
    ) -> Value {
        let Some(&PlainOctave { kernel, wavelength }) = self.plain_octaves.get(&octave) else {
            return worth;
        };
        let weight = mean_weight(kernel, wave_of(settings.fractal), settings.ping_pong_strength);
        let mean = self.constant(2.0 * weight - 1.0);
        if domain.flat {
            return mean;
        } else if domain.fading != Fading::On || wavelength.is_infinite() {
            return worth;
        }
        self.fade_octave((entry, number), wavelength, [mean, worth])
    }

    /// The `worth` of a node's octave, counted from 1, which fades to `mean` with the level of detail.
    pub fn fade_octave(
        &mut self,
        (entry, number): (&Entry, usize),
        wavelength: f64,
        [mean, worth]: [Value; 2],
    ) -> Value {
        let description = format!("{}, octave {number}", entry.describe());
        self.code.layers.push(FadingPart { description, wavelength });
        self.code.push(Instruction::Fade(self.code.layers.len() - 1, [mean, worth]))
    }
}
