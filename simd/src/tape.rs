//! A stage as steps over a few block-sized registers.

use std::collections::HashMap;

use noiseloom_compiler::program::field::Field;
use noiseloom_compiler::program::query::{Ask, Subject};
use noiseloom_compiler::program::source::SourceKind;
use noiseloom_compiler::program::{Code, Instruction, Program, Sampling, Value};
use noiseloom_compiler::schedule::agenda::{Guard, Sequel, Task};
use noiseloom_compiler::schedule::culling::has_choices;
use noiseloom_compiler::schedule::{OptionalIndex, Stage};
use noiseloom_graph::{Axes, Binary, Unary};
use noiseloom_kernels::GridPath;
use noiseloom_kernels::fractal::Shape;
use noiseloom_kernels::interval::Interval;

use crate::block::BRICK_CELLS;
use crate::settling::Settling;

/// The most steps of a chain, which holds back the registers of them all.
const MAX_LINKS: usize = 16;

/// Where a step finds a value. Narrow indices keep the steps of a long program small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Register(Index),
    /// It is the same at every position, and has this place among such values.
    Uniform(Index),
}

/// Without its alignment, it makes an [`Operand`] five bytes and not eight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed)]
pub struct Index(pub u32);

/// Finds one value for a block.
#[derive(Clone, Debug)]
pub struct Step {
    pub value: Value,
    /// The buffer to read it from. The instruction is then a constant that means nothing.
    pub buffer: OptionalIndex,
    pub instruction: Instruction<Operand>,
    /// Never one of the operands.
    pub register: usize,
    /// The index of the guard outside which it is not needed.
    pub guard: OptionalIndex,
    pub window: Interval<f32>,
    pub sequel: Option<Box<Sequel<Operand>>>,
    /// Noise steps with the same number have the same local coordinates, as a warp's channels do.
    pub coordinates: u32,
    pub settling: Settling,
    /// Set for noise that can take a grid path.
    pub on_grid: bool,
    /// Set if it takes its value from a query's results.
    pub shared: Option<Shared>,
    /// Whether it can be a link of a chain.
    pub is_link: bool,
    /// Whether anything but the next link reads it.
    pub is_stored: bool,
    /// Whether the links before it must be computed first.
    pub starts_run: bool,
}

impl Step {
    /// How a later step reads it.
    pub fn operand(&self) -> Operand {
        Operand::Register(Index(self.register as u32))
    }

    /// The field and the part of its slopes that the step is, if that can take a grid path.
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
    pub number: u32,
    pub ask: Ask,
}

#[derive(Clone, Debug)]
pub struct Tape {
    pub axes: Axes,
    pub steps: Vec<Step>,
    pub guards: Vec<Guard<(Value, Operand)>>,
    /// For each guard, any earlier one that has the rest of the guard that it lies within.
    pub complements: Vec<Option<usize>>,
    /// What the stage saves, or else the program's outputs.
    pub results: Vec<Operand>,
    pub result_values: Vec<Value>,
    pub registers: usize,
    /// Whether bounds over a block could save any of its steps.
    pub has_choices: bool,
}

