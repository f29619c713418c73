//! A batch of chunks, cut into slabs for the threads.

use std::collections::TryReserveError;

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::{Layout, Materials};
use noiseloom_graph::Terrain;

use super::payload::{Payload, Slab};
use crate::compaction::{CellPlan, Classify, PILLAR_SIDE};
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::plan::Planned;
use crate::threads;

impl Cpu {
    /// Overwrites each payload with the terrain of its grid. One that there is no memory for becomes
    /// the smallest empty one, in the state `Overflow`.
    pub fn fill_terrain<'a>(
        self,
        job: &TerrainJob<'_>,
        grids: &[Grid],
        payloads: impl Iterator<Item = &'a mut Payload>,
    ) {
        self.batch(&job.cells.plan.plan, grids, payloads, |batch, grid, payload| {
            if job.generate(self, batch, grid, payload).is_err() {
                payload.overflow();
            }
        });
    }
}

/// What to compute in every chunk of a batch.
#[derive(Clone, Copy, Debug)]
pub struct TerrainJob<'a> {
    /// The program of the cells, which has materials exactly if the terrain has several.
    pub cells: Planned<'a, CellPlan>,
    /// The checked settings.
    pub terrain: &'a Terrain,
}

impl TerrainJob<'_> {
    /// Overwrites `payload` with the terrain of a checked chunk, if there is memory for it.
    fn generate(
        &self,
        cpu: Cpu,
        batch: BatchId,
        grid: &Grid,
        payload: &mut Payload,
    ) -> Result<(), TryReserveError> {
        let Self { cells: program, terrain } = *self;
        let layout = Layout::new(grid.size).expect("the caller has checked the size");
        let (side, width) = (layout.side(), PILLAR_SIDE.min(layout.side()));
        let fill = |(index, mut slab): (usize, Slab<'_>)| {
            let grid = grid.part([index as u32 * width, 0, 0], [width, side, side]);
            let (set, culling) = (cpu.set, terrain.culling);
            Classify { set, batch, program, culling, grid, sink: &mut slab }.run();
        };
        let slabs = payload.start(layout, width, Materials::of(terrain))?.enumerate();
        threads::for_each_if(cpu.threads.tasks(program.plan.plan.grid_time(grid)) > 1, slabs, fill);
        payload.finish(terrain)
    }
}
