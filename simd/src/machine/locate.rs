//! Where a step samples: the anchors and local coordinates of a block.

use std::num::Wrapping;

use noiseloom_compiler::field::Map;
use noiseloom_compiler::program::Sampling;
use noiseloom_compiler::query::Subject;
use noiseloom_kernels::lanes::Int;

use super::{Block, Context, Input, Machine};
use crate::lanes::{Simd, reserve};
use crate::tape::Step;

/// The last turn of a pipelined loop locates a turn that never comes.
const SPARE_VECTORS: usize = 2;

impl<L: Simd> Machine<L> {
    /// Sets the anchors and the local coordinates of a step that samples, and gives what it samples.
    pub(super) fn locate(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        block: &Block<'_, L>,
    ) -> Subject {
        let sampling = context.instance.program.code.sampling(&step.instruction);
        let Sampling { subject, map, dimensions, displacement, anchors } =
            sampling.expect("the step samples");
        let vectors = block.len().div_ceil(L::LANES);
        for axis in (0..3).filter(|&axis| map.reads(axis)) {
            match anchors {
                Some(anchors) => {
                    self.axes[axis].set_anchors(self.registers.input(anchors[axis]), vectors)
                }
                None => self.axes[axis].set(block, axis, map),
            }
        }
        if self.local_number.replace(step.coordinates) != Some(step.coordinates) {
            let inputs: [Input<'_, L>; 6] = std::array::from_fn(|index| match index {
                0..3 => Input::varying(&self.axes[index].remainders),
                _ => self.registers.input(displacement[index - 3]),
            });
            for (coefficients, local) in map.local.iter().zip(&mut self.local).take(dimensions) {
                local_coordinates(
                    coefficients,
                    &inputs,
                    &mut reserve(local, vectors + SPARE_VECTORS)[..vectors],
                );
            }
        }
        subject
    }

    /// The anchors of the block that was located through `map`, if all its samples share them.
    pub(super) fn shared_anchors(&self, map: &Map) -> Option<[Wrapping<i32>; 3]> {
        let along = |axis: usize| {
            if map.reads(axis) { self.axes[axis].shared_anchor } else { Some(Wrapping(0)) }
        };
        Some([along(0)?, along(1)?, along(2)?])
    }

    /// The anchors and the local coordinates of one of its vectors.
    #[inline(always)]
    pub(super) fn site(
        &self,
        map: &Map,
        dimensions: usize,
        vector: usize,
    ) -> ([L::Int; 3], [L; 3]) {
        let mut anchors = [L::Int::splat(0); 3];
        for axis in 0..3 {
            if map.reads(axis) {
                anchors[axis] = self.axes[axis].anchor(vector);
            }
        }
        (anchors, self.local(dimensions, vector))
    }

    #[inline(always)]
    pub(super) fn local(&self, dimensions: usize, vector: usize) -> [L; 3] {
        [self.local[0][vector], self.local[1][vector], self.local[dimensions - 1][vector]]
    }
}

/// `local_coordinate` for a block, with the terms that are 0 left out before the loop.
fn local_coordinates<L: Simd>(coefficients: &[f32; 6], inputs: &[Input<'_, L>; 6], into: &mut [L]) {
    #[inline(always)]
    fn sum<L: Simd, const TERMS: usize>(terms: &[(f32, Input<'_, L>); 6], into: &mut [L]) {
        let mut dense: [&[L]; TERMS] = [&[]; TERMS];
        for (dense, (_, input)) in dense.iter_mut().zip(terms) {
            if let Some(vectors) = input.dense(into.len()) {
                *dense = vectors;
            }
        }
        macro_rules! each {
            (|$term:ident, $index:ident| $input:expr) => {
                for $index in 0..into.len() {
                    let mut sum = L::splat(0.0);
                    for $term in 0..TERMS {
                        let product = $input * L::splat(terms[$term].0);
                        sum = if $term == 0 { product } else { sum + product };
                    }
                    into[$index] = sum;
                }
            };
        }
        if dense.iter().all(|vectors| vectors.len() == into.len()) {
            each!(|term, index| dense[term][index]);
        } else {
            each!(|term, index| terms[term].1.get(index));
        }
    }

    let (mut terms, mut count) = ([(0.0, inputs[0]); 6], 0);
    for term in coefficients.iter().copied().zip(*inputs).filter(|term| term.0 != 0.0) {
        terms[count] = term;
        count += 1;
    }
    L::vectorize(
        #[inline(always)]
        move || match count {
            0 => into.fill(L::splat(0.0)),
            1 => sum::<L, 1>(&terms, into),
            2 => sum::<L, 2>(&terms, into),
            3 => sum::<L, 3>(&terms, into),
            4 => sum::<L, 4>(&terms, into),
            5 => sum::<L, 5>(&terms, into),
            _ => sum::<L, 6>(&terms, into),
        },
    );
}
