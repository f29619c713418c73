//! The settings that only cellular noise has.

use crate::keywords;

pub(crate) const DEFAULT_JITTER: f64 = 1.0;

keywords! {
    /// How [cellular noise](crate::Basis::Cellular) measures distance.
    #[non_exhaustive]
    pub enum Metric {
        /// The straight line.
        Euclidean = "euclidean" | "l2",
        /// The square of the straight line.
        Squared = "squared" | "euclidean_squared" | "squared_euclidean" | "euclidean_sq",
        /// The sum of the distances along the axes.
        Manhattan = "manhattan" | "taxicab" | "l1",
        /// The largest of the distances along the axes.
        Chebyshev = "chebyshev" | "chebychev" | "max_axis",
    }
}

keywords! {
    /// What [cellular noise](crate::Basis::Cellular) gives. Any result `d` but the cell's value
    /// becomes `2 d / largest - 1`, and the manual lists `largest` for each metric.
    #[non_exhaustive]
    pub enum Returns {
        /// The distance to the nearest point.
        F1 = "f1" | "distance",
        /// The distance to the second nearest point.
        F2 = "f2" | "distance2",
        /// `F1 + F2`.
        Sum = "sum" | "f1+f2" | "f2+f1" | "distance2_add",
        /// `F2 - F1`.
        Difference = "difference" | "f2-f1" | "f2_minus_f1" | "distance2_sub",
        /// `F1 * F2`.
        Product = "product" | "f1*f2" | "f2*f1" | "distance2_mul",
        /// `F1 / F2`.
        Ratio = "ratio" | "f1/f2" | "distance2_div",
        /// A random value that is the same all over the nearest point's cell.
        CellValue = "cell_value" | "value" | "cell" | "cell_id",
        /// The distance to the nearest edge of the cell, up to 0.7 cells, or 0.8 in the Manhattan metric.
        Edge = "edge" | "edge_distance" | "distance_to_edge",
    }
}
