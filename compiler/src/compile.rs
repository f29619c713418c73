//! Takes a graph through the steps that make a program.

use noiseloom_graph::{Entry, Graph};
use noiseloom_kernels::curve::Curve;
use noiseloom_kernels::interval::Interval;

use crate::CompileError;
use crate::bounds::{Loose, clamp_quotients, confine_displacements};
use crate::distribution::Distributions;
use crate::limits::{self, MAX_CURVE_POINTS, MAX_INSTRUCTIONS};
use crate::lower::{Target, lower};
use crate::optimize::{Passes, optimize};
use crate::program::{Detail, Program};
use crate::request::safe_radius;

/// Compiles what `target` asks of `graph`.
pub fn compile(graph: &Graph, target: Target<'_>, passes: Passes) -> Result<Program, CompileError> {
    compile_with(graph, target, passes, &mut Distributions::default())
}

fn compile_with(
    graph: &Graph,
    target: Target<'_>,
    passes: Passes,
    distributions: &mut Distributions,
) -> Result<Program, CompileError> {
    let mut measure = |uniform: &Entry, plane| {
        let source = Target::Node(plane, uniform.inputs[0]);
        let compile = |inner: &mut _| compile_with(graph, source, Passes::default(), inner);
        distributions.curve(graph, uniform, plane, &compile)
    };
    let code = optimize(lower(graph, target, &mut measure)?, passes);
    limits::check("curve points", code.curves.iter().map(Curve::points).sum(), MAX_CURVE_POINTS)?;
    // Cells join two outputs that have passed the limit, with a few more instructions.
    if !matches!(target, Target::Cells { .. }) {
        limits::check("instructions", code.instructions.len(), MAX_INSTRUCTIONS)?;
    }
    let param_ranges = param_ranges(graph, target);
    let code = confine_displacements(clamp_quotients(code, &param_ranges), &param_ranges);
    let bounds = code.bounds(&mut Loose { code: &code, params: &param_ranges, cuboid: None });
    let mut full_detail = Detail::default();
    full_detail.resolve(&code, 0.0);
    Ok(Program {
        space: target.space(),
        needs_only_sign: matches!(
            target,
            Target::Density(_) | Target::Cells { material: None, .. }
        ),
        skips: passes.skip,
        axes: code.axes(),
        safe_radius: safe_radius(&code, &param_ranges, &full_detail),
        nyquist: graph.nyquist(),
        code,
        bounds,
        param_ranges,
        full_detail,
    })
}

/// The ranges of the graph's parameters, and then of a density's three settings.
fn param_ranges(graph: &Graph, target: Target<'_>) -> Vec<Interval<f32>> {
    let own = graph.params().iter().map(|param| {
        let (low, high) = param.range().into_inner();
        Interval { low, high }.flushed()
    });
    let settings = if let Target::Density(_) | Target::Cells { .. } = target { 3 } else { 0 };
    own.chain(std::iter::repeat_n(Interval { low: f32::MIN, high: f32::MAX }, settings)).collect()
}
