//! A batch of chunks, cut into slabs for the threads.

use std::collections::TryReserveError;

use noiseloom_compiler::request::bricks::Layout;
use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_graph::Terrain;

use super::TerrainPlan;
use super::density::FillSlab;
use super::materials::ChooseMaterials;
use super::payload::{Payload, Slab};
use crate::cpu::Cpu;
use crate::plan::{MANY_BUFFERS, Plan};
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
        let times = grids.iter().map(|grid| job.time(grid));
        self.batch(times, grids.iter().zip(payloads), |(grid, payload)| {
            job.generate(self, grid, payload);
        });
    }
}

/// What to compute in every chunk of a batch.
#[derive(Clone, Copy, Debug)]
pub struct TerrainJob<'a> {
    /// The density.
    pub density: (Instance<'a>, &'a TerrainPlan),
    /// What chooses the materials, exactly if there are several.
    pub material: Option<(Instance<'a>, &'a Plan)>,
    /// The checked settings.
    pub terrain: &'a Terrain,
}

impl TerrainJob<'_> {
    /// Rough nanoseconds for a chunk.
    fn time(&self, grid: &Grid) -> u64 {
        let materials = self.material.map_or(0, |(_, plan)| plan.grid_time(grid));
        self.density.1.plan.grid_time(grid).saturating_add(materials)
    }

    /// Overwrites `payload` with the terrain of a checked chunk, if there is memory for it.
    fn generate(&self, cpu: Cpu, grid: &Grid, payload: &mut Payload) {
        if self.try_generate(cpu, grid, payload).is_err() {
            payload.overflow();
        }
    }

    fn try_generate(
        &self,
        cpu: Cpu,
        grid: &Grid,
        payload: &mut Payload,
    ) -> Result<(), TryReserveError> {
        let Self { density: (instance, plan), material, terrain } = self;
        let layout = Layout::new(grid.size).expect("the caller has checked the size");
        let fill = |mut slab: Slab<'_>| {
            let culling = terrain.culling;
            cpu.set.dispatch(FillSlab { instance, plan, grid, culling, slab: &mut slab });
            if let Some((instance, plan)) = material {
                cpu.set.dispatch(ChooseMaterials {
                    instance,
                    plan,
                    terrain,
                    grid,
                    slab: &mut slab,
                });
            }
        };
        let buffers =
            plan.plan.buffers.len().max(material.map_or(0, |(_, plan)| plan.buffers.len()));
        let width = if buffers > MANY_BUFFERS { NARROW_PILLAR_SIDE } else { PILLAR_SIDE };
        let slabs = payload.start(layout, width.min(layout.side()))?;
        match slabs.len().min(cpu.threads.tasks(self.time(grid))) {
            2.. => threads::for_each(slabs.collect(), fill),
            _ => slabs.for_each(fill),
        }
        payload.finish(terrain)
    }
}
