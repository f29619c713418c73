//! A few vectors of a block, on one octave's lattice.

use std::num::Wrapping;

use noiseloom_compiler::program::field::{LatticeOrigin, Octave};
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::position::WideCoordinate;

use super::locate::{Anchors, Located};
use crate::lanes::{Simd, vectorize};

/// The most vectors of a strip.
pub const STRIP: usize = 32;

/// The vectors of a full strip: enough to hide the calls for it, and few enough to leave the block
/// room in L1.
pub const fn strip_vectors<L: Simd>() -> usize {
    if L::LANES > 8 { STRIP / 2 } else { STRIP }
}

/// The lattice positions of one vector. 2D ignores the third.
pub type Positions<L> = [LatticeCoordinate<L>; 3];

/// The memory of a strip.
pub struct Strip<L: Simd>([Positions<L>; STRIP]);

impl<L: Simd> Default for Strip<L> {
    fn default() -> Self {
        Self([[LatticeCoordinate::origin(); 3]; STRIP])
    }
}

impl<L: Simd> Strip<L> {
    /// The positions of `vectors` vectors from sample `first` on, in an octave with this origin.
    #[inline(never)]
    pub(super) fn place(
        &mut self,
        located: &Located<'_>,
        (octave, origin): (&Octave, &LatticeOrigin),
        first: usize,
        vectors: usize,
    ) -> &[Positions<L>] {
        let (positions, len) = (&mut self.0[..vectors], vectors * L::LANES);
        vectorize!(L, || {
            for axis in 0..located.dimensions.min(3) {
                // Sums of wide coordinates are exact, so the anchors that all share go first.
                let mut shared = origin[axis].splat::<Wrapping<i32>>();
                let (mut own, mut count) = ([(&[][..], octave.strides[axis][0]); 3], 0);
                for (&anchors, &stride) in located.anchors.iter().zip(&octave.strides[axis]) {
                    match anchors {
                        Anchors::Shared(0) => {}
                        _ if stride.is_zero() => {}
                        Anchors::Shared(anchor) => {
                            shared = shared.advanced(Wrapping(anchor), stride.splat())
                        }
                        Anchors::Each(each) => {
                            own[count] = (&each[first..][..len], stride);
                            count += 1;
                        }
                    }
                }
                let shared = WideCoordinate {
                    cell: L::Int::splat(shared.cell.0),
                    fraction: L::Int::splat(shared.fraction.0),
                };
                let ratio = L::splat(octave.ratio_along(axis));
                let locals = located.local[axis][first..][..len].chunks_exact(L::LANES);
                let samples = positions.iter_mut().zip(locals);
                match own[..count] {
                    [] => {
                        let base = shared.base::<L>();
                        for (at, local) in samples {
                            at[axis] = base.moved(L::load(local), ratio);
                        }
                    }
                    [(anchors, stride)] => {
                        for ((at, local), anchors) in samples.zip(anchors.chunks_exact(L::LANES)) {
                            let wide = shared.advanced(L::load(anchors).to_bits(), stride.splat());
                            at[axis] = wide.base().moved(L::load(local), ratio);
                        }
                    }
                    _ => {
                        for (vector, (at, local)) in samples.enumerate() {
                            let mut wide = shared;
                            for (anchors, stride) in &own[..count] {
                                let anchors = L::load(&anchors[vector * L::LANES..]).to_bits();
                                wide = wide.advanced(anchors, stride.splat());
                            }
                            at[axis] = wide.base().moved(L::load(local), ratio);
                        }
                    }
                }
            }
        });
        positions
    }

    /// Room for `vectors` vectors, for a source that reads no lattice position.
    pub(super) fn unplaced(&self, vectors: usize) -> &[Positions<L>] {
        &self.0[..vectors]
    }
}
