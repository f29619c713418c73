//! Runs a shader that calls two exported stacks, and compares what it wrote with the CPU's values.

use std::error::Error;
use std::sync::Arc;

use noiseloom::prelude::*;
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{AutoCommandBufferBuilder, CommandBufferUsage};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::{Device, DeviceCreateInfo, QueueCreateInfo, QueueFlags};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{
    ComputePipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo,
};
use vulkano::sync::GpuFuture;
use vulkano::{VulkanLibrary, sync};

mod weather {
    vulkano_shaders::shader! { ty: "compute", root_path_env: "OUT_DIR", path: "weather.comp" }
}

const SIDE: u32 = 64;

fn main() -> Result<(), Box<dyn Error>> {
    let (camera, seed, sea_level) = ([2_000_000_450, -7_000], 0x1234_5678_9abc_def0_u64, 12.5);
    let found =
        run_shader(weather::View { camera, seed: [seed as u32, (seed >> 32) as u32], sea_level })?;

    let climate = Graph::from_toml(include_str!("../../../stacks/climate.toml"))?.compile()?;
    let climate = climate
        .output("height")?
        .with_plane(Plane::Xz)
        .with_seed(seed)
        .with_param("sea_level", sea_level)?;
    let clouds = Graph::from_toml(include_str!("../../../stacks/clouds.toml"))?.compile()?;
    let (mut heights, mut covers) = (vec![0.0; found.len()], vec![0.0; found.len()]);
    // An exported function has full detail unless its stack was given a spacing.
    climate
        .with_lod(Lod::Off)
        .fill(&mut heights, Region2::new(camera.map(f64::from), [SIDE; 2], 2.5))?;
    clouds
        .with_lod(Lod::Off)
        .fill(&mut covers, Region3::new([0.0, 0.0, 40.0], [SIDE, SIDE, 1], 2.5))?;

    for (index, found) in found.iter().enumerate() {
        assert_eq!(
            found.map(f32::to_bits),
            [heights[index], covers[index]].map(f32::to_bits),
            "sample {index}"
        );
    }
    println!("All {} samples of both stacks have the bits of the CPU.", found.len());
    Ok(())
}

fn run_shader(view: weather::View) -> Result<Vec<[f32; 2]>, Box<dyn Error>> {
    let instance = Instance::new(VulkanLibrary::new()?, Default::default())?;
    let physical = instance.enumerate_physical_devices()?.next().ok_or("no Vulkan device")?;
    let mut families = physical.queue_family_properties().iter();
    let family = families.position(|family| family.queue_flags.contains(QueueFlags::COMPUTE));
    let family = family.ok_or("no compute queue")? as u32;
    let queue_create_infos =
        vec![QueueCreateInfo { queue_family_index: family, ..Default::default() }];
    let (device, mut queues) =
        Device::new(physical, DeviceCreateInfo { queue_create_infos, ..Default::default() })?;
    let queue = queues.next().ok_or("no queue")?;

    let main = weather::load(device.clone())?.entry_point("main").ok_or("no entry point")?;
    let stage = PipelineShaderStageCreateInfo::new(main);
    let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage])
        .into_pipeline_layout_create_info(device.clone())?;
    let layout = PipelineLayout::new(device.clone(), layout)?;
    let pipeline = ComputePipeline::new(
        device.clone(),
        None,
        ComputePipelineCreateInfo::stage_layout(stage, layout.clone()),
    )?;

    let buffer = Buffer::new_slice::<[f32; 2]>(
        Arc::new(StandardMemoryAllocator::new_default(device.clone())),
        BufferCreateInfo { usage: BufferUsage::STORAGE_BUFFER, ..Default::default() },
        AllocationCreateInfo {
            memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS,
            ..Default::default()
        },
        (SIDE * SIDE).into(),
    )?;
    let sets = Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
    let writes = [WriteDescriptorSet::buffer(0, buffer.clone())];
    let set = DescriptorSet::new(sets, layout.set_layouts()[0].clone(), writes, [])?;

    let pool = Arc::new(StandardCommandBufferAllocator::new(device.clone(), Default::default()));
    let mut commands =
        AutoCommandBufferBuilder::primary(pool, family, CommandBufferUsage::OneTimeSubmit)?;
    commands
        .bind_pipeline_compute(pipeline)?
        .bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set)?
        .push_constants(layout, 0, view)?;
    // SAFETY: the buffer has an element for each invocation.
    unsafe { commands.dispatch([SIDE / 8, SIDE / 8, 1]) }?;
    sync::now(device)
        .then_execute(queue, commands.build()?)?
        .then_signal_fence_and_flush()?
        .wait(None)?;
    Ok(buffer.read()?.to_vec())
}
