//! Submits batches and waits for them.
//!
//! This goes around vulkano's futures, which panic when they are dropped on a lost device.

#![expect(unsafe_code, reason = "raw command buffers track neither lifetimes nor hazards")]

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use vulkano::buffer::Subbuffer;
use vulkano::command_buffer::{
    CommandBuffer, CommandBufferBeginInfo, CommandBufferLevel, CommandBufferUsage, CopyBufferInfo,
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

/// The most batches that are submitted at once: one that runs while the host reads the other.
pub const TURNS: usize = 2;

/// The timestamps of a batch: before its passes, after them, and after its copy.
const TIMESTAMPS: u32 = 3;

/// No two batches of a process write the same stamp, as memory may be reused uncleared. The first
/// is a NaN, which no result holds.
static NEXT_STAMP: AtomicU32 = AtomicU32::new(0x7f80_0001);

/// A queue that the host waits on.
#[derive(Debug)]
pub struct Submitter {
    queue: Arc<Queue>,
    allocator: Arc<ExclusivePool>,
    /// The timestamps of each turn and the bits that count in them, if the queue has any.
    clock: Option<(Arc<QueryPool>, u32)>,
    /// Why the queue cannot be used any more.
    failure: Option<GpuError>,
}

/// What follows a batch's passes.
pub struct Delivery {
    /// Which of the [`TURNS`] it takes. The last batch of that turn has been waited for.
    pub turn: usize,
    /// Where the host reads the start of the output, unless it can read the output itself.
    pub copy: Option<Subbuffer<[u8]>>,
    /// A word that the host can read. A wait on a lost device may report success, so only a stamp
    /// there shows that the work was done.
    pub stamp: Subbuffer<[u32]>,
}

/// A batch that the device may still be working on.
#[must_use = "it must go to `Submitter::wait`"]
pub struct Pending {
    fence: Fence,
    delivery: Delivery,
    stamp: u32,
    /// The commands, and all that they refer to.
    _in_use: (CommandBuffer, Box<dyn Any>),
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
            let info = QueryPoolCreateInfo { query_count: TURNS as u32 * TIMESTAMPS, ..timestamps };
            QueryPool::new(device.clone(), info).map(|pool| (pool, bits))
        });
        Ok(Self {
            clock: clock.transpose().during("create a query pool")?,
            // SAFETY: a command buffer lives in a `Pending`, which is not `Send` and which only a
            // call that has borrowed this mutably takes back.
            allocator: Arc::new(unsafe {
                ExclusivePool::new(&device, queue.queue_family_index())
            }?),
            queue,
            failure: None,
        })
    }

    /// Starts a recording whose buffers only this queue's batches use.
    pub fn submit(
        &mut self,
        recording: &Recording<'_>,
        delivery: Delivery,
    ) -> Result<Pending, GpuError> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let stamp = NEXT_STAMP.fetch_add(1, Ordering::Relaxed);
        let commands = self.record(recording, &delivery, stamp)?;
        let device = self.queue.device();
        let fence = Fence::new(device.clone(), Default::default()).during("create a fence")?;
        let handles = [commands.handle()];
        let info = ash::vk::SubmitInfo::default().command_buffers(&handles);
        let submit = device.fns().v1_0.queue_submit;
        // SAFETY: the queue is locked, and the `Pending` keeps all that is used until it is idle.
        let submitted = self
            .queue
            .with(|_lock| unsafe { submit(self.queue.handle(), 1, &info, fence.handle()) });
        if submitted == ash::vk::Result::ERROR_DEVICE_LOST {
            // Such a submission counts as pending until a wait has returned, with whatever result.
            self.queue.with(|mut lock| lock.wait_idle()).ok();
            self.failure = Some(GpuError::DeviceLost);
        }
        submitted.result().map_err(VulkanError::from).during("submit")?;

        let Recording { context, pipelines, workspace, output, status, .. } = *recording;
        let sets =
            (workspace.set.clone(), output.windows.clone(), status.map(|it| it.windows.clone()));
        let in_use =
            Box::new((context.layout.clone(), pipelines.clone(), sets, self.clock.clone()));
        Ok(Pending { fence, delivery, stamp, _in_use: (commands, in_use) })
    }

    fn record(
        &self,
        recording: &Recording<'_>,
        delivery: &Delivery,
        stamp: u32,
    ) -> Result<CommandBuffer, GpuError> {
        let usage = CommandBufferUsage::OneTimeSubmit;
        let mut commands = RecordingCommandBuffer::new(
            self.allocator.clone(),
            self.queue.queue_family_index(),
            CommandBufferLevel::Primary,
            CommandBufferBeginInfo { usage, ..Default::default() },
        )
        .during("begin a command buffer")?;
        let first = delivery.turn as u32 * TIMESTAMPS;
        let note_time = |commands: &mut RecordingCommandBuffer, index: u32| {
            let Some((pool, _)) = &self.clock else { return Ok(()) };
            // SAFETY: the last batch of this turn has ended, and the `Pending` keeps the pool.
            unsafe { commands.reset_query_pool(pool, first + index..first + index + 1) }
                // SAFETY: the query has just been reset.
                .and_then(|it| unsafe {
                    it.write_timestamp(pool, first + index, PipelineStage::BottomOfPipe)
                })
                .map(drop)
                .during("record a timestamp")
        };
        let written = (PipelineStages::ALL_TRANSFER, AccessFlags::TRANSFER_WRITE);
        let to_host = dependency([written, (PipelineStages::HOST, AccessFlags::HOST_READ)]);
        note_time(&mut commands, 0)?;
        // SAFETY: the `Pending` keeps every buffer until it is idle. A recording starts with barriers
        // that wait for earlier copies, and ends with one to transfers and to the host.
        unsafe {
            recording.record_raw(&mut commands)?;
            note_time(&mut commands, 1)?;
            if let Some(into) = &delivery.copy {
                let from = recording.output.buffer.clone().slice(..into.size());
                commands
                    .copy_buffer(&CopyBufferInfo::buffers(from, into.clone()))
                    .during("record a copy")?;
            }
            note_time(&mut commands, 2)?;
            commands
                .pipeline_barrier(&dependency([written; 2]))
                .and_then(|commands| commands.fill_buffer(&delivery.stamp, stamp))
                .and_then(|commands| commands.pipeline_barrier(&to_host))
                .during("record a copy")?;
            commands.end().during("end a command buffer")
        }
    }

    /// Waits for a batch, and gives the device's times for its passes and for its copy.
    pub fn wait(&mut self, pending: Pending) -> Result<Option<[Duration; 2]>, GpuError> {
        // A wait can fail for lack of memory while the device works on.
        let waited = pending.fence.wait(None).or_else(|error| match error {
            VulkanError::DeviceLost => Err(error),
            _ => self.queue.with(|mut lock| lock.wait_idle()),
        });
        if let Err(error) = waited.during("wait for the device") {
            if error != GpuError::DeviceLost {
                // Nothing will tell when the device has finished with it, so it is never freed.
                std::mem::forget(pending);
            }
            return Err(self.failure.insert(error).clone());
        } else if pending.delivery.stamp.read().during("read a buffer")?[0] != pending.stamp {
            return Err(self.failure.insert(GpuError::DeviceLost).clone());
        }

        let Some((pool, bits)) = &self.clock else { return Ok(None) };
        let (first, mut ticks) =
            (pending.delivery.turn as u32 * TIMESTAMPS, [0u64; TIMESTAMPS as usize]);
        let results =
            pool.get_results(first..first + TIMESTAMPS, &mut ticks, QueryResultFlags::empty());
        let period = self.queue.device().physical_device().properties().timestamp_period;
        let after = |index: usize| {
            let ticks = ticks[index + 1].wrapping_sub(ticks[index]) & u64::MAX >> (64 - bits);
            Duration::from_nanos((ticks as f64 * f64::from(period)) as u64)
        };
        Ok(results.during("read timestamps")?.then(|| [0, 1].map(after)))
    }
}
