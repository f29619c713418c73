//! The gully filter: octaves of stripes that run down the slope that those before them have left.
//!
//! The source's slope is a difference, and not its gradient. So it is continuous across a crease,
//! where the gullies would otherwise tear, and it has a derivative for a gradient node above.

use noiseloom_graph::{Entry, Gullies, NodeId, Noise, Plane, Unary};
use noiseloom_kernels::arithmetic::SMALLEST;

use super::cells::Stripes;
use super::common::{octaves, shifted, stepped};
use crate::CompileError;
use crate::lower::domain::{Domain, ZERO};
use crate::lower::emitter::Emitter;
use crate::lower::plane::normal_of;
use crate::lower::problem::unsupported;
use crate::program::Value;

/// How far to each side the source is read, in waves of the first octave. Over the half wave
/// between, it evens out the detail that would bend a gully within its own width.
const REACH: f64 = 0.25;

/// A blended wave that is weaker than this is shallow, so that a fork is no pit or spike.
const WEAK_WAVE: f64 = 0.3;

/// The highest [`Profile::height`], which a wave of full strength has on its crest.
const PEAK: f64 = 1.0 / (1.0 + WEAK_WAVE);

/// The sine at which a side steers later octaves half as much as it can. A sudden turn at the crest
/// would tear them.
const HALF_TURN: f64 = 0.4;

/// A triangle wave from -1 to 1 has this slope, per wave.
const SIDE_SLOPE: f64 = 4.0;

/// How far each octave's lattice is moved from that before it, in cells, so that no borders line
/// up. These are the inverse powers of the root of `x⁴ = x + 1`, whose multiples spread most evenly.
const STAGGER: [f64; 3] = [0.819_172_513, 0.671_043_607, 0.549_700_478];

/// A vector, with [`ZERO`] along an axis that it lacks.
type Vector = [Value; 3];

/// The cross-section of one octave's gullies.
struct Profile {
    /// A triangle wave, with a crease on each crest and in each bed.
    height: Value,
    /// From -1 to 1: which side of a crest this is.
    side: Value,
}

/// The domain that the gullies spread over. In 3D it is the ground plane, unless up is radial.
fn ground(domain: &Domain, settings: &Gullies) -> Domain {
    match domain.axes.count() == 3 && !settings.radial {
        true => domain.restricted(Plane::Xz),
        false => *domain,
    }
}

/// The source and the depth, and then the source on either side along each axis of the ground.
pub fn reads(
    entry: &Entry,
    domain: &Domain,
    settings: &Gullies,
) -> Result<Vec<(NodeId, Domain)>, CompileError> {
    let ground = ground(domain, settings);
    if ground.axes.count() == 3 && ground.is_tiled() {
        return Err(unsupported(entry)("radial gullies cannot be tiled; leave out `radial`"));
    }
    let steps = [-REACH, REACH].map(|waves| waves / settings.frequency);
    let sides = ground.axes.iter().flat_map(|axis| steps.map(|step| stepped(domain, axis, step)));
    let mut reads = Vec::from_iter(entry.inputs.iter().map(|&input| (input, *domain)));
    reads.extend(sides.map(|side| (entry.inputs[0], side)));
    Ok(reads)
}

/// The most that the octaves sum to, as `height + gain * (1 - height²) * later`.
fn highest_sum(settings: &Gullies) -> f64 {
    (1..settings.octaves).fold(PEAK, |later, _| {
        let later = later * settings.gain;
        // The top of the parabola, unless no height reaches that.
        let height = PEAK.min(0.5 / later);
        height + (1.0 - height * height) * later
    })
}

