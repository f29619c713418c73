//! Dual numbers: lanes that carry their derivatives along three axes, so that a kernel's own text
//! gives its gradient.
//!
//! A derivative that is known to be 0 is left out. Once a kernel is inlined the compiler knows which
//! those are, so hashes and gradients cost nothing extra. At a crease the derivative is that of the
//! side that the kernel's comparison chose, and a step counts as flat.

use std::ops::{Add, Mul, Neg, Sub};

use crate::lanes::{Real, SignedTable, grouped};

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

#[cfg_attr(not(unoptimized), inline(always))]
fn plus<F: Real>(a: Option<F>, b: Option<F>) -> Option<F> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a + b),
        (only, None) | (None, only) => only,
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn minus<F: Real>(a: Option<F>, b: Option<F>) -> Option<F> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a - b),
        (None, Some(b)) => Some(-b),
        (a, None) => a,
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn times<F: Real>(slope: Option<F>, factor: F) -> Option<F> {
    Some(slope? * factor)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn negated_by<F: Real>(slope: Option<F>, sign: F::Int) -> Option<F> {
    Some(slope?.negated_by(sign))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn choose<F: Real>(mask: F::Mask, a: Option<F>, b: Option<F>) -> Option<F> {
    let zero = F::splat(0.0);
    match (a, b) {
        (None, None) => None,
        _ => Some(F::select(mask, a.unwrap_or(zero), b.unwrap_or(zero))),
    }
}

impl<F: Real> Dual<F> {
    /// A value that does not change.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn constant(value: F) -> Self {
        Self { value, slopes: [None; 3] }
    }

    /// A value that changes at this rate along `axis` alone.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn moving(value: F, axis: usize, rate: F) -> Self {
        let mut slopes = [None; 3];
        slopes[axis] = Some(rate);
        Self { value, slopes }
    }

    /// The three coordinates.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn variables([x, y, z]: [F; 3]) -> [Self; 3] {
        let one = F::splat(1.0);
        [Self::moving(x, 0, one), Self::moving(y, 1, one), Self::moving(z, 2, one)]
    }

    /// The inverse of [`parts`](Self::parts). A loop carries those, since it would otherwise have
    /// to test which derivatives are there.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn from_parts([x, y, z, value]: [F; 4], dimensions: usize) -> Self {
        Self { value, slopes: [Some(x), Some(y), if dimensions == 2 { None } else { Some(z) }] }
    }

    /// The three derivatives and then the value.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn parts(self) -> [F; 4] {
        let [x, y, z] = slopes!(slope in self => slope.unwrap_or(F::splat(0.0)));
        [x, y, z, self.value]
    }

    /// The [`parts`](Self::parts) of each coordinate of a position.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn parts_of([x, y, z]: [Self; 3]) -> [[F; 4]; 3] {
        [x.parts(), y.parts(), z.parts()]
    }

    /// The inverse of [`parts_of`](Self::parts_of).
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn from_parts_of([x, y, z]: [[F; 4]; 3]) -> [Self; 3] {
        [Self::from_parts(x, 3), Self::from_parts(y, 3), Self::from_parts(z, 3)]
    }

    /// The same value along coordinates that are stretched by these factors.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn stretched(self, [x, y, z]: [F; 3]) -> Self {
        let [a, b, c] = self.slopes;
        Self { slopes: [times(a, x), times(b, y), times(c, z)], ..self }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn chosen(value: F, mask: F::Mask, a: Self, b: Self) -> Self {
        Self { value, slopes: slopes!(a in a, b in b => choose(mask, a, b)) }
    }
}

/// Like [`inline_methods`](crate::inline_methods), but see the build script.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty = $body:expr;)+) => {$(
        #[cfg_attr(not(unoptimized), inline(always))]
        fn $name($($parameters)*) -> $result {
            $body
        }
    )+};
}

macro_rules! operator {
    ($trait:ident::$method:ident($($parameters:tt)*) = $value:expr, $slopes:expr) => {
        impl<F: Real> $trait for Dual<F> {
            type Output = Self;

            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method($($parameters)*) -> Self {
                grouped!(F, Self { value: $value, slopes: $slopes })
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

    methods! {
        fn splat(value: f32) -> Self = Self::constant(F::splat(value));
        fn floor(self) -> Self = Self::constant(self.value.floor());
        fn less(self, other: Self) -> F::Mask = self.value.less(other.value);
        fn less_or_equal(self, other: Self) -> F::Mask = self.value.less_or_equal(other.value);
        fn equal(self, other: Self) -> F::Mask = self.value.equal(other.value);
        fn with_slopes_of(self, other: Self) -> Self = Self { value: self.value, ..other };
        fn to_int(self) -> F::Int = self.value.to_int();
        fn from_int(value: F::Int) -> Self = Self::constant(F::from_int(value));
        fn from_wide_int(value: F::Int) -> Self = Self::constant(F::from_wide_int(value));
        fn to_bits(self) -> F::Int = self.value.to_bits();
        fn from_bits(bits: F::Int) -> Self = Self::constant(F::from_bits(bits));
        fn pick(table: &'static SignedTable, hash: F::Int) -> Self = Self::constant(F::pick(table, hash));
        fn gather(table: &[f32], index: F::Int) -> Self = Self::constant(F::gather(table, index));
        fn select(mask: F::Mask, a: Self, b: Self) -> Self = grouped!(F, Self::chosen(F::select(mask, a.value, b.value), mask, a, b));
        fn abs(self) -> Self = grouped!(F, Self::chosen(self.value.abs(), self.value.less(F::splat(0.0)), -self, self));
        fn min(self, other: Self) -> Self = grouped!(F, Self::chosen(self.value.min(other.value), self.less(other), self, other));
        fn max(self, other: Self) -> Self = grouped!(F, Self::chosen(self.value.max(other.value), other.less(self), self, other));
    }

    #[inline(always)]
    fn grouped<R>(code: impl FnOnce() -> R) -> R {
        F::grouped(code)
    }

    /// Only inlined code knows which derivatives are there, so callers set the whole of it apart.
    #[inline(always)]
    fn apart<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn look_up<const N: usize, const WIDTH: usize>(
        table: &'static [[f32; WIDTH]; 256],
        byte: F::Int,
    ) -> [Self; N] {
        let (values, mut row) = (F::look_up::<N, WIDTH>(table, byte), [Self::splat(0.0); N]);
        for place in 0..N {
            row[place] = Self::constant(values[place]);
        }
        row
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn divide(self, divisor: Self) -> Self {
        let (value, inverse) =
            (self.value.divide(divisor.value), F::splat(1.0).divide(divisor.value));
        Self {
            value,
            slopes: slopes!(a in self, b in divisor => times(minus(a, times(b, value)), inverse)),
        }
    }

    /// At 0 it counts as flat.
    #[cfg_attr(not(unoptimized), inline(always))]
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

    #[cfg_attr(not(unoptimized), inline(always))]
    fn negated_by(self, sign: F::Int) -> Self {
        let slopes = slopes!(slope in self => negated_by(slope, sign));
        Self { value: self.value.negated_by(sign), slopes }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_exact_product(self, factor: Self, addend: Self) -> Self {
        let value = self.value.add_exact_product(factor.value, addend.value);
        Self { value, ..self * factor + addend }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn floor_to_int(self) -> (F::Int, Self) {
        let (whole, floor) = self.value.floor_to_int();
        (whole, Self::constant(floor))
    }
}
