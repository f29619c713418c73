//! The back end that opens a device, submits and reads back.

use std::sync::Arc;
use std::time::Instant;

use noiseloom_compiler::request::bricks::Layout;
use noiseloom_vk::{Pipelines, Runner, Shape, slabs};

use super::request::Request;
use super::shaders::Shaders;
use super::vulkano::device::Queue;
use super::{DeviceInfo, Timings};
use crate::stack::fields::with_slices;
use crate::stack::ids::lend;
use crate::stack::scatter::check_found;
use crate::stack::terrain::check_whole;
use crate::stack::variant::Outputs;
use crate::{
    BlockId, Bricks, Error, Mesh, MeshRegion, Region, Region3, Scatter, ScatteredPoints, Sections,
    Stack, Terrain,
};

/// A device that computes stacks into the caller's memory.
///
/// Its methods are those of [`Stack`], and give the same results. They split what is too large
/// for the device, and wait for it. Only a chunk of terrain or a mesh cannot be split. Shaders and buffers are
/// kept for later calls. If the device fails during a call, the caller's buffers may be partly
/// written.
#[derive(Debug)]
pub struct Gpu {
    runner: Runner,
    pub(super) shaders: Shaders,
}

impl Gpu {
    /// The machine's usable devices, hardware first. With none, it is an error that says what is
    /// missing.
    pub fn devices() -> Result<Vec<DeviceInfo>, Error> {
        Ok(noiseloom_vk::devices()?)
    }

    /// Opens the first of the [`devices`](Self::devices).
    pub fn new() -> Result<Self, Error> {
        Self::open(0)
    }

    /// Opens the device with this index in [`devices`](Self::devices).
    pub fn open(index: usize) -> Result<Self, Error> {
        Self::from_queue(noiseloom_vk::open(index)?)
    }

    /// Uses a compute queue of the caller's device, for example to `verify` it.
    pub fn from_queue(queue: Arc<Queue>) -> Result<Self, Error> {
        let runner = Runner::new(queue)?;
        Ok(Self { shaders: Shaders::new(runner.context.clone()), runner })
    }

    /// The device.
    pub fn info(&self) -> &DeviceInfo {
        &self.runner.info
    }

    /// Where the time of the last call that reached the device went.
    pub fn timings(&self) -> Timings {
        self.runner.timings
    }

    /// See [`Stack::fill`].
    pub fn fill<const D: usize>(
        &mut self,
        stack: &Stack,
        buffer: &mut [f32],
        region: Region<D>,
    ) -> Result<(), Error> {
        self.fill_batch(stack, &mut [buffer], &[region])
    }

    /// See [`Stack::fill_outputs`].
    pub fn fill_outputs<const D: usize>(
        &mut self,
        stack: &Stack,
        buffers: &mut [impl AsMut<[f32]>],
        region: Region<D>,
    ) -> Result<(), Error> {
        self.fill_batch_outputs(stack, buffers, &[region])
    }

    /// See [`Stack::fill_batch`].
    pub fn fill_batch<const D: usize>(
        &mut self,
        stack: &Stack,
        buffers: &mut [impl AsMut<[f32]>],
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        with_slices(buffers, |buffers| self.fill_regions(stack, Outputs::First, buffers, regions))
    }

    /// See [`Stack::fill_batch_outputs`].
    pub fn fill_batch_outputs<const D: usize>(
        &mut self,
        stack: &Stack,
        buffers: &mut [impl AsMut<[f32]>],
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        with_slices(buffers, |buffers| self.fill_regions(stack, Outputs::All, buffers, regions))
    }

    /// See [`Stack::terrain`].
    pub fn terrain(
        &mut self,
        stack: &Stack,
        terrain: &Terrain,
        region: Region3,
    ) -> Result<Bricks, Error> {
        let mut bricks = Bricks::default();
        self.fill_terrain(stack, std::slice::from_mut(&mut bricks), terrain, &[region])?;
        Ok(bricks)
    }

    /// See [`Stack::fill_terrain`].
    pub fn fill_terrain(
        &mut self,
        stack: &Stack,
        chunks: &mut [Bricks],
        terrain: &Terrain,
        regions: &[Region3],
    ) -> Result<(), Error> {
        let (density, grids) = stack.checked_chunks(chunks, terrain, regions)?;
        let layouts = grids.iter().map(|grid| Layout::new(grid.size));
        let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
        let request = Request::terrain(&density, terrain);
        self.runner.check_whole(&request.job, grids.iter().copied().map(Shape::Grid))?;
        let pipelines = self.start(stack, &request)?;
        self.runner.terrain(&request.job, &pipelines, &grids, |index, state, words| {
            chunks[index].payload.copy_from(layouts[index], state, words);
        })?;
        check_whole(chunks.iter().map(Bricks::state))
    }

