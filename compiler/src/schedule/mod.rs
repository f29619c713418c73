//! The order in which every back end computes a program's values, and what it may skip.

pub mod agenda;
pub mod culling;
mod index;
mod stages;

pub use index::OptionalIndex;
pub use stages::{Coarse, Pyramid, Schedule, Stage};
