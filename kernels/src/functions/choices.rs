//! The functions that keep a value between others.

use super::binary::{BinaryFunction, Max, Min};
use super::unary::{Negate, UnaryFunction};
use crate::arithmetic::flush;
use crate::interval::Interval;
use crate::lanes::Real;

/// `then` where `condition` is above 0, else `otherwise`.
#[inline(always)]
pub fn select<F: Real>(condition: F, then: F, otherwise: F) -> F {
    F::select(F::splat(0.0).less(condition), then, otherwise)
}

/// Bounds on [`select`].
#[inline(always)]
pub fn select_bounds<F: Real>(
    condition: Interval<F>,
    then: Interval<F>,
    otherwise: Interval<F>,
) -> Interval<F> {
    let zero = F::splat(0.0);
    let unless_always =
        Interval::choose(zero.less(condition.high), then.hull(otherwise), otherwise);
    Interval::choose(zero.less(condition.low), then, unless_always)
}

/// Goes from `flat` at presence 0 to `full` at 1, exactly at both ends and never beyond them.
#[inline(always)]
pub fn fade<F: Real>(presence: F, flat: F, full: F) -> F {
    let mixed = flush(flat * (F::splat(1.0) - presence)) + flush(full * presence);
    flush(mixed.min(flat.max(full)).max(flat.min(full)))
}

/// Bounds on [`fade`].
#[inline(always)]
pub fn fade_bounds<F: Real>(
    presence: Interval<F>,
    flat: Interval<F>,
    full: Interval<F>,
) -> Interval<F> {
    let known = Interval {
        low: fade(presence.low, flat.low, full.low),
        high: fade(presence.low, flat.high, full.high),
    };
    Interval::choose(presence.low.equal(presence.high), known, flat.hull(full))
}

/// The value, or the nearest one that is within `leeway` of 0.
#[inline(always)]
pub fn confine<F: Real>(value: F, leeway: F) -> F {
    flush(value.min(leeway).max(-leeway))
}

/// Bounds on [`confine`].
#[inline(always)]
pub fn confine_bounds<F: Real>(value: Interval<F>, leeway: Interval<F>) -> Interval<F> {
    Max::bounds(Min::bounds(value, leeway), Negate::bounds(leeway))
}
