//! The steps that sample nothing.

pub mod chain;
mod coordinates;
mod elementwise;

pub use coordinates::Coordinates;
pub use elementwise::elementwise;
