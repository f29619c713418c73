//! Decides boxes from their bounds, a vector of boxes at a time, and splits those that stay open.

use noiseloom_compiler::bounds::Cuboid;
use noiseloom_compiler::program::Value;
use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::{Materials, choose_material};
use noiseloom_compiler::schedule::culling::{Culling, MAX_DROPPABLE, find_needed, solid_and_air};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::position::Fixed;

use super::bounds::bound_values;
use super::boxes::corners;
use super::payload::Slab;
use crate::context::Context;
use crate::lanes::{Simd, fixed_lanes, vectorize};
use crate::machine::MANY_VALUES;
use crate::scratch::Scratch;

/// For each droppable noise, the value that stands in for it if a box does not need it.
pub type Substitutes = [Option<f32>; MAX_DROPPABLE];

/// What a survey finds out about boxes.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// Whether they are all air or all solid.
    Density(&'a Culling),
    /// Which material they have, if they have solid cells.
    Material(Materials),
}

/// The undecided boxes of a pillar, and the memory for finding them.
pub struct Survey<L: Simd> {
    /// The first sample of each.
    pub undecided: Vec<[u32; 3]>,
    /// One for each box, or none at all if nothing can be dropped.
    pub substitutes: Vec<Substitutes>,
    candidates: Vec<[u32; 3]>,
    /// Indexed by value, as is `needed`.
    pub(super) bounds: Vec<Interval<L>>,
    needed: Vec<L::Mask>,
}

impl<L: Simd> Default for Survey<L> {
    fn default() -> Self {
        Self {
            undecided: Vec::new(),
            substitutes: Vec::new(),
            candidates: Vec::new(),
            bounds: Vec::new(),
            needed: Vec::new(),
        }
    }
}

impl<L: Simd> Scratch for Survey<L> {
    fn is_worth_keeping(&self) -> bool {
        self.bounds.len() <= MANY_VALUES
    }
}

impl<L: Simd> Survey<L> {
    /// Lists every box of this side.
    pub(super) fn leave_undecided(&mut self, pillar: &Grid, side: u32) {
        self.substitutes.clear();
        self.undecided.clear();
        self.undecided.extend(corners(pillar.size, side));
    }

    /// Lists the boxes of side `finest` that bounds do not decide, and writes the others.
    pub(super) fn decide(
        &mut self,
        context: &Context<'_>,
        question: Question<'_>,
        pillar: &Grid,
        finest: u32,
        slab: &mut Slab<'_>,
    ) {
        let mut side = pillar.size[0];
        let values = context.instance.program.code.instructions.len();
        self.bounds.resize(values, Interval::point(L::zeroed()));
        self.substitutes.clear();
        self.candidates.clear();
        self.candidates.extend(corners(pillar.size, side));
        loop {
            self.undecided.clear();
            let droppable = match question {
                Question::Density(culling) if side == finest => &culling.droppable[..],
                _ => &[],
            };
            if let Question::Material(_) = question {
                self.candidates.retain(|&first| slab.has_solid(first, side));
            }
            for first in (0..self.candidates.len()).step_by(L::LANES) {
                vectorize!(L, || {
                    self.bound_vector(context, pillar, side, first);
                    match question {
                        Question::Density(_) => self.fill(context, droppable, side, first, slab),
                        Question::Material(all) => self.choose(context, all, side, first, slab),
                    }
                },);
            }
            if side == finest {
                return;
            }
            side /= 2;
            self.candidates.clear();
            for &[x, y, z] in &self.undecided {
                self.candidates.extend((0..8).map(|child| {
                    [x + (child & 1) * side, y + (child >> 2) * side, z + (child >> 1 & 1) * side]
                }));
            }
        }
    }

    /// Bounds every value in the vector of candidates from `first` on.
    #[inline(always)]
    fn bound_vector(&mut self, context: &Context<'_>, pillar: &Grid, side: u32, first: usize) {
        let boxes = &self.candidates[first..self.candidates.len().min(first + L::LANES)];
        let mut cuboid = Cuboid { low: [Fixed::splat(0); 3], high: [Fixed::splat(0); 3] };
        for axis in 0..3 {
            cuboid.low[axis] = fixed_lanes::<L>(&std::array::from_fn(|lane| {
                pillar.coordinate(axis, boxes[lane.min(boxes.len() - 1)][axis])
            }));
            cuboid.high[axis] = cuboid.low[axis]
                .plus(Fixed::splat(pillar.step[axis].wrapping_mul((side - 1).into())));
        }

        bound_values(context, &cuboid, None, &mut self.bounds);
    }

    /// Writes the material of the bounded boxes where it is decided.
    #[inline(always)]
    fn choose(
        &mut self,
        context: &Context<'_>,
        materials: Materials,
        side: u32,
        first: usize,
        slab: &mut Slab<'_>,
    ) {
        let Interval { low, high } = self.bounds[context.instance.program.code.outputs[0].index()];
        let count = L::splat(materials.count().into());
        let (low, high) = (choose_material(low, count), choose_material(high, count));
        for (lane, &first) in self.candidates[first..].iter().take(L::LANES).enumerate() {
            match low.lanes()[lane] == high.lanes()[lane] {
                true => slab.set_material(first, side, low.lanes()[lane] as u8),
                false => self.undecided.push(first),
            }
        }
    }

    /// Fills the boxes that were bounded, where they are solid.
    #[inline(always)]
    fn fill(
        &mut self,
        context: &Context<'_>,
        droppable: &[Value],
        side: u32,
        first: usize,
        slab: &mut Slab<'_>,
    ) {
        let code = &context.instance.program.code;
        let (solid, air) = solid_and_air(self.bounds[code.outputs[0].index()]);
        let (solid, air) = (L::bitmask(solid), L::bitmask(air));
        if !droppable.is_empty() {
            find_needed(code, &self.bounds, &mut self.needed);
        }

        for (lane, &first) in self.candidates[first..].iter().take(L::LANES).enumerate() {
            if solid >> lane & 1 == 1 {
                slab.fill(first, side);
            } else if air >> lane & 1 == 0 {
                self.undecided.push(first);
                if !droppable.is_empty() {
                    let mut substitutes = Substitutes::default();
                    for (substitute, value) in substitutes.iter_mut().zip(droppable) {
                        let dropped = L::bitmask(self.needed[value.index()]) >> lane & 1 == 0;
                        *substitute =
                            dropped.then_some(self.bounds[value.index()].low.lanes()[lane]);
                    }
                    self.substitutes.push(substitutes);
                }
            }
        }
    }
}
