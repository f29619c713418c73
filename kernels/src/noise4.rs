//! One octave of noise in four dimensions.
//!
//! Three coordinates come from the position and are as precise as any lattice's. The fourth is a
//! float. A kernel's raw values are narrow, so the compiler sends them through
//! [`Noise4::spread`], which also keeps them within [-1, 1].

use noiseloom_graph::Basis;

use crate::arithmetic::flush;
use crate::interval::Interval;
use crate::lanes::{Int, Real, SignedTable, grouped};
use crate::lattice::{DIRECTIONS_2D, LatticeCoordinate, gradient_table, hash};
use crate::seed::Seed;
use crate::tile::Period;

/// Odd random numbers, one for each axis of the hash.
const AXIS_FACTORS: [i32; 4] = [0x715a_169b, 0x4755_8997, 0x5fbe_3ecd, 0x2c1b_3c6d];

/// A gradient is two unit vectors of a plane, so there are 256 and each has the length √2.
static DIRECTIONS: [SignedTable; 2] =
    [gradient_table(&DIRECTIONS_2D, 0, 0.0), gradient_table(&DIRECTIONS_2D, 1, 0.0)];

/// (5 - √5) / 20, which takes offsets on the simplex lattice to true ones.
const UNSKEW: f32 = 0.138_196_6;

/// The squared radius of a simplex corner's bump. A larger one would reach past the next simplex.
const BUMP: f32 = 0.5;

/// The largest fourth coordinate, in cells.
pub const FOURTH_LIMIT: f64 = (1 << 29) as f64;

/// A kernel with its settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise4 {
    /// OpenSimplex2, Perlin or Value.
    pub basis: Basis,
    /// After how many cells the fourth coordinate repeats, or 0 for never.
    pub period: i32,
}

/// The shares of a distribution at which [`Noise4::spread`] has its points.
const SHARES: usize = 7;

impl Noise4 {
    fn is_simplex(self) -> bool {
        self.basis == Basis::OpenSimplex2
    }

    /// The cells for each unit of frequency, along the first three axes and along the fourth.
    pub fn scales(self) -> [f64; 2] {
        // The fourth axis is the main diagonal of the skewed lattice, which is √5 times as long.
        if self.is_simplex() { [0.5, 5f64.sqrt() / 2.0] } else { [1.0; 2] }
    }

    /// A magnitude that no raw value passes, and a limit on its slope for each unit of frequency.
    pub fn limits(self) -> [f32; 2] {
        match self.basis {
            Basis::Perlin => [1.42, 12.1],
            Basis::Value => [1.0, 7.5],
            _ => [0.0345, 0.25],
        }
    }

    /// A limit on its derivative along each of its four coordinates.
    pub fn slope(self) -> f32 {
        self.limits()[1] / self.scales()[0] as f32
    }

    /// The points of the curve that gives raw values the distribution of the same basis in three
    /// dimensions. They pair the magnitudes that a quarter, a half, three quarters, 90%, 97% and
    /// 99.5% of each stay below, and then the limits.
    pub fn spread(self) -> Vec<[f64; 2]> {
        let [raw, wanted]: [[f64; SHARES - 1]; 2] = match self.basis {
            Basis::Perlin => [
                [0.0803, 0.1693, 0.2842, 0.3946, 0.4974, 0.6044],
                [0.084, 0.175, 0.289, 0.399, 0.502, 0.600],
            ],
            Basis::Value => [
                [0.1178, 0.2497, 0.4232, 0.5897, 0.7387, 0.8705],
                [0.127, 0.267, 0.446, 0.613, 0.757, 0.880],
            ],
            _ => [
                [0.00229, 0.0053, 0.01035, 0.01609, 0.0216, 0.02618],
                [0.120, 0.258, 0.461, 0.666, 0.831, 0.941],
            ],
        };
        let above = raw.into_iter().zip(wanted).chain([(self.limits()[0].into(), 1.0)]);
        let above = Vec::from_iter(above.map(<[f64; 2]>::from));
        let below = above.iter().rev().map(|point| point.map(|number| -number));
        below.chain(above.iter().copied()).collect()
    }

