//! Tests that derive the kernels' constants.
//!
//! Peaks and slopes are proved by branch and bound over one cell, for the worst choice of
//! gradients. Culling leaves holes in the world if a slope limit is too low.

use std::num::Wrapping;

use noiseloom_graph::{Basis, Keyword};

use super::lattice::{DIRECTIONS_2D, DIRECTIONS_3D, LatticeCoordinate};
use super::perlin::Perlin;
use super::separable::Separable;
use super::simplex::{Simplex2, Simplex3};
use super::{Kernel, KernelId, WithKernel};
use crate::matrix::{Matrix, Vector, dot};
use crate::seed::mix;

/// A lattice point's bump is `weight * (gradient · offset)`.
struct Bump {
    offset: Vector,
    weight: f64,
    weight_slope: Vector,
}

/// A gradient basis before normalising, in real numbers.
struct Model {
    id: KernelId,
    normaliser: f32,
    /// Bounds the second derivative of the normalised noise along any line.
    curvature: f64,
}

fn models() -> [Model; 4] {
    let model = |basis, dimensions, normaliser, curvature| Model {
        id: KernelId { basis, dimensions },
        normaliser,
        curvature,
    };
    // With f = 1/2 - r², a simplex bump's curvature is at most 16 r f³ + r max(8 f³, 48 f² r² - 8 f³),
    // which is below 0.52. A Perlin cell's is at most 2 |w'| + |w''| |offset| summed over its corners: the easing's
    // slope and curvature are below 1.875 and 5.78, and no offset is longer than √D.
    let perlin = |d: f64| 2.0 * 3.75 * d.sqrt() + (11.56 + 14.07 * (d - 1.0)) * d.sqrt();
    [
        model(
            Basis::OpenSimplex2,
            2,
            Simplex2::NORMALISER,
            3.0 * 0.52 * f64::from(Simplex2::NORMALISER),
        ),
        model(
            Basis::OpenSimplex2,
            3,
            Simplex3::NORMALISER,
            4.0 * 0.52 * f64::from(Simplex3::NORMALISER),
        ),
        model(
            Basis::Perlin,
            2,
            Perlin::<2>::NORMALISER,
            perlin(2.0) * f64::from(Perlin::<2>::NORMALISER),
        ),
        model(
            Basis::Perlin,
            3,
            Perlin::<3>::NORMALISER,
            perlin(3.0) * f64::from(Perlin::<3>::NORMALISER),
        ),
    ]
}

fn directions(dimensions: usize) -> [Vector; 8] {
    let directions =
        if dimensions == 2 { DIRECTIONS_2D.map(|[x, y]| [x, y, 0.0]) } else { DIRECTIONS_3D };
    directions.map(|direction| direction.map(f64::from))
}

impl Model {
    /// The bumps at a position in the lattice's unit cell. Unskewing never lengthens a step.
    fn bumps(&self, at: Vector) -> impl Iterator<Item = Bump> {
        let KernelId { basis, dimensions } = self.id;
        let (skew, scale) = (self.id.facts().skew, f64::from(self.normaliser));
        let unskew = skew / (1.0 + dimensions as f64 * skew);
        (0..1 << dimensions).filter_map(move |corner: usize| {
            let skewed = [0, 1, 2].map(|axis| at[axis] - (corner >> axis & 1) as f64);
            let shift = unskew * skewed.iter().sum::<f64>();
            let offset =
                [0, 1, 2].map(|axis| if axis < dimensions { skewed[axis] - shift } else { 0.0 });
            if basis == Basis::Perlin {
                let near = offset.map(|offset| 1.0 - offset.abs());
                let ease = near.map(|t| t * t * t * (t * (6.0 * t - 15.0) + 10.0));
                let rate = |axis: usize| {
                    -30.0 * (near[axis] * offset[axis]).powi(2) * offset[axis].signum()
                };
                let weight_slope = [0, 1, 2]
                    .map(|axis| scale * rate(axis) * ease[(axis + 1) % 3] * ease[(axis + 2) % 3]);
                return Some(Bump {
                    offset,
                    weight: scale * ease.iter().product::<f64>(),
                    weight_slope,
                });
            }
            let falloff = 0.5 - dot(offset, offset);
            let weight_slope = offset.map(|offset| -8.0 * scale * falloff.powi(3) * offset);
            (falloff > 0.0).then(|| Bump { offset, weight: scale * falloff.powi(4), weight_slope })
        })
    }

    /// The highest value that any choice of gradients gives.
    fn peak(&self, at: Vector) -> f64 {
        let directions = directions(self.id.dimensions);
        let best = |offset| {
            directions.iter().map(|&direction| dot(direction, offset).abs()).fold(0.0, f64::max)
        };
        self.bumps(at).map(|bump| bump.weight * best(bump.offset)).sum()
    }

    /// No less than the steepest slope that any choice of unit gradients gives.
    ///
    /// Along `u` a bump's slope is at most `|J u|`, with `J = weight I + offset weight_slopeᵀ`. By
    /// Cauchy-Schwarz their sum is at most `sqrt(Σ c) |stack of J / sqrt(c)|` for any positive `c`.
    fn slope(&self, at: Vector) -> f64 {
        let (mut total, mut gram) = (0.0, [[0.0; 3]; 3]);
        for Bump { offset, weight, weight_slope } in self.bumps(at) {
            let identity =
                |row, column| if row == column && row < self.id.dimensions { weight } else { 0.0 };
            let columns = [0, 1, 2].map(|column| {
                [0, 1, 2].map(|row| identity(row, column) + offset[row] * weight_slope[column])
            });
            let c = columns.iter().map(|&column| dot(column, column)).sum::<f64>().sqrt() + 1e-12;
            total += c;
            for (row, column) in (0..9).map(|index| (index / 3, index % 3)) {
                gram[row][column] += dot(columns[row], columns[column]) / c;
            }
        }
        (total * Matrix(gram).largest_eigenvalue()).sqrt()
    }

