//! The steps that are too long or too rare for a chain, each as one loop over the block.

use noiseloom_compiler::program::{Instruction, Leeway};
use noiseloom_kernels::functions::{self, BinaryFunction, UnaryFunction};
use noiseloom_kernels::{with_binary, with_unary};

use crate::context::Context;
use crate::lanes::{Simd, vectorize};
use crate::registers::Others;
use crate::settling::Settling;
use crate::tape::Step;

/// Writes `$value` to every vector.
macro_rules! each {
    ($into:ident, |$index:ident| $value:expr) => {
        for $index in 0..$into.len() {
            $into[$index] = $value;
        }
    };
}

/// Computes a step that is a function of values.
pub fn elementwise<L: Simd>(
    context: &Context<'_>,
    registers: Others<'_, L>,
    step: &Step,
    into: &mut [L],
) {
    let may_overflow = step.settling == Settling::SaturateAndFlush;
    let curves = &context.instance.program.code.curves;
    vectorize!(L, move || match step.instruction {
        Instruction::Unary(function, a) => {
            let a = registers.input(a);
            with_unary!(function, Function => each!(into, |index| Function::value(a.get(index))));
        }
        Instruction::Binary(function, [a, b]) => {
            let (a, b) = (registers.input(a), registers.input(b));
            with_binary!(function, Function => each!(into, |index| Function::value(a.get(index), b.get(index), may_overflow)));
        }
        Instruction::Fade(layer, [a, b]) => {
            let (presence, a, b) =
                (L::splat(context.detail.layers[layer]), registers.input(a), registers.input(b));
            each!(into, |index| functions::fade(presence, a.get(index), b.get(index)));
        }
        Instruction::Blend([t, a, b]) => {
            let (t, a, b) = (registers.input(t), registers.input(a), registers.input(b));
            match t.uniform() {
                Some(0.0) => each!(into, |index| a.get(index)),
                Some(1.0) => each!(into, |index| b.get(index)),
                _ => each!(into, |index| functions::fade(t.get(index), a.get(index), b.get(index))),
            }
        }
        Instruction::Confine(leeway, a) => {
            let leeway = L::splat(match leeway {
                Leeway::Fixed(bits) => f32::from_bits(bits),
                Leeway::OfField(field) => context.detail.fields[field].leeway,
            });
            let a = registers.input(a);
            each!(into, |index| functions::confine(a.get(index), leeway));
        }
        Instruction::Curve(curve, a) => {
            let (curve, a) = (&curves[curve], registers.input(a));
            each!(into, |index| curve.value(a.get(index)));
        }
        Instruction::Piece([curve, place], a) => {
            let (curve, a) = (&curves[curve], registers.input(a));
            each!(into, |index| curve.piece(a.get(index))[place]);
        }
        Instruction::Constant(_)
        | Instruction::Param(_)
        | Instruction::Coordinate(..)
        | Instruction::Altitude
        | Instruction::Select(_)
        | Instruction::Biome(_)
        | Instruction::Sample(_) => {
            unreachable!("uniform values have no step, and the others have routes of their own")
        }
    });
}
