//! The nodes without inputs that are not lattice noise.

use crate::noise::{FREQUENCY_HELP, setters};
use crate::setting::{Limit, Setting, Settings, Violation};
use crate::{Basis, Data, FastNoiseLite, Node, Olsen, Op, POSITION_LIMIT};

/// The reciprocal of a checkerboard's size must fit an `f32`.
const SIZE_RULE: &str = "must be at least 3e-39";

/// A function of the position, with its settings.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// Olsen noise.
    Olsen(Olsen),
    /// See [`White`].
    White(White),
    /// See [`checkerboard`].
    Checkerboard {
        /// The side of a square.
        size: f64,
    },
    /// See [`distance`].
    Distance {
        /// Where the distance is measured from.
        point: [f64; 3],
        /// Subtracted from the distance.
        radius: f64,
    },
    /// See [`FastNoiseLite`].
    FastNoiseLite(Box<FastNoiseLite>),
    /// See [`Data`].
    Data(Box<Data>),
}

impl Source {
    pub(crate) fn kinds() -> [Self; 6] {
        [
            Self::Olsen(Olsen::new()),
            Self::White(White::new()),
            Self::Checkerboard { size: 1.0 },
            Self::Distance { point: [0.0; 3], radius: 0.0 },
            Self::FastNoiseLite(FastNoiseLite::new(Basis::OpenSimplex2).into()),
            Self::Data(Box::new(Data::new("data", [2, 2]))),
        ]
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Olsen(_) => "olsen",
            Self::White(_) => "white",
            Self::Checkerboard { .. } => "checkerboard",
            Self::Distance { .. } => "distance",
            Self::FastNoiseLite(_) => "fastnoise_lite",
            Self::Data(_) => "data",
        }
    }

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        match self {
            Self::Olsen(olsen) => olsen.settings(),
            Self::White(White { seed, frequency }) => vec![
                Setting::Seed(seed).keyed("seed", "Mixed with the stack's seed."),
                Setting::Number(frequency, Limit::Positive).keyed("frequency", FREQUENCY_HELP),
            ],
            Self::Checkerboard { size } => vec![
                Setting::Number(size, Limit::Positive)
                    .keyed("size", "The side of a square or cube.")
                    .ruled(SIZE_RULE),
            ],
            Self::Distance { point, radius } => vec![
                Setting::Vector(point, Limit::Between(1.0 - POSITION_LIMIT, POSITION_LIMIT - 1.0))
                    .keyed("point", "Where the distance is from. 2D ignores its third coordinate."),
                Setting::Number(radius, Limit::Between(0.0, POSITION_LIMIT))
                    .keyed("radius", "Is subtracted from the distance."),
            ],
            Self::FastNoiseLite(noise) => noise.settings(),
            Self::Data(data) => data.settings(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Olsen(olsen) => olsen.check_periods(3),
            Self::Data(data) => data.check(),
            Self::Checkerboard { size } if !Limit::Any.allows(1.0 / size) => {
                Err(Violation { key: "size", problem: format!("{SIZE_RULE}, not {size:?}") })
            }
            Self::White(_)
            | Self::Checkerboard { .. }
            | Self::Distance { .. }
            | Self::FastNoiseLite(_) => Ok(()),
        }
    }
}

/// Squares or cubes of side `size` that are 1 and -1 in turn. The one at the origin is 1.
pub fn checkerboard(size: f64) -> Node {
    Node::new(Op::Source(Source::Checkerboard { size }), [])
}

/// The distance to `point` less `radius`, which is negative inside that sphere.
///
/// The subtraction is done in wide integers, so the surface of a planet is as smooth as a pebble's.
pub fn distance(point: [f64; 3], radius: f64) -> Node {
    Node::new(Op::Source(Source::Distance { point, radius }), [])
}

/// An independent random value from -1 to 1 in each cell of a square or cubic lattice.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct White {
    /// Mixed with the stack's seed. Default 0.
    pub seed: u64,
    /// Cells per world unit. Default 1.
    pub frequency: f64,
}

impl White {
    /// One value for each world unit.
    pub const fn new() -> Self {
        Self { seed: 0, frequency: 1.0 }
    }

    setters!(seed: u64, frequency: f64);
}

impl Default for White {
    fn default() -> Self {
        Self::new()
    }
}
