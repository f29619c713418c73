//! Where a step samples: the anchors and local coordinates of a block.

use std::num::Wrapping;

use noiseloom_compiler::program::Sampling;
use noiseloom_compiler::program::field::Map;
use noiseloom_kernels::lanes::Int;

use super::axis::AxisLanes;
use super::packing::Packing;
use crate::block::Block;
use crate::context::Context;
use crate::lanes::{Simd, floats, reserve, vectorize};
use crate::registers::{Input, Others};
use crate::tape::Step;

/// Where the block's samples lie for the last step that sampled.
pub struct Locator<L> {
    pub axes: [AxisLanes<L>; 3],
    pub(super) local: [Vec<L>; 3],
    /// Set only for 4D noise.
    fourth: (bool, Vec<L>),
    /// The [`Step::coordinates`] that `local` holds.
    number: Option<u32>,
}

impl<L> Default for Locator<L> {
    fn default() -> Self {
        Self {
            axes: Default::default(),
            local: Default::default(),
            fourth: Default::default(),
            number: None,
        }
    }
}

impl<L: Simd> Locator<L> {
    /// Begins a block.
    pub fn forget(&mut self) {
        self.number = None;
        self.axes.iter_mut().for_each(AxisLanes::forget_unless_tile);
    }

    /// Sets the anchors and the local coordinates of a step that samples.
    pub fn locate(
        &mut self,
        context: &Context<'_>,
        registers: Others<'_, L>,
        step: &Step,
        block: &Block<'_, L>,
    ) {
        let sampling = context.instance.program.code.sampling(&step.instruction);
        let Sampling { map, dimensions, displacement, anchors, fourth, .. } =
            sampling.expect("the step samples");
        let vectors = block.len().div_ceil(L::LANES);
        for axis in (0..3).filter(|&axis| map.reads(axis)) {
            match anchors {
                Some(anchors) => {
                    self.axes[axis].set_anchors(registers.input(anchors[axis]), vectors)
                }
                None => self.axes[axis].set(block, axis, map),
            }
        }
        self.fourth.0 = fourth.is_some();
        if let Some(fourth) = fourth.map(|operand| registers.input(operand)) {
            let into = &mut reserve(&mut self.fourth.1, vectors + 1)[..vectors];
            vectorize!(L, || (0..vectors).for_each(|vector| into[vector] = fourth.get(vector)));
        }
        if self.number.replace(step.coordinates) != Some(step.coordinates) {
            let inputs: [Input<'_, L>; 6] = std::array::from_fn(|index| match index {
                0..3 => Input::varying(&self.axes[index].remainders),
                _ => registers.input(displacement[index - 3]),
            });
            for (coefficients, local) in map.local.iter().zip(&mut self.local).take(dimensions) {
                local_coordinates(coefficients, &inputs, reserve(local, vectors));
            }
        }
    }

    /// Holds some samples of a block that was located through `map`.
    pub(super) fn pack(
        &mut self,
        block: &Self,
        (map, dimensions): (&Map, usize),
        packing: &Packing,
    ) {
        for (from, into) in block.local.iter().zip(&mut self.local).take(dimensions) {
            packing.pack(from, into);
        }
        self.fourth.0 = block.fourth.0;
        if block.fourth.0 {
            packing.pack(&block.fourth.1, &mut self.fourth.1);
        }
        for axis in (0..3).filter(|&axis| map.reads(axis)) {
            let (from, into) = (&block.axes[axis], &mut self.axes[axis]);
            into.shared_anchor = from.shared_anchor;
            if from.shared_anchor.is_none() {
                packing.pack(&from.anchors, &mut into.anchors);
            }
        }
    }

    /// The anchors of the block that was located through `map`, if all its samples share them.
    pub(super) fn shared_anchors(&self, map: &Map) -> Option<[Wrapping<i32>; 3]> {
        let along = |axis: usize| {
            if map.reads(axis) { self.axes[axis].shared_anchor } else { Some(Wrapping(0)) }
        };
        Some([along(0)?, along(1)?, along(2)?])
    }

    /// The block that was located through `map`.
    pub(super) fn located(&self, map: &Map, dimensions: usize) -> Located<'_> {
        let anchors = [0, 1, 2].map(|axis| match self.axes[axis].shared_anchor {
            _ if !map.reads(axis) => Anchors::Shared(0),
            Some(Wrapping(anchor)) => Anchors::Shared(anchor),
            None => Anchors::Each(floats(&self.axes[axis].anchors)),
        });
        let local = [0, 1, dimensions - 1].map(|axis| floats(&self.local[axis]));
        let fourth = if self.fourth.0 { floats(&self.fourth.1) } else { local[0] };
        Located { anchors, local, fourth, dimensions }
    }
}

/// A block's anchors along one axis.
#[derive(Clone, Copy)]
pub enum Anchors<'a> {
    Shared(i32),
    /// The bits of each sample's.
    Each(&'a [f32]),
}

/// A located block as floats, which lanes of any width can read.
pub struct Located<'a> {
    pub anchors: [Anchors<'a>; 3],
    pub local: [&'a [f32]; 3],
    /// Any numbers, unless the step is 4D noise.
    pub fourth: &'a [f32],
    pub dimensions: usize,
}

impl Located<'_> {
    /// The anchors of a vector of samples from `first` on.
    #[inline(always)]
    pub fn anchors_at<L: Simd>(&self, first: usize) -> [L::Int; 3] {
        let mut anchors = [L::Int::splat(0); 3];
        for axis in 0..3 {
            anchors[axis] = match self.anchors[axis] {
                Anchors::Shared(anchor) => L::Int::splat(anchor),
                Anchors::Each(each) => L::load(&each[first..]).to_bits(),
            };
        }
        anchors
    }

    /// The local coordinates of a vector of samples from `first` on.
    #[inline(always)]
    pub fn local_at<L: Simd>(&self, first: usize) -> [L; 3] {
        let [x, y, z] = self.local;
        [L::load(&x[first..]), L::load(&y[first..]), L::load(&z[first..])]
    }

    /// The anchors and the local coordinates of one sample.
    pub fn sample(&self, index: usize) -> ([Wrapping<i32>; 3], [f32; 3]) {
        let anchors = self.anchors.map(|anchors| match anchors {
            Anchors::Shared(anchor) => Wrapping(anchor),
            Anchors::Each(each) => Wrapping(each[index].to_bits() as i32),
        });
        (anchors, self.local.map(|along| along[index]))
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
    vectorize!(L, move || match count {
        0 => into.fill(L::splat(0.0)),
        1 => sum::<L, 1>(&terms, into),
        2 => sum::<L, 2>(&terms, into),
        3 => sum::<L, 3>(&terms, into),
        4 => sum::<L, 4>(&terms, into),
        5 => sum::<L, 5>(&terms, into),
        _ => sum::<L, 6>(&terms, into),
    },);
}
