//! One value per position: on every instruction set, through every entry point, however the
//! request is cut.

use std::collections::BTreeSet;
use std::sync::{Barrier, LazyLock};

use noiseloom::prelude::*;
use noiseloom::verify::{Passes, Random, cases, random_graph, with_passes};
use noiseloom::{Error, Point, Position, Region, Threads};
use noiseloom_graph::{Arena, Keyword, Op};
use rayon::prelude::*;

use crate::support::*;

/// Checks grids, lists and single points on each instruction set against the scalar reference.
fn check_entry_points<const D: usize>(
    stack: &Stack,
    region: Region<D>,
    context: &str,
) -> Result<(), Error>
where
    Position<D>: Point,
{
    let expected = try_outputs(&scalar(stack), region)?;
    let step = region.steps()?.into_iter().fold(f64::MAX, f64::min);
    let spacing = Lod::Spacing(region.lod().unwrap_or(stack.lod()).spacing(step));
    let points: Vec<Position<D>> = region.positions()?.collect();
    for stack in on_each_simd(stack) {
        assert_same_outputs(&stack, &outputs(&stack, region), &expected, ("grid", context, region));
        let stack = stack.with_lod(spacing);
        let list =
            guarded(&stack, points.len(), |buffers| stack.fill_points_outputs(buffers, &points))?;
        assert_same_outputs(&stack, &list, &expected, ("list", context, region));
        for (name, expected) in stack.output_names().zip(&expected) {
            let single = stack.with_plane(stack.plane()).output(name)?;
            for (&point, &expected) in points.iter().zip(expected).step_by(29) {
                assert_same_bits(
                    &[single.sample(point)?],
                    &[expected],
                    ("point", name, context, point),
                );
            }
        }
    }
    Ok(())
}

#[test]
fn the_cases_use_every_kind_of_node() {
    let cases = cases().unwrap();
    let used: BTreeSet<&str> = cases
        .iter()
        .flat_map(|case| case.stack.graph().entries())
        .map(|entry| entry.op.kind())
        .collect();
    assert_eq!(used, Op::kinds().iter().map(Op::kind).collect());
}

#[test]
fn every_case_agrees_everywhere() {
    for case in cases().unwrap() {
        for &region in &case.volumes {
            check_entry_points(&case.stack, region, &case.name).unwrap();
        }
        for (&region, &plane) in case
            .planes
            .iter()
            .flat_map(|region| Plane::ALL.iter().map(move |plane| (region, plane)))
        {
            check_entry_points(&case.stack.with_plane(plane), region, &case.name).unwrap();
        }
    }
}

fn random_region<const D: usize>(random: &mut Random) -> Region<D> {
    let centre = random.pick(&[0.0, 0.0, 512.0, -1536.0, FAR_EDGE, -FAR_EDGE]);
    let step = [(); D].map(|()| random.pick(&[0.1, 1.0, 1.0, 3.7, 40.0, 300.0]));
    let size =
        std::array::from_fn(|axis| 1 + random.below(if axis == 0 { 40 } else { 36 / D as u32 }));
    let origin = std::array::from_fn(|axis| {
        centre - step[axis] * f64::from(size[axis]) * random.between(0.0..1.0)
    });
    Region::with_steps(origin, size, step).with_lod(random.pick(&[
        Lod::Off,
        Lod::Auto,
        Lod::Spacing(11.0),
    ]))
}

#[test]
fn random_graphs_agree_everywhere() {
    let mut refused = 0;
    for seed in 0..400 {
        let (stack, mut random) =
            (random_graph(seed).unwrap().compile().unwrap(), Random::new(seed));
        let context = format!("graph {seed}");
        let volume = check_entry_points(&stack, random_region::<3>(&mut random), &context);
        for error in [volume, check_entry_points(&stack, random_region::<2>(&mut random), &context)]
            .into_iter()
            .filter_map(Result::err)
        {
            assert!(matches!(error, Error::Range(_)), "{error}");
            refused += 1;
        }
    }
    assert!(refused < 20, "{refused} requests left the lattice");
}

/// Leaves a huge value in this thread's registers and stage buffers, so that a value which is
/// never written cannot pass for the right one that an earlier run left there.
fn poison_scratch() {
    static POISON: LazyLock<Stack> = LazyLock::new(|| {
        let huge = |seed| Noise::value().seed(seed) * 1e30;
        let parts = Vec::from_iter((0..48).map(|seed| huge(seed) + huge(seed).on_xz()));
        // Summing in both directions keeps every part alive at once.
        let sum =
            |parts: &mut dyn Iterator<Item = &Node>| parts.fold(x(), |sum, it| sum + it.abs());
        let node = sum(&mut parts.iter()).max(sum(&mut parts.iter().rev()));
        node.compile().unwrap().with_threads(Threads::One)
    });
    values(&POISON, Region3::chunk([0; 3], 16, 1.0));
}

