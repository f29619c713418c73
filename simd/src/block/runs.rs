//! Short copies and fills in whole vectors, which beat a call to `memcpy`.

use crate::lanes::Simd;

/// Copies `len` floats and up to a vector more, for which both sides need slack.
#[inline(always)]
pub fn copy_over<L: Simd>(from: &[f32], into: &mut [f32], len: usize) {
    let mut start = 0;
    while start < len {
        L::load(&from[start..]).store(&mut into[start..]);
        start += L::LANES;
    }
}

/// Fills `len` floats and up to a vector more, for which `into` needs slack.
#[inline(always)]
pub fn fill_over<L: Simd>(value: f32, into: &mut [f32], len: usize) {
    let mut start = 0;
    while start < len {
        L::splat(value).store(&mut into[start..]);
        start += L::LANES;
    }
}

/// Fills exactly `into` from `from`, which needs slack.
#[inline(always)]
pub fn copy_exact<L: Simd>(from: &[f32], into: &mut [f32]) {
    let mut start = 0;
    while start + L::LANES <= into.len() {
        L::load(&from[start..]).store(&mut into[start..]);
        start += L::LANES;
    }
    if start < into.len() {
        L::load(&from[start..]).store_some(&mut into[start..]);
    }
}

/// Fills exactly `into`.
#[inline(always)]
pub fn fill_exact<L: Simd>(value: f32, into: &mut [f32]) {
    let mut vectors = into.chunks_exact_mut(L::LANES);
    for vector in &mut vectors {
        L::splat(value).store(vector);
    }
    vectors.into_remainder().fill(value);
}
