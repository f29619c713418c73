//! Moves the samples that are needed into whole vectors, and their results back.

use crate::cover::LaneBits;
use crate::lanes::{Simd, floats, floats_mut, reserve, vectorize};

/// The needed samples of a block.
#[derive(Default)]
pub struct Packing {
    /// The vectors that have any.
    pub vectors: Vec<u16>,
    /// For each of those, its mask and how many samples come before it.
    picks: Vec<[u16; 2]>,
    samples: usize,
}

impl Packing {
    /// Takes the samples whose bits are set.
    pub fn set<L: Simd>(&mut self, masks: &[LaneBits]) {
        self.vectors.resize(masks.len(), 0);
        let (vectors, picks) = (&mut self.vectors[..], reserve(&mut self.picks, masks.len()));
        let (count, samples) = vectorize!(L, || {
            let (mut count, mut samples) = (0, 0);
            for (vector, &mask) in masks.iter().enumerate() {
                (vectors[count], picks[count]) = (vector as u16, [mask, samples]);
                count += usize::from(mask != 0);
                samples += mask.count_ones() as u16;
            }
            (count, samples)
        });
        self.vectors.truncate(count);
        self.samples = samples.into();
    }

    /// The vectors that they fill.
    pub fn packed_vectors<L: Simd>(&self) -> usize {
        self.samples.div_ceil(L::LANES)
    }

    /// Copies their lanes to the start of `into`, which gets two vectors of slack.
    pub fn pack<L: Simd>(&self, from: &[L], into: &mut Vec<L>) {
        let into = floats_mut(reserve(into, self.packed_vectors::<L>() + 2));
        vectorize!(L, || {
            for (&vector, &[mask, place]) in self.vectors.iter().zip(&self.picks) {
                from[usize::from(vector)].compress(mask.into()).store(&mut into[place.into()..]);
            }
        });
    }

    /// The inverse of [`pack`](Self::pack). Every other lane gets `stand_in`.
    pub fn unpack<L: Simd>(&self, from: &[L], stand_in: f32, into: &mut [L]) {
        vectorize!(L, || {
            let (from, stand_in) = (floats(from), L::splat(stand_in));
            into.fill(stand_in);
            for (&vector, &[mask, place]) in self.vectors.iter().zip(&self.picks) {
                into[usize::from(vector)] =
                    L::load(&from[place.into()..]).expand(mask.into(), stand_in);
            }
        });
    }
}
