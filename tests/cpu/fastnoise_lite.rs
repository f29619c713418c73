//! FastNoiseLite's noise against the crate.

use fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FractalType, NoiseType,
    RotationType3D,
};
use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom::{LiteMetric, LiteWarp, LiteWarpFractal};

use crate::support::*;

const BASES: [(Basis, NoiseType); 6] = [
    (Basis::OpenSimplex2, NoiseType::OpenSimplex2),
    (Basis::Perlin, NoiseType::Perlin),
    (Basis::Value, NoiseType::Value),
    (Basis::OpenSimplex2S, NoiseType::OpenSimplex2S),
    (Basis::CubicValue, NoiseType::ValueCubic),
    (Basis::Cellular, NoiseType::Cellular),
];
const FRACTALS: [(Fractal, FractalType); 4] = [
    (Fractal::None, FractalType::None),
    (Fractal::Fbm, FractalType::FBm),
    (Fractal::Ridged, FractalType::Ridged),
    (Fractal::PingPong, FractalType::PingPong),
];
const ROTATIONS: [(Rotation, RotationType3D); 3] = [
    (Rotation::None, RotationType3D::None),
    (Rotation::ImproveXyPlanes, RotationType3D::ImproveXYPlanes),
    (Rotation::ImproveXzPlanes, RotationType3D::ImproveXZPlanes),
];
const METRICS: [(LiteMetric, CellularDistanceFunction); 4] = [
    (LiteMetric::Euclidean, CellularDistanceFunction::Euclidean),
    (LiteMetric::Squared, CellularDistanceFunction::EuclideanSq),
    (LiteMetric::Manhattan, CellularDistanceFunction::Manhattan),
    (LiteMetric::Hybrid, CellularDistanceFunction::Hybrid),
];
const RETURNS: [(Returns, CellularReturnType); 7] = [
    (Returns::CellValue, CellularReturnType::CellValue),
    (Returns::F1, CellularReturnType::Distance),
    (Returns::F2, CellularReturnType::Distance2),
    (Returns::Sum, CellularReturnType::Distance2Add),
    (Returns::Difference, CellularReturnType::Distance2Sub),
    (Returns::Product, CellularReturnType::Distance2Mul),
    (Returns::Ratio, CellularReturnType::Distance2Div),
];
const WARPS: [(LiteWarp, DomainWarpType); 3] = [
    (LiteWarp::OpenSimplex2, DomainWarpType::OpenSimplex2),
    (LiteWarp::OpenSimplex2Reduced, DomainWarpType::OpenSimplex2Reduced),
    (LiteWarp::BasicGrid, DomainWarpType::BasicGrid),
];
const WARP_FRACTALS: [(LiteWarpFractal, FractalType); 3] = [
    (LiteWarpFractal::None, FractalType::None),
    (LiteWarpFractal::Progressive, FractalType::DomainWarpProgressive),
    (LiteWarpFractal::Independent, FractalType::DomainWarpIndependent),
];

fn theirs<A: PartialEq, B: Copy>(pairs: &[(A, B)], ours: A) -> Option<B> {
    pairs.iter().find(|pair| pair.0 == ours).map(|pair| pair.1)
}

