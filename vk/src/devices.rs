//! Finds the machine's devices and opens one.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use vulkano::device::physical::{PhysicalDevice, PhysicalDeviceType};
use vulkano::device::{
    Device, DeviceCreateInfo, DeviceExtensions, Queue, QueueCreateInfo, QueueFlags,
};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo};
use vulkano::library::DynamicLibraryLoader;
use vulkano::{Version, VulkanLibrary};

use crate::GpuError;
use crate::error::{During, root_cause};

/// What runs a device's shaders. Kinds are ordered from the most to the least preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with its own memory.
    Discrete,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A GPU behind a virtual machine.
    Virtual,
    /// The driver does not say.
    Other,
    /// A driver that runs on the CPU. Its speed says nothing about a GPU's.
    Software,
}

impl Display for DeviceKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discrete => "discrete GPU",
            Self::Integrated => "integrated GPU",
            Self::Virtual => "virtual GPU",
            Self::Other => "unknown kind",
            Self::Software => "software driver",
        })
    }
}

/// A Vulkan device. It prints as its name and kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The name that the driver gives it.
    pub name: String,
    /// Whether it is hardware.
    pub kind: DeviceKind,
    /// The driver's name and version, as far as it reports them.
    pub driver: String,
    /// The version of Vulkan that it supports, such as `1.3.230`.
    pub api_version: String,
}

impl DeviceInfo {
    pub(crate) fn of(device: &PhysicalDevice) -> Self {
        let properties = device.properties();
        let driver = [&properties.driver_name, &properties.driver_info];
        let driver: Vec<&str> = driver.into_iter().filter_map(Option::as_deref).collect();
        Self {
            name: properties.device_name.clone(),
            kind: match properties.device_type {
                PhysicalDeviceType::DiscreteGpu => DeviceKind::Discrete,
                PhysicalDeviceType::IntegratedGpu => DeviceKind::Integrated,
                PhysicalDeviceType::VirtualGpu => DeviceKind::Virtual,
                PhysicalDeviceType::Cpu => DeviceKind::Software,
                _ => DeviceKind::Other,
            },
            driver: driver.join(" ").trim().into(),
            api_version: properties.api_version.to_string(),
        }
    }
}

impl Display for DeviceInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.kind)
    }
}

/// The workspace's three areas, the output and the status. Vulkan promises only four.
const STORAGE_BUFFERS: u32 = 5;

pub(crate) fn storage_buffers(device: &PhysicalDevice) -> u32 {
    device.properties().max_per_stage_descriptor_storage_buffers
}

/// Why a device with this version, and this many storage buffers in a stage, cannot be used.
pub(crate) fn shortfall(version: Version, storage_buffers: u32) -> Option<String> {
    // Under 1.0 vulkano can read a driver's limits as 0, and then aborts in its own checks.
    if version < Version::V1_1 {
        return Some("it runs Vulkan 1.0, and 1.1 is needed".into());
    }
    (storage_buffers < STORAGE_BUFFERS).then(|| {
        format!(
            "its maxPerStageDescriptorStorageBuffers is {storage_buffers}, and {STORAGE_BUFFERS} \
             are needed"
        )
    })
}

/// Where Homebrew puts the loader, and MoltenVK alone. Neither vulkano nor macOS looks there.
const OTHER_LOADERS: &[&str] = match cfg!(target_os = "macos") {
    true => &[
        "/opt/homebrew/lib/libvulkan.1.dylib",
        "/opt/homebrew/lib/libMoltenVK.dylib",
        "/usr/local/lib/libMoltenVK.dylib",
    ],
    false => &[],
};

#[expect(unsafe_code, reason = "loading a library runs its code")]
fn first_loader(paths: &[&str]) -> Option<Arc<VulkanLibrary>> {
    paths.iter().find_map(|path| {
        // SAFETY: a library of this name is a Vulkan implementation.
        VulkanLibrary::with_loader(unsafe { DynamicLibraryLoader::new(path) }.ok()?).ok()
    })
}

