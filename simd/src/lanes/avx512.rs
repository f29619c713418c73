//! Sixteen lanes of AVX-512 (F and DQ).

#![expect(unsafe_code, reason = "intrinsics")]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};
use noiseloom_kernels::inline_methods;
use noiseloom_kernels::lanes::{Int, Mask, Real, SignedTable, index_within};

use super::macros::{intrinsic, operators};
use super::{InstructionSet, Simd};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Floats(__m512);

#[derive(Clone, Copy)]
pub struct Ints(__m512i);

#[derive(Clone, Copy)]
pub struct Bits(__mmask16);

operators! { Bits:
    BitAnd::bitand(self, other: Self) = Self(self.0 & other.0);
    BitOr::bitor(self, other: Self) = Self(self.0 | other.0);
    Not::not(self) = Self(!self.0);
}

impl Mask for Bits {
    inline_methods! {
        fn splat(value: bool) -> Self = Self(if value { !0 } else { 0 });
    }
}

operators! { Ints:
    Add::add(self, other: Self) = Self(intrinsic!(_mm512_add_epi32(self.0, other.0)));
    Sub::sub(self, other: Self) = Self(intrinsic!(_mm512_sub_epi32(self.0, other.0)));
    Mul::mul(self, other: Self) = Self(intrinsic!(_mm512_mullo_epi32(self.0, other.0)));
    BitAnd::bitand(self, other: Self) = Self(intrinsic!(_mm512_and_si512(self.0, other.0)));
    BitOr::bitor(self, other: Self) = Self(intrinsic!(_mm512_or_si512(self.0, other.0)));
    BitXor::bitxor(self, other: Self) = Self(intrinsic!(_mm512_xor_si512(self.0, other.0)));
}

impl Int for Ints {
    type Mask = Bits;

    inline_methods! {
        fn splat(value: i32) -> Self = Self(intrinsic!(_mm512_set1_epi32(value)));
        fn shift_left(self, bits: u32) -> Self = Self(intrinsic!(_mm512_sllv_epi32(self.0, Self::splat(bits as i32).0)));
        fn shift_right(self, bits: u32) -> Self = Self(intrinsic!(_mm512_srav_epi32(self.0, Self::splat(bits as i32).0)));
        fn shift_right_unsigned(self, bits: u32) -> Self = Self(intrinsic!(_mm512_srlv_epi32(self.0, Self::splat(bits as i32).0)));
        fn less(self, other: Self) -> Bits = Bits(intrinsic!(_mm512_cmplt_epi32_mask(self.0, other.0)));
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self = Self(intrinsic!(_mm512_mask_blend_epi32(mask.0, otherwise.0, then.0)));
        fn multiply_high(self, other: Self) -> Self = Self(intrinsic!({
            let even = _mm512_mul_epi32(self.0, other.0);
            let odd = _mm512_mul_epi32(_mm512_srli_epi64::<32>(self.0), _mm512_srli_epi64::<32>(other.0));
            _mm512_mask_shuffle_epi32::<0b11_11_01_01>(odd, 0x5555, even)
        }));
    }
}

operators! { Floats:
    Add::add(self, other: Self) = Self(intrinsic!(_mm512_add_ps(self.0, other.0)));
    Sub::sub(self, other: Self) = Self(intrinsic!(_mm512_sub_ps(self.0, other.0)));
    Mul::mul(self, other: Self) = Self(intrinsic!(_mm512_mul_ps(self.0, other.0)));
    Neg::neg(self) = Self::from_bits(self.to_bits() ^ Ints::splat(i32::MIN));
}

impl Real for Floats {
    type Mask = Bits;
    type Int = Ints;

