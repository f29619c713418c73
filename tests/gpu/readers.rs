//! A shader, a copy and the host can all read what a batch wrote, in any order.

#![expect(unsafe_code, reason = "vulkano cannot check a shader or a raw command buffer")]

use std::sync::Arc;

use ash::vk::{AccessFlags, PipelineStageFlags};
use noiseloom::prelude::*;
use noiseloom::vulkan::{ChunkSlot, FieldSlot, vulkano};
use vulkano::buffer::{BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::{
    StandardCommandBufferAllocator, StandardCommandBufferAllocatorCreateInfo,
};
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, CopyBufferInfo, RecordingCommandBuffer,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::pipeline::PipelineBindPoint::Compute;
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{ComputePipeline, Pipeline, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};

use crate::compilers::spirv;
use crate::lab::{Commands, Lab};
use crate::shim::{Command, driver};
use crate::support::*;

const COPY: &str = "#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };
void main() { target[gl_WorkGroupID.x] = source[gl_WorkGroupID.x]; }";

/// A buffer, and a shader and a transfer that each copy it.
struct Readers {
    source: Subbuffer<[u32]>,
    by_shader: Subbuffer<[u32]>,
    by_transfer: Subbuffer<[u32]>,
    pipeline: Arc<ComputePipeline>,
    set: Arc<DescriptorSet>,
}

#[derive(Clone, Copy)]
enum Reader {
    Shader,
    Transfer,
}

const ORDERS: [[Reader; 2]; 2] =
    [[Reader::Shader, Reader::Transfer], [Reader::Transfer, Reader::Shader]];

impl Readers {
    fn new(lab: &Lab, words: usize) -> Self {
        let usage =
            BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
        let [source, by_shader, by_transfer] =
            [(); 3].map(|()| lab.buffer_for(usage, words as u64));
        let (device, code) = (lab.queue.device(), spirv(noiseloom::ShaderLanguage::Glsl, COPY));
        // SAFETY: the words come straight from glslang.
        let module =
            unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&code)) };
        let stage =
            PipelineShaderStageCreateInfo::new(module.unwrap().entry_point("main").unwrap());
        let info = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage]);
        let info = info.into_pipeline_layout_create_info(device.clone()).unwrap();
        let layout = PipelineLayout::new(device.clone(), info).unwrap();
        let sets =
            Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
        let writes = [(0, &source), (1, &by_shader)]
            .map(|(binding, buffer)| WriteDescriptorSet::buffer(binding, buffer.clone()));
        let set = DescriptorSet::new(sets, layout.set_layouts()[0].clone(), writes, []).unwrap();
        let info = ComputePipelineCreateInfo::stage_layout(stage, layout);
        let pipeline = ComputePipeline::new(device.clone(), None, info).unwrap();
        Self { source, by_shader, by_transfer, pipeline, set }
    }

    fn copy(&self) -> CopyBufferInfo {
        CopyBufferInfo::buffers(self.source.clone(), self.by_transfer.clone())
    }

    fn record(&self, commands: &mut Commands, reader: Reader) {
        let layout = self.pipeline.layout().clone();
        commands.bind_pipeline_compute(self.pipeline.clone()).unwrap();
        commands.bind_descriptor_sets(Compute, layout, 0, self.set.clone()).unwrap();
        match reader {
            // SAFETY: there is an invocation for each word.
            Reader::Shader => unsafe { commands.dispatch([self.source.len() as u32, 1, 1]) },
            Reader::Transfer => commands.copy_buffer(self.copy()),
        }
        .unwrap();
    }

    /// # Safety
    ///
    /// `self` must outlive the execution.
    unsafe fn record_raw(&self, commands: &mut RecordingCommandBuffer, reader: Reader) {
        // SAFETY: the caller's promise, and there is an invocation for each word.
        unsafe {
            let (layout, sets) = (self.pipeline.layout(), [self.set.as_raw()]);
            commands.bind_pipeline_compute(&self.pipeline).unwrap();
            commands.bind_descriptor_sets(Compute, layout, 0, &sets, &[]).unwrap();
            match reader {
                Reader::Shader => commands.dispatch([self.source.len() as u32, 1, 1]),
                Reader::Transfer => commands.copy_buffer(&self.copy()),
            }
            .unwrap();
        }
    }

    #[track_caller]
    fn assert_saw(&self, expected: &[u32]) {
        assert_same_words(&self.by_shader.read().unwrap(), expected, "shader");
        assert_same_words(&self.by_transfer.read().unwrap(), expected, "transfer");
    }
}

