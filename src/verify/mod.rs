//! Stacks that together use every node and option, for comparing back ends.
//!
//! This module serves the CLI and the tests, and is no part of the stable API.

mod branching;
mod cases;
mod random;

pub use branching::branching_graph;
pub use cases::{Case, cases, with_random_data};
pub use noiseloom_compiler::Passes;
pub use random::{Random, random_graph};

use crate::{Error, Stack};

/// The stack compiled again with some optimisations off.
pub fn with_passes(stack: &Stack, passes: Passes) -> Result<Stack, Error> {
    stack.recompiled(stack.compiled.outputs.clone(), passes)
}
