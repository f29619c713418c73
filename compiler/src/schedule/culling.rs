//! What bounds over a box let a stage skip there.
//!
//! A value is not needed in a box if its bounds there leave nothing open, or if it only goes to the
//! losing side of a `min`, a `max`, a `select` or a blend. It then takes the low end of those bounds, so the
//! same side still loses.

use noiseloom_graph::Binary;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Mask, Real};

use super::Stage;
use super::agenda::is_whole;
use crate::program::{Instruction, Program, Value};

/// Where bounds on a density decide that all is solid, and where that all is air.
#[inline(always)]
pub fn solid_and_air<F: Real>(density: Interval<F>) -> (F::Mask, F::Mask) {
    (F::splat(0.0).less(density.low), density.high.less_or_equal(F::splat(0.0)))
}

/// Where each of an instruction's first three operands can affect it, given bounds on every value.
/// Any further operand always can.
#[inline(always)]
pub fn wanted_operands<F: Real>(instruction: &Instruction, bounds: &[Interval<F>]) -> [F::Mask; 3] {
    let always = F::Mask::splat(true);
    match *instruction {
        Instruction::Binary(function @ (Binary::Min | Binary::Max), [a, b]) => {
            let (a, b) = (bounds[a.index()], bounds[b.index()]);
            let (a_may_be_lower, b_may_be_lower) =
                (a.low.less_or_equal(b.high), b.low.less_or_equal(a.high));
            match function {
                Binary::Min => [a_may_be_lower, b_may_be_lower, always],
                _ => [b_may_be_lower, a_may_be_lower, always],
            }
        }
        Instruction::Select([condition, ..]) => {
            let (is_true, is_false) = solid_and_air(bounds[condition.index()]);
            [!is_true & !is_false, !is_false, !is_true]
        }
        Instruction::Blend([share, ..]) => {
            let Interval { low, high } = bounds[share.index()];
            [always, low.less(F::splat(1.0)), F::splat(0.0).less(high)]
        }
        _ => [always; 3],
    }
}

/// The noise of a stage that some boxes may not need although their results are open, in order.
pub fn droppable(program: &Program, stage: &Stage) -> Vec<Value> {
    let instructions = &program.code.instructions;
    let mut is_fixed = vec![false; instructions.len()];
    stage.results.iter().for_each(|result| is_fixed[result.index()] = true);
    let tasks = stage.agenda.tasks.iter().filter(|task| task.buffer.get().is_none());
    for task in tasks.clone().rev() {
        let instruction = &instructions[task.value.index()];
        let chooses = matches!(
            instruction,
            Instruction::Select(_)
                | Instruction::Blend(_)
                | Instruction::Binary(Binary::Min | Binary::Max, _)
        );
        for operand in instruction.operands() {
            is_fixed[operand.index()] |= is_fixed[task.value.index()] && !chooses;
        }
    }
    let is_droppable = |value: &Value| {
        instructions[value.index()].plain_sample().is_some()
            && program.axes[value.index()].count() > 0
            && !is_fixed[value.index()]
    };
    tasks.map(|task| task.value).filter(|value| program.skips && is_droppable(value)).collect()
}

/// Whether bounds over a box could save a stage any of its work.
pub fn has_choices(stage: &Stage) -> bool {
    stage.agenda.tasks.iter().any(|task| task.guard.get().is_some() || !is_whole(task.window))
}
