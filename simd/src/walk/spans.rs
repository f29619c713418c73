//! Where a tile's samples lie in their cells, along one axis.

use std::ops::Range;

use noiseloom_compiler::request::ActiveField;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::Span;
use noiseloom_kernels::separable::{Separable, Weights};

use crate::block::Tile;
use crate::block::line::{Line, first_lane};
use crate::lanes::{Simd, vectorize};

/// The cells of a vector of samples along one axis, with the weights of their sides.
#[derive(Clone, Copy)]
pub struct WeightedSpan<L> {
    /// Integers, by their bits.
    pub keys: [L; 2],
    pub weights: Weights<L>,
}

#[inline(always)]
fn weights<K: Separable, F: Real, const IS_ROWS: bool>(
    axis: usize,
    offset: F,
    scale: f32,
) -> Weights<F> {
    if const { !IS_ROWS } && axis == 0 {
        K::x_weights(offset, F::splat(scale))
    } else {
        K::weights(offset)
    }
}

/// Some vectors of a tile's samples along one lattice axis.
pub struct Along<'a, L> {
    pub tile: &'a Tile,
    pub line: &'a Line<L>,
    pub axis: usize,
    pub vectors: Range<usize>,
    /// Whether the weights give way to their derivatives.
    pub is_sloped: bool,
}

/// Replaces `into` by the spans of each vector in each octave. `IS_ROWS` says that the axis is 1,
/// whose spans have the even side first.
pub fn find_spans<K: Separable, L: Simd, const IS_ROWS: bool>(
    active: &ActiveField<'_>,
    along: Along<'_, L>,
    into: &mut Vec<WeightedSpan<L>>,
) {
    let Along { tile, line, axis, vectors, is_sloped } = along;
    let count = active.octaves.len() * vectors.len();
    if into.len() != count {
        resize(into, count);
    }
    vectorize!(L, move || {
        // A narrow tile finds little else, so a constant axis counts there.
        let axis = if IS_ROWS { 1 } else { axis };
        let (world, mut index) = (tile.axes[axis], 0);
        for octave in 0..active.octaves.len() {
            let scale = active.coefficients[octave].scale;
            for vector in vectors.clone() {
                let first = match axis {
                    0 => first_lane::<L>(vector, tile.size[world] as usize),
                    _ => vector * L::LANES,
                };
                let Span { keys, offset, .. } = line.span(active, octave, (axis, world), first);
                let weights = if is_sloped {
                    let rate = L::splat(active.octaves[octave].ratio_along(axis));
                    let Weights { value: [a, b], slope: [c, d] } =
                        weights::<K, _, IS_ROWS>(axis, Dual::moving(offset, 0, rate), scale);
                    Weights {
                        value: [a.parts()[0], b.parts()[0]],
                        slope: [c.parts()[0], d.parts()[0]],
                    }
                } else {
                    weights::<K, L, IS_ROWS>(axis, offset, scale)
                };
                let spans =
                    WeightedSpan { keys: [L::from_bits(keys[0]), L::from_bits(keys[1])], weights };
                into[index] = if const { IS_ROWS } { spans.even_side_first() } else { spans };
                index += 1;
            }
        }
    });
}

#[inline(never)]
fn resize<L: Simd>(spans: &mut Vec<WeightedSpan<L>>, len: usize) {
    let zeros = [L::zeroed(); 2];
    spans
        .resize(len, WeightedSpan { keys: zeros, weights: Weights { value: zeros, slope: zeros } });
}

impl<L: Simd> WeightedSpan<L> {
    /// Neighbouring keys differ by an odd number, so a plane keeps its side from cell to cell.
    /// At the seam of a tile it may not, and is computed again.
    #[inline(always)]
    fn even_side_first(self) -> Self {
        #[inline(always)]
        fn swap<L: Simd>(mask: L::Mask, [a, b]: [L; 2]) -> [L; 2] {
            [L::select(mask, b, a), L::select(mask, a, b)]
        }
        let (odd, Weights { value, slope }) =
            (self.keys[0].to_bits().shift_left(31).less(L::Int::splat(0)), self.weights);
        Self {
            keys: swap(odd, self.keys),
            weights: Weights { value: swap(odd, value), slope: swap(odd, slope) },
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> WeightedSpan<f32> {
        #[inline(always)]
        fn pair<L: Simd>([a, b]: &[L; 2], lane: usize) -> [f32; 2] {
            [a.lanes()[lane % L::LANES], b.lanes()[lane % L::LANES]]
        }
        WeightedSpan {
            keys: pair(&self.keys, lane),
            weights: Weights {
                value: pair(&self.weights.value, lane),
                slope: pair(&self.weights.slope, lane),
            },
        }
    }
}

impl WeightedSpan<f32> {
    #[inline(always)]
    pub fn keys(&self) -> [u32; 2] {
        [self.keys[0].to_bits(), self.keys[1].to_bits()]
    }

    #[inline(always)]
    pub fn weights<L: Simd>(&self) -> Weights<L> {
        let Weights { value, slope } = self.weights;
        Weights {
            value: [L::splat(value[0]), L::splat(value[1])],
            slope: [L::splat(slope[0]), L::splat(slope[1])],
        }
    }
}
