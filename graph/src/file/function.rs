//! Reads the head of one `[functions.NAME]` table. Its nodes are read at each call.

use std::rc::Rc;
use std::sync::Arc;

use super::error::Result;
use super::item::Item;
use super::names::{Names, check_word};
use super::node::{self, COMMON_KEYS};
use crate::builder::check_name;
use crate::limits::MAX_ARGUMENTS;

/// The index of a function among those of all files.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FunctionId(pub usize);

pub(super) struct Function<'a> {
    /// Its entry in `functions`, in the scope of its file.
    pub item: Item<'a>,
    /// Its name after that of its import.
    pub name: Arc<str>,
    pub arguments: Vec<Argument<'a>>,
    pub names: Rc<Names<'a>>,
    pub nodes: Vec<Item<'a>>,
    /// An input, or the table of a node.
    pub value: Item<'a>,
    /// See [`Item::weight`].
    pub weight: usize,
}

/// An argument as a function declares it.
pub(super) struct Argument<'a> {
    pub name: &'a str,
    pub default: Option<Item<'a>>,
}

impl<'a> Function<'a> {
    /// `is_function` tells whether a `type` is one of the user's.
    pub fn read(
        item: Item<'a>,
        name: Arc<str>,
        is_function: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        check_word(item.key(), "a function").map_err(|problem| item.key_error(problem))?;
        let table = item.table()?;
        node::allow(&table, &["arguments", "nodes", "value"])?;
        let mut names = Names::default();
        let arguments = match table.get("arguments") {
            Some(item) => read_arguments(item, &mut names)?,
            None => Vec::new(),
        };
        let nodes = table.section("nodes")?;
        nodes.iter().try_for_each(|&node| names.add_node(node, is_function))?;
        let (value, weight) = (table.require("value")?, item.weight());
        Ok(Self { item, name, arguments, names: Rc::new(names), nodes, value, weight })
    }

    /// The name and arguments, for messages.
    pub fn signature(&self) -> String {
        let names = Vec::from_iter(self.arguments.iter().map(|argument| argument.name));
        format!("{}({})", self.name, names.join(", "))
    }
}

fn read_arguments<'a>(list: Item<'a>, names: &mut Names<'a>) -> Result<Vec<Argument<'a>>> {
    let mut arguments = Vec::new();
    let mut add = |name: &'a str, default| {
        check_word(name, "an argument")?;
        if check_name(name).is_err() || COMMON_KEYS.contains(&name) {
            return Err(format!(
                "{name:?} cannot name an argument: x, y, z, type, axes and range are taken"
            ));
        } else if !names.add_argument(name, arguments.len()) {
            return Err(format!("argument {name:?} is listed twice"));
        } else if arguments.len() == MAX_ARGUMENTS {
            return Err(format!(
                "the function has more than the limit of {MAX_ARGUMENTS} arguments"
            ));
        }
        arguments.push(Argument { name, default });
        Ok(())
    };
    let elements = match list.as_list() {
        Some(elements) => elements,
        None if list.is_table() => vec![list],
        None => return Err(list.mismatch("a list of names, or a table of defaults")),
    };
    for element in elements {
        if let Some(name) = element.as_text() {
            add(name, None).map_err(|problem| element.error(problem))?;
        } else if element.is_table() {
            for item in element.table()?.items() {
                add(item.key(), Some(item)).map_err(|problem| item.key_error(problem))?;
            }
        } else {
            return Err(element.mismatch("a name, or a table of defaults"));
        }
    }
    Ok(arguments)
}
