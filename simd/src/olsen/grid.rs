//! The node's values on a grid whose axes follow the field's.

use std::array;
use std::num::Wrapping;

use noiseloom_compiler::program::source::Ladder;
use noiseloom_compiler::request::ActiveSource;
use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::olsen::Levels;
use noiseloom_graph::{FIXED_ONE, from_fixed};
use noiseloom_kernels::olsen::{Level, MEAN, Place, between};
use noiseloom_kernels::position::{Fixed, anchor_of, local_coordinate, remainder_of};

use super::pieces::{BoxOutput, Piece, lane_axis, with_margins};
use super::pyramid::{Format, Pyramid, Values, Window};
use super::rows::{RowLayout, Taps};
use crate::lanes::{MAX_LANES, Simd, floats_mut, reserve, vectorize};

/// The memory for sampling grids.
pub struct Resampler<L> {
    pyramid: Pyramid<L>,
    taps: [Taps; 3],
    /// The lower cell of each sample along one axis.
    cells: Vec<i64>,
    /// A piece's samples, as cells.
    samples: Vec<L>,
}

impl<L> Default for Resampler<L> {
    fn default() -> Self {
        Self {
            pyramid: Pyramid::default(),
            taps: Default::default(),
            cells: Vec::new(),
            samples: Vec::new(),
        }
    }
}

/// An Olsen source on a grid.
pub struct GridRoute<'a> {
    active: ActiveSource<'a>,
    ladder: &'a Ladder,
    grid: Grid,
    /// The world axis that each of the field's follows.
    axes: [Option<usize>; 3],
    /// The samples along each of the field's axes.
    size: [usize; 4],
    /// The cells of the last active level in a world unit, along each of the field's axes.
    density: [f64; 3],
}

impl<'a> GridRoute<'a> {
    /// The route, if the source has one and it costs less than sampling `wanted` points. The grid
    /// has one sample along the axes that the source does not follow.
    pub fn new<L: Simd>(active: ActiveSource<'a>, grid: Grid, wanted: u64) -> Option<Self> {
        let (source, last_level) = (active.source, active.detail.active.checked_sub(1)?);
        let (ladder, axes) = (source.pyramid()?, source.followed_axes()?);
        let along = |axis: usize| axes.get(axis).copied().flatten();
        let size = array::from_fn(|axis| along(axis).map_or(1, |world| grid.size[world] as usize));
        let density = array::from_fn(|axis| {
            let scale = along(axis).map_or(0.0, |world| source.map.local[axis][world].abs());
            f64::from(scale) / f64::from(ladder.width(last_level))
        });
        let route = Self { active, ladder, grid, axes, size, density };
        // Denser cells than this are finer than a position's rounding, and the count could be off.
        let is_countable = density.iter().all(|&density| density <= 4096.0);
        (is_countable && route.cost::<L>() < route.point_cost::<L>(wanted)).then_some(route)
    }

    /// In lane operations, which all instruction sets take about the same time for.
    fn point_cost<L: Simd>(&self, points: u64) -> f64 {
        let per_level = if self.ladder.dimensions == 2 { 200 } else { 600 };
        points.div_ceil(L::LANES as u64) as f64 * (self.active.detail.active * per_level) as f64
    }

    fn cost<L: Simd>(&self) -> f64 {
        let whole_cells = self.whole_cells();
        let (cells, lane) = (self.largest_level(self.size, whole_cells), lane_axis(self.size));
        let rows: f64 =
            (0..4).filter(|&axis| axis != lane).map(|axis| cells[axis] as f64).product();
        let per_row = 30.0 + 20.0 * cells[lane].div_ceil(L::LANES) as f64;
        let gathers = if cells[lane].abs_diff(self.size[lane]) <= 2 {
            0.0
        } else {
            2.0 * self.size[lane] as f64
        };
        let taps = if whole_cells.is_some() { 0 } else { 40 * self.size.iter().sum::<usize>() };
        let runs = (1 + self.active.detail.active - self.active.detail.whole())
            * self.active.detail.active;
        rows * (per_row + gathers) + (taps + 400 * self.ladder.dimensions * runs) as f64
    }

