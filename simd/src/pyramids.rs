//! Sources that run as pyramids. A block is too small for one, so each source holds its values for
//! a larger part of the section, and blocks copy from there.

use noiseloom_compiler::program::Code;
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::request::Grid;
use noiseloom_graph::Axes;

use crate::block::{Block, strides};
use crate::context::Context;
use crate::lanes::{MAX_LANES, Simd, floats_mut, reserve};
use crate::olsen::{GridRoute, Resampler};
use crate::registers::{Registers, Repeat};
use crate::scratch::grow;
use crate::tape::Step;

/// The most samples that one source holds: a pillar of the largest chunk.
const HELD: u64 = 1 << 18;
/// The most samples that all sources hold together.
const ALL_HELD: u64 = 1 << 21;
/// Bricks are what culling has left of a section, which is about one part in this many.
const CULLING_GAIN: u64 = 8;

/// One source's values in a part of a section, x fastest.
#[derive(Default)]
struct Held {
    /// The section, and the part's first sample and size.
    place: Option<(Grid, [u32; 3], [u32; 3])>,
    values: Vec<f32>,
}

/// What the pyramids of a program's sources have computed.
pub struct Pyramids<L> {
    /// One for each source.
    held: Vec<Held>,
    olsen: Resampler<L>,
}

impl<L> Default for Pyramids<L> {
    fn default() -> Self {
        Self { held: Vec::new(), olsen: Resampler::default() }
    }
}

impl<L: Simd> Pyramids<L> {
    /// Prepares for a request.
    pub fn start(&mut self, code: &Code) {
        grow(&mut self.held, code.sources.len());
        self.held[..code.sources.len()].iter_mut().for_each(|held| held.place = None);
    }

    /// Writes a program that is one source straight to its output, if a pyramid pays.
    pub fn fill_lone_source(
        &mut self,
        context: &Context<'_>,
        grid: &Grid,
        outputs: &mut [&mut [f32]],
    ) -> bool {
        let ([tape], [output]) = (&context.plan.stages[..], outputs) else { return false };
        let [step] = &tape.steps[..] else { return false };
        let Some((Subject::Source(index), _)) = step.instruction.plain_sample() else {
            return false;
        };
        let axes = context.instance.program.axes[step.value.index()];
        let route =
            GridRoute::new::<L>(context.instance.source(index, context.detail), *grid, grid.len());
        let route =
            route.filter(|_| (0..3).all(|axis| axes.contains(axis) || grid.size[axis] == 1));
        route.map(|route| route.fill(&mut self.olsen, output)).is_some()
    }

    /// Computes a step for the whole block, if it is a source whose pyramid pays.
    pub fn copy(
        &mut self,
        context: &Context<'_>,
        registers: &mut Registers<L>,
        step: &Step,
        block: &Block<'_, L>,
    ) -> bool {
        let (Some((Subject::Source(index), _)), true) =
            (step.instruction.plain_sample(), step.on_grid)
        else {
            return false;
        };
        let axes = context.instance.program.axes[step.value.index()];
        let (section, first, size, gain) = match block {
            Block::Tile(tile) => (tile.section, tile.first, tile.size, 1),
            Block::Bricks(bricks) => (*bricks.section, [0; 3], bricks.section.size, CULLING_GAIN),
            Block::Points(..) | Block::NearPoints(_) => return false,
        };
        let first = [0, 1, 2].map(|axis| if axes.contains(axis) { first[axis] } else { 0 });
        let size = [0, 1, 2].map(|axis| if axes.contains(axis) { size[axis] } else { 1 });
        let covers = |(other, start, len): &(Grid, [u32; 3], [u32; 3])| {
            let along = |axis: usize| {
                start[axis] <= first[axis] && first[axis] + size[axis] <= start[axis] + len[axis]
            };
            *other == section && (0..3).all(along)
        };

        let held = &mut self.held[index];
        let (_, start, len) = match held.place.filter(covers) {
            Some(place) => place,
            None => {
                let limit = HELD.min(ALL_HELD / context.instance.program.code.sources.len() as u64);
                let (start, len) = grown(first, size, section.size, axes, limit);
                let (part, active) =
                    (section.part(start, len), context.instance.source(index, context.detail));
                let route = GridRoute::new::<L>(active, part, part.len() / gain);
                let Some(route) = route.filter(|_| part.len() <= limit) else { return false };
                route.fill(
                    &mut self.olsen,
                    reserve(&mut held.values, part.len() as usize + MAX_LANES),
                );
                *held.place.insert((section, start, len))
            }
        };
        let strides = strides(len, axes);
        let offset: usize =
            (0..3).map(|axis| (first[axis] - start[axis]) as usize * strides[axis]).sum();
        block.lay_out(
            &held.values[offset..],
            strides,
            floats_mut(registers.output(step, Repeat::NEVER)),
        );
        true
    }
}

/// A box grown within its section to at most `limit` samples, in the order that tiles come in.
fn grown(
    mut first: [u32; 3],
    mut size: [u32; 3],
    section: [u32; 3],
    axes: Axes,
    limit: u64,
) -> ([u32; 3], [u32; 3]) {
    for axis in [1, 0, 2].into_iter().filter(|&axis| axes.contains(axis)) {
        let room = (limit / size.map(u64::from).iter().product::<u64>()).max(1) as u32 * size[axis];
        if room < section[axis] {
            size[axis] = room.min(section[axis] - first[axis]);
            break;
        }
        (first[axis], size[axis]) = (0, section[axis]);
    }
    (first, size)
}
