//! Runs a tape over one block of samples, a step at a time, so that the block stays in L1 and
//! the choice of step costs nothing per sample.

use noiseloom_compiler::program::query::Sample;
use noiseloom_compiler::program::{Detail, Instruction};
use noiseloom_compiler::request::{Grid, Instance};

use crate::arithmetic::{Biomes, Chain, Coordinates, elementwise};
use crate::block::prefetch::Wanted;
use crate::block::{BRICK_CELLS, Block, Destination, Tile};
use crate::buffers::{Blending, Buffers};
use crate::context::{BatchId, Context};
use crate::cover::{Cover, Covers};
use crate::forecast::{Boxes, Forecast, Part};
use crate::lanes::{Simd, floats_mut};
use crate::plan::{MANY_BUFFERS, Plan};
use crate::pyramids::Pyramids;
use crate::registers::Registers;
use crate::scattered::Scattered;
use crate::scratch::{Scratch, with_scratch};
use crate::tape::{Operand, Step, Tape};
use crate::walk::Walks;

/// Hands each step to the part that computes it. Each part owns what it keeps between blocks.
pub struct Machine<L: Simd> {
    pub registers: Registers<L>,
    pub buffers: Buffers,
    /// The buffers that the running stage writes, taken out of `buffers`.
    pub saved: Vec<Vec<f32>>,
    pub blending: Blending,
    /// For each parameter that has a value for each point, those of the block.
    pub point_params: Vec<Vec<f32>>,
    pub wanted: Wanted,
    pub scattered: Scattered<L>,
    pub walks: Walks<L>,
    pub pyramids: Pyramids<L>,
    pub forecast: Forecast<L>,
    coordinates: Coordinates<L>,
    biomes: Biomes,
    chain: Chain,
    covers: Covers,
}

/// What a block may skip.
#[derive(Clone, Copy, PartialEq)]
pub enum Skips {
    Nothing,
    /// What its own values rule out.
    ByValue,
    /// Also what the box in this lane of the forecast does not need.
    AsForecast(usize),
    /// Also, in each of its bricks, the noise that that lane of the forecast does not need.
    BrickByBrick,
}

/// A machine, and the level of detail that it runs at.
struct Workspace<L: Simd>(Machine<L>, Detail);

impl<L: Simd> Default for Workspace<L> {
    fn default() -> Self {
        let machine = Machine {
            registers: Registers::default(),
            buffers: Buffers::default(),
            saved: Vec::new(),
            blending: Blending::default(),
            point_params: Vec::new(),
            biomes: Biomes::default(),
            wanted: Wanted::default(),
            scattered: Scattered::default(),
            walks: Walks::default(),
            pyramids: Pyramids::default(),
            forecast: Forecast::default(),
            coordinates: Coordinates::default(),
            chain: Chain::default(),
            covers: Covers::default(),
        };
        Self(machine, Detail::default())
    }
}

impl<L: Simd> Scratch for Workspace<L> {
    fn is_worth_keeping(&self) -> bool {
        self.0.registers.uniforms().len() <= MANY_VALUES && self.0.buffers.all.len() <= MANY_BUFFERS
    }
}

/// A thread does not keep the memory for a program with more values than this.
const MANY_VALUES: usize = 1 << 14;

