//! OpenSimplex2: a sum of bumps `(1/2 - r²)⁴ (g · r)` on a triangular or body-centred cubic lattice.
//!
//! Both lattices are skewed square or cubic ones. In 3D, the skew along the main diagonal gives
//! the body-centred lattice already in its half-turned orientation. A bump of radius² 1/2 ends at
//! the far side of every simplex that it belongs to, so the corners of one simplex are the whole
//! sum, and the noise is continuous.
//!
//! Offsets are never unskewed. The gradient tables take skewed ones, and each corner's falloff
//! follows from the first corner's in a few additions. On a tie between axes the middle corners
//! are ambiguous, but their bumps are 0 there.

use crate::distribution::Distribution;
use crate::lanes::{Int, Real, SignedTable};
use crate::lattice::{DIRECTIONS_2D, DIRECTIONS_3D, Span, gradient_table, hash};
use crate::{Facts, Kernel};

/// One axis of a corner: its share of the hash, and the sample's offset from it.
#[derive(Clone, Copy)]
pub struct Side<F: Real> {
    pub key: F::Int,
    pub offset: F,
}

impl<F: Real> Side<F> {
    #[inline(always)]
    pub fn low(span: &Span<F>) -> Self {
        Self { key: span.keys[0], offset: span.offset }
    }

    #[inline(always)]
    pub fn high(span: &Span<F>) -> Self {
        Self { key: span.keys[1], offset: span.offset - F::splat(1.0) }
    }

    #[inline(always)]
    pub fn high_if(mask: F::Mask, span: &Span<F>) -> Self {
        Self::select(mask, Self::high(span), Self::low(span))
    }

    /// The plane `steps` above the cell's low side, along lattice axis `axis`.
    #[inline(always)]
    pub fn at(span: &Span<F>, steps: i32) -> Self {
        Self { key: span.key(steps), offset: span.offset - F::splat(steps as f32) }
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, then: Self, otherwise: Self) -> Self {
        Self {
            key: F::Int::select(mask, then.key, otherwise.key),
            offset: F::select(mask, then.offset, otherwise.offset),
        }
    }
}

/// The hash of a corner.
#[inline(always)]
fn hash_of<F: Real, const D: usize>(corner: &[Side<F>; D]) -> F::Int {
    let mut keys = corner[0].key;
    for side in &corner[1..] {
        keys = keys ^ side.key;
    }
    hash(keys)
}

#[inline(always)]
pub fn bump<F: Real, const D: usize>(
    gradients: &'static [SignedTable; D],
    falloff: F,
    corner: [Side<F>; D],
) -> F {
    hashed_bump(gradients, falloff, corner, hash_of(&corner))
}

#[inline(always)]
fn hashed_bump<F: Real, const D: usize>(
    gradients: &'static [SignedTable; D],
    falloff: F,
    corner: [Side<F>; D],
    hash: F::Int,
) -> F {
    let mut offsets = [falloff; D];
    for axis in 0..D {
        offsets[axis] = corner[axis].offset;
    }
    let falloff = falloff.max(F::splat(0.0));
    let squared = falloff * falloff;
    squared * squared * F::dot_picks(gradients, hash, offsets)
}

#[derive(Clone, Copy)]
pub struct Simplex2;

/// (√3 - 1) / 2.
pub const SKEW_2D: f64 = 0.366_025_403_784_438_6;
/// (3 - √3) / 6.
const UNSKEW_2D: f32 = 0.211_324_87;
pub static GRADIENTS_2D: [SignedTable; 2] =
    [gradient_table(&DIRECTIONS_2D, 0, UNSKEW_2D), gradient_table(&DIRECTIONS_2D, 1, UNSKEW_2D)];

impl Simplex2 {
    /// Brings the sum of bumps into [-1, 1].
    pub const NORMALISER: f32 = 99.2;

    /// The first, the last and the middle corner of the sample's triangle.
    #[inline(always)]
    fn corners<F: Real>([x, y, _]: &[Span<F>; 3]) -> [[Side<F>; 2]; 3] {
        let x_leads = y.offset.less(x.offset);
        [
            [Side::low(x), Side::low(y)],
            [Side::high(x), Side::high(y)],
            [Side::high_if(x_leads, x), Side::select(x_leads, Side::low(y), Side::high(y))],
        ]
    }
}

impl Kernel for Simplex2 {
    const DIMENSIONS: usize = 2;
    const IS_SMALL: bool = true;

    fn facts(self) -> Facts {
        Facts {
            skew: SKEW_2D,
            slope: Some(7.5),
            distribution: Distribution::Symmetric([
                666, 667, 665, 664, 671, 674, 671, 674, 674, 676, 680, 676, 683, 676, 477, 106,
            ]),
        }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, cell: &[Span<F>; 3], scale: F) -> F {
        self.sample_hashed(cell, Self::hashes(cell), scale)
    }

