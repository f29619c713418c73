//! What is wrong with a stack file, and where.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::scope::ScopeId;
use crate::GraphError;

/// The bytes that a message keeps of each of its ends. Only a huge name makes it longer.
const KEPT_AT_EACH_END: usize = 400;

/// The places of a chain that an error prints at each of its ends.
const PRINTED_AT_EACH_END: usize = 4;

/// A range of bytes in a text.
pub(super) type TextRange = Range<usize>;

pub(super) type Result<T> = std::result::Result<T, FileError>;

/// Why a stack file does not load or save. It prints as one line with the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    message: Box<str>,
    path: Option<Box<Path>>,
    span: Option<TextRange>,
    line_and_column: Option<(usize, usize)>,
    /// Tells which file the span is in, until the error is located.
    scope: Option<ScopeId>,
    chain: Box<[FilePlace]>,
    unknown_output: Option<Box<str>>,
}

/// A call or an import on the way to a fault. It prints as `called at a.toml, line 3, column 9`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilePlace {
    link: Link,
    path: Option<PathBuf>,
    line_and_column: (usize, usize),
}

/// How one place leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Call,
    Import,
}

impl FilePlace {
    pub(super) fn new(link: Link, path: Option<&Path>, text: &str, offset: usize) -> Self {
        Self { link, path: path.map(Into::into), line_and_column: line_and_column(text, offset) }
    }

    /// The file, if the text came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line_and_column.0
    }

    /// The character in the line, counted from 1.
    pub fn column(&self) -> usize {
        self.line_and_column.1
    }
}

impl fmt::Display for FilePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.link {
            Link::Call => "called at ",
            Link::Import => "imported at ",
        })?;
        if let Some(path) = &self.path {
            write!(f, "{}, ", path.display())?;
        }
        write!(f, "line {}, column {}", self.line(), self.column())
    }
}

impl FileError {
    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file that has the fault, which may be an imported one, if the text came from a file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line, counted from 1. A fault of the whole file has none.
    pub fn line(&self) -> Option<usize> {
        self.line_and_column.map(|(line, _)| line)
    }

    /// The character in the line, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.line_and_column.map(|(_, column)| column)
    }

    /// The bytes at fault, counted from the very start of the text, byte-order mark included.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// The calls and imports that lead to the fault, from the nearest outwards.
    pub fn chain(&self) -> &[FilePlace] {
        &self.chain
    }

    /// The name that was given to [`Loader::output`](crate::Loader::output), if the fault is that
    /// the file has no such node.
    pub fn unknown_output(&self) -> Option<&str> {
        self.unknown_output.as_deref()
    }

    pub(super) fn of_unknown_output(name: &str, known: Vec<String>) -> Self {
        let message = GraphError::UnknownName { what: "output", name: name.into(), known };
        Self { unknown_output: Some(name.into()), ..Self::new(message) }
    }

    pub(super) fn new(message: impl ToString) -> Self {
        Self {
            message: one_line(&message.to_string()),
            path: None,
            span: None,
            line_and_column: None,
            scope: None,
            chain: Box::default(),
            unknown_output: None,
        }
    }

    pub(super) fn at(span: TextRange, message: impl ToString) -> Self {
        Self { span: Some(span), ..Self::new(message) }
    }

    /// Adds a remark in parentheses.
    pub(super) fn noting(self, remark: impl fmt::Display) -> Self {
        Self { message: one_line(&format!("{} ({remark})", self.message)), ..self }
    }

    /// Moves both ends of the span.
    pub(super) fn moved(self, to: impl Fn(usize) -> usize) -> Self {
        Self { span: self.span.map(|span| to(span.start)..to(span.end)), ..self }
    }

    /// The scope that the span was read in, if that has been noted.
    pub(super) fn scope(&self) -> Option<ScopeId> {
        self.scope
    }

    /// Notes the scope that the span was read in, unless the error has one.
    pub(super) fn in_scope(self, scope: ScopeId) -> Self {
        Self { scope: self.scope.or(Some(scope)), ..self }
    }

    pub(super) fn located_in(self, text: &str) -> Self {
        let line_and_column = self.span.as_ref().map(|span| line_and_column(text, span.start));
        Self { line_and_column, scope: None, ..self }
    }

    pub(super) fn in_file(self, path: Option<&Path>) -> Self {
        Self { path: path.map(Into::into), ..self }
    }

    pub(super) fn reached_by(self, chain: impl IntoIterator<Item = FilePlace>) -> Self {
        Self { chain: chain.into_iter().collect(), ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}{} ", path.display(), if self.line().is_some() { ',' } else { ':' })?;
        }
        if let Some((line, column)) = self.line_and_column {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)?;
        let hidden = PRINTED_AT_EACH_END..self.chain.len().saturating_sub(PRINTED_AT_EACH_END);
        for (index, place) in self.chain.iter().enumerate() {
            if !hidden.contains(&index) {
                write!(f, "; {place}")?;
            } else if index == hidden.start {
                write!(f, "; {} more", hidden.len())?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for FileError {}

fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = text[..text.floor_char_boundary(offset)].trim_start_matches('\u{feff}');
    let column = before.chars().rev().take_while(|&c| c != '\n').count();
    (before.matches('\n').count() + 1, column + 1)
}

/// A message that is fit for a terminal, whatever it quotes from the file.
fn one_line(message: &str) -> Box<str> {
    let head = message.floor_char_boundary(KEPT_AT_EACH_END);
    let tail = message.floor_char_boundary(message.len().saturating_sub(KEPT_AT_EACH_END));
    let parts =
        if head < tail { [&message[..head], "…", &message[tail..]] } else { [message, "", ""] };
    let mut line = String::new();
    for character in parts.into_iter().flat_map(str::chars) {
        match character.is_control() {
            true => line.extend(character.escape_debug()),
            false => line.push(character),
        }
    }
    line.into()
}
