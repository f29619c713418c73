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
    // A closed surface has twice as many triangles as vertices, and four more for each handle.
    indices.try_reserve_exact(edges.count * 6)?;
    let (cases, mut own) = (&*CASES, Vec::with_capacity(BRICK_CELLS * Triangles::MOST));
    set.vectorize(
        #[inline(always)]
        || {
            for brick in &edges.bricks {
                let index = signs.brick_of(brick.first);
                let Some(crossed) = signs.crossed(index, brick.first) else { continue };
                let mut around = [brick; 8];
                for (own, index) in around.iter_mut().zip(signs.neighbours(index, brick.first)) {
                    *own = edges.brick(index);
                }
                let is_near_seam = border.is_near(brick.first);
                own.clear();
                for cell in Signs::bits(crossed.cells()) {
                    for triangle in cases[crossed.case(cell)].iter() {
                        let mut vertices = [0; 3];
                        for (vertex, number) in vertices.iter_mut().zip(triangle) {
                            let [corner, bit] = STARTS[cell as usize % 64][number];
                            *vertex = around[corner as usize % 8].vertex(bit.into(), number / 4);
                        }
                        own.push(vertices);
                        if is_near_seam {
                            let cell = Signs::sample(brick.first, cell);
                            fill_gaps((signs, border, edges), cell, triangle, &mut own);
                        }
                    }
                }
                if indices.capacity() - indices.len() < 3 * own.len() {
                    indices.try_reserve_exact(3 * own.len() + indices.len() / 8)?;
                }
                indices.extend_from_slice(own.as_flattened());
            }
            Ok(())
        },
    )
}

/// Appends the triangles between the sides of one of a cell's and a coarser neighbour.
#[inline(never)]
fn fill_gaps(
    (signs, border, edges): (&Signs, &Border, &Edges),
    cell: [u32; 3],
    triangle: [usize; 3],
    into: &mut Vec<[u32; 3]>,
) {
    if !border.touches(cell) {
        return;
    }
    let ways = triangle.map(edge).map(|(axis, by)| ([0, 1, 2].map(|it| cell[it] + by[it]), axis));
    let vertex = |(start, axis)| edges.brick(signs.brick_of(start)).vertex(Signs::bit(start), axis);
    for ends in [0, 1, 2].map(|side| [ways[side], ways[(side + 1) % 3]]) {
        let Some(outer) = border.across_gap(signs, ends) else { continue };
        let ([from, to], [near, far]) = (ends.map(vertex), outer.map(vertex));
        into.extend(Some([to, from, near]).filter(|_| near != from && near != to));
        into.extend(Some([to, near, far]).filter(|_| far != near && far != to));
    }
}
