//! What the user reads. Nothing here panics when a stream is closed, as `println!` would, and no
//! path or name can steer the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::commands::BitsDiffer;
use crate::excerpt::excerpt;
use crate::{Error, Result};

/// Apart from other failures, so that a script can tell a bad device from a missing one.
const BITS_DIFFER: u8 = 3;
/// What a shell reports for a program whose reader has gone.
const CLOSED_PIPE: u8 = 128 + 13;

/// A long remark keeps this many bytes at each end, which hold its place and its advice.
const KEPT_BYTES: usize = 400;

/// Prints a line of a command's result.
pub fn print(line: impl Display) -> Result {
    writeln!(io::stdout(), "{}", escaped(line)).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write to standard output: {error}")).into()
    })
}

/// Prints a remark to standard error.
pub fn note(line: impl Display) {
    let mut line = escaped(line);
    if line.len() > 3 * KEPT_BYTES {
        let [start, end] =
            [KEPT_BYTES, line.len() - KEPT_BYTES].map(|at| line.floor_char_boundary(at));
        line.replace_range(start..end, " [...] ");
    }
    writeln!(io::stderr(), "{line}").ok();
}

/// Whether it is a control code other than a tab or a line feed, or reorders the text around it.
pub fn steers_terminal(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text, with an escape for each character that [`steers_terminal`].
pub fn escaped(text: impl Display) -> String {
    let mut escaped = String::new();
    for c in text.to_string().chars() {
        if steers_terminal(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped
}

/// Shows on a terminal, until it is dropped, that work of unknown length goes on.
pub fn spinner(work: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}, {elapsed}").expect("it is valid");
    let spinner = ProgressBar::new_spinner()
        .with_style(style)
        .with_message(work)
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Prints the error, and gives the exit code for it.
pub fn report(error: &Error) -> ExitCode {
    let code = exit_code(error);
    if code != CLOSED_PIPE {
        note(format_args!("error: {error}"));
    }
    if let Some(excerpt) = error.downcast_ref().and_then(excerpt) {
        // Not a note, because it has colours of its own.
        writeln!(io::stderr(), "{excerpt}").ok();
    }
    code.into()
}

fn exit_code(error: &Error) -> u8 {
    match error.downcast_ref().map(io::Error::kind) {
        Some(io::ErrorKind::BrokenPipe) => CLOSED_PIPE,
        _ if error.is::<BitsDiffer>() => BITS_DIFFER,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_bits_have_an_exit_code_of_their_own() {
        assert_eq!(exit_code(&BitsDiffer(1).into()), 3);
        assert_eq!(exit_code(&"no device".into()), 1);
    }
}
