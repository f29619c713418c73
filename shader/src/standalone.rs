//! One shader for other engines. `docs/embedding.md` gives its interface.

use noiseloom_compiler::CompileError;
use noiseloom_compiler::request::Instance;
use noiseloom_compiler::schedule::Schedule;

use crate::export::in_world;
use crate::ir::ShaderLanguage::Glsl;
use crate::passes::hosting::{hoisting, hosted};
use crate::passes::text::GRID;
use crate::values::{PRELUDE, Skips, table};

/// A shader that computes a program's outputs in one dispatch, and needs no table: the run-time
/// values and the level of detail are constants in it.
pub fn source(instance: &Instance<'_>, spacing: f64) -> Result<String, CompileError> {
    let program = instance.program;
    let (library, schedule) = (hoisting(program), Schedule::new(program, false));
    let define = || library.define_stage(schedule.last_stage(), Skips::ByValueAnd(&[]));
    let values = hosted(library, define)?;
    let (words, detail_start) = table::at_spacing(instance, spacing);
    Ok(format!(
        "#version 450\n#define RESULTS {}\n#define DETAIL_START {detail_start}\n\
         #define TO_WORLD(v) {}\n{}{PRELUDE}{GRID}{}{values}{}",
        program.code.outputs.len(),
        in_world(program, "v", Glsl),
        table::constant("table", words, Glsl)?,
        include_str!("glsl/standalone_host.glsl"),
        include_str!("glsl/standalone.glsl"),
    ))
}
