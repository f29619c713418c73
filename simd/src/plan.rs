//! What the CPU prepares once for a program.

use noiseloom_compiler::program::{Instruction, InterpolatedAxis, Program, Sampling, Value};
use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_compiler::schedule::{Coarse, Schedule, Stage};
use noiseloom_graph::Axes;

use crate::settling::settling;
use crate::tape::{Index, Operand, Tape};

/// With more buffers than this, a request is cut into smaller parts, so that they stay small.
pub const MANY_BUFFERS: usize = 512;

/// A schedule as tapes.
#[derive(Clone, Debug)]
pub struct Plan {
    /// One for each stage.
    pub(crate) stages: Vec<Tape>,
    /// The buffers that each stage writes.
    pub(crate) saves: Vec<Vec<usize>>,
    /// They run before the stages.
    pub(crate) coarse: Vec<CoarsePlan>,
    /// The axes of each buffer.
    pub(crate) buffers: Vec<Axes>,
    /// Everything in one stage, if there are several.
    fused: Option<Tape>,
    /// The values that are the same at every position, in order.
    pub(crate) uniforms: Vec<Value>,
    /// Whether the position is only ever split into anchor and remainder, and as it is.
    pub(crate) reads_plain_positions: bool,
    /// Rough nanoseconds for a thousand samples of each stage, and of a list.
    stage_costs: Vec<u64>,
    point_cost: u64,
}

/// A program with its run-time values, and what the CPU has prepared for it.
#[derive(Debug)]
pub struct Planned<'a, P = Plan> {
    /// What to compute.
    pub instance: Instance<'a>,
    /// How.
    pub plan: &'a P,
}

impl<P> Copy for Planned<'_, P> {}

impl<P> Clone for Planned<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A [`Coarse`] with its stage as a tape.
#[derive(Clone, Debug)]
pub(crate) struct CoarsePlan {
    pub buffer: usize,
    pub tape: Tape,
    pub axes: Vec<(InterpolatedAxis, [Option<usize>; 2])>,
}

impl Plan {
    /// Prepares a program with its schedule.
    pub fn new(program: &Program, schedule: &Schedule) -> Self {
        let values = program.code.values().map(|(value, _)| value);
        let uniforms = Vec::from_iter(values.filter(|it| program.axes[it.index()] == Axes::NONE));
        let (settling, mut operands) =
            (settling(program), vec![Operand::Uniform(Index(0)); program.axes.len()]);
        for (place, value) in uniforms.iter().enumerate() {
            operands[value.index()] = Operand::Uniform(Index(place as u32));
        }
        let tape = |stage: &Stage| Tape::new(program, stage, &settling, operands.clone());
        let stages = Vec::from_iter(schedule.stages.iter().map(tape));
        let fused = (stages.len() + schedule.coarse.len() > 1)
            .then(|| tape(Schedule::new(program, false).last_stage()));
        let is_plain = |instruction: &Instruction| match program.code.sampling(instruction) {
            Some(Sampling { map, anchors, .. }) => {
                anchors.is_none() && [map.offset, map.period] == [[0; 3]; 2]
            }
            None => !matches!(instruction, Instruction::Coordinate(..) | Instruction::Altitude),
        };
        let coarse = |Coarse { buffer, stage, axes }: &Coarse| CoarsePlan {
            buffer: *buffer,
            tape: tape(stage),
            axes: axes.clone(),
        };
        let coarse = Vec::from_iter(schedule.coarse.iter().map(coarse));
        // Cells usually hold dozens of samples.
        let coarse_cost: u64 =
            coarse.iter().map(|it| 200 + it.tape.cost(program, false) / 64).sum();
        Self {
            coarse,
            stage_costs: stages.iter().map(|tape| tape.cost(program, true) + coarse_cost).collect(),
            point_cost: fused.as_ref().unwrap_or(&stages[0]).cost(program, false),
            saves: schedule.stages.iter().map(|stage| stage.saves.clone()).collect(),
            buffers: schedule.buffers.iter().map(|value| program.axes[value.index()]).collect(),
            uniforms,
            reads_plain_positions: program.code.instructions.iter().all(is_plain),
            stages,
            fused,
        }
    }

    /// Rough nanoseconds for a grid, which decide whether threads pay.
    pub(crate) fn grid_time(&self, grid: &Grid) -> u64 {
        let samples = |tape: &Tape| {
            tape.axes.iter().map(|axis| u64::from(grid.size[axis])).fold(1, u64::saturating_mul)
        };
        let times = self
            .stages
            .iter()
            .zip(&self.stage_costs)
            .map(|(tape, cost)| samples(tape).saturating_mul(*cost) / 1000);
        times.fold(0, u64::saturating_add)
    }

    /// Rough nanoseconds for a list.
    pub(crate) fn list_time(&self, points: usize) -> u64 {
        (points as u64).saturating_mul(self.point_cost) / 1000
    }

    /// Everything in one stage, for point lists.
    pub(crate) fn fused(&self) -> &Tape {
        self.fused.as_ref().unwrap_or(self.last_stage())
    }

    pub(crate) fn last_stage(&self) -> &Tape {
        &self.stages[self.stages.len() - 1]
    }
}
