//! Loading a stack, and changing its run-time settings.

use std::ffi::c_char;
use std::fs::File;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::OnceLock;

use noiseloom::{Compile, Graph, Plane, Stack, Threads};

use crate::argument::{self, array, given, giving, utf8};
use crate::info::Lists;
use crate::region::NoiseloomLod;
use crate::status::{Failure, NOISELOOM_STATUS_BAD_FILE, NoiseloomStatus, Result, free};

/// One more than an artifact may have, so that a larger file is refused without being read whole.
const MOST_BYTES_READ: u64 = (64 << 20) + 1;

/// A compiled stack with its run-time settings. It never changes: each noiseloom_stack_with_ call
/// gives another, which is freed on its own. Calls that give one result use the first output.
pub struct NoiseloomStack {
    pub(crate) stack: Stack,
    pub(crate) lists: OnceLock<Box<Lists>>,
}

impl NoiseloomStack {
    pub(crate) fn new(stack: Stack) -> Box<Self> {
        Box::new(Self { stack, lists: OnceLock::new() })
    }

    /// The stack of the argument `stack`.
    #[inline(always)]
    pub(crate) fn given(stack: Option<&Self>) -> Result<&Stack> {
        Ok(&given(stack, "stack")?.stack)
    }
}

/// The plane that 2D requests lie in.
pub type NoiseloomPlane = u32;
/// x, then y.
pub const NOISELOOM_PLANE_XY: NoiseloomPlane = 0;
/// x, then z: the ground.
pub const NOISELOOM_PLANE_XZ: NoiseloomPlane = 1;
/// y, then z.
pub const NOISELOOM_PLANE_YZ: NoiseloomPlane = 2;

/// The threads that a call runs on.
pub type NoiseloomThreads = u32;
/// A large request is spread over the library's own pool, which has a thread for each core.
pub const NOISELOOM_THREADS_POOL: NoiseloomThreads = 0;
/// Only the calling thread, as suits an engine's own job system.
pub const NOISELOOM_THREADS_ONE: NoiseloomThreads = 1;

/// The text of a file that a stack file imports.
#[repr(C)]
pub struct NoiseloomImport {
    /// From the folder of the stack file, with `/` between its parts.
    pub path: *const c_char,
    /// It needs no zero at its end.
    pub text: *const c_char,
    /// In bytes.
    pub length: usize,
}

/// Loads a stack file and its imports, or an artifact if the path ends in `.noiseloom`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_stack_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let path = Path::new(unsafe { argument::text(path, "path") }?);
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("noiseloom")) {
            return Ok(NoiseloomStack::new(Graph::load(path)?.compile()?));
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|it| it.take(MOST_BYTES_READ).read_to_end(&mut bytes));
        read.map_err(|error| {
            let message = format!("{}: cannot read the file: {error}", path.display());
            Failure::new(NOISELOOM_STATUS_BAD_FILE, message)
        })?;
        Ok(NoiseloomStack::new(Stack::from_artifact(&bytes)?))
    })
}

/// Reads the `length` bytes of a stack file. It opens no file: what that imports must be among
/// `imports`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_stack_from_text(
    text: *const c_char,
    length: usize,
    imports: *const NoiseloomImport,
    import_count: usize,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let (text, imports) = unsafe {
            let read =
                |text: *const c_char, length, name| utf8(array(text.cast(), length, name)?, name);
            let import = |import: &NoiseloomImport| {
                let path = Path::new(argument::text(import.path, "imports.path")?);
                Ok((path, read(import.text, import.length, "imports.text")?))
            };
            let imports = array(imports, import_count, "imports")?.iter().map(import);
            (read(text, length, "text")?, imports.collect::<Result<Vec<_>>>()?)
        };
        let graph = Graph::from_toml_with(text, |path| {
            let found =
                imports.iter().find(|(own, _)| own.strip_prefix(".").unwrap_or(own) == path);
            let missing = || io::Error::other("it is not among the imports that were given");
            found.map(|&(_, text)| text.into()).ok_or_else(missing)
        })?;
        Ok(NoiseloomStack::new(graph.compile()?))
    })
}

