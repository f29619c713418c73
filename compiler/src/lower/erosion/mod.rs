//! The nodes that make a heightmap look worn by water.

use noiseloom_graph::{Entry, Erosion, NodeId};

use super::domain::Domain;
use super::emitter::Emitter;
use crate::CompileError;
use crate::program::Value;

/// What a node of this family reads, each in its domain.
pub fn reads(
    _entry: &Entry,
    _domain: (usize, &Domain),
    settings: &Erosion,
) -> Result<Vec<(NodeId, Domain)>, CompileError> {
    match *settings {}
}

impl Emitter {
    /// A node of this family. `inputs` has a value for each of its [`reads`].
    pub fn erosion(
        &mut self,
        _entry: &Entry,
        _domain: (usize, &Domain),
        settings: &Erosion,
        _inputs: &[Value],
    ) -> Result<Value, CompileError> {
        match *settings {}
    }
}
