//! Folds a domain into a noise node's octaves.

use noiseloom_graph::{Fractal, Keyword, Noise, Rotation};

use super::domain::Domain;
use super::emit::ZERO;
use crate::field::{Field, Map, Octave};
use crate::kernel::KernelId;
use crate::kernel::arithmetic::flush;
use crate::kernel::fractal::{Shape, Wave};
use crate::kernel::position::{Stride, WideCoordinate};
use crate::matrix::Matrix;
use crate::seed;

/// `shift` moves the noise's first axis, in cells of the first octave.
pub fn field(domain: &Domain, noise: &Noise, shift: f64) -> Field {
    let kernel = KernelId::new(noise, domain.axes.count());
    let lattice =
        skew(kernel) * if kernel.dimensions == 3 { turn(noise.rotation) } else { Matrix::IDENTITY };
    let spanned =
        Matrix::from_fn(|row, column| f64::from(domain.axes.iter().nth(row) == Some(column)));
    let to_noise = spanned.scaled(noise.frequency);
    let used = Matrix::diagonal(domain.displacement.map(|value| f64::from(value != ZERO)));
    let unskewed = [to_noise * domain.linear, to_noise * domain.displacement_linear * used];
    let [position, displacement] = unskewed.map(|matrix| lattice * matrix);
    let [x, y, z] = to_noise.apply(domain.translation);
    let bias = lattice.apply([x + shift, y, z]);

    let local = [0, 1, 2].map(|row| {
        std::array::from_fn(|index| {
            flush([position, displacement][index / 3].0[row][index % 3] as f32)
        })
    });
    let mut map = Map {
        offset: domain.offset,
        local,
        stretch: unskewed.map(|matrix| (matrix.stretch() as f32).next_up()),
        bias: bias.map(f64::abs).into_iter().fold(0.0, f64::max),
    };
    map.offset = [0, 1, 2].map(|axis| if map.reads(axis) { map.offset[axis] } else { 0 });

    let seed = seed::salted(seed::combine(domain.seed, noise.seed), noise.basis.name());
    let wavelength = if noise.fades() {
        1.0 / (noise.frequency * domain.linear.stretch())
    } else {
        f64::INFINITY
    };
    let mut ratio = 1.0;
    let octaves = amplitudes(noise).into_iter().zip(0..).map(|(amplitude, index)| {
        let octave = Octave {
            ratio: flush(ratio as f32),
            strides: position.0.map(|row| {
                [0, 1, 2].map(|axis| {
                    Stride::new(if flush(row[axis] as f32) != 0.0 {
                        row[axis] * ratio
                    } else {
                        0.0
                    })
                })
            }),
            bias: bias.map(|bias| WideCoordinate::new(bias * ratio)),
            seed: seed::combine(seed, index),
            amplitude,
            wavelength: if wavelength.is_finite() { wavelength / ratio } else { wavelength },
        };
        ratio *= noise.lacunarity;
        octave
    });
    let octaves: Vec<Octave> = octaves.collect();

    let wave = match noise.fractal {
        Fractal::Ridged => Wave::Ridge,
        Fractal::PingPong => Wave::Triangle,
        _ => Wave::Linear,
    };
    let weighted_strength = if octaves.len() > 1 { noise.weighted_strength } else { 0.0 };
    let shape = match wave {
        Wave::Linear if weighted_strength == 0.0 => Shape::Plain,
        Wave::Ridge if weighted_strength == 0.0 => Shape::Ridged,
        _ => Shape::Weighted(wave),
    };
    let ping_pong_strength = noise.ping_pong_strength;
    let mean_weight = mean_weight(kernel, wave, ping_pong_strength);
    Field {
        kernel,
        shape,
        map,
        octaves,
        first_octave: 0,
        weighted_strength,
        ping_pong_strength,
        mean_weight,
    }
}

/// Powers of the gain, scaled to sum to just below 1.
fn amplitudes(noise: &Noise) -> Vec<f64> {
    let count = if noise.fractal == Fractal::None { 1 } else { noise.octaves };
    // Counting down from the largest keeps a large gain from overflowing.
    let falloff = if noise.gain > 1.0 { 1.0 / noise.gain } else { noise.gain };
    let mut amplitudes: Vec<f64> = std::iter::successors(Some(1.0), |last| Some(last * falloff))
        .take(count as usize)
        .collect();
    if noise.gain > 1.0 {
        amplitudes.reverse();
    }
    // Each octave rounds the sum and the weight a few times. This margin keeps it inside [-1, 1].
    let total = 1.0 - f64::from(count + 1) / f64::from(1 << 21);
    let scale = total / amplitudes.iter().sum::<f64>();
    amplitudes.into_iter().map(|amplitude| amplitude * scale).collect()
}

fn skew(kernel: KernelId) -> Matrix {
    let skew = kernel.facts().skew;
    Matrix::from_fn(|row, column| match row.max(column) < kernel.dimensions {
        true => Matrix::IDENTITY.0[row][column] + skew,
        false => 0.0,
    })
}

/// The shortest turn that takes z, or y, to the lattice's main diagonal.
fn turn(rotation: Rotation) -> Matrix {
    let pole = match rotation {
        Rotation::ImproveXyPlanes => 2,
        Rotation::ImproveXzPlanes => 1,
        _ => return Matrix::IDENTITY,
    };
    let diagonal = (1.0f64 / 3.0).sqrt();
    Matrix::from_fn(|row, column| match (row == pole, column == pole) {
        (_, true) => diagonal,
        (true, false) => -diagonal,
        (false, false) => Matrix::IDENTITY.0[row][column] + (diagonal - 1.0) / 2.0,
    })
}

/// The mean of `w`.
fn mean_weight(kernel: KernelId, wave: Wave, strength: f64) -> f64 {
    let triangle_integral = |x: f64| {
        let periods = (x / 2.0).floor();
        let phase = x - 2.0 * periods;
        periods
            + if phase < 1.0 {
                phase * phase / 2.0
            } else {
                1.0 - (2.0 - phase) * (2.0 - phase) / 2.0
            }
    };
    let mean_between = |low: f64, high: f64| match wave {
        Wave::Linear => ((low + high) / 2.0 + 1.0) / 2.0,
        Wave::Ridge => 1.0 - ((low + high) / 2.0).abs(),
        Wave::Triangle if strength <= 0.5 => ((low + high) / 2.0 + 1.0) * strength,
        Wave::Triangle => {
            (triangle_integral((high + 1.0) * strength) - triangle_integral((low + 1.0) * strength))
                / ((high - low) * strength)
        }
    };
    kernel.mean_of(mean_between)
}
