//! What can be wrong with a map of a sphere.

use noiseloom_graph::limits::MAX_REGION_SAMPLES;

/// Why a [`SphereRegion`](crate::SphereRegion) cannot be sampled.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProjectionError {
    /// The radius is too small, too large or NaN.
    #[error("a radius must be from 2^-10 to 2^30, not {0:?}")]
    Radius(f64),
    /// An equirectangular map has no columns or no rows.
    #[error("an equirectangular map must have at least one column and one row")]
    EmptyMap,
    /// A tile has too few or too many samples on a side.
    #[error("a tile must have from 2 to 2^20 samples on a side, not {0}")]
    Side(u32),
    /// A tile's level is too deep.
    #[error("a tile's level must be from 0 to 30, not {0}")]
    Level(u32),
    /// A face has no such tile.
    #[error("at level {level} a tile's indices must be below 2^{level}, not {index:?}")]
    #[non_exhaustive]
    Tile {
        /// The tile's level.
        level: u32,
        /// Its column and row.
        index: [u32; 2],
    },
    /// A tile was extended so far that its rows and columns no longer cross.
    #[error("a tile's samples must lie less than half a face beyond the edges of its face")]
    BeyondFace,
    /// The region has too many samples.
    #[error(
        "a region may have at most {MAX_REGION_SAMPLES} samples, and fewer than 2^32 along an axis"
    )]
    TooLarge,
    /// A position was asked for a column and row that the region does not have.
    #[error("a region of {size:?} samples has no sample {sample:?}")]
    #[non_exhaustive]
    NoSample {
        /// The column and row.
        sample: [u32; 2],
        /// The region's size.
        size: [u32; 2],
    },
}
