//! The formulas of a mesh: marching cubes, with a vertex on each edge between a solid sample and one
//! of air. They are part of every mesh's bytes.

pub mod cube;
pub mod seam;

use crate::arithmetic::{SMALLEST, flush};
use crate::lanes::{Int, Real};
use crate::position::{Fixed, coordinate_value};

/// A vertex lies a whole number of *ticks* along its edge, which has 2 to this power. So its place
/// in a chunk of up to 2,048 cells is an exact `f32`.
pub const TICK_BITS: u32 = 12;
/// The ticks of an edge.
pub const TICKS: i32 = 1 << TICK_BITS;

/// The ticks from one density to the surface, on the way to one of the other sign. They never
/// reach either end, so no two vertices coincide.
#[inline(always)]
pub fn crossing<F: Real>(from: F, to: F) -> F::Int {
    let whole = half_drop(from, to).max(F::splat(SMALLEST / 2.0));
    let share = (from.abs() * F::splat(0.5)).divide(whole);
    let ticks = share * F::splat(TICKS as f32) + F::splat(0.5);
    ticks.max(F::splat(1.0)).min(F::splat((TICKS - 1) as f32)).to_int()
}

/// The length of a tick, for [`offset`].
#[inline(always)]
pub fn tick_length<F: Real>(step: Fixed<F::Int>) -> F {
    coordinate_value::<F>(step) * F::splat(1.0 / TICKS as f32)
}

/// A vertex's coordinate in its chunk, from its ticks since the first sample.
#[inline(always)]
pub fn offset<F: Real>(ticks: F::Int, tick_length: F) -> F {
    F::from_int(ticks) * tick_length
}

/// A vertex's coordinate in the world. Only the whole product is rounded, so chunks of any level
/// and origin agree on it.
#[inline(always)]
pub fn coordinate<I: Int>(origin: Fixed<I>, step: Fixed<I>, ticks: I) -> Fixed<I> {
    let (low, within) = (I::splat(TICKS - 1), ticks & I::splat(TICKS - 1));
    let tick = Fixed {
        whole: step.whole.shift_right(TICK_BITS),
        fraction: step.whole.shift_left(32 - TICK_BITS)
            | step.fraction.shift_right_unsigned(TICK_BITS),
    };
    let rest = ((step.fraction & low) * within).shift_right(TICK_BITS);
    let sample = origin.plus(step.times(ticks.shift_right(TICK_BITS)));
    sample.plus(tick.times(within)).plus(Fixed { whole: I::splat(0), fraction: rest })
}

/// Half of how much the density changes between two samples of different sign.
#[inline(always)]
pub fn half_drop<F: Real>(from: F, to: F) -> F {
    from.abs() * F::splat(0.5) + to.abs() * F::splat(0.5)
}

/// The way from a solid sample to one of air, between which the surface was found.
#[derive(Clone, Copy, Debug)]
pub struct Passage<F> {
    /// Of length 1.
    pub outwards: [F; 3],
    /// The distance between the two.
    pub length: F,
    /// Their [`half_drop`].
    pub half_drop: F,
}

/// The unit normal of a surface with this gradient. Derivatives do not see a jump, such as a cliff
/// between two biomes. So where they have no part along the passage, or could not make a quarter of
/// its drop, the normal is the passage's own direction.
#[inline(always)]
pub fn normal<F: Real>([x, y, z]: [F; 3], passage: Passage<F>) -> [F; 3] {
    let Passage { outwards, length, half_drop } = passage;
    // Scaled to the largest part, the squares neither overflow nor vanish.
    let largest = x.abs().max(y.abs()).max(z.abs());
    let scaled = |part: F| flush(part.divide(-largest.max(F::splat(SMALLEST))));
    let own = [scaled(x), scaled(y), scaled(z)];
    let dot = |other: [F; 3]| own[0] * other[0] + own[1] * other[1] + own[2] * other[2];
    let size = dot(own).max(F::splat(1.0)).sqrt();
    // The caps keep the product finite, and two numbers past them show no jump.
    let explained = largest.min(F::splat(1e20)) * size * length * F::splat(2.0);
    let is_jump =
        dot(outwards).equal(F::splat(0.0)) | explained.less(half_drop.min(F::splat(1e10)));
    let along = |axis: usize| F::select(is_jump, outwards[axis], flush(own[axis].divide(size)));
    [along(0), along(1), along(2)]
}

#[cfg(test)]
mod tests {
    use std::num::Wrapping;

    use super::*;
    use crate::seed::mix;

    #[test]
    fn a_coordinate_is_the_exact_product_rounded_down() {
        for random in (0..1000).map(mix) {
            let (origin, step) = (mix(random) as i64 >> 1, (random >> 14 >> (random % 40)) as i64);
            let ticks = (mix(!random) % (1 << 23)) as i32;
            let found = coordinate(Fixed::splat(origin), Fixed::splat(step), Wrapping(ticks));
            let exact = origin + ((i128::from(step) * i128::from(ticks)) >> TICK_BITS) as i64;
            assert_eq!(found.get(), exact);
        }
    }

    #[test]
    fn a_crossing_stays_inside_its_edge() {
        let ticks = |from: f32, to: f32| crossing(from, to).0;
        assert_eq!(ticks(1.0, -3.0), TICKS / 4);
        assert_eq!(ticks(f32::MAX, f32::MIN), TICKS / 2);
        assert_eq!([ticks(0.0, SMALLEST), ticks(f32::MAX, 0.0)], [1, TICKS - 1]);
    }
}
