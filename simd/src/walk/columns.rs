//! The grid path of separable noise.
//!
//! A tile is a set of columns, one for each lane and slice, that are walked row by row. For each
//! octave, the columns hold the noise on the two lattice planes around the current row, and get a
//! new plane only when the row enters a new cell. A sample then costs only the kernel's last step
//! for each octave, summed in registers.
//!
//! The steps are linear in each axis's weights. So the same walk gives a derivative of an unweighted
//! fBm, if it takes the derivatives of the weights along that axis.

use std::ops::Range;

use noiseloom_compiler::program::query::VALUE;
use noiseloom_compiler::request::ActiveField;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::{Shape, Sum};
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::separable::{Partial, Separable, along_y};

use super::spans::{Along, WeightedSpan, find_spans};
use crate::block::line::{Line, first_lane};
use crate::block::prefetch::Lookahead;
use crate::block::{Destination, Tile};
use crate::lanes::{Simd, reserve, vectorize};

/// No key is this wide.
const NO_PLANE: u64 = u64::MAX;

/// Vectors of columns that share one load of a row's weights.
pub const GROUP: usize = 8;

/// A field's state from one tile to the next further along the rows.
pub struct Columns<L> {
    /// The field that it was last used for.
    pub field: usize,
    /// The lattice axis of the derivative that is computed, or [`VALUE`].
    pub part: usize,
    /// The first sample and the size of the last tile, along its lanes and slices.
    footprint: Option<[(i64, u32); 2]>,
    /// What is added to every position.
    pub displacement: [f32; 3],
    lines: [Line<L>; 3],
    /// For each octave, the spans of each vector along the lanes.
    lanes: Vec<WeightedSpan<L>>,
    /// For each octave, the span of each slice.
    slices: Vec<WeightedSpan<f32>>,
    /// For each octave, the spans of the current vector of rows, with the even lattice plane first.
    rows: Vec<WeightedSpan<L>>,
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
            field: 0,
            part: VALUE,
            footprint: None,
            displacement: [0.0; 3],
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

/// The entries of [`Columns::planes`] for one group and octave.
const fn plane_entries(has_slopes: bool) -> usize {
    if has_slopes { 4 } else { 2 }
}

type FindSpans<L> = fn(&ActiveField<'_>, Along<'_, L>, &mut Vec<WeightedSpan<L>>);

/// The parts of a walk that depend on the kernel. The rest is built once for all that share
/// [`Separable::HAS_SLOPES`].
struct Formulas<L> {
    dimensions: usize,
    has_slopes: bool,
    find_columns: FindSpans<L>,
    find_rows: FindSpans<L>,
    refresh: fn(&mut Columns<L>, usize, usize),
}

impl<L: Simd> Columns<L> {
    pub fn forget(&mut self) {
        self.footprint = None;
    }

    /// Computes a field, or one of its slopes, on a tile.
    pub fn fill<K: Separable>(
        &mut self,
        active: &ActiveField<'_>,
        tile: &Tile,
        into: Destination<'_>,
        ahead: Lookahead,
    ) {
        let formulas = &Formulas {
            dimensions: K::DIMENSIONS,
            has_slopes: K::HAS_SLOPES,
            find_columns: find_spans::<K, L, false>,
            find_rows: find_spans::<K, L, true>,
            refresh: Self::refresh::<K>,
        };
        self.enter(formulas, active, tile);
        self.aim(tile, [into.slice_stride, ahead.slice_stride]);
        if const { K::HAS_SLOPES } {
            self.walk::<true>(formulas, active, tile, into, ahead);
        } else {
            self.walk::<false>(formulas, active, tile, into, ahead);
        }
    }

    /// Sets `targets`, given the strides from slice to slice.
    fn aim(&mut self, tile: &Tile, strides: [usize; 2]) {
        let [width, _, slices] = tile.shape();
        self.targets.clear();
        for first in (0..width.div_ceil(L::LANES)).map(|vector| first_lane::<L>(vector, width)) {
            self.targets
                .extend((0..slices).map(|slice| strides.map(|stride| slice * stride + first)));
        }
    }

    /// Sets `lanes` along axis 0, and `rows` along another.
    #[inline(always)]
    fn find_spans(
        &mut self,
        formulas: &Formulas<L>,
        active: &ActiveField<'_>,
        tile: &Tile,
        axis: usize,
        vectors: Range<usize>,
    ) {
        let along =
            Along { tile, line: &self.lines[axis], axis, vectors, is_sloped: self.part == axis };
        let find = if axis == 1 { formulas.find_rows } else { formulas.find_columns };
        find(active, along, if axis == 0 { &mut self.lanes } else { &mut self.rows });
    }

