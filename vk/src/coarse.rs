//! What the table says of an interpolation's corners in one region. `coarse.glsl` reads it.

use noiseloom_compiler::program::Program;
use noiseloom_compiler::request::{Grid, Line};
use noiseloom_compiler::schedule::Coarse;

/// Where one interpolation's corners are.
pub struct Corners {
    /// How many there are along each axis.
    pub size: [u32; 3],
    /// The word of the table that has to hold their offset in scratch.
    pub record: usize,
}

/// Appends the lines and the record, and puts their offsets among those of the region's `buffers`.
/// The words depend only on the region's size.
pub fn write(
    program: &Program,
    coarse: &Coarse,
    grid: &Grid,
    table: &mut Vec<u32>,
    buffers: &mut [u32],
) -> Corners {
    let (mut size, mut lines, mut line) =
        ([u32::from(!grid.is_empty()); 3], [0; 3], Line::default());
    for (axis, parts) in coarse.axes.iter().filter(|_| !grid.is_empty()) {
        line.set(program, axis, grid);
        (size[axis.world], lines[axis.world]) = (line.corners.len() as u32, table.len() as u32);
        table.extend(
            line.lows.iter().zip(&line.fractions).flat_map(|(&low, it)| [low, it.to_bits()]),
        );
        for (part, buffer) in parts.iter().enumerate() {
            let (&Some(buffer), first) = (buffer, table.len()) else { continue };
            buffers[buffer] = first as u32;
            table.extend(line.corner_parts(part).map(f32::to_bits));
            table.resize(first + 2 * line.lows.len(), 0);
        }
    }
    let (record, strides) = (table.len(), [1, size[0], size[0].wrapping_mul(size[1])]);
    buffers[coarse.buffer] = record as u32;
    table.push(0);
    table.extend((0..3).flat_map(|axis| [lines[axis], strides[axis]]).chain(size));
    // What follows is read in quads.
    table.resize(table.len().next_multiple_of(4), 0);
    Corners { size, record }
}
