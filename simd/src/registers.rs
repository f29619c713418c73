//! The values of a block.

use noiseloom_compiler::request::AtPosition;
use noiseloom_graph::Axes;

use crate::block::{BATCH, Block, Destination, Tile};
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, floats, floats_mut, reserve, vectorize};
use crate::scratch::grow;
use crate::tape::{Operand, Step, Tape, UNIFORMS};

pub struct Registers<L> {
    /// [`UNIFORMS`] has a batch for each value that is the same everywhere.
    blocks: Vec<Vec<L>>,
    /// One for each of `blocks`.
    repeats: Vec<Repeat>,
    /// Indexed by value.
    uniforms: Vec<f32>,
}

impl<L> Default for Registers<L> {
    fn default() -> Self {
        Self { blocks: Vec::new(), repeats: Vec::new(), uniforms: Vec::new() }
    }
}

/// Which stored batch stands for each batch of a block. A value that repeats is computed and stored
/// once, which also saves room in L1.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Repeat {
    shift: u32,
    mask: u32,
}

impl Repeat {
    pub const NEVER: Self = Self { shift: 0, mask: u32::MAX };
    pub const ALWAYS: Self = Self { shift: 0, mask: 0 };

    /// Every row, of a power of two of batches, is the same.
    pub fn every_row(batches: usize) -> Self {
        Self { shift: 0, mask: batches as u32 - 1 }
    }

    /// Each row, of a power of two of batches, has one value.
    pub fn along_rows(batches: usize) -> Self {
        Self { shift: batches.ilog2(), ..Self::NEVER }
    }

    /// How a function of two values repeats.
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::ALWAYS, only) | (only, Self::ALWAYS) => only,
            _ if self == other => self,
            _ => Self::NEVER,
        }
    }

    /// How many of a block's batches are stored.
    pub fn stored(self, batches: usize) -> usize {
        self.batch(batches - 1) + 1
    }

    #[inline(always)]
    pub fn batch(self, batch: usize) -> usize {
        (batch as u32 >> self.shift & self.mask) as usize
    }
}

/// A value, as a step reads it.
#[derive(Clone, Copy)]
pub struct Input<'a, L> {
    vectors: &'a [L],
    repeat: Repeat,
}

impl<'a, L: Simd> Input<'a, L> {
    #[inline(always)]
    pub fn varying(vectors: &'a [L]) -> Self {
        Self { vectors, repeat: Repeat::NEVER }
    }

    /// The one number that stands for all, if it is stored that way.
    #[inline(always)]
    pub fn uniform(self) -> Option<f32> {
        (self.repeat == Repeat::ALWAYS).then(|| floats(self.vectors)[0])
    }

    /// The first `len` vectors, if each is stored.
    #[inline(always)]
    pub fn dense(self, len: usize) -> Option<&'a [L]> {
        (self.repeat == Repeat::NEVER).then(|| &self.vectors[..len])
    }

    #[inline(always)]
    pub fn batch(self, batch: usize) -> &'a [L; BATCH] {
        &self.vectors.as_chunks().0[self.repeat.batch(batch)]
    }

    #[inline(always)]
    pub fn get(self, vector: usize) -> L {
        self.vectors[self.repeat.batch(vector / BATCH) * BATCH + vector % BATCH]
    }
}

impl<L: Simd> Registers<L> {
    /// Prepares for a request, and computes the values that are the same at every position.
    pub fn start(&mut self, &Context { instance, detail, plan, .. }: &Context<'_>) {
        let tapes = plan.stages.iter().chain([plan.fused()]);
        let registers = tapes.map(|tape| tape.registers).max().unwrap_or(0);
        grow(&mut self.blocks, registers);
        grow(&mut self.repeats, registers);
        if cfg!(debug_assertions) {
            // So that a test sees any value that is read before it is written.
            self.blocks.iter_mut().for_each(|block| floats_mut(block).fill(f32::NAN));
        }
        let instructions = &instance.program.code.instructions;
        let (uniforms, mut anywhere) = (
            reserve(&mut self.uniforms, instructions.len()),
            AtPosition { instance, detail, position: [0; 3] },
        );
        for value in plan.uniforms.iter().map(|value| value.index()) {
            uniforms[value] = instructions[value].evaluate(uniforms, true, &mut anywhere);
        }
        self.repeats[UNIFORMS] = Repeat::ALWAYS;
        let batches = reserve(&mut self.blocks[UNIFORMS], plan.uniforms.len() * BATCH);
        vectorize!(L, || {
            for (batch, value) in batches.as_chunks_mut().0.iter_mut().zip(&plan.uniforms) {
                *batch = [L::splat(uniforms[value.index()]); BATCH];
            }
        });
    }

