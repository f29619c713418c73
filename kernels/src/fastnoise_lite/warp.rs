//! The domain warp, one octave at a time: of a position, of its derivatives and of a box.

use noiseloom_graph::Rotation;

use super::Facts;
use super::bounds::{Ball, ROUNDOFF, between, readable};
use super::fractal::{LEAST_AMPLITUDE, share_of_first};
use super::transform::Transform;
use super::warp_kernels::{GridWarp, SimplexWarp, WarpKernel};
use crate::dual::Dual;
use crate::interval::Interval;
use crate::lanes::{Int, Real, apart};

/// The vector field of one octave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpBasis {
    /// Each bump of OpenSimplex2 noise pushes in a direction of its own.
    OpenSimplex2,
    /// The same with plain weights for bumps.
    Reduced,
    /// Directions, blended across squares or cubes.
    Grid,
}

/// Where the octaves read their fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpFractal {
    /// There is only the first.
    None,
    /// Where those before have moved the position to.
    Progressive,
    /// At the position before the warp.
    Independent,
}

/// All that defines a warp, but for the seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    /// The vector field of one octave.
    pub basis: WarpBasis,
    /// Those of the noise.
    pub dimensions: usize,
    /// That of the noise.
    pub rotation: Rotation,
    /// Where the octaves read their fields.
    pub fractal: WarpFractal,
    /// The sum of the amplitudes of all [`octaves`](Self::octaves), in world units.
    pub amplitude: f32,
    /// Cells per world unit in the first octave.
    pub frequency: f32,
    /// How many share the amplitude, even if only the first is used.
    pub octaves: u32,
    /// The ratio of each octave's frequency to that of the one before.
    pub lacunarity: f32,
    /// The ratio of each octave's amplitude to that of the one before.
    pub gain: f32,
}

/// The numbers of one octave of a warp.
#[derive(Clone, Copy)]
pub struct WarpStep<F: Real> {
    /// Its seed.
    pub seed: F::Int,
    /// Its amplitude, in world units.
    pub amplitude: F,
    /// Its cells per world unit.
    pub frequency: F,
}

/// Code that is generic over the kernel, for [`Warp::dispatch`].
trait WithWarpKernel {
    type Output;

    fn with<K: WarpKernel>(self, kernel: K) -> Self::Output;
}

/// Replaces a subnormal by 0, since some devices do and later octaves could grow it.
#[inline(always)]
fn normal<F: Real>(value: F) -> F {
    F::select(value.abs().less(F::splat(LEAST_AMPLITUDE)), F::splat(0.0), value)
}

impl Warp {
    /// How many octaves move the position.
    #[inline(always)]
    pub fn octave_count(&self) -> u32 {
        if self.fractal == WarpFractal::None { 1 } else { self.octaves }
    }

    /// The amplitude of the first octave.
    pub fn first_amplitude(&self) -> f32 {
        normal(self.amplitude * normal(share_of_first(self.octaves, self.gain)))
    }

    /// The first octave. `amplitude` is the [`first_amplitude`](Self::first_amplitude), which takes
    /// a loop to find.
    #[inline(always)]
    pub fn first_step<F: Real>(&self, seed: F::Int, amplitude: f32) -> WarpStep<F> {
        let frequency = F::splat(normal(self.frequency));
        WarpStep { seed, amplitude: F::splat(amplitude), frequency }
    }

    /// The octave after `step`.
    #[inline(always)]
    pub fn next_step<F: Real>(&self, step: WarpStep<F>) -> WarpStep<F> {
        WarpStep {
            seed: step.seed + F::Int::splat(1),
            amplitude: normal(step.amplitude * F::splat(self.gain)),
            frequency: normal(step.frequency * F::splat(self.lacunarity)),
        }
    }

    #[inline(always)]
    fn dispatch<W: WithWarpKernel>(&self, code: W) -> W::Output {
        let is_reduced = self.basis == WarpBasis::Reduced;
        match (self.basis, self.dimensions) {
            (WarpBasis::OpenSimplex2 | WarpBasis::Reduced, 2) => {
                code.with(SimplexWarp::<2> { is_reduced })
            }
            (WarpBasis::OpenSimplex2 | WarpBasis::Reduced, _) => {
                code.with(SimplexWarp::<3> { is_reduced })
            }
            (WarpBasis::Grid, 2) => code.with(GridWarp::<2>),
            (WarpBasis::Grid, _) => code.with(GridWarp::<3>),
        }
    }

    /// The kernel's normaliser and facts.
    #[inline(always)]
    pub(super) fn constants(&self) -> (f32, Facts) {
        struct Constants;
        impl WithWarpKernel for Constants {
            type Output = (f32, Facts);

            #[inline(always)]
            fn with<K: WarpKernel>(self, kernel: K) -> (f32, Facts) {
                (kernel.normaliser(), kernel.facts())
            }
        }
        self.dispatch(Constants)
    }

    #[inline(always)]
    fn transform(&self) -> Transform {
        Transform::new(self.dimensions, self.basis != WarpBasis::Grid, self.rotation)
    }

    /// Which of the positions before the warp and before an octave that octave reads.
    #[inline(always)]
    fn read<T>(&self, original: T, present: T) -> T {
        match self.fractal {
            WarpFractal::None | WarpFractal::Progressive => present,
            WarpFractal::Independent => original,
        }
    }

    #[inline(always)]
    fn on_lattice<F: Real>(&self, position: [F; 3], frequency: F) -> [F; 3] {
        let [x, y, z] = self.transform().map(position);
        [x * frequency, y * frequency, z * frequency]
    }

    /// What an octave's vector is multiplied by.
    #[inline(always)]
    fn scale<F: Real>(&self, step: &WarpStep<F>) -> F {
        step.amplitude * F::splat(self.constants().0)
    }

