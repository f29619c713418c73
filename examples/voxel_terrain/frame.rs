//! One command buffer: a float field, three chunks, and a shader that reads the chunks.

use std::sync::Arc;

use noiseloom::prelude::*;
use noiseloom::vulkan::{ChunkSlot, FieldSlot, Producer, Status, vulkano};
use noiseloom::{Bricks, ChunkState};
use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{AutoCommandBufferBuilder, CommandBufferUsage};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::{DeviceOwned, Queue};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{
    ComputePipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo,
};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};
use vulkano::sync::{self, GpuFuture};

use super::Result;

/// The side of each chunk, and of the field.
pub const SIDE: u32 = 128;
/// The distance between cells at each level of detail.
pub const STEPS: [f64; 3] = [2.0, 4.0, 8.0];
/// The reference terrain's settings.
pub const TERRAIN: Terrain = Terrain::new().height(64.0).amplitude(96.0);
/// A quarter of the worst case, and far more than a landscape needs.
const CAPACITY: u64 = 4 << 20;

/// What the command buffer produced.
pub struct Frame {
    /// A horizontal slice of the noise.
    pub field: Vec<f32>,
    /// One for each of [`STEPS`].
    pub chunks: Vec<Bricks>,
    /// For each chunk, the cells up to the top of each column, x fastest.
    pub heights: Vec<u32>,
}

/// The reference terrain's noise. Its LOD follows each region's step.
pub fn stack() -> Result<Stack> {
    Ok(Graph::from_toml(include_str!("../../stacks/terrain.toml"))?.compile()?)
}

/// The slice that [`Frame::field`] holds.
pub fn field_region() -> Region3 {
    Region3::new([0.0, 64.0, 0.0], [SIDE, 1, SIDE], 8.0)
}

/// The chunk whose cells are `step` apart.
pub fn chunk_region(step: f64) -> Region3 {
    Region3::new([0.0, -64.0, 0.0], [SIDE; 3], step)
}

/// Records the frame, submits it and waits for it.
pub fn render(queue: Arc<Queue>) -> Result<Frame> {
    let device = queue.device().clone();
    let memory = Arc::new(StandardMemoryAllocator::new_default(device.clone()));
    let (columns, levels) = (u64::from(SIDE * SIDE), STEPS.len() as u64);
    let field = buffer::<f32>(&memory, columns)?;
    let heap = buffer::<u8>(&memory, levels * CAPACITY)?;
    let statuses = buffer::<Status>(&memory, levels)?;
    let heights = buffer::<u32>(&memory, levels * columns)?;

    let fields = [FieldSlot::new(field_region(), 0)];
    let slot = |(index, step)| ChunkSlot::new(chunk_region(step), index * CAPACITY, CAPACITY);
    let chunks: Vec<ChunkSlot> = (0..).zip(STEPS).map(slot).collect();

    // A renderer does this once, with a workspace for each frame in flight.
    let producer = Producer::new(device.clone(), &stack()?)?;
    let for_fields = producer.supports_fields(&fields)?.workspace;
    let for_terrain = producer.supports_terrain(&TERRAIN, &chunks)?.workspace;
    let mut workspace = producer.workspace(memory, for_fields.max(for_terrain))?;
    let field_out = producer.bind(field.clone())?;
    let (heap_out, status_out) = (producer.bind(heap.clone())?, producer.bind(statuses.clone())?);

    let pool = Arc::new(StandardCommandBufferAllocator::new(device.clone(), Default::default()));
    let usage = CommandBufferUsage::OneTimeSubmit;
    let mut commands = AutoCommandBufferBuilder::primary(pool, queue.queue_family_index(), usage)?;
    producer.record_fields(&mut commands, &mut workspace, &field_out, &fields)?;
    producer.record_terrain(
        &mut commands,
        &mut workspace,
        &heap_out,
        &status_out,
        &TERRAIN,
        &chunks,
    )?;
    record_heights(&mut commands, heap.clone(), heights.clone())?;
    let running = sync::now(device).then_execute(queue, commands.build()?)?;
    running.then_signal_fence_and_flush()?.wait(None)?;

    let mut chunks = Vec::new();
    for (slot, status) in heap.read()?.chunks(CAPACITY as usize).zip(statuses.read()?.iter()) {
        if status.state() == Some(ChunkState::Overflow) {
            return Err(format!("a chunk needs {} bytes", status.bytes()).into());
        }
        chunks.push(Bricks::from_bytes(slot, SIDE, 1)?);
    }
    Ok(Frame { field: field.read()?.to_vec(), chunks, heights: heights.read()?.to_vec() })
}

/// The example reads its buffers back. A renderer would leave them in device memory.
fn buffer<T: BufferContents>(
    memory: &Arc<StandardMemoryAllocator>,
    len: u64,
) -> Result<Subbuffer<[T]>> {
    let buffer = BufferCreateInfo { usage: BufferUsage::STORAGE_BUFFER, ..Default::default() };
    let memory_type_filter = MemoryTypeFilter::HOST_RANDOM_ACCESS;
    let allocation = AllocationCreateInfo { memory_type_filter, ..Default::default() };
    Ok(Buffer::new_slice(memory.clone(), buffer, allocation, len)?)
}

/// The renderer's own pass.
#[expect(unsafe_code, reason = "vulkano cannot check a shader")]
fn record_heights<L>(
    commands: &mut AutoCommandBufferBuilder<L>,
    heap: Subbuffer<[u8]>,
    heights: Subbuffer<[u32]>,
) -> Result<()> {
    let device = commands.device().clone();
    // A renderer has its own way to SPIR-V. This borrows the library's, which is not public API.
    let words = noiseloom_vk::compile(include_str!("heights.comp"))?;
    // SAFETY: the words come straight from the compiler.
    let module = unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&words)) }?;
    let stage = PipelineShaderStageCreateInfo::new(module.entry_point("main").ok_or("no `main`")?);
    let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage]);
    let layout = PipelineLayout::new(
        device.clone(),
        layout.into_pipeline_layout_create_info(device.clone())?,
    )?;
    let info = ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
    let pipeline = ComputePipeline::new(device.clone(), None, info)?;

    let sets = Arc::new(StandardDescriptorSetAllocator::new(device, Default::default()));
    let writes = [WriteDescriptorSet::buffer(0, heap), WriteDescriptorSet::buffer(1, heights)];
    let set = DescriptorSet::new(sets, layout.set_layouts()[0].clone(), writes, [])?;
    commands
        .bind_pipeline_compute(pipeline)?
        .bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set)?
        .push_constants(layout, 0, [SIDE, CAPACITY as u32 / 4])?;
    // SAFETY: there is an invocation for each height, and a payload's offsets stay in its slot.
    unsafe { commands.dispatch([SIDE / 8, SIDE / 8, STEPS.len() as u32]) }?;
    Ok(())
}
