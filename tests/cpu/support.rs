//! What the tests share.

use std::fmt::Debug;

use noiseloom::prelude::*;
use noiseloom::{Error, InstructionSet, Region};

/// Where the anchor changes, 2×10⁹ units out.
pub const FAR_EDGE: f64 = 2e9 + 512.0;

/// One of the example stacks.
pub fn example(name: &str) -> Stack {
    Graph::load(format!("{}/stacks/{name}.toml", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .compile()
        .unwrap()
}

/// The stack on each instruction set but the scalar one.
pub fn on_each_simd(stack: &Stack) -> impl Iterator<Item = Stack> {
    InstructionSet::available().skip(1).map(|set| stack.with_instruction_set(set).unwrap())
}

pub fn scalar(stack: &Stack) -> Stack {
    stack.with_instruction_set(InstructionSet::Scalar).unwrap()
}

/// The stack in each way that must not change a compaction's bytes, with a name for it.
pub fn every_way(stack: &Stack) -> Vec<(String, Stack)> {
    let sets =
        InstructionSet::available().map(|set| (set.to_string(), stack.with_instruction_set(set)));
    let others = [
        ("no skipping".into(), stack.without_skipping()),
        ("one thread".into(), Ok(stack.with_threads(noiseloom::Threads::One))),
    ];
    sets.chain(others).map(|(name, stack)| (name, stack.unwrap())).collect()
}

/// Densities of seeded random stacks, which have a surface near y = 0.
pub fn random_densities(seeds: std::ops::Range<u64>) -> impl Iterator<Item = Stack> {
    let graphs = [noiseloom::verify::random_graph, noiseloom::verify::branching_graph];
    seeds.filter_map(move |seed| {
        let graph = graphs[seed as usize % 2](seed).ok()?;
        let first = graph.node(graph.clone().compile().ok()?.output_names().next()?).ok()?;
        (first.clamp(-1.0, 1.0) * 8.0 + Noise::perlin().frequency(0.07) * 4.0 - y()).compile().ok()
    })
}

/// One buffer for each output, filled by `fill`. They start as NaN, are not aligned, and have
/// guard values on both sides.
pub fn guarded(
    stack: &Stack,
    len: usize,
    fill: impl FnOnce(&mut [&mut [f32]]) -> Result<(), Error>,
) -> Result<Vec<Vec<f32>>, Error> {
    const GUARD: usize = 17;
    let mut buffers = vec![vec![f32::NAN; len + 2 * GUARD]; stack.output_names().len()];
    let result = fill(
        &mut buffers.iter_mut().map(|buffer| &mut buffer[GUARD..GUARD + len]).collect::<Vec<_>>(),
    );
    for buffer in &buffers {
        for (index, value) in buffer.iter().enumerate() {
            let written = result.is_ok() && (GUARD..GUARD + len).contains(&index);
            assert!(
                if written { value.is_finite() } else { value.is_nan() },
                "{value} at {index} of {len} + 2 × {GUARD}"
            );
        }
    }
    result.map(|()| buffers.iter().map(|buffer| buffer[GUARD..GUARD + len].to_vec()).collect())
}

/// Every output of a region.
pub fn try_outputs<const D: usize>(
    stack: &Stack,
    region: Region<D>,
) -> Result<Vec<Vec<f32>>, Error> {
    guarded(stack, region.len(), |buffers| stack.fill_outputs(buffers, region))
}

pub fn outputs<const D: usize>(stack: &Stack, region: Region<D>) -> Vec<Vec<f32>> {
    try_outputs(stack, region).unwrap()
}

/// The first output of a region.
pub fn values<const D: usize>(stack: &Stack, region: Region<D>) -> Vec<f32> {
    let mut values = vec![f32::NAN; region.len()];
    stack.fill(&mut values, region).unwrap();
    values
}

#[track_caller]
pub fn assert_same_bits(actual: &[f32], expected: &[f32], context: impl Debug) {
    assert_eq!(actual.len(), expected.len(), "{context:?}");
    if let Some(index) =
        (0..actual.len()).find(|&index| actual[index].to_bits() != expected[index].to_bits())
    {
        panic!("sample {index} is {:e} and not {:e}: {context:?}", actual[index], expected[index]);
    }
}

#[track_caller]
pub fn assert_same_outputs(
    stack: &Stack,
    actual: &[Vec<f32>],
    expected: &[Vec<f32>],
    context: impl Debug,
) {
    for ((actual, expected), name) in actual.iter().zip(expected).zip(stack.output_names()) {
        assert_same_bits(actual, expected, (name, stack.instruction_set(), &context));
    }
}

/// The bases that interpolate a lattice, each of which has mean 0.
pub const LATTICE_BASES: &[Basis] =
    &[Basis::OpenSimplex2, Basis::Perlin, Basis::Value, Basis::OpenSimplex2S, Basis::CubicValue];

pub fn mean(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum::<f64>() / values.len() as f64
}

fn covariance(a: &[f32], b: &[f32]) -> f64 {
    let means = (mean(a), mean(b));
    a.iter().zip(b).map(|(&a, &b)| (f64::from(a) - means.0) * (f64::from(b) - means.1)).sum::<f64>()
        / a.len() as f64
}

/// The standard deviation.
pub fn deviation(values: &[f32]) -> f64 {
    covariance(values, values).sqrt()
}

pub fn correlation(a: &[f32], b: &[f32]) -> f64 {
    covariance(a, b) / (deviation(a) * deviation(b))
}

/// Checks a node's derivatives at some points against central differences of this width. A few may
/// lie on a crease.
#[track_caller]
pub fn assert_gradient(stack: &Stack, points: &[[f64; 3]], width: f64, tolerance: f64) {
    let sloped = stack.value_and_gradient().unwrap();
    let found =
        guarded(&sloped, points.len(), |buffers| sloped.fill_points_outputs(buffers, points))
            .unwrap();
    let (mut misses, mut largest) = (0, 0.0f64);
    for (index, point) in points.iter().enumerate() {
        assert_eq!(found[0][index].to_bits(), stack.sample(*point).unwrap().to_bits());
        for axis in 0..3 {
            let [low, high] = [-0.5, 0.5].map(|side| {
                let moved =
                    [0, 1, 2].map(|it| point[it] + if it == axis { side * width } else { 0.0 });
                f64::from(stack.sample(moved).unwrap())
            });
            let slope = f64::from(found[1 + axis][index]);
            misses += usize::from((slope - (high - low) / width).abs() > tolerance);
            largest = largest.max(slope.abs());
        }
    }
    assert!(misses * 10 <= points.len(), "{misses} derivatives at {} points are off", points.len());
    assert!(largest > 20.0 * tolerance, "a tolerance of {tolerance} hides a slope of {largest}");
}

/// Seeded random points within `reach` of `centre` along each axis.
pub fn points_around(centre: [f64; 3], reach: f64, count: usize) -> Vec<[f64; 3]> {
    let mut random = noiseloom::verify::Random::new(count as u64);
    Vec::from_iter((0..count).map(|_| centre.map(|middle| middle + random.between(-reach..reach))))
}

/// The message of the error that compiling gives.
#[track_caller]
pub fn refusal(node: impl Compile) -> String {
    node.compile().unwrap_err().to_string()
}

/// The stack with the values that the cases have in their grids of data.
pub fn with_data(source: impl Compile) -> Stack {
    noiseloom::verify::with_random_data(source.compile().unwrap()).unwrap()
}
