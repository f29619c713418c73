//! Other drivers, and none. The loader reads the environment, so these run in child processes.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use noiseloom::Error;
use noiseloom::prelude::*;
use noiseloom::vulkan::vulkano::device::Queue;
use noiseloom::vulkan::vulkano::instance::{Instance, InstanceCreateInfo};
use noiseloom::vulkan::vulkano::{Version, VulkanLibrary};
use noiseloom::vulkan::{DeviceKind, Gpu, GpuError, Producer};

use crate::lab::{DEVICE_VARIABLE, LAVAPIPE, Lab, device_name, find_device, first_queue};
use crate::support::*;

/// Runs these tests of this program with more environment variables.
fn run_tests(tests: &[&str], variables: &[(&str, &OsStr)]) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output =
        command.arg("--exact").args(tests).envs(variables.iter().copied()).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success() && text.contains(&format!("ok. {} passed", tests.len())),
        "{text}"
    );
}

/// The variables that make the loader use one driver, under its old and its new name.
fn only_driver(manifest: &OsStr) -> [(&'static str, &OsStr); 2] {
    [("VK_ICD_FILENAMES", manifest), ("VK_DRIVER_FILES", manifest)]
}

#[test]
fn a_small_suite_passes_on_swiftshader() {
    let unpacked =
        concat!(env!("CARGO_MANIFEST_DIR"), "/target/swiftshader/vk_swiftshader_icd.json");
    let manifest =
        std::env::var_os("NOISELOOM_SWIFTSHADER_ICD").map_or(unpacked.into(), PathBuf::from);
    assert!(manifest.exists(), "{manifest:?} is missing: run scripts/install-test-deps");
    let tests = [
        "fields::every_basis_has_the_bits_of_the_cpu_near_and_far",
        "fields::primitives_agree_on_awkward_numbers",
        "fields::constants_come_back_unchanged",
        "recording::regions_of_odd_sizes_land_at_their_offsets_and_nowhere_else",
        "recording::a_chunk_that_does_not_fit_is_reported_and_left_empty",
        "terrain::air_rock_and_surface_chunks_of_any_side_and_lod_share_a_batch",
        "recording::a_palette_counts_towards_the_capacity_of_a_chunk",
        "raw::the_example_has_the_bits_of_the_cpu_in_every_frame_and_leaves_nothing_behind",
        "standalone::a_volume_has_the_bits_of_the_cpu_with_the_settings_of_the_export",
    ];
    let [old, new] = only_driver(manifest.as_os_str());
    run_tests(&tests, &[old, new, (DEVICE_VARIABLE, "SwiftShader".as_ref())]);
}

#[test]
fn no_driver_or_no_loader_is_an_error_and_the_cpu_still_works() {
    const CAUSE: &str = "NOISELOOM_TEST_CAUSE";
    if let Ok(cause) = std::env::var(CAUSE) {
        for error in [Gpu::new().unwrap_err(), Gpu::devices().unwrap_err()] {
            assert!(matches!(error, Error::Gpu(GpuError::Unavailable { .. })), "{error:?}");
            assert!(
                error.to_string().starts_with(&format!("Vulkan is not available: {cause}")),
                "{error}"
            );
        }
        assert_eq!((x() * 2.0).compile().unwrap().sample([4.0, 0.0]).unwrap(), 8.0);
        return;
    }
    let this = ["drivers::no_driver_or_no_loader_is_an_error_and_the_cpu_still_works"];
    let folder = tempfile::tempdir().unwrap();
    let absent = folder.path().join("absent.json");
    let [old, new] = only_driver(absent.as_os_str());
    run_tests(&this, &[old, new, (CAUSE, "no driver".as_ref())]);

    // An empty library is found first and cannot be loaded.
    std::fs::write(folder.path().join("libvulkan.so.1"), "").unwrap();
    run_tests(&this, &[("LD_LIBRARY_PATH", folder.path().as_ref()), (CAUSE, "no loader".as_ref())]);
}

#[test]
fn devices_are_listed_hardware_first_and_open_by_index() {
    let devices = Gpu::devices().unwrap();
    assert!(devices.is_sorted_by_key(|device| device.kind == DeviceKind::Software));
    assert_eq!(*Gpu::new().unwrap().info(), devices[0]);

    let index = |name: &str| devices.iter().position(|device| device.name.contains(name)).unwrap();
    let lavapipe = &devices[index(LAVAPIPE)];
    assert!(lavapipe.to_string().ends_with("(software driver)"), "{lavapipe}");
    let mut gpu = Gpu::open(index(&device_name())).unwrap();
    assert_eq!(*gpu.info(), devices[index(&device_name())]);
    assert_same_fields(&mut gpu, &small_stack(), &[Region3::chunk([0; 3], 5, 1.0)]);
}

#[test]
fn vulkan_1_0_is_refused_and_1_1_works_without_float_controls() {
    let (lab, stack) = (Lab::lavapipe(), (x() * 0.1).compile().unwrap());
    let missing = |queue: &Queue| {
        let producer = Producer::new(queue.device().clone(), &stack)?;
        producer.supports_fields::<3>(&[]).map(|support| support.missing_float_controls)
    };
    assert_eq!(missing(&lab.queue).unwrap(), [""; 0]);

    let [oldest, old] = [Version::V1_0, Version::V1_1].map(|version| {
        let info = InstanceCreateInfo { max_api_version: Some(version), ..Default::default() };
        let instance = Instance::new(VulkanLibrary::new().unwrap(), info).unwrap();
        first_queue(find_device(&instance, &device_name()))
    });
    assert!(missing(&oldest).unwrap_err().to_string().ends_with("1.1 is needed"));
    assert_eq!(missing(&old).unwrap(), ["RoundingModeRTE", "SignedZeroInfNanPreserve"]);
    let mut gpu = Gpu::from_queue(old).unwrap();
    assert_same_fields(&mut gpu, &stack, &[Region3::chunk([0; 3], 5, 1.0)]);
}
