//! The exported compute shader, run as `docs/embedding.md` says and with nothing else of ours.

#![expect(unsafe_code, reason = "vulkano cannot check a shader")]

use std::sync::Arc;

use noiseloom::prelude::*;
use noiseloom::vulkan::vulkano;
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{
    ComputePipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo,
};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};

use crate::lab::Lab;
use crate::support::*;

const FIRST: u32 = 3;

fn assert_has_cpu_bits<const D: usize>(stack: &Stack, origin: [f64; D], size: [u32; D], step: f64) {
    let (lab, words) = (Lab::new(), stack.to_spirv::<D>().unwrap());
    let device = lab.queue.device();
    // SAFETY: the tests validate such modules.
    let module = unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&words)) };
    let stage = PipelineShaderStageCreateInfo::new(module.unwrap().entry_point("main").unwrap());
    let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage]);
    let layout = layout.into_pipeline_layout_create_info(device.clone()).unwrap();
    assert_eq!((layout.set_layouts.len(), layout.push_constant_ranges[0].size), (1, 64));
    let layout = PipelineLayout::new(device.clone(), layout).unwrap();
    let info = ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
    let pipeline = ComputePipeline::new(device.clone(), None, info).unwrap();

    let mut constants = [0u32; 16];
    let [width, height, depth] = [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1));
    for axis in 0..D {
        for (at, number) in [(2 * axis, origin[axis]), (6 + 2 * axis, step)] {
            let fixed = (number * 2f64.powi(32)).round() as i64;
            (constants[at], constants[at + 1]) = (fixed as u32, (fixed >> 32) as u32);
        }
    }
    constants[12..].copy_from_slice(&[width, height, depth, FIRST]);

    let lod = if stack.lod() == Lod::Auto { Lod::Off } else { stack.lod() };
    let expected = cpu_bits(stack, &[noiseloom::Region::new(origin, size, step).with_lod(lod)]);
    let buffer = lab.buffer(expected.len() as u64 + 9);
    let sets = Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
    let writes = [WriteDescriptorSet::buffer(0, buffer.clone())];
    let set = DescriptorSet::new(sets, layout.set_layouts()[0].clone(), writes, []).unwrap();
    let mut commands = lab.commands();
    commands.bind_pipeline_compute(pipeline).unwrap();
    commands.bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set).unwrap();
    commands.push_constants(layout, 0, constants).unwrap();
    // SAFETY: the buffer holds every sample.
    unsafe { commands.dispatch([width.div_ceil(16), height.div_ceil(8), depth]) }.unwrap();
    lab.run(commands);
    let expected = guarded(buffer.len(), [(u64::from(FIRST) * 4, expected)]);
    assert_same_words(&buffer.read().unwrap(), &expected, stack);
}

#[test]
fn a_volume_has_the_bits_of_the_cpu_with_the_settings_of_the_export() {
    let stack = small_stack().with_seed(77).with_param("rough", 0.9).unwrap();
    for lod in [Lod::Auto, Lod::Spacing(5.0)] {
        assert_has_cpu_bits(&stack.with_lod(lod), [FAR_EDGE - 9.0, -520.3, 0.1], [19, 11, 5], 1.3);
    }
}

#[test]
fn each_plane_has_the_bits_of_the_cpu() {
    let stack = (Olsen::new().iterations(2) + x() + y() * 0.5 - z() * 0.25).compile().unwrap();
    for plane in [Plane::Xy, Plane::Xz, Plane::Yz] {
        assert_has_cpu_bits(&stack.with_plane(plane), [-7.5, 500.0], [33, 17], 0.7);
    }
}

#[test]
fn a_stack_without_noise_or_parameters_exports() {
    assert_has_cpu_bits(&constant(2.5).compile().unwrap(), [0.0; 3], [1; 3], 1.0);
}
