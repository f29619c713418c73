//! A bit for each sample of a grid, which is set where a density is solid.

use std::collections::TryReserveError;

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::BRICK_SIDE;
use noiseloom_kernels::interval::Interval;

use super::pack::solid_bricks;
use super::pillars::{Classify, PILLAR_SIDE, spans};
use super::plan::CellPlan;
use super::sink::Sink;
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::forecast::Part;
use crate::lanes::Supported;
use crate::plan::Planned;
use crate::threads;

/// The bits in bricks, of which z runs fastest. Sample `x + 4z + 16y` of a brick has that bit.
#[derive(Default)]
pub struct Signs {
    /// The samples along each axis.
    size: [u32; 3],
    bricks: [u32; 3],
    pub masks: Vec<u64>,
}

/// A brick that the surface may pass through.
pub struct Crossed {
    pub index: usize,
    /// Its first sample.
    pub first: [u32; 3],
    /// For each corner `x + 2y + 4z` of a cell, the brick's cells in which that is solid.
    corners: [u64; 8],
    /// Along each axis: the samples that are in the grid, and those whose next one is too.
    inside: [[u64; 2]; 3],
}

/// How far apart the bits of neighbouring samples are, and those of the first layer, by axis.
const STRIDES: [u32; 3] = [1, 16, 4];
const FIRST_LAYERS: [u64; 3] = [0x1111_1111_1111_1111, 0xffff, 0x000f_000f_000f_000f];

/// The samples of a brick's first `count` layers across an axis.
#[inline(always)]
fn layers(axis: usize, count: u32) -> u64 {
    let one = FIRST_LAYERS[axis];
    let two = one | one << STRIDES[axis];
    [0, one, two, two | one << (2 * STRIDES[axis]), u64::MAX][count.min(BRICK_SIDE) as usize]
}

/// The bits of each sample's next along an axis, given those of the next brick.
#[inline(always)]
fn advanced(axis: usize, own: u64, next: u64) -> u64 {
    own >> STRIDES[axis] & layers(axis, 3) | (next & FIRST_LAYERS[axis]) << (3 * STRIDES[axis])
}

impl Crossed {
    /// The samples whose edge along an axis the surface crosses.
    #[inline(always)]
    pub fn edges(&self, axis: usize) -> u64 {
        let inside = |own: usize| self.inside[own][usize::from(own == axis)];
        (self.corners[0] ^ self.corners[1 << axis]) & inside(0) & inside(1) & inside(2)
    }

    /// The cells that have corners of both kinds.
    #[inline(always)]
    pub fn cells(&self) -> u64 {
        let differs = self.corners.iter().fold(0, |all, corner| all | corner ^ self.corners[0]);
        self.inside.iter().fold(differs, |cells, inside| cells & inside[1])
    }

    /// A bit for each solid corner of a cell.
    #[inline(always)]
    pub fn case(&self, bit: u32) -> usize {
        self.corners.iter().rfold(0, |case, corner| case << 1 | (corner >> bit & 1) as usize)
    }
}

impl Signs {
    /// The sample that has a bit in the brick with this first sample.
    #[inline(always)]
    pub fn sample([x, y, z]: [u32; 3], bit: u32) -> [u32; 3] {
        [x + bit % 4, y + bit / 16, z + bit / 4 % 4]
    }

    /// A sample's bit in its brick.
    #[inline(always)]
    pub fn bit([x, y, z]: [u32; 3]) -> u32 {
        x % 4 + z % 4 * 4 + y % 4 * 16
    }

