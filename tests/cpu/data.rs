//! The user's own values: grids of data, and parameters for each point.

use noiseloom::prelude::*;
use noiseloom::verify::{Random, with_random_data};
use noiseloom_graph::Keyword;

use crate::support::*;

fn random_values(count: usize) -> Vec<f32> {
    let mut random = Random::new(1);
    Vec::from_iter((0..count).map(|_| random.between(-1.0..1.0) as f32))
}

#[test]
fn every_filter_gives_the_very_values_at_their_places() {
    let given = random_values(7 * 5 * 4);
    for &filter in Filter::ALL {
        for (origin, spacing) in [
            ([0.0; 3], 1.0),
            ([-3.3, 510.0, FAR_EDGE - 2.0], 3.0),
            ([9.0; 3], 0.1),
            ([0.0; 3], 1000.0),
        ] {
            let placed = |data: Data| {
                data.filter(filter).origin(origin).spacing([spacing; 3]).compile().unwrap()
            };
            let solid = placed(Data::new("it", [7, 5, 4])).with_data("it", &given).unwrap();
            assert_same_bits(
                &values(&solid, Region3::new(origin, [7, 5, 4], spacing)),
                &given,
                (filter, spacing),
            );
            let flat = placed(Data::new("it", [14, 10])).with_data("it", &given).unwrap();
            assert_eq!(flat.plane(), Plane::Xz);
            assert_same_bits(
                &values(&flat, Region2::new([origin[0], origin[2]], [14, 10], spacing)),
                &given,
                filter,
            );
            assert_same_bits(
                &values(&flat, Region3::new(origin, [14, 1, 10], spacing)),
                &given,
                filter,
            );
        }
    }
}

#[test]
fn filters_and_edges_follow_their_formulas() {
    let (size, given) = ([5, 3, 4], random_values(60));
    for (&filter, &edge) in
        Filter::ALL.iter().flat_map(|filter| Edge::ALL.iter().map(move |edge| (filter, edge)))
    {
        let data =
            Data::new("it", size).filter(filter).edge(edge).spacing([2.0; 3]).range(-9.0..=9.0);
        let stack = data.compile().unwrap().with_data("it", &given).unwrap();
        let weight = |gap: f64| match (filter, gap.abs()) {
            (Filter::Nearest, gap) => f64::from(gap < 0.5),
            (Filter::Linear, gap) => (1.0 - gap).max(0.0),
            (_, gap @ ..1.0) => 1.5 * gap.powi(3) - 2.5 * gap * gap + 1.0,
            (_, gap) => -0.5 * gap.powi(3) + 2.5 * gap * gap - 4.0 * gap + 2.0,
        };
        let points = points_around([4.0; 3], 14.0, 300);
        for point in &points {
            let tap = |tap: i32| {
                let cells = [0, 1, 2]
                    .map(|axis| (point[axis] / 2.0).floor() as i32 - 1 + (tap >> (2 * axis) & 3));
                let [x, y, z] = [0, 1, 2].map(|axis| match edge {
                    Edge::Repeat => cells[axis].rem_euclid(size[axis] as i32),
                    _ => cells[axis].clamp(0, size[axis] as i32 - 1),
                });
                let weights = (0..3).map(|axis| weight(point[axis] / 2.0 - f64::from(cells[axis])));
                weights.product::<f64>() * f64::from(given[(x + 5 * (y + 3 * z)) as usize])
            };
            let error = f64::from(stack.sample(*point).unwrap()) - (0..64).map(tap).sum::<f64>();
            assert!(error.abs() < 1e-4, "{filter} {edge}: {error} at {point:?}");
        }
        if filter != Filter::Nearest {
            assert_gradient(&stack, &points, 1.0 / 128.0, 5e-3);
        }
    }
}

#[test]
fn a_box_is_bounded_by_the_values_near_it() {
    let ramp = Vec::from_iter((0..300 * 200).map(|index| (index % 300 + index / 300) as f32));
    let mut random = Random::new(2);
    for &filter in Filter::ALL {
        let data = Data::new("it", [300, 200]).range(0.0..=500.0).filter(filter);
        let stack = data.clone().compile().unwrap().with_data("it", &ramp).unwrap();
        let bounds = stack.bounds_in(Region2::new([100.0, 50.0], [4; 2], 1.0)).unwrap();
        assert!(bounds.end() - bounds.start() < 50.0, "{filter}: {bounds:?}");
        assert_eq!(stack.bounds_in(Region2::new([1e6, 1e6], [64; 2], 1.0)).unwrap(), 498.0..=498.0);

        for data in [data.edge(Edge::Repeat), Data::new("it", [13, 1, 6]).filter(filter)] {
            let stack = with_random_data(data.compile().unwrap()).unwrap();
            for _ in 0..400 {
                let reach = random.pick(&[20.0, 400.0]);
                let region = Region3::new(
                    random.vector(-reach..reach),
                    [4; 3],
                    random.pick(&[0.01, 0.3, 1.0, 9.0]),
                );
                let bounds = stack.bounds_in(region).unwrap();
                assert!(
                    values(&stack, region).iter().all(|value| bounds.contains(value)),
                    "{region:?}"
                );
            }
        }
    }
}

