//! GLSL that samples and bounds the [`Source`](noiseloom_compiler::program::source::Source)s.

use std::array;

use crate::library::Library;
use crate::olsen;
use crate::trace::{self, Float, Integer};
use noiseloom_compiler::bounds::Probe;
use noiseloom_compiler::explain::list;
use noiseloom_compiler::program::source::{Site, SourceKind};
use noiseloom_compiler::request::olsen::half_cell_slope;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fastnoise_lite::{BoxState, SUM, Settings, State};
use noiseloom_kernels::interval::Interval;

impl Library<'_> {
    /// Traces the value of the source with this index.
    pub fn sample_source(&mut self, index: usize, site: &Site<Float>) -> Float {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        match &source.kind {
            SourceKind::Olsen(ladder) => olsen::sample(self, index, ladder, &site.at),
            SourceKind::Pattern(pattern) => flush(pattern.sample(source, &site.at, seed)),
            SourceKind::Lite(settings) => {
                let pack = |state: State<Float>| state.numbers().to_vec();
                let start = pack(settings.start(site.local, seed.low));
                let end = self.over_lite_octaves(
                    &format!("nl_lite_{index}"),
                    settings,
                    start,
                    seed.low,
                    |before, seed| {
                        pack(
                            settings
                                .octave(State::from_numbers(array::from_fn(|at| before[at]), seed)),
                        )
                    },
                );
                settings.finish(State::from_numbers(array::from_fn(|at| end[at]), seed.low))
            }
        }
    }

    /// Traces its derivatives along the lattice's axes, and then its value.
    pub fn source_slopes(&mut self, index: usize, site: &Site<Float>) -> [Float; 4] {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        match &source.kind {
            SourceKind::Olsen(ladder) => array::from_fn(|part| match part < ladder.dimensions {
                true => {
                    let [low, high] = half_cell_slope::ends(&site.at, part)
                        .map(|at| olsen::sample(self, index, ladder, &at));
                    half_cell_slope::between(low, high)
                }
                false => olsen::sample(self, index, ladder, &site.at),
            }),
            SourceKind::Pattern(pattern) => pattern.slopes(source, &site.at, seed),
            SourceKind::Lite(settings) => {
                let pack = |state: State<Dual<Float>>| state.parts().concat();
                let start = pack(settings.start(Dual::variables(site.local), seed.low));
                let end = self.over_lite_octaves(
                    &format!("nl_lite_slopes_{index}"),
                    settings,
                    start,
                    seed.low,
                    |before, seed| {
                        let before = before.as_chunks().0;
                        pack(settings.octave(State::from_parts(
                            array::from_fn(|at| before[at]),
                            seed,
                            settings.dimensions,
                        )))
                    },
                );
                end.as_chunks().0[SUM]
            }
        }
    }

    /// Traces bounds on it over a box.
    pub fn bound_source(&mut self, index: usize, probe: &Probe<Float>) -> Interval<Float> {
        let (source, seed) = (&self.program.code.sources[index], self.table.source_seed(index));
        let centre = source.site(&probe.anchors, &probe.local).at;
        match &source.kind {
            SourceKind::Olsen(ladder) => olsen::bound(self, index, ladder, &centre, probe.radius),
            SourceKind::Pattern(pattern) => pattern.bound(source, &centre, probe.radius, seed),
            SourceKind::Lite(settings) => {
                let pack =
                    |BoxState::<Float> { centre: [x, y, z], radius, amplitude, sum, .. }| {
                        vec![x, y, z, radius, amplitude.low, amplitude.high, sum.low, sum.high]
                    };
                let unpack = |numbers: &[Float], seed| {
                    let [amplitude, sum] =
                        [4, 6].map(|at| Interval { low: numbers[at], high: numbers[at + 1] });
                    BoxState {
                        centre: array::from_fn(|axis| numbers[axis]),
                        radius: numbers[3],
                        seed,
                        amplitude,
                        sum,
                    }
                };
                let start = pack(settings.start_box(probe.displacement, seed.low));
                let end = self.over_lite_octaves(
                    &format!("nl_lite_bounds_{index}"),
                    settings,
                    start,
                    seed.low,
                    |before, seed| pack(settings.octave_box(unpack(before, seed))),
                );
                settings.finish_box(unpack(&end, seed.low))
            }
        }
    }

    /// Traces a call of the function `name`, which takes `step` for each octave, with the next seed.
    fn over_lite_octaves(
        &mut self,
        name: &str,
        settings: &Settings,
        start: Vec<Float>,
        seed: Integer,
        step: impl FnOnce(&[Float], Integer) -> Vec<Float>,
    ) -> Vec<Float> {
        let (len, count) = (start.len(), settings.octave_count());
        let signature = |name: &str| format!("float[{len}] {name}(float state[{len}], int seed)");
        let step = self.traced(&signature(&format!("{name}_octave")), |_| {
            format!(
                "float[{len}]({})",
                list(step(&trace::elements("state", len), Integer::of("seed")))
            )
        });
        self.written(&signature(name), |_| {
            format!(
                "    for (int octave = 0; octave < {count}; ++octave) state = {step}(state, int(uint(seed) + uint(octave)));
    return state;
"
            )
        });
        let call = format!("{name}(float[{len}]({}), {seed})", list(start));
        trace::elements(&trace::named(&format!("float[{len}]"), call), len)
    }
}
