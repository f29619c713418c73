//! Where a sample lies on one octave's lattice.

use noiseloom_kernels::Kernel;
use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::lattice::{LatticeCoordinate, Span};
use noiseloom_kernels::position::{Stride, WideCoordinate};
use noiseloom_kernels::seed::Seed;
use noiseloom_kernels::tile::Period;

/// One octave of a [`Field`](super::Field).
#[derive(Clone, Debug, PartialEq)]
pub struct Octave {
    /// Its frequency over the first octave's. In a tile it is the largest along any axis.
    pub ratio: f32,
    /// Set in a tile.
    pub tile: Option<[TileAxis; 3]>,
    /// For each lattice axis, how far each world axis's anchor moves it.
    pub strides: [[Stride<i32>; 3]; 3],
    /// The lattice position of the world's origin, before the seed moves it.
    pub bias: [WideCoordinate<i32>; 3],
    /// Combines with the stack's seed.
    pub seed: u64,
    /// Its unweighted share of the field.
    pub amplitude: f64,
    /// In world units. It is infinite for an octave that never fades.
    pub wavelength: f64,
}

/// Where the world's origin lies on an octave's lattice, for one seed.
pub type LatticeOrigin<I = i32> = [WideCoordinate<I>; 3];

/// One lattice axis of an octave in a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileAxis {
    /// Takes the place of [`Octave::ratio`].
    pub ratio: f32,
    /// The cells of a period.
    pub period: Period<i32>,
    /// What rounding to those has made of the frequency.
    pub frequency: f64,
}

/// A [`TileAxis`] in lanes, for one seed.
#[derive(Clone, Copy)]
pub struct Repetition<F: Real> {
    /// See [`TileAxis::ratio`].
    pub ratio: F,
    /// See [`TileAxis::period`].
    pub period: Period<F::Int>,
    /// The whole cells that the seed has added to the origin.
    pub start: F::Int,
}

/// How an octave finds a sample's cell from its bases and local coordinates.
#[derive(Clone, Copy)]
pub struct CellFinder<F: Real> {
    /// See [`Octave::ratio`].
    pub ratio: F,
    /// Set in a tile.
    pub tile: Option<[Repetition<F>; 3]>,
}

/// An octave with the bases of a sample.
pub type Placed<F> = (CellFinder<F>, [LatticeCoordinate<F>; 3]);

impl<F: Real> CellFinder<F> {
    /// The ratio along one lattice axis.
    #[inline(always)]
    pub fn ratio(&self, axis: usize) -> F {
        match &self.tile {
            Some(tile) => tile[axis].ratio,
            None => self.ratio,
        }
    }

    /// A sample's lattice position, from its bases and local coordinates.
    #[inline(always)]
    pub fn moved(
        &self,
        [x, y, z]: [LatticeCoordinate<F>; 3],
        local: &[F; 3],
    ) -> [LatticeCoordinate<F>; 3] {
        [
            x.moved(local[0], self.ratio(0)),
            y.moved(local[1], self.ratio(1)),
            z.moved(local[2], self.ratio(2)),
        ]
    }

    /// The cell that holds a sample, from its bases and local coordinates.
    #[inline(always)]
    pub fn cell<K: Kernel>(
        &self,
        bases: [LatticeCoordinate<F>; 3],
        local: &[F; 3],
    ) -> [Span<F>; 3] {
        self.cell_at::<K>(&self.moved(bases, local))
    }

    /// The cell that holds a lattice position.
    #[inline(always)]
    pub fn cell_at<K: Kernel>(&self, at: &[LatticeCoordinate<F>; 3]) -> [Span<F>; 3] {
        let [x, y, z] = K::locate(at);
        let Some([along_x, along_y, along_z]) = &self.tile else { return [x, y, z] };
        [
            x.wrapped(0, along_x.period, along_x.start),
            y.wrapped(1, along_y.period, along_y.start),
            if const { K::DIMENSIONS == 2 } {
                z
            } else {
                z.wrapped(2, along_z.period, along_z.start)
            },
        ]
    }
}

#[inline(always)]
fn splat<I: Int>([x, y, z]: &LatticeOrigin) -> LatticeOrigin<I> {
    [x.splat(), y.splat(), z.splat()]
}

/// The lattice origin of an octave with this bias and seed, in a stack with the seed `stack`.
///
/// The random fraction keeps octaves from lining up, and Perlin from being 0 at whole coordinates.
pub fn lattice_origin<I: Int>(
    bias: LatticeOrigin<I>,
    seed: Seed<I>,
    stack: Seed<I>,
) -> LatticeOrigin<I> {
    let seed = stack.combine(seed);
    [0, 1, 2].map(|axis| bias[axis].scattered(seed.combine(Seed::splat(axis as u64))))
}

impl Octave {
    /// Where `anchors` lie on the lattice. With none, all are 0.
    #[inline(always)]
    pub fn bases<F: Real>(
        &self,
        origin: &LatticeOrigin,
        dimensions: usize,
        anchors: Option<&[F::Int; 3]>,
    ) -> [LatticeCoordinate<F>; 3] {
        self.bases_in_lanes(&splat(origin), dimensions, anchors)
    }

    /// [`bases`](Self::bases), for an origin that only a shader knows.
    #[inline(always)]
    pub(crate) fn bases_in_lanes<F: Real>(
        &self,
        origin: &LatticeOrigin<F::Int>,
        dimensions: usize,
        anchors: Option<&[F::Int; 3]>,
    ) -> [LatticeCoordinate<F>; 3] {
        let mut bases = [LatticeCoordinate::origin(); 3];
        for axis in 0..dimensions {
            let mut wide = origin[axis];
            if let Some(anchors) = anchors {
                for (&anchor, stride) in anchors.iter().zip(&self.strides[axis]) {
                    if !stride.is_zero() {
                        wide = wide.advanced(anchor, stride.splat());
                    }
                }
            }
            bases[axis] = wide.base();
        }
        bases
    }

    /// Its frequency over the first octave's, along one lattice axis.
    #[inline(always)]
    pub fn ratio_along(&self, axis: usize) -> f32 {
        match &self.tile {
            Some(tile) => tile[axis].ratio,
            None => self.ratio,
        }
    }

    /// How the octave finds cells.
    #[inline(always)]
    pub fn cell_finder<F: Real>(&self, origin: &LatticeOrigin) -> CellFinder<F> {
        self.cell_finder_in_lanes(&splat(origin))
    }

    /// [`cell_finder`](Self::cell_finder), for an origin that only a shader knows.
    #[inline(always)]
    pub(crate) fn cell_finder_in_lanes<F: Real>(
        &self,
        origin: &LatticeOrigin<F::Int>,
    ) -> CellFinder<F> {
        #[inline(always)]
        fn axis<F: Real>(
            tile: &TileAxis,
            origin: WideCoordinate<F::Int>,
            bias: WideCoordinate<i32>,
        ) -> Repetition<F> {
            Repetition {
                ratio: F::splat(tile.ratio),
                period: tile.period.splat(),
                start: origin.scatter_from::<F>(bias.splat()).0,
            }
        }
        let (mut finder, bias) =
            (CellFinder { ratio: F::splat(self.ratio), tile: None }, self.bias);
        if let Some([x, y, z]) = &self.tile {
            finder.tile = Some([
                axis(x, origin[0], bias[0]),
                axis(y, origin[1], bias[1]),
                axis(z, origin[2], bias[2]),
            ]);
        }
        finder
    }
}
