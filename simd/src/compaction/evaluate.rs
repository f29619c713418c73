//! Samples the boxes that bounds left undecided.

use noiseloom_kernels::interval::Interval;

use super::plan::CellPlan;
use super::survey::Pillar;
use crate::block::{Block, Bricks, Tile};
use crate::context::Context;
use crate::forecast::Part;
use crate::lanes::{MAX_LANES, Simd, Supported};
use crate::machine::{Machine, Skips};

/// The bricks of a block, unless each needs a lane of the forecast.
const BRICKS: usize = MAX_LANES;

pub struct Evaluation<'a, 'b> {
    pub set: Supported,
    pub context: &'a Context<'a>,
    pub plan: &'a CellPlan,
    pub culling: bool,
    pub pillar: Pillar<'b>,
}

impl Evaluation<'_, '_> {
    /// Samples boxes as tiles, so that noise takes the grid paths.
    pub fn tiles<L: Simd>(&mut self, machine: &mut Machine<L>, boxes: &mut [Part]) {
        // A walk keeps its planes from one tile to the next above it.
        boxes.sort_unstable_by_key(|&Part { first: [x, y, z], .. }| [x, z, y]);
        let (context, tape, section) =
            (self.context, self.plan.plan.last_stage(), self.pillar.grid);
        let mut tiles = boxes.iter().map(|&Part { first, size }| Tile {
            section,
            first,
            size,
            axes: [0, 1, 2],
        });
        let part = |Tile { first, size, .. }| Part { first, size };
        if !self.culling {
            return tiles.for_each(|tile| {
                self.sample(machine, &Block::Tile(tile), &[part(tile)], Skips::Nothing)
            });
        }
        machine.forecast_each(context, tape, &mut tiles, &mut |machine, tile, lane| {
            if !self.pillar.fill_if_decided((machine, lane), tape, part(tile)) {
                self.sample(machine, &Block::Tile(tile), &[part(tile)], Skips::AsForecast(lane));
            }
        });
    }

    /// Samples bricks, many at a time.
    pub fn bricks<L: Simd>(&mut self, machine: &mut Machine<L>, bricks: &[Part]) {
        let (context, tape, section) =
            (self.context, self.plan.plan.last_stage(), self.pillar.grid);
        let (skips, count) = match (self.culling, self.plan.can_drop) {
            (true, true) => (Skips::BrickByBrick, L::LANES),
            (true, false) => (Skips::ByValue, BRICKS),
            (false, _) => (Skips::Nothing, BRICKS),
        };
        for parts in bricks.chunks(tape.bricks(count)) {
            if skips == Skips::BrickByBrick {
                machine.bound(context, tape, &section, parts);
                machine.forecast.find_needed(context, tape);
            }
            let mut firsts = [[0; 3]; BRICKS];
            firsts.iter_mut().zip(parts).for_each(|(first, part)| *first = part.first);
            let block = Block::Bricks(Bricks { section: &section, firsts: &firsts[..parts.len()] });
            self.sample(machine, &block, parts, skips);
        }
    }

    fn sample<L: Simd>(
        &mut self,
        machine: &mut Machine<L>,
        block: &Block<'_, L>,
        parts: &[Part],
        skips: Skips,
    ) {
        let (tape, mut placed) = (self.plan.plan.last_stage(), [Part::default(); BRICKS]);
        placed.iter_mut().zip(parts).for_each(|(into, &part)| *into = self.pillar.placed(part));
        let (placed, sink) = (&placed[..parts.len()], &mut *self.pillar.sink);
        machine.run(self.context, tape, block, skips);
        match machine.registers.whole(tape.results[0], block) {
            Ok(values) => {
                sink.take(self.set, placed, &values[..block.len().next_multiple_of(MAX_LANES)])
            }
            Err(only) => {
                let class = sink.class(Interval::point(only)).expect("one value has one class");
                placed.iter().for_each(|&part| sink.fill(part, class));
            }
        }
    }
}
