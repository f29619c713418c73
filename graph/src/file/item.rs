//! TOML values with their places, read as the types that stack files use.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeString, DeValue};

use super::error::{FileError, Result, TextRange};
use super::scope::ScopeId;
use super::table::Table;
use crate::setting::{EXACT_FLOATS, Limit, Setting};

/// A value under a key, an element of such a value, or an argument within an expression.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    file: &'a str,
    key: &'a Spanned<DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
    /// The key that messages name. For an argument, it is that of the setting which takes it.
    subject: &'a str,
    is_element: bool,
    /// Whether it is an argument of a call, or inside one.
    is_argument: bool,
    /// The start and end of the item within the value's text, if it is only a part of that.
    part: Option<(usize, usize)>,
    /// What the text comes to as arithmetic.
    computed: Option<f64>,
    /// Says what the names in it mean.
    pub scope: ScopeId,
}

impl<'a> Item<'a> {
    pub fn new(
        file: &'a str,
        (key, value): (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>),
        scope: ScopeId,
    ) -> Self {
        let (subject, is_element, is_argument) = (key.get_ref(), false, false);
        Self {
            file,
            key,
            value,
            subject,
            is_element,
            is_argument,
            part: None,
            computed: None,
            scope,
        }
    }

    pub fn key(self) -> &'a str {
        self.key.get_ref()
    }

    pub fn subject(self) -> &'a str {
        self.subject
    }

    pub fn key_span(self) -> TextRange {
        self.key.span()
    }

    pub fn span(self) -> TextRange {
        match self.part {
            Some((start, end)) => self.place_in_file(0)..self.place_in_file(end - start),
            None => self.value.span(),
        }
    }

    /// A number that differs for each byte of each text under one key.
    pub fn site(self, offset: usize) -> usize {
        self.value.span().start + self.part.map_or(0, |(start, _)| start) + offset
    }

    /// About the bytes that it takes to write, without comments and layout.
    pub fn weight(self) -> usize {
        // For the quotes or brackets, the sign and the separator.
        const PUNCTUATION: usize = 4;
        if let Some(text) = self.as_text() {
            return text.len() + PUNCTUATION;
        }
        let (mut weight, mut pending) = (0, vec![self.value]);
        while let Some(value) = pending.pop() {
            weight += PUNCTUATION;
            if let Some(elements) = value.get_ref().as_array() {
                pending.extend(elements.iter());
            } else if let Some(entries) = value.get_ref().as_table() {
                weight += entries.keys().map(|key| key.get_ref().len()).sum::<usize>();
                pending.extend(entries.values());
            } else {
                weight += value.span().len();
            }
        }
        weight
    }

    pub fn in_scope(self, scope: ScopeId) -> Self {
        Self { scope, ..self }
    }

    /// A part of the item's text.
    pub fn part(self, part: TextRange) -> Self {
        let start = self.part.map_or(0, |(start, _)| start);
        Self { part: Some((start + part.start, start + part.end)), ..self }
    }

    pub fn is_part(self) -> bool {
        self.part.is_some()
    }

    /// The item as what is passed for the argument with this name.
    pub fn passed_as(self, name: &'a str) -> Self {
        Self { subject: name, is_element: false, is_argument: true, ..self }
    }

    pub fn is_argument(self) -> bool {
        self.is_argument
    }

    /// The argument that this item names, in its place.
    pub fn replaced_by(self, argument: Self) -> Self {
        Self { subject: self.subject, is_element: self.is_element, ..argument }
    }

    /// The item as the number that its text comes to.
    pub fn computed(self, number: f64) -> Self {
        Self { computed: Some(number), ..self }
    }

    pub fn error(self, message: impl ToString) -> FileError {
        FileError::at(self.span(), message).in_scope(self.scope)
    }

    pub fn key_error(self, message: impl ToString) -> FileError {
        FileError::at(self.key_span(), message).in_scope(self.scope)
    }

    /// Moves an error from the item's text to the file, unless it is about another item.
    pub fn placing(self, error: FileError) -> FileError {
        match error.scope() {
            Some(_) => error,
            None => error.moved(|offset| self.place_in_file(offset)).in_scope(self.scope),
        }
    }

    /// The value is not `expected`.
    pub fn mismatch(self, expected: &str) -> FileError {
        let found = match self.value.get_ref() {
            DeValue::Table(_) => "a table".into(),
            DeValue::Array(elements) => format!("a list of {}", elements.len()),
            DeValue::String(_) => match self.computed {
                Some(number) => format!("{number:?}").trim_end_matches(".0").into(),
                None => format!("the text {:?}", self.as_text().unwrap_or_default()),
            },
            _ => self.file[self.span()].into(),
        };
        let each = if self.is_element { "each element of " } else { "" };
        let error = self.error(format!("{each}`{}` must be {expected}, not {found}", self.subject));
        match self.as_text().filter(|_| !self.is_part()) {
            Some(_) => error.blaming_comma(self.file, self.span()).in_scope(self.scope),
            None => error,
        }
    }

    pub fn as_text(self) -> Option<&'a str> {
        let text = self.value.get_ref().as_str().filter(|_| self.computed.is_none())?;
        Some(self.part.map_or(text, |(start, end)| &text[start..end]))
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().as_table().is_some()
    }

    pub fn as_list(self) -> Option<Vec<Self>> {
        let elements = self.value.get_ref().as_array()?;
        Some(elements.iter().map(|value| Self { value, is_element: true, ..self }).collect())
    }

    pub fn as_number(self) -> Option<f64> {
        match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str().parse().ok(),
            DeValue::Integer(_) => self.as_whole().map(|whole| whole as f64),
            _ => self.computed,
        }
    }

    pub fn as_whole(self) -> Option<u64> {
        match self.value.get_ref() {
            DeValue::Integer(integer) => {
                u64::from_str_radix(integer.as_str(), integer.radix()).ok()
            }
            _ => self
                .as_number()
                .filter(|number| number.fract() == 0.0 && (0.0..EXACT_FLOATS).contains(number))
                .map(|number| number as u64),
        }
    }

    pub fn as_count(self) -> Option<u32> {
        self.as_whole()?.try_into().ok()
    }

    pub fn text(self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.mismatch("text in quotes"))
    }

    pub fn flag(self) -> Result<bool> {
        let word = || self.as_text().filter(|_| self.is_part())?.parse().ok();
        self.value.get_ref().as_bool().or_else(word).ok_or_else(|| self.mismatch("true or false"))
    }

    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.mismatch("a table"))?;
        Ok(Table::new(self.file, entries, self.span(), self.scope))
    }

    pub fn tables(self) -> Result<Vec<Table<'a>>> {
        let elements = self.as_list().ok_or_else(|| self.mismatch("a list of tables"))?;
        elements.into_iter().map(Self::table).collect()
    }

    pub fn number(self, limit: Limit) -> Result<f64> {
        let mut number = self.as_number().ok_or_else(|| self.mismatch("a number"))?;
        let checked = Setting::Number(&mut number, limit).check("");
        checked.map_err(|fault| self.error(format!("`{}` {}", self.subject, fault.problem)))?;
        Ok(number)
    }

    pub fn numbers<const N: usize>(self, limit: Limit) -> Result<[f64; N]> {
        self.array(|element| element.number(limit))
    }

    /// A list of `N` numbers, each through `read`.
    pub fn array<T, E: From<FileError>, const N: usize>(
        self,
        read: impl FnMut(Self) -> std::result::Result<T, E>,
    ) -> std::result::Result<[T; N], E> {
        let mismatch = || self.mismatch(&format!("a list of {N} numbers"));
        let elements = self.as_list().ok_or_else(mismatch)?.into_iter();
        let numbers = elements.map(read).collect::<std::result::Result<Vec<_>, E>>()?;
        Ok(numbers.try_into().map_err(|numbers: Vec<T>| match numbers.len() > N {
            true => mismatch().blaming_comma(self.file, self.span()).in_scope(self.scope),
            false => mismatch(),
        })?)
    }

    pub fn range(self) -> Result<RangeInclusive<f32>> {
        self.numbers(Limit::Any).map(|[low, high]| low as f32..=high as f32)
    }

    pub fn seed(self) -> Result<u64> {
        let seed = self.as_whole().or_else(|| self.as_text()?.parse().ok());
        seed.ok_or_else(|| self.mismatch(&format!("a whole number from 0 to {}", u64::MAX)))
    }

    /// The key is none of the `known` ones.
    pub fn unknown_key(self, known: &[&str]) -> FileError {
        FileError::unknown(self.key_span(), "key", self.key(), known.iter().copied())
    }

    /// The text is none of the `known` values.
    pub fn unknown_value(self, known: &[&str]) -> FileError {
        let found = self.as_text().unwrap_or_default();
        FileError::unknown(self.span(), "value", found, known.iter().copied())
            .noting(format_args!("`{}` is one of {}", self.subject, known.join(", ")))
            .in_scope(self.scope)
    }

    /// Where the byte at `offset` in the item's text is in the file. The TOML parser gives only the
    /// place of the whole string, so this steps over its quotes and escapes.
    fn place_in_file(self, offset: usize) -> usize {
        let offset = self.part.map_or(0, |(start, _)| start) + offset;
        let written = &self.file[self.value.span()];
        let has_escapes = written.starts_with('"');
        let mut rest = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
            Some(rest) => rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest),
            None => &written[1..],
        };
        let mut characters = self.value.get_ref().as_str().unwrap_or_default()[..offset].chars();
        loop {
            let escaped = rest.strip_prefix('\\').filter(|_| has_escapes);
            if let Some(blank) = escaped.filter(|next| next.starts_with(char::is_whitespace)) {
                rest = blank.trim_ascii_start();
                continue;
            }
            let Some(character) = characters.next() else {
                return self.value.span().end - rest.len();
            };
            let length = match escaped.and_then(|next| next.chars().next()) {
                Some('x') => r"\x00".len(),
                Some('u') => r"\u0000".len(),
                Some('U') => r"\U00000000".len(),
                Some(_) => r"\n".len(),
                None => character.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or_default();
        }
    }
}
