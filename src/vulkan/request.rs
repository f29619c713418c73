//! A job of a stack, and where its SPIR-V comes from.

use std::sync::Arc;

use noiseloom_graph::Hasher;
use noiseloom_shader::passes::Work;
use noiseloom_shader::spirv;
use noiseloom_vk::{Goal, Job, Part, compile};

use crate::stack::fields::Prepared;
use crate::stack::ids::IdRequest;
use crate::stack::scatter::{BedPrograms, ScatterRequest};
use crate::stack::surface::SurfacePrograms;
use crate::stack::terrain::Density;
use crate::stack::variant::{Kind, Outputs, Running, Variant};
use crate::{Error, Stack, Terrain};

/// A job, and the kind of field that it runs if it has a choice.
pub(super) struct Request<'a> {
    pub job: Job<'a>,
    kind: Option<Kind>,
}

/// What tells the shaders of a request from the others of its stack.
pub(super) type Key = (Option<Kind>, Work);

fn part<'a, P>(&Running { variant, instance }: &Running<'a, P>, work: Work) -> Part<'a> {
    let Variant { schedule, costs, .. } = variant;
    Part { instance, schedule, costs, work }
}

/// The parts of a surface, given the work of its density and of its other outputs.
fn surface_parts<'a>(programs: &SurfacePrograms<'a>, [first, second]: [Work; 2]) -> Vec<Part<'a>> {
    let SurfacePrograms { signs, density, shading } = programs;
    let culling = signs.instance.program.skips;
    vec![part(signs, Work::Signs { culling }), part(density, first), part(shading, second)]
}

impl<'a> Request<'a> {
    pub fn fields(Prepared { kind, variant, instance }: Prepared<'a>) -> Self {
        let parts = vec![part(&Running { variant, instance }, Work::Fields)];
        Self { job: Job { goal: Goal::Fields, parts }, kind: Some(kind) }
    }

    pub fn terrain(density: &'a Density<'_>, terrain: &'a Terrain) -> Self {
        let (main, culling) =
            (&Running { variant: density.variant, instance: density.instance() }, terrain.culling);
        let parts = match density.material {
            None => vec![part(main, Work::Terrain { culling })],
            Some((instance, variant)) => vec![
                part(main, Work::Signs { culling }),
                part(&Running { variant, instance }, Work::Materials { culling }),
            ],
        };
        Self { job: Job { goal: Goal::Terrain(terrain), parts }, kind: None }
    }

    pub fn ids(IdRequest { program, palette, .. }: &IdRequest<'a>) -> Self {
        let parts = vec![part(program, Work::Ids { culling: program.instance.program.skips })];
        Self { job: Job { goal: Goal::Ids(*palette), parts }, kind: None }
    }

    pub fn mesh(programs: &SurfacePrograms<'a>) -> Self {
        let parts = surface_parts(programs, [Work::Triangles, Work::Vertices]);
        Self { job: Job { goal: Goal::Mesh, parts }, kind: None }
    }

    pub fn scatter(stack: &Stack, ScatterRequest { bed, sowing, .. }: &ScatterRequest<'a>) -> Self {
        let (on_surface, is_thinned) = (sowing.is_on_surface(), sowing.density.is_some());
        let points = Work::Points { on_surface, is_thinned };
        let (parts, plane) = match bed {
            BedPrograms::Plane(outputs) => (vec![part(outputs, points)], Some(stack.plane())),
            BedPrograms::Surface(all) => (surface_parts(all, [Work::Candidates, points]), None),
        };
        let kind = Some(Kind { plane, outputs: Outputs::All });
        Self { job: Job { goal: Goal::Points(*sowing), parts }, kind }
    }

    pub fn key(&self) -> Key {
        (self.kind, self.job.last().work)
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
