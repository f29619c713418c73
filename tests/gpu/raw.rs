//! Recording with raw handles, in the engine of the example `ash_engine`. The lab's instance hears
//! of anything that is left on the engine's device when that is destroyed.

#![expect(unsafe_code, reason = "raw handles cannot be checked")]

use std::ffi::CStr;

use ash::vk::{self, BufferUsageFlags as Usage};
use noiseloom::prelude::*;
use noiseloom::vulkan::vulkano::VulkanObject;
use noiseloom::vulkan::{ChunkSlot, FieldSlot, raw};

use crate::lab::Lab;
use crate::support::*;

#[path = "../../examples/ash_engine/main.rs"]
#[expect(dead_code, reason = "its `main` opens an instance without validation")]
mod ash_engine;

use ash_engine::engine::Engine;
use ash_engine::frames;

const WORKSPACE: Usage = Usage::from_raw(
    Usage::STORAGE_BUFFER.as_raw() | Usage::TRANSFER_DST.as_raw() | Usage::INDIRECT_BUFFER.as_raw(),
);

fn with_engine(lab: &Lab, version: u32, extensions: &[&CStr], test: impl FnOnce(&Engine<'_>)) {
    let physical = lab.queue.device().physical_device();
    // SAFETY: vulkano has opened the same loader, and the lab's instance has at least this version.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let instance = ash::Instance::load(entry.static_fn(), physical.instance().handle());
        test(&Engine::new(&entry, &instance, physical.handle(), version, extensions).unwrap());
    }
}

#[test]
fn the_example_has_the_bits_of_the_cpu_in_every_frame_and_leaves_nothing_behind() {
    with_engine(&Lab::new(), vk::API_VERSION_1_2, &[], |engine| {
        assert!(frames::run(engine).unwrap() > 200_000);
    });
}

#[test]
fn the_hosts_version_and_extensions_decide_the_float_controls() {
    let (lab, stack) = (Lab::lavapipe(), (x() * 0.1).compile().unwrap());
    for (version, extensions, missing) in [
        (vk::API_VERSION_1_0, &[][..], None),
        (vk::API_VERSION_1_1, &[], Some(2)),
        (vk::API_VERSION_1_1, &[ash::khr::shader_float_controls::NAME], Some(0)),
        (vk::API_VERSION_1_2, &[], Some(0)),
    ] {
        with_engine(&lab, version, extensions, |engine| {
            // SAFETY: the producer is dropped before the engine.
            let producer = unsafe { raw::Producer::new(&engine.handles, &stack) };
            let Some(missing) = missing else { return assert_refused(producer, "1.1 is needed") };
            let support = producer.unwrap().supports_fields::<3>(&[]).unwrap();
            assert_eq!(support.missing_float_controls.len(), missing);
        });
    }
}

#[test]
fn parts_of_one_buffer_serve_as_the_workspace_and_an_output_of_two_storage_ranges() {
    let stack = small_stack();
    let slots = [FieldSlot::new(Region3::chunk([1, 0, 2], 9, 3.0), STORAGE_RANGE - 1000)];
    with_engine(&Lab::lavapipe(), vk::API_VERSION_1_1, &[], |engine| {
        let buffer = engine.buffer(WORKSPACE, STORAGE_RANGE + (2 << 20)).unwrap();
        let part = |offset, size| raw::Buffer { offset, size, ..buffer.whole };
        // SAFETY: the parts are in the buffer, and everything lives until the commands have finished.
        let words = unsafe {
            let producer = raw::Producer::new(&engine.handles, &stack).unwrap();
            let size = producer.supports_fields(&slots).unwrap().workspace;
            let mut workspace = producer.workspace(part(16, size.bytes()), size).unwrap();
            let output = producer.bind(part(1 << 20, STORAGE_RANGE + (1 << 20))).unwrap();
            let mut commands = engine.commands().unwrap();
            let record =
                |into| Ok(producer.record_fields(into, &mut workspace, &output, &slots)?);
            commands.submit(record).and_then(|()| commands.wait()).unwrap();
            buffer.read().unwrap()
        };
        let expected = cpu_bits(&stack, &[slots[0].region]);
        let start = ((1 << 20) + slots[0].offset as usize) / 4;
        assert_same_words(&words[start..][..expected.len()], &expected, "raw");
    });
}

#[test]
fn bad_handles_and_buffers_are_refused() {
    let (stack, terrain) = (constant(1.0).compile().unwrap(), Terrain::new());
    let chunks = [ChunkSlot::new(Region3::chunk([0; 3], 8, 1.0), 0, 4096)];
    with_engine(&Lab::new(), vk::API_VERSION_1_1, &[], |engine| {
        let buffer = engine.buffer(WORKSPACE, 1 << 16).unwrap();
        let part = |offset, size| raw::Buffer { offset, size, ..buffer.whole };
        // SAFETY: what is not refused is true, and the one command buffer stays empty.
        unsafe {
            let null = raw::Device { device: 0, ..engine.handles };
            assert_refused(raw::Producer::new(&null, &stack), "its handle is null");
            let producer = raw::Producer::new(&engine.handles, &stack).unwrap();
            let size = producer.supports_terrain(&terrain, &chunks).unwrap().workspace;
            assert_refused(producer.workspace(part(0, size.bytes() - 1), size), "but needs");
            assert_refused(producer.bind(part(2, 64)), "offset must be a multiple of");
            assert_refused(producer.bind(part(0, 0)), "has 0 bytes");
            assert_refused(producer.bind(part(0, vk::WHOLE_SIZE)), "a bound buffer's size");
            assert_refused(producer.bind(raw::Buffer { handle: 0, ..buffer.whole }), "is null");

            let mut workspace = producer.workspace(part(1 << 15, 1 << 15), size).unwrap();
            let record = |commands| {
                for (output, status, cause) in [
                    (part(0, 4092), part(8192, 8), "the output has 4092 bytes"),
                    (part(0, 4096), part(8192, 4), "the status buffer has 4 bytes"),
                    (part(0, 4096), part(256, 8), "the status buffer overlaps"),
                    (part(0, 4096), part(1 << 15, 8), "the workspace overlaps"),
                ] {
                    let (output, status) = (&producer.bind(output)?, &producer.bind(status)?);
                    let result = producer.record_terrain(
                        commands,
                        &mut workspace,
                        output,
                        status,
                        &terrain,
                        &chunks,
                    );
                    assert_refused(result, cause);
                }
                Ok(())
            };
            engine.commands().unwrap().submit(record).unwrap();
        }
    });
}
