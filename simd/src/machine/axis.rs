//! A block's coordinates along one axis, split into anchors and remainders.

use std::num::Wrapping;

use noiseloom_compiler::bricks::BRICK_SIDE;
use noiseloom_compiler::kernel::position::{Fixed, anchor_of, remainder_of};
use noiseloom_compiler::lanes::Int;

use super::{Block, Bricks, Tile};
use crate::lanes::{MAX_LANES, Simd, fixed_lanes, floats, floats_mut, reserve};

/// Evenly spaced coordinates, split into anchors and remainders.
pub struct Line<L> {
    /// The first coordinate, the step and the count.
    key: (i64, i64, usize),
    pub anchors: Vec<L>,
    pub remainders: Vec<L>,
}

impl<L> Default for Line<L> {
    fn default() -> Self {
        Self { key: (0, 0, 0), anchors: Vec::new(), remainders: Vec::new() }
    }
}

impl<L: Simd> Line<L> {
    /// Holds `count` coordinates from here on, with slack. Returns whether they are new.
    pub fn set(&mut self, start: i64, step: i64, count: usize) -> bool {
        if std::mem::replace(&mut self.key, (start, step, count)) == self.key {
            return false;
        }
        let vectors = (count + MAX_LANES).div_ceil(L::LANES);
        let (anchors, remainders) =
            (reserve(&mut self.anchors, vectors), reserve(&mut self.remainders, vectors));
        L::vectorize(
            #[inline(always)]
            || {
                let mut fixed = fixed_lanes::<L>(&std::array::from_fn(|lane| {
                    start.wrapping_add(step.wrapping_mul(lane as i64))
                }));
                for (anchor, remainder) in anchors.iter_mut().zip(remainders) {
                    (*anchor, *remainder) = (L::from_bits(anchor_of(fixed)), remainder_of(fixed));
                    fixed = fixed.plus(Fixed::splat(step.wrapping_mul(L::LANES as i64)));
                }
            },
        );
        true
    }

    /// Whether every anchor is 0.
    #[inline(always)]
    pub fn is_at_origin(&self) -> bool {
        self.anchor(0) == 0 && self.anchor(self.key.2 - 1) == 0
    }

    #[inline(always)]
    fn anchor(&self, index: usize) -> i32 {
        floats(&self.anchors)[index].to_bits() as i32
    }
}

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
    /// The current block's coordinates, plus this offset.
    Offset(i64),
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
        if let Held::Offset(_) = self.held {
            self.held = Held::Nothing;
        }
    }

    /// Room for the remainders of a [`Block::NearPoints`].
    pub fn near(&mut self, len: usize) -> &mut [f32] {
        (self.held, self.shared_anchor) = (Held::Nothing, Some(Wrapping(0)));
        floats_mut(reserve(&mut self.remainders, (len + MAX_LANES).div_ceil(L::LANES)))
    }

    /// Holds the block's coordinates along `axis`, plus `offset`.
    pub fn set(&mut self, block: &Block<'_, L>, axis: usize, offset: i64) {
        let (held, mut stale) = match block {
            Block::Tile(Tile { section, first, size, axes }) => {
                let start = section.coordinate(axis, first[axis]).wrapping_add(offset);
                (
                    Held::Tile(size.map(|size| size as usize), *axes),
                    self.line.set(start, section.step[axis], size[axis] as usize),
                )
            }
            Block::Bricks(Bricks { section, .. }) => {
                self.line.set(
                    section.origin[axis].wrapping_add(offset),
                    section.step[axis],
                    section.size[axis] as usize,
                );
                (Held::Offset(offset), false)
            }
            Block::Points(..) => (Held::Offset(offset), false),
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
                    split_points(&coordinates[axis], *len, offset, anchors, remainders);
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
        let anchor = self.line.anchor(first as usize);
        self.shared_anchor =
            (anchor == self.line.anchor(last as usize)).then_some(Wrapping(anchor));
        block.lay_out(floats(&self.line.remainders), strides, floats_mut(remainders));
        if self.shared_anchor.is_none() {
            block.lay_out(floats(&self.line.anchors), strides, floats_mut(anchors));
        }
    }

    /// The anchors of one vector of the block.
    #[inline(always)]
    pub fn anchor(&self, vector: usize) -> L::Int {
        match self.shared_anchor {
            Some(anchor) => L::Int::splat(anchor.0),
            None => self.anchors[vector].to_bits(),
        }
    }
}

/// Splits a list's coordinates, whose last vector is padded with its last point. Returns their
/// anchor if they share one.
fn split_points<L: Simd>(
    [whole, fraction]: &[Vec<L>; 2],
    len: usize,
    offset: i64,
    anchors: &mut [L],
    remainders: &mut [L],
) -> Option<Wrapping<i32>> {
    let vectors = len.div_ceil(L::LANES);
    L::vectorize(
        #[inline(always)]
        || {
            let (mut all, mut any) = (L::Int::splat(-1), L::Int::splat(0));
            for index in 0..vectors {
                let fixed =
                    Fixed { whole: whole[index].to_bits(), fraction: fraction[index].to_bits() }
                        .shifted(offset);
                let anchor = anchor_of(fixed);
                (anchors[index], remainders[index]) = (L::from_bits(anchor), remainder_of(fixed));
                (all, any) = (all & anchor, any | anchor);
            }
            let first = floats(anchors)[0].to_bits() as i32;
            let differences = (all ^ L::Int::splat(first)) | (any ^ L::Int::splat(first));
            let zero = L::Int::splat(0);
            (L::bitmask(differences.less(zero) | zero.less(differences)) == 0)
                .then_some(Wrapping(first))
        },
    )
}
