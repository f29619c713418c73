//! Recording into a caller's command buffer and buffers.

use noiseloom::ChunkState;
use noiseloom::prelude::*;
use noiseloom::vulkan::vulkano::buffer::{BufferUsage, Subbuffer};
use noiseloom::vulkan::vulkano::command_buffer::CopyBufferInfo;
use noiseloom::vulkan::{ChunkSlot, FieldSlot, Producer, Status, Workspace};

use crate::lab::{Commands, GUARD, Lab};
use crate::support::*;

/// Records fields into a new buffer of `words`, with a workspace that is dropped at once.
fn record_fields(
    lab: &Lab,
    producer: &Producer,
    commands: &mut Commands,
    slots: &[FieldSlot<3>],
    words: u64,
) -> Subbuffer<[u32]> {
    let buffer = lab.buffer_for(BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_SRC, words);
    let mut workspace = lab.workspace(producer, producer.supports_fields(slots).unwrap().workspace);
    let output = producer.bind(buffer.clone()).unwrap();
    producer.record_fields(commands, &mut workspace, &output, slots).unwrap();
    buffer
}

#[track_caller]
fn assert_holds_fields(buffer: &Subbuffer<[u32]>, stack: &Stack, slots: &[FieldSlot<3>]) {
    let parts = slots.iter().map(|slot| (slot.offset, cpu_bits(stack, &[slot.region])));
    assert_same_words(&buffer.read().unwrap(), &guarded(buffer.len(), parts), stack);
}

/// A batch of chunks that has been recorded.
struct Chunks {
    stack: Stack,
    terrain: Terrain,
    slots: Vec<ChunkSlot>,
    heap: Subbuffer<[u32]>,
    statuses: Subbuffer<[u32]>,
}

impl Chunks {
    fn record(
        lab: &Lab,
        producer: &Producer,
        commands: &mut Commands,
        slots: &[ChunkSlot],
    ) -> Self {
        let size = producer.supports_terrain(&Terrain::new(), slots).unwrap().workspace;
        Self::record_in(
            lab,
            producer,
            commands,
            &mut lab.workspace(producer, size),
            Terrain::new(),
            slots,
        )
    }

    fn record_in(
        lab: &Lab,
        producer: &Producer,
        commands: &mut Commands,
        workspace: &mut Workspace,
        terrain: Terrain,
        slots: &[ChunkSlot],
    ) -> Self {
        let end = slots.iter().map(|slot| slot.offset + slot.capacity).max().unwrap();
        let (heap, statuses) = (lab.buffer(end / 4 + 5), lab.buffer(slots.len() as u64 * 2 + 2));
        let (output, status) =
            (producer.bind(heap.clone()).unwrap(), producer.bind(statuses.clone()).unwrap());
        producer.record_terrain(commands, workspace, &output, &status, &terrain, slots).unwrap();
        Self { stack: producer.stack().clone(), terrain, slots: slots.into(), heap, statuses }
    }

    /// Compares every word of both buffers with what the CPU predicts, and gives the states.
    #[track_caller]
    fn check(&self) -> Vec<ChunkState> {
        let statuses = self.statuses.clone().reinterpret::<[Status]>().read().unwrap().to_vec();
        let (mut parts, mut states) = (Vec::new(), Vec::new());
        for (slot, status) in self.slots.iter().zip(&statuses) {
            let mut chunk = self.stack.terrain(&self.terrain, slot.region).unwrap();
            let (bytes, mut state) = (size_of_val(chunk.words()) as u64, chunk.state());
            if bytes > slot.capacity {
                let air = self.terrain.clone().amplitude(0.0).vertical_scale(0.0);
                (chunk, state) =
                    (self.stack.terrain(&air, slot.region).unwrap(), ChunkState::Overflow);
            }
            assert_eq!((status.bytes(), status.state()), (bytes, Some(state)), "{slot:?}");
            parts.push((slot.offset, chunk.words().to_vec()));
            states.push(state);
        }
        assert_eq!(self.statuses.read().unwrap()[self.slots.len() * 2..], [GUARD; 2]);
        assert_eq!(statuses[self.slots.len()].state(), None);
        assert_same_words(
            &self.heap.read().unwrap(),
            &guarded(self.heap.len(), parts),
            &self.stack,
        );
        states
    }
}

