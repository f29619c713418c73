//! Fills a slab, one pillar at a time.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::{BRICK_SIDE, Materials, choose_material};

use super::boxes::{cell_position, corners};
use super::evaluate::Evaluation;
use super::payload::Slab;
use super::plan::{TILE, TerrainPlan};
use super::survey::Survey;
use crate::context::BatchId;
use crate::lanes::{Simd, WithLanes};
use crate::machine::Machine;
use crate::scalar::Reference;
use crate::scratch::with_scratch;
use noiseloom_compiler::request::Instance;
use noiseloom_graph::Terrain;

pub struct FillSlab<'a, 'b> {
    pub batch: BatchId,
    pub instance: &'a Instance<'a>,
    pub plan: &'a TerrainPlan,
    pub terrain: &'a Terrain,
    pub grid: &'a Grid,
    pub slab: &'a mut Slab<'b>,
}

impl WithLanes for FillSlab<'_, '_> {
    type Output = ();

    fn scalar(self) {
        let Self { instance, terrain, grid, slab, .. } = self;
        let mut reference = Reference::new(instance, grid.spacing);
        let (part, count) = (slab.whole(grid), Materials::of(terrain).count().into());
        for first in corners(part.size, BRICK_SIDE) {
            let cells = std::array::from_fn(|cell| {
                let value = reference.at(cell_position(&part, first, cell as u32)).next();
                value.filter(|&value| value > 0.0).map_or(0, |it| choose_material(it, count) as u8)
            });
            slab.set_cells(first, &cells);
        }
    }

    fn simd<L: Simd>(self) {
        let Self { batch, instance, plan, terrain, grid, slab } = self;
        let (materials, culling) = (Materials::of(terrain), terrain.culling);
        Machine::<L>::with(instance, &plan.plan, (grid.spacing, batch), |context, machine| {
            with_scratch(|survey: &mut Survey| {
                let side = if plan.is_dense { TILE[0].min(slab.width) } else { BRICK_SIDE };
                for z in (0..grid.size[2]).step_by(slab.width as usize) {
                    let pillar = slab.enter_pillar(grid, z);
                    survey.start(&pillar);
                    // Bounds on the whole program can save even the buffers.
                    let is_held =
                        plan.plan.buffers.iter().all(|&axes| machine.buffers.hold(&pillar, axes));
                    if culling {
                        let tape = if is_held { plan.plan.last_stage() } else { plan.plan.fused() };
                        survey.decide(machine, context, tape, materials, slab);
                    }
                    if survey.undecided.is_empty() {
                        continue;
                    }
                    machine.fill_buffers(context, &pillar);
                    while survey.side > side {
                        survey.split();
                        // Tiles are bounded as they are sampled.
                        if culling && !plan.is_dense {
                            survey.decide(
                                machine,
                                context,
                                plan.plan.last_stage(),
                                materials,
                                slab,
                            );
                        }
                    }
                    let mut evaluation =
                        Evaluation { context, plan, culling, materials, pillar, slab };
                    match plan.is_dense {
                        true => evaluation.tiles(machine, &mut survey.undecided, side),
                        false => evaluation.bricks(machine, &survey.undecided),
                    }
                }
            })
        });
    }
}
