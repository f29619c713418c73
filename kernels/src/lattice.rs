//! Lattice cells, their hashes and the gradient sets.
//!
//! A lattice point's hash is the exclusive or of one product per axis, times a constant; only its
//! top bits are used. There is no seed in it: a seed picks where on the 2^32-cell torus an octave
//! starts, which costs nothing per sample. The constants are odd random numbers, chosen because
//! the spectrum and autocorrelation of their hashes match those of true random numbers. The price of
//! one multiplication is that cells a multiple of 2^24 apart differ only in their keys' top bits,
//! so their hashes are somewhat alike.

use super::tile::Period;
use crate::dual::Dual;
use crate::lanes::{Int, Real, SignedTable, grouped};

const AXIS_FACTORS: [i32; 3] = [0x715a_169b, 0x4755_8997, 0x5fbe_3ecd];
const MIXER: i32 = 0x16a3_c74b;

/// A position along one lattice axis: `cell + offset`, where the offset may span many cells.
#[derive(Clone, Copy)]
pub struct LatticeCoordinate<F: Real> {
    /// Whole cells.
    pub cell: F::Int,
    /// The rest.
    pub offset: F,
}

impl<F: Real> LatticeCoordinate<F> {
    /// The coordinate 0.
    #[inline(always)]
    pub fn origin() -> Self {
        Self { cell: F::Int::splat(0), offset: F::splat(0.0) }
    }

    /// The same position in every lane.
    #[inline(always)]
    pub fn splat_all(position: &[LatticeCoordinate<f32>; 3]) -> [Self; 3] {
        let mut lanes = [Self::origin(); 3];
        for axis in 0..3 {
            lanes[axis] = Self {
                cell: F::Int::splat(position[axis].cell.0),
                offset: F::splat(position[axis].offset),
            };
        }
        lanes
    }

    /// Moves by a local coordinate, in an octave with `ratio` times the first one's frequency.
    #[inline(always)]
    pub fn moved(self, local: F, ratio: F) -> Self {
        Self { cell: self.cell, offset: self.offset + local * ratio }
    }

    /// The cell that holds the coordinate, which lies along lattice axis `axis`.
    #[inline(always)]
    pub fn locate(self, axis: usize) -> Span<F> {
        let (cells, floor) = self.offset.floor_to_int();
        let factor = F::Int::splat(AXIS_FACTORS[axis]);
        let cell = self.cell + cells;
        let low = cell * factor;
        let (high, twice) = (low + factor, factor + factor);
        let around =
            [low - factor - twice, low - twice, low - factor, low, high, low + twice, high + twice];
        Span { keys: [low, high], offset: self.offset - floor, cell, around }
    }
}

/// One cell along one axis.
#[derive(Clone, Copy)]
pub struct Span<F: Real> {
    /// This axis's share of the hash at the cell's low and high side.
    pub keys: [F::Int; 2],
    /// The distance from the low side, from 0 to 1.
    pub offset: F,
    /// The index of the low side.
    pub cell: F::Int,
    /// The keys of the planes up to [`MAX_STEPS`] from the low side. Those that a kernel does not
    /// read cost nothing.
    pub(super) around: [F::Int; 2 * MAX_STEPS + 1],
}

/// How far from a sample's cell a kernel may look.
const MAX_STEPS: usize = 3;

impl<F: Real> Span<F> {
    /// The same cell of a lattice that repeats the period from cell `start` on.
    #[inline(always)]
    pub fn wrapped(self, axis: usize, period: Period<F::Int>, start: F::Int) -> Self {
        let cell = self.cell;
        let around = grouped!(F, {
            let (own, factor) = (period.wrap(cell - start), F::Int::splat(AXIS_FACTORS[axis]));
            let (below, above) = (period.previous(own), period.next(own));
            let (lower, higher) = (period.previous(below), period.next(above));
            let mut around =
                [period.previous(lower), lower, below, own, above, higher, period.next(higher)];
            for key in &mut around {
                *key = (start + *key) * factor;
            }
            around
        });
        Self { keys: [around[MAX_STEPS], around[MAX_STEPS + 1]], around, ..self }
    }

    /// The same cell, for a sample that moves along `axis` at this rate.
    #[inline(always)]
    pub fn moving(self, axis: usize, rate: F) -> Span<Dual<F>> {
        let offset = Dual::moving(self.offset, axis, rate);
        Span { keys: self.keys, offset, cell: self.cell, around: self.around }
    }

    /// The key of the lattice plane `steps` above the cell's low side.
    #[inline(always)]
    pub fn key(&self, steps: i32) -> F::Int {
        self.around[(MAX_STEPS as i32 + steps) as usize]
    }
}

/// The hash of a lattice point, from the exclusive or of its keys.
#[inline(always)]
pub fn hash<I: Int>(keys: I) -> I {
    keys * I::splat(MIXER)
}

/// With their opposites, 16 unit vectors evenly spaced, half a step off the axes.
pub const DIRECTIONS_2D: [[f32; 2]; 8] = {
    // The cosines of 1, 3, 5 and 7 sixteenths of a half turn.
    let [a, b, c, d] = [0.980_785_25, 0.831_469_6, 0.555_570_24, 0.195_090_32];
    [[a, d], [b, c], [c, b], [d, a], [-d, a], [-c, b], [-b, c], [-a, d]]
};

/// With their opposites, 16 unit vectors at least 43° apart and 25° off every axis. Their second
/// moments are the same in every direction and their fourth nearly so.
pub const DIRECTIONS_3D: [[f32; 3]; 8] = [
    [0.842_191_8, 0.481_137_1, 0.243_351_8],
    [-0.853_739_1, 0.361_150_2, -0.375_100_1],
    [0.263_623_6, -0.887_775_7, -0.377_302_3],
    [0.392_746_7, 0.899_906_9, -0.189_519_7],
    [-0.257_346_7, -0.402_134_7, -0.878_669_7],
    [-0.256_982_7, 0.673_606, -0.692_975_3],
    [0.396_224_5, 0.167_196_2, -0.902_802_1],
    [-0.845_872_7, 0.251_702_9, 0.470_260_6],
];

/// Component `axis` of each direction, for offsets that are measured along the lattice's axes.
/// A lattice offset `f` is the true offset `f - unskew * (sum of f's coordinates)`.
pub const fn gradient_table<const D: usize>(
    directions: &[[f32; D]; 8],
    axis: usize,
    unskew: f32,
) -> SignedTable {
    let mut half = [0.0; 8];
    let mut index = 0;
    while index < 8 {
        let direction = &directions[index];
        let sum = direction[0] + direction[1] + if D == 3 { direction[D - 1] } else { 0.0 };
        half[index] = direction[axis] - unskew * sum;
        index += 1;
    }
    SignedTable::new(half)
}
