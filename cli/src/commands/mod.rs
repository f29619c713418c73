//! The subcommands. A new one is a module with an `Args` type, a variant and a match arm.

mod bench;
mod devices;
mod explain;
mod export;
mod import;
mod mesh;
mod render;
mod scatter;
mod schema;
mod terrain;
mod verify;

pub use verify::BitsDiffer;

use crate::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a stack's values as an image, a heightmap, an array or block ids
    Render(render::Args),
    /// Write a voxel terrain chunk, or a picture of it
    Terrain(terrain::Args),
    /// Write the smooth surface of a density as a glTF mesh, or a picture of it
    Mesh(mesh::Args),
    /// Write points that keep their distance, in a plane or on a surface, as CSV
    Scatter(scatter::Args),
    /// Measure the throughput of each back end
    Bench(bench::Args),
    /// Print a stack's bounds, active octaves and layers, program and schedule
    Explain(explain::Args),
    /// Write a stack with its shaders for a game to ship, or as a shader for another engine
    Export(export::Args),
    /// Convert a FastNoiseLite resource of Godot 4 to a stack file
    Import(import::Args),
    /// Print a JSON Schema of stack files, for completion in editors
    Schema(schema::Args),
    /// List the CPU's instruction sets and the Vulkan devices
    Devices(devices::Args),
    /// Check that a Vulkan device, or each instruction set, gives the reference bits
    Verify(verify::Args),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Render(args) => args.run(),
            Self::Terrain(args) => args.run(),
            Self::Mesh(args) => args.run(),
            Self::Scatter(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Import(args) => args.run(),
            Self::Schema(args) => args.run(),
            Self::Devices(args) => args.run(),
            Self::Verify(args) => args.run(),
        }
    }
}
