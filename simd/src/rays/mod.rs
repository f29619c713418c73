//! Rays on the CPU.
//!
//! A ray is a row of samples, and it ends between the first two of different sign. Bounds only pass
//! over samples that cannot be those, so they change no result. Rays advance together, which keeps
//! the lanes full.

mod cast;
mod march;

pub use march::{Crossing, Path};
