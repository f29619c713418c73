//! Eight lanes of AVX2.

#![expect(unsafe_code, reason = "intrinsics")]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};
use noiseloom_kernels::inline_methods;
use noiseloom_kernels::lanes::{Int, Mask, Real, SignedTable, index_within};

use super::macros::{intrinsic, operators};
use super::{InstructionSet, Simd};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Floats(__m256);

#[derive(Clone, Copy)]
pub struct Ints(__m256i);

/// Each lane is all ones or all zeros.
#[derive(Clone, Copy)]
pub struct Bits(__m256);

operators! { Bits:
    BitAnd::bitand(self, other: Self) = Self(intrinsic!(_mm256_and_ps(self.0, other.0)));
    BitOr::bitor(self, other: Self) = Self(intrinsic!(_mm256_or_ps(self.0, other.0)));
    Not::not(self) = Self(intrinsic!(_mm256_xor_ps(self.0, Self::splat(true).0)));
}

impl Mask for Bits {
    inline_methods! {
        fn splat(value: bool) -> Self = Self(Floats::from_bits(Ints::splat(-i32::from(value))).0);
    }
}

operators! { Ints:
    Add::add(self, other: Self) = Self(intrinsic!(_mm256_add_epi32(self.0, other.0)));
    Sub::sub(self, other: Self) = Self(intrinsic!(_mm256_sub_epi32(self.0, other.0)));
    Mul::mul(self, other: Self) = Self(intrinsic!(_mm256_mullo_epi32(self.0, other.0)));
    BitAnd::bitand(self, other: Self) = Self(intrinsic!(_mm256_and_si256(self.0, other.0)));
    BitOr::bitor(self, other: Self) = Self(intrinsic!(_mm256_or_si256(self.0, other.0)));
    BitXor::bitxor(self, other: Self) = Self(intrinsic!(_mm256_xor_si256(self.0, other.0)));
}

impl Int for Ints {
    type Mask = Bits;

    inline_methods! {
        fn splat(value: i32) -> Self = Self(intrinsic!(_mm256_set1_epi32(value)));
        fn shift_left(self, bits: u32) -> Self = Self(intrinsic!(_mm256_sllv_epi32(self.0, Self::splat(bits as i32).0)));
        fn shift_right(self, bits: u32) -> Self = Self(intrinsic!(_mm256_srav_epi32(self.0, Self::splat(bits as i32).0)));
        fn shift_right_unsigned(self, bits: u32) -> Self = Self(intrinsic!(_mm256_srlv_epi32(self.0, Self::splat(bits as i32).0)));
        fn less(self, other: Self) -> Bits = Bits(intrinsic!(_mm256_castsi256_ps(_mm256_cmpgt_epi32(other.0, self.0))));
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self =
            Floats::select(mask, Floats::from_bits(then), Floats::from_bits(otherwise)).to_bits();
        fn multiply_high(self, other: Self) -> Self = Self(intrinsic!({
            let even = _mm256_mul_epi32(self.0, other.0);
            let odd = _mm256_mul_epi32(_mm256_srli_epi64::<32>(self.0), _mm256_srli_epi64::<32>(other.0));
            _mm256_blend_epi32::<0b1010_1010>(_mm256_srli_epi64::<32>(even), odd)
        }));
    }
}

operators! { Floats:
    Add::add(self, other: Self) = Self(intrinsic!(_mm256_add_ps(self.0, other.0)));
    Sub::sub(self, other: Self) = Self(intrinsic!(_mm256_sub_ps(self.0, other.0)));
    Mul::mul(self, other: Self) = Self(intrinsic!(_mm256_mul_ps(self.0, other.0)));
    Neg::neg(self) = Self::from_bits(self.to_bits() ^ Ints::splat(i32::MIN));
}

impl Real for Floats {
    type Mask = Bits;
    type Int = Ints;

