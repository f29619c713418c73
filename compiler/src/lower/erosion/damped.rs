//! The fractal that its own slope damps.

use noiseloom_graph::{DampedNoise, Entry, Fractal, Noise, Octaves};
use noiseloom_kernels::matrix::Matrix;

use super::common::{octaves, stepped};
use crate::CompileError;
use crate::lower::domain::{Differential, Domain, ZERO, projection};
use crate::lower::emitter::Emitter;
use crate::lower::noise::amplitudes;
use crate::program::Value;

/// The width, in cells, of the difference that stands in for a second derivative. It misses a wave
/// of one cell by `π / 1024`, or 0.3%, and a narrower one would show more rounding. It is one-sided
/// because gullies above multiply its samples by five, and a shader's size is limited.
const CURVATURE_STEP: f64 = 1.0 / 1024.0;

impl Emitter {
    /// `Σ amplitude * n / (1 + damping * |slope|²)`, where the slope is that of the undamped sum
    /// up to and with the octave. Each octave has the mean 0, to which its noise fades by itself.
    pub(super) fn damped_noise(
        &mut self,
        entry: &Entry,
        (domain_id, domain): (usize, &Domain),
        settings: &DampedNoise,
    ) -> Result<Value, CompileError> {
        let DampedNoise {
            basis, seed, frequency, octaves: count, lacunarity, gain, damping, ..
        } = *settings;
        let first = Noise::new(basis).seed(seed).frequency(frequency);
        let amplitudes = amplitudes(&Octaves::new(Fractal::Fbm, count).gain(gain));
        let (mut total, mut slope) = (ZERO, [ZERO; 3]);
        // The damping is folded into the unit of the slope, where it costs nothing.
        let mut unit = damping.sqrt() / frequency;
        for (noise, amplitude) in octaves(first, "damped", count, lacunarity).iter().zip(amplitudes)
        {
            let value = self.noise(entry, domain, noise, 0.0, None)?;
            let own = self.slope_of_noise(entry, (domain_id, domain), (noise, value), unit)?;
            let mut divisor = self.constant(1.0);
            for axis in domain.axes.iter() {
                slope[axis] = self.add(slope[axis], own[axis]);
                divisor = self.scale_and_offset(slope[axis], slope[axis], divisor);
            }
            let (damped, amplitude) = (self.divide(value, divisor), self.constant(amplitude));
            total = self.scale_and_offset(damped, amplitude, total);
            unit *= gain;
        }
        Ok(total)
    }

    /// The gradient of an octave with this value, times `unit`. Kernels have no second derivatives, so
    /// a gradient node above takes this one's derivatives from a difference of the noise.
    fn slope_of_noise(
        &mut self,
        entry: &Entry,
        (of, domain): (usize, &Domain),
        (noise, value): (&Noise, Value),
        unit: f64,
    ) -> Result<[Value; 3], CompileError> {
        let linear = Matrix::diagonal([unit; 3]) * projection(domain.axes);
        let moving = Domain { differential: Some(Differential { of, linear }), ..*domain };
        let sloped = self.noise(entry, &moving, noise, 0.0, None)?;
        let (mut slope, step) = ([ZERO; 3], CURVATURE_STEP / noise.frequency);
        for axis in domain.axes.iter() {
            slope[axis] = self.derivative(entry, of, axis, sloped)?;
            if domain.differential.is_some() && slope[axis] != ZERO {
                let after = self.noise(entry, &stepped(domain, axis, step), noise, 0.0, None)?;
                let rise = self.subtract(after, value);
                let difference = self.scaled(rise, unit / step);
                slope[axis] = self.moving_like(domain, slope[axis], difference);
            }
        }
        Ok(slope)
    }
}
