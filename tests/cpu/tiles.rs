//! Seamless tiles.

use noiseloom::GraphBuilder;
use noiseloom::prelude::*;

use crate::support::*;

/// Continuous nodes that can be tiled.
fn sources() -> Vec<Node> {
    let (perlin, warp) = (Noise::perlin().frequency(0.043), Warp::SUBTLE.basis(Basis::Perlin));
    vec![
        perlin.fbm(3).lacunarity(1.9).into(),
        Noise::value().frequency(0.05).ridged(2).into(),
        Noise::cubic_value().frequency(0.03).into(),
        Noise::open_simplex2().frequency(0.02).fbm(2).into(),
        Noise::open_simplex2().frequency(0.011).fbm(2).on(Plane::Xy),
        Noise::cellular().frequency(0.06).fbm(2).into(),
        Noise::cellular().frequency(0.02).returns(Returns::Edge).into(),
        perlin.frequency(0.001).into(),
        perlin.warp(warp),
        perlin.warp_progressive(warp, Noise::value().fbm(2)),
        perlin.translate([3.3, 900.0, -1.0]).scale([0.7, -1.5, 1.0]).rotate([0.0, 0.0, 1.0], 90.0),
        (perlin * perlin.seed(1)).fractal_sum(Octaves::new(Fractal::Fbm, 2)),
        perlin.on_xz() + perlin.tile([50.0, 6.4, 0.0]),
    ]
}

const PERIOD: [f64; 3] = [100.0, 64.0, 1500.5];

#[test]
fn a_tile_repeats_bit_for_bit_near_and_far() {
    let stepped = [
        White::new().into(),
        checkerboard(7.0),
        Noise::value().lookup(Noise::cellular().frequency(0.1)),
    ];
    for (index, source) in sources().into_iter().chain(stepped).enumerate() {
        let stack = source.tile(PERIOD).compile().unwrap().with_seed(5);
        let at = |tiles: [f64; 3]| {
            let origin = [0, 1, 2].map(|axis| tiles[axis] * PERIOD[axis] - 20.25);
            values(&stack, Region3::new(origin, [33, 9, 5], 5.5))
        };
        for tiles in [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 3.0], [2e7, -3e7, 1e6]] {
            assert_same_bits(&at(tiles), &at([0.0; 3]), (index, tiles));
        }
    }
}

