//! The settings of a fractal of any node.

use crate::catalogue::Condition;
use crate::limits::MAX_OCTAVES;
use crate::noise::setters;
use crate::setting::{Keyed, Limit, Setting, Settings};
use crate::{Fractal, Noise};

/// How [`Compose::fractal_sum`](crate::Compose::fractal_sum) sums octaves of a node. The settings
/// mean what those of [`Noise`] do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Octaves {
    /// How octaves combine.
    pub fractal: Fractal,
    /// From 1 to 128.
    pub count: u32,
    /// Each octave's frequency over that of the one before. Default 2.
    pub lacunarity: f64,
    /// Each octave's amplitude over that of the one before. Default 0.5.
    pub gain: f64,
    /// From 0 to 1: how much a low octave value damps the octaves after it. Default 0.
    pub weighted_strength: f64,
    /// How often [`Fractal::PingPong`] folds the source. Default 2.
    pub ping_pong_strength: f64,
}

impl Octaves {
    /// `count` octaves with the default settings.
    pub const fn new(fractal: Fractal, count: u32) -> Self {
        octaves_of(&Noise::value().fractal(fractal).octaves(count))
    }

    setters!(lacunarity: f64, gain: f64, weighted_strength: f64, ping_pong_strength: f64);

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        let Self { fractal, count, lacunarity, gain, weighted_strength, ping_pong_strength } = self;
        let mut all = vec![Setting::Keyword(fractal).keyed("fractal", FRACTAL_HELP)];
        all.extend(settings(
            count,
            [lacunarity, gain, weighted_strength, ping_pong_strength],
            LIMITS,
        ));
        all
    }
}

/// How a noise sums its octaves.
pub const fn octaves_of(noise: &Noise) -> Octaves {
    let Noise { fractal, octaves, lacunarity, gain, weighted_strength, ping_pong_strength, .. } =
        *noise;
    Octaves { fractal, count: octaves, lacunarity, gain, weighted_strength, ping_pong_strength }
}

pub(crate) const FRACTAL_HELP: &str = "How octaves combine. `none` always has one octave.";

/// The condition of the [`settings`] of a node whose `fractal` is `none` by default. Without it, a
/// forgotten `fractal` would leave them with no effect.
pub(crate) const WITH_FRACTAL: Condition = Condition::Given { key: "fractal" };

/// The limits of the numbers of [`settings`], for [`Octaves`] and [`Noise`].
pub(crate) const LIMITS: [Limit; 4] = [
    Limit::Positive,
    Limit::NotNegative,
    Limit::Between(0.0, 1.0),
    // Beyond this a fold is finer than the rounding error of the noise.
    Limit::Between(0.0, 65536.0),
];

/// The settings that follow `fractal` in every node that sums octaves.
pub(crate) fn settings<'a>(
    count: &'a mut u32,
    [lacunarity, gain, weighted_strength, ping_pong_strength]: [&'a mut f64; 4],
    limits: [Limit; 4],
) -> [Keyed<'a>; 5] {
    [
        Setting::Count(count, 1..=MAX_OCTAVES).keyed("octaves", "How many octaves are summed."),
        Setting::Number(lacunarity, limits[0])
            .keyed("lacunarity", "Each octave's frequency over that of the one before."),
        Setting::Number(gain, limits[1])
            .keyed("gain", "Each octave's amplitude over that of the one before."),
        Setting::Number(weighted_strength, limits[2])
            .keyed("weighted_strength", "How much a low octave damps the octaves after it."),
        Setting::Number(ping_pong_strength, limits[3])
            .keyed("ping_pong_strength", "How often `ping_pong` folds each octave."),
    ]
}
