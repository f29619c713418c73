//! How seeds combine. These formulas are part of every value.

use std::num::Wrapping;

use crate::lanes::Int;
use crate::position::Fixed;

const INCREMENT: u64 = 0x9e37_79b9_7f4a_7c15;
const FACTORS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// The output of the SplitMix64 generator in state `state`: a bijection in which every bit
/// affects every other.
pub const fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(INCREMENT);
    let z = (z ^ z >> 30).wrapping_mul(FACTORS[0]);
    let z = (z ^ z >> 27).wrapping_mul(FACTORS[1]);
    z ^ z >> 31
}

/// A seed that depends on `seed` and then on `salt`. Swapping them gives an unrelated one.
pub const fn combine(seed: u64, salt: u64) -> u64 {
    mix(mix(seed) ^ salt)
}

/// [`combine`] with a word as the salt.
pub fn salted(seed: u64, word: &str) -> u64 {
    word.bytes().map(u64::from).fold(seed, combine)
}

/// A seed in 32-bit lanes, so that a shader can derive one from another.
#[derive(Clone, Copy, Debug)]
pub struct Seed<I> {
    /// The low half.
    pub low: I,
    /// The high half.
    pub high: I,
}

impl Seed<Wrapping<i32>> {
    /// Both halves.
    #[inline(always)]
    pub fn get(self) -> u64 {
        u64::from(self.high.0 as u32) << 32 | u64::from(self.low.0 as u32)
    }
}

impl<I: Int> Seed<I> {
    /// The same seed in every lane.
    #[inline(always)]
    pub fn splat(seed: u64) -> Self {
        Self { low: I::splat(seed as i32), high: I::splat((seed >> 32) as i32) }
    }

    /// The wrapping sum.
    #[inline(always)]
    pub fn plus(self, other: u64) -> Self {
        let sum = Fixed { whole: self.high, fraction: self.low }.plus(Fixed::splat(other as i64));
        Self { low: sum.fraction, high: sum.whole }
    }

    /// [`mix`].
    #[inline(always)]
    pub fn mix(self) -> Self {
        self.plus(INCREMENT).folded(30).times(FACTORS[0]).folded(27).times(FACTORS[1]).folded(31)
    }

    /// [`combine`].
    #[inline(always)]
    pub fn combine(self, salt: Self) -> Self {
        let mixed = self.mix();
        Self { low: mixed.low ^ salt.low, high: mixed.high ^ salt.high }.mix()
    }

    #[inline(always)]
    fn folded(self, bits: u32) -> Self {
        let Self { low, high } = self;
        let shifted = low.shift_right_unsigned(bits) | high.shift_left(32 - bits);
        Self { low: low ^ shifted, high: high ^ high.shift_right_unsigned(bits) }
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        let (a, b) = (self, Self::splat(factor));
        // The signed high product is short by each low half whose partner has its top bit set.
        let carry = a.low.multiply_high(b.low)
            + (a.low.shift_right(31) & b.low)
            + (b.low.shift_right(31) & a.low);
        Self { low: a.low * b.low, high: carry + a.low * b.high + a.high * b.low }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_combine_alike_in_halves() {
        for seed in (0..1000).map(mix).chain([0, u64::MAX, 1 << 31]) {
            assert_eq!(
                Seed::splat(seed).combine(Seed::splat(!seed >> 3)).get(),
                combine(seed, !seed >> 3)
            );
        }
    }
}
