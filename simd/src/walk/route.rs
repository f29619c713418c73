//! Chooses between the grid paths, by counting their operations.

use noiseloom_compiler::request::ActiveField;
use noiseloom_graph::from_fixed;
use noiseloom_kernels::GridPath;

use super::cells;
use super::columns::GROUP;
use super::lines::Course;
use crate::block::Tile;
use crate::lanes::Simd;

/// A way to compute a field on a tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// The lanes, rows and slices run along the lattice's axes, in that order.
    Upright,
    Lines(Course),
}

impl Route {
    /// The fastest, unless that is to sample each point. It is when lanes are mostly empty, or few
    /// samples share a cell. Only a value can take every route.
    pub fn choose<L: Simd>(active: &ActiveField<'_>, is_value: bool, tile: &Tile) -> Option<Self> {
        let (worlds, path) = (active.field.followed_axes()?, active.field.kernel.grid_path()?);
        let (is_upright, rows) = (worlds[..2] == tile.axes[..2], tile.section.size[tile.axes[1]]);
        let GridPath::Factored { last_axes, is_separable } = path else {
            // A tile has at least this many rows, unless the section has fewer.
            return (is_upright && cells::pays::<L>(active, tile, rows.min(4) as usize))
                .then_some(Self::Upright);
        };
        let course = Course::new(worlds, last_axes, tile);
        let len = if worlds[course.inner] == tile.axes[1] {
            rows.min(8)
        } else {
            tile.size[tile.axes[2]]
        };
        let lines =
            (is_value && course.pays::<L>(active, tile, len)).then_some(Self::Lines(course));
        let upright =
            (is_separable && is_upright && columns_pay::<L>(active, tile)).then_some(Self::Upright);
        if course.inner == last_axes[0] { upright.or(lines) } else { lines.or(upright) }
    }

    /// The world axis that a field would have the rows of its tiles run along, and whether it then
    /// keeps what it has found from one tile to the next.
    pub fn favourite_rows(
        active: &ActiveField<'_>,
        is_value: bool,
        tile: &Tile,
    ) -> Option<(usize, bool)> {
        let (worlds, path) = (active.field.followed_axes()?, active.field.kernel.grid_path()?);
        let is_along_lanes = worlds[0] == tile.axes[0];
        match path {
            GridPath::Factored { last_axes, is_separable } if is_value => {
                let inner = Course::new(worlds, last_axes, tile).inner;
                Some((worlds[inner], is_separable && is_along_lanes && inner == last_axes[0]))
            }
            GridPath::Factored { .. } | GridPath::Nearest => {
                is_along_lanes.then_some((worlds[1], true))
            }
        }
    }
}

fn columns_pay<L: Simd>(active: &ActiveField<'_>, tile: &Tile) -> bool {
    let (local, dimensions) = (&active.field.map.local, active.field.kernel.dimensions);
    // Operations for each vector, as counted in the Perlin kernels.
    let [width, _, slices] = tile.shape();
    let new_planes = |axis: usize, ratio: f32, samples: usize| {
        let world_axis = tile.axes[axis];
        let cells_per_sample = (local[axis][world_axis] * ratio).abs()
            * from_fixed(tile.section.step[world_axis]) as f32;
        (cells_per_sample + 2.0 / samples as f32).min(2.0)
    };
    let rows = tile.section.size[tile.axes[1]] as usize;
    let (mut grid, mut scattered) = (0.0, 0.0);
    for octave in active.octaves {
        let plane =
            if dimensions == 2 { 22.0 } else { 16.0 + 26.0 * new_planes(2, octave.ratio, slices) };
        grid += 8.0 + plane * new_planes(1, octave.ratio, rows) + 50.0 / (rows * slices) as f32;
        scattered += if dimensions == 2 { 75.0 } else { 175.0 };
    }
    let vectors = (width.div_ceil(L::LANES) * slices).next_multiple_of(GROUP);
    grid * ((vectors * L::LANES) as f32) < scattered * (width * slices) as f32
}
