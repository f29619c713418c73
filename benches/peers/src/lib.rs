//! The benchmark workloads, written with quick-noise, fastnoise-lite and fast-surface-nets at their
//! best.

mod mesh;
mod workload;
mod worlds;

use fastnoise_lite::{
    CellularDistanceFunction, DomainWarpType, FastNoiseLite, FractalType, NoiseType,
};
use quick_noise::simd::{SimdSliceIterExt, StaticSimd};
use quick_noise::{BatchNoise, Cellular, Fbm, Grid, Perlin, Ridged, Simplex, Value};
use workload::PeerBasis;

/// Runs `$body` with `$type` naming the basis.
macro_rules! with_basis {
    ($basis:expr, $type:ident => $body:expr) => {
        with_basis!($basis, $type => $body; Perlin, Value, Simplex, Cellular)
    };
    ($basis:expr, $type:ident => $body:expr; $($name:ident),+) => {
        match $basis {
            $(PeerBasis::$name => {
                type $type = $name;
                $body
            })+
        }
    };
}

macro_rules! fill {
    ($builder:expr, $fbm:ident, $out:ident) => {
        $builder.octaves($fbm.octaves).frequency($fbm.frequency).fill($out)
    };
}

/// A square or cube at step 1, by the grid path where the basis has one.
#[unsafe(no_mangle)]
pub fn quick_grid(fbm: &workload::Fbm, side: usize, out: &mut [f32]) {
    let (square, cube) = (Grid::<2>::new(side, side), Grid::<3>::new(side, side, side));
    match (fbm.basis, fbm.dimensions) {
        (PeerBasis::Perlin, 2) => fill!(square.builder::<Fbm, Perlin>(), fbm, out),
        (PeerBasis::Perlin, _) => fill!(cube.builder::<Fbm, Perlin>(), fbm, out),
        (PeerBasis::Value, 2) => fill!(square.builder::<Fbm, Value>(), fbm, out),
        (PeerBasis::Value, _) => fill!(cube.builder::<Fbm, Value>(), fbm, out),
        (PeerBasis::Simplex, 2) => fill!(
            BatchNoise::<2, Fbm, Simplex>::builder(square.x_iter(), square.y_iter()),
            fbm,
            out
        ),
        (PeerBasis::Simplex, _) => fill!(
            BatchNoise::<3, Fbm, Simplex>::builder(cube.x_iter(), cube.y_iter(), cube.z_iter()),
            fbm,
            out
        ),
        (PeerBasis::Cellular, 2) => fill!(square.builder::<Fbm, Cellular>(), fbm, out),
        (PeerBasis::Cellular, _) => fill!(
            BatchNoise::<3, Fbm, Cellular>::builder(cube.x_iter(), cube.y_iter(), cube.z_iter()),
            fbm,
            out
        ),
    }
}

/// Points given as one array for each coordinate, which is the form that the peer prefers.
#[unsafe(no_mangle)]
pub fn quick_points(fbm: &workload::Fbm, [x, y, z]: [&[f32]; 3], out: &mut [f32]) {
    let (x, y, z) = (x.simd_iter_static(), y.simd_iter_static(), z.simd_iter_static());
    with_basis!(fbm.basis, G => match fbm.dimensions {
        2 => fill!(BatchNoise::<2, Fbm, G>::builder(x, y), fbm, out),
        _ => fill!(BatchNoise::<3, Fbm, G>::builder(x, y, z), fbm, out),
    });
}

/// `stacks/warped.toml`.
#[unsafe(no_mangle)]
pub fn quick_warped(dimensions: usize, side: usize, out: &mut [f32]) {
    if dimensions == 2 {
        let grid = Grid::<2>::new(side, side);
        let channel = |seed| {
            BatchNoise::<2, Fbm, Simplex>::builder(grid.x_iter(), grid.y_iter())
                .seed(seed)
                .octaves(1)
                .frequency(0.005)
                .into_iter()
        };
        grid.warp_builder::<Fbm, Simplex>(50.0, channel(1), channel(2))
            .octaves(5)
            .frequency(0.01)
            .fill(out);
    } else {
        let grid = Grid::<3>::new(side, side, side);
        let channel = |seed| {
            BatchNoise::<3, Fbm, Simplex>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter())
                .seed(seed)
                .octaves(1)
                .frequency(0.005)
                .into_iter()
        };
        grid.warp_builder::<Fbm, Simplex>(50.0, channel(1), channel(2), channel(3))
            .octaves(5)
            .frequency(0.01)
            .fill(out);
    }
}

