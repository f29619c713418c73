//! The nodes that choose one of many pieces by a value.
//!
//! Each is a balanced tree of selections, so a block of samples computes only the pieces that it has.

use noiseloom_graph::Binary;

use super::domain::ZERO;
use super::emitter::Emitter;
use crate::program::Value;

impl Emitter {
    /// The piece whose index is the number of the rising `borders` that are at or below `value`.
    fn piecewise(&mut self, value: Value, borders: &[f64], pieces: &[Value]) -> Value {
        if borders.is_empty() {
            return pieces[0];
        }
        let middle = borders.len() / 2;
        let lower = self.piecewise(value, &borders[..middle], &pieces[..=middle]);
        let upper = self.piecewise(value, &borders[middle + 1..], &pieces[middle + 1..]);
        let border = self.constant(borders[middle]);
        let is_lower = self.binary(Binary::Less, value, border);
        self.select(is_lower, lower, upper)
    }

    pub fn switch(&mut self, id: Value, cases: &[Value]) -> Value {
        let borders = Vec::from_iter((1..cases.len()).map(|case| case as f64 - 0.5));
        self.piecewise(id, &borders, cases)
    }

    pub fn terraces(&mut self, levels: &[f64], value: Value, smoothness: Value) -> Value {
        let heights = Vec::from_iter(levels.iter().map(|&level| self.constant(level)));
        let floor = self.piecewise(value, &levels[1..], &heights);
        let ceiling = self.piecewise(value, &levels[1..levels.len() - 1], &heights[1..]);
        let (above, rise) = (self.subtract(value, floor), self.subtract(ceiling, floor));
        let inside = self.divide(above, rise);
        let ramp = self.ramp(inside, smoothness);
        self.blend(ramp, floor, ceiling)
    }

    /// The monotone cubic of [`noiseloom_kernels::curve`], through outputs that are values.
    pub fn spline(&mut self, knots: &[f64], value: Value, outputs: &[Value]) -> Value {
        let knots = Vec::from_iter(knots.iter().map(|&knot| f64::from(knot as f32)));
        let widths = Vec::from_iter(knots.windows(2).map(|pair| pair[1] - pair[0]));
        let rises = Vec::from_iter(outputs.windows(2).map(|pair| self.subtract(pair[1], pair[0])));
        let mut pieces = vec![outputs[0]];
        for (index, &rise) in rises.iter().enumerate() {
            // The slope at an end, times this piece's width, is a harmonic mean of two rises.
            let mut tangent = |other: Option<usize>| {
                let Some(other) = other.filter(|&other| other < rises.len()) else { return rise };
                self.tangent([rise, rises[other]], [widths[index], widths[other]])
            };
            let (start, end) = (tangent(index.checked_sub(1)), tangent(Some(index + 1)));
            let (start, end) = (self.subtract(start, rise), self.subtract(end, rise));
            let along = self.line(value, 1.0, -knots[index]);
            let t = self.line(along, 1.0 / widths[index], 0.0);
            // The straight line, plus t (1 - t) (start (1 - t) - end t).
            let rest = self.line(t, -1.0, 1.0);
            let (start, end) = (self.multiply(start, rest), self.multiply(end, t));
            let bend = self.subtract(start, end);
            let slope = self.scale_and_offset(bend, rest, rise);
            let (from, to) = (outputs[index], outputs[index + 1]);
            let cubic = self.scale_and_offset(slope, t, from);
            let (low, high) = (self.min(from, to), self.max(from, to));
            pieces.push(self.clamp(cubic, low, high));
        }
        pieces.extend(outputs.last());
        self.piecewise(value, &knots, &pieces)
    }

    /// The slope where two pieces with these rises and widths meet, times the first one's width.
    fn tangent(&mut self, rises: [Value; 2], [own, other]: [f64; 2]) -> Value {
        let shares = [2.0 * other + own, (other + 2.0 * own) * other / own];
        let [a, b] = [0, 1].map(|side| {
            let share = self.constant(shares[side] / (3.0 * (own + other)));
            self.divide(share, rises[side])
        });
        let (sum, one) = (self.add(a, b), self.constant(1.0));
        let (mean, is_monotone) = (self.divide(one, sum), self.multiply(rises[0], rises[1]));
        self.select(is_monotone, mean, ZERO)
    }
}
