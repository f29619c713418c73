//! The lane types, and the choice between them at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_rows;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod macros;
mod pair;
#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable;
mod simd;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod supported;
#[cfg(test)]
mod tests;

pub(crate) use macros::{as_function, vectorize};
pub use pair::{Pair, Turn};
pub use simd::{InstructionSet, MAX_LANES, Simd, fixed_lanes, floats, floats_mut, reserve};
pub use supported::{Supported, WithLanes};
