//! The plane of a 2D request that names none.

use noiseloom_graph::{Arena, Graph, Plane};

use super::plane::home_planes;
use super::{Target, lower};
use crate::CompileError;

/// The plane of 2D requests that name none: xz if the output reads an xz heightmap and never `y`,
/// and otherwise its [`varying_plane`].
pub fn default_plane(graph: &Graph, output: usize) -> Result<Plane, CompileError> {
    match home_planes(graph)[graph.outputs()[output].node.index()] {
        Some(Plane::Xz) => Ok(Plane::Xz),
        _ => varying_plane(graph, output),
    }
}

/// The plane xz if the output varies along z but not y, and otherwise xy.
///
/// It looks at unoptimised code, so that a better optimiser never turns anyone's plane.
pub fn varying_plane(graph: &Graph, output: usize) -> Result<Plane, CompileError> {
    let code = lower(graph, Target::Volume(&[output]), &mut |_, _| Ok(vec![[0.0; 2], [1.0; 2]]))?;
    let axes = code.axes()[code.outputs[0].index()];
    Ok(if axes.contains(2) && !axes.contains(1) { Plane::Xz } else { Plane::Xy })
}
