//! The grid paths on slices, turned lattices and wide steps, against the reference.

use noiseloom::Region;
use noiseloom::prelude::*;
use noiseloom::verify::Random;

use crate::support::*;

fn assert_is_reference<const D: usize>(stack: &Stack, region: Region<D>) {
    let expected = outputs(&scalar(stack), region);
    for stack in on_each_simd(stack) {
        assert_same_outputs(&stack, &outputs(&stack, region), &expected, (&stack, region));
    }
}

#[test]
fn noise_that_follows_the_axes_in_any_order_is_the_reference() {
    const SIZES: [[u32; 3]; 7] =
        [[67, 1, 70], [1, 70, 67], [70, 67, 1], [16, 20, 9], [5, 9, 70], [33, 2, 19], [1, 1, 200]];
    let time = Param::new("time", 3.7, -100.0..=100.0);
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let noise = Noise::new(random.pick(&[
            Basis::Perlin,
            Basis::Value,
            Basis::CubicValue,
            Basis::Cellular,
        ]))
        .frequency(random.pick(&[0.004, 0.03, 0.2]))
        .fractal(random.pick(&[Fractal::Fbm, Fractal::Fbm, Fractal::Ridged, Fractal::PingPong]))
        .octaves(3);
        let mut node = random.pick(&[noise.into(), noise.tile([50.0, 64.0, 90.0])]);
        for _ in 0..random.below(3) {
            let axis = random.pick(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
            node = node.rotate(axis, random.pick(&[90.0, -90.0, 180.0]));
        }
        let moved = node.displace(&time, -2.5, Node::from(&time) * 40.0);
        let node = random.pick(&[
            node.clone(),
            moved.clone(),
            &node - &moved,
            &moved + moved.gradient(Axis::Z),
            &node + noise.seed(1),
        ]);
        let stack = node.compile().unwrap();
        let (origin, step) =
            (random.pick(&[-3.5, 490.0, FAR_EDGE - 9.0]), random.pick(&[1.0, 0.37]));
        assert_is_reference(&stack, Region3::new([origin; 3], random.pick(&SIZES), step));
        assert_is_reference(
            &stack,
            Region2::new([origin; 2], random.pick(&[[67, 70], [1, 99]]), step),
        );
    }
}

#[test]
fn olsen_noise_at_wide_steps_is_the_reference() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let olsen = Olsen::new().iterations(random.pick(&[1, 4])).wrap([random.pick(&[0, 48]); 3]);
        let stack = random
            .pick(&[olsen.into(), olsen.scale([-1.0, 1.0, 1.0])])
            .compile()
            .unwrap()
            .with_lod(Lod::Off);
        let (origin, step) =
            (random.pick(&[0.0, -7.0, 2e9 + 1.0]), random.pick(&[1.5, 2.0, 2.0, 3.0, 4.0, 6.0]));
        assert_is_reference(
            &stack,
            Region2::new([origin; 2], random.pick(&[[70, 41], [1, 300]]), step),
        );
        assert_is_reference(
            &stack,
            Region3::new([origin; 3], random.pick(&[[35, 12, 9], [1, 40, 30]]), step),
        );
    }
}
