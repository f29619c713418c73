//! Which cells a search must look at.
//!
//! A point is within `stray` of its cell's centre. So the nearest and the second nearest point are
//! at most `stray` farther than the nearest and the second nearest centre, and a cell whose centre
//! is more than `2 * stray` farther than those cannot take their place.
//!
//! The point behind an edge at distance `e` is at most `F1 + 2e` away. And `F1 + e` is never above
//! the largest `F1`, since it is the `F1` of the place `e` farther from the sample's own point.
//!
//! Here a sample is its offset from its cell's centre, mirrored into `[0, 1/2]` along each axis.

use std::array;
use std::sync::OnceLock;

use noiseloom_graph::Metric;

use super::distance::edge_limit;
use super::points::{RADIUS_UNIT, STEPS, full_radius};

/// Cells, each by its rank along every axis.
pub type Window = &'static [[u8; 3]];

/// What a search must find.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    Nearest,
    SecondNearest,
    Edge,
}

type Vector = [f64; 3];

/// The lattice in one metric. The squared metric has the cells of the Euclidean one.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub metric: Metric,
    pub dimensions: usize,
}

impl Space {
    /// The cells that can matter, at any jitter.
    pub fn window(self, goal: Goal) -> Window {
        type ByGoal = [OnceLock<Vec<[u8; 3]>>; 3];
        static WINDOWS: [[ByGoal; 2]; 4] =
            [const { [const { [const { OnceLock::new() }; 3] }; 2] }; 4];
        WINDOWS[self.metric as usize][self.dimensions - 2][goal as usize].get_or_init(|| {
            // The corners find every such cell, as the tests prove.
            let matters = |ranks: &[u8; 3]| {
                let cell = ranks.map(|rank| STEPS[usize::from(rank)].into());
                self.corners().any(|at| self.excess(goal, cell, at) <= 0.0)
            };
            self.tuples(STEPS.len() as u8).filter(matters).collect()
        })
    }

    /// Every choice of a number below `count` for each axis.
    fn tuples(self, count: u8) -> impl Iterator<Item = [u8; 3]> {
        let tiers = 0..if self.dimensions == 2 { 1 } else { count };
        tiers.flat_map(move |z| (0..count).flat_map(move |y| (0..count).map(move |x| [x, y, z])))
    }

    fn corners(self) -> impl Iterator<Item = Vector> {
        self.tuples(2).map(|corner| corner.map(|side| f64::from(side) / 2.0))
    }

    fn length(self, vector: Vector) -> f64 {
        let parts = vector[..self.dimensions].iter().map(|part| part.abs());
        match self.metric {
            Metric::Manhattan => parts.sum(),
            Metric::Chebyshev => parts.fold(0.0, f64::max),
            _ => parts.map(|part| part * part).sum::<f64>().sqrt(),
        }
    }

    /// The greatest length of a vector whose Euclidean length is 1.
    pub fn stretch(self) -> f64 {
        if self.metric == Metric::Manhattan { (self.dimensions as f64).sqrt() } else { 1.0 }
    }

    fn stray(self) -> f64 {
        f64::from(f32::from(full_radius(self.dimensions)) * RADIUS_UNIT) * self.stretch()
    }

    /// Limits on `F1` and `F2`.
    fn farthest(self, at: Vector) -> [f64; 2] {
        let across = |axis| self.length(array::from_fn(|it| at[it] - f64::from(it == axis)));
        let second = (0..self.dimensions).map(across).fold(f64::MAX, f64::min);
        [self.length(at) + self.stray(), second + self.stray()]
    }

    /// How much too far away the cell is to matter.
    fn excess(self, goal: Goal, cell: Vector, at: Vector) -> f64 {
        let ([first, second], edge) = (self.farthest(at), f64::from(edge_limit(self.metric)));
        let needed = match goal {
            Goal::Nearest => first,
            Goal::SecondNearest => second,
            Goal::Edge => (first + edge).min(self.farthest([0.5; 3])[0]) + edge,
        };
        self.length(array::from_fn(|axis| cell[axis] - at[axis])) - self.stray() - needed
    }
}

#[cfg(test)]
mod tests {
    use std::num::Wrapping;

    use super::*;
    use crate::cellular::largest_distances;
    use crate::cellular::nearest::visit_contenders;
    use crate::cellular::points::Tier;
    use crate::lattice::LatticeCoordinate;

    fn spaces() -> impl Iterator<Item = Space> {
        let metrics = [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev].into_iter();
        metrics.flat_map(|metric| [2, 3].map(|dimensions| Space { metric, dimensions }))
    }

