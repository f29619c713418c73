//! Tests that derive the kernels' constants.
//!
//! Peaks and slopes are proved by branch and bound over one cell, for the worst choice of
//! gradients. Culling leaves holes in the world if a slope limit is too low.

use std::num::Wrapping;

use noiseloom_graph::{Basis, Keyword, Noise};

use super::boxed_simplex::{BoxedSimplex2, BoxedSimplex3};
use super::cubic::Cubic;
use super::distribution::Distribution;
use super::lattice::{DIRECTIONS_2D, DIRECTIONS_3D, LatticeCoordinate};
use super::perlin::Perlin;
use super::separable::Separable;
use super::simplex::{Simplex2, Simplex3};
use super::smooth_simplex::{SmoothSimplex2, SmoothSimplex3};
use super::{Kernel, KernelId, WithKernel};
use crate::matrix::{Matrix, Vector, dot};
use crate::seed::mix;

/// A lattice point's bump is `weight * (gradient · offset)`.
struct Bump {
    offset: Vector,
    weight: f64,
    weight_slope: Vector,
}

/// A basis before normalising, in real numbers.
struct Model {
    id: KernelId,
    normaliser: f32,
    /// Bounds the second derivative of the normalised noise along any line.
    curvature: f64,
    points: Vec<Vector>,
}

fn id(basis: Basis, dimensions: usize) -> KernelId {
    KernelId::new(&Noise::new(basis), dimensions)
}

/// The square of the distance at which a simplex basis's bumps end.
fn reach_squared(id: KernelId) -> f64 {
    if id.basis == Basis::OpenSimplex2 { 0.5 } else { 1.0 - 1.0 / (id.dimensions + 1) as f64 }
}

fn models() -> [Model; 8] {
    [
        (id(Basis::OpenSimplex2, 2), Simplex2::NORMALISER, 3.0),
        (id(Basis::OpenSimplex2, 3), Simplex3::NORMALISER, 4.0),
        // A rectangle's cell coordinates shorten its longer side by √2, which counts twice here.
        (id(Basis::OpenSimplex2, 2).for_tiles(), BoxedSimplex2::NORMALISER, 3.0 * 2.0),
        (id(Basis::OpenSimplex2, 3).for_tiles(), BoxedSimplex3::NORMALISER, 4.0),
        (id(Basis::OpenSimplex2S, 2), SmoothSimplex2::NORMALISER, 4.0),
        (id(Basis::OpenSimplex2S, 3), SmoothSimplex3::NORMALISER, 8.0),
        (id(Basis::Perlin, 2), Perlin::<2>::NORMALISER, 4.0),
        (id(Basis::Perlin, 3), Perlin::<3>::NORMALISER, 8.0),
    ]
    .map(|(id, normaliser, overlapping)| {
        // With f = 1/2 - r², a simplex bump's curvature is at most 16 r f³ + r max(8 f³, 48 f² r² - 8 f³),
        // which is below 0.52, and it grows with the seventh power of the reach. A Perlin cell's is at most
        // 2 |w'| + |w''| |offset| summed over its corners: the easing's slope and curvature are below
        // 1.875 and 5.78, and no offset is longer than √D.
        let d = id.dimensions as f64;
        let curvature = match id.basis {
            Basis::Perlin => 2.0 * 3.75 * d.sqrt() + (11.56 + 14.07 * (d - 1.0)) * d.sqrt(),
            _ => overlapping * 0.52 * (2.0 * reach_squared(id)).powf(3.5),
        };
        Model { id, normaliser, curvature: curvature * f64::from(normaliser), points: points(id) }
    })
}

/// The lattice points that can count in the unit cell.
fn points(id: KernelId) -> Vec<Vector> {
    let block = |first: f64, count: usize| {
        (0..count.pow(id.dimensions as u32)).map(move |index| {
            [1, count, count * count].map(|stride| first + (index / stride % count) as f64)
        })
    };
    match (id.basis, id.dimensions) {
        _ if id.is_boxed => block(0.0, 2).chain(block(-0.5, 3)).collect(),
        (Basis::OpenSimplex2S, 3) => block(0.0, 2).chain(block(-0.5, 3)).collect(),
        (Basis::OpenSimplex2S | Basis::CubicValue, _) => block(-1.0, 4).collect(),
        _ => block(0.0, 2).collect(),
    }
}

fn directions(dimensions: usize) -> [Vector; 8] {
    let directions =
        if dimensions == 2 { DIRECTIONS_2D.map(|[x, y]| [x, y, 0.0]) } else { DIRECTIONS_3D };
    directions.map(|direction| direction.map(f64::from))
}

