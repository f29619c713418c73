//! What holds everywhere: limits on the value, on its slope and on the lattice that it reads.

use noiseloom_graph::POSITION_LIMIT;

use super::transform::Transform;
use super::{Fractal, Nature, Settings};
use crate::interval::Interval;

impl Settings {
    /// Bounds on the folded noise of any octave, anywhere.
    fn folded_range(&self) -> Interval<f32> {
        self.folded_bounds(self.noise_range())
    }

    /// Bounds on the noise of any octave, anywhere.
    fn noise_range(&self) -> Interval<f32> {
        match self.nature() {
            Nature::Smooth(facts) => Interval { low: -facts.peak, high: facts.peak },
            Nature::Cellular(cells) => cells.range(),
        }
    }

    /// A limit on the slope of an octave's noise on its lattice.
    fn noise_slope(&self) -> f32 {
        match self.nature() {
            Nature::Smooth(facts) => facts.slope,
            Nature::Cellular(cells) => cells.slope(),
        }
    }

    /// Bounds on the amplitude of each octave, anywhere.
    fn amplitudes(&self) -> impl Iterator<Item = Interval<f32>> {
        let (first, folded) = (Interval::point(self.first_amplitude()), self.folded_range());
        let next = move |&amplitude: &_| Some(self.next_amplitude_bounds(amplitude, folded));
        std::iter::successors(Some(first), next).take(self.noise_octaves() as usize)
    }

    /// Whether no step of a value can overflow, and so none can give NaN. Cellular noise aside, it holds
    /// for every gain with a weighted strength from 0 to 1 and a ping-pong strength from 0 to 1000.
    pub fn is_finite(&self) -> bool {
        // Products of two such numbers, and sums of all octaves of them, are finite.
        let is_modest = |bounds: Interval<f32>| bounds.low.abs() < 1e18 && bounds.high.abs() < 1e18;
        [self.frequency, self.lacunarity, self.gain].iter().all(|number| number.is_finite())
            && is_modest(Interval::point(self.ping_pong_strength))
            && is_modest(Interval::point(self.weighted_strength))
            && self.noise_range().high < 1e15
            && self.offset.iter().all(|by| is_modest(Interval::point(*by)))
            && self.warp.is_none_or(|warp| warp.is_finite())
            && self.amplitudes().all(is_modest)
    }

    /// Settled bounds for every position and seed.
    pub fn range(&self) -> Interval<f32> {
        let worth = self.worth_bounds(self.folded_range());
        let add = |sum: Interval<f32>, amplitude| sum.plus(worth.times(amplitude));
        self.amplitudes().fold(Interval::point(0.0), add).flushed()
    }

    /// A limit on the length of the gradient per world unit, away from jumps. It saturates at
    /// `f32::MAX`.
    pub fn slope(&self) -> f32 {
        let size = |number: f32| f64::from(number.abs());
        let stretch = self.warp.map_or(1.0, |warp| warp.stretch());
        // The position's own derivatives overflow here, even if the noise is flat.
        if stretch * self.cells(1.0).max(1.0) > 1e30 && self.warp.is_some() {
            return f32::MAX;
        }
        let folded = self.folded_range();
        let worth = size(self.worth_bounds(folded).magnitude());
        let damping = size(self.damping_bounds(folded).magnitude());
        // Per unit of the noise. The weight changes half as fast as the worth in every fractal.
        let worth_rate = match self.fractal {
            Fractal::None | Fractal::Fbm => 1.0,
            Fractal::Ridged => 2.0,
            Fractal::PingPong => 2.0 * size(self.ping_pong_strength),
        };
        let damping_share = size(self.weighted_strength) / 2.0;

        let mut worth_slope = worth_rate * size(self.noise_slope()) * size(self.frequency);
        worth_slope *= stretch;
        let (mut slope, mut amplitude_slope) = (0.0, 0.0);
        for amplitude in self.amplitudes() {
            let own = size(amplitude.magnitude()) * worth_slope;
            slope += own + worth * amplitude_slope;
            amplitude_slope = (amplitude_slope * damping + own * damping_share) * size(self.gain);
            worth_slope *= size(self.lacunarity);
        }
        // The factor covers rounding, and `min` also replaces the NaN of an infinity times 0.
        (slope * 1.0001).min(f32::MAX.into()) as f32
    }

    /// Values are defined while this is below 2^31, if no world coordinate has a magnitude above
    /// `largest_coordinate`. It is proportional to that. With no offset and no warp, it is the
    /// largest magnitude of a lattice coordinate of any octave.
    pub fn reach(&self, largest_coordinate: f64) -> f64 {
        let offset = self.offset.iter().fold(0.0, |most, it| f64::from(it.abs()).max(most));
        let (warp_cells, moved) =
            self.warp.map_or((0.0, 0.0), |warp| (warp.cells_per_unit(), warp.displacement()));
        if offset + moved == 0.0 {
            return self.cells(largest_coordinate).max(warp_cells * largest_coordinate);
        }
        // The factor covers the roundings of the offset and of all octaves of a warp.
        let cells = self.cells(1.0).max(warp_cells) * (1.0 + 256.0 * f64::from(f32::EPSILON));
        // The offset and the warp take their share of the lattice, and the position has the rest.
        let rest = (1.0 - (offset + moved) * cells / POSITION_LIMIT).max(0.0);
        largest_coordinate * cells / rest
    }

    /// Whether the offset and the warp leave no position at which a value is sure to be defined.
    pub fn is_moved_off_the_lattice(&self) -> bool {
        (self.offset != [0.0; 3] || self.warp.is_some()) && !self.reach(1.0).is_finite()
    }

    /// The largest lattice coordinate of the noise, for a shifted and warped position.
    fn cells(&self, largest_coordinate: f64) -> f64 {
        let steps = f64::from(self.noise_octaves().saturating_sub(1));
        // Values depend on this through their leeway, so it cannot use the platform's `powf`.
        let ratio = f64::from(self.lacunarity.abs()).max(1.0);
        let growth =
            (1..self.noise_octaves()).fold(1.0, |growth: f64, _| (growth * ratio).min(f64::MAX));
        let rounding = 1.0 + (8.0 + steps) * f64::from(f32::EPSILON);
        let first = largest_coordinate * f64::from(self.frequency.abs());
        first * Transform::of(self).stretch() * rounding * growth
    }
}
