//! A job of a stack, and where its SPIR-V comes from.

use std::sync::Arc;

use noiseloom_graph::Hasher;
use noiseloom_shader::passes::Work;
use noiseloom_shader::spirv;
use noiseloom_vk::{Job, Part, compile};

use crate::stack::fields::Prepared;
use crate::stack::terrain::Density;
use crate::stack::variant::{Kind, Variant};
use crate::{Error, Stack, Terrain};

/// A job, and which of its stack's programs it runs: a kind of field, or else the density.
pub(super) struct Request<'a> {
    pub job: Job<'a>,
    kind: Option<Kind>,
}

/// What tells the shaders of a request from the others of its stack.
pub(super) type Key = (Option<Kind>, Work);

impl<'a> Request<'a> {
    pub fn fields(Prepared { kind, variant, instance }: Prepared<'a>) -> Self {
        let Variant { schedule, costs, .. } = &**variant;
        let main = Part { instance, schedule, costs, work: Work::Fields };
        Self { job: Job { main, material: None, terrain: None }, kind: Some(kind) }
    }

    pub fn terrain(density: &'a Density<'_>, terrain: &'a Terrain) -> Self {
        let (Variant { schedule, costs, .. }, culling) = (&**density.variant, terrain.culling);
        let instance = density.instance();
        let main = Part { instance, schedule, costs, work: Work::Terrain { culling } };
        let material = density.material.map(|(instance, Variant { schedule, costs, .. })| Part {
            instance,
            schedule,
            costs,
            work: Work::Materials { culling },
        });
        Self { job: Job { main, material, terrain: Some(terrain) }, kind: None }
    }

    pub fn key(&self) -> Key {
        (self.kind, self.job.material.unwrap_or(self.job.main).work)
    }

    /// The module of each pass: from the stack's artifact if that has it, and else compiled.
    pub fn modules(&self, stack: &Stack) -> Result<Vec<Arc<[u32]>>, Error> {
        let sources = self.job.sources()?;
        let compiled = || sources.iter().map(|source| Ok(compile(source)?)).collect();
        stored_modules(stack, &sources).map_or_else(compiled, Ok)
    }
}

/// What an artifact keeps the modules of these shaders under. It covers their text and their
/// translator, so only the generator that wrote a module ever finds it.
pub(super) fn stored_key(sources: &[String]) -> u128 {
    let mut hasher = Hasher::default();
    sources.iter().for_each(|source| hasher.write(&u128::from(spirv::key(source)).to_le_bytes()));
    hasher.finish().into()
}

pub(super) fn stored_modules(stack: &Stack, sources: &[String]) -> Option<Vec<Arc<[u32]>>> {
    let (stored, key) = (stack.compiled.stored_shaders.get()?, stored_key(sources));
    let mut jobs = stored.jobs.iter();
    let (_, modules) = jobs.find(|(own, modules)| *own == key && modules.len() == sources.len())?;
    Some(modules.iter().map(|&index| stored.modules[index][..].into()).collect())
}
