//! Traces the values, slopes and bounds of the [`Source`](noiseloom_compiler::program::source::Source)s.

use std::array;

use noiseloom_compiler::bounds::Probe;
use noiseloom_compiler::program::source::{Site, SourceKind};
use noiseloom_compiler::request::olsen::half_cell_slope;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::interval::Interval;

use super::{Library, lite};
use crate::ir::Float;

impl Library<'_> {
    /// The value of the source with this index.
    pub(crate) fn sample_source(self, index: usize, site: &Site<Float>) -> Float {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        match &source.kind {
            SourceKind::Olsen(ladder) => self.sample_olsen(index, ladder, &site.at),
            SourceKind::Pattern(pattern) => flush(pattern.sample(source, &site.at, seed)),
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
            SourceKind::Pattern(pattern) => pattern.slopes(source, &site.at, seed),
            SourceKind::Lite(settings) => lite::slopes(index, settings, site.local, seed.low),
        }
    }

    /// Bounds on a source over a box.
    pub(super) fn bound_source(self, index: usize, probe: &Probe<Float>) -> Interval<Float> {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        let centre = source.site(&probe.anchors, &probe.local).at;
        match &source.kind {
            SourceKind::Olsen(ladder) => self.bound_olsen(index, ladder, &centre, probe.radius),
            SourceKind::Pattern(pattern) => pattern.bound(source, &centre, probe.radius, seed),
            SourceKind::Lite(settings) => {
                lite::bound(index, settings, probe.displacement, seed.low)
            }
        }
    }
}
