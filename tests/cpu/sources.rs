//! White noise, the checkerboard, distance, and FastNoiseLite's values.

use approx::relative_eq;
use fastnoise_lite::{FractalType, NoiseType, RotationType3D};
use noiseloom::prelude::*;
use noiseloom::verify::Random;

use crate::support::*;

#[test]
fn white_noise_is_uniform_and_unrelated_to_its_neighbours_and_to_other_seeds() {
    let stack = White::new().compile().unwrap();
    let at = |stack: &Stack, origin| values(stack, Region3::new(origin, [64; 3], 1.0));
    let here = at(&stack, [-32.0; 3]);
    assert!(mean(&here).abs() < 0.005 && (deviation(&here) - (1.0f64 / 3.0).sqrt()).abs() < 0.003);
    let shifted = [
        [-31.0, -32.0, -32.0],
        [-32.0, -31.0, -32.0],
        [-32.0, -32.0, -31.0],
        [16_777_184.0, -32.0, -32.0],
    ];
    let reseeded = [1, 1 << 32, 1 << 63].map(|seed| at(&stack.with_seed(seed), [-32.0; 3]));
    for other in shifted.map(|origin| at(&stack, origin)).iter().chain(&reseeded) {
        assert!(correlation(&here, other).abs() < 0.01);
    }
    assert_same_bits(&at(&stack, [-31.1; 3]), &here, "inside the same cells");
}

#[test]
fn a_checkerboard_has_equal_squares_on_whole_coordinates_near_and_far() {
    for (size, start) in [1, 3, 10, 49, 1000, 65_536, 1_000_000]
        .into_iter()
        .flat_map(|size| [-3000, 2_000_000_000].map(|start| (size, start)))
    {
        let region = Region2::new([start as f64, -5.0], [6000, 11], 1.0);
        let board = values(&checkerboard(size as f64).compile().unwrap(), region);
        for (index, value) in (0i64..).zip(board) {
            let squares =
                (start + index % 6000).div_euclid(size) + (index / 6000 - 5).div_euclid(size);
            assert_eq!(
                value,
                if squares % 2 == 0 { 1.0 } else { -1.0 },
                "size {size}, sample {index}"
            );
        }
    }
}

#[test]
fn the_surface_of_a_sphere_of_any_size_does_not_terrace() {
    let mut random = Random::new(1);
    for radius in [0.0, 1.5, 255.0, 256.0, 1e4, 6.371e6, 2e9] {
        let centre = [1000.25, -7.0, 3e5];
        let stack = distance(centre, radius).compile().unwrap();
        for trial in 0..2000 {
            let direction = random.vector(-1.0..1.0);
            let height = if trial % 4 == 0 {
                random.between(-radius..1e8)
            } else {
                random.between(-2.0..2.0)
            };
            let scale = (radius + height) / direction.iter().map(|it| it * it).sum::<f64>().sqrt();
            let point = [0, 1, 2].map(|axis| centre[axis] + direction[axis] * scale);
            let expected = (radius + height).abs() - radius;
            let found = f64::from(stack.sample(point).unwrap());
            assert!(
                relative_eq!(found, expected, epsilon = 1e-4, max_relative = 5e-7),
                "radius {radius}, height {height}: {found} and not {expected}"
            );
        }
    }
}

#[test]
fn a_distance_is_defined_to_the_corners_of_the_world() {
    let stack = distance([0.0; 3], 1e9).compile().unwrap();
    for end in [-2_147_483_648.0, 2_147_483_647.5f64] {
        let expected = end.abs() * 3f64.sqrt() - 1e9;
        assert!((f64::from(stack.sample([end; 3]).unwrap()) / expected - 1.0).abs() < 1e-6);
    }
}