    /// Cells up to four steps away. One farther out is farther from every sample.
    fn cells(space: Space) -> impl Iterator<Item = Vector> {
        let steps = move |tuple: [u8; 3], axis: usize| {
            if axis < space.dimensions { f64::from(tuple[axis]) - 4.0 } else { 0.0 }
        };
        space.tuples(9).map(move |tuple| array::from_fn(|axis| steps(tuple, axis)))
    }

    /// Proves by branch and bound that the cell is too far from every sample, or from those whose
    /// offsets ascend. The excess changes at most twice as fast as the sample moves.
    fn prove_too_far(space: Space, goal: Goal, cell: Vector, only_ascending: bool) {
        let mut boxes = vec![([0.25; 3], 0.25)];
        while let Some((at, half)) = boxes.pop() {
            if only_ascending && !at[..space.dimensions].is_sorted() {
                continue;
            }
            // The margin is for the kernel's rounding.
            let excess = space.excess(goal, cell, at) - 1e-5;
            assert!(excess > 0.0, "{cell:?} matters at {at:?} for {goal:?} in {space:?}");
            if excess <= 2.0 * space.length([half; 3]) {
                let part = |corner: Vector| {
                    (
                        array::from_fn(|axis| at[axis] + (2.0 * corner[axis] - 0.5) * half),
                        half / 2.0,
                    )
                };
                boxes.extend(space.corners().map(part));
            }
        }
    }

    #[test]
    fn no_cell_outside_a_window_can_matter() {
        for space in spaces() {
            for goal in [Goal::Nearest, Goal::SecondNearest, Goal::Edge] {
                let steps = |ranks: &[u8; 3]| ranks.map(|it| f64::from(STEPS[usize::from(it)]));
                let window: Vec<Vector> = space.window(goal).iter().map(steps).collect();
                for cell in cells(space).filter(|cell| !window.contains(cell)) {
                    prove_too_far(space, goal, cell, false);
                }
            }
        }
    }

    /// The contenders of a sample, mirrored, with the axes in the order of its offsets.
    fn contenders<const D: usize>(offsets: Vector) -> Vec<Vector> {
        let cell = array::from_fn(|axis| {
            let offset = 0.5 + offsets[axis] as f32;
            LatticeCoordinate { cell: Wrapping(0), offset }.locate(axis)
        });
        let mut axes = [0, 1, 2];
        axes[..D].sort_by(|&a, &b| offsets[a].abs().total_cmp(&offsets[b].abs()));
        let mut found = Vec::new();
        visit_contenders::<f32, D>(&cell, &mut |tiers: [Tier<f32>; 3]| {
            let steps = |axis: usize| f64::from(tiers[axis].offset) + offsets[axis];
            let mirrored = |axis: usize| steps(axis).round() * offsets[axis].signum();
            found.push(axes.map(|axis| if axis < D { mirrored(axis) } else { 0.0 }));
        });
        found.sort_by(|a, b| a.partial_cmp(b).unwrap());
        found
    }

    fn assert_contenders<const D: usize>(count: usize) {
        let space = Space { metric: Metric::Euclidean, dimensions: D };
        let window = contenders::<D>([0.1, 0.2, 0.3]);
        assert_eq!(window.len(), count);
        for cell in cells(space).filter(|cell| !window.contains(cell)) {
            prove_too_far(space, Goal::Nearest, cell, true);
        }
        // Every order of the axes, every tie and every mirror image gives the same cells.
        for tuple in space.tuples(6) {
            let offsets =
                tuple.map(|index| [0.125, 0.25, 0.375, -0.125, -0.25, -0.375][index as usize]);
            assert_eq!(contenders::<D>(offsets), window, "{offsets:?}");
        }
    }

    #[test]
    fn only_a_contender_can_be_nearest() {
        assert_contenders::<2>(6);
        assert_contenders::<3>(14);
    }

    /// Each of these is convex where the offsets keep their order, so it peaks at a corner.
    #[test]
    fn the_largest_distances_hold_and_are_tight() {
        for space in spaces() {
            let limits = largest_distances(space.metric, space.dimensions).map(f64::from);
            let peak = |of: fn([f64; 2]) -> f64| {
                space.corners().map(|at| of(space.farthest(at))).fold(0.0, f64::max)
            };
            for (peak, limit) in [
                (peak(|[first, _]| first), limits[0]),
                (peak(|[_, second]| second), limits[1]),
                (peak(|[first, second]| (first + second) / 2.0), limits[0]),
            ] {
                assert!((1e-4..0.01).contains(&(limit - peak)), "{space:?}: {peak} and {limit}");
            }
            if space.metric == Metric::Euclidean {
                assert!(peak(|[first, second]| first.hypot(second) / 2f64.sqrt()) < limits[0]);
            }
        }
    }
}