/// The crate's value at two or three coordinates, with an offset and a warp as Godot applies them.
fn peer(noise: FastNoiseLite, stack_seed: u64) -> impl Fn(&[f64]) -> f32 {
    let [mut peer, mut warp] = [(); 2].map(|()| {
        let seed = noise.seed.wrapping_add(stack_seed as i32);
        let mut generator = fastnoise_lite::FastNoiseLite::with_seed(seed);
        generator.set_rotation_type_3d(theirs(&ROTATIONS, noise.rotation));
        generator
    });
    peer.set_noise_type(theirs(&BASES, noise.basis));
    peer.set_frequency(Some(noise.frequency as f32));
    peer.set_fractal_type(theirs(&FRACTALS, noise.fractal));
    peer.set_fractal_octaves(Some(noise.octaves as i32));
    peer.set_fractal_lacunarity(Some(noise.lacunarity as f32));
    peer.set_fractal_gain(Some(noise.gain as f32));
    peer.set_fractal_weighted_strength(Some(noise.weighted_strength as f32));
    peer.set_fractal_ping_pong_strength(Some(noise.ping_pong_strength as f32));
    peer.set_cellular_distance_function(theirs(&METRICS, noise.metric));
    peer.set_cellular_return_type(theirs(&RETURNS, noise.returns));
    peer.set_cellular_jitter(Some(noise.jitter as f32));
    warp.set_domain_warp_type(theirs(&WARPS, noise.warp_type));
    warp.set_domain_warp_amp(Some(noise.warp_amplitude as f32));
    warp.set_frequency(Some(noise.warp_frequency as f32));
    warp.set_fractal_type(theirs(&WARP_FRACTALS, noise.warp_fractal));
    warp.set_fractal_octaves(Some(noise.warp_octaves as i32));
    warp.set_fractal_lacunarity(Some(noise.warp_lacunarity as f32));
    warp.set_fractal_gain(Some(noise.warp_gain as f32));
    let is_warped = noise.warp_type != LiteWarp::None;
    move |at| {
        let along = |axis: usize| at[axis] as f32 + noise.offset[axis] as f32;
        let (x, y) = (along(0), along(1));
        let value = if at.len() == 2 {
            let (x, y) = if is_warped { warp.domain_warp_2d(x, y) } else { (x, y) };
            peer.get_noise_2d(x, y)
        } else {
            let z = along(2);
            let (x, y, z) = if is_warped { warp.domain_warp_3d(x, y, z) } else { (x, y, z) };
            peer.get_noise_3d(x, y, z)
        };
        // Adding 0 drops the sign of zero.
        value + 0.0
    }
}

/// Compares a list of points within `reach` and a grid, with random seeds on each instruction set.
fn assert_equals_the_crate(noise: FastNoiseLite, reach: f64, random: &mut Random) {
    let (noise, stack_seed) = (noise.seed(random.bits() as i32), random.bits());
    let (stack, peer) = (noise.compile().unwrap().with_seed(stack_seed), peer(noise, stack_seed));
    let mut points: Vec<[f64; 3]> = (0..200).map(|_| random.vector(-reach..reach)).collect();
    // A position is first rounded to 2^-32, which near 0 is not much finer than an `f32`.
    for coordinate in points.as_flattened_mut().iter_mut().filter(|it| it.abs() < 64.0) {
        *coordinate = f64::from((*coordinate + 0.002f64.copysign(*coordinate)) as f32);
    }
    points.push([0.1, -0.3, 0.0]);
    let region = Region2::new([-20.0, 507.0], [37, 9], 1.0);
    let in_3d = Vec::from_iter(points.iter().map(|at| peer(at)));
    let in_2d = Vec::from_iter(region.positions().unwrap().map(|at| peer(&at.to_f64())));
    let context = format!("{noise:?}");
    for stack in on_each_simd(&stack).chain([scalar(&stack)]) {
        let mut found = vec![0.0; points.len()];
        stack.fill_points(&mut found, &points).unwrap();
        assert_same_bits(&found, &in_3d, &context);
        assert_same_bits(&values(&stack, region), &in_2d, &context);
        assert_same_bits(&values(&stack.with_plane(Plane::Xz), region), &in_2d, &context);
        assert_same_bits(&[stack.sample(points[0]).unwrap()], &in_3d[..1], &context);
    }
}

#[test]
fn every_basis_fractal_and_rotation_equals_the_crate() {
    let mut random = Random::new(2);
    for index in 0..6 * 4 * 3 * 2 {
        let noise = FastNoiseLite::new(BASES[index % 6].0)
            .fractal(FRACTALS[index / 6 % 4].0)
            .rotation(ROTATIONS[index / 24 % 3].0)
            .octaves(4)
            .weighted_strength([0.0, 0.65][index / 72])
            .frequency(random.between(0.002..0.3));
        assert_equals_the_crate(noise, random.pick(&[1.0, 900.0, 1e6]), &mut random);
    }
}

#[test]
fn every_metric_and_return_equals_the_crate_at_any_jitter() {
    let mut random = Random::new(3);
    for index in 0..4 * 7 * 4 {
        let noise = FastNoiseLite::new(Basis::Cellular)
            .metric(METRICS[index % 4].0)
            .returns(RETURNS[index / 4 % 7].0)
            .jitter([1.0, 0.0, 4.0, -0.45][index / 28])
            .fractal(random.pick(&FRACTALS).0)
            .frequency(random.between(0.002..0.3));
        assert_equals_the_crate(noise, random.pick(&[1.0, 900.0, 1e6]), &mut random);
    }
}

