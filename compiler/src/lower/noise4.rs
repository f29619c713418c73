//! Noise in four dimensions, and the tiles that are made of it.
//!
//! Each octave is a source of its own, and the formulas of the fractal node sum them.

use std::f64::consts::TAU;

use noiseloom_graph::{Axes, Basis, Binary, Entry, Fractal, Keyword, Noise, Unary, octaves_of};
use noiseloom_kernels::KernelId;
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::matrix::Matrix;
use noiseloom_kernels::noise4::{FOURTH_LIMIT, Noise4};
use noiseloom_kernels::place::Part;
use noiseloom_kernels::seed;

use super::domain::{Domain, Fading, ZERO};
use super::emitter::{Emitter, PlainOctave};
use super::fractal::is_folded;
use super::noise::amplitudes;
use super::problem::{overflow, unsupported};
use super::source::on_cubes;
use crate::CompileError;
use crate::program::source::SourceKind;
use crate::program::{FadingPart, Instruction, Value};

/// A period with more cells than this would show the rounding of its angle.
const MAX_CELLS_AROUND: f64 = 65536.0;

/// Where noise is read in four dimensions.
struct Space {
    /// It has all three axes, and no tile.
    domain: Domain,
    /// The fourth coordinate, in the domain's units.
    fourth: Value,
    /// What that repeats after.
    period: Option<f64>,
}

/// Whether a tile reads this noise on circles in four dimensions. Each axis that repeats takes two.
pub fn is_on_circles(domain: &Domain, noise: &Noise) -> bool {
    let circles = domain.periods.iter().filter(|&&period| period > 0.0).count();
    noise.basis == Basis::OpenSimplex2 && circles > 0 && domain.axes.count() + circles <= 4
}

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
        let space = Space { domain: Domain { axes: Axes::ALL, ..*domain }, fourth, period };
        self.octaves_in(entry, (domain, &space), noise, None)
    }

    /// Noise that [`is_on_circles`]. A circle is as long as its period, so features keep their size.
    pub fn noise_on_circles(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        noise: &Noise,
        only: Option<usize>,
    ) -> Result<Value, CompileError> {
        let straight = Domain { axes: Axes::ALL, periods: [0.0; 3], ..*domain };
        let mut spare = [3].into_iter().chain((0..3).filter(|&axis| !domain.axes.contains(axis)));
        let (mut around, mut kept) = ([ZERO; 4], [1.0; 3]);
        let count = if noise.fractal == Fractal::None { 1 } else { noise.octaves };
        let finest = (1..count).fold(noise.frequency, |it, _| it * noise.lacunarity.max(1.0));
        for (axis, period) in domain.periods.into_iter().enumerate().filter(|it| it.1 > 0.0) {
            if period * finest > MAX_CELLS_AROUND {
                return Err(unsupported(entry)(
                    "a simplex octave has more than the limit of 65536 cells in a tile's period; use perlin",
                ));
            }
            let turn = self.place(entry, &straight, (axis, period), Part::Fraction)?;
            let angle = self.line(turn, TAU, 0.0);
            for (place, function) in [(axis, Unary::Cos), (spare.next().unwrap_or(3), Unary::Sin)] {
                let unit = self.unary(function, angle);
                around[place] = self.line(unit, period / TAU, 0.0);
            }
            kept[axis] = 0.0;
        }
        let flattened =
            straight.transformed(Matrix::diagonal(kept)).ok_or_else(|| overflow(entry))?;
        let [x, y, z, fourth] = around;
        let space = Space { domain: self.displaced(flattened, [x, y, z]), fourth, period: None };
        self.octaves_in(entry, (domain, &space), noise, only)
    }

    /// The sum of a noise's octaves in a space, or `only` one term of it. They fade, and have the
    /// contrast, that they would in `domain`.
    fn octaves_in(
        &mut self,
        entry: &Entry,
        (domain, space): (&Domain, &Space),
        noise: &Noise,
        only: Option<usize>,
    ) -> Result<Value, CompileError> {
        let (mut settings, dimensions) = (octaves_of(noise), domain.axes.count());
        let (shares, kernel) =
            (amplitudes(&settings), KernelId::new(&Noise::new(noise.basis), dimensions));
        let seed = seed::salted(seed::combine(domain.seed, noise.seed), noise.basis.name());
        let fades = noise.fades() && domain.fading != Fading::Off && domain.stretch() > 0.0;
        let frequencies =
            std::iter::successors(Some(noise.frequency), |it| Some(it * noise.lacunarity));
        let mut octaves = Vec::new();
        for (index, frequency) in frequencies.take(shares.len()).enumerate() {
            if only.is_some_and(|only| only != index) {
                continue;
            }
            let mut value = self.add(ZERO, ZERO);
            if !domain.flat {
                let seed = seed::combine(seed, index as u64);
                let raw = self.octave_in(entry, space, (noise.basis, frequency), seed)?;
                value = self.spread(domain, noise.basis, raw);
            }
            let wavelength =
                if fades { 1.0 / (frequency * domain.stretch()) } else { f64::INFINITY };
            self.plain_octaves.insert(value, PlainOctave { kernel, wavelength });
            if fades && domain.fading == Fading::On && !domain.flat && !is_folded(settings.fractal)
            {
                let description = format!("{}, octave {}", entry.describe(), index + 1);
                self.code.layers.push(FadingPart { description, wavelength });
                value =
                    self.code.push(Instruction::Fade(self.code.layers.len() - 1, [ZERO, value]));
            }
            octaves.push(value);
        }
        settings.count = octaves.len() as u32;
        let sum = self.fractal(entry, domain, &settings, &octaves);
        Ok(only.map_or(sum, |only| self.line(sum, shares[only], 0.0)))
    }

    fn octave_in(
        &mut self,
        entry: &Entry,
        space: &Space,
        (basis, frequency): (Basis, f64),
        seed: u64,
    ) -> Result<Value, CompileError> {
        let [along, mut across] =
            Noise4 { basis, period: 0 }.scales().map(|scale| scale * frequency);
        let mut cells = 0.0;
        if let Some(period) = space.period {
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
        let fourth = self.line(space.fourth, across, 0.0);
        let fourth = self.within(fourth, -FOURTH_LIMIT, FOURTH_LIMIT);
        let kind = SourceKind::Noise4(Noise4 { basis, period: cells as i32 }, false);
        let placed = on_cubes(&space.domain, kind, along, seed).map_err(unsupported(entry))?;
        self.sample_source(entry, &space.domain, placed, Some(fourth))
    }

    /// Gives a raw value the distribution that its basis has in the domain's dimensions.
    fn spread(&mut self, domain: &Domain, basis: Basis, raw: Value) -> Value {
        let (curves, dimensions) = (&mut self.code.curves, domain.axes.count());
        let curve = *self.spreads.entry((basis, dimensions)).or_insert_with(|| {
            curves.push(Curve::new(&Noise4 { basis, period: 0 }.spread_to(dimensions)));
            curves.len() - 1
        });
        self.along_curve(curve, domain, raw)
    }
}
