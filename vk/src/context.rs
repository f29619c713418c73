//! What is made once for a device: layouts and pipelines, through vulkano.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError};

use vulkano::Version;
use vulkano::descriptor_set::layout::{
    DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorSetLayoutCreateInfo, DescriptorType,
};
use vulkano::device::physical::{DriverId, ShaderFloatControlsIndependence};
use vulkano::device::{Device, DeviceOwned};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::{PipelineLayoutCreateInfo, PushConstantRange};
use vulkano::pipeline::{ComputePipeline, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo, ShaderStages};

use crate::commands::CONSTANT_WORDS;
use crate::devices::{shortfall, storage_buffers};
use crate::error::During;
use crate::publish::Publisher;
use crate::{Backend, FloatControls, GpuError, Limits, Rounding};

/// Our objects on one device.
#[derive(Debug)]
pub struct Context {
    pub(crate) layout: Arc<PipelineLayout>,
    pub(crate) live_bindings: Arc<AtomicUsize>,
    /// By queue family.
    publishers: Mutex<HashMap<u32, Arc<Publisher>>>,
}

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
            layout: PipelineLayout::new(device, info).during("create a pipeline layout")?,
            live_bindings: Arc::default(),
            publishers: Mutex::default(),
        })
    }

    /// The device.
    pub fn device(&self) -> &Arc<Device> {
        self.layout.device()
    }

    pub(crate) fn publisher(&self, queue_family: u32) -> Result<Arc<Publisher>, GpuError> {
        let mut publishers = self.publishers.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match publishers.entry(queue_family) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                place.insert(Arc::new(Publisher::new(self.device(), queue_family)?)).clone()
            }
        })
    }

    pub(crate) fn check_owns(
        &self,
        what: &'static str,
        object: &(impl DeviceOwned + ?Sized),
    ) -> Result<(), GpuError> {
        if object.device() == self.device() { Ok(()) } else { Err(GpuError::OtherDevice { what }) }
    }
}

impl Backend for Context {
    type Pipeline = ComputePipeline;

    fn limits(&self) -> Limits {
        let device = self.device();
        let enabled = device.api_version() >= Version::V1_2
            || device.enabled_extensions().khr_shader_float_controls;
        let (properties, offers) =
            (device.physical_device().properties(), |property| enabled && property == Some(true));
        let float_controls = FloatControls {
            round_to_even: Rounding::new(
                [
                    properties.shader_rounding_mode_rte_float16,
                    properties.shader_rounding_mode_rte_float32,
                    properties.shader_rounding_mode_rte_float64,
                ]
                .map(offers),
                properties.rounding_mode_independence
                    == Some(ShaderFloatControlsIndependence::None),
            ),
            preserve_specials: offers(properties.shader_signed_zero_inf_nan_preserve_float32),
        };
        let alignment = properties.min_storage_buffer_offset_alignment.as_devicesize();
        let is_moltenvk = properties.driver_id == Some(DriverId::MoltenVK);
        Limits::new(properties.max_storage_buffer_range, alignment, float_controls, is_moltenvk)
    }

    fn pipeline(&self, module: &[u32]) -> Result<Arc<ComputePipeline>, GpuError> {
        let (action, info) = ("load a shader", ShaderModuleCreateInfo::new(module));
        #[expect(unsafe_code, reason = "vulkano cannot check SPIR-V")]
        // SAFETY: naga made the module from our own text, and the tests validate such modules.
        // One from an artifact has passed its checksum.
        let module = unsafe { ShaderModule::new(self.device().clone(), info) }.during(action)?;
        let no_main = || GpuError::Failed { action, cause: "it has no `main`".into() };
        let stage =
            PipelineShaderStageCreateInfo::new(module.entry_point("main").ok_or_else(no_main)?);
        let info = ComputePipelineCreateInfo::stage_layout(stage, self.layout.clone());
        ComputePipeline::new(self.device().clone(), None, info).during("create a pipeline")
    }
}