#[test]
fn fastnoise_lite_equals_the_crate_on_every_instruction_set() {
    let bases = [
        (Basis::OpenSimplex2, NoiseType::OpenSimplex2),
        (Basis::Perlin, NoiseType::Perlin),
        (Basis::Value, NoiseType::Value),
    ];
    let fractals = [
        (Fractal::None, FractalType::None),
        (Fractal::Fbm, FractalType::FBm),
        (Fractal::Ridged, FractalType::Ridged),
        (Fractal::PingPong, FractalType::PingPong),
    ];
    let rotations = [
        (Rotation::None, RotationType3D::None),
        (Rotation::ImproveXyPlanes, RotationType3D::ImproveXYPlanes),
        (Rotation::ImproveXzPlanes, RotationType3D::ImproveXZPlanes),
    ];
    let mut random = Random::new(2);
    for index in 0..3 * 4 * 3 * 2 {
        let (basis, fractal, rotation) =
            (bases[index % 3], fractals[index / 3 % 4], rotations[index / 12 % 3]);
        let (strength, frequency) = ([0.0, 0.65][index / 36], random.between(0.002..0.3));
        let (own_seed, stack_seed) = (random.bits() as i32, random.bits());
        let noise = FastNoiseLite::new(basis.0).fractal(fractal.0).rotation(rotation.0).octaves(4);
        let stack = noise
            .weighted_strength(strength)
            .frequency(frequency)
            .seed(own_seed)
            .compile()
            .unwrap()
            .with_seed(stack_seed);
        let mut peer =
            fastnoise_lite::FastNoiseLite::with_seed(own_seed.wrapping_add(stack_seed as i32));
        peer.set_noise_type(Some(basis.1));
        peer.set_fractal_type(Some(fractal.1));
        peer.set_rotation_type_3d(Some(rotation.1));
        peer.set_fractal_octaves(Some(4));
        peer.set_fractal_weighted_strength(Some(strength as f32));
        peer.set_frequency(Some(frequency as f32));

        let reach = random.pick(&[1.0, 900.0, 1e6]);
        let mut points: Vec<[f64; 3]> = (0..200).map(|_| random.vector(-reach..reach)).collect();
        // A position is first rounded to 2^-32, which near 0 is not much finer than an `f32`.
        for coordinate in points.as_flattened_mut().iter_mut().filter(|it| it.abs() < 64.0) {
            *coordinate = f64::from((*coordinate + 0.002f64.copysign(*coordinate)) as f32);
        }
        points.push([0.1, -0.3, 0.0]);
        let region = Region2::new([-20.0, 507.0], [37, 9], 1.0);
        // Adding 0 drops the sign of zero.
        let in_3d: Vec<f32> = points
            .iter()
            .map(|&[x, y, z]| peer.get_noise_3d(x as f32, y as f32, z as f32) + 0.0)
            .collect();
        let in_2d: Vec<f32> = region
            .positions()
            .unwrap()
            .map(|at| at.to_f64())
            .map(|[x, y]| peer.get_noise_2d(x as f32, y as f32) + 0.0)
            .collect();
        for stack in on_each_simd(&stack).chain([scalar(&stack)]) {
            let mut found = vec![0.0; points.len()];
            stack.fill_points(&mut found, &points).unwrap();
            assert_same_bits(&found, &in_3d, index);
            assert_same_bits(&values(&stack, region), &in_2d, index);
            assert_same_bits(&values(&stack.with_plane(Plane::Xz), region), &in_2d, index);
        }
    }
}

#[test]
fn fastnoise_lite_refuses_what_it_cannot_match() {
    let noise = FastNoiseLite::new(Basis::Perlin);
    let message = |noise: FastNoiseLite| noise.compile().unwrap_err().to_string();
    assert!(
        message(FastNoiseLite::new(Basis::Cellular)).contains("open_simplex2, perlin or value")
    );
    assert!(message(noise.fractal(Fractal::Billow)).contains("not billow"));
    assert!(message(noise.fractal(Fractal::Fbm).weighted_strength(1e30)).contains("too large"));
    let fine = noise.fractal(Fractal::Fbm).octaves(20).compile().unwrap();
    assert!(fine.sample([1e5, 0.0]).is_ok());
    assert!(fine.sample([1e6, 0.0]).unwrap_err().to_string().contains("2^31"));
}
