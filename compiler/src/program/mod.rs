//! The program: a stack as a flat list of instructions.
//!
//! Each instruction defines one [`Value`], an `f32` at every position, from earlier ones. There is
//! no control flow and no current domain: an instruction that needs the position says how it
//! reads it.

mod code;
mod corrections;
mod detail;
mod few;
pub mod field;
mod instruction;
mod interpolation;
mod leeway;
pub mod query;
pub mod source;

use noiseloom_graph::Axes;
use noiseloom_kernels::interval::Interval;

pub use code::{Code, FadingPart, Loop, Sampling};
pub use corrections::Corrections;
pub use detail::Detail;
pub use few::Few;
pub use instruction::{BiomeQuery, Inputs, Instruction, Leeway, Value};
pub use interpolation::{InterpolatedAxis, Interpolation};
pub(crate) use leeway::{CELL_LIMIT, LEAST_RATIO, WORLD_WIDTH};

/// Optimised code, with what is known about each value.
#[derive(Clone, Debug)]
pub struct Program {
    /// The instructions and their tables.
    pub code: Code,
    /// The axes of a request: all three, or those of a plane.
    pub space: Axes,
    /// Whether it only matters where the output is above 0.
    pub needs_only_sign: bool,
    /// Whether its schedules skip what cannot affect the outputs.
    pub skips: bool,
    /// The axes that each value varies along.
    pub axes: Vec<Axes>,
    /// Bounds on each value, for every position, seed, parameter value and level of detail.
    pub bounds: Vec<Interval<f32>>,
    /// The range of each parameter.
    pub param_ranges: Vec<Interval<f32>>,
    /// Samples per wavelength at which an octave is gone.
    pub nyquist: f64,
    /// The level of detail at spacing 0.
    pub full_detail: Detail,
    /// A request whose coordinates are all smaller than this needs no further range check.
    pub safe_radius: f64,
}

impl Program {
    /// What a value is taken to be where it is skipped.
    #[inline]
    pub fn stand_in(&self, value: Value) -> f32 {
        let Interval { low, high } = self.bounds[value.index()];
        if low > 0.0 {
            low
        } else if high < 0.0 {
            high
        } else {
            0.0
        }
    }

    /// Whether `value` has to saturate or, if it is a remainder, may need the long division.
    #[inline(always)]
    pub fn may_overflow(&self, value: Value) -> bool {
        self.bounds[value.index()].magnitude() == f32::MAX
            || self.code.instructions[value.index()].may_divide_long(&self.bounds)
    }
}
