//! Joins a program's traced functions with the shared memory that they read.

use noiseloom_compiler::CompileError;
use noiseloom_compiler::program::Program;

use crate::ir::ShaderLanguage::Glsl;
use crate::ir::print::{self, table_name};
use crate::values::Library;

pub const HOST: &str = include_str!("../glsl/host.glsl");
pub const PYRAMID: &str = include_str!("../glsl/pyramid.glsl");
const COARSE: &str = include_str!("../glsl/coarse.glsl");

/// The most octaves whose anchors a workgroup maps for all its samples. They take at most half
/// of the 16 KiB of shared memory that every device has.
const MAX_HOISTED_OCTAVES: usize = 256;

/// The longest table that is copied into shared memory. Gradient tables are this long.
const MAX_SHARED_ENTRIES: usize = 16;

/// The library of a shader whose workgroups map anchors for all their samples.
pub fn hoisting(program: &Program) -> Library<'_> {
    let hoisted_octaves = program.code.octave_count().min(MAX_HOISTED_OCTAVES);
    Library { hoisted_octaves, ..Library::new(program) }
}

/// The entries that `define` traces, with the shared memory that they read, and `set_up`, which a
/// workgroup calls first to fill that.
pub fn hosted(library: Library<'_>, define: impl FnOnce()) -> Result<String, CompileError> {
    hosted_with(library, define, ["", ""])
}

/// [`hosted`], with more functions of the host.
pub fn hosted_with(
    library: Library<'_>,
    define: impl FnOnce(),
    more: [&str; 2],
) -> Result<String, CompileError> {
    let module = library.module(define)?;
    let (mut arrays, mut fill) = (String::new(), String::new());
    // Invocations that index a constant array differently take turns; in shared memory they don't.
    for (index, table) in module.tables.iter().enumerate() {
        if table.len() > MAX_SHARED_ENTRIES {
            arrays += &print::table(index, table, Glsl);
            continue;
        }
        let name = table_name(index);
        arrays += &format!("shared float {name}[{}];\n", table.len());
        for (index, &entry) in table.iter().enumerate() {
            fill += &format!(" {name}[{index}] = {};", Glsl.literal(entry));
        }
    }
    let (coarse, more) = (if library.coarse.is_empty() { "" } else { COARSE }, more.concat());
    Ok(format!(
        "{coarse}{more}#define HOISTED_OCTAVES {}\n#define FILL_TABLES{fill}\n{}{arrays}{}{}{}",
        library.hoisted_octaves,
        if library.has_pyramids { PYRAMID } else { "" },
        include_str!("../glsl/home.glsl"),
        print::functions(&module, Glsl),
        include_str!("../glsl/set_up.glsl"),
    ))
}