#[test]
fn no_pass_changes_a_bit() {
    let all = Passes::default();
    let none = Passes { fold: false, merge: false, prune: false, hoist: false, skip: false };
    let choices = [
        Passes { fold: false, ..all },
        Passes { merge: false, ..all },
        Passes { prune: false, ..all },
        Passes { hoist: false, ..all },
        Passes { skip: false, ..all },
        none,
    ];
    let random = (0..150).map(|seed| random_graph(seed).unwrap().compile().unwrap());
    for stack in cases().unwrap().into_iter().map(|case| case.stack).chain(random) {
        let region = Region3::new([500.0, -20.0, -3.0], [19, 5, 4], 6.0).with_lod(Lod::Auto);
        let (expected, stack) =
            (outputs(&scalar(&stack), region), stack.with_threads(Threads::One));
        for passes in choices.into_iter().chain([all]) {
            poison_scratch();
            assert_same_outputs(
                &stack,
                &outputs(&with_passes(&stack, passes).unwrap(), region),
                &expected,
                passes,
            );
        }
    }
}

/// The values of a part of a region, taken from those of the whole.
fn cut(whole: &[f32], whole_size: [u32; 3], first: [u32; 3], size: [u32; 3]) -> Vec<f32> {
    let rows = (0..size[2])
        .flat_map(|z| (0..size[1]).map(move |y| (first[2] + z) * whole_size[1] + first[1] + y));
    rows.flat_map(|row| &whole[(row * whole_size[0] + first[0]) as usize..][..size[0] as usize])
        .copied()
        .collect()
}

/// The grid path, the scattered path, and stages over fewer axes.
fn stack_of_every_path() -> Stack {
    let flat = Noise::value().fbm(2).frequency(0.05);
    let outputs = [
        Noise::perlin().fbm(3).frequency(0.05).into(),
        Noise::open_simplex2().into(),
        flat.on_xz() * flat + flat.on(Plane::Xy) * flat.on(Plane::Yz),
    ];
    outputs
        .iter()
        .zip(["a", "b", "c"])
        .fold(Graph::builder(), |graph, (node, name): (&Node, _)| graph.output(name, node))
        .compile()
        .unwrap()
}

#[test]
fn every_length_on_every_axis_is_part_of_the_whole() {
    let (stack, whole) =
        (stack_of_every_path(), Region3::new([-20.5, 495.0, FAR_EDGE - 9.0], [35; 3], 1.0));
    let expected = outputs(&scalar(&stack), whole);
    let lone = [stack.output("a").unwrap(), stack];
    for stack in lone.iter().flat_map(on_each_simd) {
        for (axis, len, others) in (0..3).flat_map(|axis| {
            (0..=33).flat_map(move |len| [1, 3, 18].map(|others| (axis, len, others)))
        }) {
            let size = [0, 1, 2].map(|other| if other == axis { len } else { others });
            let expected: Vec<_> =
                expected.iter().map(|values| cut(values, whole.size(), [2, 1, 0], size)).collect();
            assert_same_outputs(
                &stack,
                &outputs(&stack, whole.subregion([2, 1, 0], size)),
                &expected,
                size,
            );
        }
    }
}

#[test]
fn a_list_of_every_length_is_part_of_the_whole() {
    let (stack, whole) = (stack_of_every_path(), Region3::new([500.5; 3], [70, 1, 1], 1.0));
    let (expected, points) = (outputs(&scalar(&stack), whole), whole.positions().unwrap());
    let points = Vec::from_iter(points.map(Position::to_f64));
    for stack in on_each_simd(&stack) {
        for len in 0..points.len() {
            let list =
                guarded(&stack, len, |buffers| stack.fill_points_outputs(buffers, &points[..len]));
            let expected = Vec::from_iter(expected.iter().map(|values| values[..len].to_vec()));
            assert_same_outputs(&stack, &list.unwrap(), &expected, len);
        }
    }
}

#[test]
fn every_case_and_random_graph_has_its_bits_after_saving_and_loading() {
    let random = (0..100).map(|seed| random_graph(seed).unwrap().compile().unwrap());
    for stack in cases().unwrap().into_iter().map(|case| case.stack).chain(random) {
        let (text, region) =
            (stack.graph().to_toml().unwrap(), Region3::new([500.0; 3], [19, 5, 4], 6.0));
        let loaded = with_data(Graph::from_toml(&text).unwrap());
        assert_same_outputs(&stack, &outputs(&loaded, region), &outputs(&stack, region), text);
    }
}

