//! Runs a tape over one block of samples, a step at a time, so that the block stays in L1 and
//! the choice of step costs nothing per sample.

mod axis;
mod block;
mod cells;
mod chain;
mod columns;
mod elementwise;
mod locate;
mod noise;
mod prefetch;
mod pyramids;
mod queries;
mod registers;
mod runs;
mod source;

use noiseloom_compiler::detail::Detail;
use noiseloom_compiler::program::{Instruction, Value};
use noiseloom_compiler::query::Subject;
use noiseloom_compiler::reference::Sample;
use noiseloom_compiler::request::Instance;

use crate::lanes::{MAX_LANES, Simd, floats, floats_mut, reserve};
use crate::olsen::Resampler;
use crate::plan::{MANY_BUFFERS, Plan};
use crate::tape::{Load, Operand, Step, Tape};
use crate::terrain::Survey;
use axis::AxisLanes;
pub use block::{BRICK_CELLS, Block, Bricks, Destination, Tile};
use cells::CellColumns;
use columns::FieldColumns;
pub use noise::Selection;
pub use prefetch::Address;
use prefetch::Wanted;
use pyramids::Held;
use queries::Responses;
pub use registers::Input;
use registers::{Registers, Repeat};

/// A thread's memory. It grows to what a program needs, whatever the size of the request.
pub struct Scratch<L: Simd> {
    pub detail: Detail,
    pub machine: Machine<L>,
    /// Both halves of each fixed-point coordinate of a block of points.
    pub points: [[Vec<L>; 2]; 3],
    pub survey: Survey<L>,
}

impl<L: Simd> Default for Scratch<L> {
    fn default() -> Self {
        Self {
            detail: Detail::default(),
            machine: Machine::default(),
            points: Default::default(),
            survey: Survey::default(),
        }
    }
}

impl<L: Simd> Scratch<L> {
    /// False once a huge program has grown it, so that the thread does not hold that for good.
    pub fn is_worth_keeping(&self) -> bool {
        self.machine.registers.uniforms.len() <= 1 << 14
            && self.machine.buffers.len() <= MANY_BUFFERS
    }
}

/// What stays the same for all blocks of a request.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub instance: &'a Instance<'a>,
    pub detail: &'a Detail,
    pub plan: &'a Plan,
}

/// The registers and what the steps keep between blocks.
pub struct Machine<L: Simd> {
    pub registers: Registers<L>,
    /// The stages' buffers for one section of a grid, x fastest.
    pub buffers: Vec<Vec<f32>>,
    /// The buffers that the running stage writes, taken out of `buffers`.
    pub saved: Vec<Vec<f32>>,
    pub axes: [AxisLanes<L>; 3],
    pub wanted: Wanted,
    /// The local coordinates of the last noise step, and that step's number for them.
    local: [Vec<L>; 3],
    local_number: Option<usize>,
    /// Coordinates along one axis of a tile, as values.
    line: Vec<L>,
    /// The weights of the fractal that is being summed.
    weights: Vec<L>,
    responses: Responses<L>,
    cells: CellColumns<L>,
    columns: FieldColumns<L>,
    /// One for each source.
    held: Vec<Held>,
    pub olsen: Resampler<L>,
}

impl<L: Simd> Default for Machine<L> {
    fn default() -> Self {
        Self {
            registers: Registers::default(),
            buffers: Vec::new(),
            saved: Vec::new(),
            axes: Default::default(),
            wanted: Wanted::default(),
            local: Default::default(),
            local_number: None,
            line: Vec::new(),
            weights: Vec::new(),
            responses: Responses::default(),
            cells: CellColumns::default(),
            columns: FieldColumns::default(),
            held: Vec::new(),
            olsen: Resampler::default(),
        }
    }
}

impl<L: Simd> Machine<L> {
    /// Prepares for a request.
    pub fn start(&mut self, context: &Context<'_>) {
        let Context { instance, detail, plan } = *context;
        let code = &instance.program.code;
        let registers =
            plan.stages.iter().chain([plan.fused()]).map(|tape| tape.registers).max().unwrap_or(0);
        grow(&mut self.registers.blocks, registers);
        grow(&mut self.registers.repeats, registers);
        grow(&mut self.buffers, plan.buffers.len());
        self.columns.start(code);
        self.wanted.clear();
        grow(&mut self.held, code.sources.len());
        self.held[..code.sources.len()].iter_mut().for_each(Held::forget);
        if cfg!(debug_assertions) {
            // So that a test sees any value that is read before it is written.
            self.registers.blocks.iter_mut().for_each(|block| floats_mut(block).fill(f32::NAN));
            self.buffers.iter_mut().for_each(|buffer| buffer.fill(f32::NAN));
        }

        let uniforms = reserve(&mut self.registers.uniforms, code.instructions.len());
        let lanes = reserve(&mut self.registers.uniform_lanes, code.instructions.len());
        let mut anywhere = Sample { instance, detail, position: [0; 3] };
        for value in plan.uniforms.iter().map(|value| value.index()) {
            uniforms[value] = code.instructions[value].evaluate(uniforms, true, &mut anywhere);
            floats_mut(&mut lanes[value..=value]).fill(uniforms[value]);
        }
    }

