//! OpenSimplex2: a sum of bumps around the nearest lattice points.

use super::cell::{CellAxis, STRIDES, nearest_index};
use super::hash::ramp;
use super::{Facts, Kernel};
use crate::lanes::{Int, Real};

pub const ROOT_3: f32 = 1.732_050_8;

/// What the warps and OpenSimplex2S add to the seed for the second cubic lattice.
pub const SECOND_LATTICE: i32 = 1_293_373;

/// A lattice point near a position.
#[derive(Clone, Copy)]
pub struct Corner<F: Real> {
    pub key: F::Int,
    /// From the point to the position. 2D ignores the third.
    pub offset: [F; 3],
    /// The squared radius of the point's bump, less the squared length of the offset.
    pub falloff: F,
}

#[inline(always)]
pub fn fourth_power<F: Real>(value: F) -> F {
    let square = value * value;
    square * square
}

impl<F: Real> Corner<F> {
    /// How much the point counts at the position.
    #[inline(always)]
    pub fn weight(self) -> F {
        fourth_power(self.falloff.max(F::splat(0.0)))
    }

    /// What the point adds to noise in `D` dimensions.
    #[inline(always)]
    pub fn bump<const D: usize>(self) -> F {
        self.weight() * ramp::<D, F>(self.key, self.offset)
    }
}

/// The three corners of a triangle.
#[derive(Clone, Copy)]
pub struct Simplex2;

impl Simplex2 {
    pub const NORMALISER: f32 = 99.836_85;
    pub const SQUARED_RADIUS: f32 = 0.5;
    pub const UNSKEW: f32 = (3.0 - ROOT_3) / 6.0;
    /// Both coordinates of the far corner, after unskewing.
    const FAR: f32 = 1.0 - 2.0 * Self::UNSKEW;

    /// A corner in the plane, whose bump has this squared radius.
    #[inline(always)]
    pub fn corner<F: Real>(key: F::Int, [x, y]: [F; 2], squared_radius: f32) -> Corner<F> {
        let falloff = F::splat(squared_radius) - x * x - y * y;
        Corner { key, offset: [x, y, F::splat(0.0)], falloff }
    }

    /// The two ends of the cell's short diagonal, and what unskewing took from both fractions.
    #[inline(always)]
    pub fn diagonal<F: Real>(
        [across, up]: [CellAxis<F>; 2],
        seed: F::Int,
        squared_radius: f32,
    ) -> ([Corner<F>; 2], F) {
        let shift = (across.fraction + up.fraction) * F::splat(Self::UNSKEW);
        let (x, y) = (across.fraction - shift, up.fraction - shift);
        let near = Self::corner(across.keys[0] ^ (up.keys[0] ^ seed), [x, y], squared_radius);
        // The falloffs of opposite corners differ by a linear function of the shift.
        let rate = F::splat(2.0 * Self::FAR * (1.0 / Self::UNSKEW - 2.0));
        let far = Corner {
            key: across.keys[1] ^ (up.keys[1] ^ seed),
            offset: [x - F::splat(Self::FAR), y - F::splat(Self::FAR), F::splat(0.0)],
            falloff: rate * shift + (F::splat(-2.0 * Self::FAR * Self::FAR) + near.falloff),
        };
        ([near, far], shift)
    }

    /// The ends of the diagonal, and then the third corner of the position's triangle.
    #[inline(always)]
    pub fn corners<F: Real>(at: [F; 3], seed: F::Int) -> [Corner<F>; 3] {
        let (across, up) = (CellAxis::new(at[0], 0), CellAxis::new(at[1], 1));
        let ([near, far], _) = Self::diagonal([across, up], seed, Self::SQUARED_RADIUS);
        let (columns, rows) = (across.keys, [up.keys[0] ^ seed, up.keys[1] ^ seed]);
        let [x, y, _] = near.offset;
        let above = x.less(y);
        let (stay, step) = (F::splat(Self::UNSKEW), F::splat(Self::UNSKEW - 1.0));
        let offset = [x + F::select(above, stay, step), y + F::select(above, step, stay)];
        let key = F::Int::select(above, columns[0] ^ rows[1], columns[1] ^ rows[0]);
        [near, far, Self::corner(key, offset, Self::SQUARED_RADIUS)]
    }
}

impl Kernel for Simplex2 {
    const DIMENSIONS: usize = 2;
    const FACTS: Facts = Facts { peak: 1.0002, slope: 7.42, jump: 0.0 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        let [near, far, middle] = Self::corners(at, seed);
        (near.bump::<2>() + middle.bump::<2>() + far.bump::<2>()) * F::splat(Self::NORMALISER)
    }
}

/// Two cubic lattices, half a cell apart on each axis. Each gives its nearest point and its second
/// nearest. The bumps of others can reach the position too, and leaving them out makes the jumps.
#[derive(Clone, Copy)]
pub struct Simplex3;

