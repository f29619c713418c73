//! The functions of values that the compiler builds from simpler ones.

use crate::keywords;
use crate::limits::MAX_CURVE_POINTS;
use crate::setting::Violation;

keywords! {
    /// A function of several values. [`Compose`](crate::Compose) has a method for each.
    pub enum Shaping {
        /// `min(max(value, low), high)`.
        Clamp = "clamp",
        /// `from * (1 - t) + to * t`.
        Lerp = "lerp",
        /// From one range to another.
        Remap = "remap",
        /// A smooth step from 0 to 1.
        Smoothstep = "smoothstep",
        /// A minimum with a rounded crease.
        SmoothMin = "smooth_min",
        /// A maximum with a rounded crease.
        SmoothMax = "smooth_max",
        /// Flat steps with ramps between them.
        Terrace = "terrace",
        /// A base to an exponent.
        Power = "power",
        /// A choice that blends near its edge.
        SoftSelect = "soft_select",
    }
}

impl Shaping {
    pub(crate) fn inputs(self) -> &'static [(&'static str, Option<f32>)] {
        match self {
            Self::Clamp => &[("value", None), ("low", None), ("high", None)],
            Self::Lerp => &[("from", None), ("to", None), ("t", None)],
            Self::Remap => &[
                ("value", None),
                ("from_low", Some(-1.0)),
                ("from_high", Some(1.0)),
                ("to_low", Some(0.0)),
                ("to_high", Some(1.0)),
            ],
            // In the order of the shading languages.
            Self::Smoothstep => &[("low", None), ("high", None), ("value", None)],
            Self::SmoothMin | Self::SmoothMax => &[("a", None), ("b", None), ("width", None)],
            Self::Terrace => &[("value", None), ("step", None), ("smoothness", Some(0.0))],
            Self::Power => &[("base", None), ("exponent", None)],
            Self::SoftSelect => {
                &[("condition", None), ("then", None), ("otherwise", None), ("width", None)]
            }
        }
    }
}

/// Checks a curve's control points, which are finite.
pub(crate) fn check_curve(points: &[[f64; 2]]) -> Result<(), Violation> {
    let refuse = |problem| Err(Violation { key: "points", problem });
    if !(2..=MAX_CURVE_POINTS).contains(&points.len()) {
        return refuse(format!(
            "must have from 2 to {MAX_CURVE_POINTS} points, not {}",
            points.len()
        ));
    }
    match points.windows(2).find(|pair| pair[0][0] as f32 >= pair[1][0] as f32) {
        Some(pair) => {
            refuse(format!("must have rising inputs, but {} follows {}", pair[1][0], pair[0][0]))
        }
        None => Ok(()),
    }
}