impl<L: Simd> Machine<L> {
    /// Runs `code` with this thread's machine, prepared for a request at this LOD spacing.
    pub fn with(
        instance: &Instance<'_>,
        plan: &Plan,
        (spacing, batch): (f64, BatchId),
        code: impl FnOnce(&Context<'_>, &mut Self),
    ) {
        with_scratch(|Workspace(machine, detail)| {
            let context =
                Context { instance, plan, batch, detail: instance.program.detail(spacing, detail) };
            machine.start(&context);
            code(&context, machine);
        });
    }

    fn start(&mut self, context: &Context<'_>) {
        self.registers.start(context);
        self.walks.start(context, self.registers.uniforms());
        self.pyramids.start(&context.instance.program.code);
        self.buffers.start(context);
        self.forecast.start();
        self.wanted.clear();
    }

    /// Bounds a tape's values over some boxes of a section, whose buffers must have been filled.
    pub fn bound(&mut self, context: &Context<'_>, tape: &Tape, section: &Grid, boxes: &[Part]) {
        self.bound_boxes(context, tape, Boxes::Parts(section, boxes));
    }

    /// Bounds a tape's values over at most as many boxes as there are lanes.
    pub fn bound_boxes(&mut self, context: &Context<'_>, tape: &Tape, boxes: Boxes<'_>) {
        self.forecast.bound(context, tape, (self.registers.uniforms(), &mut self.buffers), boxes);
    }

    /// Runs a tape, and leaves its results in their registers.
    pub fn run(&mut self, context: &Context<'_>, tape: &Tape, block: &Block<'_, L>, skips: Skips) {
        self.run_steps(context, tape, block, skips);
        self.chain.finish(&mut self.registers, block);
    }

    /// Runs a tape of one result for a tile, and puts that in its place.
    pub fn run_into(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        tile: &Tile,
        skips: Skips,
        into: Destination<'_>,
    ) {
        self.run_steps(context, tape, &Block::Tile(*tile), skips);
        self.chain.finish_into(&mut self.registers, tape.results[0], tile, into);
    }

    /// Runs all of a tape but its last chain.
    fn run_steps(
        &mut self,
        context: &Context<'_>,
        tape: &Tape,
        block: &Block<'_, L>,
        skips: Skips,
    ) {
        self.scattered.forget();
        self.biomes.forget();
        self.registers.make_room(tape, block);
        self.covers.start(tape, block);
        if let Skips::AsForecast(lane) = skips {
            self.covers.foresee(self.forecast.passes().map(|it| it.in_lane(lane)));
        }
        let all_bricks = u32::MAX >> (u32::BITS - (block.len() / BRICK_CELLS).clamp(1, 32) as u32);
        for step in &tape.steps {
            if step.starts_run {
                self.chain.finish(&mut self.registers, block);
            }
            let needed = match skips {
                Skips::AsForecast(lane) if self.forecast.needed(step.value) >> lane & 1 == 0 => {
                    self.registers.set_uniform(step, self.forecast.stand_in(step.value, lane));
                    continue;
                }
                Skips::BrickByBrick if step.instruction.is_noise() => {
                    self.forecast.needed(step.value) & all_bricks
                }
                Skips::Nothing | Skips::ByValue | Skips::AsForecast(_) | Skips::BrickByBrick => {
                    all_bricks
                }
            };
            let mut cover = match step.guard.get() {
                _ if needed == 0 => Cover::Nothing,
                Some(guard) if skips != Skips::Nothing => {
                    self.covers.of(tape, &self.registers, guard)
                }
                _ => Cover::All,
            };
            // The samples of a query share their results, so they must also share their cover.
            if needed != all_bricks && step.shared.is_none() {
                cover = self.covers.in_bricks::<L>(cover, needed);
            }
            match cover {
                Cover::Nothing => {
                    self.registers.set_uniform(step, context.instance.program.stand_in(step.value))
                }
                Cover::All | Cover::Some(_) => self.step(context, step, block, (cover, skips)),
            }
            if needed != all_bricks {
                self.replace_bricks(step, block, all_bricks & !needed);
            }
        }
    }

    /// Gives the bricks whose bits are set the forecast's stand-ins for a step.
    fn replace_bricks(&mut self, step: &Step, block: &Block<'_, L>, bricks: u32) {
        let all = floats_mut(self.registers.spread(step.register, block)).as_chunks_mut().0;
        for brick in (0..L::LANES).filter(|brick| bricks >> brick & 1 == 1) {
            all[brick] = [self.forecast.stand_in(step.value, brick); BRICK_CELLS];
        }
    }

    /// Computes a step. Only noise is left out where the cover has no sample.
    fn step(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        block: &Block<'_, L>,
        (cover, skips): (Cover, Skips),
    ) {
        let registers = &mut self.registers;
        if let Some(buffer) = step.buffer.get() {
            return registers.load(
                step,
                block,
                &self.buffers.all[buffer].samples,
                context.plan.buffers[buffer],
            );
        }
        match &step.instruction {
            _ if step.is_link => self.chain.push(registers, step, block),
            &Instruction::Coordinate(axis, offset) => {
                self.coordinates.compute(registers, step, block, axis, offset, 0)
            }
            Instruction::Altitude => {
                self.coordinates.compute(registers, step, block, 1, 0, context.instance.datum)
            }
            Instruction::Sample(sample) => {
                self.sample(context, step, sample, block, (cover, skips))
            }
            Instruction::Biome(query) => {
                self.biomes.compute(context, registers, step, query, block)
            }
            &Instruction::Param(index) => {
                let (values, into) =
                    (&self.point_params[index], floats_mut(registers.write(step, block).1));
                into[..values.len()].copy_from_slice(values);
                into[values.len()..].fill(values[0]);
            }
            Instruction::Constant(_) => unreachable!("uniform values have no step"),
            Instruction::Confine(..)
            | Instruction::Unary(..)
            | Instruction::Binary(..)
            | Instruction::Select(_)
            | Instruction::Curve(..)
            | Instruction::Piece(..)
            | Instruction::Blend(_)
            | Instruction::Fade(..) => {
                let (others, into) = registers.write(step, block);
                elementwise(context, others, step, into);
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
        (cover, skips): (Cover, Skips),
    ) {
        let Self { registers, wanted, scattered, walks, covers, .. } = self;
        if self.pyramids.copy(context, registers, step, block) {
            return;
        }
        let masks = covers.masks(cover).map(|masks| &masks[..block.vectors()]);
        let (others, into) = registers.write(step, block);
        if let Block::Tile(tile) = block
            && walks.fill_covered(context, wanted, step, tile, masks, floats_mut(into))
        {
            return;
        }
        scattered.locator.locate(context, others, step, block);
        let sequel = step.sequel.as_deref().filter(|_| skips != Skips::Nothing);
        scattered.sample(
            context,
            wanted,
            (step, sample),
            masks,
            sequel.map(|it| (it, others)),
            into,
        );
    }
}