    /// Begins a block: sizes the registers and reads the stage's buffers into them.
    pub fn load(&mut self, context: &Context<'_>, tape: &Tape, block: &Block<'_, L>) {
        (self.local_number, self.responses.held) = (None, None);
        self.axes.iter_mut().for_each(AxisLanes::forget_unless_tile);
        for register in &mut self.registers.blocks[..tape.registers] {
            reserve(
                register,
                (block.len() + MAX_LANES).div_ceil(L::LANES).next_multiple_of(chain::STRIP),
            );
        }
        for (register, &Load { buffer, is_result }) in tape.loads.iter().enumerate() {
            let (axes, into) =
                (context.plan.buffers[buffer], floats_mut(&mut self.registers.blocks[register]));
            self.registers.repeats[register] = match block.rows_of_vectors() {
                Some((tile, vectors)) if !is_result && !axes.contains(tile.axes[1]) => {
                    Block::<L>::Tile(tile.first_row()).gather(&self.buffers[buffer], axes, into);
                    Repeat::every_row(vectors)
                }
                _ => {
                    block.gather(&self.buffers[buffer], axes, into);
                    Repeat::NEVER
                }
            };
        }
    }

    /// Computes a step for the whole block.
    pub fn step(&mut self, context: &Context<'_>, step: &Step, block: &Block<'_, L>) {
        if let Instruction::Coordinate(axis, offset) = step.instruction {
            return self.coordinates(step, block, axis, offset, 0);
        } else if step.instruction == Instruction::Altitude {
            return self.coordinates(step, block, 1, 0, context.instance.datum);
        } else if self.copy_from_pyramid(context, step, block) {
            return;
        }
        self.with_register(step, block, |machine, into| {
            match (block, step.shared, step.instruction.subject()) {
                (Block::Tile(tile), ..) if machine.grid_path_pays(context, step, tile) => {
                    machine.grid_noise(context, step, tile, tile.in_register(floats_mut(into)));
                }
                (_, Some(shared), _) => machine.answer(context, step, shared, block, into),
                (.., Some(Subject::Field(_))) => {
                    machine.scattered_noise(context, step, block, Selection::All, into)
                }
                (.., Some(Subject::Source(_))) => machine.source(context, step, block, into),
                (.., None) => machine.elementwise(context, step, into),
            }
        });
    }

    /// Gives a step one value for the whole block, in place of computing it.
    pub fn substitute(&mut self, step: &Step, block: &Block<'_, L>, value: f32) {
        self.with_register(step, block, |_, into| floats_mut(into).fill(value));
    }

    /// Lends out the part of a step's register that the block uses.
    pub fn with_register(
        &mut self,
        step: &Step,
        block: &Block<'_, L>,
        write: impl FnOnce(&mut Self, &mut [L]),
    ) {
        let mut register = std::mem::take(&mut self.registers.blocks[step.register]);
        self.registers.repeats[step.register] = Repeat::NEVER;
        write(self, &mut register[..block.len().div_ceil(L::LANES)]);
        self.registers.blocks[step.register] = register;
    }

    /// Runs a whole tape, with the steps in `substitutes` replaced by their values.
    pub fn run(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        block: &Block<'_, L>,
        substitutes: &[(Value, f32)],
    ) {
        self.load(context, tape, block);
        self.run_steps(context, &tape.steps, block, substitutes);
    }

    /// Runs a tape of one result for a tile, and puts that in its place.
    pub fn run_into(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        tile: &Tile,
        into: Destination<'_>,
    ) {
        let (block, result) = (Block::Tile(*tile), tape.results[0]);
        let last = tape.steps.chunk_by(|step, _| step.feeds_next).next_back().unwrap_or_default();
        let is_direct = last.last().is_some_and(|step| step.is_link && result == step.operand());
        self.load(context, tape, &block);
        self.run_steps(context, &tape.steps[..tape.steps.len() - last.len()], &block, &[]);
        if is_direct && tile.shape()[0].is_multiple_of(L::LANES) && self.can_chain(last) {
            return self.chain_into(last, tile, into);
        }
        self.run_steps(context, last, &block, &[]);
        self.store(result, tile, into);
    }

    fn run_steps(
        &mut self,
        context: &Context<'_>,
        steps: &[Step],
        block: &Block<'_, L>,
        substitutes: &[(Value, f32)],
    ) {
        for steps in steps.chunk_by(|step, _| step.feeds_next) {
            match (steps, substitutes.iter().find(|(value, _)| *value == steps[0].value)) {
                ([step], Some(&(_, value))) => self.substitute(step, block, value),
                ([step], None) => self.step(context, step, block),
                _ if self.can_chain(steps) => self.chain(steps, block),
                _ => steps.iter().for_each(|step| self.step(context, step, block)),
            }
        }
    }

    /// Copies a result of the tape that just ran.
    pub fn store(&self, result: Operand, tile: &Tile, into: Destination<'_>) {
        match result {
            Operand::Register(register) => {
                tile.scatter::<L>(floats(&self.registers.blocks[register as usize]), into)
            }
            Operand::Uniform(value) => tile.fill(self.registers.uniforms[value.index()], into),
        }
    }

    /// Like [`store`](Self::store), for a block of points.
    pub fn store_list(&self, result: Operand, into: &mut [f32]) {
        match result {
            Operand::Register(register) => into
                .copy_from_slice(&floats(&self.registers.blocks[register as usize])[..into.len()]),
            Operand::Uniform(value) => into.fill(self.registers.uniforms[value.index()]),
        }
    }
}

fn grow<T: Default>(items: &mut Vec<T>, len: usize) {
    items.resize_with(items.len().max(len), T::default);
}
