//! What a program is compiled for.

use noiseloom_graph::{Axes, Plane};

/// What a program computes. Outputs are indices into the graph's.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    /// These outputs in 3D.
    Volume(&'a [usize]),
    /// These outputs in 2D.
    Plane(Plane, &'a [usize]),
    /// `output * amplitude + height - y * vertical_scale`, where the three settings follow the
    /// graph's parameters, and `y` counts from the datum.
    Density(usize),
}

impl Target<'_> {
    /// The axes of a request.
    pub fn space(self) -> Axes {
        match self {
            Self::Plane(plane, _) => Axes::of(plane),
            Self::Volume(_) | Self::Density(_) => Axes::ALL,
        }
    }
}