    /// The settled raw value.
    #[inline(always)]
    pub fn value<F: Real>(
        self,
        at: &[LatticeCoordinate<F>; 3],
        fourth: F,
        seed: Seed<F::Int>,
    ) -> F {
        let ([x, y, z], (whole, floor)) = (*at, fourth.floor_to_int());
        let w = LatticeCoordinate { cell: whole, offset: fourth - floor };
        let mut lattice = [x, y, z, w];
        if self.is_simplex() {
            // These four directions are at right angles, and the last is the main diagonal.
            let (sum, difference) = (plus(y, z), minus(y, z));
            let (ahead, behind) = (plus(w, x), minus(w, x));
            lattice = [
                plus(ahead, sum),
                plus(behind, difference),
                minus(behind, difference),
                minus(ahead, sum),
            ];
        }
        let (mut cells, mut offsets) = ([whole; 4], [floor; 4]);
        for axis in 0..4 {
            // The seed's fractions keep octaves from lining up, and Perlin from being 0 at the origin.
            let bits = seed.high.shift_right(8 * axis as u32) & F::Int::splat(255);
            let offset =
                lattice[axis].offset + (F::from_int(bits) + F::splat(0.5)) * F::splat(1.0 / 256.0);
            let (more, floor) = offset.floor_to_int();
            (cells[axis], offsets[axis]) = (lattice[axis].cell + more, offset - floor);
        }
        let raw = if self.is_simplex() {
            self.simplex(cells, offsets, seed)
        } else {
            self.cubic(cells, offsets, seed)
        };
        let limit = F::splat(self.limits()[0]);
        flush(limit.min((-limit).max(raw))).with_slopes_of(raw)
    }

    /// Bounds on the raw value, given that at the centre of a box. `radius` is the box's in the first
    /// three coordinates, and `half_width` in the fourth, whose largest magnitude is `fourth`.
    #[inline(always)]
    pub fn bounds<F: Real>(
        self,
        centre: F,
        radius: F,
        [half_width, fourth]: [F; 2],
    ) -> Interval<F> {
        let ([limit, slope], [along, across]) = (self.limits(), self.scales().map(|it| it as f32));
        // The constant covers the anchors' fractions and the kernel's own rounding.
        let rounding = fourth * F::splat(1.0 / (1 << 21) as f32) + F::splat(1.0 / 4096.0);
        let distance =
            radius * F::splat(1.0 / along) + (half_width + rounding) * F::splat(1.0 / across);
        let (reach, limit) = (distance * F::splat(slope), F::splat(limit));
        Interval { low: (centre - reach).max(-limit), high: (centre + reach).min(limit) }.flushed()
    }

    /// The hash's share of an index along the fourth axis, of which a period has `per_cell` a cell.
    #[inline(always)]
    fn fourth_key<I: Int>(self, index: I, per_cell: i32, seed: Seed<I>) -> I {
        let index = match self.period {
            0 => index,
            cells => Period::new(cells * per_cell).splat().wrap(index),
        };
        (index + seed.high) * I::splat(AXIS_FACTORS[3])
    }

    #[inline(always)]
    fn cubic<F: Real>(self, cells: [F::Int; 4], offsets: [F; 4], seed: Seed<F::Int>) -> F {
        let (one, mut keys) = (F::Int::splat(1), [[cells[0]; 2]; 4]);
        for axis in 0..3 {
            let low = key(axis, cells[axis], seed);
            keys[axis] = [low, low + F::Int::splat(AXIS_FACTORS[axis])];
        }
        keys[3] = [self.fourth_key(cells[3], 1, seed), self.fourth_key(cells[3] + one, 1, seed)];
        let (mut corners, mut sides) = ([offsets[0]; 16], [[offsets[0]; 2]; 4]);
        for axis in 0..4 {
            sides[axis] = [offsets[axis], offsets[axis] - F::splat(1.0)];
        }
        for (corner, value) in corners.iter_mut().enumerate() {
            let [a, b, c, d] = [corner & 1, corner >> 1 & 1, corner >> 2 & 1, corner >> 3];
            let hash = hash(keys[0][a] ^ keys[1][b] ^ keys[2][c] ^ keys[3][d]);
            *value = match self.basis == Basis::Value {
                true => F::from_int(hash) * F::splat(1.0 / (1u32 << 31) as f32),
                false => along_gradient(hash, [sides[0][a], sides[1][b], sides[2][c], sides[3][d]]),
            };
        }
        for (axis, &t) in offsets.iter().enumerate() {
            let share = t * t * t * (t * (t * F::splat(6.0) - F::splat(15.0)) + F::splat(10.0));
            for pair in 0..8 >> axis {
                let (low, high) = (corners[2 * pair], corners[2 * pair + 1]);
                corners[pair] = low + (high - low) * share;
            }
        }
        corners[0]
    }

