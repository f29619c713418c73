//! Noise with the values of the FastNoiseLite library.

pub use noiseloom_graph::{
    FastNoiseLite, GodotError, GodotNoise, LiteMetric, LiteWarp, LiteWarpFractal,
};
