//! The nodes that make a heightmap look worn by water.

mod fractals;
mod gullies;

pub use fractals::{DampedNoise, RidgedMulti};
pub use gullies::Gullies;

use crate::op::inputs;
use crate::setting::{Keyed, Limit, Setting, Settings, Violation};
use crate::{Basis, Compose, Input, Node, Op};

/// At the default lacunarity, this many octaves span the world down to single units.
const MAX_OCTAVES: u32 = 32;

/// The frequencies of all octaves. The wavelengths span from a quarter of the world's width to a
/// few steps of a fixed-point position.
const FREQUENCIES: [f64; 2] = [1e-9, 1e9];

const FINEST_RULE: &str = "must leave the last octave a frequency of at most 10^9";

/// A node of this family, with its settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Erosion {
    /// See [`DampedNoise`].
    Damped(DampedNoise),
    /// See [`RidgedMulti`].
    Ridged(RidgedMulti),
    /// See [`Erode::gullies`].
    Gullies(Gullies),
}

impl Erosion {
    /// One of each kind, with default settings.
    pub(crate) fn kinds() -> Vec<Self> {
        vec![
            Self::Damped(DampedNoise::new(Basis::OpenSimplex2)),
            Self::Ridged(RidgedMulti::new(Basis::OpenSimplex2)),
            Self::Gullies(Gullies::new()),
        ]
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Damped(_) => "damped_noise",
            Self::Ridged(_) => "ridged_multi",
            Self::Gullies(_) => "gullies",
        }
    }

    pub(crate) fn help(&self) -> &'static str {
        match self {
            Self::Damped(_) => "Octaves of noise, each damped by the slope so far, in [-1, 1].",
            Self::Ridged(_) => {
                "Sharp ridges, each octave weighted by the one before it, in [-1, 1]."
            }
            Self::Gullies(_) => {
                "The source with branching gullies down its slopes, within `depth` of it."
            }
        }
    }

    pub(crate) fn inputs(&self) -> &'static [Input] {
        match self {
            Self::Damped(_) | Self::Ridged(_) => &[],
            Self::Gullies(_) => inputs![
                "source": "The heightmap.",
                "depth" = 20.0: "The most that the height changes by, in the source's units.",
            ],
        }
    }

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        match self {
            Self::Damped(noise) => noise.settings(),
            Self::Ridged(noise) => noise.settings(),
            Self::Gullies(gullies) => gullies.settings(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Violation> {
        let (Self::Damped(DampedNoise { frequency, octaves, lacunarity, .. })
        | Self::Ridged(RidgedMulti { frequency, octaves, lacunarity, .. })
        | Self::Gullies(Gullies { frequency, octaves, lacunarity, .. })) = *self;
        match (1..octaves).fold(frequency, |last, _| last * lacunarity) <= FREQUENCIES[1] {
            true => Ok(()),
            false => Err(Violation { key: "octaves", problem: FINEST_RULE.into() }),
        }
    }

    /// The range of its values, given those of its inputs.
    pub(crate) fn span(&self, inputs: &[[f32; 2]]) -> [f32; 2] {
        match self {
            Self::Damped(_) | Self::Ridged(_) => [-1.0, 1.0],
            Self::Gullies(_) => {
                let ([low, high], [least, most]) = (inputs[0], inputs[1]);
                let depth = most.max(-least);
                [low - depth, high + depth]
            }
        }
    }
}

/// The settings that place the octaves of each of these nodes.
fn octave_settings<'a>(
    seed: &'a mut u64,
    (frequency, frequency_help): (&'a mut f64, &'static str),
    octaves: &'a mut u32,
    lacunarity: &'a mut f64,
) -> [Keyed<'a>; 4] {
    [
        Setting::Seed(seed).keyed("seed", "Mixed with the stack's seed."),
        Setting::Number(frequency, Limit::Between(FREQUENCIES[0], FREQUENCIES[1]))
            .keyed("frequency", frequency_help),
        Setting::Count(octaves, 1..=MAX_OCTAVES)
            .keyed("octaves", "How many octaves are summed.")
            .ruled(FINEST_RULE),
        // Each octave depends on those before it, so it must be the first to fade.
        Setting::Number(lacunarity, Limit::Between(1.0, 16.0))
            .keyed("lacunarity", "Each octave's frequency over that of the one before."),
    ]
}

fn gain_setting(gain: &mut f64) -> Keyed<'_> {
    Setting::Number(gain, Limit::Between(0.0, 1.0))
        .keyed("gain", "Each octave's amplitude over that of the one before.")
}

/// Wears a heightmap down.
pub trait Erode: Compose {
    /// This heightmap with branching gullies down its slopes. They fade on flats and ridges, and
    /// change the height by at most `depth`, in the heightmap's own units.
    ///
    /// ```
    /// # use noiseloom_graph::{Compose, Erode, Gullies, Noise};
    /// let hills = Noise::open_simplex2().frequency(0.001) * 200.0;
    /// let eroded = hills.gullies(40, Gullies::new().frequency(0.005)).on_xz();
    /// ```
    fn gullies(&self, depth: impl Into<Node>, settings: Gullies) -> Node {
        Node::new(Op::Erosion(Erosion::Gullies(settings)), [self.to_node(), depth.into()])
    }
}

impl<T: Compose> Erode for T {}
