//! The corners of an interpolation's cells that a grid needs.
//!
//! The corners are a grid of their own, whose cells along each axis are listed. So a grid that is
//! coarser than the cells, or lies on their corners, needs no corner that it does not read.

use std::num::Wrapping;

use noiseloom_kernels::place::anchor_and_cell;
use noiseloom_kernels::position::Fixed;

use super::Grid;
use crate::program::query::Subject;
use crate::program::source::SourceKind;
use crate::program::{InterpolatedAxis, Program};

/// A grid's samples along one axis of an interpolation.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The index of the cell whose low side each corner is.
    pub corners: Vec<i32>,
    /// For each sample, the place of its low corner among those. The next is its high corner, unless
    /// its fraction is 0.
    pub lows: Vec<u32>,
    /// How far each sample is into its cell.
    pub fractions: Vec<f32>,
}

impl Line {
    /// Each corner's anchor, for part 0, or its cell.
    pub fn corner_parts(&self, part: usize) -> impl Iterator<Item = f32> {
        self.corners.iter().map(move |&corner| anchor_and_cell::<f32>(Wrapping(corner))[part])
    }

    /// Overwrites this with the line of a checked grid, reusing its memory.
    pub fn set(&mut self, program: &Program, axis: &InterpolatedAxis, grid: &Grid) {
        let subject = program.code.instructions[axis.fraction.index()].subject();
        let Some(Subject::Source(source)) = subject else { unreachable!("a fraction is a source") };
        let source = &program.code.sources[source];
        let SourceKind::Place(_, margin) = source.kind else {
            unreachable!("a fraction is a place")
        };
        self.corners.clear();
        self.lows.clear();
        self.fractions.clear();
        for index in 0..grid.size[axis.world] {
            let position = Fixed::<Wrapping<i32>>::splat(grid.coordinate(axis.world, index));
            let (anchors, local) = source.map.locate([position; 3], [0.0f32; 3]);
            let (Wrapping(cell), fraction) = margin.split(source.site(&anchors, &local).at[0]);
            let (next, known) = (cell.wrapping_add(1), self.corners.len());
            let low = match self.corners[..] {
                [.., low, high] if [low, high] == [cell, next] => known - 2,
                [.., low] if low == cell => known - 1,
                _ => known,
            };
            self.corners.extend(Some(cell).filter(|_| low == known));
            self.corners
                .extend(Some(next).filter(|_| fraction > 0.0 && low + 1 == self.corners.len()));
            self.lows.push(low as u32);
            self.fractions.push(fraction);
        }
    }
}
