//! Why a node cannot be lowered.

use noiseloom_graph::Entry;

use crate::CompileError;

/// Why a node cannot be lowered. It completes a sentence about that node.
pub type Problem = &'static str;

/// Makes a problem with a node an error.
pub fn unsupported(entry: &Entry) -> impl Fn(Problem) -> CompileError {
    |problem| CompileError::Unsupported { node: entry.describe(), problem }
}

/// The error for a node whose domain has numbers that are too large.
pub fn overflow(entry: &Entry) -> CompileError {
    CompileError::TransformOverflow { node: entry.describe() }
}
