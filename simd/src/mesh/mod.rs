//! Meshes on the CPU.
//!
//! A compaction gives each sample's sign, and `seams` replaces those beside coarser neighbours.
//! `edges` counts the crossed edges, which numbers the vertices. Only there does `vertices` need the
//! density's size, and `triangles` needs nothing but the signs.

mod edges;
mod job;
mod seams;
mod triangles;
mod vertices;

pub use job::MeshData;
