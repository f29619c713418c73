//! The nodes that make a heightmap look worn by water.
//!
//! Each is made of ordinary instructions, so back ends, bounds and derivatives need no code for it.

mod cells;
mod common;
mod damped;
mod gullies;
mod ridged;

use noiseloom_graph::{Entry, Erosion, NodeId};

use super::domain::Domain;
use super::emitter::Emitter;
use crate::CompileError;
use crate::program::Value;

/// What a node of this family reads, each in its domain.
pub fn reads(
    entry: &Entry,
    domain: &Domain,
    settings: &Erosion,
) -> Result<Vec<(NodeId, Domain)>, CompileError> {
    match settings {
        Erosion::Damped(_) | Erosion::Ridged(_) => Ok(Vec::new()),
        Erosion::Gullies(gullies) => gullies::reads(entry, domain, gullies),
    }
}

impl Emitter {
    /// A node of this family. `inputs` has a value for each of its [`reads`].
    pub fn erosion(
        &mut self,
        entry: &Entry,
        (domain_id, domain): (usize, &Domain),
        settings: &Erosion,
        inputs: &[Value],
    ) -> Result<Value, CompileError> {
        match settings {
            Erosion::Damped(noise) => self.damped_noise(entry, (domain_id, domain), noise),
            Erosion::Ridged(noise) => self.ridged_multi(entry, domain, noise),
            Erosion::Gullies(gullies) => self.gullies(entry, domain, gullies, inputs),
        }
    }
}