impl Tape {
    /// `operands` has an entry for each value of the program, of which the uniform ones are set.
    pub fn new(
        program: &Program,
        stage: &Stage,
        settling: &[Settling],
        mut operands: Vec<Operand>,
    ) -> Self {
        let (code, agenda) = (&program.code, &stage.agenda);
        let is_varying = |value: Value| program.axes[value.index()] != Axes::NONE;
        let tasks = Vec::from_iter(agenda.tasks.iter().filter(|task| is_varying(task.value)));
        let instruction = |task: &Task| match task.buffer.get() {
            Some(_) => Instruction::Constant(0),
            None => code.instructions[task.value.index()],
        };

        // The last step that reads each value, and how often it is read.
        let mut readers = vec![(0, 0); operands.len()];
        for (index, task) in tasks.iter().enumerate() {
            for operand in instruction(task).operands() {
                readers[operand.index()] = (index, readers[operand.index()].1 + 1);
            }
        }
        for guard in &agenda.guards {
            if let Guard::Passes(_, test) = guard {
                readers[test.value.index()].1 += 1;
            }
        }
        for result in &stage.results {
            readers[result.index()].0 = usize::MAX;
        }

        let (mut steps, mut free, mut registers) =
            (Vec::<Step>::with_capacity(tasks.len()), Vec::new(), 0);
        // A chain reads its operands while it writes, so they are free only after its last link.
        let (mut read_by_run, mut run_start, mut last_link) = (Vec::new(), 0, None::<usize>);
        let (mut coordinates, mut last_mapping, mut last_guard) = (0, None, None);
        for (index, &task) in tasks.iter().enumerate() {
            let (value, instruction) = (task.value, instruction(task));
            let joins_run = |it: &Instruction<_>| can_link(it) || it.operands().is_empty();
            // A guard's first use may test what the links before it compute.
            let is_new_guard = task.guard.get() > last_guard;
            last_guard = last_guard.max(task.guard.get());
            let starts_run = index - run_start == MAX_LINKS
                || !joins_run(&instruction)
                || is_new_guard
                || steps
                    .last()
                    .is_some_and(|last| !last.is_link && !last.instruction.operands().is_empty());
            if starts_run {
                free.append(&mut read_by_run);
                (run_start, last_link) = (index, None);
            }
            if can_link(&instruction)
                && let Some(before) = last_link.replace(index)
            {
                steps[before].is_stored = readers[steps[before].value.index()] != (index, 1);
            }
            if let Some(Sampling { map, dimensions, displacement, anchors, .. }) =
                code.sampling(&instruction)
            {
                // A 2D and a 3D step can have the same map, but only one writes a third coordinate.
                let mapping =
                    Some((map.offset, map.period, map.local, displacement, anchors, dimensions));
                coordinates += u32::from(std::mem::replace(&mut last_mapping, mapping) != mapping);
            }
            let (register, operand) =
                (free.pop().unwrap_or(registers), |it: Value| operands[it.index()]);
            registers = registers.max(register + 1);
            steps.push(Step {
                value,
                buffer: task.buffer,
                instruction: instruction.map(operand),
                register,
                guard: task.guard,
                window: task.window,
                sequel: task.sequel.as_deref().map(|Sequel { links, window }| {
                    Box::new(Sequel {
                        links: links.iter().map(|link| link.map(operand)).collect(),
                        window: *window,
                    })
                }),
                coordinates,
                settling: settling[value.index()],
                on_grid: can_walk_grid(program, instruction, stage.axes),
                shared: None,
                is_link: can_link(&instruction),
                is_stored: false,
                starts_run,
            });
            operands[value.index()] = steps[index].operand();
            for (place, &read) in instruction.operands().iter().enumerate() {
                let is_repeated = instruction.operands()[..place].contains(&read);
                if let Operand::Register(Index(register)) = operands[read.index()]
                    && readers[read.index()].0 == index
                    && !is_repeated
                {
                    read_by_run.push(register as usize);
                }
            }
        }
        share_queries(code, &mut steps);
        Self {
            axes: stage.axes,
            steps,
            guards: Vec::from_iter(
                agenda.guards.iter().map(|it| it.map(|value| (value, operands[value.index()]))),
            ),
            complements: complements(&agenda.guards),
            results: stage.results.iter().map(|result| operands[result.index()]).collect(),
            result_values: stage.results.clone(),
            registers,
            has_choices: has_choices(stage),
        }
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
                SourceKind::Pattern(_) | SourceKind::Place(..) => 600,
                SourceKind::Data(..) | SourceKind::Noise4(..) => 4000,
                SourceKind::Lite(settings) => u64::from(settings.octave_count()) * 2000,
            },
            None => 50,
        };
        // A guarded step is taken to run at one sample in four.
        let share = |step: &Step| cost(step) / if step.guard.get().is_some() { 4 } else { 1 };
        100 + self.steps.iter().map(share).sum::<u64>()
    }

    /// The samples of a block. A few registers of the usual size fit in L1; a tape with very many
    /// gets smaller ones. One that skips steps gets larger ones, which spread the cost of deciding.
    pub fn block(&self) -> u32 {
        let usual = if self.has_choices && self.axes.count() == 3 { 4096 } else { 2048 };
        ((1 << 20) / self.registers.max(1)).clamp(64, usual) as u32
    }

    /// How many bricks a block has, of those that terrain would like.
    pub fn bricks(&self, wanted: usize) -> usize {
        wanted.min(self.block() as usize / BRICK_CELLS)
    }
}

