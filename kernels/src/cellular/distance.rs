//! Distances to points and to the edges between them.

use noiseloom_graph::Metric;

use crate::lanes::Real;

/// A vector's length. For the Euclidean metric too it is squared, which keeps the order.
#[inline(always)]
pub fn measure<F: Real, const D: usize>(metric: Metric, vector: &[F; 3]) -> F {
    let [x, y, z] = *vector;
    match metric {
        Metric::Manhattan if D == 2 => x.abs() + y.abs(),
        Metric::Manhattan => x.abs() + y.abs() + z.abs(),
        Metric::Chebyshev if D == 2 => x.abs().max(y.abs()),
        Metric::Chebyshev => x.abs().max(y.abs()).max(z.abs()),
        _ if D == 2 => x * x + y * y,
        // As in separable noise, y comes last, so that a column of a grid can keep the rest.
        _ => x * x + z * z + y * y,
    }
}

/// The distance that a result of [`measure`] stands for.
#[inline(always)]
pub fn finish<F: Real>(metric: Metric, measured: F) -> F {
    if metric == Metric::Euclidean { measured.sqrt() } else { measured }
}

/// The distance to an edge is cut off here, which bounds the search for it. Hardly a cell is so wide.
#[inline(always)]
pub fn edge_limit(metric: Metric) -> f32 {
    if metric == Metric::Manhattan { 0.8 } else { 0.7 }
}

/// The distance from a sample to the nearest place where its own point has a rival.
pub struct Edge<F> {
    metric: Metric,
    /// From the sample to its own point.
    own: [F; 3],
    /// Twice the distance so far, as [`measure`] would give it. It is a fraction, so that one
    /// division serves all the points.
    numerator: F,
    denominator: F,
}

impl<F: Real> Edge<F> {
    #[inline(always)]
    pub fn new(metric: Metric, own: [F; 3]) -> Self {
        let numerator = F::splat(measure::<f32, 2>(metric, &[2.0 * edge_limit(metric), 0.0, 0.0]));
        Self { metric, own, numerator, denominator: F::splat(1.0) }
    }

    /// Takes in the point at `other`, which may be the sample's own.
    #[inline(always)]
    pub fn meet<const D: usize>(&mut self, other: &[F; 3]) {
        let (metric, own) = (self.metric, &self.own);
        let apart = [other[0] - own[0], other[1] - own[1], other[2] - own[2]];
        let separation = measure::<F, D>(metric, &apart);
        let lead = measure::<F, D>(metric, other) - measure::<F, D>(metric, own);
        let twice = match metric {
            Metric::Manhattan => {
                let idle = manhattan_idle::<F, D>(own, &apart, separation);
                lead + idle + idle
            }
            Metric::Chebyshev => twice_chebyshev::<F, D>(own, other, &apart),
            _ => {
                // The bisector is `lead / (2 |apart|)` away. The sample's own point gives 0 < 0.
                let numerator = lead * lead;
                let nearer = (numerator * self.denominator).less(self.numerator * separation);
                self.numerator = F::select(nearer, numerator, self.numerator);
                self.denominator = F::select(nearer, separation, self.denominator);
                return;
            }
        };
        let is_rival = F::splat(0.0).less(separation);
        self.numerator = F::select(is_rival, twice.min(self.numerator), self.numerator);
    }

    /// The result, as [`measure`] would give it.
    #[inline(always)]
    pub fn measured(&self) -> F {
        match self.metric {
            Metric::Manhattan | Metric::Chebyshev => self.numerator * F::splat(0.5),
            _ => self.numerator.divide(self.denominator) * F::splat(0.25),
        }
    }
}

/// How far along an axis the sample must go, towards the rival, to draw level with its own point.
/// If the points are level with each other, either way will do.
#[inline(always)]
fn ahead<F: Real>(own: F, apart: F) -> F {
    let zero = F::splat(0.0);
    F::select(zero.less(apart), own, F::select(apart.less(zero), -own, -own.abs()))
}

/// A step along an axis shortens the lead by twice its length, but only between the two points.
/// This is the least travel that it takes to get between them on enough axes, which are those that
/// make up half of the separation.
#[inline(always)]
fn manhattan_idle<F: Real, const D: usize>(own: &[F; 3], apart: &[F; 3], separation: F) -> F {
    let (zero, half) = (F::splat(0.0), separation * F::splat(0.5));
    let mut idle = [zero; 3];
    for axis in 0..D {
        idle[axis] = ahead(own[axis], apart[axis]).max(zero);
    }
    let all = idle[0] + idle[1] + idle[2];
    let mut least = all;
    for axis in 0..D {
        let share = apart[axis].abs();
        least = F::select(half.less_or_equal(share), least.min(idle[axis]), least);
        if D == 3 {
            least = F::select(share.less_or_equal(half), least.min(all - idle[axis]), least);
        }
    }
    least
}

/// The rival is level once the sample is as far from its own point along one axis as from the
/// rival along every axis. A step moves along all the axes at once.
#[inline(always)]
fn twice_chebyshev<F: Real, const D: usize>(own: &[F; 3], other: &[F; 3], apart: &[F; 3]) -> F {
    let mut least = F::splat(f32::MAX);
    for axis in 0..D {
        let ahead = ahead(own[axis], apart[axis]);
        let mut to_rival = ahead + apart[axis].abs();
        for step in 1..D {
            to_rival = to_rival.max(other[(axis + step) % D].abs());
        }
        least = least.min(ahead + to_rival);
    }
    least.max(F::splat(0.0))
}
