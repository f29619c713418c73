//! Scattered points: their distances, their density, and that no split shows.

use std::collections::HashSet;

use noiseloom::prelude::*;
use noiseloom::{Region, Scatter, ScatteredPoints};

use crate::support::{every_way, example, random_densities};

fn forest() -> Stack {
    let trees = Noise::perlin().frequency(0.02).on_xz() + 0.7;
    Graph::builder().output("trees", trees).output("size", White::new()).compile().unwrap()
}

fn hills() -> Stack {
    let density = Noise::open_simplex2().frequency(0.02).fbm(2) * 30.0 - y();
    let moss = Noise::perlin() + 0.7;
    Graph::builder().output("density", density).output("moss", moss).compile().unwrap()
}

/// The least distance between two points.
fn nearest<const D: usize>(points: &ScatteredPoints<D>) -> f64 {
    let all = Vec::from_iter(points.iter().map(|point| point.position.to_f64()));
    let apart = |a: &[f64; D], b: &[f64; D]| (0..D).map(|it| (a[it] - b[it]).powi(2)).sum::<f64>();
    let from = |(at, a)| all[..at].iter().map(|b| apart(a, b)).fold(f64::MAX, f64::min);
    all.iter().enumerate().map(from).fold(f64::MAX, f64::min).sqrt()
}

/// Cuts the region at uneven places along each axis, and compares with the whole.
fn check_splits<const D: usize>(stack: &Stack, scatter: &Scatter, region: Region<D>) {
    let whole = stack.scatter(scatter, region).unwrap();
    assert!(whole.len() > 100 && nearest(&whole) >= scatter.spacing, "{whole:?}");
    assert!(nearest(&whole) < 1.05 * scatter.spacing);
    assert_eq!(whole.iter().map(|point| point.id).collect::<HashSet<_>>().len(), whole.len());
    let part = |index: u32| {
        let cuts = |axis: usize| [0, 1, region.size()[axis] * 3 / 7, region.size()[axis]];
        let cut =
            |axis: usize, more| cuts(axis)[(index / 3u32.pow(axis as u32) % 3 + more) as usize];
        let first = std::array::from_fn(|axis| cut(axis, 0));
        region.subregion(first, std::array::from_fn(|axis| cut(axis, 1) - first[axis]))
    };
    let regions = Vec::from_iter((0..3u32.pow(D as u32)).map(part));
    let mut parts = vec![ScatteredPoints::default(); regions.len()];
    stack.fill_scatter(&mut parts, scatter, &regions).unwrap();
    assert_eq!(parts.iter().map(ScatteredPoints::len).sum::<usize>(), whole.len());
    for (points, region) in parts.iter().zip(regions) {
        let (low, steps) = (region.origin().unwrap(), region.steps().unwrap());
        let inside = whole.iter().filter(|point| {
            let along = |it: usize| (point.position.to_f64()[it] - low[it]) / steps[it];
            (0..D).all(|it| (0.0..region.size()[it].into()).contains(&along(it)))
        });
        assert!(inside.eq(points.iter()), "{region:?}");
    }
    for (way, stack) in every_way(stack) {
        assert!(stack.scatter(scatter, region).unwrap() == whole, "{way}");
    }
}

#[test]
fn any_split_of_a_plane_gives_the_same_points_far_out_too() {
    for (origin, spacing) in [([-70.0, 3.5], 3.0), ([2e9, -2e9], 2.7), ([-2e9, 1e9], 0.3)] {
        let region = Region2::new(origin, [150, 130], (spacing * 4.0f64).round() / 8.0);
        for plane in [Plane::Xz, Plane::Xy, Plane::Yz] {
            check_splits(
                &forest().with_plane(plane),
                &Scatter::new(spacing).density("trees"),
                region,
            );
        }
    }
}

#[test]
fn any_split_of_a_surface_gives_the_same_points_far_out_too() {
    for x in [-30.0, 2e9] {
        let region = Region3::new([x, -40.0, 11.0], [70, 80, 60], 1.0);
        check_splits(&hills(), &Scatter::new(2.5).density("moss"), region);
    }
    for stack in random_densities(0..8) {
        check_splits(
            &stack,
            &Scatter::new(2.0),
            Region3::new([0.0, -14.0, 0.0], [44, 28, 44], 1.0),
        );
    }
}

#[test]
fn a_region_of_many_slabs_equals_its_halves() {
    let (stack, scatter) = (forest(), Scatter::new(1.0));
    let words = |y, height| {
        let points = stack.scatter(&scatter, Region2::new([0.0, y], [500, height], 1.0)).unwrap();
        points.words().to_vec()
    };
    assert!(words(0.0, 300) == [words(0.0, 111), words(111.0, 189)].concat());
}

