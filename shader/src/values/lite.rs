//! Traces the values, slopes and bounds of FastNoiseLite's noise. Each source has its own functions.

use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fastnoise_lite::{BoxState, SUM, Settings, State};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Int;

use crate::ir::{Bundle, Float, Integer, bundle, trace};

bundle!(State<Float>: position, seed, amplitude, sum);
bundle!(BoxState<Float>: centre, radius, seed, amplitude, sum);

pub fn sample(index: usize, settings: &Settings, position: [Float; 3], seed: Integer) -> Float {
    let (name, start) = (format!("nl_lite_{index}"), settings.start(position, seed));
    settings.finish(octaves(&name, settings, start, |it| settings.octave(it)))
}

/// The derivatives, and then the value.
pub fn slopes(
    index: usize,
    settings: &Settings,
    position: [Float; 3],
    seed: Integer,
) -> [Float; 4] {
    let pack = |state: State<Dual<Float>>| (state.parts(), state.seed);
    let start = pack(settings.start(Dual::variables(position), seed));
    let octave =
        |(parts, seed)| pack(settings.octave(State::from_parts(parts, seed, settings.dimensions)));
    octaves(&format!("nl_lite_slopes_{index}"), settings, start, octave).0[SUM]
}

pub fn bound(
    index: usize,
    settings: &Settings,
    position: [Interval<Float>; 3],
    seed: Integer,
) -> Interval<Float> {
    let (name, start) = (format!("nl_lite_bounds_{index}"), settings.start_box(position, seed));
    settings.finish_box(octaves(&name, settings, start, |it| settings.octave_box(it)))
}

/// Calls the function `name`, which applies `octave` once for each of FastNoiseLite's octaves.
fn octaves<S: Bundle + Copy>(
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