/// No less than `Σ |J u|` for any unit `u`, given each `J` by its columns. By Cauchy-Schwarz that
/// is at most `sqrt(Σ c) |stack of J / sqrt(c)|` for any positive `c`.
fn steepest_sum(matrices: impl Iterator<Item = [Vector; 3]>) -> f64 {
    let (mut total, mut gram) = (0.0, [[0.0; 3]; 3]);
    for columns in matrices {
        let c = columns.iter().map(|&column| dot(column, column)).sum::<f64>().sqrt() + 1e-12;
        total += c;
        for (row, column) in (0..9).map(|index| (index / 3, index % 3)) {
            gram[row][column] += dot(columns[row], columns[column]) / c;
        }
    }
    (total * Matrix(gram).largest_eigenvalue()).sqrt()
}

impl Model {
    /// The bumps at a position in the lattice's unit cell. Unskewing never lengthens a step.
    fn bumps(&self, at: Vector) -> impl Iterator<Item = Bump> {
        let KernelId { basis, dimensions, .. } = self.id;
        let (skew, scale) = (self.id.facts().skew, f64::from(self.normaliser));
        let sides = self.id.sides();
        let unskew = skew / (1.0 + dimensions as f64 * skew);
        self.points.iter().filter_map(move |point| {
            let skewed = [0, 1, 2].map(|axis| (at[axis] - point[axis]) * sides[axis]);
            let shift = unskew * skewed[..dimensions].iter().sum::<f64>();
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
            let falloff = reach_squared(self.id) - dot(offset, offset);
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
    /// Along `u` a bump's slope is at most `|J u|`, with `J = weight I + offset weight_slopeᵀ`.
    fn slope(&self, at: Vector) -> f64 {
        steepest_sum(self.bumps(at).map(|Bump { offset, weight, weight_slope }| {
            let identity =
                |row, column| if row == column && row < self.id.dimensions { weight } else { 0.0 };
            [0, 1, 2].map(|column| {
                [0, 1, 2].map(|row| identity(row, column) + offset[row] * weight_slope[column])
            })
        }))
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
        let longest = model.id.sides()[1];
        let slope = |at| model.slope(at) * longest;
        let steepest = model.prove_below(limit, model.curvature, longest == 1.0, slope);
        assert!(steepest > 0.94 * limit, "{:?} is no steeper than {steepest}", model.id);
    }
}

/// The gradient's length is convex in the lattice values, so it peaks where each is -1 or 1.
#[test]
fn value_noise_is_steepest_along_an_edge() {
    let limit = f64::from(id(Basis::Value, 3).facts().slope.unwrap());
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

/// The weight of a Catmull-Rom spline's value at this offset from it, and the weight's slope.
fn catmull_rom(offset: f64) -> [f64; 2] {
    let t = offset.abs();
    let [a, b, c, d] = if t < 1.0 { [1.5, -2.5, 0.0, 1.0] } else { [-0.5, 2.5, -4.0, 2.0] };
    [((a * t + b) * t + c) * t + d, ((3.0 * a * t + 2.0 * b) * t + c) * offset.signum()]
}

#[test]
fn cubic_value_keeps_its_range_and_its_slope_limit() {
    for (dimensions, normaliser) in [(2, Cubic::<2>::NORMALISER), (3, Cubic::<3>::NORMALISER)] {
        let (id, scale) = (id(Basis::CubicValue, dimensions), f64::from(normaliser));
        // Along an axis, the magnitudes of the weights, their slopes and their curvatures add up to
        // at most 1.25, 3 and 12.
        let d = dimensions as f64;
        let curvature = (12.0 * 1.25 + 9.0 * (d - 1.0)) * 1.25f64.powf(d - 2.0) * scale;
        let model = Model { id, normaliser, curvature, points: points(id) };
        let weights = |at: Vector| {
            model.points.iter().map(move |point| {
                [0, 1, 2].map(|axis| {
                    if axis < dimensions { catmull_rom(at[axis] - point[axis]) } else { [1.0, 0.0] }
                })
            })
        };
        let limit = f64::from(id.facts().slope.unwrap());

        let peak =
            |at| scale * weights(at).map(|[x, y, z]| (x[0] * y[0] * z[0]).abs()).sum::<f64>();
        assert!((0.9998..0.99991).contains(&peak([0.5; 3])));
        assert!((0..100).all(|step| peak([f64::from(step) / 100.0; 3]) <= peak([0.5; 3])));

        let steepest = model.prove_below(limit, curvature, true, |at| {
            scale
                * steepest_sum(weights(at).map(|[x, y, z]| {
                    [x[1] * y[0] * z[0], x[0] * y[1] * z[0], x[0] * y[0] * z[1]]
                        .map(|slope| [slope, 0.0, 0.0])
                }))
        });
        assert!(steepest > 0.94 * limit, "{id:?} is no steeper than {steepest}");
    }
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
    for id in Basis::ALL.iter().flat_map(|&basis| [id(basis, 2), id(basis, 3)]) {
        // The tests of cellular noise measure its quantiles.
        if let Distribution::Symmetric(histogram) = id.facts().distribution {
            assert_eq!(histogram, id.dispatch(Histogram), "{id:?}");
        }
    }
}
