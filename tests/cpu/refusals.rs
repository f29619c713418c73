//! Extreme and odd input gives a typed error or a defined value, and a refusal writes nothing.

use noiseloom::prelude::*;
use noiseloom::{CompileError, Error, GraphError, RangeError, RegionError};

use crate::support::*;

const LIMIT: f64 = 2_147_483_648.0;

#[test]
fn the_edges_of_the_world_are_defined() {
    let stack = example("world").with_seed(u64::MAX).with_lod(Lod::Off);
    for origin in [-LIMIT, LIMIT - 20.0] {
        let region = Region3::new([origin; 3], [20; 3], 1.0);
        assert_same_bits(&values(&stack, region), &values(&scalar(&stack), region), origin);
    }
    let across = Region3::new([-LIMIT; 3], [16; 3], LIMIT / 8.0);
    assert_same_bits(&values(&stack, across), &values(&scalar(&stack), across), "across");
    assert_eq!(
        stack.terrain(&Terrain::from_density(), across).unwrap(),
        scalar(&stack).terrain(&Terrain::from_density(), across).unwrap()
    );
    assert!(stack.sample([LIMIT.next_down(); 3]).is_ok());
}

#[test]
fn positions_outside_the_world_are_refused() {
    let stack = example("fbm-value");
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, LIMIT, (-LIMIT).next_down(), 1e300] {
        let mut points = [[1.0; 3]; 40];
        points[37][2] = bad;
        let errors = [
            stack.sample([0.0, bad]).unwrap_err(),
            guarded(&stack, 40, |buffers| stack.fill_points_outputs(buffers, &points)).unwrap_err(),
            try_outputs(&stack, Region2::new([bad, 0.0], [4, 4], 1.0)).unwrap_err(),
        ];
        assert!(
            errors.iter().all(|error| matches!(error, Error::Region(RegionError::Position(_)))),
            "{errors:?}"
        );
    }
    for spacing in [f64::NAN, -1.0, f64::INFINITY] {
        assert!(matches!(
            stack.with_lod(Lod::Spacing(spacing)).sample([0.0; 2]),
            Err(Error::Region(RegionError::Spacing(_)))
        ));
    }
    let moved = x().translate([2e9, 0.0, 0.0]).compile().unwrap();
    assert!(matches!(moved.sample([2e8, 0.0]), Err(Error::Range(RangeError::Translation { .. }))));
}

#[test]
fn an_octave_that_could_leave_the_lattice_is_named() {
    let stack =
        Noise::perlin().frequency(1.0).fbm(4).lacunarity(1e8).named("spiky").compile().unwrap();
    let message = try_outputs(&stack, Region2::new([0.0; 2], [4, 4], 1.0)).unwrap_err().to_string();
    assert!(message.starts_with("noise \"spiky\": octave 3 could reach"), "{message}");
    assert!(
        stack.sample([1.0, 1.0]).is_err()
            && guarded(&stack, 1, |buffers| stack.fill_points_outputs(buffers, &[[1.0; 2]]))
                .is_err()
    );
    // Absent octaves go nowhere.
    assert!(try_outputs(&stack, Region2::new([0.0; 2], [4, 4], 0.1).with_lod(Lod::Auto)).is_ok());

    // A displacement is never the cause, so the advice about positions and frequencies holds.
    let pushed = Noise::perlin().frequency(10.0).displace(y() * 100.0, 0.0, 0.0).compile().unwrap();
    assert!(pushed.sample([0.0, 1e7]).is_ok());
    assert!(matches!(
        pushed.sample([1e9, 0.0]),
        Err(Error::Range(RangeError::Lattice { octave: 1, .. }))
    ));
}

#[test]
fn points_that_are_each_defined_are_defined_as_a_list() {
    let stack = Noise::open_simplex2().frequency(1.0).compile().unwrap();
    let (points, mut list) = ([[1.3e9, 0.0], [0.0, 1.3e9]], [0.0; 2]);
    stack.fill_points(&mut list, &points).unwrap();
    assert_eq!(list, points.map(|point| stack.sample(point).unwrap()));
    assert!(stack.fill_points(&mut list, &[[0.0; 2], [1.3e9; 2]]).is_err());
}

#[test]
fn an_absent_first_octave_may_not_overflow_the_later_ones() {
    let stack = Noise::perlin().ridged(2).frequency(1e37).lacunarity(1e-39).compile().unwrap();
    let sample = stack.with_lod(Lod::Spacing(1.0)).sample([100.0, 20.0, 400.0]);
    assert!(matches!(sample, Err(Error::Range(RangeError::Lattice { octave: 2, .. }))));
}

