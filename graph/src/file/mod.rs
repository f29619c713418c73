//! Stack files: a [`Graph`] as TOML.
//!
//! Loading reads each node into a postfix [`program`], then runs the programs in the order of their
//! references. Both directions take the node types and their keys from [`Op`], and neither recurses
//! on the input.

mod commas;
mod error;
mod expression;
mod hints;
mod item;
mod load;
mod namer;
mod node;
mod operand;
mod program;
mod save;
mod schema;
mod settings;
mod syntax;
mod text;
mod written;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

pub use error::FileError;
pub use schema::json_schema;
pub(crate) use written::Written;

use crate::limits::MAX_FILE_BYTES;
use crate::{Graph, Op};

/// The version of the format.
const VERSION: u64 = 1;

/// The type of a node that is its `value`, which is usually an expression.
const EXPR: &str = "expr";

/// The default op of each `type`. Parameters have a table of their own.
static TYPES: LazyLock<Vec<Op>> =
    LazyLock::new(|| Op::kinds().into_iter().filter(|op| !matches!(op, Op::Param(_))).collect());

impl Graph {
    /// Reads the text of a stack file.
    pub fn from_toml(text: &str) -> Result<Self, FileError> {
        parse(text, None)
    }

    /// Reads a stack file. One of more than 1 MiB is refused without being read to its end.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        read(path).and_then(|text| parse(&text, Some(path))).map_err(|error| error.in_file(path))
    }

    /// The text of a stack file that loads to the same graph, in TOML 1.0. It is an error if the
    /// file would be past a limit of loading, such as 1 MiB.
    pub fn to_toml(&self) -> Result<String, FileError> {
        // A file counts its nodes a little differently, so only loading tells whether it loads.
        let text = save::document(self).and_then(|text| Self::from_toml(&text).map(|_| text));
        text.map_err(|error| FileError::new(format!("cannot save the stack: {}", error.message())))
    }
}

fn parse(text: &str, path: Option<&Path>) -> Result<Graph, FileError> {
    check_size(text.len())?;
    load::graph(text, path).map_err(|error| error.located_in(text))
}

fn read(path: &Path) -> Result<String, FileError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| FileError::new(format!("cannot read the file: {error}")))?;
    check_size(bytes.len())?;
    String::from_utf8(bytes).map_err(|error| {
        let end = error.utf8_error().valid_up_to();
        FileError::at(end..end, "the file is not UTF-8 text; save it as UTF-8")
            .located_in(&String::from_utf8_lossy(&error.as_bytes()[..end]))
    })
}

fn check_size(bytes: usize) -> Result<(), FileError> {
    if bytes > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(FileError::new(format!("the file is larger than the limit of {limit} MiB")));
    }
    Ok(())
}
