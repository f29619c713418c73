//! Noiseloom's CPU back end: runs a schedule in SIMD blocks, on one thread or many.
//!
//! Callers check every request first, so nothing here fails, but for a terrain chunk that finds no
//! memory for its payload.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

mod grid;
mod lanes;
mod machine;
mod olsen;
mod plan;
mod points;
mod scalar;
mod settling;
mod single;
mod tape;
mod terrain;
mod threads;

use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_graph::Point;
use noiseloom_kernels::position::ANCHOR_SPACING;

use grid::FillGrid;
pub use lanes::{InstructionSet, Supported};
pub use olsen::Window;
pub use plan::Plan;
use points::{FillPoints, Points};
pub use points::{extent, in_world};
pub use single::Sampler;
pub use terrain::{Payload, TerrainJob, TerrainPlan};
pub use threads::Threads;

/// How to run on the CPU.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// The instructions to use.
    pub set: Supported,
    /// The threads to use.
    pub threads: Threads,
}

impl Cpu {
    /// Fills one slice for each of the program's outputs with a grid's samples.
    pub fn fill_grid(
        self,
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
            return self.set.dispatch(FillGrid { instance, plan, grid, outputs });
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
        let jobs = grids.iter().zip(outputs.chunks_mut(instance.program.code.outputs.len()));
        self.batch(grids.iter().map(|grid| plan.grid_time(grid)), jobs, |(grid, outputs)| {
            self.fill_grid(instance, plan, grid, outputs)
        });
    }

    /// Fills one slice for each of the program's outputs with its values at `points`, which have this
    /// [`reach`](Self::reach).
    pub fn fill_points<P: Point>(
        self,
        instance: &Instance<'_>,
        plan: &Plan,
        spacing: f64,
        points: &[P],
        reach: f32,
        outputs: &mut [&mut [f32]],
    ) {
        let near = plan.reads_plain_positions && reach < ANCHOR_SPACING / 2.0;
        self.fill_any_points(instance, plan, spacing, &points, near, outputs);
    }

    fn fill_any_points(
        self,
        instance: &Instance<'_>,
        plan: &Plan,
        spacing: f64,
        points: &dyn Points,
        near: bool,
        outputs: &mut [&mut [f32]],
    ) {
        let (set, len) = (self.set, outputs[0].len());
        let fill = |first, outputs: &mut [&mut [f32]]| {
            set.dispatch(FillPoints { set, instance, plan, spacing, points, near, first, outputs })
        };
        match self.threads.tasks_for_samples(len, plan.list_time(len)) {
            1 => fill(0, outputs),
            tasks => {
                let share = len.div_ceil(tasks);
                let pieces = (0..len).step_by(share).zip(threads::split(outputs, share)).collect();
                threads::for_each(pieces, |(first, mut outputs): (usize, Vec<&mut [f32]>)| {
                    fill(first, &mut outputs)
                });
            }
        }
    }

    /// No less than the largest magnitude of any coordinate, or NaN if one is.
    pub fn reach<P: Point>(self, points: &[P]) -> f32 {
        points::reach(self.set, points)
    }

    /// Overwrites each payload with the terrain of its grid. One that there is no memory for becomes
    /// the smallest empty one, in the state `Overflow`.
    pub fn fill_terrain<'a>(
        self,
        job: &TerrainJob<'_>,
        grids: &[Grid],
        payloads: impl Iterator<Item = &'a mut Payload>,
    ) {
        let times = grids.iter().map(|grid| job.time(grid));
        self.batch(times, grids.iter().zip(payloads), |(grid, payload)| {
            job.generate(self, grid, payload);
        });
    }

    /// Runs jobs that take roughly these nanoseconds.
    fn batch<T: Send>(
        self,
        times: impl ExactSizeIterator<Item = u64>,
        jobs: impl Iterator<Item = T>,
        run: impl Fn(T) + Send + Sync,
    ) {
        match times.len().min(self.threads.tasks(times.fold(0, u64::saturating_add))) {
            2.. => threads::for_each(jobs.collect(), run),
            _ => jobs.for_each(run),
        }
    }
}