#[test]
fn extreme_settings_give_an_error_or_values_in_bounds() {
    let extremes = [1e-300, 1e-38, 1e-8, 1.0, 1e8, 3e38];
    let mut filled = 0;
    for (a, b) in extremes.into_iter().flat_map(|a| extremes.map(|b| (a, b))) {
        let nodes: [Node; 5] = [
            Noise::open_simplex2().frequency(a).lacunarity(b).fbm(128).into(),
            Noise::perlin()
                .lacunarity(a.min(1.0))
                .gain(b)
                .weighted_strength(1.0)
                .ping_pong(128)
                .into(),
            Noise::value().frequency(a).scale([b, 1.0, -b]).translate([1.0; 3]).scale([b; 3]),
            Noise::perlin().warp(Warp::new(a, b)),
            (Noise::perlin().frequency(a) + x()).displace(b, 0.0, 0.0).rotate([a, 0.0, 0.0], b),
        ];
        for stack in nodes.into_iter().filter_map(|node| node.compile().ok()) {
            for region in [
                Region3::chunk([0; 3], 8, 1e-9),
                Region3::chunk([0; 3], 1, 1.0),
                Region3::chunk([-1; 3], 8, 1e3).with_lod(Lod::Auto),
            ] {
                let Ok(expected) = try_outputs(&scalar(&stack), region) else { continue };
                assert_same_outputs(&stack, &outputs(&stack, region), &expected, (a, b));
                let bounds = stack.bounds_in(region).unwrap();
                assert!(
                    expected[0]
                        .iter()
                        .all(|value| bounds.contains(value) && stack.bounds().contains(value)),
                    "{a:e}, {b:e}: {bounds:?}"
                );
                filled += 1;
            }
        }
    }
    assert!(filled > 200, "{filled}");
    for octaves in [0, 129] {
        assert!(matches!(
            Noise::perlin().fbm(octaves).compile(),
            Err(Error::Graph(GraphError::Setting { key: "octaves", .. }))
        ));
    }
}

#[test]
fn wrong_buffers_and_names_are_refused() {
    let (stack, region) = (example("climate"), Region2::chunk([0; 2], 4, 1.0));
    assert_eq!(
        stack.fill(&mut [0.0; 17], region).unwrap_err().to_string(),
        "the request has 16 samples, but a buffer has 17"
    );
    assert!(matches!(
        stack.fill_outputs(&mut [&mut [0.0; 16]], region),
        Err(Error::BufferCount { expected: 2, found: 1, .. })
    ));
    let mut first = [7.0; 16];
    assert!(stack.fill_batch(&mut [&mut first[..], &mut []], &[region; 2]).is_err());
    assert_eq!(first, [7.0; 16]);
    assert_eq!(
        stack.with_param("sea_level", 41.0).unwrap_err().to_string(),
        "parameter \"sea_level\" must be from -40 to 40, not 41"
    );
    assert!(
        stack.with_param("sea_level", f32::NAN).is_err() && stack.with_param("sea", 0.0).is_err()
    );
    assert!(stack.outputs(&[]).is_err());
    assert_eq!(
        stack.output("rain").unwrap_err().to_string(),
        "the stack has no output \"rain\"; it has \"height\", \"moisture\""
    );
    let message = |stack: Stack| stack.param("rain").unwrap_err().to_string();
    assert!(message(x().compile().unwrap()).ends_with("it has none"));
    let many = (0..1000).fold(x(), |sum, at| sum + Param::new(&format!("{at}"), 0.0, 0.0..=1.0));
    assert!(message(many.compile().unwrap()).ends_with("\" and 980 more"));
    stack.fill_points::<[f64; 3]>(&mut [], &[]).unwrap();
    stack.fill(&mut [], Region3::new([0.0; 3], [u32::MAX, u32::MAX, 0], 0.1)).unwrap();
}

#[test]
fn odd_graphs_compile_or_are_refused() {
    let region = Region2::chunk([0; 2], 5, 1.0);
    assert!(matches!(Graph::builder().compile(), Err(Error::Graph(GraphError::NoOutput))));
    let twice = Graph::builder()
        .output("a", 2.5)
        .output("b", 2.5)
        .output("c", x())
        .output("d", x())
        .compile()
        .unwrap();
    let filled = outputs(&twice, region);
    assert!(
        filled[0] == [2.5; 25]
            && filled[1] == filled[0]
            && filled[3] == filled[2]
            && filled[2][7] == 2.0
    );

    let deep = (0..100_000).fold(x(), |node, _| node + 1.0).compile().unwrap();
    assert_eq!(
        (values(&deep, region)[3], deep.sample([3.0, 0.0]).unwrap()),
        (100_003.0, 100_003.0)
    );
    let shifted =
        (0..100_000).fold(x(), |node, _| node.translate([1.0, 0.0, 0.0])).compile().unwrap();
    assert_eq!(shifted.sample([3.0, 0.0]).unwrap(), 100_003.0);
    let diamonds = (0..200).fold(x(), |node, _| (&node + &node) * 0.5).compile().unwrap();
    assert_eq!(diamonds.sample([3.0, 0.0]).unwrap(), 3.0);

    for leaf in [x(), Noise::perlin().into()] {
        let doubling =
            (0..40).fold(leaf, |node, level| &node + node.warp(Warp::DEFAULT.seed(level)));
        assert!(matches!(doubling.compile(), Err(Error::Compile(CompileError::TooLarge { .. }))));
    }
}
