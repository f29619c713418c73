//! Smooth meshes of a density.

mod region;
mod rings;
mod triangles;

pub use region::{MeshError, MeshRegion};
pub use rings::{RingChunk, Rings};
pub use triangles::Mesh;