#[test]
fn the_density_keeps_its_share_of_the_same_points() {
    let share = Param::new("share", 1.0, -1.0..=2.0);
    let stack = Graph::builder().output("kept", share).compile().unwrap();
    let region = Region2::new([0.0; 2], [800; 2], 1.0);
    let ids = |share, seed| -> HashSet<u64> {
        let (stack, scatter) = (stack.with_param("share", share).unwrap(), Scatter::new(4.0));
        let points = stack.scatter(&scatter.density("kept").seed(seed), region).unwrap();
        points.iter().map(|point| point.id).collect()
    };
    let (all, some) = (ids(1.0, 0), ids(0.3, 0));
    assert!((0.34..0.38).contains(&(all.len() as f64 / 40_000.0)), "{}", all.len());
    assert!(some.is_subset(&all) && (some.len() as f64 / all.len() as f64 - 0.3).abs() < 0.015);
    assert!(ids(0.0, 0).is_empty() && ids(2.0, 0) == all && ids(1.0, 1).is_disjoint(&all));
    // Neither thinning nor crowding may favour some ids.
    for bit in 0..64 {
        let set = some.iter().filter(|&id| id >> bit & 1 == 1).count() as f64;
        assert!((set / some.len() as f64 - 0.5).abs() < 0.03, "bit {bit}");
    }
}

#[test]
fn scatters_of_different_spacings_share_no_id() {
    let ids = |spacing| -> HashSet<u64> {
        let points = forest().scatter(&Scatter::new(spacing), Region2::chunk([0; 2], 256, 1.0));
        points.unwrap().iter().map(|point| point.id).collect()
    };
    assert!(
        ids(8.0).len() > 300 && ids(4.0).is_disjoint(&ids(8.0)) && ids(4.0).is_disjoint(&ids(6.0))
    );
}

#[test]
fn points_hold_the_outputs_at_their_positions() {
    let (stack, region) = (forest(), Region2::new([1e9, 0.0], [64; 2], 1.0));
    let points = stack.scatter(&Scatter::new(3.0), region).unwrap();
    let size = stack.output("size").unwrap().with_plane(Plane::Xz);
    assert!(points.len() > 100);
    for point in points.iter() {
        let expected = [&stack, &size].map(|it| it.sample(point.position).unwrap());
        assert_eq!((point.values, point.normal), (&expected[..], [0.0, 1.0, 0.0]));
    }
}

#[test]
fn points_cover_a_ball_evenly_and_lie_on_it() {
    let ball = (-distance([0.0; 3], 60.0)).compile().unwrap();
    let points = ball.scatter(&Scatter::new(2.0), Region3::new([-64.0; 3], [128; 3], 1.0)).unwrap();
    // Bands of equal height have equal areas.
    let mut bands = [[0; 6]; 3];
    for point in points.iter() {
        let at = point.position.to_f64();
        assert!(ball.sample(at).unwrap().abs() < 1e-3);
        for axis in 0..3 {
            assert!((f64::from(point.normal[axis]) - at[axis] / 60.0).abs() < 1e-4);
            bands[axis][((at[axis] + 60.0) / 20.0).min(5.0) as usize] += 1;
        }
    }
    let squares = 4.0 * std::f64::consts::PI * 900.0 / 6.0;
    let shares = bands.map(|bands| bands.map(|count| f64::from(count) / squares));
    assert!(shares.as_flattened().iter().all(|share| (0.32..0.38).contains(share)), "{shares:?}");
}

#[test]
fn points_lie_on_a_planet() {
    let (planet, up) = (example("planet"), [0.6, 0.64, 0.48]);
    let height = planet.output("height").unwrap().sample(up.map(|it| it * 6_371_000.0)).unwrap();
    let corner = up.map(|it| it * (6_371_000.0 + f64::from(height)) - 50.0);
    let points = planet.scatter(&Scatter::new(5.0), Region3::new(corner, [100; 3], 1.0)).unwrap();
    assert!(points.len() > 100 && nearest(&points) >= 5.0);
    let misses = points.iter().map(|point| planet.sample(point.position).unwrap().abs());
    let worst = misses.fold(0.0, f32::max);
    assert!(worst < 0.03, "{worst}");
}

#[test]
fn a_bad_request_is_refused_by_name_and_writes_nothing() {
    let (stack, square) = (forest(), |side| Region2::new([0.0; 2], [side; 2], 1.0));
    let before = stack.scatter(&Scatter::new(2.0), square(20)).unwrap();
    let mut points = [before.clone()];
    for (scatter, region, words) in [
        (Scatter::new(0.0), square(9), "the spacing must be from 2^-18 to 2^28, not 0.0"),
        (Scatter::new(f64::NAN), square(9), "the spacing must be"),
        (Scatter::new(-1.0), square(9), "the spacing must be"),
        (Scatter::new(1.0), square(100_000), "not 100000x100000"),
        (Scatter::new(1e-5), Region2::new([-2e9; 2], [2; 2], 2e9), "spacings wide"),
        (
            Scatter::new(1.0).density("rocks"),
            square(9),
            "\"rocks\" must be one of the outputs that its points have: trees, size",
        ),
        (
            Scatter::new(9.0),
            Region2::new([2147483640.0; 2], [4; 2], 1.0),
            "outside the valid range",
        ),
    ] {
        let error = stack.fill_scatter(&mut points, &scatter, &[region]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(points[0] == before && !before.is_empty());
    assert!(stack.scatter(&Scatter::new(1.0), square(0)).unwrap().is_empty());
}
