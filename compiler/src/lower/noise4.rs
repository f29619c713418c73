//! Noise in four dimensions.
//!
//! Each octave is a source of its own, and the formulas of the fractal node sum them.

use noiseloom_graph::{Axes, Basis, Binary, Entry, Keyword, Noise, octaves_of};
use noiseloom_kernels::KernelId;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::noise4::{FOURTH_LIMIT, Noise4};
use noiseloom_kernels::seed;

use super::domain::{Domain, Fading, ZERO};
use super::emitter::{Emitter, PlainOctave};
use super::fractal::is_folded;
use super::noise::amplitudes;
use super::problem::unsupported;
use super::source::on_cubes;
use crate::CompileError;
use crate::program::Value;
use crate::program::source::SourceKind;

impl Emitter {
    /// Noise whose fourth coordinate is a value, with any period.
    pub fn noise4(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        noise: &Noise,
        (mut fourth, period): (Value, Option<f64>),
    ) -> Result<Value, CompileError> {
        if domain.is_tiled() {
            return Err(unsupported(entry)(
                "it cannot be tiled; use 3D noise, displaced along the third axis",
            ));
        }
        if let Some(period) = period {
            let period = self.constant(period);
            fourth = self.binary(Binary::Modulo, fourth, period);
        }
        let settings = octaves_of(noise);
        let (shares, kernel) = (amplitudes(&settings), KernelId::new(&Noise::new(noise.basis), 3));
        let seed = seed::salted(seed::combine(domain.seed, noise.seed), noise.basis.name());
        let fades = noise.fades() && domain.fading != Fading::Off && domain.stretch() > 0.0;
        let frequencies =
            std::iter::successors(Some(noise.frequency), |it| Some(it * noise.lacunarity));
        let mut octaves = Vec::new();
        for (index, frequency) in frequencies.take(shares.len()).enumerate() {
            let mut value = self.add(ZERO, ZERO);
            if !domain.flat {
                let seed = seed::combine(seed, index as u64);
                let raw = self.raw_octave(
                    entry,
                    domain,
                    (noise.basis, frequency),
                    (fourth, period),
                    seed,
                )?;
                value = self.spread(domain, noise.basis, raw);
            }
            let wavelength =
                if fades { 1.0 / (frequency * domain.stretch()) } else { f64::INFINITY };
            self.plain_octaves.insert(value, PlainOctave { kernel, wavelength });
            if fades && domain.fading == Fading::On && !domain.flat && !is_folded(settings.fractal)
            {
                value = self.fade_octave((entry, index + 1), wavelength, [ZERO, value]);
            }
            octaves.push(value);
        }
        Ok(self.fractal(entry, domain, &settings, &octaves))
    }

    fn raw_octave(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        (basis, frequency): (Basis, f64),
        (fourth, period): (Value, Option<f64>),
        seed: u64,
    ) -> Result<Value, CompileError> {
        let [along, mut across] =
            Noise4 { basis, period: 0 }.scales().map(|scale| scale * frequency);
        let mut cells = 0.0;
        if let Some(period) = period {
            // A single cell of a cubic lattice would have the same values at both ends.
            cells =
                (period * across).round().max(if basis == Basis::OpenSimplex2 { 1.0 } else { 2.0 });
            across = cells / f64::from(period as f32);
            if cells > FOURTH_LIMIT / 4.0 {
                return Err(unsupported(entry)(
                    "an octave has more than the limit of 2^27 cells in its period",
                ));
            }
        }
        let fourth = self.line(fourth, across, 0.0);
        let fourth = self.within(fourth, -FOURTH_LIMIT, FOURTH_LIMIT);
        let kind = SourceKind::Noise4(Noise4 { basis, period: cells as i32 }, false);
        let solid = Domain { axes: Axes::ALL, ..*domain };
        let placed = on_cubes(&solid, kind, along, seed).map_err(unsupported(entry))?;
        self.sample_source(entry, &solid, placed, Some(fourth))
    }

    /// Gives a raw value the distribution that its basis has in 3D.
    fn spread(&mut self, domain: &Domain, basis: Basis, raw: Value) -> Value {
        let curves = &mut self.code.curves;
        let curve = *self.spreads.entry(basis).or_insert_with(|| {
            curves.push(Curve::new(&Noise4 { basis, period: 0 }.spread()));
            curves.len() - 1
        });
        self.along_curve(curve, domain, raw)
    }
}
