//! Measures the distribution of a uniform node's source, by sampling it over many seeds and places.
//!
//! The samples are the same in every compilation, so the curve is part of the node's definition.

use std::collections::{HashMap, HashSet};

use noiseloom_graph::{Entry, Graph, NodeId, Op, Plane, Source};
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::seed;

use crate::CompileError;
use crate::limits::{self, MAX_MEASURED_STEPS, MAX_NESTED_UNIFORMS};
use crate::program::Program;
use crate::request::{AtPosition, Instance};

/// A share that is measured from this many samples has a standard error of at most 0.003.
const SAMPLES: usize = 1 << 15;

/// Noise that is very coarse has one value within [`REACH`], so seeds must change often.
const SAMPLES_PER_SEED: usize = 4;

/// How far from the origin samples lie. Further out, FastNoiseLite's noise loses its detail.
const REACH: f64 = (1 << 20) as f64;

/// The curve has a point at each of these shares, at 1 less each, and at each 5% between.
const TAIL_SHARES: [f64; 6] = [0.0, 0.001, 0.003, 0.01, 0.02, 0.035];

type Points = Vec<[f64; 2]>;

/// What one compilation has measured.
#[derive(Default)]
pub struct Distributions {
    known: HashMap<(NodeId, Option<Plane>), Points>,
    depth: usize,
    steps: usize,
}

impl Distributions {
    /// The points of a uniform node's curve. `compile` gives the program of its source.
    pub fn curve(
        &mut self,
        graph: &Graph,
        uniform: &Entry,
        plane: Option<Plane>,
        compile: &dyn Fn(&mut Self) -> Result<Program, CompileError>,
    ) -> Result<Points, CompileError> {
        let key = (uniform.inputs[0], plane);
        if let Some(points) = self.known.get(&key) {
            return Ok(points.clone());
        } else if !has_one_distribution(graph, key.0) {
            return Err(CompileError::Unsupported {
                node: uniform.describe(),
                problem: "its source depends on a parameter, a coordinate, a distance or data, so it \
                          has no one distribution; use those outside it",
            });
        }
        self.depth += 1;
        limits::check("uniform nodes inside one another", self.depth, MAX_NESTED_UNIFORMS)?;
        let program = compile(self)?;
        self.depth -= 1;
        let turns = program.code.loops(program.code.values().map(|it| it.0)).map(|it| it.turns);
        self.steps += program.code.instructions.len() + 8 * turns.sum::<usize>();
        limits::check("steps below uniform nodes", self.steps, MAX_MEASURED_STEPS)?;
        Ok(self.known.entry(key).or_insert(points(&sorted_samples(&program))).clone())
    }
}

/// Whether a node's values are distributed alike at every place, and whatever is set at run time.
fn has_one_distribution(graph: &Graph, root: NodeId) -> bool {
    let (mut pending, mut seen) = (vec![root], HashSet::new());
    while let Some(node) = pending.pop() {
        let Entry { op, inputs, .. } = &graph[node];
        let shaping = match op {
            Op::Param(_)
            | Op::Coordinate(_)
            | Op::Source(Source::Distance { .. } | Source::Data(_)) => {
                return false;
            }
            // Where noise is read does not change its distribution.
            Op::Noise4 { .. } => &[],
            Op::Displace | Op::At => &inputs[..1],
            _ => &inputs[..],
        };
        pending.extend(shaping.iter().filter(|&&input| seen.insert(input)));
    }
    true
}

fn sorted_samples(program: &Program) -> Vec<f32> {
    let params = program.param_ranges.iter().map(|range| flush(range.low / 2.0 + range.high / 2.0));
    let (params, reach) = (Vec::from_iter(params), program.safe_radius.min(REACH) as i64);
    let (mut samples, mut values) = (Vec::with_capacity(SAMPLES), Vec::new());
    for seed in 0..(SAMPLES / SAMPLES_PER_SEED) as u64 {
        let origins = &program.lattice_origins(seed);
        let instance = &Instance { program, seed, origins, params: &params, data: &[], datum: 0 };
        for _ in 0..SAMPLES_PER_SEED {
            let random = |axis: usize| seed::combine(samples.len() as u64, axis as u64) as i32;
            let along = |axis| {
                2 * reach * i64::from(random(axis)) * i64::from(program.space.contains(axis))
            };
            AtPosition { instance, detail: &program.full_detail, position: [0, 1, 2].map(along) }
                .evaluate(&mut values);
            samples.push(values[program.code.outputs[0].index()]);
        }
    }
    samples.sort_by(f32::total_cmp);
    samples
}

/// Pairs of a value and the share of the samples that are lower. Half of the equal ones count too.
fn points(sorted: &[f32]) -> Points {
    let middle = (1..20).map(|twentieth| f64::from(twentieth) / 20.0);
    let shares = TAIL_SHARES
        .into_iter()
        .chain(middle)
        .chain(TAIL_SHARES.map(|it| 1.0 - it).into_iter().rev());
    let mut values =
        Vec::from_iter(shares.map(|share| sorted[(share * (sorted.len() - 1) as f64) as usize]));
    values.dedup();
    if values.len() == 1 {
        return vec![[0.0, 0.5], [1.0, 0.5]];
    }
    let point = |value: f32| {
        let ranks =
            sorted.partition_point(|&it| it < value) + sorted.partition_point(|&it| it <= value);
        [value.into(), (ranks - 1) as f64 / (2 * (sorted.len() - 1)) as f64]
    };
    values.into_iter().map(point).collect()
}
