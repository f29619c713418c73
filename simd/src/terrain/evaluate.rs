//! Samples the boxes that bounds left undecided.

use noiseloom_compiler::bounds::Cuboid;
use noiseloom_compiler::program::Value;
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::BRICK_SIDE;
use noiseloom_compiler::schedule::culling::{MAX_DROPPABLE, solid_and_air};
use noiseloom_kernels::fractal::{Coefficients, Shape, Sum};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::position::Fixed;

use super::bounds::bound_values;
use super::payload::Slab;
use super::plan::{DENSE_SIDE, TerrainPlan};
use super::survey::{Substitutes, Survey};
use crate::block::{BRICK_CELLS, Block, Bricks, Tile};
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, floats_mut, vectorize};
use crate::machine::Machine;
use crate::registers::{Input, Registers};
use crate::scattered::Selection;
use crate::tape::Step;

pub struct Evaluation<'a, 'b, L: Simd> {
    pub context: Context<'a>,
    pub plan: &'a TerrainPlan,
    pub culling: bool,
    pub pillar: Grid,
    pub machine: &'a mut Machine<L>,
    pub survey: &'a mut Survey<L>,
    pub slab: &'a mut Slab<'b>,
}

/// Which bricks of a block are still being computed, and which of the others are solid.
#[derive(Clone, Copy)]
struct Progress {
    open: u32,
    solid: u32,
}

impl<L: Simd> Evaluation<'_, '_, L> {
    /// Samples each box as tiles that are one brick high, so that noise takes the grid path.
    pub fn boxes(&mut self, side: u32) {
        let tape = self.plan.plan.last_stage();
        for (index, &[x, y, z]) in self.survey.undecided.iter().enumerate() {
            let (mut substitutes, mut count) = ([(Value(0), 0.0); MAX_DROPPABLE], 0);
            for (&value, substitute) in self
                .plan
                .culling
                .droppable
                .iter()
                .zip(self.survey.substitutes.get(index).into_iter().flatten())
            {
                substitutes[count] = (value, substitute.unwrap_or_default());
                count += usize::from(substitute.is_some());
            }
            for y in (y..y + side).step_by(BRICK_SIDE as usize) {
                let tile = Tile {
                    section: self.pillar,
                    first: [x, y, z],
                    size: [side, BRICK_SIDE, side],
                    axes: [0, 1, 2],
                };
                self.machine.run(&self.context, tape, &Block::Tile(tile), &substitutes[..count]);
                // Bit `x + side * (z + side * y)`, then nibbles of it gathered into bricks.
                let mut solid = [0; (DENSE_SIDE * DENSE_SIDE * BRICK_SIDE / 64) as usize];
                let (density, words) = (
                    self.machine.registers.input(tape.results[0]),
                    (side * side * BRICK_SIDE / 64) as usize,
                );
                signs(density, &mut solid[..words]);
                for (dx, dz) in
                    (0..side).step_by(4).flat_map(|dx| (0..side).step_by(4).map(move |dz| (dx, dz)))
                {
                    let layer = |dy: u32| {
                        let bit = dx + side * (dz + side * dy);
                        let rows = solid[bit as usize / 64] >> (bit % 64);
                        (0..4)
                            .fold(0, |layer, row| layer | (rows >> (row * side) & 15) << (4 * row))
                    };
                    self.slab.set(
                        [x + dx, y, z + dz],
                        (0..4).fold(0, |brick, dy| brick | layer(dy) << (16 * dy)),
                    );
                }
            }
        }
    }

    /// Samples the bricks, at most as many at once as there are lanes.
    pub fn bricks(&mut self) {
        let (context, tape) = (self.context, self.plan.plan.last_stage());
        let (undecided, all_substitutes) = (
            std::mem::take(&mut self.survey.undecided),
            std::mem::take(&mut self.survey.substitutes),
        );
        let (pillar, count) = (self.pillar, tape.bricks(L::LANES));
        for (index, firsts) in undecided.chunks(count).enumerate() {
            let block = Block::Bricks(Bricks { section: &pillar, firsts });
            let substitutes = all_substitutes.chunks(count).nth(index).unwrap_or_default();
            let mut progress = Progress { open: (1 << firsts.len()) - 1, solid: 0 };
            self.machine.load(&context, tape, &block);
            for step in &tape.steps {
                if progress.open == 0 {
                    break;
                } else if self.culling
                    && let Some((Subject::Field(field), _)) = step.instruction.plain_sample()
                {
                    self.noise(step, field, &block, substitutes, &mut progress);
                } else {
                    self.machine.step(&context, step, &block);
                }
            }
            let mut solid = [0; MAX_LANES];
            signs(self.machine.registers.input(tape.results[0]), &mut solid[..firsts.len()]);
            for (brick, &first) in firsts.iter().enumerate() {
                let decided = if progress.solid >> brick & 1 == 1 { u64::MAX } else { 0 };
                self.slab.set(
                    first,
                    if progress.open >> brick & 1 == 1 { solid[brick] } else { decided },
                );
            }
        }
        (self.survey.undecided, self.survey.substitutes) = (undecided, all_substitutes);
    }

