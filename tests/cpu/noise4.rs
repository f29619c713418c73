//! Noise in four dimensions.

use noiseloom::prelude::*;

use crate::support::*;

const BASES: [Basis; 3] = [Basis::OpenSimplex2, Basis::Perlin, Basis::Value];

fn time() -> Param {
    Param::new("time", 0.0, -1e6..=1e6)
}

fn volume_at(stack: &Stack, origin: f64, time: f32) -> Vec<f32> {
    values(&stack.with_param("time", time).unwrap(), Region3::new([origin; 3], [36; 3], 73.0))
}

#[test]
fn it_has_the_contrast_of_3d_noise_everywhere_and_drifts_with_the_fourth_coordinate() {
    for basis in BASES {
        let stack = Noise::new(basis).with_w(time()).compile().unwrap();
        assert_eq!(stack.bounds(), -1.0..=1.0);
        let solid = (Noise::new(basis) + time() * 0.0).compile().unwrap();
        let expected = deviation(&volume_at(&solid, 0.0, 0.0));
        for (origin, time) in [(0.0, 0.0), (FAR_EDGE, 12_345.0)] {
            let [now, soon, later] =
                [0.0, 2.0, 300.0].map(|wait| volume_at(&stack, origin, time + wait));
            assert!(
                mean(&now).abs() < 0.02 && (deviation(&now) / expected - 1.0).abs() < 0.2,
                "{basis}"
            );
            assert!((0.95..1.0).contains(&correlation(&now, &soon)), "{basis}");
            assert!(correlation(&now, &later).abs() < 0.05, "{basis}");
            assert!(
                correlation(&now, &volume_at(&stack.with_seed(1), origin, time)).abs() < 0.05,
                "{basis}"
            );
        }
        let moving = Noise::new(basis).fbm(2).with_w(x() * 0.7 - z()).compile().unwrap();
        assert_gradient(&moving, &points_around([0.0; 3], 900.0, 200), 0.125, 3e-4);
    }
}

#[test]
fn a_loop_repeats_exactly_and_has_no_seam() {
    for basis in BASES {
        let stack = Noise::new(basis).fbm(3).looping(time(), 250.0).compile().unwrap();
        let [start, end, before, half] =
            [0.0, 250.0, 249.999, 125.0].map(|time| volume_at(&stack, 0.0, time));
        assert_same_bits(&start, &end, basis);
        assert!(start.iter().zip(&before).all(|(a, b)| (a - b).abs() < 1e-3), "{basis}");
        assert!(correlation(&start, &half) < 0.5, "{basis}");
    }
}

#[test]
fn its_octaves_fade_to_their_mean() {
    for noise in [Noise::perlin().fbm(4), Noise::open_simplex2().ridged(4)] {
        let stack = noise.with_w(time()).compile().unwrap();
        let [full, gone] =
            [Lod::Off, Lod::Spacing(500.0)].map(|lod| volume_at(&stack.with_lod(lod), 0.0, 5.0));
        assert!(
            gone.iter().all(|&value| value == gone[0]) && (mean(&full) - mean(&gone)).abs() < 0.04
        );
    }
}

#[test]
fn what_four_dimensions_cannot_do_is_refused() {
    for (node, cause) in [
        (
            Noise::cellular().with_w(0.0),
            "`basis` must be open_simplex2, perlin or value, not cellular",
        ),
        (Noise::perlin().with_w(0.0).tile([64.0; 3]), "it cannot be tiled"),
    ] {
        let message = refusal(node);
        assert!(message.contains(cause), "{message}");
    }
}
