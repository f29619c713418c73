//! Cellular noise.

pub mod plain;

use std::f64::consts::SQRT_2;
use std::fmt::Write;
use std::num::Wrapping;

use approx::abs_diff_eq;
use noiseloom::prelude::*;
use noiseloom::verify::Random;
use noiseloom_graph::Keyword;
use noiseloom_kernels::cellular::{Cells, QUANTILES, Search};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::{Kernel, KernelId, WithKernel};

use crate::oracle;
use crate::support::*;
use plain::View;

/// Every metric and return in 2D and 3D, at frequency 1.
fn each_kind() -> impl Iterator<Item = (usize, Noise)> {
    let returns = |metric| {
        let noise = Noise::cellular().frequency(1.0).metric(metric);
        Returns::ALL.iter().map(move |&returns| noise.returns(returns))
    };
    let kinds = move |dimensions| {
        Metric::ALL.iter().copied().flat_map(returns).map(move |noise| (dimensions, noise))
    };
    [2, 3].into_iter().flat_map(kinds)
}

/// 32,768 samples, spread evenly over the places in a cell.
fn spread(dimensions: usize, stack: &Stack) -> Vec<f32> {
    match dimensions {
        2 => values(stack, Region2::with_steps([0.0; 2], [256, 128], [1.618_034, SQRT_2])),
        _ => values(stack, Region3::new([0.0; 3], [32; 3], 1.0 + 13.0 / 32.0)),
    }
}

type Place = [LatticeCoordinate<f32>; 3];

struct Sample(Place);

impl WithKernel for Sample {
    type Output = f32;

    fn with<K: Kernel>(self, kernel: K) -> f32 {
        kernel.sample(&self.0, 1.0)
    }
}

/// A place that the kernels do not round. Far cells win at a cell's sides and centre, so many are there.
fn random_place(random: &mut Random) -> Place {
    [(); 3].map(|()| {
        let anywhere = random.below(1 << 21) as f32 / (1 << 21) as f32;
        let offset = random.pick(&[anywhere, anywhere, anywhere, 0.0, 0.5, 1.0]);
        LatticeCoordinate { cell: Wrapping(random.between(-2e9..2e9) as i32), offset }
    })
}

fn assert_equals_brute_force<const D: usize>(count: usize) {
    let mut random = Random::new(D as u64);
    for _ in 0..count {
        let (at, jitter) =
            (random_place(&mut random), random.pick(&[1.0, 1.0, 1.0, 1.0, 0.6, 0.0]));
        let cell = at.map(|it| i64::from(it.cell.0) + it.offset as i64);
        let inside = at.map(|it| f64::from(it.offset.fract()));
        let points = plain::points(&cell[..D], &inside[..D], jitter);
        for &metric in Metric::ALL {
            let (view, noise) =
                (View::new(&points, metric), Noise::cellular().metric(metric).jitter(jitter));
            let context = (D, metric, jitter, cell, inside);
            let found =
                Search::<D>::new(Cells::new(&noise, D)).nearest_point(&Search::<D>::locate(&at));
            let found = (found.steps.map(|it| i64::from(it.0)), found.offset.map(f64::from));
            let nearest = view.owners().into_iter().find(|it| (it.steps, it.offset) == found);
            let nearest =
                nearest.unwrap_or_else(|| panic!("{found:?} is not nearest: {context:?}"));
            for &returns in Returns::ALL {
                let actual = KernelId::new(&noise.returns(returns), D).dispatch(Sample(at));
                let (expected, rounding) = match returns {
                    Returns::CellValue => (nearest.value(), 0.0),
                    _ => (view.noise(returns), 2e-6),
                };
                let error = (f64::from(actual) - expected).abs();
                assert!(error <= rounding, "{returns} is {error} off: {context:?}");
                assert!(actual.abs() <= 1.0, "{returns} is {actual}: {context:?}");
            }
        }
    }
}

#[test]
fn every_metric_and_return_equals_a_brute_force_search_in_2d() {
    assert_equals_brute_force::<2>(8_000);
}