/// One axis of the nearest point of a cubic lattice.
#[derive(Clone, Copy)]
struct Nearest<F: Real> {
    key: F::Int,
    /// The key of the next point, on the side of the position.
    next_key: F::Int,
    /// From the point to the position.
    offset: F,
    /// The side of the position, as ±1.
    side: F,
    /// `offset * side`.
    distance: F,
}

impl<F: Real> Nearest<F> {
    /// On the lattice of whole numbers, where ties go away from 0, and on the lattice between them.
    #[inline(always)]
    fn on_both_lattices(coordinate: F, axis: usize) -> [Self; 2] {
        let (half, stride) = (F::splat(0.5), F::Int::splat(STRIDES[axis]));
        let index = nearest_index(coordinate);
        let (key, offset) = (index * stride, coordinate - F::from_int(index));
        // An offset that is lost when added to 1 counts as positive.
        let below = offset.less(F::splat(-f32::EPSILON / 4.0));
        let side = F::select(below, F::splat(-1.0), F::splat(1.0));
        let (distance, key_above) = (offset * side, key + stride);
        let next_key = F::Int::select(below, key - stride, key_above);
        // A point between two whole numbers has the key of the upper one.
        let between = Self {
            key: F::Int::select(below, key, key_above),
            next_key: F::Int::select(below, key_above, key),
            offset: side.add_exact_product(F::splat(-0.5), offset),
            side: -side,
            distance: half - distance,
        };
        [Self { key, next_key, offset, side, distance }, between]
    }

    /// The key and the offset, of the next point where `moves` is set.
    #[inline(always)]
    fn moved(self, moves: F::Mask) -> (F::Int, F) {
        (
            F::Int::select(moves, self.next_key, self.key),
            F::select(moves, self.offset - self.side, self.offset),
        )
    }
}

impl Simplex3 {
    pub const NORMALISER: f32 = 32.694_283;
    pub const SQUARED_RADIUS: f32 = 0.6;

    /// The two points of one lattice, given the falloff of the nearer.
    #[inline(always)]
    fn pair<F: Real>([x, y, z]: [Nearest<F>; 3], falloff: F, seed: F::Int) -> [Corner<F>; 2] {
        let (key, offset) = (seed ^ x.key ^ y.key ^ z.key, [x.offset, y.offset, z.offset]);

        // The second nearest is along the axis of the largest distance, or the first of equal ones.
        let z_beats_y = y.distance.less(z.distance);
        let rival = F::select(z_beats_y, z.distance, y.distance);
        let x_loses = x.distance.less(rival);
        let largest = F::select(x_loses, rival, x.distance);
        let (x, y, z) =
            (x.moved(!x_loses), y.moved(x_loses & !z_beats_y), z.moved(x_loses & z_beats_y));
        let second = Corner {
            key: seed ^ x.0 ^ y.0 ^ z.0,
            offset: [x.1, y.1, z.1],
            falloff: falloff + largest + largest - F::splat(1.0),
        };
        [Corner { key, offset, falloff }, second]
    }

    /// The points of both lattices. A warp seeds the second lattice and rounds its falloff in
    /// another way than noise.
    #[inline(always)]
    pub fn corners<const IS_WARP: bool, F: Real>(at: [F; 3], seed: F::Int) -> [Corner<F>; 4] {
        let [x, other_x] = Nearest::on_both_lattices(at[0], 0);
        let [y, other_y] = Nearest::on_both_lattices(at[1], 1);
        let [z, other_z] = Nearest::on_both_lattices(at[2], 2);

        let falloff = (F::splat(Self::SQUARED_RADIUS) - x.offset * x.offset)
            - (y.offset * y.offset + z.offset * z.offset);
        let [a, b] = Self::pair([x, y, z], falloff, seed);

        // On each axis d² - (1/2 - d)² is 1/4 - (1/2 - d).
        let (gain, loss) = (F::splat(0.75) - other_x.distance, other_y.distance + other_z.distance);
        let (falloff, seed) = match IS_WARP {
            true => (falloff + (gain - loss), seed + F::Int::splat(SECOND_LATTICE)),
            false => (falloff + gain - loss, seed ^ F::Int::splat(-1)),
        };
        let [c, d] = Self::pair([other_x, other_y, other_z], falloff, seed);
        [a, b, c, d]
    }
}

impl Kernel for Simplex3 {
    const DIMENSIONS: usize = 3;
    const FACTS: Facts = Facts { peak: 1.0002, slope: 6.7, jump: 0.007 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        let [a, b, c, d] = Self::corners::<false, F>(at, seed);
        (a.bump::<3>() + b.bump::<3>() + c.bump::<3>() + d.bump::<3>()) * F::splat(Self::NORMALISER)
    }
}
