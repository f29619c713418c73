//! Our layouts and pipelines on a host's device.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use ash::vk::{self, Handle};

use super::{Device, check_not_null, during};
use crate::commands::CONSTANT_WORDS;
use crate::devices::shortfall;
use crate::{Backend, FloatControls, GpuError, Limits, Rounding};

/// Our layouts on one device. Clones share them.
#[derive(Clone, Debug)]
pub struct Context(pub(super) Arc<Layouts>);

pub(super) struct Layouts {
    pub device: ash::Device,
    pub limits: Limits,
    /// That of a workspace, and that of one buffer.
    pub sets: [vk::DescriptorSetLayout; 2],
    pub pipeline: vk::PipelineLayout,
}

impl fmt::Debug for Layouts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layouts").field("device", &self.device.handle()).finish_non_exhaustive()
    }
}

impl Drop for Layouts {
    fn drop(&mut self) {
        // SAFETY: they are ours or null, and the host keeps the device until we are dropped.
        unsafe {
            self.device.destroy_pipeline_layout(self.pipeline, None);
            self.sets.iter().for_each(|&set| self.device.destroy_descriptor_set_layout(set, None));
        }
    }
}

impl Context {
    /// Checks the device and makes the layouts.
    ///
    /// # Safety
    ///
    /// `host` must be true, and the device must outlive this and all that is made from it.
    pub unsafe fn new(host: &Device<'_>) -> Result<Self, GpuError> {
        let action = "use the device";
        check_not_null(action, "vkGetInstanceProcAddr", host.get_instance_proc_addr.addr() as u64)?;
        check_not_null(action, "instance", host.instance)?;
        check_not_null(action, "physical device", host.physical_device)?;
        check_not_null(action, "handle", host.device)?;
        // SAFETY: the caller's promise.
        let (device, limits) = unsafe {
            let get_instance_proc_addr = std::mem::transmute::<
                *const c_void,
                vk::PFN_vkGetInstanceProcAddr,
            >(host.get_instance_proc_addr);
            let loader = ash::StaticFn { get_instance_proc_addr };
            let instance = ash::Instance::load(&loader, Handle::from_raw(host.instance));
            let limits = limits(&instance, host)?;
            (ash::Device::load(instance.fp_v1_0(), Handle::from_raw(host.device)), limits)
        };

        // Filled in place, so that a failure destroys what came before it.
        let mut layouts =
            Layouts { device, limits, sets: Default::default(), pipeline: Default::default() };
        let stage_flags = vk::ShaderStageFlags::COMPUTE;
        let bindings = [0, 1, 2].map(|binding| vk::DescriptorSetLayoutBinding {
            binding,
            descriptor_type: vk::DescriptorType::STORAGE_BUFFER,
            descriptor_count: 1,
            stage_flags,
            ..Default::default()
        });
        for (set, bindings) in layouts.sets.iter_mut().zip([&bindings[..], &bindings[..1]]) {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            // SAFETY: the device is alive, and `limits` has checked that it allows this many.
            let made = unsafe { layouts.device.create_descriptor_set_layout(&info, None) };
            *set = during(made, "create a descriptor set layout")?;
        }
        let sets = [0, 1, 1].map(|index| layouts.sets[index]);
        let constants =
            [vk::PushConstantRange { stage_flags, offset: 0, size: CONSTANT_WORDS as u32 * 4 }];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&constants);
        // SAFETY: every device allows three sets and 128 bytes of push constants.
        let made = unsafe { layouts.device.create_pipeline_layout(&info, None) };
        layouts.pipeline = during(made, "create a pipeline layout")?;
        Ok(Self(Arc::new(layouts)))
    }
}

/// # Safety
///
/// `host` must be true, and `instance` its instance.
unsafe fn limits(instance: &ash::Instance, host: &Device<'_>) -> Result<Limits, GpuError> {
    let physical = vk::PhysicalDevice::from_raw(host.physical_device);
    // SAFETY: the caller's promise.
    let vk::PhysicalDeviceProperties { api_version, limits, .. } =
        unsafe { instance.get_physical_device_properties(physical) };
    let version = api_version.min(host.api_version);
    if let Some(cause) = shortfall(version.into(), limits.max_per_stage_descriptor_storage_buffers)
    {
        return Err(GpuError::Failed { action: "use the device", cause });
    }

    let mut offered = vk::PhysicalDeviceFloatControlsProperties::default();
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    if version >= vk::API_VERSION_1_2
        || host.extensions.contains(&ash::khr::shader_float_controls::NAME)
    {
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut offered);
        if version >= vk::API_VERSION_1_2 {
            properties = properties.push_next(&mut driver);
        }
        // SAFETY: the version has this call, and the version or the extension has each structure.
        unsafe { instance.get_physical_device_properties2(physical, &mut properties) };
    }
    let float_controls = FloatControls {
        round_to_even: Rounding::new(
            [
                offered.shader_rounding_mode_rte_float16,
                offered.shader_rounding_mode_rte_float32,
                offered.shader_rounding_mode_rte_float64,
            ]
            .map(|offered| offered == vk::TRUE),
            offered.rounding_mode_independence == vk::ShaderFloatControlsIndependence::NONE,
        ),
        preserve_specials: offered.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE,
    };
    let alignment = limits.min_storage_buffer_offset_alignment;
    let is_moltenvk = driver.driver_id == vk::DriverId::MOLTENVK;
    Ok(Limits::new(limits.max_storage_buffer_range, alignment, float_controls, is_moltenvk))
}

/// A compute pipeline of ours.
#[derive(Debug)]
pub struct Pipeline {
    layouts: Arc<Layouts>,
    pub(super) handle: vk::Pipeline,
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: it is ours, and the host drops us only once the device has finished with it.
        unsafe { self.layouts.device.destroy_pipeline(self.handle, None) };
    }
}

impl Backend for Context {
    type Pipeline = Pipeline;

    fn limits(&self) -> Limits {
        self.0.limits
    }

    fn pipeline(&self, module: &[u32]) -> Result<Arc<Pipeline>, GpuError> {
        let device = &self.0.device;
        // SAFETY: the module is one of ours, as for vulkano, and outlives the pipeline's creation.
        let made = unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(module);
            let module = during(device.create_shader_module(&info, None), "load a shader")?;
            let stage = vk::PipelineShaderStageCreateInfo::default();
            let stage = stage.stage(vk::ShaderStageFlags::COMPUTE).module(module).name(c"main");
            let info =
                vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.0.pipeline);
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.destroy_shader_module(module, None);
            made
        };
        let handle = during(made.map_err(|(_, error)| error), "create a pipeline")?[0];
        Ok(Arc::new(Pipeline { layouts: self.0.clone(), handle }))
    }
}