#[test]
fn regions_of_odd_sizes_land_at_their_offsets_and_nowhere_else() {
    let (lab, stack) = (Lab::new(), small_stack());
    let lengths = (0..=17).chain([33, 129]);
    let mut sizes: Vec<_> = lengths.flat_map(|n| [[n, 3, 2], [2, n, 3], [3, 2, n]]).collect();
    sizes.extend([[257, 257, 1], [1, 70, 70], [3000, 1, 1], [1, 1, 1]]);
    let mut end = 12;
    let slot = |(size, index): ([u32; 3], u32)| {
        let step = [0.1, 1.0, 9.0][index as usize % 3];
        let slot = FieldSlot::new(Region3::new([-7.5 * f64::from(index); 3], size, step), end);
        end += (slot.region.len() as u64 * 2 + u64::from(index % 3)) * 4;
        slot
    };
    let mut slots: Vec<_> = sizes.into_iter().zip(0..).map(slot).collect();
    slots.reverse();
    let mut commands = lab.commands();
    let buffer = record_fields(&lab, &lab.producer(&stack), &mut commands, &slots, end / 4 + 9);
    lab.run(commands);
    assert_holds_fields(&buffer, &stack, &slots);
}

#[test]
fn a_batch_with_a_table_of_many_uploads_can_be_copied_in_the_same_command_buffer() {
    let (lab, stack) = (Lab::new(), small_stack());
    let slot = |index: u32| {
        let region = Region3::chunk([index as i32, 0, 0], 2, 1.0 + f64::from(index) / 100.0);
        FieldSlot::new(region, u64::from(index) * 64)
    };
    let (slots, mut commands) = ((0..1500).map(slot).collect::<Vec<_>>(), lab.commands());
    let buffer = record_fields(&lab, &lab.producer(&stack), &mut commands, &slots, 1500 * 16);
    let copy = lab.buffer_for(BufferUsage::TRANSFER_DST, buffer.len());
    commands.copy_buffer(CopyBufferInfo::buffers(buffer, copy.clone())).unwrap();
    lab.run(commands);
    assert_holds_fields(&copy, &stack, &slots);
}

#[test]
fn an_empty_batch_writes_nothing() {
    let (lab, stack) = (Lab::new(), small_stack());
    let (producer, mut commands) = (lab.producer(&stack), lab.commands());
    let no_samples = [FieldSlot::new(Region3::new([0.0; 3], [5, 0, 5], 1.0), 16)];
    let buffers =
        [&[], &no_samples[..]].map(|slots| record_fields(&lab, &producer, &mut commands, slots, 4));
    lab.run(commands);
    buffers.iter().for_each(|buffer| assert_eq!(*buffer.read().unwrap(), [GUARD; 4]));
}

#[test]
fn fields_and_chunks_cross_the_end_of_a_storage_range() {
    let (lab, stack) = (Lab::lavapipe(), small_stack());
    let (producer, region) =
        (lab.producer(&stack), Region3::new([0.0, -20.0, 0.0], [40, 30, 20], 1.0));
    let bytes = region.len() as u64 * 4;
    // The end falls in the first output, between the two, and in the second.
    for before in [bytes / 2 + 4, bytes, bytes + 4] {
        let slots = [0, STORAGE_RANGE - before, STORAGE_RANGE + 2 * bytes]
            .map(|at| FieldSlot::new(region, at));
        let mut commands = lab.commands();
        let buffer =
            record_fields(&lab, &producer, &mut commands, &slots, STORAGE_RANGE / 4 + bytes + 3);
        lab.run(commands);
        assert_holds_fields(&buffer, &stack, &slots);
    }

    let region = Region3::new([0.0, -16.0, 0.0], [32; 3], 1.0);
    let offsets = [4, STORAGE_RANGE - 10_004, STORAGE_RANGE + 300_000];
    let mut commands = lab.commands();
    let chunks = Chunks::record(
        &lab,
        &producer,
        &mut commands,
        &offsets.map(|at| ChunkSlot::new(region, at, 270_000)),
    );
    lab.run(commands);
    assert_eq!(chunks.check(), [ChunkState::Mixed; 3]);
}

