//! What each kind of node is: its name, and in the modules its inputs, settings and help. This is
//! the one description, which the catalogue, stack files, artifacts and fingerprints all read.

mod help;
mod inputs;
mod lists;
mod settings;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use inputs::Input;
pub(crate) use inputs::inputs;
pub use lists::List;

use crate::keyword::letters;
use crate::setting::encode_text;
use crate::{
    Axis, Erosion, Fractal, Keyword, LayerSettings, Noise, Octaves, Param, Plane, Shaping, Source,
    Warp, keywords,
};

keywords! {
    /// A function of one value. Each comment is the help of a type of node.
    pub enum Unary {
        /// `-value`.
        Negate = "negate",
        /// The magnitude.
        Abs = "abs",
        /// The largest whole number that is not above the value.
        Floor = "floor",
        /// The square root, or 0 for a negative value.
        Sqrt = "sqrt",
        /// The sine of radians, in [-1, 1].
        Sin = "sin",
        /// The cosine of radians, in [-1, 1].
        Cos = "cos",
        /// e to the power of the value.
        Exp = "exp",
        /// The natural logarithm. For 0 and below it is -69.3, that of 2^-100.
        Log = "log",
    }
}

keywords! {
    /// A function of two values. Each comment is the help of a type of node.
    pub enum Binary {
        /// `a + b`.
        Add = "add",
        /// `a - b`.
        Subtract = "subtract",
        /// `a * b`.
        Multiply = "multiply",
        /// `a / b`, or 0 where `b` is 0.
        Divide = "divide",
        /// The remainder of `a / b`, with the sign of `b`, or 0 where `b` is 0.
        Modulo = "modulo",
        /// The lower value.
        Min = "min",
        /// The higher value.
        Max = "max",
        /// 1 where `a < b`, else 0.
        Less = "less",
        /// 1 where `a <= b`, else 0.
        LessOrEqual = "less_or_equal",
        /// 1 where `a == b`, else 0.
        Equal = "equal",
        /// 1 where `a != b`, else 0.
        NotEqual = "not_equal",
    }
}

/// A node without its inputs. Those that change the domain evaluate their first input, the
/// source, in the changed one.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// The nearest `f32`.
    Constant(f64),
    /// A run-time value.
    Param(Param),
    /// A coordinate of the position.
    Coordinate(Axis),
    /// A function of one input.
    Unary(Unary),
    /// A function of two inputs.
    Binary(Binary),
    /// A function of several inputs.
    Shaping(Shaping),
    /// The input through a curve with these control points.
    Curve(Vec<[f64; 2]>),
    /// The second input where the first is above 0, else the third.
    Select,
    /// The input of a list that the first input numbers.
    Switch,
    /// The first input through a curve whose outputs at these inputs are a list.
    Spline(Vec<f64>),
    /// The input rounded down to one of these levels.
    Terraces(Vec<f64>),
    /// The share of the world in which the input is lower than here.
    Uniform,
    /// Biomes at these places. The width is followed by the climate, and by any values.
    Biomes(Vec<Vec<f64>>),
    /// Lattice noise.
    Noise(Noise),
    /// Lattice noise whose fourth coordinate is the input.
    Noise4 {
        /// All but the fourth coordinate.
        noise: Noise,
        /// What the fourth coordinate repeats after.
        period: Option<f64>,
    },
    /// A node that wears a heightmap down.
    Erosion(Erosion),
    /// Another function of the position.
    Source(Source),
    /// A sum of octaves of the source.
    Fractal(Octaves),
    /// Blends layers, each with the inputs of [`LayerSettings::INPUTS`].
    Layers(Vec<LayerSettings>),
    /// The source at a position moved by noise.
    Warp {
        /// See [`Warp::strength`].
        strength: f64,
        /// See [`Warp::offsets`].
        offsets: [f64; 3],
        /// The noise that moves the position.
        noise: Noise,
        /// Whether each octave reads where those before it have moved the position.
        progressive: bool,
    },
    /// The source at a position moved by the three other inputs.
    Displace,
    /// The source at `p + offset`.
    Translate([f64; 3]),
    /// The source at `p * factor`.
    Scale([f64; 3]),
    /// The source at `p` turned about an axis through the origin.
    Rotate {
        /// Any length but 0. Without one, the source turns within its plane, or else about z.
        axis: Option<[f64; 3]>,
        /// Anticlockwise, seen from the tip of the axis.
        degrees: f64,
    },
    /// The source as 2D noise in a plane.
    Restrict(Plane),
    /// The source with this mixed into the seed of all its noise.
    Reseed(u64),
    /// The source, made to repeat along each axis whose period is not 0.
    Tile([f64; 3]),
    /// The source at the nearest point of one octave of cellular noise.
    Lookup(Noise),
    /// The source at the corners of cells of this size, and blended between them.
    Interpolate([f64; 3]),
    /// The source on a sphere of this radius, in the direction of the position.
    Sphere(f64),
    /// The source at the position that the three other inputs give.
    At,
    /// How many samples of the source in a row are solid, from the position upwards.
    SurfaceDepth {
        /// Where the count stops.
        most: u32,
        /// From one sample to the next, along y.
        cell: f64,
    },
    /// The source's derivative along an axis.
    Gradient(Axis),
    /// The length of the source's gradient.
    Slope,
    /// A component of the unit normal of the surface whose height is the source.
    Normal {
        /// The component.
        axis: Axis,
        /// The axis of the height.
        up: Axis,
    },
}

