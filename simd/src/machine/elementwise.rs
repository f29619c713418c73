//! The steps that are one short loop over the block.

use noiseloom_compiler::kernel::arithmetic;
use noiseloom_compiler::kernel::position::{Fixed, coordinate_value, join};
use noiseloom_compiler::program::Instruction;
use noiseloom_graph::{Binary, Unary};

use super::registers::Run;
use super::{Block, Context, Machine, Repeat};
use crate::lanes::{Simd, floats_mut};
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

/// Gives each function its own loop, so that the choice is made outside it.
macro_rules! specialise {
    ($function:ident in $type:ident { $($variant:ident),+ } => $body:expr) => {
        match $function {
            $($type::$variant => {
                let $function = $type::$variant;
                $body
            })+
        }
    };
}

impl<L: Simd> Machine<L> {
    pub(super) fn elementwise(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        block: &Block<'_, L>,
        into: &mut [L],
    ) {
        if let Instruction::Coordinate(axis, offset) = step.instruction {
            if let Some((tile, vectors)) =
                block.rows_of_vectors().filter(|(tile, _)| axis == tile.axes[1] && !step.is_result)
            {
                for (row, vector) in
                    (tile.first[axis]..).zip(into.chunks_mut(1).take(tile.size[axis] as usize))
                {
                    floats_mut(vector).fill(coordinate_value(Fixed::splat(
                        tile.section.coordinate(axis, row).wrapping_add(offset),
                    )));
                }
                self.registers.repeats[step.register] = Repeat::along_rows(vectors);
                return;
            }
            self.axes[axis].set(block, axis, offset);
        }
        let (axes, registers, may_overflow) =
            (&self.axes, &self.registers, step.settling == Settling::SaturateAndFlush);
        L::vectorize(
            #[inline(always)]
            move || match step.instruction {
                Instruction::Coordinate(axis, _) => {
                    let axis = &axes[axis];
                    each!(into, |index| join(axis.anchor(index), axis.remainders[index]));
                }
                Instruction::Unary(function, a) => {
                    let a = registers.input(a);
                    specialise!(function in Unary { Negate, Abs, Floor, Sqrt } => {
                        each!(into, |index| arithmetic::unary(function, a.get(index)));
                    });
                }
                Instruction::Binary(function, [a, b]) => {
                    let (a, b) = (registers.input(a), registers.input(b));
                    match (function, step.settling) {
                        (Binary::Add, Settling::Nothing) => pairs!(into, a, b => a + b),
                        (Binary::Subtract, Settling::Nothing) => pairs!(into, a, b => a - b),
                        (Binary::Multiply, Settling::Nothing) => pairs!(into, a, b => a * b),
                        _ => specialise!(function in Binary {
                            Add, Subtract, Multiply, Divide, Min, Max, Less, LessOrEqual, Equal, NotEqual
                        } => pairs!(into, a, b => arithmetic::binary(function, a, b, may_overflow))),
                    }
                }
                Instruction::Select([a, b, c]) => {
                    let (a, b, c) = (registers.input(a), registers.input(b), registers.input(c));
                    each!(into, |index| arithmetic::select(
                        a.get(index),
                        b.get(index),
                        c.get(index)
                    ));
                }
                Instruction::Fade(layer, [a, b]) => {
                    let (presence, a, b) = (
                        L::splat(context.detail.layers[layer]),
                        registers.input(a),
                        registers.input(b),
                    );
                    each!(into, |index| arithmetic::fade(presence, a.get(index), b.get(index)));
                }
                Instruction::Constant(_)
                | Instruction::Param(_)
                | Instruction::Noise(..)
                | Instruction::Source(..) => {
                    unreachable!("uniform values have no step, and noise has its own")
                }
            },
        );
    }
}