#[test]
fn a_chunk_that_does_not_fit_is_reported_and_left_empty() {
    let (lab, stack) = (Lab::new(), small_stack());
    let [air, surface, rock] =
        [90.0, -16.0, -200.0].map(|y| Region3::new([0.0, y, 0.0], [32; 3], 1.0));
    let bytes =
        |region| size_of_val(stack.terrain(&Terrain::new(), region).unwrap().words()) as u64;
    let (regions, capacities, states): (Vec<_>, Vec<_>, Vec<_>) = [
        (surface, bytes(surface) - 4, ChunkState::Overflow),
        (surface, bytes(surface), ChunkState::Mixed),
        (rock, bytes(air), ChunkState::Overflow),
        (air, bytes(air), ChunkState::Empty),
        (rock, bytes(rock) + 40, ChunkState::Solid),
    ]
    .into_iter()
    .collect();
    let offset = |index: usize| 4 + capacities[..index].iter().sum::<u64>();
    let slots: Vec<_> =
        (0..5).map(|at| ChunkSlot::new(regions[at], offset(at), capacities[at])).collect();
    let mut commands = lab.commands();
    let chunks = Chunks::record(&lab, &lab.producer(&stack), &mut commands, &slots);
    lab.run(commands);
    assert_eq!(chunks.check(), states);
}

#[test]
fn a_palette_counts_towards_the_capacity_of_a_chunk() {
    use ChunkState::{Empty, Mixed, Overflow};
    let (lab, stack, terrain) = (Lab::new(), example("strata"), painted(9));
    let [air, surface] = [99.0, -99.0].map(|y| Region3::new([0.0, y, 0.0], [16; 3], 9.0));
    let bytes = |region| size_of_val(stack.terrain(&terrain, region).unwrap().words()) as u64;
    let slots = [
        ChunkSlot::new(surface, 0, bytes(surface) - 4),
        ChunkSlot::new(surface, 1 << 16, bytes(surface)),
        ChunkSlot::new(air, 2 << 16, bytes(air)),
    ];
    let (producer, mut commands) = (lab.producer(&stack), lab.commands());
    let too_small = producer.supports_terrain(&terrain, &[ChunkSlot::new(air, 0, bytes(air) - 4)]);
    assert_eq!(
        too_small.unwrap_err().to_string(),
        "a chunk's capacity has 1228 bytes, but needs 1232"
    );

    let size = producer.supports_terrain(&terrain, &slots).unwrap().workspace;
    let workspace = &mut lab.workspace(&producer, size);
    let batches = [terrain, painted(3)].map(|terrain| {
        Chunks::record_in(&lab, &producer, &mut commands, workspace, terrain, &slots)
    });
    lab.run(commands);
    assert_eq!(
        batches.map(|batch| batch.check()),
        [[Overflow, Mixed, Empty], [Mixed, Mixed, Empty]]
    );
}

#[test]
fn the_largest_chunk_is_recorded_in_less_than_its_worst_case() {
    let lab = Lab::new();
    let slot = ChunkSlot::new(Region3::new([0.0, -128.0, 0.0], [256; 3], 1.0), 0, 16 << 20);
    let mut commands = lab.commands();
    let chunks = Chunks::record(&lab, &lab.producer(&small_stack()), &mut commands, &[slot]);
    lab.run(commands);
    assert_eq!(chunks.check(), [ChunkState::Mixed]);
}

