//! Two vectors in step.
//!
//! A kernel is one long chain of dependent operations, longer than a CPU looks ahead. Running two
//! chains with their instructions alternating keeps the arithmetic units busy.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

use noiseloom_kernels::inline_methods;
use noiseloom_kernels::lanes::{Int, Mask, Real, SignedTable};

use super::Simd;

#[derive(Clone, Copy)]
pub struct Pair<T>(T, T);

/// What one turn of a loop over vectors of `L` computes with.
pub trait Turn<L>: Real {
    const VECTORS: usize;

    /// Only a pair uses the second place.
    fn read(vectors: &[L], places: [usize; 2]) -> Self;
    fn write(self, vectors: &mut [L], places: [usize; 2]);
}

impl<L: Simd> Turn<L> for L {
    const VECTORS: usize = 1;

    inline_methods! {
        fn read(vectors: &[L], places: [usize; 2]) -> Self = vectors[places[0]];
        fn write(self, vectors: &mut [L], places: [usize; 2]) -> () = vectors[places[0]] = self;
    }
}

impl<L: Simd> Turn<L> for Pair<L> {
    const VECTORS: usize = 2;

    inline_methods! {
        fn read(vectors: &[L], places: [usize; 2]) -> Self = Self(vectors[places[0]], vectors[places[1]]);
        fn write(self, vectors: &mut [L], places: [usize; 2]) -> () = (vectors[places[0]], vectors[places[1]]) = (self.0, self.1);
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident($($other:ident)?)),+) => {$(
        impl<T: $trait<Output = T>> $trait for Pair<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: Self)?) -> Self {
                Self(self.0.$method($($other.0)?), self.1.$method($($other.1)?))
            }
        }
    )+};
}

operators!(
    Add::add(b),
    Sub::sub(b),
    Mul::mul(b),
    BitAnd::bitand(b),
    BitOr::bitor(b),
    BitXor::bitxor(b),
    Neg::neg(),
    Not::not()
);

/// Implements methods that apply to each half, where every argument is a pair.
macro_rules! halves {
    ($(fn $name:ident($($argument:ident: $type:ty),+) -> $result:ty;)+) => {$(
        #[inline(always)]
        fn $name($($argument: $type),+) -> $result {
            Pair(T::$name($($argument.0),+), T::$name($($argument.1),+))
        }
    )+};
}

impl<T: Mask> Mask for Pair<T> {
    inline_methods! {
        fn splat(value: bool) -> Self = Self(T::splat(value), T::splat(value));
    }
}

impl<T: Int> Int for Pair<T> {
    type Mask = Pair<T::Mask>;

    inline_methods! {
        fn splat(value: i32) -> Self = Self(T::splat(value), T::splat(value));
        fn shift_left(self, bits: u32) -> Self = Self(self.0.shift_left(bits), self.1.shift_left(bits));
        fn shift_right(self, bits: u32) -> Self = Self(self.0.shift_right(bits), self.1.shift_right(bits));
        fn shift_right_unsigned(self, bits: u32) -> Self = Self(self.0.shift_right_unsigned(bits), self.1.shift_right_unsigned(bits));
    }

    halves! {
        fn multiply_high(self: Self, other: Self) -> Self;
        fn less(self: Self, other: Self) -> Self::Mask;
        fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self;
    }
}

impl<T: Real> Real for Pair<T> {
    type Mask = Pair<T::Mask>;
    type Int = Pair<T::Int>;

    inline_methods! {
        fn splat(value: f32) -> Self = Self(T::splat(value), T::splat(value));
        fn pick(table: &'static SignedTable, hash: Self::Int) -> Self = Self(T::pick(table, hash.0), T::pick(table, hash.1));
        fn gather(table: &[f32], index: Self::Int) -> Self = Self(T::gather(table, index.0), T::gather(table, index.1));
    }

    halves! {
        fn abs(self: Self) -> Self;
        fn floor(self: Self) -> Self;
        fn less(self: Self, other: Self) -> Self::Mask;
        fn less_or_equal(self: Self, other: Self) -> Self::Mask;
        fn equal(self: Self, other: Self) -> Self::Mask;
        fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self;
        fn to_int(self: Self) -> Self::Int;
        fn from_int(value: Self::Int) -> Self;
        fn to_bits(self: Self) -> Self::Int;
        fn from_bits(bits: Self::Int) -> Self;
        fn divide(self: Self, divisor: Self) -> Self;
        fn add_exact_product(self: Self, factor: Self, addend: Self) -> Self;
        fn sqrt(self: Self) -> Self;
        fn min(self: Self, other: Self) -> Self;
        fn max(self: Self, other: Self) -> Self;
    }

    #[inline(always)]
    fn grouped<R>(code: impl FnOnce() -> R) -> R {
        T::grouped(code)
    }

    #[inline(always)]
    fn apart<R>(code: impl FnOnce() -> R) -> R {
        T::apart(code)
    }

    #[inline(always)]
    fn floor_to_int(self) -> (Self::Int, Self) {
        let (first, second) = (self.0.floor_to_int(), self.1.floor_to_int());
        (Pair(first.0, second.0), Self(first.1, second.1))
    }
}