    #[inline(always)]
    fn simplex<F: Real>(self, cells: [F::Int; 4], offsets: [F; 4], seed: Seed<F::Int>) -> F {
        let (zero, one) = (F::Int::splat(0), F::Int::splat(1));
        // The corners step along the axes in the order of falling offsets.
        let mut ranks = [zero; 4];
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let is_behind = F::Int::select(offsets[a].less(offsets[b]), one, zero);
            (ranks[a], ranks[b]) = (ranks[a] + is_behind, ranks[b] + one - is_behind);
        }
        let unskewed = (offsets[0] + offsets[1] + offsets[2] + offsets[3]) * F::splat(UNSKEW);
        let (layer, mut sum) = (cells[0] + cells[1] + cells[2] + cells[3], F::splat(0.0));
        for corner in 0..5 {
            let (mut point, mut gaps) = (cells, offsets);
            let shared = unskewed - F::splat(corner as f32 * UNSKEW);
            for axis in 0..4 {
                let has_stepped = ranks[axis].less(F::Int::splat(corner));
                point[axis] = F::Int::select(has_stepped, cells[axis] + one, cells[axis]);
                gaps[axis] =
                    offsets[axis] - F::select(has_stepped, F::splat(1.0), F::splat(0.0)) - shared;
            }
            // Only the layer changes along the fourth axis, so only it has to repeat.
            let mut keys = self.fourth_key(layer + F::Int::splat(corner), 4, seed);
            for axis in 0..3 {
                keys = keys ^ key(axis, point[axis] - point[3], seed);
            }
            let [a, b, c, d] = gaps;
            let height = (F::splat(BUMP) - (a * a + b * b + c * c + d * d)).max(F::splat(0.0));
            sum = sum + height * height * height * along_gradient(hash(keys), gaps);
        }
        sum
    }
}

#[inline(always)]
fn key<I: Int>(axis: usize, index: I, seed: Seed<I>) -> I {
    let start = seed.low * I::splat(AXIS_FACTORS[axis + 1]);
    (index + start) * I::splat(AXIS_FACTORS[axis])
}

#[inline(always)]
fn along_gradient<F: Real>(hash: F::Int, [x, y, z, w]: [F; 4]) -> F {
    grouped!(F, {
        F::dot_picks(&DIRECTIONS, hash, [x, y])
            + F::dot_picks(&DIRECTIONS, hash.shift_left(4), [z, w])
    })
}

#[inline(always)]
fn plus<F: Real>(a: LatticeCoordinate<F>, b: LatticeCoordinate<F>) -> LatticeCoordinate<F> {
    LatticeCoordinate { cell: a.cell + b.cell, offset: a.offset + b.offset }
}

#[inline(always)]
fn minus<F: Real>(a: LatticeCoordinate<F>, b: LatticeCoordinate<F>) -> LatticeCoordinate<F> {
    LatticeCoordinate { cell: a.cell - b.cell, offset: a.offset - b.offset }
}

#[cfg(test)]
mod tests {
    use std::num::Wrapping;

    use noiseloom_graph::Noise;

    use super::*;
    use crate::seed::combine;
    use crate::{Kernel, KernelId, WithKernel};

    const BASES: [Basis; 3] = [Basis::OpenSimplex2, Basis::Perlin, Basis::Value];

    fn random_place(index: u64) -> [LatticeCoordinate<f32>; 4] {
        std::array::from_fn(|axis| {
            let bits = combine(index, axis as u64);
            LatticeCoordinate {
                cell: Wrapping(bits as i32 >> 12),
                offset: (bits >> 40) as f32 / 16_777_216.0,
            }
        })
    }

    fn quantiles(value: impl Fn(u64) -> f32) -> [f64; 6] {
        let mut sizes = Vec::from_iter((0..400_000).map(|index| value(index).abs()));
        sizes.sort_by(f32::total_cmp);
        [0.25, 0.5, 0.75, 0.9, 0.97, 0.995].map(|share| sizes[(share * 400_000.0) as usize].into())
    }

