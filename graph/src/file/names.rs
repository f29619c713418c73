//! The names that a file or a function declares.

use std::collections::HashMap;

use super::biomes;
use super::error::Result;
use super::item::Item;
use super::syntax::is_word;
use crate::builder::check_name;

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// The definition with this index.
    Node(usize),
    /// The definition of a coordinate or a parameter, which cannot be an output.
    Value(usize),
    /// The argument with this index, of the function that the name is in.
    Argument(usize),
}

/// What sort of thing declares a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Argument,
    Param,
    Node,
}

pub(super) struct Name<'a> {
    pub sort: Sort,
    /// Of the argument, or of the definition among those of these names.
    pub index: usize,
    /// The definition of each value of a table of biomes.
    pub members: HashMap<&'a str, usize>,
}

#[derive(Default)]
pub(super) struct Names<'a> {
    pub by_name: HashMap<&'a str, Name<'a>>,
    /// How many definitions they need.
    pub definitions: usize,
}

impl<'a> Names<'a> {
    /// Declares an argument, and returns whether its name is new.
    pub fn add_argument(&mut self, name: &'a str, index: usize) -> bool {
        let argument = Name { sort: Sort::Argument, index, members: HashMap::new() };
        self.by_name.insert(name, argument).is_none()
    }

    pub fn add_param(&mut self, item: Item<'a>) -> Result<()> {
        self.add(item, Sort::Param, Vec::new())
    }

    /// `is_function` tells whether a `type` is one of the user's.
    pub fn add_node(&mut self, item: Item<'a>, is_function: &dyn Fn(&str) -> bool) -> Result<()> {
        self.add(item, Sort::Node, biomes::value_keys(item, is_function))
    }

    fn add(&mut self, item: Item<'a>, sort: Sort, members: Vec<Item<'a>>) -> Result<()> {
        let (name, index) = (item.key(), self.definitions);
        let refuse = |problem| Err(item.key_error(format!("{name:?} {problem}")));
        if check_name(name).is_err() {
            return refuse(
                "cannot name a node or a parameter: a name must not be empty, x, y or z",
            );
        }
        self.definitions += 1 + members.len();
        let members = members.into_iter().map(Item::key).zip(index + 1..).collect();
        match self.by_name.insert(name, Name { sort, index, members }).map(|other| other.sort) {
            None => Ok(()),
            Some(Sort::Argument) => refuse("names both an argument and a node"),
            Some(Sort::Param | Sort::Node) => refuse("names both a parameter and a node"),
        }
    }

    /// The meaning of `name`, where the first of the definitions has the index `first`. A name with
    /// a dot in it wins over a value of biomes.
    pub fn find(&self, name: &str, first: usize) -> Option<Meaning> {
        let Some(&Name { sort, index, .. }) = self.by_name.get(name) else {
            let (node, member) = name.rsplit_once('.')?;
            return Some(Meaning::Node(first + self.by_name.get(node)?.members.get(member)?));
        };
        Some(match sort {
            Sort::Argument => Meaning::Argument(index),
            Sort::Param => Meaning::Value(first + index),
            Sort::Node => Meaning::Node(first + index),
        })
    }
}

/// Why `name` cannot name `what`, which expressions must be able to spell without backticks.
pub(super) fn check_word(name: &str, what: &str) -> std::result::Result<(), String> {
    match is_word(name) {
        true => Ok(()),
        false => Err(format!(
            "{name:?} cannot name {what}: use letters, digits and `_`, and no digit first"
        )),
    }
}
