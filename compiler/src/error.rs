//! Why a graph does not compile, or a request cannot run.

use noiseloom_graph::Axis;

/// A valid graph that cannot be compiled.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum CompileError {
    /// The stack expands past a limit.
    #[error(
        "the stack has more than the limit of {limit} {what}, counting each copy that a fractal, warp, transform, interpolate, gullies or surface_depth node makes"
    )]
    #[non_exhaustive]
    TooLarge { what: &'static str, limit: usize },
    /// Nested transforms combine to a number that is too large.
    #[error(
        "{node}: with the transforms around it, it moves or scales positions beyond the range of numbers"
    )]
    #[non_exhaustive]
    TransformOverflow { node: String },
    /// A node cannot do what those around it ask, such as repeat in a tile.
    #[error("{node}: {problem}")]
    #[non_exhaustive]
    Unsupported { node: String, problem: &'static str },
}

/// A request that goes where the stack is not defined.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum RangeError {
    /// An active octave, counted from 1, could leave the signed 32-bit lattice.
    #[error(
        "{node}: octave {octave} could reach lattice cell {cell:.3e}, past the limit of 2^31; \
         use a lower frequency, fewer octaves, LOD or a nearer position"
    )]
    #[non_exhaustive]
    Lattice { node: String, octave: usize, cell: f64 },
    /// A node without octaves could leave the signed 32-bit lattice.
    #[error(
        "{node}: it could reach cell {cell:.3e}, past the limit of 2^31; \
         use a smaller scale or a nearer position"
    )]
    #[non_exhaustive]
    Cells { node: String, cell: f64 },
    /// A translation moves a position out of the world.
    #[error("a translation moves {axis} to {coordinate}, outside the valid range [-2^31, 2^31)")]
    #[non_exhaustive]
    Translation { axis: Axis, coordinate: f64 },
}
