//! The ridged multifractal, in which each octave weights the next.

use noiseloom_graph::{Entry, Noise, RidgedMulti, Unary};
use noiseloom_kernels::{KernelId, elementary};

use super::common::octaves;
use crate::CompileError;
use crate::lower::domain::{Domain, Fading, ZERO};
use crate::lower::emitter::Emitter;
use crate::program::Value;

/// The intervals between the weights from 0 to 1 at which means are tabulated.
const WEIGHT_STEPS: usize = 24;

/// The mean worth of an octave and all later ones, for each tabulated weight that it starts with.
#[derive(Clone, Copy)]
struct Means([f64; WEIGHT_STEPS + 1]);

impl Means {
    fn at(&self, weight: f64) -> f64 {
        let place = weight.min(1.0) * WEIGHT_STEPS as f64;
        let index = (place as usize).min(WEIGHT_STEPS - 1);
        self.0[index] + (self.0[index + 1] - self.0[index]) * (place - index as f64)
    }

    /// The means from one octave earlier on, where that octave has this amplitude.
    fn with_octave(&self, kernel: KernelId, settings: &RidgedMulti, amplitude: f64) -> Self {
        Self(std::array::from_fn(|index| {
            kernel.mean_of(|low, high| {
                let ridge = settings.offset - ((low + high) / 2.0).abs();
                let signal = ridge * ridge * index as f64 / WEIGHT_STEPS as f64;
                signal * amplitude + self.at(signal * settings.feedback)
            })
        }))
    }

    /// The scale and the offset of the line that, times the weight, gives the mean. It is exact at
    /// the weights 0, 1/3 and 1. Small weights are the commoner ones, after 1 itself.
    fn parabola(&self) -> [f64; 2] {
        let (at_third, at_one) = (3.0 * self.at(1.0 / 3.0), self.at(1.0));
        let scale = 1.5 * (at_one - at_third);
        [scale, at_one - scale]
    }
}

/// Each octave's amplitude, scaled so that the highest sum is 2.
fn amplitudes(settings: &RidgedMulti) -> Vec<f64> {
    // The platform's power differs between machines.
    let log = elementary::log(settings.lacunarity as f32);
    let gain = f64::from(elementary::exp(-settings.exponent as f32 * log));
    let powers = std::iter::successors(Some(1.0), |last| Some(last * gain));
    let powers = Vec::from_iter(powers.take(settings.octaves as usize));

    let ridge = settings.offset.max(1.0 - settings.offset);
    let (mut highest, mut weight) = (0.0, 1.0);
    for power in &powers {
        let signal = ridge * ridge * weight;
        highest += signal * power;
        weight = (signal * settings.feedback).min(1.0);
    }
    powers.into_iter().map(|power| 2.0 * power / highest).collect()
}

impl Emitter {
    /// `Σ amplitude * signal - 1`. An octave fades together with all later ones, to the mean that
    /// they have for its weight. So the terrain keeps its height, on the ridges as in the valleys.
    pub(super) fn ridged_multi(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        settings: &RidgedMulti,
    ) -> Result<Value, CompileError> {
        let first = Noise::new(settings.basis).seed(settings.seed).frequency(settings.frequency);
        let [one, offset] = [1.0, settings.offset].map(|number| self.constant(number));
        // A stretch of 0 makes each wavelength infinite, so that nothing fades.
        let stretch = if domain.fading == Fading::Off { 0.0 } else { domain.stretch() };
        let (mut weight, mut signals) = (one, Vec::new());
        for octave in octaves(first, "ridged", settings.octaves, settings.lacunarity) {
            let value = self.noise(entry, domain, &octave.lod(false), 0.0, None)?;
            let size = self.unary(Unary::Abs, value);
            let ridge = self.subtract(offset, size);
            let squared = self.multiply(ridge, ridge);
            let signal = self.multiply(squared, weight);
            signals.push((weight, signal, 1.0 / (octave.frequency * stretch)));
            let fed_back = self.scaled(signal, settings.feedback);
            weight = self.min(one, fed_back);
        }

        let kernel = KernelId::new(&first, domain.axes.count());
        let (mut total, mut means) = (ZERO, Means([0.0; WEIGHT_STEPS + 1]));
        for (index, amplitude) in amplitudes(settings).into_iter().enumerate().rev() {
            let (weight, signal, wavelength) = signals[index];
            means = means.with_octave(kernel, settings, amplitude);
            let [scale, offset] = means.parabola();
            let line = self.line(weight, scale, offset);
            let (mean, amplitude) = (self.multiply(line, weight), self.constant(amplitude));
            let worth = self.scale_and_offset(signal, amplitude, total);
            total = match domain.flat {
                true => mean,
                false => self.fading_octaves((entry, index), domain, wavelength, [mean, worth]),
            };
        }
        let centred = self.subtract(total, one);
        Ok(self.within(centred, -1.0, 1.0))
    }
}
