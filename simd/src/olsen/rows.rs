//! An array of cells in rows of whole vectors, and the passes that change it along one axis.

use noiseloom_kernels::olsen::{MEAN, between, blur};

use crate::lanes::{Simd, floats, floats_mut, reserve};

/// Vectors after the last row, which passes along the lanes may read or write.
const SLACK: usize = 2;

/// The size of an array, and the axis that its rows run along. The other axes keep their order.
#[derive(Clone, Copy, Default)]
pub struct RowLayout {
    pub size: [usize; 4],
    pub lane: usize,
}

impl RowLayout {
    /// The axes that number the rows, fastest first.
    #[inline(always)]
    pub fn row_axes(self) -> [usize; 3] {
        [(self.lane == 0).into(), 1 + usize::from(self.lane <= 1), 2 + usize::from(self.lane <= 2)]
    }

    /// The vectors of a row.
    #[inline(always)]
    pub fn pitch<L: Simd>(self) -> usize {
        self.size[self.lane].div_ceil(L::LANES)
    }

    /// The vectors from one row to the next along each axis, and the vectors of all rows.
    #[inline(always)]
    pub fn strides<L: Simd>(self) -> ([usize; 4], usize) {
        let (mut strides, mut vectors) = ([0; 4], self.pitch::<L>());
        for axis in self.row_axes() {
            strides[axis] = vectors;
            vectors *= self.size[axis];
        }
        (strides, vectors)
    }

    #[inline(always)]
    fn with(mut self, axis: usize, size: usize) -> Self {
        self.size[axis] = size;
        self
    }
}

/// Where each sample along one axis lies between two neighbouring cells.
#[derive(Default)]
pub struct Taps {
    /// The index of the lower cell.
    pub cells: Vec<usize>,
    /// The distance from it. It has a vector of slack.
    pub shares: Vec<f32>,
}

/// The array, and the memory that the next pass writes. What pads a row holds any finite number.
pub struct Rows<L> {
    pub shape: RowLayout,
    pub cells: Vec<L>,
    pub spare: Vec<L>,
}

impl<L> Default for Rows<L> {
    fn default() -> Self {
        Self { shape: RowLayout::default(), cells: Vec::new(), spare: Vec::new() }
    }
}

impl<L: Simd> Rows<L> {
    /// Starts a pass that gives this shape. Returns the old cells and the place for the new.
    #[inline(always)]
    pub fn reshape(&mut self, shape: RowLayout) -> (&[L], &mut [L]) {
        self.shape = shape;
        std::mem::swap(&mut self.cells, &mut self.spare);
        (&self.spare, reserve(&mut self.cells, shape.strides::<L>().1 + SLACK))
    }

    /// Holds the mean everywhere.
    #[inline(always)]
    pub fn flatten(&mut self, shape: RowLayout) {
        self.reshape(shape).1.fill(L::splat(MEAN));
    }

    /// Doubles and blurs along an axis, giving `size` cells of which the first has an odd index or
    /// an even one. The array holds exactly their parents.
    #[inline(always)]
    pub fn double(&mut self, axis: usize, size: usize, starts_odd: bool) {
        let old = self.shape;
        let even = usize::from(!starts_odd);
        if axis != old.lane {
            return self.across(axis, size, Parents { even });
        }
        let (from_pitch, into_pitch) = (old.pitch::<L>() * L::LANES, size.div_ceil(L::LANES));
        let (rows, pairs) = (old.strides::<L>().1 / old.pitch::<L>(), into_pitch.div_ceil(2));
        let (from, into) = self.reshape(old.with(axis, size));
        for row in 0..rows {
            let from = &floats(from)[row * from_pitch..];
            let (a, b) =
                (from[even..].chunks_exact(L::LANES), from[1 - even..].chunks_exact(L::LANES));
            let (c, d) =
                (from[1..].chunks_exact(L::LANES), from[2 * even..].chunks_exact(L::LANES));
            // An odd pitch spills into the next row, which is written later.
            let into = into[row * into_pitch..][..2 * pairs].as_chunks_mut().0;
            for (pair, ((a, b), (c, d))) in into.iter_mut().zip(a.zip(b).zip(c.zip(d))) {
                *pair = blur(L::load(a), L::load(b)).interleave(blur(L::load(c), L::load(d)));
            }
        }
    }

