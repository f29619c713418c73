//! Decides boxes from their bounds, a vector of boxes at a time, and splits those that stay open.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::BRICK_SIDE;

use super::sink::{Sink, corners};
use crate::context::Context;
use crate::forecast::Part;
use crate::lanes::Simd;
use crate::machine::Machine;
use crate::scratch::Scratch;
use crate::tape::Tape;

/// The part of a grid that is being sorted, and where its cells go.
pub struct Pillar<'a> {
    pub grid: Grid,
    /// Its first cell, as the sink counts.
    pub first: [u32; 3],
    pub sink: &'a mut dyn Sink,
}

impl Pillar<'_> {
    /// A part of the pillar as the sink counts.
    #[inline(always)]
    pub fn placed(&self, Part { first, size }: Part) -> Part {
        Part { first: [0, 1, 2].map(|axis| self.first[axis] + first[axis]), size }
    }

    /// Fills a part if the bounds in its lane of the forecast decide it, and says whether they do.
    #[inline(always)]
    pub fn fill_if_decided<L: Simd>(
        &mut self,
        (machine, lane): (&Machine<L>, usize),
        tape: &Tape,
        part: Part,
    ) -> bool {
        let class = self.sink.class(machine.forecast.in_lane(tape.result_values[0], lane));
        class.map(|class| self.sink.fill(self.placed(part), class)).is_some()
    }
}

/// The undecided boxes of a pillar: cubes, cut short at its far sides.
#[derive(Default)]
pub struct Survey {
    pub undecided: Vec<Part>,
    /// Those that are to be sampled whole.
    pub tiles: Vec<Part>,
    pub side: u32,
    spare: Vec<Part>,
}

impl Scratch for Survey {}

/// The cube that lies `corner` cells into a box, as far as it is inside.
#[inline(always)]
pub fn cube_in(outer: Part, corner: [u32; 3], side: u32) -> Part {
    Part {
        first: [0, 1, 2].map(|axis| outer.first[axis] + corner[axis]),
        size: [0, 1, 2].map(|axis| outer.size[axis].saturating_sub(corner[axis]).min(side)),
    }
}

impl Survey {
    /// Begins with cubes of up to this side.
    pub fn start(&mut self, size: [u32; 3], side: u32) {
        let longest = size.into_iter().fold(BRICK_SIDE, u32::max);
        self.side = side.min(longest.next_power_of_two());
        self.tiles.clear();
        self.undecided.clear();
        let cube = |corner| cube_in(Part { first: [0; 3], size }, corner, self.side);
        self.undecided.extend(corners(size, self.side).map(cube));
    }

    /// Replaces each cube by its eight halves.
    pub fn split(&mut self) {
        self.side /= 2;
        std::mem::swap(&mut self.undecided, &mut self.spare);
        self.undecided.clear();
        for &cube in &self.spare {
            // Those above each other follow each other, since they share a buffer's bounds.
            let corner =
                |child: u32| [child >> 1 & 1, child & 1, child >> 2].map(|it| it * self.side);
            let halves = (0..8).map(|child| cube_in(cube, corner(child), self.side));
            self.undecided.extend(halves.filter(|half| !half.size.contains(&0)));
        }
    }

    /// Makes tiles of the boxes that are not whole bricks, or of all.
    pub fn set_tiles_aside(&mut self, all: bool) {
        let is_tile = |part: &mut Part| all || part.size.iter().any(|side| side % BRICK_SIDE != 0);
        self.tiles.extend(self.undecided.extract_if(.., is_tile));
    }

    /// Fills the boxes that bounds on `tape` decide, and keeps the others.
    pub fn decide<L: Simd>(
        &mut self,
        machine: &mut Machine<L>,
        context: &Context<'_>,
        tape: &Tape,
        pillar: &mut Pillar<'_>,
    ) {
        std::mem::swap(&mut self.undecided, &mut self.spare);
        self.undecided.clear();
        for boxes in self.spare.chunks(L::LANES) {
            machine.bound(context, tape, &pillar.grid, boxes);
            for (lane, &part) in boxes.iter().enumerate() {
                if !pillar.fill_if_decided((machine, lane), tape, part) {
                    self.undecided.push(part);
                }
            }
        }
    }
}
