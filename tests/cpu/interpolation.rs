//! Coarse sampling.

use noiseloom::prelude::*;
use noiseloom::verify::Random;

use crate::support::*;

fn hills() -> Noise {
    Noise::open_simplex2().frequency(0.013).fbm(4)
}

#[test]
fn it_is_the_trilinear_blend_of_its_source_at_the_corners() {
    let source = hills().compile().unwrap();
    for (cell, centre) in
        [([4.0, 8.0, 4.0], 0.0), ([3.0, 0.4, 50.0], 512.0), ([4.0, 8.0, 4.0], FAR_EDGE)]
    {
        let stack = hills().interpolate(cell).compile().unwrap();
        for point in points_around([centre; 3], 30.0, 200) {
            let corner = |corner: usize| {
                let cells = [0, 1, 2]
                    .map(|axis| (point[axis] / cell[axis]).floor() + (corner >> axis & 1) as f64);
                let weight: f64 = (0..3)
                    .map(|axis| 1.0 - (point[axis] / cell[axis] - cells[axis]).abs())
                    .product();
                weight
                    * f64::from(
                        source.sample([0, 1, 2].map(|axis| cells[axis] * cell[axis])).unwrap(),
                    )
            };
            let error = f64::from(stack.sample(point).unwrap()) - (0..8).map(corner).sum::<f64>();
            assert!(error.abs() < 5e-5, "{error} at {point:?}");
        }
    }
}

#[test]
fn corners_of_a_power_of_two_have_the_bits_of_the_source_at_each_level_of_detail() {
    let [source, stack] = [hills().into(), hills().interpolate([4.0, 8.0, 2.0])]
        .map(|it: Node| it.compile().unwrap());
    for (origin, lod) in [(-600.0, Lod::Off), (FAR_EDGE - 64.0, Lod::Off), (0.0, Lod::Auto)] {
        let region = Region3::new([origin; 3], [20, 9, 7], 8.0).with_lod(lod);
        assert_same_bits(&values(&stack, region), &values(&source, region), origin);
    }
}

#[test]
fn every_grid_has_the_bits_of_its_points() {
    let mut random = Random::new(5);
    for round in 0..60 {
        let cell = [(); 3].map(|()| random.pick(&[1.0, 4.0, 8.0, 3.0, 0.7, 300.0]));
        let source = random.pick(&[
            hills().into(),
            hills().on_xz(),
            hills().warp(Warp::SUBTLE) + y() * 0.01,
        ]);
        let node =
            source.interpolate(cell).scale([(); 3].map(|()| random.pick(&[1.0, 1.0, -1.0, 0.3])));
        let stack = (node.translate(random.vector(-9.0..9.0)) * 2.0).max(-0.2).compile().unwrap();
        let size = [(); 3].map(|()| random.pick(&[1, 5, 16, 37, 70]));
        let step = [(); 3].map(|()| random.pick(&[1.0, 1.0, 0.1, 4.0, 23.7]));
        let origin = [(); 3].map(|()| random.pick(&[0.0, -30.5, 500.0, 1e6]));
        let region = Region3::with_steps(origin, [size[0], size[1], size[2].min(37)], step);
        let (points, mut expected) =
            (Vec::from_iter(region.positions().unwrap()), vec![0.0; region.len()]);
        stack.fill_points(&mut expected, &points).unwrap();
        for stack in on_each_simd(&stack) {
            assert_same_bits(&values(&stack, region), &expected, (round, region));
        }
    }
}

#[test]
fn a_grid_runs_the_source_only_over_the_corners() {
    let stack =
        (hills().frequency(0.004).interpolate([4.0, 8.0, 4.0]) * 30.0 - y()).compile().unwrap();
    let text = stack.explain(Region3::chunk([0; 3], 32, 1.0)).unwrap();
    assert!(
        text.contains("coarse stage over the corners along xyz")
            && text.contains("stage 0 over xyz: combine\n"),
        "{text}"
    );
    let bounds = stack.bounds_in(Region3::new([0.0, 8.0, 0.0], [4; 3], 1.0)).unwrap();
    assert!(bounds.end() - bounds.start() < 30.0, "{bounds:?}");
    assert_gradient(&stack, &points_around([0.0; 3], 100.0, 200), 1.0 / 64.0, 2e-3);
}

#[test]
fn inside_a_tile_it_is_refused() {
    let message = refusal(Noise::value().interpolate([4.0; 3]).tile([64.0; 3]));
    assert!(message.contains("put it around the tile"), "{message}");
}
