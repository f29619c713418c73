//! What the CPU prepares once for the cells of a compaction.

use noiseloom_compiler::program::Program;
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::schedule::culling::droppable;

use crate::plan::Plan;
use crate::tape::Step;

/// The side of the tiles that the grid paths sample whole.
const TILE_SIDE: u32 = 16;

/// A program of one output as tapes, with the way to sample it.
#[derive(Clone, Debug)]
pub struct CellPlan {
    pub(crate) plan: Plan,
    /// Whether so much of the last stage has a grid path that sampling whole tiles beats deciding
    /// their bricks.
    pub(super) is_dense: bool,
    /// The side of a tile. It is less for a program with very many registers.
    pub(super) tile_side: u32,
    /// Whether an undecided brick may do without some noise.
    pub(super) can_drop: bool,
}

impl CellPlan {
    /// Prepares a program with its schedule.
    pub fn new(program: &Program, schedule: &Schedule) -> Self {
        let plan = Plan::new(program, schedule);
        let (tape, code) = (plan.last_stage(), &program.code);
        let octaves = |step: &Step| match step.instruction.subject() {
            Some(Subject::Field(field)) => code.fields[field].octaves.len(),
            Some(Subject::Source(source)) => code.sources[source].levels().max(1),
            None => 0,
        };
        let walked: usize = tape.steps.iter().filter(|step| step.on_grid).map(octaves).sum();
        let longest = tape.steps.iter().filter(|step| !step.on_grid).map(octaves).max();
        let tile_side = TILE_SIDE.min(1 << ((2 * tape.block()).ilog2() / 3));
        Self {
            is_dense: longest.unwrap_or(0) <= 2 * walked && tile_side == TILE_SIDE,
            tile_side,
            can_drop: !droppable(program, schedule.last_stage()).is_empty(),
            plan,
        }
    }
}
