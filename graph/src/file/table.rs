//! A TOML table with its place.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::error::{FileError, Result, TextRange};
use super::item::Item;
use super::scope::ScopeId;
use crate::setting::Violation;

/// A TOML table.
#[derive(Clone)]
pub(super) struct Table<'a> {
    file: &'a str,
    entries: &'a DeTable<'a>,
    /// Where a missing key is reported.
    span: TextRange,
    pub scope: ScopeId,
}

impl<'a> Table<'a> {
    pub fn new(file: &'a str, entries: &'a DeTable<'a>, span: TextRange, scope: ScopeId) -> Self {
        Self { file, entries, span, scope }
    }

    /// The entries in the order of the file, which the parser does not keep.
    pub fn items(&self) -> Vec<Item<'a>> {
        let mut items = Vec::from_iter(self.entries.iter().map(|entry| self.item(entry)));
        items.sort_by_key(|item| item.key_span().start);
        items
    }

    pub fn get(&self, key: &str) -> Option<Item<'a>> {
        self.entries.get_key_value(key).map(|entry| self.item(entry))
    }

    fn item(&self, entry: (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>)) -> Item<'a> {
        Item::new(self.file, entry, self.scope)
    }

    pub fn require(&self, key: &str) -> Result<Item<'a>> {
        self.get(key).ok_or_else(|| self.error(format!("missing key `{key}`")))
    }

    /// The entries of the table under `key`, which may be left out.
    pub fn section(&self, key: &str) -> Result<Vec<Item<'a>>> {
        let table = self.get(key).map(Item::table).transpose()?;
        Ok(table.as_ref().map(Table::items).unwrap_or_default())
    }

    /// The first entry with any other key.
    pub fn stranger(&self, keys: &[&str]) -> Option<Item<'a>> {
        self.items().into_iter().find(|item| !keys.contains(&item.key()))
    }

    /// Refuses any other key.
    pub fn allow(&self, keys: &[&str]) -> Result<()> {
        self.stranger(keys).map_or(Ok(()), |item| Err(item.unknown_key(keys)))
    }

    pub fn error(&self, message: impl ToString) -> FileError {
        FileError::at(self.span.clone(), message).in_scope(self.scope)
    }

    /// Reports a setting at its value.
    pub fn violation(&self, Violation { key, problem }: Violation) -> FileError {
        let span = self.get(key).map_or(self.span.clone(), Item::span);
        FileError::at(span, format!("`{key}` {problem}"))
    }
}
