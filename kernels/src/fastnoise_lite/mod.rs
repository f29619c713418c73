//! Noise with the values of FastNoiseLite, by Jordan Peck and its contributors.
//!
//! A value takes these steps, and its slopes and its bounds over a box take the same ones:
//!
//! 1. [`Settings::shifted`] adds the offset.
//! 2. [`Warp::moved`] moves the position, once for each octave of a warp.
//! 3. [`Settings::start`] takes it to the lattice.
//! 4. [`Settings::octave`] runs as often as [`Settings::noise_octaves`] says.
//! 5. [`Settings::finish`] settles the sum.
//!
//! [`Sampler`] has the loops for the CPU, and shaders trace their own. Every float operation rounds
//! as that library's does, so none may be regrouped. `docs/fastnoise-lite.md` lists the few cases
//! in which the values differ.

mod bounds;
mod cell;
mod cellular;
mod cellular_bounds;
mod cubic;
#[cfg(test)]
mod derivations;
mod directions;
mod fractal;
mod hash;
mod limits;
mod sampler;
mod separable;
mod simplex;
mod smooth;
#[cfg(test)]
mod tests;
mod transform;
mod warp;
mod warp_kernels;

use noiseloom_graph::Rotation;

pub use bounds::BoxState;
pub use cellular::{Cells, Metric, Returns};
use cellular::{Cellular, CellularIn};
use cubic::Cubic;
pub use fractal::{SUM, State};
pub use sampler::Sampler;
use separable::{Perlin, Value};
use simplex::{Simplex2, Simplex3};
use smooth::{Smooth2, Smooth3};
pub use warp::{Warp, WarpBasis, WarpFractal, WarpStep};

use crate::lanes::Real;

/// The function of one octave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// Radial bumps on a triangular or body-centred lattice.
    OpenSimplex2,
    /// Gradients, blended across squares or cubes.
    Perlin,
    /// Values, blended across squares or cubes.
    Value,
    /// Wider bumps on the lattice of [`OpenSimplex2`](Self::OpenSimplex2).
    OpenSimplex2S,
    /// A spline through values on squares or cubes.
    CubicValue,
    /// Distances to scattered points.
    Cellular(Cells),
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
    /// How many octaves a fractal has. Loops take [`Settings::noise_octaves`] instead.
    pub octaves: u32,
    /// The ratio of each octave's frequency to that of the one before.
    pub lacunarity: f32,
    /// The ratio of each octave's amplitude to that of the one before.
    pub gain: f32,
    /// How much a low octave damps those after it.
    pub weighted_strength: f32,
    /// How often [`Fractal::PingPong`] folds the noise.
    pub ping_pong_strength: f32,
    /// Is added to the position first. In 2D the third is 0.
    pub offset: [f32; 3],
    /// What moves the position after that.
    pub warp: Option<Warp>,
}

/// One octave of a basis that has no settings, in one number of dimensions.
trait Kernel: Copy {
    /// 2 or 3.
    const DIMENSIONS: usize;
    /// What bounds need to know about the function.
    const FACTS: Facts;

    /// The noise at a lattice position within ±2^31. 2D ignores `at[2]`.
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F;
}

/// Properties of a [`Kernel`], for any hashes. The tests in `derivations` prove the numbers.
#[derive(Clone, Copy, Debug)]
struct Facts {
    /// No computed value has a larger magnitude.
    peak: f32,
    /// No gradient is longer, per unit of the position times the frequency.
    slope: f32,
    /// Rounding aside, the noise stays this close to a continuous function within `slope`.
    jump: f32,
}

/// Bounds what a kernel's own rounding does to its value. A blend factor or a falloff is off by less
/// than 2e-6, and all of them together move the value by less than 50 times that.
const ROUNDING: f32 = 1e-4;

/// One octave of any basis.
trait Octave: Copy {
    /// 2 or 3.
    const DIMENSIONS: usize;

    /// The noise at a lattice position within ±2^31. 2D ignores `at[2]`.
    fn at<F: Real>(self, at: [F; 3], seed: F::Int) -> F;

    fn nature(self) -> Nature;
}

/// How an [`Octave`] is bounded.
enum Nature {
    Smooth(Facts),
    Cellular(Cellular),
}

impl<K: Kernel> Octave for K {
    const DIMENSIONS: usize = K::DIMENSIONS;

    #[inline(always)]
    fn at<F: Real>(self, at: [F; 3], seed: F::Int) -> F {
        K::noise(at, seed)
    }

    fn nature(self) -> Nature {
        Nature::Smooth(K::FACTS)
    }
}

/// Code that is generic over the octave, for [`Settings::dispatch`].
trait WithOctave {
    type Output;

    fn with<K: Octave>(self, kernel: K) -> Self::Output;
}

impl Settings {
    /// How many octaves of noise make a value.
    #[inline(always)]
    pub fn noise_octaves(&self) -> u32 {
        if self.fractal == Fractal::None { 1 } else { self.octaves }
    }

    /// How many octaves a value takes, with those of its warp.
    pub fn octave_count(&self) -> u32 {
        self.noise_octaves() + self.warp.map_or(0, |warp| warp.octave_count())
    }

    /// Runs `code` with the kernel of this basis and these dimensions.
    #[inline(always)]
    fn dispatch<W: WithOctave>(&self, code: W) -> W::Output {
        match (self.basis, self.dimensions) {
            (Basis::OpenSimplex2, 2) => code.with(Simplex2),
            (Basis::OpenSimplex2, _) => code.with(Simplex3),
            (Basis::Perlin, 2) => code.with(Perlin::<2>),
            (Basis::Perlin, _) => code.with(Perlin::<3>),
            (Basis::Value, 2) => code.with(Value::<2>),
            (Basis::Value, _) => code.with(Value::<3>),
            (Basis::OpenSimplex2S, 2) => code.with(Smooth2),
            (Basis::OpenSimplex2S, _) => code.with(Smooth3),
            (Basis::CubicValue, 2) => code.with(Cubic::<2>),
            (Basis::CubicValue, _) => code.with(Cubic::<3>),
            (Basis::Cellular(cells), 2) => code.with(CellularIn::<2>::new(cells)),
            (Basis::Cellular(cells), _) => code.with(CellularIn::<3>::new(cells)),
        }
    }

    fn nature(&self) -> Nature {
        struct GetNature;
        impl WithOctave for GetNature {
            type Output = Nature;

            fn with<K: Octave>(self, kernel: K) -> Nature {
                kernel.nature()
            }
        }
        self.dispatch(GetNature)
    }
}