impl Emitter {
    /// `inputs` has a value for each of the [`reads`]. Every octave has the mean 0 at every
    /// position, as its phase is random, so it fades to that.
    pub(super) fn gullies(
        &mut self,
        entry: &Entry,
        domain: &Domain,
        settings: &Gullies,
        inputs: &[Value],
    ) -> Result<Value, CompileError> {
        let (source, depth) = (inputs[0], inputs[1]);
        if domain.flat {
            return Ok(source);
        }
        let (ground, highest) = (ground(domain, settings), highest_sum(settings));
        // Slopes are measured by the amplitude whose first octave has sides of the wanted steepness.
        let unit = settings.steepness * highest / (SIDE_SLOPE * 2.0 * REACH);
        let mut uphill = [ZERO; 3];
        for (axis, &[before, after]) in ground.axes.iter().zip(inputs[2..].as_chunks().0) {
            let rise = self.subtract(after, before);
            uphill[axis] = self.scaled(rise, unit);
        }
        let up = self.up(&ground);
        let mut contour = self.cross(up, uphill);
        let amplitude = self.limited(contour, depth);

        let first = Noise::value().seed(settings.seed).frequency(settings.frequency);
        let (mut steering, mut layers) = (self.scaled(amplitude, settings.steepness), Vec::new());
        for cells in octaves(first, "gullies", settings.octaves, settings.lacunarity) {
            let stagger = STAGGER.map(|step| (step * (layers.len() + 1) as f64).fract());
            let staggered = shifted(&ground, stagger.map(|part| part / cells.frequency));
            let across = self.unit(contour);
            let stripes = self.stripes(entry, &staggered, &cells, across)?;
            let Profile { height, side } = self.profile(&stripes);
            // Later octaves fade on this one's crests and in its beds, which so stay unbroken.
            let squared = self.multiply(height, height);
            let later_share = self.line(squared, -settings.gain, settings.gain);
            layers.push((height, later_share, stripes.wavelength));

            // The side falls along `across`. That turns the contour, and only ever lengthens it.
            let (fall, turn) = (self.multiply(steering, side), self.cross(across, up));
            contour = [0, 1, 2].map(|axis| self.scale_and_offset(turn[axis], fall, contour[axis]));
            let growth = self.scaled(later_share, settings.lacunarity);
            steering = self.multiply(steering, growth);
        }

        let mut sum = ZERO;
        for (index, (height, later_share, wavelength)) in layers.into_iter().enumerate().rev() {
            let worth = self.scale_and_offset(sum, later_share, height);
            sum = self.fading_octaves((entry, index), domain, wavelength, [ZERO, worth]);
        }
        let relief = self.scaled(sum, 1.0 / highest);
        let relief = self.within(relief, -1.0, 1.0);
        Ok(self.scale_and_offset(relief, amplitude, source))
    }

    /// The unit vector away from the ground.
    fn up(&mut self, ground: &Domain) -> Vector {
        match normal_of(ground.axes) {
            Some(normal) => [0, 1, 2].map(|axis| self.constant(f64::from(axis == normal))),
            // An `f32` position is too coarse to sample at, but gives a precise direction.
            None => {
                let position = [0, 1, 2].map(|axis| self.coordinate(ground, axis));
                self.unit(position)
            }
        }
    }

    /// The length of `wanted` on gentle ground, which levels off at `depth` on steep ground.
    fn limited(&mut self, wanted: Vector, depth: Value) -> Value {
        let wanted = self.length(wanted);
        let both = self.length([wanted, depth, ZERO]);
        let share = self.divide(wanted, both);
        let share = self.within(share, 0.0, 1.0);
        self.multiply(share, depth)
    }

    fn profile(&mut self, stripes: &Stripes) -> Profile {
        let [weak, half_turn] = [WEAK_WAVE, HALF_TURN].map(|number| self.constant(number));
        let [cosine, sine] = [stripes.cosine, stripes.sine].map(|it| self.unary(Unary::Abs, it));
        let strength = self.add(cosine, sine);
        let (strength, width) = (self.add(strength, weak), self.add(sine, half_turn));
        let [height] = self.over([stripes.cosine], strength);
        let [side] = self.over([stripes.sine], width);
        Profile { height, side }
    }

    /// The vector at length 1, or 0 if it has none.
    fn unit(&mut self, vector: Vector) -> Vector {
        // The least value keeps the length from 0, for which the schedule would test.
        let least = self.constant(SMALLEST.into());
        let squared = vector.iter().fold(least, |sum, &it| self.scale_and_offset(it, it, sum));
        let length = self.unary(Unary::Sqrt, squared);
        self.over(vector, length)
    }

    /// Divides by way of the inverse. These quotients would each get a clamp for the sake of their
    /// bounds, and the schedule would then test each for 0, which costs far more than it saves.
    fn over<const N: usize>(&mut self, dividends: [Value; N], divisor: Value) -> [Value; N] {
        let one = self.constant(1.0);
        let inverse = self.divide(one, divisor);
        dividends.map(|dividend| self.multiply(dividend, inverse))
    }

    fn cross(&mut self, a: Vector, b: Vector) -> Vector {
        [[1, 2], [2, 0], [0, 1]].map(|[next, last]| {
            let (plus, minus) = (self.multiply(a[next], b[last]), self.multiply(a[last], b[next]));
            self.subtract(plus, minus)
        })
    }
}
