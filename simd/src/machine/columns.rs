//! The grid path of separable noise.
//!
//! A tile is a set of columns, one for each lane and slice, that are walked row by row. For each
//! octave, the columns hold the noise on the two lattice planes around the current row, and get a
//! new plane only when the row enters a new cell. A sample then costs only the kernel's last step
//! for each octave, summed in registers.
//!
//! The steps are linear in each axis's weights. So the same walk gives a derivative of an unweighted
//! fBm, if it takes the derivatives of the weights along that axis.

use noiseloom_compiler::dual::Dual;
use noiseloom_compiler::kernel::arithmetic::flush;
use noiseloom_compiler::kernel::cellular::Nearest;
use noiseloom_compiler::kernel::fractal::{Shape, Sum};
use noiseloom_compiler::kernel::lattice::Span;
use noiseloom_compiler::kernel::separable::{Partial, Separable, Weights};
use noiseloom_compiler::kernel::{Kernel, WithKernel};
use noiseloom_compiler::lanes::{Int, Real};
use noiseloom_compiler::query::VALUE;
use noiseloom_compiler::request::ActiveField;
use noiseloom_graph::from_fixed;

use super::axis::Line;
use super::cells::{self, CellColumns};
use super::prefetch::{Address, Target};
use super::{Context, Destination, Machine, Tile};
use crate::lanes::{Simd, reserve};
use crate::tape::Step;

/// No key is this wide.
const NO_PLANE: u64 = u64::MAX;

/// Vectors of columns that share one load of a row's weights.
const GROUP: usize = 8;

/// The cells of a vector of samples along one axis, with the weights of their sides.
#[derive(Clone, Copy)]
struct Spans<L> {
    /// Integers, by their bits.
    keys: [L; 2],
    weights: Weights<L>,
}

/// A field's state from one tile to the next further along the rows.
pub struct Columns<L> {
    /// The lattice axis of the derivative that is computed, or [`VALUE`].
    part: usize,
    /// The first sample and the size of the last tile, along its lanes and slices.
    footprint: Option<[(i64, u32); 2]>,
    /// The width, slices and row axis that [`Machine::grid_path_pays`] last judged, and its verdict.
    verdict: Option<([usize; 3], bool)>,
    lines: [Line<L>; 3],
    /// For each octave, the spans of each vector along the lanes.
    lanes: Vec<Spans<L>>,
    /// For each octave, the span of each slice.
    slices: Vec<Spans<f32>>,
    /// For each octave, the spans of the current vector of rows, with the even lattice plane first.
    rows: Vec<Spans<L>>,
    /// For each octave, the keys of the even and the odd plane that `planes` holds.
    held: Vec<[u64; 2]>,
    /// For each group and octave: the values on both planes, then their slopes if there are any.
    planes: Vec<[L; GROUP]>,
    /// Where each vector of columns goes in a row of the destination, and of what is prefetched.
    /// Slices run fastest.
    targets: Vec<[usize; 2]>,
}

impl<L> Default for Columns<L> {
    fn default() -> Self {
        Self {
            part: VALUE,
            footprint: None,
            verdict: None,
            lines: Default::default(),
            lanes: Vec::new(),
            slices: Vec::new(),
            rows: Vec::new(),
            held: Vec::new(),
            planes: Vec::new(),
            targets: Vec::new(),
        }
    }
}

