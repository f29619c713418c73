//! What a batch computes, and the passes and shaders that it takes.

use noiseloom_compiler::CompileError;
use noiseloom_compiler::request::Instance;
use noiseloom_compiler::request::bricks::Materials;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_graph::Terrain;
use noiseloom_shader::passes::{Barrier, Pass, PassKind, Work, passes};
use noiseloom_shader::shader;

/// A program, and what it is run for.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// The program and its run-time values.
    pub instance: Instance<'a>,
    /// The program's schedule.
    pub schedule: &'a Schedule,
    /// Which passes run.
    pub work: Work,
}

/// What to compute in every region of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The fields, or the density.
    pub main: Part<'a>,
    /// What chooses the materials, exactly if the terrain has several.
    pub material: Option<Part<'a>>,
    /// The checked settings, exactly if the work is terrain.
    pub terrain: Option<&'a Terrain>,
}

impl<'a> Job<'a> {
    /// The main part, and then that of the materials.
    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        [&self.main].into_iter().chain(&self.material)
    }

    pub(crate) fn materials(&self) -> Materials {
        self.terrain.map_or(Materials::ONE, Materials::of)
    }

    /// The passes of each part. In this order, they are those of the job.
    pub(crate) fn passes(&self) -> Vec<Vec<Pass>> {
        let mut all: Vec<_> = self.parts().map(|part| passes(part.schedule, part.work)).collect();
        if let [density, material] = &mut all[..] {
            let count = density.iter().position(|pass| pass.kind == PassKind::Count);
            density.truncate(count.expect("terrain has that pass"));
            material[0].barrier = Barrier::Compute;
        }
        all
    }

    /// The number of its passes.
    pub fn pass_count(&self) -> usize {
        self.passes().iter().map(Vec::len).sum()
    }

    /// The GLSL of each pass. It does not depend on the job's run-time values.
    pub fn sources(&self) -> Result<Vec<String>, CompileError> {
        let mut sources = Vec::new();
        for (part, passes) in self.parts().zip(self.passes()) {
            for Pass { kind, .. } in passes {
                sources.push(shader::source(
                    part.instance.program,
                    part.schedule,
                    part.work,
                    kind,
                )?);
            }
        }
        Ok(sources)
    }
}
