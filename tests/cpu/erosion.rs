//! The erosion nodes.
