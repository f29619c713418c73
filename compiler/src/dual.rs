//! Dual numbers: lanes that carry their derivatives along three axes, so that a kernel's own text
//! gives its gradient.
//!
//! A derivative that is known to be 0 is left out. Once a kernel is inlined the compiler knows which
//! those are, so hashes and gradients cost nothing extra. At a crease the derivative is that of the
//! side that the kernel's comparison chose, and a step counts as flat.

use std::ops::{Add, Mul, Neg, Sub};

use crate::inline_methods;
use crate::lanes::{Real, SignedTable};

/// A value and its derivatives.
#[derive(Clone, Copy)]
pub struct Dual<F> {
    /// It has the bits that `F` alone would give.
    pub value: F,
    slopes: [Option<F>; 3],
}

/// The slopes that an expression gives, in which the named ones stand for each axis's in turn.
macro_rules! slopes {
    ($($slope:ident in $dual:expr),+ => $body:expr) => {
        [
            { $(let $slope = $dual.slopes[0];)+ $body },
            { $(let $slope = $dual.slopes[1];)+ $body },
            { $(let $slope = $dual.slopes[2];)+ $body },
        ]
    };
}

#[inline(always)]
fn plus<F: Real>(a: Option<F>, b: Option<F>) -> Option<F> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a + b),
        (only, None) | (None, only) => only,
    }
}

#[inline(always)]
fn minus<F: Real>(a: Option<F>, b: Option<F>) -> Option<F> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a - b),
        (None, Some(b)) => Some(-b),
        (a, None) => a,
    }
}

#[inline(always)]
fn times<F: Real>(slope: Option<F>, factor: F) -> Option<F> {
    Some(slope? * factor)
}

#[inline(always)]
fn choose<F: Real>(mask: F::Mask, a: Option<F>, b: Option<F>) -> Option<F> {
    let zero = F::splat(0.0);
    match (a, b) {
        (None, None) => None,
        _ => Some(F::select(mask, a.unwrap_or(zero), b.unwrap_or(zero))),
    }
}

impl<F: Real> Dual<F> {
    /// A value that does not change.
    #[inline(always)]
    pub fn constant(value: F) -> Self {
        Self { value, slopes: [None; 3] }
    }

    /// The coordinate along `axis`.
    #[inline(always)]
    pub fn variable(value: F, axis: usize) -> Self {
        let mut slopes = [None; 3];
        slopes[axis] = Some(F::splat(1.0));
        Self { value, slopes }
    }

    /// A value that changes at this rate along the first axis.
    #[inline(always)]
    pub fn moving(value: F, rate: F) -> Self {
        Self { value, slopes: [Some(rate), None, None] }
    }

    /// The three coordinates.
    #[inline(always)]
    pub fn variables([x, y, z]: [F; 3]) -> [Self; 3] {
        [Self::variable(x, 0), Self::variable(y, 1), Self::variable(z, 2)]
    }

    /// The inverse of [`parts`](Self::parts).
    #[inline(always)]
    pub fn from_parts([x, y, z, value]: [F; 4]) -> Self {
        Self { value, slopes: [Some(x), Some(y), Some(z)] }
    }

    /// The three derivatives and then the value.
    #[inline(always)]
    pub fn parts(self) -> [F; 4] {
        let [x, y, z] = slopes!(slope in self => slope.unwrap_or(F::splat(0.0)));
        [x, y, z, self.value]
    }

    /// The same with its first derivatives spelled out. What a loop carries must be, or the loop
    /// would have to test which are there.
    #[inline(always)]
    pub fn dense(mut self, dimensions: usize) -> Self {
        for axis in 0..dimensions {
            self.slopes[axis] = Some(self.slopes[axis].unwrap_or(F::splat(0.0)));
        }
        self
    }

    #[inline(always)]
    fn chosen(value: F, mask: F::Mask, a: Self, b: Self) -> Self {
        Self { value, slopes: slopes!(a in a, b in b => choose(mask, a, b)) }
    }
}

macro_rules! operator {
    ($trait:ident::$method:ident($($parameters:tt)*) = $value:expr, $slopes:expr) => {
        impl<F: Real> $trait for Dual<F> {
            type Output = Self;

            #[inline(always)]
            fn $method($($parameters)*) -> Self {
                Self { value: $value, slopes: $slopes }
            }
        }
    };
}

operator!(Add::add(self, b: Self) = self.value + b.value, slopes!(a in self, b in b => plus(a, b)));
operator!(Sub::sub(self, b: Self) = self.value - b.value, slopes!(a in self, b in b => minus(a, b)));
operator!(Neg::neg(self) = -self.value, slopes!(a in self => minus(None, a)));
operator!(Mul::mul(self, other: Self) = self.value * other.value,
    slopes!(a in self, b in other => plus(times(a, other.value), times(b, self.value))));

impl<F: Real> Real for Dual<F> {
    type Mask = F::Mask;
    type Int = F::Int;

    inline_methods! {
        fn splat(value: f32) -> Self = Self::constant(F::splat(value));
        fn floor(self) -> Self = Self::constant(self.value.floor());
        fn less(self, other: Self) -> F::Mask = self.value.less(other.value);
        fn less_or_equal(self, other: Self) -> F::Mask = self.value.less_or_equal(other.value);
        fn equal(self, other: Self) -> F::Mask = self.value.equal(other.value);
        fn to_int(self) -> F::Int = self.value.to_int();
        fn from_int(value: F::Int) -> Self = Self::constant(F::from_int(value));
        fn to_bits(self) -> F::Int = self.value.to_bits();
        fn from_bits(bits: F::Int) -> Self = Self::constant(F::from_bits(bits));
        fn pick(table: &'static SignedTable, hash: F::Int) -> Self = Self::constant(F::pick(table, hash));
        fn select(mask: F::Mask, a: Self, b: Self) -> Self = Self::chosen(F::select(mask, a.value, b.value), mask, a, b);
        fn abs(self) -> Self = Self::chosen(self.value.abs(), self.value.less(F::splat(0.0)), -self, self);
        fn min(self, other: Self) -> Self = Self::chosen(self.value.min(other.value), self.less(other), self, other);
        fn max(self, other: Self) -> Self = Self::chosen(self.value.max(other.value), other.less(self), self, other);
    }

    #[inline(always)]
    fn divide(self, divisor: Self) -> Self {
        let (value, inverse) =
            (self.value.divide(divisor.value), F::splat(1.0).divide(divisor.value));
        Self {
            value,
            slopes: slopes!(a in self, b in divisor => times(minus(a, times(b, value)), inverse)),
        }
    }

    /// At 0 it counts as flat.
    #[inline(always)]
    fn sqrt(self) -> Self {
        let (value, zero) = (self.value.sqrt(), F::splat(0.0));
        let is_positive = zero.less(value);
        let factor = F::select(is_positive, F::splat(0.5), zero).divide(F::select(
            is_positive,
            value,
            F::splat(1.0),
        ));
        Self { value, slopes: slopes!(slope in self => times(slope, factor)) }
    }

    #[inline(always)]
    fn add_exact_product(self, factor: Self, addend: Self) -> Self {
        let value = self.value.add_exact_product(factor.value, addend.value);
        Self { value, ..self * factor + addend }
    }

    #[inline(always)]
    fn floor_to_int(self) -> (F::Int, Self) {
        let (whole, floor) = self.value.floor_to_int();
        (whole, Self::constant(floor))
    }
}
