//! Reads a grid of the user's values, and bounds it over a box.
//!
//! A grid is stored as *words*: its values, and then for each level the least and the greatest value
//! of each block. The blocks of level `l` are `2^l` values wide.

use noiseloom_graph::{Edge, Filter};

use crate::arithmetic::flush;
use crate::interval::Interval;
use crate::lanes::{Int, Real};
use crate::lattice::LatticeCoordinate;
use crate::place::Margin;
use crate::tile::Period;

/// The values along each axis. A 2D grid has 1 along the third.
pub type Size = [u32; 3];

fn count(size: Size) -> usize {
    size.iter().map(|&side| side as usize).product()
}

/// The blocks of each level from 1 on, down to a single one.
fn levels(size: Size) -> impl Iterator<Item = Size> {
    let halved = |size: &Size| (*size != [1; 3]).then(|| size.map(|side| side.div_ceil(2)));
    std::iter::successors(Some(size), halved).skip(1)
}

/// The number of words of a grid.
pub fn word_count(size: Size) -> usize {
    count(size) + levels(size).map(|level| 2 * count(level)).sum::<usize>()
}

/// The words of a grid with these finite values.
pub fn words(values: &[f32], size: Size) -> Vec<f32> {
    let mut words = Vec::with_capacity(word_count(size));
    words.extend(values.iter().map(|&value| flush(value)));
    let (mut finer, mut starts) = (size, [0; 2]);
    for level in levels(size) {
        let ([width, height, _], first) = (level.map(|side| side as usize), words.len());
        words.resize(first + count(level), f32::MAX);
        words.resize(first + 2 * count(level), f32::MIN);
        let (known, new) = words.split_at_mut(first);
        let (lows, highs) = new.split_at_mut(count(level));
        let (row_length, rows) = (finer[0] as usize, finer[1] as usize);
        for row in 0..rows * finer[2] as usize {
            let block = (row % rows / 2 + row / rows / 2 * height) * width;
            let [low, high] = starts.map(|start| &known[start + row * row_length..][..row_length]);
            for index in 0..row_length {
                let block = block + index / 2;
                (lows[block], highs[block]) =
                    (lows[block].min(low[index]), highs[block].max(high[index]));
            }
        }
        (finer, starts) = (level, [first, first + count(level)]);
    }
    words
}

/// How a grid is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// That of the grid.
    pub size: Size,
    /// 2 or 3.
    pub dimensions: usize,
    /// How values between its own are found.
    pub filter: Filter,
    /// What lies beyond it.
    pub edge: Edge,
    /// Holds all its values, and every result.
    pub range: Interval<f32>,
    /// That of its lattice.
    pub margin: Margin,
}

impl Reading {
    /// How many values a sample reads along an axis, and how many of those lie below its cell.
    #[inline(always)]
    fn taps(&self) -> (usize, i32) {
        match self.filter {
            Filter::Linear => (2, 0),
            Filter::Cubic => (4, 1),
            _ => (1, 0),
        }
    }

    /// A limit on its derivatives, or `None` if it is flat between its steps.
    pub fn slope(&self) -> Option<f32> {
        // A cubic's weights move by at most 1.5 along one axis, and sum to 1.25 along the others.
        (self.filter != Filter::Nearest).then_some(2.4 * (self.range.high - self.range.low))
    }

    /// Moves a coordinate so that its cell is that of the first value at or below it that counts.
    #[inline(always)]
    fn centred<F: Real>(&self, at: LatticeCoordinate<F>) -> LatticeCoordinate<F> {
        match self.filter == Filter::Nearest {
            true => LatticeCoordinate { offset: at.offset + F::splat(0.5), ..at },
            false => at,
        }
    }

    /// The index of the value that stands at a cell.
    #[inline(always)]
    fn inside<I: Int>(&self, axis: usize, cell: I) -> I {
        let side = self.size[axis] as i32;
        if self.edge == Edge::Repeat {
            return Period::new(side).splat().wrap(cell);
        }
        let (first, last) = (I::splat(0), I::splat(side - 1));
        I::select(cell.less(first), first, I::select(last.less(cell), last, cell))
    }

    #[inline(always)]
    fn between<F: Real>(&self, &[a, b, c, d]: &[F; 4], t: F) -> F {
        match self.filter {
            Filter::Linear => {
                let blend = a + (b - a) * t;
                flush(blend.min(a.max(b)).max(a.min(b))).with_slopes_of(blend)
            }
            Filter::Cubic => {
                // In differences, so that equal values give themselves.
                let (rise, half) = (c - b, F::splat(0.5));
                let (start, end) = ((c - a) * half - rise, (d - b) * half - rise);
                let bend = flush((start + end) * t) - (start + start + end);
                let blend = b + (flush(bend * t) + (start + rise)) * t;
                flush(blend).with_slopes_of(blend)
            }
            _ => a,
        }
    }

