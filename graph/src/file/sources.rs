//! Gathers a stack file and all that it imports, each file once.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::iter::successors;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::error::{FileError, FilePlace, Link, Result, TextRange};
use super::folder::{self, Folder};
use super::item::Item;
use super::names::check_word;
use super::scope::ScopeId;
use super::table::Table;
use super::{document, load};
use crate::limits::{MAX_FILE_BYTES, MAX_IMPORT_DEPTH, MAX_IMPORT_NAME_BYTES, MAX_IMPORTS};

/// Gives the text of an imported file.
pub(super) type Resolver<'r> = dyn FnMut(&Path) -> io::Result<String> + 'r;

/// Holds the texts of imports, so that more can be added while the first are borrowed.
pub(super) type Texts = [OnceCell<String>; MAX_IMPORTS];

pub(super) struct SourceFile<'a> {
    pub path: Option<PathBuf>,
    pub text: &'a str,
    document: DeTable<'a>,
    /// Starts the names of its parameters: each import on the shortest way to it, with a dot.
    pub prefix: String,
    /// The file and offset of the last import on that way.
    importer: Option<(usize, usize)>,
    pub imports: BTreeMap<String, Import>,
}

pub(super) struct Import {
    /// The index of the imported file.
    pub file: usize,
    span: TextRange,
}

/// The first file is the one that is being loaded. Nearer imports come before further ones.
pub(super) struct Sources<'a> {
    pub files: Vec<SourceFile<'a>>,
}

/// An entry of `imports`.
struct Request {
    name: String,
    written: String,
    span: TextRange,
}

/// Finds and reads the imports for [`Sources::gather`].
pub(super) struct Gatherer<'a, 'g, 'r> {
    texts: &'a Texts,
    resolver: Option<&'g mut Resolver<'r>>,
    /// Receives the path of each import, also of one that cannot be read.
    looked_for: &'g mut Vec<PathBuf>,
    /// The index of each file, by a path that no other spelling of it has.
    by_identity: HashMap<PathBuf, usize>,
    imports: usize,
}

impl<'a, 'g, 'r> Gatherer<'a, 'g, 'r> {
    pub fn new(
        texts: &'a Texts,
        resolver: Option<&'g mut Resolver<'r>>,
        looked_for: &'g mut Vec<PathBuf>,
    ) -> Self {
        Self { texts, resolver, looked_for, by_identity: HashMap::new(), imports: 0 }
    }

    /// Returns the index of the requested file, which is added if it is new.
    fn import(
        &mut self,
        sources: &mut Sources<'a>,
        importer: usize,
        request: &Request,
    ) -> Result<usize> {
        let Request { name, written, span } = request;
        let refuse = |problem: String| {
            let error =
                FileError::at(span.clone(), format!("cannot import {written:?}: {problem}"));
            sources.locate(error, importer).reached_by(sources.imports_to(importer))
        };
        self.imports += 1;
        if self.imports > MAX_IMPORTS {
            return Err(refuse(format!(
                "the stack has more than the limit of {MAX_IMPORTS} imports"
            )));
        }
        let SourceFile { path: from, prefix, .. } = &sources.files[importer];
        let (path, identity) = self.find(from.as_deref(), written).map_err(refuse)?;
        if let Some(&file) = self.by_identity.get(&identity) {
            return Ok(file);
        } else if sources.way_to(importer).count() == MAX_IMPORT_DEPTH {
            return Err(refuse(format!(
                "imports nest deeper than the limit of {MAX_IMPORT_DEPTH}"
            )));
        }
        let bytes = match &mut self.resolver {
            Some(resolver) => resolver(&path).map(String::into_bytes),
            None => folder::read(&identity),
        };
        let bytes = bytes.map_err(|error| refuse(error.to_string()))?;
        if sources.files.iter().map(|file| file.text.len()).sum::<usize>() + bytes.len()
            > MAX_FILE_BYTES
        {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(refuse(format!(
                "together the files are larger than the limit of {limit} MiB"
            )));
        }
        let (file, prefix) = (sources.files.len(), format!("{prefix}{name}."));
        self.by_identity.insert(identity, file);
        let added =
            folder::decode(bytes).map_err(|error| error.in_file(Some(&path))).and_then(|text| {
                let text = self.texts[file - 1].get_or_init(|| text);
                sources.add(Some(&path), text, prefix, Some((importer, span.start)))
            });
        added.map(|()| file).map_err(|error| {
            let place = sources.place(Link::Import, importer, span.start);
            error.reached_by([place].into_iter().chain(sources.imports_to(importer)))
        })
    }

