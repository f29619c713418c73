//! Noiseloom's compiler: from a graph to a program and its schedule.
//!
//! Each step has a folder, which uses only those before it:
//!
//! 1. [`program`] is the data that the others pass on: instructions, fields and sources.
//! 2. `lower` flattens a graph into instructions, folding every transform into the noise below it.
//! 3. `optimize` folds constants, merges equal instructions and drops dead ones.
//! 4. [`bounds`] gives each value its range, and keeps displacements on the lattice.
//! 5. [`schedule`] groups values into stages, and plans what terrain may skip.
//! 6. [`request`] adds a seed, a level of detail and a place, and checks them.
//!
//! [`compile()`] makes a program, and a back end runs its schedule for each request.
//!
//! This crate is an implementation detail of `noiseloom` and has no stable API of its own.

#![forbid(unsafe_code)]

pub mod bounds;
mod compile;
mod distribution;
mod error;
pub mod explain;
pub mod limits;
mod lower;
mod optimize;
pub mod program;
pub mod request;
pub mod schedule;

pub use compile::compile;
pub use error::{CompileError, RangeError};
pub use lower::{Slopes, Target, default_plane, varying_plane};
pub use optimize::Passes;
