//! Traces the result of an interpolation whose corners an earlier pass has computed.
//!
//! The host has `glsl/coarse.glsl`.

use noiseloom_compiler::schedule::Coarse;
use noiseloom_kernels::functions::fade;
use noiseloom_kernels::lanes::Real;

use crate::ir::{Float, Host, Integer, Quad};

/// Its value at the current sample.
pub fn blended(coarse: &Coarse) -> Float {
    let buffer = Integer::index(coarse.buffer);
    let (mut corners, mut fractions) = (vec![Integer::index(0)], Vec::new());
    for (axis, _) in &coarse.axes {
        let line: Quad = Host::Function("nl_line").read(&[buffer, Integer::index(axis.world)]);
        let [low, high, fraction, _] = line.components();
        let with_side = |side| corners.iter().map(move |&corner| corner + side);
        corners = [low, high].into_iter().flat_map(with_side).collect();
        fractions.push(Float::from_bits(fraction));
    }
    let load = |corner| Host::Function("nl_corner").read(&[buffer, corner]);
    let mut values: Vec<Float> = corners.into_iter().map(load).collect();
    for fraction in fractions {
        values = values.chunks(2).map(|pair| fade(fraction, pair[0], pair[1])).collect();
    }
    values[0]
}
