//! A value, one octave at a time.

use super::transform::{Transform, drop_below};
use super::{Fractal, Octave, Settings, WithOctave};
use crate::arithmetic::flush;
use crate::dual::Dual;
use crate::lanes::{Int, Real, apart, grouped};

/// A smaller amplitude is 0, so that a gain above 1 has no subnormal to grow.
pub const LEAST_AMPLITUDE: f32 = 2.0 * f32::MIN_POSITIVE;

/// A value part of the way through its octaves.
#[derive(Clone, Copy)]
pub struct State<F: Real> {
    /// Where the next octave reads its lattice. 2D ignores the third.
    pub position: [F; 3],
    /// The next octave's seed.
    pub seed: F::Int,
    /// The next octave's amplitude.
    pub amplitude: F,
    /// The octaves so far.
    pub sum: F,
}

/// The place of the sum among a state's [`numbers`](State::numbers).
pub const SUM: usize = 4;

impl<F: Real> State<F> {
    /// Its floats, for a loop to carry.
    #[inline(always)]
    pub fn numbers(self) -> [F; 5] {
        let [x, y, z] = self.position;
        [x, y, z, self.amplitude, self.sum]
    }

    /// The inverse of [`numbers`](Self::numbers).
    #[inline(always)]
    pub fn from_numbers([x, y, z, amplitude, sum]: [F; 5], seed: F::Int) -> Self {
        Self { position: [x, y, z], seed, amplitude, sum }
    }
}

impl<F: Real> State<Dual<F>> {
    /// The parts of its [`numbers`](Self::numbers).
    #[inline(always)]
    pub fn parts(self) -> [[F; 4]; 5] {
        let [x, y, z, amplitude, sum] = self.numbers();
        [x.parts(), y.parts(), z.parts(), amplitude.parts(), sum.parts()]
    }

    /// The inverse of [`parts`](Self::parts).
    #[inline(always)]
    pub fn from_parts(parts: [[F; 4]; 5], seed: F::Int, dimensions: usize) -> Self {
        let numbers = [
            Dual::from_parts(parts[0], dimensions),
            Dual::from_parts(parts[1], dimensions),
            Dual::from_parts(parts[2], dimensions),
            Dual::from_parts(parts[3], dimensions),
            Dual::from_parts(parts[4], dimensions),
        ];
        Self::from_numbers(numbers, seed)
    }
}

/// A triangle wave from 0 to 1 with a period of 2. Below 0 it is a sawtooth from 0 to -2. It is exact.
#[inline(always)]
pub fn ping_pong<F: Real>(phase: F) -> F {
    let size = phase.abs();
    let rest = (size * F::splat(0.5)).floor().add_exact_product(F::splat(-2.0), size);
    F::select(phase.less(F::splat(0.0)), -rest, rest.min(F::splat(2.0) - rest))
}

/// One over the sum of this many amplitudes that start at 1.
pub fn share_of_first(octaves: u32, gain: f32) -> f32 {
    let (mut total, mut term) = (1.0, 1.0);
    for _ in 1..octaves {
        term *= gain.abs();
        total += term;
    }
    1.0 / total
}

impl Settings {
    /// The amplitude of the first octave, with which all add up to 1.
    pub fn first_amplitude(&self) -> f32 {
        drop_below(LEAST_AMPLITUDE, share_of_first(self.noise_octaves(), self.gain))
    }

    /// A world position plus the offset.
    #[inline(always)]
    pub fn shifted<F: Real>(&self, mut position: [F; 3]) -> [F; 3] {
        if self.offset != [0.0; 3] {
            for axis in 0..3 {
                position[axis] = position[axis] + F::splat(self.offset[axis]);
            }
        }
        position
    }

    /// Before the first octave, at a position that is shifted and warped. `amplitude` is the
    /// [`first_amplitude`](Self::first_amplitude), which takes a loop to find.
    #[inline(always)]
    pub fn start<F: Real>(&self, [x, y, z]: [F; 3], seed: F::Int, amplitude: f32) -> State<F> {
        let frequency = F::splat(self.frequency);
        State {
            position: Transform::of(self).apply([x * frequency, y * frequency, z * frequency]),
            seed,
            amplitude: F::splat(amplitude),
            sum: F::splat(0.0),
        }
    }

    /// Adds the next octave.
    #[inline(always)]
    pub fn octave<F: Real>(&self, state: State<F>) -> State<F> {
        struct Noise<F: Real>([F; 3], F::Int);
        impl<F: Real> WithOctave for Noise<F> {
            type Output = F;

            #[inline(always)]
            fn with<K: Octave>(self, kernel: K) -> F {
                kernel.at(self.0, self.1)
            }
        }
        self.add_octave(state, self.dispatch(Noise(state.position, state.seed)))
    }

