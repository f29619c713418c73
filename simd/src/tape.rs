//! A stage as steps over a few block-sized registers.

use std::collections::HashMap;

use noiseloom_compiler::program::field::Field;
use noiseloom_compiler::program::query::{Ask, Query, Subject};
use noiseloom_compiler::program::source::SourceKind;
use noiseloom_compiler::program::{Code, Instruction, Program, Sampling, Value};
use noiseloom_compiler::schedule::{Schedule, Stage};
use noiseloom_graph::{Axes, Binary};
use noiseloom_kernels::fractal::Shape;

use crate::block::BRICK_CELLS;
use crate::settling::{Settling, settling};

/// The most steps of a chain, which holds back the registers of them all.
pub const MAX_LINKS: usize = 8;

/// Where a step finds a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// A narrow index keeps the steps of a long program small.
    Register(u32),
    /// It is the same at every position, and is computed once per request.
    Uniform(Value),
}

/// Computes one value for a block.
#[derive(Clone, Debug)]
pub struct Step {
    pub value: Value,
    pub instruction: Instruction<Operand>,
    /// Never one of the operands.
    pub register: usize,
    /// Noise steps with the same number have the same local coordinates, as a warp's channels do.
    pub coordinates: usize,
    pub settling: Settling,
    /// Set for noise that can take the grid path.
    pub on_grid: bool,
    /// Set if it takes its value from a query's results.
    pub shared: Option<Shared>,
    /// Whether it can be a link of a chain.
    pub is_link: bool,
    /// Whether it and the next step are links, and only that one reads it.
    pub feeds_next: bool,
    /// A result is copied out as it lies, so its register must hold every sample.
    pub is_result: bool,
}

impl Step {
    /// How a later step reads it.
    pub fn operand(&self) -> Operand {
        Operand::Register(self.register as u32)
    }

    /// The field and the part of its slopes that the step is, if that can take the grid path.
    pub fn grid_path(&self) -> Option<(usize, usize)> {
        let sample = self.instruction.sample().filter(|_| self.on_grid)?;
        match sample.query.subject {
            Subject::Field(field) => Some((field, sample.part)),
            Subject::Source(_) => None,
        }
    }
}

/// A query whose results several steps may take.
#[derive(Clone, Copy, Debug)]
pub struct Shared {
    /// Steps with the same number follow each other.
    pub number: usize,
    pub ask: Ask,
}

/// Reads a stage's buffer.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub buffer: usize,
    /// See [`Step::is_result`].
    pub is_result: bool,
}

#[derive(Clone, Debug)]
pub struct Tape {
    pub axes: Axes,
    /// The buffers to read first, into the first registers.
    pub loads: Vec<Load>,
    pub steps: Vec<Step>,
    /// What the stage saves, or else the program's outputs.
    pub results: Vec<Operand>,
    pub registers: usize,
}

impl Tape {
    pub fn new(program: &Program, schedule: &Schedule, stage: &Stage) -> Self {
        let (code, settling) = (&program.code, settling(program));
        let saved = stage.saves.iter().map(|&buffer| schedule.buffers[buffer]);
        let results: Vec<Value> =
            if stage.saves.is_empty() { code.outputs.clone() } else { saved.collect() };
        let varying =
            stage.values.iter().copied().filter(|value| program.axes[value.index()] != Axes::NONE);
        let order = with_queries_together(code, varying.collect());

        let count = code.instructions.len();
        let (mut last_reader, mut reads) = (vec![None; count], vec![0; count]);
        for &(value, _) in &order {
            for &operand in code.instructions[value.index()].operands() {
                last_reader[operand.index()] = Some(value);
                reads[operand.index()] += 1;
            }
        }
        for result in &results {
            last_reader[result.index()] = None;
        }

        let is_result = |value: Value| last_reader[value.index()].is_none();
        let load =
            |&buffer: &usize| Load { buffer, is_result: is_result(schedule.buffers[buffer]) };
        let loads: Vec<Load> = stage.loads.iter().map(load).collect();
        let mut register_of = vec![None; count];
        for (register, &buffer) in stage.loads.iter().enumerate() {
            register_of[schedule.buffers[buffer].index()] = Some(register);
        }
        let operand = |register_of: &[Option<usize>], value: Value| {
            register_of[value.index()]
                .map_or(Operand::Uniform(value), |register| Operand::Register(register as u32))
        };
        let (mut steps, mut free, mut registers) =
            (Vec::with_capacity(order.len()), Vec::new(), loads.len());
        let is_link =
            |value: Value| can_link(code.instructions[value.index()], settling[value.index()]);
        // A chain reads its operands while it writes, so they are free only after its last link.
        let mut read_by_chain = Vec::new();
        let (mut coordinates, mut last_mapping) = (0, None);
        for (index, &(value, shared)) in order.iter().enumerate() {
            let is_only_reader =
                |next: Value| reads[value.index()] == 1 && last_reader[value.index()] == Some(next);
            let feeds_next = is_link(value)
                && steps.iter().rev().take_while(|step: &&Step| step.feeds_next).count() + 1
                    < MAX_LINKS
                && order
                    .get(index + 1)
                    .is_some_and(|next| is_link(next.0) && is_only_reader(next.0));
            let instruction = code.instructions[value.index()];
            if let Some(Sampling { map, dimensions, displacement, anchors, .. }) =
                code.sampling(&instruction)
            {
                // A 2D and a 3D step can have the same map, but only one writes a third coordinate.
                let mapping =
                    Some((map.offset, map.period, map.local, displacement, anchors, dimensions));
                coordinates +=
                    usize::from(std::mem::replace(&mut last_mapping, mapping) != mapping);
            }
            let register = free.pop().unwrap_or(registers);
            registers = registers.max(register + 1);
            steps.push(Step {
                value,
                instruction: instruction.map(|value| operand(&register_of, value)),
                register,
                coordinates,
                settling: settling[value.index()],
                on_grid: can_walk_grid(code, instruction, stage.axes),
                shared,
                is_link: is_link(value),
                feeds_next,
                is_result: is_result(value),
            });
            let done = instruction
                .operands()
                .iter()
                .filter(|operand| last_reader[operand.index()] == Some(value));
            read_by_chain.extend(done.filter_map(|operand| register_of[operand.index()].take()));
            if !feeds_next {
                free.append(&mut read_by_chain);
            }
            register_of[value.index()] = Some(register);
        }
        let results = results.into_iter().map(|result| operand(&register_of, result)).collect();
        Self { axes: stage.axes, loads, steps, results, registers }
    }

