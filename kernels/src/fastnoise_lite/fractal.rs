//! A value, one octave at a time.

use super::transform::{Transform, drop_below};
use super::{Fractal, Kernel, Settings, WithKernel};
use crate::arithmetic::flush;
use crate::dual::Dual;
use crate::lanes::{Int, Real, grouped};

/// A smaller amplitude is 0, so that a gain above 1 has no subnormal to grow.
const LEAST_AMPLITUDE: f32 = 2.0 * f32::MIN_POSITIVE;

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

impl Settings {
    /// The amplitude of the first octave, with which all add up to 1.
    #[inline(always)]
    pub fn first_amplitude(&self) -> f32 {
        let (mut total, mut term) = (1.0, 1.0);
        for _ in 1..self.octave_count() {
            term *= self.gain.abs();
            total += term;
        }
        drop_below(LEAST_AMPLITUDE, 1.0 / total)
    }

    /// Before the first octave, at a world position within [`reach`](Self::reach).
    #[inline(always)]
    pub fn start<F: Real>(&self, [x, y, z]: [F; 3], seed: F::Int) -> State<F> {
        let frequency = F::splat(self.frequency);
        State {
            position: Transform::of(self).apply([x * frequency, y * frequency, z * frequency]),
            seed,
            amplitude: F::splat(self.first_amplitude()),
            sum: F::splat(0.0),
        }
    }

    /// Adds the next octave.
    #[inline(always)]
    pub fn octave<F: Real>(&self, state: State<F>) -> State<F> {
        struct Octave<'a, F: Real>(&'a Settings, State<F>);
        impl<F: Real> WithKernel for Octave<'_, F> {
            type Output = State<F>;

            #[inline(always)]
            fn with<K: Kernel>(self) -> State<F> {
                self.0.octave_with::<K, F>(self.1)
            }
        }
        self.dispatch(Octave(self, state))
    }

    /// [`octave`](Self::octave), with the kernel that [`dispatch`](Self::dispatch) chose.
    #[inline(always)]
    pub fn octave_with<K: Kernel, F: Real>(&self, state: State<F>) -> State<F> {
        self.add_octave(state, K::noise(state.position, state.seed))
    }

    /// The derivatives and the value, with the kernel that [`dispatch`](Self::dispatch) chose.
    #[inline(always)]
    pub fn slopes_with<K: Kernel, F: Real>(&self, position: [F; 3], seed: i32) -> [F; 4] {
        let mut parts = self.start_parts(position);
        for octave in 0..self.octave_count() {
            let seed = F::Int::splat(seed.wrapping_add_unsigned(octave));
            let noise = K::noise(State::from_parts(parts, seed, K::DIMENSIONS).position, seed);
            parts = self.add_octave_parts(&parts, noise.parts());
        }
        parts[SUM]
    }

    /// [`start`](Self::start) on dual numbers. All kernels share this code.
    #[inline(always)]
    fn start_parts<F: Real>(&self, position: [F; 3]) -> [[F; 4]; 5] {
        grouped!(F, self.start(Dual::variables(position), F::Int::splat(0)).parts())
    }

    /// [`add_octave`](Self::add_octave) on dual numbers. All kernels share this code.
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
