//! The numbers that a value may be.
//!
//! Every value in a program is *settled*: it is +0, or finite with a magnitude of at least
//! [`SMALLEST`]. So no operation ever meets NaN, infinity, -0 or a subnormal, which are the
//! numbers that GPUs disagree about.

use crate::lanes::Real;

/// 2^-100. Anything smaller in magnitude becomes +0.
pub const SMALLEST: f32 = f32::from_bits((127 - 100) << 23);

/// Replaces a tiny value or -0 by +0.
#[inline(always)]
pub fn flush<F: Real>(value: F) -> F {
    F::select(F::splat(SMALLEST).less_or_equal(value.abs()), value, F::splat(0.0))
}

/// Settles any value but NaN. Passing `false` only saves work, where bounds rule overflow out.
#[inline(always)]
pub fn settle<F: Real>(value: F, may_overflow: bool) -> F {
    flush(if may_overflow { value.min(F::splat(f32::MAX)).max(F::splat(f32::MIN)) } else { value })
}

/// 1 where `mask` is set, else 0.
#[inline(always)]
pub fn truth<F: Real>(mask: F::Mask) -> F {
    F::select(mask, F::splat(1.0), F::splat(0.0))
}
