//! Functions of values, and fractals of any node, against their formulas.

use approx::{abs_diff_eq, relative_eq};
use noiseloom::prelude::*;

use crate::support::*;

/// From -3 to 3 in 64ths, along x.
fn line() -> Region2 {
    Region2::new([-3.0, 0.0], [385, 1], 1.0 / 64.0)
}

#[track_caller]
fn assert_follows(node: Node, formula: impl Fn(f64) -> f64) {
    let stack = node.compile().unwrap();
    let bounds = stack.bounds_in(line()).unwrap();
    for (position, value) in line().positions().unwrap().zip(values(&stack, line())) {
        let (x, expected) = (position.to_f64()[0], formula(position.to_f64()[0]));
        assert!(
            relative_eq!(f64::from(value), expected, epsilon = 3e-6, max_relative = 3e-6),
            "{value} and not {expected} at {x}"
        );
        assert!(bounds.contains(&value), "{value} is outside {bounds:?}");
    }
}

fn smoothstep(low: f64, high: f64, value: f64) -> f64 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[test]
fn each_function_follows_its_formula() {
    assert_follows(x().sin(), f64::sin);
    assert_follows((x() * 64.0).cos(), |x| (x * 64.0).cos());
    assert_follows(x().exp(), f64::exp);
    assert_follows(x().log(), |x| x.max(2f64.powi(-100)).ln());
    assert_follows(x().modulo(0.75), |x| x.rem_euclid(0.75));
    assert_follows(x().modulo(-0.75), |x| -(-x).rem_euclid(0.75));
    assert_follows(x().remap([-1.0, 1.0], [10.0, 0.0]), |x| 5.0 - 5.0 * x);
    assert_follows(x().smoothstep(-1.0, 2.0), |x| smoothstep(-1.0, 2.0, x));
    assert_follows(x().smoothstep(2.0, -1.0), |x| smoothstep(2.0, -1.0, x));
    let rounding = |x: f64| (2.0 - (x - 0.5).abs()).max(0.0).powi(2) / 8.0;
    assert_follows(x().smooth_min(0.5, 2.0), |x| x.min(0.5) - rounding(x));
    assert_follows(x().smooth_max(0.5, 2.0), |x| x.max(0.5) + rounding(x));
    assert_follows(x().terrace(0.5, 0.0), |x| (x * 2.0).floor() / 2.0);
    assert_follows(x().terrace(1.0, 0.25), |x| x.floor() + smoothstep(0.75, 1.0, x - x.floor()));
    assert_follows(x().soft_select(4.0, -2.0, 1.0), |x| -2.0 + 6.0 * smoothstep(-0.5, 0.5, x));
    for exponent in [0.0, 1.0, 2.0, 7.0, -3.0, 0.5, 2.2] {
        let power = |x: f64| Some(x.powf(exponent)).filter(|it| it.is_finite()).unwrap_or(0.0);
        assert_follows(x().power(exponent), power);
        assert_follows(x().power(Param::new("exponent", exponent as f32, -9.0..=9.0)), power);
    }
}

#[test]
fn a_width_of_zero_gives_the_sharp_function() {
    assert_follows(x().smoothstep(1.0, 1.0), |x| f64::from(x > 1.0));
    assert_follows(x().smooth_min(0.5, 0.0), |x| x.min(0.5));
    assert_follows(x().smooth_max(0.5, -1.0), |x| x.max(0.5));
    assert_follows(x().soft_select(4.0, -2.0, 0.0), |x| if x > 0.0 { 4.0 } else { -2.0 });
    assert_follows(x().terrace(0.0, 0.5), |x| x);
    assert_follows(x().modulo(0.0), |_| 0.0);
    assert_follows(x().remap([1.0, 1.0], [2.0, 3.0]), |_| 2.0);
}

