//! The exported compute shader, run as `docs/shaders.md` says and with nothing else of ours.

use noiseloom::prelude::*;

use crate::lab::Lab;
use crate::support::*;

const FIRST: u32 = 3;

fn assert_has_cpu_bits<const D: usize>(stack: &Stack, origin: [f64; D], size: [u32; D], step: f64) {
    let (lab, words) = (Lab::new(), stack.to_spirv::<D>().unwrap());
    let mut constants = [0u32; 16];
    let [width, height, depth] = [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1));
    for axis in 0..D {
        for (at, number) in [(2 * axis, origin[axis]), (6 + 2 * axis, step)] {
            let fixed = (number * 2f64.powi(32)).round() as i64;
            (constants[at], constants[at + 1]) = (fixed as u32, (fixed >> 32) as u32);
        }
    }
    constants[12..].copy_from_slice(&[width, height, depth, FIRST]);

    let lod = if stack.lod() == Lod::Auto { Lod::Off } else { stack.lod() };
    let expected = cpu_bits(stack, &[noiseloom::Region::new(origin, size, step).with_lod(lod)]);
    let buffer = lab.buffer(expected.len() as u64 + 9);
    lab.dispatch(&words, &buffer, constants, [width.div_ceil(16), height.div_ceil(8), depth]);
    let expected = guarded(buffer.len(), [(u64::from(FIRST) * 4, expected)]);
    assert_same_words(&buffer.read().unwrap(), &expected, stack);
}

#[test]
fn a_volume_has_the_bits_of_the_cpu_with_the_settings_of_the_export() {
    let stack = small_stack().with_seed(77).with_param("rough", 0.9).unwrap();
    for lod in [Lod::Auto, Lod::Spacing(5.0)] {
        assert_has_cpu_bits(&stack.with_lod(lod), [FAR_EDGE - 9.0, -520.3, 0.1], [19, 11, 5], 1.3);
    }
}

#[test]
fn each_plane_has_the_bits_of_the_cpu() {
    let stack = (Olsen::new().iterations(2) + x() + y() * 0.5 - z() * 0.25).compile().unwrap();
    for plane in [Plane::Xy, Plane::Xz, Plane::Yz] {
        assert_has_cpu_bits(&stack.with_plane(plane), [-7.5, 500.0], [33, 17], 0.7);
    }
}

#[test]
fn a_stack_without_noise_or_parameters_exports() {
    assert_has_cpu_bits(&constant(2.5).compile().unwrap(), [0.0; 3], [1; 3], 1.0);
}
