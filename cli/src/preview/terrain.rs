//! An isometric picture of a terrain chunk, seen from its corner of highest x, y and z.

use noiseloom::Bricks;
use rayon::prelude::*;

use super::voxels::{Face, Voxels};
use super::{BACKGROUND, MARGIN, encode, light};

/// Half of the chunk's width on the canvas.
const HALF_WIDTH: usize = 1024;
const CANVAS_WIDTH: usize = 2 * (HALF_WIDTH + MARGIN);

/// Cells take the palette's colours if `use_palette` is set, and otherwise show slope and depth.
pub fn png(bricks: &Bricks, use_palette: bool) -> Result<Vec<u8>, png::EncodingError> {
    let voxels = Voxels::decode(bricks, use_palette);
    let canvas = visible_faces(&voxels);

    // Lighting costs far more than drawing, so it is done once for each face that shows.
    let mut faces: Vec<Face> = canvas.chunk_by(|a, b| a == b).filter_map(|run| run[0]).collect();
    faces.par_sort_unstable();
    faces.dedup();
    let colors: Vec<[u8; 3]> = faces.par_iter().map(|&face| light::color(&voxels, face)).collect();
    let color_at = |index: usize| {
        let found = canvas[index].and_then(|face| faces.binary_search(&face).ok());
        found.map_or(BACKGROUND, |found| colors[found])
    };

    encode([CANVAS_WIDTH, canvas.len() / CANVAS_WIDTH], color_at)
}

/// The face that each point of the canvas shows, without the empty rows above the terrain.
fn visible_faces(voxels: &Voxels) -> Vec<Option<Face>> {
    let side = voxels.side();
    // A step along x or z moves `across` sideways and half of that down. One along y moves `up`.
    let across = HALF_WIDTH / side;
    let up = across * 5 / 4;
    let sprite = cube_sprite(across, up);
    let mut canvas = vec![None; CANVAS_WIDTH * (side * (across + up) + 2 * MARGIN)];
    // A cell can only be hidden by one that comes later in this order.
    for index in 0..side.pow(3) {
        let [x, y, z] = [index / side / side, index / side % side, index % side];
        let cell = [x, y, z].map(|coordinate| coordinate as u8);
        if voxels.shows(cell) {
            let left = MARGIN + (side - 1 + x - z) * across;
            let top = MARGIN + (x + z) * across / 2 + (side - 1 - y) * up;
            for &(offset, axis) in &sprite {
                canvas[top * CANVAS_WIDTH + left + offset] = Some(Face { cell, axis });
            }
        }
    }
    let first_row = canvas.iter().position(Option::is_some).map_or(MARGIN, |at| at / CANVAS_WIDTH);
    canvas.split_off((first_row - MARGIN) * CANVAS_WIDTH)
}

/// The points of the canvas that a cell covers, each with the axis of the face there.
fn cube_sprite(across: usize, up: usize) -> Vec<(usize, u8)> {
    let points = (0..across + up).flat_map(|row| (0..2 * across).map(move |column| (row, column)));
    let classify = |(row, column): (usize, usize)| {
        let sideways = column as f32 + 0.5 - across as f32;
        let (down, slant) = (row as f32 + 0.5, sideways.abs() / 2.0);
        let below_top = down - (across as f32 - slant);
        let axis = match (below_top < 0.0, sideways > 0.0) {
            (true, _) => 1,
            (false, true) => 0,
            (false, false) => 2,
        };
        (down > slant && below_top < up as f32).then_some((row * CANVAS_WIDTH + column, axis))
    };
    points.filter_map(classify).collect()
}
