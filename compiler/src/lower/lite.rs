//! The settings of FastNoiseLite's noise, as its kernels take them.

use noiseloom_graph::{
    Basis, FastNoiseLite, Fractal, LiteMetric, LiteWarp, LiteWarpFractal, Returns,
};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fastnoise_lite as lite;

use super::problem::Problem;

pub fn settings(noise: &FastNoiseLite, dimensions: usize) -> Result<lite::Settings, Problem> {
    let settings = converted(noise, dimensions);
    if !settings.warp.is_none_or(|warp| warp.is_finite()) {
        Err("its warp has an amplitude or a frequency too large for a float")
    } else if !settings.is_finite() {
        Err("its gain, strengths, jitter or offset make numbers too large for a float")
    } else if settings.is_moved_off_the_lattice() {
        Err("its offset and warp take its finest octave past 2^31 cells; use fewer octaves")
    } else {
        Ok(settings)
    }
}

fn converted(noise: &FastNoiseLite, dimensions: usize) -> lite::Settings {
    lite::Settings {
        basis: match noise.basis {
            Basis::Perlin => lite::Basis::Perlin,
            Basis::Value => lite::Basis::Value,
            Basis::OpenSimplex2S => lite::Basis::OpenSimplex2S,
            Basis::CubicValue => lite::Basis::CubicValue,
            Basis::Cellular => lite::Basis::Cellular(cells(noise)),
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
        offset: std::array::from_fn(|axis| match axis < dimensions {
            true => flush(noise.offset[axis] as f32),
            false => 0.0,
        }),
        warp: warp(noise, dimensions),
    }
}

fn cells(noise: &FastNoiseLite) -> lite::Cells {
    lite::Cells {
        metric: match noise.metric {
            LiteMetric::Euclidean => lite::Metric::Euclidean,
            LiteMetric::Manhattan => lite::Metric::Manhattan,
            LiteMetric::Hybrid => lite::Metric::Hybrid,
            _ => lite::Metric::Squared,
        },
        returns: match noise.returns {
            Returns::CellValue => lite::Returns::CellValue,
            Returns::F2 => lite::Returns::Second,
            Returns::Sum => lite::Returns::Sum,
            Returns::Difference => lite::Returns::Difference,
            Returns::Product => lite::Returns::Product,
            Returns::Ratio => lite::Returns::Ratio,
            _ => lite::Returns::First,
        },
        jitter: noise.jitter as f32,
    }
}

fn warp(noise: &FastNoiseLite, dimensions: usize) -> Option<lite::Warp> {
    Some(lite::Warp {
        basis: match noise.warp_type {
            LiteWarp::OpenSimplex2 => lite::WarpBasis::OpenSimplex2,
            LiteWarp::OpenSimplex2Reduced => lite::WarpBasis::Reduced,
            LiteWarp::BasicGrid => lite::WarpBasis::Grid,
            _ => return None,
        },
        dimensions,
        rotation: noise.rotation,
        fractal: match noise.warp_fractal {
            LiteWarpFractal::Progressive => lite::WarpFractal::Progressive,
            LiteWarpFractal::Independent => lite::WarpFractal::Independent,
            _ => lite::WarpFractal::None,
        },
        amplitude: noise.warp_amplitude as f32,
        frequency: noise.warp_frequency as f32,
        octaves: noise.warp_octaves,
        lacunarity: noise.warp_lacunarity as f32,
        gain: noise.warp_gain as f32,
    })
}
