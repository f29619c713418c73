//! How large a shader may be. Shader compilers and drivers take minutes and gigabytes for more.

use noiseloom_compiler::CompileError;
pub(crate) use noiseloom_compiler::limits::check;
use noiseloom_compiler::program::Code;

/// The most instructions of a program.
const MAX_INSTRUCTIONS: usize = 1 << 14;
/// The most loops over fields in one run of a program.
const MAX_FIELDS: usize = 1 << 10;
/// The most turns of those loops.
const MAX_OCTAVES: usize = 1 << 12;
/// The most outputs of a program, and the most parameters of an export.
pub const MAX_MEMBERS: usize = 1 << 10;
/// The most statements of a shader, once a driver has inlined every call. glslang, which compiles
/// exported text in many engines, takes up to 6 KB of memory for each.
pub const MAX_STATEMENTS: usize = 1 << 16;

// Lavapipe silently ends an invocation's loops after 65,535 iterations in all. An invocation runs
// the program at most nine times, and a field takes up to two more than it has octaves.
const _: () = assert!(9 * (MAX_OCTAVES + 2 * MAX_FIELDS) < 60_000);

/// Checks all that can be counted before any text is written.
pub fn check_program(code: &Code) -> Result<(), CompileError> {
    check("instructions in a shader", code.instructions.len(), MAX_INSTRUCTIONS)?;
    let loops = Vec::from_iter(code.loops(code.values().map(|(value, _)| value)));
    check("noise fields in a shader", loops.len(), MAX_FIELDS)?;
    check("octaves and levels in a shader", loops.iter().map(|it| it.turns).sum(), MAX_OCTAVES)?;
    check("outputs in a shader", code.outputs.len(), MAX_MEMBERS)
}
