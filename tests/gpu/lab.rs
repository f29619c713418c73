//! A device whose validation messages fail the test.

#![expect(
    unsafe_code,
    reason = "vulkano cannot check a shader, a debug callback or a raw command buffer"
)]

use std::sync::{Arc, Mutex};

use ash::vk::{self, Handle};
use noiseloom::Stack;
use noiseloom::vulkan::{Gpu, Producer, Workspace, WorkspaceSize, raw, vulkano};
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferLevel, CommandBufferUsage, PrimaryAutoCommandBuffer,
    RecordingCommandBuffer,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::physical::PhysicalDevice;
use vulkano::device::{Device, DeviceCreateInfo, Queue, QueueCreateInfo};
use vulkano::instance::debug::{
    DebugUtilsMessageSeverity, DebugUtilsMessageType, DebugUtilsMessenger,
    DebugUtilsMessengerCallback, DebugUtilsMessengerCreateInfo, ValidationFeatureEnable,
};
use vulkano::instance::{Instance, InstanceCreateInfo, InstanceExtensions};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{
    ComputePipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo,
};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};
use vulkano::sync::future::FenceSignalFuture;
use vulkano::sync::{self, GpuFuture};
use vulkano::{VulkanLibrary, VulkanObject};

use crate::shim;
use crate::support::STORAGE_RANGE;

pub const LAVAPIPE: &str = "llvmpipe";
/// Part of the name of the device to test, in place of lavapipe's.
pub const DEVICE_VARIABLE: &str = "NOISELOOM_TEST_DEVICE";
/// What buffers hold before anything writes them. As a float it is NaN.
pub const GUARD: u32 = 0xffc0_ffee;

const HELP: &str = "run scripts/install-test-deps";

pub type Commands = AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>;

pub struct Lab {
    pub queue: Arc<Queue>,
    pub memory: Arc<StandardMemoryAllocator>,
    pool: Arc<StandardCommandBufferAllocator>,
    /// Last, so that it also hears the device being destroyed.
    log: Log,
}

struct Log {
    messages: Arc<Mutex<Vec<String>>>,
    _messenger: DebugUtilsMessenger,
}

impl Log {
    fn new(instance: Arc<Instance>) -> Self {
        let messages = Arc::new(Mutex::new(Vec::new()));
        let sink = messages.clone();
        // SAFETY: the callback does not call Vulkan.
        let callback = unsafe {
            DebugUtilsMessengerCallback::new(move |_, _, data| {
                sink.lock().unwrap().push(data.message.to_owned());
            })
        };
        let info = DebugUtilsMessengerCreateInfo {
            message_severity: DebugUtilsMessageSeverity::ERROR | DebugUtilsMessageSeverity::WARNING,
            message_type: DebugUtilsMessageType::VALIDATION | DebugUtilsMessageType::PERFORMANCE,
            ..DebugUtilsMessengerCreateInfo::user_callback(callback)
        };
        Self { messages, _messenger: DebugUtilsMessenger::new(instance, info).unwrap() }
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.messages.lock().unwrap())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let messages = self.take();
        assert!(messages.is_empty() || std::thread::panicking(), "{messages:#?}");
    }
}

/// Opens a device with one queue of its first family.
pub fn first_queue(physical: Arc<PhysicalDevice>) -> Arc<Queue> {
    let queue_create_infos = vec![QueueCreateInfo::default()];
    let info = DeviceCreateInfo { queue_create_infos, ..Default::default() };
    Device::new(physical, info).unwrap().1.next().unwrap()
}

/// Part of the name of the device to test.
pub fn device_name() -> String {
    std::env::var(DEVICE_VARIABLE).unwrap_or(LAVAPIPE.into())
}

pub fn find_device(instance: &Arc<Instance>, name: &str) -> Arc<PhysicalDevice> {
    let mut devices = instance.enumerate_physical_devices().expect(HELP);
    let physical = devices.find(|device| device.properties().device_name.contains(name));
    physical.unwrap_or_else(|| panic!("no device is called {name}: {HELP}"))
}

