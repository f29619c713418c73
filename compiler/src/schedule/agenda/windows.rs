//! The range in which each value's size matters, found from the results backwards.

use noiseloom_graph::{Binary, Unary};
use noiseloom_kernels::arithmetic::SMALLEST;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;

use super::scope::{LEAST_SAVING, Scope};
use crate::bounds::Loose;
use crate::program::{Instruction, Value};

/// The window of a value that matters at every size.
pub const WHOLE: Interval<f32> = Interval { low: f32::MIN, high: f32::MAX };

/// The window of a value of which only the sign matters.
const SIGN: Interval<f32> = Interval { low: 0.0, high: SMALLEST };

/// Whether a window cuts nothing off.
pub fn is_whole(window: Interval<f32>) -> bool {
    window == WHOLE
}

/// Where all values within `bounds` are as good as each other.
#[inline(always)]
pub fn is_decided<F: Real>(bounds: Interval<F>, window: Interval<f32>) -> F::Mask {
    let Interval { low, high } = window.splat::<F>();
    bounds.high.less_or_equal(bounds.low.max(low)) | high.less_or_equal(bounds.low)
}

/// A window for each value of the program.
pub fn find(scope: &Scope<'_>, needs_only_sign: bool) -> Vec<Interval<f32>> {
    if !scope.may_skip {
        return vec![WHOLE; scope.table_len()];
    }
    let (empty, mut cutter) = (Interval { low: f32::MAX, high: f32::MIN }, Cutter::new(scope));
    let mut windows = vec![empty; scope.table_len()];
    for result in scope.results {
        windows[result.index()] = if needs_only_sign { SIGN } else { WHOLE };
    }
    for &value in scope.values.iter().rev() {
        let (bounds, own) = (scope.program.bounds[value.index()], &mut windows[value.index()]);
        own.low = if own.low <= bounds.low { WHOLE.low } else { own.low };
        own.high = if own.high >= bounds.high { WHOLE.high } else { own.high };
        let own = *own;
        for (place, &operand) in scope.operands(value).iter().enumerate() {
            let wanted = match scope.cost(operand) >= LEAST_SAVING {
                true => of_operand(&mut cutter, value, own, place),
                false => WHOLE,
            };
            windows[operand.index()] = windows[operand.index()].hull(wanted);
        }
    }
    windows
}

fn of_operand(
    cutter: &mut Cutter<'_>,
    value: Value,
    window: Interval<f32>,
    place: usize,
) -> Interval<f32> {
    let program = cutter.scope.program;
    let Interval { low, high } = match program.code.instructions[value.index()] {
        Instruction::Select(_) if place == 0 => SIGN,
        Instruction::Select(_) => window,
        Instruction::Binary(Binary::Min, operands) => Interval {
            high: window.high.min(program.bounds[operands[1 - place].index()].high),
            ..window
        },
        Instruction::Binary(Binary::Max, operands) => Interval {
            low: window.low.max(program.bounds[operands[1 - place].index()].low),
            ..window
        },
        _ => cutter.cut(value, window, place),
    };
    // Ends that cross leave nothing that matters.
    Interval { low: low.min(high), high }
}

/// Finds the sizes of an operand that decide an instruction, whatever its other operands are.
///
/// It asks the instruction's own bounds, so it is exact under rounding for every function.
pub struct Cutter<'a> {
    scope: &'a Scope<'a>,
    /// The program's, but for the operand that is being tried.
    bounds: Vec<Interval<f32>>,
}

impl<'a> Cutter<'a> {
    pub fn new(scope: &'a Scope<'a>) -> Self {
        Self { scope, bounds: scope.program.bounds.clone() }
    }

    /// The operand decides `value` up to the low end of this range, and from its high end on. An end
    /// is that of [`WHOLE`] if there is no such size.
    pub fn cut(&mut self, value: Value, window: Interval<f32>, place: usize) -> Interval<f32> {
        let program = self.scope.program;
        let instruction = &program.code.instructions[value.index()];
        let is_costly = instruction.is_noise() || matches!(instruction, Instruction::Biome(_));
        if is_costly || is_whole(window) && !has_flat_ends(instruction) {
            return WHOLE;
        }
        let operand = instruction.operands()[place].index();
        let (own, mut inputs) = (
            program.bounds[operand],
            Loose { code: &program.code, params: &program.param_ranges, cuboid: None },
        );
        let mut decides = |low: f32, high: f32| {
            self.bounds[operand] = Interval { low, high };
            is_decided(instruction.bound(&self.bounds, &mut inputs), window)
        };
        let low = farthest(own.low, own.high, |end| decides(own.low, end));
        let high = farthest(own.high, own.low, |end| decides(end, own.high));
        self.bounds[operand] = own;
        Interval { low: low.unwrap_or(WHOLE.low), high: high.unwrap_or(WHOLE.high) }
    }
}

/// Whether anything could be skipped on account of an instruction.
pub fn may_decide(instruction: &Instruction) -> bool {
    has_flat_ends(instruction)
        || matches!(
            instruction,
            Instruction::Param(_)
                | Instruction::Select(_)
                | Instruction::Blend(_)
                | Instruction::Binary(Binary::Min | Binary::Max, _)
        )
}

fn has_flat_ends(instruction: &Instruction) -> bool {
    instruction.is_comparison()
        || matches!(
            instruction,
            Instruction::Unary(Unary::Floor | Unary::Sqrt, _) | Instruction::Curve(..)
        )
}

/// The place of a settled number among them all, where 0 has place 0.
pub fn rank(number: f32) -> i64 {
    let above = (i64::from(number.abs().to_bits()) - i64::from(SMALLEST.to_bits()) + 1).max(0);
    if number < 0.0 { -above } else { above }
}

/// The settled number at a place, or the nearest that there is.
pub fn ranked(place: i64) -> f32 {
    let bits = (place.abs() - 1 + i64::from(SMALLEST.to_bits())).min(f32::MAX.to_bits().into());
    f32::from_bits(bits as u32) * place.signum() as f32
}

/// The number farthest from `start` towards `end` that `holds` for, if any beyond `start` does.
fn farthest(start: f32, end: f32, mut holds: impl FnMut(f32) -> bool) -> Option<f32> {
    let (start, end) = (rank(start), rank(end));
    let (mut good, mut bad) = (start + (end - start).signum(), end + (end - start).signum());
    if start == end || !holds(ranked(good)) {
        return None;
    }
    while (bad - good).abs() > 1 {
        let middle = good + (bad - good) / 2;
        *(if holds(ranked(middle)) { &mut good } else { &mut bad }) = middle;
    }
    Some(ranked(good))
}