    /// The sum after all octaves. Each kernel has a function of its own for it.
    #[inline(always)]
    pub(super) fn sum_from<F: Real>(&self, start: &State<F>) -> F {
        struct Sum<'a, F: Real>(&'a Settings, &'a State<F>);
        impl<F: Real> WithOctave for Sum<'_, F> {
            type Output = F;

            #[inline(always)]
            fn with<K: Octave>(self, kernel: K) -> F {
                let Self(settings, start) = self;
                apart!(F, {
                    let mut state = *start;
                    for _ in 0..settings.noise_octaves() {
                        state = settings.add_octave(state, kernel.at(state.position, state.seed));
                    }
                    state.sum
                })
            }
        }
        self.dispatch(Sum(self, start))
    }

    /// One octave's noise, through the function that sums octaves.
    #[inline(always)]
    pub(super) fn noise<F: Real>(&self, position: [F; 3], seed: F::Int) -> F {
        let start = State { position, seed, amplitude: F::splat(1.0), sum: F::splat(0.0) };
        Self { fractal: Fractal::None, ..*self }.sum_from(&start)
    }

    /// Adds the next octave to the [`parts`](State::parts) of a state.
    #[inline(always)]
    pub(super) fn sloped_octave<F: Real>(&self, parts: &[[F; 4]; 5], seed: F::Int) -> [[F; 4]; 5] {
        struct Noise<'a, F: Real>(&'a [[F; 4]; 5], F::Int);
        impl<F: Real> WithOctave for Noise<'_, F> {
            type Output = [F; 4];

            #[inline(always)]
            fn with<K: Octave>(self, kernel: K) -> [F; 4] {
                let Self(parts, seed) = self;
                apart!(F, {
                    kernel.at(State::from_parts(*parts, seed, K::DIMENSIONS).position, seed).parts()
                })
            }
        }
        self.add_octave_parts(parts, self.dispatch(Noise(parts, seed)))
    }

    /// [`add_octave`](Self::add_octave) on dual numbers.
    #[inline(always)]
    fn add_octave_parts<F: Real>(&self, parts: &[[F; 4]; 5], noise: [F; 4]) -> [[F; 4]; 5] {
        grouped!(F, {
            let state = State::from_parts(*parts, F::Int::splat(0), 3);
            self.add_octave(state, Dual::from_parts(noise, 3)).parts()
        })
    }

    #[inline(always)]
    fn add_octave<F: Real>(&self, state: State<F>, noise: F) -> State<F> {
        let folded = match self.fractal {
            Fractal::None | Fractal::Fbm => noise,
            Fractal::Ridged => noise.abs(),
            Fractal::PingPong => ping_pong(self.ping_pong_phase(noise)),
        };
        let mut amplitude = state.amplitude;
        if self.is_weighted() {
            amplitude = damped(amplitude * self.damping(folded));
        }
        State {
            position: self.next_position(state.position),
            seed: state.seed + F::Int::splat(1),
            amplitude: amplitude * F::splat(self.gain),
            sum: state.sum + self.worth(folded) * state.amplitude,
        }
    }

    /// The settled value, after the last octave.
    #[inline(always)]
    pub fn finish<F: Real>(&self, state: State<F>) -> F {
        flush(state.sum)
    }

    #[inline(always)]
    pub(super) fn next_position<F: Real>(&self, [x, y, z]: [F; 3]) -> [F; 3] {
        let lacunarity = F::splat(self.lacunarity);
        [x * lacunarity, y * lacunarity, z * lacunarity]
    }

    #[inline(always)]
    pub(super) fn is_weighted(&self) -> bool {
        self.weighted_strength != 0.0 && self.fractal != Fractal::None
    }

    #[inline(always)]
    pub(super) fn ping_pong_phase<F: Real>(&self, noise: F) -> F {
        (noise + F::splat(1.0)) * F::splat(self.ping_pong_strength)
    }

    /// What an octave adds at amplitude 1. It is monotonic in the folded noise.
    #[inline(always)]
    pub(super) fn worth<F: Real>(&self, folded: F) -> F {
        match self.fractal {
            Fractal::None | Fractal::Fbm => folded,
            Fractal::Ridged => folded.add_exact_product(F::splat(-2.0), F::splat(1.0)),
            Fractal::PingPong => (folded - F::splat(0.5)) * F::splat(2.0),
        }
    }

    /// What an octave leaves of the later ones. It is monotonic in the folded noise.
    #[inline(always)]
    pub(super) fn damping<F: Real>(&self, folded: F) -> F {
        let one = F::splat(1.0);
        let weight = match self.fractal {
            Fractal::None | Fractal::Fbm => {
                let weight = (folded + one) * F::splat(0.5);
                if self.dimensions == 2 { weight.min(one) } else { weight }
            }
            Fractal::Ridged => one - folded,
            Fractal::PingPong => folded,
        };
        one + F::splat(self.weighted_strength) * (weight - one)
    }
}

/// An amplitude after damping.
#[inline(always)]
pub fn damped<F: Real>(amplitude: F) -> F {
    drop_below(LEAST_AMPLITUDE, amplitude)
}
