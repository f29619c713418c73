//! Reads definitions into a program, and expands the calls in them.
//!
//! A call only reserves its definitions. They wait in a queue with its arguments, so that no
//! definition is read in the middle of another, and no chain of calls deepens the stack.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use super::arguments::Passed;
use super::error::{FileError, Result};
use super::function::FunctionId;
use super::item::Item;
use super::program::{Action, Program};
use super::scope::{Scope, ScopeId, Scopes};
use super::sources::Sources;
use super::written::{IdleKeys, Origin};
use super::{biomes, node};
use crate::builder::check_range;
use crate::idle::Finding;
use crate::limits::{MAX_CALL_DEPTH, MAX_EXPANDED_BYTES};
use crate::{Axis, IdleSetting, Keyword, Op};

/// A reserved definition that is yet to be read.
enum Waiting<'a> {
    /// The value of a function in the scope of a call, and with it the function's nodes.
    Call(FunctionId, ScopeId),
    /// An input, with the name of the node that holds it.
    Input(Item<'a>, Arc<str>),
}

pub(super) struct Reader<'a> {
    pub scopes: Scopes<'a>,
    pub program: Program<'a>,
    /// The name of the definition that is being read.
    pub name: Arc<str>,
    /// The arguments of all calls.
    pub passed: Vec<Passed<'a>>,
    /// The `range` of each definition that has one.
    pub ranges: HashMap<usize, RangeInclusive<f32>>,
    pub idle_keys: IdleKeys,
    files: usize,
    queue: VecDeque<(usize, Waiting<'a>)>,
    /// Whether each function has been called.
    is_called: Vec<bool>,
    expanded_bytes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources<'a>) -> Self {
        Self {
            scopes: Scopes::new(sources),
            program: Program::default(),
            name: Arc::default(),
            passed: Vec::new(),
            ranges: HashMap::new(),
            idle_keys: IdleKeys::new(),
            files: sources.files.len(),
            queue: VecDeque::new(),
            is_called: Vec::new(),
            expanded_bytes: 0,
        }
    }

    /// Defines the coordinates, and takes the names of every file.
    pub fn declare(&mut self) -> Result<()> {
        for &axis in Axis::ALL {
            let index = self.program.reserve(1);
            self.define(index, axis.name().into(), None, |reader| {
                reader.program.apply(Op::Coordinate(axis), 0, Origin::default())
            })?;
        }
        for file in 0..self.files {
            let declared = self.scopes.declare(file, &mut self.program);
            declared.map_err(|error| error.in_scope(ScopeId::of_file(file)))?;
        }
        self.is_called = vec![false; self.scopes.function_count()];
        Ok(())
    }

    /// Makes the steps that `read` appends the definition with this index.
    pub fn define(
        &mut self,
        index: usize,
        name: Arc<str>,
        declaration: Option<Item<'a>>,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.name = name.clone();
        read(self)?;
        self.program.define(index, name, declaration);
        Ok(())
    }

    /// Reads an entry of a file's `nodes`, with all that it calls.
    pub fn top_node(&mut self, item: Item<'a>) -> Result<()> {
        let first_argument = self.passed.len();
        self.node(item).map_err(|error| blame(error, item))?;
        self.read_waiting(first_argument)
    }

    /// Finds the faults of the functions that nothing calls, by a call with unknown arguments.
    pub fn try_uncalled_functions(&mut self) -> Result<()> {
        for id in (0..self.is_called.len()).map(FunctionId) {
            if !self.is_called[id.0] {
                let (item, first_argument) = (self.scopes.function(id).item, self.passed.len());
                self.expand(id, None).map_err(|error| blame(error, item))?;
                self.read_waiting(first_argument)?;
            }
        }
        Ok(())
    }

    /// Appends the call at `caller`. An argument that is not `given` must have a default.
    pub fn call(
        &mut self,
        id: FunctionId,
        caller: Item<'a>,
        given: Vec<Option<Item<'a>>>,
    ) -> Result<()> {
        let calling = self.scopes.callers(caller.scope).filter_map(|scope| scope.function);
        if let Some(depth) = calling.clone().position(|other| other == id) {
            let name = |id| format!("{:?}", self.scopes.function(id).name);
            let mut names =
                Vec::from_iter([id].into_iter().chain(calling.take(depth + 1)).map(name));
            names.reverse();
            return Err(caller.error(format!("a function calls itself: {}", names.join(" -> "))));
        } else if calling.count() == MAX_CALL_DEPTH {
            return Err(
                caller.error(format!("calls nest deeper than the limit of {MAX_CALL_DEPTH}"))
            );
        }
        let value = self.expand(id, Some((caller, given)));
        self.program.push(Action::Reference(value.map_err(|error| caller.error(error.message()))?));
        Ok(())
    }

    /// Makes the scope of a call, and returns the index of the definition of its value.
    fn expand(
        &mut self,
        id: FunctionId,
        call: Option<(Item<'a>, Vec<Option<Item<'a>>>)>,
    ) -> Result<usize> {
        let function = self.scopes.function(id);
        self.is_called[id.0] = true;
        self.program.count_node()?;
        self.charge(function.weight)?;
        let value = self.program.reserve(1 + function.names.definitions);
        let (caller, given) = call.unzip();
        let scope = Scope {
            file: self.scopes.file(function.item.scope),
            names: function.names.clone(),
            first: value + 1,
            function: Some(id),
            caller,
            first_argument: self.passed.len(),
        };
        // A default is part of the call, and yet sees only the names of the function's file.
        let mut outside = None;
        for (index, argument) in function.arguments.iter().enumerate() {
            let mut default = || {
                let default = argument.default?;
                let new = || self.scopes.add(Scope { names: Rc::default(), ..scope.clone() });
                Some(default.in_scope(*outside.get_or_insert_with(new)))
            };
            let given = given.as_ref().and_then(|given| given[index]);
            let holder = if given.is_some() { &self.name } else { &function.name }.clone();
            let item = caller.and_then(|_| given.or_else(&mut default));
            self.passed.push(Passed::new(item.map(|item| item.passed_as(argument.name)), holder));
        }
        self.queue.push_back((value, Waiting::Call(id, self.scopes.add(scope))));
        Ok(value)
    }

    /// Reserves a definition for an input of the node named `holder`, and returns its index.
    pub fn defer(&mut self, item: Item<'a>, holder: Arc<str>) -> usize {
        let index = self.program.reserve(1);
        self.queue.push_back((index, Waiting::Input(item, holder)));
        index
    }

    /// Counts text that is read once more. Once past the limit, every further use fails too.
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.expanded_bytes = self.expanded_bytes.saturating_add(bytes);
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 20;
            return Err(FileError::new(format!(
                "the calls expand to more than the limit of {limit} MiB"
            )));
        }
        Ok(())
    }

    /// Notes an idle key of the node that is being read.
    pub fn note_idle(&mut self, key: Item<'_>, finding: Finding) {
        let offset = (self.scopes.file(key.scope), key.key_span().start);
        self.idle_keys.insert(offset, IdleSetting::new("node", Some(self.name.clone()), finding));
    }

    /// Empties the queue, and checks the arguments from the index `unchecked` on.
    fn read_waiting(&mut self, mut unchecked: usize) -> Result<()> {
        loop {
            match self.queue.pop_front() {
                Some((index, Waiting::Call(id, scope))) => self.body(index, id, scope)?,
                Some((index, Waiting::Input(item, holder))) => self
                    .define(index, holder, None, |reader| reader.input(item))
                    .map_err(|error| blame(error, item))?,
                None if unchecked < self.passed.len() => {
                    self.check_if_unread(unchecked)?;
                    unchecked += 1;
                }
                None => return Ok(()),
            }
        }
    }

    fn body(&mut self, index: usize, id: FunctionId, scope: ScopeId) -> Result<()> {
        let function = self.scopes.function(id);
        for item in function.nodes.iter().map(|item| item.in_scope(scope)) {
            self.node(item).map_err(|error| blame(error, item))?;
        }
        let value = function.value.in_scope(scope);
        let read = |reader: &mut Self| match value.is_table() {
            true => node::read(reader, &value.table()?).and_then(|()| reader.range(index, value)),
            false => reader.input(value),
        };
        self.define(index, function.name.clone(), Some(value), read)
            .map_err(|error| blame(error, value))
    }

    fn node(&mut self, item: Item<'a>) -> Result<()> {
        let (table, name) = (item.table()?, self.scopes.full_name(item));
        let index = self.scopes.definition(item);
        let is_function = |name: &str| self.scopes.find_function(item.scope, name).is_some();
        match biomes::is_table_form(&table, &is_function) {
            true => biomes::define(self, item, index, name.clone())?,
            false => {
                self.define(index, name.clone(), Some(item), |reader| node::read(reader, &table))?
            }
        }
        self.name = name;
        self.range(index, item)
    }

    /// Reads the `range` of a node, if it has one.
    fn range(&mut self, index: usize, node: Item<'a>) -> Result<()> {
        let Some(item) = node.table()?.get("range") else { return Ok(()) };
        let range = item.range()?;
        check_range(node.key(), &range).map_err(|error| item.error(error))?;
        self.ranges.insert(index, range);
        if self.scopes.get(node.scope).function.is_some() {
            self.note_idle(item, Finding::new("range", "a function's node cannot be an output"));
        }
        Ok(())
    }
}

/// Places an error that came up while `item` was read. A limit of the whole stack has no place of
/// its own, and gets that of the item if calls or imports lead there.
fn blame(error: FileError, item: Item<'_>) -> FileError {
    match error.span().is_none() && item.scope != ScopeId::ROOT {
        true => item.key_error(error.message()),
        false => error.in_scope(item.scope),
    }
}
