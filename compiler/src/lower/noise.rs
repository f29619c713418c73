//! Folds a domain into a noise node's octaves.

use noiseloom_graph::{Fractal, Keyword, Noise, Octaves, Rotation, octaves_of};
use noiseloom_kernels::KernelId;
use noiseloom_kernels::arithmetic::flush;
use noiseloom_kernels::fractal::{Shape, Wave};
use noiseloom_kernels::matrix::{Matrix, Vector};
use noiseloom_kernels::position::{Stride, WideCoordinate};
use noiseloom_kernels::seed;
use noiseloom_kernels::tile::{MAX_CELLS, Period};

use super::domain::{Domain, Fading, ZERO};
use super::problem::Problem;
use crate::program::field::{Field, Map, Octave, TileAxis};

/// A field, and the matrix from its domain's coordinates to its first octave's lattice.
pub struct Lowered {
    pub field: Field,
    pub to_lattice: Matrix,
}

/// `shift` moves the noise's first axis, in cells of the first octave.
pub fn field(domain: &Domain, noise: &Noise, shift: f64) -> Result<Lowered, Problem> {
    field_in_groups(domain, noise, shift, 1.0)
}

/// Like [`field`], where a tile must hold a multiple of `group` cells.
pub fn field_in_groups(
    domain: &Domain,
    noise: &Noise,
    shift: f64,
    group: f64,
) -> Result<Lowered, Problem> {
    let kernel = kernel_in(domain, noise);
    let lattice =
        skew(kernel) * if kernel.dimensions == 3 { turn(noise.rotation) } else { Matrix::IDENTITY };
    if domain.is_tiled() && kernel.facts().skew != 0.0 {
        return Err("open_simplex2s cannot be tiled; use perlin, open_simplex2 or any other basis");
    } else if domain.is_tiled() && lattice != skew(kernel) {
        return Err("a turned lattice cannot be tiled; use the rotation none");
    }
    let spanned =
        Matrix::from_fn(|row, column| f64::from(domain.axes.iter().nth(row) == Some(column)));
    let tile = Tiling {
        periods: spanned.apply(domain.periods),
        frequency: noise.frequency,
        sides: kernel.sides(),
        group,
    };
    let to_noise = Matrix::diagonal(tile.frequencies(1.0)) * spanned;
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
        period: domain.wrap,
        local,
        stretch: unskewed.map(|matrix| (matrix.stretch() as f32).next_up()),
        bias: bias.map(f64::abs).into_iter().fold(0.0, f64::max),
    };
    for axis in 0..3 {
        if !map.reads(axis) {
            (map.offset[axis], map.period[axis]) = (0, 0);
        }
    }

    let seed = seed::salted(seed::combine(domain.seed, noise.seed), noise.basis.name());
    let fades = noise.fades() && domain.fading != Fading::Off;
    let stretch = if fades { domain.stretch() } else { 0.0 };
    let wavelength = |ratio: f64| {
        let frequencies =
            tile.frequencies(ratio).into_iter().zip(tile.sides).take(kernel.dimensions);
        let highest = frequencies.map(|(cells, side)| cells * side).fold(0.0, f64::max);
        if stretch == 0.0 { f64::INFINITY } else { 1.0 / (highest * stretch) }
    };
    let (mut ratio, mut octaves) = (1.0, Vec::new());
    for (amplitude, index) in amplitudes(&octaves_of(noise)).into_iter().zip(0..) {
        let (ratios, axes) = tile.octave(ratio)?;
        let stride = |row: usize, axis: usize| match flush(position.0[row][axis] as f32) {
            0.0 => 0.0,
            _ => position.0[row][axis] * ratios[row],
        };
        octaves.push(Octave {
            ratio: flush(ratios[..kernel.dimensions].iter().copied().fold(0.0, f64::max) as f32),
            tile: axes,
            strides: [0, 1, 2].map(|row| [0, 1, 2].map(|axis| Stride::new(stride(row, axis)))),
            bias: [0, 1, 2].map(|row| WideCoordinate::new(bias[row] * ratios[row])),
            seed: seed::combine(seed, index),
            amplitude,
            wavelength: wavelength(ratio),
        });
        ratio *= noise.lacunarity;
    }

    let wave = wave_of(noise.fractal);
    let weighted_strength = if octaves.len() > 1 { noise.weighted_strength } else { 0.0 };
    let shape = match wave {
        Wave::Linear if weighted_strength == 0.0 => Shape::Plain,
        Wave::Ridge if weighted_strength == 0.0 => Shape::Ridged,
        _ => Shape::Weighted(wave),
    };
    let ping_pong_strength = noise.ping_pong_strength;
    let mean_weight = mean_weight(kernel, wave, ping_pong_strength);
    let field = Field {
        kernel,
        shape,
        map,
        octaves,
        first_octave: 0,
        weighted_strength,
        ping_pong_strength,
        mean_weight,
    };
    Ok(Lowered { field, to_lattice: lattice * to_noise })
}

