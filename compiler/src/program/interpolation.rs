//! What lets a grid compute an interpolation's source once for each corner.

use super::Value;

/// An interpolation whose cells follow the world's axes.
///
/// Its result blends copies of its source, and needs no help. The copy at the low corner reads the
/// position only through the `cells` of the axes, so a schedule can run it for other cells instead.
#[derive(Clone, Debug)]
pub struct Interpolation {
    /// The blend of all corners.
    pub result: Value,
    /// The source at the low corner.
    pub corner: Value,
    /// In the order in which they are blended.
    pub axes: Vec<InterpolatedAxis>,
}

/// One axis of an [`Interpolation`].
#[derive(Clone, Copy, Debug)]
pub struct InterpolatedAxis {
    /// The world axis that it follows.
    pub world: usize,
    /// The sample of how far the position is into its cell.
    pub fraction: Value,
    /// The samples of the low corner's anchor and cell, unless nothing reads them.
    pub cells: [Option<Value>; 2],
}

impl Interpolation {
    /// The same with other numbers for its values, unless its result has none. An axis whose
    /// fraction has none is not blended along.
    pub(crate) fn renamed(&self, rename: impl Fn(Value) -> Option<Value>) -> Option<Self> {
        let axes = self.axes.iter().filter_map(|axis| {
            let cells = axis.cells.map(|value| rename(value?));
            Some(InterpolatedAxis { fraction: rename(axis.fraction)?, cells, ..*axis })
        });
        Some(Self {
            result: rename(self.result)?,
            corner: rename(self.corner)?,
            axes: axes.collect(),
        })
    }
}
