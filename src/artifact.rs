//! A stack with its settings, as bytes that a game ships.
//!
//! An artifact is [`MAGIC`], its version, the graph, the [`Settings`], the [`StoredShaders`], and a
//! hash of all that. The shaders are only a cache.

use noiseloom_compiler::varying_plane;
use noiseloom_graph::limits::{MAX_ARTIFACT_BYTES, MAX_STORED_STACK_BYTES};
use noiseloom_graph::stored::{self, Stored, Unreadable};
use noiseloom_graph::{Arena, Hasher};

use crate::{Compile, Error, Graph, Lod, Plane, Stack};

/// A transfer that takes the file for text changes the first byte or the last two.
const MAGIC: &[u8] = b"\x89noiseloom\r\n";
/// The version that this release writes. It reads every one up to this. The layout is that of
/// version 1, but release 1.0 would give wrong values for some graphs, so it must refuse them.
const VERSION: u32 = 2;

/// Why an artifact cannot be loaded or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum ArtifactError {
    /// The bytes do not start like one.
    #[error("this is not a Noiseloom artifact; `noiseloom export` writes one from a stack file")]
    NotAnArtifact,
    /// A later release wrote it.
    #[error("the artifact has version {found}, and this Noiseloom reads versions 1 to {newest}")]
    #[non_exhaustive]
    Version { found: u32, newest: u32 },
    /// It is intact, and holds a node, setting or value of a later release.
    #[error("the artifact needs a later Noiseloom: this one does not know {what}")]
    #[non_exhaustive]
    Unsupported { what: String },
    /// It is past a limit on its size.
    #[error("{what} is larger than the limit of {} MiB", limit >> 20)]
    #[non_exhaustive]
    TooLarge { what: &'static str, limit: usize },
    /// It was changed or cut short.
    #[error("the artifact is damaged: {cause}")]
    #[non_exhaustive]
    Damaged { cause: String },
}

const ARTIFACT_TOO_LARGE: ArtifactError =
    ArtifactError::TooLarge { what: "the artifact", limit: MAX_ARTIFACT_BYTES };
const STACK_TOO_LARGE: ArtifactError =
    ArtifactError::TooLarge { what: "the artifact's stack", limit: MAX_STORED_STACK_BYTES };

fn damaged(cause: &str) -> ArtifactError {
    ArtifactError::Damaged { cause: cause.into() }
}

/// Not a `From`, which would put an internal type in the public API.
fn refusal(error: Unreadable) -> ArtifactError {
    match error {
        Unreadable::CutShort => damaged("it is cut short"),
        Unreadable::Unknown(what) => ArtifactError::Unsupported { what },
        Unreadable::Invalid(cause) => ArtifactError::Damaged { cause },
    }
}

/// What a stack has besides its graph.
struct Settings {
    /// Indices into the graph's outputs.
    outputs: Vec<usize>,
    /// In the order of the graph's parameters.
    params: Vec<f32>,
    seed: u64,
    lod: Lod,
    plane: Plane,
}

impl Stored for Settings {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.outputs.write(bytes);
        self.params.write(bytes);
        self.seed.write(bytes);
        self.lod.write(bytes);
        self.plane.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> stored::Result<Self> {
        Ok(Self {
            outputs: Stored::read(bytes)?,
            params: Stored::read(bytes)?,
            seed: Stored::read(bytes)?,
            lod: Stored::read(bytes)?,
            plane: Stored::read(bytes)?,
        })
    }
}

/// A cache of the SPIR-V of a stack's jobs.
#[derive(Debug, Default)]
pub(crate) struct StoredShaders {
    /// No two are equal.
    pub modules: Vec<Vec<u32>>,
    /// The key of each job's shaders, and the module of each of its passes.
    pub jobs: Vec<(u128, Vec<usize>)>,
}

impl Stored for StoredShaders {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.modules.write(bytes);
        self.jobs.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> stored::Result<Self> {
        let mut modules = Vec::new();
        // Each is checked at once, because a list of empty ones takes many times its bytes.
        for _ in 0..usize::read(bytes)? {
            let module = Some(Vec::read(bytes)?).filter(|module| is_spirv(module));
            modules.push(module.ok_or_else(|| Unreadable::invalid("a shader is not SPIR-V"))?);
        }
        let jobs: Vec<(u128, Vec<usize>)> = Stored::read(bytes)?;
        if jobs.iter().flat_map(|job| &job.1).any(|&module| module >= modules.len()) {
            return Err(Unreadable::invalid("a shader is missing"));
        }
        Ok(Self { modules, jobs })
    }
}

