//! Analytic gradients against finite differences.

use approx::abs_diff_eq;
use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom_graph::Keyword;

use crate::oracle;
use crate::support::*;

/// Checks the gradient at random points around `centre`, except where the two one-sided differences
/// disagree, which is at a crease or a step.
#[track_caller]
fn assert_matches_differences(node: Node, centre: f64, lod: Lod) {
    const STEP: f64 = 1.0 / 32.0;
    let stack = (&node).compile().unwrap().with_seed(4).with_lod(lod);
    let with_gradient = stack.value_and_gradient().unwrap();
    let mut random = Random::new(3);
    let points: Vec<[f64; 3]> =
        (0..300).map(|_| random.vector(centre - 200.0..centre + 200.0)).collect();
    let found = guarded(&with_gradient, points.len(), |into| {
        with_gradient.fill_points_outputs(into, &points)
    })
    .unwrap();
    let typical =
        found[1..].iter().map(|slopes| deviation(slopes) + mean(slopes).abs()).fold(1e-9, f64::max);
    let mut checked = 0;
    for (index, point) in points.iter().enumerate() {
        assert_eq!(found[0][index], stack.sample(*point).unwrap());
        for axis in 0..3 {
            let [before, here, after] = [-STEP, 0.0, STEP].map(|by| {
                let mut point = *point;
                point[axis] += by;
                f64::from(stack.sample(point).unwrap()) / STEP
            });
            if (before + after - 2.0 * here).abs() < 0.03 * typical {
                let (slope, expected) = (f64::from(found[1 + axis][index]), (after - before) / 2.0);
                assert!(
                    abs_diff_eq!(slope, expected, epsilon = 0.03 * typical),
                    "{node:?} at {point:?}: {slope} and not {expected}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 700, "{node:?}: only {checked} slopes were smooth");
}

/// Checks the gradient of warped noise against differences of the `f64` oracle.
fn assert_matches_oracle<const D: usize>(noise: Noise)
where
    [f64; D]: noiseloom::Point,
{
    const STEP: f64 = 1e-3;
    let warp = Warp::SUBTLE.basis(Basis::Perlin);
    let stack = noise.warp(warp).compile().unwrap().with_seed(6).value_and_gradient().unwrap();
    let truth = |point: [f64; D]| oracle::noise(&noise, 6, &oracle::warped(&warp, 6, &point));
    let mut random = Random::new(5);
    let points: Vec<[f64; D]> =
        (0..24).map(|_| std::array::from_fn(|_| random.between(-600.0..600.0))).collect();
    let found =
        guarded(&stack, points.len(), |into| stack.fill_points_outputs(into, &points)).unwrap();
    let mut checked = 0;
    for (index, axis) in (0..points.len()).flat_map(|index| (0..D).map(move |axis| (index, axis))) {
        let [before, here, after] = [-STEP, 0.0, STEP].map(|by| {
            let mut point = points[index];
            point[axis] += by;
            truth(point) / STEP
        });
        if (before + after - 2.0 * here).abs() < 2e-4 {
            let (slope, expected) = (f64::from(found[1 + axis][index]), (after - before) / 2.0);
            assert!(
                abs_diff_eq!(slope, expected, epsilon = 2e-4),
                "{noise:?} in {D}D: {slope} and not {expected}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 22 * D, "{noise:?}: only {checked} slopes were smooth");
}

#[test]
fn the_gradient_of_every_basis_and_fractal_matches_the_oracle() {
    let bases = Basis::ALL
        .iter()
        .map(|&basis| Noise::new(basis).fbm(2).rotation(Rotation::ImproveXzPlanes));
    let fractals = Fractal::ALL.iter().flat_map(|&fractal| {
        [0.0, 0.7].map(|it| Noise::perlin().fractal(fractal).weighted_strength(it))
    });
    let cells = Metric::ALL.iter().flat_map(|&metric| {
        Returns::ALL.iter().map(move |&it| Noise::cellular().metric(metric).returns(it))
    });
    for noise in bases.chain(fractals).chain(cells) {
        assert_matches_oracle::<2>(noise.frequency(0.02));
        assert_matches_oracle::<3>(noise.frequency(0.02));
    }
}

fn fields() -> (Noise, Noise) {
    (Noise::perlin().frequency(0.02), Noise::open_simplex2().frequency(0.008))
}

#[test]
fn the_chain_rule_holds_for_every_function() {
    let (a, b) = fields();
    for node in [
        -a + b * 2.0 - x() * 0.01,
        a * b * (y() * 0.01),
        a / (b + 2.0),
        a.abs() + (b + 1.5).sqrt(),
        (a * 3.0).sin() + (b * 3.0).cos(),
        a.exp() + (b + 2.0).log(),
        (a * 3.0).modulo(b * 0.3 + 1.0),
        a.min(b) - a.max(0.1) * 2.0,
        a.select(b, a * 2.0) + a.less(b) + (a * 2.0).floor(),
        a.clamp(-0.2, b + 1.0).lerp(b, a),
        a.remap([-1.0, 1.0], [constant(0.0), b + 2.0]) + a.smoothstep(-0.5, 0.5),
        a.smooth_min(b, 0.5) + a.smooth_max(b, 0.3) * 2.0,
        a.terrace(0.5, 0.8) + b.curve([[-1.0, 0.0], [0.0, 0.2], [1.0, 2.0]]),
        (a + 1.5).power(b) + a.power(3.0),
        a.soft_select(b, -b, 0.8),
    ] {
        assert_matches_differences(node, 0.0, Lod::Off);
    }
}

#[test]
fn gradients_pass_through_transforms_and_warps_near_and_far() {
    let (a, b) = fields();
    for node in [
        a.translate([5.0, 6.0, 7.0]).scale([0.5, -0.7, 0.0]).rotate([1.0, 2.0, 3.0], 37.0),
        a.on_xz() * b.on(Plane::Xy),
        a.fbm(2).warp_double(Warp::DEFAULT, Warp::SUBTLE),
        a.scale([0.5; 3]).displace(b * 30.0, 0.0, a.on_xz() * 9.0).rotate([0.0, 1.0, 0.0], 20.0),
        a.warp_progressive(Warp::SUBTLE, b.fbm(2)),
        (a * b).fractal_sum(Octaves::new(Fractal::Hybrid, 2)),
        a.fbm(2).warp(Warp::SUBTLE.basis(Basis::Value)).tile([130.0, 70.0, 0.0]),
        b + a.lookup(Noise::cellular()) + checkerboard(50.0) + White::new().frequency(0.02),
        Olsen::new().scale([0.3; 3]),
    ] {
        for centre in [0.0, 1e9 + 512.0] {
            assert_matches_differences(node.clone(), centre, Lod::Off);
        }
    }
}

#[test]
fn sources_have_gradients() {
    assert_matches_differences(distance([3.0, 4.0, 5.0], 20.0), 0.0, Lod::Off);
    assert_matches_differences(distance([-4e6, 3e6, 0.0], 5e6).warp(Warp::SUBTLE), 0.0, Lod::Off);
    assert_matches_differences((x() * y()).scale([0.1; 3]).warp(Warp::SUBTLE), 0.0, Lod::Off);
    for basis in [Basis::OpenSimplex2, Basis::Perlin, Basis::Value] {
        let noise = FastNoiseLite::new(basis).fractal(Fractal::Fbm).weighted_strength(0.5);
        assert_matches_differences(
            noise.rotation(Rotation::ImproveXzPlanes).warp(Warp::SUBTLE),
            0.0,
            Lod::Off,
        );
    }
}

#[test]
fn a_gradient_is_that_of_the_faded_field() {
    let (a, b) = fields();
    let layered =
        layers([Layer::new(b.ridged(4)), Layer::new(a).feature_size(30.0).blend(Blend::Multiply)]);
    assert_matches_differences(layered + Olsen::new(), 0.0, Lod::Spacing(10.0));
}

#[test]
fn a_gradient_node_is_moved_by_the_transforms_around_it_like_any_other() {
    let slope = fields().0.gradient(Axis::X);
    let (plain, scaled) = (
        (&slope).compile().unwrap(),
        slope.scale([2.0, 0.0, 1.0]).displace(3.0, 0.0, 0.0).compile().unwrap(),
    );
    let (found, expected) =
        (scaled.sample([10.0, 50.0, 7.0]).unwrap(), plain.sample([26.0, 0.0, 7.0]).unwrap());
    assert!((found - expected).abs() < 1e-6 && expected != 0.0);
}

#[test]
fn slope_and_normal_describe_the_ground() {
    let ground = x() * 0.75 + 3.0;
    let at = |node: Node| node.compile().unwrap().with_plane(Plane::Xz).sample([5.0, 6.0]).unwrap();
    assert_eq!(at((&ground + z()).slope()), 1.25);
    assert_eq!(
        [Axis::X, Axis::Y, Axis::Z].map(|axis| at(ground.normal(axis, Axis::Y))),
        [-0.6, 0.8, 0.0]
    );
    // In the plane xy, up is z.
    let flat = ground.normal(Axis::Z, Axis::Y).compile().unwrap().with_plane(Plane::Xy);
    assert_eq!(flat.sample([5.0, 6.0]).unwrap(), 0.8);
    // A crease has the slope of one of its sides, and a step has none.
    assert_eq!(
        [at((x() - 5.0).abs().gradient(Axis::X)), at(x().floor().gradient(Axis::X))],
        [1.0, 0.0]
    );
}

#[test]
fn a_second_derivative_is_refused_only_where_it_is_needed() {
    let (a, b) = fields();
    let message = (a * b.slope()).slope().named("outer").compile().unwrap_err().to_string();
    assert!(message.contains("\"outer\"") && message.contains("second derivatives"), "{message}");
    assert_matches_differences((b.slope() - 0.015).select(a, b), 0.0, Lod::Off);
    assert!(a.fbm(100).slope().compile().unwrap_err().to_string().contains("too fine"));
}

#[test]
fn a_stack_with_its_gradient_keeps_its_settings() {
    let stack =
        (x() * Param::new("dx", 1.0, 0.0..=9.0)).compile().unwrap().with_param("dx", 4.0).unwrap();
    let with_gradient = stack.value_and_gradient().unwrap();
    assert_eq!(Vec::from_iter(with_gradient.output_names()), ["value", "dx_", "dy", "dz"]);
    assert_eq!(
        outputs(&with_gradient, Region2::new([2.0, 0.0], [1, 1], 1.0)),
        [[8.0], [4.0], [0.0], [0.0]]
    );
}
