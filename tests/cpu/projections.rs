//! Maps of a sphere.