    inline_methods! {
        fn splat(value: f32) -> Self = Self(intrinsic!(_mm512_set1_ps(value)));
        fn abs(self) -> Self = Self(intrinsic!(_mm512_abs_ps(self.0)));
        fn floor(self) -> Self = Self(intrinsic!(_mm512_roundscale_ps::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(self.0)));
        fn less(self, other: Self) -> Bits = Bits(intrinsic!(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0)));
        fn less_or_equal(self, other: Self) -> Bits = Bits(intrinsic!(_mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, other.0)));
        fn equal(self, other: Self) -> Bits = Bits(intrinsic!(_mm512_cmp_ps_mask::<_CMP_EQ_OQ>(self.0, other.0)));
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self = Self(intrinsic!(_mm512_mask_blend_ps(mask.0, otherwise.0, then.0)));
        fn to_int(self) -> Ints = Ints(intrinsic!(_mm512_cvttps_epi32(self.0)));
        fn from_int(value: Ints) -> Self = Self(intrinsic!(_mm512_cvtepi32_ps(value.0)));
        fn to_bits(self) -> Ints = Ints(intrinsic!(_mm512_castps_si512(self.0)));
        fn from_bits(bits: Ints) -> Self = Self(intrinsic!(_mm512_castsi512_ps(bits.0)));
        fn divide(self, divisor: Self) -> Self = Self(intrinsic!(_mm512_div_ps(self.0, divisor.0)));
        fn add_exact_product(self, factor: Self, addend: Self) -> Self = Self(intrinsic!(_mm512_fmadd_ps(self.0, factor.0, addend.0)));
        fn sqrt(self) -> Self = Self(intrinsic!(_mm512_sqrt_ps(self.0)));
        fn min(self, other: Self) -> Self = Self(intrinsic!(_mm512_min_ps(self.0, other.0)));
        fn max(self, other: Self) -> Self = Self(intrinsic!(_mm512_max_ps(self.0, other.0)));
        fn pick(table: &'static SignedTable, hash: Ints) -> Self =
            Self(intrinsic!(_mm512_permutexvar_ps(hash.shift_right_unsigned(28).0, Self::load(table.entries()).0)));
    }

    #[inline(always)]
    fn grouped<R>(code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "popcnt,avx2,fma,avx512f,avx512dq")]
        #[inline]
        fn run<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        intrinsic!(run(code))
    }

    #[inline(always)]
    fn apart<R>(code: impl FnOnce() -> R) -> R {
        super::vectorize!(Self, || code())
    }

    #[inline(always)]
    fn gather(table: &[f32], index: Ints) -> Self {
        if table.is_empty() {
            return Self::splat(0.0);
        }
        let index = index_within(index, table);
        // SAFETY: the instructions were detected, and every index is inside the table.
        Self(unsafe { _mm512_i32gather_ps::<4>(index.0, table.as_ptr()) })
    }
}

impl Simd for Floats {
    const LANES: usize = 16;
    const SET: InstructionSet = InstructionSet::Avx512;

    type Narrow = super::avx2::Floats;

    #[inline(always)]
    fn store_bytes(lanes: Ints, into: &mut [u8]) {
        into[..16].copy_from_slice(bytemuck::bytes_of(&intrinsic!(_mm512_cvtepi32_epi8(lanes.0))));
    }

    inline_methods! {
        fn bitmask(mask: Bits) -> u32 = mask.0.into();
        fn interleave(self, other: Self) -> [Self; 2] = intrinsic!({
            let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
            [Self(_mm512_permutex2var_ps(self.0, low, other.0)), Self(_mm512_permutex2var_ps(self.0, high, other.0))]
        });
        fn gather_near(from: &[f32], index: Ints) -> Self =
            Self(intrinsic!(_mm512_permutex2var_ps(Self::load(from).0, index.0, Self::load(&from[16..]).0)));
        fn compress(self, bits: u32) -> Self = Self(intrinsic!(_mm512_mask_compress_ps(self.0, bits as __mmask16, self.0)));
        fn expand(self, bits: u32, rest: Self) -> Self = Self(intrinsic!(_mm512_mask_expand_ps(rest.0, bits as __mmask16, self.0)));
    }

    #[inline(always)]
    fn store_some(self, into: &mut [f32]) {
        let mask = ((1u32 << into.len().min(Self::LANES)) - 1) as __mmask16;
        // SAFETY: the instructions were detected, and the mask covers only lanes inside `into`.
        unsafe { _mm512_mask_storeu_ps(into.as_mut_ptr(), mask, self.0) }
    }
}
