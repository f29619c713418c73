//! Through wgpu, whose naga drops every mark that a float is exact.

use noiseloom::verify::Case;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu_landscape::Gpu;

use crate::{CASES, Job, case};

fn fault(gpu: &Gpu, job: &Job) -> Option<String> {
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &gpu.shader(&job.wgsl),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let run = |(constants, expected): &([u32; 16], Vec<u32>)| {
        let values = gpu.buffer(expected.len(), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let (contents, usage) = (bytemuck::bytes_of(constants), BufferUsages::UNIFORM);
        let region =
            gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[(0, &values), (1, &region)].map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            }),
        });
        gpu.read(expected.len(), |encoder, buffer| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(
                constants[12].div_ceil(16),
                constants[13].div_ceil(8),
                constants[14],
            );
            drop(pass);
            encoder.copy_buffer_to_buffer(&values, 0, buffer, 0, None);
        })
    };
    job.fault(&Vec::from_iter(job.dispatches.iter().map(|dispatch| run(dispatch).unwrap())))
}

fn assert_all_pass<'a>(cases: impl Iterator<Item = &'a Case>) {
    let (gpu, jobs) = (Gpu::open().unwrap(), Vec::from_iter(cases.flat_map(Job::both)));
    assert!(jobs.len() >= 8);
    assert_eq!(Vec::from_iter(jobs.iter().filter_map(|job| fault(&gpu, job))), [""; 0]);
}

// A driver compiles on one thread, so two tests share the cases.
#[test]
fn every_even_case_has_the_bits_of_the_cpu() {
    assert_all_pass(CASES.iter().step_by(2));
}

#[test]
fn every_odd_case_has_the_bits_of_the_cpu() {
    assert_all_pass(CASES.iter().skip(1).step_by(2));
}

#[test]
fn the_cases_with_short_tables_have_the_bits_of_the_cpu() {
    assert_all_pass(
        ["arithmetic", "layers", "patterns", "shaping", "fastnoise_lite"].map(case).into_iter(),
    );
}

#[test]
fn without_fences_the_bits_differ() {
    let [mut job, _] = Job::both(case("layers"));
    job.wgsl = job.wgsl.replace(" ^ stack_nl_zero", "");
    assert!(fault(&Gpu::open().unwrap(), &job).is_some());
}