    #[inline(always)]
    fn hashes<F: Real>(cell: &[Span<F>; 3]) -> [F::Int; 4] {
        let [first, last, middle] = &Self::corners(cell);
        [hash_of(first), hash_of(last), hash_of(middle), F::Int::splat(0)]
    }

    #[inline(always)]
    fn sample_hashed<F: Real>(
        self,
        cell @ [x, y, _]: &[Span<F>; 3],
        hashes: [F::Int; 4],
        scale: F,
    ) -> F {
        let (a, b) = (x.offset, y.offset);

        // r² = 2/3 (a² - ab + b²), so these falloffs are 3/2 of the true ones.
        let apart = a - b;
        let first = F::splat(0.75) - a * b - apart * apart;
        let shared = first + (a.max(b) - F::splat(1.0));
        let (middle, last) = (shared + apart.abs(), shared + a.min(b));

        let corners = Self::corners(cell);
        let sum = hashed_bump(&GRADIENTS_2D, first, corners[0], hashes[0])
            + hashed_bump(&GRADIENTS_2D, last, corners[1], hashes[1])
            + hashed_bump(&GRADIENTS_2D, middle, corners[2], hashes[2]);
        sum * (scale * F::splat(Self::NORMALISER * (16.0 / 81.0)))
    }
}

#[derive(Clone, Copy)]
pub struct Simplex3;

const UNSKEW_3D: f32 = 1.0 / 6.0;
static GRADIENTS_3D: [SignedTable; 3] = [
    gradient_table(&DIRECTIONS_3D, 0, UNSKEW_3D),
    gradient_table(&DIRECTIONS_3D, 1, UNSKEW_3D),
    gradient_table(&DIRECTIONS_3D, 2, UNSKEW_3D),
];

impl Simplex3 {
    /// Brings the sum of bumps into [-1, 1].
    pub const NORMALISER: f32 = 107.8;

    /// The largest and the smallest offset.
    #[inline(always)]
    fn extremes<F: Real>([x, y, z]: &[Span<F>; 3]) -> (F, F) {
        (x.offset.max(y.offset).max(z.offset), x.offset.min(y.offset).min(z.offset))
    }

    /// The first, the last, the second and the third corner of the sample's tetrahedron.
    #[inline(always)]
    fn corners<F: Real>(cell @ [x, y, z]: &[Span<F>; 3]) -> [[Side<F>; 3]; 4] {
        let ((most, least), (a, b, c)) = (Self::extremes(cell), (x.offset, y.offset, z.offset));
        [
            [Side::low(x), Side::low(y), Side::low(z)],
            [Side::high(x), Side::high(y), Side::high(z)],
            [
                Side::high_if(a.equal(most), x),
                Side::high_if(b.equal(most), y),
                Side::high_if(c.equal(most), z),
            ],
            [
                Side::high_if(least.less(a), x),
                Side::high_if(least.less(b), y),
                Side::high_if(least.less(c), z),
            ],
        ]
    }
}

impl Kernel for Simplex3 {
    const DIMENSIONS: usize = 3;
    const IS_SMALL: bool = true;

    fn facts(self) -> Facts {
        Facts {
            skew: 1.0 / 3.0,
            slope: Some(8.05),
            distribution: Distribution::Symmetric([
                1317, 1270, 1190, 1081, 930, 798, 683, 580, 492, 420, 352, 291, 236, 182, 125, 54,
            ]),
        }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, cell: &[Span<F>; 3], scale: F) -> F {
        self.sample_hashed(cell, Self::hashes(cell), scale)
    }

    #[inline(always)]
    fn hashes<F: Real>(cell: &[Span<F>; 3]) -> [F::Int; 4] {
        let [first, last, second, third] = &Self::corners(cell);
        [hash_of(first), hash_of(last), hash_of(second), hash_of(third)]
    }

    #[inline(always)]
    fn sample_hashed<F: Real>(
        self,
        cell @ [x, y, z]: &[Span<F>; 3],
        hashes: [F::Int; 4],
        scale: F,
    ) -> F {
        let (a, b, c) = (x.offset, y.offset, z.offset);
        let (most, least) = Self::extremes(cell);

        // r² = a² + b² + c² - (a + b + c)² / 4.
        let sum = a + b + c;
        let half = sum * F::splat(0.5);
        let first = (F::splat(0.5) + half * half) - (a * a + b * b + c * c);
        let odd = first - F::splat(0.75);
        let second = most.add_exact_product(F::splat(2.0), odd - half);
        let third = least.add_exact_product(F::splat(-2.0), first + (sum - F::splat(1.0)));
        let last = odd + half;

        let corners = Self::corners(cell);
        let ends = hashed_bump(&GRADIENTS_3D, first, corners[0], hashes[0])
            + hashed_bump(&GRADIENTS_3D, last, corners[1], hashes[1]);
        let middles = hashed_bump(&GRADIENTS_3D, second, corners[2], hashes[2])
            + hashed_bump(&GRADIENTS_3D, third, corners[3], hashes[3]);
        (ends + middles) * (scale * F::splat(Self::NORMALISER))
    }
}