#[test]
fn every_warp_equals_the_crate_after_an_offset() {
    let mut random = Random::new(4);
    for index in 0..3 * 3 * 3 * 2 {
        let noise = FastNoiseLite::new(random.pick(&BASES).0)
            .offset(random.vector(-1000.0..1000.0))
            .warp_type(WARPS[index % 3].0)
            .warp_fractal(WARP_FRACTALS[index / 3 % 3].0)
            .rotation(ROTATIONS[index / 9 % 3].0)
            .warp_amplitude(random.between(-100.0..100.0))
            .warp_frequency(0.05)
            .warp_octaves(5)
            .warp_lacunarity([6.0, -1.7][index / 27])
            .warp_gain([0.5, 1.3][index / 27]);
        assert_equals_the_crate(noise, random.pick(&[1.0, 900.0, 1e5]), &mut random);
    }
}

#[test]
fn the_odd_settings_of_real_files_equal_the_crate() {
    let mut random = Random::new(5);
    for (basis, _) in BASES {
        let noise = FastNoiseLite::new(basis).fractal(Fractal::PingPong).octaves(5).jitter(3.0);
        let warped = noise.warp_type(LiteWarp::OpenSimplex2);
        for noise in [
            noise.ping_pong_strength(-1.2).gain(1.0),
            noise.lacunarity(12.5).gain(-0.3),
            noise.lacunarity(0.0).weighted_strength(1.0),
            noise.frequency(0.0),
            noise.frequency(-0.04),
            warped.warp_frequency(0.0).warp_amplitude(40.0),
            warped.warp_amplitude(0.0),
        ] {
            assert_equals_the_crate(noise, 900.0, &mut random);
        }
    }
}

#[test]
fn a_gradient_follows_the_value_through_each_basis_and_warp() {
    let warp = |(index, (basis, _)): (usize, _)| {
        let noise = FastNoiseLite::new(basis).offset([3.0, -70.5, 0.25]).warp_amplitude(20.0);
        noise.warp_type(WARPS[index % 3].0).warp_fractal(WARP_FRACTALS[1 + index / 3].0)
    };
    let mut random = Random::new(6);
    for noise in BASES.into_iter().enumerate().map(warp) {
        let (stack, step) = (noise.compile().unwrap(), 1.0 / 64.0);
        for (index, axis) in [Axis::X, Axis::Y, Axis::Z].into_iter().enumerate() {
            let gradient = noise.gradient(axis).compile().unwrap();
            let agrees = |at: &[f64; 3]| {
                let [low, high] = [-step, step].map(|by| {
                    let mut at = *at;
                    at[index] += by;
                    stack.sample(at).unwrap()
                });
                ((high - low) / (2.0 * step as f32) - gradient.sample(*at).unwrap()).abs() < 2e-4
            };
            // The rest lie across a crease or a jump.
            let count = (0..200).map(|_| random.vector(-100.0..100.0)).filter(agrees).count();
            assert!(count >= 190, "{count}: {noise:?}");
        }
    }
}

#[test]
fn it_refuses_what_it_cannot_match() {
    let noise = FastNoiseLite::new(Basis::Perlin);
    let message = |noise: FastNoiseLite| noise.compile().unwrap_err().to_string();
    let cells = FastNoiseLite::new(Basis::Cellular);
    assert!(message(cells.returns(Returns::Edge)).contains("not edge"));
    assert!(message(cells.jitter(1e30)).contains("too large"));
    let warped = noise.warp_type(LiteWarp::BasicGrid).warp_fractal(LiteWarpFractal::Progressive);
    assert!(message(warped.warp_amplitude(1e30)).contains("its warp"));
    assert!(message(warped.warp_lacunarity(1e30)).contains("its warp"));
    assert!(message(noise.offset([1e12, 0.0, 0.0])).contains("2^31"));
    let fine_warp = warped.warp_lacunarity(1000.0).compile().unwrap();
    assert!(fine_warp.sample([1e5, 0.0]).is_ok());
    assert!(fine_warp.sample([1e6, 0.0]).unwrap_err().to_string().contains("2^31"));
    assert!(message(noise.fractal(Fractal::Billow)).contains("not billow"));
    assert!(message(noise.fractal(Fractal::Fbm).weighted_strength(1e30)).contains("too large"));
    let fine = noise.fractal(Fractal::Fbm).octaves(20).compile().unwrap();
    assert!(fine.sample([1e5, 0.0]).is_ok());
    assert!(fine.sample([1e6, 0.0]).unwrap_err().to_string().contains("2^31"));
}
