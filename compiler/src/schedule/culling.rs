//! What a terrain's last stage may skip, because only the density's sign matters.
//!
//! 1. A box whose bounds exclude 0 is all air or all solid.
//! 2. In an undecided box, noise on the losing side of a min, max or select is not needed. It
//!    takes the low end of its bounds. Everything computed from that stays inside its own bounds,
//!    so the same side still loses.
//! 3. The deciding noise is computed last, and stops once its remaining octaves cannot change the
//!    sign.

use noiseloom_graph::Binary;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Mask, Real};

use super::Schedule;
use crate::program::query::Subject;
use crate::program::{Code, Instruction, Program, Value};

/// The most fields that can be dropped. Each costs a word per brick on a GPU.
pub const MAX_DROPPABLE: usize = 8;

/// The plan for a density's last stage. `head`, then `deciding`, then `tail` are that stage's values.
#[derive(Clone, Debug)]
pub struct Culling {
    /// Noise that some boxes may not need.
    pub droppable: Vec<Value>,
    /// What does not depend on the deciding noise.
    pub head: Vec<Value>,
    /// The noise with the most octaves among those that no other noise depends on.
    pub deciding: Option<Value>,
    /// What depends on it. There is no noise among these, so bounds on them are cheap.
    pub tail: Vec<Value>,
}

impl Culling {
    /// Plans the last stage of `schedule`.
    pub fn new(program: &Program, schedule: &Schedule) -> Self {
        let (code, stage) = (&program.code, schedule.last_stage());
        let count = code.instructions.len();
        let (mut always_needed, mut feeds_noise) = (vec![false; count], vec![false; count]);
        always_needed[code.outputs[0].index()] = true;
        for (value, instruction) in code.values().rev() {
            let chooses = matches!(
                instruction,
                Instruction::Select(_) | Instruction::Binary(Binary::Min | Binary::Max, _)
            );
            for operand in instruction.operands() {
                always_needed[operand.index()] |= always_needed[value.index()] && !chooses;
                feeds_noise[operand.index()] |=
                    feeds_noise[value.index()] || instruction.is_noise();
            }
        }

        let octaves = |value: Value| match code.instructions[value.index()].plain_sample() {
            Some((Subject::Field(field), _)) if program.axes[value.index()].count() > 0 => {
                code.fields[field].octaves.len()
            }
            _ => 0,
        };
        let mut noises: Vec<Value> =
            stage.values.iter().copied().filter(|&value| octaves(value) > 0).collect();
        noises.sort_by_key(|&value| std::cmp::Reverse(octaves(value)));
        let deciding = noises.iter().copied().find(|value| !feeds_noise[value.index()]);
        let droppable = noises
            .into_iter()
            .filter(|value| !always_needed[value.index()])
            .take(MAX_DROPPABLE)
            .collect();

        let mut depends = vec![false; count];
        for (value, instruction) in code.values() {
            depends[value.index()] = Some(value) == deciding
                || instruction.operands().iter().any(|operand| depends[operand.index()]);
        }
        let others = stage.values.iter().copied().filter(|&value| Some(value) != deciding);
        let (tail, head) = others.partition(|value| depends[value.index()]);
        Self { droppable, head, deciding, tail }
    }
}

/// Where bounds on a density decide that all is solid, and where that all is air.
#[inline(always)]
pub fn solid_and_air<F: Real>(density: Interval<F>) -> (F::Mask, F::Mask) {
    (F::splat(0.0).less(density.low), density.high.less_or_equal(F::splat(0.0)))
}

/// Replaces `needed` by whether each value must be exact in a box, given the bounds on all there.
#[inline(always)]
pub fn find_needed<F: Real>(code: &Code, bounds: &[Interval<F>], needed: &mut Vec<F::Mask>) {
    needed.clear();
    needed.resize(bounds.len(), F::Mask::splat(false));
    needed[code.outputs[0].index()] = F::Mask::splat(true);
    for (value, instruction) in code.values().rev() {
        // A value whose bounds are one point is right whatever its operands are within theirs.
        let own = bounds[value.index()];
        let here = needed[value.index()] & own.low.less(own.high);
        needed[value.index()] = here;
        let wanted = match *instruction {
            Instruction::Binary(function @ (Binary::Min | Binary::Max), [a, b]) => {
                let (a, b) = (bounds[a.index()], bounds[b.index()]);
                let (a_may_be_lower, b_may_be_lower) =
                    (a.low.less_or_equal(b.high), b.low.less_or_equal(a.high));
                match function {
                    Binary::Min => [here & a_may_be_lower, here & b_may_be_lower, here],
                    _ => [here & b_may_be_lower, here & a_may_be_lower, here],
                }
            }
            Instruction::Select([condition, ..]) => {
                let (always, never) = solid_and_air(bounds[condition.index()]);
                [here & !always & !never, here & !never, here & !always]
            }
            _ => [here; 3],
        };
        for (operand, wanted) in instruction.operands().iter().zip(wanted) {
            needed[operand.index()] = needed[operand.index()] | wanted;
        }
    }
}
