//! A batch of chunks, cut into slabs for the threads.

use std::collections::TryReserveError;

use noiseloom_compiler::request::bricks::Layout;
use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_graph::Terrain;

use super::TerrainPlan;
use super::payload::{Payload, Slab};
use super::pillars::FillSlab;
use crate::context::BatchId;
use crate::cpu::Cpu;
use crate::plan::MANY_BUFFERS;
use crate::threads;

/// The side of a pillar, and of the first boxes to be bounded.
const PILLAR_SIDE: u32 = 32;
/// The side of a pillar in a program with more than [`MANY_BUFFERS`].
const NARROW_PILLAR_SIDE: u32 = 8;
impl Cpu {
    /// Overwrites each payload with the terrain of its grid. One that there is no memory for becomes
    /// the smallest empty one, in the state `Overflow`.
    pub fn fill_terrain<'a>(
        self,
        job: &TerrainJob<'_>,
        grids: &[Grid],
        payloads: impl Iterator<Item = &'a mut Payload>,
    ) {
        self.batch(&job.plan.plan, grids, payloads, |batch, grid, payload| {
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
    pub instance: Instance<'a>,
    /// Its plan.
    pub plan: &'a TerrainPlan,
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
        let Self { instance, plan, terrain } = self;
        let layout = Layout::new(grid.size).expect("the caller has checked the size");
        let fill = |mut slab: Slab<'_>| {
            cpu.set.dispatch(FillSlab { batch, instance, plan, terrain, grid, slab: &mut slab });
        };
        let width =
            if plan.plan.buffers.len() > MANY_BUFFERS { NARROW_PILLAR_SIDE } else { PILLAR_SIDE };
        let slabs = payload.start(layout, width.min(layout.side()))?;
        match slabs.len().min(cpu.threads.tasks(plan.plan.grid_time(grid))) {
            2.. => threads::for_each(slabs.collect(), fill),
            _ => slabs.for_each(fill),
        }
        payload.finish(terrain)
    }
}
