//! Biomes, and the nodes that shape a value piece by piece.

use noiseloom::prelude::*;
use noiseloom::verify::Random;

use crate::support::*;

const MAP: [f64; 2] = [-700.0, 3000.0];

fn map_of(node: impl Into<Node>) -> Vec<f32> {
    values(&node.into().compile().unwrap(), Region2::new(MAP, [150, 130], 5.0))
}

fn climate(seed: u64) -> Noise {
    Noise::open_simplex2().frequency(0.002).fbm(2).seed(seed)
}

fn check_against_the_plain_formula<const D: usize>(count: usize) {
    let mut random = Random::new(D as u64);
    let places = Vec::from_iter((0..count).map(|_| [(); D].map(|()| random.between(-0.7..0.7))));
    let inputs: [Noise; D] = std::array::from_fn(|axis| climate(axis as u64));
    let (biomes, width) = (Biomes::new(inputs, places.clone()).width(0.15), 0.15);
    let own =
        Vec::from_iter((0..count).map(|biome| climate(99 + biome as u64 % 5) + (biome % 7) as f64));
    let (climates, owns) = (inputs.map(map_of), Vec::from_iter(own.iter().map(map_of)));
    let [ids, blends, picks] = [biomes.id(), biomes.blend(&own), biomes.pick(&own)].map(map_of);
    for sample in 0..ids.len() {
        let distance = |place: &[f64; D]| {
            (0..D)
                .map(|axis| (f64::from(climates[axis][sample]) - place[axis]).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        let distances = Vec::from_iter(places.iter().map(distance));
        let (nearest, id) =
            (distances.iter().copied().fold(f64::MAX, f64::min), ids[sample] as usize);
        assert!(distances[id] < nearest + 1e-6, "sample {sample} is not in biome {id}");
        assert_eq!(picks[sample], owns[id][sample]);
        let shares = distances.iter().map(|distance| (1.0 - (distance - nearest) / width).max(0.0));
        let weights = Vec::from_iter(shares.map(|t| t * t * (3.0 - 2.0 * t)));
        let sum: f64 =
            weights.iter().zip(&owns).map(|(weight, own)| weight * f64::from(own[sample])).sum();
        assert!((f64::from(blends[sample]) - sum / weights.iter().sum::<f64>()).abs() < 1e-4);
    }
    assert!(ids.iter().any(|&id| id != ids[0]));
}

#[test]
fn biomes_give_the_nearest_id_and_the_weighted_mean() {
    check_against_the_plain_formula::<1>(5);
    check_against_the_plain_formula::<2>(64);
    check_against_the_plain_formula::<3>(256);
    check_against_the_plain_formula::<6>(20);
}

#[test]
fn a_blend_has_the_bounds_of_its_values_and_a_gradient() {
    let biomes =
        Biomes::new([climate(0), climate(1)], [[0.0, 0.0], [0.3, 0.1], [-0.2, 0.3]]).width(0.3);
    let blend =
        biomes.blend([climate(2) + 10.0, constant(12.0), constant(20.0)]).compile().unwrap();
    assert_eq!((blend.bounds(), blend.image_range()), (9.0..=20.0, 9.0..=20.0));
    assert_eq!(biomes.id().compile().unwrap().bounds(), 0.0..=2.0);
    assert_gradient(&blend, &points_around([0.0; 3], 2000.0, 200), 0.25, 1e-3);
}

#[test]
fn the_first_of_two_equally_near_biomes_wins() {
    let ids = Biomes::new([x()], [[1.0], [-1.0], [1.0]]).id().compile().unwrap();
    assert_eq!(values(&ids, Region2::new([-1.0, 0.0], [3, 1], 1.0)), [1.0, 0.0, 0.0]);
}

#[test]
fn lists_of_the_wrong_length_are_refused() {
    let biomes = Biomes::new([x()], [[0.0], [1.0]]);
    for (node, cause) in [
        (biomes.blend([1.0]), "`values` must have one value for each place in `at`, which is 2"),
        (biomes.pick([0.0; 0]), "`values` must have one value for each place"),
        (Biomes::new([x()], []).id(), "`at` must have from 1 to 256 places"),
        (Biomes::new([x()], [[0.0]; 257]).id(), "`at` must have from 1 to 256 places"),
        (x().switch([0.0; 0]), "`cases` must have from 1 to 4096 inputs, not 0"),
        (x().spline([(1.0, 0.0), (0.5, 1.0)]), "`at` must be rising, but 0.5 follows 1"),
        (x().terraces([0.0], 0.0), "`levels` must have from 2 to 256 numbers, not 1"),
    ] {
        let message = refusal(node);
        assert!(message.contains(cause), "{message}");
    }
}

fn along_x(node: Node, from: f64, step: f64, count: u32) -> Vec<f32> {
    values(&node.compile().unwrap(), Region2::new([from, 0.0], [count, 1], step))
}

#[test]
fn a_switch_takes_the_nearest_case() {
    let cases = along_x(x().switch([10, 20, 30]), -1.0, 0.5, 9);
    assert_eq!(cases, [10.0, 10.0, 10.0, 20.0, 20.0, 30.0, 30.0, 30.0, 30.0]);
}

#[test]
fn a_spline_is_the_curve_through_its_outputs() {
    let points =
        [[-2.0, 5.0], [-1.0, 1.0], [0.5, 0.0], [0.75, 0.0], [1.0, 2.0], [4.0, 9.0], [5.0, 3.0]];
    let outputs = points
        .map(|[input, output]| (input, Param::new(&format!("{input}"), output as f32, 0.0..=9.0)));
    let spline = x().spline(outputs);
    assert_eq!(spline.clone().compile().unwrap().bounds(), 0.0..=9.0);
    let [found, expected] =
        [spline, x().curve(points)].map(|node| along_x(node, -3.0, 1.0 / 64.0, 600));
    assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-5));

    let nested = climate(0).spline([
        (-0.5, climate(1).spline([(0.0, 1.0), (0.4, 5.0)])),
        (0.0, constant(3.0)),
        (0.5, climate(2) * 4.0),
    ]);
    assert_gradient(&nested.compile().unwrap(), &points_around([0.0; 3], 2000.0, 200), 0.25, 3e-4);
}

