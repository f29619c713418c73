//! A call to the driver that fails is an error, and never a panic, a hang or a wrong value. Each
//! call fails in turn, and the lab hears of anything that is destroyed in use.

#![expect(unsafe_code, reason = "raw handles cannot be checked")]

use std::collections::HashSet;
use std::sync::Arc;

use ash::vk;
use noiseloom::Error;
use noiseloom::prelude::*;
use noiseloom::vulkan::{FieldSlot, Gpu, GpuError, Producer, raw};

use crate::lab::Lab;
use crate::shim::{driver, inject};
use crate::support::*;

const NO_MEMORY: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
const LOST: vk::Result = vk::Result::ERROR_DEVICE_LOST;

fn stack() -> Stack {
    (x() * 0.5 - y()).compile().unwrap()
}

fn fill(gpu: &mut Gpu, stack: &Stack) -> Result<(), Error> {
    let region = Region3::chunk([0; 3], 9, 1.0);
    let mut values = vec![f32::NAN; region.len()];
    gpu.fill(stack, &mut values, region)?;
    let bits = Vec::from_iter(values.into_iter().map(f32::to_bits));
    assert_same_words(&bits, &cpu_bits(stack, &[region]), "fill");
    Ok(())
}

/// A submission has at most 512 regions.
fn fill_in_three_batches(gpu: &mut Gpu, stack: &Stack) -> Result<(), Error> {
    let regions = Vec::from_iter((0..1100).map(|index| Region3::chunk([index, 0, 0], 2, 1.0)));
    let mut values = vec![[f32::NAN; 8]; regions.len()];
    gpu.fill_batch(stack, &mut values, &regions)?;
    let bits = Vec::from_iter(values.into_iter().flatten().map(f32::to_bits));
    assert_same_words(&bits, &cpu_bits(stack, &regions), "three batches");
    Ok(())
}

/// The submissions and the waits of some work, in order, once the pipelines and buffers exist.
fn round_trips(mut work: impl FnMut()) -> Vec<&'static str> {
    work();
    inject(|_| None);
    work();
    let short = |name: &&str| match *name {
        "vkQueueSubmit" => Some("submit"),
        "vkWaitForFences" => Some("wait"),
        _ => None,
    };
    driver(|driver| driver.calls.iter().filter_map(short).collect())
}

#[test]
fn the_device_has_the_next_batch_while_the_host_reads_one() {
    let (lab, stack) = (Lab::shimmed(), stack());
    let mut gpu = lab.gpu();
    let trips = round_trips(|| fill_in_three_batches(&mut gpu, &stack).unwrap());
    assert_eq!(trips, ["submit", "submit", "wait", "submit", "wait", "wait"]);
    let (errors, _) = fail_each_call(NO_MEMORY, 1, || fill_in_three_batches(&mut gpu, &stack));
    assert!(errors.len() > 12, "{errors:?}");
}

#[test]
fn terrain_takes_one_round_trip() {
    let (lab, stack, terrain) = (Lab::shimmed(), stack(), Terrain::from_density());
    let (mut gpu, regions) = (lab.gpu(), [0, 1].map(|x| Region3::chunk([x, 0, 0], 16, 1.0)));
    let trips = round_trips(|| _ = assert_same_terrain(&mut gpu, &stack, &terrain, &regions));
    assert_eq!(trips, ["submit", "wait"]);
}

/// How many calls to the driver come before `call`, once the pipelines and buffers exist.
fn place_in_a_warm_fill(gpu: &mut Gpu, stack: &Stack, call: &str) -> usize {
    fill(gpu, stack).unwrap();
    inject(|_| None);
    fill(gpu, stack).unwrap();
    driver(|driver| driver.calls.iter().position(|&name| name == call)).expect(call)
}

/// Fills on a new `Gpu`, and calls `retry` if that fails. Every vulkano object holds its device, so
/// that count shows whether any is left behind.
fn fill_on_new_gpu(lab: &Lab, stack: &Stack, retry: fn(Result<(), Error>)) -> Result<(), Error> {
    let holders = Arc::strong_count(lab.queue.device());
    let result = Gpu::from_queue(lab.queue.clone())
        .and_then(|mut gpu| fill(&mut gpu, stack).inspect_err(|_| retry(fill(&mut gpu, stack))));
    assert_eq!(Arc::strong_count(lab.queue.device()), holders, "{result:?}");
    result
}

/// Runs `attempt` with its first call failing, then its second, and so on until none is left. The
/// failure lasts for `duration` calls. It gives the errors, and the names of the calls.
fn fail_each_call(
    result: vk::Result,
    duration: usize,
    mut attempt: impl FnMut() -> Result<(), Error>,
) -> (Vec<GpuError>, HashSet<&'static str>) {
    let (mut errors, mut names) = (Vec::new(), HashSet::new());
    for first in 0.. {
        inject(move |call| (call >= first && call - first < duration).then_some(result));
        let outcome = attempt();
        let failed = driver(|driver| driver.calls.get(first).copied());
        inject(|_| None);
        match outcome {
            Err(Error::Gpu(error)) if failed.is_some() => errors.push(error),
            other => other.unwrap(),
        }
        let Some(name) = failed else { break };
        names.insert(name);
    }
    (errors, names)
}

