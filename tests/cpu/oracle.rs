//! Slow, obvious noise in `f64`, written from the definitions and not from the kernels.
//!
//! It sums over every lattice point nearby, in unskewed space, with no anchors and no hoisting.
//! Only constants and the mixing of seeds are shared with the product.

use noiseloom::prelude::*;
use noiseloom_kernels::lattice::{DIRECTIONS_2D, DIRECTIONS_3D};
use noiseloom_kernels::seed::{combine, salted};

use crate::cellular;

pub fn mix(keys: u32) -> u32 {
    keys.wrapping_mul(0x16a3_c74b)
}

fn keys(point: &[i64]) -> u32 {
    let keys = point
        .iter()
        .zip([0x715a_169bu32, 0x4755_8997, 0x5fbe_3ecd])
        .map(|(&cell, factor)| (cell as u32).wrapping_mul(factor));
    keys.fold(0, |all, key| all ^ key)
}

pub fn hash(point: &[i64]) -> u32 {
    mix(keys(point))
}

fn gradient_dot(hash: u32, offset: &[f64]) -> f64 {
    let (index, sign) = ((hash >> 28 & 7) as usize, if hash >> 31 == 1 { -1.0 } else { 1.0 });
    let gradient =
        if offset.len() == 2 { &DIRECTIONS_2D[index][..] } else { &DIRECTIONS_3D[index][..] };
    sign * gradient.iter().zip(offset).map(|(&g, offset)| f64::from(g) * offset).sum::<f64>()
}

/// `matrix * p`, where the matrix is the identity plus `factor` in every entry.
fn shear(p: &[f64], factor: f64) -> Vec<f64> {
    p.iter().map(|coordinate| coordinate + factor * p.iter().sum::<f64>()).collect()
}

/// The simplex bump of the lattice point with this hash.
fn bump(reach_squared: f64, hash: u32, offset: &[f64]) -> f64 {
    let falloff = reach_squared - offset.iter().map(|offset| offset * offset).sum::<f64>();
    falloff.max(0.0).powi(4) * gradient_dot(hash, offset)
}

fn catmull_rom(distance: f64) -> f64 {
    match distance {
        ..1.0 => 1.5 * distance.powi(3) - 2.5 * distance.powi(2) + 1.0,
        _ => -0.5 * distance.powi(3) + 2.5 * distance.powi(2) - 4.0 * distance + 2.0,
    }
}

/// One octave at `p` cells from the world's origin.
fn octave(noise: &Noise, seed: u64, p: &[f64]) -> f64 {
    let (basis, n) = (noise.basis, p.len() as f64);
    let (skew, unskew) = match basis {
        Basis::OpenSimplex2S if p.len() == 3 => (-2.0 / 3.0, -2.0 / 3.0),
        Basis::OpenSimplex2 | Basis::OpenSimplex2S => {
            (((n + 1.0).sqrt() - 1.0) / n, (1.0 / (n + 1.0).sqrt() - 1.0) / n)
        }
        _ => (0.0, 0.0),
    };
    // The seed moves the lattice by whole cells and a fraction.
    let (mut cell, mut inside) = (Vec::new(), Vec::new());
    for (axis, coordinate) in (0..).zip(shear(p, skew)) {
        let random = combine(seed, axis);
        let coordinate = coordinate + (random >> 40) as f64 / f64::from(1 << 24);
        cell.push(coordinate.floor() as i64 + i64::from(random as i32));
        inside.push(coordinate - coordinate.floor());
    }
    if basis == Basis::Cellular {
        let points = cellular::plain::points(&cell, &inside, noise.jitter);
        return cellular::plain::View::new(&points, noise.metric).noise(noise.returns);
    }

    let mut sum = 0.0;
    for neighbour in 0..4i64.pow(p.len() as u32) {
        let steps: Vec<i64> = (0..p.len()).map(|axis| (neighbour >> (2 * axis) & 3) - 1).collect();
        let point: Vec<i64> = cell.iter().zip(&steps).map(|(cell, step)| cell + step).collect();
        let offset = shear(
            &inside
                .iter()
                .zip(&steps)
                .map(|(inside, &step)| inside - step as f64)
                .collect::<Vec<_>>(),
            unskew,
        );
        let weight = |ease: fn(f64) -> f64| {
            offset.iter().map(|offset| ease((1.0 - offset.abs()).max(0.0))).product::<f64>()
        };
        let value = f64::from(hash(&point) as i32) / 2f64.powi(31) * 0.9999;
        sum += match basis {
            Basis::OpenSimplex2 => bump(0.5, hash(&point), &offset) * [99.2, 107.8][p.len() - 2],
            Basis::OpenSimplex2S if p.len() == 2 => bump(2.0 / 3.0, hash(&point), &offset) * 18.22,
            Basis::OpenSimplex2S => {
                // The reflection takes the cell's centre to (-1/2, -1/2, -1/2).
                let from_centre: Vec<f64> = offset.iter().map(|offset| offset + 0.5).collect();
                let centre = bump(0.75, mix(keys(&point) ^ 0x6b2f_d1a5), &from_centre);
                (bump(0.75, hash(&point), &offset) + centre) * 11.77
            }
            Basis::Perlin => {
                weight(|t| 6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3))
                    * gradient_dot(hash(&point), &offset)
                    * [1.435, 1.2717][p.len() - 2]
            }
            Basis::Value => weight(|t| 3.0 * t * t - 2.0 * t.powi(3)) * value,
            Basis::CubicValue => {
                offset.iter().map(|it| catmull_rom(it.abs()) / 1.25).product::<f64>() * value
            }
            _ => panic!("{basis} needs an oracle"),
        };
    }
    sum
}

