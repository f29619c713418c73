//! Coordinates as values.

use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::position::{Fixed, altitude, coordinate_value};

use crate::block::line::Progression;
use crate::block::{BATCH, Block};
use crate::lanes::{MAX_LANES, Simd, floats, floats_mut, reserve, vectorize};
use crate::registers::{Registers, Repeat};
use crate::tape::Step;

/// The memory for computing coordinates.
pub struct Coordinates<L> {
    /// The values along one axis of a tile.
    line: Vec<L>,
}

impl<L> Default for Coordinates<L> {
    fn default() -> Self {
        Self { line: Vec::new() }
    }
}

impl<L: Simd> Coordinates<L> {
    /// Computes a coordinate step. Only terrain has a `datum`, and it has no lists of points.
    pub fn compute(
        &mut self,
        registers: &mut Registers<L>,
        step: &Step,
        block: &Block<'_, L>,
        axis: usize,
        offset: i64,
        datum: i32,
    ) {
        let (section, first, len) = match block {
            Block::Tile(tile) => (&tile.section, tile.first[axis], tile.size[axis] as usize),
            Block::Bricks(bricks) => (bricks.section, 0, bricks.section.size[axis] as usize),
            Block::Points(len, coordinates) => {
                let into = &mut registers.output(step, Repeat::NEVER)[..len.div_ceil(L::LANES)];
                let [whole, fraction] = &coordinates[axis];
                return vectorize!(L, || {
                    for index in 0..into.len() {
                        let (whole, fraction) = (whole[index].to_bits(), fraction[index].to_bits());
                        into[index] = coordinate_value(Fixed { whole, fraction }.shifted(offset));
                    }
                });
            }
            Block::NearPoints(_) => {
                unreachable!("a program that reads coordinates has exact points")
            }
        };
        let (start, spacing) =
            (section.coordinate(axis, first).wrapping_add(offset), section.step[axis]);
        let line = reserve(&mut self.line, (len + MAX_LANES).div_ceil(L::LANES));
        let by_rows = block.rows_of_batches().filter(|(tile, _)| axis == tile.axes[1]);
        let repeat = by_rows.map_or(Repeat::NEVER, |(_, batches)| Repeat::along_rows(batches));
        let into = registers.output(step, repeat);
        vectorize!(L, || {
            let mut coordinates = Progression::<L>::new(start, spacing);
            for value in line.iter_mut() {
                *value = altitude(coordinates.next(), L::Int::splat(datum));
            }
            for row in 0..if by_rows.is_some() { len } else { 0 } {
                into.as_chunks_mut().0[row] = [L::splat(floats(line)[row]); BATCH];
            }
        });
        if by_rows.is_none() {
            let strides = [0, 1, 2].map(|other| usize::from(other == axis));
            block.lay_out(floats(line), strides, floats_mut(into));
        }
    }
}
