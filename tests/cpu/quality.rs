//! The statistics of each basis: range, continuity, isotropy and seeds.

use std::collections::HashSet;

use approx::abs_diff_eq;
use noiseloom::prelude::*;
use noiseloom::verify::{Random, cases};
use noiseloom_graph::Keyword;
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::{Kernel, KernelId, WithKernel};

use crate::oracle;
use crate::support::*;

/// A basis at frequency 1. Cellular noise gives its cells' values, because its distances share a
/// faint grid at every seed.
fn unit(basis: Basis) -> Noise {
    Noise::new(basis).frequency(1.0).returns(Returns::CellValue)
}

/// Each basis at frequency 1, in 2D (where it ignores z) and in 3D.
fn each_basis() -> impl Iterator<Item = (KernelId, Stack)> {
    Basis::ALL.iter().flat_map(|&basis| {
        let noise = unit(basis);
        [(2, noise.on(Plane::Xy)), (3, noise.into())].map(|(dimensions, node): (usize, Node)| {
            (KernelId::new(&noise, dimensions), node.compile().unwrap())
        })
    })
}

fn each_smooth_basis() -> impl Iterator<Item = (KernelId, Stack)> {
    each_basis().filter(|(id, _)| id.basis != Basis::Cellular)
}

fn scattered(count: usize, reach: f64) -> Vec<[f64; 3]> {
    let mut random = Random::new(6);
    (0..count).map(|_| random.vector(-reach..reach)).collect()
}

fn at(stack: &Stack, points: &[[f64; 3]], moved: impl Fn([f64; 3]) -> [f64; 3]) -> Vec<f32> {
    let mut values = vec![0.0; points.len()];
    stack.fill_points(&mut values, &points.iter().copied().map(moved).collect::<Vec<_>>()).unwrap();
    values
}

#[test]
fn every_smooth_basis_equals_a_sum_over_the_whole_lattice() {
    for (id, stack) in each_smooth_basis() {
        let points = scattered(5_000, 4.0);
        for (p, value) in points.iter().zip(at(&stack, &points, |p| p)) {
            let expected = oracle::noise(&unit(id.basis), 0, &p[..id.dimensions]);
            let is_near = abs_diff_eq!(f64::from(value), expected, epsilon = 1e-5);
            assert!(is_near, "{id:?} is {value} and not {expected} at {p:?}");
        }
    }
}

/// The highest of `sign` times the value, found by climbing from the best of `points`.
fn climb(stack: &Stack, sign: f32, points: &[[f64; 3]], climbers: usize, stride: f64) -> f32 {
    let signed = at(stack, points, |p| p).into_iter().map(|value| value * sign);
    let (mut starts, mut random) = (Vec::from_iter(signed.zip(points)), Random::new(7));
    starts.select_nth_unstable_by(climbers, |a, b| b.0.total_cmp(&a.0));
    let from = |&(mut best, &(mut p)): &(f32, &[f64; 3])| {
        for step in 0..400 {
            let q = p.map(|at| at + random.between(-stride..stride) * 0.98f64.powi(step));
            let value = stack.sample(q).unwrap() * sign;
            if value > best {
                (best, p) = (value, q);
            }
        }
        best
    };
    starts[..climbers].iter().map(from).fold(f32::MIN, f32::max)
}

#[test]
fn hill_climbing_comes_near_the_bounds_and_never_passes_them() {
    let points = scattered(2_000_000, 400.0);
    let distances = Noise::cellular().frequency(1.0);
    let cells = [(2, distances.on(Plane::Xy)), (3, distances.into())]
        .map(|(dimensions, node)| (KernelId::new(&distances, dimensions), node.compile().unwrap()));
    for (id, stack) in each_smooth_basis().chain(cells) {
        assert_eq!(stack.bounds(), -1.0..=1.0);
        // A cubic's peak needs all of its 16 or 64 values at their extremes, and that of F1 needs
        // each of 4 or 8 points as far away as it can be.
        let likely = |sign| match (id.basis, sign) {
            (Basis::CubicValue, _) | (Basis::Cellular, 1.0) => 0.6,
            _ => 0.88,
        };
        for sign in [1.0, -1.0] {
            let peak = climb(&stack, sign, &points, 50, 0.1);
            assert!((likely(sign)..=1.0).contains(&peak), "{id:?} peaks at {peak}");
        }
    }
}

#[test]
fn hill_climbing_never_passes_the_bounds_of_any_case() {
    let points = scattered(4_000, 400.0);
    for case in cases().unwrap() {
        for name in case.stack.output_names() {
            let stack = case.stack.output(name).unwrap();
            for sign in [1.0, -1.0] {
                let peak = sign * climb(&stack, sign, &points, 3, 3.0);
                assert!(stack.bounds().contains(&peak), "{}: {name} reaches {peak}", case.name);
            }
        }
    }
}

