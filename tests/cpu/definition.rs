//! Each node computes what its documentation says.

use noiseloom::Error;
use noiseloom::prelude::*;
use noiseloom::verify::{Random, cases};
use noiseloom_graph::{Axes, Keyword};

use crate::oracle;
use crate::support::*;

const SEED: u64 = 77;

/// The largest difference between a node and `expected`, at random points within `reach` of `centre`.
fn worst_error(
    node: impl Into<Node>,
    dimensions: usize,
    centre: f64,
    reach: f64,
    expected: impl Fn(&[f64]) -> f64,
) -> f64 {
    let (stack, mut random) = (node.into().compile().unwrap().with_seed(SEED), Random::new(9));
    let errors = (0..1000).map(|_| {
        let p = random.vector(centre - reach..centre + reach);
        let actual = if dimensions == 2 { stack.sample([p[0], p[1]]) } else { stack.sample(p) };
        (f64::from(actual.unwrap()) - expected(&p[..dimensions])).abs()
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn every_basis_fractal_and_rotation_matches_the_oracle() {
    for (&basis, dimensions) in LATTICE_BASES.iter().flat_map(|basis| [(basis, 2), (basis, 3)]) {
        let plain = Noise::new(basis).frequency(0.03).seed(5);
        let fractals = Fractal::ALL.iter().flat_map(|&fractal| {
            [
                plain.fractal(fractal),
                plain
                    .fractal(fractal)
                    .weighted_strength(0.6)
                    .gain(1.2)
                    .lacunarity(1.4)
                    .ping_pong_strength(1.3),
            ]
        });
        for noise in fractals.chain(Rotation::ALL.iter().map(|&rotation| plain.rotation(rotation)))
        {
            let error =
                worst_error(noise, dimensions, 0.0, 100.0, |p| oracle::noise(&noise, SEED, p));
            assert!(error < 3e-5, "{error} for {dimensions}D {noise:?}");
        }
    }
}

#[test]
fn each_form_of_warp_matches_the_oracle() {
    let (source, by) = (Noise::perlin().fbm(2), Noise::value().frequency(0.004).ridged(3).seed(4));
    let (first, second) =
        (Warp::EXTREME.seed(1), Warp::SUBTLE.basis(Basis::Perlin).offsets([0.0, 7.7, -3.0]));
    let warp = |warp, p: &[f64]| oracle::warped(&warp, SEED, p);
    let at = |p: Vec<f64>| oracle::noise(&source, SEED, &p);
    for dimensions in [2, 3] {
        let errors = [
            worst_error(source.warp(first), dimensions, 0.0, 400.0, |p| at(warp(first, p))),
            worst_error(source.warp_double(first, second), dimensions, 0.0, 400.0, |p| {
                at(warp(second, &warp(first, p)))
            }),
            worst_error(source.warp_fractal(first, by), dimensions, 0.0, 400.0, |p| {
                at(oracle::warped_by(&first, by, SEED, p))
            }),
        ];
        assert!(errors.iter().all(|&error| error < 5e-5), "{errors:?} in {dimensions}D");
    }
}

#[test]
fn transforms_move_the_position_that_their_source_reads() {
    let noise = Noise::open_simplex2().fbm(2);
    let source = noise + x() * 0.001 + y() * 0.002 - z() * 0.003;
    let node = source
        .translate([5.0, -6.0, 7.0])
        .scale([2.0, 1.0, -0.5])
        .displace(y() * 0.25, 3.0, 0.0)
        .rotate([0.0, 0.0, 2.0], 30.0)
        .translate([100.0, 0.0, 0.5]);
    let error = worst_error(node, 3, 0.0, 300.0, |p| {
        let ((sin, cos), [x, y, z]) =
            (30f64.to_radians().sin_cos(), [p[0] + 100.0, p[1], p[2] + 0.5]);
        let (x, y) = (x * cos - y * sin, x * sin + y * cos);
        let q = [(x + y * 0.25) * 2.0 + 5.0, y + 3.0 - 6.0, z * -0.5 + 7.0];
        oracle::noise(&noise, SEED, &q) + q[0] * 0.001 + q[1] * 0.002 - q[2] * 0.003
    });
    assert!(error < 3e-5, "{error}");
}

#[test]
fn noise_far_out_is_as_precise_as_near_the_origin() {
    for (&basis, dimensions) in Basis::ALL.iter().flat_map(|basis| [(basis, 2), (basis, 3)]) {
        let noise = Noise::new(basis).frequency(0.003).fbm(8);
        let error = |centre: f64| {
            worst_error(noise.warp(Warp::DEFAULT), dimensions, centre, 512.0, |p| {
                oracle::noise(&noise, SEED, &oracle::warped(&Warp::DEFAULT, SEED, p))
            })
        };
        let near = error(0.0);
        assert!(near < 3e-5, "{near}");
        for centre in
            [2f64.powi(20) + 512.0, -2f64.powi(24) - 512.0, 2f64.powi(30) + 512.0, FAR_EDGE]
        {
            // Each is the largest of 1,000 random errors, which varies by about this factor.
            assert!(
                error(centre) < 1.6 * near,
                "{basis} {dimensions}D: {} at {centre}, {near} near",
                error(centre)
            );
        }
    }
}

#[test]
fn a_translation_at_the_root_moves_every_node_exactly() {
    let (offset, region) =
        ([1e9 + 0.25, -700.5, 511.75], Region3::new([-3.0, 1.0, -2.5], [9, 4, 3], 0.75));
    let moved = Region3::new([1e9 - 2.75, -699.5, 509.25], [9, 4, 3], 0.75);
    for case in cases().unwrap() {
        for name in case.stack.output_names() {
            let node = case.stack.graph().node(name).unwrap();
            let translated = with_data(node.translate(offset));
            assert_same_bits(
                &values(&translated, region),
                &values(&with_data(node), moved),
                (&case.name, name),
            );
        }
    }
}

#[test]
fn a_node_on_two_axes_has_the_bits_of_the_2d_node() {
    let volume = Region3::new([-9.0, 400.0, FAR_EDGE - 4.0], [9; 3], 1.5);
    for case in cases().unwrap() {
        for (name, &plane) in case
            .stack
            .output_names()
            .flat_map(|name| Plane::ALL.iter().map(move |plane| (name, plane)))
        {
            let node = case.stack.graph().node(name).unwrap();
            let (flat, restricted) =
                (with_data(&node).with_plane(plane), with_data(node.on(plane)));
            let in_plane = |p: [f64; 3]| {
                Axes::of(plane).iter().map(|axis| p[axis]).collect::<Vec<_>>().try_into().unwrap()
            };
            let points: Vec<[f64; 2]> =
                volume.positions().unwrap().map(|position| in_plane(position.to_f64())).collect();
            let mut expected = vec![0.0; points.len()];
            flat.fill_points(&mut expected, &points).unwrap();
            assert_same_bits(&values(&restricted, volume), &expected, (name, plane));
        }
    }
}

#[test]
fn the_default_plane_is_the_ground_only_for_heightmaps() -> Result<(), Error> {
    let noise = Noise::perlin();
    assert_eq!(noise.compile()?.plane(), Plane::Xy);
    assert_eq!(
        Graph::builder().output("a", noise.on_xz()).output("b", noise).compile()?.plane(),
        Plane::Xz
    );
    assert_eq!((noise.on_xz().warp(Warp::DEFAULT).on_xz() + x()).compile()?.plane(), Plane::Xz);
    assert_eq!((noise.on_xz() + y() * 0.0).compile()?.plane(), Plane::Xy);
    assert_eq!(
        (x() + y() * 10.0 + z() * 100.0).compile()?.with_plane(Plane::Yz).sample([1.0, 2.0])?,
        210.0
    );
    Ok(())
}

#[test]
fn a_warp_of_strength_zero_is_its_source() {
    let (source, region) =
        (Noise::perlin().fbm(3).rotate([1.0, 1.0, 0.0], 20.0), Region3::chunk([3, -1, 9], 8, 7.3));
    let warped = source.warp(Warp::DEFAULT.strength(0.0)).scale([1.1; 3]).compile().unwrap();
    assert_same_bits(
        &values(&warped, region),
        &values(&source.scale([1.1; 3]).compile().unwrap(), region),
        "warp",
    );
}

#[test]
fn arithmetic_is_total() {
    let (v, one) = (x(), y());
    let table: [(Node, [f32; 5]); 12] = [
        (&v / 0.0, [0.0; 5]),
        (1.0 / &v, [-0.4, -1.0, 0.0, 2.0, 0.4]),
        (v.sqrt(), [0.0, 0.0, 0.0, 0.5f32.sqrt(), 2.5f32.sqrt()]),
        (v.floor(), [-3.0, -1.0, 0.0, 0.0, 2.0]),
        ((&v * 1e-9).floor(), [-1.0, -1.0, 0.0, 0.0, 0.0]),
        ((&v * 1e-20 * 1e-20).floor(), [0.0; 5]),
        (-&v * &one, [2.5, 1.0, 0.0, -0.5, -2.5]),
        (&v * 3e38 * 2.0, [f32::MIN, f32::MIN, 0.0, 3e38, f32::MAX]),
        (v.select(7.0, 9.0), [9.0, 9.0, 9.0, 7.0, 7.0]),
        (v.clamp(-1.5, &one), [-1.5, -1.0, 0.0, 0.5, 1.0]),
        (constant(2.0).lerp(4.0, &v), [-3.0, 0.0, 2.0, 3.0, 7.0]),
        (
            v.greater_or_equal(0.0) + v.greater(0.5) * 2.0 + v.not_equal(-1.0) * 4.0,
            [4.0, 0.0, 5.0, 5.0, 7.0],
        ),
    ];
    for (index, (node, expected)) in table.into_iter().enumerate() {
        let stack = node.compile().unwrap();
        for stack in on_each_simd(&stack).chain([scalar(&stack)]) {
            let mut actual = [0.0; 5];
            stack
                .fill_points(&mut actual, &[-2.5, -1.0, -0.0, 0.5, 2.5].map(|x| [x, 1.0]))
                .unwrap();
            assert_same_bits(&actual, &expected, index);
        }
    }
}

#[test]
fn layers_blend_in_order() {
    let expected = [10.0, -4.0, 21.0, 3.0, 7.0, 7.0, 4.0];
    assert_eq!(expected.len(), Blend::ALL.len());
    for (&blend, expected) in Blend::ALL.iter().zip(expected) {
        let first = Layer::new(x()).amplitude(2.0).offset(1.0).blend(Blend::Multiply);
        let second = Layer::new(y()).amplitude(3.0).offset(1.0).blend(blend).blend_factor(0.25);
        assert_eq!(
            layers([first, second]).compile().unwrap().sample([1.0, 2.0]).unwrap(),
            expected,
            "{blend}"
        );
    }
}

#[test]
fn parameters_and_seeds_change_without_compiling() -> Result<(), Error> {
    let (stack, point) = (example("climate"), [10.0, 20.0]);
    assert_eq!(stack.with_param("sea_level", 8.0)?.sample(point)?, stack.sample(point)? - 8.0);
    assert_eq!(stack.with_seed(1).with_seed(1337).sample(point)?, stack.sample(point)?);
    assert_ne!(stack.with_seed(1).sample(point)?, stack.sample(point)?);
    assert_eq!(
        (stack.bounds(), stack.image_range(), stack.output("moisture")?.bounds()),
        (-240.0..=240.0, -256.0..=256.0, 0.0..=1.0)
    );
    Ok(())
}

#[test]
fn a_cache_key_changes_with_everything_that_changes_values() -> Result<(), Error> {
    let (stack, region) = (example("climate"), Region3::chunk([0; 3], 16, 1.0));
    let stacks = [
        stack.clone(),
        stack.with_seed(2),
        stack.with_param("sea_level", 1.0)?,
        stack.with_lod(Lod::Auto),
        stack.output("moisture")?,
    ];
    let mut keys =
        stacks.iter().map(|stack| stack.cache_key(region)).collect::<Result<Vec<_>, _>>()?;
    for region in [
        Region3::chunk([0, 1, 0], 16, 1.0),
        Region3::chunk([0; 3], 8, 1.0),
        Region3::chunk([0; 3], 16, 2.0),
    ] {
        keys.push(stack.cache_key(region)?);
    }
    for &plane in Plane::ALL {
        keys.push(stack.with_plane(plane).cache_key(Region2::chunk([0; 2], 16, 1.0))?);
    }
    for terrain in [
        Terrain::new(),
        Terrain::new().height(1.0),
        Terrain::new().sky(0),
        Terrain::new().color([0; 3]),
    ] {
        keys.push(stack.terrain_cache_key(&terrain, region)?);
    }
    assert_eq!(keys.iter().collect::<std::collections::BTreeSet<_>>().len(), keys.len());
    assert_eq!(scalar(&stack).cache_key(region)?, keys[0]);
    let with_unused = |unused: &str, unused_value, used_value| {
        let used = Param::new("b", used_value, 0.0..=9.0);
        Graph::builder()
            .output("out", used)
            .param(Param::new(unused, unused_value, 0.0..=9.0))
            .compile()?
            .cache_key(region)
    };
    assert_ne!(with_unused("a", 1.0, 2.0)?, with_unused("c", 2.0, 1.0)?);
    assert_eq!(stacks[1].fingerprint(), stack.fingerprint());
    Ok(())
}

#[test]
fn the_world_computes_its_heightmap_once_per_column() {
    insta::assert_snapshot!(example("world").explain(Region3::chunk([0; 3], 32, 16.0)).unwrap());
}

#[test]
fn the_graph_of_a_stack_has_its_outputs_and_settings() -> Result<(), Error> {
    let world = example("climate").with_seed(u64::MAX).with_param("sea_level", 12.3)?;
    let (world, region) = (world.with_lod(Lod::Spacing(70.0)), Region3::chunk([1, 2, 3], 8, 9.0));
    let sent = |stack: &Stack| Graph::from_toml(&stack.to_graph()?.to_toml()?)?.compile();
    assert_eq!(sent(&world)?.cache_key(region)?, world.cache_key(region)?);
    assert_eq!(sent(&world)?.image_range(), world.image_range());

    let swapped = world.outputs(&["moisture", "height"])?;
    assert!(sent(&swapped)?.output_names().eq(["moisture", "height"]));
    assert_eq!(outputs(&sent(&swapped)?, region), outputs(&swapped, region));
    for chosen in [swapped, world.output("height")?, world.output("moisture")?] {
        assert_eq!(sent(&chosen)?.cache_key(region)?, chosen.cache_key(region)?);
        assert_eq!(chosen.fingerprint(), chosen.to_graph()?.fingerprint());
        assert_ne!(chosen.fingerprint(), world.fingerprint());
    }
    let twice = world.outputs(&["height", "height"])?;
    assert_ne!(twice.fingerprint(), world.output("height")?.fingerprint());
    Ok(())
}

#[test]
fn a_lone_node_may_read_a_parameter_named_like_its_output() -> Result<(), Error> {
    let [a, b] = ["value", "value_"].map(|name| Param::new(name, 1.0, 0.0..=9.0));
    let stack = (a + b).compile()?.with_param("value", 4.0)?;
    assert_eq!((stack.output_names().next(), stack.sample([0.0; 2])?), (Some("value__"), 5.0));
    Ok(())
}

#[test]
fn assigning_operators_are_the_plain_ones() -> Result<(), Error> {
    let mut node = x();
    node += 9.0;
    node *= y();
    node -= 2.0;
    node /= 4.0;
    node %= 3.0;
    assert_eq!(node.compile()?.sample([1.0, 2.0])?, 1.5);
    Ok(())
}
