//! The properties of Godot's `FastNoiseLite` resource.

use crate::limits::MAX_OCTAVES;
use crate::{Basis, FastNoiseLite, Fractal, LiteMetric, LiteWarp, LiteWarpFractal, Returns};

/// What a value must be, as words that follow "must be".
type Expected = String;

/// A resource as far as it has been read.
pub struct Properties {
    /// It has the warp's settings even while that is off.
    noise: FastNoiseLite,
    is_warped: bool,
}

impl Default for Properties {
    /// Godot's defaults, which a saved file leaves out.
    fn default() -> Self {
        let noise = FastNoiseLite::new(Basis::OpenSimplex2S)
            .fractal(Fractal::Fbm)
            .octaves(5)
            .metric(LiteMetric::Euclidean)
            .warp_type(LiteWarp::OpenSimplex2)
            .warp_amplitude(30.0)
            .warp_frequency(0.05)
            .warp_fractal(LiteWarpFractal::Progressive)
            .warp_octaves(5)
            .warp_lacunarity(6.0);
        Self { noise, is_warped: false }
    }
}

// Each of Godot's enums, in the order of its numbers.
const BASES: [Basis; 6] = [
    Basis::OpenSimplex2,
    Basis::OpenSimplex2S,
    Basis::Cellular,
    Basis::Perlin,
    Basis::CubicValue,
    Basis::Value,
];
const FRACTALS: [Fractal; 4] = [Fractal::None, Fractal::Fbm, Fractal::Ridged, Fractal::PingPong];
const METRICS: [LiteMetric; 4] =
    [LiteMetric::Euclidean, LiteMetric::Squared, LiteMetric::Manhattan, LiteMetric::Hybrid];
const RETURNS: [Returns; 7] = [
    Returns::CellValue,
    Returns::F1,
    Returns::F2,
    Returns::Sum,
    Returns::Difference,
    Returns::Product,
    Returns::Ratio,
];
const WARPS: [LiteWarp; 3] =
    [LiteWarp::OpenSimplex2, LiteWarp::OpenSimplex2Reduced, LiteWarp::BasicGrid];
const WARP_FRACTALS: [LiteWarpFractal; 3] =
    [LiteWarpFractal::None, LiteWarpFractal::Progressive, LiteWarpFractal::Independent];

fn number(text: &str) -> Result<f64, Expected> {
    let parsed = text.trim().parse().ok().filter(|it: &f64| it.abs() <= f32::MAX.into());
    parsed.ok_or_else(|| "a finite number within ±3.4e38".into())
}

fn whole(text: &str, least: i64, most: i64) -> Result<i64, Expected> {
    let parsed = number(text).ok().filter(|it| it.fract() == 0.0).map(|it| it as i64);
    let parsed = parsed.filter(|it| (least..=most).contains(it));
    parsed.ok_or_else(|| format!("a whole number from {least} to {most}"))
}

fn choice<T: Copy>(text: &str, choices: &[T]) -> Result<T, Expected> {
    Ok(choices[whole(text, 0, choices.len() as i64 - 1)? as usize])
}

fn octaves(text: &str) -> Result<u32, Expected> {
    Ok(whole(text, 1, MAX_OCTAVES.into())? as u32)
}

fn vector(text: &str) -> Option<[f64; 3]> {
    let inside = text.strip_prefix("Vector3")?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    let numbers: Option<Vec<f64>> = inside.splitn(4, ',').map(|it| number(it).ok()).collect();
    numbers?.try_into().ok()
}

impl Properties {
    /// Sets a property, and tells whether the class has it.
    pub fn set(&mut self, key: &str, text: &str) -> Result<bool, Expected> {
        let noise = &mut self.noise;
        match key {
            "noise_type" => noise.basis = choice(text, &BASES)?,
            // Godot keeps the low 32 bits, and its `randi()` gives numbers without a sign.
            "seed" => noise.seed = whole(text, i32::MIN.into(), u32::MAX.into())? as i32,
            "frequency" => noise.frequency = number(text)?,
            "offset" => noise.offset = vector(text).ok_or("a `Vector3` of finite numbers")?,
            "fractal_type" => noise.fractal = choice(text, &FRACTALS)?,
            "fractal_octaves" => noise.octaves = octaves(text)?,
            "fractal_lacunarity" => noise.lacunarity = number(text)?,
            "fractal_gain" => noise.gain = number(text)?,
            "fractal_weighted_strength" => noise.weighted_strength = number(text)?,
            "fractal_ping_pong_strength" => noise.ping_pong_strength = number(text)?,
            "cellular_distance_function" => noise.metric = choice(text, &METRICS)?,
            "cellular_return_type" => noise.returns = choice(text, &RETURNS)?,
            "cellular_jitter" => noise.jitter = number(text)?,
            "domain_warp_enabled" => self.is_warped = text.parse().or(Err("`true` or `false`"))?,
            "domain_warp_type" => noise.warp_type = choice(text, &WARPS)?,
            "domain_warp_amplitude" => noise.warp_amplitude = number(text)?,
            "domain_warp_frequency" => noise.warp_frequency = number(text)?,
            "domain_warp_fractal_type" => noise.warp_fractal = choice(text, &WARP_FRACTALS)?,
            "domain_warp_fractal_octaves" => noise.warp_octaves = octaves(text)?,
            "domain_warp_fractal_lacunarity" => noise.warp_lacunarity = number(text)?,
            "domain_warp_fractal_gain" => noise.warp_gain = number(text)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The noise, with the default for each setting that changes no value. Godot saves those too.
    pub fn noise(&self) -> FastNoiseLite {
        let Self { noise: all, is_warped } = *self;
        let mut noise = FastNoiseLite::new(all.basis).seed(all.seed).frequency(all.frequency);
        noise = noise.offset(all.offset).fractal(all.fractal);
        if all.basis == Basis::Cellular {
            noise = noise.metric(all.metric).returns(all.returns).jitter(all.jitter);
        }
        if all.fractal == Fractal::PingPong {
            noise.ping_pong_strength = all.ping_pong_strength;
        }
        if all.fractal != Fractal::None {
            noise.octaves = if all.gain == 0.0 { 1 } else { all.octaves };
            if noise.octaves > 1 {
                noise = noise.lacunarity(all.lacunarity).gain(all.gain);
                noise.weighted_strength = all.weighted_strength;
            }
        }
        if is_warped && all.warp_amplitude != 0.0 {
            noise = noise.warp_type(all.warp_type).warp_amplitude(all.warp_amplitude);
            noise.warp_frequency = all.warp_frequency;
            noise.warp_octaves = if all.warp_gain == 0.0 { 1 } else { all.warp_octaves };
            if noise.warp_octaves > 1 {
                noise = noise.warp_fractal(all.warp_fractal).warp_gain(all.warp_gain);
            }
            if noise.warp_fractal != LiteWarpFractal::None {
                noise.warp_lacunarity = all.warp_lacunarity;
            }
        }
        noise
    }
}
