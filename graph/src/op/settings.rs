//! The settings of each kind of node, and the rules that bind them.

use crate::limits::{DEPTH_CELLS, INTERPOLATION_CELLS, MAX_SURFACE_DEPTH, TILE_PERIODS};
use crate::setting::{Keyed, Limit, Setting, Settings, Violation, applicable};
use crate::shaping::{check_curve, check_rising};
use crate::{Fractal, Op, POSITION_LIMIT};

const AXIS_RULE: &str = "must not have length 0";
const PERIOD_RULE: &str = "must be at least 1/1024 along some axis, and that or 0 along the others";
const RISING_RULE: &str = "must be rising";
const PLACES_RULE: &str = "must have as many numbers in each place";
const PROGRESSIVE_RULE: &str = "cannot go with a weighted or hybrid fractal";

impl Op {
    /// The settings that the node has with its present keywords.
    pub(crate) fn settings(&mut self) -> Settings<'_> {
        applicable(self.all_settings())
    }

    /// The settings that a node of this kind can have.
    pub(crate) fn all_settings(&mut self) -> Settings<'_> {
        let in_world = Limit::Between(-POSITION_LIMIT, POSITION_LIMIT);
        match self {
            Self::Constant(value) => vec![
                Setting::Number(value, Limit::Any).keyed("value", "Is rounded to the nearest `f32`."),
            ],
            Self::Noise(noise) => noise.all_settings(),
            Self::Source(source) => source.settings(),
            Self::Erosion(erosion) => erosion.settings(),
            Self::Noise4 { noise, period } => {
                let mut settings = noise.settings_in_4d();
                settings.push(
                    Setting::OptionalNumber(period, Limit::Positive)
                        .keyed("period", "What `w` repeats after, for a loop."),
                );
                settings
            }
            Self::Spline(knots) => vec![
                Setting::Numbers(knots)
                    .keyed("at", "The value at which the curve passes through each output.")
                    .required()
                    .ruled(RISING_RULE),
            ],
            Self::Terraces(levels) => vec![
                Setting::Numbers(levels)
                    .keyed("levels", "The heights of the terraces.")
                    .required()
                    .ruled(RISING_RULE),
            ],
            Self::Biomes(places) => vec![
                Setting::Places(places)
                    .keyed("at", "The climate of each biome, in the order of their ids.")
                    .required()
                    .ruled(PLACES_RULE),
            ],
            Self::Interpolate(cell) => vec![
                Setting::Uniform(cell, Limit::Between(INTERPOLATION_CELLS[0], INTERPOLATION_CELLS[1]))
                    .keyed("cell", "The size of a cell along each axis, in world units."),
            ],
            Self::Sphere(radius) => vec![
                Setting::Number(radius, Limit::Between(1.0 / 1024.0, POSITION_LIMIT / 2.0))
                    .keyed("radius", "In world units."),
            ],
            Self::SurfaceDepth { most, cell } => vec![
                Setting::Count(most, 1..=MAX_SURFACE_DEPTH)
                    .keyed("most", "Where the count stops. Each cell is one more copy of the source."),
                Setting::Number(cell, Limit::Between(DEPTH_CELLS[0], DEPTH_CELLS[1]))
                    .keyed("cell", "The size of a cell along y, in world units."),
            ],
            Self::Fractal(octaves) => octaves.settings(),
            Self::Curve(points) => vec![
                Setting::Points(points)
                    .keyed("points", "The `[input, output]` pairs that the curve passes through.")
                    .ruled("must have rising inputs"),
            ],
            Self::Tile(period) => vec![
                Setting::Uniform(period, Limit::Between(0.0, TILE_PERIODS[1]))
                    .keyed("period", "In world units. An axis with 0 does not repeat.")
                    .ruled(PERIOD_RULE),
            ],
            Self::Lookup(cells) => {
                let keys = ["seed", "frequency", "rotation", "metric", "jitter"];
                let kept = cells.all_settings().into_iter().filter(|it| keys.contains(&it.key));
                // The basis is always cellular.
                kept.map(|keyed| Keyed { condition: None, ..keyed }).collect()
            }
            Self::Gradient(axis) => vec![Setting::Keyword(axis).keyed(
                "axis",
                "The direction of the derivative, which is 0 along the axis that a 2D request lacks.",
            )],
            Self::Normal { axis, up } => vec![
                Setting::Keyword(axis).keyed("axis", "The component."),
                Setting::Keyword(up).keyed(
                    "up",
                    "The axis of the height. In 2D it is the axis that the plane lacks.",
                ),
            ],
            Self::Layers(layers) => vec![
                Setting::Layers(layers)
                    .keyed("layers", "In order. The first starts the result.")
                    .required(),
            ],
            Self::Warp { strength, offsets, noise, progressive } => {
                let mut settings = vec![
                    Setting::Number(strength, Limit::Any)
                        .keyed("strength", "The largest move along an axis, in world units."),
                    Setting::Vector(offsets, in_world)
                        .keyed("offsets", "Where each axis reads the noise, in lattice cells."),
                    Setting::Flag(progressive)
                        .keyed(
                            "progressive",
                            "Whether each octave reads where those before it have moved to.",
                        )
                        .ruled(PROGRESSIVE_RULE),
                ];
                settings.extend(noise.all_settings());
                settings
            }
            Self::Translate(offset) => vec![
                Setting::Vector(offset, in_world).keyed("offset", "Is added to the position."),
            ],
            Self::Scale(factor) => vec![
                Setting::Uniform(factor, Limit::Any)
                    .keyed("factor", "Multiplies the position, so above 1 makes features smaller."),
            ],
            Self::Rotate { axis, degrees } => vec![
                Setting::Direction(axis)
                    .keyed(
                        "axis",
                        "What the position turns about. If left out, it is the normal of the \
                         source's plane, or else z.",
                    )
                    .ruled(AXIS_RULE),
                Setting::Number(degrees, Limit::Any)
                    .keyed("degrees", "Anticlockwise, as seen from the axis's tip."),
            ],
            Self::Restrict(plane) => {
                vec![Setting::Keyword(plane).keyed("plane", "The two axes that the source sees.")]
            }
            Self::Reseed(seed) => vec![
                Setting::Seed(seed).keyed("seed", "Mixed into every noise and warp of the source."),
            ],
            Self::Param(_)
            | Self::Coordinate(_)
            | Self::Unary(_)
            | Self::Binary(_)
            | Self::Shaping(_)
            | Self::Slope
            | Self::Select
            | Self::Switch
            | Self::Uniform
            | Self::At
            | Self::Displace => Vec::new(),
        }
    }

    /// Checks the limits of each setting, and then each [`Keyed::rule`].
    pub(crate) fn check(&mut self) -> Result<(), Violation> {
        self.settings().into_iter().try_for_each(Keyed::check)?;
        let refuse_if = |is_broken, key, rule: &str| match is_broken {
            true => Err(Violation { key, problem: rule.into() }),
            false => Ok(()),
        };
        match self {
            Self::Rotate { axis, .. } => refuse_if(*axis == Some([0.0; 3]), "axis", AXIS_RULE),
            Self::Warp { noise, progressive, .. } => {
                let is_weighted = noise.weighted_strength > 0.0 || noise.fractal == Fractal::Hybrid;
                refuse_if(*progressive && is_weighted, "progressive", PROGRESSIVE_RULE)
            }
            Self::Tile(period) => {
                let is_short = period.iter().any(|&it| it > 0.0 && it < TILE_PERIODS[0]);
                refuse_if(*period == [0.0; 3] || is_short, "period", PERIOD_RULE)
            }
            Self::Curve(points) => check_curve(points),
            Self::Spline(knots) => check_rising("at", knots),
            Self::Terraces(levels) => check_rising("levels", levels),
            Self::Biomes(places) => {
                refuse_if(places.iter().any(|it| it.len() != places[0].len()), "at", PLACES_RULE)
            }
            Self::Erosion(erosion) => erosion.check(),
            Self::Source(source) => source.check(),
            Self::Constant(_)
            | Self::Param(_)
            | Self::Coordinate(_)
            | Self::Unary(_)
            | Self::Binary(_)
            | Self::Shaping(_)
            | Self::Select
            | Self::Switch
            | Self::Uniform
            | Self::Interpolate(_)
            | Self::Sphere(_)
            | Self::At
            | Self::SurfaceDepth { .. }
            | Self::Noise(_)
            | Self::Noise4 { .. }
            | Self::Fractal(_)
            | Self::Layers(_)
            | Self::Displace
            | Self::Translate(_)
            | Self::Scale(_)
            | Self::Restrict(_)
            | Self::Reseed(_)
            | Self::Lookup(_)
            | Self::Gradient(_)
            | Self::Slope
            | Self::Normal { .. } => Ok(()),
        }
    }
}
