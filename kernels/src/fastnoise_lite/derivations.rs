//! Tests that prove the [`Facts`](super::Facts) of the kernels, for the worst gradients and values.
//!
//! Every lattice and its gradients have enough symmetry for `0 <= z <= y <= x <= 1/2` to stand for
//! all positions. Each function bounded here is a maximum of smooth ones, so inside a box it passes
//! its highest corner by no more than their curvature allows.

use std::collections::HashMap;

use super::cubic::Cubic;
use super::hash::SINES;
use super::separable::{Perlin, Value};
use super::simplex::{Simplex2, Simplex3};
use super::smooth::{Smooth2, Smooth3};
use super::warp_kernels::{SimplexWarp, WarpKernel};
use super::{Facts, Kernel, ROUNDING};
use crate::KernelId;
use crate::matrix::{Vector, dot};

/// Limits on the second and third derivatives of the noise along unit vectors.
///
/// The first three derivatives of a simplex bump's weight are below 1.4, 3.3 and 22 within its radius
/// of 0.78, so the bump's second and third are below 5.4 and 27. The number of bumps times their
/// normaliser and the length of a gradient is below 370. Those of OpenSimplex2S are at most 2.1
/// times as curved, with 141 for that product. Perlin noise stays below 200 and 1500.
const CURVATURES: [f64; 2] = [2000.0, 10_000.0];

/// The same for cubic value noise. The magnitudes of a normalised spline's weights and of their three
/// derivatives add up to at most 1, 2, 8 and 16.
const SPLINE_CURVATURES: [f64; 2] = [8.0, 28.0];

/// How a point's weight falls with the offset.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Weight {
    Quintic,
    Spline,
    /// With this squared radius.
    Radial(f32),
}

/// A lattice point adds `weight * (gradient · offset)`, or its weight times a value within ±1.
struct Bump {
    offset: Vector,
    weight: f64,
    weight_slope: Vector,
}

/// A kernel in real numbers, with every bump that reaches a position.
struct Model {
    weight: Weight,
    has_gradients: bool,
    dimensions: usize,
    facts: Facts,
    normaliser: f64,
    points: Vec<Vector>,
}

fn corners(dimensions: usize) -> impl Iterator<Item = Vector> {
    (0..1 << dimensions).map(|corner: u32| [0, 1, 2].map(|axis| f64::from(corner >> axis & 1)))
}

/// The points from -1 to 2 along each axis.
fn block(dimensions: usize) -> Vec<Vector> {
    let along = |index: i32, axis: usize| match axis < dimensions {
        true => f64::from((index >> (2 * axis) & 3) - 1),
        false => 0.0,
    };
    (0..1 << (2 * dimensions)).map(|index| [0, 1, 2].map(|axis| along(index, axis))).collect()
}

/// The weight of the knot at -1, 0, 1 or 2, and its derivative, at `t` from 0 to 1.
fn spline_weight(knot: f64, t: f64) -> [f64; 2] {
    let cubics = [[-1., 2., -1., 0.], [1., -2., 0., 1.], [-1., 1., 1., 0.], [1., -1., 0., 0.]];
    let [a, b, c, d] = cubics[(knot + 1.0) as usize];
    [((a * t + b) * t + c) * t + d, (3.0 * a * t + 2.0 * b) * t + c]
}

impl Model {
    fn new<K: Kernel>(weight: Weight, normaliser: f32, points: Vec<Vector>) -> Self {
        let (dimensions, facts, normaliser) = (K::DIMENSIONS, K::FACTS, normaliser.into());
        let has_gradients = weight != Weight::Spline;
        Self { weight, has_gradients, dimensions, facts, normaliser, points }
    }

