//! Tests that prove the [`Facts`](super::Facts) of the gradient kernels, for the worst gradients.
//!
//! Every lattice and its gradients have enough symmetry for `0 <= z <= y <= x <= 1/2` to stand for
//! all positions. Each function bounded here is a maximum of smooth ones, so inside a box it passes
//! its highest corner by no more than their curvature allows.

use std::collections::HashMap;

use super::hash::SINES;
use super::separable::{Perlin, Value};
use super::simplex::{Simplex2, Simplex3};
use super::{Basis, Facts, Kernel, ROUNDING};
use crate::KernelId;
use crate::matrix::{Vector, dot};

/// Limits on the second and third derivatives of the noise along unit vectors.
///
/// The first three derivatives of a simplex bump's weight are below 1.4, 3.3 and 22 within its radius
/// of 0.78, so the bump's second and third are below 5.4 and 27. The number of bumps times their
/// normaliser and the length of a gradient is below 370. Perlin noise stays below 200 and 1500.
const CURVATURES: [f64; 2] = [2000.0, 10_000.0];

/// A lattice point adds `weight * (gradient · offset)`.
struct Bump {
    offset: Vector,
    weight: f64,
    weight_slope: Vector,
}

/// A kernel in real numbers, with every bump that reaches a position.
struct Model {
    basis: Basis,
    dimensions: usize,
    facts: Facts,
    normaliser: f64,
    points: Vec<Vector>,
}

fn corners(dimensions: usize) -> impl Iterator<Item = Vector> {
    (0..1 << dimensions).map(|corner: u32| [0, 1, 2].map(|axis| f64::from(corner >> axis & 1)))
}

impl Model {
    fn new<K: Kernel>(basis: Basis, normaliser: f32, points: Vec<Vector>) -> Self {
        let (dimensions, facts, normaliser) = (K::DIMENSIONS, K::FACTS, normaliser.into());
        Self { basis, dimensions, facts, normaliser, points }
    }

    /// The four points that the kernel adds come first.
    fn simplex_3d() -> Self {
        let mut points = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.5; 3], [0.5, 0.5, -0.5]];
        let all = corners(3).chain(corners(3).map(|corner| corner.map(|at| at - 0.5)));
        points.extend(all.filter(|point| !points.contains(point)).collect::<Vec<_>>());
        Self::new::<Simplex3>(Basis::OpenSimplex2, Simplex3::NORMALISER, points)
    }

    fn all() -> [Self; 4] {
        let triangular = (0..16).map(|index| {
            let [x, y] = [index % 4 - 1, index / 4 - 1].map(f64::from);
            let shift = (x + y) * f64::from(Simplex2::UNSKEW);
            [x - shift, y - shift, 0.0]
        });
        [
            Self::new::<Simplex2>(Basis::OpenSimplex2, Simplex2::NORMALISER, triangular.collect()),
            Self::simplex_3d(),
            Self::new::<Perlin<2>>(Basis::Perlin, Perlin::<2>::NORMALISER, corners(2).collect()),
            Self::new::<Perlin<3>>(Basis::Perlin, Perlin::<3>::NORMALISER, corners(3).collect()),
        ]
    }

    fn bump(&self, point: Vector, at: Vector) -> Option<Bump> {
        let (offset, scale) = ([0, 1, 2].map(|axis| at[axis] - point[axis]), self.normaliser);
        if self.basis == Basis::Perlin {
            let near = offset.map(|offset| 1.0 - offset.abs());
            let ease = near.map(|t| t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t));
            let weight_slope = [0, 1, 2].map(|axis| {
                let rate = -30.0 * near[axis].powi(2) * offset[axis] * offset[axis].abs();
                scale * rate * ease[(axis + 1) % 3] * ease[(axis + 2) % 3]
            });
            return Some(Bump {
                offset,
                weight: scale * ease[0] * ease[1] * ease[2],
                weight_slope,
            });
        }
        let squared_radius = [Simplex2::SQUARED_RADIUS, Simplex3::SQUARED_RADIUS];
        let falloff = f64::from(squared_radius[self.dimensions - 2]) - dot(offset, offset);
        let weight_slope = offset.map(|offset| -8.0 * scale * falloff.powi(3) * offset);
        (falloff > 0.0).then(|| Bump { offset, weight: scale * falloff.powi(4), weight_slope })
    }

    /// The largest product of any gradient with a vector.
    fn best_ramp(&self, [x, y, z]: Vector) -> f64 {
        let (x, y, z) = (x.abs(), y.abs(), z.abs());
        if self.dimensions == 3 {
            return x + y + z - x.min(y).min(z);
        }
        let ramp = |angle: usize| x * f64::from(SINES[angle]) + y * f64::from(SINES[5 - angle]);
        (0..6).map(ramp).fold(0.0, f64::max)
    }

    /// The most that these points can add.
    fn peak(&self, points: &[Vector], at: Vector) -> f64 {
        let bumps = points.iter().filter_map(|&point| self.bump(point, at));
        bumps.map(|bump| bump.weight * self.best_ramp(bump.offset)).sum()
    }

    /// The steepest slope along any of these directions. It holds for any subset of the bumps.
    fn slope(&self, directions: &[Vector], at: Vector) -> f64 {
        let bumps: Vec<_> = self.points.iter().filter_map(|&point| self.bump(point, at)).collect();
        let along = |&[x, y, z]: &Vector| {
            let rate = |Bump { offset, weight, weight_slope }: &Bump| {
                let rise = weight_slope[0] * x + weight_slope[1] * y + weight_slope[2] * z;
                self.best_ramp([
                    weight * x + rise * offset[0],
                    weight * y + rise * offset[1],
                    weight * z + rise * offset[2],
                ])
            };
            bumps.iter().map(rate).sum()
        };
        directions.iter().map(along).fold(0.0, f64::max)
    }

    /// Proves that `function` stays below `limit`, and returns the highest value that it met.
    fn prove_below(&self, limit: f64, curvature: f64, function: impl Fn(Vector) -> f64) -> f64 {
        let (mut known, mut highest) = (HashMap::new(), 0.0f64);
        let mut boxes = vec![([0.0; 3], 0.5)];
        while let Some((low, width)) = boxes.pop() {
            let corner = |step: Vector, by: f64| [0, 1, 2].map(|axis| low[axis] + step[axis] * by);
            let mut top = 0.0f64;
            for at in corners(self.dimensions).map(|step| corner(step, width)) {
                let value = *known.entry(at.map(f64::to_bits)).or_insert_with(|| function(at));
                top = top.max(value);
                if at[0] >= at[1] && at[1] >= at[2] {
                    assert!(value < limit, "{:?} reaches {value} at {at:?}", self.basis);
                    highest = highest.max(value);
                }
            }
            if top + curvature * self.dimensions as f64 * width * width / 8.0 >= limit {
                let halves = corners(self.dimensions).map(|step| corner(step, width / 2.0));
                let ordered = halves.filter(|low| low[0] >= low[1] && low[1] >= low[2]);
                boxes.extend(ordered.map(|low| (low, width / 2.0)));
            }
        }
        highest
    }
}

