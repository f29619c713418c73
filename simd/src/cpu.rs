//! The instructions and threads of a request.

use noiseloom_compiler::request::Grid;

use crate::context::BatchId;
use crate::lanes::Supported;
use crate::plan::Plan;
use crate::threads::{self, Threads};

/// How to run on the CPU.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// The instructions to use.
    pub set: Supported,
    /// The threads to use.
    pub threads: Threads,
}

impl Cpu {
    /// Runs a plan on each grid, with the memory for its results.
    pub(crate) fn batch<T: Send>(
        self,
        plan: &Plan,
        grids: &[Grid],
        results: impl Iterator<Item = T>,
        run: impl Fn(BatchId, &Grid, T) + Send + Sync,
    ) {
        let time = grids.iter().map(|grid| plan.grid_time(grid)).fold(0, u64::saturating_add);
        let is_parallel = grids.len().min(self.threads.tasks(time)) > 1;
        let is_shared = grids.len() > 1 && !plan.buffers.is_empty();
        let batch = if is_shared { BatchId::new() } else { BatchId::ALONE };
        let (jobs, run) = (grids.iter().zip(results), |(grid, result)| run(batch, grid, result));
        let place = |grid: &Grid| [0, 2, 1].map(|axis| grid.origin[axis]);
        if !is_parallel && (!is_shared || grids.is_sorted_by_key(place)) {
            return jobs.for_each(run);
        }
        // Grids above each other go in a row, so that they share their heightmaps.
        let mut jobs = Vec::from_iter(jobs);
        if is_shared {
            jobs.sort_unstable_by_key(|job| place(job.0));
        }
        if is_parallel { threads::for_each(jobs, run) } else { jobs.into_iter().for_each(run) }
    }
}
