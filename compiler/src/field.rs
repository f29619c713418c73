//! A noise node in one domain, with every transform folded in.

use std::hash::Hash;
use std::ops::Range;

use noiseloom_graph::Returns;

use crate::kernel::fractal::{Shape, Wave};
use crate::kernel::lattice::{LatticeCoordinate, Span};
use crate::kernel::position::{
    Fixed, Stride, WideCoordinate, anchor_of, local_coordinate, remainder_of,
};
use crate::kernel::tile::Period;
use crate::kernel::{Kernel, KernelId};
use crate::lanes::{Int, Real};
use crate::seed::Seed;

/// A fractal sum of one kernel.
///
/// Along lattice axis `k`, octave `o` samples `base(o, k, anchors) + local(k) * ratio(o)`: see
/// [`Octave::bases`] and [`local_coordinate`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The function that each octave samples.
    pub kernel: KernelId,
    /// How the octaves add up.
    pub shape: Shape,
    /// From the world to the first octave's lattice.
    pub map: Map,
    /// From first to last.
    pub octaves: Vec<Octave>,
    /// Where this field's octaves start in the program-wide tables.
    pub first_octave: usize,
    /// How much an octave's weight damps the next.
    pub weighted_strength: f64,
    /// Used by the triangle wave only.
    pub ping_pong_strength: f64,
    /// The mean of an octave's weight `w`, which an absent octave takes.
    pub mean_weight: f64,
}

/// The affine map from a position and a displacement to the first octave's lattice.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// Added to the position in fixed point, before it splits into anchor and remainder.
    pub offset: [i64; 3],
    /// After that, the position is taken modulo each of these that is not 0.
    pub period: [i64; 3],
    /// For each lattice axis, the coefficients of the three remainders and three displacements.
    pub local: [[f32; 6]; 3],
    /// The most that a unit step of the position, and of the displacement, moves the unskewed
    /// lattice position.
    pub stretch: [f32; 2],
    /// The largest lattice coordinate of the world's origin.
    pub bias: f64,
}

impl Map {
    /// Whether input `index` of [`local`](Self::local) has any effect.
    #[inline(always)]
    pub fn reads(&self, index: usize) -> bool {
        self.local[0][index] != 0.0 || self.local[1][index] != 0.0 || self.local[2][index] != 0.0
    }

    /// The coordinate along a world axis, as it splits into anchor and remainder.
    #[inline(always)]
    pub fn read<F: Real>(&self, axis: usize, coordinate: Fixed<F::Int>) -> Fixed<F::Int> {
        let shifted = coordinate.shifted(self.offset[axis]);
        if self.period[axis] == 0 { shifted } else { shifted.wrapped::<F>(self.period[axis]) }
    }

    /// The local coordinates of a displaced position with these remainders.
    #[inline(always)]
    pub fn local_at<F: Real>(&self, [x, y, z]: [F; 3], [dx, dy, dz]: [F; 3]) -> [F; 3] {
        let (inputs, [a, b, c]) = ([x, y, z, dx, dy, dz], &self.local);
        [local_coordinate(a, &inputs), local_coordinate(b, &inputs), local_coordinate(c, &inputs)]
    }

    /// The anchors and the local coordinates of a displaced position.
    #[inline(always)]
    pub fn locate<F: Real>(
        &self,
        position: [Fixed<F::Int>; 3],
        displacement: [F; 3],
    ) -> ([F::Int; 3], [F; 3]) {
        let (mut anchors, mut remainders) = ([F::Int::splat(0); 3], [F::splat(0.0); 3]);
        for axis in 0..3 {
            if self.reads(axis) {
                let coordinate = self.read::<F>(axis, position[axis]);
                (anchors[axis], remainders[axis]) =
                    (anchor_of(coordinate), remainder_of(coordinate));
            }
        }
        (anchors, self.local_at(remainders, displacement))
    }
}

/// One octave of a [`Field`].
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

impl Field {
    /// This field's part of the program-wide octave tables.
    #[inline(always)]
    pub fn octave_range(&self) -> Range<usize> {
        self.first_octave..self.first_octave + self.octaves.len()
    }

    /// Whether its lattices repeat.
    #[inline(always)]
    pub fn is_tiled(&self) -> bool {
        self.octaves[0].tile.is_some()
    }

