//! The arithmetic that kernels are written in.
//!
//! A kernel is generic over [`Real`], so one text serves scalars, SIMD registers and the tracer
//! that writes GLSL. Every operation here has exactly one right result, the sign of zero aside;
//! nothing fused or approximate may be added. Kernels never see NaN.
//!
//! Everything that takes lanes is `#[inline(always)]`, closures included: code that is not
//! inlined into its `#[target_feature]` caller turns each instruction into a call.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

/// Sixteen floats, of which the second eight are the first eight negated.
#[derive(Debug, PartialEq)]
#[repr(align(64))]
pub struct SignedTable([f32; 16]);

impl SignedTable {
    /// The table that starts with `half`.
    pub const fn new(half: [f32; 8]) -> Self {
        let mut entries = [0.0; 16];
        let mut index = 0;
        while index < 8 {
            (entries[index], entries[index + 8]) = (half[index], -half[index]);
            index += 1;
        }
        Self(entries)
    }

    /// All entries.
    #[inline(always)]
    pub const fn entries(&self) -> &[f32; 16] {
        &self.0
    }
}

/// One truth value per lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// The same value in every lane.
    fn splat(value: bool) -> Self;
}

/// One wrapping, signed 32-bit integer per lane.
pub trait Int:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// The result of comparisons.
    type Mask: Mask;

    /// The same value in every lane.
    fn splat(value: i32) -> Self;
    /// Shifts left by fewer than 32 bits.
    fn shift_left(self, bits: u32) -> Self;
    /// Shifts right by fewer than 32 bits, copying the sign.
    fn shift_right(self, bits: u32) -> Self;
    /// Shifts right by fewer than 32 bits, filling with zeros.
    fn shift_right_unsigned(self, bits: u32) -> Self;
    /// The upper half of the signed 64-bit product.
    fn multiply_high(self, other: Self) -> Self;
    /// Signed `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// `then` where `mask` is set, else `otherwise`.
    fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self;

    /// `self == other`.
    #[inline(always)]
    fn equal(self, other: Self) -> Self::Mask {
        (self ^ other ^ Self::splat(i32::MIN)).less(Self::splat(i32::MIN + 1))
    }
}

/// One `f32` per lane, rounded to nearest even after every operation.
pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// The result of comparisons.
    type Mask: Mask;
    /// Integers with as many lanes.
    type Int: Int<Mask = Self::Mask>;

    /// The same value in every lane.
    fn splat(value: f32) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The largest whole number that is not above the value.
    fn floor(self) -> Self;
    /// `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    fn less_or_equal(self, other: Self) -> Self::Mask;
    /// `self == other`.
    fn equal(self, other: Self) -> Self::Mask;
    /// `then` where `mask` is set, else `otherwise`.
    fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self;
    /// Drops the fraction. A lane outside the range of `i32` holds any value.
    fn to_int(self) -> Self::Int;
    /// Converts an integer, rounding to nearest even.
    fn from_int(value: Self::Int) -> Self;
    /// The bits of the float.
    fn to_bits(self) -> Self::Int;
    /// The float with these bits.
    fn from_bits(bits: Self::Int) -> Self;
    /// The entry that the top four bits of `hash` number.
    fn pick(table: &'static SignedTable, hash: Self::Int) -> Self;
    /// The entry at `index`, or at the nearer end of the table if there is none. An empty table
    /// gives 0.
    fn gather(table: &[f32], index: Self::Int) -> Self;
    /// The correctly rounded quotient, for a divisor that is not 0. A result that is too small to
    /// be normal may be 0, and one that overflows may be `f32::MAX`.
    fn divide(self, divisor: Self) -> Self;
    /// The correctly rounded square root of 0 or a positive normal number.
    fn sqrt(self) -> Self;

    /// The inverse of a number from 2^-100 to 2^100 in size, to within 2.5 units in the last place.
    /// It may differ between back ends, so no value may depend on it.
    #[inline(always)]
    fn rough_inverse(self) -> Self {
        Self::splat(1.0).divide(self)
    }

    /// [`from_int`](Self::from_int) for an integer that may need rounding, which Vulkan lets a
    /// device do in either direction.
    #[inline(always)]
    fn from_wide_int(value: Self::Int) -> Self {
        Self::from_int(value)
    }

    /// Runs `code`, which must be `#[inline(always)]`, as a function that may use the lanes'
    /// instructions and that the compiler is free to inline.
    ///
    /// It saves build time. Code that is always inlined is copied as it was written, and each copy
    /// is then optimised. This is optimised once, before it is copied.
    #[inline]
    fn grouped<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    /// Runs `code`, which must be `#[inline(always)]`, as a function that may use the lanes'
    /// instructions and is never inlined. A large kernel is then built once for all its callers.
    #[inline(never)]
    fn apart<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    /// The first `N` numbers of the row that the low eight bits of `byte` number.
    #[inline(always)]
    fn look_up<const N: usize, const WIDTH: usize>(
        table: &'static [[f32; WIDTH]; 256],
        byte: Self::Int,
    ) -> [Self; N] {
        let first = (byte & Self::Int::splat(0xff)) * Self::Int::splat(WIDTH as i32);
        let mut row = [Self::splat(0.0); N];
        for place in 0..N {
            row[place] = Self::gather(&table.as_flattened()[place..], first);
        }
        row
    }

    /// The sum, in order, of each table's [`pick`](Self::pick) times a factor.
    #[inline(always)]
    fn dot_picks<const D: usize>(
        tables: &'static [SignedTable; D],
        hash: Self::Int,
        factors: [Self; D],
    ) -> Self {
        let mut dot = Self::pick(&tables[0], hash) * factors[0];
        for axis in 1..D {
            dot = dot + Self::pick(&tables[axis], hash) * factors[axis];
        }
        dot
    }

    /// The value, with any derivatives that `other` carries in place of its own. Both are equal.
    #[inline(always)]
    fn with_slopes_of(self, _other: Self) -> Self {
        self
    }

    /// The numbers of the row at `index`, or at the nearer end of the table, which is not empty.
    #[inline(always)]
    fn gather_rows(table: &[[f32; 8]], index: Self::Int) -> [Self; 8] {
        let (first, mut row) = (index_within(index, table).shift_left(3), [Self::splat(0.0); 8]);
        for place in 0..8 {
            row[place] = Self::gather(table.as_flattened(), first + Self::Int::splat(place as i32));
        }
        row
    }

    /// `self * factor + addend`, where rounding the product changes nothing. Only then may it be fused.
    #[inline(always)]
    fn add_exact_product(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }

    /// The value, negated where `sign` is negative.
    #[inline(always)]
    fn negated_by(self, sign: Self::Int) -> Self {
        Self::from_bits(self.to_bits() ^ sign & Self::Int::splat(i32::MIN))
    }

    /// The lower value.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// The higher value.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }

    /// The floor as an integer and as a float, for a value in the range of `i32`. It is cheaper
    /// than [`floor`](Self::floor) where there is no rounding instruction.
    #[inline(always)]
    fn floor_to_int(self) -> (Self::Int, Self) {
        let floor = self.floor();
        (floor.to_int(), floor)
    }
}

