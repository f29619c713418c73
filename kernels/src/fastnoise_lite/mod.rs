//! Noise with the values of FastNoiseLite, by Jordan Peck and its contributors.
//!
//! A value is [`Settings::start`], then [`Settings::octave`] as often as
//! [`Settings::octave_count`] says, then [`Settings::finish`]. Bounds over a box take the same three
//! steps. Every float operation rounds as that library's does, so none may be regrouped.
//!
//! The values differ from that library's in three cases:
//!
//! - A coordinate times the frequency, or the result, is below 2^-100 and counts as 0. So does an
//!   amplitude below 2^-125. Devices that flush subnormals then find the same cells and octaves.
//! - A lattice coordinate of Perlin or Value noise is between -2^25 and -2^24, where that library
//!   can extrapolate far beyond ±1.
//! - A lattice coordinate is beyond ±2^31. Callers rule that out with [`Settings::reach`].

mod bounds;
mod cell;
#[cfg(test)]
mod derivations;
mod fractal;
mod hash;
mod separable;
mod simplex;
#[cfg(test)]
mod tests;
mod transform;

use noiseloom_graph::Rotation;

pub use bounds::BoxState;
pub use fractal::{SUM, State};
use separable::{Perlin, Value};
use simplex::{Simplex2, Simplex3};

use crate::lanes::Real;

/// The function of one octave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Basis {
    /// Radial bumps on a triangular or body-centred lattice.
    OpenSimplex2,
    /// Gradients, blended across squares or cubes.
    Perlin,
    /// Values, blended across squares or cubes.
    Value,
}

/// What each octave's noise `n` adds to the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fractal {
    /// One octave of `n`.
    None,
    /// `n`.
    Fbm,
    /// `1 - 2 abs(n)`.
    Ridged,
    /// A triangle wave of `n`.
    PingPong,
}

/// All that defines the noise, but for the seed. The numbers are finite and may have either sign,
/// and [`Settings::is_finite`] must hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The function of one octave.
    pub basis: Basis,
    /// 2 or 3.
    pub dimensions: usize,
    /// How a 3D lattice is turned.
    pub rotation: Rotation,
    /// How octaves combine.
    pub fractal: Fractal,
    /// Cells per world unit in the first octave.
    pub frequency: f32,
    /// How many octaves a fractal has. Loops take [`Settings::octave_count`] instead.
    pub octaves: u32,
    /// The ratio of each octave's frequency to that of the one before.
    pub lacunarity: f32,
    /// The ratio of each octave's amplitude to that of the one before.
    pub gain: f32,
    /// How much a low octave damps those after it.
    pub weighted_strength: f32,
    /// How often [`Fractal::PingPong`] folds the noise.
    pub ping_pong_strength: f32,
}

/// One octave of one basis in one number of dimensions.
pub trait Kernel {
    /// 2 or 3.
    const DIMENSIONS: usize;
    /// What bounds need to know about the function.
    const FACTS: Facts;

    /// The noise at a lattice position within ±2^31. 2D ignores `at[2]`.
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F;
}

/// Properties of a [`Kernel`], for any hashes. The tests in `derivations` prove the numbers.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// No computed value has a larger magnitude.
    pub peak: f32,
    /// No gradient is longer, per unit of the position times the frequency.
    pub slope: f32,
    /// Rounding aside, the noise stays this close to a continuous function within `slope`.
    pub jump: f32,
}

/// Bounds what a kernel's own rounding does to its value. A blend factor or a falloff is off by less
/// than 2e-6, and all of them together move the value by less than 50 times that.
const ROUNDING: f32 = 1e-4;

/// Code that is generic over the kernel, for [`Settings::dispatch`].
pub trait WithKernel {
    /// What the code returns.
    type Output;

    /// Runs with kernel `K`.
    fn with<K: Kernel>(self) -> Self::Output;
}

impl Settings {
    /// How many octaves make a value.
    #[inline(always)]
    pub fn octave_count(&self) -> u32 {
        if self.fractal == Fractal::None { 1 } else { self.octaves }
    }

    /// Runs `code` with the kernel of this basis and these dimensions.
    #[inline(always)]
    pub fn dispatch<W: WithKernel>(&self, code: W) -> W::Output {
        match (self.basis, self.dimensions) {
            (Basis::OpenSimplex2, 2) => code.with::<Simplex2>(),
            (Basis::OpenSimplex2, _) => code.with::<Simplex3>(),
            (Basis::Perlin, 2) => code.with::<Perlin<2>>(),
            (Basis::Perlin, _) => code.with::<Perlin<3>>(),
            (Basis::Value, 2) => code.with::<Value<2>>(),
            (Basis::Value, _) => code.with::<Value<3>>(),
        }
    }

    fn facts(&self) -> Facts {
        struct GetFacts;
        impl WithKernel for GetFacts {
            type Output = Facts;

            fn with<K: Kernel>(self) -> Facts {
                K::FACTS
            }
        }
        self.dispatch(GetFacts)
    }
}
