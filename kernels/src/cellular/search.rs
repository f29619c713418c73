//! Every metric and every return, by loops over a window of cells.

use noiseloom_graph::Returns;

use super::Cells;
use super::distance::{Edge, finish, measure};
use super::points::{Point, STEPS, Tier};
use super::window::{Goal, Space, Window};
use crate::lanes::{Int, Real};
use crate::lattice::Span;
use crate::{Facts, Kernel};

/// The kernel of any cellular noise.
#[derive(Clone, Copy)]
pub struct Search<const D: usize> {
    cells: Cells,
    factor: f32,
    /// Holds the nearest point.
    inner: Window,
    /// Holds all that the return depends on.
    outer: Window,
}

/// The nearest point to a sample.
#[derive(Clone, Copy)]
pub struct NearestPoint<F: Real> {
    /// From the sample's cell to the point's, at most 2 along an axis. 2D leaves the last at 0.
    pub steps: [F::Int; 3],
    /// From the low corner of the point's cell to the point, each a multiple of 2^-21 between 0
    /// and 1. The bits depend on that cell alone. 2D leaves the last at 0.
    pub offset: [F; 3],
}

/// Each axis's tiers, by rank.
type Tiers<F, const D: usize> = [[Tier<F>; STEPS.len()]; D];

impl<const D: usize> Search<D> {
    /// Looks up what the samples share, so it belongs outside their loop.
    pub fn new(cells: Cells) -> Self {
        let space = Space { metric: cells.metric, dimensions: D };
        let outer = space.window(match cells.returns {
            Returns::F1 | Returns::CellValue => Goal::Nearest,
            Returns::Edge => Goal::Edge,
            _ => Goal::SecondNearest,
        });
        let (inner, factor) = (space.window(Goal::Nearest), 2.0 / cells.largest(D));
        Self { cells, factor, inner, outer }
    }

    /// The point whose cell value the sample has, whatever this kernel returns.
    #[inline(always)]
    pub fn nearest_point<F: Real>(self, cell: &[Span<F>; 3]) -> NearestPoint<F> {
        let tiers = Self::tiers(cell);
        let vector = self.nearest(&tiers).vector;
        let mut point = NearestPoint { steps: [F::Int::splat(0); 3], offset: [F::splat(0.0); 3] };
        for axis in 0..D {
            // Nothing rounds, so the sample's place cancels.
            let place = vector[axis] - tiers[axis][0].offset + F::splat(0.5);
            let (steps, floor) = place.floor_to_int();
            (point.steps[axis], point.offset[axis]) = (steps, place - floor);
        }
        point
    }

    #[inline(always)]
    fn tiers<F: Real>(cell: &[Span<F>; 3]) -> Tiers<F, D> {
        let mut tiers = [[Tier::own(&cell[0]); STEPS.len()]; D];
        for rank in 0..STEPS.len() {
            for axis in 0..D {
                tiers[axis][rank] = Tier::ranked(&cell[axis], rank);
            }
        }
        tiers
    }

    #[inline(always)]
    fn point<F: Real>(self, tiers: &Tiers<F, D>, &[x, y, z]: &[u8; 3]) -> Point<F> {
        let tiers = [tiers[0][x as usize], tiers[1][y as usize], tiers[D - 1][z as usize]];
        Point::new::<D>(tiers, self.cells.radius())
    }

    /// The lower hash wins a tie. In some metrics a tie covers an area, over which the order of
    /// the search changes.
    #[inline(always)]
    fn nearest<F: Real>(self, tiers: &Tiers<F, D>) -> Point<F> {
        let mut best = Point { hash: F::Int::splat(0), vector: [F::splat(0.0); 3] };
        let mut least = F::splat(f32::MAX);
        for ranks in self.inner {
            let point = self.point(tiers, ranks);
            let measured = measure::<F, D>(self.cells.metric, &point.vector);
            let wins = measured.less(least) | measured.equal(least) & point.hash.less(best.hash);
            least = least.min(measured);
            best.hash = F::Int::select(wins, point.hash, best.hash);
            for axis in 0..D {
                best.vector[axis] = F::select(wins, point.vector[axis], best.vector[axis]);
            }
        }
        best
    }

    #[inline(always)]
    fn edge<F: Real>(self, tiers: &Tiers<F, D>, own: &Point<F>) -> F {
        let mut edge = Edge::new(self.cells.metric, own.vector);
        for ranks in self.outer {
            edge.meet::<D>(&self.point(tiers, ranks).vector);
        }
        finish(self.cells.metric, edge.measured())
    }

    #[inline(always)]
    fn of_two_nearest<F: Real>(self, tiers: &Tiers<F, D>) -> F {
        let Cells { metric, returns, .. } = self.cells;
        let (mut first, mut second) = (F::splat(f32::MAX), F::splat(f32::MAX));
        for ranks in self.outer {
            let measured = measure::<F, D>(metric, &self.point(tiers, ranks).vector);
            (first, second) = (first.min(measured), second.min(first.max(measured)));
        }
        let (first, second) = (finish(metric, first), finish(metric, second));
        match returns {
            Returns::F2 => second,
            Returns::Sum => first + second,
            Returns::Difference => second - first,
            Returns::Product => first * second,
            // No two points meet, so the second distance is never 0.
            Returns::Ratio => first.divide(second),
            _ => first,
        }
    }
}

impl<const D: usize> Kernel for Search<D> {
    const DIMENSIONS: usize = D;

    fn facts(self) -> Facts {
        self.cells.facts(D)
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, cell: &[Span<F>; 3], scale: F) -> F {
        let tiers = Self::tiers(cell);
        let result = match self.cells.returns {
            returns @ (Returns::CellValue | Returns::Edge) => {
                let own = self.nearest(&tiers);
                if returns == Returns::CellValue {
                    return own.value() * scale;
                }
                self.edge(&tiers, &own)
            }
            _ => self.of_two_nearest(&tiers),
        };
        // An edge at its limit can round to just above it.
        (result * (scale * F::splat(self.factor)) - scale).min(scale)
    }
}
