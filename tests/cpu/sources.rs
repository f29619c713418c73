//! White noise, the checkerboard and distance.

use approx::relative_eq;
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
