//! Where the boxes and cells of a chunk lie.

use noiseloom_compiler::request::Grid;

/// The position of cell `x + 4 * z + 16 * y` of the brick with this first sample.
pub fn cell_position(grid: &Grid, [x, y, z]: [u32; 3], cell: u32) -> [i64; 3] {
    grid.part([x + cell % 4, y + cell / 16, z + cell / 4 % 4], [1; 3]).origin
}

/// The first samples of the cubes of this side that tile a box.
pub fn corners(size: [u32; 3], side: u32) -> impl Iterator<Item = [u32; 3]> {
    let along = move |axis: usize| (0..size[axis]).step_by(side as usize);
    along(0).flat_map(move |x| along(2).flat_map(move |z| along(1).map(move |y| [x, y, z])))
}
