//! What is wrong with a stack file, and where.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The bytes that a message keeps of each of its ends. Only a huge name makes it longer.
const KEPT_AT_EACH_END: usize = 400;

/// A range of bytes in a text.
pub(super) type TextRange = Range<usize>;

pub(super) type Result<T> = std::result::Result<T, FileError>;

/// Why a stack file does not load or save. It prints as one line with the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    message: String,
    path: Option<PathBuf>,
    span: Option<TextRange>,
    line_and_column: Option<(usize, usize)>,
}

impl FileError {
    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, if the text came from one.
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

    pub(super) fn new(message: impl ToString) -> Self {
        Self {
            message: one_line(&message.to_string()),
            path: None,
            span: None,
            line_and_column: None,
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

    pub(super) fn located_in(self, text: &str) -> Self {
        let line_and_column = self.span.as_ref().map(|span| {
            let before =
                text[..text.floor_char_boundary(span.start)].trim_start_matches('\u{feff}');
            let column = before.chars().rev().take_while(|&c| c != '\n').count();
            (before.matches('\n').count() + 1, column + 1)
        });
        Self { line_and_column, ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.into()), ..self }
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
        f.write_str(&self.message)
    }
}

impl std::error::Error for FileError {}

/// A message that is fit for a terminal, whatever it quotes from the file.
fn one_line(message: &str) -> String {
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
    line
}
