//! Block ids, and the sections of a box that hold only one.

use noiseloom_kernels::arithmetic::truth;
use noiseloom_kernels::lanes::Real;

/// Cells along each side of a section.
pub const SECTION_SIDE: u32 = 16;

/// Stands in the place of a section's id if it has several.
pub const SEVERAL: u32 = u32::MAX;

/// The ids that a request may give, and how they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// The highest id.
    pub last: u16,
    /// The bytes of each: 1 or 2.
    pub width: usize,
}

/// The whole number nearest to a value, halves upwards, from 0 to `last`. It never falls as the
/// value rises, so a box whose bounds choose the same id has no other.
#[inline(always)]
pub fn choose_id<F: Real>(value: F, last: F) -> F {
    // Adding a half first would round the number just below a half up.
    let value = value.max(F::splat(0.0)).min(last);
    value.floor() + truth(F::splat(0.5).less_or_equal(value - value.floor()))
}

/// The sections of a box along each axis. The last may be cut short.
pub fn sections(size: [u32; 3]) -> [u32; 3] {
    size.map(|cells| cells.div_ceil(SECTION_SIDE))
}
