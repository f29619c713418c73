//! The error of every fallible call.

use noiseloom_compiler::{CompileError, RangeError};
use noiseloom_graph::catalogue::BuildError;
use noiseloom_graph::{GraphError, RegionError, TerrainError, UnknownKeyword};

use crate::{
    ArtifactError, DecodeError, IdError, InstructionSet, MeshError, ProjectionError, RayError,
    ScatterError,
};

/// Why a call failed. It has written nothing, unless memory or a device failed while it ran.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, name or parameter value is wrong.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// Names and values do not make a node.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A stack file cannot be read.
    #[cfg(feature = "files")]
    #[error(transparent)]
    File(#[from] noiseloom_graph::FileError),
    /// Text is not the name of a basis, a plane or another such value.
    #[error(transparent)]
    Keyword(#[from] UnknownKeyword),
    /// The graph is valid but cannot be compiled.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// A region or point is not valid.
    #[error(transparent)]
    Region(#[from] RegionError),
    /// A map or tile of a sphere is not valid.
    #[error(transparent)]
    Projection(#[from] ProjectionError),
    /// The stack is not defined everywhere in the request.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A terrain setting or chunk size is not valid.
    #[error(transparent)]
    Terrain(#[from] TerrainError),
    /// A palette or a box of block ids is not valid.
    #[error(transparent)]
    Ids(#[from] IdError),
    /// A chunk cannot be meshed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A ray or a ground query is not valid.
    #[error(transparent)]
    Ray(#[from] RayError),
    /// Points cannot be scattered so.
    #[error(transparent)]
    Scatter(#[from] ScatterError),
    /// A brick payload is damaged.
    #[error(transparent)]
    Decode(#[from] DecodeError),
    /// An artifact is damaged, or of another version.
    #[error(transparent)]
    Artifact(#[from] ArtifactError),
    /// Vulkan is missing, has failed, or cannot take the request.
    #[cfg(feature = "vulkan")]
    #[error(transparent)]
    Gpu(#[from] noiseloom_vk::GpuError),
    /// A buffer does not have one element for each sample.
    #[error("the request has {expected} samples, but a buffer has {found}")]
    #[non_exhaustive]
    BufferLength {
        /// The request's samples.
        expected: usize,
        /// The buffer's length.
        found: usize,
    },
    /// There is not one buffer for each result.
    #[error("the number of buffers must be {expected}, one for each result, not {found}")]
    #[non_exhaustive]
    BufferCount {
        /// The request's results.
        expected: usize,
        /// The buffers given.
        found: usize,
    },
    /// GLSL names cannot start with this.
    #[error(
        "the prefix {prefix:?} must be up to 64 ASCII letters, digits and single underscores between them, and start with a letter but not with the word gl"
    )]
    #[non_exhaustive]
    Prefix {
        /// What was given.
        prefix: String,
    },
    /// There was no memory for a chunk's bricks, mesh or points. Each such chunk of the batch is left
    /// empty, in the state [`Overflow`](crate::ChunkState::Overflow) if it has one, and the others
    /// are whole.
    #[error("there is not enough memory for the payload of chunk {chunk}")]
    #[non_exhaustive]
    OutOfMemory {
        /// The index of the first in its batch.
        chunk: usize,
    },
    /// The output has no range that an integer image could span.
    #[error(
        "the nodes of output {output:?} imply no range that suits an integer image; give it a `range`"
    )]
    #[non_exhaustive]
    NoImageRange {
        /// The output's name.
        output: String,
    },
    /// This CPU cannot run the instruction set.
    #[error("this CPU does not support {0}")]
    InstructionSet(InstructionSet),
}

impl Error {
    /// Checks that a batch has one buffer for each result.
    pub(crate) fn check_count(expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::BufferCount { expected, found }) }
    }
}
