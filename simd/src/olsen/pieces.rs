//! Cuts a box of up to four axes into pieces of bounded memory.

use crate::lanes::MAX_LANES;

/// The most cells of a piece, with its margins. The levels above it then fit in L2.
const CELLS: usize = 160 << 10;
/// How much longer a piece may be along the lanes, where a row has a cost of its own.
const ROW_ASPECT: usize = 8;

/// Some of a box's samples.
#[derive(Clone, Copy)]
pub struct Piece {
    pub first: [usize; 4],
    pub size: [usize; 4],
}

/// The axis along which lanes run in an array of this size, x fastest: its samples are adjacent.
pub fn lane_axis(size: [usize; 4]) -> usize {
    size.iter().position(|&size| size > 1).unwrap_or(0)
}

impl Piece {
    /// Visits the parts of the piece. `cells` gives the memory that a size takes along each axis.
    pub fn for_each_part(
        self,
        lane: usize,
        cells: &impl Fn([usize; 4]) -> [usize; 4],
        visit: &mut impl FnMut(Self),
    ) {
        let mut extent = cells(self.size);
        extent[lane] = extent[lane].next_multiple_of(MAX_LANES);
        let length = |&axis: &usize| extent[axis] / if axis == lane { ROW_ASPECT } else { 1 };
        let longest = (0..4).filter(|&axis| self.size[axis] > 1).max_by_key(length);
        let (Some(axis), CELLS..) = (longest, extent.into_iter().fold(1, usize::saturating_mul))
        else {
            return visit(self);
        };
        let unit = if self.size[axis] >= 2 * MAX_LANES { MAX_LANES } else { 1 };
        let (half, mut low, mut high) = ((self.size[axis] / 2).next_multiple_of(unit), self, self);
        (low.size[axis], high.size[axis]) = (half, self.size[axis] - half);
        high.first[axis] += half;
        low.for_each_part(lane, cells, visit);
        high.for_each_part(lane, cells, visit);
    }
}

/// The cells that a box needs, counting the margin that the level above has.
pub fn with_margins(size: [usize; 4], dimensions: usize) -> [usize; 4] {
    std::array::from_fn(|axis| if axis < dimensions { size[axis].saturating_add(2) } else { 1 })
}

/// Where the samples of a box go.
pub struct BoxOutput<'a, T> {
    /// Starts at the box's first sample.
    pub samples: &'a mut [T],
    /// It is 1 along the lanes.
    pub strides: [usize; 4],
}

impl<'a, T> BoxOutput<'a, T> {
    /// An array of this size, x fastest.
    pub fn packed(samples: &'a mut [T], [x, y, z, _]: [usize; 4]) -> Self {
        Self { samples, strides: [1, x, x * y, x * y * z] }
    }

    /// The part that starts at sample `first`.
    pub fn at(&mut self, first: [usize; 4]) -> BoxOutput<'_, T> {
        let offset: usize = first.iter().zip(self.strides).map(|(at, stride)| at * stride).sum();
        BoxOutput { samples: &mut self.samples[offset..], strides: self.strides }
    }
}
