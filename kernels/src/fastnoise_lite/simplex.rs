//! OpenSimplex2: a sum of bumps around the nearest lattice points.

use super::cell::{CellAxis, STRIDES};
use super::hash::{ramp_2d, ramp_3d};
use super::{Facts, Kernel};
use crate::lanes::{Int, Real};

pub const ROOT_3: f32 = 1.732_050_8;

/// `falloff` is the squared radius of the bump, less the squared distance from its centre.
#[inline(always)]
fn bump<F: Real>(falloff: F, ramp: F) -> F {
    let inside = falloff.max(F::splat(0.0));
    let square = inside * inside;
    square * square * ramp
}

/// The three corners of a triangle.
pub struct Simplex2;

impl Simplex2 {
    pub const NORMALISER: f32 = 99.836_85;
    pub const SQUARED_RADIUS: f32 = 0.5;
    pub const UNSKEW: f32 = (3.0 - ROOT_3) / 6.0;
    /// Both coordinates of the far corner, after unskewing.
    const FAR: f32 = 1.0 - 2.0 * Self::UNSKEW;

    #[inline(always)]
    fn falloff<F: Real>([x, y]: [F; 2]) -> F {
        F::splat(Self::SQUARED_RADIUS) - x * x - y * y
    }
}

impl Kernel for Simplex2 {
    const DIMENSIONS: usize = 2;
    const FACTS: Facts = Facts { peak: 1.0002, slope: 7.42, jump: 0.0 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        let (across, up) = (CellAxis::new(at[0], 0), CellAxis::new(at[1], 1));
        let (columns, rows) = (across.keys, [up.keys[0] ^ seed, up.keys[1] ^ seed]);
        let shift = (across.fraction + up.fraction) * F::splat(Self::UNSKEW);
        let (x, y) = (across.fraction - shift, up.fraction - shift);

        let falloff = Self::falloff([x, y]);
        let near = bump(falloff, ramp_2d(columns[0] ^ rows[0], [x, y]));

        let above = x.less(y);
        let (stay, step) = (F::splat(Self::UNSKEW), F::splat(Self::UNSKEW - 1.0));
        let offset = [x + F::select(above, stay, step), y + F::select(above, step, stay)];
        let key = F::Int::select(above, columns[0] ^ rows[1], columns[1] ^ rows[0]);
        let middle = bump(Self::falloff(offset), ramp_2d(key, offset));

        // The falloffs of opposite corners differ by a linear function of the shift.
        let rate = F::splat(2.0 * Self::FAR * (1.0 / Self::UNSKEW - 2.0));
        let falloff = rate * shift + (F::splat(-2.0 * Self::FAR * Self::FAR) + falloff);
        let offset = [x - F::splat(Self::FAR), y - F::splat(Self::FAR)];
        let far = bump(falloff, ramp_2d(columns[1] ^ rows[1], offset));

        (near + middle + far) * F::splat(Self::NORMALISER)
    }
}

/// Two cubic lattices, half a cell apart on each axis. Each gives its nearest point and its second
/// nearest. The bumps of others can reach the position too, and leaving them out makes the jumps.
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
        let away = F::select(coordinate.less(F::splat(0.0)), F::splat(-0.5), half);
        let index = (coordinate + away).to_int();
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

    /// The bumps of one lattice, given the falloff of its nearest point.
    #[inline(always)]
    fn bumps<F: Real>([x, y, z]: [Nearest<F>; 3], falloff: F, seed: F::Int) -> [F; 2] {
        let nearest = ramp_3d(seed ^ x.key ^ y.key ^ z.key, [x.offset, y.offset, z.offset]);

        // The second nearest is along the axis of the largest distance, or the first of equal ones.
        let z_beats_y = y.distance.less(z.distance);
        let rival = F::select(z_beats_y, z.distance, y.distance);
        let x_loses = x.distance.less(rival);
        let largest = F::select(x_loses, rival, x.distance);
        let (x, y, z) =
            (x.moved(!x_loses), y.moved(x_loses & !z_beats_y), z.moved(x_loses & z_beats_y));
        let second = ramp_3d(seed ^ x.0 ^ y.0 ^ z.0, [x.1, y.1, z.1]);

        [bump(falloff, nearest), bump(falloff + largest + largest - F::splat(1.0), second)]
    }
}

impl Kernel for Simplex3 {
    const DIMENSIONS: usize = 3;
    const FACTS: Facts = Facts { peak: 1.0002, slope: 6.7, jump: 0.007 };

    #[inline(always)]
    fn noise<F: Real>(at: [F; 3], seed: F::Int) -> F {
        let [x, other_x] = Nearest::on_both_lattices(at[0], 0);
        let [y, other_y] = Nearest::on_both_lattices(at[1], 1);
        let [z, other_z] = Nearest::on_both_lattices(at[2], 2);

        let falloff = (F::splat(Self::SQUARED_RADIUS) - x.offset * x.offset)
            - (y.offset * y.offset + z.offset * z.offset);
        let [a, b] = Self::bumps([x, y, z], falloff, seed);

        // On each axis d² - (1/2 - d)² is 1/4 - (1/2 - d).
        let falloff =
            falloff + (F::splat(0.75) - other_x.distance) - (other_y.distance + other_z.distance);
        let [c, d] = Self::bumps([other_x, other_y, other_z], falloff, seed ^ F::Int::splat(-1));

        (a + b + c + d) * F::splat(Self::NORMALISER)
    }
}
