//! Runs batches on a queue, and shows their results to the host.
//!
//! A batch is one submission, and the host reads each while the device works on the next. Fields and
//! ids are copied to memory that the host can read. The rest is written straight there, since only the
//! device knows how much of each slot it takes.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::mesh::Chunk;
use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::device::Queue;
use vulkano::memory::MemoryPropertyFlags;
use vulkano::memory::allocator::{
    AllocationCreateInfo, MemoryAllocatePreference, MemoryTypeFilter, StandardMemoryAllocator,
};

use crate::error::During;
use crate::resources::allocate;
use crate::submissions::ample_slot;
use crate::submit::{Delivery, Pending, Submitter, TURNS};
use crate::{
    Backend, Batch, Binding, Context, DeviceInfo, Goal, GpuError, Job, Pipelines, Recording, Shape,
    Slot, Workspace,
};

/// Where the time of one call went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timings {
    /// Generating shaders, making pipelines and their first run. It is 0 once those are kept.
    pub compile: Duration,
    /// The passes, by the device's own timestamps, or `None` if it has none or nothing ran.
    pub device: Option<Duration>,
    /// Copying the results to the caller's memory. In a large call it overlaps the passes.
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
    /// What the passes write fields and ids to.
    output: Option<Binding>,
    landings: [Landing; TURNS],
}

/// Where the host reads one batch.
#[derive(Debug, Default)]
struct Landing {
    results: Option<Binding>,
    /// Each chunk's status, and in the last word the stamp.
    status: Option<Binding>,
}

/// Cached memory is much faster to read, but not every device has any.
const READABLE: MemoryTypeFilter = MemoryTypeFilter {
    required_flags: MemoryPropertyFlags::HOST_VISIBLE,
    preferred_flags: MemoryPropertyFlags::HOST_CACHED,
    not_preferred_flags: MemoryPropertyFlags::DEVICE_LOCAL,
};

/// An allocation for one buffer. A runner has few, and vulkano's shared blocks take 256 MiB each.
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
            output: None,
            landings: Default::default(),
        })
    }

    /// Runs every pipeline once, since some drivers compile only then. It leaves no timings.
    pub fn warm_up(&mut self, job: &Job<'_>, pipelines: &Pipelines) -> Result<(), GpuError> {
        // The results are not read, so it does not matter whether the stack is defined here.
        let grid = Grid { origin: [0; 3], step: [1; 3], size: [8; 3], spacing: 0.0 };
        let shape = match job.goal {
            Goal::Fields | Goal::Terrain(_) | Goal::Ids(_) => Shape::Grid(grid),
            Goal::Mesh => {
                let grid = Grid { size: [3; 3], ..grid };
                Shape::Chunk(Chunk { grid, coarser: 1, coarse_spacing: 0.0 }, 0)
            }
            Goal::Points(sowing) => {
                let plot = sowing.plot(&grid.extent(), 0.0);
                Shape::Plot(plot.expect("the cells around the origin are in the world"))
            }
        };
        let batch = (vec![ample_slot(job, shape)], ());
        self.run(job, pipelines, [batch].into_iter(), |_, (), _, _| Ok(()))?;
        self.timings = Timings::default();
        Ok(())
    }

    /// Shows `consume` each batch's slots and label, the words of its output and its statuses.
    pub(crate) fn run<T>(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        batches: impl Iterator<Item = (Vec<Slot>, T)>,
        mut consume: impl FnMut(&[Slot], T, &[u32], &[u32]) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        let (mut batches, mut in_flight) =
            (batches.zip((0..TURNS).cycle()).fuse(), VecDeque::new());
        let mut work = || loop {
            if in_flight.len() < TURNS
                && let Some(((slots, label), turn)) = batches.next()
            {
                in_flight.push_back((
                    self.submit(job, pipelines, &slots, turn)?,
                    slots,
                    label,
                    turn,
                ));
                continue;
            }
            let Some((pending, slots, label, turn)) = in_flight.pop_front() else { return Ok(()) };
            if let Some([passes, copy]) = self.submitter.wait(pending)? {
                *self.timings.device.get_or_insert_default() += passes;
                self.timings.readback += copy;
            }
            let (start, Landing { results, status }) = (Instant::now(), &self.landings[turn]);
            let [results, status] = [results, status].map(words_of);
            let (results, status) =
                (results.read().during("read a buffer")?, status.read().during("read a buffer")?);
            let statuses = &status[..slots.len() * job.status_bytes() / 4];
            consume(&slots, label, &results, statuses)?;
            self.timings.readback += start.elapsed();
        };
        let outcome = work();
        // After an error, what is in flight must still end before its buffers are used again.
        in_flight.into_iter().for_each(|(pending, ..)| _ = self.submitter.wait(pending));
        outcome
    }

    fn submit(
        &mut self,
        job: &Job<'_>,
        pipelines: &Pipelines,
        slots: &[Slot],
        turn: usize,
    ) -> Result<Pending, GpuError> {
        let batch = Batch::new(job, slots, self.context.limits().storage_range)?;
        let old = self.workspace.as_ref().map(Workspace::size);
        let size = old.unwrap_or_default().max(batch.workspace);
        if old != Some(size) {
            self.workspace = None;
            let memory = dedicated(MemoryTypeFilter::PREFER_DEVICE);
            self.workspace = Some(self.context.workspace(self.memory.clone(), memory, size)?);
        }
        let Self { context, memory, landings, .. } = self;
        let make_room = |binding: &mut Option<Binding>, bytes: u64, filter: MemoryTypeFilter| {
            // The old buffer goes first, so that the two seldom need memory at once.
            binding.take_if(|binding| binding.buffer.size() < bytes);
            if binding.is_none() {
                let usage = BufferUsage::STORAGE_BUFFER
                    | BufferUsage::TRANSFER_SRC
                    | BufferUsage::TRANSFER_DST;
                *binding = Some(context.bind(
                    allocate(memory.clone(), usage, dedicated(filter), bytes)?,
                    usize::MAX,
                )?);
            }
            Ok::<_, GpuError>(())
        };
        let (bytes, Landing { results, status }) = (batch.output_bytes(), &mut landings[turn]);
        make_room(results, bytes, READABLE)?;
        make_room(status, batch.status_bytes + 4, READABLE)?;
        let stamp = words_of(status);
        let mut delivery =
            Delivery { turn, copy: None, stamp: stamp.clone().slice(stamp.len() - 1..) };
        let (output, status) = match job.status_bytes() {
            1.. => (&*results, status.as_ref()),
            0 => {
                make_room(&mut self.output, bytes, MemoryTypeFilter::PREFER_DEVICE)?;
                delivery.copy = Some(words_of(results).into_bytes().slice(..bytes));
                (&self.output, None)
            }
        };
        let (Some(workspace), Some(output)) = (&self.workspace, output) else {
            unreachable!("each was made above")
        };
        let recording = Recording { context, batch: &batch, pipelines, workspace, output, status };
        self.submitter.submit(&recording, delivery)
    }
}

fn words_of(binding: &Option<Binding>) -> Subbuffer<[u32]> {
    binding.as_ref().expect("submitting makes room first").buffer.clone().reinterpret()
}
