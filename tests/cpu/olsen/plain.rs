//! Olsen noise by its definition: one cell at a time, recursively, in plain integers.

use std::collections::HashMap;

use noiseloom::{Falloff, Olsen};
use noiseloom_kernels::seed::{combine, mix, salted};

/// What a bit of level 0 is worth with the halving falloff: 128, with 14 spare bits.
const FIRST_WORTH: i64 = 128 << 14;

pub struct Plain<const D: usize> {
    settings: Olsen,
    seed: u64,
    pub worths: Vec<i64>,
    known: HashMap<(usize, usize, [i64; D]), i64>,
}

impl<const D: usize> Plain<D> {
    pub fn new(settings: Olsen, stack_seed: u64) -> Self {
        let levels = 0..=settings.iterations;
        let mut worths: Vec<i64> = levels.clone().map(|k| FIRST_WORTH >> k).collect();
        if settings.falloff == Falloff::Harmonic {
            let harmonic: f64 = levels.clone().map(|k| 1.0 / f64::from(k + 1)).sum();
            let first = worths.iter().sum::<i64>() as f64 / harmonic;
            // Each is rounded down to an even number, so that its mean is whole.
            worths = levels.map(|k| (first / f64::from(k + 1)) as i64 & !1).collect();
        }
        let seed = combine(stack_seed, salted(combine(0, settings.seed), "olsen"));
        Self { settings, seed, worths, known: HashMap::new() }
    }

    fn bit(&self, level: usize, cell: [i64; D]) -> i64 {
        let first = combine(self.seed, level as u64);
        let salts = [first, first >> 32, mix(first), mix(first) >> 32];
        let key = |axis: usize| {
            let period = match self.settings.wrap[axis] {
                0 => 1 << 32,
                period => i64::from(period),
            };
            let index = cell[axis].rem_euclid(period >> (self.worths.len() - 1 - level));
            let key = (index as u32).wrapping_add(salts[axis] as u32);
            let key = (key ^ key >> 16).wrapping_mul(0x7feb_352d);
            let key = (key ^ key >> 15).wrapping_mul(0x846c_a68b);
            key ^ key >> 16
        };
        let hash = (0..D).map(key).fold(0, |keys, key| keys ^ key).wrapping_mul(0x576b_d4f3);
        i64::from(hash >> 31 == 0)
    }

    /// The level above `level`, doubled and then blurred along its first `axes` axes.
    fn blurred(&mut self, level: usize, axes: usize, cell: [i64; D]) -> i64 {
        if let Some(&known) = self.known.get(&(level, axes, cell)) {
            return known;
        }
        let value = match axes.checked_sub(1) {
            None => self.cell(level - 1, cell.map(|index| index.div_euclid(2))),
            Some(axis) => {
                let neighbours = (-1..=1).map(|offset| {
                    let mut neighbour = cell;
                    neighbour[axis] += offset;
                    self.blurred(level, axis, neighbour)
                });
                (neighbours.sum::<i64>() + 1) / 3
            }
        };
        self.known.insert((level, axes, cell), value);
        value
    }

    fn cell(&mut self, level: usize, cell: [i64; D]) -> i64 {
        let above = if level == 0 { 0 } else { self.blurred(level, D, cell) };
        above + self.bit(level, cell) * self.worths[level]
    }

    /// A cell of `level` in [-1, 1], with the finer levels at their means.
    pub fn value(&mut self, level: usize, cell: [i64; D]) -> f64 {
        let sum = self.cell(level, cell) + self.worths[level + 1..].iter().sum::<i64>() / 2;
        let axes = if self.settings.restore_contrast { D.saturating_sub(2) } else { 0 };
        let value = 2.0 * sum as f64 / self.worths.iter().sum::<i64>() as f64 - 1.0;
        (value * 1.4f64.powi(axes as i32)).clamp(-1.0, 1.0)
    }

    /// The field at a position, from `level`.
    pub fn interpolated(&mut self, level: usize, position: [f64; D]) -> f64 {
        let width = f64::from(1 << (self.worths.len() - 1 - level));
        let at = position.map(|coordinate| (coordinate + 0.5) / width - 0.5);
        let corner = |corner: usize| {
            let is_high = |axis: usize| corner >> axis & 1 == 1;
            let cell =
                std::array::from_fn(|axis| at[axis].floor() as i64 + i64::from(is_high(axis)));
            let weight: f64 =
                (0..D).map(|axis| 1.0 - (at[axis] - cell[axis] as f64).abs()).product();
            weight * self.value(level, cell)
        };
        (0..1 << D).map(corner).sum()
    }
}