#[test]
fn a_curve_meets_its_points_smoothly_and_never_overshoots() {
    let points = [[-2.0, 1.0], [-1.0, -0.3], [-0.75, -0.3], [0.0, 0.1], [0.125, 4.0], [2.5, 4.5]];
    let stack = x().curve(points).compile().unwrap();
    assert_eq!(stack.bounds(), -0.3..=4.5);
    let (curve, at) = (values(&stack, line()), |x: f64| ((x + 3.0) * 64.0) as usize);
    assert_eq!([curve[0], curve[384]], [1.0, 4.5]);
    for pair in points.windows(2) {
        let part = &curve[at(pair[0][0])..=at(pair[1][0])];
        assert_eq!([part[0], part[part.len() - 1]], [pair[0][1] as f32, pair[1][1] as f32]);
        assert!(part.is_sorted() || part.iter().rev().is_sorted(), "{part:?}");
    }
    let slope = x().curve(points).gradient(Axis::X).compile().unwrap();
    for [x, _] in &points[1..5] {
        let [before, after] = [-1e-5, 1e-5].map(|by| slope.sample([x + by, 0.0]).unwrap());
        assert!((before - after).abs() < 0.05, "a crease at {x}");
    }
}

#[test]
fn a_bad_curve_is_refused() {
    let message =
        |points: &[[f64; 2]]| x().curve(points.to_vec()).compile().unwrap_err().to_string();
    assert!(message(&[[0.0, 1.0]]).contains("from 2 to 256 points"));
    assert!(message(&[[0.0, 1.0], [0.0, 2.0]]).contains("rising"));
    assert!(message(&[[0.0, 1.0], [1.0, f64::NAN]]).contains("finite"));
}

#[test]
fn shaped_noise_has_tight_bounds_and_image_ranges() {
    let noise = Noise::perlin();
    let unit = noise * 0.5 + 0.5;
    for (node, [low, high]) in [
        (noise.remap([-1.0, 1.0], [10.0, 20.0]), [10.0, 20.0]),
        (noise.smoothstep(-0.2, 0.2), [0.0, 1.0]),
        (noise.smooth_min(noise.seed(1), 0.4), [-1.1, 1.0]),
        (noise.power(2.0), [0.0, 1.0]),
        (noise.power(3.0), [-1.0, 1.0]),
        (unit.power(2.2), [0.0, 1.0]),
        (noise.exp(), [0.367_879, std::f32::consts::E]),
        ((noise + 2.0).log(), [0.0, 1.098_6]),
        ((noise * 9.0).sin(), [-1.0, 1.0]),
        (noise.modulo(0.3), [0.0, 0.3]),
        (noise.soft_select(2.0, 5.0, 0.5), [2.0, 5.0]),
        (noise.fractal_sum(Octaves::new(Fractal::Ridged, 4)), [-1.0, 1.0]),
    ] {
        let stack = (&node).compile().unwrap();
        for range in [stack.bounds(), stack.image_range()] {
            assert!(
                (range.start() - low).abs() < 1e-4 && (range.end() - high).abs() < 1e-4,
                "{node:?}: {range:?}"
            );
        }
    }
}

/// The sum of octaves with gain 0.5, by the table in the manual.
fn fractal(fractal: Fractal, strength: f64, octaves: &[f64]) -> f64 {
    let scale = 0.5 / (1.0 - 0.5f64.powi(octaves.len() as i32));
    let (mut sum, mut weight, mut amplitude) = (0.0, 1.0f64, scale);
    for &n in octaves {
        let w = match fractal {
            Fractal::Ridged => 1.0 - n.abs(),
            Fractal::Billow => n.abs(),
            Fractal::PingPong => 1.0 - (((n + 1.0) * 2.0).rem_euclid(2.0) - 1.0).abs(),
            _ => (n + 1.0) / 2.0,
        };
        sum += (2.0 * w - 1.0) * amplitude * weight;
        let damping =
            if fractal == Fractal::Hybrid { 2.0 * w } else { 1.0 - strength + strength * w };
        (weight, amplitude) = ((weight * damping).min(1.0), amplitude / 2.0);
    }
    sum
}