    /// See [`Stack::fill_ids`].
    pub fn fill_ids<T: BlockId>(
        &mut self,
        stack: &Stack,
        buffer: &mut [T],
        palette: u32,
        region: Region3,
    ) -> Result<Sections<T>, Error> {
        Ok(self.fill_ids_batch(stack, &mut [buffer], palette, &[region])?.swap_remove(0))
    }

    /// See [`Stack::fill_ids_batch`].
    pub fn fill_ids_batch<T: BlockId>(
        &mut self,
        stack: &Stack,
        buffers: &mut [impl AsMut<[T]>],
        palette: u32,
        regions: &[Region3],
    ) -> Result<Vec<Sections<T>>, Error> {
        let ids = stack.id_request::<T>(palette, regions.iter().copied())?;
        let (mut sections, request) = (ids.sections(buffers)?, Request::ids(&ids));
        let pipelines = self.start(stack, &request)?;
        let results = &mut Vec::from_iter(lend(buffers, &mut sections));
        self.runner.ids(&request.job, &pipelines, &ids.grids, results)?;
        Ok(sections)
    }

    /// See [`Stack::mesh`].
    pub fn mesh(&mut self, stack: &Stack, region: impl Into<MeshRegion>) -> Result<Mesh, Error> {
        let mut mesh = Mesh::default();
        self.fill_meshes(stack, std::slice::from_mut(&mut mesh), &[region.into()])?;
        Ok(mesh)
    }

    /// See [`Stack::fill_meshes`].
    pub fn fill_meshes(
        &mut self,
        stack: &Stack,
        meshes: &mut [Mesh],
        regions: &[impl Into<MeshRegion> + Copy],
    ) -> Result<(), Error> {
        Error::check_count(regions.len(), meshes.len())?;
        let checked = stack.mesh_request(&mut regions.iter().map(|&it| it.into()))?;
        let (request, chunks) = (Request::mesh(&checked.programs), &checked.chunks);
        self.runner.check_whole(&request.job, chunks.iter().map(|&it| Shape::Chunk(it, 0)))?;
        let pipelines = self.start(stack, &request)?;
        self.runner.meshes(
            &request.job,
            &pipelines,
            chunks,
            |index, state, vertices, indices| {
                checked.start(index, &mut meshes[index]).copy_from(state, vertices, indices)
            },
        )?;
        check_whole(meshes.iter().map(Mesh::state))
    }

    /// See [`Stack::scatter`].
    pub fn scatter<const D: usize>(
        &mut self,
        stack: &Stack,
        scatter: &Scatter,
        region: Region<D>,
    ) -> Result<ScatteredPoints<D>, Error> {
        let mut points = ScatteredPoints::default();
        self.fill_scatter(stack, std::slice::from_mut(&mut points), scatter, &[region])?;
        Ok(points)
    }

    /// See [`Stack::fill_scatter`].
    pub fn fill_scatter<const D: usize>(
        &mut self,
        stack: &Stack,
        points: &mut [ScatteredPoints<D>],
        scatter: &Scatter,
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        Error::check_count(regions.len(), points.len())?;
        let checked = stack.scatter_request(scatter, regions.iter().copied())?;
        let (request, plots) = (Request::scatter(stack, &checked), &checked.plots);
        let largest = plots.iter().filter_map(|&plot| slabs(&request.job, plot).next());
        self.runner.check_whole(&request.job, largest)?;
        let (pipelines, mut results) = (self.start(stack, &request)?, checked.start(points));
        self.runner
            .points(&request.job, &pipelines, plots, |index, words| results[index].extend(words))?;
        check_found(&results)
    }

    fn fill_regions<const D: usize>(
        &mut self,
        stack: &Stack,
        outputs: Outputs,
        buffers: &mut [&mut [f32]],
        regions: &[Region<D>],
    ) -> Result<(), Error> {
        let request = Request::fields(stack.prepare(D, outputs)?);
        let grids = stack.checked_grids(&request.job.last().instance, buffers, regions)?;
        let pipelines = self.start(stack, &request)?;
        Ok(self.runner.fill(&request.job, &pipelines, &grids, buffers)?)
    }

    /// Starts a call's timings, and gives its pipelines.
    fn start(&mut self, stack: &Stack, request: &Request<'_>) -> Result<Pipelines, Error> {
        self.runner.timings = Timings::default();
        if let Some(pipelines) = self.shaders.find(stack, request) {
            return Ok(pipelines);
        }
        let start = Instant::now();
        let pipelines = self.shaders.get(stack, request)?;
        self.runner.warm_up(&request.job, &pipelines)?;
        self.runner.timings.compile = start.elapsed();
        Ok(pipelines)
    }
}
