//! Cheap steps that feed one another, run on a few vectors at a time without leaving the CPU's
//! registers. Alone, each would cost a store for every vector, which takes longer than the step.

use noiseloom_compiler::program::Instruction;
use noiseloom_graph::Binary;
use noiseloom_kernels::arithmetic::flush;

use crate::block::{Block, Destination, Tile};
use crate::lanes::{Simd, floats_mut, vectorize};
use crate::registers::{ALIGNED_VECTORS, Registers, Run};
use crate::settling::Settling;
use crate::tape::{MAX_LINKS, Step};

/// The vectors that share the choice of each step.
const BATCH: usize = ALIGNED_VECTORS;

/// Computes the last of `steps`, each of which is the only reader of the one before.
pub fn run<L: Simd>(registers: &mut Registers<L>, steps: &[Step], block: &Block<'_, L>) {
    registers.write(&steps[steps.len() - 1], block, |registers, into| {
        let shape = (into.len(), 1, 1);
        run_chain(
            registers,
            steps,
            shape,
            Destination { samples: floats_mut(into), row_stride: 0, slice_stride: 0 },
        );
    });
}

/// Computes a chain straight into a destination, for a tile whose width is whole vectors.
pub fn run_into<L: Simd>(
    registers: &Registers<L>,
    steps: &[Step],
    tile: &Tile,
    into: Destination<'_>,
) {
    let [width, rows, slices] = tile.shape();
    run_chain(registers, steps, (width / L::LANES, slices, rows), into);
}

/// Whether no input of `steps` repeats within a batch.
pub fn can_run<L: Simd>(registers: &Registers<L>, steps: &[Step]) -> bool {
    let mut read = steps.iter().enumerate().flat_map(|(index, step)| {
        let own = index.checked_sub(1).map(|before| steps[before].operand());
        step.instruction.operands().iter().filter(move |&&operand| Some(operand) != own)
    });
    read.all(|&operand| registers.input(operand).longest_run() >= BATCH)
}

fn run_chain<L: Simd>(
    registers: &Registers<L>,
    steps: &[Step],
    (width, slices, rows): (usize, usize, usize),
    into: Destination<'_>,
) {
    let mut held = steps[0].instruction.operands()[0];
    let start = registers.input(held);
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
        links[count] = (link, registers.input(if a == held { b } else { a }));
        links[count + 1].0 = Link::Flush;
        count += 1 + usize::from(
            step.settling == Settling::Flush && !matches!(link, Link::Min | Link::Max),
        );
        held = step.operand();
    }

    // Where slices follow each other in the destination too, a whole row is one run.
    let (width, slices) =
        if into.slice_stride == width * L::LANES { (width * slices, 1) } else { (width, slices) };
    let (links, vectors) = (&links[..count], width * slices * rows);
    vectorize!(L, move || {
        let (mut run, mut row, mut slice, mut lane) = (0, 0, 0, 0);
        for first in (0..vectors).step_by(BATCH) {
            let mut values = [L::splat(0.0); BATCH];
            macro_rules! each {
                ($input:expr, |$own:pat_param, $other:ident| $value:expr) => {
                    match $input.run(first, BATCH) {
                        Run::Same($other) => {
                            for index in 0..BATCH {
                                let $own = values[index];
                                values[index] = $value;
                            }
                        }
                        Run::Each(others) => {
                            for index in 0..BATCH {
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
                        for index in 0..BATCH {
                            values[index] = flush(values[index]);
                        }
                    }
                }
            }
            for index in 0..BATCH {
                if row < rows {
                    values[index].store(&mut into.samples[run + lane * L::LANES..][..L::LANES]);
                }
                lane += 1;
                if lane == width {
                    (row, slice) =
                        if slice + 1 == slices { (row + 1, 0) } else { (row, slice + 1) };
                    (run, lane) = (row * into.row_stride + slice * into.slice_stride, 0);
                }
            }
        }
    },);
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
