//! Runs one command buffer to its end.
//!
//! This goes around vulkano's futures, which panic when they are dropped on a lost device.

#![expect(unsafe_code, reason = "raw command buffers track neither lifetimes nor hazards")]

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use vulkano::buffer::Subbuffer;
use vulkano::command_buffer::{
    BufferCopy, CommandBufferBeginInfo, CommandBufferLevel, CommandBufferUsage, CopyBufferInfo,
    RecordingCommandBuffer,
};
use vulkano::device::{Queue, QueueFlags};
use vulkano::query::{QueryPool, QueryPoolCreateInfo, QueryResultFlags, QueryType};
use vulkano::sync::fence::Fence;
use vulkano::sync::{AccessFlags, PipelineStage, PipelineStages};
use vulkano::{VulkanError, VulkanObject};

use crate::command_pool::ExclusivePool;
use crate::error::During;
use crate::recording::dependency;
use crate::{GpuError, Recording};

/// What a download writes after its data.
pub const STAMP_BYTES: u64 = 4;

/// No two downloads of a process write the same stamp, as memory may be reused uncleared. The first
/// is a NaN, which no result holds.
static NEXT_STAMP: AtomicU32 = AtomicU32::new(0x7f80_0001);

/// A queue on which each call waits for its work.
#[derive(Debug)]
pub struct Submitter {
    queue: Arc<Queue>,
    allocator: Arc<ExclusivePool>,
    /// Two timestamps and the bits that count in them, if the queue has any.
    clock: Option<(Arc<QueryPool>, u32)>,
    /// Why the queue cannot be used any more.
    failure: Option<GpuError>,
}

impl Submitter {
    pub fn new(queue: Arc<Queue>) -> Result<Self, GpuError> {
        let device = queue.device().clone();
        let families = device.physical_device().queue_family_properties();
        let family = &families[queue.queue_family_index() as usize];
        if !family.queue_flags.contains(QueueFlags::COMPUTE) {
            let cause = "it cannot run compute shaders".into();
            return Err(GpuError::Failed { action: "use the queue", cause });
        }
        let clock = family.timestamp_valid_bits.map(|bits| {
            let timestamps = QueryPoolCreateInfo::query_type(QueryType::Timestamp);
            let info = QueryPoolCreateInfo { query_count: 2, ..timestamps };
            QueryPool::new(device.clone(), info).map(|pool| (pool, bits))
        });
        Ok(Self {
            clock: clock.transpose().during("create a query pool")?,
            // SAFETY: no command buffer outlives a call that has borrowed this mutably.
            allocator: Arc::new(unsafe {
                ExclusivePool::new(&device, queue.queue_family_index())
            }?),
            queue,
            failure: None,
        })
    }

    /// Runs a recording whose buffers nothing else uses, and gives the device's time for it.
    pub fn run(&mut self, recording: &Recording<'_>) -> Result<Option<Duration>, GpuError> {
        let mut commands = self.begin()?;
        // SAFETY: `finish` keeps the query pool and all that the recording uses until they are idle.
        unsafe {
            if let Some((pool, _)) = &self.clock {
                let reset = commands.reset_query_pool(pool, 0..2);
                reset
                    .and_then(|commands| {
                        commands.write_timestamp(pool, 0, PipelineStage::TopOfPipe)
                    })
                    .during("record a timestamp")?;
            }
            recording.record_raw(&mut commands)?;
            if let Some((pool, _)) = &self.clock {
                let end = commands.write_timestamp(pool, 1, PipelineStage::BottomOfPipe);
                end.during("record a timestamp")?;
            }
        }
        let Recording { context, pipelines, workspace, output, status, .. } = *recording;
        let sets =
            (workspace.set.clone(), output.windows.clone(), status.map(|it| it.windows.clone()));
        self.finish(
            commands,
            (context.layout.clone(), pipelines.clone(), sets, self.clock.clone()),
        )?;

        let Some((pool, bits)) = &self.clock else { return Ok(None) };
        let mut ticks = [0u64; 2];
        if !pool
            .get_results(0..2, &mut ticks, QueryResultFlags::empty())
            .during("read timestamps")?
        {
            return Ok(None);
        }
        let ticks = ticks[1].wrapping_sub(ticks[0]) & u64::MAX >> (64 - bits);
        let period = self.queue.device().physical_device().properties().timestamp_period;
        Ok(Some(Duration::from_nanos((ticks as f64 * f64::from(period)) as u64)))
    }

