//! The steps that sample nothing.

mod chain;
mod coordinates;
mod elementwise;

pub use chain::Chain;
pub use coordinates::Coordinates;
pub use elementwise::elementwise;
