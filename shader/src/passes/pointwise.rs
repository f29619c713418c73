//! The text of the passes of meshes and scattered points, whose programs run at single positions.

use noiseloom_compiler::CompileError;
use noiseloom_compiler::program::Program;
use noiseloom_compiler::request::scatter::POINT_WORDS;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_kernels::scatter::{HALVINGS, SIDE_BITS};
use noiseloom_kernels::surface::TICKS;

use super::compaction::{RUNS, SCAN, bricks_of, constants};
use super::hosting::{HOST, hoisting, hosted};
use super::records::{self, MeshPlace, PlotPlace, Sowing};
use super::{PassKind, Work, formulas};
use crate::ir::ShaderLanguage::Glsl;
use crate::ir::{print, trace};
use crate::values::Skips;

/// The functions that `define` traces, and with a program also `nl_stage` and `set_up`.
fn traced(
    program: Option<(&Program, &Schedule)>,
    define: impl FnOnce(),
) -> Result<String, CompileError> {
    let Some((program, schedule)) = program else {
        return Ok(print::functions(&trace::module(define).expect("the formulas are short"), Glsl));
    };
    let (library, results) = (hoisting(program), program.code.outputs.len());
    let values = hosted(library, || {
        library.define_stage(schedule.last_stage(), Skips::ByValueAnd(&[]));
        define();
    })?;
    // Each result is named by a constant, so that they all stay in registers.
    let put = |at| format!(" put(first + {at}, floatBitsToUint(results[{at}]));");
    let pick = |at| format!(" density = sowing.density == {at} ? results[{at}] : density;");
    let (puts, picks): (String, String) = (0..results).map(|at| (put(at), pick(at))).unzip();
    Ok(format!(
        "#define RESULTS {results}\n#define PUT_RESULTS(first){puts}\n#define PICK_DENSITY{picks}\n{HOST}{values}"
    ))
}

/// A pass of [`Work::Triangles`] or [`Work::Vertices`].
pub fn mesh(
    program: &Program,
    schedule: &Schedule,
    work: Work,
    pass: PassKind,
) -> Result<String, CompileError> {
    const CELLS: &str = include_str!("../glsl/mesh/cells.glsl");
    const SITES: &str = include_str!("../glsl/mesh/sites.glsl");
    let (has_program, main) = match (pass, work) {
        (PassKind::Border, _) => (true, ["", include_str!("../glsl/mesh/border.glsl")]),
        (PassKind::Conform, _) => (false, ["", include_str!("../glsl/mesh/conform.glsl")]),
        (PassKind::Count, _) => (false, [CELLS, include_str!("../glsl/mesh/count.glsl")]),
        (PassKind::Scan, _) => (false, ["", SCAN]),
        (PassKind::Place, _) => (true, [SITES, include_str!("../glsl/mesh/place.glsl")]),
        (PassKind::Write, Work::Vertices) => {
            (true, [SITES, include_str!("../glsl/mesh/shade.glsl")])
        }
        (PassKind::Write, _) => (false, [CELLS, include_str!("../glsl/mesh/triangles.glsl")]),
        _ => unreachable!("a mesh has no such pass"),
    };
    let functions = traced(has_program.then_some((program, schedule)), || {
        formulas::define_seams();
        formulas::define_vertices();
        formulas::define_normal();
    })?;
    let constants = constants(&[
        ("MESH_BRICK_WORDS", records::MESH_BRICK_WORDS),
        ("MESH_STATUS_WORDS", records::MESH_STATUS_WORDS),
        ("SITE_WORDS", records::SITE_WORDS),
        ("TICKS", TICKS as u32),
    ]);
    let writes = u8::from(pass == PassKind::Write);
    let chunk =
        &format!("#define WRITES_TRIANGLES {writes}\n{}", include_str!("../glsl/mesh/chunk.glsl"));
    Ok([
        &constants,
        &MeshPlace::glsl(),
        &bricks_of(work),
        chunk,
        RUNS,
        &functions,
        main[0],
        main[1],
    ]
    .concat())
}

/// A pass of [`Work::Candidates`] or [`Work::Points`].
pub fn scatter(
    program: &Program,
    schedule: &Schedule,
    work: Work,
    pass: PassKind,
) -> Result<String, CompileError> {
    let (on_surface, is_thinned) = match work {
        Work::Points { on_surface, is_thinned } => {
            (on_surface, is_thinned && pass == PassKind::Count)
        }
        _ => (true, false),
    };
    let (has_program, main) = match pass {
        PassKind::Sow => (on_surface, include_str!("../glsl/scatter/sow.glsl")),
        PassKind::Count => (is_thinned, include_str!("../glsl/scatter/count.glsl")),
        PassKind::Scan => (false, SCAN),
        PassKind::Write => (true, include_str!("../glsl/scatter/write.glsl")),
        _ => unreachable!("a scatter has no such pass"),
    };
    let functions = traced(has_program.then_some((program, schedule)), || {
        formulas::define_scatter();
        formulas::define_normal();
    })?;
    let constants = constants(&[
        ("PLOT_CELL_WORDS", records::PLOT_CELL_WORDS),
        ("POINT_STATUS_WORDS", records::POINT_STATUS_WORDS),
        ("POINT_WORDS", POINT_WORDS as u32),
        ("SIDE_BITS", SIDE_BITS),
        ("HALVINGS", HALVINGS),
    ]);
    let [on_surface, is_thinned] = [on_surface, is_thinned].map(u8::from);
    let defines = format!("#define ON_SURFACE {on_surface}\n#define IS_THINNED {is_thinned}\n");
    let (records, plot) =
        (PlotPlace::glsl() + &Sowing::glsl(), include_str!("../glsl/scatter/plot.glsl"));
    Ok([&constants, &defines, &records, &bricks_of(work), plot, RUNS, &functions, main].concat())
}
