//! From GLSL to SPIR-V, through naga. Nothing else touches the shader compiler.
//!
//! naga departs from GLSL in two ways that it does not report. It takes the sizes of an array of
//! arrays in the opposite order, and `&&` and `||` evaluate both sides. No shader may rely on either.

mod fences;
mod instructions;
mod patch;

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use naga::back::spv::{self, WriterFlags, ZeroInitializeWorkgroupMemoryMode};
use naga::front::glsl::Frontend;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use noiseloom_graph::{Fingerprint, Hasher};

pub use fences::fenced;

/// What GLSL has and naga lacks.
const BUILT_INS: &str = include_str!("built_ins.glsl");

/// An editor makes new stacks without end, so the cache starts afresh past this many words.
const CACHE_WORDS: usize = 1 << 22;

static CACHE: Mutex<BTreeMap<Fingerprint, Arc<[u32]>>> = Mutex::new(BTreeMap::new());

/// Why a shader does not compile. For generated text, that is a fault of this crate.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TranslationError(String);

impl TranslationError {
    fn of(error: impl Error) -> Self {
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        Self(causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
    }
}

/// A hash of a shader and of this translator. SPIR-V that is kept under it is never out of date.
pub fn key(source: &str) -> Fingerprint {
    static TRANSLATOR: LazyLock<Fingerprint> = LazyLock::new(|| {
        hash(&[
            env!("CARGO_PKG_VERSION"),
            include_str!("mod.rs"),
            include_str!("patch.rs"),
            BUILT_INS,
        ])
    });
    hash(&[&TRANSLATOR.to_string(), source])
}

fn hash(texts: &[&str]) -> Fingerprint {
    let mut hasher = Hasher::default();
    // A checkout on Windows may end its lines otherwise.
    for line in texts.iter().flat_map(|text| text.lines()) {
        hasher.write(line.as_bytes());
        hasher.write(b"\n");
    }
    hasher.finish()
}

/// The SPIR-V 1.0 of a compute shader whose first line is its `#version`. No float operation in it
/// may be fused, whether or not it is `precise`.
pub fn compile(source: &str) -> Result<Arc<[u32]>, TranslationError> {
    let (key, cache) = (key(source), || CACHE.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some(words) = cache().get(&key) {
        return Ok(words.clone());
    }
    let words: Arc<[u32]> = patch::patched(&run_naga(source)?).into();
    let mut cache = cache();
    if cache.values().map(|words| words.len()).sum::<usize>() > CACHE_WORDS {
        cache.clear();
    }
    cache.insert(key, words.clone());
    Ok(words)
}

fn run_naga(source: &str) -> Result<Vec<u32>, TranslationError> {
    let (version, rest) = source.split_once('\n').unwrap_or_default();
    let source = [version, BUILT_INS, rest].join("\n");
    let module = Frontend::default().parse(&naga::ShaderStage::Compute.into(), &source);
    let module = module.map_err(|errors| TranslationError(errors.emit_to_string(&source)))?;
    let facts = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&module);
    let facts = facts.map_err(|error| TranslationError(error.emit_to_string(&source)))?;
    let options = spv::Options {
        // The patches find functions by their names.
        flags: WriterFlags::DEBUG,
        zero_initialize_workgroup_memory: ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    spv::write_vec(&module, &facts, &options, None).map_err(TranslationError::of)
}