/// Rodrigues' rotation that takes the axis `pole` to the main diagonal.
fn turned(p: &[f64], pole: usize) -> Vec<f64> {
    let cross = |a: &[f64], b: &[f64]| {
        [0, 1, 2].map(|axis| {
            a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]
        })
    };
    let cos = 3f64.sqrt().recip();
    let axis = cross(&[0, 1, 2].map(|axis| f64::from(axis == pole)), &[cos; 3]);
    let (once, twice) = (cross(&axis, p), cross(&axis, &cross(&axis, p)));
    (0..3).map(|index| p[index] + once[index] + twice[index] / (1.0 + cos)).collect()
}

fn shifted_noise(noise: &Noise, stack_seed: u64, p: &[f64], shift: f64) -> f64 {
    let mut p: Vec<f64> = p.iter().map(|coordinate| coordinate * noise.frequency).collect();
    p[0] += shift;
    match (p.len(), noise.rotation) {
        (3, Rotation::ImproveXyPlanes) => p = turned(&p, 2),
        (3, Rotation::ImproveXzPlanes) => p = turned(&p, 1),
        _ => {}
    }
    let octaves = if noise.fractal == Fractal::None { 1 } else { noise.octaves as i32 };
    let mut amplitude = 1.0 / (0..octaves).map(|octave| noise.gain.powi(octave)).sum::<f64>();
    let (mut sum, mut damping) = (0.0, 1.0f64);
    for index in 0..octaves {
        let seed = combine(
            stack_seed,
            combine(salted(combine(0, noise.seed), &noise.basis.to_string()), index as u64),
        );
        let n = octave(
            noise,
            seed,
            &p.iter()
                .map(|coordinate| coordinate * noise.lacunarity.powi(index))
                .collect::<Vec<_>>(),
        );
        let triangle = 1.0 - (((n + 1.0) * noise.ping_pong_strength).rem_euclid(2.0) - 1.0).abs();
        let (worth, weight) = match noise.fractal {
            Fractal::Billow => (2.0 * n.abs() - 1.0, n.abs()),
            Fractal::None | Fractal::Fbm | Fractal::Hybrid => (n, (n + 1.0) / 2.0),
            Fractal::Ridged => (1.0 - 2.0 * n.abs(), 1.0 - n.abs()),
            Fractal::PingPong => (2.0 * triangle - 1.0, triangle),
            other => panic!("{other} needs an oracle"),
        };
        sum += worth * amplitude * damping;
        amplitude *= noise.gain;
        damping = match noise.fractal {
            Fractal::Hybrid => (damping * 2.0 * weight).min(1.0),
            _ => damping * (1.0 + (weight - 1.0) * noise.weighted_strength),
        };
    }
    sum
}

/// A noise node at a 2D or 3D position.
pub fn noise(noise: &Noise, stack_seed: u64, p: &[f64]) -> f64 {
    shifted_noise(noise, stack_seed, p, 0.0)
}

/// `p + d(p)` for a warp whose noise is `by`.
pub fn warped_by(warp: &Warp, by: Noise, stack_seed: u64, p: &[f64]) -> Vec<f64> {
    let by = by.seed(salted(warp.seed.wrapping_add(by.seed), "warp"));
    p.iter()
        .zip(warp.offsets)
        .map(|(coordinate, offset)| {
            coordinate + warp.strength * shifted_noise(&by, stack_seed, p, offset)
        })
        .collect()
}

/// `p + d(p)` for a single warp.
pub fn warped(warp: &Warp, stack_seed: u64, p: &[f64]) -> Vec<f64> {
    warped_by(warp, Noise::new(warp.basis).frequency(warp.frequency), stack_seed, p)
}