    /// The field at a lattice position. Each kernel has a function of its own for it.
    #[inline(always)]
    fn vector<F: Real>(&self, at: [F; 3], seed: F::Int) -> [F; 3] {
        struct Vector<F: Real>([F; 3], F::Int);
        impl<F: Real> WithWarpKernel for Vector<F> {
            type Output = [F; 3];

            #[inline(always)]
            fn with<K: WarpKernel>(self, kernel: K) -> [F; 3] {
                apart!(F, kernel.vector(self.0, self.1))
            }
        }
        self.dispatch(Vector(at, seed))
    }

    /// The parts of each component of the [`vector`](Self::vector), along the lattice's axes.
    #[inline(always)]
    fn sloped_vector<F: Real>(&self, at: [F; 3], seed: F::Int) -> [[F; 4]; 3] {
        struct Vector<F: Real>([F; 3], F::Int);
        impl<F: Real> WithWarpKernel for Vector<F> {
            type Output = [[F; 4]; 3];

            #[inline(always)]
            fn with<K: WarpKernel>(self, kernel: K) -> [[F; 4]; 3] {
                apart!(F, Dual::parts_of(kernel.vector(Dual::variables(self.0), self.1)))
            }
        }
        self.dispatch(Vector(at, seed))
    }

    /// Where one octave moves `position` to, which was `original` before the warp.
    #[inline(always)]
    pub fn moved<F: Real>(
        &self,
        original: [F; 3],
        mut position: [F; 3],
        step: &WarpStep<F>,
    ) -> [F; 3] {
        let at = self.on_lattice(self.read(original, position), step.frequency);
        let (vector, scale) = (self.vector(at, step.seed), self.scale(step));
        for axis in 0..3 {
            if axis < self.dimensions {
                position[axis] = position[axis] + vector[axis] * scale;
            }
        }
        position
    }

    /// [`moved`](Self::moved), for the parts of dual numbers.
    #[inline(always)]
    pub fn moved_parts<F: Real>(
        &self,
        original: [[F; 4]; 3],
        mut position: [[F; 4]; 3],
        step: &WarpStep<F>,
    ) -> [[F; 4]; 3] {
        let read = Dual::from_parts_of(self.read(original, position));
        let [x, y, z] = Dual::parts_of(self.on_lattice(read, Dual::constant(step.frequency)));
        let (vector, scale) = (self.sloped_vector([x[3], y[3], z[3]], step.seed), self.scale(step));
        for axis in 0..3 {
            if axis < self.dimensions {
                let [along_x, along_y, along_z, value] = vector[axis];
                for world in 0..3 {
                    let rate = along_x * x[world] + along_y * y[world] + along_z * z[world];
                    position[axis][world] = position[axis][world] + rate * scale;
                }
                position[axis][3] = position[axis][3] + value * scale;
            }
        }
        position
    }

    /// [`moved`](Self::moved), for every position in a box.
    #[inline(always)]
    pub fn moved_box<F: Real>(
        &self,
        original: [Interval<F>; 3],
        mut position: [Interval<F>; 3],
        step: &WarpStep<F>,
    ) -> [Interval<F>; 3] {
        // That of the noise's first octave, and the rounding of a product that follows the transform.
        let (drift, read) = (16.0 * ROUNDOFF, self.read(original, position));
        let Ball { centre, radius } = Ball::around(&read, self.dimensions, step.frequency, drift);
        let vector = self.vector(readable(self.transform().map(centre)), step.seed);
        let (facts, scale) = (self.constants().1, self.scale(step));
        for axis in 0..3 {
            if axis < self.dimensions {
                let Interval { low, high } = facts.around(vector[axis], radius);
                position[axis] = position[axis].plus(between(low * scale, high * scale));
            }
        }
        position
    }

    /// The magnitudes of each octave's scale and frequency.
    fn sizes(&self) -> impl Iterator<Item = [f64; 2]> {
        let first = self.first_step::<f32>(Int::splat(0), self.first_amplitude());
        let steps = std::iter::successors(Some(first), |&step| Some(self.next_step(step)));
        let sizes =
            |step: WarpStep<f32>| [self.scale(&step), step.frequency].map(|it| it.abs().into());
        steps.take(self.octave_count() as usize).map(sizes)
    }

    /// Whether no step can overflow.
    pub fn is_finite(&self) -> bool {
        self.sizes().all(|[scale, frequency]| scale < 1e18 && frequency <= f32::MAX.into())
    }

    /// No coordinate moves further, rounding aside.
    pub(super) fn displacement(&self) -> f64 {
        self.sizes().map(|[scale, _]| scale).sum::<f64>() * f64::from(self.constants().1.peak)
    }

    /// A limit on how many times longer a short step becomes, away from jumps.
    pub(super) fn stretch(&self) -> f64 {
        let slope = f64::from(self.constants().1.slope) * (self.dimensions as f64).sqrt();
        let rates = self.sizes().map(|[scale, frequency]| slope * scale * frequency);
        rates.fold(1.0, |stretch, rate| stretch + rate * self.read(1.0, stretch))
    }

    /// The largest lattice coordinate of a position within ±1, if the field needs that below 2^31.
    pub(super) fn cells_per_unit(&self) -> f64 {
        let finest = self.sizes().fold(0.0, |most, [_, frequency]| frequency.max(most));
        match self.basis {
            WarpBasis::OpenSimplex2 | WarpBasis::Reduced => 0.0,
            WarpBasis::Grid => {
                finest * self.transform().stretch() * (1.0 + 16.0 * f64::from(ROUNDOFF))
            }
        }
    }
}
