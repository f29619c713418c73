//! What a batch computes, and the passes and shaders that it takes.

use std::sync::Arc;

use noiseloom_compiler::CompileError;
use noiseloom_compiler::request::Instance;
use noiseloom_compiler::request::ids::Palette;
use noiseloom_compiler::request::scatter::Sowing;
use noiseloom_compiler::schedule::Schedule;
use noiseloom_graph::Terrain;
use noiseloom_shader::cost::StageCosts;
use noiseloom_shader::passes::{Pass, Work, passes, text};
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

impl Part<'_> {
    pub(crate) fn passes(&self) -> Vec<Pass> {
        passes(self.schedule, self.work)
    }
}

/// What a job writes, with its checked settings.
#[derive(Clone, Copy, Debug)]
pub enum Goal<'a> {
    /// Float fields.
    Fields,
    /// Terrain payloads.
    Terrain(&'a Terrain),
    /// Block ids, and then their sections.
    Ids(Palette),
    /// Vertices, and then their indices.
    Mesh,
    /// Scattered points.
    Points(Sowing),
}

/// What to compute in every region of a batch.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    /// What it writes.
    pub goal: Goal<'a>,
    /// In the order that they run. There is at least one.
    pub parts: Vec<Part<'a>>,
}

impl<'a> Job<'a> {
    /// The part that writes last.
    pub fn last(&self) -> &Part<'a> {
        &self.parts[self.parts.len() - 1]
    }

    /// The results of that part's program.
    pub fn floats(&self) -> u64 {
        self.last().instance.program.code.outputs.len() as u64
    }

    /// The GLSL of each pass. It does not depend on the job's run-time values.
    pub fn sources(&self) -> Result<Vec<String>, CompileError> {
        let mut sources = Vec::new();
        for part in &self.parts {
            for Pass { kind, .. } in part.passes() {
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
