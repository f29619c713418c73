//! What the CPU prepares once for a terrain's cells.

use noiseloom_compiler::program::Program;
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::schedule::culling::droppable;

use crate::plan::Plan;
use crate::tape::Step;

/// The size of the tiles that the grid paths sample whole.
pub const TILE: [u32; 3] = [16; 3];

/// A terrain's program as tapes, with the way to sample it.
#[derive(Clone, Debug)]
pub struct TerrainPlan {
    pub(crate) plan: Plan,
    /// Whether so much of the last stage has a grid path that sampling whole tiles beats deciding
    /// their bricks.
    pub(super) is_dense: bool,
    /// Whether an undecided brick may do without some noise.
    pub(super) can_drop: bool,
}

impl TerrainPlan {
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
        Self {
            is_dense: longest.unwrap_or(0) <= 2 * walked
                && 2 * tape.block() >= TILE.iter().product(),
            can_drop: !droppable(program, schedule.last_stage()).is_empty(),
            plan,
        }
    }
}
