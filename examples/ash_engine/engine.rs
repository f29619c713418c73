//! What any engine has already: a device, buffers and command buffers.

use std::ffi::CStr;

use ash::vk::{self, Handle};
use noiseloom::vulkan::raw;

use super::Result;

/// A device with one queue.
pub struct Engine<'a> {
    /// What Noiseloom needs to know about it.
    pub handles: raw::Device<'a>,
    device: ash::Device,
    family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl<'a> Engine<'a> {
    /// Opens a device with these extensions.
    ///
    /// # Safety
    ///
    /// `instance` must have this version, have come from `entry`, and outlive the engine.
    pub unsafe fn new(
        entry: &ash::Entry,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        api_version: u32,
        extensions: &'a [&'a CStr],
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe {
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.ok_or("the device cannot compute")? as u32;
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queue.queue_priorities(&[1.0])];
            let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device =
                instance.create_device(physical, &info.enabled_extension_names(&names), None)?;
            let handles = raw::Device::new(
                entry.static_fn().get_instance_proc_addr as *const _,
                instance.handle().as_raw(),
                physical.as_raw(),
                device.handle().as_raw(),
                api_version,
            )
            .with_extensions(extensions);
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Self { handles, device, family, memory })
        }
    }

    /// A buffer that the host can read.
    pub fn buffer(&self, usage: vk::BufferUsageFlags, size: u64) -> Result<Buffer<'_>> {
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        self.allocate(usage, size, flags)
    }

    /// A buffer in the device's own memory, which a discrete GPU reaches many times faster.
    pub fn local_buffer(&self, usage: vk::BufferUsageFlags, size: u64) -> Result<Buffer<'_>> {
        self.allocate(usage, size, vk::MemoryPropertyFlags::DEVICE_LOCAL)
    }

    fn allocate(
        &self,
        usage: vk::BufferUsageFlags,
        size: u64,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<Buffer<'_>> {
        let device = &self.device;
        // SAFETY: the memory suits the buffer, and both borrow the device.
        unsafe {
            let handle = device
                .create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
            let needs = device.get_buffer_memory_requirements(handle);
            let suits = |&index: &u32| {
                let has = self.memory.memory_types[index as usize].property_flags;
                needs.memory_type_bits >> index & 1 == 1 && has.contains(flags)
            };
            let kind = (0..self.memory.memory_type_count).find(suits).ok_or("no memory suits")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            let memory = device.allocate_memory(&info.memory_type_index(kind), None)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            Ok(Buffer {
                device,
                memory,
                whole: raw::Buffer { handle: handle.as_raw(), offset: 0, size },
            })
        }
    }

    /// A command buffer with its fence.
    pub fn commands(&self) -> Result<Commands<'_>> {
        let (device, family) = (&self.device, self.family);
        // SAFETY: the device has one queue of this family.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let buffer = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            let info = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            let fence = device.create_fence(&info, None)?;
            Ok(Commands { device, queue: device.get_device_queue(family, 0), pool, buffer, fence })
        }
    }
}

impl Drop for Engine<'_> {
    fn drop(&mut self) {
        // SAFETY: buffers and commands borrow the engine, and producers promise to go before it.
        unsafe { self.device.destroy_device(None) };
    }
}

/// A buffer with its memory.
pub struct Buffer<'a> {
    /// All of it.
    pub whole: raw::Buffer,
    device: &'a ash::Device,
    memory: vk::DeviceMemory,
}

impl Buffer<'_> {
    /// Its contents.
    ///
    /// # Safety
    ///
    /// The host must be able to read it, and the device must have finished writing it.
    pub unsafe fn read(&self) -> Result<Vec<u32>> {
        // SAFETY: the caller's promise. Mapped memory is aligned, and the words are copied out.
        unsafe {
            let start =
                self.device.map_memory(self.memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let words =
                std::slice::from_raw_parts(start.cast(), self.whole.size as usize / 4).to_vec();
            self.device.unmap_memory(self.memory);
            Ok(words)
        }
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        // SAFETY: a frame drops its commands first, which waits for them.
        unsafe {
            self.device.destroy_buffer(Handle::from_raw(self.whole.handle), None);
            self.device.free_memory(self.memory, None);
        }
    }
}

/// A command buffer that is recorded again for each frame.
pub struct Commands<'a> {
    device: &'a ash::Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
    buffer: vk::CommandBuffer,
    fence: vk::Fence,
}

impl Commands<'_> {
    /// Waits for what was last submitted.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the fence is ours.
        Ok(unsafe { self.device.wait_for_fences(&[self.fence], true, u64::MAX) }?)
    }

    /// Lets `record` fill the command buffer, and submits it without waiting for the result.
    pub fn submit(&mut self, record: impl FnOnce(u64) -> Result<()>) -> Result<()> {
        self.wait()?;
        let (device, buffers) = (self.device, [self.buffer]);
        // SAFETY: the command buffer has finished, and one thread uses the queue.
        unsafe {
            device.reset_command_pool(self.pool, Default::default())?;
            device.begin_command_buffer(self.buffer, &Default::default())?;
            record(self.buffer.as_raw())?;
            device.end_command_buffer(self.buffer)?;
            device.reset_fences(&[self.fence])?;
            let info = vk::SubmitInfo::default().command_buffers(&buffers);
            Ok(device.queue_submit(self.queue, &[info], self.fence)?)
        }
    }
}

impl Drop for Commands<'_> {
    fn drop(&mut self) {
        // SAFETY: once the queue is idle, or the device lost, nothing uses them.
        unsafe {
            self.device.queue_wait_idle(self.queue).ok();
            self.device.destroy_fence(self.fence, None);
            self.device.destroy_command_pool(self.pool, None);
        }
    }
}
