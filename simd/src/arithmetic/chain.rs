//! Cheap steps, run together on a batch of vectors that stays in the CPU's registers. Alone, each
//! would cost a store for every vector, which takes longer than the step.
//!
//! The chain is put together anew for each block, from the steps that the block needs.

use noiseloom_compiler::program::Instruction;
use noiseloom_graph::{Binary, Unary};
use noiseloom_kernels::arithmetic::{flush, settle};
use noiseloom_kernels::functions::binary::{Divide, Equal, Less, LessOrEqual, NotEqual};
use noiseloom_kernels::functions::unary::{Floor, Negate, Sqrt};
use noiseloom_kernels::functions::{BinaryFunction, UnaryFunction, select};

use crate::block::{BATCH, Block, Destination, Tile};
use crate::lanes::{Simd, vectorize};
use crate::registers::{Place, Registers, Repeat};
use crate::settling::Settling;
use crate::tape::{Operand, Step};

/// The steps that have been put off.
#[derive(Default)]
pub struct Chain {
    links: Vec<Link>,
    /// What the last link leaves in the batch, and its place unless a link has stored it there.
    held: Option<(Operand, Option<Place>)>,
}

/// What is done to the batch, with up to two other values.
#[derive(Clone, Copy)]
struct Link(Action, [Place; 2]);

#[derive(Clone, Copy)]
enum Action {
    Load,
    Store,
    Flush,
    SaturateAndFlush,
    Negate,
    Abs,
    Floor,
    Sqrt,
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    Min,
    Max,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    /// The batch is the condition.
    Choose,
    /// The batch stays where the first value is above 0, and gives way to the second elsewhere.
    KeepIf,
    /// The batch gives way to the second value where the first is above 0.
    ReplaceIf,
}

/// The action of a function whose first operand is in the batch, and that if its second is.
fn actions(function: Binary) -> (Action, Option<Action>) {
    // Settled values that compare equal have the same bits, so the order of a `min` is free.
    let either = |action| (action, Some(action));
    match function {
        Binary::Add => either(Action::Add),
        Binary::Subtract => (Action::Subtract, Some(Action::SubtractFrom)),
        Binary::Multiply => either(Action::Multiply),
        Binary::Divide => (Action::Divide, None),
        Binary::Min => either(Action::Min),
        Binary::Max => either(Action::Max),
        Binary::Less => (Action::Less, Some(Action::Greater)),
        Binary::LessOrEqual => (Action::LessOrEqual, Some(Action::GreaterOrEqual)),
        Binary::Equal => either(Action::Equal),
        Binary::NotEqual => either(Action::NotEqual),
        _ => unreachable!("{function} is no link"),
    }
}

impl Chain {
    /// Takes a step that [is a link](Step::is_link). If its operands repeat alike it is computed
    /// at once, and only for the batches that differ.
    pub fn push<L: Simd>(
        &mut self,
        registers: &mut Registers<L>,
        step: &Step,
        block: &Block<'_, L>,
    ) {
        let is_zero = |operand| registers.input(operand).uniform() == Some(0.0);
        let chosen = match step.instruction {
            Instruction::Binary(Binary::Add, [a, b]) if is_zero(a) => Some(b),
            Instruction::Binary(Binary::Add, [a, b]) if is_zero(b) => Some(a),
            Instruction::Binary(Binary::Divide, [a, _]) if is_zero(a) => Some(a),
            Instruction::Select([condition, a, b]) => {
                registers.input(condition).uniform().map(|it| if it > 0.0 { a } else { b })
            }
            _ => None,
        };
        let operands =
            if chosen.is_some() { chosen.as_slice() } else { step.instruction.operands() };
        let repeat =
            operands.iter().fold(Repeat::ALWAYS, |all, &it| all.with(registers.place(it).repeat));
        let own = registers.claim(step, repeat);
        if repeat == Repeat::NEVER {
            self.link(step, chosen, |operand| registers.place(operand));
            self.held = Some((step.operand(), Some(own)));
            if step.is_stored {
                self.store();
            }
            return;
        }
        let (start, held) = (self.links.len(), self.held.take());
        self.link(step, chosen, |operand| registers.place(operand).stored());
        self.links.push(Link(Action::Store, [own.stored(); 2]));
        run(registers, &self.links[start..], repeat.stored(block.batches()), None);
        self.links.truncate(start);
        self.held = held;
    }

