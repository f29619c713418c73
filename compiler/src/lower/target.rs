//! What a program is compiled for.

use noiseloom_graph::{Axes, NodeId, Plane};

/// What a program computes. Outputs are indices into the graph's.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    /// These outputs in 3D.
    Volume(&'a [usize]),
    /// These outputs in 2D.
    Plane(Plane, &'a [usize]),
    /// A list of points, each with values of its own for some parameters.
    List {
        /// That of 2D points.
        plane: Option<Plane>,
        /// What is computed.
        outputs: &'a [usize],
        /// The indices of those parameters.
        varying: &'a [usize],
    },
    /// One node, in a plane or in 3D.
    Node(Option<Plane>, NodeId),
    /// `output * amplitude + height - y * vertical_scale`, where the three settings follow the
    /// graph's parameters, and `y` counts from the datum.
    Density(usize),
    /// A terrain's cells: above 0 where they are solid.
    Cells {
        /// The output of a [`Density`](Self::Density).
        density: usize,
        /// Whether the settings leave that output's sign as it is, so that they can be left out.
        is_raw: bool,
        /// With this output, air is 0, and a solid cell has its value or else 1 if that is more.
        material: Option<usize>,
    },
    /// The three parts of the first output's gradient, and then the other outputs.
    Surface(&'a [usize], Slopes),
}

/// How a gradient is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slopes {
    /// From the derivatives.
    Exact,
    /// From samples on both sides, for a density that has no derivatives.
    Differences,
}

impl Target<'_> {
    /// The plane of a 2D request.
    pub fn plane(self) -> Option<Plane> {
        match self {
            Self::Plane(plane, _) => Some(plane),
            Self::List { plane, .. } | Self::Node(plane, _) => plane,
            Self::Volume(_) | Self::Density(_) | Self::Cells { .. } | Self::Surface(..) => None,
        }
    }

    /// The axes of a request.
    pub fn space(self) -> Axes {
        self.plane().map_or(Axes::ALL, Axes::of)
    }
}
