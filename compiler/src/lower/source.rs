//! Folds a domain into a source.

use noiseloom_graph::{self as graph, Axes, Data, Noise, Plane};
use noiseloom_kernels::data::Reading;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::matrix::Matrix;
use noiseloom_kernels::patterns::border_margin;
use noiseloom_kernels::place::Margin;
use noiseloom_kernels::position::WideCoordinate;
use noiseloom_kernels::seed;

use super::domain::Domain;
use super::lite;
use super::noise::{self, Lowered};
use super::problem::Problem;
use crate::program::field::{Field, Map, Octave};
use crate::program::source::{Ladder, Pattern, Source, SourceKind};

/// A source, and the matrix from its domain's coordinates to its lattice.
pub type Placed = (Source, Matrix);

fn cells(frequency: f64) -> Noise {
    Noise::value().frequency(frequency).lod(false)
}

/// Any source but data.
pub fn source(domain: &Domain, settings: &graph::Source) -> Result<Placed, Problem> {
    let dimensions = domain.axes.count();
    match *settings {
        graph::Source::White(white) => {
            let seed = seed::salted(seed::combine(domain.seed, white.seed), "white");
            place(domain, SourceKind::Pattern(Pattern::White), cells(white.frequency), seed)
        }
        graph::Source::Checkerboard { size } => {
            place(domain, SourceKind::Pattern(Pattern::Checkerboard), cells(1.0 / size), 0)
        }
        graph::Source::Olsen(_) if domain.is_tiled() => {
            Err("it cannot be tiled; give it periods with `wrap`, outside the tile")
        }
        graph::Source::Distance { .. } if domain.is_tiled() => {
            Err("it cannot be tiled; use cellular noise with a jitter of 0")
        }
        graph::Source::FastNoiseLite(_) if domain.is_tiled() => {
            Err("it cannot be tiled; use Perlin or Value noise")
        }
        graph::Source::Olsen(olsen) => {
            let kind = SourceKind::Olsen(Ladder::new(&olsen, dimensions));
            place(domain, kind, cells(1.0).lod(olsen.lod), Ladder::seed(&olsen, domain.seed))
        }
        graph::Source::Distance { point, radius } => {
            let centred = domain.translated(point.map(|coordinate| -coordinate));
            let centred = centred
                .ok_or("with the translations around it, its point lies outside the world")?;
            place(&centred, SourceKind::Pattern(Pattern::Distance(radius)), cells(1.0), 0)
        }
        graph::Source::Data(_) => unreachable!("data has a domain of its own"),
        graph::Source::FastNoiseLite(ref noise) => {
            let settings = lite::settings(noise, dimensions)?;
            // Its displacement is the coordinates, in the order of the domain's axes.
            let (mut source, _) = place(
                &Domain::WORLD,
                SourceKind::Lite(settings),
                cells(0.0),
                domain.seed.wrapping_add(noise.seed as u64),
            )?;
            let local = [0, 1, 2].map(|row| {
                std::array::from_fn(|input| f32::from(row < dimensions && input == 3 + row))
            });
            (source.map, source.dimensions) =
                (Map { local, stretch: [0.0, 1.0], ..source.map }, dimensions);
            Ok((source, Matrix::ZERO))
        }
    }
}

/// The graph's grid of data with this index, and the domain that it is read in.
pub fn data(domain: &Domain, data: &Data, grid: usize) -> Result<(Placed, Domain), Problem> {
    if domain.is_tiled() {
        return Err("it cannot be tiled; give it the edge `repeat`, outside the tile");
    }
    let domain = match (data.size[2], domain.axes) {
        (0, Axes::ALL) => domain.restricted(Plane::Xz),
        (0, _) => *domain,
        _ => Domain { axes: Axes::ALL, ..*domain },
    };
    let domain = domain
        .translated(data.origin.map(|coordinate| -coordinate))
        .and_then(|it| it.transformed(Matrix::diagonal(data.spacing.map(|spacing| 1.0 / spacing))))
        .ok_or("with the transforms around it, it lies outside the world")?;
    let reading = Reading {
        size: data.size.map(|side| side.max(1)),
        dimensions: domain.axes.count(),
        filter: data.filter,
        edge: data.edge,
        range: Interval { low: data.low as f32, high: data.high as f32 }.flushed(),
        margin: margin(&domain),
    };
    Ok((on_cubes(&domain, SourceKind::Data(grid, reading), 1.0, 0)?, domain))
}

/// The allowance for rounding on the lattice whose cells are a domain's units.
pub fn margin(domain: &Domain) -> Margin {
    Margin::new(domain.linear.stretch() as f32)
}

/// Gives a source that never fades a square or cubic lattice.
pub fn on_cubes(
    domain: &Domain,
    kind: SourceKind,
    frequency: f64,
    seed: u64,
) -> Result<Placed, Problem> {
    place(domain, kind, cells(frequency), seed)
}

/// Gives a source the square or cubic lattice of one octave of noise.
pub fn place(
    domain: &Domain,
    kind: SourceKind,
    noise: Noise,
    seed: u64,
) -> Result<Placed, Problem> {
    let is_checkerboard = kind == SourceKind::Pattern(Pattern::Checkerboard);
    let Lowered { field: Field { kernel, map, mut octaves, .. }, to_lattice } =
        noise::field_in_groups(domain, &noise, 0.0, if is_checkerboard { 2.0 } else { 1.0 })?;
    let mut lattice = Octave { seed, ..octaves.swap_remove(0) };
    if is_checkerboard || kind == SourceKind::Pattern(Pattern::White) {
        lattice.bias.iter_mut().for_each(|bias| {
            bias.fraction += WideCoordinate::new(border_margin(map.stretch[0])).fraction
        });
    }
    Ok((Source { kind, dimensions: kernel.dimensions, map, lattice }, to_lattice))
}
