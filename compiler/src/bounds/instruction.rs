//! Bounds on an instruction, from bounds on its operands.

use noiseloom_graph::Binary;
use noiseloom_kernels::functions::{self, binary::Multiply};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;

use crate::program::{BiomeQuery, Code, Inputs, Instruction, Leeway};

impl Instruction {
    /// Bounds on [`evaluate`](Self::evaluate). `bounds` holds its operands' at their indices.
    #[inline(always)]
    pub fn bound<F: Real>(
        &self,
        bounds: &[Interval<F>],
        inputs: &mut impl Inputs<Interval<F>>,
    ) -> Interval<F> {
        match *self {
            Self::Constant(bits) => Interval::point(F::splat(f32::from_bits(bits))),
            Self::Param(index) => inputs.param(index),
            Self::Coordinate(axis, offset) => inputs.coordinate(axis, offset),
            Self::Altitude => inputs.altitude(),
            Self::Confine(leeway, a) => {
                let leeway = match leeway {
                    Leeway::Fixed(bits) => Interval::point(F::splat(f32::from_bits(bits))),
                    Leeway::OfField(field) => inputs.leeway(field),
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
            Self::Fade(layer, [a, b]) => {
                functions::fade_bounds(inputs.presence(layer), bounds[a.index()], bounds[b.index()])
            }
            Self::Blend([t, a, b]) => {
                functions::fade_bounds(bounds[t.index()], bounds[a.index()], bounds[b.index()])
            }
            Self::Biome(BiomeQuery { atlas, question, ref operands }) => {
                let operands = operands.map(|it| bounds[it.index()]);
                inputs.atlas(atlas).bounds(question, operands.as_slice())
            }
            Self::Curve(curve, a) => inputs.curve(curve).bounds(bounds[a.index()]),
            Self::Piece([curve, place], _) => inputs.curve(curve).number_bounds(place).splat(),
            Self::Sample(ref sample) => inputs.sample(sample, bounds),
        }
    }
}

impl Code {
    /// Bounds on each value.
    pub(crate) fn bounds(&self, inputs: &mut impl Inputs<Interval<f32>>) -> Vec<Interval<f32>> {
        let mut bounds = Vec::with_capacity(self.instructions.len());
        for instruction in &self.instructions {
            bounds.push(instruction.bound(&bounds, inputs));
        }
        bounds
    }
}
