//! The meshes around a viewer, which are kept for as long as the rings hold their chunks.

use std::collections::{HashMap, HashSet};

use noiseloom::{Error, Mesh, RingChunk, Rings, Stack};

use crate::vector::{Vector, length};
use crate::{RADIUS, RELIEF};

/// The finest cell, in metres.
const STEP: f64 = 0.5;
/// The coarsest rings reach at least this far from the viewer, to hold the whole planet from orbit.
const FARTHEST: f64 = 4.0 * RADIUS;

pub struct World {
    stack: Stack,
    rings: Rings,
    /// No part of the finest level's cube is further from the viewer.
    finest_range: f64,
    chunks: HashMap<RingChunk, Mesh>,
}

/// What one move of the viewer cost.
pub struct Work {
    pub chunks: usize,
    pub triangles: usize,
}

impl World {
    /// `side` and `reach` are those of the [`Rings`]. More of either gives more detail.
    pub fn new(stack: Stack, side: u32, reach: u32) -> Self {
        let width = f64::from(side) * STEP;
        let levels = (FARTHEST / (width * f64::from(2 * reach))).log2().ceil() as u32 + 1;
        let finest_range = width * f64::from(2 * reach + 2) * 3.0_f64.sqrt();
        let rings = Rings::new(side, STEP, levels).reach(reach);
        Self { stack, rings, finest_range, chunks: HashMap::new() }
    }

    /// Drops the chunks that the viewer has left behind, and meshes the new ones in one batch.
    pub fn move_to(&mut self, viewer: Vector) -> Result<Work, Error> {
        // A level whose cube ends above the highest peak has nothing to mesh.
        let clearance = length(viewer) - RADIUS - RELIEF;
        let mut wanted = self.rings.around(viewer)?;
        wanted.retain(|chunk| self.finest_range * f64::from(chunk.level()).exp2() > clearance);

        let kept: HashSet<&RingChunk> = wanted.iter().collect();
        self.chunks.retain(|chunk, _| kept.contains(chunk));
        wanted.retain(|chunk| !self.chunks.contains_key(chunk));
        let mut meshes = vec![Mesh::default(); wanted.len()];
        self.stack.fill_meshes(&mut meshes, &wanted)?;

        let work = Work {
            chunks: meshes.iter().filter(|mesh| !mesh.is_empty()).count(),
            triangles: meshes.iter().map(|mesh| mesh.indices().len() / 3).sum(),
        };
        self.chunks.extend(wanted.into_iter().zip(meshes));
        Ok(work)
    }

    /// The chunks that hold some of the surface.
    pub fn surface(&self) -> impl Iterator<Item = (&RingChunk, &Mesh)> {
        self.chunks.iter().filter(|(_, mesh)| !mesh.is_empty())
    }
}
