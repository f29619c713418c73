//! Sines and cosines of fractions of a turn, with the same bits on every platform.
//!
//! They place every sample of a map, so they are frozen like the formulas of noise. A maths library
//! may change its last bits in any release.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

/// Taylor's series has this many terms after its first. Up to an eighth of a turn, the next one is
/// (π/4)^18 / 18! or less, which is 2e-18.
const TERMS: usize = 8;
const COSINE_RATIOS: [f64; TERMS] = ratios(0);
const SINE_RATIOS: [f64; TERMS] = ratios(1);

/// Each term of a series that starts with `x^first_power` is the one before times `-x² * ratio`.
const fn ratios(first_power: usize) -> [f64; TERMS] {
    let (mut ratios, mut term) = ([0.0; TERMS], 0);
    while term < TERMS {
        let power = first_power + 2 * (term + 1);
        ratios[term] = 1.0 / (power * (power - 1)) as f64;
        term += 1;
    }
    ratios
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Angle {
    pub sin: f64,
    pub cos: f64,
}

impl Angle {
    /// The angle of `part / whole` turns, where `whole` is from 1 to 2^53.
    ///
    /// Equal fractions give equal bits, and the results have all the symmetries of a square, exactly.
    /// That is what makes the levels and the faces of a cube meet.
    pub fn of_turns(part: i64, whole: i64) -> Self {
        let part = part.rem_euclid(whole);
        let quarters = (8 * part + whole) / (2 * whole);
        let rest = (4 * part - quarters * whole) as f64 / whole as f64;
        let Self { sin, cos } = Self::of_quarter_turns(rest);
        match quarters % 4 {
            0 => Self { sin, cos },
            1 => Self { sin: cos, cos: -sin },
            2 => Self { sin: -sin, cos: -cos },
            _ => Self { sin: -cos, cos: sin },
        }
    }

    /// `share` is from -1/2 to 1/2.
    fn of_quarter_turns(share: f64) -> Self {
        // The two series differ in their last bit here.
        if share.abs() == 0.5 {
            return Self { sin: FRAC_1_SQRT_2.copysign(share), cos: FRAC_1_SQRT_2 };
        }
        let radians = share * FRAC_PI_2;
        let square = radians * radians;
        let series = |ratios: [f64; TERMS]| {
            ratios.iter().rev().fold(1.0, |tail, ratio| 1.0 - square * ratio * tail)
        };
        Self { sin: radians * series(SINE_RATIOS), cos: series(COSINE_RATIOS) }
    }
}
