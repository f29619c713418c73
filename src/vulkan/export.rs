//! Shaders that are compiled ahead of time.

use noiseloom_compiler::request::lod_spacing;
use noiseloom_shader::standalone;
use noiseloom_vk::compile;

use super::request::{Request, stored_key};
use crate::artifact::StoredShaders;
use crate::stack::variant::Outputs;
use crate::{Error, Stack, Terrain};

impl Stack {
    /// The stack with its run-time settings and a cache of its SPIR-V, for
    /// [`from_artifact`](Self::from_artifact). It needs no device.
    ///
    /// The cache covers fields in 3D and in the stack's [`plane`](Self::plane), and terrain with
    /// any settings.
    pub fn to_artifact(&self) -> Result<Vec<u8>, Error> {
        // A shader that is too large is refused before the others take their time to compile.
        let mut jobs = Vec::new();
        self.for_each_request(|request| {
            jobs.push(request.job.sources()?);
            Ok(())
        })?;
        let mut stored = StoredShaders::default();
        for sources in jobs {
            let mut passes = Vec::new();
            for source in &sources {
                let module = compile(source)?;
                let known = stored.modules.iter().position(|known| *known == *module);
                passes.push(known.unwrap_or(stored.modules.len()));
                stored.modules.extend(known.is_none().then(|| module.to_vec()));
            }
            stored.jobs.push((stored_key(&sources), passes));
        }
        self.artifact_with(&stored)
    }

    /// A SPIR-V compute shader that fills a region of `D` dimensions with every output, for other
    /// engines. The seed, the parameters and the level of detail are fixed in it, and
    /// [`Lod::Auto`](crate::Lod::Auto) gives full detail. The manual's page on shaders has its
    /// binding and push constants.
    pub fn to_spirv<const D: usize>(&self) -> Result<Vec<u32>, Error> {
        const { assert!(D == 2 || D == 3, "a region has 2 or 3 dimensions") };
        let part = Request::fields(self.prepare(D, Outputs::All)?).job.parts[0];
        self.check_data(part.instance.program)?;
        let source = standalone::source(&part.instance, lod_spacing(self.lod(), 0.0)?)?;
        Ok(compile(&source)?.to_vec())
    }

    /// Visits each request that an artifact covers.
    pub(super) fn for_each_request(
        &self,
        mut visit: impl FnMut(&Request<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // A second output is both another choice of outputs and a source of materials.
        let variants = self.output_names().len().min(2);
        for (outputs, materials) in
            [(Outputs::All, 1), (Outputs::First, 2)].into_iter().take(variants)
        {
            for dimensions in [2, 3] {
                visit(&Request::fields(self.prepare(dimensions, outputs)?))?;
            }
            for culling in [true, false] {
                let terrain = Terrain::new().culling(culling).palette(vec![[0; 3]; materials]);
                visit(&Request::terrain(&self.density(&terrain)?, &terrain))?;
            }
        }
        Ok(())
    }
}
