//! The engine's use of Noiseloom.

use ash::vk::BufferUsageFlags as Usage;
use noiseloom::prelude::*;
use noiseloom::vulkan::{ChunkSlot, FieldSlot, WorkspaceSize, raw};

use super::Result;
use super::engine::{Buffer, Commands, Engine};

/// How many frames the example draws.
pub const FRAMES: i32 = 9;
const IN_FLIGHT: i32 = 3;
/// The bytes of the heap that each chunk may take.
const CAPACITY: u64 = 300_000;

/// What a frame shows: the camera moves along x, through a world whose seed changes.
struct View {
    stack: Stack,
    terrain: Terrain,
    chunks: [ChunkSlot; 2],
    map: [FieldSlot<2>; 1],
}

impl View {
    fn new(world: &Stack, frame: i32) -> Self {
        let chunk = |index: u32| {
            let (x, step) = (f64::from(frame) * 32.0, f64::from(1 + 3 * index));
            let region = Region3::new([x, -16.0 * step, 0.0], [32; 3], step);
            ChunkSlot::new(region, u64::from(index) * CAPACITY, CAPACITY)
        };
        Self {
            stack: world.with_seed(frame as u64),
            terrain: Terrain::from_density().palette([[92, 154, 72], [138, 132, 124]]),
            chunks: [0, 1].map(chunk),
            map: [FieldSlot::new(Region2::chunk([frame, 0], 64, 2.0), 2 * CAPACITY)],
        }
    }
}

/// What one frame in flight owns. Fields are dropped in order, so the commands finish first.
struct Frame<'a> {
    commands: Commands<'a>,
    workspace: raw::Workspace,
    heap: (raw::Binding, Buffer<'a>),
    statuses: (raw::Binding, Buffer<'a>),
    _workspace_buffer: Buffer<'a>,
}

impl<'a> Frame<'a> {
    fn new(engine: &'a Engine<'_>, producer: &raw::Producer, size: WorkspaceSize) -> Result<Self> {
        let bound = |bytes| -> Result<_> {
            let buffer = engine.buffer(Usage::STORAGE_BUFFER, bytes)?;
            // SAFETY: it is a storage buffer of the producer's device.
            Ok((unsafe { producer.bind(buffer.whole) }?, buffer))
        };
        let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_DST | Usage::INDIRECT_BUFFER;
        let buffer = engine.local_buffer(usage, size.bytes())?;
        Ok(Self {
            commands: engine.commands()?,
            // SAFETY: the buffer has the usages of a workspace.
            workspace: unsafe { producer.workspace(buffer.whole, size) }?,
            heap: bound(3 * CAPACITY)?,
            statuses: bound(2 * 8)?,
            _workspace_buffer: buffer,
        })
    }

    fn submit(&mut self, producer: &raw::Producer, view: &View) -> Result<()> {
        let Self { commands, workspace, heap: (heap, _), statuses: (statuses, _), .. } = self;
        let producer = producer.with_stack(&view.stack);
        // SAFETY: the frame's last commands have finished, and it waits for these before it is
        // dropped. The first producer keeps the shaders alive. The two batches write different bytes.
        commands.submit(|commands| unsafe {
            producer.record_terrain(
                commands,
                workspace,
                heap,
                statuses,
                &view.terrain,
                &view.chunks,
            )?;
            Ok(producer.record_fields(commands, workspace, heap, &view.map)?)
        })
    }

    /// Waits for the frame, and gives the number of words that were compared with the CPU's.
    fn check(&self, View { stack, terrain, chunks, map: [map] }: &View) -> Result<usize> {
        self.commands.wait()?;
        // SAFETY: the commands have finished.
        let (heap, statuses) = unsafe { (self.heap.1.read()?, self.statuses.1.read()?) };
        let mut expected = Vec::new();
        for (slot, status) in chunks.iter().zip(statuses.chunks(2)) {
            let chunk = stack.terrain(terrain, slot.region)?;
            if status != [size_of_val(chunk.words()) as u32, chunk.state() as u32] {
                return Err(format!("{slot:?} has the status {status:?}").into());
            }
            expected.push((slot.offset, chunk.words().to_vec()));
        }
        let mut fields = [(); 2].map(|()| vec![0.0; map.region.len()]);
        stack.fill_outputs(&mut fields.each_mut().map(Vec::as_mut_slice), map.region)?;
        expected.push((map.offset, fields.concat().into_iter().map(f32::to_bits).collect()));

        match expected.iter().find(|(at, words)| !heap[*at as usize / 4..].starts_with(words)) {
            Some((offset, _)) => {
                Err(format!("the result at byte {offset} is not the CPU's").into())
            }
            None => Ok(expected.iter().map(|(_, words)| words.len()).sum()),
        }
    }
}

/// Draws every frame, and gives the number of words that were compared with the CPU's.
pub fn run(engine: &Engine<'_>) -> Result<usize> {
    let depth = Noise::value().frequency(0.02).fbm(3).on_xz() * 12.0 - y();
    let material = depth.clone().less(3.0).select(1.0, 2.0);
    let world = Graph::builder().output("depth", depth).output("material", material).compile()?;
    let world = world.with_plane(Plane::Xz);

    // SAFETY: the engine outlives this function, and the frames are dropped before the producer.
    let producer = unsafe { raw::Producer::new(&engine.handles, &world) }?;
    let View { terrain, chunks, map, .. } = View::new(&world, 0);
    let size = producer.supports_terrain(&terrain, &chunks)?.workspace;
    let size = size.max(producer.supports_fields(&map)?.workspace);
    let frames = (0..IN_FLIGHT).map(|_| Frame::new(engine, &producer, size));
    let mut frames = frames.collect::<Result<Vec<_>>>()?;

    let mut compared = 0;
    for number in 0..FRAMES + IN_FLIGHT {
        let frame = &mut frames[(number % IN_FLIGHT) as usize];
        if number >= IN_FLIGHT {
            compared += frame.check(&View::new(&world, number - IN_FLIGHT))?;
        }
        if number < FRAMES {
            frame.submit(&producer, &View::new(&world, number))?;
        }
    }
    Ok(compared)
}
