//! A block's coordinates along one axis, split into anchors and remainders.

use std::num::Wrapping;

use noiseloom_compiler::program::field::Map;
use noiseloom_compiler::request::bricks::BRICK_SIDE;
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::position::{Fixed, anchor_of, remainder_of};

use crate::block::line::Line;
use crate::block::{Block, Bricks, Tile};
use crate::lanes::{MAX_LANES, Simd, floats, floats_mut, reserve, vectorize};
use crate::registers::Input;

/// One coordinate of every sample of a block.
pub struct AxisLanes<L> {
    held: Held,
    line: Line<L>,
    pub remainders: Vec<L>,
    /// The anchor of every sample, if they share one. Otherwise `anchors` has each.
    pub shared_anchor: Option<Wrapping<i32>>,
    pub anchors: Vec<L>,
}

#[derive(Clone, Copy, PartialEq)]
enum Held {
    Nothing,
    /// The line, in a tile of this shape and these axes. The next tile often has the same.
    Tile([usize; 3], [usize; 3]),
    /// The current block's coordinates, with this offset and period.
    AsRead(i64, i64),
}

impl<L> Default for AxisLanes<L> {
    fn default() -> Self {
        Self {
            held: Held::Nothing,
            line: Line::default(),
            remainders: Vec::new(),
            shared_anchor: None,
            anchors: Vec::new(),
        }
    }
}

impl<L: Simd> AxisLanes<L> {
    pub fn forget_unless_tile(&mut self) {
        if let Held::AsRead(..) = self.held {
            self.held = Held::Nothing;
        }
    }

    /// Room for the remainders of a [`Block::NearPoints`].
    pub fn near(&mut self, len: usize) -> &mut [f32] {
        (self.held, self.shared_anchor) = (Held::Nothing, Some(Wrapping(0)));
        floats_mut(reserve(&mut self.remainders, (len + MAX_LANES).div_ceil(L::LANES)))
    }

    /// Holds these anchors, with no remainders.
    pub fn set_anchors(&mut self, given: Input<'_, L>, vectors: usize) {
        (self.held, self.shared_anchor) = (Held::Nothing, None);
        let anchors = &mut reserve(&mut self.anchors, vectors + 1)[..vectors];
        floats_mut(reserve(&mut self.remainders, vectors)).fill(0.0);
        vectorize!(L, || {
            for (vector, anchor) in anchors.iter_mut().enumerate() {
                *anchor = L::from_bits(given.get(vector).to_int());
            }
        },);
    }

    /// Holds the block's coordinates along `axis`, as `map` reads them.
    pub fn set(&mut self, block: &Block<'_, L>, axis: usize, map: &Map) {
        let as_read = Held::AsRead(map.offset[axis], map.period[axis]);
        let (held, mut stale) = match block {
            Block::Tile(Tile { section, first, size, axes }) => (
                Held::Tile(size.map(|size| size as usize), *axes),
                self.line.set(section, axis, first[axis], size[axis], map),
            ),
            Block::Bricks(Bricks { section, .. }) => {
                self.line.set(section, axis, 0, section.size[axis], map);
                (as_read, false)
            }
            Block::Points(..) => (as_read, false),
            Block::NearPoints(_) => return,
        };
        stale |= std::mem::replace(&mut self.held, held) != held;
        if !stale {
            return;
        }

        let vectors = (block.len() + MAX_LANES).div_ceil(L::LANES);
        let (anchors, remainders) =
            (reserve(&mut self.anchors, vectors), reserve(&mut self.remainders, vectors));
        let (first, last) = match block {
            Block::Points(len, coordinates) => {
                self.shared_anchor =
                    split_points(&coordinates[axis], *len, (map, axis), anchors, remainders);
                return;
            }
            Block::NearPoints(_) => return,
            Block::Tile(tile) => (0, tile.size[axis] - 1),
            Block::Bricks(bricks) => {
                bricks.firsts.iter().fold((u32::MAX, 0), |(low, high), first| {
                    (low.min(first[axis]), high.max(first[axis] + BRICK_SIDE - 1))
                })
            }
        };
        let strides = [0, 1, 2].map(|other| usize::from(other == axis));
        self.shared_anchor = self.line.shared_anchor(first as usize, last as usize).map(Wrapping);
        block.lay_out(floats(&self.line.remainders), strides, floats_mut(remainders));
        if self.shared_anchor.is_none() {
            block.lay_out(floats(&self.line.anchors), strides, floats_mut(anchors));
        }
    }
}

/// Splits a list's coordinates, whose last vector is padded with its last point. Returns their
/// anchor if they share one.
fn split_points<L: Simd>(
    [whole, fraction]: &[Vec<L>; 2],
    len: usize,
    (map, axis): (&Map, usize),
    anchors: &mut [L],
    remainders: &mut [L],
) -> Option<Wrapping<i32>> {
    let vectors = len.div_ceil(L::LANES);
    vectorize!(L, || {
        let (mut all, mut any) = (L::Int::splat(-1), L::Int::splat(0));
        for index in 0..vectors {
            let fixed = map.read::<L>(
                axis,
                Fixed { whole: whole[index].to_bits(), fraction: fraction[index].to_bits() },
            );
            let anchor = anchor_of(fixed);
            (anchors[index], remainders[index]) = (L::from_bits(anchor), remainder_of(fixed));
            (all, any) = (all & anchor, any | anchor);
        }
        let first = floats(anchors)[0].to_bits() as i32;
        let differences = (all ^ L::Int::splat(first)) | (any ^ L::Int::splat(first));
        let zero = L::Int::splat(0);
        (L::bitmask(differences.less(zero) | zero.less(differences)) == 0)
            .then_some(Wrapping(first))
    },)
}