/// `stacks/world.toml` on 64³, with the heightmap computed once per column.
#[unsafe(no_mangle)]
pub fn quick_world(out: &mut [f32]) {
    const SIDE: usize = 64;
    let ground = Grid::<2>::new(SIDE, SIDE);
    let simplex = |seed, octaves, frequency| {
        BatchNoise::<2, Fbm, Simplex>::builder(ground.x_iter(), ground.y_iter())
            .seed(seed)
            .octaves(octaves)
            .frequency(frequency)
            .into_iter()
    };
    let mountains = ground
        .warp_builder::<Ridged, Simplex>(20.0, simplex(5, 1, 0.008), simplex(6, 1, 0.008))
        .seed(2)
        .octaves(5)
        .frequency(0.002);
    let mut height = [0.0; SIDE * SIDE];
    ground.builder::<Fbm, Value>().seed(3).octaves(1).frequency(0.1).fill(&mut height);
    let layers = simplex(1, 4, 0.0005).zip(mountains.into_iter());
    for (mut height, (continents, mountains)) in
        height.as_mut_slice().simd_iter_mut_static().zip(layers)
    {
        *height =
            continents + mountains * StaticSimd::splat(0.4) + *height * StaticSimd::splat(0.02);
    }

    Grid::<3>::new(SIDE, SIDE, SIDE)
        .builder::<Ridged, Perlin>()
        .seed(4)
        .octaves(3)
        .frequency(0.02)
        .fill(out);
    for (slice, heights) in
        out.as_chunks_mut::<{ SIDE * SIDE }>().0.iter_mut().zip(height.as_chunks::<SIDE>().0)
    {
        for (y, row) in slice.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            for (value, height) in row.iter_mut().zip(heights) {
                let (ground, caves) =
                    (height.mul_add(96.0, 64.0 - y as f32), (0.8 - *value) * 40.0);
                *value = if ground < caves { ground } else { caves };
            }
        }
    }
}

/// One call to fastnoise-lite for each point.
#[unsafe(no_mangle)]
pub fn lite_points(fbm: &workload::Fbm, [x, y, z]: [&[f32]; 3], out: &mut [f32]) {
    let mut noise = FastNoiseLite::with_seed(1337);
    noise.set_noise_type(Some(match fbm.basis {
        PeerBasis::Perlin => NoiseType::Perlin,
        PeerBasis::Value => NoiseType::Value,
        PeerBasis::Simplex => NoiseType::OpenSimplex2,
        PeerBasis::Cellular => NoiseType::Cellular,
    }));
    noise.set_cellular_distance_function(Some(CellularDistanceFunction::Euclidean));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(fbm.octaves as i32));
    noise.set_frequency(Some(fbm.frequency));
    for (((out, &x), &y), &z) in out.iter_mut().zip(x).zip(y).zip(z) {
        *out = if fbm.dimensions == 2 {
            noise.get_noise_2d(x, y)
        } else {
            noise.get_noise_3d(x, y, z)
        };
    }
}

/// Godot's default with a `noise_type` of its numbering, and with its default warp of a
/// `domain_warp_type`. One call to fastnoise-lite for each point, or two with a warp.
#[unsafe(no_mangle)]
pub fn lite_as_in_godot(
    noise_type: usize,
    warp_type: Option<usize>,
    points: &[&[f32]],
    out: &mut [f32],
) {
    use DomainWarpType::{BasicGrid, OpenSimplex2Reduced};
    use NoiseType::{Cellular, OpenSimplex2, OpenSimplex2S, Perlin, Value, ValueCubic};
    let [mut noise, mut warp] = [(); 2].map(|()| FastNoiseLite::with_seed(1337));
    noise.set_noise_type(Some(
        [OpenSimplex2, OpenSimplex2S, Cellular, Perlin, ValueCubic, Value][noise_type],
    ));
    noise.set_cellular_distance_function(Some(CellularDistanceFunction::Euclidean));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(5));
    let warps = [DomainWarpType::OpenSimplex2, OpenSimplex2Reduced, BasicGrid];
    warp.set_domain_warp_type(warp_type.map(|index| warps[index]));
    warp.set_domain_warp_amp(Some(30.0));
    warp.set_frequency(Some(0.05));
    warp.set_fractal_type(Some(FractalType::DomainWarpProgressive));
    warp.set_fractal_octaves(Some(5));
    warp.set_fractal_lacunarity(Some(6.0));
    for (index, out) in out.iter_mut().enumerate() {
        let (x, y) = (points[0][index], points[1][index]);
        *out = match points.get(2).map(|column| column[index]) {
            None => {
                let (x, y) = warp_type.map_or((x, y), |_| warp.domain_warp_2d(x, y));
                noise.get_noise_2d(x, y)
            }
            Some(z) => {
                let (x, y, z) = warp_type.map_or((x, y, z), |_| warp.domain_warp_3d(x, y, z));
                noise.get_noise_3d(x, y, z)
            }
        };
    }
}
