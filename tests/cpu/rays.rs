//! Rays and ground queries, against dense marches.

use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom::{Ground, Ray};

use crate::support::{every_way, example, points_around, random_densities};

const EARTH: f64 = 6_371_000.0;

fn length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

/// Whether each sample is on the other side than the first.
fn march(stack: &Stack, origin: [f64; 3], way: [f64; 3], step: f64, count: u32) -> Vec<bool> {
    let at =
        |index| [0, 1, 2].map(|it| origin[it] + way[it] / length(way) * f64::from(index) * step);
    let (points, mut found) = (Vec::from_iter((0..=count).map(at)), vec![0.0; count as usize + 1]);
    stack.fill_points(&mut found, &points).unwrap();
    found.iter().map(|&density| (density > 0.0) != (found[0] > 0.0)).collect()
}

#[test]
fn rays_agree_with_a_dense_march_on_random_stacks() {
    let (mut random, mut outcomes) = (Random::new(5), [0; 2]);
    for stack in random_densities(0..40) {
        let lines = [(); 12].map(|()| (random.vector(-60.0..60.0), random.vector(-1.0..1.0)));
        let rays = lines.map(|(origin, way)| Ray::new(origin, way, 200.0).tolerance(0.5));
        let hits = stack.raycast_batch(&rays).unwrap();
        for (((origin, way), ray), hit) in lines.into_iter().zip(rays).zip(&hits) {
            // A wall that is thicker than the tolerance holds nine of these in a row.
            let is_across = march(&stack, origin, way, 1.0 / 16.0, 3200);
            let wall = is_across.windows(9).position(|nine| nine == [true; 9]);
            let first = is_across.iter().step_by(8).position(|&it| it).map(|at| at as f64 / 2.0);
            assert_eq!(hit.is_some(), first.is_some(), "{ray:?}");
            assert_eq!(stack.raycast(ray).unwrap(), *hit);
            outcomes[usize::from(hit.is_some())] += 1;
            let Some((hit, first)) = hit.zip(first) else { continue };
            assert!((first - 0.5..=first).contains(&hit.distance), "{hit:?}, {first}");
            assert!(wall.is_none_or(|wall| hit.distance <= (wall + 8) as f64 / 16.0));
            assert_eq!(hit.enters, stack.sample(origin).unwrap() <= 0.0);
            assert!((length(hit.normal.map(f64::from)) - 1.0).abs() < 1e-6);
        }
        for (way, stack) in every_way(&stack) {
            assert_eq!(stack.raycast_batch(&rays).unwrap(), hits, "{way}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 80), "{outcomes:?}");
}

#[test]
fn a_long_ray_stops_at_a_wall_just_thicker_than_its_tolerance() {
    for place in [3.3, 40_000.123, 999_999.9] {
        let wall = (0.06 - distance([place + 50.0, 0.0, 0.0], 50.0).abs()).compile().unwrap();
        let ray = Ray::new([0.0; 3], [1e-200, 0.0, 0.0], 2e6).tolerance(0.1);
        let hit = wall.raycast(ray).unwrap().unwrap();
        assert!((hit.distance - (place - 0.06)).abs() < 1e-3, "{hit:?}");
        assert_eq!((hit.normal[0], hit.enters), (-1.0, true));
    }
}

#[test]
fn a_ray_ends_at_its_length() {
    let floor = (-y()).compile().unwrap();
    let distance =
        |length| floor.raycast(Ray::new([2e9, 10.1, 0.0], [0.0, -3.0, 0.0], length)).unwrap();
    assert_eq!([0.0, 10.09].map(distance), [None; 2]);
    assert!((distance(10.11).unwrap().distance - 10.1).abs() < 1e-6);
}

#[test]
fn the_ground_of_a_planet_is_its_height() {
    let (planet, points) = (example("planet"), points_around([0.0; 3], 1e7, 60));
    let ground = Ground::planet([0.0; 3], EARTH - 9000.0..=EARTH + 9000.0);
    let hits = planet.ground_batch(&ground, &points).unwrap();
    for (point, hit) in points.into_iter().zip(hits) {
        let (hit, height) = (hit.unwrap(), planet.output("height").unwrap().sample(point).unwrap());
        assert!(
            (length(hit.position.to_f64()) - EARTH - f64::from(height)).abs() < 0.02,
            "{hit:?}"
        );
        assert!((0..3).map(|it| f64::from(hit.normal[it]) * point[it]).sum::<f64>() > 0.0);
    }
}

#[test]
fn the_ground_is_the_top_surface_wherever_the_point_is() {
    let roof = (2.0 - (y() - 30.0).abs()).min(-x());
    let stack = roof.max(-y()).compile().unwrap();
    let height = |heights, x| {
        let hit = stack.ground(&Ground::flat(heights), [x, 5.0, 0.0]).unwrap();
        hit.map(|hit| (hit.position.to_f64()[1] * 1000.0).round() / 1000.0)
    };
    assert_eq!([-9.0, 9.0].map(|x| height(-64.0..=320.0, x)), [Some(32.0), Some(0.0)]);
    assert_eq!([height(-64.0..=30.0, -9.0), height(40.0..=90.0, -9.0)], [None; 2]);
}

#[test]
fn a_bad_ray_is_refused_by_name() {
    let (stack, down) = ((-y()).compile().unwrap(), [0.0, -1.0, 0.0]);
    for (ray, words) in [
        (Ray::new([0.0; 3], [0.0; 3], 5.0), "direction must be finite and not 0"),
        (Ray::new([0.0; 3], [f64::NAN, 1.0, 0.0], 5.0), "direction"),
        (Ray::new([0.0; 3], [f64::INFINITY, 1.0, 0.0], 5.0), "direction"),
        (Ray::new([0.0; 3], down, f64::INFINITY), "length must be"),
        (Ray::new([0.0; 3], down, -1.0), "length must be"),
        (Ray::new([0.0; 3], down, 5.0).tolerance(0.0), "tolerance must be"),
        (Ray::new([0.0; 3], down, 1e9), "times its tolerance"),
        (Ray::new([0.0, -2.147e9, 0.0], down, 1e6), "outside the valid range"),
    ] {
        let error = stack.raycast(ray).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    for (ground, words) in [
        (Ground::flat(9.0..=1.0), "range must be finite and rise"),
        (Ground::planet([1.0; 3], 1.0..=9.0), "the planet's centre"),
    ] {
        let error = stack.ground(&ground, [1.0; 3]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