    /// About how many cells of the last active level this many samples lie among.
    fn cells(&self, size: [usize; 4]) -> [usize; 4] {
        array::from_fn(|axis| match self.axes.get(axis) {
            Some(&Some(world)) => {
                let length = (size[axis] - 1) as f64 * from_fixed(self.grid.step[world]);
                (length * self.density[axis]).min(u32::MAX as f64 / 4.0) as usize + 2
            }
            _ => 1 + usize::from(axis < self.ladder.dimensions),
        })
    }

    /// How far apart the samples are along each axis, if each is a cell of the finest level and they
    /// are neighbours or an even number of cells apart.
    fn whole_cells(&self) -> Option<[usize; 4]> {
        let (source, grid) = (self.active.source, &self.grid);
        let along = |world: usize| {
            let step = if grid.size[world] == 1 { FIXED_ONE } else { grid.step[world] };
            let is_whole =
                grid.origin[world].wrapping_add(source.map.offset[world]) % FIXED_ONE == 0;
            (is_whole && (step == FIXED_ONE || step % (2 * FIXED_ONE) == 0))
                .then_some((step / FIXED_ONE) as usize)
        };
        let [x, y, z] = self.axes.map(|world| world.map_or(Some(1), along));
        let is_finest =
            self.active.detail.whole() == self.ladder.levels() && source.has_world_cells();
        is_finest.then_some([x?, y?, z?, 1])
    }

    /// About the most cells that any level has for this many samples.
    fn largest_level(&self, size: [usize; 4], whole_cells: Option<[usize; 4]>) -> [usize; 4] {
        match whole_cells {
            Some(spacing) => {
                array::from_fn(|axis| size[axis].saturating_mul(spacing[axis].div_ceil(2)))
            }
            None => self.cells(size),
        }
    }

    /// Fills `values` with the grid's samples, x fastest.
    pub fn fill<L: Simd>(&self, memory: &mut Resampler<L>, values: &mut [f32]) {
        let levels = Levels::new(self.ladder, self.active.seed, self.active.detail);
        let (lane, format) = (lane_axis(self.size), Values(self.ladder.gain));
        let (mut into, whole_cells) = (BoxOutput::packed(values, self.size), self.whole_cells());
        let mut write = |piece: Piece| {
            let into = into.at(piece.first);
            if let Some(spacing) = whole_cells {
                let first = array::from_fn(|axis| match axis < self.ladder.dimensions {
                    true => i64::from(self.place(axis, piece.first[axis]).next.0) - 1,
                    false => 0,
                });
                let window = (Window { first, size: piece.size }, spacing);
                memory.pyramid.write(self.ladder, levels.active(), window, lane, format, into);
            } else {
                let shape = RowLayout { size: piece.size, lane };
                self.interpolate(memory, &levels, piece, shape);
                write_rows(&memory.samples, shape, format, into);
            }
        };
        let memory_of = |size: [usize; 4]| {
            let cells = self.largest_level(size, whole_cells);
            with_margins(array::from_fn(|axis| cells[axis].max(size[axis])), self.ladder.dimensions)
        };
        Piece { first: [0; 4], size: self.size }.for_each_part(lane, &memory_of, &mut write);
    }

    /// Where a sample lies along one of the field's axes, before that wraps.
    #[inline]
    fn place(&self, axis: usize, sample: usize) -> Place<f32> {
        let (source, mut anchors, mut inputs) = (self.active.source, [Wrapping(0); 3], [0.0; 6]);
        if let Some(world) = self.axes[axis] {
            let coordinate = self.grid.coordinate(world, sample as u32);
            let fixed = Fixed::splat(coordinate.wrapping_add(source.map.offset[world]));
            (anchors[world], inputs[world]) = (anchor_of(fixed), remainder_of(fixed));
        }
        let base = source.lattice.bases(&source.lattice.bias, 3, Some(&anchors))[axis];
        Place::new(
            base.moved(local_coordinate(&source.map.local[axis], &inputs), source.lattice.ratio),
            0,
        )
    }

