//! The cases of what FastNoiseLite's noise has besides OpenSimplex2, Perlin and Value noise.

use super::{Outputs, named};
use crate::prelude::*;
use crate::{LiteMetric, LiteWarp, LiteWarpFractal};

/// Each is small, since these kernels are large and a driver's time grows faster than the shader.
pub fn groups() -> [(&'static str, Outputs); 6] {
    let [smooth, cubic, cells, value] =
        [Basis::OpenSimplex2S, Basis::CubicValue, Basis::Cellular, Basis::Value]
            .map(|basis| FastNoiseLite::new(basis).frequency(0.031));
    let warped = value.warp_amplitude(30.0).warp_frequency(0.05);
    let godot = warped
        .warp_type(LiteWarp::OpenSimplex2)
        .warp_fractal(LiteWarpFractal::Progressive)
        .warp_octaves(5)
        .warp_lacunarity(6.0);
    let reduced = warped
        .warp_type(LiteWarp::OpenSimplex2Reduced)
        .warp_fractal(LiteWarpFractal::Independent)
        .warp_gain(-0.7);
    let grid = warped.warp_type(LiteWarp::BasicGrid).rotation(Rotation::ImproveXzPlanes);
    let ratio = cells.metric(LiteMetric::Euclidean).returns(Returns::Ratio);
    let stones = cells.metric(LiteMetric::Hybrid).returns(Returns::Difference).jitter(4.0);

    let bases = named([
        ("open_simplex2s", smooth.fractal(Fractal::Fbm).offset([12.34, -0.5, 900.1]).into()),
        ("cubic_value", cubic.fractal(Fractal::Ridged).frequency(-0.02).into()),
    ]);
    let distances = named([
        ("ratio", ratio.into()),
        ("stones", stones.fractal(Fractal::PingPong).ping_pong_strength(-1.2).into()),
    ]);
    let ids = named([
        ("squared", cells.fractal(Fractal::Fbm).weighted_strength(0.5).into()),
        ("cell_value", cells.metric(LiteMetric::Manhattan).returns(Returns::CellValue).into()),
    ]);
    let warps = named([
        ("progressive", godot.into()),
        ("independent", reduced.into()),
        ("grid", grid.into()),
    ]);
    let gradients = named([
        ("open_simplex2s", smooth.gradient(Axis::X)),
        ("cubic_value", cubic.gradient(Axis::Y)),
        ("cellular", ratio.gradient(Axis::X)),
    ]);
    let warp_gradients =
        named([("progressive", godot.gradient(Axis::X)), ("grid", grid.gradient(Axis::Y))]);
    [
        ("fastnoise_lite bases", bases),
        ("fastnoise_lite distances", distances),
        ("fastnoise_lite cells", ids),
        ("fastnoise_lite warps", warps),
        ("fastnoise_lite gradients", gradients),
        ("fastnoise_lite warp gradients", warp_gradients),
    ]
}
