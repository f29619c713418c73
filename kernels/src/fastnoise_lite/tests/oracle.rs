//! The same settings in the `fastnoise-lite` crate, used as Godot uses that library.

use ::fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType,
    NoiseType, RotationType3D,
};

use super::*;

fn generator(seed: i32, rotation: Rotation) -> FastNoiseLite {
    let mut generator = FastNoiseLite::with_seed(seed);
    generator.set_rotation_type_3d(Some(match rotation {
        Rotation::ImproveXyPlanes => RotationType3D::ImproveXYPlanes,
        Rotation::ImproveXzPlanes => RotationType3D::ImproveXZPlanes,
        _ => RotationType3D::None,
    }));
    generator
}

fn set_cells(noise: &mut FastNoiseLite, cells: Cells) {
    noise.set_cellular_distance_function(Some(match cells.metric {
        Metric::Euclidean => CellularDistanceFunction::Euclidean,
        Metric::Squared => CellularDistanceFunction::EuclideanSq,
        Metric::Manhattan => CellularDistanceFunction::Manhattan,
        Metric::Hybrid => CellularDistanceFunction::Hybrid,
    }));
    noise.set_cellular_return_type(Some(match cells.returns {
        Returns::CellValue => CellularReturnType::CellValue,
        Returns::First => CellularReturnType::Distance,
        Returns::Second => CellularReturnType::Distance2,
        Returns::Sum => CellularReturnType::Distance2Add,
        Returns::Difference => CellularReturnType::Distance2Sub,
        Returns::Product => CellularReturnType::Distance2Mul,
        Returns::Ratio => CellularReturnType::Distance2Div,
    }));
    noise.set_cellular_jitter(Some(cells.jitter));
}

fn moved(warp: &Warp, seed: i32, [x, y, z]: [f32; 3]) -> [f32; 3] {
    let mut mover = generator(seed, warp.rotation);
    mover.set_domain_warp_type(Some(match warp.basis {
        WarpBasis::OpenSimplex2 => DomainWarpType::OpenSimplex2,
        WarpBasis::Reduced => DomainWarpType::OpenSimplex2Reduced,
        WarpBasis::Grid => DomainWarpType::BasicGrid,
    }));
    mover.set_fractal_type(Some(match warp.fractal {
        WarpFractal::None => FractalType::None,
        WarpFractal::Progressive => FractalType::DomainWarpProgressive,
        WarpFractal::Independent => FractalType::DomainWarpIndependent,
    }));
    mover.set_domain_warp_amp(Some(warp.amplitude));
    mover.set_frequency(Some(warp.frequency));
    mover.set_fractal_octaves(Some(warp.octaves as i32));
    mover.set_fractal_lacunarity(Some(warp.lacunarity));
    mover.set_fractal_gain(Some(warp.gain));
    if warp.dimensions == 2 {
        let (x, y) = mover.domain_warp_2d(x, y);
        return [x, y, z];
    }
    mover.domain_warp_3d(x, y, z).into()
}

pub fn oracle(settings: &Settings, seed: i32, at: [f32; 3]) -> f32 {
    let mut noise = generator(seed, settings.rotation);
    let noise_type = match settings.basis {
        Basis::OpenSimplex2 => NoiseType::OpenSimplex2,
        Basis::Perlin => NoiseType::Perlin,
        Basis::Value => NoiseType::Value,
        Basis::OpenSimplex2S => NoiseType::OpenSimplex2S,
        Basis::CubicValue => NoiseType::ValueCubic,
        Basis::Cellular(cells) => {
            set_cells(&mut noise, cells);
            NoiseType::Cellular
        }
    };
    noise.set_noise_type(Some(noise_type));
    noise.set_fractal_type(Some(match settings.fractal {
        Fractal::None => FractalType::None,
        Fractal::Fbm => FractalType::FBm,
        Fractal::Ridged => FractalType::Ridged,
        Fractal::PingPong => FractalType::PingPong,
    }));
    noise.set_frequency(Some(settings.frequency));
    noise.set_fractal_octaves(Some(settings.octaves as i32));
    noise.set_fractal_lacunarity(Some(settings.lacunarity));
    noise.set_fractal_gain(Some(settings.gain));
    noise.set_fractal_weighted_strength(Some(settings.weighted_strength));
    noise.set_fractal_ping_pong_strength(Some(settings.ping_pong_strength));
    let at = [0, 1, 2].map(|axis| at[axis] + settings.offset[axis]);
    let [x, y, z] = settings.warp.map_or(at, |warp| moved(&warp, seed, at));
    if settings.dimensions == 2 { noise.get_noise_2d(x, y) } else { noise.get_noise_3d(x, y, z) }
}
