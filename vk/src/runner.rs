//! Runs jobs on a queue and reads their results back.

use std::iter;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use noiseloom_compiler::bricks::ChunkState;
use noiseloom_compiler::request::Grid;
use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::device::Queue;
use vulkano::memory::allocator::{MemoryTypeFilter, StandardMemoryAllocator};

use crate::batch::layout;
use crate::error::During;
use crate::placement::pyramid_bytes;
use crate::resources::allocate;
use crate::split::pieces;
use crate::submit::Submitter;
use crate::{
    Backend, Batch, Binding, Context, DeviceInfo, GpuError, Job, Pipelines, Recording, Slot,
    Status, Workspace,
};

/// The samples times octaves of one submission. A slow integrated GPU needs a few tenths of a
/// second for them, well short of the two seconds after which a desktop resets it.
const SUBMISSION_WORK: u64 = 1 << 28;
/// The output and scratch of one submission. Every device's storage range holds this much.
const SUBMISSION_BYTES: u64 = 1 << 27;
/// The regions of one submission, which bounds its table.
const SUBMISSION_REGIONS: usize = 512;

/// Where the time of one call went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timings {
    /// Generating shaders, making pipelines and their first run. It is 0 once a stack has been compiled.
    pub compile: Duration,
    /// The passes, by the device's own timestamps, or `None` if it has none or nothing ran.
    pub device: Option<Duration>,
    /// Copying the results to the caller's memory.
    pub readback: Duration,
}

/// A queue with buffers that grow to suit the work.
#[derive(Debug)]
pub struct Runner {
    /// Its objects on the device.
    pub context: Arc<Context>,
    /// The device.
    pub info: DeviceInfo,
    /// Each call adds to these.
    pub timings: Timings,
    submitter: Submitter,
    memory: Arc<StandardMemoryAllocator>,
    workspace: Option<Workspace>,
    /// The output, then the status.
    bindings: [Option<Binding>; 2],
    staging: Option<Subbuffer<[u8]>>,
}

const OUTPUT: usize = 0;
const STATUS: usize = 1;

/// The most samples of `job` that one submission should compute.
fn samples_in_time(job: &Job<'_>) -> u64 {
    let codes = job.parts().map(|part| &part.instance.program.code);
    // An octave costs about as much as 16 other instructions, and a source's level up to 4 octaves.
    let octaves = codes.map(|code| {
        code.octave_count() + 4 * code.level_count() + code.instructions.len().div_ceil(16)
    });
    SUBMISSION_WORK / octaves.sum::<usize>() as u64
}

impl Runner {
    /// The queue must be able to compute.
    pub fn new(queue: Arc<Queue>) -> Result<Self, GpuError> {
        let device = queue.device().clone();
        Ok(Self {
            info: DeviceInfo::of(device.physical_device()),
            context: Arc::new(Context::new(device.clone())?),
            timings: Timings::default(),
            submitter: Submitter::new(queue)?,
            memory: Arc::new(StandardMemoryAllocator::new_default(device)),
            workspace: None,
            bindings: [None, None],
            staging: None,
        })
    }

    /// Runs every pipeline once, since some drivers compile only then. It leaves no timings.
    pub fn warm_up(&mut self, job: &Job<'_>, pipelines: &Pipelines) -> Result<(), GpuError> {
        // The results are not read, so it does not matter whether the stack is defined here.
        let grid = Grid { origin: [0; 3], step: [1; 3], size: [8; 3], spacing: 0.0 };
        let capacity =
            job.terrain.map(|_| u64::from(layout(&grid).empty_words(job.materials())) * 4);
        self.run(job, pipelines, &[Slot { grid, offset: 0, capacity }])?;
        self.timings = Timings::default();
        Ok(())
    }

    /// Fills a buffer for each output of each checked grid in turn.
    pub fn fill(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        grids: &[Grid],
        buffers: &mut [&mut [f32]],
    ) -> Result<(), GpuError> {
        let outputs = job.main.instance.program.code.outputs.len();
        let mut done = vec![0; grids.len()];
        for (slots, regions) in field_submissions(job, grids) {
            let samples: u64 = slots.iter().map(|slot| slot.grid.len()).sum();
            self.run(job, pipelines, &slots)?;

            let all = 0..samples * outputs as u64 * 4;
            self.read(OUTPUT, &[all], |mut words| {
                for (slot, region) in slots.iter().zip(regions) {
                    let range = done[region]..done[region] + slot.grid.len() as usize;
                    for buffer in &mut buffers[region * outputs..][..outputs] {
                        let own;
                        (own, words) = words.split_at(range.len());
                        buffer[range.clone()].copy_from_slice(bytemuck::cast_slice(own));
                    }
                    done[region] = range.end;
                }
            })?;
        }
        Ok(())
    }