/// The devices that can be used, hardware first, each with a queue family that does.
fn candidates() -> Result<Vec<(Arc<PhysicalDevice>, u32)>, GpuError> {
    let unavailable = |what: &str, error: &(dyn std::error::Error + 'static)| {
        GpuError::Unavailable { cause: format!("{what} ({})", root_cause(error)) }
    };
    let library = VulkanLibrary::new()
        .or_else(|error| first_loader(OTHER_LOADERS).ok_or(error))
        .map_err(|error| unavailable("no loader", &error))?;
    // The flag admits MoltenVK.
    let flags = InstanceCreateFlags::ENUMERATE_PORTABILITY;
    let instance = Instance::new(library, InstanceCreateInfo { flags, ..Default::default() })
        .map_err(|error| unavailable("no driver", &error))?;
    let devices =
        instance.enumerate_physical_devices().map_err(|error| unavailable("no device", &error))?;
    usable(devices)
}

fn usable(
    all: impl Iterator<Item = Arc<PhysicalDevice>>,
) -> Result<Vec<(Arc<PhysicalDevice>, u32)>, GpuError> {
    let (mut devices, mut cause) = (Vec::new(), String::from("no device can be used"));
    for device in all {
        let mut families = device.queue_family_properties().iter();
        let family = families.position(|family| family.queue_flags.contains(QueueFlags::COMPUTE));
        match (shortfall(device.api_version(), storage_buffers(&device)), family) {
            (None, Some(family)) => devices.push((device, family as u32)),
            (shortfall, _) => {
                let reason = shortfall.as_deref().unwrap_or("it cannot run compute shaders");
                cause += &format!(" ({}: {reason})", device.properties().device_name);
            }
        }
    }
    if devices.is_empty() {
        return Err(GpuError::Unavailable { cause });
    }
    devices.sort_by_key(|(device, _)| DeviceInfo::of(device).kind);
    Ok(devices)
}

/// The machine's usable devices, hardware first. There is at least one.
pub fn devices() -> Result<Vec<DeviceInfo>, GpuError> {
    Ok(candidates()?.iter().map(|(device, _)| DeviceInfo::of(device)).collect())
}

/// A compute queue on the device with this index in [`devices`].
pub fn open(index: usize) -> Result<Arc<Queue>, GpuError> {
    let candidates = candidates()?;
    let missing = GpuError::NoSuchDevice { index, last: candidates.len() - 1 };
    let (device, queue_family_index) = candidates.into_iter().nth(index).ok_or(missing)?;
    let khr_shader_float_controls = device.api_version() < Version::V1_2
        && device.supported_extensions().khr_shader_float_controls;
    let info = DeviceCreateInfo {
        queue_create_infos: vec![QueueCreateInfo { queue_family_index, ..Default::default() }],
        enabled_extensions: DeviceExtensions { khr_shader_float_controls, ..Default::default() },
        ..Default::default()
    };
    let (_, mut queues) = Device::new(device, info).during("open the device")?;
    Ok(queues.next().expect("one queue was asked for"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_few_storage_buffers_are_refused_by_the_name_of_the_limit() {
        assert_eq!(shortfall(Version::V1_1, 5), None);
        assert_eq!(
            shortfall(Version::V1_3, 4).unwrap(),
            "its maxPerStageDescriptorStorageBuffers is 4, and 5 are needed"
        );
    }

    #[test]
    fn the_first_loader_that_exists_is_used() {
        assert!(first_loader(&["/nowhere/libvulkan.so.1"]).is_none());
        let library = first_loader(&["/nowhere/libvulkan.so.1", "libvulkan.so.1"]).unwrap();
        assert!(library.api_version() >= Version::V1_1);
    }

    #[test]
    fn devices_with_vulkan_1_0_are_left_out_and_named_if_none_remain() {
        let devices = |version| {
            let info = InstanceCreateInfo { max_api_version: Some(version), ..Default::default() };
            let library = VulkanLibrary::new().expect("run scripts/install-test-deps");
            Instance::new(library, info).unwrap().enumerate_physical_devices().unwrap()
        };
        let message = usable(devices(Version::V1_0)).unwrap_err().to_string();
        assert!(message.contains("llvmpipe") && message.contains("1.1 is needed"), "{message}");
        let left = usable(devices(Version::V1_0).chain(devices(Version::V1_1))).unwrap();
        assert!(left.iter().all(|(device, _)| device.api_version() >= Version::V1_1));
    }
}
