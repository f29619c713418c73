//! What a name means where it is written: at the top of a file, or in one call of a function.

use std::collections::HashMap;
use std::iter::successors;
use std::rc::Rc;
use std::sync::Arc;

use super::error::{FileError, Link, Result, TextRange};
use super::function::{Function, FunctionId};
use super::item::Item;
use super::names::{Meaning, Names, Sort};
use super::program::Program;
use super::sources::Sources;
use crate::{Axis, Keyword};

/// The index of a scope. The first are those of the files, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScopeId(u32);

impl ScopeId {
    /// The top level of the file that is being loaded.
    pub const ROOT: Self = Self(0);

    pub fn of_file(file: usize) -> Self {
        Self(file as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub file: usize,
    pub names: Rc<Names<'a>>,
    /// The index of the first definition of the names.
    pub first: usize,
    /// The function that this is a call of.
    pub function: Option<FunctionId>,
    /// Where it is called. A function that is only being tried has no caller.
    pub caller: Option<Item<'a>>,
    /// The index of its first argument among those of all calls.
    pub first_argument: usize,
}

pub(super) struct Scopes<'a> {
    sources: &'a Sources<'a>,
    scopes: Vec<Scope<'a>>,
    functions: Vec<Rc<Function<'a>>>,
    /// The functions of each file.
    function_names: Vec<HashMap<&'a str, FunctionId>>,
}

impl<'a> Scopes<'a> {
    pub fn new(sources: &'a Sources<'a>) -> Self {
        let top = |file| Scope {
            file,
            names: Rc::default(),
            first: 0,
            function: None,
            caller: None,
            first_argument: 0,
        };
        let scopes = (0..sources.files.len()).map(top).collect();
        Self { sources, scopes, functions: Vec::new(), function_names: Vec::new() }
    }

    /// Takes the names of the next file, and reserves their definitions.
    pub fn declare(&mut self, file: usize, program: &mut Program<'a>) -> Result<()> {
        let table = self.sources.table(file);
        let functions = table.section("functions")?;
        let ids = (self.functions.len()..).map(FunctionId);
        let function_names = HashMap::from_iter(functions.iter().map(|it| it.key()).zip(ids));
        let is_function = |name: &str| function_names.contains_key(name);
        let mut names = Names::default();
        let (params, nodes) = (table.section("params")?, table.section("nodes")?);
        params.into_iter().try_for_each(|item| names.add_param(item))?;
        nodes.into_iter().try_for_each(|item| names.add_node(item, &is_function))?;
        for item in functions {
            let name = self.full_name(item);
            self.functions.push(Rc::new(Function::read(item, name, &is_function)?));
        }
        self.scopes[file].first = program.reserve(names.definitions);
        self.scopes[file].names = Rc::new(names);
        self.function_names.push(function_names);
        Ok(())
    }

    pub fn add(&mut self, scope: Scope<'a>) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn get(&self, scope: ScopeId) -> &Scope<'a> {
        &self.scopes[scope.index()]
    }

    pub fn file(&self, scope: ScopeId) -> usize {
        self.get(scope).file
    }

    pub fn function(&self, id: FunctionId) -> Rc<Function<'a>> {
        self.functions[id.0].clone()
    }

    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// The scope, that of its caller, and so on.
    pub fn callers(&self, scope: ScopeId) -> impl Iterator<Item = &Scope<'a>> + Clone {
        successors(Some(self.get(scope)), |scope| Some(self.get(scope.caller?.scope)))
    }

    /// The index of the definition of an entry of `params` or `nodes`.
    pub fn definition(&self, item: Item<'_>) -> usize {
        let Scope { names, first, .. } = self.get(item.scope);
        first + names.by_name[item.key()].index
    }

    /// The key of `item` after the names of the import and the function that it is in.
    pub fn full_name(&self, item: Item<'_>) -> Arc<str> {
        let Scope { file, function, .. } = self.get(item.scope);
        match function {
            Some(id) => member_name(&self.functions[id.0].name, item.key()),
            None => match self.sources.files[*file].prefix.strip_suffix('.') {
                Some(import) => member_name(import, item.key()),
                None => item.key().into(),
            },
        }
    }

    /// A function's own names hide those of its file, and those hide the names of imports.
    pub fn find(&self, scope: ScopeId, name: &str) -> Option<Meaning> {
        let among = |scope: &Scope<'_>, name| scope.names.find(name, scope.first);
        let file = self.file(scope);
        // The coordinates are the first definitions.
        let coordinate = Axis::ALL.iter().position(|axis| axis.name() == name);
        (coordinate.map(Meaning::Value))
            .or_else(|| among(self.get(scope), name))
            .or_else(|| among(&self.scopes[file], name))
            .or_else(|| {
                self.import(file, name).and_then(|(file, name)| among(&self.scopes[file], name))
            })
    }