#[test]
fn no_step_is_steeper_than_the_slope_limit() {
    const STEP: f64 = 1.0 / 1024.0;
    for (id, stack) in each_smooth_basis() {
        for axis in 0..3 {
            // Lines this fine cross every kind of border between cells and simplices many times.
            let (mut size, mut steps) = ([7; 3], [0.377; 3]);
            (size[axis], steps[axis]) = (20_000, STEP);
            let (field, stride) = (
                values(&stack, Region3::with_steps([-9.0; 3], size, steps)),
                7usize.pow(axis as u32),
            );
            let lines =
                field.chunks(20_000 * stride).flat_map(|block| block.iter().zip(&block[stride..]));
            let steepest = lines.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max) / STEP as f32;
            assert!(
                steepest <= id.facts().slope.unwrap() + 0.02,
                "{id:?} has the slope {steepest}"
            );
        }
    }
}

/// Only a kernel can be sampled exactly on a tie, as a stack skews and moves its lattice.
#[test]
fn borders_and_ties_have_no_jump() {
    const STEP: f32 = 1.0 / 4096.0;
    struct LargestJump;
    impl WithKernel for LargestJump {
        type Output = f32;

        fn with<K: Kernel>(self, kernel: K) -> f32 {
            let at = |p: [f32; 3]| {
                let origin = LatticeCoordinate::<f32>::origin();
                kernel.sample(&p.map(|offset| origin.moved(offset, 1.0)), 1.0)
            };
            let cube = |side: i32| {
                (0..side.pow(3)).map(move |at| {
                    [at % side, at / side % side, at / side / side].map(|it| (it - side / 2) as f32)
                })
            };
            // Quarters of a cell lie on its borders, its middles and its diagonals.
            let jumps = cube(9).map(|quarters| quarters.map(|it| it / 4.0)).flat_map(|p| {
                let (here, beside) =
                    (at(p), move |way: [f32; 3]| [0, 1, 2].map(|axis| p[axis] + way[axis] * STEP));
                cube(3).map(move |way| (at(beside(way)) - here).abs())
            });
            jumps.fold(0.0, f32::max)
        }
    }
    let smooth = LATTICE_BASES.iter().map(|&basis| Noise::new(basis));
    // Without jitter, every border is a tie between two points.
    let cells = [Returns::F1, Returns::F2, Returns::Edge].into_iter().flat_map(|returns| {
        [0.0, 1.0].map(|jitter| Noise::cellular().returns(returns).jitter(jitter))
    });
    let ids = smooth.chain(cells).flat_map(|noise| [2, 3].map(|it| KernelId::new(&noise, it)));
    for id in ids.chain([2, 3].map(|it| KernelId::new(&Noise::open_simplex2(), it).for_tiles())) {
        let limit = id.facts().slope.unwrap() * STEP * (id.dimensions as f32).sqrt();
        let jump = id.dispatch(LargestJump);
        assert!(0.0 < jump && jump <= limit + 1e-6, "{id:?} jumps by {jump}, past {limit}");
    }
}

#[test]
fn the_mean_is_zero_and_no_direction_is_preferred() {
    for (id, stack) in each_basis() {
        let points = scattered(400_000, 450.0);
        let here = at(&stack, &points, |p| p);
        assert!(mean(&here).abs() < 0.003, "{id:?}");
        // Directions that the lattice treats alike must vary alike. Every lattice here is unchanged
        // by cycling its axes, and by inverting them.
        let roughness = |step: [f64; 3]| {
            1.0 - correlation(
                &here,
                &at(&stack, &points, |p| [0, 1, 2].map(|axis| p[axis] + step[axis])),
            )
        };
        let axes: Vec<f64> = (0..id.dimensions)
            .map(|axis| roughness([0, 1, 2].map(|other| if other == axis { 0.2 } else { 0.0 })))
            .collect();
        let diagonals = [roughness([0.1414, 0.1414, 0.0]), roughness([0.1414, -0.1414, 0.0])];
        for other in axes.iter().chain(&diagonals) {
            assert!((other / axes[0] - 1.0).abs() < 0.08, "{id:?}: {axes:?} and {diagonals:?}");
        }
    }
}

#[test]
fn nothing_repeats_or_mirrors() {
    for ((id, stack), seed) in each_basis().flat_map(|basis| [(basis.clone(), 0), (basis, 1)]) {
        let (stack, points) = (stack.with_seed(seed), scattered(40_000, 200.0));
        let here = at(&stack, &points, |p| p);
        let mirrors: [fn([f64; 3]) -> [f64; 3]; 4] = [
            |[x, y, z]| [-x, y, z],
            |[x, y, z]| [x, -y, z],
            |[x, y, z]| [y, x, z],
            |p| p.map(|c| -c),
        ];
        for (index, mirror) in mirrors.into_iter().enumerate() {
            assert!(
                correlation(&here, &at(&stack, &points, mirror)).abs() < 0.03,
                "{id:?} has symmetry {index}"
            );
        }
        // Samples of a cubic that are two cells apart share lattice values.
        let first = if id.basis == Basis::CubicValue { 2 } else { 1 };
        // One multiplication cannot mix more than this: see `kernel::lattice`.
        for (axis, distance) in (0..id.dimensions)
            .flat_map(|axis| (first..24).map(move |power| (axis, f64::from(1 << power))))
        {
            let there = at(&stack, &points, |p| {
                [0, 1, 2].map(|other| if other == axis { p[other] + distance } else { p[other] })
            });
            assert!(
                correlation(&here, &there).abs() < 0.03,
                "{id:?} repeats after {distance} along axis {axis}"
            );
        }
    }
}

