//! From the world to the lattice of the first octave.

use noiseloom_graph::Rotation;

use super::simplex::ROOT_3;
use super::{Basis, Settings};
use crate::arithmetic::SMALLEST;
use crate::lanes::Real;

/// Replaces a magnitude below `least` by 0. A value that is 0 already keeps its derivatives.
#[inline(always)]
pub fn drop_below<F: Real>(least: f32, value: F) -> F {
    let zero = F::splat(0.0);
    F::select(value.abs().less(F::splat(least)) & !value.equal(zero), zero, value)
}

/// Only the skew changes lengths, and the kernel undoes it.
#[derive(Clone, Copy, PartialEq)]
pub enum Transform {
    Identity,
    Skew,
    /// Half a turn about the main diagonal.
    HalfTurn,
    DiagonalOntoZ,
    DiagonalOntoY,
}

const INVERSE_ROOT_3: f32 = 0.577_350_26;

/// Turns the main diagonal onto the axis `pole`. Returns what the other two axes gain, what they
/// then lose, and the new `pole`.
#[inline(always)]
fn tilt<F: Real>(sum_of_others: F, pole: F) -> [F; 3] {
    let pole = pole * F::splat(INVERSE_ROOT_3);
    [sum_of_others * F::splat(-0.211_324_87), pole, pole + sum_of_others * F::splat(INVERSE_ROOT_3)]
}

impl Transform {
    /// That of a lattice, which is either one of simplices or one of squares or cubes.
    #[inline(always)]
    pub fn new(dimensions: usize, is_simplex: bool, rotation: Rotation) -> Self {
        match (dimensions, is_simplex, rotation) {
            (2, true, _) => Self::Skew,
            (3, _, Rotation::ImproveXyPlanes) => Self::DiagonalOntoZ,
            (3, _, Rotation::ImproveXzPlanes) => Self::DiagonalOntoY,
            (_, true, _) => Self::HalfTurn,
            (_, false, _) => Self::Identity,
        }
    }

    /// That of the noise.
    #[inline(always)]
    pub fn of(settings: &Settings) -> Self {
        let is_simplex = matches!(settings.basis, Basis::OpenSimplex2 | Basis::OpenSimplex2S);
        Self::new(settings.dimensions, is_simplex, settings.rotation)
    }

    /// Applies it to a position times the frequency. Without the tiny coordinates no step here
    /// gives a subnormal, which later octaves would grow on some devices and not on others.
    #[inline(always)]
    pub fn apply<F: Real>(self, [x, y, z]: [F; 3]) -> [F; 3] {
        self.map([drop_below(SMALLEST, x), drop_below(SMALLEST, y), drop_below(SMALLEST, z)])
    }

    /// The linear map alone.
    #[inline(always)]
    pub fn map<F: Real>(self, [x, y, z]: [F; 3]) -> [F; 3] {
        match self {
            Self::Identity => [x, y, z],
            Self::Skew => {
                let shift = (x + y) * F::splat(0.5 * (ROOT_3 - 1.0));
                [x + shift, y + shift, z]
            }
            Self::HalfTurn => {
                let mirror = (x + y + z) * F::splat(2.0 / 3.0);
                [mirror - x, mirror - y, mirror - z]
            }
            Self::DiagonalOntoZ => {
                let [gain, loss, z] = tilt(x + y, z);
                // The two are grouped differently on purpose.
                [x + (gain - loss), (y + gain) - loss, z]
            }
            Self::DiagonalOntoY => {
                let [gain, loss, y] = tilt(x + z, y);
                [x + (gain - loss), y, z + (gain - loss)]
            }
        }
    }

    /// The largest coordinate that a position within ±1 can get.
    pub fn stretch(self) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::HalfTurn => 5.0 / 3.0,
            Self::Skew | Self::DiagonalOntoZ | Self::DiagonalOntoY => 3.0f64.sqrt(),
        }
    }
}
