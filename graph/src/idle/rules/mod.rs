//! Which settings of one node do nothing.
//!
//! A value that asks for nothing, such as `rotation = "none"` or an offset of 0, gets what it asks
//! for and is never a finding.

mod lite;

use super::usage::{Reads, Uses};
use crate::{
    Axis, Basis, Blend, Entry, Falloff, Fractal, Input, LayerSettings, Noise, Octaves, Olsen, Op,
    Rotation, Shaping, Source, Warp, octaves_of,
};

const DEFAULT: Noise = Noise::open_simplex2();

const IN_2D: &str = "the node is only evaluated in 2D";
const IN_LOOKUP: &str = "nothing fades inside a lookup";
const LACKS: [&str; 3] = [
    "the node is only evaluated in the plane yz, which lacks x",
    "the node is only evaluated in the plane xz, which lacks y",
    "the node is only evaluated in the plane xy, which lacks z",
];
const IGNORES: [&str; 3] = [
    "the source does not vary along x",
    "the source does not vary along y",
    "the source does not vary along z",
];
const COMPONENTS: [&str; 3] = ["x", "y", "z"];

/// An idle setting of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub key: &'static str,
    /// The index of the layer that has the key.
    pub layer: Option<usize>,
    /// The name of the one idle part of a vector.
    pub component: Option<&'static str>,
    /// Completes "it does nothing, as".
    pub reason: &'static str,
    /// Whether it has its default, so that only a file can tell whether anyone chose it.
    pub is_default: bool,
}

impl Finding {
    pub fn new(key: &'static str, reason: &'static str) -> Self {
        Self { key, layer: None, component: None, reason, is_default: false }
    }
}

/// The findings of the entry with this index.
pub(super) fn judge(entries: &[Entry], index: usize, uses: Uses, reads: &[Reads]) -> Vec<Finding> {
    let entry = &entries[index];
    let source = entry.inputs.first().map(|input| reads[input.index()]).unwrap_or_default();
    let mut judge = Judge { entries, entry, uses, source, found: Vec::new() };
    if uses.is_used() {
        judge.node();
    }
    judge.found
}

struct Judge<'a> {
    entries: &'a [Entry],
    entry: &'a Entry,
    uses: Uses,
    /// What the first input reads.
    source: Reads,
    found: Vec<Finding>,
}

