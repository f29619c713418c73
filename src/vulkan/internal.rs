//! What this project's tests and benchmarks need. It is no part of the stable API.

use noiseloom_shader::passes::Work;

use super::Gpu;
use crate::{Error, Stack};

/// Whether fields use the plain shader that benchmarks compare with. The bits are the same.
pub fn set_baseline(gpu: &mut Gpu, baseline: bool) {
    gpu.field_work = if baseline { Work::BaselineFields } else { Work::Fields };
}

/// Whether the stack came with every shader that an artifact covers, and all fit this release.
pub fn needs_no_compiler(stack: &Stack) -> Result<bool, Error> {
    let mut has_all = true;
    stack.for_each_request(|request| {
        has_all &= request.stored_modules(stack).is_some();
        Ok(())
    })?;
    Ok(has_all)
}

/// What the stored shaders of each request that an artifact covers must have been made for.
pub fn shader_signatures(stack: &Stack) -> Result<Vec<String>, Error> {
    let mut signatures = Vec::new();
    stack.for_each_request(|request| {
        signatures.push(format!("{:032x}", request.signature()?));
        Ok(())
    })?;
    Ok(signatures)
}
