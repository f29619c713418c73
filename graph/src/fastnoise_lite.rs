//! The settings of noise with the values of the FastNoiseLite library.

use crate::noise::{BASIS_HELP, FREQUENCY_HELP, ROTATION_HELP, setters};
use crate::setting::{Limit, Setting, Settings};
use crate::{Basis, Fractal, Rotation, octaves};

/// Noise with the very values of the FastNoiseLite library, for worlds that were made with it.
///
/// It has that library's defaults and its limits: `f32` coordinates, 32-bit seeds and no level of
/// detail. New work is better served by [`Noise`](crate::Noise).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct FastNoiseLite {
    /// [`Basis::OpenSimplex2`], [`Basis::Perlin`] or [`Basis::Value`].
    pub basis: Basis,
    /// Added to the low 32 bits of the stack's seed. Default 0.
    pub seed: i32,
    /// Default 0.01.
    pub frequency: f64,
    /// How a 3D lattice is turned.
    pub rotation: Rotation,
    /// [`Fractal::None`], [`Fractal::Fbm`], [`Fractal::Ridged`] or [`Fractal::PingPong`].
    pub fractal: Fractal,
    /// From 1 to 128. Default 3.
    pub octaves: u32,
    /// Default 2.
    pub lacunarity: f64,
    /// Default 0.5.
    pub gain: f64,
    /// Default 0.
    pub weighted_strength: f64,
    /// Default 2.
    pub ping_pong_strength: f64,
}

impl FastNoiseLite {
    /// One octave of `basis` with the default settings.
    pub const fn new(basis: Basis) -> Self {
        Self {
            basis,
            seed: 0,
            frequency: 0.01,
            rotation: Rotation::None,
            fractal: Fractal::None,
            octaves: 3,
            lacunarity: 2.0,
            gain: 0.5,
            weighted_strength: 0.0,
            ping_pong_strength: 2.0,
        }
    }

    setters!(
        seed: i32,
        frequency: f64,
        rotation: Rotation,
        fractal: Fractal,
        octaves: u32,
        lacunarity: f64,
        gain: f64,
        weighted_strength: f64,
        ping_pong_strength: f64
    );

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        let mut settings = vec![
            Setting::KeywordAmong(&mut self.basis, &["open_simplex2", "perlin", "value"])
                .keyed("basis", BASIS_HELP),
            Setting::Integer(&mut self.seed)
                .keyed("seed", "Is added to the low 32 bits of the stack's seed."),
            Setting::Number(&mut self.frequency, Limit::Any).keyed("frequency", FREQUENCY_HELP),
            Setting::Keyword(&mut self.rotation).keyed("rotation", ROTATION_HELP),
            Setting::KeywordAmong(&mut self.fractal, &["none", "fbm", "ridged", "ping_pong"])
                .keyed("fractal", octaves::FRACTAL_HELP),
        ];
        let numbers = [
            &mut self.lacunarity,
            &mut self.gain,
            &mut self.weighted_strength,
            &mut self.ping_pong_strength,
        ];
        let of_octaves = octaves::settings(&mut self.octaves, numbers, [Limit::Any; 4]);
        settings.extend(of_octaves.map(|it| it.only_if(octaves::WITH_FRACTAL)));
        settings
    }
}