impl<L: Simd> Machine<L> {
    /// Whether a step can take the grid path here, and is faster for it. It is not when lanes are
    /// mostly empty, or few samples share a cell.
    pub fn grid_path_pays(&mut self, context: &Context<'_>, step: &Step, tile: &Tile) -> bool {
        let Some((field, part)) = step.grid_path() else { return false };
        let [width, _, slices] = tile.shape();
        let judged = [width, slices, tile.axes[1]];
        match &mut self.columns[field][part].verdict {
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
        let columns = &mut self.columns[field][part];
        columns.part = part;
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

#[inline(always)]
fn weights<K: Separable, F: Real>(axis: usize, offset: F, scale: f32) -> Weights<F> {
    if axis == 0 { K::x_weights(offset, F::splat(scale)) } else { K::weights(offset) }
}

/// The derivatives of the weights, where the offset changes at `rate`.
#[inline(never)]
fn sloped_weights<K: Separable, L: Simd>(
    axis: usize,
    offset: L,
    rate: f32,
    scale: f32,
) -> Weights<L> {
    L::vectorize(
        #[inline(always)]
        || {
            let Weights { value: [a, b], slope: [c, d] } =
                weights::<K, _>(axis, Dual::moving(offset, 0, L::splat(rate)), scale);
            Weights { value: [a.parts()[0], b.parts()[0]], slope: [c.parts()[0], d.parts()[0]] }
        },
    )
}

/// The entries of [`Columns::planes`] for one group and octave.
const fn plane_entries<K: Separable>() -> usize {
    if K::HAS_SLOPES { 4 } else { 2 }
}

impl<L: Simd> Spans<L> {
    /// The spans of a tile's samples from `first` on, along lattice axis `axis` of an octave.
    #[inline(always)]
    fn new<K: Separable>(
        active: &ActiveField<'_>,
        octave: usize,
        axis: usize,
        tile: &Tile,
        columns: &Columns<L>,
        first: usize,
    ) -> Self {
        let Span { keys, offset, .. } =
            columns.lines[axis].span(active, octave, (axis, tile.axes[axis]), first);
        let scale = active.coefficients[octave].scale;
        let weights = match columns.part == axis {
            true => sloped_weights::<K, L>(
                axis,
                offset,
                active.octaves[octave].ratio_along(axis),
                scale,
            ),
            false => weights::<K, L>(axis, offset, scale),
        };
        Self { keys: [L::from_bits(keys[0]), L::from_bits(keys[1])], weights }
    }

    /// Neighbouring keys differ by an odd number, so a plane keeps its side from cell to cell.
    /// At the seam of a tile it may not, and is computed again.
    #[inline(always)]
    fn even_side_first(self) -> Self {
        #[inline(always)]
        fn swap<L: Simd>(mask: L::Mask, [a, b]: [L; 2]) -> [L; 2] {
            [L::select(mask, b, a), L::select(mask, a, b)]
        }
        let (odd, Weights { value, slope }) =
            (self.keys[0].to_bits().shift_left(31).less(L::Int::splat(0)), self.weights);
        Self {
            keys: swap(odd, self.keys),
            weights: Weights { value: swap(odd, value), slope: swap(odd, slope) },
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Spans<f32> {
        #[inline(always)]
        fn pair<L: Simd>([a, b]: &[L; 2], lane: usize) -> [f32; 2] {
            [a.lanes()[lane % L::LANES], b.lanes()[lane % L::LANES]]
        }
        Spans {
            keys: pair(&self.keys, lane),
            weights: Weights {
                value: pair(&self.weights.value, lane),
                slope: pair(&self.weights.slope, lane),
            },
        }
    }
}

impl Spans<f32> {
    #[inline(always)]
    fn keys(&self) -> [u32; 2] {
        [self.keys[0].to_bits(), self.keys[1].to_bits()]
    }

    #[inline(always)]
    fn weights<L: Simd>(&self) -> Weights<L> {
        let Weights { value, slope } = self.weights;
        Weights {
            value: [L::splat(value[0]), L::splat(value[1])],
            slope: [L::splat(slope[0]), L::splat(slope[1])],
        }
    }
}

impl<L: Simd> Columns<L> {
    pub fn forget(&mut self) {
        (self.footprint, self.verdict) = (None, None);
    }

    /// Moves to a tile. Unless it continues the last one, that takes new spans and no planes.
    #[inline(always)]
    fn enter<K: Separable>(&mut self, active: &ActiveField<'_>, tile: &Tile) {
        let ([width, _, slices], octaves) = (tile.shape(), active.octaves.len());
        let starts = tile.axes.map(|axis| tile.section.coordinate(axis, tile.first[axis]));
        for axis in 0..K::DIMENSIONS {
            let world = tile.axes[axis];
            self.lines[axis].set(
                &tile.section,
                world,
                tile.first[world],
                tile.size[world],
                &active.field.map,
            );
        }
        let footprint = Some([(starts[0], width as u32), (starts[2], slices as u32)]);
        if std::mem::replace(&mut self.footprint, footprint) == footprint {
            return;
        }

        self.lanes.clear();
        self.slices.clear();
        for octave in 0..octaves {
            for vector in 0..width.div_ceil(L::LANES) {
                self.lanes.push(Spans::new::<K>(
                    active,
                    octave,
                    0,
                    tile,
                    self,
                    first_lane::<L>(vector, width),
                ));
            }
            for vector in 0..if K::DIMENSIONS == 3 { slices.div_ceil(L::LANES) } else { 0 } {
                let spans = Spans::new::<K>(active, octave, 2, tile, self, vector * L::LANES);
                self.slices.extend(
                    (vector * L::LANES..slices).take(L::LANES).map(|slice| spans.lane(slice)),
                );
            }
        }
        let groups = (width.div_ceil(L::LANES) * slices).div_ceil(GROUP);
        reserve(&mut self.planes, groups * octaves * plane_entries::<K>());
        self.held.clear();
        self.held.resize(octaves, [NO_PLANE; 2]);
    }

    #[inline(always)]
    fn walk<K: Separable>(
        &mut self,
        active: &ActiveField<'_>,
        shape: Shape,
        tile: &Tile,
        into: Destination<'_>,
        ahead: Target,
    ) {
        let ([width, rows, slices], octaves) = (tile.shape(), active.octaves.len());
        let group_entries = octaves * plane_entries::<K>();
        for row in 0..rows {
            if row % L::LANES == 0 {
                self.rows.clear();
                for octave in 0..octaves {
                    self.rows.push(
                        Spans::new::<K>(active, octave, 1, tile, self, row).even_side_first(),
                    );
                }
            }
            let mut stale = 0;
            for (spans, held) in self.rows.iter().zip(&self.held) {
                let keys = spans.lane(row).keys();
                stale |= u64::from(keys[0]) ^ held[0] | u64::from(keys[1]) ^ held[1];
            }
            if stale != 0 {
                self.refresh::<K>(row, slices);
            }

            let samples = &mut into.samples[row * into.row_stride..];
            for (group, targets) in self.targets.chunks(GROUP).enumerate() {
                let totals = sum_octaves::<K, L>(
                    shape,
                    active,
                    &self.planes[group * group_entries..],
                    &self.rows,
                    row,
                );
                if let (Ok(targets), true) =
                    (<&[[usize; 2]; GROUP]>::try_from(targets), width >= L::LANES)
                {
                    for vector in 0..GROUP {
                        // The mask changes nothing, but shows that the range cannot overflow.
                        let target = targets[vector][0] & (usize::MAX >> 1);
                        flush(totals[vector].total).store(&mut samples[target..target + L::LANES]);
                        ahead.first.plus(row * ahead.row_stride + targets[vector][1]).fetch();
                    }
                    continue;
                }
                for vector in 0..GROUP {
                    if let Some(&[target, _]) = targets.get(vector) {
                        flush(totals[vector].total)
                            .store_some(&mut samples[target..][..width.min(L::LANES)]);
                    }
                }
            }
        }
    }

    /// Computes the planes that a row needs and the columns do not hold.
    #[inline(always)]
    fn refresh<K: Separable>(&mut self, row: usize, slices: usize) {
        let Self { lanes, slices: slice_spans, rows, held, planes, .. } = self;
        L::vectorize(
            #[inline(always)]
            move || {
                let (vectors, entries) = (lanes.len() / rows.len(), plane_entries::<K>());
                for (octave, (spans, held)) in rows.iter().zip(held).enumerate() {
                    for (side, key) in spans.lane(row).keys().into_iter().enumerate() {
                        if std::mem::replace(&mut held[side], key.into()) != key.into() {
                            let into = Plane {
                                entries: &mut planes[octave * entries + side..],
                                group_stride: rows.len() * entries,
                            };
                            let slices = if K::DIMENSIONS == 3 {
                                &slice_spans[octave * slices..][..slices]
                            } else {
                                &[]
                            };
                            into.compute::<K>(key, &lanes[octave * vectors..][..vectors], slices);
                        }
                    }
                }
            },
        );
    }
}

/// One side of one octave in [`Columns::planes`].
struct Plane<'a, L> {
    entries: &'a mut [[L; GROUP]],
    group_stride: usize,
}

impl<L: Simd> Plane<'_, L> {
    /// Computes the noise of every column on the lattice plane with `key`.
    #[inline(always)]
    fn compute<K: Separable>(mut self, key: u32, lanes: &[Spans<L>], slices: &[Spans<f32>]) {
        #[inline(always)]
        fn line<K: Separable, L: Simd>(spans: &Spans<L>, key: u32) -> Partial<L> {
            K::along_x(
                [spans.keys[0].to_bits(), spans.keys[1].to_bits()],
                L::Int::splat(key as i32),
                &spans.weights,
            )
        }

        for (vector, spans) in lanes.iter().enumerate() {
            let Some(first) = slices.first() else {
                self.put::<K>(vector, line::<K, L>(spans, key));
                continue;
            };
            let mut held = first.keys();
            let (mut low, mut high) =
                (line::<K, L>(spans, key ^ held[0]), line::<K, L>(spans, key ^ held[1]));
            for (column, slice) in (vector * slices.len()..).zip(slices) {
                let keys = slice.keys();
                if keys[0] != held[0] {
                    low =
                        if keys[0] == held[1] { high } else { line::<K, L>(spans, key ^ keys[0]) };
                    (high, held) = (line::<K, L>(spans, key ^ keys[1]), keys);
                }
                self.put::<K>(column, K::along_z(low, high, &slice.weights()));
            }
        }
    }

    #[inline(always)]
    fn put<K: Separable>(&mut self, column: usize, plane: Partial<L>) {
        let entry = column / GROUP * self.group_stride;
        if K::HAS_SLOPES {
            self.entries[entry + 2][column % GROUP] = plane.slopes[0];
        }
        self.entries[entry][column % GROUP] = plane.value;
    }
}

/// The sums of one group of columns on a row.
#[inline(always)]
fn sum_octaves<K: Separable, L: Simd>(
    shape: Shape,
    active: &ActiveField<'_>,
    planes: &[[L; GROUP]],
    rows: &[Spans<L>],
    row: usize,
) -> [Sum<L>; GROUP] {
    let mut sums = [Sum::new(L::splat(active.start)); GROUP];
    for ((spans, planes), coefficients) in
        rows.iter().zip(planes.chunks_exact(plane_entries::<K>())).zip(active.coefficients)
    {
        let (weights, coefficients) = (spans.lane(row).weights(), coefficients.splat());
        let slopes = &planes[plane_entries::<K>() - 2..];
        for (vector, sum) in sums.iter_mut().enumerate() {
            let noise = K::along_y(
                [planes[0][vector], planes[1][vector]],
                [slopes[0][vector], slopes[1][vector]],
                &weights,
            );
            *sum = sum.add(shape, noise, &coefficients);
        }
    }
    sums
}
