//! Reading a mesh.

use std::fmt;
use std::num::Wrapping;

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::mesh::VERTEX_FLOATS;
use noiseloom_graph::{fixed_position, from_fixed};
use noiseloom_kernels::position::Fixed;
use noiseloom_kernels::surface::{coordinate, tick_length};
use noiseloom_simd::MeshData;

use crate::{ChunkState, Position};

/// The indexed triangles of one chunk. They run counter-clockwise as seen from the air.
///
/// A vertex is its position from the chunk's [`origin`](Self::origin) in world units, its unit
/// normal, and then the value of each output after the first. The default has no vertex.
#[derive(Clone, PartialEq)]
pub struct Mesh {
    pub(crate) data: MeshData,
    origin: [i64; 3],
    step: [i64; 3],
    attributes: usize,
}

impl Default for Mesh {
    fn default() -> Self {
        Self { data: MeshData::new(ChunkState::Empty), origin: [0; 3], step: [1; 3], attributes: 0 }
    }
}

impl Mesh {
    /// Makes it that of another grid, and lends its data out to be overwritten.
    pub(crate) fn start(&mut self, grid: &Grid, attributes: usize) -> &mut MeshData {
        (self.origin, self.step, self.attributes) = (grid.origin, grid.step, attributes);
        &mut self.data
    }

    /// The first corner of its region, to the nearest `f64`.
    pub fn origin(&self) -> [f64; 3] {
        self.origin.map(from_fixed)
    }

    /// Whether the chunk is all air, all solid, or has a surface.
    pub fn state(&self) -> ChunkState {
        self.data.state
    }

    /// Whether it has no triangle.
    pub fn is_empty(&self) -> bool {
        self.data.indices.is_empty()
    }

    /// The floats of one vertex: 6, and one for each attribute.
    pub fn stride(&self) -> usize {
        VERTEX_FLOATS + self.attributes
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.data.vertices.len() / self.stride()
    }

    /// The floats of each vertex in turn, ready for a vertex buffer.
    pub fn vertices(&self) -> &[f32] {
        &self.data.vertices
    }

    /// Three vertex numbers for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.data.indices
    }

    /// Each vertex's position from the [`origin`](Self::origin).
    pub fn positions(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone {
        self.each().map(|vertex| [vertex[0], vertex[1], vertex[2]])
    }

    /// Each vertex's exact position in the world. Chunks that share a vertex agree on it, whatever
    /// their steps.
    pub fn world_positions(&self) -> impl ExactSizeIterator<Item = Position<3>> + Clone {
        self.positions().map(|offsets| {
            fixed_position([0, 1, 2].map(|axis| {
                let [origin, step] = [self.origin[axis], self.step[axis]].map(Fixed::splat);
                // There are at most 2^23 ticks, so one rounding has moved them by under a half.
                let ticks = f64::from(offsets[axis]) / f64::from(tick_length::<f32>(step));
                coordinate(origin, step, Wrapping(ticks.round() as i32)).get()
            }))
        })
    }

    /// Each vertex's unit normal, which points into the air.
    pub fn normals(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone {
        self.each().map(|vertex| [vertex[3], vertex[4], vertex[5]])
    }

    /// Each vertex's values of the outputs after the first.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.each().map(|vertex| &vertex[VERTEX_FLOATS..])
    }

    /// The vertices and then the indices, little-endian: what a GPU writes into a slot.
    pub fn to_bytes(&self) -> Vec<u8> {
        let vertices = self.vertices().iter().map(|float| float.to_bits());
        vertices.chain(self.indices().iter().copied()).flat_map(u32::to_le_bytes).collect()
    }

    fn each(&self) -> std::slice::ChunksExact<'_, f32> {
        self.data.vertices.chunks_exact(self.stride())
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("origin", &self.origin())
            .field("state", &self.state())
            .field("vertices", &self.vertex_count())
            .field("triangles", &(self.indices().len() / 3))
            .finish_non_exhaustive()
    }
}
