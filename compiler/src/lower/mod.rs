//! From a graph to instructions.
//!
//! A node is lowered once for each domain that it is read in. Transforms emit nothing: they change
//! the domain, and the noise and coordinates at the leaves fold it in.

mod biomes;
mod curve;
mod default_plane;
mod depth;
mod domain;
mod elsewhere;
mod emitter;
mod erosion;
mod fractal;
mod gradient;
mod interpolate;
mod lite;
mod node;
mod noise;
mod noise4;
mod pieces;
mod plane;
mod problem;
mod sampled;
mod shaping;
mod source;
mod surface;
mod target;
mod walk;

pub use default_plane::{default_plane, varying_plane};
pub use target::{Slopes, Target};
pub use walk::lower;
