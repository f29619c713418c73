//! Finds the solid cells of a slab.

use noiseloom_compiler::request::bricks::BRICK_SIDE;
use noiseloom_compiler::request::{Grid, Instance};

use super::boxes::{cell_position, corners};
use super::evaluate::Evaluation;
use super::payload::Slab;
use super::plan::{DENSE_SIDE, TerrainPlan};
use super::survey::{Question, Survey};
use crate::lanes::{Simd, WithLanes};
use crate::machine::Machine;
use crate::scalar::Reference;
use crate::scratch::with_scratch;

pub struct FillSlab<'a, 'b> {
    pub instance: &'a Instance<'a>,
    pub plan: &'a TerrainPlan,
    pub grid: &'a Grid,
    pub culling: bool,
    pub slab: &'a mut Slab<'b>,
}

impl WithLanes for FillSlab<'_, '_> {
    type Output = ();

    fn scalar(self) {
        let Self { instance, grid, slab, .. } = self;
        let mut reference = Reference::new(instance, grid.spacing);
        let part = slab.whole(grid);
        for first in corners(part.size, BRICK_SIDE) {
            let solid = (0..64).fold(0, |solid, bit: u32| {
                let position = cell_position(&part, first, bit);
                solid | u64::from(reference.at(position).any(|density| density > 0.0)) << bit
            });
            slab.set(first, solid);
        }
    }

    fn simd<L: Simd>(self) {
        let Self { instance, plan, grid, culling, slab } = self;
        Machine::<L>::with(instance, &plan.plan, grid.spacing, |&context, machine| {
            with_scratch(|survey: &mut Survey<L>| {
                let side = if plan.dense { DENSE_SIDE.min(slab.width) } else { BRICK_SIDE };
                for z in (0..grid.size[2]).step_by(slab.width as usize) {
                    let (pillar, question) =
                        (slab.enter_pillar(grid, z), Question::Density(&plan.culling));
                    match culling {
                        true => survey.decide(&context, question, &pillar, side, slab),
                        false => survey.leave_undecided(&pillar, side),
                    }
                    if survey.undecided.is_empty() {
                        continue;
                    }
                    machine.fill_buffers(&context, &pillar, &|_| true);
                    let mut evaluation =
                        Evaluation { context, plan, culling, pillar, machine, survey, slab };
                    if plan.dense { evaluation.boxes(side) } else { evaluation.bricks() }
                }
            })
        });
    }
}
