//! The functions of values that the compiler builds from simpler ones.

use crate::keywords;
use crate::setting::Violation;

keywords! {
    /// A function of several values. [`Compose`](crate::Compose) has a method for each, and each
    /// comment is the help of a type of node.
    pub enum Shaping {
        /// `min(max(value, low), high)`.
        Clamp = "clamp",
        /// `from * (1 - t) + to * t`.
        Lerp = "lerp",
        /// The straight line from one range to the other, not clamped. An empty first range gives
        /// `to_low`.
        Remap = "remap",
        /// From 0 at `low` to 1 at `high`, by `3t² - 2t³`. Equal ends give `value > low`.
        Smoothstep = "smoothstep",
        /// The lower value, rounded off by up to `width / 4` where the two are within `width`.
        SmoothMin = "smooth_min",
        /// The higher value, rounded off by up to `width / 4` where the two are within `width`.
        SmoothMax = "smooth_max",
        /// The value rounded down to a multiple of `step`. The last `smoothness`, from 0 to 1, of
        /// each step is a ramp to the next. A step of 0 changes nothing.
        Terrace = "terrace",
        /// `exp(exponent * log(base))`. A negative base gives 0 unless the exponent is whole, and a
        /// base of 0 gives 0 unless the exponent is 0.
        Power = "power",
        /// Like `select`, with a smooth blend where the condition is within `width / 2` of 0.
        SoftSelect = "soft_select",
    }
}

/// Checks the order of a curve's control points, which are finite.
pub(crate) fn check_curve(points: &[[f64; 2]]) -> Result<(), Violation> {
    let refuse = |problem| Err(Violation { key: "points", problem });
    match points.windows(2).find(|pair| pair[0][0] as f32 >= pair[1][0] as f32) {
        Some(pair) => {
            refuse(format!("must have rising inputs, but {} follows {}", pair[1][0], pair[0][0]))
        }
        None => Ok(()),
    }
}

/// Checks the order of finite numbers.
pub(crate) fn check_rising(key: &'static str, numbers: &[f64]) -> Result<(), Violation> {
    numbers.windows(2).find(|pair| pair[0] as f32 >= pair[1] as f32).map_or(Ok(()), |pair| {
        Err(Violation {
            key,
            problem: format!("must be rising, but {} follows {}", pair[1], pair[0]),
        })
    })
}
