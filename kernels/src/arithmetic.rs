//! The functions of values.
//!
//! Every value in a program is *settled*: it is +0, or finite with a magnitude of at least
//! [`SMALLEST`]. So no operation ever meets NaN, infinity, -0 or a subnormal, which are the
//! numbers that GPUs disagree about.

use noiseloom_graph::{Binary, Unary};

use super::elementary;
use crate::lanes::Real;

/// 2^-100. Anything smaller in magnitude becomes +0.
pub const SMALLEST: f32 = f32::from_bits((127 - 100) << 23);

/// Replaces a tiny value or -0 by +0.
#[inline(always)]
pub fn flush<F: Real>(value: F) -> F {
    F::select(F::splat(SMALLEST).less_or_equal(value.abs()), value, F::splat(0.0))
}

/// Settles any value but NaN. Passing `false` only saves work, where bounds rule overflow out.
#[inline(always)]
pub fn settle<F: Real>(value: F, may_overflow: bool) -> F {
    flush(if may_overflow { value.min(F::splat(f32::MAX)).max(F::splat(f32::MIN)) } else { value })
}

/// 1 where `mask` is set, else 0.
#[inline(always)]
pub fn truth<F: Real>(mask: F::Mask) -> F {
    F::select(mask, F::splat(1.0), F::splat(0.0))
}

/// Applies a function of one value.
#[inline(always)]
pub fn unary<F: Real>(function: Unary, value: F) -> F {
    match function {
        Unary::Negate => flush(-value),
        Unary::Abs => value.abs(),
        Unary::Floor => flush(value.floor()),
        Unary::Sqrt => value.max(F::splat(0.0)).sqrt(),
        Unary::Sin => flush(elementary::sin(value)),
        Unary::Cos => flush(elementary::cos(value)),
        Unary::Exp => flush(elementary::exp(value)),
        Unary::Log => flush(elementary::log(value)),
    }
}

/// Applies a function of two values. `may_overflow` can be `false` where bounds rule that out.
#[inline(always)]
pub fn binary<F: Real>(function: Binary, a: F, b: F, may_overflow: bool) -> F {
    match function {
        Binary::Add => settle(a + b, may_overflow),
        Binary::Subtract => settle(a - b, may_overflow),
        Binary::Multiply => settle(a * b, may_overflow),
        Binary::Divide => divide(a, b, may_overflow),
        Binary::Modulo => modulo(a, b, may_overflow),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Less => truth(a.less(b)),
        Binary::LessOrEqual => truth(a.less_or_equal(b)),
        Binary::Equal => truth(a.equal(b)),
        Binary::NotEqual => truth(!a.equal(b)),
    }
}

/// [`Binary::Divide`].
#[inline(always)]
pub fn divide<F: Real>(a: F, b: F, may_overflow: bool) -> F {
    let by_zero = b.equal(F::splat(0.0));
    let quotient = a.divide(F::select(by_zero, F::splat(1.0), b));
    settle(F::select(by_zero, F::splat(0.0), quotient), may_overflow)
}

/// [`Binary::Modulo`].
#[inline(always)]
pub fn modulo<F: Real>(a: F, b: F, may_be_long: bool) -> F {
    flush(elementary::modulo(a, b, may_be_long))
}

/// The value, or the nearest one that is within `leeway` of 0.
#[inline(always)]
pub fn confine<F: Real>(value: F, leeway: F) -> F {
    flush(value.min(leeway).max(-leeway))
}

/// `then` where `condition` is above 0, else `otherwise`.
#[inline(always)]
pub fn select<F: Real>(condition: F, then: F, otherwise: F) -> F {
    F::select(F::splat(0.0).less(condition), then, otherwise)
}

/// Goes from `flat` at presence 0 to `full` at 1, exactly at both ends and never beyond them.
#[inline(always)]
pub fn fade<F: Real>(presence: F, flat: F, full: F) -> F {
    let mixed = flush(flat * (F::splat(1.0) - presence)) + flush(full * presence);
    flush(mixed.min(flat.max(full)).max(flat.min(full)))
}