    /// Appends the links of a step, or of a copy of the operand that it has `chosen`.
    fn link(&mut self, step: &Step, chosen: Option<Operand>, place: impl Fn(Operand) -> Place) {
        let held = self.held.map(|held| held.0);
        let is_held = |operand| Some(operand) == held;
        let (first, action, [a, b]) = match (chosen, step.instruction) {
            (Some(operand), _) => (operand, None, [operand; 2]),
            (_, Instruction::Select([condition, a, b])) if is_held(a) => {
                (a, Some(Action::KeepIf), [condition, b])
            }
            (_, Instruction::Select([condition, a, b])) if is_held(b) => {
                (b, Some(Action::ReplaceIf), [condition, a])
            }
            (_, Instruction::Select([condition, a, b])) => {
                (condition, Some(Action::Choose), [a, b])
            }
            (_, Instruction::Binary(function, [a, b])) => match actions(function) {
                (_, reversed @ Some(_)) if is_held(b) => (b, reversed, [a; 2]),
                (action, _) => (a, Some(action), [b; 2]),
            },
            (_, Instruction::Unary(Unary::Negate, a)) => (a, Some(Action::Negate), [a; 2]),
            (_, Instruction::Unary(Unary::Abs, a)) => (a, Some(Action::Abs), [a; 2]),
            (_, Instruction::Unary(Unary::Floor, a)) => (a, Some(Action::Floor), [a; 2]),
            (_, Instruction::Unary(Unary::Sqrt, a)) => (a, Some(Action::Sqrt), [a; 2]),
            (_, other) => unreachable!("{other:?} is no link"),
        };
        if !is_held(first) {
            if is_held(a) {
                self.store();
            }
            self.links.push(Link(Action::Load, [place(first); 2]));
        }
        let Some(action) = action else { return };
        let places = [place(a), place(b)];
        self.links.push(Link(action, places));
        let is_raw = matches!(
            action,
            Action::Add | Action::Subtract | Action::SubtractFrom | Action::Multiply
        );
        match step.settling {
            Settling::Flush if is_raw => self.links.push(Link(Action::Flush, places)),
            Settling::SaturateAndFlush if is_raw || matches!(action, Action::Divide) => {
                self.links.push(Link(Action::SaturateAndFlush, places));
            }
            Settling::Nothing | Settling::Flush | Settling::SaturateAndFlush => {}
        }
    }

    fn store(&mut self) {
        if let Some(place) = self.held.as_mut().and_then(|held| held.1.take()) {
            self.links.push(Link(Action::Store, [place; 2]));
        }
    }

    /// Computes the steps that have been put off.
    pub fn finish<L: Simd>(&mut self, registers: &mut Registers<L>, block: &Block<'_, L>) {
        if self.held.is_some() {
            self.store();
            run(registers, &self.links, block.batches(), None);
            self.clear();
        }
    }

    /// Like [`finish`](Self::finish), for a tape whose only result goes to `into`.
    pub fn finish_into<L: Simd>(
        &mut self,
        registers: &mut Registers<L>,
        result: Operand,
        tile: &Tile,
        into: Destination<'_>,
    ) {
        let block = Block::Tile(*tile);
        if self.held.is_some_and(|held| held.0 == result)
            && tile.shape()[0].is_multiple_of(L::LANES)
        {
            run(registers, &self.links, block.batches(), Some((tile, into)));
            return self.clear();
        }
        self.finish(registers, &block);
        registers.store(result, tile, into);
    }

    pub fn clear(&mut self) {
        self.links.clear();
        self.held = None;
    }
}

