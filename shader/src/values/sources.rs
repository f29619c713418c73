//! Traces the values, slopes and bounds of the [`Source`](noiseloom_compiler::program::source::Source)s.

use std::array;

use noiseloom_compiler::bounds::Probe;
use noiseloom_compiler::program::source::{Site, SourceKind};
use noiseloom_compiler::request::olsen::half_cell_slope;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fastnoise_lite::{BoxState, SUM, Settings, State};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Int;

use super::Library;
use crate::ir::{Bundle, Float, Integer, bundle, trace};

bundle!(State<Float>: position, seed, amplitude, sum);
bundle!(BoxState<Float>: centre, radius, seed, amplitude, sum);

impl Library<'_> {
    /// The value of the source with this index.
    pub(crate) fn sample_source(self, index: usize, site: &Site<Float>) -> Float {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        match &source.kind {
            SourceKind::Olsen(ladder) => self.sample_olsen(index, ladder, &site.at),
            SourceKind::Pattern(pattern) => flush(pattern.sample(source, &site.at, seed)),
            SourceKind::Lite(settings) => {
                let (name, start) =
                    (format!("nl_lite_{index}"), settings.start(site.local, seed.low));
                settings.finish(lite_octaves(&name, settings, start, |it| settings.octave(it)))
            }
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
            SourceKind::Lite(settings) => {
                let pack = |state: State<Dual<Float>>| (state.parts(), state.seed);
                let start = pack(settings.start(Dual::variables(site.local), seed.low));
                let octave = |(parts, seed)| {
                    pack(settings.octave(State::from_parts(parts, seed, settings.dimensions)))
                };
                lite_octaves(&format!("nl_lite_slopes_{index}"), settings, start, octave).0[SUM]
            }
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
                let name = format!("nl_lite_bounds_{index}");
                let start = settings.start_box(probe.displacement, seed.low);
                settings
                    .finish_box(lite_octaves(&name, settings, start, |it| settings.octave_box(it)))
            }
        }
    }
}

/// Calls the function `name`, which applies `octave` once for each of FastNoiseLite's octaves.
fn lite_octaves<S: Bundle + Copy>(
    name: &str,
    settings: &Settings,
    start: S,
    octave: impl FnOnce(S) -> S,
) -> S {
    trace::call(name, start, |start| {
        let octaves = Integer::splat(0)..Integer::splat(settings.octave_count() as i32);
        trace::repeat(octaves, start, |_, state| octave(state))
    })
}