    /// The settled value at a lattice position. `word` gives the word with an index.
    #[inline(always)]
    pub fn value<F: Real>(&self, at: &[LatticeCoordinate<F>; 3], word: impl Fn(F::Int) -> F) -> F {
        let ((taps, below), zero) = (self.taps(), F::splat(0.0));
        let (mut indices, mut fractions, mut stride) = ([[F::Int::splat(0); 4]; 3], [zero; 3], 1);
        for axis in 0..self.dimensions {
            let cell;
            (cell, fractions[axis]) = self.margin.split(self.centred(at[axis]));
            for tap in 0..taps {
                let index = self.inside(axis, cell + F::Int::splat(tap as i32 - below));
                indices[axis][tap] = index * F::Int::splat(stride);
            }
            stride *= self.size[axis] as i32;
        }
        let (mut row, mut plane, mut volume) = ([zero; 4], [zero; 4], [zero; 4]);
        for z in 0..if self.dimensions == 3 { taps } else { 1 } {
            for y in 0..taps {
                let first = indices[1][y] + indices[2][z];
                for x in 0..taps {
                    row[x] = word(first + indices[0][x]);
                }
                plane[y] = self.between(&row, fractions[0]);
            }
            volume[z] = self.between(&plane, fractions[1]);
        }
        let value =
            if self.dimensions == 3 { self.between(&volume, fractions[2]) } else { volume[0] };
        let Interval { low, high } = self.range.splat::<F>();
        // With the value second, a tie keeps its derivatives.
        high.min(low.max(value))
    }

    /// The first and the last index that samples within `radius` of a coordinate read.
    #[inline(always)]
    fn read_around<F: Real>(
        &self,
        axis: usize,
        at: LatticeCoordinate<F>,
        radius: F,
    ) -> [F::Int; 2] {
        let ((taps, below), int) = (self.taps(), F::Int::splat);
        let ([first, last], mut is_right) = self.margin.cells_around(self.centred(at), radius);
        let (first, last) = (first - int(below), last + int(taps as i32 - 1 - below));
        let (low, high) = (self.inside(axis, first), self.inside(axis, last));
        is_right = is_right & !last.less(first);
        if self.edge == Edge::Repeat {
            is_right = is_right & (high - low).equal(last - first);
        }
        let end = int(self.size[axis] as i32 - 1);
        [F::Int::select(is_right, low, int(0)), F::Int::select(is_right, high, end)]
    }

    /// Bounds on [`value`](Self::value) within `radius` of `centre`, from the finest level on which
    /// two blocks along each axis hold all that is read.
    #[inline(always)]
    pub fn bounds<F: Real>(
        &self,
        centre: &[LatticeCoordinate<F>; 3],
        radius: F,
        word: impl Fn(F::Int) -> F,
    ) -> Interval<F> {
        let int = |number: usize| F::Int::splat(number as i32);
        let mut ends = [[int(0); 2]; 3];
        for axis in 0..self.dimensions {
            ends[axis] = self.read_around(axis, centre[axis], radius);
        }
        // Where the level's lows and highs start, and the blocks of its rows and planes.
        let layout = |first: usize, highs: usize, [width, height, _]: Size| {
            [first, first + highs, width as usize, (width * height) as usize]
        };
        let (mut chosen, mut first) = ([int(0); 4], count(self.size));
        for (chosen, number) in chosen.iter_mut().zip(layout(0, 0, self.size)) {
            *chosen = int(number);
        }
        for level in levels(self.size) {
            let [x, y, z] = ends;
            let is_wide = int(1).less((x[1] - x[0]) | (y[1] - y[0]) | (z[1] - z[0]));
            for end in ends.as_flattened_mut() {
                *end = F::Int::select(is_wide, end.shift_right(1), *end);
            }
            for (chosen, number) in chosen.iter_mut().zip(layout(first, count(level), level)) {
                *chosen = F::Int::select(is_wide, int(number), *chosen);
            }
            first += 2 * count(level);
        }
        let ([lows, highs, row, plane], range) = (chosen, self.range.splat::<F>());
        let mut found = Interval { low: range.high, high: range.low };
        for corner in 0..1 << self.dimensions {
            let [x, y, z] = [ends[0][corner & 1], ends[1][corner >> 1 & 1], ends[2][corner >> 2]];
            let block = x + y * row + z * plane;
            found = found.hull(Interval { low: word(lows + block), high: word(highs + block) });
        }
        if self.filter != Filter::Cubic {
            return found;
        }
        // The negative weights sum to at most (1.25^dimensions - 1) / 2. The rest is for rounding.
        let share = F::splat(if self.dimensions == 3 { 0.48 } else { 0.29 });
        let rounding = found.magnitude() * F::splat(1.0 / (1 << 20) as f32);
        let overshoot = (found.high - found.low) * share + rounding + F::splat(1e-28);
        let (low, high) = (found.low - overshoot, found.high + overshoot);
        let wide = Interval { low: low.max(range.low), high: high.min(range.high) }.flushed();
        Interval::choose(found.low.less(found.high), wide, found)
    }
}
