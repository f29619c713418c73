//! Sound bounds on a program's values: everywhere, or over a box.

mod cuboid;
mod in_boxes;

use std::num::Wrapping;

use noiseloom_graph::{Binary, POSITION_LIMIT, Unary};

use crate::confine::WORLD_WIDTH;
use crate::program::{Code, Instruction, Leeway, Sources};
pub use cuboid::deviation;
pub use cuboid::{Cuboid, Probe};
pub use in_boxes::{InBoxes, Runner, over_extent};
use noiseloom_kernels::elementary::LONG_DIVIDEND;
use noiseloom_kernels::functions::{self, binary::Multiply};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;

impl Instruction {
    /// Bounds on [`evaluate`](Self::evaluate). `bounds` holds its operands' at their indices.
    #[inline(always)]
    pub fn bound<F: Real>(
        &self,
        bounds: &[Interval<F>],
        sources: &mut impl Sources<Interval<F>>,
    ) -> Interval<F> {
        match *self {
            Self::Constant(bits) => Interval::point(F::splat(f32::from_bits(bits))),
            Self::Param(index) => sources.param(index),
            Self::Coordinate(axis, offset) => sources.coordinate(axis, offset),
            Self::Altitude => sources.altitude(),
            Self::Confine(leeway, a) => {
                let leeway = match leeway {
                    Leeway::Fixed(bits) => Interval::point(F::splat(f32::from_bits(bits))),
                    Leeway::OfField(field) => sources.leeway(field),
                };
                functions::confine_bounds(bounds[a.index()], leeway)
            }
            Self::Unary(function, a) => functions::unary_bounds(function, bounds[a.index()]),
            Self::Binary(Binary::Multiply, [a, b]) if a == b => {
                Multiply::square_bounds(bounds[a.index()])
            }
            Self::Binary(function, [a, b]) => {
                functions::binary_bounds(function, bounds[a.index()], bounds[b.index()])
            }
            Self::Select([a, b, c]) => {
                functions::select_bounds(bounds[a.index()], bounds[b.index()], bounds[c.index()])
            }
            Self::Fade(layer, [a, b]) => functions::fade_bounds(
                sources.presence(layer),
                bounds[a.index()],
                bounds[b.index()],
            ),
            Self::Answer(answer, _) => {
                let limit = f32::from_bits(answer.limit);
                Interval { low: -limit, high: limit }.flushed().splat()
            }
            Self::Source(index, [a, b, c]) => {
                sources.source(index, [bounds[a.index()], bounds[b.index()], bounds[c.index()]])
            }
            Self::Noise(field, [a, b, c]) => {
                sources.noise(field, [bounds[a.index()], bounds[b.index()], bounds[c.index()]])
            }
        }
    }

    /// Whether it is a remainder that the short formula could get wrong, within these bounds.
    pub(crate) fn may_divide_long(&self, bounds: &[Interval<f32>]) -> bool {
        let Self::Binary(Binary::Modulo, [a, b]) = *self else { return false };
        let (a, b) = (bounds[a.index()], functions::unary_bounds(Unary::Abs, bounds[b.index()]));
        // Products with a power of two are exact.
        let is_power_of_two = b.low == b.high && b.low.to_bits().trailing_zeros() >= 23;
        !is_power_of_two && a.magnitude() >= b.low.min(1.0) * LONG_DIVIDEND
    }
}

impl Code {
    /// Bounds on each value.
    pub(crate) fn bounds(&self, sources: &mut impl Sources<Interval<f32>>) -> Vec<Interval<f32>> {
        let mut bounds = Vec::with_capacity(self.instructions.len());
        for instruction in &self.instructions {
            bounds.push(instruction.bound(&bounds, sources));
        }
        bounds
    }
}

/// What instructions can read, for every seed and level of detail.
pub(crate) struct Loose<'a> {
    pub code: &'a Code,
    pub params: &'a [Interval<f32>],
    /// Without one, the position is anywhere.
    pub cuboid: Option<Cuboid<Wrapping<i32>>>,
}

impl Sources<Interval<f32>> for Loose<'_> {
    fn param(&mut self, index: usize) -> Interval<f32> {
        self.params[index]
    }

    fn coordinate(&mut self, axis: usize, offset: i64) -> Interval<f32> {
        let world = Interval { low: -POSITION_LIMIT as f32, high: POSITION_LIMIT as f32 };
        self.cuboid.map_or(world, |cuboid| cuboid.coordinate(axis, offset))
    }

    fn altitude(&mut self) -> Interval<f32> {
        Interval { low: -WORLD_WIDTH, high: WORLD_WIDTH }
    }

    fn leeway(&mut self, _: usize) -> Interval<f32> {
        Interval { low: 0.0, high: WORLD_WIDTH }
    }

    fn presence(&mut self, _: usize) -> Interval<f32> {
        Interval { low: 0.0, high: 1.0 }
    }

    fn noise(&mut self, _: usize, _: [Interval<f32>; 3]) -> Interval<f32> {
        Interval { low: -1.0, high: 1.0 }
    }

    fn source(&mut self, index: usize, _: [Interval<f32>; 3]) -> Interval<f32> {
        self.code.sources[index].range()
    }
}
