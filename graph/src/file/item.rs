//! TOML values with their places, read as the types that stack files use.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::error::{FileError, Result, TextRange};
use super::hints;
use crate::limits::MAX_TOML_NESTING;
use crate::setting::{EXACT_FLOATS, Limit, Setting, Violation};

/// A value under a key, or an element of such a value.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    file: &'a str,
    key: &'a Spanned<DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
    is_element: bool,
}

/// A TOML table.
#[derive(Clone)]
pub(super) struct Table<'a> {
    file: &'a str,
    entries: &'a DeTable<'a>,
    /// Where a missing key is reported.
    span: TextRange,
}

/// Parses a whole file.
pub(super) fn parse(file: &str) -> Result<DeTable<'_>> {
    DeTable::parse(file).map(Spanned::into_inner).map_err(|error| {
        // The parser has no kinds of error, only their words.
        let message = match error.message() {
            cause if cause.contains("recursion") => {
                format!("lists, tables or keys nest deeper than the limit of {MAX_TOML_NESTING}")
            }
            cause if cause.contains("invalid unquoted key") => {
                format!("{cause}; put any other in quotes")
            }
            cause => cause.into(),
        };
        let Some(span) = error.span() else { return FileError::new(message) };
        let span = file.floor_char_boundary(span.start)..file.ceil_char_boundary(span.end);
        let after_word = file[..span.start].trim_end_matches(' ').len();
        let mut error = FileError::at(span.clone(), message);
        // A no-break space or a curly quote looks right in an editor.
        let line_start = file[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let mut line = file[line_start..].chars().take_while(|c| !"\n#".contains(*c));
        if let Some(odd) = line.find(|&c| !c.is_ascii() && !c.is_alphanumeric() && c != '\u{feff}')
        {
            error = error.noting(format_args!("the line has {odd:?}, which is not ASCII"));
        } else if let Some(advice) = hints::for_bare_value(file, span.start) {
            error = error.noting(advice);
        }
        error.blaming_comma(file, after_word..span.start)
    })
}

impl<'a> Table<'a> {
    pub fn root(file: &'a str, entries: &'a DeTable<'a>) -> Self {
        Self { file, entries, span: 0..0 }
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

    fn item(
        &self,
        (key, value): (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>),
    ) -> Item<'a> {
        Item { file: self.file, key, value, is_element: false }
    }

    pub fn require(&self, key: &str) -> Result<Item<'a>> {
        self.get(key).ok_or_else(|| self.error(format!("missing key `{key}`")))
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
        FileError::at(self.span.clone(), message)
    }

    /// Reports a setting at its value.
    pub fn violation(&self, Violation { key, problem }: Violation) -> FileError {
        let span = self.get(key).map_or(self.span.clone(), Item::span);
        FileError::at(span, format!("`{key}` {problem}"))
    }
}

impl<'a> Item<'a> {
    pub fn key(self) -> &'a str {
        self.key.get_ref()
    }

    pub fn key_span(self) -> TextRange {
        self.key.span()
    }

    pub fn span(self) -> TextRange {
        self.value.span()
    }

    pub fn error(self, message: impl ToString) -> FileError {
        FileError::at(self.span(), message)
    }

    /// The value is not `expected`.
    pub fn mismatch(self, expected: &str) -> FileError {
        let found = match self.value.get_ref() {
            DeValue::Table(_) => "a table".into(),
            DeValue::Array(elements) => format!("a list of {}", elements.len()),
            DeValue::String(text) => format!("the text {text:?}"),
            _ => self.file[self.span()].into(),
        };
        let each = if self.is_element { "each element of " } else { "" };
        let error = self.error(format!("{each}`{}` must be {expected}, not {found}", self.key()));
        match self.as_text() {
            Some(_) => error.blaming_comma(self.file, self.span()),
            None => error,
        }
    }

    pub fn as_text(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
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
            _ => None,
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
        self.value.get_ref().as_bool().ok_or_else(|| self.mismatch("true or false"))
    }

    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.mismatch("a table"))?;
        Ok(Table { file: self.file, entries, span: self.span() })
    }

    pub fn tables(self) -> Result<Vec<Table<'a>>> {
        let elements = self.as_list().ok_or_else(|| self.mismatch("a list of tables"))?;
        elements.into_iter().map(Self::table).collect()
    }

    pub fn number(self, limit: Limit) -> Result<f64> {
        let mut number = self.as_number().ok_or_else(|| self.mismatch("a number"))?;
        let checked = Setting::Number(&mut number, limit).check("");
        checked.map_err(|fault| self.error(format!("`{}` {}", self.key(), fault.problem)))?;
        Ok(number)
    }

    pub fn numbers<const N: usize>(self, limit: Limit) -> Result<[f64; N]> {
        let mismatch = || self.mismatch(&format!("a list of {N} numbers"));
        let elements = self.as_list().ok_or_else(mismatch)?.into_iter();
        let numbers = elements.map(|element| element.number(limit)).collect::<Result<Vec<_>>>()?;
        numbers.try_into().map_err(|numbers: Vec<f64>| match numbers.len() > N {
            true => mismatch().blaming_comma(self.file, self.span()),
            false => mismatch(),
        })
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
        FileError::unknown(self.span(), "value", found, known.iter().copied()).noting(format_args!(
            "`{}` is one of {}",
            self.key(),
            known.join(", ")
        ))
    }

    /// Where the byte at `offset` in the item's text is in the file. The TOML parser gives only the
    /// place of the whole string, so this steps over its quotes and escapes.
    pub fn place_in_file(self, offset: usize) -> usize {
        let written = &self.file[self.span()];
        let has_escapes = written.starts_with('"');
        let mut rest = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
            Some(rest) => rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest),
            None => &written[1..],
        };
        let mut characters = self.as_text().unwrap_or_default()[..offset].chars();
        loop {
            let escaped = rest.strip_prefix('\\').filter(|_| has_escapes);
            if let Some(blank) = escaped.filter(|next| next.starts_with(char::is_whitespace)) {
                rest = blank.trim_ascii_start();
                continue;
            }
            let Some(character) = characters.next() else { return self.span().end - rest.len() };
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
