//! How far a displacement may go before a lattice position no longer fits its integers.

use std::ops::Range;

use noiseloom_graph::{POSITION_LIMIT, from_fixed};
use noiseloom_kernels::arithmetic::settle;
use noiseloom_kernels::position::ANCHOR_SPACING;

use super::field::{Field, Map};
use super::source::Source;

/// 2^31, less a margin for rounding and for the seed's fraction of a cell.
pub const CELL_LIMIT: f64 = POSITION_LIMIT - 4096.0;

/// Every octave is computed from the first one's coordinates, even when that is absent. Counting no
/// ratio as lower than this keeps those below 2^61.
pub const LEAST_RATIO: f64 = 1.0 / (1 << 30) as f64;

/// A displacement of this size leaves the world from anywhere.
pub const WORLD_WIDTH: f32 = (1u64 << 32) as f32;

/// The largest displacement along each axis at which the float part fits, in an octave with `ratio`
/// times the map's frequency. The position's own share may take up to half of the room.
fn leeway(map: &Map, ratio: f64) -> f32 {
    let room = CELL_LIMIT / ratio.max(LEAST_RATIO);
    let of_row = |row: &[f32; 6]| {
        let row = row.map(|factor| f64::from(factor).abs());
        // In a tile the cell must not wrap either, so the whole period counts.
        let span = |axis: usize| from_fixed(map.period[axis]).max(f64::from(ANCHOR_SPACING) / 2.0);
        let taken: f64 = (0..3).map(|axis| row[axis] * span(axis)).sum();
        (room - taken).max(room / 2.0) / (row[3] + row[4] + row[5])
    };
    let least = map.local.iter().map(of_row).fold(f64::INFINITY, f64::min);
    settle((least as f32).next_down().max(0.0), true)
}

impl Field {
    /// The leeway of these octaves.
    pub(crate) fn leeway(&self, octaves: Range<usize>) -> f32 {
        let ratios = self.octaves[octaves].iter().map(|octave| octave.ratio);
        leeway(&self.map, ratios.fold(0.0, f32::max).into())
    }
}

impl Source {
    /// Its leeway.
    pub(crate) fn leeway(&self) -> f32 {
        leeway(&self.map, self.growth())
    }
}
