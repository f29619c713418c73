//! Reads short rows of a table into AVX2 lanes. A load for each row and a few shuffles are several
//! times as fast as a gather for each column.

#![expect(unsafe_code, reason = "intrinsics")]

use std::arch::x86_64::*;

use super::macros::intrinsic;

/// The columns of the rows that the low byte of each lane numbers. Those past `WIDTH` are not defined.
#[inline(always)]
pub fn columns<const WIDTH: usize>(table: &[[f32; WIDTH]; 256], bytes: __m256i) -> [__m256; 4] {
    const { assert!(WIDTH == 2 || WIDTH == 4) };
    let bytes = intrinsic!(_mm256_and_si256(bytes, _mm256_set1_epi32(0xff)));
    // Neighbouring samples often lie in one cell.
    let first = intrinsic!(_mm256_broadcastd_epi32(_mm256_castsi256_si128(bytes)));
    if intrinsic!(_mm256_movemask_epi8(_mm256_cmpeq_epi32(bytes, first))) == -1 {
        let row = &table[intrinsic!(_mm256_cvtsi256_si32(bytes)) as u8 as usize];
        let mut columns = [intrinsic!(_mm256_setzero_ps()); 4];
        for place in 0..WIDTH {
            columns[place] = intrinsic!(_mm256_set1_ps(row[place]));
        }
        return columns;
    }
    // Lanes leave the register in pairs, which takes half the instructions.
    let places: [u64; 4] =
        bytemuck::cast(intrinsic!(_mm256_mullo_epi32(bytes, _mm256_set1_epi32(WIDTH as i32))));
    let mut rows = [table.as_ptr().cast::<f32>(); 8];
    for lane in 0..8 {
        let place = (places[lane / 2] >> (lane % 2 * 32)) as u32;
        rows[lane] = rows[lane].wrapping_add(place as usize);
    }
    // SAFETY: the instructions were detected, and each load takes the `WIDTH` floats of one row.
    unsafe {
        if WIDTH == 2 {
            let mut both = [_mm256_setzero_ps(); 8];
            for lane in 0..8 {
                let row = rows[lane].cast::<f64>().read_unaligned();
                both[lane] = _mm256_castpd_ps(_mm256_set1_pd(row));
            }
            let mut halves = [both[0]; 2];
            for half in 0..2 {
                let low = _mm256_blend_ps::<0xcc>(both[2 * half], both[2 * half + 1]);
                let high = _mm256_blend_ps::<0xcc>(both[2 * half + 4], both[2 * half + 5]);
                halves[half] = _mm256_blend_ps::<0xf0>(low, high);
            }
            let [a, b] = halves;
            return [_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0xdd>(a, b), a, b];
        }
        let mut pairs = [_mm256_setzero_ps(); 4];
        for lane in 0..4 {
            pairs[lane] = _mm256_loadu2_m128(rows[lane + 4], rows[lane]);
        }
        let [a, b, c, d] = pairs;
        let (ab_low, cd_low) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let (ab_high, cd_high) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
            _mm256_shuffle_ps::<0xee>(ab_low, cd_low),
            _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
            _mm256_shuffle_ps::<0xee>(ab_high, cd_high),
        ]
    }
}
