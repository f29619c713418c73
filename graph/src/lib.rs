//! What a user of Noiseloom describes: nodes, their settings, regions and stack files.
//!
//! A [`Node`] is a free-standing expression. [`Graph`] flattens the nodes behind a set of outputs
//! into an arena, merges equal ones and validates them once; the compiler accepts nothing else.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own. Every
//! public method of a type that `noiseloom` re-exports is stable, though, so what only the other
//! crates need is a free function, or a method of a type or trait that it does not re-export.

#![forbid(unsafe_code)]

mod arena;
mod axes;
mod binding;
mod biomes;
mod builder;
pub mod catalogue;
mod cellular;
mod compose;
mod data;
mod erosion;
mod error;
mod fastnoise_lite;
#[cfg(feature = "files")]
mod file;
mod fingerprint;
#[cfg(all(test, feature = "files"))]
mod frozen;
mod graph;
mod idle;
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

pub use arena::{Arena, Entry, NodeId, Output, quoted};
pub use axes::{Axes, Axis, Plane};
pub use binding::{check_data, unbound_data, varying_params};
pub use biomes::Biomes;
pub use builder::GraphBuilder;
pub use cellular::{Metric, Returns};
pub use compose::Compose;
pub use data::{Data, DataDeclaration, Edge, Filter};
pub use erosion::*;
pub use error::GraphError;
pub use fastnoise_lite::*;
#[cfg(feature = "files")]
pub use file::*;
pub use fingerprint::{Fingerprint, Hasher};
pub use graph::{Graph, fingerprint_of_outputs, specialised};
pub use idle::{IdleSetting, idle_settings};
pub use image_range::{has_image_range, image_range};
pub use keyword::{Keyword, UnknownKeyword};
pub use layer::{Blend, Layer, LayerSettings, layers};
pub use lod::Lod;
pub use node::{Node, constant, x, y, z};
pub use noise::{Basis, Fractal, Noise, Rotation};
pub use octaves::{Octaves, octaves_of};
pub use olsen::{Falloff, Olsen, check_olsen};
pub use op::{Binary, Input, List, Op, Unary};
pub use param::Param;
pub use position::{
    FIXED_ONE, POSITION_LIMIT, Point, Position, fixed_position, from_fixed, to_fixed,
};
pub use region::{Placement, Region, Region2, Region3, RegionError};
pub use shaping::Shaping;
pub use source::{Source, White, checkerboard, distance};
pub use terrain::{DENSITY_SETTINGS, Terrain, TerrainError, density_settings};
pub use warp::{Warp, WarpPreset};
