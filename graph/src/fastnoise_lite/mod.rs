//! The settings of noise with the values of the FastNoiseLite library.

mod godot;
mod keywords;

pub use godot::{GodotError, GodotNoise};
pub use keywords::{LiteMetric, LiteWarp, LiteWarpFractal};

use crate::catalogue::Condition;
use crate::limits::MAX_OCTAVES;
use crate::noise::{BASIS_HELP, FREQUENCY_HELP, ROTATION_HELP, setters};
use crate::setting::{Keyed, Limit, Setting, Settings, applicable, encode_text};
use crate::{Basis, Fractal, Keyword, Returns, Rotation, octaves};

const WITH_WARP: Condition = Condition::Given { key: "warp_type" };

/// Noise with the very values of the FastNoiseLite library, for worlds that were made with it.
///
/// It has that library's defaults and its limits: `f32` coordinates, 32-bit seeds and no level of
/// detail. New work is better served by [`Noise`](crate::Noise).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct FastNoiseLite {
    /// The function that each octave samples.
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
    /// How [`Basis::Cellular`] measures distance. Default [`LiteMetric::Squared`].
    pub metric: LiteMetric,
    /// What [`Basis::Cellular`] gives, on that library's scale: any but [`Returns::Edge`]. Default
    /// [`Returns::F1`].
    pub returns: Returns,
    /// How far the points of [`Basis::Cellular`] stray. Above 1 they leave their cells. Default 1.
    pub jitter: f64,
    /// Is added to the `f32` position before the warp, as Godot does. 2D uses the first two.
    pub offset: [f64; 3],
    /// The domain warp, which has the seed and the rotation of the noise. Default none.
    pub warp_type: LiteWarp,
    /// In world units, shared among the warp's octaves. Default 1.
    pub warp_amplitude: f64,
    /// Default 0.01.
    pub warp_frequency: f64,
    /// How the warp's octaves combine. Default none.
    pub warp_fractal: LiteWarpFractal,
    /// From 1 to 128. They share the amplitude even if only the first is used. Default 3.
    pub warp_octaves: u32,
    /// Default 2.
    pub warp_lacunarity: f64,
    /// Default 0.5.
    pub warp_gain: f64,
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
            metric: LiteMetric::Squared,
            returns: Returns::F1,
            jitter: 1.0,
            offset: [0.0; 3],
            warp_type: LiteWarp::None,
            warp_amplitude: 1.0,
            warp_frequency: 0.01,
            warp_fractal: LiteWarpFractal::None,
            warp_octaves: 3,
            warp_lacunarity: 2.0,
            warp_gain: 0.5,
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
        ping_pong_strength: f64,
        metric: LiteMetric,
        returns: Returns,
        jitter: f64,
        offset: [f64; 3],
        warp_type: LiteWarp,
        warp_amplitude: f64,
        warp_frequency: f64,
        warp_fractal: LiteWarpFractal,
        warp_octaves: u32,
        warp_lacunarity: f64,
        warp_gain: f64
    );

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        let mut settings = vec![
            Setting::Keyword(&mut self.basis).keyed("basis", BASIS_HELP),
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

        let returns = &["f1", "f2", "sum", "difference", "product", "ratio", "cell_value"];
        let of_cells = [
            Setting::Keyword(&mut self.metric).keyed("metric", "How distance is measured."),
            Setting::KeywordAmong(&mut self.returns, returns)
                .keyed("returns", "What the distances give, on that library's scale."),
            Setting::Number(&mut self.jitter, Limit::Any)
                .keyed("jitter", "How far the points stray. Above 1 they leave their cells."),
        ];
        let is_cellular = Condition::Is { key: "basis", keyword: Basis::Cellular.name() };
        settings.extend(of_cells.map(|it| it.only_if(is_cellular)));

        settings.extend([
            Setting::Vector(&mut self.offset, Limit::Any)
                .keyed("offset", "Is added to the `f32` position first. 2D uses the first two."),
            Setting::Keyword(&mut self.warp_type)
                .keyed("warp_type", "That library's domain warp, with the same seed and rotation."),
        ]);
        let of_warp = [
            Setting::Number(&mut self.warp_amplitude, Limit::Any)
                .keyed("warp_amplitude", "In world units, shared among the warp's octaves."),
            Setting::Number(&mut self.warp_frequency, Limit::Any)
                .keyed("warp_frequency", "The warp's lattice cells per world unit."),
            Setting::Keyword(&mut self.warp_fractal)
                .keyed("warp_fractal", "How the warp's octaves combine."),
            Setting::Count(&mut self.warp_octaves, 1..=MAX_OCTAVES).keyed(
                "warp_octaves",
                "How many octaves share the amplitude, even if only the first is used.",
            ),
            Setting::Number(&mut self.warp_lacunarity, Limit::Any).keyed(
                "warp_lacunarity",
                "Each warp octave's frequency over that of the one before.",
            ),
            Setting::Number(&mut self.warp_gain, Limit::Any)
                .keyed("warp_gain", "Each warp octave's amplitude over that of the one before."),
        ];
        settings.extend(of_warp.map(|it| it.only_if(WITH_WARP)));
        settings
    }

    /// Appends the bytes of its settings. The offset and the warp add none while they are unused,
    /// since the fingerprints of release 1.0 lack them.
    pub(crate) fn encode(&mut self, bytes: &mut Vec<u8>) {
        let (is_shifted, is_warped) = (self.offset != [0.0; 3], self.warp_type != LiteWarp::None);
        for Keyed { key, setting, condition, .. } in applicable(self.settings()) {
            match key {
                "offset" if !is_shifted => continue,
                "warp_type" if !is_warped => continue,
                _ if condition == Some(WITH_WARP) && !is_warped => continue,
                // What may be absent starts with its key, so that no other bytes can pass for it.
                "offset" | "warp_type" => encode_text(key, bytes),
                _ => {}
            }
            setting.encode(bytes);
        }
    }
}