    pub fn find_function(&self, scope: ScopeId, name: &str) -> Option<FunctionId> {
        let file = self.file(scope);
        let (file, name) = self.import(file, name).unwrap_or((file, name));
        self.function_names[file].get(name).copied()
    }

    /// The file that a name such as `lib.height` reaches into, and the rest of the name.
    fn import<'n>(&self, file: usize, name: &'n str) -> Option<(usize, &'n str)> {
        let (import, rest) = name.split_once('.')?;
        Some((self.sources.files[file].imports.get(import)?.file, rest))
    }

    /// The names that the scope has without a dot.
    pub fn known(&self, scope: ScopeId) -> impl Iterator<Item = &'a str> + Clone {
        let scopes = [self.get(scope), &self.scopes[self.file(scope)]];
        let declared = scopes.into_iter().flat_map(|scope| scope.names.by_name.keys().copied());
        declared.chain(Axis::ALL.iter().map(|axis| axis.name()))
    }

    /// An expression has a name that means nothing.
    pub fn unknown_name(&self, scope: ScopeId, span: TextRange, name: &str) -> FileError {
        if self.find_function(scope, name).is_some() {
            return FileError::at(span, format!("{name:?} is a function; call it as {name}(...)"));
        }
        let dotted = self.unknown_member(scope, span.clone(), name);
        dotted.unwrap_or_else(|| FileError::unknown(span, "name", name, self.known(scope)))
    }

    /// An output has a name that means nothing.
    pub fn unknown_node(&self, scope: ScopeId, span: TextRange, name: &str) -> FileError {
        let names = self.get(scope).names.by_name.iter();
        let nodes = names.filter(|(_, name)| name.sort == Sort::Node).map(|(name, _)| *name);
        let dotted = self.unknown_member(scope, span.clone(), name);
        dotted.unwrap_or_else(|| FileError::unknown(span, "node", name, nodes))
    }

    /// The error for a name of which the part before a dot means something.
    fn unknown_member(&self, scope: ScopeId, span: TextRange, name: &str) -> Option<FileError> {
        let (owner, member) = name.rsplit_once('.')?;
        let file = self.file(scope);
        let imported = self.import(file, owner).map(|(file, name)| (&self.scopes[file], name));
        let mut homes =
            [(self.get(scope), owner), (&self.scopes[file], owner)].into_iter().chain(imported);
        let node = homes.find_map(|(scope, name)| scope.names.by_name.get(name));
        let error = match node.filter(|node| !node.members.is_empty()) {
            Some(node) => FileError::unknown(span, "value", member, node.members.keys().copied()),
            None => {
                let (file, rest) = self.import(file, name)?;
                FileError::unknown(
                    span,
                    "name",
                    rest,
                    self.scopes[file].names.by_name.keys().copied(),
                )
            }
        };
        Some(error.noting(format_args!("in {name:?}")))
    }

    /// `name` is no function of the user's, and none of the `built_in` things that `what` names.
    pub fn unknown_function(
        &self,
        scope: ScopeId,
        span: TextRange,
        what: &str,
        name: &str,
        built_in: Vec<&str>,
    ) -> FileError {
        let of_file = |file: usize| self.function_names[file].keys().copied();
        let file = self.file(scope);
        match (self.import(file, name), name.split_once('.')) {
            (Some((file, rest)), _) => FileError::unknown(span, "function", rest, of_file(file))
                .noting(format_args!("in {name:?}")),
            (None, Some((import, _))) => {
                let imports = self.sources.files[file].imports.keys().map(String::as_str);
                FileError::unknown(span, "import", import, imports)
            }
            (None, None) => FileError::unknown(span, what, name, of_file(file).chain(built_in)),
        }
    }

    /// Gives an error its file and line, and the calls and imports that lead there.
    pub fn locate(&self, error: FileError) -> FileError {
        let scope = error.scope().unwrap_or(ScopeId::ROOT);
        let callers = self.callers(scope);
        let calls = callers
            .clone()
            .filter_map(|scope| scope.caller)
            .map(|call| self.sources.place(Link::Call, self.file(call.scope), call.span().start));
        let imports = self.sources.imports_to(callers.last().map_or(0, |outermost| outermost.file));
        self.sources.locate(error, self.file(scope)).reached_by(calls.chain(imports))
    }
}

/// The name of a node for people. A long `owner` is cut short, as each of its nodes has a copy.
pub(super) fn member_name(owner: &str, member: &str) -> Arc<str> {
    format!("{owner:.80}.{member}").into()
}