    /// The path of what the file `from` imports, and its identity.
    fn find(
        &mut self,
        from: Option<&Path>,
        written: &str,
    ) -> std::result::Result<(PathBuf, PathBuf), String> {
        folder::check_spelling(written)?;
        if self.resolver.is_some() {
            let beside = from.and_then(Path::parent).unwrap_or(Path::new(""));
            let path = folder::normalised(&beside.join(written));
            self.note(&path);
            return Ok((path.clone(), path));
        }
        let folder = Folder::of(from.ok_or(
            "text has no folder, so `from_toml` reads no files; use `Graph::load`, or \
             `Graph::from_toml_with` and a resolver",
        )?)?;
        let path = folder.join(written)?;
        self.note(&path);
        folder.admit(&path).map(|real| (path, real))
    }

    fn note(&mut self, path: &Path) {
        if !self.looked_for.iter().any(|other| other == path) {
            self.looked_for.push(path.into());
        }
    }
}

impl<'a> Sources<'a> {
    pub fn gather(
        text: &'a str,
        path: Option<&Path>,
        mut gatherer: Gatherer<'a, '_, '_>,
    ) -> Result<Self> {
        let mut sources = Self { files: Vec::new() };
        sources.add(path, text, String::new(), None)?;
        let identity = match gatherer.resolver {
            Some(_) => path.map(folder::normalised),
            None => path.and_then(|path| path.canonicalize().ok()),
        };
        gatherer.by_identity.extend(identity.map(|identity| (identity, 0)));
        let mut importer = 0;
        while importer < sources.files.len() {
            let entries = sources.table(importer).section("imports");
            let requests = entries.and_then(|entries| entries.into_iter().map(request).collect());
            let requests: Vec<Request> = requests.map_err(|error| {
                sources.locate(error, importer).reached_by(sources.imports_to(importer))
            })?;
            for request in requests {
                let file = gatherer.import(&mut sources, importer, &request)?;
                sources.files[importer]
                    .imports
                    .insert(request.name, Import { file, span: request.span });
            }
            importer += 1;
        }
        sources.refuse_cycles(0, &mut Vec::new(), &mut vec![false; sources.files.len()])?;
        Ok(sources)
    }

    fn add(
        &mut self,
        path: Option<&Path>,
        text: &'a str,
        prefix: String,
        importer: Option<(usize, usize)>,
    ) -> Result<()> {
        let scope = ScopeId::of_file(self.files.len());
        let checked = document::parse(text).and_then(|document| {
            load::check_top(&Table::new(text, &document, 0..0, scope)).map(|()| document)
        });
        let document = checked.map_err(|error| error.located_in(text).in_file(path))?;
        let (path, imports) = (path.map(Into::into), BTreeMap::new());
        self.files.push(SourceFile { path, text, document, prefix, importer, imports });
        Ok(())
    }

    /// Follows the imports of `file`, which the files and offsets of `way` lead to.
    fn refuse_cycles(
        &self,
        file: usize,
        way: &mut Vec<(usize, usize)>,
        is_done: &mut [bool],
    ) -> Result<()> {
        for (name, Import { file: imported, span }) in &self.files[file].imports {
            if *imported == file || way.iter().any(|(importer, _)| importer == imported) {
                let message = format!("imports form a cycle: {name:?} leads back to this file");
                let chain = way.iter().rev().map(|&(file, at)| self.place(Link::Import, file, at));
                return Err(self
                    .locate(FileError::at(span.clone(), message), file)
                    .reached_by(chain));
            } else if !is_done[*imported] {
                way.push((file, span.start));
                self.refuse_cycles(*imported, way, is_done)?;
                way.pop();
            }
        }
        is_done[file] = true;
        Ok(())
    }

    /// The top level of a file.
    pub fn table(&self, file: usize) -> Table<'_> {
        let SourceFile { text, document, .. } = &self.files[file];
        Table::new(text, document, 0..0, ScopeId::of_file(file))
    }

    /// Gives an error in a file its path and line.
    pub fn locate(&self, error: FileError, file: usize) -> FileError {
        let SourceFile { path, text, .. } = &self.files[file];
        error.located_in(text).in_file(path.as_deref())
    }

    pub fn place(&self, link: Link, file: usize, offset: usize) -> FilePlace {
        let SourceFile { path, text, .. } = &self.files[file];
        FilePlace::new(link, path.as_deref(), text, offset)
    }

    /// The imports on the shortest way to a file, from the last to the first.
    pub fn imports_to(&self, file: usize) -> impl Iterator<Item = FilePlace> {
        self.way_to(file).map(|(importer, offset)| self.place(Link::Import, importer, offset))
    }

    fn way_to(&self, file: usize) -> impl Iterator<Item = (usize, usize)> {
        successors(self.files[file].importer, |&(importer, _)| self.files[importer].importer)
    }
}

fn request(item: Item<'_>) -> Result<Request> {
    let name = item.key();
    check_word(name, "an import").map_err(|problem| item.key_error(problem))?;
    if name.len() > MAX_IMPORT_NAME_BYTES {
        let limit = MAX_IMPORT_NAME_BYTES;
        return Err(item.key_error(format!("the name is longer than the limit of {limit} bytes")));
    }
    Ok(Request { name: name.into(), written: item.text()?.into(), span: item.span() })
}
