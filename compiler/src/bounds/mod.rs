//! Sound bounds on a program's values: everywhere, or over a box.

mod confine;
mod cuboid;
mod instruction;
mod loose;
mod quotient;

pub(crate) use confine::{confine_displacements, takes_coordinates};
pub use cuboid::{Cuboid, Extent, Probe, deviation};
pub(crate) use loose::Loose;
pub(crate) use quotient::clamp_quotients;
