//! The inputs of each kind of node.

use crate::{LayerSettings, Op, Shaping};

/// A place of a node that another node fills.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// Its key in stack files.
    pub key: &'static str,
    /// The constant that it is if left out. Without one it must be given.
    pub default: Option<f32>,
    /// What it means, in one line.
    pub help: &'static str,
}

/// A `&'static [Input]`, from `key: help` and `key = default: help`.
macro_rules! inputs {
    (@default) => { None };
    (@default $default:literal) => { Some($default) };
    ($($key:literal $(= $default:literal)?: $help:literal),* $(,)?) => {
        &[$(Input { key: $key, default: inputs!(@default $($default)?), help: $help }),*]
    };
}
pub(crate) use inputs;

impl LayerSettings {
    /// The inputs that each layer adds to its node.
    pub const INPUTS: [Input; 4] = *inputs![
        "source": "What the layer holds.",
        "amplitude" = 1.0: "Multiplies the source.",
        "offset" = 0.0: "Is added after the amplitude.",
        "blend_factor" = 0.5: "This layer's share under `lerp`.",
    ];
}

impl Op {
    /// The inputs, in order. Layers repeat theirs for each layer.
    pub fn inputs(&self) -> &'static [Input] {
        match self {
            Self::Constant(_)
            | Self::Param(_)
            | Self::Coordinate(_)
            | Self::Noise(_)
            | Self::Source(_) => &[],
            Self::Unary(_) | Self::Curve(_) | Self::Spline(_) => {
                inputs!["value": "The function's argument."]
            }
            Self::Binary(_) => inputs!["a": "The first operand.", "b": "The second operand."],
            Self::Shaping(function) => of_shaping(*function),
            Self::Select => inputs![
                "condition": "Chooses by whether it is above 0.",
                "then": "The result where the condition is above 0.",
                "otherwise": "The result elsewhere.",
            ],
            Self::Switch => inputs!["id": "Is rounded to the nearest index of a case."],
            Self::Terraces(_) => inputs![
                "value": "What is rounded down.",
                "smoothness" = 0.0: "The share of each step, from 0 to 1, that is a ramp.",
            ],
            Self::Uniform => inputs!["source": "Noise, or a formula of noise."],
            Self::Biomes(_) => inputs![
                "width" = 0.1: "A biome is blended in until it is this much further than the nearest.",
            ],
            Self::Noise4 { .. } => inputs!["w": "The fourth coordinate, in world units."],
            Self::Erosion(erosion) => erosion.inputs(),
            Self::At => inputs![
                "source": "What is read at the position.",
                "x" = 0.0: "The position along x, in world units.",
                "y" = 0.0: "The position along y, in world units.",
                "z" = 0.0: "The position along z, in world units.",
            ],
            Self::SurfaceDepth { .. } => {
                inputs!["source": "A density, which is solid where it is above 0."]
            }
            Self::Layers(_) => &LayerSettings::INPUTS,
            Self::Fractal(_) => inputs!["source": "What each octave samples."],
            Self::Displace => inputs![
                "source": "What is read at the moved position.",
                "x" = 0.0: "The move along x, in world units.",
                "y" = 0.0: "The move along y, in world units.",
                "z" = 0.0: "The move along z, in world units.",
            ],
            Self::Warp { .. }
            | Self::Translate(_)
            | Self::Scale(_)
            | Self::Rotate { .. }
            | Self::Restrict(_)
            | Self::Reseed(_)
            | Self::Tile(_)
            | Self::Interpolate(_)
            | Self::Sphere(_)
            | Self::Lookup(_) => inputs!["source": "What is read in the changed domain."],
            Self::Gradient(_) | Self::Slope | Self::Normal { .. } => {
                inputs!["source": "What is differentiated."]
            }
        }
    }
}

fn of_shaping(function: Shaping) -> &'static [Input] {
    match function {
        Shaping::Clamp => inputs![
            "value": "What is clamped.",
            "low": "The least result.",
            "high": "The greatest result.",
        ],
        Shaping::Lerp => inputs![
            "from": "The result where `t` is 0.",
            "to": "The result where `t` is 1.",
            "t": "The share of `to`. It is not clamped.",
        ],
        Shaping::Remap => inputs![
            "value": "What is mapped.",
            "from_low" = -1.0: "The value that gives `to_low`.",
            "from_high" = 1.0: "The value that gives `to_high`.",
            "to_low" = 0.0: "The result at `from_low`.",
            "to_high" = 1.0: "The result at `from_high`.",
        ],
        // In the order of the shading languages.
        Shaping::Smoothstep => inputs![
            "low": "The value that gives 0.",
            "high": "The value that gives 1.",
            "value": "What is mapped.",
        ],
        Shaping::SmoothMin | Shaping::SmoothMax => inputs![
            "a": "The first operand.",
            "b": "The second operand.",
            "width": "How close the two must be for the crease to be rounded.",
        ],
        Shaping::Terrace => inputs![
            "value": "What is rounded down.",
            "step": "The height of a step.",
            "smoothness" = 0.0: "The share of each step, from 0 to 1, that is a ramp.",
        ],
        Shaping::Power => inputs!["base": "What is raised.", "exponent": "What it is raised to."],
        Shaping::SoftSelect => inputs![
            "condition": "Chooses by whether it is above 0.",
            "then": "The result where the condition is above `width / 2`.",
            "otherwise": "The result where the condition is below `-width / 2`.",
            "width": "The span of the condition over which the two blend.",
        ],
    }
}
