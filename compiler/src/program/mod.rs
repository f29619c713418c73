//! The program: a stack as a flat list of instructions.
//!
//! Each instruction defines one [`Value`], an `f32` at every position, from earlier ones. There is
//! no control flow and no current domain: an instruction that needs the position says how it
//! reads it.

mod code;
mod instruction;

use std::borrow::Cow;
use std::num::Wrapping;

use noiseloom_graph::{Axes, Graph};

use crate::bounds::Loose;
use crate::confine::confine_displacements;
use crate::detail::Detail;
use crate::field::{LatticeOrigin, lattice_origin};
use crate::limits::{self, MAX_INSTRUCTIONS};
use crate::optimize::{Passes, optimize};
use crate::{CompileError, Target, lower, reach};
pub use code::{Code, Layer, Loop, Sampling};
pub use instruction::{Instruction, Leeway, Sources, Value};
use noiseloom_kernels::interval::Interval;
use noiseloom_kernels::position::WideCoordinate;
use noiseloom_kernels::seed::Seed;

/// Optimised code, with what is known about each value.
#[derive(Clone, Debug)]
pub struct Program {
    /// The instructions and their tables.
    pub code: Code,
    /// The axes of a request: all three, or those of a plane.
    pub space: Axes,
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
    /// Compiles what `target` asks of `graph`.
    pub fn compile(
        graph: &Graph,
        target: Target<'_>,
        passes: Passes,
    ) -> Result<Self, CompileError> {
        let code = optimize(lower::lower(graph, target)?, passes);
        limits::check("instructions", code.instructions.len(), MAX_INSTRUCTIONS)?;
        let mut param_ranges: Vec<_> = graph
            .params()
            .iter()
            .map(|param| {
                let (low, high) = param.range().into_inner();
                Interval { low, high }.flushed()
            })
            .collect();
        if let Target::Density(_) = target {
            param_ranges.extend([Interval { low: f32::MIN, high: f32::MAX }; 3]);
        }
        let code = confine_displacements(code, &param_ranges);
        let bounds = code.bounds(&mut Loose { code: &code, params: &param_ranges, cuboid: None });
        let mut full_detail = Detail::default();
        full_detail.resolve(&code, 0.0);
        Ok(Self {
            space: target.space(),
            axes: code.axes(),
            safe_radius: reach::safe_radius(&code, &param_ranges, &full_detail),
            nyquist: graph.nyquist(),
            code,
            bounds,
            param_ranges,
            full_detail,
        })
    }

    /// Whether `value` has to saturate or, if it is a remainder, may need the long division.
    #[inline(always)]
    pub fn may_overflow(&self, value: Value) -> bool {
        self.bounds[value.index()].magnitude() == f32::MAX
            || self.code.instructions[value.index()].may_divide_long(&self.bounds)
    }

    /// The lattice origin of every octave, for a stack with this seed.
    pub fn lattice_origins(&self, stack_seed: u64) -> Vec<LatticeOrigin> {
        let octaves = self.code.fields.iter().flat_map(|field| &field.octaves);
        let origins = octaves.map(|octave| {
            let bias = octave.bias.map(WideCoordinate::splat::<Wrapping<i32>>);
            lattice_origin(bias, Seed::splat(octave.seed), Seed::splat(stack_seed))
        });
        origins
            .map(|origin| {
                origin.map(|at| WideCoordinate { cell: at.cell.0, fraction: at.fraction.0 })
            })
            .collect()
    }

    /// The level of detail for samples `spacing` apart. It is written to `scratch` unless it is full.
    #[inline]
    pub fn detail<'a>(&'a self, spacing: f64, scratch: &'a mut Detail) -> &'a Detail {
        if spacing == 0.0 {
            return &self.full_detail;
        }
        scratch.resolve(&self.code, self.nyquist * spacing);
        scratch
    }

    /// [`detail`](Self::detail), for a caller that keeps no scratch.
    pub fn detail_at(&self, spacing: f64) -> Cow<'_, Detail> {
        if spacing == 0.0 {
            return Cow::Borrowed(&self.full_detail);
        }
        let mut detail = Detail::default();
        self.detail(spacing, &mut detail);
        Cow::Owned(detail)
    }
}