    /// The set bits of a mask, from the lowest.
    #[inline(always)]
    pub fn bits(mut mask: u64) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let lowest = (mask != 0).then(|| mask.trailing_zeros());
            mask &= mask.wrapping_sub(1);
            lowest
        })
    }

    /// The index of a sample's brick.
    #[inline(always)]
    pub fn brick_of(&self, at: [u32; 3]) -> usize {
        brick_of(self.bricks, at)
    }

    #[inline(always)]
    pub fn is_solid(&self, at: [u32; 3]) -> bool {
        self.masks[self.brick_of(at)] >> Self::bit(at) & 1 == 1
    }

    pub fn set(&mut self, at: [u32; 3], is_solid: bool) {
        let (mask, bit) = (&mut self.masks[brick_of(self.bricks, at)], Self::bit(at));
        *mask = *mask & !(1 << bit) | u64::from(is_solid) << bit;
    }

    /// The index of each brick that the cells of one reach into, by corner. Past the end of the grid
    /// the brick stands for its next.
    #[inline(always)]
    pub fn neighbours(&self, index: usize, first: [u32; 3]) -> [usize; 8] {
        let [_, height, depth] = self.bricks.map(|bricks| bricks as usize);
        let step =
            |axis: usize, by| if first[axis] + BRICK_SIDE < self.size[axis] { by } else { 0 };
        let [x, y, z] = [step(0, height * depth), step(1, depth), step(2, 1)];
        let (near, far) = (index, index + z);
        [near, near + x, near + y, near + x + y, far, far + x, far + y, far + x + y]
    }

    /// The brick with this index and first sample, unless it and its neighbours are all alike.
    #[inline(always)]
    pub fn crossed(&self, index: usize, first: [u32; 3]) -> Option<Crossed> {
        let mut corners = [0; 8];
        for (corner, index) in corners.iter_mut().zip(self.neighbours(index, first)) {
            *corner = self.masks[index];
        }
        let like = (corners[0] & 1).wrapping_neg();
        if corners.iter().fold(0, |differs, mask| differs | mask ^ like) == 0 {
            return None;
        }
        for axis in 0..3 {
            for corner in (0..8).filter(|corner| corner >> axis & 1 == 1) {
                corners[corner] = advanced(axis, corners[corner ^ 1 << axis], corners[corner]);
            }
        }
        let left = |axis: usize| self.size[axis] - first[axis];
        let along = |axis: usize| [layers(axis, left(axis)), layers(axis, left(axis) - 1)];
        let inside = [along(0), along(1), along(2)];
        Some(Crossed { index, first, corners, inside })
    }

    /// Visits each brick that is [`crossed`](Self::crossed), in order.
    #[inline(always)]
    pub fn each_crossed<E>(
        &self,
        mut visit: impl FnMut(&Crossed) -> Result<(), E>,
    ) -> Result<(), E> {
        let (along, depth) = (
            |axis: usize| (0..self.bricks[axis]).map(|it| it * BRICK_SIDE),
            self.bricks[2] as usize,
        );
        for x in along(0) {
            for y in along(1) {
                let (index, mut differs) = (self.brick_of([x, y, 0]), 0);
                // Most rows are all air or all solid, as are the rows beside them.
                let like = (self.masks[index] & 1).wrapping_neg();
                for row in &self.neighbours(index, [x, y, 0])[..4] {
                    differs = self.masks[*row..][..depth]
                        .iter()
                        .fold(differs, |all, mask| all | mask ^ like);
                }
                for (index, z) in (index..).zip(along(2)).take_while(|_| differs != 0) {
                    if let Some(brick) = self.crossed(index, [x, y, z]) {
                        visit(&brick)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Overwrites the bits with those of a checked grid, if there is memory for them.
    pub fn compute(
        &mut self,
        cpu: Cpu,
        batch: BatchId,
        program: Planned<'_, CellPlan>,
        grid: &Grid,
    ) -> Result<(), TryReserveError> {
        let bricks = grid.size.map(|samples| samples.div_ceil(BRICK_SIDE));
        let layer = bricks[1] as usize * bricks[2] as usize;
        (self.size, self.bricks) = (grid.size, bricks);
        self.masks.clear();
        self.masks.try_reserve_exact(bricks[0] as usize * layer)?;
        self.masks.resize(bricks[0] as usize * layer, 0);
        let mut rest = &mut self.masks[..];
        let slabs = spans(grid.size[0], PILLAR_SIDE).map(|(x, width)| {
            let masks = rest.split_off_mut(..width.div_ceil(BRICK_SIDE) as usize * layer);
            let grid = grid.part([x, 0, 0], [width, grid.size[1], grid.size[2]]);
            (grid, Slab { bricks, masks: masks.unwrap_or_default() })
        });
        let culling = program.instance.program.skips;
        let fill = |(grid, mut slab): (Grid, Slab<'_>)| {
            Classify { set: cpu.set, batch, program, culling, grid, sink: &mut slab }.run()
        };
        threads::for_each_if(cpu.threads.tasks(program.plan.plan.grid_time(grid)) > 1, slabs, fill);
        Ok(())
    }
}

#[inline(always)]
fn brick_of([_, height, depth]: [u32; 3], at: [u32; 3]) -> usize {
    let along = |axis: usize| (at[axis] / BRICK_SIDE) as usize;
    (along(0) * height as usize + along(1)) * depth as usize + along(2)
}

/// The bricks of a range of x. All start as air.
struct Slab<'a> {
    bricks: [u32; 3],
    masks: &'a mut [u64],
}

impl Sink for Slab<'_> {
    fn class(&self, Interval { low, high }: Interval<f32>) -> Option<u16> {
        (low > 0.0 || high <= 0.0).then_some((low > 0.0).into())
    }

    fn fill(&mut self, Part { first: [x, y, z], size: [width, height, depth] }: Part, class: u16) {
        for x in (x..x + if class == 0 { 0 } else { width }).step_by(BRICK_SIDE as usize) {
            for y in (y..y + height).step_by(BRICK_SIDE as usize) {
                let row = &mut self.masks[brick_of(self.bricks, [x, y, z])..];
                row[..depth.div_ceil(BRICK_SIDE) as usize].fill(u64::MAX);
            }
        }
    }

    fn take(&mut self, set: Supported, parts: &[Part], values: &[f32]) {
        let Self { bricks, masks } = self;
        solid_bricks(set, parts, values, |first, solid| masks[brick_of(*bricks, first)] = solid);
    }
}
