//! The three kinds of block, and how each lays its samples out in a register.

mod cut;
pub mod line;
pub mod prefetch;
mod runs;

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::BRICK_SIDE;
use noiseloom_graph::Axes;

use crate::lanes::{Simd, vectorize};
pub use cut::{COLUMNS, pieces};
use runs::{copy_exact, copy_over, fill_exact, fill_over};

pub const BRICK_CELLS: usize = BRICK_SIDE.pow(3) as usize;

/// The vectors that arithmetic takes at a time. Registers have room for a whole number of these.
pub const BATCH: usize = 8;

/// The samples that a tape runs over at once.
pub enum Block<'a, L> {
    Tile(Tile),
    /// This many points, with the whole parts and fractions of their coordinates.
    Points(usize, &'a [[Vec<L>; 2]; 3]),
    /// This many points whose anchors are 0, and whose remainders the machine has been given.
    NearPoints(usize),
    Bricks(Bricks<'a>),
}

/// A box of samples in a section of a grid.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    /// The part of the grid that the stages' buffers cover.
    pub section: Grid,
    /// The first sample in the section, and the size, along the world's axes.
    pub first: [u32; 3],
    pub size: [u32; 3],
    /// The world axes along which lanes, rows and slices run. In a register lanes run fastest and
    /// rows slowest, with no padding, so that an odd width wastes nothing.
    pub axes: [usize; 3],
}

/// Bricks of a section, given by their first samples. In each, x runs fastest and y slowest.
#[derive(Clone, Copy)]
pub struct Bricks<'a> {
    pub section: &'a Grid,
    pub firsts: &'a [[u32; 3]],
}

/// Where a tile's samples go. Those along the lane axis are adjacent.
pub struct Destination<'a> {
    /// Starts at the tile's first sample.
    pub samples: &'a mut [f32],
    pub row_stride: usize,
    pub slice_stride: usize,
}

/// The strides of an array with `size` samples along each of `axes`, x fastest; 0 along the others.
#[inline]
pub fn strides(size: [u32; 3], axes: Axes) -> [usize; 3] {
    let (mut strides, mut stride) = ([0; 3], 1);
    for axis in axes.iter() {
        strides[axis] = stride;
        stride *= size[axis] as usize;
    }
    strides
}

#[inline(always)]
fn offset(index: [u32; 3], strides: [usize; 3]) -> usize {
    index[0] as usize * strides[0] + index[1] as usize * strides[1] + index[2] as usize * strides[2]
}

impl Tile {
    /// The width, the rows and the slices.
    #[inline(always)]
    pub fn shape(&self) -> [usize; 3] {
        let [lanes, rows, slices] = self.axes;
        [self.size[lanes] as usize, self.size[rows] as usize, self.size[slices] as usize]
    }

    /// The tile's place in an array of `size` samples along `axes`, where its section starts at `section`.
    pub fn place<'a>(
        &self,
        array: &'a mut [f32],
        size: [u32; 3],
        axes: Axes,
        section: [u32; 3],
    ) -> Destination<'a> {
        let strides = strides(size, axes);
        let samples = &mut array[offset(section, strides) + offset(self.first, strides)..];
        Destination {
            samples,
            row_stride: strides[self.axes[1]],
            slice_stride: strides[self.axes[2]],
        }
    }

    /// Whether the samples follow each other in `into` as they do in a register.
    pub fn is_one_run(&self, into: &Destination<'_>) -> bool {
        let [width, rows, slices] = self.shape();
        (slices == 1 || into.slice_stride == width)
            && (rows == 1 || into.row_stride == width * slices)
    }

    pub fn first_row(mut self) -> Self {
        self.size[self.axes[1]] = 1;
        self
    }

    pub fn in_register<'a>(&self, samples: &'a mut [f32]) -> Destination<'a> {
        let [width, _, slices] = self.shape();
        Destination { samples, row_stride: width * slices, slice_stride: width }
    }

    pub fn scatter<L: Simd>(&self, register: &[f32], into: Destination<'_>) {
        let [width, rows, slices] = self.shape();
        // Where slices follow each other in the destination too, a whole row is one run.
        let (width, rows, slices) = match into.slice_stride == width {
            _ if self.is_one_run(&into) => (width * rows * slices, 1, 1),
            true => (width * slices, rows, 1),
            false => (width, rows, slices),
        };
        vectorize!(L, || {
            for slice in 0..slices {
                for row in 0..rows {
                    let run = &mut into.samples
                        [row * into.row_stride + slice * into.slice_stride..][..width];
                    copy_exact::<L>(&register[(row * slices + slice) * width..], run);
                }
            }
        },);
    }

    pub fn fill<L: Simd>(&self, value: f32, into: Destination<'_>) {
        let [width, rows, slices] = self.shape();
        vectorize!(L, || {
            for slice in 0..slices {
                let first = slice * into.slice_stride;
                if into.row_stride == width {
                    fill_exact::<L>(value, &mut into.samples[first..][..width * rows]);
                    continue;
                }
                for row in 0..rows {
                    fill_exact::<L>(
                        value,
                        &mut into.samples[first + row * into.row_stride..][..width],
                    );
                }
            }
        });
    }

    /// Lays out `from`, which starts at the tile's first sample and has these strides.
    #[inline(always)]
    fn gather<L: Simd>(&self, from: &[f32], strides: [usize; 3], into: &mut [f32]) {
        let ([width, rows, slices], [lane_axis, row_axis, slice_axis]) = (self.shape(), self.axes);
        // Where nothing changes from slice to slice, a whole row is one run.
        let (width, slices) = if strides[lane_axis] + strides[slice_axis] == 0 {
            (width * slices, 1)
        } else {
            (width, slices)
        };
        for row in 0..rows {
            for slice in 0..slices {
                let from = &from[row * strides[row_axis] + slice * strides[slice_axis]..];
                let into = &mut into[(row * slices + slice) * width..];
                match strides[lane_axis] {
                    0 => fill_over::<L>(from[0], into, width),
                    _ => copy_over::<L>(from, into, width),
                }
            }
        }
    }
}

