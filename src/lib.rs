//! Procedural noise, compiled to SIMD and to Vulkan, with the same bits from both.
//!
//! # Compose
//!
//! Noise, numbers and coordinates combine into a [`Node`] with operators and the methods of
//! [`Compose`]. [`Compile::compile`] turns a node into a [`Stack`].
//!
//! ```
//! use noiseloom::prelude::*;
//!
//! let hills = Noise::open_simplex2().frequency(0.003).fbm(6).warp(Warp::DEFAULT);
//! let caves = Noise::perlin().frequency(0.02).ridged(3).seed(2);
//! let density = (hills.on_xz() * 96.0 + 64.0 - y()).min((0.8 - caves) * 40.0);
//! let world = density.compile()?.with_seed(1337);
//!
//! let mut chunk = vec![0.0; 32 * 32 * 32];
//! world.fill(&mut chunk, Region3::chunk([3, 0, -2], 32, 1.0))?;
//!
//! // A value depends on its position, and never on how it was asked for.
//! assert_eq!(chunk[0], world.sample([96.0, 0.0, -64.0])?);
//! # Ok::<(), noiseloom::Error>(())
//! ```
//!
//! # Several outputs, and parameters
//!
//! A [`Graph`] names outputs that share their work. A [`Param`], like the seed, changes without
//! compiling again.
//!
//! ```
//! use noiseloom::prelude::*;
//!
//! let sea_level = Param::new("sea_level", 0.0, -40.0..=40.0);
//! let height = Noise::open_simplex2().fbm(5) * 200.0 - sea_level;
//! let stack = Graph::builder().output("height", &height).output("water", height.less(0.0)).compile()?;
//! assert_eq!(stack.bounds(), -240.0..=240.0);
//!
//! let (mut height, mut water) = (vec![0.0; 64 * 64], vec![0.0; 64 * 64]);
//! let flooded = stack.with_param("sea_level", 25.0)?;
//! flooded.fill_outputs(&mut [&mut height, &mut water], Region2::chunk([0, 0], 64, 4.0))?;
//! # Ok::<(), noiseloom::Error>(())
//! ```
//!
//! # Voxel terrain
//!
//! [`Stack::terrain`] turns any stack into [`Bricks`], and skips whatever cannot change a cell.
//!
//! ```
//! use noiseloom::prelude::*;
//!
//! let stack = Noise::open_simplex2().frequency(0.003).fbm(6).compile()?.with_lod(Lod::Auto);
//! let terrain = Terrain::new().height(64.0).amplitude(96.0);
//! let bricks = stack.terrain(&terrain, Region3::new([0.0, -64.0, 0.0], [64; 3], 4.0))?;
//! assert!(bricks.cell([5, 0, 5]).is_some_and(|cell| cell.is_solid()));
//! # Ok::<(), noiseloom::Error>(())
//! ```
//!
//! # From a density to a game
//!
//! [`Stack::fill_ids`] gives block ids, [`Stack::mesh`] smooth meshes, [`Stack::raycast`] and
//! [`Stack::ground`] find the surface, and [`Stack::scatter`] puts trees and rocks on it.
//!
//! # The manual
//!
//! The package's `docs` folder describes every node, the stack files, and what later releases keep.
//!
//! # Features
//!
//! | feature | default | gives |
//! |---|---|---|
//! | `threads` | yes | large requests spread over rayon's threads |
//! | `files` | yes | stack files: `Graph::load`, `Graph::from_toml` and `Graph::to_toml` |
//! | `vulkan` | no | the `vulkan` module, and exports of artifacts and SPIR-V |
//! | `vulkan-precompiled` | no | another name for `vulkan` |

#![cfg_attr(not(feature = "vulkan"), forbid(unsafe_code))]