/// The index that [`Real::gather`] reads. It is inside the table, unless that is empty.
#[inline(always)]
pub fn index_within<I: Int, T>(index: I, table: &[T]) -> I {
    let last = i32::try_from(table.len().saturating_sub(1)).unwrap_or(i32::MAX);
    let (first, last) = (I::splat(0), I::splat(last));
    I::select(index.less(first), first, I::select(last.less(index), last, index))
}

impl Mask for bool {
    #[inline(always)]
    fn splat(value: bool) -> Self {
        value
    }
}

/// Evaluates `$code` through [`Real::grouped`] of the lanes `$F`.
macro_rules! grouped {
    ($F:ty, $code:expr) => {
        <$F as $crate::lanes::Real>::grouped(
            #[inline(always)]
            || $code,
        )
    };
}
pub(crate) use grouped;

/// Evaluates `$code` through [`Real::apart`] of the lanes `$F`.
macro_rules! apart {
    ($F:ty, $code:expr) => {
        <$F as $crate::lanes::Real>::apart(
            #[inline(always)]
            || $code,
        )
    };
}
pub(crate) use apart;

/// Implements trait methods that are one expression each, all `#[inline(always)]`.
#[macro_export]
macro_rules! inline_methods {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $result {
            $body
        }
    )+};
}

impl Int for Wrapping<i32> {
    type Mask = bool;

    inline_methods! {
        fn splat(value: i32) -> Self = Self(value);
        fn shift_left(self, bits: u32) -> Self = Self(self.0 << bits);
        fn shift_right(self, bits: u32) -> Self = Self(self.0 >> bits);
        fn shift_right_unsigned(self, bits: u32) -> Self = Self((self.0 as u32 >> bits) as i32);
        fn multiply_high(self, other: Self) -> Self = Self(((i64::from(self.0) * i64::from(other.0)) >> 32) as i32);
        fn less(self, other: Self) -> bool = self < other;
        fn select(mask: bool, then: Self, otherwise: Self) -> Self = std::hint::select_unpredictable(mask, then, otherwise);
    }
}

impl Real for f32 {
    type Mask = bool;
    type Int = Wrapping<i32>;

    inline_methods! {
        fn splat(value: f32) -> Self = value;
        fn abs(self) -> Self = f32::abs(self);
        fn floor(self) -> Self = f32::floor(self);
        fn less(self, other: Self) -> bool = self < other;
        fn less_or_equal(self, other: Self) -> bool = self <= other;
        fn equal(self, other: Self) -> bool = self == other;
        fn select(mask: bool, then: Self, otherwise: Self) -> Self = std::hint::select_unpredictable(mask, then, otherwise);
        fn to_int(self) -> Self::Int = Wrapping(self as i32);
        fn from_int(value: Self::Int) -> Self = value.0 as f32;
        fn to_bits(self) -> Self::Int = Wrapping(f32::to_bits(self) as i32);
        fn from_bits(bits: Self::Int) -> Self = f32::from_bits(bits.0 as u32);
        fn pick(table: &'static SignedTable, hash: Self::Int) -> Self = table.0[(hash.0 as u32 >> 28) as usize];
        fn gather(table: &[f32], index: Self::Int) -> Self = table.get(index_within(index, table).0 as usize).copied().unwrap_or(0.0);
        fn divide(self, divisor: Self) -> Self = self / divisor;
        fn sqrt(self) -> Self = f32::sqrt(self);
    }

    /// Without a rounding instruction `floor` is a call, so truncate, and step down where that went up.
    #[cfg(all(target_feature = "sse2", not(target_feature = "sse4.1")))]
    #[inline(always)]
    fn floor_to_int(self) -> (Self::Int, Self) {
        let truncated = self as i32;
        let floor = truncated.saturating_sub((self < truncated as f32).into());
        (Wrapping(floor), floor as f32)
    }
}
