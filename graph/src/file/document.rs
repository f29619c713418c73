//! Parses the text of one file as TOML.

use toml::Spanned;
use toml::de::DeTable;

use super::error::{FileError, Result};
use super::hints;
use crate::limits::MAX_TOML_NESTING;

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
