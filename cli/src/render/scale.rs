//! How values become integers, and come back.

use std::ops::RangeInclusive;

/// The values that an integer format spans.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    /// Where `value` lies, from 0 to 1. The one value of a constant stack is the middle.
    pub fn fraction(self, value: f32) -> f64 {
        if self.low == self.high {
            return 0.5;
        }
        ((f64::from(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The value that one of the levels 0 to `top` stands for. It never leaves the range.
    pub fn value(self, level: u16, top: u16) -> f32 {
        // Weighing the ends gives both of them exactly, and whole numbers where levels are whole.
        let (level, top) = (f64::from(level), f64::from(top));
        ((self.low * (top - level) + self.high * level) / top) as f32
    }
}

/// The nearest of the levels 0 to `top`. Ties go up, so the middle is 32768 in 16 bits.
pub fn level(fraction: f64, top: u16) -> u16 {
    (fraction.clamp(0.0, 1.0) * f64::from(top) + 0.5) as u16
}

impl From<RangeInclusive<f32>> for Scale {
    fn from(range: RangeInclusive<f32>) -> Self {
        let (low, high) = range.into_inner();
        Self { low: low.into(), high: high.into() }
    }
}
