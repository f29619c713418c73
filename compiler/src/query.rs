//! What a program can ask of a field or a source besides its value at the position.
//!
//! A [`Query`] has several results, and an [`Answer`] is one of them. Each answer is a pure function
//! of its operands, so passes and schedules treat it as they treat noise. That answers to one query
//! share their work is up to the back end.

use crate::field::{Field, LatticeOrigin, Placed};
use crate::request::ActiveField;
use noiseloom_kernels::Kernel;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::cellular::Search;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fractal::{Coefficients, Shape, Sum};
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::position::ANCHOR_BITS;

/// A field or a source, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A sum of octaves.
    Field(usize),
    /// Anything else.
    Source(usize),
}

/// Which results a query has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ask {
    /// The value, as part [`VALUE`].
    Value,
    /// The derivatives along the first octave's lattice axes, and then the value.
    Slopes,
    /// Of cellular noise: the nearest point's three remainders and three anchors, in cells.
    Nearest,
}

/// The part that holds the value.
pub const VALUE: usize = 3;

/// A query's results. Those that it does not have are never read.
pub type Results<F> = [F; 6];

/// Its operands are the displacement and then, if it is anchored, the anchors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    /// What is sampled.
    pub subject: Subject,
    /// What is wanted of it.
    pub ask: Ask,
    /// Whether operands give the anchors, and the remainders are 0. So it is under a lookup, where
    /// the position is a cell's point.
    pub anchored: bool,
}

/// One result of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Answer {
    /// The query.
    pub query: Query,
    /// The index into its results.
    pub part: usize,
    /// The bits of a magnitude that the result never passes.
    pub limit: u32,
}

impl Answer {
    /// Settles the result. The limit changes nothing, but makes bounds sound by construction.
    #[inline(always)]
    pub fn settle<F: Real>(self, result: F) -> F {
        let limit = F::splat(f32::from_bits(self.limit));
        flush(result.min(limit).max(-limit))
    }
}

/// Evaluates queries.
pub trait Respond<F> {
    /// The results, which need not be settled.
    fn respond(&mut self, query: Query, operands: [F; 6]) -> Results<F>;
}

/// Results that hold slopes and a value.
#[inline(always)]
pub fn with_slopes<F: Real>([x, y, z, value]: [F; 4]) -> Results<F> {
    [x, y, z, value, value, value]
}

/// The [`parts`](Dual::parts) of a [`Sum`]'s total and weight.
pub type SlopedSum<F> = [[F; 4]; 2];

/// Before the first octave.
#[inline(always)]
pub fn start_slopes<F: Real>(start: F) -> SlopedSum<F> {
    let Sum { total, weight } = Sum::new(Dual::constant(start));
    [total.parts(), weight.parts()]
}

/// Adds an octave to a sum with its derivatives along the local coordinates.
#[inline(always)]
pub fn add_slopes<K: Kernel, F: Real>(
    kernel: K,
    [total, weight]: SlopedSum<F>,
    shape: Shape,
    (placement, bases): Placed<F>,
    local: [F; 3],
    coefficients: &Coefficients<F>,
) -> SlopedSum<F> {
    // A grid has the ratios in its weights. Other kernels are cheaper with them applied once, last.
    let ratios = [placement.ratio(0), placement.ratio(1), placement.ratio(2)];
    let rates = if K::IS_SEPARABLE { ratios } else { [F::splat(1.0); 3] };
    let ([x, y, z], coefficients) = (placement.cell::<K>(bases, &local), coefficients.constant());
    let cell = [x.moving(0, rates[0]), y.moving(1, rates[1]), z.moving(2, rates[2])];
    let noise = kernel.sample_cell(&cell, coefficients.scale);
    let noise = if K::IS_SEPARABLE { noise } else { noise.stretched(ratios) };

    let before = Sum {
        total: Dual::from_parts(total, K::DIMENSIONS),
        weight: Dual::from_parts(weight, K::DIMENSIONS),
    };
    let Sum { total, weight } = before.add(shape, noise, &coefficients);
    [total.parts(), weight.parts()]
}

