//! Cubic value noise: a Catmull-Rom spline through uniform random values on a square or cubic
//! lattice.

use crate::distribution::Distribution;
use crate::lanes::Real;
use crate::lattice::Span;
use crate::value::lattice_value;
use crate::{Facts, Kernel};

#[derive(Clone, Copy)]
pub struct Cubic<const D: usize>;

impl<const D: usize> Cubic<D> {
    /// The magnitudes of an axis's weights add up to `1 + t (1 - t)`, which is at most 5/4. The
    /// margin keeps rounding errors inside the range.
    pub const NORMALISER: f32 = 0.9999 * if D == 2 { 0.64 } else { 0.512 };
}

/// The four lattice planes around a sample, along one axis.
struct Planes<F: Real> {
    keys: [F::Int; 4],
    weights: [F; 4],
}

impl<F: Real> Planes<F> {
    #[inline(always)]
    fn new(span: &Span<F>) -> Self {
        let (t, rest) = (span.offset, F::splat(1.0) - span.offset);
        let dip = t * rest * F::splat(-0.5);
        let (before, after) = (dip * rest, dip * t);
        // A straight line's weights, and a second difference for each end of the cell.
        let (low, high) = (rest + (after - before - before), t + (before - after - after));
        Self {
            keys: [span.key(-1), span.keys[0], span.keys[1], span.key(2)],
            weights: [before, low, high, after],
        }
    }

    /// The spline along this axis, on the line that the other axes' keys name.
    #[inline(always)]
    fn along(&self, line: F::Int) -> F {
        let mut sum = lattice_value::<F>(self.keys[0] ^ line) * self.weights[0];
        for index in 1..4 {
            sum = sum + lattice_value::<F>(self.keys[index] ^ line) * self.weights[index];
        }
        sum
    }
}

impl<const D: usize> Kernel for Cubic<D> {
    const DIMENSIONS: usize = D;

    fn facts(self) -> Facts {
        let histogram = match D {
            2 => [1420, 1393, 1337, 1251, 1140, 1002, 851, 682, 496, 301, 109, 17, 1, 0, 0, 0],
            _ => [2069, 1958, 1743, 1463, 1141, 809, 501, 243, 66, 6, 0, 0, 0, 0, 0, 0],
        };
        Facts { skew: 0.0, slope: Some(2.5), distribution: Distribution::Symmetric(histogram) }
    }

    #[inline(always)]
    fn sample_cell<F: Real>(self, cell: &[Span<F>; 3], scale: F) -> F {
        let (x, y, z) = (Planes::new(&cell[0]), Planes::new(&cell[1]), Planes::new(&cell[2]));
        let mut sum = F::splat(0.0);
        for layer in 0..if D == 2 { 1 } else { 4 } {
            let mut plane = F::splat(0.0);
            for row in 0..4 {
                let line = if D == 2 { y.keys[row] } else { y.keys[row] ^ z.keys[layer] };
                plane = plane + x.along(line) * y.weights[row];
            }
            sum = if D == 2 { plane } else { sum + plane * z.weights[layer] };
        }
        // Lattice values reach 2^31.
        sum * (scale * F::splat(Self::NORMALISER / (1u32 << 31) as f32))
    }
}
