//! A monotone cubic between each two control points, held between their outputs.
//!
//! A sample finds its piece first, so its cost hardly grows with the number of points.

use std::marker::PhantomData;

use noiseloom_graph::Binary;

use crate::arithmetic::settle;
use crate::functions::BinaryFunction;
use crate::functions::binary::{Add, Max, Min, Multiply, Subtract};
use crate::interval::Interval;
use crate::lanes::{Int, Real};

/// The numbers of one piece: its first input, the inverse of its width, the cubic's four
/// coefficients from the highest power down, and its lowest and highest output.
pub type Piece<T> = [T; 8];

/// The place of the first input in a [`Piece`].
const INPUT: usize = 0;
/// The place of the output at that input.
const OUTPUT: usize = 5;

/// Up to this many pieces, comparing with each is quicker than reading tables.
const FEW_PIECES: usize = 6;

/// No step overflows in a curve whose numbers are all smaller than this.
const MODEST: f32 = 1e8;

/// A curve as settled numbers.
#[derive(Clone, Debug)]
pub struct Curve {
    /// One from each point on. The last is flat.
    pieces: Vec<Piece<f32>>,
    /// The first input of each piece.
    inputs: Vec<f32>,
    /// The inputs are cut into buckets of equal width. This has the lowest piece that each meets.
    buckets: Vec<f32>,
    /// The buckets in one unit of the input.
    density: f32,
    /// No bucket meets 2 to this power pieces after its lowest.
    halvings: u32,
    may_overflow: bool,
}

/// What a piece is computed in: lanes, intervals or instructions.
pub trait Arithmetic<T> {
    /// Applies the function that both `B` and `name` stand for.
    fn apply<B: BinaryFunction>(&mut self, name: Binary, a: T, b: T) -> T;
}

/// The output of a piece at `value`.
#[inline(always)]
pub fn along_piece<T: Copy>(terms: &mut impl Arithmetic<T>, piece: &Piece<T>, value: T) -> T {
    let &[input, inverse_width, mut cubic, second, first, output, low, high] = piece;
    let along = terms.apply::<Subtract>(Binary::Subtract, value, input);
    let t = terms.apply::<Multiply>(Binary::Multiply, along, inverse_width);
    for coefficient in [second, first, output] {
        let scaled = terms.apply::<Multiply>(Binary::Multiply, cubic, t);
        cubic = terms.apply::<Add>(Binary::Add, scaled, coefficient);
    }
    let raised = terms.apply::<Max>(Binary::Max, low, cubic);
    terms.apply::<Min>(Binary::Min, high, raised)
}

struct Values {
    may_overflow: bool,
}

impl<F: Real> Arithmetic<F> for Values {
    #[inline(always)]
    fn apply<B: BinaryFunction>(&mut self, _: Binary, a: F, b: F) -> F {
        B::value(a, b, self.may_overflow)
    }
}

struct Bounds<F>(PhantomData<F>);

impl<F: Real> Arithmetic<Interval<F>> for Bounds<F> {
    #[inline(always)]
    fn apply<B: BinaryFunction>(
        &mut self,
        _: Binary,
        a: Interval<F>,
        b: Interval<F>,
    ) -> Interval<F> {
        B::bounds(a, b)
    }
}

