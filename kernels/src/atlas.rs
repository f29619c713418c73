//! Biomes at their places in a space of climates: which is nearest, and how much each one counts.

use noiseloom_graph::limits::MAX_CLIMATE_INPUTS;

use crate::arithmetic::{flush, truth};
use crate::interval::Interval;
use crate::lanes::Real;

/// No climate, place or sharpness is larger than this, so nothing here overflows.
pub const CLIMATE_LIMIT: f32 = 1e18;

/// What is asked about a climate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// The distance to the nearest biome.
    Distance,
    /// The index of the first of the nearest biomes.
    Id,
    /// The weight of this biome, from 0 to 1. The climate is followed by the
    /// [`Distance`](Self::Distance), and by the sharpness, which is 1 over the width of the blend.
    Weight(u16),
}

/// The places of some biomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Atlas {
    places: Vec<[f32; MAX_CLIMATE_INPUTS]>,
    dimensions: usize,
}

/// How far a biome at a squared distance is from being left out, as a share of the width.
#[inline(always)]
fn closeness<F: Real>(squared: F, nearest: F, sharpness: F) -> F {
    F::splat(1.0) - (squared.sqrt() - nearest) * sharpness
}

impl Atlas {
    /// At least one place, each with the same number of coordinates.
    pub fn new(places: &[Vec<f64>]) -> Self {
        let settled = |place: &Vec<f64>, axis: usize| {
            place.get(axis).map_or(0.0, |&it| flush(it as f32).clamp(-CLIMATE_LIMIT, CLIMATE_LIMIT))
        };
        let padded = places.iter().map(|place| std::array::from_fn(|axis| settled(place, axis)));
        Self { places: padded.collect(), dimensions: places[0].len() }
    }

    /// The indices of the biomes.
    pub fn biomes(&self) -> std::ops::Range<usize> {
        0..self.places.len()
    }

    /// Where a biome lies.
    #[inline(always)]
    pub fn place(&self, biome: usize) -> &[f32] {
        &self.places[biome][..self.dimensions]
    }

    /// Places are padded with zeros, so a climate may be too.
    #[inline(always)]
    fn squared_distance<F: Real>(&self, biome: usize, climate: &[F]) -> F {
        let gap = climate[0] - F::splat(self.places[biome][0]);
        let mut sum = flush(gap * gap);
        for axis in 1..climate.len() {
            let gap = climate[axis] - F::splat(self.places[biome][axis]);
            sum = sum + flush(gap * gap);
        }
        sum
    }

    #[inline(always)]
    fn squared_distance_bounds<F: Real>(
        &self,
        biome: usize,
        climate: &[Interval<F>],
    ) -> Interval<F> {
        let mut sum = Interval::point(F::splat(0.0));
        for (&place, input) in self.place(biome).iter().zip(climate) {
            let (below, above) = (input.low - F::splat(place), F::splat(place) - input.high);
            let (near, far) = (below.max(above).max(F::splat(0.0)), below.min(above));
            sum = sum.plus(Interval { low: near * near, high: far * far }.flushed());
        }
        sum
    }

    /// The settled answer.
    #[inline(always)]
    pub fn answer<F: Real>(&self, question: Question, operands: &[F]) -> F {
        let (climate, rest) = operands.split_at(self.dimensions);
        match question {
            Question::Weight(biome) => self.weight(biome, climate, rest[0], rest[1]),
            Question::Distance | Question::Id => self.nearest(question, climate, self.biomes()),
        }
    }

    /// The answer to [`Question::Weight`].
    #[inline(always)]
    pub fn weight<F: Real>(&self, biome: u16, climate: &[F], nearest: F, sharpness: F) -> F {
        let t = closeness(self.squared_distance(biome.into(), climate), nearest, sharpness);
        let t = t.min(F::splat(1.0)).max(F::splat(0.0));
        (t * t * (F::splat(3.0) - (t + t))).min(F::splat(1.0))
    }

    /// The answer to another question. The nearest biome must be among the `candidates`, in order.
    #[inline(always)]
    pub fn nearest<F: Real>(
        &self,
        question: Question,
        climate: &[F],
        candidates: impl Iterator<Item = usize>,
    ) -> F {
        let (mut least, mut id) = (F::splat(f32::MAX), F::splat(0.0));
        for biome in candidates {
            let squared = self.squared_distance(biome, climate);
            id = F::select(squared.less(least), F::splat(biome as f32), id);
            least = squared.min(least);
        }
        if question == Question::Id { id } else { least.sqrt() }
    }

    /// Bounds on the squared distance to the nearest biome.
    #[inline(always)]
    fn nearest_bounds<F: Real>(&self, climate: &[Interval<F>]) -> Interval<F> {
        let mut least = Interval::point(F::splat(f32::MAX));
        for biome in self.biomes() {
            let own = self.squared_distance_bounds(biome, climate);
            least = Interval { low: own.low.min(least.low), high: own.high.min(least.high) };
        }
        least
    }

    /// Lists the biomes that can be the nearest to a climate within these bounds, in order.
    pub fn find_candidates(&self, climate: &[Interval<f32>], candidates: &mut Vec<usize>) {
        let farthest = self.nearest_bounds(climate).high;
        candidates.clear();
        candidates.extend(
            self.biomes().filter(|&it| self.squared_distance_bounds(it, climate).low <= farthest),
        );
        let mut place = 0;
        while let Some(&own) = candidates.get(place) {
            match candidates.iter().any(|&other| self.is_behind([own, other], climate, 0.0)) {
                true => _ = candidates.remove(place),
                false => place += 1,
            }
        }
    }

    /// Whether one biome is further than another by more than `lead`, from every climate within these
    /// bounds, and by more than rounding can make up.
    pub fn is_behind(&self, biomes: [usize; 2], climate: &[Interval<f32>], lead: f64) -> bool {
        // The difference of the two squared distances is linear, so it is least at a corner.
        let (mut least, mut most) = (0.0, 0.0);
        for (axis, input) in climate.iter().enumerate() {
            let [own, other] = biomes.map(|biome| f64::from(self.places[biome][axis]));
            let at = |end: f32| [own, other].map(|place| (f64::from(end) - place).powi(2));
            let ([a, b], [c, d]) = (at(input.low), at(input.high));
            least += (a - b).min(c - d);
            most += (a + b).max(c + d);
        }
        // The two distances add up to at most √(2 most).
        let excess = least - most * 1e-5 - 1e-28;
        excess > 0.0 && excess * excess > 2.001 * most * lead * lead
    }

    /// Bounds on [`answer`](Self::answer).
    #[inline(always)]
    pub fn bounds<F: Real>(&self, question: Question, operands: &[Interval<F>]) -> Interval<F> {
        let zero = F::splat(0.0);
        if let Question::Weight(biome) = question {
            let squared = self.squared_distance_bounds(biome.into(), operands).low;
            let (nearest, sharpness) = (operands[self.dimensions], operands[self.dimensions + 1]);
            let most = closeness(squared, nearest.high, sharpness.low);
            return Interval { low: zero, high: truth(zero.less(most)) };
        }
        let least = self.nearest_bounds(operands);
        if question == Question::Distance {
            return Interval { low: least.low.sqrt(), high: least.high.sqrt() };
        }
        let mut ids = Interval { low: F::splat(f32::MAX), high: zero };
        for biome in self.biomes() {
            let may_win =
                self.squared_distance_bounds(biome, operands).low.less_or_equal(least.high);
            ids = Interval::choose(may_win, ids.hull(Interval::point(F::splat(biome as f32))), ids);
        }
        ids
    }
}
