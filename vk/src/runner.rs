//! Runs jobs on a queue and reads their results back.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::ChunkState;
use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::device::Queue;
use vulkano::memory::MemoryPropertyFlags;
use vulkano::memory::allocator::{
    AllocationCreateInfo, MemoryAllocatePreference, MemoryTypeFilter, StandardMemoryAllocator,
};

use crate::batch::layout;
use crate::resources::allocate;
use crate::submissions::{field_submissions, first_submission};
use crate::submit::{STAMP_BYTES, Submitter};
use crate::{
    Backend, Batch, Binding, Context, DeviceInfo, GpuError, Job, Pipelines, Recording, Slot,
    Status, Workspace,
};

/// Where the time of one call went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timings {
    /// Generating shaders, making pipelines and their first run. It is 0 once those are kept.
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

/// Cached memory is much faster to read, but not every device has any.
const READABLE: MemoryTypeFilter = MemoryTypeFilter {
    required_flags: MemoryPropertyFlags::HOST_VISIBLE,
    preferred_flags: MemoryPropertyFlags::HOST_CACHED,
    not_preferred_flags: MemoryPropertyFlags::DEVICE_LOCAL,
};

/// An allocation for one buffer. A runner has four, and vulkano's shared blocks take 256 MiB each.
fn dedicated(memory_type_filter: MemoryTypeFilter) -> AllocationCreateInfo {
    let allocate_preference = MemoryAllocatePreference::AlwaysAllocate;
    AllocationCreateInfo { memory_type_filter, allocate_preference, ..Default::default() }
}

impl Runner {
    /// Checks the device and the queue. Nothing is allocated yet.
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

    /// Checks that each of `chunks` fits a submission, as a chunk cannot be split.
    pub fn check_chunks(&self, job: &Job<'_>, chunks: &[Grid]) -> Result<(), GpuError> {
        let Some(&largest) = chunks.iter().max_by_key(|grid| grid.len()) else { return Ok(()) };
        let slots = first_submission(job, &[largest]);
        Batch::new(job, &slots, self.context.limits().storage_range).map(drop)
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
            let memory = dedicated(MemoryTypeFilter::PREFER_DEVICE);
            self.workspace = Some(self.context.workspace(self.memory.clone(), memory, size)?);
        }
        let sizes = [batch.output_bytes(), (slots.len() * size_of::<Status>()) as u64];
        for (binding, bytes) in self.bindings.iter_mut().zip(sizes) {
            // The old buffer goes first, so that the two never need memory at once.
            binding.take_if(|binding| binding.buffer.size() < bytes);
            if binding.is_none() {
                let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_SRC;
                let memory = dedicated(MemoryTypeFilter::PREFER_DEVICE);
                let buffer = allocate(self.memory.clone(), usage, memory, bytes)?;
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
        let (usage, room) = (BufferUsage::TRANSFER_DST, bytes + STAMP_BYTES);
        let staging = match self.staging.take().filter(|staging| staging.size() >= room) {
            Some(staging) => staging,
            None => allocate(self.memory.clone(), usage, dedicated(READABLE), room)?,
        };
        let staging = self.staging.insert(staging).clone().slice(..room).reinterpret();
        let source = &self.bindings[binding].as_ref().expect("`run` came first").buffer;
        let result = self.submitter.download(source, ranges, &staging, consume)?;
        self.timings.readback += start.elapsed();
        Ok(result)
    }
}
