//! A field's derivatives, one octave at a time.

use noiseloom_kernels::Kernel;
use noiseloom_kernels::dual::Dual;
use noiseloom_kernels::fractal::{Coefficients, Shape, Sum};
use noiseloom_kernels::lanes::Real;
use noiseloom_kernels::lattice::LatticeCoordinate;

use super::{CellFinder, Placed};

/// The [`parts`](Dual::parts) of a [`Sum`]'s total and weight.
pub type SlopedSum<F> = [[F; 4]; 2];

/// Before the first octave.
#[inline(always)]
pub fn start_slopes<F: Real>(start: F) -> SlopedSum<F> {
    let Sum { total, weight } = Sum::new(Dual::constant(start));
    [total.parts(), weight.parts()]
}

/// One octave's noise at a lattice position, with its derivatives along the local coordinates.
#[inline(always)]
pub fn sloped_noise<K: Kernel, F: Real>(
    kernel: K,
    finder: &CellFinder<F>,
    at: &[LatticeCoordinate<F>; 3],
    scale: F,
) -> Dual<F> {
    // A grid has the ratios in its weights. Other kernels are cheaper with them applied once, last.
    let ratios = [finder.ratio(0), finder.ratio(1), finder.ratio(2)];
    let rates = if K::IS_SEPARABLE { ratios } else { [F::splat(1.0); 3] };
    let [x, y, z] = finder.cell_at::<K>(at);
    let cell = [x.moving(0, rates[0]), y.moving(1, rates[1]), z.moving(2, rates[2])];
    let noise = kernel.sample_cell(&cell, Dual::constant(scale));
    if K::IS_SEPARABLE { noise } else { noise.stretched(ratios) }
}

/// Adds an octave's [`sloped_noise`] to a sum.
#[inline(always)]
pub fn add_sloped_noise<F: Real>(
    [total, weight]: SlopedSum<F>,
    dimensions: usize,
    shape: Shape,
    noise: Dual<F>,
    coefficients: &Coefficients<F>,
) -> SlopedSum<F> {
    let before = Sum {
        total: Dual::from_parts(total, dimensions),
        weight: Dual::from_parts(weight, dimensions),
    };
    let Sum { total, weight } = before.add(shape, noise, &coefficients.constant());
    [total.parts(), weight.parts()]
}

/// [`sloped_noise`] and [`add_sloped_noise`] in one.
#[inline(always)]
pub fn add_slopes<K: Kernel, F: Real>(
    kernel: K,
    sum: SlopedSum<F>,
    shape: Shape,
    (finder, bases): Placed<F>,
    local: [F; 3],
    coefficients: &Coefficients<F>,
) -> SlopedSum<F> {
    let noise = sloped_noise(kernel, &finder, &finder.moved(bases, &local), coefficients.scale);
    add_sloped_noise(sum, K::DIMENSIONS, shape, noise, coefficients)
}