#[test]
fn a_fractal_of_any_node_sums_its_scaled_octaves() {
    for kind in [Fractal::Fbm, Fractal::Ridged, Fractal::Billow, Fractal::PingPong, Fractal::Hybrid]
    {
        for strength in [0.0, 0.6] {
            let sum = x().sin().fractal_sum(Octaves::new(kind, 3).weighted_strength(strength));
            let stack = sum.compile().unwrap();
            for (position, value) in line().positions().unwrap().zip(values(&stack, line())) {
                let octaves = [1.0, 2.0, 4.0].map(|ratio| (position.to_f64()[0] * ratio).sin());
                assert!(
                    abs_diff_eq!(
                        f64::from(value),
                        fractal(kind, strength, &octaves),
                        epsilon = 1e-5
                    ),
                    "{kind} {strength}"
                );
            }
        }
    }
}

#[test]
fn the_octaves_of_a_node_have_seeds_of_their_own() {
    let (noise, region) = (Noise::perlin().frequency(0.3), Region2::new([0.0; 2], [200; 2], 1.0));
    let (once, mut sum) = (values(&noise.compile().unwrap(), region), Node::from(noise));
    // Each nesting doubles the unrelated fields, of which the first is the source.
    for fields in [2.0f64, 4.0, 8.0] {
        sum = sum.fractal_sum(Octaves::new(Fractal::Fbm, 2).lacunarity(1.0).gain(1.0));
        let found = correlation(&once, &values(&(&sum).compile().unwrap(), region));
        assert!((found - fields.sqrt().recip()).abs() < 0.03, "{fields}: {found}");
    }
}

#[test]
fn a_progressive_warp_reads_each_octave_where_the_last_has_moved_to() {
    let (field, region) = (Noise::perlin().frequency(0.02), Region2::new([0.0; 2], [60; 2], 3.0));
    let moved = |node: Node| values(&node.compile().unwrap(), region);
    let warp = Warp::DEFAULT;
    assert_same_bits(
        &moved(x().warp_progressive(warp, field.fbm(1))),
        &moved(x().warp_fractal(warp, field.fbm(1))),
        "one octave",
    );

    // With gain 0 only the first octave moves anything, and with a huge one only the second.
    let only =
        |gain: f64, axis: Node| (axis.warp_fractal(warp, field.fbm(2).gain(gain)) - axis) * 0.5;
    let second = x().displace(only(1e30, x()), only(1e30, y()), 0.0);
    let expected = moved(second.displace(only(0.0, x()), only(0.0, y()), 0.0));
    let [progressive, independent] = [
        x().warp_progressive(warp, field.fbm(2).gain(1.0)),
        x().warp_fractal(warp, field.fbm(2).gain(1.0)),
    ]
    .map(moved);
    let worst =
        |found: &[f32]| found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(worst(&progressive) < 1e-3 && worst(&independent) > 5.0);
}

#[test]
fn the_remainder_of_an_exact_coordinate_is_exact_far_out() {
    for divisor in [3.0, 7.0, -5.0, 2.5, 1000.0, 0.1f32] {
        let stack = (x() % divisor).compile().unwrap();
        for origin in [67_108_864.0, -67_108_864.0, 2e9, 1e6] {
            let exact = |index| {
                let (at, divisor) = (origin + 128.0 * f64::from(index), f64::from(divisor));
                let rest = at % divisor;
                (if rest * divisor < 0.0 { rest + divisor } else { rest }) as f32 + 0.0
            };
            let expected = Vec::from_iter((0..40).map(exact));
            for stack in on_each_simd(&stack).chain([scalar(&stack)]) {
                let found = values(&stack, Region2::new([origin, 0.0], [40, 1], 128.0));
                assert_same_bits(&found, &expected, (divisor, origin));
                assert_eq!(stack.sample([origin, 0.0]).unwrap(), expected[0]);
            }
        }
    }
}
