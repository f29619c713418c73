//! A stack with its SPIR-V, as bytes that a game ships.
//!
//! An artifact is [`MAGIC`], its version, the graph, the [`Settings`], the [`StoredShaders`], and a
//! hash of all that. `docs/embedding.md` has the rule that keeps older ones working.

use noiseloom_graph::Hasher;
use noiseloom_graph::stored::{self, Damage, Stored};

use crate::{Compile, Error, Graph, Lod, Plane, Stack};

/// A transfer that takes the file for text changes the first byte or the last two.
const MAGIC: &[u8] = b"\x89noiseloom\r\n";
/// The version that this release writes. It reads every one up to this.
const VERSION: u32 = 1;

/// Why bytes cannot be loaded as an artifact.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum ArtifactError {
    /// They do not start like one.
    #[error("this is not a Noiseloom artifact; `noiseloom export` writes one from a stack file")]
    NotAnArtifact,
    /// A later release wrote it.
    #[error("the artifact has version {found}, and this Noiseloom reads versions 1 to {newest}")]
    #[non_exhaustive]
    Version { found: u32, newest: u32 },
    /// It was changed or cut short.
    #[error("the artifact is damaged: {cause}")]
    #[non_exhaustive]
    Damaged { cause: String },
}

impl From<Damage> for ArtifactError {
    fn from(Damage(cause): Damage) -> Self {
        Self::Damaged { cause }
    }
}

/// The outputs and the parameters' values, then the seed, the LOD and the plane.
type Settings = ((Vec<usize>, Vec<f32>), (u64, (Lod, Plane)));

/// The SPIR-V of a stack's jobs.
#[derive(Debug, Default)]
pub(crate) struct StoredShaders {
    /// No two are equal.
    pub modules: Vec<Vec<u32>>,
    /// Each job's signature, and the module of each of its passes.
    pub jobs: Vec<(u128, Vec<usize>)>,
}

impl Stored for StoredShaders {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.modules.write(bytes);
        self.jobs.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> stored::Result<Self> {
        let this = Self { modules: Stored::read(bytes)?, jobs: Stored::read(bytes)? };
        let mut used = this.jobs.iter().flat_map(|job| &job.1);
        let is_whole = this.modules.iter().all(|module| is_spirv(module))
            && used.all(|&module| module < this.modules.len());
        if is_whole { Ok(this) } else { Err(Damage("a shader is missing or is not SPIR-V".into())) }
    }
}

/// Whether `module` is a header and then whole instructions.
fn is_spirv(module: &[u32]) -> bool {
    let mut end = 5;
    while let Some(length @ 1..) = module.get(end).map(|first| first >> 16) {
        end += length as usize;
    }
    end == module.len() && module[0] == 0x0723_0203
}

fn checksum(bytes: &[u8]) -> [u8; 16] {
    let mut hasher = Hasher::default();
    hasher.write(bytes);
    u128::from(hasher.finish()).to_le_bytes()
}

impl Stack {
    /// Loads what `to_artifact` or `noiseloom export` wrote, in this release or an earlier one. It
    /// needs no feature, and the bytes need no alignment.
    ///
    /// The stack has the outputs, seed, parameters, LOD and plane that it was saved with. On Vulkan
    /// it runs the stored shaders, as do the stacks that its `with_` methods give.
    ///
    /// A checksum catches damage, but not forgery. Shaders are code for the driver, so use Vulkan
    /// only with artifacts that you trust.
    pub fn from_artifact(bytes: &[u8]) -> Result<Self, Error> {
        let (graph, settings, shaders) = parse(bytes)?;
        let ((outputs, params), (seed, (lod, plane))) = settings;
        let mut stack = graph.compile()?;
        if outputs != stack.compiled.outputs {
            stack = stack.recompiled(outputs, stack.compiled.passes)?;
        }
        stack.compiled.stored_shaders.get_or_init(|| shaders);
        let stack = stack.with_params(&params)?.with_seed(seed).with_lod(lod);
        Ok(if plane == stack.plane() { stack } else { stack.with_plane(plane) })
    }

    #[cfg(feature = "vulkan")]
    pub(crate) fn artifact_with(&self, shaders: &StoredShaders) -> Result<Vec<u8>, Error> {
        let params = self.graph().params().iter().map(|param| self.param(param.name()));
        let settings: Settings = (
            (self.compiled.outputs.clone(), params.collect::<Result<_, _>>()?),
            (self.seed(), (self.lod(), self.plane())),
        );
        let mut bytes = MAGIC.to_vec();
        VERSION.write(&mut bytes);
        self.graph().write(&mut bytes);
        settings.write(&mut bytes);
        shaders.write(&mut bytes);
        bytes.extend(checksum(&bytes));
        Ok(bytes)
    }
}

fn parse(bytes: &[u8]) -> Result<(Graph, Settings, StoredShaders), ArtifactError> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(ArtifactError::NotAnArtifact)?;
    let found = u32::read(&mut rest)?;
    if !(1..=VERSION).contains(&found) {
        return Err(ArtifactError::Version { found, newest: VERSION });
    }
    let is_intact = |&(_, sum): &(_, &[u8; 16])| *sum == checksum(&bytes[..bytes.len() - 16]);
    let intact = rest.split_last_chunk().filter(is_intact);
    let (mut body, _) = intact.ok_or(Damage("it does not match its checksum".into()))?;

    let (graph, (settings, shaders)) = <(Graph, (Settings, _))>::read(&mut body)?;
    let (outputs, params) = &settings.0;
    let is_consistent = body.is_empty()
        && outputs.iter().max().is_some_and(|&last| last < graph.outputs().len())
        && params.len() == graph.params().len();
    if !is_consistent {
        return Err(Damage("its settings do not suit its graph".into()).into());
    }
    Ok((graph, settings, shaders))
}
