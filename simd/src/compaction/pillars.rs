//! Sorts a grid's cells on one thread, a pillar at a time.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::BRICK_SIDE;

use super::evaluate::Evaluation;
use super::plan::CellPlan;
use super::sink::{Sink, corners};
use super::survey::{Pillar, Survey, cube_in};
use crate::block::BRICK_CELLS;
use crate::context::BatchId;
use crate::forecast::Part;
use crate::lanes::{Simd, Supported, WithLanes};
use crate::machine::Machine;
use crate::plan::{MANY_BUFFERS, Planned};
use crate::scalar::Reference;
use crate::scratch::with_scratch;

/// The side of a pillar, and of the first boxes to be bounded.
pub const PILLAR_SIDE: u32 = 32;
/// The side of a pillar in a program with more than [`MANY_BUFFERS`].
const NARROW_PILLAR_SIDE: u32 = 8;
const PILLAR_HEIGHT: u32 = 384;
/// A pillar that is higher than this is likely to hold some surface.
const TALL: u32 = 288;

/// The starts and lengths of pieces of `side` cells. The last takes in a rest that is thinner than
/// a brick, such as a mesh's closing layer.
pub fn spans(len: u32, side: u32) -> impl ExactSizeIterator<Item = (u32, u32)> + Clone {
    let count = len.saturating_sub(BRICK_SIDE - 1).div_ceil(side).max(len.min(1));
    (0..count).map(move |at| (at * side, if at + 1 == count { len - at * side } else { side }))
}

/// Hands every cell of a checked grid to a sink.
pub struct Classify<'a> {
    pub set: Supported,
    pub batch: BatchId,
    pub program: Planned<'a, CellPlan>,
    /// Whether to skip what cannot change a class.
    pub culling: bool,
    pub grid: Grid,
    pub sink: &'a mut dyn Sink,
}

impl Classify<'_> {
    pub fn run(self) {
        self.set.dispatch(self);
    }
}

impl WithLanes for Classify<'_> {
    type Output = ();

    fn scalar(self) {
        let Self { set, program, grid, sink, .. } = self;
        let mut reference = Reference::new(&program.instance, grid.spacing);
        for corner in corners(grid.size, BRICK_SIDE) {
            let part = cube_in(Part { first: [0; 3], size: grid.size }, corner, BRICK_SIDE);
            let ([width, height, depth], own) = (part.size, grid.part(part.first, part.size));
            let mut values = [0.0; BRICK_CELLS];
            for (cell, value) in (0..width * height * depth).zip(&mut values) {
                let at = [cell % width, cell / width / depth, cell / width % depth];
                *value = reference.at(own.position(at)).next().unwrap_or(0.0);
            }
            sink.take(set, &[part], &values);
        }
    }

    fn simd<L: Simd>(self) {
        let Self { set, batch, program: Planned { instance, plan }, culling, grid, sink } = self;
        let side =
            if plan.plan.buffers.len() > MANY_BUFFERS { NARROW_PILLAR_SIDE } else { PILLAR_SIDE };
        Machine::<L>::with(&instance, &plan.plan, (grid.spacing, batch), |context, machine| {
            with_scratch(|survey: &mut Survey| {
                for (x, width) in spans(grid.size[0], side) {
                    for (z, depth) in spans(grid.size[2], side) {
                        for (y, height) in spans(grid.size[1], PILLAR_HEIGHT) {
                            let (first, size) = ([x, y, z], [width, height, depth]);
                            let pillar = Pillar { grid: grid.part(first, size), first, sink };
                            survey.start(size, side);
                            sort(
                                machine,
                                survey,
                                Evaluation { set, context, plan, culling, pillar },
                            );
                        }
                    }
                }
            })
        });
    }
}

fn sort<L: Simd>(machine: &mut Machine<L>, survey: &mut Survey, mut work: Evaluation<'_, '_>) {
    let Evaluation { context, plan: &CellPlan { ref plan, is_dense, tile_side, .. }, .. } = work;
    // Bounds on the whole program can save even the buffers, though hardly those of a whole column.
    if work.pillar.grid.size[1] > TALL {
        machine.fill_buffers(context, &work.pillar.grid);
    }
    if work.culling && !(is_dense && work.pillar.grid.size[1] > TALL) {
        let is_held =
            plan.buffers.iter().all(|&axes| machine.buffers.hold(&work.pillar.grid, axes));
        let tape = if is_held { plan.last_stage() } else { plan.fused() };
        survey.decide(machine, context, tape, &mut work.pillar);
    }
    if survey.undecided.is_empty() {
        return;
    }
    machine.fill_buffers(context, &work.pillar.grid);
    if survey.side <= tile_side {
        survey.set_tiles_aside(is_dense);
    }
    while survey.side > BRICK_SIDE {
        survey.split();
        // Tiles are bounded as they are sampled.
        if survey.side == tile_side {
            survey.set_tiles_aside(is_dense);
        }
        if work.culling {
            survey.decide(machine, context, plan.last_stage(), &mut work.pillar);
        }
    }
    work.tiles(machine, &mut survey.tiles);
    work.bricks(machine, &survey.undecided);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_span_takes_in_a_thin_rest() {
        let lengths = |len| Vec::from_iter(spans(len, 32).map(|span| span.1));
        assert_eq!([0, 1, 35, 36, 65].map(lengths), [&[][..], &[1], &[35], &[32, 4], &[32, 33]]);
    }
}
