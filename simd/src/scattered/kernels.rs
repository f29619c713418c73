//! The one copy of each kernel that grids, lists, single points and bounds share.
//!
//! Lanes go in and out by reference. The code between a caller and the kernel's loop lacks their
//! instructions, and would copy them in narrow pieces that the kernel then waits for.

use noiseloom_compiler::program::field::{CellFinder, sloped_noise};
use noiseloom_kernels::{Kernel, KernelId, WithKernel};

use super::strip::Positions;
use crate::lanes::{Simd, vectorize};

/// One octave at some positions, with a `T` for each to add to.
struct Octave<'a, L: Simd, T> {
    finder: &'a CellFinder<L>,
    positions: &'a [Positions<L>],
    scale: &'a L,
    into: &'a mut [T],
}

/// Copies lanes through the stack, which makes the compiler align the caller's frame for them.
/// Otherwise a kernel's spills straddle cache lines and pages, and it runs up to a third slower.
#[inline(always)]
fn on_aligned_stack<L: Simd>(lanes: &L) -> L {
    std::hint::black_box(*lanes)
}

/// Adds one octave's noise at each of `positions` to `into`, which is all that a plain sum needs.
#[inline(never)]
pub fn sample<L: Simd>(
    kernel: KernelId,
    finder: &CellFinder<L>,
    positions: &[Positions<L>],
    scale: &L,
    into: &mut [L],
) {
    kernel.dispatch(SampleKernel(Octave { finder, positions, scale, into }));
}

struct SampleKernel<'a, L: Simd>(Octave<'a, L, L>);

impl<L: Simd> WithKernel for SampleKernel<'_, L> {
    type Output = ();

    #[inline(always)]
    fn with<K: Kernel>(self, kernel: K) {
        let Octave { finder, positions, scale, into } = self.0;
        vectorize!(L, move || {
            let scale = on_aligned_stack(scale);
            for (noise, at) in into.iter_mut().zip(positions) {
                *noise = *noise + kernel.sample_cell(&finder.cell_at::<K>(at), scale);
            }
        });
    }
}

/// Adds one octave's derivatives and noise in the way of [`sample`]. A kernel that is not small
/// takes ten times as long to build on dual numbers, so it runs in [`Simd::Narrow`] alone.
#[inline(never)]
pub fn slopes<L: Simd>(
    kernel: KernelId,
    finder: &CellFinder<L>,
    positions: &[Positions<L>],
    scale: &L,
    into: &mut [[L; 4]],
) {
    kernel.dispatch(SlopeKernel(Octave { finder, positions, scale, into }));
}

struct SlopeKernel<'a, L: Simd>(Octave<'a, L, [L; 4]>);

impl<L: Simd> WithKernel for SlopeKernel<'_, L> {
    type Output = ();

    #[inline(always)]
    fn with<K: Kernel>(self, kernel: K) {
        let Octave { finder, positions, scale, into } = self.0;
        if const { K::IS_SMALL || L::LANES == L::Narrow::LANES } {
            vectorize!(L, move || {
                let scale = on_aligned_stack(scale);
                for (parts, at) in into.iter_mut().zip(positions) {
                    let noise = sloped_noise(kernel, finder, at, scale).parts();
                    for part in 0..4 {
                        if part != 2 || K::DIMENSIONS == 3 {
                            parts[part] = parts[part] + noise[part];
                        }
                    }
                }
            });
        } else {
            unreachable!("only small kernels have derivatives in the widest lanes");
        }
    }
}
