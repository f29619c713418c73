//! Writes the indices of a chunk's triangles.

use std::collections::TryReserveError;

use noiseloom_kernels::surface::cube::{CASES, Triangles, edge};

use super::edges::Edges;
use super::seams::Border;
use crate::block::BRICK_CELLS;
use crate::compaction::Signs;
use crate::lanes::Supported;

/// For each cell of a brick and each of its edges: the corner of the bricks in which the edge starts,
/// and the bit of its first sample there.
static STARTS: [[[u8; 2]; 16]; BRICK_CELLS] = {
    let (mut starts, mut index) = ([[[0; 2]; 16]; BRICK_CELLS], 0);
    while index < 12 * BRICK_CELLS {
        let (cell, [dx, dy, dz]) = (index as u32 / 12, edge(index % 12).1);
        let [x, y, z] = [cell % 4 + dx, cell / 16 + dy, cell / 4 % 4 + dz];
        let (brick, bit) = (x / 4 + y / 4 * 2 + z / 4 * 4, x % 4 + z % 4 * 4 + y % 4 * 16);
        starts[index / 12][index % 12] = [brick as u8, bit as u8];
        index += 1;
    }
    starts
};

pub fn write(
    set: Supported,
    signs: &Signs,
    border: &Border,
    edges: &Edges,
    indices: &mut Vec<u32>,
) -> Result<(), TryReserveError> {
    const MOST_OF_BRICK: usize = BRICK_CELLS * Triangles::MOST;
    // A closed surface has twice as many triangles as vertices, and four more for each handle.
    indices.try_reserve_exact(edges.count * 6)?;
    let (cases, mut own) = (&*CASES, [[0; 3]; MOST_OF_BRICK]);
    set.vectorize(
        #[inline(always)]
        || {
            for brick in &edges.bricks {
                let index = signs.brick_of(brick.first);
                let Some(crossed) = signs.crossed(index, brick.first) else { continue };
                let around = signs.neighbours(index, brick.first).map(|index| edges.brick(index));
                let (is_near_seam, mut count) = (border.is_near(brick.first), 0);
                for cell in Signs::bits(crossed.cells()) {
                    for triangle in cases[crossed.case(cell)].iter() {
                        for (index, number) in own[count].iter_mut().zip(triangle) {
                            let [corner, bit] = STARTS[cell as usize % 64][number];
                            *index = match is_near_seam {
                                true => at_seam(signs, border, edges, (brick.first, cell), number),
                                false => around[corner as usize % 8].vertex(bit.into(), number / 4),
                            };
                        }
                        // One that has borrowed its own vertex has no area.
                        let [a, b, c] = own[count];
                        count += usize::from(a != b && b != c && c != a);
                    }
                }
                if indices.capacity() - indices.len() < 3 * count {
                    indices.try_reserve_exact(3 * count + indices.len() / 8)?;
                }
                indices.extend_from_slice(own[..count].as_flattened());
            }
            Ok(())
        },
    )
}

/// The vertex on the edge with this number of a brick's cell.
#[inline(never)]
fn at_seam(
    signs: &Signs,
    border: &Border,
    edges: &Edges,
    (first, cell): ([u32; 3], u32),
    number: usize,
) -> u32 {
    let ((axis, corner), cell) = (edge(number), Signs::sample(first, cell));
    let (start, axis) = border.owner(signs, [0, 1, 2].map(|own| cell[own] + corner[own]), axis);
    edges.brick(signs.brick_of(start)).vertex(Signs::bit(start), axis)
}
