//! OpenSimplex2S: the lattices of OpenSimplex2 with wider bumps, of which more reach a position.

use super::cell::{CellAxis, STRIDES};
use super::hash::ramp;
use super::simplex::{Corner, SECOND_LATTICE, Simplex2, fourth_power};
use super::{Facts, Kernel};
use crate::lanes::{Int, Mask, Real};

/// The bump of a point that always reaches the position. A falloff that rounds below 0 counts.
#[inline(always)]
fn whole_bump<const D: usize, F: Real>(corner: Corner<F>) -> F {
    fourth_power(corner.falloff) * ramp::<D, F>(corner.key, corner.offset)
}

/// The two ends of the cell's short diagonal, and two of the six points around those.
#[derive(Clone, Copy)]
pub struct Smooth2;

impl Smooth2 {
    pub const NORMALISER: f32 = 18.241_962;
    pub const SQUARED_RADIUS: f32 = 2.0 / 3.0;

    /// What the offset gains, along an axis and across it, for a point that is this many steps
    /// along and across.
    const fn unskewed(along: f32, across: f32) -> [f32; 2] {
        let shift = (along + across) * Simplex2::UNSKEW;
        [shift - along, shift - across]
    }

    /// One of four points, in steps along `axis` and across it:
    ///
    /// | | `is_outer` | else |
    /// |---|---|---|
    /// | `is_upper` | 2, 1 | 0, 1 |
    /// | else | -1, 0 | 1, 0 |
    #[inline(always)]
    fn flank<F: Real>(
        axis: usize,
        cell: [CellAxis<F>; 2],
        near: Corner<F>,
        seed: F::Int,
        [is_upper, is_outer]: [F::Mask; 2],
    ) -> F {
        let (along, across) = (cell[axis].keys, cell[1 - axis].keys);
        let stride = F::Int::splat(STRIDES[axis]);
        let outer = F::Int::select(is_upper, along[1] + stride, along[0] - stride);
        let inner = F::Int::select(is_upper, along[0], along[1]);
        let key = F::Int::select(is_outer, outer, inner)
            ^ (F::Int::select(is_upper, across[1], across[0]) ^ seed);

        let mut offset = [near.offset[0], near.offset[1]];
        for part in 0..2 {
            let outer = F::select(
                is_upper,
                F::splat(Self::unskewed(2.0, 1.0)[part]),
                F::splat(Self::unskewed(-1.0, 0.0)[part]),
            );
            let inner = F::select(
                is_upper,
                F::splat(Self::unskewed(0.0, 1.0)[part]),
                F::splat(Self::unskewed(1.0, 0.0)[part]),
            );
            offset[axis ^ part] = offset[axis ^ part] + F::select(is_outer, outer, inner);
        }
        Simplex2::corner(key, offset, Self::SQUARED_RADIUS).bump::<2>()
    }
}

impl Kernel for Smooth2 {
    const DIMENSIONS: usize = 2;
    const FACTS: Facts = Facts { peak: 1.0002, slope: 4.68, jump: 0.0 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        let cell = [CellAxis::new(at[0], 0).confined(), CellAxis::new(at[1], 1).confined()];
        let ([near, far], shift) = Simplex2::diagonal(cell, seed, Self::SQUARED_RADIUS);
        let mut sum = whole_bump::<2, F>(near) + whole_bump::<2, F>(far);

        let is_upper = F::splat(Simplex2::UNSKEW).less(shift);
        let (x, y) = (cell[0].fraction, cell[1].fraction);
        let leans = [x + (x - y), y - (x - y)];
        for axis in 0..2 {
            // Only the upper half has leans above 1, and only the lower half negative ones.
            let is_outer = is_upper & F::splat(1.0).less(leans[axis])
                | !is_upper & leans[axis].less(F::splat(0.0));
            sum = sum + Self::flank(axis, cell, near, seed, [is_upper, is_outer]);
        }
        sum * F::splat(Self::NORMALISER)
    }
}

/// Two cubic lattices, half a cell apart on each axis. Each gives its nearest point, and for each
/// axis the next point along that or the next across the other two. Those two are too far apart for
/// both to reach a position.
#[derive(Clone, Copy)]
pub struct Smooth3;

/// One axis of a lattice's nearest point, and of the next one on the side of the position.
#[derive(Clone, Copy)]
struct Side<F: Real> {
    keys: [F::Int; 2],
    offsets: [F; 2],
    /// What the falloff gains from the nearest point to the next.
    gain: F,
}

