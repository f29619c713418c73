//! The functions of two values. A new one is a type here and its name in `with_binary`.

use noiseloom_graph::{Binary, Unary};

use super::algebra::{Algebra, Moving};
use super::unary::{Abs, UnaryFunction};
use crate::arithmetic::{flush, settle, truth};
use crate::elementary;
use crate::interval::Interval;
use crate::lanes::Real;

/// Both operands, with their derivatives.
pub type Operands<A> = [Moving<<A as Algebra>::Term>; 2];

/// All that defines a function of two values.
pub trait BinaryFunction {
    /// Whether it is flat between steps, so that its operands' derivatives are never needed.
    const IS_STEPPED: bool = false;
    /// The settled result, for settled operands. Passing `false` only saves work, where bounds rule
    /// out overflow and a remainder's long division.
    fn value<F: Real>(a: F, b: F, may_overflow: bool) -> F;
    /// Bounds on [`value`](Self::value).
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F>;
    /// The derivative of `result`, which is the function of `operands`.
    fn derivative<A: Algebra>(terms: &mut A, operands: Operands<A>, result: A::Term) -> A::Term;
}

/// Evaluates `$body` with `$Type` as the [`BinaryFunction`] that `$function` names.
#[macro_export]
macro_rules! with_binary {
    ($function:expr, $Type:ident => $body:expr) => {
        $crate::with_binary!($function, $Type => $body, among Add, Subtract, Multiply, Divide, Modulo,
            Min, Max, Less, LessOrEqual, Equal, NotEqual)
    };
    ($function:expr, $Type:ident => $body:expr, among $($name:ident),+) => {
        match $function {
            $(noiseloom_graph::Binary::$name => {
                type $Type = $crate::functions::binary::$name;
                $body
            })+
        }
    };
}

/// Applies a function that is chosen at run time.
#[inline(always)]
pub fn binary<F: Real>(function: Binary, a: F, b: F, may_overflow: bool) -> F {
    with_binary!(function, Function => Function::value(a, b, may_overflow))
}

/// Bounds on [`binary`].
#[inline(always)]
pub fn binary_bounds<F: Real>(function: Binary, a: Interval<F>, b: Interval<F>) -> Interval<F> {
    with_binary!(function, Function => Function::bounds(a, b))
}

/// [`Binary::Add`].
pub struct Add;

impl BinaryFunction for Add {
    #[inline(always)]
    fn value<F: Real>(a: F, b: F, may_overflow: bool) -> F {
        settle(a + b, may_overflow)
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        a.plus(b).settled()
    }

    fn derivative<A: Algebra>(terms: &mut A, [a, b]: Operands<A>, _: A::Term) -> A::Term {
        terms.binary(Binary::Add, a.rate, b.rate)
    }
}

/// [`Binary::Subtract`].
pub struct Subtract;

impl BinaryFunction for Subtract {
    #[inline(always)]
    fn value<F: Real>(a: F, b: F, may_overflow: bool) -> F {
        settle(a - b, may_overflow)
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        Interval { low: a.low - b.high, high: a.high - b.low }.settled()
    }

    fn derivative<A: Algebra>(terms: &mut A, [a, b]: Operands<A>, _: A::Term) -> A::Term {
        terms.binary(Binary::Subtract, a.rate, b.rate)
    }
}

/// [`Binary::Multiply`].
pub struct Multiply;

impl BinaryFunction for Multiply {
    #[inline(always)]
    fn value<F: Real>(a: F, b: F, may_overflow: bool) -> F {
        settle(a * b, may_overflow)
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        a.times(b).settled()
    }

    fn derivative<A: Algebra>(terms: &mut A, [a, b]: Operands<A>, _: A::Term) -> A::Term {
        let first = terms.binary(Binary::Multiply, a.rate, b.value);
        let second = terms.binary(Binary::Multiply, a.value, b.rate);
        terms.binary(Binary::Add, second, first)
    }
}

impl Multiply {
    /// Bounds on a value times itself, which is never negative.
    #[inline(always)]
    pub fn square_bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        let Interval { low, high } = Abs::bounds(a);
        Interval { low: low * low, high: high * high }.settled()
    }
}

/// [`Binary::Divide`].
pub struct Divide;

impl BinaryFunction for Divide {
    #[inline(always)]
    fn value<F: Real>(a: F, b: F, may_overflow: bool) -> F {
        let by_zero = b.equal(F::splat(0.0));
        let quotient = a.divide(F::select(by_zero, F::splat(1.0), b));
        settle(F::select(by_zero, F::splat(0.0), quotient), may_overflow)
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        let zero = F::splat(0.0);
        let corners = Interval::of([
            Self::value(a.low, b.low, true),
            Self::value(a.low, b.high, true),
            Self::value(a.high, b.low, true),
            Self::value(a.high, b.high, true),
        ]);
        let has_no_pole = zero.less(b.low) | b.high.less(zero) | b.low.equal(b.high);
        // A divisor that only touches 0 keeps the dividend's sign.
        let keeps_sign = zero.less_or_equal(b.low);
        let at_pole = Interval {
            low: F::select(keeps_sign & zero.less_or_equal(a.low), zero, F::splat(f32::MIN)),
            high: F::select(keeps_sign & a.high.less_or_equal(zero), zero, F::splat(f32::MAX)),
        };
        Interval::choose(has_no_pole, corners, at_pole)
    }

    fn derivative<A: Algebra>(terms: &mut A, [a, b]: Operands<A>, result: A::Term) -> A::Term {
        let lost = terms.binary(Binary::Multiply, result, b.rate);
        let difference = terms.binary(Binary::Subtract, a.rate, lost);
        terms.binary(Binary::Divide, difference, b.value)
    }
}

