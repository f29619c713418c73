//! The nodes that make a heightmap look worn by water.
//!
//! Each is made of ordinary instructions, so back ends, bounds and derivatives need no code for it.

mod cells;
mod damped;
mod gullies;
mod ridged;

use noiseloom_graph::{Entry, Erosion, NodeId, Noise};
use noiseloom_kernels::seed;

use super::domain::Domain;
use super::emitter::Emitter;
use crate::CompileError;
use crate::program::{FadingPart, Instruction, Value};

/// What a node of this family reads, each in its domain.
pub fn reads(
    entry: &Entry,
    (_, domain): (usize, &Domain),
    settings: &Erosion,
) -> Result<Vec<(NodeId, Domain)>, CompileError> {
    match settings {
        Erosion::Damped(_) | Erosion::Ridged(_) => Ok(Vec::new()),
        Erosion::Gullies(gullies) => gullies::reads(entry, domain, gullies),
    }
}

impl Emitter {
    /// A node of this family. `inputs` has a value for each of its [`reads`].
    pub fn erosion(
        &mut self,
        entry: &Entry,
        (domain_id, domain): (usize, &Domain),
        settings: &Erosion,
        inputs: &[Value],
    ) -> Result<Value, CompileError> {
        match settings {
            Erosion::Damped(noise) => self.damped_noise(entry, (domain_id, domain), noise),
            Erosion::Ridged(noise) => self.ridged_multi(entry, domain, noise),
            Erosion::Gullies(gullies) => self.gullies(entry, domain, gullies, inputs),
        }
    }

    /// The worth of the octave with this index and all later ones, which fades to their `mean`.
    fn fading_octaves(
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
        let description = format!("{}, octave {}", entry.describe(), index + 1);
        self.code.layers.push(FadingPart { description, wavelength });
        self.code.push(Instruction::Fade(self.code.layers.len() - 1, [mean, worth]))
    }

    fn scaled(&mut self, value: Value, factor: f64) -> Value {
        let factor = self.constant(factor);
        self.multiply(value, factor)
    }
}

/// Each of `count` octaves as a noise of its own. `salt` keeps them apart from other kinds of node.
fn octaves(first: Noise, salt: &str, count: u32, lacunarity: f64) -> Vec<Noise> {
    let frequencies = std::iter::successors(Some(first.frequency), |last| Some(last * lacunarity));
    let seeds = (0..count).map(|index| seed::combine(seed::salted(first.seed, salt), index.into()));
    seeds.zip(frequencies).map(|(seed, frequency)| first.seed(seed).frequency(frequency)).collect()
}

/// The domain at `p + by`. Unlike a translation node it leaves the world's offset alone, so it
/// cannot overflow, and what is read there rounds its position as it does at `p`.
fn shifted(domain: &Domain, by: [f64; 3]) -> Domain {
    let mut shifted = *domain;
    domain.axes.iter().for_each(|axis| shifted.translation[axis] += by[axis]);
    shifted
}

/// The domain a `step` further along an axis.
fn stepped(domain: &Domain, axis: usize, step: f64) -> Domain {
    shifted(domain, [0, 1, 2].map(|other| if other == axis { step } else { 0.0 }))
}
