//! Each Vulkan device against the CPU, and against no batching.
//!
//! A row's name says if the device is a software driver, whose figures say nothing about a GPU.

use std::time::{Duration, Instant};

use noiseloom::prelude::*;
use noiseloom::vulkan::{Gpu, Timings};
use noiseloom::{Bricks, ChunkState, Threads};

use crate::terrain::generating;
use crate::{Contender, Row, example};

/// The part of a call to count, given the call's own time and its timings.
type Part = fn(Duration, Timings) -> Duration;

const WHOLE_CALL: Part = |call, _| call;
const DEVICE: Part = |_, timings| timings.device.expect("the device has no timestamps");

pub fn rows() -> Vec<Row> {
    let devices = Gpu::devices().unwrap().into_iter().enumerate();
    let named = |(index, device)| {
        on_device(index)
            .into_iter()
            .map(move |row| Row { name: format!("vulkan {device}: {}", row.name), ..row })
    };
    devices.flat_map(named).collect()
}

fn on_device(device: usize) -> Vec<Row> {
    let stack = example("terrain").with_threads(Threads::Pool);
    let cube = |side| Region3::chunk([0; 3], side, 1.0);
    let field = |name: &str, side: u32, part: Part| {
        let state = move || (Gpu::open(device).unwrap(), vec![0.0; cube(side).len()]);
        let stack = stack.clone();
        Contender::timed(name, cube(side).len(), state, move |(gpu, values)| {
            timed(gpu, part, |gpu| gpu.fill(&stack, values, cube(side)).unwrap())
        })
    };
    let row = |name: &str, ours, against| Row { name: name.into(), ours, against };
    let on_cpu = |side| Contender::region("CPU, all threads", &stack, cube(side));

    // The smallest side whose ratio is above 1 is where the device starts to win.
    let mut rows: Vec<Row> = [16, 32, 64, 128]
        .map(|side| {
            row(&format!("field {side}³"), field("whole call", side, WHOLE_CALL), on_cpu(side))
        })
        .into();
    let on_device = || field("device time", 128, DEVICE);
    rows.push(row(
        "field 128³, readback",
        field("readback", 128, |_, timings| timings.readback),
        on_device(),
    ));
    let compiled = stack.clone();
    let compile = move |_: &mut ()| {
        timed(
            &mut Gpu::open(device).unwrap(),
            |_, timings| timings.compile,
            |gpu| gpu.fill(&compiled, &mut [0.0], cube(1)).unwrap(),
        )
    };
    rows.push(row(
        "compiling, as if for 128³",
        Contender::timed("compiling", cube(128).len(), || (), compile),
        on_device(),
    ));

    let ground = Terrain::new().height(64.0).amplitude(96.0);
    let regions = surface_chunks(&stack, &ground);
    let terrain = |name: &str, batch: usize, part: Part| {
        let (stack, ground, regions, count) =
            (stack.clone(), ground.clone(), regions.clone(), regions.len());
        let state = move || (Gpu::open(device).unwrap(), vec![Bricks::default(); count]);
        Contender::timed(name, count * regions[0].len(), state, move |(gpu, chunks)| {
            let batches = chunks.chunks_mut(batch).zip(regions.chunks(batch));
            batches
                .map(|(chunks, regions)| {
                    timed(gpu, part, |gpu| {
                        gpu.fill_terrain(&stack, chunks, &ground, regions).unwrap()
                    })
                })
                .sum()
        })
    };
    rows.push(row(
        "256 chunks of 32³",
        terrain("whole call", 256, WHOLE_CALL),
        generating("CPU, all threads", &stack, ground.clone(), &regions),
    ));
    rows.push(row(
        "256 chunks of 32³, device time",
        terrain("one batch", 256, DEVICE),
        terrain("one at a time", 1, DEVICE),
    ));
    rows
}

fn timed(gpu: &mut Gpu, part: Part, call: impl FnOnce(&mut Gpu)) -> Duration {
    let start = Instant::now();
    call(gpu);
    part(start.elapsed(), gpu.timings())
}

/// 256 chunks that the surface of the reference terrain crosses.
fn surface_chunks(stack: &Stack, ground: &Terrain) -> Vec<Region3> {
    let candidates =
        (0..).map(|index| Region3::chunk([index / 6 % 16, index % 6 - 1, index / 96], 32, 1.0));
    candidates
        .filter(|&region| stack.terrain(ground, region).unwrap().state() == ChunkState::Mixed)
        .take(256)
        .collect()
}
