//! What is passed for an argument, read as whatever the function uses it for.

use std::sync::Arc;

use super::arithmetic;
use super::error::{FileError, Result};
use super::item::Item;
use super::names::Meaning;
use super::program::Action;
use super::reader::Reader;
use super::scope::ScopeId;
use super::syntax::is_word;
use crate::setting::Limit;

/// Why a setting has no value.
pub(super) enum Stop {
    Fault(FileError),
    /// It depends on an argument of a function that is only being tried.
    Unknown,
}

pub(super) type Known<T> = std::result::Result<T, Stop>;

impl Stop {
    pub fn allow_unknown<T>(value: Known<T>) -> Result<Option<T>> {
        match value {
            Ok(value) => Ok(Some(value)),
            Err(Self::Unknown) => Ok(None),
            Err(Self::Fault(error)) => Err(error),
        }
    }
}

impl From<FileError> for Stop {
    fn from(error: FileError) -> Self {
        Self::Fault(error)
    }
}

/// One argument of one call.
pub(super) struct Passed<'a> {
    /// It is unknown where the function is only being tried.
    item: Option<Item<'a>>,
    /// The name of the node that passes it.
    holder: Arc<str>,
    /// The index of its definition, once it has been used as an input.
    definition: Option<usize>,
    /// Its value, once it has been used in arithmetic.
    number: Option<f64>,
    is_read: bool,
}

impl<'a> Passed<'a> {
    pub fn new(item: Option<Item<'a>>, holder: Arc<str>) -> Self {
        Self { item, holder, definition: None, number: None, is_read: false }
    }
}

impl<'a> Reader<'a> {
    /// The index among all that are [`passed`](Self::passed) of the argument with this name.
    pub fn argument(&self, scope: ScopeId, name: &str) -> Option<usize> {
        match self.scopes.find(scope, name)? {
            Meaning::Argument(index) => Some(self.scopes.get(scope).first_argument + index),
            Meaning::Node(_) | Meaning::Value(_) => None,
        }
    }

    fn read_argument(&mut self, index: usize) -> Known<Item<'a>> {
        self.passed[index].is_read = true;
        let item = self.passed[index].item.ok_or(Stop::Unknown)?;
        self.charge(item.weight()).map_err(|error| item.error(error.message()))?;
        Ok(item)
    }

    /// What stands for an argument that is used as an input. It is one node however often it is used.
    pub fn argument_as_input(&mut self, index: usize) -> Result<Action> {
        if self.passed[index].definition.is_none() {
            let item = Stop::allow_unknown(self.read_argument(index))?;
            let holder = self.passed[index].holder.clone();
            self.passed[index].definition = item.map(|item| self.defer(item, holder));
        }
        Ok(self.passed[index].definition.map_or(Action::Constant(0.0), Action::Reference))
    }

    /// The value of an argument that is used in arithmetic.
    pub fn argument_as_number(&mut self, index: usize) -> Known<f64> {
        if let Some(number) = self.passed[index].number {
            return Ok(number);
        }
        let item = self.read_argument(index)?;
        let number = self.number(item, Limit::Any)?;
        self.passed[index].number = Some(number);
        Ok(number)
    }

    /// Finds the faults of an expression that is passed and never used. One word may be a keyword.
    pub fn check_if_unread(&mut self, index: usize) -> Result<()> {
        let Passed { item, is_read, .. } = self.passed[index];
        if !is_read && item.and_then(Item::as_text).is_some_and(|text| !is_word(text)) {
            self.argument_as_input(index)?;
        }
        Ok(())
    }

    /// What was passed, if `item` is just the name of an argument, and else `item`.
    pub fn resolve(&mut self, mut item: Item<'a>) -> Known<Item<'a>> {
        while let Some(index) = item.as_text().and_then(|name| self.argument(item.scope, name)) {
            item = item.replaced_by(self.read_argument(index)?);
        }
        Ok(item)
    }

    /// `item` for a setting that takes a number. In functions and their arguments, text is arithmetic.
    pub fn compute(&mut self, item: Item<'a>) -> Known<Item<'a>> {
        let item = self.resolve(item)?;
        let may_compute = item.is_argument() || self.scopes.get(item.scope).function.is_some();
        match item.as_text().filter(|_| may_compute) {
            Some(text) => Ok(item.computed(arithmetic::evaluate(self, item, text)?)),
            None => Ok(item),
        }
    }

    pub fn number(&mut self, item: Item<'a>, limit: Limit) -> Known<f64> {
        Ok(self.compute(item)?.number(limit)?)
    }

    /// The elements of `item`, which must be the `expected` sort of list.
    pub fn list(&mut self, item: Item<'a>, expected: &str) -> Known<Vec<Item<'a>>> {
        let item = self.resolve(item)?;
        Ok(item.as_list().ok_or_else(|| item.mismatch(expected))?)
    }

    pub fn numbers(&mut self, item: Item<'a>) -> Known<Vec<f64>> {
        let list = self.list(item, "a list of numbers")?;
        list.into_iter().map(|number| self.number(number, Limit::Any)).collect()
    }
}
