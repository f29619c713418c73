//! Loading with options.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::sources::{Gatherer, Resolver, Sources, Texts};
use super::{FileError, check_size, folder, load};
use crate::Graph;

/// Reads stack files as [`Graph::load`] and [`Graph::from_toml`] do, with a choice of where imports
/// come from and which nodes are outputs.
#[derive(Default)]
#[must_use]
pub struct Loader<'r> {
    resolver: Option<Box<Resolver<'r>>>,
    outputs: Vec<String>,
    imports: Vec<PathBuf>,
}

impl<'r> Loader<'r> {
    /// A loader with no resolver, which takes the outputs that a file lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the text of every import from `resolver`, which is asked once for each path.
    ///
    /// The path is the import's, joined to the folder of the file that names it, with `.` and `..`
    /// worked out as far as they can be. It may be absolute or start with `..`: what may be read is
    /// up to the resolver.
    pub fn resolver(self, resolver: impl FnMut(&Path) -> io::Result<String> + 'r) -> Self {
        Self { resolver: Some(Box::new(resolver)), ..self }
    }

    /// Makes any named node an output, after those that the file lists. It may be a name such as
    /// `lib.height` or `biome.top`. The file then needs no `output` of its own.
    pub fn output(mut self, name: &str) -> Self {
        self.outputs.push(name.into());
        self
    }

    /// Reads a stack file and its imports.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Graph, FileError> {
        self.imports.clear();
        let path = path.as_ref();
        let unreadable = |error| FileError::new(format!("cannot read the file: {error}"));
        let text = folder::read(path).map_err(unreadable).and_then(folder::decode);
        self.graph(&text.map_err(|error| error.in_file(Some(path)))?, Some(path))
    }

    /// Reads the text of a stack file. Without a resolver it refuses imports.
    pub fn parse(&mut self, text: &str) -> Result<Graph, FileError> {
        self.imports.clear();
        check_size(text.len())?;
        self.graph(text, None)
    }

    /// The files that the last load imported or looked for, whether it succeeded or not. Its result
    /// stays the same until one of these or the stack file changes.
    pub fn imports(&self) -> &[PathBuf] {
        &self.imports
    }

    fn graph(&mut self, text: &str, path: Option<&Path>) -> Result<Graph, FileError> {
        let texts: Texts = std::array::from_fn(|_| OnceCell::new());
        let gatherer = Gatherer::new(&texts, self.resolver.as_deref_mut(), &mut self.imports);
        load::graph(&Sources::gather(text, path, gatherer)?, &self.outputs)
    }
}

/// Leaves out the resolver, which cannot be printed.
impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("outputs", &self.outputs).finish_non_exhaustive()
    }
}
