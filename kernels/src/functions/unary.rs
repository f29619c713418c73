//! The functions of one value. A new one is a type here and its name in `with_unary`.

use noiseloom_graph::{Binary, Unary};

use super::algebra::{Algebra, Moving};
use crate::arithmetic::flush;
use crate::elementary::{self, RELATIVE_ERROR};
use crate::interval::Interval;
use crate::lanes::Real;

/// All that defines a function of one value.
pub trait UnaryFunction {
    /// Whether it is flat between steps, so that its operand's derivative is never needed.
    const IS_STEPPED: bool = false;

    /// The settled result, for a settled operand.
    fn value<F: Real>(a: F) -> F;
    /// Bounds on [`value`](Self::value).
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F>;
    /// The derivative of `result`, which is the function of `a`.
    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, result: A::Term) -> A::Term;
}

/// Evaluates `$body` with `$Type` as the [`UnaryFunction`] that `$function` names.
#[macro_export]
macro_rules! with_unary {
    ($function:expr, $Type:ident => $body:expr) => {
        $crate::with_unary!($function, $Type => $body, among Negate, Abs, Floor, Sqrt, Sin, Cos, Exp, Log)
    };
    ($function:expr, $Type:ident => $body:expr, among $($name:ident),+) => {
        match $function {
            $(noiseloom_graph::Unary::$name => {
                type $Type = $crate::functions::unary::$name;
                $body
            })+
        }
    };
}

/// Applies a function that is chosen at run time.
#[inline(always)]
pub fn unary<F: Real>(function: Unary, a: F) -> F {
    with_unary!(function, Function => Function::value(a))
}

/// Bounds on [`unary`].
#[inline(always)]
pub fn unary_bounds<F: Real>(function: Unary, a: Interval<F>) -> Interval<F> {
    with_unary!(function, Function => Function::bounds(a))
}

/// [`Unary::Negate`].
pub struct Negate;

impl UnaryFunction for Negate {
    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        flush(-a)
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        Interval { low: Self::value(a.high), high: Self::value(a.low) }
    }

    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, _: A::Term) -> A::Term {
        terms.unary(Unary::Negate, a.rate)
    }
}

/// [`Unary::Abs`].
pub struct Abs;

impl UnaryFunction for Abs {
    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        a.abs()
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        let low = a.low.max(-a.high).max(F::splat(0.0));
        Interval { low, high: a.low.abs().max(a.high.abs()) }.flushed()
    }

    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, _: A::Term) -> A::Term {
        let negated = terms.unary(Unary::Negate, a.rate);
        let is_negative = terms.binary(Binary::Less, a.value, A::ZERO);
        terms.select(is_negative, negated, a.rate)
    }
}

/// [`Unary::Floor`].
pub struct Floor;

impl UnaryFunction for Floor {
    const IS_STEPPED: bool = true;

    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        flush(a.floor())
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        at_ends::<Self, F>(a)
    }

    fn derivative<A: Algebra>(_: &mut A, _: Moving<A::Term>, _: A::Term) -> A::Term {
        A::ZERO
    }
}

/// [`Unary::Sqrt`].
pub struct Sqrt;

impl UnaryFunction for Sqrt {
    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        a.max(F::splat(0.0)).sqrt()
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        at_ends::<Self, F>(a)
    }

    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, result: A::Term) -> A::Term {
        let twice = terms.binary(Binary::Add, result, result);
        terms.binary(Binary::Divide, a.rate, twice)
    }
}

/// [`Unary::Sin`].
pub struct Sin;

impl UnaryFunction for Sin {
    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        flush(elementary::sin(a))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        wave_bounds::<Self, F>(a)
    }

    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, _: A::Term) -> A::Term {
        let cosine = terms.unary(Unary::Cos, a.value);
        terms.binary(Binary::Multiply, cosine, a.rate)
    }
}

/// [`Unary::Cos`].
pub struct Cos;

impl UnaryFunction for Cos {
    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        flush(elementary::cos(a))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        wave_bounds::<Self, F>(a)
    }

    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, _: A::Term) -> A::Term {
        let negated = terms.unary(Unary::Negate, a.rate);
        let sine = terms.unary(Unary::Sin, a.value);
        terms.binary(Binary::Multiply, sine, negated)
    }
}

/// [`Unary::Exp`].
pub struct Exp;

impl UnaryFunction for Exp {
    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        flush(elementary::exp(a))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        nearly_rising::<Self, F>(a)
    }

    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, result: A::Term) -> A::Term {
        terms.binary(Binary::Multiply, result, a.rate)
    }
}

/// [`Unary::Log`].
pub struct Log;

impl UnaryFunction for Log {
    #[inline(always)]
    fn value<F: Real>(a: F) -> F {
        flush(elementary::log(a))
    }

    #[inline(always)]
    fn bounds<F: Real>(a: Interval<F>) -> Interval<F> {
        nearly_rising::<Self, F>(a)
    }

    fn derivative<A: Algebra>(terms: &mut A, a: Moving<A::Term>, _: A::Term) -> A::Term {
        let positive = terms.binary(Binary::Max, a.value, A::ZERO);
        terms.binary(Binary::Divide, a.rate, positive)
    }
}

/// The function at both ends, which bounds one that never falls.
#[inline(always)]
fn at_ends<U: UnaryFunction, F: Real>(a: Interval<F>) -> Interval<F> {
    Interval { low: U::value(a.low), high: U::value(a.high) }
}

/// Bounds on a polynomial that is within [`RELATIVE_ERROR`] of a rising function.
#[inline(always)]
fn nearly_rising<U: UnaryFunction, F: Real>(a: Interval<F>) -> Interval<F> {
    let (Interval { low, high }, margin) = (at_ends::<U, F>(a), F::splat(4.0 * RELATIVE_ERROR));
    Interval { low: low - low.abs() * margin, high: high + high.abs() * margin }.settled()
}

/// Bounds on a sine or a cosine.
#[inline(always)]
fn wave_bounds<U: UnaryFunction, F: Real>(a: Interval<F>) -> Interval<F> {
    // A slope of at most 1 from both ends leaves this much room between them.
    let (half, one) = (F::splat(0.5), F::splat(1.0));
    let error = elementary::wave_error(a.magnitude()) * F::splat(4.0);
    let reach = (a.high * half - a.low * half).min(F::splat(2.0)) + error;
    let middle = (U::value(a.low) + U::value(a.high)) * half;
    Interval { low: (middle - reach).max(-one), high: (middle + reach).min(one) }.flushed()
}
