//! An engine that calls Vulkan through ash, and keeps three frames in flight. Each frame records
//! terrain and a heightmap, which are then compared with the CPU's bits.
//!
//! ```sh
//! cargo run --release --features vulkan --example ash_engine
//! ```

#![expect(unsafe_code, reason = "every call of ash")]

pub mod engine;
pub mod frames;

use ash::vk;

use engine::Engine;

/// Any error ends the example.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: each object is used between its creation and its destruction.
    unsafe {
        let entry = ash::Entry::load()?;
        let instance = entry.create_instance(&info, None)?;
        let is_software = |&device: &vk::PhysicalDevice| {
            instance.get_physical_device_properties(device).device_type
                == vk::PhysicalDeviceType::CPU
        };
        let physical = instance.enumerate_physical_devices()?.into_iter().min_by_key(is_software);
        let physical = physical.ok_or("there is no Vulkan device")?;

        let engine = Engine::new(&entry, &instance, physical, application.api_version, &[])?;
        let words = frames::run(&engine)?;
        println!("{} frames had the bits of the CPU in all {words} words", frames::FRAMES);
        drop(engine);
        instance.destroy_instance(None);
    }
    Ok(())
}
