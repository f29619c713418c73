//! OpenSimplex2S: the lattices of OpenSimplex2, with bumps `(R² - r²)⁴ (g · r)` that reach as far as
//! the nearest lattice points. At most 4 of them overlap in 2D, and 8 in 3D.
//!
//! On a tie between two points, both their bumps are 0.

use crate::distribution::Distribution;
use crate::lanes::{Int, Real, SignedTable};
use crate::lattice::{DIRECTIONS_3D, Span, gradient_table};
use crate::simplex::{GRADIENTS_2D, SKEW_2D, Side, bump};
use crate::{Facts, Kernel};

#[derive(Clone, Copy)]
pub struct SmoothSimplex2;

impl SmoothSimplex2 {
    /// Brings the sum of bumps into [-1, 1].
    pub const NORMALISER: f32 = 18.22;
}

/// R² = 2/3 and r² = 2/3 (a² - ab + b²), so this falloff is 3/2 of the true one.
#[inline(always)]
fn bump_2d<F: Real>(x: Side<F>, y: Side<F>) -> F {
    let apart = x.offset - y.offset;
    bump(&GRADIENTS_2D, F::splat(1.0) - x.offset * y.offset - apart * apart, [x, y])
}

impl Kernel for SmoothSimplex2 {
    const DIMENSIONS: usize = 2;

    fn facts(self) -> Facts {
        let histogram =
            [918, 916, 917, 923, 927, 928, 925, 917, 752, 582, 457, 346, 248, 160, 73, 11];
        Facts { skew: SKEW_2D, slope: Some(4.9), distribution: Distribution::Symmetric(histogram) }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, [x, y, _]: &[Span<F>; 3], scale: F) -> F {
        // Besides the cell's diagonal, one point counts along each axis from its nearer end.
        // The bumps before and past that end only touch.
        let (a, b, one) = (x.offset, y.offset, F::splat(1.0));
        let upper = one.less(a + b);
        let (x_lean, y_lean) = (a + a - b, b + b - a);
        let zero = F::splat(0.0);
        let past_x = upper & one.less(x_lean) | !upper & x_lean.less(zero);
        let past_y = upper & one.less(y_lean) | !upper & y_lean.less(zero);
        let (x_near, y_near) = (Side::high_if(upper, x), Side::high_if(upper, y));
        let (x_far, y_far) = (Side::high_if(!upper, x), Side::high_if(!upper, y));
        let x_past = Side::select(upper, Side::at(x, 2), Side::at(x, -1));
        let y_past = Side::select(upper, Side::at(y, 2), Side::at(y, -1));

        let ends = bump_2d(Side::low(x), Side::low(y)) + bump_2d(Side::high(x), Side::high(y));
        let sides = bump_2d(Side::select(past_x, x_past, x_far), y_near)
            + bump_2d(x_near, Side::select(past_y, y_past, y_far));
        (ends + sides) * (scale * F::splat(Self::NORMALISER * (16.0 / 81.0)))
    }
}

/// The body-centred lattice as the corners and the centres of cubic cells. Its skew is a
/// reflection across the main diagonal, which keeps lengths and tilts the cubes off every axis.
#[derive(Clone, Copy)]
pub struct SmoothSimplex3;

const UNSKEW_3D: f32 = 2.0 / 3.0;
static GRADIENTS_3D: [SignedTable; 3] = [
    gradient_table(&DIRECTIONS_3D, 0, UNSKEW_3D),
    gradient_table(&DIRECTIONS_3D, 1, UNSKEW_3D),
    gradient_table(&DIRECTIONS_3D, 2, UNSKEW_3D),
];

/// Random bits that tell a cell's centre from its low corner.
const CENTRE_KEY: i32 = 0x6b2f_d1a5;

impl SmoothSimplex3 {
    /// Brings the sum of bumps into [-1, 1].
    pub const NORMALISER: f32 = 11.77;
}

/// The bumps of a cube's corners, given each axis's low and high side.
///
/// R² = 3/4, so the bumps of opposite corners just touch, and only the nearer one counts. With `t`
/// from the cube's centre and `d` its diagonal, that one's falloff is `|t · d| - t²`.
#[inline(always)]
fn cube<F: Real>([x, y, z]: &[[Side<F>; 2]; 3]) -> F {
    let half = F::splat(0.5);
    let (a, b, c) = (x[0].offset - half, y[0].offset - half, z[0].offset - half);
    let (squared, mut sum) = (a * a + b * b + c * c, F::splat(0.0));
    for diagonal in 0..4 {
        let (i, j) = (diagonal & 1, diagonal >> 1);
        let along = [-a, a][i] + [-b, b][j] + c;
        let ahead = F::splat(0.0).less(along);
        let corner = [
            Side::select(ahead, x[i], x[1 - i]),
            Side::select(ahead, y[j], y[1 - j]),
            Side::select(ahead, z[1], z[0]),
        ];
        sum = sum + bump(&GRADIENTS_3D, along.abs() - squared, corner);
    }
    sum
}

/// The centres of the cells on either side of the sample.
#[inline(always)]
fn centres<F: Real>(span: &Span<F>) -> [Side<F>; 2] {
    let moved = Span { offset: span.offset - F::splat(0.5), ..*span };
    let (below, own) = (moved.offset.less(F::splat(0.0)), Side::low(&moved));
    [Side::select(below, Side::at(&moved, -1), own), Side::select(below, own, Side::high(&moved))]
}

impl Kernel for SmoothSimplex3 {
    const DIMENSIONS: usize = 3;

    fn facts(self) -> Facts {
        let histogram =
            [1172, 1158, 1140, 1096, 1038, 966, 872, 775, 659, 495, 318, 178, 88, 34, 10, 1];
        Facts {
            skew: -2.0 / 3.0,
            slope: Some(5.9),
            distribution: Distribution::Symmetric(histogram),
        }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, [x, y, z]: &[Span<F>; 3], scale: F) -> F {
        let corners = [
            [Side::low(x), Side::high(x)],
            [Side::low(y), Side::high(y)],
            [Side::low(z), Side::high(z)],
        ];
        let mut centres = [centres(x), centres(y), centres(z)];
        for side in &mut centres[0] {
            side.key = side.key ^ F::Int::splat(CENTRE_KEY);
        }
        (cube(&corners) + cube(&centres)) * (scale * F::splat(Self::NORMALISER))
    }
}