/// See [`Tape::complements`].
fn complements(guards: &[Guard]) -> Vec<Option<usize>> {
    let mut earlier = HashMap::new();
    let complement = |(index, guard): (usize, &Guard)| {
        let Guard::Passes(within, test) = *guard else { return None };
        let question = (within, test.value, [test.range.low, test.range.high].map(f32::to_bits));
        earlier.insert((question, test.is_negated), index);
        earlier.get(&(question, !test.is_negated)).copied()
    };
    guards.iter().enumerate().map(complement).collect()
}

/// See [`Step::is_link`].
fn can_link(instruction: &Instruction) -> bool {
    use Binary::{Add, Divide, Max, Min, Multiply, Subtract};
    instruction.is_comparison()
        || matches!(
            instruction,
            Instruction::Select(_)
                | Instruction::Unary(Unary::Negate | Unary::Abs | Unary::Floor | Unary::Sqrt, _)
                | Instruction::Binary(Add | Subtract | Multiply | Divide | Min | Max, _)
        )
}

/// See [`Step::on_grid`].
fn can_walk_grid(program: &Program, instruction: Instruction, axes: Axes) -> bool {
    let (code, Some(sample)) = (&program.code, instruction.sample()) else { return false };
    let is_rigid = instruction.operands().iter().all(|it| program.axes[it.index()] == Axes::NONE);
    match (sample.plain(), instruction.sloped_field()) {
        (Some((Subject::Field(field), _)), _) => {
            is_rigid && follows_grid(&code.fields[field], axes)
        }
        (Some((Subject::Source(source), _)), _) => code.sources[source].pyramid().is_some(),
        (None, field) => field.map(|field| &code.fields[field]).is_some_and(|field| {
            let is_separable = matches!(
                field.kernel.grid_path(),
                Some(GridPath::Factored { is_separable: true, .. })
            );
            is_rigid && is_separable && field.shape == Shape::Plain && follows_grid(field, axes)
        }),
    }
}

/// Whether each lattice axis of a field with a grid path follows one axis of the stage alone.
fn follows_grid(field: &Field, axes: Axes) -> bool {
    let (path, dimensions) = (field.kernel.grid_path(), field.kernel.dimensions);
    path.is_some() && dimensions == axes.count() && field.followed_axes().is_some()
}

/// Sets [`Step::shared`] for the samples of each query that has more than a plain value.
fn share_queries(code: &Code, steps: &mut [Step]) {
    let query = |step: &Step| {
        step.instruction
            .sample()
            .and(code.instructions[step.value.index()].sample())
            .map(|it| it.query)
    };
    let is_one_query =
        |a: &Step, b: &Step| query(a).zip(query(b)).is_some_and(|(a, b)| a.key() == b.key());
    for (number, steps) in (0..).zip(steps.chunk_by_mut(is_one_query)) {
        // A value is cheaper with its slopes than on a grid path without them.
        if steps.iter().any(|step| !step.on_grid) {
            steps.iter_mut().for_each(|step| step.on_grid = false);
        }
        let ask = steps.iter().filter_map(query).map(|it| it.ask).find(|&ask| ask != Ask::Value);
        steps.iter_mut().for_each(|step| step.shared = ask.map(|ask| Shared { number, ask }));
    }
}
