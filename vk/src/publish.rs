//! The barrier after a batch, in a form that vulkano's builder takes.
//!
//! The builder accepts no barriers, and its own order only the first kind of reader after a write.
//! It does execute secondary command buffers, so this is one that holds the barrier.

#![expect(unsafe_code, reason = "vulkano trusts what a secondary command buffer says of itself")]

use std::fmt;
use std::sync::Arc;

use noiseloom_shader::passes::barriers::Barrier;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBuffer, CommandBufferBeginInfo, CommandBufferInheritanceInfo,
    CommandBufferLevel, CommandBufferUsage, RecordingCommandBuffer, SecondaryCommandBufferAbstract,
    SecondaryCommandBufferResourcesUsage,
};
use vulkano::device::{Device, DeviceOwned, QueueFlags};
use vulkano::{ValidationError, VulkanObject};

use crate::GpuError;
use crate::command_pool::ExclusivePool;
use crate::error::During;
use crate::recording::dependency_of;

/// [`Barrier::Publish`], for any number of primary command buffers of one queue family.
pub struct Publisher {
    commands: CommandBuffer,
    inheritance: CommandBufferInheritanceInfo,
    resources: SecondaryCommandBufferResourcesUsage,
}

impl Publisher {
    pub fn new(device: &Arc<Device>, queue_family: u32) -> Result<Self, GpuError> {
        let (action, inheritance) = ("record a barrier", CommandBufferInheritanceInfo::default());
        let info = CommandBufferBeginInfo {
            usage: CommandBufferUsage::SimultaneousUse,
            inheritance_info: Some(inheritance.clone()),
            ..Default::default()
        };
        // SAFETY: the pool has this one command buffer, which is only recorded here.
        let pool = Arc::new(unsafe { ExclusivePool::new(device, queue_family) }?);
        let level = CommandBufferLevel::Secondary;
        let mut raw =
            RecordingCommandBuffer::new(pool, queue_family, level, info).during(action)?;
        // SAFETY: a memory barrier refers to no object, and no render pass or query is open.
        let commands = unsafe {
            raw.pipeline_barrier(&dependency_of(Barrier::Publish)).during(action)?;
            raw.end().during(action)?
        };
        Ok(Self { commands, inheritance, resources: Default::default() })
    }
}

impl fmt::Debug for Publisher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Publisher").field(&self.commands.handle()).finish()
    }
}

// SAFETY: it is the handle of the command buffer that it owns.
unsafe impl VulkanObject for Publisher {
    type Handle = ash::vk::CommandBuffer;

    fn handle(&self) -> Self::Handle {
        self.commands.handle()
    }
}

// SAFETY: a command buffer's device never changes.
unsafe impl DeviceOwned for Publisher {
    fn device(&self) -> &Arc<Device> {
        self.commands.device()
    }
}

// SAFETY: it uses no resource, and simultaneous use needs no lock.
unsafe impl SecondaryCommandBufferAbstract for Publisher {
    fn as_raw(&self) -> &CommandBuffer {
        &self.commands
    }

    fn usage(&self) -> CommandBufferUsage {
        CommandBufferUsage::SimultaneousUse
    }

    fn inheritance_info(&self) -> &CommandBufferInheritanceInfo {
        &self.inheritance
    }

    fn lock_record(&self) -> Result<(), Box<ValidationError>> {
        Ok(())
    }

    unsafe fn unlock(&self) {}

    fn resources_usage(&self) -> &SecondaryCommandBufferResourcesUsage {
        &self.resources
    }
}

/// The queue family of a builder, which a secondary command buffer has to share.
///
/// vulkano neither tells nor checks it. It is the one family in use that can compute, that draws
/// exactly if the builder does, and that is the `declared` one if there is such.
pub fn queue_family<L>(
    builder: &mut AutoCommandBufferBuilder<L>,
    declared: Option<u32>,
) -> Result<u32, GpuError> {
    if builder.level() != CommandBufferLevel::Primary {
        let cause = "the command buffer is a secondary one; record into a primary one";
        return Err(GpuError::Unordered { cause });
    }
    // SAFETY: it draws nothing, and outside a render pass it is refused and never recorded.
    let refusal = unsafe { builder.draw(0, 0, 0, 0) }.err();
    let draws =
        refusal.is_none_or(|it| !it.vuids.contains(&"VUID-vkCmdDraw-commandBuffer-cmdpool"));
    let device = builder.device();
    let families = device.physical_device().queue_family_properties();
    let in_use = device.active_queue_family_indices().iter();
    choose(in_use.map(|&index| (index, families[index as usize].queue_flags)), draws, declared)
}

fn choose(
    in_use: impl Iterator<Item = (u32, QueueFlags)>,
    draws: bool,
    declared: Option<u32>,
) -> Result<u32, GpuError> {
    let fits = |&(index, flags): &(u32, QueueFlags)| {
        flags.contains(QueueFlags::COMPUTE)
            && flags.contains(QueueFlags::GRAPHICS) == draws
            && declared.is_none_or(|declared| declared == index)
    };
    let cause = match (&Vec::from_iter(in_use.filter(fits))[..], declared) {
        (&[(index, _)], _) => return Ok(index),
        ([], None) => "the command buffer's queue family cannot run compute shaders",
        ([], Some(_)) => "the command buffer is not of the family given to `with_queue_family`",
        _ => {
            "the device has several queue families like the command buffer's; name its own with \
             `Producer::with_queue_family`"
        }
    };
    Err(GpuError::Unordered { cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_told_by_whether_it_draws_or_else_must_be_declared() {
        let (compute, all) = (QueueFlags::COMPUTE, QueueFlags::COMPUTE | QueueFlags::GRAPHICS);
        let usual = [(0, all), (1, QueueFlags::TRANSFER), (2, compute)];
        let of = |draws, declared| choose(usual.into_iter(), draws, declared).ok();
        assert_eq!([of(true, None), of(false, None), of(false, Some(2))], [0, 2, 2].map(Some));
        assert_eq!([of(true, Some(2)), of(false, Some(1)), of(true, Some(7))], [None; 3]);

        let twins = || [(0, compute), (3, compute)].into_iter();
        assert!(
            choose(twins(), false, None).unwrap_err().to_string().contains("with_queue_family")
        );
        assert_eq!(choose(twins(), false, Some(3)), Ok(3));
    }
}
