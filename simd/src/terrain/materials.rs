//! Chooses the materials of a slab's solid cells, once those are known.

use noiseloom_compiler::request::bricks::{BRICK_SIDE, Materials, choose_material};
use noiseloom_compiler::request::{Grid, Instance};
use noiseloom_graph::Terrain;

use super::boxes::{cell_position, corners};
use super::payload::Slab;
use super::survey::{Question, Survey};
use crate::block::{BRICK_CELLS, Block, Bricks};
use crate::lanes::{Simd, WithLanes, vectorize};
use crate::machine::Machine;
use crate::plan::Plan;
use crate::registers::Input;
use crate::scalar::Reference;
use crate::scratch::with_scratch;

pub struct ChooseMaterials<'a, 'b> {
    pub instance: &'a Instance<'a>,
    pub plan: &'a Plan,
    pub terrain: &'a Terrain,
    pub grid: &'a Grid,
    pub slab: &'a mut Slab<'b>,
}

impl WithLanes for ChooseMaterials<'_, '_> {
    type Output = ();

    fn scalar(self) {
        let Self { instance, terrain, grid, slab, .. } = self;
        let mut reference = Reference::new(instance, grid.spacing);
        let (part, count) = (slab.whole(grid), Materials::of(terrain).count().into());
        for first in corners(part.size, BRICK_SIDE) {
            if slab.has_solid(first, BRICK_SIDE) {
                let materials = std::array::from_fn(|cell| {
                    let value = reference.at(cell_position(&part, first, cell as u32)).next();
                    choose_material(value.expect("a program has an output"), count) as u8
                });
                slab.set_materials(first, materials);
            }
        }
    }

    fn simd<L: Simd>(self) {
        let Self { instance, plan, terrain, grid, slab } = self;
        let (materials, tape) = (Materials::of(terrain), plan.last_stage());
        Machine::<L>::with(instance, plan, grid.spacing, |context, machine| {
            with_scratch(|survey: &mut Survey<L>| {
                for z in (0..grid.size[2]).step_by(slab.width as usize) {
                    let pillar = slab.enter_pillar(grid, z);
                    if terrain.culling {
                        let question = Question::Material(materials);
                        survey.decide(context, question, &pillar, BRICK_SIDE, slab);
                    } else {
                        survey.leave_undecided(&pillar, BRICK_SIDE);
                        survey.undecided.retain(|&first| slab.has_solid(first, BRICK_SIDE));
                    }
                    if survey.undecided.is_empty() {
                        continue;
                    }
                    machine.fill_buffers(context, &pillar, &|_| true);
                    for firsts in survey.undecided.chunks(tape.bricks(L::LANES)) {
                        let block = Block::Bricks(Bricks { section: &pillar, firsts });
                        machine.run(context, tape, &block, &[]);
                        let values = machine.registers.input(tape.results[0]);
                        for (brick, &first) in firsts.iter().enumerate() {
                            slab.set_materials(first, chosen(values, brick, materials));
                        }
                    }
                }
            })
        });
    }
}

/// The materials that one brick's values choose.
fn chosen<L: Simd>(values: Input<'_, L>, brick: usize, materials: Materials) -> [u8; BRICK_CELLS] {
    vectorize!(L, || {
        // In a sum with 2^23, a small whole number is the low bits.
        let (count, shift) = (L::splat(materials.count().into()), L::splat((1 << 23) as f32));
        let (mut cells, vectors) = ([0; BRICK_CELLS], BRICK_CELLS / L::LANES);
        for vector in 0..vectors {
            let material = choose_material(values.get(brick * vectors + vector), count);
            L::store_bytes((material + shift).to_bits(), &mut cells[vector * L::LANES..]);
        }
        cells
    },)
}
