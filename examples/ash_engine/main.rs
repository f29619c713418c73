//! An engine that calls Vulkan through ash, and keeps three frames in flight. Each frame records
//! terrain and a heightmap, which are then compared with the CPU's bits.
//!
//! ```sh
//! cargo run --release --features vulkan --example ash_engine
//! ```

#![expect(unsafe_code, reason = "every call of ash")]

pub mod engine;
pub mod frames;

use std::ffi::CStr;

use ash::khr::{portability_enumeration, portability_subset};
use ash::vk;

use engine::Engine;

/// Any error ends the example.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const HOMEBREW_LOADER: &str = "/opt/homebrew/lib/libvulkan.1.dylib";

fn has(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn main() -> Result<()> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
    // SAFETY: each object is used between its creation and its destruction.
    unsafe {
        let entry = ash::Entry::load()
            .or_else(|error| ash::Entry::load_from(HOMEBREW_LOADER).map_err(|_| error))?;
        // The loader lists MoltenVK only if it is asked for portability drivers.
        let portability = [portability_enumeration::NAME.as_ptr()];
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if has(&entry.enumerate_instance_extension_properties(None)?, portability_enumeration::NAME)
        {
            let flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            info = info.flags(flags).enabled_extension_names(&portability);
        }
        let instance = entry.create_instance(&info, None)?;
        let is_software = |&device: &vk::PhysicalDevice| {
            instance.get_physical_device_properties(device).device_type
                == vk::PhysicalDeviceType::CPU
        };
        let physical = instance.enumerate_physical_devices()?.into_iter().min_by_key(is_software);
        let physical = physical.ok_or("there is no Vulkan device")?;

        // A device that offers the portability subset cannot be opened without it.
        let offered = instance.enumerate_device_extension_properties(physical)?;
        let subset = has(&offered, portability_subset::NAME).then_some(portability_subset::NAME);
        let engine =
            Engine::new(&entry, &instance, physical, application.api_version, subset.as_slice())?;
        let words = frames::run(&engine)?;
        println!("{} frames had the bits of the CPU in all {words} words", frames::FRAMES);
        drop(engine);
        instance.destroy_instance(None);
    }
    Ok(())
}