    /// Proves that a function stays below `limit` in the unit cell, given an `estimate` that is
    /// never below it and the function's own Lipschitz constant. Returns the highest estimate.
    /// If swapping axes leaves the function unchanged, one order of the coordinates is enough.
    fn prove_below(
        &self,
        limit: f64,
        lipschitz: f64,
        symmetric: bool,
        estimate: impl Fn(Vector) -> f64,
    ) -> f64 {
        let dimensions = self.id.dimensions;
        let mut highest: f64 = 0.0;
        let mut boxes =
            vec![([0, 1, 2].map(|axis| if axis < dimensions { 0.5 } else { 0.0 }), 0.5)];
        while let Some((centre, half)) = boxes.pop() {
            if symmetric && (centre[0] < centre[1] || centre[1] < centre[2]) {
                continue;
            }
            let value = estimate(centre);
            assert!(value < limit, "{:?} reaches {value} at {centre:?}", self.id);
            highest = highest.max(value);
            if value + lipschitz * half * (dimensions as f64).sqrt() >= limit {
                boxes.extend((0..1 << dimensions).map(|corner: usize| {
                    let step = |axis: usize| {
                        if axis < dimensions { (corner >> axis & 1) as f64 - 0.5 } else { 0.0 }
                    };
                    ([0, 1, 2].map(|axis| centre[axis] + step(axis) * half), half / 2.0)
                }));
            }
        }
        highest
    }
}

#[test]
fn normalisers_bring_peaks_just_below_one() {
    for model in models() {
        // The margin is for the kernel's rounding errors.
        let peak = model.prove_below(0.9999, model.id.facts().slope.unwrap().into(), false, |at| {
            model.peak(at)
        });
        assert!(peak > 0.995, "{:?} peaks at {peak}", model.id);
    }
}

#[test]
fn slope_limits_hold_and_are_tight() {
    for model in models() {
        let limit = f64::from(model.id.facts().slope.unwrap());
        let steepest = model.prove_below(limit, model.curvature, true, |at| model.slope(at));
        assert!(steepest > 0.94 * limit, "{:?} is no steeper than {steepest}", model.id);
    }
}

/// The gradient's length is convex in the lattice values, so it peaks where each is -1 or 1.
#[test]
fn value_noise_is_steepest_along_an_edge() {
    let limit = f64::from(KernelId { basis: Basis::Value, dimensions: 3 }.facts().slope.unwrap());
    let mut steepest: f64 = 0.0;
    for point in 0..33 * 33 * 33 {
        let at = [1, 33, 33 * 33].map(|stride| f64::from(point / stride % 33) / 64.0);
        let slopes: [Vector; 8] = std::array::from_fn(|corner| {
            let near = [0, 1, 2].map(|axis| 1.0 - (at[axis] - (corner >> axis & 1) as f64).abs());
            let ease = near.map(|t| t * t * (3.0 - 2.0 * t));
            let rate = |axis: usize| {
                6.0 * near[axis] * (1.0 - near[axis]) * ((corner >> axis & 1) as f64 * 2.0 - 1.0)
            };
            [0, 1, 2].map(|axis| rate(axis) * ease[(axis + 1) % 3] * ease[(axis + 2) % 3])
        });
        for signs in 0..128 {
            let signed = |axis: usize, corner: usize| {
                slopes[corner][axis] * f64::from((signs >> corner & 1) * 2 - 1)
            };
            let gradient = [0, 1, 2].map(|axis| (0..8).map(|corner| signed(axis, corner)).sum());
            steepest = steepest.max(dot(gradient, gradient).sqrt());
        }
    }
    assert!((steepest - limit).abs() < 1e-9, "{steepest}");
}

#[test]
fn gradients_prefer_no_direction() {
    for dimensions in [2, 3] {
        let directions = directions(dimensions);
        assert!(directions.iter().all(|&direction| (dot(direction, direction) - 1.0).abs() < 1e-6));
        for index in 0..1000 {
            let probe = [0, 1, 2].map(|axis| {
                if axis < dimensions { mix(index * 3 + axis as u64) as i32 as f64 } else { 0.0 }
            });
            let moment = |power: i32| {
                directions
                    .iter()
                    .map(|&g| (dot(g, probe).powi(2) / dot(probe, probe)).powi(power))
                    .sum::<f64>()
                    / 8.0
            };
            let d = dimensions as f64;
            assert!((moment(1) * d - 1.0).abs() < 1e-5);
            assert!((moment(2) * d * (d + 2.0) / 3.0 - 1.0).abs() < 0.1);
        }
    }
}

#[test]
fn every_basis_has_kernels_whose_histograms_match() {
    struct Histogram;
    impl WithKernel for Histogram {
        type Output = [u16; 16];

        fn with<K: Kernel>(self, kernel: K) -> [u16; 16] {
            let mut counts = [0u32; 16];
            for sample in 0..2_000_000 {
                let at =
                    [0, 1, 2].map(|axis| mix(sample * 3 + axis)).map(|random| LatticeCoordinate {
                        cell: Wrapping(random as i32),
                        offset: (random >> 40) as f32 / (1 << 24) as f32,
                    });
                counts[(kernel.sample(&at, 1.0f32).abs() * 16.0) as usize] += 1;
            }
            counts.map(|count| ((count + 100) / 200) as u16)
        }
    }
    for id in
        Basis::ALL.iter().flat_map(|&basis| [2, 3].map(|dimensions| KernelId { basis, dimensions }))
    {
        assert_eq!(id.facts().histogram, id.dispatch(Histogram), "{id:?}");
    }
}
