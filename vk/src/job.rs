//! What a batch computes, and the passes and shaders that it takes.

use std::sync::Arc;

use noiseloom_compiler::CompileError;
use noiseloom_compiler::request::Instance;
use noiseloom_compiler::request::bricks::Materials;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_graph::Terrain;
use noiseloom_shader::cost::StageCosts;
use noiseloom_shader::passes::{Pass, PassKind, Work, passes, text};
use noiseloom_shader::spirv;

use crate::GpuError;

/// A program, and what it is run for.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// The program and its run-time values.
    pub instance: Instance<'a>,
    /// The program's schedule.
    pub schedule: &'a Schedule,
    /// What the schedule's stages cost.
    pub costs: &'a StageCosts,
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
        if let [density, _] = &mut all[..] {
            let count = density.iter().position(|pass| pass.kind == PassKind::Count);
            density.truncate(count.expect("terrain has that pass"));
        }
        all
    }

    /// The GLSL of each pass. It does not depend on the job's run-time values.
    pub fn sources(&self) -> Result<Vec<String>, CompileError> {
        let mut sources = Vec::new();
        for (part, passes) in self.parts().zip(self.passes()) {
            for Pass { kind, .. } in passes {
                sources.push(text::source(part.instance.program, part.schedule, part.work, kind)?);
            }
        }
        Ok(sources)
    }
}

/// The SPIR-V of a shader's GLSL.
pub fn compile(source: &str) -> Result<Arc<[u32]>, GpuError> {
    spirv::compile(source).map_err(|error| GpuError::MissingShader { what: error.to_string() })
}