    /// Moves to a tile. Unless it continues the last one, that takes new spans and no planes.
    fn enter(&mut self, formulas: &Formulas<L>, active: &ActiveField<'_>, tile: &Tile) {
        let ([width, _, slices], octaves) = (tile.shape(), active.octaves.len());
        let starts = tile.axes.map(|axis| tile.section.coordinate(axis, tile.first[axis]));
        for axis in 0..formulas.dimensions {
            let world = tile.axes[axis];
            self.lines[axis].displacement = self.displacement;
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

        self.find_spans(formulas, active, tile, 0, 0..width.div_ceil(L::LANES));
        self.slices.clear();
        if formulas.dimensions == 3 {
            // The walk finds the rows later, so their memory is free.
            let vectors = slices.div_ceil(L::LANES);
            self.find_spans(formulas, active, tile, 2, 0..vectors);
            for spans in self.rows.chunks_exact(vectors) {
                self.slices.extend((0..slices).map(|slice| spans[slice / L::LANES].lane(slice)));
            }
        }
        let groups = (width.div_ceil(L::LANES) * slices).div_ceil(GROUP);
        reserve(&mut self.planes, groups * octaves * plane_entries(formulas.has_slopes));
        self.held.clear();
        self.held.resize(octaves, [NO_PLANE; 2]);
    }

    /// Each of the short formulas gets a loop of its own.
    fn walk<const HAS_SLOPES: bool>(
        &mut self,
        formulas: &Formulas<L>,
        active: &ActiveField<'_>,
        tile: &Tile,
        into: Destination<'_>,
        ahead: Lookahead,
    ) {
        macro_rules! with_shape {
            ($shape:expr) => {
                vectorize!(L, || self
                    .walk_rows::<HAS_SLOPES>(formulas, active, $shape, tile, into, ahead))
            };
        }
        match active.field.shape {
            Shape::Plain => with_shape!(Shape::Plain),
            Shape::Ridged => with_shape!(Shape::Ridged),
            Shape::Weighted(wave) => with_shape!(Shape::Weighted(wave)),
        }
    }

    #[inline(always)]
    fn walk_rows<const HAS_SLOPES: bool>(
        &mut self,
        formulas: &Formulas<L>,
        active: &ActiveField<'_>,
        shape: Shape,
        tile: &Tile,
        into: Destination<'_>,
        ahead: Lookahead,
    ) {
        let ([width, rows, slices], octaves) = (tile.shape(), active.octaves.len());
        let group_entries = octaves * plane_entries(HAS_SLOPES);
        for row in 0..rows {
            if row % L::LANES == 0 {
                self.find_spans(formulas, active, tile, 1, row / L::LANES..row / L::LANES + 1);
            }
            let mut stale = 0;
            for (spans, held) in self.rows.iter().zip(&self.held) {
                let keys = spans.lane(row).keys();
                stale |= u64::from(keys[0]) ^ held[0] | u64::from(keys[1]) ^ held[1];
            }
            if stale != 0 {
                (formulas.refresh)(self, row, slices);
            }

            let samples = &mut into.samples[row * into.row_stride..];
            for (group, targets) in self.targets.chunks(GROUP).enumerate() {
                let totals = sum_octaves::<HAS_SLOPES, L>(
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
    fn refresh<K: Separable>(&mut self, row: usize, slices: usize) {
        let Self { lanes, slices: slice_spans, rows, held, planes, .. } = self;
        vectorize!(L, move || {
            let (vectors, entries) = (lanes.len() / rows.len(), plane_entries(K::HAS_SLOPES));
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
        },);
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
    fn compute<K: Separable>(
        mut self,
        key: u32,
        lanes: &[WeightedSpan<L>],
        slices: &[WeightedSpan<f32>],
    ) {
        #[inline(always)]
        fn line<K: Separable, L: Simd>(spans: &WeightedSpan<L>, key: u32) -> Partial<L> {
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
fn sum_octaves<const HAS_SLOPES: bool, L: Simd>(
    shape: Shape,
    active: &ActiveField<'_>,
    planes: &[[L; GROUP]],
    rows: &[WeightedSpan<L>],
    row: usize,
) -> [Sum<L>; GROUP] {
    let mut sums = [Sum::new(L::splat(active.start)); GROUP];
    for ((spans, planes), coefficients) in
        rows.iter().zip(planes.chunks_exact(plane_entries(HAS_SLOPES))).zip(active.coefficients)
    {
        let (weights, coefficients) = (spans.lane(row).weights(), coefficients.splat());
        let slopes = &planes[plane_entries(HAS_SLOPES) - 2..];
        for (vector, sum) in sums.iter_mut().enumerate() {
            let noise = along_y(
                HAS_SLOPES,
                [planes[0][vector], planes[1][vector]],
                [slopes[0][vector], slopes[1][vector]],
                &weights,
            );
            *sum = sum.add(shape, noise, &coefficients);
        }
    }
    sums
}
