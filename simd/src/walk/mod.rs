//! The grid paths, which walk a tile's columns and keep what neighbouring samples share.

mod cells;
mod columns;
mod spans;

use noiseloom_compiler::program::Code;
use noiseloom_compiler::program::query::VALUE;
use noiseloom_compiler::request::ActiveField;
use noiseloom_graph::from_fixed;
use noiseloom_kernels::cellular::Nearest;
use noiseloom_kernels::separable::Separable;
use noiseloom_kernels::{Kernel, WithKernel};

use crate::block::prefetch::{Address, Lookahead, Wanted};
use crate::block::{Destination, Tile};
use crate::context::Context;
use crate::cover::LaneBits;
use crate::lanes::Simd;
use crate::scratch::grow;
use crate::tape::Step;
use cells::CellColumns;
use columns::{Columns, GROUP};

/// The most octaves whose fields keep their columns from tile to tile, which bounds the memory.
const KEPT_OCTAVES: usize = 512;

/// A walk pays as long as one sample in this many is needed.
const SPARSEST: usize = 12;

/// The columns of a program's fields.
struct FieldColumns<L> {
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
    fn start(&mut self, code: &Code) {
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

/// What the grid paths keep from tile to tile.
pub struct Walks<L> {
    columns: FieldColumns<L>,
    cells: CellColumns<L>,
}

impl<L> Default for Walks<L> {
    fn default() -> Self {
        Self { columns: FieldColumns::default(), cells: CellColumns::default() }
    }
}

impl<L: Simd> Walks<L> {
    /// Prepares for a request.
    pub fn start(&mut self, code: &Code) {
        self.columns.start(code);
    }

    /// Whether a step can take the grid path here, and is faster for it. It is not when lanes are
    /// mostly empty, or few samples share a cell.
    pub fn pays(&mut self, context: &Context<'_>, step: &Step, tile: &Tile) -> bool {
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

    /// Computes a step for the rows of a tile that have a bit in `masks`, or for all, unless it is
    /// quicker to take those samples one by one. `into` is its register.
    pub fn fill_covered(
        &mut self,
        context: &Context<'_>,
        wanted: &mut Wanted,
        step: &Step,
        tile: &Tile,
        masks: Option<&[LaneBits]>,
        into: &mut [f32],
    ) -> bool {
        if !self.pays(context, step, tile) {
            return false;
        }
        let [width, count, slices] = tile.shape();
        let (row_len, mut rows) = (width * slices, 0..count);
        if let Some(masks) = masks {
            let first = masks.iter().position(|&mask| mask != 0).unwrap_or(0);
            let end = masks.iter().rposition(|&mask| mask != 0).map_or(0, |last| last + 1);
            rows = first * L::LANES / row_len..(end * L::LANES).div_ceil(row_len).min(count);
            let samples: u32 = masks[first..end].iter().map(|mask| mask.count_ones()).sum();
            if samples as usize * SPARSEST < rows.len() * row_len || rows.is_empty() {
                return false;
            }
            let stand_in = context.instance.program.stand_in(step.value);
            into[..rows.start * row_len].fill(stand_in);
            into[rows.end * row_len..].fill(stand_in);
        }
        let part = tile.slab(tile.axes[1], (rows.start as u32, rows.len() as u32));
        self.fill(
            context,
            wanted,
            step,
            &part,
            part.in_register(&mut into[rows.start * row_len..]),
        );
        true
    }

    /// Computes a step on a tile for which [`pays`](Self::pays).
    pub fn fill(
        &mut self,
        context: &Context<'_>,
        wanted: &mut Wanted,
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
            ahead: wanted.tile.take().unwrap_or(Lookahead {
                first: Address::of(into.samples).plus(2 * into.row_stride),
                ..into.lookahead()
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
    ahead: Lookahead,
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
        self.columns.fill::<K>(self.active, self.tile, self.into, self.ahead);
    }
}