impl Curve {
    /// The curve through at least two `[input, output]` pairs with rising inputs.
    pub fn new(points: &[[f64; 2]]) -> Self {
        let points =
            Vec::from_iter(points.iter().map(|point| point.map(|it| f64::from(it as f32))));
        let (slopes, [last_input, last]) = (monotone_slopes(&points), points[points.len() - 1]);
        let cubics = points.windows(2).zip(slopes.windows(2)).map(|(ends, slopes)| {
            let ([x, y], [next_x, next_y]) = (ends[0], ends[1]);
            let (width, rise) = (next_x - x, next_y - y);
            let (start, end) = (slopes[0] * width, slopes[1] * width);
            let (third, second) = (start + end - 2.0 * rise, 3.0 * rise - 2.0 * start - end);
            [x, 1.0 / width, third, second, start, y, y.min(next_y), y.max(next_y)]
        });
        let pieces = cubics.chain([[last_input, 0.0, 0.0, 0.0, 0.0, last, last, last]]);
        let pieces = Vec::from_iter(pieces.map(|piece| piece.map(|it| settle(it as f32, true))));

        let (count, span) = (2 * pieces.len(), last_input - points[0][0]);
        let mut curve = Self {
            inputs: pieces.iter().map(|piece| piece[INPUT]).collect(),
            buckets: Vec::new(),
            // With a density of 0 the whole curve is one bucket.
            density: if (1e-9..1e9).contains(&span) { (count as f64 / span) as f32 } else { 0.0 },
            halvings: 0,
            may_overflow: pieces.as_flattened().iter().any(|number| number.abs() >= MODEST),
            pieces,
        };
        // A higher input never has a lower bucket, however that is rounded.
        let of_inputs = Vec::from_iter(curve.inputs.iter().map(|&input| curve.bucket(input).0));
        for bucket in 0..=of_inputs[of_inputs.len() - 1] {
            let lowest = of_inputs.partition_point(|&other| other < bucket).saturating_sub(1);
            let highest = of_inputs.partition_point(|&other| other <= bucket) - 1;
            curve.buckets.push(lowest as f32);
            curve.halvings = curve.halvings.max(usize::BITS - (highest - lowest).leading_zeros());
        }
        curve
    }

    /// The number of control points.
    pub fn points(&self) -> usize {
        self.pieces.len()
    }

    /// The first point. Its output also holds for every lower input.
    #[inline(always)]
    pub fn first_point(&self) -> [f32; 2] {
        [self.pieces[0][INPUT], self.pieces[0][OUTPUT]]
    }

    /// The nearest value that is between the first and the last input.
    #[inline(always)]
    fn held<F: Real>(&self, value: F) -> F {
        value.max(F::splat(self.inputs[0])).min(F::splat(self.inputs[self.inputs.len() - 1]))
    }

    #[inline(always)]
    fn bucket<F: Real>(&self, held: F) -> F::Int {
        match self.density {
            0.0 => F::Int::splat(0),
            density => ((held - F::splat(self.inputs[0])) * F::splat(density)).to_int(),
        }
    }

    /// The last piece that starts at or below `value`, where a value below all counts as the first
    /// input.
    #[inline(always)]
    pub fn piece<F: Real>(&self, value: F) -> Piece<F> {
        let value = self.held(value);
        if self.pieces.len() <= FEW_PIECES {
            let mut found = [value; 8];
            for place in 0..8 {
                found[place] = F::splat(self.pieces[0][place]);
            }
            for piece in &self.pieces[1..] {
                let is_before = value.less(F::splat(piece[INPUT]));
                for place in 0..8 {
                    found[place] = F::select(is_before, found[place], F::splat(piece[place]));
                }
            }
            return found;
        }
        let mut index = F::gather(&self.buckets, self.bucket(value)).to_int();
        for halving in (0..self.halvings).rev() {
            let later = index + F::Int::splat(1 << halving);
            index = F::Int::select(value.less(F::gather(&self.inputs, later)), index, later);
        }
        F::gather_rows(&self.pieces, index)
    }

    /// The settled output.
    #[inline(always)]
    pub fn value<F: Real>(&self, value: F) -> F {
        let ([input, output], mut terms) =
            (self.first_point(), Values { may_overflow: self.may_overflow });
        let inside = along_piece(&mut terms, &self.piece(value), self.held(value));
        F::select(value.less(F::splat(input)), F::splat(output), inside)
    }

