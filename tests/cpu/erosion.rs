//! The erosion nodes.

mod formulas;

use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom::{DampedNoise, Gullies, RidgedMulti};

use crate::support::*;

const DAMPED: DampedNoise = DampedNoise::new(Basis::OpenSimplex2).frequency(0.004).octaves(4);
const RIDGED: RidgedMulti = RidgedMulti::new(Basis::Perlin).frequency(0.004).octaves(4);
const GULLIES: Gullies = Gullies::new().frequency(0.008).octaves(3);

fn hills() -> Node {
    Noise::open_simplex2().frequency(0.001) * 200.0
}

fn compiled(node: impl Into<Node>) -> Stack {
    node.into().compile().unwrap().with_seed(5)
}

/// One of each kind of node, with the gullies along y and radial.
fn each_kind() -> [Node; 4] {
    let [level, radial] = [false, true].map(|it| hills().gullies(30, GULLIES.radial(it)));
    [DAMPED.into(), RIDGED.into(), level, radial]
}

/// Samples that are too far apart to be related.
fn scattered(stack: &Stack) -> Vec<f32> {
    values(stack, Region2::new([0.0; 2], [300, 300], 377.3))
}

fn difference(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn largest(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |most, value| most.max(value.abs()))
}

/// Checks the gradient at random points around `centre`, except where the two one-sided differences
/// disagree, which is at a crease.
#[track_caller]
fn assert_matches_differences(node: &Node, centre: f64, lod: Lod) {
    // Heights of a few hundred round by up to 5e-4, which a shorter step would take for a slope.
    const STEP: f64 = 1.0 / 16.0;
    let stack = compiled(node).with_lod(lod);
    let with_gradient = stack.value_and_gradient().unwrap();
    let mut random = Random::new(3);
    let points: Vec<[f64; 3]> =
        (0..200).map(|_| random.vector(centre - 900.0..centre + 900.0)).collect();
    let found = guarded(&with_gradient, points.len(), |into| {
        with_gradient.fill_points_outputs(into, &points)
    })
    .unwrap();
    let tolerance = 0.03 * found[1..].iter().map(|slopes| deviation(slopes)).fold(0.0, f64::max);
    let mut checked = 0;
    for (index, point) in points.iter().enumerate() {
        assert_eq!(found[0][index], stack.sample(*point).unwrap(), "a gradient changed the value");
        for axis in 0..3 {
            let [before, here, after] = [-STEP, 0.0, STEP].map(|by| {
                let mut point = *point;
                point[axis] += by;
                f64::from(stack.sample(point).unwrap()) / STEP
            });
            if (before + after - 2.0 * here).abs() < tolerance {
                let (slope, expected) = (f64::from(found[1 + axis][index]), (after - before) / 2.0);
                assert!(
                    (slope - expected).abs() < tolerance,
                    "{node:?} at {point:?}: {slope} and not {expected}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 550, "{node:?}: only {checked} slopes were smooth");
}

#[test]
fn gradients_match_differences_also_stacked_and_warped() {
    let warp = Warp::new(40.0, 0.002);
    let mut nodes = Vec::from(each_kind());
    nodes.extend(each_kind().map(|node| node.warp(warp).scale([0.5, 1.0, -1.5])));
    let mountains = DAMPED.frequency(0.001).octaves(2).warp(warp) * 300.0;
    nodes.push(mountains.gullies(hills().reseed(1) * 0.1 + 30.0, GULLIES).on_xz());
    nodes
        .push((RIDGED.frequency(0.001) * 100.0).gullies(20, GULLIES).rotate([1.0, 2.0, 3.0], 40.0));
    nodes.push((DAMPED + Noise::perlin().frequency(0.004).slope().less(0.002) * 0.001).on_xz());
    for node in &nodes {
        assert_matches_differences(node, 0.0, Lod::Off);
        assert_matches_differences(node, FAR_EDGE / 2.0, Lod::Spacing(12.0));
    }
}

#[test]
fn the_normal_of_gullies_in_damped_noise_has_the_slope_of_their_height() {
    let height = (DAMPED.frequency(0.001).octaves(2) * 300.0).gullies(30, GULLIES).on_xz();
    let region = Region3::new([0.0; 3], [60, 1, 60], 17.0);
    let slopes = values(&compiled(height.slope()), region);
    let ups = values(&compiled(height.normal(Axis::Y, Axis::Y)), region);
    assert!(mean(&slopes) > 0.3);
    for (slope, up) in slopes.iter().zip(ups) {
        assert!((up * slope.hypot(1.0) - 1.0).abs() < 1e-5, "{up} for the slope {slope}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let region = Region3::new([FAR_EDGE - 30.0, -20.0, 500.0], [23, 3, 5], 7.3);
    for node in each_kind() {
        let stack = compiled(&node + node.slope()).with_lod(Lod::Spacing(10.0));
        let expected = values(&scalar(&stack), region);
        on_each_simd(&stack)
            .for_each(|it| assert_same_bits(&values(&it, region), &expected, &node));
    }
}

#[test]
fn bounds_are_the_documented_ranges_and_values_come_near_them() {
    let ridged = [RIDGED, RIDGED.feedback(0.3), RIDGED.offset(0.8).exponent(0.5)];
    for node in ridged.map(Node::from).into_iter().chain([DAMPED.damping(0.01).octaves(2).into()]) {
        let stack = compiled(&node);
        let (bounds, found) = (stack.bounds(), scattered(&stack));
        assert_eq!(stack.image_range(), -1.0..=1.0);
        assert!(*bounds.start() >= -1.0 && *bounds.end() <= 1.0, "{bounds:?}");
        assert!(found.iter().all(|value| bounds.contains(value)));
        assert!(
            found.iter().any(|&it| it > 0.85) && found.iter().any(|&it| it < -0.85),
            "{node:?}"
        );
    }

    let eroded = compiled(hills().gullies(4, GULLIES));
    assert_eq!([eroded.bounds(), eroded.image_range()], [-204.0..=204.0, -204.0..=204.0]);
    let change = largest(&difference(&scattered(&eroded), &scattered(&compiled(hills()))));
    assert!((3.6..=4.0).contains(&change), "{change}");
}

#[test]
fn bounds_on_a_box_hold_its_values() {
    let mut random = Random::new(8);
    for node in each_kind() {
        let stack = compiled(&node).with_lod(Lod::Auto);
        for step in [0.01, 0.3, 2.0, 11.0].repeat(10) {
            let region = Region3::new(random.vector(-3000.0..3000.0), [6; 3], step);
            let bounds = stack.bounds_in(region).unwrap();
            assert!(values(&stack, region).iter().all(|it| bounds.contains(it)), "{node:?}");
        }
    }
}

#[test]
fn extreme_heights_and_depths_give_finite_values() {
    let sizes = [0.0, 1e-30, -1e-12, 1e20, -3e38];
    for (height, depth) in sizes.into_iter().flat_map(|it| sizes.map(|other| (it, other))) {
        let node = (Noise::perlin() * height).gullies(depth, GULLIES.radial(true));
        let stack = compiled(node).value_and_gradient().unwrap();
        let found = outputs(&stack, Region3::new([-14.0; 3], [5; 3], 7.0));
        assert!(found[0].iter().all(|it| stack.bounds().contains(it)), "{height}, {depth}");
    }
}

#[test]
fn faded_octaves_keep_the_height_of_peaks_and_valleys() {
    let ridged = RIDGED.octaves(8);
    let simplex = RidgedMulti::new(Basis::OpenSimplex2).frequency(0.004);
    let nodes = [
        (Node::from(DAMPED), 1.0),
        (ridged.into(), 1.0),
        (simplex.into(), 1.0),
        (simplex.feedback(6.0).exponent(0.7).into(), 1.0),
        (ridged.offset(0.8).feedback(1.5).exponent(0.6).lacunarity(1.6).into(), 1.0),
        (Noise::perlin().frequency(0.001).lod(false).gullies(0.05, GULLIES), 0.05),
    ];
    for (node, size) in nodes {
        let stack = compiled(&node);
        let full = scattered(&stack);
        for spacing in [12.0, 25.0, 45.0, 80.0, 1000.0] {
            let faded = scattered(&stack.with_lod(Lod::Spacing(spacing)));
            let mut pairs = Vec::from_iter(faded.iter().copied().zip(difference(&full, &faded)));
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let lost = Vec::from_iter(pairs.iter().map(|pair| pair.1));
            assert!(deviation(&lost) > 0.005 * size, "{node:?} did not fade at {spacing}");
            assert!(mean(&lost).abs() < 0.01 * size, "{node:?} at {spacing}: {}", mean(&lost));
            // A partly faded octave lowers its own peaks, so only a whole number can keep them.
            if [25.0, 1000.0].contains(&spacing) {
                for third in lost.chunks(lost.len() / 3) {
                    assert!(mean(third).abs() < 0.02 * size, "{node:?}: {}", mean(third));
                }
            }
        }
    }
}

#[test]
fn a_layer_fades_to_the_value_with_no_octave() {
    for node in each_kind() {
        let layered = compiled(layers([Layer::new(&node).feature_size(1.0)]));
        let coarsest = scattered(&compiled(&node).with_lod(Lod::Spacing(1e6)));
        assert_same_bits(&scattered(&layered.with_lod(Lod::Spacing(1.0))), &coarsest, &node);
    }
}

/// The mean size of what gullies add between each point and the one that `step` leads to.
fn roughness(relief: &Stack, points: &[[f64; 3]], step: [f64; 3]) -> f64 {
    let change = |point: &[f64; 3]| {
        let next = [0, 1, 2].map(|axis| point[axis] + step[axis]);
        (relief.sample(next).unwrap() - relief.sample(*point).unwrap()).abs()
    };
    mean(&Vec::from_iter(points.iter().map(change)))
}

#[test]
fn gullies_run_downhill_on_a_plane_and_on_a_planet() {
    let (mut random, ramp) = (Random::new(1), x() * 0.6 + z() * 0.8);
    let relief = compiled(ramp.gullies(30, GULLIES.octaves(1)) - &ramp);
    let points = Vec::from_iter((0..2000).map(|_| random.vector(-3000.0..3000.0)));
    let [along, across] =
        [[0.6, 0.0, 0.8], [0.8, 0.0, -0.6]].map(|step| roughness(&relief, &points, step));
    assert!(across > 3.0 * along, "{across} across and {along} along");

    // Around this point up is x, so the ground falls along z alone.
    let ramp = (x() - 1e5) * 0.6 + z() * 0.8;
    let relief = compiled(ramp.gullies(30, GULLIES.octaves(1).radial(true)) - &ramp);
    let points = Vec::from_iter(points.iter().map(|&[_, y, z]| [1e5, y, z]));
    let [along, across] =
        [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0]].map(|step| roughness(&relief, &points, step));
    assert!(across > 3.0 * along, "{across} across and {along} along");
}

#[test]
fn gullies_leave_flats_and_ridges_alone_and_do_not_tear_at_a_crease() {
    let roof = (300.0 - x().abs()).max(0.0);
    let relief = compiled(roof.gullies(30, GULLIES) - &roof);
    let line = |x: f64| values(&relief, Region2::new([x, 0.0], [1, 2000], 1.0));
    assert_eq!([largest(&line(0.0)), largest(&line(340.0))], [0.0; 2]);
    assert!(largest(&line(150.0)) > 15.0);
    for crease in [0.0, 300.0] {
        assert!(largest(&difference(&line(crease - 0.01), &line(crease + 0.01))) < 0.1);
    }
}

#[test]
fn gullies_are_the_same_in_any_unit_of_height() {
    let large = scattered(&compiled(hills().gullies(32, GULLIES)));
    let small = (hills() / 1024.0).gullies(32.0 / 1024.0, GULLIES);
    assert_same_bits(&scattered(&compiled(small * 1024.0)), &large, "scaled");
}

#[test]
fn gullies_in_a_heightmap_are_the_same_in_2d_and_3d() {
    let eroded = hills().on_xz().gullies(30, GULLIES);
    let expected = values(&compiled(&eroded), Region2::new([-70.0, 30.0], [40, 30], 9.0));
    for node in [eroded, hills().gullies(30, GULLIES.radial(true)).on_xz()] {
        let slice = Region3::new([-70.0, 123.0, 30.0], [40, 1, 30], 9.0);
        assert_same_bits(&values(&compiled(&node), slice), &expected, &node);
    }
    for fractal in [Node::from(DAMPED), RIDGED.into()] {
        assert_eq!(compiled(fractal.on_xz()).plane(), Plane::Xz);
    }
}

#[test]
fn a_lookup_reads_each_node_at_its_cells_points() {
    let cells = Noise::new(Basis::Cellular).frequency(0.01);
    let region = Region3::new([-300.0; 3], [7; 3], 90.0);
    let [xs, ys, zs] = [x(), y(), z()].map(|it| values(&compiled(it.lookup(cells)), region));
    for node in each_kind() {
        let (stack, found) = (compiled(&node), values(&compiled(node.lookup(cells)), region));
        for (index, found) in found.iter().enumerate() {
            let expected = stack.sample([xs[index], ys[index], zs[index]].map(f64::from)).unwrap();
            assert!((found - expected).abs() < 1e-4 * stack.bounds().end(), "{node:?}");
        }
    }
}

#[test]
fn each_node_works_on_a_planet() {
    const RADIUS: f64 = 6_371_000.0;
    let (mut random, [damped, ridged, _, radial]) = (Random::new(6), each_kind());
    for node in [damped, ridged, radial] {
        let on_planet = node.on_sphere(RADIUS);
        let [planet, plain] =
            [&on_planet, &node].map(|it| compiled(it).with_lod(Lod::Spacing(12.0)));
        for _ in 0..100 {
            let direction: [f64; 3] = random.vector(-1.0..1.0);
            let length = direction.iter().map(|it| it * it).sum::<f64>().sqrt();
            let [below, above] =
                [RADIUS, RADIUS + 900.0].map(|r| direction.map(|it| it * r / length));
            let error = planet.sample(above).unwrap() - plain.sample(below).unwrap();
            assert!(error.abs() < 1e-4 * plain.bounds().end(), "{node:?}: {error}");
        }
        assert_matches_differences(&on_planet, RADIUS / 3f64.sqrt(), Lod::Off);
    }
}

#[test]
fn tiles_repeat_without_a_seam() {
    let damped = DampedNoise::new(Basis::Perlin).frequency(0.004).octaves(3);
    let eroded = (damped * 200.0).gullies(30, GULLIES) / 200.0;
    let simplex = RidgedMulti::new(Basis::OpenSimplex2).frequency(0.004).octaves(3);
    let tiled = |node: Node| node.tile([1000.0; 3]).on(Plane::Xy);
    let tiles = [damped.into(), DAMPED.into(), RIDGED.into(), simplex.into(), eroded].map(tiled);
    tiles.iter().for_each(|tile| assert_matches_differences(tile, 0.0, Lod::Off));
    for node in tiles {
        let stack = compiled(&node);
        for axis in 0..2 {
            let line = |at: f64| {
                let (mut origin, mut size) = ([0.0; 2], [500; 2]);
                (origin[axis], size[axis]) = (at, 1);
                values(&stack, Region2::new(origin, size, 2.0))
            };
            assert_same_bits(&line(250.0), &line(-2750.0), &node);
            assert!(deviation(&line(0.0)) > 0.05);
            assert!(largest(&difference(&line(-0.002), &line(0.002))) < 2e-3, "{node:?}");
        }
    }
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    let tiled = |node: Node| node.tile([512.0; 3]);
    let refused: [(Node, &str); 8] = [
        (DampedNoise::new(Basis::Cellular).into(), "not cellular"),
        (RidgedMulti::new(Basis::Cellular).into(), "not cellular"),
        (DAMPED.damping(-1.0).into(), "damping"),
        (RIDGED.lacunarity(0.5).into(), "lacunarity"),
        (RIDGED.octaves(32).lacunarity(16.0).into(), "the last octave"),
        (hills().gullies(1, GULLIES.frequency(f64::NAN)), "frequency"),
        (tiled(RIDGED.gullies(1, GULLIES.radial(true))), "radial gullies cannot be tiled"),
        (DAMPED.slope().gullies(1, GULLIES).slope(), "second derivatives"),
    ];
    for (node, cause) in refused {
        let error = (&node).compile().and_then(|it| it.sample([0.0; 3])).unwrap_err().to_string();
        assert!(error.contains(cause), "{node:?}: {error}");
    }
}
