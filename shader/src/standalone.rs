//! One shader for other engines. `docs/embedding.md` gives its interface.

use crate::library::{Library, PRELUDE, in_world};
use crate::shader::{GRID, hoisted_octaves, hosted_by};
use crate::table;
use noiseloom_compiler::CompileError;
use noiseloom_compiler::request::Instance;
use noiseloom_compiler::schedule::Schedule;

/// A shader that computes a program's outputs in one dispatch, and needs no table: the run-time
/// values and the level of detail are constants in it.
pub fn source(instance: &Instance<'_>, spacing: f64) -> Result<String, CompileError> {
    let program = instance.program;
    let mut library = Library::new(program, hoisted_octaves(program))?;
    let schedule = Schedule::new(program, false);
    library.define_stage(&schedule, schedule.last_stage(), &program.code.outputs);

    let (words, detail_start) = table::at_spacing(instance, spacing);
    let parts = include_str!("shaders/standalone.glsl").split_once("// VALUES");
    let (host, main) = parts.expect("the shader marks their place");
    Ok(format!(
        "#version 450\n#define RESULTS {}\n#define DETAIL_START {detail_start}\n\
         #define TO_WORLD(v) {}\nuvec4 table[] = {};\n{PRELUDE}{GRID}{}{main}",
        program.code.outputs.len(),
        in_world(program, "v"),
        table::constant(words)?,
        hosted_by(host, library)?,
    ))
}
