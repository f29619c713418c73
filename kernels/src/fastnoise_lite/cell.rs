//! Where a coordinate lies in the lattice.

use crate::lanes::{Int, Real};

/// What a step along each axis adds to a lattice point's key.
pub const STRIDES: [i32; 3] = [501_125_321, 1_136_930_381, 1_720_413_743];

/// The nearest whole number, where ties go away from 0.
#[inline(always)]
pub fn nearest_index<F: Real>(coordinate: F) -> F::Int {
    let away = F::select(coordinate.less(F::splat(0.0)), F::splat(-0.5), F::splat(0.5));
    (coordinate + away).to_int()
}

/// One axis of the cell that holds a position.
#[derive(Clone, Copy)]
pub struct CellAxis<F: Real> {
    /// The keys of the cell's two ends.
    pub keys: [F::Int; 2],
    /// The distance from the lower end.
    pub fraction: F,
}

impl<F: Real> CellAxis<F> {
    /// A negative whole number is at the upper end of the cell below it.
    #[inline(always)]
    pub fn new(coordinate: F, axis: usize) -> Self {
        let (truncated, stride) = (coordinate.to_int(), F::Int::splat(STRIDES[axis]));
        // Comparing with 0 would tell a subnormal from 0.
        let negative = coordinate.less(F::splat(-f32::MIN_POSITIVE));
        let (whole, key) = (F::from_int(truncated), truncated * stride);
        let key = F::Int::select(negative, key - stride, key);
        let lower = F::select(negative, whole - F::splat(1.0), whole);
        Self { keys: [key, key + stride], fraction: coordinate - lower }
    }

    /// Holds the fraction to at most 1. From -2^25 to -2^24 the lower end can round down and
    /// leave a fraction of 2, with which a blend would leave every bound.
    #[inline(always)]
    pub fn confined(self) -> Self {
        let one = F::splat(1.0);
        Self { fraction: F::select(one.less(self.fraction), one, self.fraction), ..self }
    }
}
