//! The instructions whose leading operand can make another one irrelevant.

use noiseloom_graph::{Binary, Unary};
use noiseloom_kernels::arithmetic::SMALLEST;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;

use super::scope::{LEAST_SAVING, OCTAVE_COST, Scope};
use super::windows::{Cutter, WHOLE, is_whole, rank, ranked};
use crate::program::query::Subject;
use crate::program::{Instruction, Program, Value};

/// An operand of more steps than this is not kept waiting for a far smaller one, since a long chain
/// would then hold all its terms at once.
const MANY_STEPS: u32 = 64;

/// A test is not made if it passes on more than this share of the leading operand's bounds.
const MOST_PASSING: f64 = 7.0 / 8.0;

/// A question about a value that has been computed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test<V = Value> {
    /// The value.
    pub value: V,
    /// The sizes that pass, unless the test is negated.
    pub range: Interval<f32>,
    /// Whether it passes outside the range instead.
    pub is_negated: bool,
}

impl<V> Test<V> {
    /// Where a value passes.
    #[inline(always)]
    pub fn passes<F: Real>(&self, value: F) -> F::Mask {
        self.may_pass(Interval::point(value))
    }

    /// Where any value within `bounds` passes.
    #[inline(always)]
    pub fn may_pass<F: Real>(&self, bounds: Interval<F>) -> F::Mask {
        let Interval { low, high } = self.range.splat::<F>();
        match self.is_negated {
            true => bounds.low.less(low) | high.less(bounds.high),
            false => low.less_or_equal(bounds.high) & bounds.low.less_or_equal(high),
        }
    }
}

/// Which operand of an instruction to compute first, and when the others are needed.
#[derive(Clone, Copy)]
pub struct Gate {
    pub lead: usize,
    /// For each operand, what the leading one must pass.
    pub tests: [Option<Test>; 3],
}

/// One for each value of the program.
pub fn find(scope: &Scope<'_>, windows: &[Interval<f32>]) -> Vec<Option<Gate>> {
    let mut gates = vec![None; scope.table_len()];
    if !scope.may_skip {
        return gates;
    }
    let mut finder =
        Finder { scope, cutter: Cutter::new(scope), plateaus: plateaus(scope.program) };
    for &value in scope.values.iter().filter(|&&value| scope.cost(value) > LEAST_SAVING) {
        gates[value.index()] = match scope.instruction(value) {
            Some(&Instruction::Select([value, ..])) => {
                let range = Interval { low: SMALLEST, ..WHOLE };
                let test = |is_negated| Some(Test { value, range, is_negated });
                Some(Gate { lead: 0, tests: [None, test(false), test(true)] })
            }
            Some(&Instruction::Blend([value, ..])) => {
                let unless = |end: f32| {
                    let Interval { low, high } = scope.program.bounds[value.index()];
                    let test = Test { value, range: Interval::point(end), is_negated: true };
                    (low..=high).contains(&end).then_some(test)
                };
                Some(Gate { lead: 0, tests: [None, unless(1.0), unless(0.0)] })
            }
            Some(&Instruction::Binary(function, operands)) if operands[0] != operands[1] => {
                finder.of_binary(value, windows[value.index()], function, operands)
            }
            _ => None,
        };
    }
    gates
}

struct Finder<'a> {
    scope: &'a Scope<'a>,
    cutter: Cutter<'a>,
    plateaus: Vec<bool>,
}

