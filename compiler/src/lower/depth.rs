//! The node that counts the solid cells from a position upwards.

use super::domain::Domain;
use super::emitter::Emitter;
use crate::program::Value;

impl Domain {
    /// This domain and those above it, `cell` apart. `None` if a number overflows.
    ///
    /// Each is one step from the last, so they round as the rows of a region with that step do.
    pub fn column(self, count: u32, cell: f64) -> Option<Vec<Self>> {
        let above = |below: &Self| below.translated([0.0, cell, 0.0]);
        let column = Vec::from_iter(std::iter::successors(Some(self), above).take(count as usize));
        (column.len() == count as usize).then_some(column)
    }
}

impl Emitter {
    /// How many of the densities of a [`column`](Domain::column) in a row are above 0.
    ///
    /// Each is only the condition of a select inside that of the one below. So only its sign is
    /// needed, only where all below it are solid, and the result has no derivative.
    pub fn surface_depth(&mut self, densities: &[Value]) -> Value {
        let mut depth = self.constant(densities.len() as f64);
        for (below, &density) in densities.iter().enumerate().rev() {
            // Without y, all are one value, and one test is enough.
            if below == 0 || density != densities[below - 1] {
                let count = self.constant(below as f64);
                depth = self.select(density, depth, count);
            }
        }
        depth
    }
}
