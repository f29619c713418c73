//! Memory that a block will need later, fetched a line at a time while its noise is computed.
//!
//! Copying a block to an output that is not in the cache stalls for about nine cycles a line. Spread
//! over a kernel's loop, the same fetches cost nothing.

use super::Destination;

/// An address that is only ever prefetched, so it need not stay valid.
#[derive(Clone, Copy, Default)]
pub struct Address(usize);

impl Address {
    #[inline(always)]
    pub fn of<T>(items: &[T]) -> Self {
        Self(items.as_ptr().addr())
    }

    /// The address that is this many floats further on.
    #[inline(always)]
    pub fn plus(self, floats: usize) -> Self {
        Self(self.0.wrapping_add(floats.wrapping_mul(size_of::<f32>())))
    }

    #[inline(always)]
    pub fn fetch(self) {
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "an intrinsic")]
        // SAFETY: every x86-64 has it, and a prefetch of any address has no effect on the program.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(self.0));
        }
    }
}

/// Where a tile's samples will go.
#[derive(Clone, Copy, Default)]
pub struct Lookahead {
    pub first: Address,
    pub row_stride: usize,
    pub slice_stride: usize,
}

impl Destination<'_> {
    pub fn lookahead(&self) -> Lookahead {
        let Self { row_stride, slice_stride, .. } = *self;
        Lookahead { first: Address::of(self.samples), row_stride, slice_stride }
    }
}

/// What the running block wants fetched.
#[derive(Default)]
pub struct Wanted {
    /// For the grid path.
    pub tile: Option<Lookahead>,
    /// For scattered noise: each pass over the block takes the last, which has a float per sample.
    pub runs: Vec<Address>,
}

impl Wanted {
    pub fn clear(&mut self) {
        self.tile = None;
        self.runs.clear();
    }
}
