//! What this project's tests need. It is no part of the stable API.

use super::request::stored_modules;
use crate::{Error, Stack};

/// Whether the stack came with every shader that an artifact of this release would store for it.
pub fn has_stored_shaders(stack: &Stack) -> Result<bool, Error> {
    let mut has_all = true;
    stack.for_each_request(|request| {
        has_all &= stored_modules(stack, &request.job.sources()?).is_some();
        Ok(())
    })?;
    Ok(has_all)
}