    /// The four points that OpenSimplex2 adds come first.
    fn simplex_3d() -> Self {
        let mut points = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.5; 3], [0.5, 0.5, -0.5]];
        let all = corners(3).chain(corners(3).map(|corner| corner.map(|at| at - 0.5)));
        points.extend(all.filter(|point| !points.contains(point)).collect::<Vec<_>>());
        Self::new::<Simplex3>(
            Weight::Radial(Simplex3::SQUARED_RADIUS),
            Simplex3::NORMALISER,
            points,
        )
    }

    fn simplex_2d() -> Self {
        let unskewed = |[x, y, _]: Vector| {
            let shift = (x + y) * f64::from(Simplex2::UNSKEW);
            [x - shift, y - shift, 0.0]
        };
        let points = block(2).into_iter().map(unskewed).collect();
        Self::new::<Simplex2>(
            Weight::Radial(Simplex2::SQUARED_RADIUS),
            Simplex2::NORMALISER,
            points,
        )
    }

    /// A component of the reduced warp on the same lattice, times its normaliser.
    fn reduced<const D: usize>(self) -> Self {
        let kernel = SimplexWarp::<D> { is_reduced: true };
        let (Facts { peak, slope, jump }, by) = (kernel.facts(), kernel.normaliser());
        let facts = Facts { peak: peak * by, slope: slope * by, jump: jump * by };
        Self { has_gradients: false, facts, normaliser: by.into(), ..self }
    }

    fn all() -> [Self; 10] {
        let [plane, space] = [Smooth2::SQUARED_RADIUS, Smooth3::SQUARED_RADIUS].map(Weight::Radial);
        [
            Self::simplex_2d(),
            Self::simplex_3d(),
            Self::simplex_2d().reduced::<2>(),
            Self::simplex_3d().reduced::<3>(),
            Self::new::<Smooth2>(plane, Smooth2::NORMALISER, Self::simplex_2d().points),
            Self::new::<Smooth3>(space, Smooth3::NORMALISER, Self::simplex_3d().points),
            Self::new::<Perlin<2>>(Weight::Quintic, Perlin::<2>::NORMALISER, corners(2).collect()),
            Self::new::<Perlin<3>>(Weight::Quintic, Perlin::<3>::NORMALISER, corners(3).collect()),
            Self::new::<Cubic<2>>(Weight::Spline, Cubic::<2>::NORMALISER, block(2)),
            Self::new::<Cubic<3>>(Weight::Spline, Cubic::<3>::NORMALISER, block(3)),
        ]
    }

    fn curvatures(&self) -> [f64; 2] {
        if self.weight == Weight::Spline { SPLINE_CURVATURES } else { CURVATURES }
    }

    fn bump(&self, point: Vector, at: Vector) -> Option<Bump> {
        let (offset, scale) = ([0, 1, 2].map(|axis| at[axis] - point[axis]), self.normaliser);
        let along = |axis: usize| match self.weight {
            Weight::Spline => spline_weight(point[axis], at[axis]),
            Weight::Quintic | Weight::Radial(_) => {
                let (offset, t) = (offset[axis], 1.0 - offset[axis].abs());
                [t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t), -30.0 * t * t * offset * offset.abs()]
            }
        };
        let Weight::Radial(squared_radius) = self.weight else {
            let parts = [0, 1, 2].map(along);
            let weight_slope = [0, 1, 2].map(|axis| {
                scale * parts[axis][1] * parts[(axis + 1) % 3][0] * parts[(axis + 2) % 3][0]
            });
            let weight = scale * parts[0][0] * parts[1][0] * parts[2][0];
            return Some(Bump { offset, weight, weight_slope });
        };
        let falloff = f64::from(squared_radius) - dot(offset, offset);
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
        let worth = |offset| if self.has_gradients { self.best_ramp(offset) } else { 1.0 };
        bumps.map(|bump| bump.weight.abs() * worth(bump.offset)).sum()
    }

    /// The steepest slope along any of these directions. It holds for any subset of the bumps.
    fn slope(&self, directions: &[Vector], at: Vector) -> f64 {
        let bumps: Vec<_> = self.points.iter().filter_map(|&point| self.bump(point, at)).collect();
        let along = |&[x, y, z]: &Vector| {
            let rate = |Bump { offset, weight, weight_slope }: &Bump| {
                let rise = weight_slope[0] * x + weight_slope[1] * y + weight_slope[2] * z;
                if !self.has_gradients {
                    return rise.abs();
                }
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
                    assert!(value < limit, "{:?} reaches {value} at {at:?}", self.weight);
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
        let peak =
            model.prove_below(limit, model.curvatures()[0], |at| model.peak(&model.points, at));
        assert!(peak > limit - 0.002, "{:?} peaks at {peak}", model.weight);
    }
}

#[test]
fn the_bumps_that_3d_simplex_leaves_out_stay_within_its_jump() {
    for model in [Model::simplex_3d(), Model::simplex_3d().reduced::<3>()] {
        let (limit, left_out) = (f64::from(model.facts.jump), &model.points[4..]);
        // In a box that is small enough to be settled, these twelve have a falloff below 0.11. Each
        // then has a second derivative below 0.3, or 14 with the normaliser and the gradient.
        let most = model.prove_below(limit, 200.0, |at| model.peak(left_out, at));
        assert!(most > 0.9 * limit, "they add at most {most}");
    }
}

#[test]
fn the_bumps_that_3d_open_simplex2s_leaves_out_stay_within_its_jump() {
    // Each axis may drop one, while a point that is √2.75 from it is in reach. Further out than
    // a third of its radius, a bump only falls.
    let squared_radius = f64::from(Smooth3::SQUARED_RADIUS);
    let distance = 2.75f64.sqrt() - squared_radius.sqrt();
    let bump = (squared_radius - distance * distance).powi(4) * distance * 2f64.sqrt();
    let most = 3.0 * bump * f64::from(Smooth3::NORMALISER);
    assert!((0.9..1.0).contains(&(most / f64::from(Smooth3::FACTS.jump))), "{most}");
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
        let steepest =
            model.prove_below(limit, model.curvatures()[1], |at| model.slope(&directions, at));
        assert!(steepest > 0.97 * limit, "{:?} is no steeper than {steepest}", model.weight);
    }
}

#[test]
fn value_noise_has_the_slope_derived_for_our_own() {
    let own = KernelId::new(&noiseloom_graph::Noise::new(noiseloom_graph::Basis::Value), 3);
    assert_eq!(own.facts().slope, Some(Value::<3>::FACTS.slope));
}