/// Reads an artifact. Its shaders are code for the driver, so use Vulkan only with one that you
/// trust.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_stack_from_artifact(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let bytes = unsafe { array(bytes, length, "bytes") }?;
        Ok(NoiseloomStack::new(Stack::from_artifact(bytes)?))
    })
}

/// Frees a stack. NULL is allowed, as in every function that frees.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_stack_free(stack: Option<Box<NoiseloomStack>>) {
    free(stack);
}

#[inline]
fn derive(
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
    change: impl FnOnce(&Stack) -> Result<Stack>,
) -> NoiseloomStatus {
    giving(out, || change(NoiseloomStack::given(stack)?).map(NoiseloomStack::new))
}

/// The stack with another seed.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_stack_with_seed(
    stack: Option<&NoiseloomStack>,
    seed: u64,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    derive(stack, out, |stack| Ok(stack.with_seed(seed)))
}

/// The stack with a parameter set to a value in its range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_stack_with_param(
    stack: Option<&NoiseloomStack>,
    name: *const c_char,
    value: f32,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    derive(stack, out, |stack| {
        // SAFETY: the caller's promise.
        let name = unsafe { argument::text(name, "name") }?;
        Ok(stack.with_param(name, value)?)
    })
}

/// The stack with a copy of the values of a grid of data, whose first axis runs fastest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_stack_with_data(
    stack: Option<&NoiseloomStack>,
    name: *const c_char,
    values: *const f32,
    count: usize,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    derive(stack, out, |stack| unsafe {
        Ok(stack.with_data(argument::text(name, "name")?, array(values, count, "values")?)?)
    })
}

/// The stack with another level of detail.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_stack_with_lod(
    stack: Option<&NoiseloomStack>,
    lod: Option<&NoiseloomLod>,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    derive(
        stack,
        out,
        |stack| Ok(stack.with_lod(given(lod, "lod")?.read()?.unwrap_or(stack.lod()))),
    )
}

/// The stack with its 2D requests in another plane.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_stack_with_plane(
    stack: Option<&NoiseloomStack>,
    plane: NoiseloomPlane,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    derive(stack, out, |stack| match plane {
        NOISELOOM_PLANE_XY => Ok(stack.with_plane(Plane::Xy)),
        NOISELOOM_PLANE_XZ => Ok(stack.with_plane(Plane::Xz)),
        NOISELOOM_PLANE_YZ => Ok(stack.with_plane(Plane::Yz)),
        other => Err(Failure::constant("plane", "NoiseloomPlane", other)),
    })
}

/// The stack with another choice of threads. Its values are the same.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_stack_with_threads(
    stack: Option<&NoiseloomStack>,
    threads: NoiseloomThreads,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    derive(stack, out, |stack| match threads {
        NOISELOOM_THREADS_POOL => Ok(stack.with_threads(Threads::Pool)),
        NOISELOOM_THREADS_ONE => Ok(stack.with_threads(Threads::One)),
        other => Err(Failure::constant("threads", "NoiseloomThreads", other)),
    })
}

/// Compiles a stack of only these outputs, in this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_stack_with_outputs(
    stack: Option<&NoiseloomStack>,
    names: *const *const c_char,
    count: usize,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    derive(stack, out, |stack| unsafe {
        let names = array(names, count, "names")?.iter().map(|&it| argument::text(it, "names[i]"));
        Ok(stack.outputs(&names.collect::<Result<Vec<_>>>()?)?)
    })
}

/// Compiles a stack of four outputs: the first output, and its derivatives along x, y and z.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_stack_with_gradient(
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<Box<NoiseloomStack>>>,
) -> NoiseloomStatus {
    derive(stack, out, |stack| Ok(stack.value_and_gradient()?))
}
