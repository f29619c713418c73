//! Goes down the levels for one box of cells.

use noiseloom_compiler::program::source::{Ladder, MAX_LEVELS};
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::olsen::{self, Level, blur, key, with_bit};

use super::pieces::BoxOutput;
use super::rows::{Blend, Parents, RowLayout, Rows};
use crate::lanes::{Simd, floats, reserve, vectorize};
use crate::scratch::Scratch;

/// A box of one level's cells. It has one cell along the axes that the field lacks.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The lowest indices, before they wrap.
    pub first: [i64; 4],
    /// The number of cells along each axis.
    pub size: [usize; 4],
}

impl Window {
    /// The cells of the level above that these depend on.
    #[inline(always)]
    fn parents(mut self, dimensions: usize) -> Self {
        for axis in 0..dimensions {
            let (first, last) =
                ((self.first[axis] - 1) >> 1, (self.first[axis] + self.size[axis] as i64) >> 1);
            (self.first[axis], self.size[axis]) = (first, (last - first + 1) as usize);
        }
        self
    }
}

/// What the last level is written as.
pub trait Format: Copy {
    type Sample;

    /// Writes one vector.
    fn write<L: Simd>(self, cells: L, into: &mut [Self::Sample]);

    /// Writes as many lanes as `into` holds.
    #[inline(always)]
    fn write_some<L: Simd>(self, cells: L, into: &mut [Self::Sample]) {
        self.write(cells, into)
    }
}

/// The cells as they are, in rows of whole vectors.
#[derive(Clone, Copy)]
struct Cells;

impl Format for Cells {
    type Sample = f32;

    #[inline(always)]
    fn write<L: Simd>(self, cells: L, into: &mut [f32]) {
        cells.store(into);
    }
}

/// The node's values, with this gain.
#[derive(Clone, Copy)]
pub struct Values(pub f32);

impl Format for Values {
    type Sample = f32;

    #[inline(always)]
    fn write<L: Simd>(self, cells: L, into: &mut [f32]) {
        olsen::value(cells, L::splat(self.0)).store(into);
    }

    #[inline(always)]
    fn write_some<L: Simd>(self, cells: L, into: &mut [f32]) {
        olsen::value(cells, L::splat(self.0)).store_some(into);
    }
}

/// The memory of one piece's levels.
pub struct Pyramid<L> {
    pub(super) rows: Rows<L>,
    /// Each axis's share of the hashes of the current level, by their bits.
    keys: [Vec<L>; 4],
}

impl<L> Default for Pyramid<L> {
    fn default() -> Self {
        Self { rows: Rows::default(), keys: Default::default() }
    }
}

impl<L: Simd> Scratch for Pyramid<L> {}

impl<L: Simd> Pyramid<L> {
    /// Leaves `rows` with a window of the last of `levels`, or with the mean if there are none.
    pub(super) fn descend(
        &mut self,
        ladder: &Ladder,
        levels: &[Level<f32>],
        window: Window,
        lane: usize,
    ) {
        let mut windows = [window; MAX_LEVELS + 1];
        for level in (0..levels.len()).rev() {
            windows[level] = windows[level + 1].parents(ladder.dimensions);
        }
        vectorize!(L, || {
            self.rows.flatten(RowLayout { size: windows[0].size, lane });
            for (level, window) in levels.iter().zip(&windows[1..]) {
                let last = self.start_level(ladder, level, window, [1; 4]);
                let (from, into) = self.rows.reshape(last.shape);
                let (strides, width) =
                    (last.shape.strides::<L>().0, last.shape.pitch::<L>() * L::LANES);
                let samples = bytemuck::cast_slice_mut(into);
                let into = BoxOutput { samples, strides: strides.map(|stride| stride * L::LANES) };
                last.run(from, &self.keys, Cells, into, width);
            }
        },);
    }

    /// Writes a window of the last of `levels`, of which there is at least one. Its cells are
    /// `spacing` apart, which along each axis is 1 or even.
    pub(super) fn write<F: Format>(
        &mut self,
        ladder: &Ladder,
        levels: &[Level<f32>],
        (window, spacing): (Window, [usize; 4]),
        lane: usize,
        format: F,
        into: BoxOutput<'_, F::Sample>,
    ) {
        let (level, above) = levels.split_last().expect("the caller has a level");
        let size = std::array::from_fn(|axis| (window.size[axis] - 1) * spacing[axis] + 1);
        self.descend(ladder, above, Window { size, ..window }.parents(ladder.dimensions), lane);
        vectorize!(L, || {
            let last = self.start_level(ladder, level, &window, spacing);
            last.run(&self.rows.cells, &self.keys, format, into, window.size[lane]);
        },);
    }

