//! The reference terrain as a mesh.

use std::cell::RefCell;

use fast_surface_nets::ndshape::ConstPow2Shape3u32;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};

use crate::quick_grid;
use crate::workload::Fbm;

thread_local! {
    /// Kept between runs, as our side keeps its mesh.
    static MESH: RefCell<SurfaceNetsBuffer> = RefCell::default();
}

/// Meshes 256³ samples from y = -64 on, and gives the number of vertices.
#[unsafe(no_mangle)]
pub fn quick_mesh(fbm: &Fbm, samples: &mut [f32]) -> usize {
    quick_grid(fbm, 256, samples);
    for (index, row) in samples.chunks_exact_mut(256).enumerate() {
        // The peer takes what is below 0 as solid.
        let above = (index % 256) as f32 - 128.0;
        row.iter_mut().for_each(|sample| *sample = above - *sample * 96.0);
    }
    MESH.with_borrow_mut(|mesh| {
        surface_nets(samples, &ConstPow2Shape3u32::<8, 8, 8> {}, [0; 3], [255; 3], mesh);
        mesh.positions.len()
    })
}