#[test]
fn peaks_hold_and_are_tight() {
    for model in Model::all() {
        let limit = f64::from(model.facts.peak - ROUNDING);
        let peak = model.prove_below(limit, CURVATURES[0], |at| model.peak(&model.points, at));
        assert!(peak > limit - 0.002, "{:?} peaks at {peak}", model.basis);
    }
}

#[test]
fn the_bumps_that_3d_simplex_leaves_out_stay_within_its_jump() {
    let model = Model::simplex_3d();
    let (limit, left_out) = (f64::from(model.facts.jump), &model.points[4..]);
    // In a box that is small enough to be settled, these twelve have a falloff below 0.11. Each then
    // has a second derivative below 0.3, or 14 with the normaliser and the gradient.
    let most = model.prove_below(limit, 200.0, |at| model.peak(left_out, at));
    assert!(most > 0.9 * limit, "they add at most {most}");
}

#[test]
fn slope_limits_hold_and_are_tight() {
    for model in Model::all() {
        // A grid on one face of a square or cube for each axis. The slope is convex in the direction,
        // so between these it is higher by at most the inverse cosine of half a grid cell.
        let (dimensions, cells) = (model.dimensions, if model.dimensions == 2 { 32 } else { 10 });
        let mut directions = Vec::new();
        for axis in 0..dimensions {
            for index in 0..(cells + 1u32).pow(dimensions as u32 - 1) {
                let [a, b] = [index % (cells + 1), index / (cells + 1)]
                    .map(|step| 2.0 * f64::from(step) / f64::from(cells) - 1.0);
                let mut direction = [1.0, a, if dimensions == 2 { 0.0 } else { b }];
                direction.swap(0, axis);
                directions.push(direction.map(|part| part / dot(direction, direction).sqrt()));
            }
        }
        let cosine = (((dimensions - 1) as f64).sqrt() / f64::from(cells)).cos();
        let limit = f64::from(model.facts.slope) * cosine;
        let steepest = model.prove_below(limit, CURVATURES[1], |at| model.slope(&directions, at));
        assert!(steepest > 0.97 * limit, "{:?} is no steeper than {steepest}", model.basis);
    }
}

#[test]
fn value_noise_has_the_slope_derived_for_our_own() {
    let own = KernelId::new(&noiseloom_graph::Noise::new(noiseloom_graph::Basis::Value), 3);
    assert_eq!(own.facts().slope, Some(Value::<3>::FACTS.slope));
}
