//! The settings of the gully filter.

use super::{gain_setting, octave_settings};
use crate::noise::setters;
use crate::setting::{Limit, Setting, Settings};

/// How [`Erode::gullies`](crate::Erode::gullies) cuts a heightmap.
///
/// The setters never clamp or fail: compiling reports a setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Gullies {
    /// Mixed with the stack's seed. Default 0.
    pub seed: u64,
    /// The first octave's gullies per world unit. Default 0.01.
    pub frequency: f64,
    /// From 1 to 32. Default 5.
    pub octaves: u32,
    /// From 1 to 16: each octave's frequency over that of the one before. Default 2.
    pub lacunarity: f64,
    /// From 0 to 1: each octave's amplitude over that of the one before. Default 0.5.
    pub gain: f64,
    /// The slope of a gully's sides over that of the hillside, until the depth limits it. Steeper
    /// sides branch at wider angles. Default 1.5.
    pub steepness: f64,
    /// Whether up is away from the origin in 3D, as on a planet, and not along y. Default `false`.
    pub radial: bool,
}

impl Gullies {
    /// Five octaves with the default settings.
    pub const fn new() -> Self {
        Self {
            seed: 0,
            frequency: 0.01,
            octaves: 5,
            lacunarity: 2.0,
            gain: 0.5,
            steepness: 1.5,
            radial: false,
        }
    }

    setters!(
        seed: u64,
        frequency: f64,
        octaves: u32,
        lacunarity: f64,
        gain: f64,
        steepness: f64,
        radial: bool
    );

    pub(super) fn settings(&mut self) -> Settings<'_> {
        let Self { seed, frequency, octaves, lacunarity, gain, steepness, radial } = self;
        let frequency = (frequency, "The first octave's gullies per world unit.");
        let mut all = Vec::from(octave_settings(seed, frequency, octaves, lacunarity));
        all.extend([
            gain_setting(gain),
            Setting::Number(steepness, Limit::Between(0.0, 16.0)).keyed(
                "steepness",
                "The slope of a gully's sides over that of the hillside, until `depth` limits it.",
            ),
            Setting::Flag(radial).keyed(
                "radial",
                "Whether up is away from the origin in 3D, as under a `sphere`, and not along y.",
            ),
        ]);
        all
    }
}

impl Default for Gullies {
    fn default() -> Self {
        Self::new()
    }
}
