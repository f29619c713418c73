//! A displacement is never refused for its bounds.

use noiseloom::prelude::*;

use crate::support::*;

fn sources() -> Vec<Node> {
    vec![
        Noise::open_simplex2().into(),
        Noise::perlin().frequency(0.3).fbm(6).into(),
        Noise::cellular().into(),
        Noise::value().fbm(2).slope(),
        Noise::value().tile([100.0; 3]),
        Noise::value().lookup(Noise::cellular()),
        Olsen::new().iterations(3).into(),
        White::new().into(),
        checkerboard(3.0),
        distance([5.0; 3], 0.0),
        FastNoiseLite::new(Basis::Perlin).fractal(Fractal::Fbm).into(),
    ]
}

#[test]
fn loose_bounds_give_the_values_that_tight_ones_do() {
    let radial = x() * 20.0 / distance([0.0; 3], 0.0);
    let ratio = Noise::value() / (Noise::value().seed(1) * Noise::value().seed(1) + 0.1);
    for (index, source) in sources().into_iter().enumerate() {
        for shift in [&radial, &ratio] {
            // The clamp changes no shift, and only makes its bounds tight.
            let [loose, tight] = [shift.clone(), shift.clamp(-99.0, 99.0)]
                .map(|shift| source.displace(shift, 0.0, 0.0).compile().unwrap());
            for origin in [-4.0, 1000.0] {
                let region = Region3::new([origin; 3], [16; 3], 1.0);
                assert_same_bits(&values(&loose, region), &values(&tight, region), index);
                let terrain = Terrain::new().height(origin as f32 + 8.0);
                let [loose, tight] = [&loose, &tight].map(|it| it.terrain(&terrain, region));
                assert!(loose.unwrap() == tight.unwrap(), "source {index}");
            }
        }
    }
}

#[test]
fn a_position_that_leaves_the_world_has_one_value_within_the_bounds() {
    let wild = (Noise::value().frequency(0.2) * 80.0).exp() * Noise::value().seed(1);
    for (index, source) in sources().into_iter().enumerate() {
        let stack = source.displace(&wild, -&wild, Noise::value() * 1e30).compile().unwrap();
        for region in [0, 1_000_000].map(|far| Region3::chunk([far; 3], 16, 1.0)) {
            let expected = values(&scalar(&stack), region);
            let bounds = stack.bounds_in(region).unwrap();
            assert!(expected.iter().all(|value| bounds.contains(value)), "{index}: {bounds:?}");
            let terrain = Terrain::new().vertical_scale(0.0);
            let whole = scalar(&stack).terrain(&terrain.clone().culling(false), region).unwrap();
            for stack in on_each_simd(&stack) {
                assert_same_bits(&values(&stack, region), &expected, index);
                assert_eq!(stack.sample(region.origin().unwrap()).unwrap(), expected[0]);
                assert!(stack.terrain(&terrain, region).unwrap() == whole, "source {index}");
            }
        }
    }
}

#[test]
fn a_constant_displacement_is_held_unless_it_is_part_of_the_position() {
    let region = Region3::chunk([0; 3], 4, 1.0);
    let moved = |source: Node| source.displace(0.0, 0.0, 1e30).compile().unwrap();
    let held = moved(Noise::perlin().into());
    assert!(values(&held, region).iter().all(|value| held.bounds().contains(value)));

    let lite = moved(FastNoiseLite::new(Basis::Perlin).into());
    let error = lite.fill(&mut [0.0; 64], region).unwrap_err().to_string();
    assert!(error.contains("fastnoise_lite") && error.contains("e28"), "{error}");
}
