//! What this project's tests need. It is no part of the stable API.

use super::request::{Request, stored_modules};
use super::verify::terrain_cases;
use crate::stack::variant::Outputs;
use crate::verify::cases;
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

/// The GLSL of each pass that `Gpu::verify` runs, with the name of its case.
pub fn verified_sources() -> Result<Vec<(String, String)>, Error> {
    let mut all = Vec::new();
    let mut add = |name: &str, request: Request<'_>| {
        all.extend(request.job.sources()?.into_iter().map(|source| (source, name.into())));
        Ok::<_, Error>(())
    };
    for case in cases()? {
        for dimensions in [2, 3] {
            add(&case.name, Request::fields(case.stack.prepare(dimensions, Outputs::All)?))?;
        }
    }
    for (name, stack, terrain) in terrain_cases()? {
        add(name, Request::terrain(&stack.density(&terrain)?, &terrain))?;
    }
    Ok(all)
}
