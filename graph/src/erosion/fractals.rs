//! The settings of the two fractals whose octaves depend on those before them.

use super::{Erosion, gain_setting, octave_settings};
use crate::noise::{BASIS_HELP, FREQUENCY_HELP, setters};
use crate::setting::{Keyed, Limit, Setting, Settings};
use crate::{Basis, Node, Op};

/// Octaves of noise, each damped by the slope so far, in [-1, 1]. Slopes come out smooth, and tops
/// and hollows rough.
///
/// The setters never clamp or fail: compiling reports a setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct DampedNoise {
    /// The function that each octave samples: any but [`Basis::Cellular`].
    pub basis: Basis,
    /// Mixed with the stack's seed. Default 0.
    pub seed: u64,
    /// The first octave's lattice cells per world unit. Default 0.01.
    pub frequency: f64,
    /// From 1 to 32. Default 6.
    pub octaves: u32,
    /// From 1 to 16: each octave's frequency over that of the one before. Default 2.
    pub lacunarity: f64,
    /// From 0 to 1: each octave's amplitude over that of the one before. Default 0.5.
    pub gain: f64,
    /// Each octave is divided by `1 + damping * slope²`, with the slope per cell of the first
    /// octave. Default 0.1.
    pub damping: f64,
}

impl DampedNoise {
    /// Six octaves of `basis` with the default settings.
    pub const fn new(basis: Basis) -> Self {
        Self {
            basis,
            seed: 0,
            frequency: 0.01,
            octaves: 6,
            lacunarity: 2.0,
            gain: 0.5,
            damping: 0.1,
        }
    }

    setters!(seed: u64, frequency: f64, octaves: u32, lacunarity: f64, gain: f64, damping: f64);

    pub(super) fn settings(&mut self) -> Settings<'_> {
        let Self { basis, seed, frequency, octaves, lacunarity, gain, damping } = self;
        let mut all = vec![basis_setting(basis)];
        all.extend(octave_settings(seed, (frequency, FREQUENCY_HELP), octaves, lacunarity));
        all.extend([
            gain_setting(gain),
            Setting::Number(damping, Limit::Between(0.0, 1000.0))
                .keyed("damping", "How much the slope so far damps an octave. 0 gives plain fBm."),
        ]);
        all
    }
}

/// Musgrave's ridged multifractal, as libnoise has it, scaled to [-1, 1]. Ridges come out rough,
/// and valleys smooth.
///
/// The setters never clamp or fail: compiling reports a setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct RidgedMulti {
    /// The function that each octave samples: any but [`Basis::Cellular`].
    pub basis: Basis,
    /// Mixed with the stack's seed. Default 0.
    pub seed: u64,
    /// The first octave's lattice cells per world unit. Default 0.01.
    pub frequency: f64,
    /// From 1 to 32. Default 6.
    pub octaves: u32,
    /// From 1 to 16: each octave's frequency over that of the one before. Default 2.
    pub lacunarity: f64,
    /// An octave with the noise `n` has the signal `weight * (offset - |n|)²`. Default 1.
    pub offset: f64,
    /// The next weight is `min(1, signal * feedback)`. libnoise calls it the gain. Default 2.
    pub feedback: f64,
    /// Amplitudes fall as the frequency to this power. Default 1.
    pub exponent: f64,
}

impl RidgedMulti {
    /// Six octaves of `basis` with the default settings.
    pub const fn new(basis: Basis) -> Self {
        Self {
            basis,
            seed: 0,
            frequency: 0.01,
            octaves: 6,
            lacunarity: 2.0,
            offset: 1.0,
            feedback: 2.0,
            exponent: 1.0,
        }
    }

    setters!(
        seed: u64,
        frequency: f64,
        octaves: u32,
        lacunarity: f64,
        offset: f64,
        feedback: f64,
        exponent: f64
    );

    pub(super) fn settings(&mut self) -> Settings<'_> {
        let Self { basis, seed, frequency, octaves, lacunarity, offset, feedback, exponent } = self;
        let mut all = vec![basis_setting(basis)];
        all.extend(octave_settings(seed, (frequency, FREQUENCY_HELP), octaves, lacunarity));
        all.extend([
            Setting::Number(offset, Limit::Between(0.0, 4.0))
                .keyed("offset", "An octave's signal is `weight * (offset - abs(n))²`."),
            Setting::Number(feedback, Limit::Between(0.0, 16.0)).keyed(
                "feedback",
                "The next weight is the signal times this, up to 1. libnoise calls it the gain.",
            ),
            Setting::Number(exponent, Limit::Between(0.0, 4.0))
                .keyed("exponent", "Amplitudes fall as the frequency to this power."),
        ]);
        all
    }
}

/// The slope of cellular noise jumps, which would tear a damped height, and it has no zero crossing
/// to make a ridge of.
fn basis_setting(basis: &mut Basis) -> Keyed<'_> {
    let smooth = &["open_simplex2", "perlin", "value", "open_simplex2s", "cubic_value"];
    Setting::KeywordAmong(basis, smooth).keyed("basis", BASIS_HELP)
}

impl From<DampedNoise> for Node {
    fn from(noise: DampedNoise) -> Self {
        Self::new(Op::Erosion(Erosion::Damped(noise)), [])
    }
}

impl From<RidgedMulti> for Node {
    fn from(noise: RidgedMulti) -> Self {
        Self::new(Op::Erosion(Erosion::Ridged(noise)), [])
    }
}
