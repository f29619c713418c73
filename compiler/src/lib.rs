//! Noiseloom's compiler: from a graph to a program and its schedule.
//!
//! A stack passes through these modules in order:
//!
//! 1. `lower` flattens the graph into [`program`] instructions, folding every transform into the
//!    noise [`field`]s and [`source`]s below it.
//! 2. `optimize` folds constants, merges equal instructions and drops dead ones. `confine` then
//!    keeps displacements on the lattice.
//! 3. [`bounds`] gives each value its range, and [`schedule`] groups values into stages.
//! 4. For each [`request`], [`detail`] resolves the level of detail and `reach` checks the lattice.
//! 5. A back end runs the kernels. [`mod@reference`] is the plainest one.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

#![forbid(unsafe_code)]

pub mod bounds;
pub mod bricks;
mod confine;
pub mod corrections;
pub mod culling;
pub mod density;
pub mod detail;
mod error;
pub mod explain;
pub mod field;
pub mod limits;
mod lower;
pub mod olsen;
mod optimize;
pub mod program;
pub mod query;
mod reach;
pub mod reference;
pub mod request;
pub mod schedule;
pub mod source;

pub use error::{CompileError, RangeError};
pub use lower::{Target, default_plane, varying_plane};
pub use optimize::Passes;
