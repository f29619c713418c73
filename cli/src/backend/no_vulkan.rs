//! Takes the place of `vulkan.rs` in a build without that feature, where no device can be opened.

use noiseloom::{BlockId, Bricks, Mesh, Region, Region3, Scatter, ScatteredPoints, Stack, Terrain};

use super::{Description, Timings, Verdict};
use crate::Result;

const MISSING: &str = "Vulkan is not built into this noiseloom; build it with `--features vulkan`, \
                       or use the CPU with `--backend simd`";

pub fn devices() -> Result<Vec<Description>> {
    Err(MISSING.into())
}

const NO_COMPILER: &str =
    "exporting it needs the shader compiler; build noiseloom with `--features vulkan`";

pub fn artifact(_: &Stack) -> Result<Vec<u8>> {
    Err(NO_COMPILER.into())
}

pub fn spirv(_: &Stack, _: bool) -> Result<Vec<u8>> {
    Err(NO_COMPILER.into())
}

pub enum Device {}

impl Device {
    pub fn open(_: usize) -> Result<Self> {
        Err(MISSING.into())
    }

    pub fn description(&self) -> Description {
        match *self {}
    }

    pub fn verify(&mut self) -> Result<Verdict> {
        match *self {}
    }

    pub fn timings(&self) -> Timings {
        match *self {}
    }

    pub fn fill<const D: usize>(
        &mut self,
        _: &Stack,
        _: &mut [&mut [f32]],
        _: Region<D>,
    ) -> Result {
        match *self {}
    }

    pub fn fill_ids<T: BlockId>(&mut self, _: &Stack, _: &mut [T], _: u32, _: Region3) -> Result {
        match *self {}
    }

    pub fn fill_meshes(&mut self, _: &Stack, _: &mut [Mesh], _: &[Region3]) -> Result {
        match *self {}
    }

    pub fn fill_scatter<const D: usize>(
        &mut self,
        _: &Stack,
        _: &mut [ScatteredPoints<D>],
        _: &Scatter,
        _: &[Region<D>],
    ) -> Result {
        match *self {}
    }

    pub fn fill_terrain(
        &mut self,
        _: &Stack,
        _: &mut [Bricks],
        _: &Terrain,
        _: &[Region3],
    ) -> Result {
        match *self {}
    }
}
