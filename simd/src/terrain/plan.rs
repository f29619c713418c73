//! What the CPU prepares once for a density.

use noiseloom_compiler::program::{Program, Value};
use noiseloom_compiler::request::bricks::BRICK_SIDE;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_compiler::schedule::culling::Culling;

use crate::plan::Plan;
use crate::tape::Operand;

/// The side of the boxes that the grid path samples whole.
pub const DENSE_SIDE: u32 = 16;

/// A density as tapes, with what its culling needs.
#[derive(Clone, Debug)]
pub struct TerrainPlan {
    /// Its last tape computes the head, the deciding noise and the tail, in that order.
    pub(crate) plan: Plan,
    pub(super) culling: Culling,
    /// What the tail reads besides itself and the deciding noise.
    pub(super) tail_inputs: Vec<(Value, Operand)>,
    /// Whether all noise of the last stage has a grid path, and a block holds a box's tile. An
    /// octave then costs so little that sampling a whole box beats deciding its bricks.
    pub(super) dense: bool,
}

impl TerrainPlan {
    /// Prepares a density with its schedule.
    pub fn new(program: &Program, schedule: &Schedule) -> Self {
        let culling = Culling::new(program, schedule);
        let mut schedule = schedule.clone();
        if let Some(last) = schedule.stages.last_mut() {
            last.values = [&culling.head, culling.deciding.as_slice(), &culling.tail].concat();
        }
        let plan = Plan::new(program, &schedule);
        let steps = &plan.last_stage().steps;
        let in_tail = |value: &Value| {
            Some(*value) == culling.deciding || culling.tail.binary_search(value).is_ok()
        };
        let operands = steps[steps.len() - culling.tail.len()..].iter().flat_map(|step| {
            let values = program.code.instructions[step.value.index()].operands();
            values.iter().copied().zip(step.instruction.operands().iter().copied())
        });
        let mut tail_inputs: Vec<_> = operands.filter(|(value, _)| !in_tail(value)).collect();
        tail_inputs.sort_by_key(|input| input.0);
        tail_inputs.dedup();
        let dense = plan.last_stage().scattered_noise().next().is_none()
            && plan.last_stage().block() >= DENSE_SIDE * DENSE_SIDE * BRICK_SIDE;
        Self { plan, culling, tail_inputs, dense }
    }
}