/// Where a block's samples have their anchors.
#[derive(Clone, Copy)]
pub enum Anchors<'a, I> {
    /// They share them, and these are the bases of each active octave.
    Shared(&'a [[LatticeCoordinate<f32>; 3]]),
    /// Each has its own.
    Each(&'a [I; 3]),
}

/// The results of [`Ask::Slopes`] for a field.
#[inline(always)]
pub fn slopes<K: Kernel, F: Real>(
    kernel: K,
    active: &ActiveField<'_>,
    anchors: Anchors<'_, F::Int>,
    local: [F; 3],
) -> [F; 4] {
    let mut sum = start_slopes(F::splat(active.start));
    for (index, (octave, origin)) in active.octaves.iter().zip(active.origins).enumerate() {
        let bases = match anchors {
            Anchors::Shared(bases) => LatticeCoordinate::splat_all(&bases[index]),
            Anchors::Each(anchors) => octave.bases(origin, K::DIMENSIONS, Some(anchors)),
        };
        let coefficients = active.coefficients[index].splat();
        sum = add_slopes(
            kernel,
            sum,
            active.field.shape,
            (octave.placement(origin), bases),
            local,
            &coefficients,
        );
    }
    sum[0]
}

/// The most cells that the remainder of a nearest point is from 0.
pub(crate) const NEAREST_REMAINDER_LIMIT: f32 = (1 << (ANCHOR_BITS - 1)) as f32 + 2.0;
/// The largest magnitude of its anchor.
pub(crate) const NEAREST_ANCHOR_LIMIT: f32 = (1 << (31 - ANCHOR_BITS)) as f32;

/// The results of [`Ask::Nearest`] for a cellular field, whose first octave has this origin.
///
/// They depend only on which point is nearest, so they have the same bits all over its cell.
#[inline(always)]
pub fn nearest<F: Real>(
    field: &Field,
    origin: &LatticeOrigin<F::Int>,
    anchors: &[F::Int; 3],
    local: &[F; 3],
) -> Results<F> {
    #[inline(always)]
    fn in_dimensions<const D: usize, F: Real>(
        field: &Field,
        origin: &LatticeOrigin<F::Int>,
        anchors: &[F::Int; 3],
        local: &[F; 3],
    ) -> Results<F> {
        let (octave, cells) =
            (&field.octaves[0], field.kernel.cells.expect("a lookup's field is cellular"));
        let placement = octave.placement_in_lanes(origin);
        let cell =
            placement.cell::<Search<D>>(octave.bases_in_lanes(origin, D, Some(anchors)), local);
        let (point, mut results) =
            (Search::<D>::new(cells).nearest_point(&cell), [F::splat(0.0); 6]);
        for axis in 0..D {
            // What the seed has added to the lattice position is no part of the world's.
            let (cells, fraction) = origin[axis].scatter_from::<F>(octave.bias[axis].splat());
            let mut index = cell[axis].cell + point.steps[axis] - cells;
            if let Some(tile) = &placement.tile {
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

/// The anchors that an anchored query's operands give.
#[inline(always)]
pub fn given_anchors<F: Real>(operands: &[F; 6]) -> [F::Int; 3] {
    [operands[3].to_int(), operands[4].to_int(), operands[5].to_int()]
}

/// The last query of one position, so that its other answers cost nothing.
#[derive(Default)]
pub struct Memo(Option<(Query, [f32; 6], Results<f32>)>);

impl Memo {
    /// The results, from `compute` unless they are the last ones.
    pub fn get(
        &mut self,
        query: Query,
        operands: [f32; 6],
        compute: impl FnOnce() -> Results<f32>,
    ) -> Results<f32> {
        let known = self.0.filter(|last| last.0 == query && last.1 == operands);
        self.0.insert(known.unwrap_or_else(|| (query, operands, compute()))).2
    }
}