impl Judge<'_> {
    fn node(&mut self) {
        match &self.entry.op {
            Op::Noise(noise) => self.noise(noise),
            Op::Noise4 { noise, .. } => {
                self.idle(noise.rotation != Rotation::None, "rotation", "4D noise is not turned");
                self.noise(&noise.rotation(Rotation::None));
            }
            Op::Terraces(_) => {
                let is_negative = self.constant(1).is_some_and(|it| it < 0.0);
                self.idle(is_negative, "smoothness", "a negative number counts as 0");
            }
            Op::Source(source) => self.source(source),
            Op::Fractal(octaves) => self.octaves(octaves),
            Op::Layers(layers) => self.layers(layers),
            Op::Shaping(function) => self.shaping(*function),
            Op::Warp { strength, offsets, noise, progressive } => {
                self.warp(*strength, *offsets, noise, *progressive);
            }
            Op::Lookup(cells) => self.rotation(cells.rotation),
            Op::Displace => {
                for axis in 0..3 {
                    if let Some(reason) = self.idle_along(axis) {
                        self.idle(self.constant(1 + axis) != Some(0.0), COMPONENTS[axis], reason);
                    }
                }
            }
            Op::Translate(offset) => self.vector("offset", offset.map(|it| it != 0.0)),
            // One number for all axes is no choice about any one of them.
            Op::Scale([x, y, z]) | Op::Tile([x, y, z]) if x == y && y == z => {}
            Op::Scale(factor) => self.vector("factor", factor.map(|it| it != 0.0 && it != 1.0)),
            Op::Tile(period) => self.vector("period", period.map(|it| it != 0.0)),
            Op::Rotate { axis, degrees } => {
                let is_idle = axis.is_some() && degrees % 360.0 == 0.0;
                self.idle(is_idle, "axis", "`degrees` turns by nothing");
            }
            Op::SurfaceDepth { most, cell } => {
                let single = (*most == 1).then_some("a `most` of 1 reads no cell above");
                if let Some(reason) = single.or(self.idle_along(1)) {
                    self.unread("cell", *cell == 1.0, reason);
                }
            }
            Op::Reseed(_) => self.idle(!self.source.seed, "seed", "the source has no noise"),
            Op::Normal { up, .. } => {
                if !self.uses.in_3d && !self.uses.lacking.contains(*up as usize) {
                    self.unread("up", *up == Axis::Y, "in 2D, up is the axis that the plane lacks");
                }
            }
            Op::Constant(_)
            | Op::Param(_)
            | Op::Coordinate(_)
            | Op::Unary(_)
            | Op::Binary(_)
            | Op::Curve(_)
            | Op::Select
            | Op::Switch
            | Op::Spline(_)
            | Op::Uniform
            | Op::Biomes(_)
            | Op::Erosion(_)
            | Op::Interpolate(_)
            | Op::Sphere(_)
            | Op::At
            | Op::Restrict(_)
            | Op::Gradient(_)
            | Op::Slope => {}
        }
    }

    fn noise(&mut self, noise: &Noise) {
        self.rotation(noise.rotation);
        self.octaves(&octaves_of(noise));
        self.idle(noise.lod == Some(true) && !self.uses.may_fade, "lod", IN_LOOKUP);
        if noise.basis == Basis::Cellular {
            return;
        }
        // A file refuses these keys, and code can set them.
        let reason = "the basis is not cellular";
        self.idle(noise.metric != DEFAULT.metric, "metric", reason);
        self.idle(noise.returns != DEFAULT.returns, "returns", reason);
        self.idle(noise.jitter != DEFAULT.jitter, "jitter", reason);
    }

    fn rotation(&mut self, rotation: Rotation) {
        self.idle(rotation != Rotation::None && !self.uses.in_3d, "rotation", IN_2D);
    }

    fn octaves(&mut self, octaves: &Octaves) {
        let Octaves { fractal, count, lacunarity, gain, weighted_strength, ping_pong_strength } =
            *octaves;
        let is_weighted = weighted_strength != 0.0;
        let single = match (fractal, count) {
            (Fractal::None, _) => Some("`fractal` is \"none\", which has one octave"),
            (_, 1) => Some("there is only one octave"),
            _ => (gain == 0.0).then_some("a `gain` of 0 leaves only the first octave"),
        };
        if let Some(reason) = single {
            if count > 1 {
                self.unread("octaves", count == DEFAULT.octaves, reason);
            }
            self.unread("lacunarity", lacunarity == DEFAULT.lacunarity, reason);
            if fractal == Fractal::None || count == 1 {
                self.unread("gain", gain == DEFAULT.gain, reason);
            }
            self.idle(is_weighted, "weighted_strength", reason);
        } else if fractal == Fractal::Hybrid {
            self.idle(is_weighted, "weighted_strength", "a hybrid fractal has weights of its own");
        }
        if fractal != Fractal::PingPong {
            let is_default = ping_pong_strength == DEFAULT.ping_pong_strength;
            self.unread("ping_pong_strength", is_default, "`fractal` is not \"ping_pong\"");
        }
    }

    fn source(&mut self, source: &Source) {
        match *source {
            Source::Olsen(olsen) => self.olsen(&olsen),
            Source::Distance { point, .. } => {
                for axis in (0..3).filter(|&axis| point[axis] != 0.0) {
                    self.component(!self.uses.axes.contains(axis), "point", axis, LACKS[axis]);
                }
            }
            Source::FastNoiseLite(ref noise) => self.lite(noise),
            Source::White(_) | Source::Checkerboard { .. } | Source::Data(_) => {}
        }
    }

    fn olsen(&mut self, olsen: &Olsen) {
        let is_flat = !self.uses.in_3d;
        self.idle(is_flat && olsen.restore_contrast, "restore_contrast", IN_2D);
        self.third(is_flat && olsen.wrap[2] != 0, "wrap");
        let is_single = olsen.iterations == 0 && olsen.falloff != Falloff::Halving;
        self.idle(is_single, "falloff", "0 iterations make only one level");
    }

    fn warp(&mut self, strength: f64, offsets: [f64; 3], noise: &Noise, progressive: bool) {
        if strength == 0.0 {
            return self.idle(true, "strength", "a warp of strength 0 is its source");
        }
        let is_chosen = offsets[2] != 0.0 && offsets[2] != Warp::DEFAULT.offsets[2];
        self.third(is_chosen && !self.uses.in_3d, "offsets");
        let is_single = noise.fractal == Fractal::None || noise.octaves == 1 || noise.gain == 0.0;
        self.idle(progressive && is_single, "progressive", "the warp has only one octave");
        self.noise(noise);
    }

    fn layers(&mut self, layers: &[LayerSettings]) {
        let [.., Input { key: factor_key, default: default_factor, .. }] = LayerSettings::INPUTS;
        let first_kept = layers.iter().rposition(|it| it.blend == Blend::Replace).unwrap_or(0);
        for (index, layer) in layers.iter().enumerate() {
            let start = self.found.len();
            let factor = self.constant((index + 1) * LayerSettings::INPUTS.len() - 1);
            if index < first_kept {
                self.idle(true, "source", "a later layer replaces this one");
            } else {
                if index == 0 {
                    let reason = "the first layer has nothing to blend with";
                    self.idle(!matches!(layer.blend, Blend::Add | Blend::Replace), "blend", reason);
                    self.unread(factor_key, factor == default_factor, reason);
                } else if layer.blend != Blend::Lerp {
                    self.unread(factor_key, factor == default_factor, "`blend` is not \"lerp\"");
                }
                let never_fades = layer.feature_size.is_some() && !self.uses.may_fade;
                self.idle(never_fades, "feature_size", IN_LOOKUP);
            }
            self.found[start..].iter_mut().for_each(|finding| finding.layer = Some(index));
        }
    }

    fn shaping(&mut self, function: Shaping) {
        let [second, third, fourth] = [1, 2, 3].map(|input| self.constant(input));
        let is_negative = |number: Option<f32>| number.is_some_and(|it| it < 0.0);
        let as_zero = "a negative number counts as 0";
        match function {
            Shaping::Terrace if second == Some(0.0) => {
                self.idle(true, "step", "a step of 0 makes no terraces");
            }
            Shaping::Terrace => self.idle(is_negative(third), "smoothness", as_zero),
            Shaping::SmoothMin | Shaping::SmoothMax => {
                self.idle(is_negative(third), "width", as_zero);
            }
            Shaping::SoftSelect => self.idle(is_negative(fourth), "width", as_zero),
            Shaping::Remap => {
                let reason = "an empty first range always gives `to_low`";
                self.idle(second.is_some() && second == third, "value", reason);
            }
            Shaping::Clamp => {
                let is_reversed = second.zip(third).is_some_and(|(low, high)| low > high);
                self.idle(is_reversed, "value", "a `low` above `high` always gives `high`");
            }
            Shaping::Lerp | Shaping::Smoothstep | Shaping::Power => {}
        }
    }

    /// Judges each component of a transform that `asks` for something.
    fn vector(&mut self, key: &'static str, asks: [bool; 3]) {
        for axis in 0..3 {
            if let Some(reason) = self.idle_along(axis) {
                self.component(asks[axis], key, axis, reason);
            }
        }
    }

    /// Why moving the source along an axis changes nothing.
    fn idle_along(&self, axis: usize) -> Option<&'static str> {
        match self.uses.axes.contains(axis) {
            false => Some(LACKS[axis]),
            true => (!self.source.axes.contains(axis)).then_some(IGNORES[axis]),
        }
    }

    /// The value of an input that is a number.
    fn constant(&self, input: usize) -> Option<f32> {
        let op = &self.entries[self.entry.inputs.get(input)?.index()].op;
        if let Op::Constant(value) = *op { Some(value as f32) } else { None }
    }

    /// Notes a setting that differs from its default.
    fn idle(&mut self, is_idle: bool, key: &'static str, reason: &'static str) {
        self.found.extend(is_idle.then(|| Finding::new(key, reason)));
    }

    /// Notes a setting that asks for something even at its default.
    fn unread(&mut self, key: &'static str, is_default: bool, reason: &'static str) {
        self.found.push(Finding { is_default, ..Finding::new(key, reason) });
    }

    /// Notes the part of a vector that belongs to a world axis.
    fn component(&mut self, is_idle: bool, key: &'static str, axis: usize, reason: &'static str) {
        let component = Some(COMPONENTS[axis]);
        self.found.extend(is_idle.then(|| Finding { component, ..Finding::new(key, reason) }));
    }

    /// Notes the third number of a list of which 2D takes the first two, whatever the plane.
    fn third(&mut self, is_idle: bool, key: &'static str) {
        let component = Some("third number");
        self.found.extend(is_idle.then(|| Finding { component, ..Finding::new(key, IN_2D) }));
    }
}