mod artifact;
mod bricks;
mod compile;
mod erosion;
mod error;
mod fastnoise_lite;
#[cfg(feature = "files")]
mod files;
mod ids;
mod mesh;
mod olsen;
mod projection;
mod rays;
mod scatter;
mod stack;
#[doc(hidden)]
pub mod verify;
#[cfg(feature = "vulkan")]
pub mod vulkan;

pub use artifact::ArtifactError;
pub use bricks::{Brick, Bricks, Cell, DecodeError};
pub use compile::Compile;
pub use erosion::*;
pub use error::Error;
pub use fastnoise_lite::*;
#[cfg(feature = "files")]
pub use files::*;
pub use ids::{BlockId, IdError, Sections, block_id};
pub use mesh::{Mesh, MeshError, MeshRegion, RingChunk, Rings};
pub use noiseloom_compiler::request::bricks::ChunkState;
pub use noiseloom_compiler::{CompileError, RangeError};
#[doc(inline)]
pub use noiseloom_graph::catalogue;
pub use noiseloom_graph::{
    Axis, Basis, Biomes, Blend, Compose, Data, DataDeclaration, Edge, Falloff, Filter, Fingerprint,
    Fractal, Graph, GraphBuilder, GraphError, IdleSetting, Layer, Lod, Metric, Node, Noise,
    Octaves, Olsen, Param, Plane, Point, Position, Region, Region2, Region3, RegionError, Returns,
    Rotation, Terrain, TerrainError, UnknownKeyword, Warp, White, checkerboard, constant, distance,
    layers, x, y, z,
};
pub use noiseloom_shader::ShaderLanguage;
pub use noiseloom_simd::{InstructionSet, Threads};
pub use olsen::OlsenBytes;
pub use projection::*;
pub use rays::{Ground, Hit, Ray, RayError};
pub use scatter::{Scatter, ScatterError, ScatteredPoint, ScatteredPoints};
pub use stack::Stack;

/// What composing and sampling a stack usually needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Axis, Basis, Biomes, Blend, Bricks, ChunkState, Compile, Compose, CubeFace, DampedNoise,
        Data, Edge, Erode, Falloff, FastNoiseLite, Filter, Fractal, Graph, Gullies, Layer,
        LiteMetric, LiteWarp, LiteWarpFractal, Lod, Metric, Node, Noise, Octaves, Olsen, Param,
        Plane, Region2, Region3, Returns, RidgedMulti, Rotation, ShaderLanguage, SphereRegion,
        Stack, Terrain, Warp, White, checkerboard, constant, distance, layers, x, y, z,
    };
}

/// Compiles and runs the code in the manual.
#[cfg(all(doctest, feature = "files"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/composing.md")]
    struct Composing;
    #[doc = include_str!("../docs/catalogue.md")]
    struct Catalogue;
    #[doc = include_str!("../docs/terrain.md")]
    struct Terrain;
    #[doc = include_str!("../docs/blocks.md")]
    struct Blocks;
    #[doc = include_str!("../docs/meshes.md")]
    struct Meshes;
    #[doc = include_str!("../docs/rays.md")]
    struct Rays;
    #[doc = include_str!("../docs/scatter.md")]
    struct Scatter;
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
    #[doc = include_str!("../docs/planets.md")]
    struct Planets;
    #[doc = include_str!("../docs/data.md")]
    struct Data;
    #[doc = include_str!("../docs/erosion.md")]
    struct Erosion;
    #[doc = include_str!("../docs/fastnoise-lite.md")]
    struct FastNoiseLite;
    #[doc = include_str!("../docs/olsen.md")]
    struct Olsen;
    #[cfg(feature = "vulkan")]
    #[doc = include_str!("../docs/vulkan.md")]
    struct Vulkan;
    #[cfg(feature = "vulkan")]
    #[doc = include_str!("../docs/embedding.md")]
    struct Embedding;
    #[cfg(feature = "vulkan")]
    #[doc = include_str!("../docs/determinism.md")]
    struct Determinism;
}
