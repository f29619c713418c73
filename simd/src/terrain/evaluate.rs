//! Samples the boxes that bounds left undecided.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::{BRICK_SIDE, Materials, choose_material};

use super::boxes::corners;
use super::payload::Slab;
use super::plan::{TILE, TerrainPlan};
use super::survey::{cubes, decided};
use crate::block::{BRICK_CELLS, Block, Bricks, Tile};
use crate::context::Context;
use crate::lanes::{Simd, vectorize};
use crate::machine::{Machine, Skips};
use crate::registers::Input;

/// The most cells of a block, as a tile or as bricks.
const CELLS: usize = (TILE[0] * TILE[1] * TILE[2]) as usize;

/// The bricks of a block, unless each needs a lane of the forecast.
const BRICKS: usize = 16;

pub struct Evaluation<'a, 'b> {
    pub context: &'a Context<'a>,
    pub plan: &'a TerrainPlan,
    pub culling: bool,
    pub materials: Materials,
    pub pillar: Grid,
    pub slab: &'a mut Slab<'b>,
}

impl Evaluation<'_, '_> {
    /// Samples cubes of this side as tiles, so that noise takes the grid paths.
    pub fn tiles<L: Simd>(&mut self, machine: &mut Machine<L>, cubes: &mut [[u32; 3]], side: u32) {
        // A walk keeps its planes from one tile to the next above it.
        cubes.sort_unstable_by_key(|&[x, y, z]| [x, z, y]);
        let (context, tape, section) = (self.context, self.plan.plan.last_stage(), self.pillar);
        let mut tiles =
            cubes.iter().map(|&first| Tile { section, first, size: [side; 3], axes: [0, 1, 2] });
        if !self.culling {
            return tiles.for_each(|tile| self.sample_tile(machine, tile, Skips::Nothing));
        }
        machine.forecast_each(context, tape, &mut tiles, &mut |machine, tile, lane| match decided(
            machine.forecast.bounds(tape.result_values[0]),
            lane,
            self.materials,
        ) {
            Some(material) => self.slab.fill(tile.first, tile.size, material),
            None => self.sample_tile(machine, tile, Skips::AsForecast(lane)),
        });
    }

    fn sample_tile<L: Simd>(&mut self, machine: &mut Machine<L>, tile: Tile, skips: Skips) {
        let (tape, block) = (self.plan.plan.last_stage(), Block::Tile(tile));
        machine.run(self.context, tape, &block, skips);
        let (values, side) = (machine.registers.input(tape.results[0]), tile.size[0] as usize);
        let place = |[x, y, z]: [u32; 3]| x as usize + side * (z as usize + side * y as usize);
        let in_pillar = |corner: [u32; 3]| [0, 1, 2].map(|axis| tile.first[axis] + corner[axis]);
        if self.materials == Materials::ONE {
            let solid = signs(values, block.len());
            for corner in corners(tile.size, BRICK_SIDE) {
                let layer = |y: usize| {
                    let bit = place(corner) + y * side * side;
                    let rows = solid[bit / 64] >> (bit % 64);
                    (0..4).fold(0, |layer, row| layer | (rows >> (row * side) & 15) << (4 * row))
                };
                self.slab.set(
                    in_pillar(corner),
                    (0..4).fold(0, |brick, y| brick | layer(y) << (16 * y)),
                );
            }
            return;
        }
        let cells = chosen(values, block.len(), self.materials);
        for corner in corners(tile.size, BRICK_SIDE) {
            let (first, mut brick) = (place(corner), [0; BRICK_CELLS]);
            for (row, into) in brick.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                into.copy_from_slice(&cells[first + side * (row % 4 + side * (row / 4))..][..4]);
            }
            self.slab.set_cells(in_pillar(corner), &brick);
        }
    }

    /// Samples bricks, many at a time.
    pub fn bricks<L: Simd>(&mut self, machine: &mut Machine<L>, bricks: &[[u32; 3]]) {
        let (context, tape) = (self.context, self.plan.plan.last_stage());
        let (skips, count) = match (self.culling, self.plan.can_drop) {
            (true, true) => (Skips::BrickByBrick, L::LANES),
            (true, false) => (Skips::ByValue, BRICKS),
            (false, _) => (Skips::Nothing, BRICKS),
        };
        for firsts in bricks.chunks(tape.bricks(count)) {
            if skips == Skips::BrickByBrick {
                machine.bound(
                    context,
                    tape,
                    &self.pillar,
                    &cubes(firsts, BRICK_SIDE)[..firsts.len()],
                );
                machine.forecast.find_needed(context, tape);
            }
            let block = Block::Bricks(Bricks { section: &self.pillar, firsts });
            machine.run(context, tape, &block, skips);
            let values = machine.registers.input(tape.results[0]);
            if self.materials == Materials::ONE {
                firsts
                    .iter()
                    .zip(signs(values, block.len()))
                    .for_each(|(&first, solid)| self.slab.set(first, solid));
            } else {
                let cells = chosen(values, block.len(), self.materials);
                firsts
                    .iter()
                    .zip(cells.as_chunks().0)
                    .for_each(|(&first, cells)| self.slab.set_cells(first, cells));
            }
        }
    }
}

/// A bit for each of `len` samples, which is set where it is solid.
fn signs<L: Simd>(values: Input<'_, L>, len: usize) -> [u64; CELLS / 64] {
    vectorize!(L, || {
        let mut words = [0; CELLS / 64];
        for (index, word) in words[..len / 64].iter_mut().enumerate() {
            for vector in 0..64 / L::LANES {
                let solid = L::splat(0.0).less(values.get(index * 64 / L::LANES + vector));
                *word |= u64::from(L::bitmask(solid)) << (vector * L::LANES);
            }
        }
        words
    })
}

/// The material of each of `len` samples, or 0 for air.
fn chosen<L: Simd>(values: Input<'_, L>, len: usize, materials: Materials) -> [u8; CELLS] {
    vectorize!(L, || {
        let (count, zero, mut cells) =
            (L::splat(materials.count().into()), L::splat(0.0), [0; CELLS]);
        for (vector, into) in cells[..len].chunks_exact_mut(L::LANES).enumerate() {
            let value = values.get(vector);
            L::store_bytes(
                L::select(zero.less(value), choose_material(value, count), zero).to_int(),
                into,
            );
        }
        cells
    })
}
