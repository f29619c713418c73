//! The vector fields of one octave of a warp.

use super::cell::CellAxis;
use super::hash::{direction, direction_at, ramp_at, scramble};
use super::separable::{Value, blend, smoothstep};
use super::simplex::{Corner, Simplex2, Simplex3};
use super::{Facts, Kernel};
use crate::lanes::{Int, Real};

/// A vector field in one number of dimensions.
pub trait WarpKernel: Copy {
    /// The vector at a lattice position. 2D ignores `at[2]`, and has no third component.
    fn vector<F: Real>(self, at: [F; 3], seed: F::Int) -> [F; 3];

    /// What the amplitude is multiplied by.
    fn normaliser(self) -> f32;

    /// They hold for each component of the vector.
    fn facts(self) -> Facts;
}

/// The points of OpenSimplex2, each of which pushes in a direction of its own.
#[derive(Clone, Copy)]
pub struct SimplexWarp<const D: usize> {
    /// Whether a push lacks the factor of a gradient's ramp.
    pub is_reduced: bool,
}

impl<const D: usize> SimplexWarp<D> {
    #[inline(always)]
    fn sum<const N: usize, F: Real>(self, corners: [Corner<F>; N]) -> [F; 3] {
        let mut sum = [F::splat(0.0); 3];
        for corner in corners {
            let (hash, weight) = (scramble(corner.key), corner.weight());
            let place = match self.is_reduced {
                true => hash.shift_right_unsigned(D as u32 - 1),
                false => hash.shift_right_unsigned(8),
            };
            let mut push = direction_at::<D, F>(place);
            if !self.is_reduced {
                let ramp = ramp_at::<D, F>(hash, corner.offset);
                push = [ramp * push[0], ramp * push[1], ramp * push[2]];
            }
            for axis in 0..D {
                sum[axis] = sum[axis] + weight * push[axis];
            }
        }
        sum
    }
}

impl<const D: usize> WarpKernel for SimplexWarp<D> {
    /// It is 0 off the lattice of 32-bit integers, as in that library in 2D. Godot's usual
    /// lacunarity of 6 takes fine octaves there close to the origin.
    #[inline(always)]
    fn vector<F: Real>(self, mut at: [F; 3], seed: F::Int) -> [F; 3] {
        let (zero, mut largest) = (F::splat(0.0), at[0].abs());
        for axis in 1..D {
            largest = largest.max(at[axis].abs());
        }
        let is_on_lattice = largest.less(F::splat(2_147_483_648.0));
        for axis in 0..D {
            at[axis] = F::select(is_on_lattice, at[axis], zero);
        }
        let mut vector = match D {
            2 => self.sum(Simplex2::corners(at, seed)),
            _ => self.sum(Simplex3::corners::<true, F>(at, seed)),
        };
        for axis in 0..D {
            vector[axis] = F::select(is_on_lattice, vector[axis], zero);
        }
        vector
    }

    #[inline(always)]
    fn normaliser(self) -> f32 {
        match (self.is_reduced, D) {
            (false, 2) => 38.283_688,
            (false, _) => Simplex3::NORMALISER,
            (true, 2) => 16.0,
            (true, _) => 7.716_049,
        }
    }

    #[inline(always)]
    fn facts(self) -> Facts {
        // A component of a direction only shortens each gradient of the noise.
        let of_noise = |Facts { peak, slope, jump }, normaliser: f32| Facts {
            peak: peak / normaliser,
            slope: slope / normaliser,
            jump: jump / normaliser,
        };
        match (self.is_reduced, D) {
            (false, 2) => of_noise(Simplex2::FACTS, Simplex2::NORMALISER),
            (false, _) => of_noise(Simplex3::FACTS, Simplex3::NORMALISER),
            (true, 2) => Facts { peak: 0.06255, slope: 0.246, jump: 0.0 },
            (true, _) => Facts { peak: 0.1297, slope: 0.5, jump: 0.00021 },
        }
    }
}

/// Directions at the corners of squares or cubes, blended as in Value noise.
#[derive(Clone, Copy)]
pub struct GridWarp<const D: usize>;

#[inline(always)]
fn blend_each<F: Real>(a: [F; 3], b: [F; 3], share: F) -> [F; 3] {
    [blend(a[0], b[0], share), blend(a[1], b[1], share), blend(a[2], b[2], share)]
}

impl<const D: usize> WarpKernel for GridWarp<D> {
    #[inline(always)]
    fn vector<F: Real>(self, at: [F; 3], seed: F::Int) -> [F; 3] {
        let (x, y) = (CellAxis::new(at[0], 0).confined(), CellAxis::new(at[1], 1).confined());
        let (z, mut faces) = (CellAxis::new(at[2], 2).confined(), [at; 2]);
        for face in 0..D - 1 {
            let (key, mut edges) = (if D == 2 { seed } else { seed ^ z.keys[face] }, [at; 2]);
            for edge in 0..2 {
                let key = key ^ y.keys[edge];
                let lower = direction::<D, F>(scramble(key ^ x.keys[0]));
                let upper = direction::<D, F>(scramble(key ^ x.keys[1]));
                edges[edge] = blend_each(lower, upper, smoothstep(x.fraction));
            }
            faces[face] = blend_each(edges[0], edges[1], smoothstep(y.fraction));
        }
        if D == 2 { faces[0] } else { blend_each(faces[0], faces[1], smoothstep(z.fraction)) }
    }

    #[inline(always)]
    fn normaliser(self) -> f32 {
        1.0
    }

    #[inline(always)]
    fn facts(self) -> Facts {
        Value::<D>::FACTS
    }
}
