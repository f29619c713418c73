//! Cellular noise. Each lattice point moves by the jitter in a direction of its own, and a position
//! sees the three nearest along each axis, whatever the jitter.

use super::cell::{STRIDES, nearest_index};
use super::hash::{LEVEL_SCALE, direction, scramble};
use super::{Nature, Octave};
use crate::arithmetic::SMALLEST;
use crate::lanes::{Int, Real, apart};

/// A smaller divisor of [`Returns::Ratio`] counts as this, so that value and slope stay finite.
pub const LEAST_DIVISOR: f32 = 1e-12;

/// How far a point is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The straight line.
    Euclidean,
    /// Its square.
    Squared,
    /// The sum of the distances along the axes.
    Manhattan,
    /// [`Manhattan`](Self::Manhattan) plus [`Squared`](Self::Squared).
    Hybrid,
}

/// What the noise is, given the distances `a` and `b` of the nearest two points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// The nearest point's hash, within ±1.
    CellValue,
    /// `a - 1`.
    First,
    /// `b - 1`.
    Second,
    /// `(b + a) / 2 - 1`.
    Sum,
    /// `b - a - 1`.
    Difference,
    /// `b a / 2 - 1`.
    Product,
    /// `a / b - 1`.
    Ratio,
}

/// The settings of cellular noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cells {
    /// How far a point is.
    pub metric: Metric,
    /// What the distances give.
    pub returns: Returns,
    /// Any finite number. At 1 a point stays in its own cell.
    pub jitter: f32,
}

/// Cellular noise in one number of dimensions.
#[derive(Clone, Copy)]
pub struct Cellular {
    pub metric: Metric,
    pub returns: Returns,
    pub dimensions: usize,
    /// How far each point is from its lattice point, with the sign of the jitter.
    pub stray: f32,
}

/// What a position sees. Euclidean distances are still squared.
#[derive(Clone, Copy)]
pub struct Neighbours<F: Real> {
    pub distances: [F; 2],
    /// That of the nearest point, or of the first of equally near ones.
    pub hash: F::Int,
}

/// The three lattice planes that a coordinate sees.
#[derive(Clone, Copy)]
struct Planes<F: Real> {
    keys: [F::Int; 3],
    /// From the coordinate to each.
    offsets: [F; 3],
}

impl<F: Real> Planes<F> {
    #[inline(always)]
    fn new(coordinate: F, axis: usize) -> Self {
        let (index, stride) = (nearest_index(coordinate), F::Int::splat(STRIDES[axis]));
        let (key, middle, one) = (index * stride, F::from_int(index), F::splat(1.0));
        Self {
            keys: [key - stride, key, key + stride],
            offsets: [middle - one - coordinate, middle - coordinate, middle + one - coordinate],
        }
    }
}

impl Metric {
    /// The length of a vector, with a Euclidean one squared.
    #[inline(always)]
    fn measure<const D: usize, F: Real>(self, [x, y, z]: [F; 3]) -> F {
        let (mut squares, mut sizes) = (x * x + y * y, x.abs() + y.abs());
        if D == 3 {
            (squares, sizes) = (squares + z * z, sizes + z.abs());
        }
        match self {
            Self::Euclidean | Self::Squared => squares,
            Self::Manhattan => sizes,
            Self::Hybrid => sizes + squares,
        }
    }
}

impl<F: Real> Neighbours<F> {
    /// Takes in three more points. [`Returns::First`] needs only the least distance.
    #[inline(always)]
    fn meet(&mut self, distances: [F; 3], hashes: [F::Int; 3], returns: Returns) {
        let [first, second] = &mut self.distances;
        if returns == Returns::First {
            *first = distances[2].min(distances[1].min(distances[0].min(*first)));
            return;
        }
        for point in 0..3 {
            let distance = distances[point];
            self.hash = F::Int::select(distance.less(*first), hashes[point], self.hash);
            (*first, *second) = (distance.min(*first), second.min(distance).max(*first));
        }
    }
}

