//! Splits Godot's text format into section headers and properties, without reading their values.

use super::GodotError;

/// A header or a property.
#[derive(Debug, PartialEq)]
pub enum Statement<'a> {
    /// `[tag key=value ...]`.
    Header(Header<'a>),
    /// `key = value`, where the value may take many lines.
    Property { key: &'a str, value: &'a str },
}

/// The text between the brackets of a header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header<'a>(&'a str);

impl<'a> Header<'a> {
    pub fn tag(self) -> &'a str {
        self.0.split_whitespace().next().unwrap_or_default()
    }

    /// The value of an attribute, without its quotes.
    pub fn get(self, wanted: &str) -> Option<&'a str> {
        let mut rest = &self.0.trim_start()[self.tag().len()..];
        loop {
            let (key, after) = rest.split_once('=')?;
            let after = after.trim_start();
            let value;
            (value, rest) = after.split_at(end_of(after, |byte| byte.is_ascii_whitespace())?);
            if key.trim() == wanted {
                return Some(unquoted(value));
            }
        }
    }
}

pub fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text)
}

/// The place of the first byte outside all strings and brackets that `ends`, or else the length.
/// It is `None` if a string or a bracket stays open.
fn end_of(text: &str, ends: impl Fn(u8) -> bool) -> Option<usize> {
    let (mut depth, mut is_in_string, mut bytes) = (0usize, false, text.bytes().enumerate());
    while let Some((place, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => _ = bytes.next(),
            _ if is_in_string => {}
            _ if depth == 0 && ends(byte) => return Some(place),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b';' => _ = bytes.find(|it| it.1 == b'\n'),
            _ => {}
        }
    }
    (depth == 0 && !is_in_string).then_some(text.len())
}

/// The statements of a text in order.
pub struct Statements<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        taken
    }

    fn skip_spaces_and_comments(&mut self) {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with(';') {
                return;
            }
            self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }

    /// The next one with its line, counted from 1.
    pub fn next(&mut self) -> Result<Option<(usize, Statement<'a>)>, GodotError> {
        self.skip_spaces_and_comments();
        if self.rest.is_empty() {
            return Ok(None);
        }
        let line = self.line;
        let unclosed = || GodotError::at(line, "a string or a bracket is never closed");
        if let Some(inside) = self.rest.strip_prefix('[') {
            let end = end_of(inside, |byte| byte == b']').filter(|&end| end < inside.len());
            let end = end.ok_or_else(unclosed)?;
            self.take(end + 2);
            return Ok(Some((line, Statement::Header(Header(&inside[..end])))));
        }
        let end = end_of(self.rest, |byte| matches!(byte, b'=' | b'\n')).ok_or_else(unclosed)?;
        if !self.rest[end..].starts_with('=') {
            return Err(GodotError::at(line, "expected a `[section]` or `key = value`"));
        }
        let key = unquoted(self.take(end).trim());
        self.take(1);
        self.skip_spaces_and_comments();
        let end =
            end_of(self.rest, |byte| matches!(byte, b';' | b'\n' | b'\r')).ok_or_else(unclosed)?;
        Ok(Some((line, Statement::Property { key, value: self.take(end).trim() })))
    }
}
