//! The steps that are one short loop over the block.

use noiseloom_compiler::program::{Instruction, Leeway};
use noiseloom_graph::Binary;
use noiseloom_kernels::functions::{self, BinaryFunction, UnaryFunction};
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::position::{Fixed, altitude, coordinate_value};
use noiseloom_kernels::{with_binary, with_unary};

use super::axis::Progression;
use super::registers::Run;
use super::{Block, Context, Machine, Repeat};
use crate::lanes::{MAX_LANES, Simd, floats, floats_mut, reserve};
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

impl<L: Simd> Machine<L> {
    pub(super) fn elementwise(&self, context: &Context<'_>, step: &Step, into: &mut [L]) {
        let (registers, may_overflow) =
            (&self.registers, step.settling == Settling::SaturateAndFlush);
        L::vectorize(
            #[inline(always)]
            move || match step.instruction {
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
                        _ => with_binary!(function, Function => if const { Function::IS_LONG } {
                            each!(into, |index| Function::value(a.get(index), b.get(index), may_overflow));
                        } else {
                            pairs!(into, a, b => Function::value(a, b, may_overflow));
                        }),
                    }
                }
                Instruction::Select([a, b, c]) => {
                    let (a, b, c) = (registers.input(a), registers.input(b), registers.input(c));
                    each!(into, |index| functions::select(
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
                _ => unreachable!("uniform values have no step, and the others have their own"),
            },
        );
    }

    /// Computes a coordinate step. Only terrain has a `datum`, and it has no lists of points.
    pub(super) fn coordinates(
        &mut self,
        step: &Step,
        block: &Block<'_, L>,
        axis: usize,
        offset: i64,
        datum: i32,
    ) {
        self.registers.repeats[step.register] = Repeat::NEVER;
        let into = &mut self.registers.blocks[step.register];
        let (section, first, len) = match block {
            Block::Tile(tile) => (&tile.section, tile.first[axis], tile.size[axis] as usize),
            Block::Bricks(bricks) => (bricks.section, 0, bricks.section.size[axis] as usize),
            Block::Points(len, coordinates) => {
                let into = &mut into[..len.div_ceil(L::LANES)];
                let [whole, fraction] = &coordinates[axis];
                return L::vectorize(
                    #[inline(always)]
                    || {
                        each!(into, |index| coordinate_value(
                            Fixed {
                                whole: whole[index].to_bits(),
                                fraction: fraction[index].to_bits()
                            }
                            .shifted(offset)
                        ))
                    },
                );
            }
            Block::NearPoints(_) => {
                unreachable!("a program that reads coordinates has exact points")
            }
        };
        let (start, spacing) =
            (section.coordinate(axis, first).wrapping_add(offset), section.step[axis]);
        let line = reserve(&mut self.line, (len + MAX_LANES).div_ceil(L::LANES));
        let by_rows =
            block.rows_of_vectors().filter(|(tile, _)| axis == tile.axes[1] && !step.is_result);
        L::vectorize(
            #[inline(always)]
            || {
                let mut coordinates = Progression::<L>::new(start, spacing);
                each!(line, |index| altitude(coordinates.next(), L::Int::splat(datum)));
                for row in 0..if by_rows.is_some() { len } else { 0 } {
                    into[row] = L::splat(floats(line)[row]);
                }
            },
        );
        match by_rows {
            Some((_, vectors)) => {
                self.registers.repeats[step.register] = Repeat::along_rows(vectors)
            }
            None => {
                let strides = [0, 1, 2].map(|other| usize::from(other == axis));
                block.lay_out(floats(line), strides, floats_mut(into));
            }
        }
    }
}
