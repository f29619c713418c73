//! Decides boxes from their bounds, a vector of boxes at a time, and splits those that stay open.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::{Materials, choose_material};
use noiseloom_kernels::interval::Interval;

use super::boxes::corners;
use super::payload::Slab;
use crate::context::Context;
use crate::forecast::Part;
use crate::lanes::{MAX_LANES, Simd};
use crate::machine::Machine;
use crate::scratch::Scratch;
use crate::tape::Tape;

/// The undecided cubes of a pillar.
#[derive(Default)]
pub struct Survey {
    pillar: Option<Grid>,
    /// The first sample of each.
    pub undecided: Vec<[u32; 3]>,
    pub side: u32,
    spare: Vec<[u32; 3]>,
}

impl Scratch for Survey {}

/// The material of every cell in the box of one lane, or 0 for air, if its bounds decide that.
#[inline(always)]
pub fn decided<L: Simd>(bounds: &Interval<L>, lane: usize, materials: Materials) -> Option<u8> {
    let (low, high, count) =
        (bounds.low.lanes()[lane], bounds.high.lanes()[lane], materials.count().into());
    match (low > 0.0, high > 0.0) {
        (false, is_mixed) => (!is_mixed).then_some(0),
        (true, _) if materials == Materials::ONE => Some(1),
        (true, _) => {
            let [low, high] = [low, high].map(|end| choose_material(end, count));
            (low == high).then_some(low as u8)
        }
    }
}

impl Survey {
    /// Begins with cubes that are as wide as the pillar.
    pub fn start(&mut self, pillar: &Grid) {
        (self.pillar, self.side) = (Some(*pillar), pillar.size[0]);
        self.undecided.clear();
        self.undecided.extend(corners(pillar.size, self.side));
    }

    /// Replaces each cube by its eight halves.
    pub fn split(&mut self) {
        self.side /= 2;
        std::mem::swap(&mut self.undecided, &mut self.spare);
        self.undecided.clear();
        for &[x, y, z] in &self.spare {
            // Those above each other follow each other, since they share a buffer's bounds.
            self.undecided.extend((0..8).map(|child| {
                [
                    x + (child >> 1 & 1) * self.side,
                    y + (child & 1) * self.side,
                    z + (child >> 2) * self.side,
                ]
            }));
        }
    }

    /// Writes the cubes that bounds on `tape` decide, and keeps the others.
    pub fn decide<L: Simd>(
        &mut self,
        machine: &mut Machine<L>,
        context: &Context<'_>,
        tape: &Tape,
        materials: Materials,
        slab: &mut Slab<'_>,
    ) {
        let (pillar, size) = (self.pillar.expect("the survey has started"), [self.side; 3]);
        std::mem::swap(&mut self.undecided, &mut self.spare);
        self.undecided.clear();
        for firsts in self.spare.chunks(L::LANES) {
            let boxes = &cubes(firsts, self.side)[..firsts.len()];
            machine.bound(context, tape, &pillar, boxes);
            for (lane, &first) in firsts.iter().enumerate() {
                match decided(machine.forecast.bounds(tape.result_values[0]), lane, materials) {
                    Some(material) => slab.fill(first, size, material),
                    None => self.undecided.push(first),
                }
            }
        }
    }
}

/// Starts with the cubes of this side that have these first samples.
#[inline(always)]
pub fn cubes(firsts: &[[u32; 3]], side: u32) -> [Part; MAX_LANES] {
    let mut cubes = [Part { first: [0; 3], size: [side; 3] }; MAX_LANES];
    cubes.iter_mut().zip(firsts).for_each(|(cube, &first)| cube.first = first);
    cubes
}
