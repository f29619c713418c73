//! Ids, meshes and points in a caller's buffers, through each way of recording.

#![expect(unsafe_code, reason = "raw handles cannot be checked")]

use ash::vk::Handle;
use noiseloom::prelude::*;
use noiseloom::vulkan::vulkano::VulkanObject;
use noiseloom::vulkan::vulkano::buffer::Subbuffer;
use noiseloom::vulkan::{FieldSlot, MeshSlot, MeshStatus, PointStatus, ScatterSlot, raw};
use noiseloom::{MeshRegion, Scatter};

use crate::compactions::hills;
use crate::lab::{GUARD, Lab};
use crate::support::*;

/// Records a batch of `hills` in a builder, untracked, and with raw handles. Gives the output and the
/// statuses, once all three have written the same.
macro_rules! recorded {
    ($words:expr, $supports:ident, [$record:ident, $untracked:ident] $(<$id:ty>)?, [$($status:ident)?], $($argument:expr),+) => {{
        let (lab, stack) = (Lab::shimmed(), hills());
        let buffers = [(); 3].map(|()| [lab.buffer($words), lab.buffer(64)]);
        let producer = lab.producer(&stack);
        let size = producer.$supports$(::<$id>)?($($argument),+).unwrap().workspace;
        let mut workspace = lab.workspace(&producer, size);
        let bind = |[output, status]: &[Subbuffer<[u32]>; 2]| [output, status].map(|it| producer.bind(it.clone()).unwrap());

        let ([output, $($status,)? ..], mut commands) = (bind(&buffers[0]), lab.commands());
        producer.$record$(::<$id, _>)?(&mut commands, &mut workspace, &output, $(&$status,)? $($argument),+).unwrap();
        lab.run(commands);

        let ([output, $($status,)? ..], mut commands) = (bind(&buffers[1]), lab.raw_commands());
        // SAFETY: everything lives until the commands have finished.
        unsafe {
            producer.$untracked$(::<$id>)?(&mut commands, &mut workspace, &output, $(&$status,)? $($argument),+).unwrap();
            lab.run_raw(commands);

            let (producer, room) = (raw::Producer::new(&lab.raw_device(), &stack).unwrap(), lab.workspace_buffer(size.bytes() / 4));
            assert_eq!(producer.$supports$(::<$id>)?($($argument),+).unwrap().workspace, size);
            let mut workspace = producer.workspace(raw_buffer(&room), size).unwrap();
            let [output, $($status,)? ..] = buffers[2].each_ref().map(|it| producer.bind(raw_buffer(it)).unwrap());
            let commands = lab.raw_commands();
            producer.$record$(::<$id>)?(commands.handle().as_raw(), &mut workspace, &output, $(&$status,)? $($argument),+).unwrap();
            lab.run_raw(commands);
        }
        let [first, second, third] = buffers.map(|both| both.map(|it| it.read().unwrap().to_vec()));
        assert!(first == second && first == third);
        first
    }};
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn a_mesh_comes_with_its_draw_command_and_reports_overflow() {
    const VERTEX: u64 = 28;
    let regions =
        [(0.0, -16.0), (16.0, -16.0), (32.0, -16.0), (0.0, 90.0), (0.0, -90.0)].map(|(x, y)| {
            MeshRegion::new(Region3::new([x, y, 0.0], [16, 32, 16], 1.0))
                .with_coarser(|way| way[0] > 0)
        });
    let meshes = regions.map(|region| hills().mesh(region).unwrap());
    let sizes = meshes.each_ref().map(|mesh| mesh.to_bytes().len() as u64);
    // The first crosses a storage range, the second fits exactly, and the third lacks a word.
    let offsets =
        [STORAGE_RANGE / VERTEX - 9, 1, 5000, 9000, 9001].map(|vertices| vertices * VERTEX);
    let capacities = [1 << 17, sizes[1], sizes[2] - 4, 4, 4];
    let slot = |at: usize| {
        MeshSlot::new(regions[at], offsets[at], capacities[at]).with_first_instance(at as u32)
    };
    let (slots, len) = ([0, 1, 2, 3, 4].map(slot), STORAGE_RANGE / 4 + (1 << 16));
    let [heap, statuses] =
        recorded!(len, supports_meshes, [record_meshes, record_meshes_untracked], [status], &slots);

    let written = [0, 1].map(|at| (offsets[at], words(&meshes[at].to_bytes())));
    assert_same_words(&heap, &guarded(len, written), "the heap");
    assert_eq!(statuses[40..], [GUARD; 24]);
    let states = [
        ChunkState::Mixed,
        ChunkState::Mixed,
        ChunkState::Overflow,
        ChunkState::Empty,
        ChunkState::Solid,
    ];
    for (at, &status) in bytemuck::cast_slice::<_, MeshStatus>(&statuses[..40]).iter().enumerate() {
        assert_eq!((status.state(), status.bytes(VERTEX)), (Some(states[at]), sizes[at]));
        let [count, instances, first_index, vertex_offset, first_instance] =
            status.draw().map(|it| it as usize);
        assert_eq!((instances, first_instance), (1, at));
        // What a draw fetches from the heap is the CPU's triangles.
        let drawn = heap[first_index..][..count]
            .iter()
            .flat_map(|&index| &heap[(vertex_offset + index as usize) * 7..][..7]);
        let indices = if at == 2 { &[] } else { meshes[at].indices() };
        let expected =
            indices.iter().flat_map(|&index| &meshes[at].vertices()[index as usize * 7..][..7]);
        assert!(drawn.copied().eq(expected.map(|it| it.to_bits())));
    }
    assert_eq!(MeshStatus::default().state(), None);
}

#[test]
fn ids_are_followed_by_their_sections() {
    let regions =
        [Region3::new([0.0, -60.0, 0.0], [5, 119, 3], 1.0), Region3::chunk([1, 0, 0], 16, 1.0)];
    let slots = [FieldSlot::new(regions[0], 8), FieldSlot::new(regions[1], 2000)];
    let [output, _] =
        recorded!(2000, supports_ids, [record_ids, record_ids_untracked]<u8>, [], 3, &slots);
    let expected = slots.map(|FieldSlot { region, offset, .. }| {
        let mut ids = vec![0u8; region.len()];
        let sections = hills().fill_ids(&mut ids, 3, region).unwrap();
        ids.resize(ids.len().next_multiple_of(4), 0);
        let sections = sections.iter().map(|id| id.map_or(u32::MAX, u32::from));
        (offset, words(&ids).into_iter().chain(sections).collect())
    });
    assert_same_words(&output, &guarded(2000, expected), "the ids");
}

#[test]
fn points_come_with_their_count_and_report_overflow() {
    let scatter = Scatter::new(2.0).density("moss");
    let regions = [0, 1, 9].map(|at| {
        Region3::new([f64::from(at) * 40.0, f64::from(at * at) - 20.0, 0.0], [40; 3], 1.0)
    });
    let points = regions.map(|region| hills().scatter(&scatter, region).unwrap());
    let sizes = points.each_ref().map(|points| 4 * points.words().len() as u64);
    let slots = [(0, sizes[0]), (1, sizes[1] - 4), (2, 4)]
        .map(|(at, room)| ScatterSlot::new(regions[at], 4 + at as u64 * 40_000, room));
    let [output, statuses] = recorded!(
        30_000,
        supports_scatter,
        [record_scatter, record_scatter_untracked],
        [status],
        &scatter,
        &slots
    );
    assert_same_words(&output, &guarded(30_000, [(4, points[0].words().to_vec())]), "the points");
    let statuses: &[PointStatus] = bytemuck::cast_slice(&statuses[..12]);
    assert_eq!(
        Vec::from_iter(statuses.iter().map(|it| (
            it.state().unwrap(),
            it.count() as usize,
            it.bytes()
        ))),
        [
            (ChunkState::Mixed, points[0].len(), sizes[0]),
            (ChunkState::Overflow, 0, sizes[1]),
            (ChunkState::Empty, 0, 0)
        ]
    );
}

#[test]
fn a_workspace_serves_a_scatter_of_the_same_size_anywhere() {
    let (producer, scatter) = (Lab::new().producer(&hills()), Scatter::new(4.0));
    let size = |origin| {
        let slot = ScatterSlot::new(Region3::new([origin; 3], [32; 3], 1.0), 0, 400);
        producer.supports_scatter(&scatter, &[slot]).unwrap().workspace
    };
    assert_eq!([0.1, -3.0, 2e9].map(size), [size(0.0); 3]);
}

#[test]
fn a_workspace_serves_smaller_meshes_whatever_their_seams_and_bad_slots_are_refused() {
    let lab = Lab::new();
    let (producer, region) =
        (lab.producer(&hills()), |side, step| Region3::chunk([0; 3], side, step));
    let plain = [0, 1].map(|at| MeshSlot::new(region(16, 1.0), at * 2800, 2800));
    let size = producer.supports_meshes(&plain).unwrap().workspace;
    let seamed = [(16, 1.0, 0), (10, 8.0, 2800)].map(|(side, step, at)| {
        MeshSlot::new(MeshRegion::new(region(side, step)).with_coarser(|_| true), at, 2800)
    });
    assert_eq!(size.max(producer.supports_meshes(&seamed).unwrap().workspace), size);

    let slot = |offset, capacity| MeshSlot::new(region(8, 1.0), offset, capacity);
    assert_refused(producer.supports_meshes(&[slot(24, 400)]), "a multiple of 28 bytes");
    assert_refused(producer.supports_meshes(&[slot(0, 0)]), "capacity has 0 bytes");
    assert_refused(producer.supports_meshes(&[slot(0, 400), slot(28, 400)]), "overlap");
    let [output, status] = [1400, 15].map(|words| producer.bind(lab.buffer(words)).unwrap());
    let workspace = &mut lab.workspace(&producer, size);
    let outcome = producer.record_meshes(&mut lab.commands(), workspace, &output, &status, &plain);
    assert_refused(outcome, "the status buffer has 60 bytes, but needs 64");
}