#[test]
fn tiles_meet_without_a_seam() {
    for (index, source) in sources().into_iter().enumerate() {
        let stack = source.tile(PERIOD).compile().unwrap().with_seed(9);
        for axis in 0..3 {
            let side = |by: f64| {
                let (mut origin, mut size) = ([3.0; 3], [30; 3]);
                (origin[axis], size[axis]) = (by, 1);
                values(&stack, Region3::new(origin, size, 3.1))
            };
            let jump =
                side(-1e-3).iter().zip(side(0.0)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(jump < 3e-3, "source {index} jumps by {jump} along axis {axis}");
        }
    }
}

#[test]
fn a_tile_keeps_its_contrast_everywhere_and_depends_on_the_seed() {
    let noise = Noise::perlin().frequency(0.1).fbm(2);
    let (plain, tiled) = (noise.compile().unwrap(), noise.tile([128.0; 3]).compile().unwrap());
    let spread = |stack: &Stack, x: f64| {
        let column = Region2::new([x, 0.0], [1, 128], 1.0);
        deviation(&Vec::from_iter((0..300).flat_map(|seed| values(&stack.with_seed(seed), column))))
    };
    for x in [0.0, 1.0, 32.0, 64.0, 127.5] {
        assert!((spread(&tiled, x) / spread(&plain, x) - 1.0).abs() < 0.06, "at {x}");
    }
    // A seed that only moved the tile would keep its highest value.
    let peak = |seed| {
        values(&tiled.with_seed(seed), Region2::new([0.0; 2], [256; 2], 0.5))
            .into_iter()
            .fold(0.0, f32::max)
    };
    assert!((1..6).any(|seed| (peak(seed) - peak(0)).abs() > 0.03));
}

#[test]
fn a_tile_under_an_exact_scale_still_repeats_bit_for_bit() {
    let stack = Noise::perlin()
        .frequency(4.0)
        .fbm(3)
        .tile([1.0, 1.0, 0.0])
        .scale([1.0 / 512.0; 3])
        .compile()
        .unwrap();
    let at = |x| values(&stack, Region2::new([x, 7.0], [50, 4], 1.0));
    assert_same_bits(&at(512.0 * 77.0 - 9.0), &at(-9.0), "77 tiles on");
}

#[test]
fn an_animation_loops_while_its_picture_turns_and_never_repeats() {
    let picture = (Noise::perlin().frequency(0.05) + y() * 0.01).rotate([0.0, 0.0, 1.0], 30.0);
    let stack = picture.tile([0.0, 0.0, 60.0]).compile().unwrap();
    let frame = |x, z| values(&stack, Region3::new([x, 0.0, z], [20, 20, 1], 1.0));
    assert_same_bits(&frame(0.0, 67.0), &frame(0.0, 7.0), "one loop on");
    assert_ne!(frame(60.0, 7.0), frame(0.0, 7.0));
}

#[test]
fn explain_shows_the_rounded_frequencies() {
    let stack = Noise::perlin().fbm(2).tile([256.0, 100.0, 0.0]).compile().unwrap();
    let text = stack.explain(Region2::chunk([0, 0], 8, 1.0)).unwrap();
    assert!(
        text.contains("octave 1 repeats after 3, 2 cells, at frequency 0.01171875, 0.02"),
        "{text}"
    );
    assert!(
        text.contains("octave 2 repeats after 5, 2 cells, at frequency 0.01953125, 0.02"),
        "{text}"
    );
}

#[test]
fn what_cannot_tile_is_refused_by_name_with_what_to_use() {
    let perlin = Noise::perlin();
    for (node, advice) in [
        (Noise::open_simplex2s().into(), "use perlin"),
        (perlin.rotation(Rotation::ImproveXzPlanes).into(), "use the rotation none"),
        (perlin.rotate([0.0, 1.0, 0.0], 30.0), "quarter turns"),
        (perlin.tile([30.0; 3]), "must divide"),
        (perlin.frequency(1e8).into(), "2^30 cells"),
        (Olsen::new().into(), "wrap"),
        (distance([0.0; 3], 1.0), "use cellular"),
        (FastNoiseLite::new(Basis::Perlin).into(), "use Perlin"),
        (x(), "outside the tile"),
    ] {
        let message = node.named("culprit").tile([100.0; 3]).compile().unwrap_err().to_string();
        assert!(message.contains("\"culprit\"") && message.contains(advice), "{message}");
    }
    for period in [[0.0; 3], [-1.0, 5.0, 5.0], [1e-4, 5.0, 5.0], [1e9; 3], [f64::NAN; 3]] {
        assert!(perlin.tile(period).compile().unwrap_err().to_string().contains("`period`"));
    }
}

#[test]
fn a_tile_that_is_smaller_than_a_cell_has_two_and_fades_by_them() {
    let region = Region2::new([0.0; 2], [16; 2], 4.0);
    for noise in [
        Noise::value(),
        Noise::cubic_value(),
        Noise::cellular().returns(Returns::CellValue).lod(true),
    ] {
        let stack = noise.frequency(0.001).tile([64.0; 3]).compile().unwrap();
        assert!((0..9).all(|seed| deviation(&values(&stack.with_seed(seed), region)) > 0.01));
        assert_eq!(deviation(&values(&stack.with_lod(Lod::Spacing(16.0)), region)), 0.0);
    }
}

#[test]
fn the_channels_of_a_tiled_warp_are_unrelated_at_every_period() {
    for (cells, octaves, offsets) in (1..=12)
        .flat_map(|cells| [(cells, 1, None), (cells, 3, None), (cells, 1, Some([0.0, 6.0, 12.0]))])
    {
        let period = f64::from(cells) * 32.0;
        let warp = Warp::SUBTLE.strength(0.5).offsets(offsets.unwrap_or(Warp::SUBTLE.offsets));
        let channel = Noise::perlin().frequency(1.0 / 32.0).fbm(octaves);
        // A tile has no coordinates. A ramp along one axis tells which way that axis has moved.
        let is_forwards = |axis: [f64; 3]| {
            let ramp = Noise::value().frequency(1.0 / period).scale(axis);
            let [warped, ahead] = [ramp.warp_fractal(warp, channel), ramp.translate(axis)];
            ((warped - &ramp) * (ahead - ramp)).greater(0.0).tile([period; 3])
        };
        let axes = [("dx", [1.0, 0.0, 0.0]), ("dy", [0.0, 1.0, 0.0]), ("dz", [0.0, 0.0, 1.0])];
        let add = |graph: GraphBuilder, (name, axis)| graph.output(name, is_forwards(axis));
        let stack = axes.into_iter().fold(Graph::builder(), add).compile().unwrap();
        // One tile has too few cells to tell, so many seeds are taken together.
        let (mut flat, mut solid) = (vec![Vec::new(); 2], vec![Vec::new(); 3]);
        for stack in (0..400).map(|seed| stack.with_seed(seed).with_plane(Plane::Xy)) {
            let step = (period - 8.0) / 4.1;
            let found = outputs(&stack, Region2::new([4.0; 2], [4; 2], step));
            flat.iter_mut().zip(found).for_each(|(all, own)| all.extend(own));
            let found = outputs(&stack, Region3::new([4.0; 3], [4; 3], step));
            solid.iter_mut().zip(found).for_each(|(all, own)| all.extend(own));
        }
        let pairs = [(&flat, 0, 1), (&solid, 0, 1), (&solid, 0, 2), (&solid, 1, 2)];
        for related in pairs.map(|(all, a, b)| correlation(&all[a], &all[b])) {
            assert!(
                related.abs() < 0.15,
                "{related} in {cells} cells, {octaves} octaves, {offsets:?}"
            );
        }
    }
}

#[test]
fn a_tile_of_the_default_basis_and_warp_repeats_without_a_seam_at_full_contrast() {
    let hills = Noise::default().frequency(0.02).fbm(3);
    for node in [
        hills.into(),
        hills.warp(Warp::DEFAULT),
        hills.ridged(2).warp_progressive(Warp::SUBTLE, hills),
    ] {
        let (tiled, plain) =
            (node.tile([2000.0, 1500.0, 1000.0]).compile().unwrap(), node.compile().unwrap());
        let map = |stack, origin| values(stack, Region2::new(origin, [250; 2], 7.0));
        assert_same_bits(
            &map(&tiled, [-3.0; 2]),
            &map(&tiled, [2e9 - 3.0, -4503.0]),
            "a later tile",
        );
        let ratio = deviation(&map(&tiled, [0.0; 2])) / deviation(&map(&plain, [0.0; 2]));
        assert!((ratio - 1.0).abs() < 0.07, "{ratio}");
        let volume = |stack| deviation(&values(stack, Region3::new([0.0; 3], [40; 3], 23.0)));
        assert!((volume(&tiled) / volume(&plain) - 1.0).abs() < 0.07);
        let seam = values(&tiled, Region2::with_steps([-0.01, 0.0], [2, 300], [0.02, 5.0]));
        assert!(seam.chunks(2).all(|pair| (pair[0] - pair[1]).abs() < 0.03));
    }
    let tiled = hills.tile([300.0; 3]).on_xz().compile().unwrap();
    assert_gradient(&tiled, &points_around([0.0; 3], 400.0, 200), 1.0 / 16.0, 2e-3);
}
