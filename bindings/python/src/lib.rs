//! `noiseloom._native`: the calls into the facade that the Python package is written on.
//!
//! It is private. The Python files beside it hold the public API, its types and its docs.

mod arrays;
mod catalogue;
mod error;
mod fields;
mod region;
mod stack;
mod surface;
mod voxels;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        catalogue::{Node, build, node_types},
        region::{Region, SphereRegion},
        stack::{Stack, leave_thread_pool},
        surface::{RingChunk, rings_around},
        voxels::{brick_materials, read_bricks},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
