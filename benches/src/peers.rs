//! The functions of the shared library that `build.rs` makes from `peers/`.

#![expect(unsafe_code, reason = "declares functions of a shared library")]

#[path = "../peers/src/workload.rs"]
mod workload;

pub use workload::{Fbm, PeerBasis};

// SAFETY: these match `peers/src`, which the same compiler builds, so the ABI is the same.
unsafe extern "Rust" {
    pub safe fn quick_grid(fbm: &Fbm, side: usize, out: &mut [f32]);
    pub safe fn quick_points(fbm: &Fbm, points: [&[f32]; 3], out: &mut [f32]);
    pub safe fn quick_warped(dimensions: usize, side: usize, out: &mut [f32]);
    pub safe fn quick_mesh(fbm: &Fbm, samples: &mut [f32]) -> usize;
    pub safe fn quick_world(out: &mut [f32]);
    pub safe fn quick_overworld(scratch: &mut [f32], out: &mut [f32]);
    pub safe fn quick_biomes(scratch: &mut [f32], out: &mut [f32]);
    pub safe fn lite_points(fbm: &Fbm, points: [&[f32]; 3], out: &mut [f32]);
    pub safe fn lite_as_in_godot(
        noise_type: usize,
        warp_type: Option<usize>,
        points: &[&[f32]],
        out: &mut [f32],
    );
}
