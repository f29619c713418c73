//! Maps of a sphere.

mod error;

pub use error::ProjectionError;