    #[test]
    fn the_spread_pairs_the_quantiles_of_the_kernels() {
        struct At(u64);
        impl WithKernel for At {
            type Output = f32;

            fn with<K: Kernel>(self, kernel: K) -> f32 {
                let [x, y, z, _] = random_place(self.0);
                kernel.sample(&[x, y, z], 1.0)
            }
        }
        for basis in BASES {
            let noise = Noise4 { basis, period: 0 };
            let raw = quantiles(|index| {
                let [x, y, z, w] = random_place(index);
                noise.value(&[x, y, z], w.offset * 64.0, Seed::splat(combine(index, 9)))
            });
            let kernel = KernelId::new(&Noise::new(basis), 3);
            let wanted = quantiles(|index| kernel.dispatch(At(index)));
            for (point, pair) in noise.spread()[SHARES..].iter().zip(raw.into_iter().zip(wanted)) {
                let errors =
                    [point[0] / pair.0, point[1] / pair.1].map(|ratio| (ratio - 1.0).abs());
                assert!(errors[0].max(errors[1]) < 0.01, "{basis}: {point:?} against {pair:?}");
            }
        }
    }

    /// The most that `worth` gives on a fine grid of the offsets that are in falling order. Every
    /// other offset is a mirror image of one of those.
    fn most_in_a_cell(worth: impl Fn([f64; 4]) -> [f64; 2]) -> [f64; 2] {
        const STEPS: u32 = 48;
        let mut most = [0.0f64; 2];
        for index in 0..(STEPS + 1).pow(4) {
            let steps = [0, 1, 2, 3].map(|axis| index / (STEPS + 1).pow(axis) % (STEPS + 1));
            if steps.is_sorted_by(|a, b| a >= b) {
                let own = worth(steps.map(|step| f64::from(step) / f64::from(STEPS)));
                most = [most[0].max(own[0]), most[1].max(own[1])];
            }
        }
        most
    }

    fn length(vector: [f64; 4]) -> f64 {
        vector.iter().map(|it| it * it).sum::<f64>().sqrt()
    }

    #[test]
    fn the_limits_hold_for_the_worst_gradients() {
        let simplex = most_in_a_cell(|offsets| {
            (0..5).fold([0.0; 2], |[value, slope], corner| {
                let skewed: [f64; 4] =
                    std::array::from_fn(|axis| offsets[axis] - f64::from(axis < corner));
                let distance =
                    length(skewed.map(|it| it - f64::from(UNSKEW) * skewed.iter().sum::<f64>()));
                let height = (f64::from(BUMP) - distance * distance).max(0.0);
                // The bump's derivative scales a gradient by one of these, along and across the gap.
                let along = height.powi(3) - 6.0 * height.powi(2) * distance * distance;
                [value + height.powi(3) * distance, slope + along.abs().max(height.powi(3))]
            })
        });
        let perlin = most_in_a_cell(|offsets| {
            (0..16).fold([0.0; 2], |[value, slope], corner| {
                let gaps: [f64; 4] = std::array::from_fn(|axis| {
                    (offsets[axis] - f64::from(corner >> axis & 1)).abs()
                });
                let shares = gaps.map(|t| 1.0 - t.powi(3) * (t * (6.0 * t - 15.0) + 10.0));
                let rate = |axis: usize| {
                    let others = (0..4).filter(|&it| it != axis).map(|it| shares[it]);
                    30.0 * (gaps[axis] * (1.0 - gaps[axis])).powi(2) * others.product::<f64>()
                };
                let weight = shares.iter().product::<f64>();
                [
                    value + weight * length(gaps),
                    slope + weight + length([0, 1, 2, 3].map(rate)) * length(gaps),
                ]
            })
        });
        for (basis, worst) in [(Basis::OpenSimplex2, simplex), (Basis::Perlin, perlin)] {
            let limits = Noise4 { basis, period: 0 }.limits().map(f64::from);
            for (limit, worst) in limits.into_iter().zip(worst.map(|it| it * 2f64.sqrt())) {
                assert!(
                    (1.002 * worst..1.05 * worst).contains(&limit),
                    "{basis}: {limit} against {worst}"
                );
            }
        }
    }
}
