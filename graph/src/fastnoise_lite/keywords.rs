//! The keywords that only FastNoiseLite's noise has.

use crate::keywords;

keywords! {
    /// How the cellular noise of [`FastNoiseLite`](crate::FastNoiseLite) measures distance.
    #[non_exhaustive]
    pub enum LiteMetric {
        /// The straight line.
        Euclidean = "euclidean",
        /// The square of the straight line.
        Squared = "squared" | "euclidean_squared" | "euclidean_sq",
        /// The sum of the distances along the axes.
        Manhattan = "manhattan",
        /// The Manhattan distance plus the square of the straight line.
        Hybrid = "hybrid",
    }
}

keywords! {
    /// The domain warp of [`FastNoiseLite`](crate::FastNoiseLite).
    #[non_exhaustive]
    pub enum LiteWarp {
        /// The position does not move.
        None = "none",
        /// Each bump of OpenSimplex2 noise pushes in a direction of its own.
        OpenSimplex2 = "open_simplex2" | "simplex",
        /// Each point of the OpenSimplex2 lattice pushes its whole surroundings one way.
        OpenSimplex2Reduced = "open_simplex2_reduced" | "simplex_reduced",
        /// Random directions, blended across a square or cubic lattice.
        BasicGrid = "basic_grid",
    }
}

keywords! {
    /// How the octaves of a [`LiteWarp`] combine.
    #[non_exhaustive]
    pub enum LiteWarpFractal {
        /// Only the first octave moves the position.
        None = "none",
        /// Each octave reads where those before it have moved to.
        Progressive = "progressive" | "domain_warp_progressive",
        /// Each octave reads the position before the warp.
        Independent = "independent" | "domain_warp_independent",
    }
}
