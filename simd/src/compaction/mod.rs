//! Sorts the cells of a grid into classes, with no dense volume of floats. Bricks, block ids, meshes
//! and points on a surface all start here.
//!
//! `pillars` cuts the grid. In a pillar, `survey` decides boxes from coarse to fine, and `evaluate`
//! samples what is left. Both hand what they find to a [`Sink`], which says what a class is.

mod evaluate;
pub mod pack;
mod pillars;
mod plan;
mod signs;
mod sink;
mod survey;

pub use pillars::{Classify, PILLAR_SIDE, spans};
pub use plan::CellPlan;
pub use signs::Signs;
pub use sink::{Sink, corners};
