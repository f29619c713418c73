//! The gradient of a density, for the normals of its surface.

use noiseloom_graph::Entry;
use noiseloom_kernels::matrix::Matrix;

use super::Slopes;
use super::domain::Domain;
use super::emitter::Emitter;
use crate::CompileError;
use crate::program::Value;

/// How far to each side a difference reaches. Less would show the rounding of large densities.
const REACH: f64 = 1.0 / 64.0;

impl Slopes {
    /// The domains that the density is read in, given the world's index.
    pub(super) fn domains(self, world: usize) -> Vec<Domain> {
        let moved = |(axis, by): (usize, f64)| {
            Domain::WORLD.translated(Matrix::IDENTITY.0[axis].map(|unit| unit * by))
        };
        match self {
            Self::Exact => vec![Domain::WORLD.differentiated(world)],
            Self::Differences => {
                (0..3).flat_map(|axis| [(axis, REACH), (axis, -REACH)]).filter_map(moved).collect()
            }
        }
    }
}

impl Emitter {
    /// The gradient, from the density in each of [`Slopes::domains`].
    pub fn surface_gradient(
        &mut self,
        (entry, world): (&Entry, usize),
        slopes: Slopes,
        densities: &[Value],
    ) -> Result<[Value; 3], CompileError> {
        let mut along = |axis: usize| match slopes {
            Slopes::Exact => self.derivative(entry, world, axis, densities[0]),
            Slopes::Differences => {
                let rise = self.subtract(densities[2 * axis], densities[2 * axis + 1]);
                Ok(self.line(rise, 0.5 / REACH, 0.0))
            }
        };
        Ok([along(0)?, along(1)?, along(2)?])
    }
}
