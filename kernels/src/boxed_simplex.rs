//! OpenSimplex2 for tiles: the same bumps on the same lattices, turned to lie along the axes.
//!
//! A skewed lattice cannot repeat along the world's axes. But the triangular lattice is also the
//! corners and the centres of rectangles, and the body-centred one those of cubes. Boxes repeat as
//! the cells of any other basis do.

use crate::lanes::{Int, Real, SignedTable};
use crate::lattice::{DIRECTIONS_2D, DIRECTIONS_3D, Span, gradient_table};
use crate::simplex::{Side, Simplex2, Simplex3, bump};
use crate::{Facts, Kernel};

/// The true lengths of a rectangle's sides: √(2/3) and √2.
pub const RECTANGLE: [f32; 2] = [0.816_496_6, std::f32::consts::SQRT_2];

/// Random bits that tell a box's centre from its low corner.
const CENTRE_KEY: i32 = 0x3d4e_c729;

static GRADIENTS_2D: [SignedTable; 2] =
    [gradient_table(&DIRECTIONS_2D, 0, 0.0), gradient_table(&DIRECTIONS_2D, 1, 0.0)];
static GRADIENTS_3D: [SignedTable; 3] = [
    gradient_table(&DIRECTIONS_3D, 0, 0.0),
    gradient_table(&DIRECTIONS_3D, 1, 0.0),
    gradient_table(&DIRECTIONS_3D, 2, 0.0),
];

/// Along one axis, the nearest plane of corners and the one on the sample's other side.
#[inline(always)]
fn corners<F: Real>(span: &Span<F>) -> [Side<F>; 2] {
    let (is_low, low, high) = (span.offset.less(F::splat(0.5)), Side::low(span), Side::high(span));
    [Side::select(is_low, low, high), Side::select(is_low, high, low)]
}

/// The same for the planes of centres. `salt` goes into their keys.
#[inline(always)]
fn centres<F: Real>(span: &Span<F>, salt: i32) -> [Side<F>; 2] {
    let moved = Span { offset: span.offset - F::splat(0.5), ..*span };
    let is_low = span.offset.less(F::splat(0.5));
    let (own, other) =
        (Side::low(&moved), Side::select(is_low, Side::at(&moved, -1), Side::high(&moved)));
    let salt = F::Int::splat(salt);
    [Side { key: own.key ^ salt, ..own }, Side { key: other.key ^ salt, ..other }]
}

#[derive(Clone, Copy)]
pub struct BoxedSimplex2;

impl BoxedSimplex2 {
    /// Brings the sum of bumps into [-1, 1].
    pub const NORMALISER: f32 = 99.2;

    /// A bump ends halfway to the next row, so only two points of one row count.
    #[inline(always)]
    fn row<F: Real>(columns: [Side<F>; 2], row: Side<F>) -> F {
        let y = Side { offset: row.offset * F::splat(RECTANGLE[1]), ..row };
        let (left, mut sum) = (F::splat(0.5) - y.offset * y.offset, F::splat(0.0));
        for column in columns {
            let x = Side { offset: column.offset * F::splat(RECTANGLE[0]), ..column };
            sum = sum + bump(&GRADIENTS_2D, left - x.offset * x.offset, [x, y]);
        }
        sum
    }
}

impl Kernel for BoxedSimplex2 {
    const DIMENSIONS: usize = 2;

    fn facts(self) -> Facts {
        let plain = Simplex2.facts();
        Facts { skew: 0.0, slope: plain.slope.map(|slope| slope * RECTANGLE[1]), ..plain }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, [x, y, _]: &[Span<F>; 3], scale: F) -> F {
        let sum = Self::row(corners(x), corners(y)[0])
            + Self::row(centres(x, CENTRE_KEY), centres(y, 0)[0]);
        sum * (scale * F::splat(Self::NORMALISER))
    }
}

#[derive(Clone, Copy)]
pub struct BoxedSimplex3;

impl BoxedSimplex3 {
    /// Brings the sum of bumps into [-1, 1].
    pub const NORMALISER: f32 = 108.3;

    /// The bumps of the nearest point of a cubic lattice, and of its neighbour along the axis of the
    /// largest offset. Where two axes tie, the neighbour's bump is 0.
    #[inline(always)]
    fn pair<F: Real>(sides: [[Side<F>; 2]; 3]) -> F {
        let nearest = [sides[0][0], sides[1][0], sides[2][0]];
        let (a, b, c) = (nearest[0].offset, nearest[1].offset, nearest[2].offset);
        let most = a.abs().max(b.abs()).max(c.abs());
        let mut next = nearest;
        for axis in 0..3 {
            let [near, far] = sides[axis];
            next[axis] = Side::select(near.offset.abs().equal(most), far, near);
        }
        let falloff = F::splat(0.5) - (a * a + b * b + c * c);
        bump(&GRADIENTS_3D, falloff, nearest)
            + bump(&GRADIENTS_3D, falloff + (most + most - F::splat(1.0)), next)
    }
}

impl Kernel for BoxedSimplex3 {
    const DIMENSIONS: usize = 3;

    fn facts(self) -> Facts {
        Facts { skew: 0.0, slope: Some(8.1), ..Simplex3.facts() }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, [x, y, z]: &[Span<F>; 3], scale: F) -> F {
        let sum = Self::pair([corners(x), corners(y), corners(z)])
            + Self::pair([centres(x, CENTRE_KEY), centres(y, 0), centres(z, 0)]);
        sum * (scale * F::splat(Self::NORMALISER))
    }
}
