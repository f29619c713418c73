//! Bounds on cellular noise.
//!
//! The distance to a point changes no faster than its metric allows, and so does the least or second
//! least of a fixed set of them. But the set that a position sees changes halfway between lattice
//! planes. Every point that it does not see is beyond a *horizon*, so distances below that are those
//! to all points, and have no jumps.

use super::cell::nearest_index;
use super::cellular::{Cellular, LEAST_DIVISOR, Metric, Returns};
use crate::interval::Interval;
use crate::lanes::Real;

/// Covers the relative error of a distance, and of a direction's length: a few roundings each.
const SLACK: f32 = 1e-5;

/// Within a larger radius, in cells, nothing is known. Holding it here keeps products finite.
const LARGEST_RADIUS: f32 = 8.0;

impl Cellular {
    /// The Manhattan length of a unit vector is at most this.
    #[inline(always)]
    fn root_of_dimensions(&self) -> f32 {
        (self.dimensions as f32).sqrt()
    }

    /// The distance of a vector with these Euclidean and Manhattan lengths.
    #[inline(always)]
    fn of_lengths(&self, straight: f32, manhattan: f32) -> f32 {
        match self.metric {
            Metric::Euclidean => straight,
            Metric::Squared => straight * straight,
            Metric::Manhattan => manhattan,
            Metric::Hybrid => manhattan + straight * straight,
        }
    }

    /// Limits on both distances. The nearest lattice point is farthest from the middle of a cell.
    /// The second is at most 1 away, or in the Manhattan metric as far as that middle.
    #[inline(always)]
    pub(super) fn farthest(&self) -> [f32; 2] {
        let (stray, root) = (self.stray.abs(), self.root_of_dimensions());
        let manhattan = self.dimensions as f32 / 2.0 + stray * root;
        let first = self.of_lengths(root / 2.0 + stray, manhattan);
        [first * (1.0 + SLACK), self.of_lengths(1.0 + stray, manhattan) * (1.0 + SLACK)]
    }

    /// No point is nearer whose lattice point is this many cells away along some axis.
    #[inline(always)]
    fn nearest_beyond(&self, cells: f32) -> f32 {
        let length = (cells - self.stray.abs() - SLACK).max(0.0);
        self.of_lengths(length, length) * (1.0 - SLACK)
    }

    /// How fast a distance of at most this can change, within `radius`.
    #[inline(always)]
    fn rate<F: Real>(&self, distance: F, radius: F) -> F {
        let manhattan = F::splat(self.root_of_dimensions());
        let straight = distance.max(F::splat(SLACK * SLACK)).sqrt();
        match self.metric {
            Metric::Euclidean => F::splat(1.0),
            Metric::Squared => straight + straight + radius,
            Metric::Manhattan => manhattan,
            Metric::Hybrid => manhattan + straight + straight + radius,
        }
    }

    /// Bounds on the noise, from bounds on both distances. They round as the value does.
    #[inline(always)]
    fn returned<F: Real>(&self, [first, second]: [Interval<F>; 2]) -> Interval<F> {
        let (zero, half, one) = (F::splat(0.0), F::splat(0.5), F::splat(1.0));
        let least = F::splat(LEAST_DIVISOR);
        let [low, high] = match self.returns {
            Returns::CellValue => [zero, one + one],
            Returns::First => [first.low, first.high],
            Returns::Second => [second.low, second.high],
            Returns::Sum => [(second.low + first.low) * half, (second.high + first.high) * half],
            Returns::Difference => [(second.low - first.high).max(zero), second.high - first.low],
            Returns::Product => [second.low * first.low * half, second.high * first.high * half],
            Returns::Ratio => [
                first.low.divide(second.high.max(least)),
                first.high.divide(second.low.max(least)).min(one),
            ],
        };
        Interval { low: low - one, high: high - one }
    }

    /// Bounds on the noise anywhere.
    pub(super) fn range(&self) -> Interval<f32> {
        self.returned(self.farthest().map(|high| Interval { low: 0.0, high }))
    }

    /// A limit on the slope away from jumps.
    pub(super) fn slope(&self) -> f32 {
        let [first, second] = self.farthest();
        let [a, b] = [first, second].map(|distance| self.rate(distance, 0.0));
        match self.returns {
            Returns::CellValue => 0.0,
            Returns::First => a,
            Returns::Second => b,
            Returns::Sum => (a + b) / 2.0,
            Returns::Difference => a + b,
            Returns::Product => (a * second + b * first) / 2.0,
            // Only one lattice point is within half a cell along every axis.
            Returns::Ratio => (a + b) / self.nearest_beyond(0.5).max(LEAST_DIVISOR),
        }
    }

    /// Bounds on the noise within `radius` of a lattice position.
    #[inline(always)]
    pub(super) fn around<F: Real>(&self, centre: [F; 3], seed: F::Int, radius: F) -> Interval<F> {
        let found = match self.dimensions {
            2 => self.neighbours::<2, F>(&centre, seed),
            _ => self.neighbours::<3, F>(&centre, seed),
        };
        let rounding = SLACK * (1.0 + self.stray.abs());
        let radius = radius.min(F::splat(LARGEST_RADIUS)) + F::splat(rounding);
        let mut off_plane = F::splat(0.0);
        for &coordinate in &centre[..self.dimensions] {
            off_plane = off_plane.max((coordinate - F::from_int(nearest_index(coordinate))).abs());
        }
        let sees_the_same = (off_plane + radius).less(F::splat(0.5));
        let horizon =
            F::select(sees_the_same, F::splat(f32::MAX), F::splat(self.nearest_beyond(1.5)));

        let (farthest, mut distances) = (self.farthest(), [Interval::point(radius); 2]);
        for rank in 0..2 {
            let limit = F::splat(farthest[rank]);
            let distance = self.rooted(found.distances[rank]).min(limit);
            let change = radius * self.rate(distance, radius) + distance * F::splat(SLACK);
            let high = distance + change;
            distances[rank] = Interval {
                low: (distance.min(horizon) - change).max(F::splat(0.0)),
                high: F::select(high.less(horizon), high.min(limit), limit),
            };
        }
        let bounds = self.returned(distances);
        if self.returns != Returns::CellValue {
            return bounds;
        }
        let keeps_its_cell = distances[0].high.less(distances[1].low);
        Interval::choose(keeps_its_cell, Interval::point(Self::cell_value(found.hash)), bounds)
    }
}
