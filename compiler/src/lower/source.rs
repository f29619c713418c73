//! Folds a domain into a source.

use noiseloom_graph::{self as graph, Noise};
use noiseloom_kernels::matrix::Matrix;
use noiseloom_kernels::patterns::border_margin;
use noiseloom_kernels::position::WideCoordinate;
use noiseloom_kernels::seed;

use super::domain::Domain;
use super::lite;
use super::noise::{self, Lowered};
use super::problem::Problem;
use crate::program::field::{Field, Map, Octave};
use crate::program::source::{Ladder, Pattern, Source, SourceKind};

/// The source, and the matrix from the domain's coordinates to its lattice.
pub fn source(domain: &Domain, settings: &graph::Source) -> Result<(Source, Matrix), Problem> {
    let dimensions = domain.axes.count();
    let cells = |frequency: f64| Noise::value().frequency(frequency).lod(false);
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
        graph::Source::Data(_) => Err("todo"),
        graph::Source::FastNoiseLite(noise) => {
            let settings = lite::settings(&noise, dimensions)?;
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

/// Gives a source the square or cubic lattice of one octave of noise.
pub fn place(
    domain: &Domain,
    kind: SourceKind,
    noise: Noise,
    seed: u64,
) -> Result<(Source, Matrix), Problem> {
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
