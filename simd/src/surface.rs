//! The programs of a density's surface.

use crate::compaction::CellPlan;
use crate::plan::Planned;

/// What meshes and points on a surface are computed from.
#[derive(Clone, Copy, Debug)]
pub struct Surface<'a> {
    /// Above 0 where the density is.
    pub signs: Planned<'a, CellPlan>,
    /// The density itself.
    pub density: Planned<'a>,
    /// Its gradient, and then the other outputs.
    pub shading: Planned<'a>,
}