impl<F: Real> Side<F> {
    /// On the lattice of whole numbers, and on that between them.
    #[inline(always)]
    fn on_both_lattices(coordinate: F, axis: usize) -> [Self; 2] {
        let CellAxis { keys: [lower, upper], fraction } =
            CellAxis::new(coordinate, axis).confined();
        let (one, half) = (F::splat(1.0), F::splat(0.5));
        // The sum rounds, so the last float below 1/2 counts as the upper half.
        let is_upper = one.less_or_equal(fraction + half);
        let side = F::select(is_upper, -one, one);
        let (nearest, centred) = (F::select(is_upper, fraction - one, fraction), fraction - half);
        let gain = (side + side) * centred;
        let whole = Self {
            keys: [F::Int::select(is_upper, upper, lower), F::Int::select(is_upper, lower, upper)],
            offsets: [nearest, nearest - side],
            gain,
        };
        // A point between two whole numbers has the key of the upper one.
        let between = Self {
            keys: [upper, F::Int::select(is_upper, upper + F::Int::splat(STRIDES[axis]), lower)],
            offsets: [centred, centred + side],
            gain: -gain - one,
        };
        [whole, between]
    }
}

impl Smooth3 {
    pub const NORMALISER: f32 = 9.046_026;
    pub const SQUARED_RADIUS: f32 = 0.75;

    #[inline(always)]
    fn nearest<F: Real>([x, y, z]: &[Side<F>; 3], seed: F::Int) -> Corner<F> {
        let offset = [x.offsets[0], y.offsets[0], z.offsets[0]];
        let falloff = F::splat(Self::SQUARED_RADIUS)
            - offset[0] * offset[0]
            - offset[1] * offset[1]
            - offset[2] * offset[2];
        Corner { key: seed ^ x.keys[0] ^ y.keys[0] ^ z.keys[0], offset, falloff }
    }

    /// The bump of the next point along `axis` where that reaches the position and `may_step` is
    /// set, and elsewhere that of the next point across the other axes. The mask tells which.
    #[inline(always)]
    fn next<F: Real>(
        sides: &[Side<F>; 3],
        nearest: Corner<F>,
        axis: usize,
        may_step: F::Mask,
    ) -> (F, F::Mask) {
        let (own, a, b) = (&sides[axis], &sides[(axis + 1) % 3], &sides[(axis + 2) % 3]);
        let along = own.gain + nearest.falloff;
        let steps = may_step & F::splat(0.0).less(along);
        let changes =
            [own.keys[0] ^ own.keys[1], (a.keys[0] ^ a.keys[1]) ^ (b.keys[0] ^ b.keys[1])];
        let mut offset = nearest.offset;
        for other in 0..3 {
            let [stays, moves] = sides[other].offsets;
            offset[other] = match other == axis {
                true => F::select(steps, moves, stays),
                false => F::select(steps, stays, moves),
            };
        }
        let corner = Corner {
            key: nearest.key ^ F::Int::select(steps, changes[0], changes[1]),
            offset,
            falloff: F::select(steps, along, a.gain + b.gain + nearest.falloff),
        };
        (corner.bump::<3>(), steps)
    }

    /// The four bumps of one lattice, and along which axes they step.
    #[inline(always)]
    fn lattice<F: Real>(
        sides: &[Side<F>; 3],
        seed: F::Int,
        may_step: [F::Mask; 3],
    ) -> (F, [(F, F::Mask); 3]) {
        let nearest = Self::nearest(sides, seed);
        let next = [
            Self::next(sides, nearest, 0, may_step[0]),
            Self::next(sides, nearest, 1, may_step[1]),
            Self::next(sides, nearest, 2, may_step[2]),
        ];
        (whole_bump::<3, F>(nearest), next)
    }
}

impl Kernel for Smooth3 {
    const DIMENSIONS: usize = 3;
    const FACTS: Facts = Facts { peak: 1.0002, slope: 5.65, jump: 0.007 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        let [x, other_x] = Side::on_both_lattices(at[0], 0);
        let [y, other_y] = Side::on_both_lattices(at[1], 1);
        let [z, other_z] = Side::on_both_lattices(at[2], 2);
        let (first, whole) = Self::lattice(&[x, y, z], seed, [F::Mask::splat(true); 3]);
        // The lattices never both step along an axis. The bump that this drops makes the jumps.
        let may_step = [!whole[0].1, !whole[1].1, !whole[2].1];
        let seed = seed + F::Int::splat(SECOND_LATTICE);
        let (second, between) = Self::lattice(&[other_x, other_y, other_z], seed, may_step);

        // The bumps across the second lattice are added last.
        let (mut sum, zero) = (first + second, F::splat(0.0));
        for axis in 0..3 {
            let (bump, steps) = between[axis];
            sum = sum + whole[axis].0 + F::select(steps, bump, zero);
        }
        for (bump, steps) in between {
            sum = sum + F::select(steps, zero, bump);
        }
        sum * F::splat(Self::NORMALISER)
    }
}
