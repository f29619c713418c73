//! Cellular noise: distances to points that are scattered one to a cell.
//!
//! Each search looks at every cell that can matter, so a result never depends on which kernel or
//! window found it. A distance `d` becomes `2 d / largest - 1`.

mod distance;
mod nearest;
mod points;
mod quantiles;
mod search;
mod window;

use noiseloom_graph::{Keyword, Metric, Noise, Returns};

use super::distribution::Distribution;
use super::{Facts, WithKernel};
use distance::edge_limit;
pub use nearest::Nearest;
pub use points::Tier;
use points::{RADIUS_UNIT, full_radius};
pub use quantiles::QUANTILES;
pub use search::{NearestPoint, Search};
use window::Space;

/// The settings of a cellular kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cells {
    metric: Metric,
    returns: Returns,
    /// How far a point can be from its cell's centre, in [`RADIUS_UNIT`]s.
    radius: u16,
}

/// Limits on `F1` and `F2`, where the squared metric counts as Euclidean. A test derives them.
fn largest_distances(metric: Metric, dimensions: usize) -> [f32; 2] {
    let by_dimensions = match metric {
        Metric::Manhattan => [[1.62, 1.62], [2.19, 2.19]],
        Metric::Chebyshev => [[0.94, 1.44], [0.9, 1.4]],
        _ => [[1.15, 1.44], [1.27, 1.4]],
    };
    by_dimensions[dimensions - 2]
}

impl Cells {
    /// The settings of a valid node.
    pub fn new(noise: &Noise, dimensions: usize) -> Self {
        let radius = (noise.jitter * f64::from(full_radius(dimensions)) + 0.5) as u16;
        Self { metric: noise.metric, returns: noise.returns, radius }
    }

    /// What the kernel gives.
    pub fn returns(self) -> Returns {
        self.returns
    }

    /// Part of a GLSL identifier, which differs for every two settings.
    pub fn identifier(self) -> String {
        format!("{}_{}_{}", self.metric, self.returns, self.radius)
    }

    /// Runs `code` with the fastest kernel for these settings.
    #[inline(always)]
    pub(super) fn dispatch<const D: usize, W: WithKernel>(self, code: W) -> W::Output {
        match (self.metric, self.returns) {
            (Metric::Euclidean | Metric::Squared, Returns::F1) => {
                code.with_nearest(Nearest::<D>::new(self))
            }
            _ => code.with(Search::<D>::new(self)),
        }
    }

    #[inline(always)]
    fn radius(self) -> f32 {
        f32::from(self.radius) * RADIUS_UNIT
    }

    /// The result that becomes 1.
    fn largest(self, dimensions: usize) -> f32 {
        let ([first, second], squared) =
            (largest_distances(self.metric, dimensions), self.metric == Metric::Squared);
        let [first, second, edge] = [first, second, edge_limit(self.metric)]
            .map(|limit| if squared { limit * limit } else { limit });
        match self.returns {
            Returns::F1 => first,
            Returns::F2 | Returns::Difference => second,
            Returns::Sum => 2.0 * first,
            Returns::Product => first * first,
            Returns::Edge => edge,
            _ => 1.0,
        }
    }

    /// No distance changes faster than the sample moves, and the rest is the chain rule.
    fn slope(self, dimensions: usize) -> Option<f32> {
        let ([first, second], squared) =
            (largest_distances(self.metric, dimensions), self.metric == Metric::Squared);
        let slope = match (self.returns, squared) {
            (Returns::F1 | Returns::F2 | Returns::Edge, false) => 1.0,
            (Returns::Sum | Returns::Difference, false) => 2.0,
            (Returns::Product, false) | (Returns::F1, true) => 2.0 * first,
            (Returns::F2, true) => 2.0 * second,
            (Returns::Edge, true) => 2.0 * edge_limit(self.metric),
            (Returns::Sum | Returns::Difference, true) => 4.0 * first,
            (Returns::Product, true) => 4.0 * first * first * first,
            // Cell values jump, and between two close points the ratio all but does.
            _ => return None,
        };
        let stretch = Space { metric: self.metric, dimensions }.stretch() as f32;
        Some(slope * stretch * 2.0001 / self.largest(dimensions))
    }

    fn facts(self, dimensions: usize) -> Facts {
        let jitter = f64::from(self.radius) / f64::from(full_radius(dimensions));
        let space = (dimensions - 2) * Metric::ALL.len() + self.metric as usize;
        let by_jitter = &QUANTILES[space * Returns::ALL.len() + self.returns as usize];
        let distribution = Distribution::Quantiles { by_jitter, jitter };
        Facts { skew: 0.0, slope: self.slope(dimensions), distribution }
    }
}
