//! Leaving out what cannot affect a result changes no bit.

use noiseloom::prelude::*;
use noiseloom::verify::{Random, branching_graph};
use noiseloom::{Bricks, Region, Threads};

use crate::support::*;

fn branching(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (Stack, Random)> {
    seeds.map(|seed| {
        let (stack, mut random) =
            (branching_graph(seed).unwrap().compile().unwrap(), Random::new(seed));
        let stack = stack.with_param("level", random.pick(&[0.0, 1.0, -0.3])).unwrap();
        (stack.with_threads(Threads::One), random)
    })
}

/// Near the height 0, where the graphs change most, and often across an anchor's edge.
fn somewhere(random: &mut Random) -> [f64; 3] {
    let [x, y, z] = random.vector(-1.0..1.0);
    [x * 30.0 + random.pick(&[0.0, 500.0, FAR_EDGE]), y * 20.0 - 30.0, z * 3000.0]
}

fn assert_same_grid<const D: usize>(stack: &Stack, plain: &Stack, region: Region<D>) {
    let expected = outputs(plain, region);
    for stack in on_each_simd(stack) {
        assert_same_outputs(&stack, &outputs(&stack, region), &expected, (&stack, region));
        assert_same_bits(&values(&stack, region), &expected[0], (&stack, region));
    }
}

#[test]
fn grids_of_branching_graphs_are_the_same_without_skipping() {
    let mut guarded = 0;
    for (stack, mut random) in branching(0..400) {
        let (plain, [x, y, z]) = (stack.without_skipping().unwrap(), somewhere(&mut random));
        let (size, step) =
            (random.pick(&[[16, 70, 16], [37, 50, 7], [64, 33, 4]]), random.pick(&[1.0, 0.3, 2.5]));
        let region = Region3::new([x, y, z], size, step)
            .with_lod(random.pick(&[Lod::Off, Lod::Spacing(9.0)]));
        assert_same_grid(&stack, &plain, region);
        assert_same_grid(&stack, &plain, Region2::new([x, y], [70, 75], step));
        let corner = region.subregion([0; 3], [5, 30, 2]);
        assert_same_outputs(
            &stack,
            &outputs(&plain, corner),
            &outputs(&scalar(&stack), corner),
            &stack,
        );

        guarded += usize::from(stack.explain(region).unwrap().contains("only it needs"));
        assert!(plain.explain(region).unwrap().contains("skipping\n  nothing\n"));
    }
    assert!(guarded > 300, "{guarded}");
}

#[test]
fn lists_and_points_of_branching_graphs_are_those_of_the_reference() {
    for (stack, mut random) in branching(400..700) {
        let reach = random.pick(&[40.0, 400.0, 1e6]);
        let points = Vec::from_iter((0..1100).map(|_| {
            let [x, y, z] = random.vector(-1.0..1.0);
            [x * reach, y * 40.0, z * reach]
        }));
        let list = |stack: &Stack| {
            guarded(stack, points.len(), |buffers| stack.fill_points_outputs(buffers, &points))
                .unwrap()
        };
        let expected = list(&scalar(&stack));
        for stack in on_each_simd(&stack) {
            assert_same_outputs(&stack, &list(&stack), &expected, &stack);
            let singles = Vec::from_iter(points[..200].iter().map(|&it| stack.sample(it).unwrap()));
            assert_same_bits(&singles, &expected[0][..200], &stack);
        }
        let bounds = stack.bounds();
        assert!(expected[0].iter().all(|value| bounds.contains(value)), "{stack:?}");
    }
}

/// Checks a batch of chunks against the density's and the materials' fields, computed in full.
fn assert_cells_follow_fields(stack: &Stack, terrain: &Terrain, regions: &[Region3]) {
    let plain = stack.without_skipping().unwrap();
    let mut expected = vec![Bricks::default(); regions.len()];
    for (chunk, &region) in expected.iter_mut().zip(regions) {
        *chunk = plain.terrain(&terrain.clone().culling(false), region).unwrap();
        let (fields, side) = (outputs(&plain, region), region.size()[0]);
        for index in (0..region.len() as u32).filter(|_| terrain.vertical_scale == 0.0) {
            let [density, material] = [0, 1].map(|output| fields[output][index as usize]);
            let chosen = (material.clamp(1.0, terrain.materials() as f32) + 0.5) as u32;
            let cell =
                chunk.cell([index % side, index / side % side, index / side / side]).unwrap();
            assert_eq!(cell.material(), if density > 0.0 { chosen } else { 0 }, "{stack:?}");
        }
    }
    for stack in on_each_simd(stack) {
        let mut chunks = vec![Bricks::default(); regions.len()];
        stack.fill_terrain(&mut chunks, terrain, regions).unwrap();
        assert!(chunks == expected, "{stack:?} {terrain:?} {regions:?}");
    }
}

#[test]
fn terrain_of_branching_graphs_follows_their_fields() {
    for (stack, mut random) in branching(700..1000) {
        let terrain = random.pick(&[Terrain::from_density(), Terrain::new().amplitude(-20.0)]);
        let terrain = terrain.palette(vec![[1, 2, 3]; random.pick(&[1, 4])]);
        let (origin, side) = (somewhere(&mut random), random.pick(&[8, 16, 32]));
        let whole =
            Region3::new(origin, [2 * side; 3], 32.0 / f64::from(side) * random.pick(&[1.0, 0.4]));
        let chunks = [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
            .map(|at| whole.subregion(at.map(|it| it * side), [side; 3]));
        assert_cells_follow_fields(&stack, &terrain, &chunks);
    }
}

#[test]
fn the_example_worlds_are_the_same_without_skipping() {
    let mut random = Random::new(5);
    for name in ["overworld", "overworld-40", "biomes"] {
        let (stack, plain) = (example(name), example(name).without_skipping().unwrap());
        for _ in 0..4 {
            let [x, _, z] = random.vector(-20_000.0..20_000.0).map(f64::round);
            let column =
                Region3::new([x, -64.0, z], [16, if name == "biomes" { 3 } else { 384 }, 16], 1.0);
            assert_same_grid(&stack, &plain, column);
            assert_same_grid(&stack, &plain, Region2::new([x, z], [128; 2], 16.0));
            if let Ok(cells) = stack.outputs(&["filled", "block"]) {
                let chunks = [-64.0, 32.0, 64.0].map(|y| Region3::new([x, y, z], [32; 3], 1.0));
                let terrain = Terrain::from_density().palette(vec![[0; 3]; 14]);
                assert_cells_follow_fields(&cells, &terrain, &chunks);
            }
        }
    }
}

#[test]
fn grids_above_each_other_share_a_heightmap_only_within_their_batch() {
    let stack = example("world").with_threads(Threads::One);
    let cube = |[x, y]: [f64; 2], step| Region3::new([x, y, 5.0], [9; 3], step);
    let mut regions =
        [[0.0, 70.0], [9.0, 70.0], [0.0, 50.0], [0.0, 60.0]].map(|at| cube(at, 1.0)).to_vec();
    regions.extend([cube([0.0, 55.0], 2.0), cube([0.0, 61.0], 1.0).with_lod(Lod::Spacing(300.0))]);
    for stack in [stack.clone(), stack.with_seed(3)] {
        for regions in [&regions[..], &regions[2..4], &regions[2..4]] {
            let mut buffers = vec![[0.0; 729]; regions.len()];
            stack.fill_batch(&mut buffers, regions).unwrap();
            for (buffer, &region) in buffers.iter().zip(regions) {
                assert_same_bits(buffer, &values(&scalar(&stack), region), region);
            }
        }
    }
}

#[test]
fn explain_names_what_each_kind_of_branch_skips() {
    let noise = |seed| Node::from(Noise::open_simplex2().seed(seed).fbm(3));
    let (a, b, c, weight) = (noise(1), noise(2), noise(3), noise(4).smoothstep(0.0, 0.1));
    let cases = [
        (a.select(&b, &c), 2),
        (a.soft_select(&b, &c, 0.1), 2),
        (b.lerp(&c, &weight), 2),
        (&weight * &b, 1),
        (y().min(&b), 1),
        (y().max(&b), 1),
        (&a * &b + &c, 0),
    ];
    for (node, count) in cases {
        let text = node.compile().unwrap().explain(Region3::chunk([0; 3], 8, 1.0)).unwrap();
        let fields = text.lines().filter(|line| line.contains(" = field "));
        let guarded = Vec::from_iter(
            text.lines()
                .filter_map(|line| line.split_once("only it needs "))
                .flat_map(|it| it.1.split(", ")),
        );
        let is_guarded = |line: &&str| guarded.contains(&line.split_whitespace().next().unwrap());
        assert_eq!(fields.filter(is_guarded).count(), count, "{text}");
    }
    let text = (a * 40.0).less(y()).compile().unwrap().explain(Region3::chunk([0; 3], 8, 1.0));
    assert!(text.unwrap().contains("stops once its other octaves cannot matter"));
}

#[test]
fn hundreds_of_branches_each_have_their_guard() {
    let choose =
        |rest: Node, index: u64| x().less(index as f64).select(Noise::value().seed(index), rest);
    let stack = (0..300).rev().fold(Node::from(0.0), choose).compile().unwrap();
    let region = Region2::new([-10.0, 0.0], [330, 9], 1.0);
    assert_same_grid(&stack, &scalar(&stack), region);
    assert!(stack.explain(region).unwrap().matches("only it needs").count() >= 300);
}

#[test]
fn weighted_means_and_directions_have_close_bounds() {
    let (a, b) = (Node::from(Noise::perlin()), Node::from(Noise::value()));
    let (near, far) = (x().smoothstep(0.0, 9.0), y().smoothstep(0.0, 9.0));
    let cases = [
        ((&near * &a * 4.0 + &far * (&b + 8.0)) / (&near + &far), -4.0..=9.0),
        (x() / (x() * x() + y() * y()).sqrt(), -1.0..=1.0),
        (&a / (a.abs() + 1e-6), -1.0..=1.0),
        (a.power(2.0), 0.0..=1.0),
    ];
    for (node, expected) in cases {
        let (stack, region) = (node.compile().unwrap(), Region2::new([-3.0; 2], [30; 2], 0.5));
        let bounds = stack.bounds();
        approx::assert_abs_diff_eq!(bounds.start(), expected.start(), epsilon = 0.01);
        approx::assert_abs_diff_eq!(bounds.end(), expected.end(), epsilon = 0.01);
        // A value at an end would be the clamp's and not the quotient's.
        assert!(
            values(&stack, region)
                .iter()
                .all(|it| it < bounds.end() && (it > bounds.start() || *it == 0.0))
        );
    }
    assert!(*example("overworld").output("height").unwrap().bounds().end() < 2000.0);
}

#[test]
fn a_quotient_of_lengths_whose_squares_are_flushed_keeps_its_value() {
    let (u, v) = (x() * 8e-16, y() * 8e-16);
    let quotient = (&u + &v) / ((&u * &u).sqrt() + (&v * &v).sqrt() + 1e-15);
    assert_eq!(quotient.compile().unwrap().sample([1.0, 1.0]).unwrap(), 16e-16f32 / 1e-15);
}