    inline_methods! {
        fn splat(value: f32) -> Self = Self(intrinsic!(_mm256_set1_ps(value)));
        fn abs(self) -> Self = Self::from_bits(self.to_bits() & Ints::splat(i32::MAX));
        fn floor(self) -> Self = Self(intrinsic!(_mm256_floor_ps(self.0)));
        fn less(self, other: Self) -> Bits = Bits(intrinsic!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)));
        fn less_or_equal(self, other: Self) -> Bits = Bits(intrinsic!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)));
        fn equal(self, other: Self) -> Bits = Bits(intrinsic!(_mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0)));
        fn select(mask: Bits, then: Self, otherwise: Self) -> Self = Self(intrinsic!(_mm256_blendv_ps(otherwise.0, then.0, mask.0)));
        fn to_int(self) -> Ints = Ints(intrinsic!(_mm256_cvttps_epi32(self.0)));
        fn from_int(value: Ints) -> Self = Self(intrinsic!(_mm256_cvtepi32_ps(value.0)));
        fn to_bits(self) -> Ints = Ints(intrinsic!(_mm256_castps_si256(self.0)));
        fn from_bits(bits: Ints) -> Self = Self(intrinsic!(_mm256_castsi256_ps(bits.0)));
        fn divide(self, divisor: Self) -> Self = Self(intrinsic!(_mm256_div_ps(self.0, divisor.0)));
        fn add_exact_product(self, factor: Self, addend: Self) -> Self = Self(intrinsic!(_mm256_fmadd_ps(self.0, factor.0, addend.0)));
        fn sqrt(self) -> Self = Self(intrinsic!(_mm256_sqrt_ps(self.0)));
        fn min(self, other: Self) -> Self = Self(intrinsic!(_mm256_min_ps(self.0, other.0)));
        fn max(self, other: Self) -> Self = Self(intrinsic!(_mm256_max_ps(self.0, other.0)));
    }

    /// The permutation reads three bits of the index; the fourth is the hash's sign.
    #[inline(always)]
    fn pick(table: &'static SignedTable, hash: Ints) -> Self {
        let entry = Self::load(table.entries()).permuted(hash.shift_right_unsigned(28));
        Self::from_bits(entry.to_bits() ^ hash & Ints::splat(i32::MIN))
    }

    /// Rounding is symmetric, so the sign is applied once.
    #[inline(always)]
    fn dot_picks<const D: usize>(
        tables: &'static [SignedTable; D],
        hash: Ints,
        factors: [Self; D],
    ) -> Self {
        let (index, mut dot) = (hash.shift_right_unsigned(28), factors[0]);
        for axis in 0..D {
            let term = Self::load(tables[axis].entries()).permuted(index) * factors[axis];
            dot = if axis == 0 { term } else { dot + term };
        }
        Self::from_bits(dot.to_bits() ^ hash & Ints::splat(i32::MIN))
    }

    #[inline(always)]
    fn grouped<R>(code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "popcnt,avx2,fma")]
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

    /// Eight loads and a transposition take a tenth as long as eight gathers.
    #[inline(always)]
    fn gather_rows(table: &[[f32; 8]], index: Ints) -> [Self; 8] {
        let (places, mut rows) =
            (bytemuck::cast::<_, [u32; 8]>(index_within(index, table).0), [Self::zeroed(); 8]);
        for lane in 0..8 {
            rows[lane] = Self::load(&table[places[lane] as usize]);
        }
        Self::transposed(rows)
    }

    #[inline(always)]
    fn look_up<const N: usize, const WIDTH: usize>(
        table: &'static [[f32; WIDTH]; 256],
        byte: Ints,
    ) -> [Self; N] {
        let (columns, mut row) = (super::avx2_rows::columns(table, byte.0), [Self::zeroed(); N]);
        for place in 0..N {
            row[place] = Self(columns[place]);
        }
        row
    }

    #[inline(always)]
    fn gather(table: &[f32], index: Ints) -> Self {
        if table.is_empty() {
            return Self::splat(0.0);
        }
        let index = index_within(index, table);
        // SAFETY: the instructions were detected, and every index is inside the table.
        Self(unsafe { _mm256_i32gather_ps::<4>(table.as_ptr(), index.0) })
    }
}

