//! The arithmetic from a noise to a window, which lets the noise stop between its octaves.

use noiseloom_graph::{Binary, Unary};
use noiseloom_kernels::arithmetic::SMALLEST;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;

use super::order::Order;
use super::scope::Scope;
use super::windows::{WHOLE, is_whole};
use crate::program::query::Subject;
use crate::program::{Instruction, Value};

/// The most instructions between a noise and its window.
const MAX_LINKS: usize = 8;

/// What happens to a noise, and to nothing else, on its way to a window.
#[derive(Clone, Debug)]
pub struct Sequel<V = Value> {
    /// In order. Their operands come before the noise.
    pub links: Vec<Link<V>>,
    /// The window after the last link.
    pub window: Interval<f32>,
}

/// What one instruction of a [`Sequel`] does to the value before it. A `min`, a `max` or an arm of
/// a `select` needs no link, since its window suits its operand too.
#[derive(Clone, Copy, Debug)]
pub enum Link<V> {
    /// Adds the operand.
    Add(V),
    /// Subtracts the operand.
    Subtract(V),
    /// Multiplies by the operand.
    Multiply(V),
    /// Changes the sign.
    Negate,
    /// Takes the magnitude.
    Abs,
}

impl<V: Copy> Link<V> {
    /// The same link on another operand.
    #[inline(always)]
    pub fn map<W>(self, change: impl FnOnce(V) -> W) -> Link<W> {
        match self {
            Self::Add(operand) => Link::Add(change(operand)),
            Self::Subtract(operand) => Link::Subtract(change(operand)),
            Self::Multiply(operand) => Link::Multiply(change(operand)),
            Self::Negate => Link::Negate,
            Self::Abs => Link::Abs,
        }
    }
}

impl<V> Link<Option<V>> {
    /// The link, unless its operand is missing.
    pub fn transpose(self) -> Option<Link<V>> {
        Some(match self {
            Self::Add(operand) => Link::Add(operand?),
            Self::Subtract(operand) => Link::Subtract(operand?),
            Self::Multiply(operand) => Link::Multiply(operand?),
            Self::Negate => Link::Negate,
            Self::Abs => Link::Abs,
        })
    }
}

/// Thresholds from this size on count as never reached. Keeping them finite suits every device.
const UNREACHED: f32 = 1e18;

impl<V> Sequel<V> {
    /// The thresholds after the last link.
    pub fn last_thresholds(&self) -> Interval<f32> {
        reached(self.window)
    }
}

/// Moves each threshold that is too large to where it holds for fewer values, or for none.
#[inline(always)]
fn reached<F: Real>(Interval { low, high }: Interval<F>) -> Interval<F> {
    let (limit, half) = (F::splat(UNREACHED), F::splat(UNREACHED / 2.0));
    Interval { low: low.max(-limit).min(half), high: high.min(limit).max(-half) }
}

impl<F: Real> Link<F> {
    /// The *thresholds* before the link, from those after it. A value is outside the window if it is
    /// at or below the low one, and on its other side if it is at or above the high one. Rounding
    /// only ever widens them.
    #[inline(always)]
    pub fn undo(self, after: Interval<F>) -> Interval<F> {
        let (limit, zero, flushed) = (F::splat(UNREACHED), F::splat(0.0), F::splat(2.0 * SMALLEST));
        let (mut has_low, mut has_high) = ((-limit).less(after.low), after.high.less(limit));
        let (low, high) = (after.low - flushed, after.high + flushed);
        let (low, high) = match self {
            Self::Negate => return Interval { low: -after.high, high: -after.low },
            Self::Abs => return Interval { low: -after.high, high: after.high },
            Self::Add(term) => (low - term, high - term),
            Self::Subtract(term) => (low + term, high + term),
            Self::Multiply(factor) => {
                // A factor whose inverse or whose products could overflow decides nothing.
                let (size, is_negative) = (factor.abs(), factor.less(zero));
                let is_plain = F::splat(1e-18).less(size) & size.less(F::splat(1e18));
                let inverse = F::select(is_plain, factor, F::splat(1.0)).rough_inverse();
                (has_low, has_high) = (
                    is_plain & (is_negative & has_high | !is_negative & has_low),
                    is_plain & (is_negative & has_low | !is_negative & has_high),
                );
                (
                    F::select(is_negative, high, low) * inverse,
                    F::select(is_negative, low, high) * inverse,
                )
            }
        };
        let rounding = F::splat(1.0 / (1 << 20) as f32);
        let (low, high) =
            (low - (low.abs() * rounding + flushed), high + (high.abs() * rounding + flushed));
        reached(Interval {
            low: F::select(has_low, low, -limit),
            high: F::select(has_high, high, limit),
        })
    }
}

/// The sequel of a value, if it is a noise of several octaves and reaches a window.
pub(super) fn find(
    scope: &Scope<'_>,
    windows: &[Interval<f32>],
    order: &Order,
    noise: Value,
) -> Option<Sequel> {
    let (Subject::Field(field), _) = scope.instruction(noise)?.plain_sample()? else { return None };
    if scope.program.code.fields[field].octaves.len() < 2 || scope.is_uniform(noise) {
        return None;
    }
    let (mut links, mut last) = (Vec::new(), noise);
    while let Some(reader) = scope.only_reader(last).filter(|_| links.len() < MAX_LINKS) {
        let other = |[a, b]: [Value; 2]| {
            Some(if a == last { b } else { a }).filter(|&it| order.place(it) < order.place(noise))
        };
        let own = match *scope.instruction(reader)? {
            Instruction::Binary(Binary::Add, both) => other(both).map(|it| vec![Link::Add(it)]),
            Instruction::Binary(Binary::Multiply, both) => {
                other(both).map(|it| vec![Link::Multiply(it)])
            }
            Instruction::Binary(Binary::Subtract, both) => {
                other(both).map(|it| match both[0] == last {
                    true => vec![Link::Subtract(it)],
                    false => vec![Link::Negate, Link::Add(it)],
                })
            }
            // The sign of a difference decides a comparison, if it is no tiny one.
            Instruction::Binary(Binary::Less | Binary::LessOrEqual, both) => {
                let Some(other) = other(both) else { break };
                links.push(Link::Subtract(other));
                return Some(Sequel { links, window: Interval { low: -SMALLEST, high: SMALLEST } })
                    .filter(|_| scope.program.skips);
            }
            Instruction::Unary(Unary::Negate, _) => Some(vec![Link::Negate]),
            Instruction::Unary(Unary::Abs, _) => Some(vec![Link::Abs]),
            Instruction::Binary(Binary::Min | Binary::Max, _) | Instruction::Select(_)
                if windows[reader.index()] != WHOLE && is_passed_on(scope, reader, last) =>
            {
                Some(Vec::new())
            }
            _ => None,
        };
        let Some(own) = own else { break };
        links.extend(own);
        last = reader;
    }
    let window = windows[last.index()];
    (!is_whole(window)).then_some(Sequel { links, window })
}

/// Whether `operand` is one of the values that `reader` chooses between.
fn is_passed_on(scope: &Scope<'_>, reader: Value, operand: Value) -> bool {
    !matches!(scope.instruction(reader), Some(&Instruction::Select([it, ..])) if it == operand)
}
