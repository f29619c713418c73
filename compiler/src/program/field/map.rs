//! From a position to the first octave's lattice.

use noiseloom_kernels::lanes::{Int, Real};
use noiseloom_kernels::position::{Fixed, anchor_of, local_coordinate, remainder_of};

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

    /// Whether any displacement has an effect.
    #[inline(always)]
    pub fn is_displaced(&self) -> bool {
        self.reads(3) || self.reads(4) || self.reads(5)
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
        let (anchors, remainders) = self.split(position);
        (anchors, self.local_at(remainders, displacement))
    }

    /// The anchors and the remainders of a position. Both are 0 along an axis that it does not read.
    #[inline(always)]
    pub fn split<F: Real>(&self, position: [Fixed<F::Int>; 3]) -> ([F::Int; 3], [F; 3]) {
        let (mut anchors, mut remainders) = ([F::Int::splat(0); 3], [F::splat(0.0); 3]);
        for axis in 0..3 {
            if self.reads(axis) {
                let coordinate = self.read::<F>(axis, position[axis]);
                (anchors[axis], remainders[axis]) =
                    (anchor_of(coordinate), remainder_of(coordinate));
            }
        }
        (anchors, remainders)
    }
}