impl Finder<'_> {
    fn of_binary(
        &mut self,
        value: Value,
        window: Interval<f32>,
        function: Binary,
        operands: [Value; 2],
    ) -> Option<Gate> {
        let scope = self.scope;
        let cheaper = usize::from(scope.cost(operands[1]) < scope.cost(operands[0]));
        let [few, many] = [cheaper, 1 - cheaper].map(|place| scope.steps(operands[place]));
        let is_chain = many > MANY_STEPS && many / 8 > few;
        let first = if is_chain && function != Binary::Multiply { 1 - cheaper } else { cheaper };
        for lead in [first, 1 - first] {
            if scope.cost(operands[1 - lead]) >= LEAST_SAVING
                && let Some(test) = self.test(value, window, function, operands, lead)
            {
                let mut tests = [None; 3];
                tests[1 - lead] = Some(test);
                return Some(Gate { lead, tests });
            }
        }
        // Noise that comes last can have a sequel.
        let has_noise = scope.cost(operands[1 - cheaper]) >= OCTAVE_COST;
        (has_noise && many <= MANY_STEPS).then_some(Gate { lead: cheaper, tests: [None; 3] })
    }

    /// What the operand at `lead` must pass for the other to matter, if it often fails.
    fn test(
        &mut self,
        value: Value,
        window: Interval<f32>,
        function: Binary,
        operands: [Value; 2],
        lead: usize,
    ) -> Option<Test> {
        let [own, other] =
            [lead, 1 - lead].map(|at| self.scope.program.bounds[operands[at].index()]);
        let is_plateau = self.plateaus[operands[lead].index()];
        let is_factor = function == Binary::Multiply || function == Binary::Divide && lead == 0;
        if is_factor && is_plateau && own.low <= 0.0 && own.high >= 0.0 {
            return Some(Test {
                value: operands[lead],
                range: Interval::point(0.0),
                is_negated: true,
            });
        }
        let cut = match function {
            Binary::Min => Interval { low: window.low.max(other.low), ..WHOLE },
            Binary::Max => Interval { high: window.high.min(other.high), ..WHOLE },
            _ => self.cutter.cut(value, window, lead),
        };
        let range = Interval {
            low: if cut.low == WHOLE.low { cut.low } else { ranked(rank(cut.low) + 1) },
            high: if cut.high == WHOLE.high { cut.high } else { ranked(rank(cut.high) - 1) },
        };
        let width = |low: f32, high: f32| f64::from(high) - f64::from(low);
        let passing = width(range.low.max(own.low), range.high.min(own.high));
        let can_fail = !is_whole(range) && (own.low < range.low || own.high > range.high);
        (can_fail && (is_plateau || passing <= MOST_PASSING * width(own.low, own.high)))
            .then_some(Test { value: operands[lead], range, is_negated: false })
    }
}

/// Whether each value is likely to keep one size over whole areas. Only such a value is ever 0 on
/// more than a thin line.
fn plateaus(program: &Program) -> Vec<bool> {
    use Binary::{Max, Min, Multiply};
    let (code, mut found) = (&program.code, Vec::<bool>::new());
    for instruction in &code.instructions {
        let is_flat = |value: &Value| found[value.index()];
        let is_gate = |value: &Value| {
            let Interval { low, high } = program.bounds[value.index()];
            is_flat(value) && low <= 0.0 && high >= 0.0
        };
        found.push(match instruction {
            Instruction::Constant(_) | Instruction::Param(_) => true,
            Instruction::Coordinate(..) | Instruction::Altitude => false,
            Instruction::Curve(..) | Instruction::Piece(..) | Instruction::Biome(_) => true,
            Instruction::Unary(Unary::Floor | Unary::Sqrt, _) => true,
            _ if instruction.is_comparison() => true,
            Instruction::Binary(Min | Max, both) => both.iter().any(is_flat),
            Instruction::Select([_, arms @ ..]) | Instruction::Blend([_, arms @ ..]) => {
                arms.iter().any(is_flat)
            }
            Instruction::Binary(Multiply, both) if both.iter().any(is_gate) => true,
            Instruction::Unary(..)
            | Instruction::Binary(..)
            | Instruction::Confine(..)
            | Instruction::Fade(..) => instruction.operands().iter().all(is_flat),
            Instruction::Sample(sample) => match sample.query.subject {
                Subject::Field(field) => code.fields[field].kernel.facts().slope.is_none(),
                Subject::Source(source) => code.sources[source].slope().is_none(),
            },
        });
    }
    found
}
