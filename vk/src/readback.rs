//! Cuts each kind of request into submissions, and hands its results to the caller.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::ChunkState;
use noiseloom_compiler::request::ids::{SECTION_SIDE, sections};
use noiseloom_compiler::request::mesh::Chunk;
use noiseloom_compiler::request::scatter::Plot;

use crate::submissions::{ample_slot, field_submissions, first_submission, id_box, is_too_large};
use crate::{
    Backend, Batch, Goal, GpuError, Job, MeshStatus, Pipelines, PointStatus, Runner, Shape, Slot,
    Status,
};

/// The part of a slot that a status says is used, unless the status cannot be true.
fn used(
    slot: &[u32],
    state: Option<ChunkState>,
    bytes: u64,
) -> Result<(ChunkState, &[u32]), GpuError> {
    state.zip(slot.get(..(bytes / 4) as usize)).ok_or_else(|| GpuError::Failed {
        action: "read a result",
        cause: "the device wrote an impossible status".into(),
    })
}

/// Copies a box of items of `width` each, x fastest, to its place from `first` on in a larger one.
fn paste<T: Copy>(
    (from, size): (&[T], [u32; 3]),
    width: usize,
    first: [u32; 3],
    into: (&mut [T], [u32; 3]),
) {
    let ([x, y, z], [across, up, _]) = (first.map(|it| it as usize), into.1.map(|it| it as usize));
    let [len, height, depth] = size.map(|it| it as usize);
    for (index, row) in from.chunks(len * width).take(height * depth).enumerate() {
        let start = x + across * (y + index % height + up * (z + index / height));
        into.0[start * width..][..row.len()].copy_from_slice(row);
    }
}

impl Runner {
    /// Checks that each of `shapes` fits a submission, as they are not split.
    pub fn check_whole(
        &self,
        job: &Job<'_>,
        shapes: impl Iterator<Item = Shape>,
    ) -> Result<(), GpuError> {
        let slots = shapes.map(|shape| ample_slot(job, shape));
        let Some(largest) = slots.max_by_key(Slot::bricks) else { return Ok(()) };
        let checked = Batch::new(job, &[largest], self.context.limits().storage_range);
        checked.map(drop).map_err(|error| match error {
            GpuError::Limit { size, limit, .. } if !matches!(job.goal, Goal::Terrain(_)) => {
                let what = "the region must be cut into smaller ones: on this device, its scratch in bytes";
                GpuError::Limit { what, size, limit }
            }
            other => other,
        })
    }

    /// Fills a buffer for each output of each checked grid in turn.
    pub fn fill(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        grids: &[Grid],
        buffers: &mut [&mut [f32]],
    ) -> Result<(), GpuError> {
        let (outputs, mut done) = (job.floats() as usize, vec![0; grids.len()]);
        self.run(job, pipelines, field_submissions(job, grids), |slots, regions, mut words, _| {
            for (slot, region) in slots.iter().zip(regions) {
                let range = done[region]..done[region] + slot.grid().len() as usize;
                for buffer in &mut buffers[region * outputs..][..outputs] {
                    let own;
                    (own, words) = words.split_at(range.len());
                    buffer[range.clone()].copy_from_slice(bytemuck::cast_slice(own));
                }
                done[region] = range.end;
            }
            Ok(())
        })
    }

    /// Hands the index, state and payload of each checked chunk to `receive`.
    pub fn terrain(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        chunks: &[Grid],
        mut receive: impl FnMut(usize, ChunkState, &[u32]),
    ) -> Result<(), GpuError> {
        let slots = Vec::from_iter(chunks.iter().map(|&grid| ample_slot(job, Shape::Grid(grid))));
        self.each_slot(job, pipelines, &slots, |index, words, status| {
            let status: Status = bytemuck::cast_slice(status)[0];
            let (state, words) = used(words, status.state(), status.bytes())?;
            receive(index, state, words);
            Ok(())
        })
    }