    /// Bounds on [`value`](Self::value).
    #[inline(always)]
    pub fn bounds<F: Real>(&self, value: Interval<F>) -> Interval<F> {
        let [input, output] = self.first_point();
        let (before, low, high) =
            (Interval::point(F::splat(output)), self.held(value.low), self.held(value.high));
        let mut bounds = Interval { low: F::splat(f32::MAX), high: F::splat(f32::MIN) };
        // The two pieces at the ends are bounded closely. One loop keeps the code small.
        let mut reach = high;
        for end in [high, low] {
            let (piece, mut numbers) = (self.piece(end), [before; 8]);
            for place in 0..8 {
                numbers[place] = Interval::point(piece[place]);
            }
            let part = Interval { low: low.max(piece[INPUT]), high: reach };
            bounds = bounds.hull(along_piece(&mut Bounds(PhantomData), &numbers, part));
            reach = part.low;
        }
        // A piece between those stays between the outputs at its ends.
        for piece in &self.pieces[1..] {
            let (start, output) = (F::splat(piece[INPUT]), F::splat(piece[OUTPUT]));
            let is_inside = low.less(start) & start.less_or_equal(high);
            bounds = Interval::choose(is_inside, bounds.hull(Interval::point(output)), bounds);
        }
        Interval::choose(value.low.less(F::splat(input)), bounds.hull(before), bounds)
    }

    /// Bounds on the number at this place of any piece.
    pub fn number_bounds(&self, place: usize) -> Interval<f32> {
        let numbers = self.pieces.iter().map(|piece| Interval::point(piece[place]));
        numbers.fold(Interval::point(self.pieces[0][place]), Interval::hull)
    }
}

/// The slope at each point that keeps every cubic monotone: a weighted harmonic mean of the secants
/// on both sides, 0 at a peak, and the one secant at an end.
fn monotone_slopes(points: &[[f64; 2]]) -> Vec<f64> {
    let width = |index: usize| points[index + 1][0] - points[index][0];
    let secant = |index: usize| (points[index + 1][1] - points[index][1]) / width(index);
    let inner = (1..points.len() - 1).map(|index| {
        let (before, after) = (secant(index - 1), secant(index));
        let weights =
            [2.0 * width(index) + width(index - 1), width(index) + 2.0 * width(index - 1)];
        if before * after > 0.0 {
            (weights[0] + weights[1]) / (weights[0] / before + weights[1] / after)
        } else {
            0.0
        }
    });
    [secant(0)].into_iter().chain(inner).chain([secant(points.len() - 2)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::combine;

    /// Curves of many lengths and scales, some with most of their points in one bucket.
    fn curves() -> impl Iterator<Item = Curve> {
        (0..300).map(|seed| {
            let random = |index: u64| (combine(seed, index) >> 11) as f64 / (1u64 << 53) as f64;
            let (scale, crowding) = ([1.0, 1e-33, 1e-3, 1e30][seed as usize % 4], seed as i32 % 5);
            let mut input = -3.0;
            let point = |index| {
                input += 0.001 + random(index).powi(1 + 4 * crowding);
                [input * scale, (random(index + 999) - 0.5) * [1.0, 1e37][seed as usize % 7 / 6]]
            };
            Curve::new(&Vec::from_iter((0..2 + seed % 3 * seed / 4).map(point)))
        })
    }

    fn probes(curve: &Curve) -> Vec<f32> {
        let around = |&x: &f32| [x.next_down(), x, x.next_up(), x * 1.01, x * 0.9];
        let all = curve.inputs.iter().flat_map(around).chain([f32::MIN, 0.0, f32::MAX]);
        let mut probes = Vec::from_iter(all.map(|value| settle(value, true)));
        probes.sort_by(f32::total_cmp);
        probes
    }

    #[test]
    fn the_search_finds_what_trying_every_piece_does() {
        for curve in curves() {
            for value in probes(&curve) {
                let piece = curve.pieces.iter().rfind(|piece| piece[INPUT] <= value);
                let expected = piece.map_or(curve.first_point()[1], |piece| {
                    along_piece(&mut Values { may_overflow: true }, piece, value)
                });
                assert_eq!(curve.value(value).to_bits(), expected.to_bits(), "{value} {curve:?}");
            }
        }
    }

    #[test]
    fn bounds_hold_every_value_between_their_ends() {
        for curve in curves() {
            let probes = probes(&curve);
            for run in [1, 2, 4, 9, 23, probes.len()].into_iter().flat_map(|n| probes.windows(n)) {
                let bounds = curve.bounds(Interval { low: run[0], high: run[run.len() - 1] });
                let holds = |&value: &f32| (bounds.low..=bounds.high).contains(&curve.value(value));
                assert!(run.iter().all(holds), "{run:?} {bounds:?} {curve:?}");
            }
        }
    }
}
