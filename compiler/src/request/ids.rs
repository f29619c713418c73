//! Block ids, and the sections of a box that hold only one.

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
pub fn choose_id<F: Real>(value: F, last: F) -> F::Int {
    // A whole half would round the number just below a half up. With this, halves still do.
    (value.max(F::splat(0.0)).min(last) + F::splat(0.5f32.next_down())).to_int()
}

/// The sections of a box along each axis. The last may be cut short.
pub fn sections(size: [u32; 3]) -> [u32; 3] {
    size.map(|cells| cells.div_ceil(SECTION_SIDE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_id_begins_exactly_at_its_half() {
        for id in 1..=u16::MAX {
            let half = f32::from(id) - 0.5;
            let ids = [half.next_down(), half].map(|value| choose_id(value, u16::MAX.into()).0);
            assert_eq!(ids, [i32::from(id) - 1, id.into()]);
        }
    }
}