    /// Computes a noise step for the bricks that need it, and stops early if it is the deciding one.
    fn noise(
        &mut self,
        step: &Step,
        field: usize,
        block: &Block<'_, L>,
        substitutes: &[Substitutes],
        progress: &mut Progress,
    ) {
        let Self { context, plan, machine, survey, .. } = self;
        let slot = plan.culling.droppable.iter().position(|&value| value == step.value);
        let substitutes = substitutes
            .iter()
            .enumerate()
            .filter_map(|(brick, substitutes)| Some((brick, substitutes[slot?]?)));
        let needed =
            substitutes.clone().fold(progress.open, |needed, (brick, _)| needed & !(1 << brick));
        let (is_deciding, bricks) =
            (plan.culling.deciding == Some(step.value), block.len() / BRICK_CELLS);

        let Machine { registers, locator, octaves, wanted, .. } = machine;
        registers.write(step, block, |registers, totals| {
            if needed != 0 {
                let active = context.instance.field(field, context.detail);
                if !active.octaves.is_empty() {
                    locator.locate(context, registers, step, block);
                }
                octaves.start(&active, totals);
                let mut tail = is_deciding
                    .then(|| Tail::new(context, plan, registers, &mut survey.bounds, bricks));
                for (octave, coefficients) in active.coefficients.iter().enumerate() {
                    if let Some(tail) = &mut tail {
                        let weights = matches!(active.field.shape, Shape::Weighted(_))
                            .then(|| octaves.weights());
                        let (solid, air) = tail.decide(
                            step.value,
                            totals,
                            weights,
                            coefficients,
                            needed & progress.open,
                        );
                        progress.solid |= solid;
                        progress.open &= !(solid | air);
                    }
                    if needed & progress.open == 0 {
                        break;
                    }
                    octaves.add(
                        locator,
                        wanted,
                        &active,
                        octave,
                        Selection::Bricks(needed & progress.open),
                        totals,
                    );
                }
            }
            for (brick, value) in substitutes {
                floats_mut(totals)[brick * BRICK_CELLS..][..BRICK_CELLS].fill(value);
            }
        });
    }
}

/// Sets bit `i` of the words where sample `i` is solid.
fn signs<L: Simd>(density: Input<'_, L>, words: &mut [u64]) {
    vectorize!(L, || {
        for (index, word) in words.iter_mut().enumerate() {
            for vector in 0..64 / L::LANES {
                let solid = L::splat(0.0).less(density.get(index * 64 / L::LANES + vector));
                *word |= u64::from(L::bitmask(solid)) << (vector * L::LANES);
            }
        }
    },);
}

/// Bounds on the density from bounds on the deciding noise, with one brick in each lane. Bounding
/// each sample would cost half as much as the octave that it might save.
struct Tail<'a, L: Simd> {
    context: &'a Context<'a>,
    values: &'a [Value],
    bounds: &'a mut [Interval<L>],
}

/// The lowest of each brick's `low` and the highest of its `high`, for the bricks in `$bricks`.
macro_rules! per_brick {
    ($bricks:expr, |$vector:ident| $interval:expr) => {{
        let (mut lows, mut highs, mut rest) = ([0.0; MAX_LANES], [0.0; MAX_LANES], $bricks);
        while rest != 0 {
            let brick = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            let (mut low, mut high) = (L::splat(f32::MAX), L::splat(f32::MIN));
            for $vector in brick * BRICK_CELLS / L::LANES..(brick + 1) * BRICK_CELLS / L::LANES {
                let interval: Interval<L> = $interval;
                (low, high) = (low.min(interval.low), high.max(interval.high));
            }
            (lows[brick], highs[brick]) = (low.least(), -(-high).least());
        }
        Interval { low: L::load(&lows), high: L::load(&highs) }
    }};
}

impl<'a, L: Simd> Tail<'a, L> {
    /// Takes the bounds on the tail's other inputs from their registers.
    fn new(
        context: &'a Context<'a>,
        plan: &'a TerrainPlan,
        registers: &Registers<L>,
        bounds: &'a mut [Interval<L>],
        bricks: usize,
    ) -> Self {
        vectorize!(L, || {
            for &(value, operand) in &plan.tail_inputs {
                let input = registers.input(operand);
                bounds[value.index()] = match input.uniform() {
                    Some(value) => Interval::point(value),
                    None => per_brick!((1u32 << bricks) - 1, |vector| Interval::point(
                        input.get(vector)
                    )),
                };
            }
        },);
        Self { context, values: &plan.culling.tail, bounds }
    }

    /// Those of `bricks` that are all solid, and all air, whatever the octaves from `next` on add.
    fn decide(
        &mut self,
        noise: Value,
        totals: &[L],
        weights: Option<&[L]>,
        next: &Coefficients<f32>,
        bricks: u32,
    ) -> (u32, u32) {
        vectorize!(L, || {
            let next = next.splat::<L>();
            self.bounds[noise.index()] = match weights {
                Some(weights) => per_brick!(bricks, |vector| Sum {
                    total: totals[vector],
                    weight: weights[vector]
                }
                .outlook(&next)),
                None => {
                    let Interval { low, high } =
                        per_brick!(bricks, |vector| Interval::point(totals[vector]));
                    Interval {
                        low: Sum::new(low).outlook(&next).low,
                        high: Sum::new(high).outlook(&next).high,
                    }
                }
            }
            .flushed();
            // The tail has no noise and no coordinate of its own, so it never asks for the box.
            let cuboid = Cuboid { low: [Fixed::splat(0); 3], high: [Fixed::splat(0); 3] };
            bound_values(self.context, &cuboid, Some(self.values), self.bounds);
            let code = &self.context.instance.program.code;
            let (solid, air) = solid_and_air(self.bounds[code.outputs[0].index()]);
            (L::bitmask(solid) & bricks, L::bitmask(air) & bricks)
        },)
    }
}
