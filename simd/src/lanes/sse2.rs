//! Four lanes of SSE2, which every x86-64 CPU has.
//!
//! `wide` has these too, but that crate would add ten CPU-seconds to every user's build, for lanes that only
//! CPUs without AVX2 run.

#![expect(unsafe_code, reason = "intrinsics")]

use std::arch::x86_64::*;
use std::num::Wrapping;

use bytemuck::{Pod, Zeroable, cast};
use noiseloom_kernels::inline_methods;
use noiseloom_kernels::lanes::{Int, Mask, Real, SignedTable};

use super::macros::{intrinsic, operators};
use super::{InstructionSet, Simd};

/// Whether the build targets SSE4.1, which multiplies integers and rounds in one instruction.
const HAS_SSE4_1: bool = cfg!(target_feature = "sse4.1");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Floats(__m128);

#[derive(Clone, Copy)]
pub struct Ints(__m128i);

/// Each lane is all ones or all zeros.
#[derive(Clone, Copy)]
pub struct Bits(Ints);

operators! { Bits:
    BitAnd::bitand(self, other: Self) = Self(self.0 & other.0);
    BitOr::bitor(self, other: Self) = Self(self.0 | other.0);
    Not::not(self) = Self(self.0 ^ Ints::splat(-1));
}

impl Mask for Bits {
    inline_methods! {
        fn splat(value: bool) -> Self = Self(Ints::splat(-i32::from(value)));
    }
}

impl Ints {
    /// The low and the high halves of the unsigned 64-bit products.
    #[inline(always)]
    fn products(self, other: Self) -> [Self; 2] {
        intrinsic!({
            let even = _mm_mul_epu32(self.0, other.0);
            let odd = _mm_mul_epu32(_mm_srli_epi64::<32>(self.0), _mm_srli_epi64::<32>(other.0));
            let (first, second) = (_mm_unpacklo_epi32(even, odd), _mm_unpackhi_epi32(even, odd));
            [Self(_mm_unpacklo_epi64(first, second)), Self(_mm_unpackhi_epi64(first, second))]
        })
    }
}

operators! { Ints:
    Add::add(self, other: Self) = Self(intrinsic!(_mm_add_epi32(self.0, other.0)));
    Sub::sub(self, other: Self) = Self(intrinsic!(_mm_sub_epi32(self.0, other.0)));
    Mul::mul(self, other: Self) = if HAS_SSE4_1 { Self(intrinsic!(_mm_mullo_epi32(self.0, other.0))) } else { self.products(other)[0] };
    BitAnd::bitand(self, other: Self) = Self(intrinsic!(_mm_and_si128(self.0, other.0)));
    BitOr::bitor(self, other: Self) = Self(intrinsic!(_mm_or_si128(self.0, other.0)));
    BitXor::bitxor(self, other: Self) = Self(intrinsic!(_mm_xor_si128(self.0, other.0)));
}

impl Int for Ints {
    type Mask = Bits;

    inline_methods! {
        fn splat(value: i32) -> Self = Self(intrinsic!(_mm_set1_epi32(value)));
        fn shift_left(self, bits: u32) -> Self = Self(intrinsic!(_mm_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32))));
        fn shift_right(self, bits: u32) -> Self = Self(intrinsic!(_mm_sra_epi32(self.0, _mm_cvtsi32_si128(bits as i32))));
        fn shift_right_unsigned(self, bits: u32) -> Self = Self(intrinsic!(_mm_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32))));
        fn less(self, other: Self) -> Bits = Bits(Self(intrinsic!(_mm_cmplt_epi32(self.0, other.0))));
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self = mask.0 & then | Self(intrinsic!(_mm_andnot_si128(mask.0.0, otherwise.0)));
    }

    /// The unsigned high half is too large by each factor whose partner is negative.
    #[inline(always)]
    fn multiply_high(self, other: Self) -> Self {
        self.products(other)[1] - (self.shift_right(31) & other) - (other.shift_right(31) & self)
    }
}

