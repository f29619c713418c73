//! The loops over octaves, for lanes that compute.

use super::{SUM, Settings, State};
use crate::arithmetic::flush;
use crate::dual::Dual;
use crate::interval::Interval;
use crate::lanes::{Int, Real};

/// The noise with one seed, and what is worth finding once for many positions.
#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    settings: &'a Settings,
    seed: i32,
    /// Those of the first octaves.
    amplitude: f32,
    warp_amplitude: f32,
}

impl<'a> Sampler<'a> {
    /// The warp has the same seed as the noise.
    pub fn new(settings: &'a Settings, seed: i32) -> Self {
        let warp_amplitude = settings.warp.map_or(0.0, |warp| warp.first_amplitude());
        Self { settings, seed, amplitude: settings.first_amplitude(), warp_amplitude }
    }

    /// The settled value at a world position within [`Settings::reach`].
    #[inline(always)]
    pub fn value<F: Real>(&self, position: [F; 3]) -> F {
        let (settings, seed) = (self.settings, F::Int::splat(self.seed));
        let original = settings.shifted(position);
        let mut position = original;
        if let Some(warp) = &settings.warp {
            let mut step = warp.first_step(seed, self.warp_amplitude);
            for _ in 0..warp.octave_count() {
                (position, step) = (warp.moved(original, position, &step), warp.next_step(step));
            }
        }
        flush(settings.sum_from(&settings.start(position, seed, self.amplitude)))
    }

    /// The derivatives, and then the value.
    #[inline(always)]
    pub fn slopes<F: Real>(&self, position: [F; 3]) -> [F; 4] {
        let (settings, seed) = (self.settings, F::Int::splat(self.seed));
        let original = Dual::parts_of(Dual::variables(settings.shifted(position)));
        let mut position = original;
        if let Some(warp) = &settings.warp {
            let mut step = warp.first_step(seed, self.warp_amplitude);
            for _ in 0..warp.octave_count() {
                (position, step) =
                    (warp.moved_parts(original, position, &step), warp.next_step(step));
            }
        }
        let start: State<Dual<F>> =
            settings.start(Dual::from_parts_of(position), seed, self.amplitude);
        let mut parts = start.parts();
        for octave in 0..settings.noise_octaves() {
            parts = settings.sloped_octave(&parts, seed + F::Int::splat(octave as i32));
        }
        parts[SUM]
    }

    /// Settled bounds on the value at every position with coordinates in these intervals.
    #[inline(always)]
    pub fn bounds<F: Real>(&self, position: [Interval<F>; 3]) -> Interval<F> {
        let (settings, seed) = (self.settings, F::Int::splat(self.seed));
        let original = settings.shifted_box(position);
        let mut position = original;
        if let Some(warp) = &settings.warp {
            let mut step = warp.first_step(seed, self.warp_amplitude);
            for _ in 0..warp.octave_count() {
                (position, step) =
                    (warp.moved_box(original, position, &step), warp.next_step(step));
            }
        }
        let mut state = settings.start_box(position, seed, self.amplitude);
        for _ in 0..settings.noise_octaves() {
            state = settings.octave_box(state);
        }
        settings.finish_box(state)
    }
}
