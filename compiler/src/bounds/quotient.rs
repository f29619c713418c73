//! Bounds on quotients whose dividend shrinks with their divisor, which intervals cannot see: a
//! weighted mean `Σwn / Σw`, and a coordinate over a length.
//!
//! Such a quotient gets a clamp that never changes it. Every later bound then follows from the
//! intervals alone, also where a back end skips part of the dividend.

use std::collections::HashMap;

use noiseloom_graph::{Binary, Unary};
use noiseloom_kernels::interval::Interval;

use super::Loose;
use crate::program::{Code, Instruction, Value};

/// The most instructions that one quotient is searched through, and the deepest that is.
const MAX_VISITS: usize = 1024;

/// Each of those visits stands for at most one rounding of 2^-24, on either side of the quotient.
const ROUNDING: f32 = 4.0 * MAX_VISITS as f32 / (1 << 24) as f32;

/// The code with each such quotient clamped, if that tightens its bounds.
pub fn clamp_quotients(mut code: Code, params: &[Interval<f32>]) -> Code {
    if !code.instructions.iter().any(|it| matches!(it, Instruction::Binary(Binary::Divide, _))) {
        return code;
    }
    let (mut renamed, mut bounds) = (Vec::<Value>::new(), Vec::new());
    let push = |code: &mut Code, bounds: &mut Vec<_>, instruction: Instruction| {
        bounds.push(instruction.bound(bounds, &mut Loose { code, params, cuboid: None }));
        code.push(instruction)
    };
    for instruction in std::mem::take(&mut code.instructions) {
        let instruction = instruction.map(|operand| renamed[operand.index()]);
        let mut value = push(&mut code, &mut bounds, instruction);
        let own = bounds[value.index()];
        if let Instruction::Binary(Binary::Divide, [dividend, divisor]) = instruction
            && let Some(tight) = Search::quotient(&code, &bounds, dividend, divisor)
            && tight.magnitude() < own.magnitude() / 2.0
        {
            for (function, end) in [(Binary::Max, tight.low), (Binary::Min, tight.high)] {
                let end = push(&mut code, &mut bounds, Instruction::constant(end));
                value = push(&mut code, &mut bounds, Instruction::Binary(function, [value, end]));
            }
        }
        renamed.push(value);
    }
    code.rename(&renamed);
    code
}

/// Writes a dividend as a sum of the divisor's terms, each times a factor with known bounds.
///
/// Flushing and saturating only move a factor towards 0, so the bounds on each include 0.
struct Search<'a> {
    code: &'a Code,
    bounds: &'a [Interval<f32>],
    /// For a value that is no larger than a term: that term, and bounds on their ratio.
    known: HashMap<Value, (Value, Interval<f32>)>,
    visits: usize,
}

/// A term of the divisor, and bounds on its factor.
type Share = (Value, Interval<f32>);

impl<'a> Search<'a> {
    fn quotient(
        code: &'a Code,
        bounds: &'a [Interval<f32>],
        dividend: Value,
        divisor: Value,
    ) -> Option<Interval<f32>> {
        let mut search = Self { code, bounds, known: HashMap::new(), visits: 0 };
        let terms = search.terms(divisor)?;
        // A square below 2^-100 is flushed, and a length then misses that coordinate. That does
        // not matter beside any square that is left. Beside other terms, all that is missed must be
        // as small as the rounding.
        let knows_lengths = terms.len() == 1 || bounds[divisor.index()].low >= 1e-7;
        let signed = Interval { low: -1.0, high: 1.0 };
        for &term in &terms {
            match code.instructions[term.index()] {
                Instruction::Unary(Unary::Abs, inner) => {
                    search.known.extend([(inner, (term, signed))])
                }
                Instruction::Unary(Unary::Sqrt, squares) if knows_lengths => {
                    for square in search.terms(squares).unwrap_or_default() {
                        if let Instruction::Binary(Binary::Multiply, [a, b]) =
                            code.instructions[square.index()]
                            && a == b
                        {
                            search.known.insert(a, (term, signed));
                        }
                    }
                }
                _ => {}
            }
        }
        search
            .known
            .extend(terms.into_iter().map(|it| (it, (it, Interval { low: 0.0, high: 1.0 }))));

        let mut shares = search.shares(dividend)?;
        shares.sort_by_key(|share| share.0);
        let zero = Interval::point(0.0);
        let of_term = |shares: &[Share]| shares.iter().fold(zero, |sum, share| sum.plus(share.1));
        let all = shares.chunk_by(|a, b| a.0 == b.0).map(of_term).fold(zero, Interval::hull);
        // With terms of one sign nothing cancels, so the end at 0 needs no margin.
        let margin = |end: f32| if end == 0.0 { 0.0 } else { all.magnitude() * ROUNDING };
        Some(Interval { low: all.low - margin(all.low), high: all.high + margin(all.high) })
    }

    fn visit(&mut self) -> Option<()> {
        self.visits += 1;
        (self.visits <= MAX_VISITS).then_some(())
    }

    /// The terms of a sum, if none is negative and it never saturates.
    fn terms(&mut self, sum: Value) -> Option<Vec<Value>> {
        let bounds = self.bounds;
        let fits = |it: Value| bounds[it.index()].low >= 0.0 && bounds[it.index()].high < f32::MAX;
        let (mut terms, mut pending) = (Vec::new(), vec![Some(sum).filter(|&sum| fits(sum))?]);
        while let Some(value) = pending.pop() {
            self.visit()?;
            match self.code.instructions[value.index()] {
                Instruction::Binary(Binary::Add, both) if both.into_iter().all(fits) => {
                    pending.extend(both)
                }
                _ => terms.push(value),
            }
        }
        Some(terms)
    }

    fn shares(&mut self, value: Value) -> Option<Vec<Share>> {
        self.visit()?;
        if let Some(&share) = self.known.get(&value) {
            return Some(vec![share]);
        }
        let minus_one = Interval::point(-1.0);
        match self.code.instructions[value.index()] {
            Instruction::Binary(Binary::Add, [a, b]) => {
                Some([self.shares(a)?, self.shares(b)?].concat())
            }
            Instruction::Binary(Binary::Subtract, [a, b]) => {
                Some([self.shares(a)?, self.scaled(b, minus_one)?].concat())
            }
            Instruction::Binary(Binary::Multiply, [a, b]) => self
                .scaled(a, self.bounds[b.index()])
                .or_else(|| self.scaled(b, self.bounds[a.index()])),
            Instruction::Unary(Unary::Negate, a) => self.scaled(a, minus_one),
            _ => None,
        }
    }

    fn scaled(&mut self, value: Value, factor: Interval<f32>) -> Option<Vec<Share>> {
        let scale = |(term, own): Share| {
            let scaled = own.times(factor);
            // Far from both ends of the floats, the search's own arithmetic only rounds.
            let is_plain = |end: f32| (1e-12..1e24).contains(&end.abs());
            let ends = [factor.low, factor.high, scaled.low, scaled.high];
            ends.into_iter().all(|end| end == 0.0 || is_plain(end)).then_some((term, scaled))
        };
        self.shares(value)?.into_iter().map(scale).collect()
    }
}
