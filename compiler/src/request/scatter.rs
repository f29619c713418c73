//! The cells that a box of scattered points needs.

use noiseloom_graph::{Axes, RegionError, from_fixed};
use noiseloom_kernels::scatter::SIDE_BITS;

use super::Grid;
use crate::bounds::Extent;

/// The words of a point before its floats: three coordinates and the id, of two words each.
pub const POINT_WORDS: usize = 8;

/// What is the same for all boxes of a request.
#[derive(Clone, Copy, Debug)]
pub struct Sowing {
    /// From the stack's seed and the scatter's own.
    pub seed: u64,
    /// The side of a cell in units, which is also the least distance between points.
    pub side: i32,
    /// In fixed point, a power of two.
    pub unit: i64,
    /// The axes of the plane, or all three for a surface.
    pub space: Axes,
    /// Which of a point's floats gives the share that is kept.
    pub density: Option<usize>,
}

impl Sowing {
    /// The side and the unit for a spacing in fixed point, of at least `2^SIDE_BITS`.
    pub fn cell(spacing: u64) -> (i32, i64) {
        let unit = spacing.next_power_of_two() >> SIDE_BITS;
        (spacing.div_ceil(unit) as i32, unit as i64)
    }

    /// Whether the points lie on a surface.
    pub fn is_on_surface(&self) -> bool {
        self.space == Axes::ALL
    }

    /// The side of a cell along each axis, or 0 across a plane.
    pub fn sides(&self) -> [i32; 3] {
        [0, 1, 2].map(|axis| if self.space.contains(axis) { self.side } else { 0 })
    }

    /// The cells along each axis that hold a part of `extent`.
    pub fn cells_in(&self, extent: &Extent) -> [u64; 3] {
        let cell = |coordinate: i64| coordinate.div_euclid(self.unit * i64::from(self.side));
        [0, 1, 2].map(|axis| (cell(extent.high[axis]) - cell(extent.low[axis]) + 1) as u64)
    }

    /// The plot of a box whose [`cells_in`](Self::cells_in) have been checked.
    pub fn plot(&self, extent: &Extent, spacing: f64) -> Result<Plot, RegionError> {
        let (step, cells) = (self.unit * i64::from(self.side), self.cells_in(extent));
        let grid = Grid { origin: [0; 3], step: [step; 3], size: [1; 3], spacing };
        let mut plot = Plot { grid, cells: [1; 3], ..Plot::EMPTY };
        for axis in self.space.iter() {
            let (low, high) = (extent.low[axis], extent.high[axis]);
            let corner = |cell: u32| {
                let cell = low.div_euclid(step) - 1 + i64::from(cell);
                cell.checked_mul(step).ok_or(RegionError::Position(cell as f64 * from_fixed(step)))
            };
            // As many as a box of this size can touch anywhere, so that one workspace serves them all.
            plot.cells[axis] = high.abs_diff(low).div_ceil(step as u64) as u32 + 3;
            corner(plot.cells[axis])?;
            (plot.grid.origin[axis], plot.grid.size[axis]) = (corner(0)?, plot.cells[axis] + 1);
            plot.first[axis] = (low.rem_euclid(step) as u64).div_ceil(self.unit as u64) as i32;
            plot.last_cell[axis] = cells[axis] as u32;
            plot.last[axis] = (high.rem_euclid(step) / self.unit) as i32;
        }
        Ok(plot)
    }
}

/// The cells of a box, and at least one more on each side, whose candidates may crowd the box's own.
/// Points come in the order of their cells, x fastest.
#[derive(Clone, Copy, Debug)]
pub struct Plot {
    /// Their corners.
    pub grid: Grid,
    /// How many there are along each axis. Across a plane there is one.
    pub cells: [u32; 3],
    /// The units from which on the box's first cell is inside the box.
    pub first: [i32; 3],
    /// The index of its last cell. That of its first is 1.
    pub last_cell: [u32; 3],
    /// The units up to which its last cell is inside.
    pub last: [i32; 3],
}

impl Plot {
    /// A box that holds no point.
    pub const EMPTY: Self = Self {
        grid: Grid { origin: [0; 3], step: [1; 3], size: [0; 3], spacing: 0.0 },
        cells: [0; 3],
        first: [0; 3],
        last_cell: [0; 3],
        last: [0; 3],
    };

    /// Whether a place in a cell is inside the box.
    #[inline(always)]
    pub fn holds(&self, cell: [u32; 3], place: [i32; 3]) -> bool {
        (0..3).all(|axis| {
            let (own, cells) = ((cell[axis], place[axis]), self.cells[axis]);
            cells == 1
                || (1, self.first[axis]) <= own && own <= (self.last_cell[axis], self.last[axis])
        })
    }

    /// Cuts the box across its slowest axis, into plots of about `most` cells. Their points follow
    /// each other as they do in the whole.
    pub fn slabs(self, most: u64) -> impl Iterator<Item = Self> {
        let axis = if self.cells[2] == 1 { 1 } else { 2 };
        let layer: u64 = self.cells[..axis].iter().map(|&cells| u64::from(cells)).product();
        // Each slab repeats two layers of its neighbours.
        let (thickness, layers) = ((most / layer.max(1)).clamp(4, 1 << 20), self.last_cell[axis]);
        (0..layers).step_by(thickness as usize).map(move |start| {
            let (mut slab, own) = (self, (layers - start).min(thickness as u32));
            slab.grid.origin[axis] = self.grid.coordinate(axis, start);
            (slab.last_cell[axis], slab.cells[axis], slab.grid.size[axis]) =
                (own, own + 2, own + 3);
            slab.first[axis] = if start == 0 { self.first[axis] } else { 0 };
            slab.last[axis] = if start + own == layers { self.last[axis] } else { i32::MAX };
            slab
        })
    }
}