/// For each set of lanes, a byte for each lane that says where `compress` takes it from, and the
/// same for `expand`. There a byte with its top bit set stands for none.
static MOVES: [[[u8; 8]; 2]; 256] = {
    let (mut moves, mut bits) = ([[[0; 8], [0x80; 8]]; 256], 0);
    while bits < 256 {
        let (mut lane, mut count) = (0, 0);
        while lane < 8 {
            if bits >> lane & 1 == 1 {
                (moves[bits][0][count], moves[bits][1][lane]) = (lane as u8, count as u8);
                count += 1;
            }
            lane += 1;
        }
        bits += 1;
    }
    moves
};

impl Floats {
    /// Lane `i` of result `j` is lane `j` of row `i`.
    #[inline(always)]
    fn transposed(rows: [Self; 8]) -> [Self; 8] {
        let mut columns = rows;
        for quarter in 0..2 {
            let mut halves = [rows[0].0; 4];
            for row in 0..4 {
                let (a, b) = (rows[row].0, rows[row + 4].0);
                halves[row] = match quarter {
                    0 => intrinsic!(_mm256_permute2f128_ps::<0x20>(a, b)),
                    _ => intrinsic!(_mm256_permute2f128_ps::<0x31>(a, b)),
                };
            }
            let [a, b, c, d] = halves;
            let low = intrinsic!([_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d)]);
            let high = intrinsic!([_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d)]);
            for (pair, [a, b]) in [low, high].into_iter().enumerate() {
                columns[4 * quarter + 2 * pair] = Self(intrinsic!(_mm256_shuffle_ps::<0x44>(a, b)));
                columns[4 * quarter + 2 * pair + 1] =
                    Self(intrinsic!(_mm256_shuffle_ps::<0xee>(a, b)));
            }
        }
        columns
    }

    /// The lanes that the bytes number, and the bytes with their signs extended.
    #[inline(always)]
    fn moved(self, bytes: [u8; 8]) -> (Self, Ints) {
        let order = intrinsic!(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(bytes))));
        (self.permuted(Ints(order)), Ints(order))
    }

    /// The lanes that the lowest three bits of each index number.
    #[inline(always)]
    fn permuted(self, index: Ints) -> Self {
        Self(intrinsic!(_mm256_permutevar8x32_ps(self.0, index.0)))
    }
}

impl Simd for Floats {
    const LANES: usize = 8;
    const SET: InstructionSet = InstructionSet::Avx2;

    type Narrow = Self;

    #[inline(always)]
    fn store_bytes(lanes: Ints, into: &mut [u8]) {
        let bytes = intrinsic!({
            let halves = _mm256_shuffle_epi8(lanes.0, _mm256_set1_epi32(0x0c08_0400));
            _mm_unpacklo_epi32(
                _mm256_castsi256_si128(halves),
                _mm256_extracti128_si256::<1>(halves),
            )
        });
        into[..8].copy_from_slice(&bytemuck::bytes_of(&bytes)[..8]);
    }

    #[inline(always)]
    fn expand(self, bits: u32, rest: Self) -> Self {
        // A selection reads only the sign of each lane of its mask.
        let (moved, order) = self.moved(MOVES[bits as usize % 256][1]);
        Self::select(Bits(Self::from_bits(order).0), rest, moved)
    }

    #[inline(always)]
    fn gather_near(from: &[f32], index: Ints) -> Self {
        let (low, high) =
            (Self::load(from).permuted(index), Self::load(&from[8..]).permuted(index));
        Self::select(Bits(Self::from_bits(index.shift_left(28)).0), high, low)
    }

    inline_methods! {
        fn compress(self, bits: u32) -> Self = self.moved(MOVES[bits as usize % 256][0]).0;
        fn bitmask(mask: Bits) -> u32 = intrinsic!(_mm256_movemask_ps(mask.0)) as u32;
        fn interleave(self, other: Self) -> [Self; 2] = intrinsic!({
            let (low, high) = (_mm256_unpacklo_ps(self.0, other.0), _mm256_unpackhi_ps(self.0, other.0));
            [Self(_mm256_permute2f128_ps::<0x20>(low, high)), Self(_mm256_permute2f128_ps::<0x31>(low, high))]
        });
    }
}