operators! { Floats:
    Add::add(self, other: Self) = Self(intrinsic!(_mm_add_ps(self.0, other.0)));
    Sub::sub(self, other: Self) = Self(intrinsic!(_mm_sub_ps(self.0, other.0)));
    Mul::mul(self, other: Self) = Self(intrinsic!(_mm_mul_ps(self.0, other.0)));
    Neg::neg(self) = Self::from_bits(self.to_bits() ^ Ints::splat(i32::MIN));
}

impl Real for Floats {
    type Mask = Bits;
    type Int = Ints;

    inline_methods! {
        fn splat(value: f32) -> Self = Self(intrinsic!(_mm_set1_ps(value)));
        fn abs(self) -> Self = Self::from_bits(self.to_bits() & Ints::splat(i32::MAX));
        fn less(self, other: Self) -> Bits = Bits(Self(intrinsic!(_mm_cmplt_ps(self.0, other.0))).to_bits());
        fn less_or_equal(self, other: Self) -> Bits = Bits(Self(intrinsic!(_mm_cmple_ps(self.0, other.0))).to_bits());
        fn equal(self, other: Self) -> Bits = Bits(Self(intrinsic!(_mm_cmpeq_ps(self.0, other.0))).to_bits());
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self = Self::from_bits(Ints::select(mask, then.to_bits(), otherwise.to_bits()));
        fn to_int(self) -> Ints = Ints(intrinsic!(_mm_cvttps_epi32(self.0)));
        fn from_int(value: Ints) -> Self = Self(intrinsic!(_mm_cvtepi32_ps(value.0)));
        fn to_bits(self) -> Ints = Ints(intrinsic!(_mm_castps_si128(self.0)));
        fn from_bits(bits: Ints) -> Self = Self(intrinsic!(_mm_castsi128_ps(bits.0)));
        fn divide(self, divisor: Self) -> Self = Self(intrinsic!(_mm_div_ps(self.0, divisor.0)));
        fn sqrt(self) -> Self = Self(intrinsic!(_mm_sqrt_ps(self.0)));
        fn min(self, other: Self) -> Self = Self(intrinsic!(_mm_min_ps(self.0, other.0)));
        fn max(self, other: Self) -> Self = Self(intrinsic!(_mm_max_ps(self.0, other.0)));
    }

    #[inline(always)]
    fn floor(self) -> Self {
        if HAS_SSE4_1 {
            return Self(intrinsic!(_mm_floor_ps(self.0)));
        }
        // From 2^23 on, every float is a whole number.
        Self::select(self.abs().less(Self::splat((1 << 23) as f32)), self.floor_to_int().1, self)
    }

    /// Truncates, and steps down where that went up.
    #[inline(always)]
    fn floor_to_int(self) -> (Ints, Self) {
        let truncated = self.to_int();
        let floor = truncated + self.less(Self::from_int(truncated)).0;
        (floor, Self::from_int(floor))
    }

    #[inline(always)]
    fn pick(table: &'static SignedTable, hash: Ints) -> Self {
        let ([a, b, c, d], entries) =
            (cast::<_, [u32; 4]>(hash.shift_right_unsigned(28).0), table.entries());
        let entry = |index: u32| entries[index as usize & 15];
        Self(intrinsic!(_mm_setr_ps(entry(a), entry(b), entry(c), entry(d))))
    }

    #[inline(always)]
    fn gather(table: &[f32], index: Ints) -> Self {
        cast(cast::<_, [i32; 4]>(index.0).map(|index| f32::gather(table, Wrapping(index))))
    }
}

impl Simd for Floats {
    const LANES: usize = 4;
    const SET: InstructionSet = InstructionSet::Portable;
    const IS_FALLBACK: bool = true;

    type Narrow = Self;

    inline_methods! {
        fn bitmask(mask: Bits) -> u32 = intrinsic!(_mm_movemask_ps(Self::from_bits(mask.0).0)) as u32;
        fn interleave(self, other: Self) -> [Self; 2] = intrinsic!([Self(_mm_unpacklo_ps(self.0, other.0)), Self(_mm_unpackhi_ps(self.0, other.0))]);
    }
}
