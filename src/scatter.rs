//! Points that keep their distance, for trees and rocks.

use std::fmt;

use noiseloom_compiler::request::scatter::POINT_WORDS;
use noiseloom_graph::{Axes, fixed_position};
use noiseloom_simd::PointData;

use crate::Position;

/// A unit of a cell is a fixed-point number from the least on, and a cell's neighbours are inside
/// the world up to the most.
pub(crate) const SPACINGS: std::ops::RangeInclusive<f64> =
    1.0 / (1 << 18) as f64..=(1 << 28) as f64;

/// The most cells of a region, each as wide as the spacing: along an axis, and in all.
pub(crate) const MAX_CELLS: [u64; 2] = [1 << 20, 1 << 27];

/// Why points cannot be scattered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScatterError {
    /// This spacing is out of its range.
    #[error("the spacing must be from 2^-18 to 2^28, not {0:?}")]
    Spacing(f64),
    /// The region is this many spacings wide along each of its axes, which is too large.
    #[error(
        "a region to scatter over may be at most {} spacings wide and hold {} squares or cubes of the spacing, not {}; scatter it in parts",
        MAX_CELLS[0], MAX_CELLS[1], Vec::from_iter(.0.iter().map(u64::to_string)).join("x")
    )]
    Size(Vec<u64>),
    /// The density is not among the outputs that points have.
    #[error("the scatter's density {name:?} must be one of the outputs that its points have: {}", if .outputs.is_empty() { "they have none, as the first output is the surface".into() } else { .outputs.join(", ") })]
    #[non_exhaustive]
    Density {
        /// What was given.
        name: String,
        /// The stack's outputs, without that of a surface.
        outputs: Vec<String>,
    },
}

/// The settings of [`Stack::scatter`](crate::Stack::scatter).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Scatter {
    /// No two points are nearer than this, in world units.
    pub spacing: f64,
    /// The output that gives the share of the points that is kept, from none at 0 to all at 1. With
    /// none, the default, all are kept.
    pub density: Option<String>,
    /// Combines with the stack's seed, so that trees and rocks get different points. Default 0.
    pub seed: u64,
}

impl Scatter {
    /// Points that are at least `spacing` apart.
    pub fn new(spacing: f64) -> Self {
        Self { spacing, density: None, seed: 0 }
    }

    /// Sets [`density`](#structfield.density).
    pub fn density(self, output: impl Into<String>) -> Self {
        Self { density: Some(output.into()), ..self }
    }

    /// Sets [`seed`](#structfield.seed).
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// One scattered point, in a plane or on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScatteredPoint<'a, const D: usize> {
    /// Where it is.
    pub position: Position<D>,
    /// A random number of its own, which is the same in every region that holds it.
    pub id: u64,
    /// The unit normal of the surface, which points into the air, or of the plane.
    pub normal: [f32; 3],
    /// The values of the outputs there: all in a plane, and those after the first on a surface.
    pub values: &'a [f32],
}

/// The points of one region, in a fixed order. The default has none.
#[derive(Clone, PartialEq, Eq)]
pub struct ScatteredPoints<const D: usize> {
    data: PointData,
    space: Axes,
    /// The words of one point.
    stride: usize,
}

impl<const D: usize> Default for ScatteredPoints<D> {
    fn default() -> Self {
        Self { data: PointData::default(), space: Axes::ALL, stride: POINT_WORDS }
    }
}

impl<const D: usize> ScatteredPoints<D> {
    /// Removes all points, and lends out the data for new ones with this many floats.
    pub(crate) fn start(&mut self, space: Axes, floats: usize) -> &mut PointData {
        (self.space, self.stride) = (space, POINT_WORDS + floats);
        self.data.clear();
        &mut self.data
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.data.words.len() / self.stride
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.data.words.is_empty()
    }

    /// The points. Those of a part of a region come in the order that they have in the whole.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ScatteredPoint<'_, D>> + Clone {
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| !self.space.contains(axis));
        self.data.words.chunks_exact(self.stride).map(move |words| {
            let wide = |at: usize| u64::from(words[2 * at]) | u64::from(words[2 * at + 1]) << 32;
            let floats: &[f32] = bytemuck::cast_slice(&words[POINT_WORDS..]);
            let (normal, values) = match floats.split_first_chunk() {
                Some((&normal, values)) if D == 3 => (normal, values),
                _ => ([0, 1, 2].map(|axis| f32::from(axis == axes[2])), floats),
            };
            let position = fixed_position(std::array::from_fn(|at| wide(axes[at]) as i64));
            ScatteredPoint { position, id: wide(3), normal, values }
        })
    }

    /// The words of each point in turn: what a GPU writes into a slot. The manual has their layout.
    pub fn words(&self) -> &[u32] {
        &self.data.words
    }
}

impl<const D: usize> fmt::Debug for ScatteredPoints<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScatteredPoints").field("len", &self.len()).finish_non_exhaustive()
    }
}
