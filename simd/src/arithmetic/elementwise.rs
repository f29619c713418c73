//! The steps that are one short loop over the block.

use noiseloom_compiler::program::{Instruction, Leeway};
use noiseloom_graph::Binary;
use noiseloom_kernels::functions::{self, BinaryFunction, UnaryFunction};
use noiseloom_kernels::{with_binary, with_unary};

use crate::context::Context;
use crate::lanes::{Simd, vectorize};
use crate::registers::{Registers, Run};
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

/// Writes `$value`, in which the two inputs' names stand for their vectors, to every vector.
macro_rules! pairs {
    ($into:ident, $a:ident, $b:ident => $value:expr) => {{
        let longest = $a.longest_run().min($b.longest_run()).min($into.len());
        for (run, into) in $into.chunks_mut(longest).enumerate() {
            match ($a.run(run * longest, into.len()), $b.run(run * longest, into.len())) {
                (Run::Each(a), Run::Each(b)) => {
                    for ((into, &$a), &$b) in into.iter_mut().zip(a).zip(b) {
                        *into = $value;
                    }
                }
                (Run::Each(a), Run::Same($b)) => {
                    for (into, &$a) in into.iter_mut().zip(a) {
                        *into = $value;
                    }
                }
                (Run::Same($a), Run::Each(b)) => {
                    for (into, &$b) in into.iter_mut().zip(b) {
                        *into = $value;
                    }
                }
                (Run::Same($a), Run::Same($b)) => into.fill($value),
            }
        }
    }};
}

/// Computes a step that is a function of values.
pub fn elementwise<L: Simd>(
    context: &Context<'_>,
    registers: &Registers<L>,
    step: &Step,
    into: &mut [L],
) {
    let may_overflow = step.settling == Settling::SaturateAndFlush;
    vectorize!(L, move || match step.instruction {
        Instruction::Unary(function, a) => {
            let a = registers.input(a);
            with_unary!(function, Function => each!(into, |index| Function::value(a.get(index))));
        }
        Instruction::Binary(function, [a, b]) => {
            let (a, b) = (registers.input(a), registers.input(b));
            match (function, step.settling) {
                (Binary::Add, Settling::Nothing) => pairs!(into, a, b => a + b),
                (Binary::Subtract, Settling::Nothing) => pairs!(into, a, b => a - b),
                (Binary::Multiply, Settling::Nothing) => pairs!(into, a, b => a * b),
                _ => with_binary!(function, Function => if const { !Function::IS_COMMON } {
                    each!(into, |index| Function::value(a.get(index), b.get(index), may_overflow));
                } else {
                    pairs!(into, a, b => Function::value(a, b, may_overflow));
                }),
            }
        }
        Instruction::Select([a, b, c]) => {
            let (a, b, c) = (registers.input(a), registers.input(b), registers.input(c));
            each!(into, |index| functions::select(a.get(index), b.get(index), c.get(index)));
        }
        Instruction::Fade(layer, [a, b]) => {
            let (presence, a, b) =
                (L::splat(context.detail.layers[layer]), registers.input(a), registers.input(b));
            each!(into, |index| functions::fade(presence, a.get(index), b.get(index)));
        }
        Instruction::Confine(leeway, a) => {
            let leeway = L::splat(match leeway {
                Leeway::Fixed(bits) => f32::from_bits(bits),
                Leeway::OfField(field) => context.detail.fields[field].leeway,
            });
            let a = registers.input(a);
            each!(into, |index| functions::confine(a.get(index), leeway));
        }
        Instruction::Constant(_)
        | Instruction::Param(_)
        | Instruction::Coordinate(..)
        | Instruction::Altitude
        | Instruction::Sample(_) => {
            unreachable!("uniform values have no step, and the others have their own")
        }
    },);
}
