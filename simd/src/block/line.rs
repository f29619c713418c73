//! The coordinates along one axis of a grid.

use noiseloom_compiler::program::field::Map;
use noiseloom_compiler::request::{ActiveField, Grid};
use noiseloom_kernels::lanes::Int;
use noiseloom_kernels::lattice::Span;
use noiseloom_kernels::position::{Fixed, anchor_of, remainder_of};

use crate::lanes::{MAX_LANES, Simd, fixed_lanes, floats, reserve, vectorize};

/// Evenly spaced coordinates, a vector at a time.
pub struct Progression<L: Simd> {
    next: Fixed<L::Int>,
    step: Fixed<L::Int>,
}

impl<L: Simd> Progression<L> {
    #[inline(always)]
    pub fn new(start: i64, step: i64) -> Self {
        let first = std::array::from_fn(|lane| start.wrapping_add(step.wrapping_mul(lane as i64)));
        Self {
            next: fixed_lanes::<L>(&first),
            step: Fixed::splat(step.wrapping_mul(L::LANES as i64)),
        }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Fixed<L::Int> {
        let here = self.next;
        self.next = here.plus(self.step);
        here
    }
}

/// Evenly spaced coordinates as a map reads them, split into anchors and remainders.
pub struct Line<L> {
    /// The first coordinate, the step, the period and the count.
    key: ([i64; 3], usize),
    pub anchors: Vec<L>,
    pub remainders: Vec<L>,
    /// Whether every anchor is 0.
    is_at_origin: bool,
    /// What is added to every position, for [`span`](Self::span).
    pub displacement: [f32; 3],
}

impl<L> Default for Line<L> {
    fn default() -> Self {
        Self {
            key: ([0; 3], 0),
            anchors: Vec::new(),
            remainders: Vec::new(),
            is_at_origin: true,
            displacement: [0.0; 3],
        }
    }
}

impl<L: Simd> Line<L> {
    /// Holds `count` of a section's coordinates from sample `first` on, with slack. Returns whether
    /// they are new.
    pub fn set(&mut self, section: &Grid, axis: usize, first: u32, count: u32, map: &Map) -> bool {
        let (start, count) = (section.coordinate(axis, first), count as usize);
        let key =
            ([start.wrapping_add(map.offset[axis]), section.step[axis], map.period[axis]], count);
        if std::mem::replace(&mut self.key, key) == key {
            return false;
        }
        let vectors = (count + MAX_LANES).div_ceil(L::LANES);
        let (anchors, remainders) =
            (reserve(&mut self.anchors, vectors), reserve(&mut self.remainders, vectors));
        vectorize!(L, || {
            let mut coordinates = Progression::<L>::new(start, section.step[axis]);
            for (anchor, remainder) in anchors.iter_mut().zip(remainders) {
                let fixed = map.read::<L>(axis, coordinates.next());
                (*anchor, *remainder) = (L::from_bits(anchor_of(fixed)), remainder_of(fixed));
            }
        },);
        self.is_at_origin = self.shared_anchor(0, count - 1) == Some(0);
        true
    }

    /// The cells of a vector of coordinates from `first` on, in an octave of a field whose lattice
    /// axis `axis` follows the world's axis `world`.
    #[inline(always)]
    pub fn span(
        &self,
        active: &ActiveField<'_>,
        octave: usize,
        (axis, world): (usize, usize),
        first: usize,
    ) -> Span<L> {
        let (origin, octave) = (&active.origins[octave], &active.octaves[octave]);
        let mut wide = origin[axis].splat();
        if !self.is_at_origin {
            wide = wide.advanced(
                L::load(&floats(&self.anchors)[first..]).to_bits(),
                octave.strides[axis][world].splat(),
            );
        }
        let row = &active.field.map.local[axis];
        let mut local = L::load(&floats(&self.remainders)[first..]) * L::splat(row[world]);
        if self.displacement != [0.0; 3] {
            for (by, coefficient) in self.displacement.into_iter().zip(&row[3..]) {
                local = local + L::splat(by * coefficient);
            }
        }
        let span = wide.base().moved(local, L::splat(octave.ratio_along(axis))).locate(axis);
        match &octave.tile {
            None => span,
            Some(tile) => {
                let start = origin[axis].cell.wrapping_sub(octave.bias[axis].cell);
                span.wrapped(axis, tile[axis].period.splat(), L::Int::splat(start))
            }
        }
    }

    /// The anchor of the coordinates from `first` to `last`, if they share one.
    pub fn shared_anchor(&self, first: usize, last: usize) -> Option<i32> {
        let (anchors, [.., period]) = (&floats(&self.anchors)[first..=last], self.key.0);
        // Anchors only rise, unless they wrap.
        let others = if period == 0 { &anchors[last - first..] } else { anchors };
        let anchor = anchors[0].to_bits();
        others.iter().all(|other| other.to_bits() == anchor).then_some(anchor as i32)
    }
}

/// Where a row's vector starts. The last overlaps the one before, so that it can be stored whole.
#[inline(always)]
pub fn first_lane<L: Simd>(vector: usize, width: usize) -> usize {
    (vector * L::LANES).min(width.saturating_sub(L::LANES))
}