    /// Interpolates along an axis.
    #[inline(always)]
    pub fn resample(&mut self, axis: usize, taps: &Taps) {
        let (old, size) = (self.shape, taps.cells.len());
        if axis != old.lane {
            return self.across(axis, size, taps);
        }
        let (from_pitch, into_pitch) = (old.pitch::<L>() * L::LANES, size.div_ceil(L::LANES));
        let rows = old.strides::<L>().1 / old.pitch::<L>();
        let is_run = taps.cells.iter().copied().eq(0..size);
        let (from, into) = self.reshape(old.with(axis, size));
        for (row, into) in into.chunks_exact_mut(into_pitch).take(rows).enumerate() {
            let from = &floats(from)[row * from_pitch..];
            if is_run {
                let pairs = from.chunks_exact(L::LANES).zip(from[1..].chunks_exact(L::LANES));
                let shares = taps.shares.chunks_exact(L::LANES);
                for (result, ((low, high), share)) in into.iter_mut().zip(pairs.zip(shares)) {
                    *result = between(L::load(low), L::load(high), L::load(share));
                }
            } else {
                let taps = taps.cells.iter().zip(&taps.shares);
                for (result, (&cell, &share)) in floats_mut(into).iter_mut().zip(taps) {
                    let pair = &from[cell..cell + 2];
                    *result = between(pair[0], pair[1], share);
                }
            }
        }
    }

    /// Makes each of `size` layers across an axis from two of the old ones.
    #[inline(always)]
    fn across(&mut self, axis: usize, size: usize, blend: impl Blend) {
        let ((strides, vectors), old_size) = (self.shape.strides::<L>(), self.shape.size[axis]);
        let layer = strides[axis];
        let (from, into) = self.reshape(self.shape.with(axis, size));
        let stacks = from[..vectors].chunks_exact(old_size * layer);
        for (from, into) in stacks.zip(into.chunks_exact_mut(size * layer)) {
            for (index, into) in into.chunks_exact_mut(layer).enumerate() {
                let [a, b] = blend.layers(index);
                for (result, (&a, &b)) in
                    into.iter_mut().zip(from[a * layer..].iter().zip(&from[b * layer..]))
                {
                    *result = blend.cell(index, a, b);
                }
            }
        }
    }
}

/// How a layer with some index comes from two old ones.
pub trait Blend {
    fn layers(&self, index: usize) -> [usize; 2];
    fn cell<L: Simd>(&self, index: usize, a: L, b: L) -> L;
}

/// The near and the far parent of each cell. `even` is 1 if the first has an even index, else 0.
#[derive(Clone, Copy)]
pub struct Parents {
    pub even: usize,
}

impl Blend for Parents {
    #[inline(always)]
    fn layers(&self, index: usize) -> [usize; 2] {
        // Counted from the first parent's odd child, two cells lie between each pair of parents.
        let (pair, is_second) = ((index + self.even) / 2, (index + self.even) % 2);
        [pair + is_second, pair + 1 - is_second]
    }

    #[inline(always)]
    fn cell<L: Simd>(&self, _: usize, near: L, far: L) -> L {
        blur(near, far)
    }
}

impl Blend for &Taps {
    #[inline(always)]
    fn layers(&self, index: usize) -> [usize; 2] {
        [self.cells[index], self.cells[index] + 1]
    }

    #[inline(always)]
    fn cell<L: Simd>(&self, index: usize, low: L, high: L) -> L {
        between(low, high, L::splat(self.shares[index]))
    }
}