#[test]
fn every_metric_and_return_equals_a_brute_force_search_in_3d() {
    assert_equals_brute_force::<3>(4_000);
}

#[test]
fn fractals_and_rotations_match_the_oracle() {
    let mut random = Random::new(4);
    for (dimensions, noise) in each_kind() {
        let noise = noise.frequency(0.03).seed(5).jitter(random.between(0.5..1.0));
        let noise = noise.fractal(random.pick(Fractal::ALL)).rotation(random.pick(Rotation::ALL));
        let stack = noise.compile().unwrap().with_seed(8);
        for _ in 0..10 {
            let p = random.vector(-100.0..100.0);
            let actual = if dimensions == 2 { stack.sample([p[0], p[1]]) } else { stack.sample(p) };
            let (actual, expected) =
                (f64::from(actual.unwrap()), oracle::noise(&noise, 8, &p[..dimensions]));
            let is_near = abs_diff_eq!(actual, expected, epsilon = 1e-4);
            assert!(is_near, "{actual} and not {expected} at {p:?} for {dimensions}D {noise:?}");
        }
    }
}

#[test]
fn the_fast_search_for_f1_finds_what_the_wide_one_does() {
    for (dimensions, largest) in [(2, [1.15, 1.44]), (3, [1.27, 1.4])] {
        for seed in 0..16 {
            let distances = |returns, largest: f32| {
                let stack = Noise::cellular().frequency(1.0).returns(returns).compile().unwrap();
                let values = spread(dimensions, &stack.with_seed(seed));
                values.into_iter().map(move |value| (value + 1.0) / 2.0 * largest)
            };
            let wide =
                distances(Returns::F2, largest[1]).zip(distances(Returns::Difference, largest[1]));
            for (f1, (f2, difference)) in distances(Returns::F1, largest[0]).zip(wide) {
                assert!((f1 - (f2 - difference)).abs() < 2e-6, "{f1} and {f2} - {difference}");
            }
        }
    }
}

#[test]
fn no_step_is_steeper_than_the_slope_limit() {
    const STEP: f64 = 1.0 / 128.0;
    let mut random = Random::new(3);
    for (dimensions, noise) in each_kind() {
        let Some(limit) = KernelId::new(&noise, dimensions).facts().slope else {
            assert!([Returns::Ratio, Returns::CellValue].contains(&noise.returns));
            continue;
        };
        let node = if dimensions == 2 { noise.on(Plane::Xy) } else { noise.into() };
        let mut steepest: f32 = 0.0;
        let stack = node.compile().unwrap();
        for direction in [[1.0, 0.0, 0.0], [0.6, -0.8, 0.0], [0.57, 0.57, 0.59]] {
            let start = random.vector(-9.0..9.0);
            let line = (0..8_000).map(|index| {
                [0, 1, 2].map(|axis| start[axis] + direction[axis] * f64::from(index) * STEP)
            });
            let mut field = vec![0.0; line.len()];
            stack.fill_points(&mut field, &line.collect::<Vec<_>>()).unwrap();
            let slopes = field.windows(2).map(|pair| (pair[1] - pair[0]).abs() / STEP as f32);
            steepest = slopes.fold(steepest, f32::max);
        }
        let share = steepest / limit;
        assert!((0.15..1.002).contains(&share), "{share} of the limit: {dimensions}D {noise:?}");
    }
}

#[test]
fn the_quantiles_are_those_of_the_noise() {
    let (mut measured, mut table) = (Vec::new(), String::new());
    for (dimensions, noise) in each_kind() {
        let row = [0.0, 0.25, 0.5, 0.75, 1.0].map(|jitter| {
            let mut values = spread(dimensions, &noise.jitter(jitter).compile().unwrap());
            values.sort_unstable_by(f32::total_cmp);
            let bytes =
                values.chunks(values.len() / 16).map(|part| ((mean(part) + 1.0) * 128.0) as u8);
            bytes.fold(0, |all, byte| all << 8 | u128::from(byte))
        });
        let numbers = row.map(|number| format!("{number:#034x}")).join(", ");
        writeln!(table, "    [{numbers}], // {dimensions}D {} {}", noise.metric, noise.returns)
            .unwrap();
        measured.push(row);
    }
    assert!(measured == QUANTILES, "the table should be\n{table}");
}

