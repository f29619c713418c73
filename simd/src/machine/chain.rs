//! Cheap steps that feed one another, run on a few vectors at a time without leaving the CPU's
//! registers. Alone, each would cost a store for every vector, which takes longer than the step.

use noiseloom_compiler::program::Instruction;
use noiseloom_graph::Binary;
use noiseloom_kernels::arithmetic::flush;

use super::registers::Run;
use super::{Block, Destination, Machine, Tile};
use crate::lanes::{Simd, floats_mut};
use crate::settling::Settling;
use crate::tape::{MAX_LINKS, Step};

/// The vectors that share the choice of each step. Registers have room for a whole number of them.
pub const STRIP: usize = 8;

impl<L: Simd> Machine<L> {
    /// Computes the last of `steps`, each of which is the only reader of the one before.
    pub(super) fn chain(&mut self, steps: &[Step], block: &Block<'_, L>) {
        let vectors = block.len().div_ceil(L::LANES);
        self.with_register(&steps[steps.len() - 1], block, |machine, into| {
            machine.run_chain(
                steps,
                (vectors, 1, 1),
                Destination { samples: floats_mut(into), row_stride: 0, slice_stride: 0 },
            );
        });
    }

    /// The same, straight into a destination, for a tile whose width is whole vectors.
    pub(super) fn chain_into(&self, steps: &[Step], tile: &Tile, into: Destination<'_>) {
        let [width, rows, slices] = tile.shape();
        self.run_chain(steps, (width / L::LANES, slices, rows), into);
    }

    /// Whether no input of `steps` repeats within a strip.
    pub(super) fn can_chain(&self, steps: &[Step]) -> bool {
        let mut read = steps.iter().enumerate().flat_map(|(index, step)| {
            let own = index.checked_sub(1).map(|before| steps[before].operand());
            step.instruction.operands().iter().filter(move |&&operand| Some(operand) != own)
        });
        read.all(|&operand| self.registers.input(operand).longest_run() >= STRIP)
    }

    fn run_chain(
        &self,
        steps: &[Step],
        (width, slices, rows): (usize, usize, usize),
        into: Destination<'_>,
    ) {
        let mut held = steps[0].instruction.operands()[0];
        let start = self.registers.input(held);
        let mut links = [(Link::Add, start); 2 * MAX_LINKS];
        let mut count = 0;
        for step in steps {
            let Instruction::Binary(function, [a, b]) = step.instruction else {
                unreachable!("not a link")
            };
            // Settled values that compare equal have the same bits, so their order is free.
            let link = match function {
                Binary::Add => Link::Add,
                Binary::Subtract if a == held => Link::Subtract,
                Binary::Subtract => Link::SubtractFrom,
                Binary::Multiply => Link::Multiply,
                Binary::Min => Link::Min,
                _ => Link::Max,
            };
            links[count] = (link, self.registers.input(if a == held { b } else { a }));
            links[count + 1].0 = Link::Flush;
            count += 1 + usize::from(
                step.settling == Settling::Flush && !matches!(link, Link::Min | Link::Max),
            );
            held = step.operand();
        }

        // Where slices follow each other in the destination too, a whole row is one run.
        let (width, slices) = if into.slice_stride == width * L::LANES {
            (width * slices, 1)
        } else {
            (width, slices)
        };
        let (links, vectors) = (&links[..count], width * slices * rows);
        L::vectorize(
            #[inline(always)]
            move || {
                let (mut run, mut row, mut slice, mut lane) = (0, 0, 0, 0);
                for first in (0..vectors).step_by(STRIP) {
                    let mut values = [L::splat(0.0); STRIP];
                    macro_rules! each {
                        ($input:expr, |$own:pat_param, $other:ident| $value:expr) => {
                            match $input.run(first, STRIP) {
                                Run::Same($other) => {
                                    for index in 0..STRIP {
                                        let $own = values[index];
                                        values[index] = $value;
                                    }
                                }
                                Run::Each(others) => {
                                    for index in 0..STRIP {
                                        let ($own, $other) = (values[index], others[index]);
                                        values[index] = $value;
                                    }
                                }
                            }
                        };
                    }
                    each!(start, |_, other| other);
                    for &(link, input) in links {
                        match link {
                            Link::Add => each!(input, |own, other| own + other),
                            Link::Subtract => each!(input, |own, other| own - other),
                            Link::SubtractFrom => each!(input, |own, other| other - own),
                            Link::Multiply => each!(input, |own, other| own * other),
                            Link::Min => each!(input, |own, other| own.min(other)),
                            Link::Max => each!(input, |own, other| own.max(other)),
                            Link::Flush => {
                                for index in 0..STRIP {
                                    values[index] = flush(values[index]);
                                }
                            }
                        }
                    }
                    for index in 0..STRIP {
                        if row < rows {
                            values[index]
                                .store(&mut into.samples[run + lane * L::LANES..][..L::LANES]);
                        }
                        lane += 1;
                        if lane == width {
                            (row, slice) =
                                if slice + 1 == slices { (row + 1, 0) } else { (row, slice + 1) };
                            (run, lane) = (row * into.row_stride + slice * into.slice_stride, 0);
                        }
                    }
                }
            },
        );
    }
}

/// What a link does with the value so far.
#[derive(Clone, Copy)]
enum Link {
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Min,
    Max,
    Flush,
}
