//! A noise node in one domain, with every transform folded in.

mod fading;
mod map;
mod nearest;
mod octave;
mod slopes;

use std::hash::Hash;
use std::ops::Range;

use noiseloom_graph::Returns;
use noiseloom_kernels::KernelId;
use noiseloom_kernels::fractal::{Shape, Wave};

pub(crate) use fading::coefficient;
pub use fading::{FieldDetail, presence};
pub use map::Map;
pub use nearest::nearest;
pub(crate) use nearest::{NEAREST_ANCHOR_LIMIT, NEAREST_REMAINDER_LIMIT};
pub use octave::{CellFinder, LatticeOrigin, Octave, Placed, Repetition, TileAxis, lattice_origin};
pub use slopes::{SlopedSum, add_sloped_noise, add_slopes, sloped_noise, start_slopes};

/// A fractal sum of one kernel.
///
/// Along lattice axis `k`, octave `o` samples `base(o, k, anchors) + local(k) * ratio(o)`: see
/// [`Octave::bases`] and [`Map::local_at`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The function that each octave samples.
    pub kernel: KernelId,
    /// How the octaves add up.
    pub shape: Shape,
    /// From the world to the first octave's lattice.
    pub map: Map,
    /// From first to last.
    pub octaves: Vec<Octave>,
    /// Where this field's octaves start in the program-wide tables.
    pub first_octave: usize,
    /// How much an octave's weight damps the next.
    pub weighted_strength: f64,
    /// Used by the triangle wave only.
    pub ping_pong_strength: f64,
    /// The mean of an octave's weight `w`, which an absent octave takes.
    pub mean_weight: f64,
}

impl Field {
    /// This field's part of the program-wide octave tables.
    #[inline(always)]
    pub fn octave_range(&self) -> Range<usize> {
        self.first_octave..self.first_octave + self.octaves.len()
    }

    /// Whether its lattices repeat.
    #[inline(always)]
    pub fn is_tiled(&self) -> bool {
        self.octaves[0].tile.is_some()
    }

    /// The world axis that each lattice axis follows, if each follows a different one and no other.
    /// In 2D the third is the one that is left.
    pub fn followed_axes(&self) -> Option<[usize; 3]> {
        let only = |row: &[f32; 6]| {
            let mut read = (0..3).filter(|&axis| row[axis] != 0.0);
            read.next().filter(|_| read.next().is_none())
        };
        let [x, y, z] = &self.map.local;
        let (x, y) = (only(x)?, only(y)?);
        let rest = (x != y).then(|| 3 - x - y)?;
        (self.kernel.dimensions == 2 || only(z)? == rest).then_some([x, y, rest])
    }

    /// A limit on its derivatives along the first octave's lattice axes, or `None` if it is flat
    /// between its steps.
    pub(crate) fn slope(&self) -> Option<f32> {
        if self.kernel.cells.is_some_and(|cells| cells.returns() == Returns::CellValue) {
            return None;
        }
        // Only a ratio of distances has no limit of its own, and only beside two points that touch.
        let kernel = f64::from(self.kernel.facts().slope.unwrap_or(1e6));
        let (wave, damping) = match self.shape {
            Shape::Plain => (1.0, 0.0),
            Shape::Ridged => (2.0, 0.0),
            Shape::Weighted(Wave::Hybrid) => (1.0, 1.0),
            Shape::Weighted(Wave::Linear) => (1.0, self.weighted_strength),
            Shape::Weighted(Wave::Ridge | Wave::Billow) => (2.0, self.weighted_strength),
            Shape::Weighted(Wave::Triangle) => {
                (2.0 * self.ping_pong_strength, self.weighted_strength)
            }
        };
        // An octave moves its own worth, and through the weight that of all later ones.
        let growth = if self.shape == Shape::Weighted(Wave::Hybrid) { 2.0 } else { 1.0 };
        let (mut sum, mut later, mut finest) = (0.0, 0.0, 0.0f64);
        for octave in self.octaves.iter().rev() {
            sum += f64::from(octave.ratio) * (octave.amplitude + damping * later);
            (later, finest) = (octave.amplitude + growth * later, finest.max(octave.ratio.into()));
        }
        // A fine octave overflows on the way, however small its amplitude.
        Some(if finest < 1e18 { (1.01 * kernel * wave * sum) as f32 } else { f32::INFINITY })
    }

    /// Equal for fields that give the same, and for few others, or merging would compare all pairs.
    pub(crate) fn likeness(&self) -> impl Hash + Eq + use<> {
        let (map, last) = (&self.map, &self.octaves[self.octaves.len() - 1]);
        let numbers = [
            map.bias,
            last.ratio.into(),
            last.amplitude,
            last.wavelength,
            self.weighted_strength,
            self.ping_pong_strength,
        ];
        (
            (self.kernel, last.seed, last.strides, last.bias),
            last.tile.map(|tile| tile.map(|axis| (axis.period.cells, axis.frequency.to_bits()))),
            (map.offset, map.period, map.local.map(|row| row.map(f32::to_bits))),
            numbers.map(f64::to_bits),
        )
    }

    /// Whether the two differ only in their place in the tables.
    pub(crate) fn gives_same_as(&self, other: &Self) -> bool {
        self.map == other.map && *self == Self { first_octave: self.first_octave, ..other.clone() }
    }
}
