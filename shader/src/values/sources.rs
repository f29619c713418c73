//! Traces the values, slopes and bounds of the [`Source`](noiseloom_compiler::program::source::Source)s.

use std::array;

use noiseloom_compiler::bounds::Probe;
use noiseloom_compiler::program::source::{Site, SourceKind};
use noiseloom_compiler::request::SourceKernel;
use noiseloom_compiler::request::formulas::{data_slopes, noise4_bounds, noise4_slopes};
use noiseloom_compiler::request::olsen::half_cell_slope;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::noise4::Noise4;
use noiseloom_kernels::seed::Seed;

use super::{Library, lite};
use crate::ir::{Float, Integer, trace};

impl Library<'_> {
    /// The value of the source with this index.
    pub(crate) fn sample_source(self, index: usize, site: &Site<Float>) -> Float {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        match &source.kind {
            SourceKind::Olsen(ladder) => self.sample_olsen(index, ladder, &site.at),
            SourceKind::Pattern(pattern) => flush(pattern.sample(source.layout(), &site.at, seed)),
            &SourceKind::Place(part, margin) => (part, margin).sample(site),
            &SourceKind::Data(grid, reading) => {
                reading.value(&site.at, |word| self.table.data(grid, word))
            }
            &SourceKind::Noise4(noise, _) => noise4(noise, site, seed),
            SourceKind::Lite(settings) => lite::sample(index, settings, site.local, seed.low),
        }
    }

    /// A source's derivatives along its lattice's axes, and then its value.
    pub(crate) fn source_slopes(self, index: usize, site: &Site<Float>) -> [Float; 4] {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        match &source.kind {
            SourceKind::Olsen(ladder) => array::from_fn(|part| match part < ladder.dimensions {
                true => {
                    let ends = half_cell_slope::ends(&site.at, part);
                    let [low, high] = ends.map(|at| self.sample_olsen(index, ladder, &at));
                    half_cell_slope::between(low, high)
                }
                false => self.sample_olsen(index, ladder, &site.at),
            }),
            SourceKind::Pattern(pattern) => pattern.slopes(source.layout(), &site.at, seed),
            &SourceKind::Place(part, margin) => (part, margin).slopes(site),
            SourceKind::Data(grid, reading) => {
                data_slopes(reading, site, |word| self.table.data(*grid, word))
            }
            &SourceKind::Noise4(noise, is_along_fourth) => {
                noise4_slopes((noise, is_along_fourth), site, seed)
            }
            SourceKind::Lite(settings) => lite::slopes(index, settings, site.local, seed.low),
        }
    }

    /// Bounds on a source over a box.
    pub(super) fn bound_source(self, index: usize, probe: &Probe<Float>) -> Interval<Float> {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        let site @ Site { at: centre, .. } = probe.site(source);
        match &source.kind {
            SourceKind::Olsen(ladder) => self.bound_olsen(index, ladder, &centre, probe.radius),
            SourceKind::Pattern(pattern) => {
                pattern.bound(source.layout(), &centre, probe.radius, seed)
            }
            &SourceKind::Place(part, margin) => (part, margin).bound(&site, probe),
            &SourceKind::Data(grid, reading) => {
                reading.bounds(&centre, probe.radius, |word| self.table.data(grid, word))
            }
            &SourceKind::Noise4(noise, _) => {
                noise4_bounds(noise, noise4(noise, &site, seed), probe)
            }
            SourceKind::Lite(settings) => {
                lite::bound(index, settings, probe.displacement, seed.low)
            }
        }
    }
}

/// The octaves of one kernel share a function.
fn noise4(noise: Noise4, site: &Site<Float>, seed: Seed<Integer>) -> Float {
    let name = format!("nl_{}_4d_{}", noise.basis, noise.period);
    trace::call(
        &name,
        (site.at, site.fourth, [seed.low, seed.high]),
        |(at, fourth, [low, high])| noise.value(&at, fourth, Seed { low, high }),
    )
}
