//! Samples fields and sources at any positions.
//!
//! `locate` finds a block's anchors and local coordinates, and `packing` moves those that are needed
//! together. `strip` takes a few vectors of them onto an octave's lattice. `kernels` then runs one
//! kernel over those, and `noise`, `source` and `queries` make results of that. Only a common kernel
//! has a loop that does all three at once. `early` drops vectors between octaves.

mod axis;
mod early;
pub mod kernels;
mod locate;
mod noise;
mod packing;
mod queries;
mod route;
mod source;
mod strip;

pub use route::Scattered;
