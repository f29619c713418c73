//! Questions about biomes. A block's climates lie close together, so their true extremes rule out
//! most biomes before any sample is looked at.

use noiseloom_compiler::program::{BiomeQuery, Value};
use noiseloom_graph::limits::MAX_CLIMATE_INPUTS;
use noiseloom_kernels::atlas::{Atlas, Question};
use noiseloom_kernels::interval::Interval;

use crate::block::{BATCH, Block};
use crate::context::Context;
use crate::lanes::{Simd, vectorize};
use crate::registers::{Input, Registers};
use crate::tape::{Operand, Step};

const MAX_OPERANDS: usize = MAX_CLIMATE_INPUTS + 2;

/// What is known of the block's climates.
#[derive(Default)]
pub struct Biomes {
    /// For each place among a question's operands, the last value there and its extremes.
    values: [Option<Value>; MAX_OPERANDS],
    extremes: [Interval<f32>; MAX_OPERANDS],
    /// The atlas whose `candidates` for the nearest are known.
    atlas: Option<usize>,
    candidates: Vec<usize>,
}

impl Biomes {
    /// Begins a block.
    pub fn forget(&mut self) {
        self.values = Default::default();
    }

    pub fn compute<L: Simd>(
        &mut self,
        context: &Context<'_>,
        registers: &mut Registers<L>,
        step: &Step,
        &BiomeQuery { atlas, question, ref operands }: &BiomeQuery<Operand>,
        block: &Block<'_, L>,
    ) {
        let (code, operands) = (&context.instance.program.code, operands.as_slice());
        let (index, atlas) = (atlas, &code.atlases[atlas]);
        let dimensions = atlas.place(0).len();
        for (place, &value) in code.instructions[step.value.index()].operands().iter().enumerate() {
            if self.values[place].replace(value) != Some(value) {
                self.extremes[place] = extremes(registers.input(operands[place]), block.len());
                self.atlas = self.atlas.filter(|_| place >= dimensions);
            }
        }
        let (bounds, climates) = (&self.extremes[..operands.len()], &self.extremes[..dimensions]);
        if self.atlas.replace(index) != Some(index) {
            atlas.find_candidates(climates, &mut self.candidates);
        }
        if let Question::Weight(biome) = question {
            let width = 1.0 / f64::from(bounds[dimensions + 1].low);
            let wins = |&other: &usize| atlas.is_behind([biome.into(), other], climates, width);
            if atlas.bounds(question, bounds).high == 0.0 || self.candidates.iter().any(wins) {
                return registers.set_uniform(step, 0.0);
            }
        }
        if let (Question::Id, &[only]) = (question, &self.candidates[..]) {
            return registers.set_uniform(step, only as f32);
        }
        let (others, into) = registers.write(step, block);
        let inputs: [Input<'_, L>; MAX_OPERANDS] =
            std::array::from_fn(|place| others.input(operands[place.min(operands.len() - 1)]));
        let candidates = &self.candidates[..];
        let is_ever_above_zero = match dimensions {
            1 | 2 => answer::<L, 2>(atlas, question, &inputs, candidates, into),
            3 => answer::<L, 3>(atlas, question, &inputs, candidates, into),
            _ => answer::<L, MAX_CLIMATE_INPUTS>(atlas, question, &inputs, candidates, into),
        };
        if !is_ever_above_zero {
            registers.set_uniform(step, 0.0);
        }
    }
}

/// Answers for a climate of up to `D` inputs, and tells whether any answer is above 0.
fn answer<L: Simd, const D: usize>(
    atlas: &Atlas,
    question: Question,
    inputs: &[Input<'_, L>; MAX_OPERANDS],
    candidates: &[usize],
    into: &mut [L],
) -> bool {
    let dimensions = atlas.place(0).len();
    vectorize!(L, || {
        let (zeros, mut most) = ([L::splat(0.0); BATCH], L::splat(0.0));
        for (batch, into) in into.chunks_mut(BATCH).enumerate() {
            let mut climates = [&zeros; D];
            for axis in 0..dimensions.min(D) {
                climates[axis] = inputs[axis].batch(batch);
            }
            if let Question::Weight(biome) = question {
                let nearest = inputs[dimensions].batch(batch);
                let sharpness = inputs[dimensions + 1].batch(batch);
                for (index, into) in (0..BATCH).zip(into) {
                    let climate = column(climates, index);
                    *into = atlas.weight(biome, &climate, nearest[index], sharpness[index]);
                    most = most.max(*into);
                }
            } else {
                for (index, into) in (0..BATCH).zip(into) {
                    let climate = column(climates, index);
                    *into = atlas.nearest(question, &climate, candidates.iter().copied());
                    most = most.max(*into);
                }
            }
        }
        L::bitmask(zeros[0].less(most)) != 0
    })
}

/// One vector of each batch.
#[inline(always)]
fn column<L: Simd, const D: usize>(batches: [&[L; BATCH]; D], index: usize) -> [L; D] {
    let mut vectors = [batches[0][index]; D];
    for axis in 1..D {
        vectors[axis] = batches[axis][index];
    }
    vectors
}

/// The least and the greatest of a block's `len` samples.
fn extremes<L: Simd>(input: Input<'_, L>, len: usize) -> Interval<f32> {
    if let Some(value) = input.uniform() {
        return Interval::point(value);
    }
    vectorize!(L, || {
        let first = Interval::point(input.get(0).lanes()[0]);
        let mut lanes = [first.splat::<L>(); 2];
        for vector in 0..len / L::LANES {
            lanes = [lanes[1], lanes[0].hull(Interval::point(input.get(vector)))];
        }
        let (Interval { low, high }, last) =
            (lanes[0].hull(lanes[1]), input.get((len - 1) / L::LANES));
        let all = low.lanes().iter().chain(high.lanes()).chain(&last.lanes()[..len % L::LANES]);
        all.fold(first, |all, &value| all.hull(Interval::point(value)))
    })
}
