//! The formulas of scattered points. They are part of every point's bytes.
//!
//! The world is cut into cells as wide as the spacing. Each has one candidate, which stays unless
//! one that is too near ranks as high. That needs only the next cells, so no region's edge shows.
//! Places in a cell are whole *units*, and distances are therefore exact.

use crate::lanes::{Int, Real};
use crate::position::Fixed;
use crate::seed::Seed;
use crate::surface::{TICK_BITS, crossing, half_drop};

/// A cell is at most 2 to this power units wide, and more than half as much.
pub const SIDE_BITS: u32 = 14;

/// How often the way to a surface is halved, before the rest is taken to be straight.
pub const HALVINGS: u32 = 8;

/// A point that a cell may get.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<I> {
    /// Its units from the cell's first corner.
    pub place: [I; 3],
    /// From 1 to 2^16, or 0 for a cell that has none.
    pub rank: I,
}

/// All that is random in a cell.
#[derive(Clone, Copy, Debug)]
pub struct Draw<I>(pub Seed<I>);

impl<I: Int> Draw<I> {
    /// That of the cell with this first corner. It is [`along`](Self::along) z, y and x in turn.
    #[inline(always)]
    pub fn new(seed: Seed<I>, [x, y, z]: [Fixed<I>; 3]) -> Self {
        Self(seed).along(z).along(y).along(x)
    }

    /// Takes in one more coordinate.
    #[inline(always)]
    pub fn along(self, Fixed { whole, fraction }: Fixed<I>) -> Self {
        Self(Seed { low: self.0.low ^ fraction, high: self.0.high ^ whole }.mix())
    }

    /// The candidate of a cell with these sides in units. In a plane, one of them is 0.
    #[inline(always)]
    pub fn candidate(self, sides: [I; 3]) -> Candidate<I> {
        let (Seed { low, high }, half) = (self.0, I::splat(0xffff));
        let units = |random: I, axis: usize| (random * sides[axis]).shift_right(16);
        Candidate {
            place: [
                units(low & half, 0),
                units(low.shift_right_unsigned(16), 1),
                units(high & half, 2),
            ],
            rank: high.shift_right_unsigned(16) + I::splat(1),
        }
    }

    /// The point's id, which says nothing of its place or its rank.
    #[inline(always)]
    pub fn id(self) -> Seed<I> {
        self.0.mix()
    }

    /// Whether the point is kept where the share `density` of all points is.
    #[inline(always)]
    pub fn is_kept<F: Real<Int = I>>(self, density: F) -> F::Mask {
        let chance = F::from_int(self.id().mix().high.shift_right_unsigned(8));
        (chance * F::splat(1.0 / (1 << 24) as f32)).less(density)
    }
}

impl<I: Int> Candidate<I> {
    /// Whether it must yield to the candidate of the cell that lies this many `cells` away, which
    /// are `side` units wide.
    #[inline(always)]
    pub fn yields_to(&self, other: &Self, cells: [I; 3], side: I) -> I::Mask {
        let mut square = I::splat(0);
        for axis in 0..3 {
            let apart = other.place[axis] + cells[axis] * side - self.place[axis];
            // Each term is cut off at the limit, so that the sum cannot overflow.
            let own = apart * apart;
            square = square + I::select(own.less(side * side), own, side * side);
        }
        square.less(side * side) & !other.rank.less(self.rank)
    }
}

/// The [`half_drop`] along a line across a cell, or -1 if that meets no surface.
#[inline(always)]
pub fn steepness<F: Real>(from: F, to: F) -> F {
    let zero = F::splat(0.0);
    let is_crossed = from.min(to).less_or_equal(zero) & zero.less(from.max(to));
    F::select(is_crossed, half_drop(from, to), F::splat(-1.0))
}

/// The units at which the surface lies, between two places whose densities differ in sign.
#[inline(always)]
pub fn between<F: Real>([low, high]: [F::Int; 2], [from, to]: [F; 2]) -> F::Int {
    low + ((high - low) * crossing(from, to)).shift_right(TICK_BITS)
}
