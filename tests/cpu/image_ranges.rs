//! The range of an integer image holds the values, and they fill it.

use noiseloom::Error;
use noiseloom::prelude::*;

use crate::support::values;

const A: Noise = Noise::open_simplex2();
const B: Noise = A.seed(1);

#[test]
fn a_range_that_would_be_flat_or_clipped_gives_way_to_one_that_fits() {
    let (step, centred) = (Param::new("step", 0.25, 0.0..=0.5), A - 0.2);
    for (row, (node, [low, high])) in [
        ((-A * A * 8.0).exp(), [0.000_335, 1.0]),
        ((-8.0 * A * A).exp(), [0.000_335, 1.0]),
        ((-(A * A + B * B) / 0.1).exp(), [0.0, 1.0]),
        ((A * B * -50.0 * A * B).exp(), [0.0, 1.0]),
        ((-(A - 0.2) * centred * 20.0).exp(), [0.0, 1.0]),
        ((-A.on_xz() * A.on_xz() / 0.05).exp(), [0.0, 1.0]),
        (1.0 / (1.0 + A * A * 9.0), [0.1, 1.0]),
        ((-(x() * x()) * 0.001).exp(), [0.0, 1.0]),
        ((1.0 / A.abs()).min(10.0), [0.0, 10.0]),
        ((A + y()).on_xz(), [-1.0, 1.0]),
        (A + A.gradient(Axis::Y).on_xz(), [-1.0, 1.0]),
        (A.terrace(0.0, 0.0), [-1.0, 1.0]),
        (A.terrace(0.0, 0.0) + B, [-2.0, 2.0]),
        (A.terrace(step, 0.0), [-1.5, 1.5]),
        (A.remap([1.0, 1.0], [3.0, 4.0]) + B, [2.0, 4.0]),
        (A / 0.0 + B, [-1.0, 1.0]),
        (x() * 0.01 - (x() * 0.01).floor(), [0.0, 1.0]),
        (A.abs() % 100.0, [0.0, 1.0]),
        (constant(1.0).select(A, x()), [-1.0, 1.0]),
    ]
    .into_iter()
    .enumerate()
    {
        let stack = node.compile().unwrap();
        let range = stack.try_image_range().unwrap();
        let is_near = (range.start() - low).abs() < 1e-5 && (range.end() - high).abs() < 1e-5;
        assert!(is_near && range == stack.image_range(), "row {row}: {range:?}");

        let samples = values(&stack, Region3::new([-400.0; 3], [32; 3], 25.0));
        let least = samples.iter().copied().fold(f32::MAX, f32::min);
        let most = samples.iter().copied().fold(f32::MIN, f32::max);
        let is_held = least > low - 1e-5 && most < high + 1e-5;
        assert!(is_held && most - least > (high - low) / 2.0, "row {row}: {least} to {most}");
    }
}

#[test]
fn a_usable_range_stays_although_a_tighter_one_is_known() {
    for (node, range) in [
        (A * A, -1.0..=1.0),
        (A - A, -2.0..=2.0),
        (constant(7.0), 7.0..=7.0),
        (x().clamp(0.0, 1e12), 0.0..=2_147_483_648.0),
        (A / (B.abs() + 1.0 / 128.0), -128.0..=128.0),
    ] {
        assert_eq!(node.compile().unwrap().try_image_range().unwrap(), range);
    }
}

#[test]
fn values_without_a_bound_have_no_range_unless_one_is_declared() {
    let [u, v] = [A.seed(2), A.seed(3)].map(|noise| noise.abs() + 0.001);
    for node in [
        A / B,
        A * 40.0 - y(),
        x() * 0.001,
        A.lerp(B, x() * 0.01),
        x().remap([0.0, 500.0], [0.0, 1.0]),
        (A + y()).on(Plane::Xy),
        distance([0.0; 3], 0.0).sqrt(),
        A.slope(),
        A.gradient(Axis::X),
        A.power(-1.0),
        A / (A.abs() + 0.001),
        (A * &u + B * &v) / (u + v),
    ] {
        let stack = (&node).compile().unwrap();
        let refusal = stack.try_image_range();
        assert!(matches!(refusal, Err(Error::NoImageRange { .. })), "{node:?}: {refusal:?}");
        assert_eq!(stack.declared_range(), None);

        let stack = Graph::builder().output_with_range("v", node, 1.0..=2.0).compile().unwrap();
        assert_eq!(stack.declared_range(), Some(1.0..=2.0));
        assert_eq!(stack.try_image_range().unwrap(), 1.0..=2.0);
    }
}
