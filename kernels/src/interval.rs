//! Bounds on the functions of [`arithmetic`].
//!
//! Each applies the function itself to the ends of its inputs. Rounding, flushing and saturating
//! never reverse an order, so the result bounds the computed value with no margin. Only the
//! polynomials of `elementary` need one.

use noiseloom_graph::{Binary, Unary};

use crate::arithmetic::{self, flush, settle, truth};
use crate::elementary::{self, RELATIVE_ERROR};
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

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self::of([
            self.low * other.low,
            self.low * other.high,
            self.high * other.low,
            self.high * other.high,
        ])
    }

    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    fn of([a, b, c, d]: [F; 4]) -> Self {
        Self { low: a.min(b).min(c.min(d)), high: a.max(b).max(c.max(d)) }
    }

    #[inline(always)]
    fn settled(self) -> Self {
        Self { low: settle(self.low, true), high: settle(self.high, true) }
    }

    #[inline(always)]
    pub fn choose(mask: F::Mask, then: Self, otherwise: Self) -> Self {
        Self {
            low: F::select(mask, then.low, otherwise.low),
            high: F::select(mask, then.high, otherwise.high),
        }
    }

    #[inline(always)]
    fn truth(always: F::Mask, ever: F::Mask) -> Self {
        Self { low: truth(always), high: truth(ever) }
    }
}

/// Bounds on [`arithmetic::unary`].
#[inline(always)]
pub fn unary<F: Real>(function: Unary, value: Interval<F>) -> Interval<F> {
    let (at_low, at_high) =
        (arithmetic::unary(function, value.low), arithmetic::unary(function, value.high));
    match function {
        Unary::Negate => Interval { low: at_high, high: at_low },
        Unary::Abs => Interval {
            low: value.low.max(-value.high).max(F::splat(0.0)),
            high: at_low.max(at_high),
        }
        .flushed(),
        Unary::Floor | Unary::Sqrt => Interval { low: at_low, high: at_high },
        Unary::Exp | Unary::Log => {
            let margin = F::splat(4.0 * RELATIVE_ERROR);
            Interval { low: at_low - at_low.abs() * margin, high: at_high + at_high.abs() * margin }
                .settled()
        }
        Unary::Sin | Unary::Cos => {
            // A slope of at most 1 from both ends leaves this much room between them.
            let (half, one) = (F::splat(0.5), F::splat(1.0));
            let error = elementary::wave_error(value.magnitude()) * F::splat(4.0);
            let reach = (value.high * half - value.low * half).min(F::splat(2.0)) + error;
            let middle = (at_low + at_high) * half;
            Interval { low: (middle - reach).max(-one), high: (middle + reach).min(one) }.flushed()
        }
    }
}

/// Bounds on [`arithmetic::binary`].
#[inline(always)]
pub fn binary<F: Real>(function: Binary, a: Interval<F>, b: Interval<F>) -> Interval<F> {
    match function {
        Binary::Add => a.plus(b).settled(),
        Binary::Subtract => Interval { low: a.low - b.high, high: a.high - b.low }.settled(),
        Binary::Multiply => a.times(b).settled(),
        Binary::Divide => {
            let zero = F::splat(0.0);
            let corners = Interval::of([
                arithmetic::divide(a.low, b.low, true),
                arithmetic::divide(a.low, b.high, true),
                arithmetic::divide(a.high, b.low, true),
                arithmetic::divide(a.high, b.high, true),
            ]);
            let anything = Interval { low: f32::MIN, high: f32::MAX }.splat();
            Interval::choose(
                zero.less(b.low) | b.high.less(zero) | b.low.equal(b.high),
                corners,
                anything,
            )
        }
        Binary::Modulo => {
            let zero = F::splat(0.0);
            let anything = Interval { low: b.low.min(zero), high: b.high.max(zero) };
            // The margin below is wider than what the long division would change.
            let (low, high) =
                (arithmetic::modulo(a.low, b.low, false), arithmetic::modulo(a.high, b.low, false));
            // Inputs that span less than half of one divisor, and clear both its ends, do not wrap.
            let (half, margin) = (
                F::splat(0.5),
                (a.magnitude() * F::splat(0.5) + b.low.abs() * F::splat(0.5))
                    * F::splat(1.0 / (1 << 19) as f32),
            );
            let known = Interval { low: low - margin, high: high + margin }.settled();
            let is_short = (a.high * half - a.low * half + margin).less(b.low * F::splat(0.25));
            let is_inside = zero.less(known.low) & low.less_or_equal(high) & known.high.less(b.low);
            Interval::choose(b.low.equal(b.high) & is_short & is_inside, known, anything)
        }
        Binary::Min => Interval { low: a.low.min(b.low), high: a.high.min(b.high) },
        Binary::Max => Interval { low: a.low.max(b.low), high: a.high.max(b.high) },
        Binary::Less => Interval::truth(a.high.less(b.low), a.low.less(b.high)),
        Binary::LessOrEqual => {
            Interval::truth(a.high.less_or_equal(b.low), a.low.less_or_equal(b.high))
        }
        Binary::Equal | Binary::NotEqual => {
            let same = a.high.less_or_equal(b.low) & b.high.less_or_equal(a.low);
            let apart = a.high.less(b.low) | b.high.less(a.low);
            if function == Binary::Equal {
                Interval::truth(same, !apart)
            } else {
                Interval::truth(apart, !same)
            }
        }
    }
}

/// Bounds on a value times itself, which is never negative.
#[inline(always)]
pub fn square<F: Real>(value: Interval<F>) -> Interval<F> {
    let Interval { low, high } = unary(Unary::Abs, value);
    Interval { low: low * low, high: high * high }.settled()
}

/// Bounds on [`arithmetic::confine`].
#[inline(always)]
pub fn confine<F: Real>(value: Interval<F>, leeway: Interval<F>) -> Interval<F> {
    binary(Binary::Max, binary(Binary::Min, value, leeway), unary(Unary::Negate, leeway))
}

/// Bounds on [`arithmetic::select`].
#[inline(always)]
pub fn select<F: Real>(
    condition: Interval<F>,
    then: Interval<F>,
    otherwise: Interval<F>,
) -> Interval<F> {
    let zero = F::splat(0.0);
    let unless_always =
        Interval::choose(zero.less(condition.high), then.hull(otherwise), otherwise);
    Interval::choose(zero.less(condition.low), then, unless_always)
}

/// Bounds on [`arithmetic::fade`].
#[inline(always)]
pub fn fade<F: Real>(presence: Interval<F>, flat: Interval<F>, full: Interval<F>) -> Interval<F> {
    let known = Interval {
        low: arithmetic::fade(presence.low, flat.low, full.low),
        high: arithmetic::fade(presence.low, flat.high, full.high),
    };
    Interval::choose(presence.low.equal(presence.high), known, flat.hull(full))
}