    /// Does all of a level's work but its last pass.
    fn start_level(
        &mut self,
        ladder: &Ladder,
        level: &Level<f32>,
        window: &Window,
        spacing: [usize; 4],
    ) -> LastPass {
        vectorize!(L, || {
            let (lane, last_axis, mut parents) =
                (self.rows.shape.lane, ladder.dimensions - 1, None);
            for axis in 0..4 {
                let keys = reserve(&mut self.keys[axis], window.size[axis].div_ceil(L::LANES));
                if axis > last_axis {
                    keys[0] = L::splat(0.0);
                    continue;
                }
                fill_keys(keys, window.first[axis], spacing[axis], level, axis);
                let own = Parents {
                    even: usize::from(window.first[axis] & 1 == 0),
                    spacing: spacing[axis],
                };
                if axis == last_axis && axis != lane {
                    parents = Some((axis, own));
                } else {
                    self.rows.double(axis, window.size[axis], own);
                }
            }
            let (shape, strides) =
                (RowLayout { size: window.size, lane }, self.rows.shape.strides::<L>().0);
            LastPass { shape, strides, parents, half_worth: level.half_worth }
        })
    }
}

/// The keys of the cells from `first` on, `spacing` apart.
#[inline(always)]
fn fill_keys<L: Simd>(keys: &mut [L], first: i64, spacing: usize, level: &Level<f32>, axis: usize) {
    let period = i64::from(level.last[axis].0 as u32) + 1;
    let mut start =
        if period & (period - 1) == 0 { first & (period - 1) } else { first.rem_euclid(period) };
    let mut indices: &mut [u32] = bytemuck::cast_slice_mut(keys);
    while !indices.is_empty() {
        let (run, before_wrap) =
            (std::mem::take(&mut indices), ((period - start) as u64).div_ceil(spacing as u64));
        let (run, rest) = run.split_at_mut(before_wrap.min(run.len() as u64) as usize);
        for (offset, index) in run.iter_mut().enumerate() {
            *index = start as u32 + (offset * spacing) as u32;
        }
        if !rest.is_empty() {
            (indices, start) = (rest, (start + (run.len() * spacing) as i64) % period);
        }
    }
    let salt = L::Int::splat(level.salts[axis].0);
    for index in keys {
        *index = L::from_bits(key(index.to_bits(), salt));
    }
}

/// Doubles along the last axis, adds the bits and writes, so that a level at its full size passes
/// through the cache only once.
struct LastPass {
    shape: RowLayout,
    /// The strides of the array that it reads.
    strides: [usize; 4],
    /// The axis that is left to double. Along the lanes that has been done.
    parents: Option<(usize, Parents)>,
    half_worth: f32,
}

impl LastPass {
    /// Writes `width` samples of each row.
    #[inline(always)]
    fn run<L: Simd, F: Format>(
        &self,
        from: &[L],
        keys: &[Vec<L>; 4],
        format: F,
        into: BoxOutput<'_, F::Sample>,
        width: usize,
    ) {
        let Self { shape, mut strides, parents, half_worth } = *self;
        let (axis, parents, layer) = match parents {
            Some((axis, parents)) => (axis, parents, std::mem::take(&mut strides[axis])),
            None => (0, Parents { even: 0, spacing: 1 }, 0),
        };
        let ([a, b, c], pitch, half_worth) =
            (shape.row_axes(), shape.pitch::<L>(), L::splat(half_worth));
        let lane_keys = &keys[shape.lane][..pitch];
        for (k, key_c) in floats(&keys[c])[..shape.size[c]].iter().enumerate() {
            for (j, key_b) in floats(&keys[b])[..shape.size[b]].iter().enumerate() {
                let (key, outer) =
                    (key_b.to_bits() ^ key_c.to_bits(), if axis == c { k } else { j });
                let from = &from[j * strides[b] + k * strides[c]..];
                let samples = &mut into.samples[j * into.strides[b] + k * into.strides[c]..];
                for (i, key_a) in floats(&keys[a])[..shape.size[a]].iter().enumerate() {
                    let [near, far] = parents.layers(if axis == a { i } else { outer });
                    let near = &from[i * strides[a] + near * layer..][..pitch];
                    let far = &from[i * strides[a] + far * layer..][..pitch];
                    let key = L::Int::splat((key ^ key_a.to_bits()) as i32);
                    let mut vectors =
                        samples[i * into.strides[a]..][..width].chunks_exact_mut(L::LANES);
                    for (into, ((&near, &far), own)) in
                        (&mut vectors).zip(near.iter().zip(far).zip(lane_keys))
                    {
                        format.write(
                            with_bit(blur(near, far), key ^ own.to_bits(), half_worth),
                            into,
                        );
                    }
                    if width < pitch * L::LANES {
                        let (last, rest) = (pitch - 1, vectors.into_remainder());
                        let keys = key ^ lane_keys[last].to_bits();
                        format.write_some(
                            with_bit(blur(near[last], far[last]), keys, half_worth),
                            rest,
                        );
                    }
                }
            }
        }
    }
}

#[cfg(test)]
impl<L> Pyramid<L> {
    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        let buffers = self.keys.iter().chain([&self.rows.cells, &self.rows.spare]);
        buffers.map(|buffer| buffer.capacity() * size_of::<L>()).sum()
    }
}
