//! Fills a grid: slabs for the threads, and in each, sections that bound the stages' buffers.

use noiseloom_compiler::request::{Grid, Instance};

use noiseloom_graph::Axes;

use crate::block::pieces;
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::lanes::{Simd, WithLanes};
use crate::machine::Machine;
use crate::plan::{MANY_BUFFERS, Plan};
use crate::scalar::Reference;
use crate::stages::{Array, Results};
use crate::threads::{self, Threads};

/// The most samples of a section along each axis. A buffer has two of them.
const SECTION: [u32; 3] = [256, 256, 64];
/// The section of a program with so many buffers that those would be large.
const SMALL_SECTION: [u32; 3] = [64, 64, 64];
/// The section of a program with a buffer over all three axes, which should stay in the cache.
const SOLID_SECTION: [u32; 3] = [64, 32, 32];

/// The same for a grid of this size. A narrow one gets taller sections, which share more corners.
fn solid_section([width, _, depth]: [u32; 3]) -> [u32; 3] {
    let [most_width, height, most_depth] = SOLID_SECTION;
    let room = most_width / width.clamp(1, most_width) * (most_depth / depth.clamp(1, most_depth));
    [most_width, height * room.min(8), most_depth]
}

/// The section of a program with more than [`MANY_BUFFERS`].
const TINY_SECTION: [u32; 3] = [32, 32, 32];
/// The section of a program with no buffers, where a block of whole rows is one run of the output.
const WIDE_SECTION: [u32; 3] = [2048, 1024, 64];
impl Cpu {
    /// Fills one slice for each of the program's outputs with a grid's samples.
    pub fn fill_grid(
        self,
        instance: &Instance<'_>,
        plan: &Plan,
        grid: &Grid,
        outputs: &mut [&mut [f32]],
    ) {
        self.fill_grid_of(BatchId::ALONE, instance, plan, grid, outputs);
    }

    fn fill_grid_of(
        self,
        batch: BatchId,
        instance: &Instance<'_>,
        plan: &Plan,
        grid: &Grid,
        outputs: &mut [&mut [f32]],
    ) {
        if grid.is_empty() {
            return;
        }
        let tasks = self.threads.tasks_for_samples(outputs[0].len(), plan.grid_time(grid));
        // Slabs across the slowest axis are contiguous in the outputs.
        let (Some(axis), 2..) = ((0..3).rfind(|&axis| grid.size[axis] > 1), tasks) else {
            return self.set.dispatch(FillGrid { batch, instance, plan, grid, outputs });
        };
        let thickness = (grid.size[axis] as usize).div_ceil(tasks);
        // Whole tiles keep the grid path efficient.
        let thickness = if thickness > 2 { thickness.next_multiple_of(4) } else { thickness };
        let layer = outputs[0].len() / grid.size[axis] as usize;
        let slabs = threads::split(outputs, thickness * layer).into_iter().enumerate().collect();
        threads::for_each(slabs, |(index, mut outputs): (usize, Vec<&mut [f32]>)| {
            let (mut first, mut size) = ([0; 3], grid.size);
            (first[axis], size[axis]) =
                ((index * thickness) as u32, (outputs[0].len() / layer) as u32);
            // A slab that is one layer thick may still hold much work.
            let threads = if thickness == 1 { self.threads } else { Threads::One };
            Self { threads, ..self }.fill_grid(
                instance,
                plan,
                &grid.part(first, size),
                &mut outputs,
            );
        });
    }

    /// Fills many grids. `outputs` has the slices of each in turn.
    pub fn fill_grids(
        self,
        instance: &Instance<'_>,
        plan: &Plan,
        grids: &[Grid],
        outputs: &mut [&mut [f32]],
    ) {
        let jobs = outputs.chunks_mut(instance.program.code.outputs.len());
        self.batch(plan, grids, jobs, |batch, grid, outputs| {
            self.fill_grid_of(batch, instance, plan, grid, outputs)
        });
    }
}

/// Fills one slice for each output, on this thread.
struct FillGrid<'a, 'b> {
    batch: BatchId,
    instance: &'a Instance<'a>,
    plan: &'a Plan,
    grid: &'a Grid,
    outputs: &'a mut [&'b mut [f32]],
}

impl WithLanes for FillGrid<'_, '_> {
    type Output = ();

    fn scalar(self) {
        let Self { instance, grid, outputs, .. } = self;
        let [width, height, _] = grid.size.map(|size| size as usize);
        let index = |sample: usize| {
            [sample % width, sample / width % height, sample / width / height]
                .map(|index| index as u32)
        };
        Reference::new(instance, grid.spacing).fill(outputs, |sample| grid.position(index(sample)));
    }

    fn simd<L: Simd>(self) {
        let Self { batch, instance, plan, grid, outputs } = self;
        Machine::<L>::with(instance, plan, (grid.spacing, batch), |context, machine| {
            if machine.pyramids.fill_lone_source(context, grid, outputs) {
                return;
            }
            let limit = match plan.buffers.len() {
                ..=MANY_BUFFERS if plan.buffers.contains(&Axes::ALL) => solid_section(grid.size),
                0 if instance.program.code.level_count() == 0 => WIDE_SECTION,
                ..=8 => SECTION,
                9..=MANY_BUFFERS => SMALL_SECTION,
                _ => TINY_SECTION,
            };
            // y runs innermost, so that a heightmap's buffers serve a whole column.
            for (z, depth) in pieces(grid.size[2], limit[2]) {
                for (x, width) in pieces(grid.size[0], limit[0]) {
                    for (y, height) in pieces(grid.size[1], limit[1]) {
                        let section = grid.part([x, y, z], [width, height, depth]);
                        machine.fill_buffers(context, &section);
                        let array = Array { size: grid.size, section: [x, y, z] };
                        machine.run_stage(
                            context,
                            plan.last_stage(),
                            &section,
                            array,
                            Results::Outputs(outputs),
                        );
                    }
                }
            }
        });
    }
}