    /// Hands the index, state and payload of each checked chunk to `receive`.
    pub fn terrain(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        chunks: &[Grid],
        mut receive: impl FnMut(usize, ChunkState, &[u32]),
    ) -> Result<(), GpuError> {
        let mut done = 0;
        while done < chunks.len() {
            let slots = first_submission(job, &chunks[done..]);
            self.run(job, pipelines, &slots)?;

            let all = 0..(slots.len() * size_of::<Status>()) as u64;
            let statuses: Vec<Status> =
                self.read(STATUS, &[all], |words| bytemuck::cast_slice(words).to_vec())?;
            let used = |(slot, status): (&Slot, Status)| {
                let state = status.state().filter(|_| Some(status.bytes()) <= slot.capacity)?;
                Some((state, slot.offset..slot.offset + status.bytes()))
            };
            let used: Option<(Vec<_>, Vec<_>)> = slots.iter().zip(statuses).map(used).collect();
            let (states, ranges) = used.ok_or_else(|| GpuError::Failed {
                action: "generate terrain",
                cause: "the device wrote an impossible status".into(),
            })?;
            self.read(OUTPUT, &ranges, |mut words| {
                for (state, range) in states.into_iter().zip(&ranges) {
                    let payload;
                    (payload, words) = words.split_at((range.end - range.start) as usize / 4);
                    receive(done, state, payload);
                    done += 1;
                }
            })?;
        }
        Ok(())
    }

    fn run(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        slots: &[Slot],
    ) -> Result<(), GpuError> {
        let batch = Batch::new(job, slots, self.context.limits().storage_range)?;
        let old = self.workspace.as_ref().map(Workspace::size);
        let size = old.unwrap_or_default().max(batch.workspace);
        if old != Some(size) {
            self.workspace = None;
            self.workspace = Some(self.context.workspace(self.memory.clone(), size)?);
        }
        let sizes = [batch.output_bytes(), (slots.len() * size_of::<Status>()) as u64];
        for (binding, bytes) in self.bindings.iter_mut().zip(sizes) {
            // The old buffer goes first, so that the two never need memory at once.
            binding.take_if(|binding| binding.buffer.size() < bytes);
            if binding.is_none() {
                let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_SRC;
                let buffer =
                    allocate(self.memory.clone(), usage, MemoryTypeFilter::PREFER_DEVICE, bytes)?;
                *binding = Some(self.context.bind(buffer, usize::MAX)?);
            }
        }
        let (Some(workspace), [Some(output), Some(status)]) = (&self.workspace, &self.bindings)
        else {
            unreachable!("each was made above")
        };
        let status = job.terrain.map(|_| status);
        let recording = Recording {
            context: &self.context,
            batch: &batch,
            pipelines,
            workspace,
            output,
            status,
        };
        if let Some(time) = self.submitter.run(&recording)? {
            *self.timings.device.get_or_insert_default() += time;
        }
        Ok(())
    }

    /// Shows `consume` byte ranges, end to end, of a binding that `run` has written.
    fn read<T>(
        &mut self,
        binding: usize,
        ranges: &[Range<u64>],
        consume: impl FnOnce(&[u32]) -> T,
    ) -> Result<T, GpuError> {
        let start = Instant::now();
        let bytes: u64 = ranges.iter().map(|range| range.end - range.start).sum();
        let staging = match self.staging.take().filter(|staging| staging.size() >= bytes) {
            Some(staging) => staging,
            None => {
                let cached = MemoryTypeFilter::PREFER_HOST | MemoryTypeFilter::HOST_RANDOM_ACCESS;
                allocate(self.memory.clone(), BufferUsage::TRANSFER_DST, cached, bytes)?
            }
        };
        let staging = self.staging.insert(staging).clone().slice(..bytes);
        let source = &self.bindings[binding].as_ref().expect("`run` came first").buffer;
        self.submitter.download(source, ranges, &staging)?;
        let words = staging.reinterpret::<[u32]>();
        let result = consume(&words.read().during("read a buffer")?);
        self.timings.readback += start.elapsed();
        Ok(result)
    }
}