#[test]
fn after_any_call_has_run_out_of_memory_once_the_next_fill_is_right() {
    let (lab, stack) = (Lab::shimmed(), stack());
    let (errors, names) =
        fail_each_call(NO_MEMORY, 1, || fill_on_new_gpu(&lab, &stack, Result::unwrap));
    assert!(errors.iter().all(|error| error.to_string().contains("memory")), "{errors:?}");
    let expected =
        ["vkAllocateMemory", "vkCreateComputePipelines", "vkQueueSubmit", "vkWaitForFences"];
    assert!(errors.len() > 30 && expected.iter().all(|name| names.contains(name)), "{names:?}");
}

#[test]
fn a_device_that_is_lost_at_any_call_is_an_error_from_then_on() {
    let (lab, stack) = (Lab::shimmed(), stack());
    let (errors, names) = fail_each_call(LOST, usize::MAX, || {
        fill_on_new_gpu(&lab, &stack, |again| assert!(again.is_err()))
    });
    // vulkano reports any unexpected result of that call as a fragmented pool.
    let is_of_a_set = |error: &GpuError| error.to_string().contains("create a descriptor set:");
    assert!(errors.iter().all(|it| *it == GpuError::DeviceLost || is_of_a_set(it)), "{errors:?}");
    assert!(errors.len() > 30 && names.contains("vkAllocateDescriptorSets"), "{names:?}");
}

#[test]
fn terrain_is_right_or_an_error_whichever_call_fails() {
    let (lab, stack, terrain) = (Lab::shimmed(), stack(), Terrain::from_density());
    let (mut gpu, region) = (lab.gpu(), Region3::chunk([0; 3], 16, 1.0));
    let expected = assert_same_terrain(&mut gpu, &stack, &terrain, &[region]).remove(0);
    let (errors, _) = fail_each_call(NO_MEMORY, 1, || {
        assert_eq!(gpu.terrain(&stack, &terrain, region)?, expected);
        Ok(())
    });
    assert!(errors.len() >= 6, "{errors:?}");
}

#[test]
fn work_that_cannot_be_waited_for_keeps_what_it_uses() {
    let (lab, stack) = (Lab::shimmed(), stack());
    let mut gpu = lab.gpu();
    let wait = place_in_a_warm_fill(&mut gpu, &stack, "vkWaitForFences");
    inject(move |call| (call >= wait).then_some(NO_MEMORY));
    assert_refused(fill(&mut gpu, &stack), "could not wait for the device");
    inject(|_| None);
    assert_refused(fill(&mut gpu, &stack), "could not wait for the device");
    drop(gpu);
    lab.queue.with(|mut lock| lock.wait_idle()).unwrap();
}

#[test]
fn a_submission_that_loses_the_device_is_waited_for() {
    let (lab, stack) = (Lab::shimmed(), stack());
    let mut gpu = lab.gpu();
    let submit = place_in_a_warm_fill(&mut gpu, &stack, "vkQueueSubmit");
    inject(move |call| (call == submit).then_some(LOST));
    for _ in 0..2 {
        assert!(matches!(fill(&mut gpu, &stack), Err(Error::Gpu(GpuError::DeviceLost))));
        assert_eq!(driver(|driver| driver.calls.last().copied()), Some("vkQueueWaitIdle"));
    }
}

#[test]
fn a_lost_device_whose_waits_report_success_gives_no_stale_values() {
    let (lab, stack) = (Lab::shimmed(), stack());
    for submissions in 0..3 {
        let mut gpu = lab.gpu();
        fill_in_three_batches(&mut gpu, &stack).unwrap();
        driver(|driver| driver.submissions_left = Some(submissions));
        let outcome = fill_in_three_batches(&mut gpu, &stack);
        assert!(matches!(outcome, Err(Error::Gpu(GpuError::DeviceLost))));
        driver(|driver| driver.submissions_left = None);
    }
}

#[test]
fn a_producer_reports_each_call_that_fails() {
    let (lab, stack) = (Lab::shimmed(), stack());
    let slots = [FieldSlot::new(Region3::chunk([0; 3], 4, 1.0), 0)];
    let buffer = lab.workspace_buffer(1 << 12);
    for result in [NO_MEMORY, vk::Result::ERROR_OUT_OF_POOL_MEMORY, LOST] {
        let (errors, _) = fail_each_call(result, usize::MAX, || {
            let producer = Producer::new(lab.queue.device().clone(), &stack)?;
            producer.workspace(lab.memory.clone(), producer.supports_fields(&slots)?.workspace)?;
            producer.bind(buffer.clone()).map(drop)
        });
        assert!(errors.len() >= 11, "{errors:?}");

        // SAFETY: the lab's device and buffer outlive all this.
        let (errors, _) = fail_each_call(result, usize::MAX, || unsafe {
            let producer = raw::Producer::new(&lab.raw_device(), &stack)?;
            producer.workspace(raw_buffer(&buffer), producer.supports_fields(&slots)?.workspace)?;
            producer.bind(raw_buffer(&buffer)).map(drop)
        });
        assert_eq!(errors.len(), 9, "{errors:?}");
    }
}