impl Lab {
    pub fn new() -> Self {
        Self::on(VulkanLibrary::new().expect(HELP), &device_name())
    }

    /// For tests that rely on its limits, whichever device the others use.
    pub fn lavapipe() -> Self {
        let lab = Self::on(VulkanLibrary::new().expect(HELP), LAVAPIPE);
        let range = lab.queue.device().physical_device().properties().max_storage_buffer_range;
        assert_eq!(u64::from(range), STORAGE_RANGE);
        lab
    }

    /// Lavapipe behind the [`shim`], for this thread alone.
    pub fn shimmed() -> Self {
        Self::on(shim::library(), LAVAPIPE)
    }

    fn on(library: Arc<VulkanLibrary>, name: &str) -> Self {
        let info = InstanceCreateInfo {
            enabled_layers: vec!["VK_LAYER_KHRONOS_validation".into()],
            enabled_extensions: InstanceExtensions {
                ext_debug_utils: true,
                ext_validation_features: true,
                ..Default::default()
            },
            enabled_validation_features: vec![ValidationFeatureEnable::SynchronizationValidation],
            ..Default::default()
        };
        let instance = Instance::new(library, info).expect(HELP);
        let physical = find_device(&instance, name);

        // Listening starts here, because an old layer objects to how vulkano asks a newer driver
        // for its properties.
        let log = Log::new(instance);
        let queue = first_queue(physical);
        let device = queue.device().clone();
        Self {
            queue,
            memory: Arc::new(StandardMemoryAllocator::new_default(device.clone())),
            pool: Arc::new(StandardCommandBufferAllocator::new(device, Default::default())),
            log,
        }
    }

    pub fn gpu(&self) -> Gpu {
        Gpu::from_queue(self.queue.clone()).unwrap()
    }

    pub fn producer(&self, stack: &Stack) -> Producer {
        Producer::new(self.queue.device().clone(), stack).unwrap()
    }