/// Runs `links` on each batch, and with a tile also puts what they leave in its place.
fn run<L: Simd>(
    registers: &mut Registers<L>,
    links: &[Link],
    batches: usize,
    into: Option<(&Tile, Destination<'_>)>,
) {
    let (blocks, mut writer) =
        (registers.batches(), into.map(|(tile, into)| Writer::new::<L>(tile, into)));
    vectorize!(L, move || {
        for batch in 0..batches {
            let mut values = [L::splat(0.0); BATCH];
            for Link(action, [first, second]) in links {
                macro_rules! each {
                    (|$own:pat_param $(, $other:ident in $place:ident)*| $value:expr) => {{
                        $(let $other = &blocks[$place.batch(batch)];)*
                        for index in 0..BATCH {
                            let $own = values[index];
                            $(let $other = $other[index];)*
                            values[index] = $value;
                        }
                    }};
                }
                match action {
                    Action::Load => each!(|_, a in first| a),
                    Action::Store => {
                        let into = &mut blocks[first.batch(batch)];
                        #[expect(
                            clippy::manual_memcpy,
                            reason = "a copy takes the batch out of its registers"
                        )]
                        for index in 0..BATCH {
                            into[index] = values[index];
                        }
                    }
                    Action::Flush => each!(|own| flush(own)),
                    Action::SaturateAndFlush => each!(|own| settle(own, true)),
                    Action::Negate => each!(|own| Negate::value(own)),
                    Action::Abs => each!(|own| own.abs()),
                    Action::Floor => each!(|own| Floor::value(own)),
                    Action::Sqrt => each!(|own| Sqrt::value(own)),
                    Action::Add => each!(|own, a in first| own + a),
                    Action::Subtract => each!(|own, a in first| own - a),
                    Action::SubtractFrom => each!(|own, a in first| a - own),
                    Action::Multiply => each!(|own, a in first| own * a),
                    Action::Divide => each!(|own, a in first| Divide::value(own, a, false)),
                    Action::Min => each!(|own, a in first| own.min(a)),
                    Action::Max => each!(|own, a in first| own.max(a)),
                    Action::Less => each!(|own, a in first| Less::value(own, a, false)),
                    Action::Greater => each!(|own, a in first| Less::value(a, own, false)),
                    Action::LessOrEqual => {
                        each!(|own, a in first| LessOrEqual::value(own, a, false))
                    }
                    Action::GreaterOrEqual => {
                        each!(|own, a in first| LessOrEqual::value(a, own, false))
                    }
                    Action::Equal => each!(|own, a in first| Equal::value(own, a, false)),
                    Action::NotEqual => each!(|own, a in first| NotEqual::value(own, a, false)),
                    Action::Choose => each!(|own, a in first, b in second| select(own, a, b)),
                    Action::KeepIf => each!(|own, a in first, b in second| select(a, own, b)),
                    Action::ReplaceIf => each!(|own, a in first, b in second| select(a, b, own)),
                }
            }
            if let Some(writer) = &mut writer {
                writer.put(&values);
            }
        }
    });
}

/// Puts the vectors of a tile in their places, one after another.
struct Writer<'a> {
    into: Destination<'a>,
    /// The vectors of a run, the runs of a row, and the rows.
    shape: [usize; 3],
    /// The place of the next vector, counted in those.
    next: [usize; 3],
}

impl<'a> Writer<'a> {
    fn new<L: Simd>(tile: &Tile, into: Destination<'a>) -> Self {
        let [width, rows, slices] = tile.shape();
        // Where slices follow each other in the destination too, a whole row is one run.
        let (width, runs) =
            if into.slice_stride == width { (width * slices, 1) } else { (width, slices) };
        Self { into, shape: [width / L::LANES, runs, rows], next: [0; 3] }
    }

    #[inline(always)]
    fn put<L: Simd>(&mut self, values: &[L; BATCH]) {
        let ([width, runs, rows], [mut vector, mut run, mut row]) = (self.shape, self.next);
        let Destination { row_stride, slice_stride, .. } = self.into;
        let mut start = row * row_stride + run * slice_stride;
        macro_rules! in_pieces_of {
            ($len:expr) => {
                for piece in values.chunks_exact($len) {
                    if row < rows {
                        let into =
                            &mut self.into.samples[start + vector * L::LANES..][..$len * L::LANES];
                        for index in 0..$len {
                            piece[index].store(&mut into[index * L::LANES..]);
                        }
                    }
                    vector += $len;
                    if vector == width {
                        (row, run) = if run + 1 == runs { (row + 1, 0) } else { (row, run + 1) };
                        (start, vector) = (row * row_stride + run * slice_stride, 0);
                    }
                }
            };
        }
        if width % BATCH == 0 {
            in_pieces_of!(BATCH)
        } else {
            in_pieces_of!(1)
        }
        self.next = [vector, run, row];
    }
}
