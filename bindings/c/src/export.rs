//! A stack as a shader, a stack file or an artifact.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use noiseloom::{ShaderLanguage, Stack};

use crate::argument::{given, giving, in_dimensions, text};
use crate::region::NoiseloomRegion;
use crate::stack::NoiseloomStack;
use crate::status::{Failure, NoiseloomStatus, Result, free};

/// Bytes that the library has made.
pub struct NoiseloomBytes {
    /// Whole words, as SPIR-V must be aligned to them.
    words: Vec<u32>,
    length: usize,
}

/// What bytes hold. The pointer lives as long as their handle.
#[repr(C)]
pub struct NoiseloomBytesView {
    /// Aligned to 4 bytes. A zero follows the last byte, so text can be used as it is.
    pub bytes: *const u8,
    /// The length of `bytes`, without that zero.
    pub length: usize,
}

/// A language of shaders.
pub type NoiseloomShaderLanguage = u32;
/// GLSL of version 450.
pub const NOISELOOM_SHADER_LANGUAGE_GLSL: NoiseloomShaderLanguage = 0;
/// WGSL.
pub const NOISELOOM_SHADER_LANGUAGE_WGSL: NoiseloomShaderLanguage = 1;
/// HLSL of shader model 5 or later.
pub const NOISELOOM_SHADER_LANGUAGE_HLSL: NoiseloomShaderLanguage = 2;

fn export(
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<Box<NoiseloomBytes>>>,
    write: impl FnOnce(&Stack) -> Result<Vec<u8>>,
) -> NoiseloomStatus {
    giving(out, || {
        let mut bytes = write(NoiseloomStack::given(stack)?)?;
        let length = bytes.len();
        // What is left over after the whole words is dropped, so this keeps one to four zeros.
        bytes.extend([0; 4]);
        let words = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        Ok(NoiseloomBytes { words, length }.into())
    })
}

fn read_language(language: NoiseloomShaderLanguage) -> Result<ShaderLanguage> {
    match language {
        NOISELOOM_SHADER_LANGUAGE_GLSL => Ok(ShaderLanguage::Glsl),
        NOISELOOM_SHADER_LANGUAGE_WGSL => Ok(ShaderLanguage::Wgsl),
        NOISELOOM_SHADER_LANGUAGE_HLSL => Ok(ShaderLanguage::Hlsl),
        other => Err(Failure::constant("language", "NoiseloomShaderLanguage", other)),
    }
}

/// Functions for your own shader that give every output at a position of 2 or 3 dimensions. Each
/// global name starts with `prefix`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_export_shader(
    stack: Option<&NoiseloomStack>,
    language: NoiseloomShaderLanguage,
    dimensions: u32,
    prefix: *const c_char,
    out: Option<&mut MaybeUninit<Box<NoiseloomBytes>>>,
) -> NoiseloomStatus {
    export(stack, out, |stack| {
        // SAFETY: the caller's promise.
        let (language, prefix) = (read_language(language)?, unsafe { text(prefix, "prefix") }?);
        in_dimensions!(dimensions, |D| Ok(stack.to_shader::<D>(language, prefix)?.into()))
    })
}

/// The functions of noiseloom_export_shader, and a compute shader `main` that fills a region with
/// every output. Binding 0 is a storage buffer for the values, and binding 1 a uniform buffer for
/// the NoiseloomShaderConstants. A workgroup covers 16 by 8 samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_export_compute_shader(
    stack: Option<&NoiseloomStack>,
    language: NoiseloomShaderLanguage,
    dimensions: u32,
    prefix: *const c_char,
    out: Option<&mut MaybeUninit<Box<NoiseloomBytes>>>,
) -> NoiseloomStatus {
    export(stack, out, |stack| {
        // SAFETY: the caller's promise.
        let (language, prefix) = (read_language(language)?, unsafe { text(prefix, "prefix") }?);
        in_dimensions!(dimensions, |D| Ok(stack.to_compute_shader::<D>(language, prefix)?.into()))
    })
}

/// What tells an exported compute shader which region to fill.
#[repr(C)]
pub struct NoiseloomShaderConstants {
    /// The last is the index in the buffer of the first value, which starts as 0.
    pub words: [u32; 16],
}

/// The constants for a region. It refuses one that noiseloom_fill would, as a shader checks nothing.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_shader_constants(
    stack: Option<&NoiseloomStack>,
    region: Option<&NoiseloomRegion>,
    out: Option<&mut MaybeUninit<NoiseloomShaderConstants>>,
) -> NoiseloomStatus {
    giving(out, || {
        let (stack, region) = (NoiseloomStack::given(stack)?, given(region, "region")?);
        let words = in_dimensions!(region.dimensions, |D| Ok(
            stack.shader_constants::<D>(region.read()?)?
        ))?;
        Ok(NoiseloomShaderConstants { words })
    })
}

/// A SPIR-V compute shader that fills a region of 2 or 3 dimensions with every output. Binding 0
/// is a storage buffer for the values, and its push constants are the NoiseloomShaderConstants.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_export_spirv(
    stack: Option<&NoiseloomStack>,
    dimensions: u32,
    out: Option<&mut MaybeUninit<Box<NoiseloomBytes>>>,
) -> NoiseloomStatus {
    export(stack, out, |stack| {
        let words = in_dimensions!(dimensions, |D| Ok(stack.to_spirv::<D>()?))?;
        Ok(words.into_iter().flat_map(u32::to_ne_bytes).collect())
    })
}

/// The text of a stack file with the stack's outputs, seed, parameters and level of detail.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_export_text(
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<Box<NoiseloomBytes>>>,
) -> NoiseloomStatus {
    export(stack, out, |stack| Ok(stack.to_graph()?.to_toml()?.into()))
}

/// An artifact: the stack with its run-time settings but not its data, and a cache of its SPIR-V.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_export_artifact(
    stack: Option<&NoiseloomStack>,
    out: Option<&mut MaybeUninit<Box<NoiseloomBytes>>>,
) -> NoiseloomStatus {
    export(stack, out, |stack| Ok(stack.to_artifact()?))
}

/// Lends the bytes.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_bytes_view(
    bytes: Option<&NoiseloomBytes>,
    out: Option<&mut MaybeUninit<NoiseloomBytesView>>,
) -> NoiseloomStatus {
    giving(out, || {
        let NoiseloomBytes { words, length } = given(bytes, "bytes")?;
        Ok(NoiseloomBytesView { bytes: words.as_ptr().cast(), length: *length })
    })
}

/// Frees bytes.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_bytes_free(bytes: Option<Box<NoiseloomBytes>>) {
    free(bytes);
}