    /// Leaves `memory.samples` with a piece, from the last whole level and any fading one.
    fn interpolate<L: Simd>(
        &self,
        memory: &mut Resampler<L>,
        levels: &Levels<'_>,
        piece: Piece,
        shape: RowLayout,
    ) {
        let (detail, vectors) = (levels.detail, shape.strides::<L>().1);
        if detail.whole() == 0 {
            floats_mut(reserve(&mut memory.samples, vectors)).fill(MEAN);
        }
        for count in detail.whole().max(1)..=detail.active {
            let (levels, mut window) =
                (&levels.active()[..count], Window { first: [0; 4], size: [1; 4] });
            vectorize!(L, || {
                for axis in 0..self.ladder.dimensions {
                    (window.first[axis], window.size[axis]) =
                        self.set_taps(memory, axis, piece, &levels[count - 1]);
                }
            },);
            memory.pyramid.descend(self.ladder, levels, window, shape.lane);
            let Resampler { pyramid: Pyramid { rows, .. }, taps, samples, .. } = memory;
            vectorize!(L, || {
                for axis in 0..self.ladder.dimensions {
                    rows.resample(axis, &taps[axis]);
                }
                if count == detail.whole() {
                    return std::mem::swap(samples, &mut rows.cells);
                }
                for (sample, &finer) in samples[..vectors].iter_mut().zip(&rows.cells) {
                    *sample = between(*sample, finer, L::splat(detail.presence));
                }
            },);
        }
    }

    /// Sets a piece's taps along one axis. Returns the first cell that they read, and the count.
    #[inline(always)]
    fn set_taps<L>(
        &self,
        memory: &mut Resampler<L>,
        axis: usize,
        piece: Piece,
        level: &Level<f32>,
    ) -> (i64, usize) {
        let (Resampler { taps, cells, .. }, len) = (memory, piece.size[axis]);
        let (cells, taps) = (reserve(cells, len), &mut taps[axis]);
        let shares = reserve(&mut taps.shares, len + MAX_LANES);
        let start = self.place(axis, piece.first[axis]).next;
        for sample in 0..len {
            let place = self.place(axis, piece.first[axis] + sample);
            // Measured from the first, so that the cells stay in order where an index overflows.
            let next = i64::from(start.0) + i64::from((place.next - start).0);
            let is_upper;
            (is_upper, shares[sample]) = place.on(level);
            cells[sample] = (next >> level.shift()) - 1 + i64::from(is_upper);
        }
        let (low, high) = cells
            .iter()
            .fold((i64::MAX, i64::MIN), |(low, high), &cell| (low.min(cell), high.max(cell)));
        taps.cells.clear();
        taps.cells.extend(cells.iter().map(|cell| (cell - low) as usize));
        (low, (high - low) as usize + 2)
    }
}

fn write_rows<L: Simd>(samples: &[L], shape: RowLayout, format: Values, into: BoxOutput<'_, f32>) {
    let ([a, b, _], width) = (shape.row_axes(), shape.size[shape.lane]);
    vectorize!(L, || {
        let mut rows = samples.chunks_exact(shape.pitch::<L>());
        for j in 0..shape.size[b] {
            for (i, row) in (0..shape.size[a]).zip(&mut rows) {
                let into = &mut into.samples[i * into.strides[a] + j * into.strides[b]..][..width];
                let mut vectors = into.chunks_exact_mut(L::LANES);
                for (into, &cells) in (&mut vectors).zip(row) {
                    format.write(cells, into);
                }
                format.write_some(row[row.len() - 1], vectors.into_remainder());
            }
        }
    },);
}
