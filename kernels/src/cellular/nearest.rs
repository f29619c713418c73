//! The Euclidean or squared distance to the nearest point, from the fewest cells.

use noiseloom_graph::Metric;

use super::Cells;
use super::distance::measure;
use super::points::{Point, Tier};
use crate::lanes::{Mask, Real};
use crate::lattice::Span;
use crate::{Facts, Kernel};

/// Takes cells, each as the tiers that meet in it. A closure might not be inlined.
pub trait Visitor<F: Real> {
    fn visit(&mut self, tiers: [Tier<F>; 3]);
}

#[cfg(test)]
impl<T: FnMut([Tier<f32>; 3])> Visitor<f32> for T {
    fn visit(&mut self, tiers: [Tier<f32>; 3]) {
        self(tiers);
    }
}

/// The sample's own tier, the one across its nearer side and the one behind it.
#[inline(always)]
fn tiers<F: Real>(span: &Span<F>) -> [Tier<F>; 3] {
    [Tier::own(span), Tier::ranked(span, 1), Tier::ranked(span, 2)]
}

/// Visits the 6 or 14 cells whose points can be nearest. They are those around the nearest corner,
/// and some of those behind the sample on the axes along which it is most central.
#[inline(always)]
pub fn visit_contenders<F: Real, const D: usize>(
    cell: &[Span<F>; 3],
    visitor: &mut impl Visitor<F>,
) {
    let ([x0, x1, x2], [y0, y1, y2]) = (tiers(&cell[0]), tiers(&cell[1]));
    let [z0, z1, z2] = tiers(&cell[2]);
    let (a, b, c) = (x0.offset.abs(), y0.offset.abs(), z0.offset.abs());
    let (xy, xz, yz) = (a.less_or_equal(b), a.less_or_equal(c), b.less_or_equal(c));

    visitor.visit([x0, y0, z0]);
    visitor.visit([x1, y0, z0]);
    visitor.visit([x0, y1, z0]);
    visitor.visit([x1, y1, z0]);
    if D == 2 {
        visitor.visit([Tier::select(xy, x2, x0), Tier::select(xy, y0, y2), z0]);
        visitor.visit([Tier::select(xy, x2, x1), Tier::select(xy, y1, y2), z0]);
        return;
    }
    visitor.visit([x0, y0, z1]);
    visitor.visit([x1, y0, z1]);
    visitor.visit([x0, y1, z1]);
    visitor.visit([x1, y1, z1]);

    // Behind on the most central axis, and on either side along the other two.
    let most = [xy & xz, !xy & yz, !(xz | yz)];
    let x = [Tier::select(most[0], x2, x0), Tier::select(most[0], x2, x1)];
    let y = [Tier::select(most[1], y2, y0), Tier::select(most[1], y2, y1)];
    let z = [Tier::select(most[2], z2, z0), Tier::select(most[2], z2, z1)];
    visitor.visit([x[0], y[0], z[0]]);
    visitor.visit([x[1], y[1], z[1]]);
    visitor.visit([x[0], Tier::select(most[0], y0, y[1]), z[1]]);
    visitor.visit([x[1], Tier::select(most[0], y1, y[0]), z[0]]);

    // Behind on the middle axis, and on either side along the least central.
    let least = [!(xy | xz), xy & !yz, xz & yz];
    let x = Tier::select(most[0] | least[0], x0, x2);
    let y = Tier::select(most[1] | least[1], y0, y2);
    let z = Tier::select(most[2] | least[2], z0, z2);
    visitor.visit([x, y, z]);
    visitor.visit([
        Tier::select(least[0], x1, x),
        Tier::select(least[1], y1, y),
        Tier::select(least[2], z1, z),
    ]);
}

struct Least<F, const D: usize> {
    radius: f32,
    squared: Option<F>,
    /// To the nearest point. Only derivatives read it, and otherwise it costs nothing.
    vector: [F; 3],
}

impl<F: Real, const D: usize> Visitor<F> for Least<F, D> {
    #[inline(always)]
    fn visit(&mut self, tiers: [Tier<F>; 3]) {
        let vector = Point::new::<D>(tiers, self.radius).vector;
        let squared = measure::<F, D>(Metric::Squared, &vector);
        for axis in 0..D {
            self.vector[axis] = match self.squared {
                Some(least) => F::select(least.less(squared), self.vector[axis], vector[axis]),
                None => vector[axis],
            };
        }
        self.squared = Some(self.squared.unwrap_or(F::splat(f32::MAX)).min(squared));
    }
}

/// The kernel of `F1` in the Euclidean and the squared metric.
#[derive(Clone, Copy)]
pub struct Nearest<const D: usize> {
    cells: Cells,
    factor: f32,
}

impl<const D: usize> Nearest<D> {
    pub(super) fn new(cells: Cells) -> Self {
        Self { cells, factor: 2.0 / cells.largest(D) }
    }

    /// What a column of samples can keep of a cell's point: the squares across the column, and how
    /// far the point is above the centre of its tier.
    #[inline(always)]
    pub fn along_column<F: Real>(self, x: Tier<F>, y_key: F::Int, z: Tier<F>) -> [F; 2] {
        let y = Tier { key: y_key, offset: F::splat(0.0) };
        let [x, y, z] = Point::new::<D>([x, y, z], self.cells.radius()).vector;
        [if D == 2 { x * x } else { x * x + z * z }, y]
    }

    /// The squared distance of such a point from the row whose tier is at `offset`.
    #[inline(always)]
    pub fn on_row<F: Real>([across, above]: [F; 2], offset: F) -> F {
        let along = above + offset;
        across + along * along
    }

    /// The result, from the least squared distance.
    #[inline(always)]
    pub fn finish<F: Real>(self, squared: F, scale: F) -> F {
        // A branch here would pull the arithmetic of every cell down to it, and out of the registers.
        let is_squared = F::Mask::splat(self.cells.metric == Metric::Squared);
        F::select(is_squared, squared, squared.sqrt()) * (scale * F::splat(self.factor)) - scale
    }
}

impl<const D: usize> Kernel for Nearest<D> {
    const DIMENSIONS: usize = D;
    const IS_SMALL: bool = D == 2;
    const IS_COMMON: bool = true;

    fn facts(self) -> Facts {
        self.cells.facts(D)
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, cell: &[Span<F>; 3], scale: F) -> F {
        let mut least = Least::<F, D> {
            radius: self.cells.radius(),
            squared: None,
            vector: [F::splat(0.0); 3],
        };
        visit_contenders::<F, D>(cell, &mut least);
        let again = measure::<F, D>(Metric::Squared, &least.vector);
        self.finish(least.squared.unwrap_or(again).with_slopes_of(again), scale)
    }
}
