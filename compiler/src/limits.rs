//! Limits on a stack once its nested fractals, warps and transforms are expanded.
//!
//! Together they keep a stack, with the programs for every kind of request, inside 1 GiB. A later
//! release may raise one, but never lower it.

use crate::CompileError;

/// The most uses of nodes, where each counts once for every domain that its reader is in, and the
/// most instructions that they make before those are optimised.
pub const MAX_EXPANDED_NODES: usize = 1 << 19;

/// The most instructions of an optimised program.
pub const MAX_INSTRUCTIONS: usize = 1 << 17;

/// The most distinct domains, which transforms, warps and reseeding create.
pub const MAX_DOMAINS: usize = 1 << 17;

/// The most layers of all layers nodes together.
pub const MAX_LAYERS: usize = 1 << 14;

/// The most points of all curves together.
pub const MAX_CURVE_POINTS: usize = 1 << 16;

/// The most sources, such as Olsen noise.
pub const MAX_SOURCES: usize = 1 << 10;

/// The most octaves of all noise together. Shaders have a lower limit of their own.
pub const MAX_TOTAL_OCTAVES: usize = 1 << 14;

/// Refuses a `count` of `what` that is past its `limit`.
pub fn check(what: &'static str, count: usize, limit: usize) -> Result<(), CompileError> {
    if count > limit { Err(CompileError::TooLarge { what, limit }) } else { Ok(()) }
}

/// The most uniform nodes that lie inside one another.
pub const MAX_NESTED_UNIFORMS: usize = 8;

/// The most steps of the sources of all uniform nodes together, where an octave counts as 8. Each is
/// sampled many times while the stack compiles.
pub const MAX_MEASURED_STEPS: usize = 1 << 13;