#[test]
fn an_absent_octave_is_worth_the_mean() {
    let mut random = Random::new(5);
    for (dimensions, noise) in each_kind() {
        for (fractal, margin) in
            [(Fractal::Fbm, 0.008), (Fractal::Ridged, 0.015), (Fractal::PingPong, 0.03)]
        {
            let noise =
                noise.fractal(fractal).octaves(1).lod(true).jitter(random.between(0.0..1.0));
            let stack = noise.compile().unwrap().with_seed(1);
            let full = mean(&spread(dimensions, &stack));
            let absent = mean(&spread(dimensions, &stack.with_lod(Lod::Spacing(9.0))));
            assert!(
                (full - absent).abs() < margin,
                "{absent}, not {full}: {dimensions}D {noise:?}"
            );
        }
    }
}

#[test]
fn cell_values_fade_only_when_told_to() {
    let noise = Noise::cellular().frequency(1.0).returns(Returns::CellValue);
    let coarse = |noise: Noise| spread(2, &noise.compile().unwrap().with_lod(Lod::Auto));
    assert_same_bits(&coarse(noise), &spread(2, &noise.compile().unwrap()), "not set");
    assert_eq!(deviation(&coarse(noise.lod(true))), 0.0);
    assert_eq!(deviation(&coarse(noise.returns(Returns::F1))), 0.0);
}

#[test]
fn cell_values_are_uniform_and_unrelated_to_their_neighbours_and_their_places() {
    for dimensions in [2, 3] {
        let noise = Noise::cellular().frequency(1.0);
        let field = |node: Node| spread(dimensions, &node.compile().unwrap());
        let cells = noise.returns(Returns::CellValue).jitter(0.0);
        let here = field(cells.into());
        assert!(mean(&here).abs() < 0.01 && (deviation(&here) * 3f64.sqrt() - 1.0).abs() < 0.01);
        let neighbours = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0; 3], [65_536.0, 0.0, 0.0]];
        for other in neighbours.map(|step| cells.translate(step)).into_iter().chain([noise.into()])
        {
            assert!(correlation(&here, &field(other)).abs() < 0.02);
        }
    }
}

#[test]
fn files_take_the_usual_names_and_refuse_what_does_not_apply() {
    let load = |keys: &str| {
        Graph::from_toml(&format!("version = 1\noutput = 'n'\n[nodes.n]\ntype = 'noise'\n{keys}"))
    };
    let noise = Noise::cellular();
    for (keys, noise) in [
        ("", noise),
        (
            "metric = 'EuclideanSq'\nreturns = 'F2 - F1'",
            noise.metric(Metric::Squared).returns(Returns::Difference),
        ),
        ("returns = 'f1/f2'\njitter = 0", noise.returns(Returns::Ratio).jitter(0.0)),
        ("returns = 'CellValue'\nlod = false", noise.returns(Returns::CellValue)),
        ("returns = 'cell_value'\nlod = true", noise.returns(Returns::CellValue).lod(true)),
    ] {
        let expected = Graph::builder().output("n", noise).build().unwrap().fingerprint();
        let loaded = load(&format!("basis = 'cellular'\n{keys}")).unwrap();
        assert_eq!(loaded.fingerprint(), expected, "{keys}");
        assert_eq!(
            Graph::from_toml(&loaded.to_toml().unwrap()).unwrap().fingerprint(),
            expected,
            "{keys}"
        );
    }
    for (keys, cause) in [
        ("basis = 'cellular'\njitter = 1.5", "from 0 to 1"),
        ("basis = 'cellular'\nreturns = 'f3'", "difference"),
        ("basis = 'perlin'\nmetric = 'manhattan'", "metric"),
    ] {
        let error = load(keys).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(example("fbm-cellular").bounds(), -1.0..=1.0);
}