    /// Rough nanoseconds for a thousand samples, of a grid or of a list.
    pub fn cost(&self, program: &Program, grid: bool) -> u64 {
        let cost = |step: &Step| match step.instruction.subject() {
            Some(Subject::Field(field)) => {
                program.code.fields[field].octaves.len() as u64
                    * if grid && step.on_grid { 100 } else { 1200 }
            }
            Some(Subject::Source(source)) => match &program.code.sources[source].kind {
                SourceKind::Olsen(_) if grid && step.on_grid => 200,
                SourceKind::Olsen(ladder) => {
                    ladder.levels() as u64 * 3u64.pow(ladder.dimensions as u32) * 150
                }
                SourceKind::Pattern(_) => 600,
                SourceKind::Lite(settings) => u64::from(settings.octave_count()) * 2000,
            },
            None => 50,
        };
        100 + self.steps.iter().map(cost).sum::<u64>()
    }

    /// The samples of a block. A few registers of the usual size fit in L1; a tape with very many
    /// gets smaller ones.
    pub fn block(&self) -> u32 {
        ((1 << 20) / self.registers.max(1)).clamp(64, 2048) as u32
    }

    /// How many bricks a block has, of the `lanes` that terrain would like.
    pub fn bricks(&self, lanes: usize) -> usize {
        lanes.min(self.block() as usize / BRICK_CELLS)
    }

    /// The noise steps that have no grid path.
    pub fn scattered_noise(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.instruction.is_noise() && !step.on_grid)
    }
}

/// See [`Step::is_link`].
fn can_link(instruction: Instruction, settling: Settling) -> bool {
    use Binary::{Add, Max, Min, Multiply, Subtract};
    match instruction {
        Instruction::Binary(Add | Subtract | Multiply, _) => settling != Settling::SaturateAndFlush,
        _ => matches!(instruction, Instruction::Binary(Min | Max, _)),
    }
}

/// See [`Step::on_grid`].
fn can_walk_grid(code: &Code, instruction: Instruction, axes: Axes) -> bool {
    match instruction.plain_sample() {
        Some((Subject::Field(field), _)) => follows_grid(&code.fields[field], axes),
        Some((Subject::Source(source), _)) => code.sources[source].pyramid().is_some(),
        None => instruction.sloped_field().is_some_and(|field| {
            let field = &code.fields[field];
            field.kernel.cells.is_none() && field.shape == Shape::Plain && follows_grid(field, axes)
        }),
    }
}

/// Whether each lattice axis of a field with a grid path follows the matching axis of the stage alone.
fn follows_grid(field: &Field, axes: Axes) -> bool {
    let follows =
        |(row, axis): (&[f32; 6], usize)| (0..6).all(|input| input == axis || row[input] == 0.0);
    field.kernel.has_grid_path()
        && field.kernel.dimensions == axes.count()
        && field.map.local.iter().zip(axes.iter()).all(follows)
}

/// Moves the samples of each query up to the first step that can use its results. That is the
/// plain value, if it comes before its slopes.
fn with_queries_together(code: &Code, values: Vec<Value>) -> Vec<(Value, Option<Shared>)> {
    let key = |value: Value| {
        let Query { subject, ask, location } = code.instructions[value.index()].sample()?.query;
        Some((ask, (subject, location, ask == Ask::Nearest)))
    };
    let mut answers: HashMap<_, (Ask, Vec<Value>)> = HashMap::new();
    for &value in &values {
        if let Some((ask @ (Ask::Slopes | Ask::Nearest), key)) = key(value) {
            answers.entry(key).or_insert((ask, Vec::new())).1.push(value);
        }
    }
    let mut order = Vec::with_capacity(values.len());
    for value in values {
        let (own, group) =
            key(value).map_or((Ask::Value, None), |(ask, key)| (ask, answers.remove(&key)));
        let shared = group.as_ref().map(|&(ask, _)| Shared { number: order.len(), ask });
        if own == Ask::Value {
            order.push((value, shared));
        }
        order.extend(group.into_iter().flat_map(|group| group.1).map(|answer| (answer, shared)));
    }
    order
}
