//! A job of a stack, and where its SPIR-V comes from.

use std::sync::Arc;

use noiseloom_compiler::request::Grid;
use noiseloom_shader::passes::Work;
use noiseloom_vk::{GpuError, Job, Part};

use crate::stack::fields::Prepared;
use crate::stack::terrain::Density;
use crate::stack::variant::{Kind, Outputs};
use crate::{Error, Stack, Terrain};

/// A job, and which of its stack's programs it runs: a kind of field, or else the density.
pub(super) struct Request<'a> {
    pub job: Job<'a>,
    kind: Option<Kind>,
    /// Whether the stack's stored shaders would give values that have since been corrected.
    outdates_stored: bool,
}

/// What tells the shaders of a request from the others of its stack.
pub(super) type Key = (Option<Kind>, Work, bool);

impl<'a> Request<'a> {
    pub fn fields(Prepared { kind, variant, instance }: Prepared<'a>, work: Work) -> Self {
        let main = Part { instance, schedule: &variant.schedule, work };
        Self {
            job: Job { main, material: None, terrain: None },
            kind: Some(kind),
            outdates_stored: false,
        }
    }

    pub fn terrain(density: &'a Density<'_>, terrain: &'a Terrain) -> Self {
        let (schedule, culling) = (&density.variant.schedule, terrain.culling);
        let main = Part { instance: density.instance(), schedule, work: Work::Terrain { culling } };
        let material = density.material.map(|(instance, variant)| Part {
            instance,
            schedule: &variant.schedule,
            work: Work::Materials { culling },
        });
        Self {
            job: Job { main, material, terrain: Some(terrain) },
            kind: None,
            outdates_stored: false,
        }
    }

    /// The request for these regions of `stack`.
    pub fn over<'g>(self, stack: &Stack, mut grids: impl Iterator<Item = &'g Grid>) -> Self {
        let is_corrected = |grid| self.job.parts().any(|part| part.instance.is_corrected(grid));
        let stored = stack.compiled.stored_shaders.get();
        let outdates_stored = stored.is_some_and(|it| it.is_uncorrected) && grids.any(is_corrected);
        Self { outdates_stored, ..self }
    }

    pub fn key(&self) -> Key {
        (self.kind, self.job.material.unwrap_or(self.job.main).work, self.outdates_stored)
    }

    /// The key in words. Signatures hash it, so it never changes.
    fn name(&self) -> String {
        let (kind, work, _) = self.key();
        let Some(Kind { plane, outputs }) = kind else {
            let materials = if self.job.material.is_some() { " with materials" } else { "" };
            let culling = if work.culls() { "" } else { ", without culling" };
            return format!("terrain{materials}{culling}");
        };
        let outputs = if outputs == Outputs::All { "fields" } else { "the first output" };
        let baseline = if work == Work::BaselineFields { ", as a baseline" } else { "" };
        match plane {
            Some(plane) => format!("{outputs} in the {plane} plane{baseline}"),
            None => format!("{outputs} in 3D{baseline}"),
        }
    }

    pub fn signature(&self) -> Result<u128, GpuError> {
        self.job.signature(&self.name())
    }

    /// The module of each pass, if the stack came with ones that fit.
    pub fn stored_modules(&self, stack: &Stack) -> Option<Vec<Arc<[u32]>>> {
        let stored = stack.compiled.stored_shaders.get().filter(|_| !self.outdates_stored)?;
        let signature = self.signature().ok()?;
        let fits = |(own, modules): &&(u128, Vec<usize>)| {
            *own == signature && modules.len() == self.job.pass_count()
        };
        let (_, modules) = stored.jobs.iter().find(fits)?;
        Some(modules.iter().map(|&index| stored.modules[index][..].into()).collect())
    }

    /// The module of each pass, from the shader compiler.
    #[cfg(feature = "vulkan")]
    pub fn compile(&self) -> Result<Vec<Arc<[u32]>>, Error> {
        self.job.sources()?.iter().map(|source| Ok(noiseloom_vk::spirv::compile(source)?)).collect()
    }

    #[cfg(not(feature = "vulkan"))]
    pub fn compile(&self) -> Result<Vec<Arc<[u32]>>, Error> {
        Err(noiseloom_vk::missing_shader(self.name()).into())
    }
}
