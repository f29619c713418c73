//! The nearest point of a cellular field, which a lookup samples at.

use noiseloom_kernels::cellular::Search;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::position::ANCHOR_BITS;

use super::{Field, LatticeOrigin};

/// The most cells that the remainder of a nearest point is from 0.
pub(crate) const NEAREST_REMAINDER_LIMIT: f32 = (1 << (ANCHOR_BITS - 1)) as f32 + 2.0;
/// The largest magnitude of its anchor.
pub(crate) const NEAREST_ANCHOR_LIMIT: f32 = (1 << (31 - ANCHOR_BITS)) as f32;

/// The remainders and the anchors of the nearest point, where the first octave has this origin.
///
/// They depend only on which point is nearest, so they have the same bits all over its cell.
#[inline(always)]
pub fn nearest<F: Real>(
    field: &Field,
    origin: &LatticeOrigin<F::Int>,
    anchors: &[F::Int; 3],
    local: &[F; 3],
) -> [F; 6] {
    #[inline(always)]
    fn in_dimensions<const D: usize, F: Real>(
        field: &Field,
        origin: &LatticeOrigin<F::Int>,
        anchors: &[F::Int; 3],
        local: &[F; 3],
    ) -> [F; 6] {
        let (octave, cells) =
            (&field.octaves[0], field.kernel.cells.expect("a lookup's field is cellular"));
        let finder = octave.cell_finder_in_lanes(origin);
        let cell = finder.cell::<Search<D>>(octave.bases_in_lanes(origin, D, Some(anchors)), local);
        let (point, mut results) =
            (Search::<D>::new(cells).nearest_point(&cell), [F::splat(0.0); 6]);
        for axis in 0..D {
            // What the seed has added to the lattice position is no part of the world's.
            let (cells, fraction) = origin[axis].scatter_from::<F>(octave.bias[axis].splat());
            let mut index = cell[axis].cell + point.steps[axis] - cells;
            if let Some(tile) = &finder.tile {
                index = tile[axis].period.wrap(index);
            }
            let rest = index.shift_left(32 - ANCHOR_BITS).shift_right(32 - ANCHOR_BITS);
            let inside = point.offset[axis] - fraction;
            results[axis] = F::from_int(rest) + inside;
            results[3 + axis] = F::from_int((index - rest).shift_right(ANCHOR_BITS));
        }
        results
    }
    match field.kernel.dimensions {
        2 => in_dimensions::<2, F>(field, origin, anchors, local),
        _ => in_dimensions::<3, F>(field, origin, anchors, local),
    }
}
