//! A chunk to be meshed, and the order of what is written.
//!
//! Samples lie in bricks of 4³, of which z runs fastest and x slowest. In a brick, sample
//! `x + 4z + 16y` comes at that place. Vertices go by brick, then by the axis of their edge, then by
//! its first sample. Triangles go by brick, and then by their cell's first sample. Each is followed by
//! those that fill the gaps at its sides.

use super::Grid;

/// The floats of a vertex before its attributes: the position, and then the normal.
pub const VERTEX_FLOATS: usize = 6;

/// A checked chunk.
#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    /// The corners of its cells.
    pub grid: Grid,
    /// See [`Seams::coarser`](noiseloom_kernels::surface::seam::Seams::coarser).
    pub coarser: u32,
    /// The LOD spacing of the coarser neighbours.
    pub coarse_spacing: f64,
}

impl Chunk {
    /// Its cells along each axis.
    pub fn cells(&self) -> [u32; 3] {
        self.grid.size.map(|samples| samples.saturating_sub(1))
    }

    /// The even samples of one of the two faces across each axis, or none without seams. The faces
    /// are stored in the order of the axes, and in each the next axis after its own runs fastest.
    pub fn face_samples(&self) -> [u32; 3] {
        let even = self.cells().map(|cells| if self.coarser == 0 { 0 } else { cells / 2 + 1 });
        [0, 1, 2].map(|axis| even[(axis + 1) % 3] * even[(axis + 2) % 3])
    }
}