/// Cuts `grids` into submissions: slots that lie end to end, and the grid that each is a part of.
fn field_submissions(
    job: &Job<'_>,
    grids: &[Grid],
) -> impl Iterator<Item = (Vec<Slot>, Vec<usize>)> {
    let outputs = job.main.instance.program.code.outputs.len() as u64;
    let bytes_per_sample = (outputs + job.main.schedule.buffers.len() as u64) * 4;
    let limit = samples_in_time(job).min(SUBMISSION_BYTES / bytes_per_sample);
    let bytes_of =
        move |grid: &Grid| grid.len() * bytes_per_sample + pyramid_bytes(&job.main, grid);
    let cut = move |(&grid, region): (&Grid, usize)| {
        // What Olsen cells take depends on a piece's shape. No piece is larger than the first.
        let is_too_large = |limit| {
            pieces(grid, limit).next().is_some_and(|first| bytes_of(&first) > SUBMISSION_BYTES)
        };
        let mut limit = limit;
        while limit > 1 && is_too_large(limit) {
            limit /= 2;
        }
        pieces(grid, limit).map(move |piece| (piece, region))
    };
    let mut parts = grids.iter().zip(0..).flat_map(cut).peekable();
    iter::from_fn(move || {
        let (mut slots, mut regions, mut samples, mut bytes) = (Vec::new(), Vec::new(), 0, 0);
        while let Some((grid, region)) = parts.next_if(|(grid, _)| {
            let fits = samples + grid.len() <= limit && bytes + bytes_of(grid) <= SUBMISSION_BYTES;
            slots.is_empty() || fits && slots.len() < SUBMISSION_REGIONS
        }) {
            slots.push(Slot { grid, offset: samples * outputs * 4, capacity: None });
            regions.push(region);
            (samples, bytes) = (samples + grid.len(), bytes + bytes_of(&grid));
        }
        (!slots.is_empty()).then_some((slots, regions))
    })
}

/// Slots of worst-case size for as many of `chunks` as one submission should take, and at least one.
fn first_submission(job: &Job<'_>, chunks: &[Grid]) -> Vec<Slot> {
    let (mut slots, mut offset, mut cells, mut scratch) = (Vec::new(), 0, 0, 0);
    for &grid in chunks.iter().take(SUBMISSION_REGIONS) {
        let capacity = u64::from(layout(&grid).worst_case_words(job.materials())) * 4;
        cells += grid.len();
        for part in job.parts() {
            // A buffer spans at most two axes, and the rest takes less than two bytes per cell.
            let buffers = part.schedule.buffers.len() as u64 * u64::from(grid.size[0]).pow(2) * 4;
            scratch += pyramid_bytes(part, &grid) + buffers + 2 * grid.len();
        }
        let is_full =
            cells > samples_in_time(job) || (offset + capacity).max(scratch) > SUBMISSION_BYTES;
        if is_full && !slots.is_empty() {
            break;
        }
        slots.push(Slot { grid, offset, capacity: Some(capacity) });
        offset += capacity;
    }
    slots
}

#[cfg(test)]
mod tests {
    use noiseloom_graph::Olsen;

    use super::*;
    use crate::batch::tests::{grid, with_job};

    #[test]
    fn olsen_cells_count_towards_the_bytes_of_a_submission() {
        let sizes = [[8_000_000, 1, 1], [4000, 1, 4000], [300; 3]];
        let grids: Vec<_> = sizes.into_iter().chain([[1, 90_000, 1]; 40]).map(grid).collect();
        with_job(Olsen::new(), |job| {
            let mut samples = vec![0; grids.len()];
            for (slots, regions) in field_submissions(job, &grids) {
                let batch = Batch::new(job, &slots, 1 << 31).unwrap();
                assert!(batch.needed.scratch + batch.output_bytes() <= SUBMISSION_BYTES);
                for (slot, region) in slots.iter().zip(regions) {
                    samples[region] += slot.grid.len();
                }
            }
            assert!(samples.into_iter().eq(grids.iter().map(Grid::len)));
        });
    }
}
