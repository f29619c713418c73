//! Four lanes of `wide`, which picks its instructions when the crate is built. On x86-64 only
//! tests use them.
//!
//! The functions used here give the same bits on SSE2, SSE4.1, NEON, WebAssembly and with no SIMD,
//! but for what [`Real`] leaves open, on which no value depends:
//!
//! - Between +0 and -0, or with a NaN, `fast_min`, `fast_max` and `fast_reduce_min` may give either.
//! - Out of range, `fast_trunc_int` gives `i32::MIN` on x86, and saturates elsewhere.
//! - `select` reads only the top bits of a mask on SSE4.1, and every bit elsewhere.
//!
//! The rest are exact on every target. `wide`'s `mul_add` is fused on some targets only, and its
//! reciprocals and transcendentals are estimates: use none.

use std::num::Wrapping;

use bytemuck::{Pod, Zeroable, cast};
use noiseloom_kernels::inline_methods;
use noiseloom_kernels::lanes::{Int, Mask, Real, SignedTable};
use wide::{f32x4, i32x4, u32x4};

use super::macros::operators;
use super::{InstructionSet, Simd};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Floats(f32x4);

#[derive(Clone, Copy)]
pub struct Ints(i32x4);

/// Each lane is all ones or all zeros.
#[derive(Clone, Copy)]
pub struct Bits(i32x4);

operators! { Bits:
    BitAnd::bitand(self, other: Self) = Self(self.0 & other.0);
    BitOr::bitor(self, other: Self) = Self(self.0 | other.0);
    Not::not(self) = Self(!self.0);
}

impl Mask for Bits {
    inline_methods! {
        fn splat(value: bool) -> Self = Self(i32x4::splat(-i32::from(value)));
    }
}

operators! { Ints:
    Add::add(self, other: Self) = Self(self.0 + other.0);
    Sub::sub(self, other: Self) = Self(self.0 - other.0);
    Mul::mul(self, other: Self) = Self(self.0 * other.0);
    BitAnd::bitand(self, other: Self) = Self(self.0 & other.0);
    BitOr::bitor(self, other: Self) = Self(self.0 | other.0);
    BitXor::bitxor(self, other: Self) = Self(self.0 ^ other.0);
}

impl Int for Ints {
    type Mask = Bits;

    inline_methods! {
        fn splat(value: i32) -> Self = Self(i32x4::splat(value));
        fn shift_left(self, bits: u32) -> Self = Self(self.0 << bits);
        fn shift_right(self, bits: u32) -> Self = Self(self.0 >> bits);
        fn shift_right_unsigned(self, bits: u32) -> Self = Self(cast(cast::<_, u32x4>(self.0) >> bits));
        fn multiply_high(self, other: Self) -> Self = Self(self.0.mul_keep_high(other.0));
        fn less(self, other: Self) -> Bits = Bits(self.0.simd_lt(other.0));
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self = Self(mask.0.select(then.0, otherwise.0));
    }
}

operators! { Floats:
    Add::add(self, other: Self) = Self(self.0 + other.0);
    Sub::sub(self, other: Self) = Self(self.0 - other.0);
    Mul::mul(self, other: Self) = Self(self.0 * other.0);
    Neg::neg(self) = Self(-self.0);
}

impl Real for Floats {
    type Mask = Bits;
    type Int = Ints;

    inline_methods! {
        fn splat(value: f32) -> Self = Self(f32x4::splat(value));
        fn abs(self) -> Self = Self(self.0.abs());
        fn floor(self) -> Self = Self(self.0.floor());
        fn less(self, other: Self) -> Bits = Bits(cast(self.0.simd_lt(other.0)));
        fn less_or_equal(self, other: Self) -> Bits = Bits(cast(self.0.simd_le(other.0)));
        fn equal(self, other: Self) -> Bits = Bits(cast(self.0.simd_eq(other.0)));
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self = Self(cast::<_, f32x4>(mask.0).select(then.0, otherwise.0));
        fn to_int(self) -> Ints = Ints(self.0.fast_trunc_int());
        fn from_int(value: Ints) -> Self = Self(value.0.round_float());
        fn to_bits(self) -> Ints = Ints(cast(self.0));
        fn from_bits(bits: Ints) -> Self = Self(cast(bits.0));
        fn divide(self, divisor: Self) -> Self = Self(self.0 / divisor.0);
        fn sqrt(self) -> Self = Self(self.0.sqrt());
        fn min(self, other: Self) -> Self = Self(self.0.fast_min(other.0));
        fn max(self, other: Self) -> Self = Self(self.0.fast_max(other.0));
    }

    #[inline(always)]
    fn pick(table: &'static SignedTable, hash: Ints) -> Self {
        let ([a, b, c, d], entries) = (hash.shift_right_unsigned(28).0.to_array(), table.entries());
        Self(f32x4::from_array([
            entries[a as usize & 15],
            entries[b as usize & 15],
            entries[c as usize & 15],
            entries[d as usize & 15],
        ]))
    }

    #[inline(always)]
    fn gather(table: &[f32], index: Ints) -> Self {
        Self(index.0.to_array().map(|index| f32::gather(table, Wrapping(index))).into())
    }

    /// SSE2 has no rounding instruction, so truncate, and step down where that went up.
    #[cfg(all(target_feature = "sse2", not(target_feature = "sse4.1")))]
    #[inline(always)]
    fn floor_to_int(self) -> (Ints, Self) {
        let truncated = self.to_int();
        let floor = truncated + Ints(self.less(Self::from_int(truncated)).0);
        (floor, Self::from_int(floor))
    }
}

impl Simd for Floats {
    const LANES: usize = 4;
    const SET: InstructionSet = InstructionSet::Portable;

    type Narrow = Self;

    inline_methods! {
        fn bitmask(mask: Bits) -> u32 = mask.0.to_bitmask();
        fn interleave(self, other: Self) -> [Self; 2] = [Self(self.0.interleave_low(other.0)), Self(self.0.interleave_high(other.0))];
    }
}
