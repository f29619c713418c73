//! Intervals, which bound values.

use crate::arithmetic::{flush, settle};
use crate::lanes::Real;

/// The values from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval<F> {
    /// The lower end.
    pub low: F,
    /// The upper end.
    pub high: F,
}

impl Interval<f32> {
    /// The same interval in every lane.
    #[inline(always)]
    pub fn splat<F: Real>(self) -> Interval<F> {
        Interval { low: F::splat(self.low), high: F::splat(self.high) }
    }
}

impl<F: Real> Interval<F> {
    /// One value.
    #[inline(always)]
    pub fn point(value: F) -> Self {
        Self { low: value, high: value }
    }

    /// The largest magnitude.
    #[inline(always)]
    pub fn magnitude(self) -> F {
        self.high.max(-self.low)
    }

    /// Both ends flushed.
    #[inline(always)]
    pub fn flushed(self) -> Self {
        Self { low: flush(self.low), high: flush(self.high) }
    }

    /// Bounds on a sum, not yet settled.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }

    /// Bounds on a product, not yet settled.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self::of([
            self.low * other.low,
            self.low * other.high,
            self.high * other.low,
            self.high * other.high,
        ])
    }

    /// The smallest interval that holds both.
    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    pub(crate) fn of([a, b, c, d]: [F; 4]) -> Self {
        Self { low: a.min(b).min(c.min(d)), high: a.max(b).max(c.max(d)) }
    }

    #[inline(always)]
    pub(crate) fn settled(self) -> Self {
        Self { low: settle(self.low, true), high: settle(self.high, true) }
    }

    /// `then` where `mask` is set, else `otherwise`.
    #[inline(always)]
    pub fn choose(mask: F::Mask, then: Self, otherwise: Self) -> Self {
        Self {
            low: F::select(mask, then.low, otherwise.low),
            high: F::select(mask, then.high, otherwise.high),
        }
    }
}