impl Bricks<'_> {
    /// Lays out `from`, which covers the section with these strides.
    #[inline(always)]
    fn gather(&self, from: &[f32], strides: [usize; 3], into: &mut [f32]) {
        for (&first, brick) in self.firsts.iter().zip(into.as_chunks_mut::<BRICK_CELLS>().0) {
            let from = &from[offset(first, strides)..];
            let layers = brick.as_chunks_mut::<16>().0;
            for y in 0..4 {
                if y > 0 && strides[1] == 0 {
                    layers[y] = layers[0];
                } else if strides[0] + strides[2] == 0 {
                    layers[y] = [from[y * strides[1]]; 16];
                } else {
                    let mut layer = [[0.0; 4]; 4];
                    for (z, run) in layer.iter_mut().enumerate() {
                        let from = &from[y * strides[1] + z * strides[2]..];
                        if strides[0] == 0 {
                            *run = [from[0]; 4]
                        } else {
                            run.copy_from_slice(&from[..4])
                        }
                    }
                    layers[y] = bytemuck::cast(layer);
                }
            }
        }
    }
}

impl<L: Simd> Block<'_, L> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        match self {
            Self::Tile(tile) => tile.shape().iter().product(),
            Self::Points(len, _) | Self::NearPoints(len) => *len,
            Self::Bricks(bricks) => bricks.firsts.len() * BRICK_CELLS,
        }
    }

    #[inline(always)]
    pub fn vectors(&self) -> usize {
        self.len().div_ceil(L::LANES)
    }

    #[inline(always)]
    pub fn batches(&self) -> usize {
        self.len().div_ceil(BATCH * L::LANES)
    }

    /// The tile and the batches of each of its rows, if that is a power of two.
    #[inline(always)]
    pub fn rows_of_batches(&self) -> Option<(&Tile, usize)> {
        let Self::Tile(tile) = self else { return None };
        let [width, _, slices] = tile.shape();
        let batches = width * slices / (BATCH * L::LANES);
        ((width * slices).is_power_of_two() && batches > 0).then_some((tile, batches))
    }

    /// Lays out a stage's buffer over `axes`.
    pub fn gather(&self, buffer: &[f32], axes: Axes, into: &mut [f32]) {
        match self {
            Self::Tile(Tile { section, first, .. }) => {
                let strides = strides(section.size, axes);
                self.lay_out(&buffer[offset(*first, strides)..], strides, into);
            }
            Self::Bricks(bricks) => self.lay_out(buffer, strides(bricks.section.size, axes), into),
            Self::Points(..) | Self::NearPoints(_) => {}
        }
    }

    /// Lays out `from`, which has these strides along the world's axes.
    pub fn lay_out(&self, from: &[f32], strides: [usize; 3], into: &mut [f32]) {
        vectorize!(L, || match self {
            Self::Tile(tile) => tile.gather::<L>(from, strides, into),
            Self::Bricks(bricks) => bricks.gather(from, strides, into),
            // A list has one stage and no regular axis, so it has nothing to lay out.
            Self::Points(..) | Self::NearPoints(_) => {}
        },);
    }
}
