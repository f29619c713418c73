//! 3×3 matrices in `f64`, from exactly rounded operations only: a platform's `sin` or `powf`
//! would make values differ between machines.

use std::ops::Mul;

/// Three coordinates.
pub type Vector = [f64; 3];

/// The dot product, summed from the first coordinate on.
pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Rows of columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [Vector; 3]);

impl Matrix {
    /// It changes no vector.
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);

    /// It takes every vector to 0.
    pub const ZERO: Self = Self([[0.0; 3]; 3]);

    /// The matrix with `entry(row, column)` at each place.
    pub fn from_fn(entry: impl Fn(usize, usize) -> f64) -> Self {
        Self([0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column))))
    }

    /// The matrix that scales each axis by its entry.
    pub fn diagonal(entries: Vector) -> Self {
        Self::from_fn(|row, column| if row == column { entries[row] } else { 0.0 })
    }

    /// A turn about `axis`, which must not be 0. Quarter turns about x, y or z are exact.
    pub fn rotation(axis: Vector, degrees: f64) -> Self {
        // Dividing by the largest entry first keeps the square from underflowing.
        let largest = axis.iter().fold(0.0, |largest: f64, entry| largest.max(entry.abs()));
        let axis = axis.map(|entry| entry / largest);
        let [x, y, z] = axis.map(|entry| entry / dot(axis, axis).sqrt());
        let (sin, cos) = sin_cos(degrees);
        let cross = [[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]];
        Self::from_fn(|row, column| {
            let along = [x, y, z][row] * [x, y, z][column];
            along + (Self::IDENTITY.0[row][column] - along) * cos + cross[row][column] * sin
        })
    }

    /// The column with this index.
    pub fn column(&self, column: usize) -> Vector {
        self.0.map(|row| row[column])
    }

    /// The matrix times a vector.
    pub fn apply(&self, vector: Vector) -> Vector {
        self.0.map(|row| dot(row, vector))
    }

    /// The most that the matrix lengthens any vector.
    pub fn stretch(&self) -> f64 {
        Self::from_fn(|row, column| dot(self.column(row), self.column(column)))
            .largest_eigenvalue()
            .sqrt()
    }

    /// For a symmetric matrix, by Jacobi rotations. It is exact for a diagonal one.
    pub fn largest_eigenvalue(self) -> f64 {
        let mut a = self.0;
        // Convergence is quadratic: five sweeps reach full precision.
        for (p, q, r) in [(0, 1, 2), (0, 2, 1), (1, 2, 0)].into_iter().cycle().take(18) {
            let off = a[p][q];
            if off.abs() <= 1e-17 * (a[p][p] + a[q][q]) {
                continue;
            }
            let theta = (a[q][q] - a[p][p]) / (2.0 * off);
            let tan = theta.signum() / (theta.abs() + (theta * theta + 1.0).sqrt());
            let cos = 1.0 / (tan * tan + 1.0).sqrt();
            let (rp, rq) = (cos * (a[r][p] - tan * a[r][q]), cos * (a[r][q] + tan * a[r][p]));
            (a[p][p], a[q][q]) = (a[p][p] - tan * off, a[q][q] + tan * off);
            (a[p][q], a[q][p], a[r][p], a[p][r], a[r][q], a[q][r]) = (0.0, 0.0, rp, rp, rq, rq);
        }
        a[0][0].max(a[1][1]).max(a[2][2])
    }
}

impl Mul for Matrix {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::from_fn(|row, column| dot(self.0[row], other.column(column)))
    }
}

/// Reduces to within 45° of a quarter turn, exactly, and sums the Taylor series there.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let degrees = degrees % 360.0;
    let quarters = (degrees / 90.0).round();
    let angle = (degrees - quarters * 90.0) * (std::f64::consts::PI / 180.0);
    let series = |first: i32| {
        let term = |sum: f64, index: i32| {
            1.0 - sum * angle * angle / f64::from((first + 2 * index) * (first + 2 * index + 1))
        };
        (0..9).rev().fold(1.0, term)
    };
    let (sin, cos) = (angle * series(2), series(1));
    [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][(quarters as i32 & 3) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sine_and_cosine_match_the_platform() {
        for degrees in (-4000..4000).map(|step| f64::from(step) * 0.37) {
            let ((sin, cos), expected) = (sin_cos(degrees), degrees.to_radians().sin_cos());
            assert!(
                (sin - expected.0).abs() < 1e-14 && (cos - expected.1).abs() < 1e-14,
                "{degrees}"
            );
        }
    }

    #[test]
    fn a_quarter_turn_is_exact() {
        assert_eq!(
            Matrix::rotation([0.0, 0.0, 3.0], -270.0).apply([1.0, 2.0, 3.0]),
            [-2.0, 1.0, 3.0]
        );
    }

    #[test]
    fn stretch_is_the_largest_scale_under_any_turns() {
        for factors in [[1.0, 1.0, 1.0], [0.5, -7.0, 2.0], [3.0, 3.0, 0.0], [1e-3, 1.0, 1.0001]] {
            let matrix = Matrix::rotation([1.0, 2.0, 3.0], 40.0)
                * Matrix::diagonal(factors)
                * Matrix::rotation([3.0, -1.0, 0.5], 77.0);
            let largest = factors.map(f64::abs).into_iter().fold(0.0, f64::max);
            assert!((matrix.stretch() / largest - 1.0).abs() < 1e-14);
        }
    }
}