#[test]
fn regions_of_many_sections_agree_on_any_number_of_threads() {
    let stack = stack_of_every_path();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    for size in [[257, 257, 1], [700, 3, 100], [5, 700, 101], [1, 1, 70_000], [390, 390, 2]] {
        let region = Region3::new([-100.0; 3], size, 1.5);
        let expected = outputs(&scalar(&stack), region);
        for stack in on_each_simd(&stack).chain([stack.output("a").unwrap()]) {
            assert_same_outputs(
                &stack,
                &outputs(&stack.with_threads(Threads::One), region),
                &expected,
                size,
            );
            assert_same_outputs(&stack, &pool.install(|| outputs(&stack, region)), &expected, size);
        }
        let points: Vec<_> = region.positions().unwrap().collect();
        let list = pool.install(|| {
            guarded(&stack, points.len(), |buffers| stack.fill_points_outputs(buffers, &points))
        });
        assert_same_outputs(&stack, &list.unwrap(), &expected, size);
    }
}

#[test]
fn a_region_equals_any_split_of_it() {
    let mut random = Random::new(1);
    for (name, origin) in ["world", "warped", "fbm-perlin", "fbm-value"]
        .into_iter()
        .flat_map(|name| [-1.7, 511.3, FAR_EDGE - 1.0].map(|origin| (name, origin)))
    {
        let (stack, whole) = (example(name), Region3::new([origin; 3], [37, 19, 11], 0.1));
        let expected = values(&stack, whole);
        for _ in 0..20 {
            let first = whole.size().map(|size| random.below(size));
            let size = [0, 1, 2].map(|axis| 1 + random.below(whole.size()[axis] - first[axis]));
            assert_same_bits(
                &values(&stack, whole.subregion(first, size)),
                &cut(&expected, whole.size(), first, size),
                (name, first, size),
            );
        }
    }
}

#[test]
fn padded_chunks_meet_their_neighbours_at_step_a_tenth() {
    let stack = example("warped");
    for index in [-1, 319, 1_250_000_319] {
        let [left, right] = [index, index + 1]
            .map(|x| values(&stack, Region3::chunk([x, 0, -7], 16, 0.1).padded(1)));
        assert_same_bits(
            &cut(&left, [18; 3], [16, 0, 0], [2, 18, 18]),
            &cut(&right, [18; 3], [0; 3], [2, 18, 18]),
            index,
        );
    }
}

#[test]
fn a_batch_equals_its_regions_one_by_one() {
    let (stack, mut random) = (example("climate"), Random::new(2));
    let regions: Vec<Region3> = (0..200)
        .map(|_| random_region(&mut random))
        .chain([Region3::new([0.0; 3], [0, 4, 4], 1.0)])
        .collect();
    let expected: Vec<Vec<f32>> =
        regions.iter().flat_map(|&region| outputs(&stack, region)).collect();
    let mut actual: Vec<Vec<f32>> =
        expected.iter().map(|values| vec![f32::NAN; values.len()]).collect();
    stack
        .fill_batch(
            &mut actual.iter_mut().step_by(2).map(Vec::as_mut_slice).collect::<Vec<_>>(),
            &regions,
        )
        .unwrap();
    assert!(actual.iter().step_by(2).eq(expected.iter().step_by(2)));
    stack
        .fill_batch_outputs(
            &mut actual.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
            &regions,
        )
        .unwrap();
    assert_same_bits(&actual.concat(), &expected.concat(), "batch");
}

#[test]
fn first_use_from_many_threads_and_inside_rayon_tasks() {
    let region = Region3::chunk([0, 1, 0], 48, 1.0);
    let (expected, shared, barrier) =
        (values(&example("world"), region), example("world"), Barrier::new(16));
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| {
                barrier.wait();
                assert_same_bits(
                    &[shared.sample([0.0, 48.0, 0.0]).unwrap()],
                    &expected[..1],
                    "point",
                );
                assert_same_bits(&values(&shared, region), &expected, "shared");
                assert_same_bits(&values(&example("world"), region), &expected, "own");
            });
        }
    });
    (0..16)
        .into_par_iter()
        .for_each(|_| assert_same_bits(&values(&shared, region), &expected, "nested"));
}

#[test]
fn the_smallest_values_are_flushed_on_every_path() {
    let region = Region3::new([-3.0 / 2f64.powi(32); 3], [19, 3, 2], 1.0 / 2f64.powi(32));
    for exponent in -80..-40 {
        let scale = 1.1 * 2f64.powi(exponent);
        let [a, b] = [x() * scale, y() * (scale * 1.000_000_2)];
        let graph = Graph::builder().output("product", &a).output("difference", (&a - b) * 1e-3);
        check_entry_points(&graph.compile().unwrap(), region, "tiny").unwrap();
    }
}