#[test]
fn three_frames_in_flight_keep_their_own_seeds_parameters_and_chunks() {
    let (lab, stack) = (Lab::new(), small_stack());
    let producer = lab.producer(&stack);
    let frames = [0, 1, 2].map(|frame: u8| {
        let stack =
            stack.with_seed(frame.into()).with_param("rough", f32::from(frame) / 2.0).unwrap();
        let slot = |index: u8| {
            let region = Region3::chunk(
                [frame.into(), i32::from(index % 2) - 1, index.into()],
                16,
                (1 + index).into(),
            );
            ChunkSlot::new(region, u64::from(index) * 40_000, 40_000)
        };
        let (slots, mut commands) = ((0..6).map(slot).collect::<Vec<_>>(), lab.commands());
        (Chunks::record(&lab, &producer.with_stack(&stack), &mut commands, &slots), commands)
    });
    for (chunks, fence) in frames.map(|(chunks, commands)| (chunks, lab.submit(commands))) {
        fence.wait(None).unwrap();
        assert!(chunks.check().contains(&ChunkState::Mixed));
    }
}

#[test]
fn batches_of_any_lods_reuse_a_workspace_and_a_binding() {
    let (lab, stack) = (Lab::new(), small_stack());
    let producer = lab.producer(&stack);
    let slots = |first: u32, step: fn(u32) -> f64| -> Vec<_> {
        let slot = |at: u32| {
            FieldSlot::new(Region3::chunk([at as i32; 3], 4, step(at)), u64::from(at) * 512)
        };
        (first..first + 20).map(slot).collect()
    };
    let (same_lod, many_lods) = (slots(0, |_| 1.0), slots(20, f64::from));
    let mut workspace =
        lab.workspace(&producer, producer.supports_fields(&same_lod).unwrap().workspace);
    let (buffer, mut commands) = (lab.buffer(40 * 128), lab.commands());
    let output = producer.bind(buffer.clone()).unwrap();
    for slots in [&same_lod, &many_lods] {
        producer.record_fields(&mut commands, &mut workspace, &output, slots).unwrap();
    }
    lab.run(commands);
    assert_holds_fields(&buffer, &stack, &[same_lod, many_lods].concat());
}

#[test]
fn a_small_batch_of_chunks_follows_a_large_one_in_the_same_workspace() {
    use ChunkState::{Empty, Mixed, Solid};
    let lab = Lab::new();
    // Low enough for the surface to stay near y = 0, whatever the noise is.
    let noise = Noise::value().frequency(0.2);
    let producer = lab.producer(&((noise + noise.on_xz()) * 0.03).compile().unwrap());
    let slots = |chunks: &[(f64, u32)]| -> Vec<_> {
        let slot = |(&(y, side), at): (&(f64, u32), u32)| {
            let region = Region3::new([f64::from(at * side), y, 0.0], [side; 3], 1.0);
            ChunkSlot::new(region, u64::from(at) << 21, 1 << 21)
        };
        chunks.iter().zip(0..).map(slot).collect()
    };
    let large = slots(&[(-32.0, 64), (-200.0, 32), (-16.0, 32), (90.0, 32)]);
    let small = slots(&[(90.0, 16), (-8.0, 16), (-200.0, 8)]);
    let size = producer.supports_terrain(&Terrain::new(), &large).unwrap().workspace;
    let (mut workspace, mut commands) = (lab.workspace(&producer, size), lab.commands());
    let [large, small] = [large, small].map(|slots| {
        Chunks::record_in(&lab, &producer, &mut commands, &mut workspace, Terrain::new(), &slots)
    });
    lab.run(commands);
    assert_eq!(large.check(), [Mixed, Solid, Mixed, Empty]);
    assert_eq!(small.check(), [Empty, Mixed, Solid]);
}

#[test]
fn a_batch_with_more_workgroups_than_one_axis_takes_is_filled() {
    let (lab, stack) = (Lab::lavapipe(), (x() * 0.5).compile().unwrap());
    let slot =
        |at: u32| FieldSlot::new(Region3::new([at.into(); 3], [1; 3], 1.0), u64::from(at) * 4);
    let (slots, mut commands) = (Vec::from_iter((0..70_001).map(slot)), lab.commands());
    let buffer = record_fields(&lab, &lab.producer(&stack), &mut commands, &slots, 70_010);
    lab.run(commands);
    assert_holds_fields(&buffer, &stack, &slots);
}