    /// Shows `consume` byte ranges of `source`, end to end. `staging` has room for exactly them and
    /// [`STAMP_BYTES`].
    ///
    /// A wait on a lost device may report success, so only the stamp shows that the work was done.
    pub fn download<T>(
        &mut self,
        source: &Subbuffer<[u8]>,
        ranges: &[Range<u64>],
        staging: &Subbuffer<[u32]>,
        consume: impl FnOnce(&[u32]) -> T,
    ) -> Result<T, GpuError> {
        let mut end = 0;
        let regions = ranges.iter().map(|range| {
            let (dst_offset, size) = (end, range.end - range.start);
            end += size;
            BufferCopy { src_offset: range.start, dst_offset, size, ..Default::default() }
        });
        let copy = CopyBufferInfo {
            regions: regions.collect(),
            ..CopyBufferInfo::buffers(source.clone(), staging.clone())
        };
        let written = (PipelineStages::ALL_TRANSFER, AccessFlags::TRANSFER_WRITE);
        let to_stamp = dependency([written; 2]);
        let to_host = dependency([written, (PipelineStages::HOST, AccessFlags::HOST_READ)]);
        let (stamp, last) = (NEXT_STAMP.fetch_add(1, Ordering::Relaxed), staging.len() - 1);

        let mut commands = self.begin()?;
        // SAFETY: a recording ends with a barrier to transfers, and `finish` keeps both buffers
        // until they are idle.
        unsafe {
            commands
                .copy_buffer(&copy)
                .and_then(|commands| commands.pipeline_barrier(&to_stamp))
                .and_then(|commands| commands.fill_buffer(&staging.clone().slice(last..), stamp))
                .and_then(|commands| commands.pipeline_barrier(&to_host))
        }
        .during("record a copy")?;
        self.finish(commands, copy)?;

        match staging.read().during("read a buffer")?.split_last() {
            Some((&found, words)) if found == stamp => Ok(consume(words)),
            _ => Err(self.failure.insert(GpuError::DeviceLost).clone()),
        }
    }

    fn begin(&mut self) -> Result<RecordingCommandBuffer, GpuError> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let usage = CommandBufferUsage::OneTimeSubmit;
        RecordingCommandBuffer::new(
            self.allocator.clone(),
            self.queue.queue_family_index(),
            CommandBufferLevel::Primary,
            CommandBufferBeginInfo { usage, ..Default::default() },
        )
        .during("begin a command buffer")
    }

    /// Submits and waits. `in_use` owns all that the commands refer to.
    fn finish<T>(&mut self, commands: RecordingCommandBuffer, in_use: T) -> Result<(), GpuError> {
        let device = self.queue.device();
        // SAFETY: no render pass or query is open.
        let commands = unsafe { commands.end() }.during("end a command buffer")?;
        let fence = Fence::new(device.clone(), Default::default()).during("create a fence")?;
        let handles = [commands.handle()];
        let info = ash::vk::SubmitInfo::default().command_buffers(&handles);
        let submit = device.fns().v1_0.queue_submit;
        // SAFETY: the queue is locked, and the command buffer and fence live until they are idle.
        let submitted = self
            .queue
            .with(|_lock| unsafe { submit(self.queue.handle(), 1, &info, fence.handle()) });
        if submitted == ash::vk::Result::ERROR_DEVICE_LOST {
            // Such a submission counts as pending until a wait has returned, with whatever result.
            self.queue.with(|mut lock| lock.wait_idle()).ok();
            self.failure = Some(GpuError::DeviceLost);
        }
        submitted.result().map_err(VulkanError::from).during("submit")?;

        // A wait can fail for lack of memory while the device works on.
        let waited = fence.wait(None).or_else(|error| match error {
            VulkanError::DeviceLost => Err(error),
            _ => self.queue.with(|mut lock| lock.wait_idle()),
        });
        let Err(error) = waited.during("wait for the device") else { return Ok(()) };
        if error != GpuError::DeviceLost {
            // Nothing will tell when the device has finished with these, so they are never freed.
            std::mem::forget((commands, fence, in_use));
        }
        Err(self.failure.insert(error).clone())
    }
}
