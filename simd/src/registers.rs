//! The values of a block.

use noiseloom_compiler::request::AtPosition;

use crate::block::{Block, Destination, Tile};
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, floats, floats_mut, reserve};
use crate::scratch::grow;
use crate::tape::{Load, Operand, Step, Tape};

/// Registers have room for a whole number of runs of this many vectors.
pub const ALIGNED_VECTORS: usize = 8;

pub struct Registers<L> {
    blocks: Vec<Vec<L>>,
    /// One for each of `blocks`.
    repeats: Vec<Repeat>,
    /// Indexed by value, as is `uniform_lanes`.
    uniforms: Vec<f32>,
    uniform_lanes: Vec<L>,
}

impl<L> Default for Registers<L> {
    fn default() -> Self {
        Self {
            blocks: Vec::new(),
            repeats: Vec::new(),
            uniforms: Vec::new(),
            uniform_lanes: Vec::new(),
        }
    }
}

/// Which stored vector stands for each vector of a block. A value that repeats is stored once,
/// which saves writing it and room in L1.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Repeat {
    shift: u32,
    mask: usize,
}

impl Repeat {
    pub const NEVER: Self = Self { shift: 0, mask: usize::MAX };
    const ALWAYS: Self = Self { shift: 0, mask: 0 };

    /// Every row, of a power of two of vectors, is the same.
    pub fn every_row(vectors: usize) -> Self {
        Self { shift: 0, mask: vectors - 1 }
    }

    /// Each row, of a power of two of vectors, has one value.
    pub fn along_rows(vectors: usize) -> Self {
        Self { shift: vectors.ilog2(), ..Self::NEVER }
    }
}

/// A register, or a uniform value that reads like one.
#[derive(Clone, Copy)]
pub struct Input<'a, L> {
    vectors: &'a [L],
    repeat: Repeat,
}

impl<'a, L: Copy> Input<'a, L> {
    #[inline(always)]
    pub fn varying(vectors: &'a [L]) -> Self {
        Self { vectors, repeat: Repeat::NEVER }
    }

    /// The one vector that stands for all, if there is one.
    #[inline(always)]
    pub fn uniform(self) -> Option<L> {
        (self.repeat == Repeat::ALWAYS).then(|| self.vectors[0])
    }

    /// The first `len` vectors, if each is stored.
    #[inline(always)]
    pub fn dense(self, len: usize) -> Option<&'a [L]> {
        (self.repeat == Repeat::NEVER).then(|| &self.vectors[..len])
    }

    /// How many vectors a [`run`](Self::run) may have.
    #[inline(always)]
    pub fn longest_run(self) -> usize {
        match self.repeat {
            Repeat::NEVER | Repeat::ALWAYS => usize::MAX,
            Repeat { shift: 0, mask } => mask + 1,
            Repeat { shift, .. } => 1 << shift,
        }
    }

    /// `len` vectors from `start`, which is a multiple of the longest run.
    #[inline(always)]
    pub fn run(self, start: usize, len: usize) -> Run<'a, L> {
        match self.repeat {
            Repeat { shift: 0, mask: mask @ 1.. } => {
                Run::Each(&self.vectors[start & mask..][..len])
            }
            _ => Run::Same(self.get(start)),
        }
    }

    #[inline(always)]
    pub fn get(self, vector: usize) -> L {
        self.vectors[vector >> self.repeat.shift & self.repeat.mask]
    }
}

/// Part of an [`Input`] that a loop can read with no index arithmetic.
#[derive(Clone, Copy)]
pub enum Run<'a, L> {
    Each(&'a [L]),
    Same(L),
}

/// Computes the values that are the same at every position.
fn compute_uniforms(&Context { instance, detail, plan }: &Context<'_>, uniforms: &mut [f32]) {
    let mut anywhere = AtPosition { instance, detail, position: [0; 3] };
    for value in plan.uniforms.iter().map(|value| value.index()) {
        let instruction = &instance.program.code.instructions[value];
        uniforms[value] = instruction.evaluate(uniforms, true, &mut anywhere);
    }
}

impl<L: Simd> Registers<L> {
    /// Prepares for a request.
    pub fn start(&mut self, context: &Context<'_>) {
        let (plan, values) = (context.plan, context.instance.program.code.instructions.len());
        let tapes = plan.stages.iter().chain([plan.fused()]);
        let registers = tapes.map(|tape| tape.registers).max().unwrap_or(0);
        grow(&mut self.blocks, registers);
        grow(&mut self.repeats, registers);
        if cfg!(debug_assertions) {
            // So that a test sees any value that is read before it is written.
            self.blocks.iter_mut().for_each(|block| floats_mut(block).fill(f32::NAN));
        }
        compute_uniforms(context, reserve(&mut self.uniforms, values));
        let lanes = reserve(&mut self.uniform_lanes, values);
        for value in plan.uniforms.iter().map(|value| value.index()) {
            floats_mut(&mut lanes[value..=value]).fill(self.uniforms[value]);
        }
    }

    /// The values of the longest program that they have served.
    pub fn most_values(&self) -> usize {
        self.uniforms.len()
    }

    /// Begins a block: sizes the registers and reads the stage's buffers into them.
    pub fn load(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        block: &Block<'_, L>,
        buffers: &[Vec<f32>],
    ) {
        for register in &mut self.blocks[..tape.registers] {
            reserve(
                register,
                (block.len() + MAX_LANES).div_ceil(L::LANES).next_multiple_of(ALIGNED_VECTORS),
            );
        }
        for (register, &Load { buffer, is_result }) in tape.loads.iter().enumerate() {
            let (axes, into) =
                (context.plan.buffers[buffer], floats_mut(&mut self.blocks[register]));
            self.repeats[register] = match block.rows_of_vectors() {
                Some((tile, vectors)) if !is_result && !axes.contains(tile.axes[1]) => {
                    Block::<L>::Tile(tile.first_row()).gather(&buffers[buffer], axes, into);
                    Repeat::every_row(vectors)
                }
                _ => {
                    block.gather(&buffers[buffer], axes, into);
                    Repeat::NEVER
                }
            };
        }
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
        write(self, &mut register[..block.len().div_ceil(L::LANES)]);
        self.blocks[step.register] = register;
    }

    /// Copies a result of the tape that just ran.
    pub fn store(&self, result: Operand, tile: &Tile, into: Destination<'_>) {
        match result {
            Operand::Register(register) => {
                tile.scatter::<L>(floats(&self.blocks[register as usize]), into)
            }
            Operand::Uniform(value) => tile.fill(self.uniforms[value.index()], into),
        }
    }

    /// Copies a result of the tape that just ran over a block of points.
    pub fn store_list(&self, result: Operand, into: &mut [f32]) {
        match result {
            Operand::Register(register) => {
                into.copy_from_slice(&floats(&self.blocks[register as usize])[..into.len()])
            }
            Operand::Uniform(value) => into.fill(self.uniforms[value.index()]),
        }
    }

    #[inline(always)]
    pub fn input(&self, operand: Operand) -> Input<'_, L> {
        match operand {
            Operand::Register(register) => {
                let register = register as usize;
                Input { vectors: &self.blocks[register], repeat: self.repeats[register] }
            }
            Operand::Uniform(value) => {
                Input { vectors: &self.uniform_lanes[value.index()..][..1], repeat: Repeat::ALWAYS }
            }
        }
    }
}
