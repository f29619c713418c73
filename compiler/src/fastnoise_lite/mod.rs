//! Noise with the values of FastNoiseLite.
