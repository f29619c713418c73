//! Cubic value noise: a Catmull-Rom spline through uniform random values on a square or cubic
//! lattice.

use crate::distribution::Distribution;
use crate::factored::{self, Factor, Factored};
use crate::lanes::{Int, Real};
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

/// The spline along one axis, on the line that the other axes' keys name.
#[inline(always)]
fn along<F: Real>(planes: &Factor<F>, line: F::Int) -> F {
    let mut sum = lattice_value::<F>(planes.keys[0] ^ line) * planes.weights[0];
    for index in 1..4 {
        sum = sum + lattice_value::<F>(planes.keys[index] ^ line) * planes.weights[index];
    }
    sum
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
        factored::sample::<Self, F>(cell, scale)
    }
}

impl<const D: usize> Factored for Cubic<D> {
    const LAST_AXES: [usize; 2] = [D - 1, D - 2];

    /// The four lattice planes around a sample.
    #[inline(always)]
    fn factor<F: Real>(_: usize, span: &Span<F>, _: F) -> Factor<F> {
        let (t, rest) = (span.offset, F::splat(1.0) - span.offset);
        let dip = t * rest * F::splat(-0.5);
        let (before, after) = (dip * rest, dip * t);
        // A straight line's weights, and a second difference for each end of the cell.
        let (low, high) = (rest + (after - before - before), t + (before - after - after));
        Factor {
            keys: [span.key(-1), span.keys[0], span.keys[1], span.key(2)],
            weights: [before, low, high, after],
        }
    }

    #[inline(always)]
    fn combine<F: Real>([x, y, z]: &[Factor<F>; 3], scale: F) -> F {
        #[inline(always)]
        fn plane<F: Real>(x: &Factor<F>, y: &Factor<F>, layer: F::Int) -> F {
            let mut sum = F::splat(0.0);
            for row in 0..4 {
                sum = sum + along(x, y.keys[row] ^ layer) * y.weights[row];
            }
            sum
        }
        // With no loop over the layers, a loop along z sees that its planes stay the same.
        macro_rules! layer {
            ($index:literal) => {
                plane(x, y, z.keys[$index]) * z.weights[$index]
            };
        }
        let sum = match D {
            2 => plane(x, y, F::Int::splat(0)),
            _ => F::splat(0.0) + layer!(0) + layer!(1) + layer!(2) + layer!(3),
        };
        // Lattice values reach 2^31.
        sum * (scale * F::splat(Self::NORMALISER / (1u32 << 31) as f32))
    }
}
