//! Traces the values, slopes and bounds of FastNoiseLite's noise. Each source has its own functions.

use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fastnoise_lite::{BoxState, SUM, Settings, State, Warp, WarpStep};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Int;

use crate::ir::{Bundle, Float, Integer, bundle, trace};

bundle!(State<Float>: position, seed, amplitude, sum);
bundle!(BoxState<Float>: centre, radius, seed, amplitude, sum);
bundle!(WarpStep<Float>: seed, amplitude, frequency);

pub fn sample(index: usize, settings: &Settings, position: [Float; 3], seed: Integer) -> Float {
    let name = format!("nl_lite_{index}");
    let position = warped(&name, settings, (settings.shifted(position), seed), Warp::moved);
    let start = settings.start(position, seed, settings.first_amplitude());
    settings.finish(octaves(&name, settings, start, |it| settings.octave(it)))
}

/// The derivatives, and then the value.
pub fn slopes(
    index: usize,
    settings: &Settings,
    position: [Float; 3],
    seed: Integer,
) -> [Float; 4] {
    let name = format!("nl_lite_slopes_{index}");
    let position = Dual::parts_of(Dual::variables(settings.shifted(position)));
    let position =
        Dual::from_parts_of(warped(&name, settings, (position, seed), Warp::moved_parts));
    let pack = |state: State<Dual<Float>>| (state.parts(), state.seed);
    let start = pack(settings.start(position, seed, settings.first_amplitude()));
    let octave =
        |(parts, seed)| pack(settings.octave(State::from_parts(parts, seed, settings.dimensions)));
    octaves(&name, settings, start, octave).0[SUM]
}

pub fn bound(
    index: usize,
    settings: &Settings,
    position: [Interval<Float>; 3],
    seed: Integer,
) -> Interval<Float> {
    let name = format!("nl_lite_bounds_{index}");
    let position = warped(&name, settings, (settings.shifted_box(position), seed), Warp::moved_box);
    let start = settings.start_box(position, seed, settings.first_amplitude());
    settings.finish_box(octaves(&name, settings, start, |it| settings.octave_box(it)))
}

/// If there is a warp, calls a function that has `moved` the position once for each of its octaves.
fn warped<P: Bundle + Copy>(
    name: &str,
    settings: &Settings,
    (position, seed): (P, Integer),
    moved: impl FnOnce(&Warp, P, P, &WarpStep<Float>) -> P,
) -> P {
    let Some(warp) = &settings.warp else { return position };
    trace::call(&format!("{name}_warp"), (position, seed), |(original, seed)| {
        let octaves = Integer::splat(0)..Integer::splat(warp.octave_count() as i32);
        let start = (original, warp.first_step(seed, warp.first_amplitude()));
        let octave =
            |_, (position, step)| (moved(warp, original, position, &step), warp.next_step(step));
        trace::repeat(octaves, start, octave).0
    })
}

/// Calls the function `name`, which applies `octave` once for each octave of the noise.
fn octaves<S: Bundle + Copy>(
    name: &str,
    settings: &Settings,
    start: S,
    octave: impl FnOnce(S) -> S,
) -> S {
    trace::call(name, start, |start| {
        let octaves = Integer::splat(0)..Integer::splat(settings.noise_octaves() as i32);
        trace::repeat(octaves, start, |_, state| octave(state))
    })
}
