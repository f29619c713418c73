//! Scattered points on the CPU.
//!
//! A box is cut into slabs for the threads. In each, `plane` or `surface` finds the candidates that
//! keep their distance, and `job` gives those their outputs and thins them by the density.

mod job;
mod plane;
mod surface;
mod survivor;

pub use job::{Bed, PointData};