fn kernel_in(domain: &Domain, noise: &Noise) -> KernelId {
    let kernel = KernelId::new(noise, domain.axes.count());
    if domain.is_tiled() { kernel.for_tiles() } else { kernel }
}

pub fn wave_of(fractal: Fractal) -> Wave {
    match fractal {
        Fractal::Ridged => Wave::Ridge,
        Fractal::PingPong => Wave::Triangle,
        Fractal::Billow => Wave::Billow,
        Fractal::Hybrid => Wave::Hybrid,
        _ => Wave::Linear,
    }
}

/// How far apart two shifts of the first axis put a noise's lattices, in cells of the octave where
/// they are nearest. A tile folds the distance into half its period.
pub fn cells_between(domain: &Domain, noise: &Noise, [a, b]: [f64; 2]) -> f64 {
    let period = domain.axes.iter().next().map_or(0.0, |axis| domain.periods[axis]);
    let sides = kernel_in(domain, noise).sides();
    let tile =
        Tiling { periods: [period, 0.0, 0.0], frequency: noise.frequency, sides, group: 1.0 };
    let octaves = if noise.fractal == Fractal::None { 1 } else { noise.octaves };
    let coarsest = (1..octaves).fold(1.0, |ratio, _| ratio * noise.lacunarity.min(1.0));
    match [tile.cells(1.0)[0], tile.cells(coarsest)[0]] {
        [0.0, _] => (a - b).abs() * coarsest,
        [cells, fewest] => {
            let turns = (a - b) / cells;
            (turns - turns.round()).abs() * fewest
        }
    }
}

/// Rounds frequencies to whole cells per period.
struct Tiling {
    /// Along each lattice axis, or 0.
    periods: Vector,
    frequency: f64,
    /// Those of a cell at frequency 1.
    sides: Vector,
    /// A period's cells are a multiple of this.
    group: f64,
}

impl Tiling {
    /// A single cell would have the same point at all its corners, and be flat.
    fn cells(&self, ratio: f64) -> Vector {
        let whole = |axis: usize| {
            let cells = self.periods[axis] * self.frequency * ratio / self.sides[axis];
            // A long cell has a row of points in its middle.
            let fewest = if self.sides[axis] > 1.0 { 1.0 } else { 2.0 };
            ((cells / self.group).round() * self.group).max(fewest)
        };
        [0, 1, 2].map(|axis| if self.periods[axis] > 0.0 { whole(axis) } else { 0.0 })
    }

    fn frequencies(&self, ratio: f64) -> Vector {
        let cells = self.cells(ratio);
        [0, 1, 2].map(|axis| {
            if cells[axis] > 0.0 {
                cells[axis] / self.periods[axis]
            } else {
                self.frequency * ratio / self.sides[axis]
            }
        })
    }

    /// What an octave's ratio becomes along each lattice axis, and how it repeats.
    fn octave(&self, ratio: f64) -> Result<(Vector, Option<[TileAxis; 3]>), Problem> {
        let (first, cells, frequencies) =
            (self.cells(1.0), self.cells(ratio), self.frequencies(ratio));
        if cells.iter().any(|&cells| cells > MAX_CELLS.into()) {
            return Err("an octave has more than the limit of 2^30 cells in a tile's period");
        }
        let ratios =
            [0, 1, 2].map(|axis| if cells[axis] > 0.0 { cells[axis] / first[axis] } else { ratio });
        let axis = |axis: usize| TileAxis {
            ratio: flush(ratios[axis] as f32),
            period: Period::new(cells[axis] as i32),
            frequency: frequencies[axis],
        };
        Ok((ratios, (cells != [0.0; 3]).then(|| [0, 1, 2].map(axis))))
    }
}

/// Powers of the gain, scaled to sum to just below 1.
pub fn amplitudes(settings: &Octaves) -> Vec<f64> {
    let count = if settings.fractal == Fractal::None { 1 } else { settings.count };
    // Counting down from the largest keeps a large gain from overflowing.
    let falloff = if settings.gain > 1.0 { 1.0 / settings.gain } else { settings.gain };
    let mut amplitudes: Vec<f64> = std::iter::successors(Some(1.0), |last| Some(last * falloff))
        .take(count as usize)
        .collect();
    if settings.gain > 1.0 {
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
pub fn mean_weight(kernel: KernelId, wave: Wave, strength: f64) -> f64 {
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
        Wave::Billow => ((low + high) / 2.0).abs(),
        Wave::Linear | Wave::Hybrid => ((low + high) / 2.0 + 1.0) / 2.0,
        Wave::Ridge => 1.0 - ((low + high) / 2.0).abs(),
        Wave::Triangle if strength <= 0.5 => ((low + high) / 2.0 + 1.0) * strength,
        Wave::Triangle => {
            (triangle_integral((high + 1.0) * strength) - triangle_integral((low + 1.0) * strength))
                / ((high - low) * strength)
        }
    };
    kernel.mean_of(mean_between)
}
