//! Where a tile's samples lie in their cells, along one axis.

use noiseloom_compiler::request::ActiveField;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::Span;
use noiseloom_kernels::separable::{Separable, Weights};

use super::walk::Columns;
use crate::lanes::Simd;
use crate::machine::Tile;

/// The cells of a vector of samples along one axis, with the weights of their sides.
#[derive(Clone, Copy)]
pub struct Spans<L> {
    /// Integers, by their bits.
    pub keys: [L; 2],
    pub weights: Weights<L>,
}

#[inline(always)]
fn weights<K: Separable, F: Real>(axis: usize, offset: F, scale: f32) -> Weights<F> {
    if axis == 0 { K::x_weights(offset, F::splat(scale)) } else { K::weights(offset) }
}

/// The derivatives of the weights, where the offset changes at `rate`.
#[inline(never)]
fn sloped_weights<K: Separable, L: Simd>(
    axis: usize,
    offset: L,
    rate: f32,
    scale: f32,
) -> Weights<L> {
    L::vectorize(
        #[inline(always)]
        || {
            let Weights { value: [a, b], slope: [c, d] } =
                weights::<K, _>(axis, Dual::moving(offset, 0, L::splat(rate)), scale);
            Weights { value: [a.parts()[0], b.parts()[0]], slope: [c.parts()[0], d.parts()[0]] }
        },
    )
}

impl<L: Simd> Spans<L> {
    /// The spans of a tile's samples from `first` on, along lattice axis `axis` of an octave.
    #[inline(always)]
    pub fn new<K: Separable>(
        active: &ActiveField<'_>,
        octave: usize,
        axis: usize,
        tile: &Tile,
        columns: &Columns<L>,
        first: usize,
    ) -> Self {
        let Span { keys, offset, .. } =
            columns.lines[axis].span(active, octave, (axis, tile.axes[axis]), first);
        let scale = active.coefficients[octave].scale;
        let weights = match columns.part == axis {
            true => sloped_weights::<K, L>(
                axis,
                offset,
                active.octaves[octave].ratio_along(axis),
                scale,
            ),
            false => weights::<K, L>(axis, offset, scale),
        };
        Self { keys: [L::from_bits(keys[0]), L::from_bits(keys[1])], weights }
    }

    /// Neighbouring keys differ by an odd number, so a plane keeps its side from cell to cell.
    /// At the seam of a tile it may not, and is computed again.
    #[inline(always)]
    pub fn even_side_first(self) -> Self {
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
    pub fn lane(&self, lane: usize) -> Spans<f32> {
        #[inline(always)]
        fn pair<L: Simd>([a, b]: &[L; 2], lane: usize) -> [f32; 2] {
            [a.lanes()[lane % L::LANES], b.lanes()[lane % L::LANES]]
        }
        Spans {
            keys: pair(&self.keys, lane),
            weights: Weights {
                value: pair(&self.weights.value, lane),
                slope: pair(&self.weights.slope, lane),
            },
        }
    }
}

impl Spans<f32> {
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