/// [`Binary::Modulo`].
pub struct Modulo;

impl BinaryFunction for Modulo {
    #[inline(always)]
    fn value<F: Real>(a: F, b: F, may_overflow: bool) -> F {
        flush(elementary::modulo(a, b, may_overflow))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        let (zero, half) = (F::splat(0.0), F::splat(0.5));
        let anything = Interval { low: b.low.min(zero), high: b.high.max(zero) };
        // The margin is wider than what the long division would change.
        let low = flush(elementary::short_modulo(a.low, b.low));
        let high = flush(elementary::short_modulo(a.high, b.low));
        let margin = (a.magnitude() * half + b.low.abs() * half) * F::splat(1.0 / (1 << 19) as f32);
        let known = Interval { low: low - margin, high: high + margin }.settled();
        // Inputs that span less than half of one divisor, and clear both its ends, do not wrap.
        let is_short = (a.high * half - a.low * half + margin).less(b.low * F::splat(0.25));
        let is_inside = zero.less(known.low) & low.less_or_equal(high) & known.high.less(b.low);
        Interval::choose(b.low.equal(b.high) & is_short & is_inside, known, anything)
    }

    fn derivative<A: Algebra>(terms: &mut A, [a, b]: Operands<A>, result: A::Term) -> A::Term {
        let removed = terms.binary(Binary::Subtract, a.value, result);
        let count = terms.binary(Binary::Divide, removed, b.value);
        let lost = terms.binary(Binary::Multiply, count, b.rate);
        let difference = terms.binary(Binary::Subtract, a.rate, lost);
        let is_defined = terms.unary(Unary::Abs, b.value);
        terms.select(is_defined, difference, A::ZERO)
    }
}

/// [`Binary::Min`].
pub struct Min;

impl BinaryFunction for Min {
    #[inline(always)]
    fn value<F: Real>(a: F, b: F, _: bool) -> F {
        a.min(b)
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        Interval { low: a.low.min(b.low), high: a.high.min(b.high) }
    }

    fn derivative<A: Algebra>(terms: &mut A, [a, b]: Operands<A>, _: A::Term) -> A::Term {
        let a_wins = terms.binary(Binary::Less, a.value, b.value);
        terms.select(a_wins, a.rate, b.rate)
    }
}

/// [`Binary::Max`].
pub struct Max;

impl BinaryFunction for Max {
    #[inline(always)]
    fn value<F: Real>(a: F, b: F, _: bool) -> F {
        a.max(b)
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        Interval { low: a.low.max(b.low), high: a.high.max(b.high) }
    }

    fn derivative<A: Algebra>(terms: &mut A, [a, b]: Operands<A>, _: A::Term) -> A::Term {
        let a_wins = terms.binary(Binary::Less, b.value, a.value);
        terms.select(a_wins, a.rate, b.rate)
    }
}

/// [`Binary::Less`].
pub struct Less;

impl BinaryFunction for Less {
    const IS_STEPPED: bool = true;

    #[inline(always)]
    fn value<F: Real>(a: F, b: F, _: bool) -> F {
        truth(a.less(b))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        truth_bounds(a.high.less(b.low), a.low.less(b.high))
    }

    fn derivative<A: Algebra>(_: &mut A, _: Operands<A>, _: A::Term) -> A::Term {
        A::ZERO
    }
}

/// [`Binary::LessOrEqual`].
pub struct LessOrEqual;

impl BinaryFunction for LessOrEqual {
    const IS_STEPPED: bool = true;

    #[inline(always)]
    fn value<F: Real>(a: F, b: F, _: bool) -> F {
        truth(a.less_or_equal(b))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        truth_bounds(a.high.less_or_equal(b.low), a.low.less_or_equal(b.high))
    }

    fn derivative<A: Algebra>(_: &mut A, _: Operands<A>, _: A::Term) -> A::Term {
        A::ZERO
    }
}

/// [`Binary::Equal`].
pub struct Equal;

impl BinaryFunction for Equal {
    const IS_STEPPED: bool = true;

    #[inline(always)]
    fn value<F: Real>(a: F, b: F, _: bool) -> F {
        truth(a.equal(b))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        let (same, apart) = same_and_apart(a, b);
        truth_bounds(same, !apart)
    }

    fn derivative<A: Algebra>(_: &mut A, _: Operands<A>, _: A::Term) -> A::Term {
        A::ZERO
    }
}

/// [`Binary::NotEqual`].
pub struct NotEqual;

impl BinaryFunction for NotEqual {
    const IS_STEPPED: bool = true;

    #[inline(always)]
    fn value<F: Real>(a: F, b: F, _: bool) -> F {
        truth(!a.equal(b))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>, b: Interval<F>) -> Interval<F> {
        let (same, apart) = same_and_apart(a, b);
        truth_bounds(apart, !same)
    }

    fn derivative<A: Algebra>(_: &mut A, _: Operands<A>, _: A::Term) -> A::Term {
        A::ZERO
    }
}

/// Bounds on a comparison, from where it always holds and where it ever does.
#[inline(always)]
fn truth_bounds<F: Real>(always: F::Mask, ever: F::Mask) -> Interval<F> {
    Interval { low: truth(always), high: truth(ever) }
}

/// Where two intervals are one point, and where they share none.
#[inline(always)]
fn same_and_apart<F: Real>(a: Interval<F>, b: Interval<F>) -> (F::Mask, F::Mask) {
    let same = a.high.less_or_equal(b.low) & b.high.less_or_equal(a.low);
    (same, a.high.less(b.low) | b.high.less(a.low))
}
