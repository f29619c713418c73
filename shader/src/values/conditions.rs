//! Keeps many loaded conditions as the bits of a few words, while a loop over fields needs the
//! registers. A world that selects among forty biomes has one for each.

use std::collections::HashMap;

use noiseloom_compiler::program::{Instruction, Value};
use noiseloom_kernels::lanes::{Int, Real};

use crate::ir::{Float, Integer};

/// Fewer conditions than this are not worth the operations that pack them.
const LEAST_PACKED: usize = 16;

/// The loaded results of comparisons, which are 0 or 1.
#[derive(Default)]
pub struct Conditions {
    loose: Vec<(Value, Float)>,
    /// Each value's word, and its place there.
    packed: HashMap<Value, (Integer, u32)>,
}

impl Conditions {
    /// Takes note of a value that has been loaded, if its instruction is a comparison.
    pub fn note(&mut self, value: Value, instruction: &Instruction, lane: Float) {
        if instruction.is_comparison() {
            self.loose.push((value, lane));
        }
    }

    pub fn pack(&mut self) {
        if self.loose.len() < LEAST_PACKED {
            return;
        }
        let zero = Integer::splat(0);
        for members in std::mem::take(&mut self.loose).chunks(i32::BITS as usize) {
            let word = members.iter().zip(0..).fold(zero, |word, (&(_, lane), place)| {
                word | Integer::select(
                    Float::splat(0.0).less(lane),
                    Integer::splat(1 << place),
                    zero,
                )
            });
            self.packed.extend(members.iter().zip(0..).map(|(it, place)| (it.0, (word, place))));
        }
    }

    /// The value, if it has been packed.
    pub fn unpacked(&self, value: Value) -> Option<Float> {
        let &(word, place) = self.packed.get(&value)?;
        let is_clear = (word & Integer::splat(1 << place)).equal(Integer::splat(0));
        Some(Float::select(is_clear, Float::splat(0.0), Float::splat(1.0)))
    }
}
