//! What is made once for a device: layouts and pipelines.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use noiseloom_compiler::glsl::shader::FloatControls;
use noiseloom_graph::Fingerprint;
use vulkano::Version;
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::layout::{
    DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorSetLayoutCreateInfo, DescriptorType,
};
use vulkano::device::{Device, DeviceOwned};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::{PipelineLayoutCreateInfo, PushConstantRange};
use vulkano::pipeline::{ComputePipeline, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo, ShaderStages};

use crate::batch::AREA_ALIGNMENT;
use crate::commands::CONSTANT_WORDS;
use crate::devices::{shortfall, storage_buffers};
use crate::error::During;
use crate::{GpuError, Job, spirv};

/// Our objects on one device.
#[derive(Debug)]
pub struct Context {
    pub(crate) layout: Arc<PipelineLayout>,
    pub(crate) sets: Arc<StandardDescriptorSetAllocator>,
    pub(crate) live_bindings: Arc<AtomicUsize>,
    /// Stacks share the pipelines whose shaders are equal.
    pipelines: Mutex<HashMap<Fingerprint, Weak<ComputePipeline>>>,
}

/// A pipeline for each pass of one kind of work on one program.
#[derive(Clone, Debug)]
pub struct Pipelines(pub(crate) Arc<[Arc<ComputePipeline>]>);

impl Context {
    /// It needs Vulkan 1.1 and five storage buffers in a stage, and no feature or extension.
    pub fn new(device: Arc<Device>) -> Result<Self, GpuError> {
        if let Some(cause) =
            shortfall(device.api_version(), storage_buffers(device.physical_device()))
        {
            return Err(GpuError::Failed { action: "use the device", cause });
        }
        let set = |bindings: u32| {
            let storage = DescriptorSetLayoutBinding {
                stages: ShaderStages::COMPUTE,
                ..DescriptorSetLayoutBinding::descriptor_type(DescriptorType::StorageBuffer)
            };
            let bindings = (0..bindings).map(|binding| (binding, storage.clone())).collect();
            let info = DescriptorSetLayoutCreateInfo { bindings, ..Default::default() };
            DescriptorSetLayout::new(device.clone(), info).during("create a descriptor set layout")
        };
        let (workspace, buffer) = (set(3)?, set(1)?);
        let size = CONSTANT_WORDS as u32 * 4;
        let constants = PushConstantRange { stages: ShaderStages::COMPUTE, offset: 0, size };
        let info = PipelineLayoutCreateInfo {
            set_layouts: vec![workspace, buffer.clone(), buffer],
            push_constant_ranges: vec![constants],
            ..Default::default()
        };
        Ok(Self {
            layout: PipelineLayout::new(device.clone(), info).during("create a pipeline layout")?,
            sets: Arc::new(StandardDescriptorSetAllocator::new(device, Default::default())),
            live_bindings: Arc::default(),
            pipelines: Mutex::default(),
        })
    }

    /// The device.
    pub fn device(&self) -> &Arc<Device> {
        self.layout.device()
    }

    /// The most bytes that a shader sees of one buffer at a time. Ranges of this size can be bound
    /// end to end.
    pub fn storage_range(&self) -> u64 {
        let limit = self.device().physical_device().properties().max_storage_buffer_range;
        // Some drivers hold byte offsets in signed integers.
        u64::from(limit).min(1 << 31) / AREA_ALIGNMENT * AREA_ALIGNMENT
    }

    /// The float controls that shaders can declare on this device.
    pub fn float_controls(&self) -> FloatControls {
        let device = self.device();
        let enabled = device.api_version() >= Version::V1_2
            || device.enabled_extensions().khr_shader_float_controls;
        let (properties, offers) =
            (device.physical_device().properties(), |property| enabled && property == Some(true));
        FloatControls {
            round_to_even: offers(properties.shader_rounding_mode_rte_float32),
            preserve_specials: offers(properties.shader_signed_zero_inf_nan_preserve_float32),
        }
    }

    pub(crate) fn check_owns(
        &self,
        what: &'static str,
        object: &(impl DeviceOwned + ?Sized),
    ) -> Result<(), GpuError> {
        if object.device() == self.device() { Ok(()) } else { Err(GpuError::OtherDevice { what }) }
    }

    /// Compiles the passes of a job.
    pub fn compile(&self, job: &Job<'_>) -> Result<Pipelines, GpuError> {
        let sources = job.sources(self.float_controls())?;
        sources.iter().map(|source| self.pipeline(source)).collect::<Result<_, _>>().map(Pipelines)
    }

    fn pipeline(&self, source: &str) -> Result<Arc<ComputePipeline>, GpuError> {
        let key = spirv::key(source);
        let cache = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pipeline) = cache().get(&key).and_then(Weak::upgrade) {
            return Ok(pipeline);
        }
        let words = spirv::compile(source)?;
        #[expect(unsafe_code, reason = "vulkano cannot check SPIR-V")]
        // SAFETY: glslang made the module from our own text, and the tests validate such modules.
        let module = unsafe {
            ShaderModule::new(self.device().clone(), ShaderModuleCreateInfo::new(&words))
        };
        let main =
            module.during("load a shader")?.entry_point("main").expect("a shader has `main`");
        let stage = PipelineShaderStageCreateInfo::new(main);
        let info = ComputePipelineCreateInfo::stage_layout(stage, self.layout.clone());
        let pipeline =
            ComputePipeline::new(self.device().clone(), None, info).during("create a pipeline")?;

        let mut cache = cache();
        cache.retain(|_, pipeline| pipeline.strong_count() > 0);
        cache.insert(key, Arc::downgrade(&pipeline));
        Ok(pipeline)
    }
}
