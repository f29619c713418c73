//! The nodes that make a heightmap look worn by water.

pub use noiseloom_graph::{DampedNoise, Erode, Gullies, RidgedMulti};
