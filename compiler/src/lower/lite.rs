//! The settings of FastNoiseLite's noise, as its kernels take them.

use noiseloom_graph::{Basis, FastNoiseLite, Fractal};
use noiseloom_kernels::fastnoise_lite as lite;

use super::problem::Problem;

pub fn settings(noise: &FastNoiseLite, dimensions: usize) -> Result<lite::Settings, Problem> {
    let settings = converted(noise, dimensions);
    match settings.is_finite() {
        true => Ok(settings),
        false => Err("its gain and strengths make numbers too large for a float"),
    }
}

fn converted(noise: &FastNoiseLite, dimensions: usize) -> lite::Settings {
    lite::Settings {
        basis: match noise.basis {
            Basis::Perlin => lite::Basis::Perlin,
            Basis::Value => lite::Basis::Value,
            _ => lite::Basis::OpenSimplex2,
        },
        dimensions,
        rotation: noise.rotation,
        fractal: match noise.fractal {
            Fractal::Fbm => lite::Fractal::Fbm,
            Fractal::Ridged => lite::Fractal::Ridged,
            Fractal::PingPong => lite::Fractal::PingPong,
            _ => lite::Fractal::None,
        },
        frequency: noise.frequency as f32,
        octaves: noise.octaves,
        lacunarity: noise.lacunarity as f32,
        gain: noise.gain as f32,
        weighted_strength: noise.weighted_strength as f32,
        ping_pong_strength: noise.ping_pong_strength as f32,
    }
}
