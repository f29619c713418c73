//! The values of a block.

use noiseloom_compiler::request::AtPosition;
use noiseloom_graph::Axes;

use crate::block::{BATCH, Block, Destination, Tile};
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, floats, floats_mut, reserve, vectorize};
use crate::scratch::grow;
use crate::tape::{Index, Operand, Step, Tape};

pub struct Registers<L> {
    /// A batch for each value that is the same everywhere, and then the registers.
    vectors: Vec<L>,
    layout: Layout,
    /// Indexed by value.
    uniforms: Vec<f32>,
}

impl<L> Default for Registers<L> {
    fn default() -> Self {
        Self { vectors: Vec::new(), layout: Layout::default(), uniforms: Vec::new() }
    }
}

#[derive(Default)]
struct Layout {
    /// The batches before the first register, and those of each.
    uniforms: usize,
    stride: usize,
    /// One for each register.
    repeats: Vec<Repeat>,
}

impl Layout {
    #[inline(always)]
    fn place(&self, operand: Operand) -> Place {
        match operand {
            Operand::Uniform(Index(first)) => Place { first, repeat: Repeat::ALWAYS },
            Operand::Register(Index(register)) => Place {
                first: (self.uniforms + register as usize * self.stride) as u32,
                repeat: self.repeats[register as usize],
            },
        }
    }
}

/// Where a value's batches are among those of all registers.
#[derive(Clone, Copy)]
pub struct Place {
    first: u32,
    pub repeat: Repeat,
}

impl Place {
    /// That of a batch of the block.
    #[inline(always)]
    pub fn batch(self, batch: usize) -> usize {
        self.first as usize + self.repeat.batch(batch)
    }

    /// The same place, for a loop over only the stored batches.
    pub fn stored(mut self) -> Self {
        if self.repeat != Repeat::ALWAYS {
            self.repeat = Repeat::NEVER;
        }
        self
    }
}

/// The registers other than one that is being written.
#[derive(Clone, Copy)]
pub struct Others<'a, L> {
    layout: &'a Layout,
    below: &'a [L],
    /// The vectors above that one, and the place of their first.
    above: (&'a [L], usize),
}

impl<'a, L: Simd> Others<'a, L> {
    #[inline(always)]
    pub fn input(&self, operand: Operand) -> Input<'a, L> {
        let Place { first, repeat } = self.layout.place(operand);
        let (first, (above, start)) = (first as usize * BATCH, self.above);
        let vectors = if first < start { &self.below[first..] } else { &above[first - start..] };
        Input { vectors, repeat }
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
    /// One number everywhere. The shift sets it apart from rows of one batch, whose lanes differ.
    pub const ALWAYS: Self = Self { shift: 1, mask: 0 };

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
        if cfg!(debug_assertions) {
            // So that a test sees any value that is read before it is written.
            floats_mut(&mut self.vectors).fill(f32::NAN);
        }
        let instructions = &instance.program.code.instructions;
        let (uniforms, mut anywhere) = (
            reserve(&mut self.uniforms, instructions.len()),
            AtPosition { instance, detail, position: [0; 3] },
        );
        for value in plan.uniforms.iter().map(|value| value.index()) {
            uniforms[value] = instructions[value].evaluate(uniforms, true, &mut anywhere);
        }
        self.layout.uniforms = plan.uniforms.len();
        let batches = reserve(&mut self.vectors, plan.uniforms.len() * BATCH);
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
        let Layout { uniforms, stride, repeats } = &mut self.layout;
        *stride = (block.len() + MAX_LANES).div_ceil(L::LANES * BATCH);
        grow(repeats, tape.registers);
        reserve(&mut self.vectors, (*uniforms + tape.registers * *stride) * BATCH);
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

    /// Notes how a step's value repeats, and gives its place.
    #[inline(always)]
    pub fn claim(&mut self, step: &Step, repeat: Repeat) -> Place {
        self.layout.repeats[step.register] = repeat;
        self.place(step.operand())
    }

    /// The whole of a step's register, for a value that repeats in this way.
    #[inline(always)]
    pub fn output(&mut self, step: &Step, repeat: Repeat) -> &mut [L] {
        let first = self.claim(step, repeat).batch(0);
        &mut self.vectors[first * BATCH..][..self.layout.stride * BATCH]
    }

    /// The part of a step's register that the block uses, beside the other registers.
    pub fn write(&mut self, step: &Step, block: &Block<'_, L>) -> (Others<'_, L>, &mut [L]) {
        let (first, len) = (self.claim(step, Repeat::NEVER).batch(0) * BATCH, block.vectors());
        let (below, rest) = self.vectors.split_at_mut(first);
        let (own, above) = rest.split_at_mut(len);
        (Others { layout: &self.layout, below, above: (above, first + len) }, own)
    }

    /// Every vector of a register in the block. A value that repeats is spread out first.
    pub fn spread(&mut self, register: usize, block: &Block<'_, L>) -> &mut [L] {
        let Place { first, repeat } = self.place(Operand::Register(Index(register as u32)));
        self.layout.repeats[register] = Repeat::NEVER;
        let vectors = &mut self.vectors[first as usize * BATCH..];
        if repeat != Repeat::NEVER {
            let (batches, count) = (vectors.as_chunks_mut::<BATCH>().0, block.batches());
            vectorize!(L, || {
                for batch in (1..count).rev() {
                    batches[batch] = batches[repeat.batch(batch)];
                }
            });
        }
        vectors
    }

    /// A result of the tape that just ran, with slack after it, or else the one number that stands
    /// for all of it.
    pub fn whole(&mut self, result: Operand, block: &Block<'_, L>) -> Result<&[f32], f32> {
        match result {
            Operand::Register(register) if self.place(result).repeat != Repeat::ALWAYS => {
                Ok(floats(self.spread(register.0 as usize, block)))
            }
            Operand::Register(_) | Operand::Uniform(_) => {
                Err(floats(self.input(result).vectors)[0])
            }
        }
    }

    /// Copies a result of the tape that just ran.
    pub fn store(&mut self, result: Operand, tile: &Tile, into: Destination<'_>) {
        match self.whole(result, &Block::Tile(*tile)) {
            Ok(values) => tile.scatter::<L>(values, into),
            Err(only) => tile.fill::<L>(only, into),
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
    pub fn place(&self, operand: Operand) -> Place {
        self.layout.place(operand)
    }

    #[inline(always)]
    pub fn input(&self, operand: Operand) -> Input<'_, L> {
        let Place { first, repeat } = self.place(operand);
        Input { vectors: &self.vectors[first as usize * BATCH..], repeat }
    }

    /// The batches of every register, for a loop that reads and writes several.
    pub fn batches(&mut self) -> &mut [[L; BATCH]] {
        self.vectors.as_chunks_mut().0
    }
}
