//! What the user reads. Nothing here panics when a stream is closed, as `println!` would.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use miette::{GraphicalReportHandler, LabeledSpan, NamedSource, miette};
use noiseloom::FileError;

use crate::{Error, Result, source};

/// What a shell reports for a program whose reader has gone.
const CLOSED_PIPE: u8 = 128 + 13;

/// Longer lines would flood the terminal, and are not quoted.
const LONGEST_QUOTED_LINE: usize = 400;

/// Prints a line of a command's result.
pub fn print(line: impl Display) -> Result {
    writeln!(io::stdout(), "{line}").map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write to standard output: {error}")).into()
    })
}

/// Prints a remark to standard error.
pub fn note(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Shows on a terminal, until it is dropped, that work of unknown length goes on.
pub fn spinner(work: &'static str) -> ProgressBar {
    let spinner =
        ProgressBar::new_spinner().with_message(work).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Prints the error, and gives the exit code for it.
pub fn report(error: &Error) -> ExitCode {
    if error.downcast_ref().is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe) {
        return CLOSED_PIPE.into();
    }
    note(format_args!("error: {error}"));
    if let Some(excerpt) = error.downcast_ref().and_then(excerpt) {
        note(excerpt);
    }
    ExitCode::FAILURE
}

/// The lines of the stack file around the fault, with the fault marked.
fn excerpt(error: &FileError) -> Option<String> {
    let (path, span, line): (&Path, _, _) = (error.path()?, error.span()?, error.line()?);
    let text = String::from_utf8(source::contents(path)?).ok()?;
    // A span may cover a whole table. Its first line is enough.
    let marked = text.get(span.clone())?.lines().next().unwrap_or_default().len();
    let printable = |line: &str| {
        line.len() <= LONGEST_QUOTED_LINE && line.chars().all(|c| c == '\t' || !c.is_control())
    };
    if !text.lines().skip(line.saturating_sub(2)).take(3).all(printable) {
        return None;
    }
    let label = LabeledSpan::at(span.start..span.start + marked, "here");
    let report = miette!(labels = vec![label], "")
        .with_source_code(NamedSource::new(path.display().to_string(), text));
    let mut drawn = String::new();
    GraphicalReportHandler::new().without_cause_chain().render_report(&mut drawn, &*report).ok()?;
    // The report starts with its message, which is empty.
    Some(drawn.trim_start_matches('\n').split_once('\n')?.1.trim_end().into())
}
