//! Colour maps.

use super::ids;
use super::scale::Scale;

/// Red, green and blue, from 0 to 1.
pub type Color = [f64; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Colormap {
    /// Black to white
    #[default]
    #[value(alias = "gray")]
    Grey,
    /// Sea below the middle of the range; beach, grass, rock and snow above it
    Terrain,
    /// Black through purple and orange to pale yellow
    Heat,
    /// Blue below the middle of the range, red above it
    Diverging,
    /// A colour of its own for each whole number, whatever the range; 0 is pale, as air
    Ids,
}

/// A place from 0 to 1, and the colour there as `0xRRGGBB`. Two at one place make an edge.
type Stop = (f64, u32);

const TERRAIN: &[Stop] = &[
    (0.0, 0x081d3f),
    (0.25, 0x0d3466),
    (0.39, 0x155a92),
    (0.455, 0x2590b5),
    (0.485, 0x54c4c8),
    (0.5, 0xa9e6d6),
    (0.5, 0xf0e3b2),
    (0.508, 0xdcd196),
    (0.52, 0x8fb85c),
    (0.57, 0x569445),
    (0.65, 0x35703c),
    (0.72, 0x6c7c4c),
    (0.78, 0x8b7d64),
    (0.85, 0x9c958d),
    (0.89, 0xeef0f2),
    (1.0, 0xffffff),
];
const HEAT: &[Stop] =
    &[(0.0, 0x05030f), (0.25, 0x4b1470), (0.5, 0xb8345f), (0.75, 0xf5892e), (1.0, 0xfdf6b8)];
const DIVERGING: &[Stop] =
    &[(0.0, 0x143a7b), (0.25, 0x5b9bd0), (0.5, 0xf5f3ee), (0.75, 0xe2815d), (1.0, 0x8a1424)];

impl Colormap {
    /// The colour of a value, on a map that spans `scale`.
    pub fn color(self, value: f32, scale: Scale) -> Color {
        let place = scale.fraction(value);
        let stops = match self {
            Self::Grey => return [place; 3],
            Self::Terrain => TERRAIN,
            Self::Heat => HEAT,
            Self::Diverging => DIVERGING,
            Self::Ids => return ids::color(value).map(|channel| f64::from(channel) / 255.0),
        };
        let next = stops.partition_point(|&(at, _)| at <= place).min(stops.len() - 1);
        let ((start, from), (end, to)) = (stops[next - 1], stops[next]);
        let share = (place - start) / (end - start);
        [16, 8, 0].map(|shift| {
            let [from, to] = [from, to].map(|color| f64::from(color >> shift & 0xff) / 255.0);
            from + (to - from) * share
        })
    }

    /// Whether the value is drawn as water, which hides most of the relief under it.
    pub fn is_water(self, value: f32, scale: Scale) -> bool {
        self == Self::Terrain && scale.fraction(value) < 0.5
    }
}
