//! What the sampling instruction can ask of a field or a source.
//!
//! A [`Query`] has several results, and a [`Sample`] is one of them. Each sample is a pure function
//! of its operands, so passes and schedules treat all alike. A back end computes a query once for
//! all the samples that share it.

use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::position::Fixed;

use super::Few;
use super::field::Map;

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

/// Where a query samples, given by operands of type `V`: a displacement, then any anchors, and then
/// any fourth coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location<V>(Few<V, 7>);

impl<V: Copy> Location<V> {
    /// At the position, unless there are `anchors`.
    pub fn new(displacement: [V; 3], anchors: Option<[V; 3]>) -> Self {
        Self(match anchors {
            Some(anchors) => Few::new([displacement, anchors].as_flattened()),
            None => Few::new(&displacement),
        })
    }

    /// The same location in four dimensions.
    pub fn with_fourth(self, fourth: V) -> Self {
        Self(Few::new(&[self.operands(), &[fourth]].concat()))
    }

    /// What is added to the position.
    #[inline(always)]
    pub fn displacement(self) -> [V; 3] {
        let operands = self.operands();
        [operands[0], operands[1], operands[2]]
    }

    /// What takes the place of the position, if anything does. It does below a node that reads its
    /// source somewhere else, such as a lookup.
    #[inline(always)]
    pub fn anchors(self) -> Option<[V; 3]> {
        self.operands()[3..].first_chunk().copied()
    }

    /// The fourth coordinate of 4D noise, in cells.
    #[inline(always)]
    pub fn fourth(self) -> Option<V> {
        self.operands().as_chunks::<3>().1.first().copied()
    }

    /// All that it has, in order.
    #[inline(always)]
    pub fn operands(&self) -> &[V] {
        self.0.as_slice()
    }
}

impl<F: Real> Location<F> {
    /// Its anchors and its local coordinates through `map`, for a sample at `position`.
    #[inline(always)]
    pub fn locate(self, map: &Map, position: [Fixed<F::Int>; 3]) -> ([F::Int; 3], [F; 3]) {
        match self.anchors() {
            None => map.locate(position, self.displacement()),
            Some([x, y, z]) => (
                [x.to_int(), y.to_int(), z.to_int()],
                map.local_at([F::splat(0.0); 3], self.displacement()),
            ),
        }
    }
}

/// One evaluation of a subject, which has several [`Results`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query<V> {
    /// What is sampled.
    pub subject: Subject,
    /// What is wanted of it.
    pub ask: Ask,
    /// Where.
    pub location: Location<V>,
}

/// What queries have in common that are computed together.
pub type QueryKey<V> = (Subject, Location<V>, bool);

impl<V> Query<V> {
    /// A value comes with the slopes of the same noise.
    pub fn key(self) -> QueryKey<V> {
        (self.subject, self.location, self.ask == Ask::Nearest)
    }
}

/// One result of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sample<V> {
    /// The query.
    pub query: Query<V>,
    /// The index into its results.
    pub part: usize,
    /// The bits of a magnitude that the result never passes.
    pub limit: u32,
}

impl<V: Copy> Sample<V> {
    /// The subject and the displacement, if it is a *plain* sample: just a value at the position.
    #[inline(always)]
    pub fn plain(&self) -> Option<(Subject, [V; 3])> {
        let Query { subject, ask, location } = self.query;
        (ask == Ask::Value && location.operands().len() == 3)
            .then_some((subject, location.displacement()))
    }

    /// The same sample on other operands, which `change` gets in their order.
    #[inline(always)]
    pub fn map<W: Copy>(self, change: impl FnMut(V) -> W) -> Sample<W> {
        let Self { query: Query { subject, ask, location }, part, limit } = self;
        Sample {
            query: Query { subject, ask, location: Location(location.0.map(change)) },
            part,
            limit,
        }
    }

    /// The bounds that its limit gives.
    #[inline(always)]
    pub fn range(&self) -> Interval<f32> {
        let limit = f32::from_bits(self.limit);
        Interval { low: -limit, high: limit }.flushed()
    }

    /// Settles its part of the query's results. The limit changes nothing, but makes
    /// [`range`](Self::range) sound by construction.
    #[inline(always)]
    pub fn settle<F: Real>(&self, result: F) -> F {
        let limit = F::splat(f32::from_bits(self.limit));
        flush(if self.plain().is_some() { result } else { result.min(limit).max(-limit) })
    }
}

/// Results that hold slopes and a value.
#[inline(always)]
pub fn with_slopes<F: Real>([x, y, z, value]: [F; 4]) -> Results<F> {
    [x, y, z, value, value, value]
}
