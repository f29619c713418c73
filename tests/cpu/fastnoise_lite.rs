//! FastNoiseLite's noise against the crate.
