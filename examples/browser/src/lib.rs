//! Tiles of an endless heightmap, for `tiles.mjs` to call.

use std::cell::RefCell;
use std::sync::LazyLock;

use noiseloom::Error;
use noiseloom::prelude::*;

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!("build with `-C target-feature=+simd128`, as .cargo/config.toml does");

/// The samples along a tile's edge.
pub const SIDE: u32 = 128;

/// Heights above the sea in [-1, 1], x fastest.
pub fn heights(seed: u32, tile: [i32; 2]) -> Result<Vec<f32>, Error> {
    static ISLANDS: LazyLock<Stack> = LazyLock::new(|| {
        let land = Noise::open_simplex2().frequency(0.001).fbm(7).warp(Warp::DEFAULT);
        land.compile().expect("the stack is valid")
    });
    let region = Region2::chunk(tile, SIDE, 4.0);
    let mut heights = vec![0.0; region.len()];
    ISLANDS.with_seed(seed.into()).fill(&mut heights, region)?;
    Ok(heights)
}

/// [`SIDE`], for JavaScript.
#[unsafe(no_mangle)]
pub extern "C" fn tile_side() -> u32 {
    SIDE
}

/// Where a tile's heights are until the next call, or null if the tile is outside the world.
#[unsafe(no_mangle)]
pub extern "C" fn tile_heights(seed: u32, x: i32, y: i32) -> *const f32 {
    thread_local!(static LATEST: RefCell<Vec<f32>> = RefCell::default());
    let Ok(heights) = heights(seed, [x, y]) else { return std::ptr::null() };
    LATEST.set(heights);
    LATEST.with_borrow(|heights| heights.as_ptr())
}