#[test]
fn terraces_lie_at_their_levels() {
    let levels = [0.0, 1.0, 3.0];
    assert_eq!(
        along_x(x().terraces(levels, 0.0), -1.0, 0.5, 11),
        [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 3.0, 3.0, 3.0]
    );
    assert_eq!(along_x(x().terraces(levels, 0.5), 0.75, 0.875, 4), [0.5, 1.0, 2.0, 3.0]);
}

#[test]
fn a_threshold_on_uniform_noise_covers_its_share() {
    let fine = Noise::open_simplex2().frequency(0.05);
    let sources = [
        Node::from(fine.fbm(6)),
        Noise::perlin().frequency(0.05).ridged(4).warp(Warp::DEFAULT),
        Noise::cellular().frequency(0.05).into(),
        fine * fine.seed(1) + 3.0,
        fine.fbm(3).with_w(Param::new("time", 12.0, 0.0..=99.0)),
    ];
    for (index, source) in sources.into_iter().enumerate() {
        let stack = source.uniform().compile().unwrap().with_seed(77);
        assert_eq!(stack.bounds(), 0.0..=1.0);
        let flat = values(&stack, Region2::new([1e5; 2], [300; 2], 17.3));
        for values in [flat, values(&stack, Region3::new([1e5; 3], [45; 3], 17.3))] {
            for threshold in [0.01, 0.1, 0.3, 0.5, 0.8, 0.97] {
                let share = values.iter().filter(|&&it| it < threshold).count() as f32
                    / values.len() as f32;
                assert!(
                    (share - threshold).abs() < 0.012,
                    "source {index}: {share} is below {threshold}"
                );
            }
        }
    }
}

#[test]
fn uniform_refuses_a_source_with_no_one_distribution() {
    for other in [y(), Param::new("level", 0.0, 0.0..=1.0).into(), distance([0.0; 3], 1.0)] {
        assert!(refusal((climate(0) + other).uniform()).contains("no one distribution"));
    }
    let costly = Node::from(Noise::value().fbm(128).lacunarity(1.0))
        .fractal_sum(Octaves::new(Fractal::Fbm, 9))
        .uniform();
    assert!(refusal(costly).contains("limit of 8192 steps below uniform nodes"));
}
