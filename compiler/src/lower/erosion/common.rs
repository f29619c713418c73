//! What the erosion nodes share: their octaves, and domains beside their own.

use noiseloom_graph::{Entry, Noise};
use noiseloom_kernels::seed;

use crate::lower::domain::Domain;
use crate::lower::emitter::Emitter;
use crate::program::Value;

impl Emitter {
    /// The worth of the octave with this index and all later ones, which fades to their `mean`.
    pub(super) fn fading_octaves(
        &mut self,
        (entry, index): (&Entry, usize),
        domain: &Domain,
        mut wavelength: f64,
        [mean, worth]: [Value; 2],
    ) -> Value {
        self.defer(domain, &mut wavelength);
        if wavelength.is_infinite() {
            return worth;
        }
        self.fade_octave((entry, index + 1), wavelength, [mean, worth])
    }

    pub(super) fn scaled(&mut self, value: Value, factor: f64) -> Value {
        let factor = self.constant(factor);
        self.multiply(value, factor)
    }
}

/// Each of `count` octaves as a noise of its own. `salt` keeps them apart from other kinds of node.
pub(super) fn octaves(first: Noise, salt: &str, count: u32, lacunarity: f64) -> Vec<Noise> {
    let frequencies = std::iter::successors(Some(first.frequency), |last| Some(last * lacunarity));
    let seeds = (0..count).map(|index| seed::combine(seed::salted(first.seed, salt), index.into()));
    seeds.zip(frequencies).map(|(seed, frequency)| first.seed(seed).frequency(frequency)).collect()
}

/// The domain at `p + by`. Unlike a translation node it leaves the world's offset alone, so it
/// cannot overflow, and what is read there rounds its position as it does at `p`.
pub(super) fn shifted(domain: &Domain, by: [f64; 3]) -> Domain {
    let mut shifted = *domain;
    domain.axes.iter().for_each(|axis| shifted.translation[axis] += by[axis]);
    shifted
}

/// The domain a `step` further along an axis.
pub(super) fn stepped(domain: &Domain, axis: usize, step: f64) -> Domain {
    shifted(domain, [0, 1, 2].map(|other| if other == axis { step } else { 0.0 }))
}
