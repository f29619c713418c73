//! The pipelines of the stacks that have been used on one device.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use noiseloom_compiler::glsl::passes::Work;
use noiseloom_vk::{Context, Job, Part, Pipelines};

use crate::stack::fields::Prepared;
use crate::stack::terrain::Density;
use crate::stack::variant::{Compiled, Kind};
use crate::{Error, Stack, Terrain};

/// A job, and which of its stack's programs it runs: a kind of field, or else the density.
pub(super) struct Request<'a> {
    pub job: Job<'a>,
    kind: Option<Kind>,
}

impl<'a> Request<'a> {
    pub fn fields(Prepared { kind, variant, instance }: Prepared<'a>, work: Work) -> Self {
        let main = Part { instance, schedule: &variant.schedule, work };
        Self { job: Job { main, material: None, terrain: None }, kind: Some(kind) }
    }

    pub fn terrain(density: &'a Density<'_>, terrain: &'a Terrain) -> Self {
        let (schedule, culling) = (&density.variant.schedule, terrain.culling);
        let main = Part { instance: density.instance(), schedule, work: Work::Terrain { culling } };
        let material = density.material.map(|(instance, variant)| Part {
            instance,
            schedule: &variant.schedule,
            work: Work::Materials { culling },
        });
        Self { job: Job { main, material, terrain: Some(terrain) }, kind: None }
    }

    /// What tells its shaders from the others of its stack.
    fn key(&self) -> (Option<Kind>, Work) {
        (self.kind, self.job.material.unwrap_or(self.job.main).work)
    }
}

#[derive(Debug)]
struct Entry {
    /// Stacks that differ only in run-time settings share this.
    owner: Weak<Compiled>,
    key: (Option<Kind>, Work),
    pipelines: Pipelines,
}

#[derive(Debug)]
pub(super) struct Shaders {
    pub context: Arc<Context>,
    entries: Mutex<Vec<Entry>>,
}

impl Shaders {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, entries: Mutex::default() }
    }

    /// The request's pipelines, if they have been compiled.
    pub fn find(&self, stack: &Stack, request: &Request<'_>) -> Option<Pipelines> {
        let (owner, key) = (Arc::as_ptr(&stack.compiled), request.key());
        let entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.iter().find(|entry| entry.owner.as_ptr() == owner && entry.key == key);
        entry.map(|entry| entry.pipelines.clone())
    }

    /// The request's pipelines, compiled if need be. Those of dropped stacks go at that point.
    pub fn get(&self, stack: &Stack, request: &Request<'_>) -> Result<Pipelines, Error> {
        if let Some(pipelines) = self.find(stack, request) {
            return Ok(pipelines);
        }
        let pipelines = self.context.compile(&request.job)?;
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.owner.strong_count() > 0);
        entries.push(Entry {
            owner: Arc::downgrade(&stack.compiled),
            key: request.key(),
            pipelines: pipelines.clone(),
        });
        Ok(pipelines)
    }
}
