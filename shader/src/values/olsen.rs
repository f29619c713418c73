//! Traces the values and bounds of Olsen noise, and the cells of its pyramids.
//!
//! It takes the steps of [`noiseloom_compiler::request::olsen`], with a loop over the levels, so that the
//! level of detail needs no new shader.

use std::array;

use noiseloom_compiler::program::source::Ladder;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::olsen::{MEAN, Patch, Place, between, blur, key, value, with_bit};

use super::Library;
use crate::ir::{Float, Host, Integer, Quad, bundle, trace};

/// A source, and the cells on its finest level that follow a position.
#[derive(Clone, Copy)]
struct Descent {
    source: Integer,
    /// The index of its first level among the program's.
    first_level: Integer,
    next: [Integer; 3],
}

bundle!(Descent: source, first_level, next);

impl Descent {
    fn places(self, fractions: [Float; 3]) -> [Place<Float>; 3] {
        array::from_fn(|axis| Place { next: self.next[axis], fraction: fractions[axis] })
    }

    /// How many levels have the patch in their kept boxes. A patch is `layers` cells deep.
    fn kept_levels(self, layers: usize) -> Integer {
        let [x, y, z] = self.next;
        Host::Function("nl_kept_levels").read(&[self.first_level, x, y, z, Integer::index(layers)])
    }

    /// The patch of three cells a side, from the kept box of a level.
    fn kept_patch<const LEN: usize>(self, level: Integer) -> [Float; LEN] {
        let [x, y, z] = self.next;
        let layout: Quad = Host::Function("nl_kept_patch").read(&[level, x, y, z]);
        let [corner, row, layer, _] = layout.components();
        array::from_fn(|at| {
            let [x, y, z] = [at % 3, at / 3 % 3, at / 9].map(Integer::index);
            Host::Function("nl_kept_cell").read(&[corner + x + y * row + z * layer])
        })
    }
}

impl Library<'_> {
    fn descent(self, source: usize, next: [Integer; 3]) -> Descent {
        let [source, first_level] = [source, self.table.first_level(source)].map(Integer::index);
        Descent { source, first_level, next }
    }

    /// The source with this index, at a lattice position.
    pub(super) fn sample_olsen(
        self,
        source: usize,
        ladder: &Ladder,
        at: &[LatticeCoordinate<Float>; 3],
    ) -> Float {
        let places: [_; 3] = array::from_fn(|axis| Place::new(at[axis], ladder.periods[axis]));
        let site = (self.descent(source, places.map(|at| at.next)), places.map(|at| at.fraction));
        let cell = match ladder.dimensions {
            2 => trace::call("nl_olsen_2d", site, |site| self.olsen_cell::<9>(site)),
            _ => trace::call("nl_olsen_3d", site, |site| self.olsen_cell::<27>(site)),
        };
        value(cell, Float::splat(ladder.gain))
    }

    /// Bounds on the source with this index, within `radius` of a lattice position.
    pub(super) fn bound_olsen(
        self,
        source: usize,
        ladder: &Ladder,
        centre: &[LatticeCoordinate<Float>; 3],
        radius: Float,
    ) -> Interval<Float> {
        let lowest: [_; 3] =
            array::from_fn(|axis| Place::lowest(centre[axis], radius, ladder.periods[axis]));
        let site = (self.descent(source, lowest.map(|it| it.0.next)), lowest.map(|it| it.1));
        let cells = match ladder.dimensions {
            2 => trace::call("nl_bound_olsen_2d", site, |site| self.olsen_bounds::<16>(site)),
            _ => trace::call("nl_bound_olsen_3d", site, |site| self.olsen_bounds::<64>(site)),
        };
        let [low, high] = [cells.low, cells.high].map(|it| value(it, Float::splat(ladder.gain)));
        Interval { low, high }
    }

    /// Defines `nl_olsen_cell`, which gives a cell from its parents. Bit `k` of a parent's number
    /// is set if it is the far one along axis `k`.
    pub(crate) fn define_olsen_cell(self, dimensions: usize) {
        trace::entry("nl_olsen_cell", "float parents[PARENTS], int level, ivec3 index", || {
            let level = self.table.level(Host::Variable("level").read(&[]));
            let index: [Integer; 3] = Host::elements("index");
            let mut cells = Host::elements::<Float, 8>("parents")[..1 << dimensions].to_vec();
            let mut keys = Integer::splat(0);
            for axis in 0..dimensions {
                cells = cells.chunks(2).map(|pair| blur(pair[0], pair[1])).collect();
                keys = keys ^ key(index[axis], level.salts[axis]);
            }
            vec![with_bit(cells[0], keys, level.half_worth)]
        });
    }

    /// The patch on the level with this index, from the one above it.
    fn descended<const SIDE: usize, const LEN: usize>(
        self,
        descent: Descent,
        cells: [Float; LEN],
        level: Integer,
    ) -> [Float; LEN] {
        let (mut patch, level) = (Patch::<_, SIDE, LEN>(cells), self.table.level(level));
        let second = |next| Host::Function("nl_cell_of_width").read(&[next, level.width]);
        patch.descend(&descent.next.map(second), &level);
        patch.0
    }

    fn olsen_cell<const LEN: usize>(self, (descent, fractions): (Descent, [Float; 3])) -> Float {
        let (levels, [zero, one]) = (self.table.source(descent.source), [0, 1].map(Integer::splat));
        let kept = self.has_pyramids.then(|| descent.kept_levels(LEN / 9));
        // The loop starts on the last level that is both kept and whole.
        let first = kept.map_or(zero, |kept| {
            let skipped = Integer::select(kept.less(levels.whole), kept, levels.whole) - one;
            Integer::select(skipped.less(zero), zero, skipped)
        });
        let start = ([Float::splat(MEAN); LEN], Float::splat(MEAN));
        let turn = |index: Integer, (above, cell): ([Float; LEN], Float)| {
            let level = descent.first_level + index;
            let descended = || self.descended::<3, LEN>(descent, above, level);
            let cells = kept.map_or_else(descended, |kept| {
                trace::branch(index.less(kept), || descent.kept_patch(level), descended)
            });
            let read = || {
                let places = descent.places(fractions);
                let own = Patch::<_, 3, LEN>(cells).read(&places, &self.table.level(level));
                let is_whole = index.less(levels.whole);
                between(cell, own, Float::select(is_whole, Float::splat(1.0), levels.presence))
            };
            (cells, trace::branch((index + one).less(levels.whole), || cell, read))
        };
        trace::repeat(first..levels.count, start, turn).1
    }

    fn olsen_bounds<const LEN: usize>(
        self,
        (descent, spans): (Descent, [Integer; 3]),
    ) -> Interval<Float> {
        let (levels, mean) = (self.table.source(descent.source), Float::splat(MEAN));
        let places = descent.places([Float::splat(0.0); 3]);
        let lowest = array::from_fn(|axis| (places[axis], spans[axis]));
        let widest = Interval { low: mean - levels.reach, high: mean + levels.reach };
        let turn = |index, (above, bounds, rest): ([Float; LEN], Interval<Float>, Float)| {
            let cells = self.descended::<4, LEN>(descent, above, descent.first_level + index);
            let level = self.table.level(descent.first_level + index);
            let rest = rest - level.half_worth;
            (cells, Patch::<_, 4, LEN>(cells).narrow(bounds, &lowest, &level, rest), rest)
        };
        trace::repeat(Integer::splat(0)..levels.whole, ([mean; LEN], widest, levels.reach), turn).1
    }
}