/// Whether `module` is a header and then whole instructions.
fn is_spirv(module: &[u32]) -> bool {
    const SPIRV_MAGIC: u32 = 0x0723_0203;
    const HEADER_WORDS: usize = 5;
    let mut end = HEADER_WORDS;
    while let Some(length @ 1..) = module.get(end).map(|first| first >> 16) {
        end += length as usize;
    }
    end == module.len() && module[0] == SPIRV_MAGIC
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
    /// it runs the stored shaders if this release wrote them, and otherwise compiles its own.
    ///
    /// An artifact has at most 64 MiB, of which its graph and settings take at most 8. A checksum
    /// catches damage, but not forgery. Shaders are code for the driver, so use Vulkan only with
    /// artifacts that you trust.
    pub fn from_artifact(bytes: &[u8]) -> Result<Self, Error> {
        let (version, body) = unseal(bytes)?;
        let (graph, Settings { outputs, params, seed, lod, plane }, shaders) = parse(body)?;
        let mut stack = graph.compile()?;
        if outputs != stack.compiled.outputs {
            stack = stack.recompiled(outputs, stack.compiled.passes)?;
        }
        // An artifact does not say whether its plane was chosen. In version 1 this one was not.
        if version == 1 && plane == varying_plane(stack.graph(), stack.compiled.outputs[0])? {
            stack.compiled.set_default_plane(plane);
        }
        stack.compiled.stored_shaders.get_or_init(|| shaders);
        let stack = stack.with_params(&params)?.with_seed(seed).with_lod(lod);
        Ok(if plane == stack.plane() { stack } else { stack.with_plane(plane) })
    }

    /// An artifact with no cache of shaders, which is quick to write and needs no feature. It has
    /// the same values, and compiles its own shaders if it runs on Vulkan.
    ///
    /// ```
    /// use noiseloom::prelude::*;
    ///
    /// let stack = Noise::perlin().compile()?.with_seed(7);
    /// let copy = Stack::from_artifact(&stack.to_artifact_without_shaders()?)?;
    /// assert_eq!(copy.sample([1.5, 2.5])?, stack.sample([1.5, 2.5])?);
    /// # Ok::<(), noiseloom::Error>(())
    /// ```
    pub fn to_artifact_without_shaders(&self) -> Result<Vec<u8>, Error> {
        self.artifact_with(&StoredShaders::default())
    }

    pub(crate) fn artifact_with(&self, shaders: &StoredShaders) -> Result<Vec<u8>, Error> {
        let params = self.graph().params().iter().map(|param| self.param(param.name()));
        let settings = Settings {
            outputs: self.compiled.outputs.clone(),
            params: params.collect::<Result<_, _>>()?,
            seed: self.seed(),
            lod: self.lod(),
            plane: self.plane(),
        };
        let mut bytes = MAGIC.to_vec();
        VERSION.write(&mut bytes);
        self.graph().write(&mut bytes);
        settings.write(&mut bytes);
        shaders.write(&mut bytes);
        bytes.extend(checksum(&bytes));
        // What is past a limit of loading is refused now, and not in the game.
        parse(unseal(&bytes)?.1)?;
        Ok(bytes)
    }
}

fn parse(body: &[u8]) -> Result<(Graph, Settings, StoredShaders), ArtifactError> {
    let head = &body[..body.len().min(MAX_STORED_STACK_BYTES)];
    let mut rest = head;
    let (graph, settings) = <(Graph, Settings)>::read(&mut rest).map_err(|error| match error {
        Unreadable::CutShort if head.len() < body.len() => STACK_TOO_LARGE,
        error => refusal(error),
    })?;
    let suits = settings.outputs.iter().max().is_some_and(|&last| last < graph.outputs().len())
        && settings.params.len() == graph.params().len();
    if !suits {
        return Err(damaged("its settings do not suit its graph"));
    }
    let mut rest = &body[head.len() - rest.len()..];
    let shaders = StoredShaders::read(&mut rest).map_err(refusal)?;
    if !rest.is_empty() {
        return Err(damaged("it goes on after its shaders"));
    }
    Ok((graph, settings, shaders))
}

/// The version, and what lies between it and the checksum.
fn unseal(bytes: &[u8]) -> Result<(u32, &[u8]), ArtifactError> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(ArtifactError::NotAnArtifact)?;
    let found = u32::read(&mut rest).map_err(refusal)?;
    if !(1..=VERSION).contains(&found) {
        return Err(ArtifactError::Version { found, newest: VERSION });
    }
    if bytes.len() > MAX_ARTIFACT_BYTES {
        return Err(ARTIFACT_TOO_LARGE);
    }
    match rest.split_last_chunk() {
        Some((body, sum)) if *sum == checksum(&bytes[..bytes.len() - sum.len()]) => {
            Ok((found, body))
        }
        _ => Err(damaged("it does not match its checksum")),
    }
}
