//! Which samples of a block pass each guard.

use noiseloom_compiler::program::Value;
use noiseloom_compiler::schedule::agenda::{Guard, Test};

use crate::block::{BATCH, BRICK_CELLS, Block};
use crate::lanes::{Simd, reserve, vectorize};
use crate::registers::{Input, Registers};
use crate::tape::{Operand, Tape};

/// A bit for each lane of a vector.
pub type LaneBits = u16;

/// Some of a block's samples.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Nothing,
    All,
    /// Those whose bits are set in the masks from this place on.
    Some(usize),
}

/// The covers that the block has asked for so far.
#[derive(Default)]
pub struct Covers {
    /// One for each guard.
    known: Vec<Option<Cover>>,
    masks: Vec<LaneBits>,
    /// The masks of one cover, which are a whole number of batches, and of all so far.
    len: usize,
    used: usize,
    pending: Vec<usize>,
}

impl Covers {
    /// Begins a block.
    pub fn start<L: Simd>(&mut self, tape: &Tape, block: &Block<'_, L>) {
        self.known.clear();
        self.known.resize(tape.guards.len(), None);
        (self.len, self.used) = (block.batches() * BATCH, 0);
    }

    /// Takes what is known of each guard before any value is.
    pub fn foresee(&mut self, verdicts: impl Iterator<Item = Option<bool>>) {
        for (known, verdict) in self.known.iter_mut().zip(verdicts) {
            *known = verdict.map(|passes| if passes { Cover::All } else { Cover::Nothing });
        }
    }

    /// A mask for each vector, unless the cover has all samples.
    pub fn masks(&self, cover: Cover) -> Option<&[LaneBits]> {
        let Cover::Some(first) = cover else { return None };
        Some(&self.masks[first..][..self.len])
    }

    /// The samples that pass a guard. The values that it tests must have been computed.
    #[inline]
    pub fn of<L: Simd>(&mut self, tape: &Tape, registers: &Registers<L>, guard: usize) -> Cover {
        self.known[guard].unwrap_or_else(|| self.find(tape, registers, guard))
    }

    fn find<L: Simd>(&mut self, tape: &Tape, registers: &Registers<L>, wanted: usize) -> Cover {
        let mut cover = Cover::All;
        self.pending.push(wanted);
        while let Some(&index) = self.pending.last() {
            let guard = &tape.guards[index];
            if let Some(&part) = guard.parts().iter().find(|&&part| self.known[part].is_none()) {
                self.pending.push(part);
                continue;
            }
            let known = |part: usize| self.known[part].expect("its parts are known");
            cover = match (guard, tape.complements[index].and_then(|other| self.known[other])) {
                (Guard::Passes(within, _), Some(other)) => {
                    self.without::<L>(within.map_or(Cover::All, known), other)
                }
                (Guard::Passes(within, test), None) => self.passing(
                    within.map_or(Cover::All, known),
                    test,
                    registers.input(test.value.1),
                ),
                (Guard::Either(both), _) => self.either::<L>(both.map(known)),
            };
            self.known[index] = Some(cover);
            self.pending.pop();
        }
        cover
    }

    fn passing<L: Simd>(
        &mut self,
        within: Cover,
        test: &Test<(Value, Operand)>,
        input: Input<'_, L>,
    ) -> Cover {
        match input.uniform() {
            _ if within == Cover::Nothing => return within,
            Some(value) => return if test.passes(value) { within } else { Cover::Nothing },
            None => {}
        }
        let flipped = if test.is_negated { all_lanes::<L>() } else { 0 };
        let inside = Test { is_negated: false, ..*test };
        self.add::<L>(within, |into, _| {
            vectorize!(L, || {
                for (batch, into) in into.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
                    let values = input.batch(batch);
                    for index in 0..BATCH {
                        into[index] =
                            L::bitmask(inside.passes(values[index])) as LaneBits ^ flipped;
                    }
                }
            });
        })
    }

    fn without<L: Simd>(&mut self, within: Cover, other: Cover) -> Cover {
        match (within, other) {
            (Cover::Nothing, _) | (_, Cover::All) => Cover::Nothing,
            (_, Cover::Nothing) => within,
            (_, Cover::Some(first)) => self.add::<L>(within, |into, earlier| {
                for (into, other) in into.iter_mut().zip(&earlier[first..]) {
                    *into = other ^ all_lanes::<L>();
                }
            }),
        }
    }

    fn either<L: Simd>(&mut self, both: [Cover; 2]) -> Cover {
        match both {
            [Cover::Nothing, only] | [only, Cover::Nothing] => only,
            [Cover::All, _] | [_, Cover::All] => Cover::All,
            [Cover::Some(a), Cover::Some(b)] => self.add::<L>(Cover::All, |into, earlier| {
                for ((into, a), b) in into.iter_mut().zip(&earlier[a..]).zip(&earlier[b..]) {
                    *into = a | b;
                }
            }),
        }
    }

    /// The samples of `within` that are in the bricks whose bits are set.
    pub fn in_bricks<L: Simd>(&mut self, within: Cover, bricks: u32) -> Cover {
        self.add::<L>(within, |into, _| {
            for (brick, into) in into.chunks_mut(BRICK_CELLS / L::LANES).enumerate() {
                into.fill(all_lanes::<L>() * (bricks >> brick & 1) as LaneBits);
            }
        })
    }

    /// The samples of `within` whose bits `write` sets, given the masks of earlier covers.
    fn add<L: Simd>(
        &mut self,
        within: Cover,
        write: impl FnOnce(&mut [LaneBits], &[LaneBits]),
    ) -> Cover {
        let (earlier, own) = reserve(&mut self.masks, self.used + self.len).split_at_mut(self.used);
        write(own, earlier);
        let summary = vectorize!(L, || {
            match within {
                Cover::Nothing => own.fill(0),
                Cover::Some(first) => {
                    own.iter_mut().zip(&earlier[first..]).for_each(|(own, it)| *own &= it)
                }
                Cover::All => {}
            }
            own.iter().fold((0, all_lanes::<L>()), |(any, all), mask| (any | mask, all & mask))
        });
        match summary {
            (0, _) => Cover::Nothing,
            (_, all) if all == all_lanes::<L>() => Cover::All,
            _ => {
                self.used += self.len;
                Cover::Some(self.used - self.len)
            }
        }
    }
}

#[inline(always)]
pub fn all_lanes<L: Simd>() -> LaneBits {
    ((1u32 << L::LANES) - 1) as LaneBits
}
