//! Cellular noise.
