//! An array of cells in rows of whole vectors, and the passes that change it along one axis.

use noiseloom_kernels::olsen::{MEAN, between, blur};

use crate::lanes::{MAX_LANES, Simd, floats, reserve};

/// Vectors after the last row, which passes along the lanes may read or write.
const SLACK: usize = 3;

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

/// Reads the cells of a row at some indices, a vector at a time.
struct Picker<L> {
    /// For each vector, its lowest index and the others' distances from that, by their bits.
    vectors: Vec<(usize, L)>,
    /// Whether each vector's cells lie within two vectors of the row.
    is_near: bool,
}

impl<L: Simd> Picker<L> {
    #[inline(always)]
    fn set(&mut self, len: usize, index: impl Fn(usize) -> usize) {
        self.vectors.clear();
        self.is_near = true;
        for first in (0..len).step_by(L::LANES) {
            let mut indices = [0; MAX_LANES];
            for lane in 0..L::LANES {
                indices[lane] = index((first + lane).min(len - 1));
            }
            let lowest = indices[..L::LANES].iter().copied().min().unwrap_or(0);
            let distances = indices.map(|index| index.saturating_sub(lowest) as u32);
            self.is_near &= distances.iter().all(|&distance| distance < 2 * L::LANES as u32);
            self.vectors.push((lowest, L::load(bytemuck::cast_slice(&distances))));
        }
    }

    /// Makes each row of `into` from the picked cells of one of `from`, and the cells after those.
    #[inline(always)]
    fn apply(
        &self,
        (from, pitch): (&[f32], usize),
        into: &mut [L],
        blend: impl Fn(usize, L, L) -> L,
    ) {
        for (row, into) in into.chunks_exact_mut(self.vectors.len()).enumerate() {
            for (vector, (into, &(lowest, distances))) in
                into.iter_mut().zip(&self.vectors).enumerate()
            {
                let (from, index) = (&from[row * pitch + lowest..], distances.to_bits());
                *into = if self.is_near {
                    let from = &from[..2 * L::LANES + 1];
                    blend(vector, L::gather_near(from, index), L::gather_near(&from[1..], index))
                } else {
                    blend(vector, L::gather(from, index), L::gather(&from[1..], index))
                };
            }
        }
    }
}

/// The array, and the memory that the next pass writes. What pads a row holds any finite number.
pub struct Rows<L> {
    pub shape: RowLayout,
    pub cells: Vec<L>,
    pub spare: Vec<L>,
    picker: Picker<L>,
}

impl<L> Default for Rows<L> {
    fn default() -> Self {
        Self {
            shape: RowLayout::default(),
            cells: Vec::new(),
            spare: Vec::new(),
            picker: Picker { vectors: Vec::new(), is_near: true },
        }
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

    /// Doubles and blurs along an axis, giving `size` cells. The array holds exactly their parents.
    #[inline(always)]
    pub fn double(&mut self, axis: usize, size: usize, parents: Parents) {
        let old = self.shape;
        let even = parents.even;
        if axis != old.lane {
            return self.across(axis, size, parents);
        } else if parents.spacing > 1 {
            // With an even spacing, the near parent is on the same side of every cell.
            let is_second = parents.layers(0)[0] > parents.layers(0)[1];
            self.picker.set(size, |index| (index * parents.spacing + even) / 2);
            return self.along(
                size,
                #[inline(always)]
                |_, a, b| if is_second { blur(b, a) } else { blur(a, b) },
            );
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
        if !taps.cells.iter().copied().eq(0..size) {
            self.picker.set(size, |index| taps.cells[index]);
            return self.along(
                size,
                #[inline(always)]
                |vector, low, high| between(low, high, L::load(&taps.shares[vector * L::LANES..])),
            );
        }
        let (from, into) = self.reshape(old.with(axis, size));
        for (row, into) in into.chunks_exact_mut(into_pitch).take(rows).enumerate() {
            let from = &floats(from)[row * from_pitch..];
            let pairs = from.chunks_exact(L::LANES).zip(from[1..].chunks_exact(L::LANES));
            let shares = taps.shares.chunks_exact(L::LANES);
            for (result, ((low, high), share)) in into.iter_mut().zip(pairs.zip(shares)) {
                *result = between(L::load(low), L::load(high), L::load(share));
            }
        }
    }

    /// Makes each of `size` cells of a row from the one that the picker has and the one after that.
    #[inline(always)]
    fn along(&mut self, size: usize, blend: impl Fn(usize, L, L) -> L) {
        let (pitch, shape) =
            (self.shape.pitch::<L>() * L::LANES, self.shape.with(self.shape.lane, size));
        self.reshape(shape);
        self.picker.apply(
            (floats(&self.spare), pitch),
            &mut self.cells[..shape.strides::<L>().1],
            blend,
        );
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
    /// How far the cells are apart. It is 1 or even.
    pub spacing: usize,
}

impl Blend for Parents {
    #[inline(always)]
    fn layers(&self, index: usize) -> [usize; 2] {
        // Counted from the first parent's odd child, two cells lie between each pair of parents.
        let child = index * self.spacing + self.even;
        let (pair, is_second) = (child / 2, child % 2);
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
