//! Maps of a sphere: where their samples lie, and how a stack fills them.

mod angle;
mod error;
mod face;
mod fill;
mod map;
mod region;

pub use error::ProjectionError;
pub use face::CubeFace;
pub use region::SphereRegion;
