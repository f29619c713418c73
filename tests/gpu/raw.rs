//! Recording with raw handles, in the engine of the example `ash_engine`. The lab's instance hears
//! of anything that is left on the engine's device when that is destroyed.

#![expect(unsafe_code, reason = "raw handles cannot be checked")]

use std::ffi::CStr;

use ash::vk::{self, BufferUsageFlags as Usage, Handle};
use noiseloom::prelude::*;
use noiseloom::verify::{Passes, with_passes};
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
            let mut null = engine.handles;
            null.device = 0;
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

/// Only a raw workspace can be filled with guard words first.
#[test]
fn nothing_depends_on_old_scratch_and_no_output_is_left_out_with_any_pass_off() {
    let (lab, all, terrain) = (Lab::shimmed(), Passes::default(), painted(3));
    let (noise, region) = (Noise::value().frequency(0.1), Region3::new([-9.0; 3], [16; 3], 1.5));
    let ground = noise.on_xz() * 5.0 - y();
    // The last outputs are a constant, a copy of another, and one that a lower stage computes.
    let graph = Graph::builder().output("density", ground.min(noise * 9.0 + 4.0));
    let graph = graph.output("material", x() * 0.3).output("constant", constant(1.0) + 2.0);
    let stack = graph.output("copy", x() * 0.3).output("flat", noise.on_xz()).compile().unwrap();
    let (values, chunk) = (cpu_bits(&stack, &[region]), stack.terrain(&terrain, region).unwrap());
    let (fields, chunks) = ([FieldSlot::new(region, 0)], [ChunkSlot::new(region, 0, 1 << 16)]);
    // SAFETY: it is dropped before the lab.
    let producer = unsafe { raw::Producer::new(&lab.raw_device(), &stack) }.unwrap();
    let producers = [
        all,
        Passes { fold: false, ..all },
        Passes { merge: false, ..all },
        Passes { prune: false, ..all },
        Passes { hoist: false, ..all },
        Passes { skip: false, ..all },
    ]
    .map(|passes| (passes, producer.with_stack(&with_passes(&stack, passes).unwrap())));
    for (passes, producer) in &producers {
        let sizes =
            [producer.supports_fields(&fields), producer.supports_terrain(&terrain, &chunks)];
        let rooms = sizes
            .map(|it| it.unwrap().workspace)
            .map(|it| (lab.workspace_buffer(it.bytes() / 4), it));
        let buffers = [values.len() as u64, 1 << 14, 2].map(|words| lab.buffer(words));
        let commands = lab.raw_commands();
        // SAFETY: the buffers are new, and everything lives until `run_raw` has waited.
        unsafe {
            let [first, second] = &mut rooms
                .each_ref()
                .map(|(room, size)| producer.workspace(raw_buffer(room), *size).unwrap());
            let [field, heap, status] =
                &buffers.each_ref().map(|it| producer.bind(raw_buffer(it)).unwrap());
            let handle = commands.handle().as_raw();
            producer.record_fields(handle, first, field, &fields).unwrap();
            producer.record_terrain(handle, second, heap, status, &terrain, &chunks).unwrap();
            lab.run_raw(commands);
        }
        assert_same_words(&buffers[0].read().unwrap(), &values, passes);
        let heap = guarded(1 << 14, [(0, chunk.words().to_vec())]);
        assert_same_words(&buffers[1].read().unwrap(), &heap, passes);
    }
}
