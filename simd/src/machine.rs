//! Runs a tape over one block of samples, a step at a time, so that the block stays in L1 and
//! the choice of step costs nothing per sample.

use noiseloom_compiler::program::query::{Sample, Subject};
use noiseloom_compiler::program::{Detail, Instruction, Value};
use noiseloom_compiler::request::Instance;

use crate::arithmetic::{Coordinates, chain, elementwise};
use crate::block::prefetch::Wanted;
use crate::block::{Block, Destination, Tile};
use crate::context::Context;
use crate::lanes::{Simd, floats_mut};
use crate::plan::{MANY_BUFFERS, Plan};
use crate::pyramids::Pyramids;
use crate::registers::Registers;
use crate::scattered::{Locator, OctavePasses, Responses, Selection, Strip, sample_source};
use crate::scratch::{Scratch, grow, with_scratch};
use crate::tape::{Operand, Step, Tape};
use crate::walk::Walks;

/// Hands each step to the part that computes it. Each part owns what it keeps between blocks.
pub struct Machine<L: Simd> {
    pub registers: Registers<L>,
    /// The stages' buffers for one section of a grid, x fastest.
    pub buffers: Vec<Vec<f32>>,
    /// The buffers that the running stage writes, taken out of `buffers`.
    pub saved: Vec<Vec<f32>>,
    pub wanted: Wanted,
    pub locator: Locator<L>,
    pub octaves: OctavePasses<L>,
    pub walks: Walks<L>,
    pub pyramids: Pyramids<L>,
    coordinates: Coordinates<L>,
    responses: Responses<L>,
    source_strip: Strip<L>,
}

/// A machine, and the level of detail that it runs at.
struct Workspace<L: Simd>(Machine<L>, Detail);

impl<L: Simd> Default for Workspace<L> {
    fn default() -> Self {
        let machine = Machine {
            registers: Registers::default(),
            buffers: Vec::new(),
            saved: Vec::new(),
            wanted: Wanted::default(),
            locator: Locator::default(),
            octaves: OctavePasses::default(),
            walks: Walks::default(),
            pyramids: Pyramids::default(),
            coordinates: Coordinates::default(),
            responses: Responses::default(),
            source_strip: Strip::default(),
        };
        Self(machine, Detail::default())
    }
}

impl<L: Simd> Scratch for Workspace<L> {
    fn is_worth_keeping(&self) -> bool {
        self.0.registers.most_values() <= MANY_VALUES && self.0.buffers.len() <= MANY_BUFFERS
    }
}

/// A thread does not keep the memory for a program with more values than this.
pub const MANY_VALUES: usize = 1 << 14;

impl<L: Simd> Machine<L> {
    /// Runs `code` with this thread's machine, prepared for a request at this LOD spacing.
    pub fn with(
        instance: &Instance<'_>,
        plan: &Plan,
        spacing: f64,
        code: impl FnOnce(&Context<'_>, &mut Self),
    ) {
        with_scratch(|Workspace(machine, detail)| {
            let context =
                Context { instance, plan, detail: instance.program.detail(spacing, detail) };
            machine.start(&context);
            code(&context, machine);
        });
    }

    fn start(&mut self, context: &Context<'_>) {
        self.registers.start(context);
        self.walks.start(&context.instance.program.code);
        self.pyramids.start(&context.instance.program.code);
        self.wanted.clear();
        grow(&mut self.buffers, context.plan.buffers.len());
        if cfg!(debug_assertions) {
            // So that a test sees any value that is read before it is written.
            self.buffers.iter_mut().for_each(|buffer| buffer.fill(f32::NAN));
        }
    }

    /// Begins a block.
    pub fn load(&mut self, context: &Context<'_>, tape: &Tape, block: &Block<'_, L>) {
        self.locator.forget();
        self.responses.forget();
        self.registers.load(context, tape, block, &self.buffers);
    }

    /// Computes a step for the whole block.
    pub fn step(&mut self, context: &Context<'_>, step: &Step, block: &Block<'_, L>) {
        let registers = &mut self.registers;
        match &step.instruction {
            &Instruction::Coordinate(axis, offset) => {
                self.coordinates.compute(registers, step, block, axis, offset, 0)
            }
            Instruction::Altitude => {
                self.coordinates.compute(registers, step, block, 1, 0, context.instance.datum)
            }
            Instruction::Sample(sample) => self.sample(context, step, sample, block),
            Instruction::Constant(_) | Instruction::Param(_) => {
                unreachable!("uniform values have no step")
            }
            Instruction::Confine(..)
            | Instruction::Unary(..)
            | Instruction::Binary(..)
            | Instruction::Select(_)
            | Instruction::Fade(..) => {
                registers.write(step, block, |registers, into| {
                    elementwise(context, registers, step, into)
                });
            }
        }
    }

    /// Takes the cheapest route that a sample has here.
    fn sample(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        sample: &Sample<Operand>,
        block: &Block<'_, L>,
    ) {
        let Self { registers, wanted, locator, octaves, walks, responses, source_strip, .. } = self;
        if self.pyramids.copy(context, registers, step, block) {
            return;
        }
        registers.write(step, block, |registers, into| {
            match (block, step.shared, sample.query.subject) {
                (Block::Tile(tile), ..) if walks.pays(context, step, tile) => {
                    walks.fill(context, wanted, step, tile, tile.in_register(floats_mut(into)));
                }
                (_, Some(shared), subject) => {
                    if !responses.holds(shared) {
                        locator.locate(context, registers, step, block);
                        responses.compute(context, locator, subject, shared, into.len());
                    }
                    responses.copy(sample, into);
                }
                (_, None, Subject::Field(index)) => {
                    let active = context.instance.field(index, context.detail);
                    if active.octaves.is_empty() {
                        return floats_mut(into).fill(active.start);
                    }
                    locator.locate(context, registers, step, block);
                    for octave in 0..active.octaves.len() {
                        octaves.add(locator, wanted, &active, octave, Selection::All, into);
                    }
                }
                (_, None, Subject::Source(index)) => {
                    locator.locate(context, registers, step, block);
                    let active = context.instance.source(index, context.detail);
                    sample_source(locator, source_strip, &active, into);
                }
            }
        });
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
        if is_direct
            && tile.shape()[0].is_multiple_of(L::LANES)
            && chain::can_run(&self.registers, last)
        {
            return chain::run_into(&self.registers, last, tile, into);
        }
        self.run_steps(context, last, &block, &[]);
        self.registers.store(result, tile, into);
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
                ([step], Some(&(_, value))) => {
                    self.registers.write(step, block, |_, into| floats_mut(into).fill(value))
                }
                ([step], None) => self.step(context, step, block),
                _ if chain::can_run(&self.registers, steps) => {
                    chain::run(&mut self.registers, steps, block)
                }
                _ => steps.iter().for_each(|step| self.step(context, step, block)),
            }
        }
    }
}
