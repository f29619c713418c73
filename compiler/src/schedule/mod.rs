//! The order in which every back end computes a program's values, and what it may skip.

pub mod agenda;
pub mod culling;
mod stages;

pub use stages::{Pyramid, Schedule, Stage};