#[test]
fn a_raw_recording_is_ordered_before_every_kind_of_reader() {
    let (lab, stack, terrain) = (Lab::new(), small_stack(), Terrain::new());
    let (producer, region) = (lab.producer(&stack), Region3::new([-4.0; 3], [8; 3], 1.0));
    let (values, chunk) = (cpu_bits(&stack, &[region]), stack.terrain(&terrain, region).unwrap());
    let bytes = size_of_val(chunk.words()) as u32;
    let expected = [&values, chunk.words(), &[bytes, chunk.state() as u32]];
    let (fields, chunks) = ([FieldSlot::new(region, 0)], [ChunkSlot::new(region, 0, bytes.into())]);
    let size = producer.supports_fields(&fields).unwrap().workspace;
    let size = size.max(producer.supports_terrain(&terrain, &chunks).unwrap().workspace);
    let workspace = &mut lab.workspace(&producer, size);
    for order in ORDERS {
        let readers = expected.map(|words| Readers::new(&lab, words.len()));
        let [field, heap, status] =
            &readers.each_ref().map(|own| producer.bind(own.source.clone()).unwrap());
        let mut commands = lab.raw_commands();
        // SAFETY: the buffers are new, and everything lives until `run_raw` has waited.
        unsafe {
            let read = |commands: &mut _, own: &Readers| {
                order.into_iter().for_each(|reader| own.record_raw(commands, reader));
            };
            producer.record_fields_untracked(&mut commands, workspace, field, &fields).unwrap();
            read(&mut commands, &readers[0]);
            producer
                .record_terrain_untracked(&mut commands, workspace, heap, status, &terrain, &chunks)
                .unwrap();
            readers[1..].iter().for_each(|own| read(&mut commands, own));
            lab.run_raw(commands);
        }
        readers.iter().zip(expected).for_each(|(own, words)| own.assert_saw(words));
    }
}

#[test]
fn a_builder_is_ordered_before_every_kind_of_reader() {
    let (lab, stack, terrain) = (Lab::new(), small_stack(), Terrain::new());
    let (producer, region) = (lab.producer(&stack), Region3::new([-4.0; 3], [8; 3], 1.0));
    let (values, chunk) = (cpu_bits(&stack, &[region]), stack.terrain(&terrain, region).unwrap());
    let bytes = size_of_val(chunk.words()) as u32;
    let expected = [&values, chunk.words(), &[bytes, chunk.state() as u32]];
    let (fields, chunks) = ([FieldSlot::new(region, 0)], [ChunkSlot::new(region, 0, bytes.into())]);
    let size = producer.supports_fields(&fields).unwrap().workspace;
    let size = size.max(producer.supports_terrain(&terrain, &chunks).unwrap().workspace);
    let workspace = &mut lab.workspace(&producer, size);
    for order in ORDERS {
        let readers = expected.map(|words| Readers::new(&lab, words.len()));
        let [field, heap, status] =
            &readers.each_ref().map(|own| producer.bind(own.source.clone()).unwrap());
        let read = |commands: &mut _, own: &Readers| {
            order.into_iter().for_each(|reader| own.record(commands, reader));
        };
        let mut commands = lab.commands();
        producer.record_fields(&mut commands, workspace, field, &fields).unwrap();
        read(&mut commands, &readers[0]);
        producer.record_terrain(&mut commands, workspace, heap, status, &terrain, &chunks).unwrap();
        readers[1..].iter().for_each(|own| read(&mut commands, own));
        lab.run(commands);
        for (own, words) in readers.iter().zip(expected) {
            own.assert_saw(words);
            assert_same_words(&own.source.read().unwrap(), words, "host");
        }
    }
}

/// The validation layer does not follow the host's reads, so this looks at what was recorded.
#[test]
fn a_builder_holds_a_barrier_to_the_host() {
    let (lab, stack) = (Lab::shimmed(), x().compile().unwrap());
    let (producer, slots) =
        (lab.producer(&stack), [FieldSlot::new(Region3::chunk([0; 3], 4, 1.0), 0)]);
    let mut workspace =
        lab.workspace(&producer, producer.supports_fields(&slots).unwrap().workspace);
    let (output, mut commands) = (producer.bind(lab.buffer(64)).unwrap(), lab.commands());
    producer.record_fields(&mut commands, &mut workspace, &output, &slots).unwrap();
    lab.run(commands);
    let reaches_host = |command: &Command| {
        matches!(*command, Command::Barrier((_, from), (stages, to))
            if from.contains(AccessFlags::SHADER_WRITE)
                && stages.contains(PipelineStageFlags::HOST)
                && to.contains(AccessFlags::HOST_READ))
    };
    assert!(driver(|driver| driver.commands.iter().any(reaches_host)));
}

#[test]
fn a_recording_that_cannot_be_ordered_is_refused() {
    let (lab, stack) = (Lab::new(), x().compile().unwrap());
    let (producer, slots) =
        (lab.producer(&stack), [FieldSlot::new(Region3::chunk([0; 3], 4, 1.0), 0)]);
    let workspace =
        &mut lab.workspace(&producer, producer.supports_fields(&slots).unwrap().workspace);
    let output = &producer.bind(lab.buffer(64)).unwrap();

    let info = StandardCommandBufferAllocatorCreateInfo {
        secondary_buffer_count: 1,
        ..Default::default()
    };
    let pool = StandardCommandBufferAllocator::new(lab.queue.device().clone(), info);
    let usage = CommandBufferUsage::OneTimeSubmit;
    let mut secondary =
        AutoCommandBufferBuilder::secondary(Arc::new(pool), 0, usage, Default::default()).unwrap();
    assert_refused(producer.record_fields(&mut secondary, workspace, output, &slots), "primary");

    let record = |family, workspace: &mut _| {
        producer.with_queue_family(family).record_fields(
            &mut lab.commands(),
            workspace,
            output,
            &slots,
        )
    };
    assert_refused(record(1, workspace), "not of the family");
    record(0, workspace).unwrap();
}
