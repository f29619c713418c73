//! Costly functions of the position that are not sums of octaves.
//!
//! A source reads the position as a [`Field`](super::field::Field) of one octave does, so it can be
//! transformed and displaced. The exception is FastNoiseLite's noise, whose map ignores the position
//! and takes `f32` coordinates as its displacement.
//!
//! A new kind that needs no loop is a [`Pattern`], and then runs on every back end.

mod ladder;
mod pattern;

use noiseloom_kernels::data::Reading;
use noiseloom_kernels::fastnoise_lite as lite;
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::LatticeCoordinate;
use noiseloom_kernels::noise4::Noise4;
use noiseloom_kernels::place::{Margin, Part};
use noiseloom_kernels::position::Stride;
use noiseloom_kernels::seed::Seed;

use super::field::{Map, Octave};
pub use ladder::{Ladder, MAX_LEVELS, SourceDetail, level_salts};
pub use pattern::{Layout, Pattern};

/// A source in one domain, with every transform folded in.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// What it computes.
    pub kind: SourceKind,
    /// 2 or 3.
    pub dimensions: usize,
    /// From the world to its lattice.
    pub map: Map,
    /// The wide part of that map, the seed, and the width of a cell as the wavelength.
    pub lattice: Octave,
}

/// What a [`Source`] computes, with the settings that are fixed at compile time.
#[derive(Clone, Debug, PartialEq)]
pub enum SourceKind {
    /// Olsen noise.
    Olsen(Ladder),
    /// A short formula.
    Pattern(Pattern),
    /// Noise with the values of FastNoiseLite.
    Lite(lite::Settings),
    /// A part of the position along the lattice's first axis.
    Place(Part, Margin),
    /// The graph's grid of data with this index.
    Data(usize, Reading),
    /// One octave of 4D noise, and whether its first slope is that along the fourth axis instead.
    Noise4(Noise4, bool),
}

/// Where a source is sampled. 2D ignores the third coordinates.
#[derive(Clone, Copy)]
pub struct Site<F: Real> {
    /// The lattice position.
    pub at: [LatticeCoordinate<F>; 3],
    /// The float part of the map.
    pub local: [F; 3],
    /// The fourth coordinate, which only 4D noise reads.
    pub fourth: F,
}

impl Source {
    /// What a [`Pattern`] needs to know of it.
    #[inline]
    pub fn layout(&self) -> Layout<'_> {
        Layout { dimensions: self.dimensions, tile: self.lattice.tile.as_ref() }
    }

    /// Bounds on it, for every position, seed and level of detail.
    pub fn range(&self) -> Interval<f32> {
        match &self.kind {
            SourceKind::Pattern(pattern) => pattern.range(),
            SourceKind::Olsen(_) => Interval { low: -1.0, high: 1.0 },
            SourceKind::Lite(settings) => settings.range(),
            SourceKind::Place(part, _) => part.range(),
            SourceKind::Data(_, reading) => reading.range,
            SourceKind::Noise4(noise, _) => {
                let [limit, _] = noise.limits();
                Interval { low: -limit, high: limit }
            }
        }
    }

    /// A limit on its derivatives along the lattice's axes, or `None` if it is flat between its steps.
    pub(crate) fn slope(&self) -> Option<f32> {
        match &self.kind {
            // No more than its whole range in half a cell.
            SourceKind::Olsen(_) => Some(4.0),
            SourceKind::Pattern(pattern) => pattern.slope(),
            SourceKind::Lite(settings) => Some(settings.slope()),
            SourceKind::Place(part, _) => part.has_slope().then_some(1.0),
            SourceKind::Data(_, reading) => reading.slope(),
            SourceKind::Noise4(noise, _) => Some(noise.slope()),
        }
    }

    /// Its levels, if it is Olsen noise. No other source has any, or fades.
    pub fn ladder(&self) -> Option<&Ladder> {
        match &self.kind {
            SourceKind::Olsen(ladder) => Some(ladder),
            _ => None,
        }
    }

    /// The index of its grid and how that is read, if it is data.
    pub fn data(&self) -> Option<(usize, &Reading)> {
        if let SourceKind::Data(grid, reading) = &self.kind { Some((*grid, reading)) } else { None }
    }

    /// How many levels it has, which fade one after another.
    pub fn levels(&self) -> usize {
        self.ladder().map_or(0, Ladder::levels)
    }

    /// What is left of it when wavelengths up to `cutoff` are gone.
    pub fn detail(&self, cutoff: f64) -> SourceDetail {
        self.ladder()
            .map(|ladder| ladder.detail(self.lattice.wavelength, cutoff))
            .unwrap_or_default()
    }

    /// How many times further out than its map says it may read a lattice.
    pub(crate) fn growth(&self) -> f64 {
        match &self.kind {
            SourceKind::Lite(settings) => settings.reach(1.0),
            // A simplex adds up three coordinates.
            SourceKind::Noise4(..) => 4.0,
            _ => 1.0,
        }
    }

    /// Whether it is defined at every position of the world, although its cells reach 2^31.
    pub(crate) fn covers_world(&self) -> bool {
        // A period that divides 2^32 hides an index that overflows.
        let hides_overflow =
            |ladder: &Ladder| ladder.periods.iter().all(|period| period.count_ones() <= 1);
        self.has_world_cells() && self.ladder().is_none_or(hides_overflow)
    }

    /// Its own seed, in a stack with this one.
    #[inline(always)]
    pub fn seed<I: Int>(&self, stack: Seed<I>) -> Seed<I> {
        match self.kind {
            SourceKind::Lite(_) => stack.plus(self.lattice.seed),
            _ => stack.combine(Seed::splat(self.lattice.seed)),
        }
    }

    /// The world axis that each lattice axis follows, if each follows at most one, in their order,
    /// and nothing displaces it. Only then is a grid of samples a grid on the lattice.
    pub fn followed_axes(&self) -> Option<[Option<usize>; 3]> {
        let (mut followed, mut least) = ([None; 3], 0);
        for (row, followed) in self.map.local.iter().zip(&mut followed) {
            for input in (0..6).filter(|&input| row[input] != 0.0) {
                if !(least..3).contains(&input) || followed.replace(input).is_some() {
                    return None;
                }
                least = input + 1;
            }
        }
        Some(followed)
    }

    /// Whether its cells are those of the world, moved by [`Map::offset`] alone.
    pub fn has_world_cells(&self) -> bool {
        let is_unit = |(axis, followed): (usize, &Option<usize>)| {
            followed.is_some_and(|world| {
                self.map.local[axis][world] == 1.0
                    && self.lattice.strides[axis][world] == Stride::new(1.0)
            })
        };
        self.map.bias == 0.0
            && self
                .followed_axes()
                .is_some_and(|axes| axes[..self.dimensions].iter().enumerate().all(is_unit))
    }

    /// Its levels, if grids can run it as a pyramid.
    pub fn pyramid(&self) -> Option<&Ladder> {
        self.followed_axes().and(self.ladder())
    }

    /// The site of a sample, from its anchors and local coordinates.
    #[inline(always)]
    pub fn site<F: Real>(&self, anchors: &[F::Int; 3], local: &[F; 3]) -> Site<F> {
        let mut at = self.lattice.bases(&self.lattice.bias, self.dimensions, Some(anchors));
        for axis in 0..self.dimensions {
            at[axis] = at[axis].moved(local[axis], F::splat(1.0));
        }
        Site { at, local: *local, fourth: F::splat(0.0) }
    }
}
