//! Vulkan devices. `no_vulkan.rs` has the same interface, so no other module needs to know of the
//! feature.

use noiseloom::vulkan::{DeviceInfo, DeviceKind, Gpu};
use noiseloom::{
    BlockId, Bricks, Fingerprint, Mesh, Region, Region3, Scatter, ScatteredPoints, Stack, Terrain,
};

use super::{Description, Timings, Verdict};
use crate::Result;

pub fn devices() -> Result<Vec<Description>> {
    Ok(Gpu::devices()?.iter().map(describe).collect())
}

pub struct Device {
    gpu: Box<Gpu>,
    /// The stack of the last call, whose shaders are ready.
    compiled: Option<Fingerprint>,
}

impl Device {
    pub fn open(index: usize) -> Result<Self> {
        Ok(Self { gpu: Box::new(Gpu::open(index)?), compiled: None })
    }

    /// A driver can take minutes over a large stack's shaders, so its first call shows a spinner.
    fn with_progress(
        &mut self,
        stack: &Stack,
        call: impl FnOnce(&mut Gpu) -> Result<(), noiseloom::Error>,
    ) -> Result {
        let is_new = self.compiled.replace(stack.fingerprint()) != Some(stack.fingerprint());
        let _spinner = is_new.then(|| crate::messages::spinner("compiling shaders"));
        Ok(call(&mut self.gpu)?)
    }

    pub fn description(&self) -> Description {
        describe(self.gpu.info())
    }

    pub fn timings(&self) -> Timings {
        let noiseloom::vulkan::Timings { compile, device, readback, .. } = self.gpu.timings();
        Timings { compile, device, readback }
    }

    pub fn fill<const D: usize>(
        &mut self,
        stack: &Stack,
        buffers: &mut [&mut [f32]],
        region: Region<D>,
    ) -> Result {
        self.with_progress(stack, |gpu| gpu.fill_outputs(stack, buffers, region))
    }

    pub fn fill_terrain(
        &mut self,
        stack: &Stack,
        chunks: &mut [Bricks],
        terrain: &Terrain,
        regions: &[Region3],
    ) -> Result {
        self.with_progress(stack, |gpu| gpu.fill_terrain(stack, chunks, terrain, regions))
    }

    pub fn fill_ids<T: BlockId>(
        &mut self,
        stack: &Stack,
        ids: &mut [T],
        palette: u32,
        region: Region3,
    ) -> Result {
        self.with_progress(stack, |gpu| gpu.fill_ids(stack, ids, palette, region).map(drop))
    }

    pub fn fill_meshes(
        &mut self,
        stack: &Stack,
        meshes: &mut [Mesh],
        regions: &[Region3],
    ) -> Result {
        self.with_progress(stack, |gpu| gpu.fill_meshes(stack, meshes, regions))
    }

    pub fn fill_scatter<const D: usize>(
        &mut self,
        stack: &Stack,
        points: &mut [ScatteredPoints<D>],
        scatter: &Scatter,
        regions: &[Region<D>],
    ) -> Result {
        self.with_progress(stack, |gpu| gpu.fill_scatter(stack, points, scatter, regions))
    }

    pub fn verify(&mut self) -> Result<Verdict> {
        let _spinner = crate::messages::spinner("compiling and comparing");
        let outcome = self.gpu.verify()?;
        Ok(Verdict {
            words: outcome.compared,
            mismatches: outcome.mismatches.iter().map(ToString::to_string).collect(),
            missing_float_controls: outcome.missing_float_controls,
        })
    }
}

fn describe(info: &DeviceInfo) -> Description {
    Description {
        name: info.to_string(),
        driver: format!("{}, Vulkan {}", info.driver, info.api_version),
        software: info.kind == DeviceKind::Software,
    }
}

pub fn artifact(stack: &Stack) -> Result<Vec<u8>> {
    Ok(stack.to_artifact()?)
}

pub fn spirv(stack: &Stack, is_flat: bool) -> Result<Vec<u8>> {
    let words = if is_flat { stack.to_spirv::<2>() } else { stack.to_spirv::<3>() }?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}