    /// A limit on its derivatives along the first octave's lattice axes, or `None` if it is flat
    /// between its steps.
    pub(crate) fn slope(&self) -> Option<f32> {
        if self.kernel.cells.is_some_and(|cells| cells.returns() == Returns::CellValue) {
            return None;
        }
        // Only a ratio of distances has no limit of its own, and only beside two points that touch.
        let kernel = f64::from(self.kernel.facts().slope.unwrap_or(1e6));
        let (wave, damping) = match self.shape {
            Shape::Plain => (1.0, 0.0),
            Shape::Ridged => (2.0, 0.0),
            Shape::Weighted(Wave::Hybrid) => (1.0, 1.0),
            Shape::Weighted(Wave::Linear) => (1.0, self.weighted_strength),
            Shape::Weighted(Wave::Ridge | Wave::Billow) => (2.0, self.weighted_strength),
            Shape::Weighted(Wave::Triangle) => {
                (2.0 * self.ping_pong_strength, self.weighted_strength)
            }
        };
        // An octave moves its own worth, and through the weight that of all later ones.
        let growth = if self.shape == Shape::Weighted(Wave::Hybrid) { 2.0 } else { 1.0 };
        let (mut sum, mut later, mut finest) = (0.0, 0.0, 0.0f64);
        for octave in self.octaves.iter().rev() {
            sum += f64::from(octave.ratio) * (octave.amplitude + damping * later);
            (later, finest) = (octave.amplitude + growth * later, finest.max(octave.ratio.into()));
        }
        // A fine octave overflows on the way, however small its amplitude.
        Some(if finest < 1e18 { (1.01 * kernel * wave * sum) as f32 } else { f32::INFINITY })
    }

    /// Equal for fields that give the same, and for few others.
    pub(crate) fn likeness(&self) -> impl Hash + Eq + use<> {
        let (map, last) = (&self.map, &self.octaves[self.octaves.len() - 1]);
        let numbers = [
            map.bias,
            last.ratio.into(),
            last.amplitude,
            self.weighted_strength,
            self.ping_pong_strength,
        ];
        (
            last.seed,
            map.offset,
            map.local.map(|row| row.map(f32::to_bits)),
            numbers.map(f64::to_bits),
        )
    }

    /// Whether the two differ only in their place in the tables.
    pub(crate) fn gives_same_as(&self, other: &Self) -> bool {
        self.map == other.map && *self == Self { first_octave: self.first_octave, ..other.clone() }
    }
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
pub struct Placement<F: Real> {
    /// See [`Octave::ratio`].
    pub ratio: F,
    /// Set in a tile.
    pub tile: Option<[Repetition<F>; 3]>,
}

/// An octave with the bases of a sample.
pub type Placed<F> = (Placement<F>, [LatticeCoordinate<F>; 3]);

impl<F: Real> Placement<F> {
    /// The ratio along one lattice axis.
    #[inline(always)]
    pub fn ratio(&self, axis: usize) -> F {
        match &self.tile {
            Some(tile) => tile[axis].ratio,
            None => self.ratio,
        }
    }

    /// Makes a span along `axis` repeat, if the octave does.
    #[inline(always)]
    fn wrap(&self, axis: usize, span: Span<F>) -> Span<F> {
        match &self.tile {
            Some(tile) => span.wrapped(axis, tile[axis].period, tile[axis].start),
            None => span,
        }
    }

    /// The cell that holds a sample.
    #[inline(always)]
    pub fn cell<K: Kernel>(&self, at: [LatticeCoordinate<F>; 3], local: &[F; 3]) -> [Span<F>; 3] {
        let [x, y, z] = K::locate(&[
            at[0].moved(local[0], self.ratio(0)),
            at[1].moved(local[1], self.ratio(1)),
            at[2].moved(local[2], self.ratio(2)),
        ]);
        let z = if const { K::DIMENSIONS == 2 } { z } else { self.wrap(2, z) };
        [self.wrap(0, x), self.wrap(1, y), z]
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
    pub fn bases_in_lanes<F: Real>(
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
    pub fn placement<F: Real>(&self, origin: &LatticeOrigin) -> Placement<F> {
        self.placement_in_lanes(&splat(origin))
    }

    /// [`placement`](Self::placement), for an origin that only a shader knows.
    #[inline(always)]
    pub fn placement_in_lanes<F: Real>(&self, origin: &LatticeOrigin<F::Int>) -> Placement<F> {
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
        let (mut placement, bias) =
            (Placement { ratio: F::splat(self.ratio), tile: None }, self.bias);
        if let Some([x, y, z]) = &self.tile {
            placement.tile = Some([
                axis(x, origin[0], bias[0]),
                axis(y, origin[1], bias[1]),
                axis(z, origin[2], bias[2]),
            ]);
        }
        placement
    }

    /// The cell that holds a sample, from its anchors and local coordinates.
    #[inline(always)]
    pub fn cell<K: Kernel, F: Real>(
        &self,
        origin: &LatticeOrigin,
        anchors: Option<&[F::Int; 3]>,
        local: &[F; 3],
    ) -> [Span<F>; 3] {
        self.placement(origin).cell::<K>(self.bases(origin, K::DIMENSIONS, anchors), local)
    }
}
