//! The steps that sample nothing.

mod biomes;
mod chain;
mod coordinates;
mod elementwise;

pub use biomes::Biomes;
pub use chain::Chain;
pub use coordinates::Coordinates;
pub use elementwise::elementwise;
