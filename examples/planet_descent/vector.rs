//! Just enough of 3D vectors. They are `f64`, as an `f32` has gaps of half a metre on the planet.

use std::array::from_fn;

pub type Vector = [f64; 3];

pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

pub fn unit(vector: Vector) -> Vector {
    let length = length(vector);
    vector.map(|part| part / length)
}

/// `from`, moved by `times` the direction.
pub fn along(from: Vector, direction: Vector, times: f64) -> Vector {
    from_fn(|axis| from[axis] + direction[axis] * times)
}

pub fn mix(from: Vector, to: Vector, share: f64) -> Vector {
    along(from, along(to, from, -1.0), share)
}