impl Op {
    /// One op of every kind, with default settings.
    pub fn kinds() -> Vec<Self> {
        let mut kinds = vec![
            Self::Constant(0.0),
            Self::Param(Param::new("parameter", 0.0, 0.0..=0.0)),
            Self::Curve(vec![[-1.0; 2], [1.0; 2]]),
            Self::Select,
            Self::Noise(Noise::open_simplex2()),
            Self::Fractal(Octaves::new(Fractal::Fbm, 3)),
            Self::Layers(Vec::new()),
            Warp::DEFAULT.single(),
            Self::Displace,
            Self::Translate([0.0; 3]),
            Self::Scale([1.0; 3]),
            Self::Rotate { axis: None, degrees: 0.0 },
            Self::Restrict(Plane::Xz),
            Self::Reseed(0),
            Self::Tile([256.0; 3]),
            Self::Lookup(Noise::cellular().cells()),
            Self::Switch,
            Self::Spline(vec![-1.0, 1.0]),
            Self::Terraces(vec![-1.0, 1.0]),
            Self::Uniform,
            Self::Biomes(vec![vec![0.0]]),
            Self::Noise4 { noise: Noise::open_simplex2(), period: None },
            Self::Interpolate([4.0, 8.0, 4.0]),
            Self::Sphere(1.0),
            Self::At,
            Self::SurfaceDepth { most: 4, cell: 1.0 },
            Self::Gradient(Axis::X),
            Self::Slope,
            Self::Normal { axis: Axis::Y, up: Axis::Y },
        ];
        kinds.extend(Erosion::kinds().into_iter().map(Self::Erosion));
        kinds.extend(Source::kinds().map(Self::Source));
        kinds.extend(Shaping::ALL.iter().copied().map(Self::Shaping));
        kinds.extend(Axis::ALL.iter().copied().map(Self::Coordinate));
        kinds.extend(Unary::ALL.iter().copied().map(Self::Unary));
        kinds.extend(Binary::ALL.iter().copied().map(Self::Binary));
        kinds
    }

    /// The default op of the kind with this name, which is matched as a keyword is.
    pub(crate) fn of_kind(name: &str) -> Option<Self> {
        static KINDS: LazyLock<HashMap<String, Op>> =
            LazyLock::new(|| Op::kinds().into_iter().map(|op| (letters(op.kind()), op)).collect());
        KINDS.get(&letters(name)).cloned()
    }

    /// The name of the op's kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Constant(_) => "constant",
            Self::Param(_) => "param",
            Self::Coordinate(axis) => axis.name(),
            Self::Unary(function) => function.name(),
            Self::Binary(function) => function.name(),
            Self::Shaping(function) => function.name(),
            Self::Curve(_) => "curve",
            Self::Select => "select",
            Self::Noise(_) => "noise",
            Self::Source(source) => source.kind(),
            Self::Fractal(_) => "fractal",
            Self::Layers(_) => "layers",
            Self::Warp { .. } => "warp",
            Self::Displace => "displace",
            Self::Translate(_) => "translate",
            Self::Scale(_) => "scale",
            Self::Rotate { .. } => "rotate",
            Self::Restrict(_) => "restrict",
            Self::Reseed(_) => "reseed",
            Self::Tile(_) => "tile",
            Self::Lookup(_) => "lookup",
            Self::Switch => "switch",
            Self::Spline(_) => "spline",
            Self::Terraces(_) => "terraces",
            Self::Uniform => "uniform",
            Self::Biomes(_) => "biomes",
            Self::Noise4 { .. } => "noise_4d",
            Self::Erosion(erosion) => erosion.kind(),
            Self::Interpolate(_) => "interpolate",
            Self::Sphere(_) => "sphere",
            Self::At => "at",
            Self::SurfaceDepth { .. } => "surface_depth",
            Self::Gradient(_) => "gradient",
            Self::Slope => "slope",
            Self::Normal { .. } => "normal",
        }
    }

    /// Appends bytes that are equal exactly when two ops mean the same.
    ///
    /// Fingerprints hash these. A setting that is added to a released node must therefore append
    /// nothing while it has its default.
    pub(crate) fn encode(&mut self, bytes: &mut Vec<u8>) {
        encode_text(self.kind(), bytes);
        match self {
            Self::Param(param) => encode_text(param.name(), bytes),
            Self::Constant(value) => bytes.extend((*value as f32 + 0.0).to_le_bytes()),
            Self::Source(Source::FastNoiseLite(noise)) => noise.encode(bytes),
            _ => self.settings().into_iter().for_each(|it| it.setting.encode(bytes)),
        }
    }
}