#[test]
fn every_seed_and_every_seed_bit_gives_a_field_of_its_own() {
    for (id, stack) in each_basis() {
        let probe = |seed| values(&stack.with_seed(seed), Region3::new([0.0; 3], [3, 1, 1], 1.0));
        let probes: Vec<Vec<f32>> = (0..10_000).map(probe).collect();
        assert_eq!(
            probes
                .iter()
                .map(|probe| [0, 1, 2].map(|index| probe[index].to_bits()))
                .collect::<HashSet<_>>()
                .len(),
            10_000
        );

        let points = scattered(20_000, 200.0);
        let field = at(&stack, &points, |p| p);
        let at_origin: Vec<f32> = probes.iter().map(|probe| probe[0]).collect();
        assert!(
            (deviation(&at_origin) / deviation(&field) - 1.0).abs() < 0.05,
            "the origin of {id:?} is special"
        );
        let on_whole_coordinates = values(&stack, Region3::new([-50.0; 3], [100, 100, 3], 1.0));
        assert!(deviation(&on_whole_coordinates) > 0.02, "{id:?} is flat at whole coordinates");

        for seed in (0..64).map(|bit| 1 << bit) {
            let own_seed = unit(id.basis).seed(seed);
            let own_seed =
                if id.dimensions == 2 { own_seed.on(Plane::Xy) } else { own_seed.into() };
            let others = [stack.with_seed(seed), own_seed.compile().unwrap()]
                .map(|other| at(&other, &points, |p| p));
            let correlations = [
                correlation(&field, &others[0]),
                correlation(&field, &others[1]),
                correlation(&others[0], &others[1]),
            ];
            assert!(
                correlations.iter().all(|correlation| correlation.abs() < 0.04),
                "{id:?}, seed {seed}: {correlations:?}"
            );
        }
    }
}

#[test]
fn the_second_octave_is_unrelated_to_the_next_seeds_first() {
    let points = scattered(20_000, 200.0);
    for &basis in Basis::ALL {
        // With this gain the second octave is all there is.
        let second = unit(basis).fbm(2).lacunarity(1.0).gain(1e9).compile().unwrap();
        let first = unit(basis);
        for other in [
            first.compile().unwrap(),
            first.compile().unwrap().with_seed(1),
            first.seed(1).compile().unwrap(),
        ] {
            assert!(
                correlation(&at(&second, &points, |p| p), &at(&other, &points, |p| p)).abs() < 0.04,
                "{basis}"
            );
        }
    }
}

#[test]
fn a_warps_channels_are_unrelated_to_each_other_and_to_its_source() {
    let points = scattered(100_000, 50_000.0);
    for (warp, &basis) in [Warp::DEFAULT, Warp::SUBTLE, Warp::EXTREME]
        .into_iter()
        .flat_map(|warp| Basis::ALL.iter().map(move |basis| (warp, basis)))
        .filter(|(_, basis)| **basis != Basis::Cellular)
    {
        let channel =
            |coordinate: fn() -> Node| coordinate().warp(warp.basis(basis)) - coordinate();
        let source = Noise::new(basis).frequency(warp.frequency).translate([
            warp.offsets[0] / warp.frequency,
            0.0,
            0.0,
        ]);
        let volume = vec![channel(x), channel(y), channel(z), source];
        for nodes in [vec![channel(x).on_xz(), channel(z).on_xz()], volume] {
            let fields: Vec<Vec<f32>> = nodes
                .into_iter()
                .map(|node| at(&node.compile().unwrap(), &points, |p| p))
                .collect();
            for (index, a) in fields.iter().enumerate() {
                assert!(
                    fields[..index].iter().all(|b| correlation(a, b).abs() < 0.05),
                    "{basis} {warp:?}"
                );
            }
        }
    }
}

#[test]
fn simplex_contrast_is_the_same_in_every_horizontal_slice() {
    let stack = Noise::open_simplex2().frequency(1.0).compile().unwrap();
    let slice = |y: i32| {
        deviation(&values(
            &stack,
            Region3::new([0.0, f64::from(y) * 0.05, 0.0], [400, 1, 400], 0.377),
        ))
    };
    let (low, high) = (0..20)
        .map(slice)
        .fold((f64::MAX, 0.0), |(low, high), value| (value.min(low), value.max(high)));
    assert!(high / low < 1.03, "{low} to {high}");
}
