//! What a user of Noiseloom describes: nodes, their settings, regions and stack files.
//!
//! A [`Node`] is a free-standing expression. [`Graph`] flattens the nodes behind a set of outputs
//! into an arena, merges equal ones and validates them once; the compiler accepts nothing else.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

#![forbid(unsafe_code)]

mod axes;
mod cellular;
mod compose;
mod error;
#[cfg(feature = "files")]
mod file;
mod fingerprint;
mod graph;
mod image_range;
mod keyword;
mod layer;
pub mod limits;
mod lod;
mod node;
mod noise;
mod octaves;
mod olsen;
mod op;
mod param;
mod position;
mod region;
mod setting;
mod shaping;
mod source;
pub mod stored;
mod terrain;
mod warp;

pub use axes::{Axes, Axis, Plane};
pub use cellular::{Metric, Returns};
pub use compose::Compose;
pub use error::GraphError;
#[cfg(feature = "files")]
pub use file::FileError;
pub use fingerprint::{Fingerprint, Hasher};
pub use graph::{Entry, Graph, GraphBuilder, NodeId, Output, quoted};
pub use keyword::{Keyword, UnknownKeyword};
pub use layer::{Blend, Layer, LayerSettings, layers};
pub use lod::Lod;
pub use node::{Node, constant, x, y, z};
pub use noise::{Basis, Fractal, Noise, Rotation};
pub use octaves::Octaves;
pub use olsen::{Falloff, Olsen};
pub use op::{Binary, Op, Unary};
pub use param::Param;
pub use position::{FIXED_ONE, POSITION_LIMIT, Point, Position, from_fixed, to_fixed};
pub use region::{Region, Region2, Region3, RegionError};
pub use shaping::Shaping;
pub use source::{FastNoiseLite, Source, White, checkerboard, distance};
pub use terrain::{Terrain, TerrainError};
pub use warp::{Warp, WarpPreset};