    /// The handles of a [`shimmed`](Self::shimmed) lab.
    pub fn raw_device(&self) -> raw::Device<'static> {
        let device = self.queue.device();
        raw::Device::new(
            shim::get_instance_proc_addr as *const _,
            device.instance().handle().as_raw(),
            device.physical_device().handle().as_raw(),
            device.handle().as_raw(),
            vk::API_VERSION_1_2,
        )
    }

    /// A [`buffer`](Self::buffer) that can be a raw workspace.
    pub fn workspace_buffer(&self, words: u64) -> Subbuffer<[u32]> {
        let usage = BufferUsage::TRANSFER_DST | BufferUsage::INDIRECT_BUFFER;
        self.buffer_for(usage | BufferUsage::STORAGE_BUFFER, words)
    }

    pub fn workspace(&self, producer: &Producer, size: WorkspaceSize) -> Workspace {
        producer.workspace(self.memory.clone(), size).unwrap()
    }

    /// A storage buffer that is full of [`GUARD`].
    pub fn buffer(&self, words: u64) -> Subbuffer<[u32]> {
        self.buffer_for(BufferUsage::STORAGE_BUFFER, words)
    }

    pub fn buffer_for(&self, usage: BufferUsage, words: u64) -> Subbuffer<[u32]> {
        let memory_type_filter = MemoryTypeFilter::HOST_RANDOM_ACCESS;
        let allocation = AllocationCreateInfo { memory_type_filter, ..Default::default() };
        let info = BufferCreateInfo { usage, ..Default::default() };
        let buffer = Buffer::new_slice(self.memory.clone(), info, allocation, words).unwrap();
        buffer.write().unwrap().fill(GUARD);
        buffer
    }

    pub fn commands(&self) -> Commands {
        AutoCommandBufferBuilder::primary(self.pool.clone(), 0, CommandBufferUsage::OneTimeSubmit)
            .unwrap()
    }

    pub fn raw_commands(&self) -> RecordingCommandBuffer {
        let level = CommandBufferLevel::Primary;
        RecordingCommandBuffer::new(self.pool.clone(), 0, level, Default::default()).unwrap()
    }

    /// # Safety
    ///
    /// The commands must be valid, and all that they use alive.
    pub unsafe fn run_raw(&self, commands: RecordingCommandBuffer) {
        // SAFETY: the caller's promise. The command buffer lives past the wait.
        self.queue.with(|mut lock| unsafe {
            let commands = commands.end().unwrap();
            let handles = [commands.handle()];
            let info = vk::SubmitInfo::default().command_buffers(&handles);
            let submit = self.queue.device().fns().v1_0.queue_submit;
            submit(self.queue.handle(), 1, &info, vk::Fence::null()).result().unwrap();
            lock.wait_idle().unwrap();
        });
    }

    pub fn submit(&self, commands: Commands) -> FenceSignalFuture<impl GpuFuture + use<>> {
        let now = sync::now(self.queue.device().clone());
        let running = now.then_execute(self.queue.clone(), commands.build().unwrap()).unwrap();
        running.then_signal_fence_and_flush().unwrap()
    }

    /// Runs a compute shader that has one storage buffer, which must be large enough, and 64 bytes of
    /// push constants or of a uniform buffer after it.
    pub fn dispatch(
        &self,
        words: &[u32],
        buffer: &Subbuffer<[u32]>,
        constants: [u32; 16],
        groups: [u32; 3],
    ) {
        let device = self.queue.device();
        // SAFETY: the tests validate such modules.
        let module =
            unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(words)) };
        let stage =
            PipelineShaderStageCreateInfo::new(module.unwrap().entry_point("main").unwrap());
        let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage]);
        let layout = layout.into_pipeline_layout_create_info(device.clone()).unwrap();
        let pushed = layout.push_constant_ranges.first().map(|range| range.size);
        assert_eq!((layout.set_layouts.len(), pushed.unwrap_or(64)), (1, 64));
        let layout = PipelineLayout::new(device.clone(), layout).unwrap();
        let info = ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
        let pipeline = ComputePipeline::new(device.clone(), None, info).unwrap();

        let sets =
            Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
        let mut writes = vec![WriteDescriptorSet::buffer(0, buffer.clone())];
        if pushed.is_none() {
            let uniform = self.buffer_for(BufferUsage::UNIFORM_BUFFER, 16);
            uniform.write().unwrap().copy_from_slice(&constants);
            writes.push(WriteDescriptorSet::buffer(1, uniform));
        }
        let set = DescriptorSet::new(sets, layout.set_layouts()[0].clone(), writes, []).unwrap();
        let mut commands = self.commands();
        commands.bind_pipeline_compute(pipeline).unwrap();
        commands.bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set).unwrap();
        if pushed.is_some() {
            commands.push_constants(layout, 0, constants).unwrap();
        }
        // SAFETY: the buffer holds every sample.
        unsafe { commands.dispatch(groups) }.unwrap();
        self.run(commands);
    }

    pub fn run(&self, commands: Commands) {
        self.submit(commands).wait(None).unwrap();
    }
}

#[test]
fn the_lab_hears_of_a_missing_barrier() {
    let lab = Lab::new();
    let buffer = lab.buffer_for(BufferUsage::TRANSFER_DST, 4);
    let mut raw = lab.raw_commands();
    // SAFETY: the command buffer is never submitted.
    unsafe { raw.fill_buffer(&buffer, 1).unwrap().fill_buffer(&buffer, 2).unwrap() };
    let messages = lab.log.take();
    assert!(messages.iter().any(|message| message.contains("WRITE-AFTER-WRITE")), "{messages:?}");
}
