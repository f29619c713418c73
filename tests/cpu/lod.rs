//! Level of detail.

use approx::abs_diff_eq;
use noiseloom::prelude::*;
use noiseloom_graph::Keyword;

use crate::support::*;

fn at_spacing(node: impl Into<Node>, spacing: f64) -> Vec<f32> {
    let stack = node.into().compile().unwrap().with_lod(Lod::Spacing(spacing));
    values(&stack, Region3::new([0.0; 3], [40, 30, 30], 173.3))
}

#[test]
fn without_lod_coarse_steps_hit_the_same_values() {
    let stack = example("world").with_lod(Lod::Off);
    let fine = values(&stack, Region3::new([-16.0; 3], [33; 3], 1.0));
    for step in [2usize, 4, 8, 16, 32] {
        let side = 32 / step + 1;
        let place = |index| index % side + 33 * (index / side % side + 33 * (index / side / side));
        let expected =
            Vec::from_iter((0..side * side * side).map(|index| fine[step * place(index)]));
        let coarse = Region3::new([-16.0; 3], [side as u32; 3], step as f64);
        assert_same_bits(&values(&stack, coarse), &expected, step);
    }
}

#[test]
fn an_octave_fades_between_four_and_two_samples_per_wavelength() {
    let noise = Noise::perlin().frequency(0.01);
    let full = at_spacing(noise, 0.0);
    assert_same_bits(&at_spacing(noise, 25.0), &full, "still whole");
    assert_same_bits(&at_spacing(noise.lod(false), 1e6), &full, "opted out");
    assert!(at_spacing(noise, 50.0).iter().all(|&value| value == 0.0));
    assert!(at_spacing(noise, 40.0).iter().zip(&full).all(|(faded, full)| abs_diff_eq!(
        *faded,
        full * 0.25,
        epsilon = 1e-6
    )));
    assert!(
        at_spacing(noise.scale([1.0, -4.0, 0.5]).rotate([1.0; 3], 50.0), 12.501)
            .iter()
            .all(|&value| value == 0.0)
    );

    let strict =
        Graph::builder().output("value", noise).nyquist(5.0).lod(Lod::Auto).compile().unwrap();
    assert_eq!(values(&strict, Region2::with_steps([3.0; 2], [1, 1], [90.0, 20.0])), [0.0]);
    assert_ne!(values(&strict, Region2::with_steps([3.0; 2], [1, 1], [90.0, 19.0])), [0.0]);
    assert_eq!(
        strict.sample([3.0; 2]).unwrap(),
        strict.with_lod(Lod::Off).sample([3.0; 2]).unwrap()
    );
}

#[test]
fn values_are_continuous_in_the_spacing_and_keep_their_mean() {
    for (&basis, &fractal) in
        Basis::ALL.iter().flat_map(|basis| Fractal::ALL.iter().map(move |fractal| (basis, fractal)))
    {
        let plain = Noise::new(basis).fractal(fractal).octaves(4).frequency(0.02);
        let weighted = plain.weighted_strength(0.8).ping_pong_strength(1.4);
        for node in [
            plain.into(),
            weighted.into(),
            weighted.on(Plane::Xy).scale([0.93; 3]).displace(z() * 7.0, 0.0, 0.0),
            plain.lacunarity(0.5).into(),
        ] {
            let node: Node = node;
            let full = mean(&at_spacing(&node, 0.0));
            for spacing in [1.5625, 3.125, 4.0, 6.25, 12.5, 20.0, 25.0, 50.0, 100.0, 200.0] {
                let (before, after) =
                    (at_spacing(&node, spacing * 0.999), at_spacing(&node, spacing * 1.001));
                assert!(
                    before.iter().zip(&after).all(|(before, after)| (before - after).abs() < 0.012),
                    "{basis} {fractal} pops at {spacing}"
                );
                assert!(
                    (mean(&after) - full).abs() < 0.015,
                    "{basis} {fractal}: {} at {spacing}, not {full}",
                    mean(&after)
                );
            }
            assert_eq!(deviation(&at_spacing(&node, 500.0)), 0.0);
        }
    }
}

#[test]
fn a_layer_fades_to_its_source_with_every_octave_absent() {
    let source = Noise::open_simplex2().frequency(0.001).ridged(2) * 3.0;
    let layered = layers([Layer::new(&source).feature_size(40.0).offset(1.0)]);
    let (full, flat) = (at_spacing(&source + 1.0, 0.0), at_spacing(&source + 1.0, 1e9));
    assert_same_bits(&at_spacing(&layered, 10.0), &full, "present");
    assert_same_bits(&at_spacing(&layered, 20.0), &flat, "absent");
    assert!(at_spacing(&layered, 16.0).iter().zip(&full).all(|(faded, full)| abs_diff_eq!(
        *faded,
        flat[0] * 0.75 + full * 0.25,
        epsilon = 1e-5
    )));
    let text = layered
        .compile()
        .unwrap()
        .explain(Region2::chunk([0; 2], 4, 20.0).with_lod(Lod::Auto))
        .unwrap();
    assert!(
        text.contains("0 of 2 octaves active") && text.contains("layer 1: 0% present"),
        "{text}"
    );
}

#[test]
fn a_folded_fractal_node_keeps_its_mean_at_every_spacing() {
    let (noise, perlin) =
        (Noise::open_simplex2().frequency(0.004), Noise::perlin().frequency(0.004));
    let faint = layers([Layer::new(perlin).feature_size(200.0)]);
    // The distribution of the first two is known, so only those fade.
    let sources: [(Node, bool); 7] = [
        (noise.into(), true),
        (Noise::value().frequency(0.004).on_xz(), true),
        (perlin.fbm(3).into(), false),
        (noise * 0.5 + 0.2, false),
        (faint, false),
        (Olsen::new().iterations(5).into(), false),
        (perlin.fractal_sum(Octaves::new(Fractal::Billow, 2)), false),
    ];
    for (index, (source, fades)) in sources.iter().enumerate() {
        for fractal in [Fractal::Ridged, Fractal::Billow, Fractal::PingPong] {
            for weighted in [0.0, 0.8] {
                let sum = source.fractal_sum(Octaves::new(fractal, 4).weighted_strength(weighted));
                let full = mean(&at_spacing(&sum, 0.0));
                let layered = layers([Layer::new(&sum).feature_size(300.0)]);
                for spacing in [10.0, 25.0, 50.0, 100.0, 128.0, 512.0, 1e6] {
                    for found in [&sum, &layered].map(|node| mean(&at_spacing(node, spacing))) {
                        let context = format!("{fractal} of source {index} at {spacing}");
                        assert!((found - full).abs() < 0.05, "{context}: {found}, not {full}");
                    }
                }
                assert_eq!(deviation(&at_spacing(&sum, 1e6)) == 0.0, *fades, "source {index}");
            }
        }
    }
}