    /// Fills the bytes of each checked grid's ids, and the word of each of its sections.
    pub fn ids(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        grids: &[Grid],
        results: &mut [(&mut [u8], &mut [u32])],
    ) -> Result<(), GpuError> {
        let Goal::Ids(palette) = job.goal else { unreachable!("the job is for ids") };
        let (mut slots, mut places) = (Vec::new(), Vec::new());
        for (index, grid) in grids.iter().enumerate().filter(|(_, grid)| !grid.is_empty()) {
            let size = id_box(job, grid);
            let along = |axis: usize| (0..grid.size[axis]).step_by(size[axis] as usize);
            for first in
                along(2).flat_map(|z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
            {
                let size = [0, 1, 2].map(|axis| size[axis].min(grid.size[axis] - first[axis]));
                slots.push(Slot::of(grid.part(first, size), 0));
                places.push((index, first));
            }
        }
        self.each_slot(job, pipelines, &slots, |slot, words, _| {
            let ((index, first), own) = (places[slot], slots[slot].grid());
            let (ids, uniform) = words.split_at((own.len() as usize * palette.width).div_ceil(4));
            let (whole, into) = (grids[index].size, &mut results[index]);
            paste((bytemuck::cast_slice(ids), own.size), palette.width, first, (into.0, whole));
            let first = first.map(|cell| cell / SECTION_SIDE);
            paste((uniform, sections(own.size)), 1, first, (into.1, sections(whole)));
            Ok(())
        })
    }

    /// Hands the index, state, vertices and indices of each checked chunk to `receive`. One that
    /// overflows its first slot runs again in one of the size that it reported.
    pub fn meshes(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        chunks: &[Chunk],
        mut receive: impl FnMut(usize, ChunkState, &[f32], &[u32]),
    ) -> Result<(), GpuError> {
        let mut slots =
            Vec::from_iter(chunks.iter().map(|&it| ample_slot(job, Shape::Chunk(it, 0))));
        let mut indices = Vec::from_iter(0..chunks.len());
        for is_first in [true, false] {
            let mut again = Vec::new();
            self.each_slot(job, pipelines, &slots, |slot, words, status| {
                let status: MeshStatus = bytemuck::cast_slice(status)[0];
                let bytes = status.bytes(job.vertex_bytes());
                if is_first && status.state() == Some(ChunkState::Overflow) {
                    again.push((Slot { capacity: Some(bytes), ..slots[slot] }, indices[slot]));
                    return Ok(());
                }
                let (state, words) = used(words, status.state(), bytes)?;
                let (vertices, triangles) =
                    words.split_at(words.len() - 3 * status.triangles() as usize);
                receive(indices[slot], state, bytemuck::cast_slice(vertices), triangles);
                Ok(())
            })?;
            (slots, indices) = again.into_iter().unzip();
        }
        Ok(())
    }

    /// Hands the words of each checked plot's points to `receive`, in pieces and with its index.
    pub fn points(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        plots: &[Plot],
        mut receive: impl FnMut(usize, &[u32]),
    ) -> Result<(), GpuError> {
        let slabs = plots
            .iter()
            .enumerate()
            .flat_map(|(at, &plot)| slabs(job, plot).map(move |it| (at, it)));
        let (indices, slots): (Vec<_>, Vec<_>) =
            slabs.map(|(at, it)| (at, ample_slot(job, it))).unzip();
        self.each_slot(job, pipelines, &slots, |slot, words, status| {
            let status: PointStatus = bytemuck::cast_slice(status)[0];
            receive(indices[slot], used(words, status.state(), status.bytes())?.1);
            Ok(())
        })
    }

    /// Shows `receive` the index, the words and the status of each of `wanted`, in order.
    fn each_slot(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        wanted: &[Slot],
        mut receive: impl FnMut(usize, &[u32], &[u32]) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        let (mut planned, status_words) = (0, job.status_bytes() / 4);
        let batches = std::iter::from_fn(|| {
            let (first, slots) = (planned, first_submission(job, &wanted[planned..]));
            planned += slots.len();
            (!slots.is_empty()).then_some((slots, first))
        });
        self.run(job, pipelines, batches, |slots, first, words, statuses| {
            slots.iter().enumerate().try_for_each(|(index, slot)| {
                let own =
                    &words[slot.offset as usize / 4..][..job.checked_bytes(slot)? as usize / 4];
                receive(first + index, own, &statuses[index * status_words..][..status_words])
            })
        })
    }
}

/// The slabs that a runner cuts a plot into. The first is the largest.
pub fn slabs(job: &Job<'_>, plot: Plot) -> impl Iterator<Item = Shape> + use<> {
    let fits =
        |&most: &u64| !plot.slabs(most).next().is_some_and(|it| is_too_large(job, Shape::Plot(it)));
    plot.slabs((0..20).map(|halvings| 1 << 20 >> halvings).find(fits).unwrap_or(1)).map(Shape::Plot)
}
