//! What the catalogue and the manual say of each kind of node.

use crate::{Keyword, Op, Source};

impl Op {
    /// The heading that the kind is listed under.
    pub(crate) fn group(&self) -> &'static str {
        match self {
            Self::Noise(_) | Self::Noise4 { .. } | Self::Source(_) => "sources",
            Self::Erosion(_) => "erosion",
            Self::Biomes(_) | Self::Switch => "biomes",
            Self::SurfaceDepth { .. } => "blocks",
            Self::Fractal(_) | Self::Layers(_) => "sums",
            Self::Warp { .. }
            | Self::Displace
            | Self::Translate(_)
            | Self::Scale(_)
            | Self::Rotate { .. }
            | Self::Restrict(_)
            | Self::Reseed(_)
            | Self::Tile(_)
            | Self::Interpolate(_)
            | Self::Sphere(_)
            | Self::At
            | Self::Lookup(_) => "domains",
            Self::Gradient(_) | Self::Slope | Self::Normal { .. } => "gradients",
            Self::Constant(_) | Self::Param(_) | Self::Coordinate(_) => "values",
            Self::Unary(_) | Self::Binary(_) => "arithmetic",
            Self::Shaping(_)
            | Self::Curve(_)
            | Self::Spline(_)
            | Self::Terraces(_)
            | Self::Uniform
            | Self::Select => "shaping",
        }
    }

    /// What the kind computes, in one line.
    pub(crate) fn help(&self) -> &'static str {
        match self {
            Self::Constant(_) => "The same value everywhere.",
            Self::Param(_) => "A named value that can change without compiling again.",
            Self::Coordinate(_) => "That coordinate of the position, as the nearest `f32`.",
            Self::Unary(function) => function.help(),
            Self::Binary(function) => function.help(),
            Self::Shaping(function) => function.help(),
            Self::Curve(_) => {
                "A monotone cubic through the points. It stays within their outputs, and is flat \
                 beyond the ends."
            }
            Self::Select => "`then` where the condition is above 0, else `otherwise`.",
            Self::Noise(_) => "Lattice noise of one or more octaves, in [-1, 1].",
            Self::Source(Source::Olsen(_)) => {
                "A pageable fractal field made by upsampling, in [-1, 1]."
            }
            Self::Source(Source::White(_)) => {
                "An independent uniform value in (-1, 1) for each cell."
            }
            Self::Source(Source::Checkerboard { .. }) => {
                "1 in the square or cube that starts at the origin, and -1 and 1 in turn from there."
            }
            Self::Source(Source::Distance { .. }) => {
                "The distance to the point, less the radius: at least `-radius`."
            }
            Self::Source(Source::FastNoiseLite(_)) => {
                "Noise with the very values of the FastNoiseLite library."
            }
            Self::Source(Source::Data(_)) => {
                "A grid of your own values, which are bound at run time."
            }
            Self::Switch => "The case whose index is nearest to the id.",
            Self::Spline(_) => "A `curve` whose outputs are nodes.",
            Self::Terraces(_) => {
                "The value rounded down to one of the levels, and flat beyond the first and the last."
            }
            Self::Uniform => {
                "The share of the world, from 0 to 1, in which the source is lower than here."
            }
            Self::Biomes(_) => {
                "The id of the biome that is nearest to the climate, or a blend of the near ones' values."
            }
            Self::Noise4 { .. } => {
                "Lattice noise with an input as its fourth coordinate, in [-1, 1]."
            }
            Self::Erosion(erosion) => erosion.help(),
            Self::Interpolate(_) => {
                "The source at the corners of a lattice of cells, blended linearly between them."
            }
            Self::Sphere(_) => {
                "The source on a sphere around the origin, in the direction of the position."
            }
            Self::At => "The source at the position `(x, y, z)`.",
            Self::SurfaceDepth { .. } => {
                "The number of solid cells in a row from here upwards, from 0 in air to `most`."
            }
            Self::Fractal(_) => "A sum of octaves of any source.",
            Self::Layers(_) => "Layers blended in order, each worth `source * amplitude + offset`.",
            Self::Warp { .. } => "The source at a position that noise has moved.",
            Self::Displace => "The source at `p + (x, y, z)`.",
            Self::Translate(_) => {
                "The source at `p + offset`; exactly, if no scale or rotation is above it."
            }
            Self::Scale(_) => "The source at `p * factor`, per axis.",
            Self::Rotate { .. } => "The source at `p` turned about an axis through the origin.",
            Self::Restrict(_) => {
                "The source as 2D noise, with the bits of a 2D request in the plane."
            }
            Self::Reseed(_) => "The source with a seed mixed into all its noise.",
            Self::Tile(_) => "The source, made to repeat without a seam.",
            Self::Lookup(_) => {
                "The source at the nearest point of the cellular noise with these settings."
            }
            Self::Gradient(_) => "The source's derivative along an axis, per world unit.",
            Self::Slope => "The length of the source's gradient, from 0 up.",
            Self::Normal { .. } => {
                "A component, in [-1, 1], of the unit normal of the surface whose height is the \
                 source: `normalize(up - gradient)`."
            }
        }
    }
}
