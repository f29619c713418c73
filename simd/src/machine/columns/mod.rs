//! The grid path of separable noise.
//!
//! A tile is a set of columns, one for each lane and slice, that are walked row by row. For each
//! octave, the columns hold the noise on the two lattice planes around the current row, and get a
//! new plane only when the row enters a new cell. A sample then costs only the kernel's last step
//! for each octave, summed in registers.
//!
//! The steps are linear in each axis's weights. So the same walk gives a derivative of an unweighted
//! fBm, if it takes the derivatives of the weights along that axis.

mod spans;
mod walk;

use noiseloom_compiler::program::Code;
use noiseloom_compiler::query::VALUE;
use noiseloom_compiler::request::ActiveField;
use noiseloom_graph::from_fixed;
use noiseloom_kernels::cellular::Nearest;
use noiseloom_kernels::fractal::Shape;
use noiseloom_kernels::separable::Separable;
use noiseloom_kernels::{Kernel, WithKernel};

use super::cells::{self, CellColumns};
use super::prefetch::{Address, Target};
use super::{Context, Destination, Machine, Tile, grow};
use crate::lanes::Simd;
use crate::tape::Step;
use walk::{Columns, GROUP};

/// The most octaves whose fields keep their columns from tile to tile, which bounds the memory.
const KEPT_OCTAVES: usize = 512;

/// The columns of a program's fields.
pub struct FieldColumns<L> {
    /// For each field, one for each of its slopes and one for its value.
    all: Vec<[Columns<L>; 4]>,
    /// The fields from this one on take turns with its columns.
    shared: usize,
}

impl<L> Default for FieldColumns<L> {
    fn default() -> Self {
        Self { all: Vec::new(), shared: 0 }
    }
}

impl<L: Simd> FieldColumns<L> {
    /// Prepares for a request.
    pub fn start(&mut self, code: &Code) {
        self.shared = code.fields.partition_point(|field| field.first_octave < KEPT_OCTAVES);
        let used = code.fields.len().min(self.shared + 1);
        grow(&mut self.all, used);
        self.all[..used].iter_mut().flatten().for_each(Columns::forget);
    }

    fn get(&mut self, field: usize, part: usize) -> &mut Columns<L> {
        let columns = &mut self.all[field.min(self.shared)][part];
        if columns.field != field {
            columns.forget();
        }
        (columns.field, columns.part) = (field, part);
        columns
    }
}

impl<L: Simd> Machine<L> {
    /// Whether a step can take the grid path here, and is faster for it. It is not when lanes are
    /// mostly empty, or few samples share a cell.
    pub fn grid_path_pays(&mut self, context: &Context<'_>, step: &Step, tile: &Tile) -> bool {
        let Some((field, part)) = step.grid_path() else { return false };
        let [width, _, slices] = tile.shape();
        let judged = [width, slices, tile.axes[1]];
        match &mut self.columns.get(field, part).verdict {
            Some((shape, pays)) if *shape == judged => *pays,
            verdict => {
                verdict
                    .insert((
                        judged,
                        pays::<L>(&context.instance.field(field, context.detail), tile),
                    ))
                    .1
            }
        }
    }

    /// Computes a step on a tile for which [`grid_path_pays`](Self::grid_path_pays).
    pub fn grid_noise(
        &mut self,
        context: &Context<'_>,
        step: &Step,
        tile: &Tile,
        into: Destination<'_>,
    ) {
        let (field, part) = step.grid_path().expect("the grid path pays");
        let mut active = context.instance.field(field, context.detail);
        let columns = self.columns.get(field, part);
        if part != VALUE {
            active.start = 0.0;
        }
        active.field.kernel.dispatch(Walk {
            columns,
            cells: &mut self.cells,
            active: &active,
            tile,
            // Its own destination is fetched two rows ahead.
            ahead: self.wanted.tile.take().unwrap_or(Target {
                first: Address::of(into.samples).plus(2 * into.row_stride),
                ..into.target()
            }),
            into,
        });
    }
}

fn pays<L: Simd>(active: &ActiveField<'_>, tile: &Tile) -> bool {
    let (local, dimensions) = (&active.field.map.local, active.field.kernel.dimensions);
    if (0..dimensions).any(|axis| local[axis][tile.axes[axis]] == 0.0) {
        return false;
    }
    if active.field.kernel.cells.is_some() {
        // A tile has at least this many rows, unless the section has fewer.
        return cells::pays::<L>(active, tile, tile.section.size[tile.axes[1]].min(4) as usize);
    }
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

struct Walk<'a, L> {
    columns: &'a mut Columns<L>,
    cells: &'a mut CellColumns<L>,
    active: &'a ActiveField<'a>,
    tile: &'a Tile,
    into: Destination<'a>,
    ahead: Target,
}

impl<L: Simd> WithKernel for Walk<'_, L> {
    type Output = ();

    fn with<K: Kernel>(self, _: K) {
        unreachable!("this kernel has no grid path");
    }

    fn with_nearest<const D: usize>(self, kernel: Nearest<D>) {
        self.cells.fill(kernel, self.active, self.tile, self.into);
    }

    fn with_separable<K: Separable>(self, _: K) {
        let Self { columns, active, tile, into, ahead, .. } = self;
        L::vectorize(
            #[inline(always)]
            || columns.enter::<K>(active, tile),
        );
        let [width, _, slices] = tile.shape();
        columns.targets.clear();
        for first in (0..width.div_ceil(L::LANES)).map(|vector| first_lane::<L>(vector, width)) {
            columns.targets.extend((0..slices).map(|slice| {
                [into.slice_stride, ahead.slice_stride].map(|stride| slice * stride + first)
            }));
        }
        // Each of the short formulas gets a loop of its own.
        match active.field.shape {
            Shape::Plain => L::vectorize(
                #[inline(always)]
                || columns.walk::<K>(active, Shape::Plain, tile, into, ahead),
            ),
            Shape::Ridged => L::vectorize(
                #[inline(always)]
                || columns.walk::<K>(active, Shape::Ridged, tile, into, ahead),
            ),
            Shape::Weighted(wave) => L::vectorize(
                #[inline(always)]
                || columns.walk::<K>(active, Shape::Weighted(wave), tile, into, ahead),
            ),
        }
    }
}

/// Where a row's vector starts. The last overlaps the one before, so that it can be stored whole.
#[inline(always)]
pub fn first_lane<L: Simd>(vector: usize, width: usize) -> usize {
    (vector * L::LANES).min(width.saturating_sub(L::LANES))
}
