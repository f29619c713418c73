//! Cuts tiles into smaller ones.

use std::num::Wrapping;

use noiseloom_kernels::position::{ANCHOR_BITS, Fixed, anchor_of};

use super::Tile;
use crate::lanes::MAX_LANES;

/// The columns of a tile. The grid path keeps 16 bytes for each, per octave.
pub const COLUMNS: u32 = 256;
/// The width of a tile that has slices.
const WIDTH: u32 = 32;

/// The starts and lengths of nearly equal pieces of about `target` samples, in whole vectors.
pub fn pieces(len: u32, target: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    let count = (len.saturating_add(target / 2) / target).max(1);
    let unit = if target >= 2 * MAX_LANES as u32 { MAX_LANES as u32 } else { 1 };
    let size = len.div_ceil(count).next_multiple_of(unit).max(1);
    (0..len).step_by(size as usize).map(move |start| (start, size.min(len - start)))
}

impl Tile {
    /// The part from `start` on that is `len` long along `axis`.
    pub fn slab(mut self, axis: usize, (start, len): (u32, u32)) -> Self {
        self.first[axis] += start;
        self.size[axis] = len;
        self
    }

    /// The width and the slices to aim for, for about `samples` in each row.
    fn column_size(self, samples: u32) -> [u32; 2] {
        let [lanes, _, slices] = self.axes;
        let width = (samples / self.size[slices]).max(WIDTH * samples / COLUMNS);
        [width, (samples / width.min(self.size[lanes])).max(1)]
    }

    /// Visits each column of about `samples` in each row.
    pub fn for_each_column(self, samples: u32, visit: &mut dyn FnMut(Self)) {
        let ([lanes, _, slices], [width, depth]) = (self.axes, self.column_size(samples));
        for slab in self.pieces(slices, depth) {
            slab.pieces(lanes, width).for_each(&mut *visit);
        }
    }

    /// The first of those columns.
    pub fn first_column(mut self, samples: u32) -> Self {
        for (axis, target) in
            [self.axes[0], self.axes[2]].into_iter().zip(self.column_size(samples))
        {
            self.size[axis] = pieces(self.size[axis], target).next().map_or(0, |piece| piece.1);
        }
        self
    }

    /// Cuts along `axis`, into pieces of about `target` samples.
    pub fn pieces(self, axis: usize, target: u32) -> impl Iterator<Item = Self> + Clone {
        pieces(self.size[axis], target).map(move |piece| self.slab(axis, piece))
    }

    /// Cuts where the anchor of noise with this offset changes, because a block that shares its
    /// anchors is much faster. Anchors that change every few samples are not worth it.
    pub fn split_at_anchors(self, offset: Option<[i64; 3]>, visit: &mut dyn FnMut(Self)) {
        const LONGEST_STEP: i64 = 1 << (ANCHOR_BITS + 32 - 4);
        let split = move |tile: Self, axis: usize| {
            let (step, mut start) = (tile.section.step[axis], 0);
            std::iter::from_fn(move || {
                let mut len = Some(tile.size[axis] - start).filter(|&rest| rest > 0)?;
                if let Some(offset) = offset.filter(|_| step <= LONGEST_STEP) {
                    let here = tile
                        .section
                        .coordinate(axis, tile.first[axis] + start)
                        .wrapping_add(offset[axis]);
                    let Wrapping(anchor) = anchor_of(Fixed::splat(here));
                    let edge = (2 * i64::from(anchor) + 1).wrapping_shl(ANCHOR_BITS + 31);
                    len = (edge.wrapping_sub(here) as u64).div_ceil(step as u64).min(len.into())
                        as u32;
                }
                start += len;
                Some(tile.slab(axis, (start - len, len)))
            })
        };
        split(self, 2)
            .flat_map(move |tile| split(tile, 1))
            .flat_map(move |tile| split(tile, 0))
            .for_each(visit);
    }
}
