//! Takes each chunk of a batch through the steps of meshing.

use std::collections::TryReserveError;

use noiseloom_compiler::request::bricks::{ChunkState, chunk_state};
use noiseloom_compiler::request::mesh::Chunk;

use super::edges::Edges;
use super::seams::Border;
use super::{triangles, vertices};
use crate::compaction::Signs;
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::scratch::{Scratch, with_scratch};
use crate::surface::Surface;

/// A chunk's mesh, with memory that the next chunk can reuse.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshData {
    /// The floats of each vertex in turn.
    pub vertices: Vec<f32>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// What its samples hold.
    pub state: ChunkState,
}

impl MeshData {
    /// One with no vertex.
    pub const fn new(state: ChunkState) -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), state }
    }

    /// Takes what another back end wrote, if there is memory for it.
    pub fn copy_from(&mut self, state: ChunkState, vertices: &[f32], indices: &[u32]) {
        self.vertices.clear();
        self.indices.clear();
        let room = self.vertices.try_reserve_exact(vertices.len());
        if room.and_then(|()| self.indices.try_reserve_exact(indices.len())).is_err() {
            return *self = Self::new(ChunkState::Overflow);
        }
        self.vertices.extend_from_slice(vertices);
        self.indices.extend_from_slice(indices);
        self.state = state;
    }
}

#[derive(Default)]
struct Workspace {
    signs: Signs,
    border: Border,
    edges: Edges,
}

impl Scratch for Workspace {
    fn is_worth_keeping(&self) -> bool {
        // The bricks of a chunk of 128³ cells fit.
        self.signs.masks.capacity() <= 1 << 16
    }
}

impl Cpu {
    /// Overwrites each mesh with that of its chunk. One that there is no memory for becomes empty,
    /// in the state `Overflow`.
    pub fn fill_meshes<'a>(
        self,
        surface: &Surface<'_>,
        chunks: &[Chunk],
        meshes: impl Iterator<Item = &'a mut MeshData>,
    ) {
        let grids = Vec::from_iter(chunks.iter().map(|chunk| chunk.grid));
        let jobs = chunks.iter().zip(meshes);
        self.batch(&surface.signs.plan.plan, &grids, jobs, |batch, _, (chunk, mesh)| {
            if with_scratch(|it| self.mesh(it, batch, surface, chunk, mesh)).is_err() {
                *mesh = MeshData::new(ChunkState::Overflow);
            }
        });
    }

    fn mesh(
        self,
        Workspace { signs, border, edges }: &mut Workspace,
        batch: BatchId,
        surface: &Surface<'_>,
        chunk: &Chunk,
        mesh: &mut MeshData,
    ) -> Result<(), TryReserveError> {
        mesh.vertices.clear();
        mesh.indices.clear();
        mesh.state = ChunkState::Empty;
        if chunk.grid.is_empty() {
            return Ok(());
        }
        signs.compute(self, batch, surface.signs, &chunk.grid)?;
        border.conform(self, surface.density, chunk, signs);
        edges.find(self.set, signs)?;
        let (is_crossed, is_solid) = (edges.count > 0, signs.is_solid([0; 3]));
        mesh.state = chunk_state(is_crossed || !is_solid, is_crossed || is_solid);
        vertices::write(self, surface, (chunk, border), edges, &mut mesh.vertices)?;
        triangles::write(self.set, signs, border, edges, &mut mesh.indices)
    }
}
