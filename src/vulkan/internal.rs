//! What this project's tests need. It is no part of the stable API.

use std::iter::empty;

use super::request::{Request, stored_modules};
use super::verify::{compaction_case, terrain_cases};
use crate::stack::variant::Outputs;
use crate::verify::cases;
use crate::{Error, Region2, Region3, Stack};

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
    let (stack, scatter) = compaction_case()?;
    add("block ids", Request::ids(&stack.output("blocks")?.id_request::<u16>(1, empty())?))?;
    add("a mesh", Request::mesh(&stack.surface()?))?;
    for points in [
        stack.scatter_request(&scatter, empty::<Region2>())?,
        stack.scatter_request(&scatter, empty::<Region3>())?,
    ] {
        add("scattered points", Request::scatter(&stack, &points))?;
    }
    Ok(all)
}
