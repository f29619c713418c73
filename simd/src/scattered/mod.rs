//! Samples fields and sources at any positions.
//!
//! `locate` finds a block's anchors and local coordinates, and `strip` takes a few vectors of them
//! onto an octave's lattice. `kernels` then runs one kernel over those, and `noise`, `source` and
//! `queries` make results of that. Only a common kernel has a loop that does all three at once.

mod axis;
pub mod kernels;
mod locate;
mod noise;
mod queries;
mod source;
mod strip;

pub use locate::Locator;
pub use noise::{OctavePasses, Selection};
pub use queries::Responses;
pub use source::sample_source;
pub use strip::Strip;