    /// Indexed by value. Only those that are the same at every position are set.
    pub fn uniforms(&self) -> &[f32] {
        &self.uniforms
    }

    /// Begins a block.
    pub fn make_room(&mut self, tape: &Tape, block: &Block<'_, L>) {
        let vectors = (block.len() + MAX_LANES).div_ceil(L::LANES).next_multiple_of(BATCH);
        for register in &mut self.blocks[UNIFORMS + 1..tape.registers] {
            reserve(register, vectors);
        }
    }

    /// Reads a buffer over these axes into a step's register.
    pub fn load(&mut self, step: &Step, block: &Block<'_, L>, buffer: &[f32], axes: Axes) {
        match block.rows_of_batches() {
            Some((tile, batches)) if !axes.contains(tile.axes[1]) => {
                let into = floats_mut(self.output(step, Repeat::every_row(batches)));
                Block::<L>::Tile(tile.first_row()).gather(buffer, axes, into);
            }
            _ => block.gather(buffer, axes, floats_mut(self.output(step, Repeat::NEVER))),
        }
    }

    /// Gives a step one value for the whole block.
    pub fn set_uniform(&mut self, step: &Step, value: f32) {
        let batch = &mut self.output(step, Repeat::ALWAYS)[..BATCH];
        vectorize!(L, || batch.copy_from_slice(&[L::splat(value); BATCH]));
    }

    /// The whole of a step's register, for a value that repeats in this way.
    pub fn output(&mut self, step: &Step, repeat: Repeat) -> &mut [L] {
        self.repeats[step.register] = repeat;
        &mut self.blocks[step.register]
    }

    /// Lends out the part of a step's register that the block uses, beside the other registers.
    pub fn write(
        &mut self,
        step: &Step,
        block: &Block<'_, L>,
        write: impl FnOnce(&Self, &mut [L]),
    ) {
        let mut register = std::mem::take(&mut self.blocks[step.register]);
        self.repeats[step.register] = Repeat::NEVER;
        write(self, &mut register[..block.vectors()]);
        self.blocks[step.register] = register;
    }

    /// Every vector of a value in the block. One that repeats is spread out first.
    pub fn spread(&mut self, register: usize, block: &Block<'_, L>) -> &mut [L] {
        let repeat = std::mem::replace(&mut self.repeats[register], Repeat::NEVER);
        let (batches, count) = (self.blocks[register].as_chunks_mut::<BATCH>().0, block.batches());
        if repeat != Repeat::NEVER {
            vectorize!(L, || {
                for batch in (1..count).rev() {
                    batches[batch] = batches[repeat.batch(batch)];
                }
            });
        }
        &mut self.blocks[register]
    }

    /// Copies a result of the tape that just ran.
    pub fn store(&mut self, result: Operand, tile: &Tile, into: Destination<'_>) {
        match self.input(result).uniform() {
            Some(value) => tile.fill::<L>(value, into),
            None => {
                tile.scatter::<L>(floats(self.spread(result.register(), &Block::Tile(*tile))), into)
            }
        }
    }

    /// Copies a result of the tape that just ran over a block of points.
    pub fn store_list(&self, result: Operand, into: &mut [f32]) {
        let input = self.input(result);
        match input.uniform() {
            Some(value) => into.fill(value),
            None => into.copy_from_slice(&floats(input.vectors)[..into.len()]),
        }
    }

    #[inline(always)]
    pub fn repeat(&self, operand: Operand) -> Repeat {
        self.repeats[operand.register()]
    }

    #[inline(always)]
    pub fn input(&self, operand: Operand) -> Input<'_, L> {
        let vectors = &self.blocks[operand.register()][operand.first_batch() * BATCH..];
        Input { vectors, repeat: self.repeat(operand) }
    }

    /// Every register, for a loop that reads and writes several.
    pub fn all(&mut self) -> &mut [Vec<L>] {
        &mut self.blocks
    }
}