#[test]
fn other_values_need_no_compiling_and_have_other_cache_keys() {
    let (stack, region) =
        (Data::new("it", [2, 1]).compile().unwrap(), Region2::new([0.0; 2], [2, 1], 1.0));
    let [a, b, again] =
        [[0.0, 1.0], [0.5, 1.0], [0.0, 1.0]].map(|given| stack.with_data("it", &given).unwrap());
    assert_eq!([values(&a, region), values(&b, region)], [[0.0, 1.0], [0.5, 1.0]]);
    let [a, b, again] = [a, b, again].map(|it| it.cache_key(region).unwrap());
    assert!(a != b && a == again);
}

#[test]
fn bad_data_is_refused_by_name() {
    let stack = Data::new("rock", [3, 2]).compile().unwrap();
    let bound = |values: &[f32]| stack.with_data("rock", values).unwrap_err().to_string();
    let other = Data::new("rock", [2, 3]);
    let mut buffer = [0.0];
    for (message, cause) in [
        (bound(&[0.0; 5]), "data \"rock\" needs 6 values, not 5"),
        (bound(&[0.0, 0.0, 0.0, 0.0, f32::NAN, 0.0]), "data \"rock\" has NaN at [1, 1]"),
        (bound(&[2.0; 6]), "has 2 at [0, 0], but its values must be from -1 to 1"),
        (
            stack.with_data("sand", &[]).unwrap_err().to_string(),
            "no data \"sand\"; it has \"rock\"",
        ),
        (
            refusal(Data::new("rock", [8193, 8192])),
            "at most 2^26 values in all, with 1 to 2^20 along each axis; rock has [8193, 8192]",
        ),
        (refusal(Data::new("rock", [4, 4, 0])), "with 1 to 2^20 along each axis"),
        (refusal(Data::new("rock", [3, 2]) + other), "\"rock\" is that of other data"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
    for unbound in [
        stack.sample([0.0; 2]).map(drop),
        stack.fill(&mut buffer, Region2::new([0.0; 2], [1; 2], 1.0)),
        stack.fill_points(&mut buffer, &[[0.0; 3]]),
        stack.terrain(&Terrain::new(), Region3::chunk([0; 3], 8, 1.0)).map(drop),
        stack.to_glsl::<2>("it").map(drop),
    ] {
        assert!(unbound.unwrap_err().to_string().contains("data \"rock\" has no values yet"));
    }
}

#[test]
fn each_point_can_have_its_own_parameters() {
    let [time, size, level] =
        ["time", "size", "level"].map(|name| Param::new(name, 0.5, -1.0..=1.0));
    let node = (&size - 0.2).select(
        Noise::perlin().with_w(&time * 300.0),
        Noise::value().displace(&time * 99.0, 0.0, 0.0),
    );
    let graph = Graph::builder().output("noise", node * level).output("plain", &time);
    let stack = graph.compile().unwrap().with_param("level", -0.75).unwrap();
    let (points, all) = (points_around([0.0; 3], 400.0, 70_001), random_values(140_002));
    let (times, sizes) = all.split_at(points.len());
    for stack in on_each_simd(&stack).chain([scalar(&stack)]) {
        let fill = |buffers: &mut [&mut [f32]]| {
            stack.fill_points_with(buffers, &points, &[("time", times), ("size", sizes)])
        };
        let found = guarded(&stack, points.len(), fill).unwrap();
        assert_same_bits(&found[1], times, "time");
        for index in (0..points.len()).step_by(70) {
            let alone = stack
                .with_param("time", times[index])
                .unwrap()
                .with_param("size", sizes[index])
                .unwrap();
            assert_eq!(found[0][index].to_bits(), alone.sample(points[index]).unwrap().to_bits());
        }
    }
    let refused = |params: &[(&str, &[f32])]| {
        guarded(&stack, 1, |buffers| stack.fill_points_with(buffers, &[[0.0; 2]], params))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(refused(&[("time", &[0.0, 0.0])]), "parameter \"time\" needs 1 values, not 2");
    assert_eq!(
        refused(&[("time", &[f32::NAN])]),
        "parameter \"time\" must be from -1 to 1, not NaN"
    );
}