impl Cellular {
    /// The nearest two of the points that a lattice position sees.
    #[inline(always)]
    pub fn neighbours<const D: usize, F: Real>(&self, at: &[F; 3], seed: F::Int) -> Neighbours<F> {
        apart!(F, {
            let (x, y, z) = (Planes::new(at[0], 0), Planes::new(at[1], 1), Planes::new(at[2], 2));
            // A row runs along the last axis.
            let (last, stray) = (if D == 2 { y } else { z }, F::splat(self.stray));
            let mut found =
                Neighbours { distances: [F::splat(f32::MAX); 2], hash: F::Int::splat(0) };
            for column in 0..3 {
                for row in 0..if D == 2 { 1 } else { 3 } {
                    let key = seed ^ x.keys[column];
                    let key = if D == 2 { key } else { key ^ y.keys[row] };
                    let mut vectors = [[x.offsets[column], y.offsets[row], z.offsets[0]]; 3];
                    let mut hashes = [key; 3];
                    for point in 0..3 {
                        hashes[point] = scramble(key ^ last.keys[point]);
                        let (vector, towards) =
                            (&mut vectors[point], direction::<D, F>(hashes[point]));
                        vector[D - 1] = last.offsets[point];
                        for axis in 0..D {
                            vector[axis] = vector[axis] + towards[axis] * stray;
                        }
                    }
                    found.meet(self.measure_row::<D, F>(vectors), hashes, self.returns);
                }
            }
            found
        })
    }

    /// One branch on the metric serves three points.
    #[inline(always)]
    fn measure_row<const D: usize, F: Real>(&self, vectors: [[F; 3]; 3]) -> [F; 3] {
        #[inline(always)]
        fn each<const D: usize, F: Real>(metric: Metric, [a, b, c]: [[F; 3]; 3]) -> [F; 3] {
            [metric.measure::<D, F>(a), metric.measure::<D, F>(b), metric.measure::<D, F>(c)]
        }
        match self.metric {
            Metric::Euclidean | Metric::Squared => each::<D, F>(Metric::Squared, vectors),
            Metric::Manhattan => each::<D, F>(Metric::Manhattan, vectors),
            Metric::Hybrid => each::<D, F>(Metric::Hybrid, vectors),
        }
    }

    /// A distance of [`Neighbours`] in the metric's own unit.
    #[inline(always)]
    pub fn rooted<F: Real>(&self, distance: F) -> F {
        match self.metric {
            // A root takes no subnormal. One this small is lost beside the 1 that is subtracted.
            Metric::Euclidean => distance.max(F::splat(SMALLEST)).sqrt(),
            Metric::Squared | Metric::Manhattan | Metric::Hybrid => distance,
        }
    }

    /// The second distance, held to its limit. It passes that only beyond 2^24, where rounding puts
    /// lattice planes two cells away.
    #[inline(always)]
    fn second<F: Real>(&self, found: &Neighbours<F>) -> F {
        self.rooted(found.distances[1]).min(F::splat(self.farthest()[1]))
    }

    #[inline(always)]
    pub fn cell_value<F: Real>(hash: F::Int) -> F {
        F::from_wide_int(hash) * F::splat(LEVEL_SCALE)
    }
}

/// [`Cellular`] as an [`Octave`].
#[derive(Clone, Copy)]
pub struct CellularIn<const D: usize>(Cellular);

impl<const D: usize> CellularIn<D> {
    #[inline(always)]
    pub fn new(Cells { metric, returns, jitter }: Cells) -> Self {
        let stray = jitter * if D == 2 { 0.437_015_95 } else { 0.396_143_53 };
        Self(Cellular { metric, returns, dimensions: D, stray })
    }
}

impl<const D: usize> Octave for CellularIn<D> {
    const DIMENSIONS: usize = D;

    #[inline(always)]
    fn at<F: Real>(self, at: [F; 3], seed: F::Int) -> F {
        let Self(cells) = self;
        let (found, half) = (cells.neighbours::<D, F>(&at, seed), F::splat(0.5));
        let first = cells.rooted(found.distances[0]);
        let second = cells.second(&found);
        let measure = match cells.returns {
            Returns::CellValue => return Cellular::cell_value(found.hash),
            Returns::First => first,
            Returns::Second => second,
            Returns::Sum => (second + first) * half,
            Returns::Difference => second - first,
            Returns::Product => second * first * half,
            Returns::Ratio => first.divide(second.max(F::splat(LEAST_DIVISOR))),
        };
        measure - F::splat(1.0)
    }

    fn nature(self) -> Nature {
        Nature::Cellular(self.0)
    }
}
