//! Stack files: a [`Graph`] as TOML.
//!
//! Loading gathers the [`sources`], reads each node into a postfix [`program`], then runs the
//! programs in the order of their references. A function's nodes are read anew for each call, in a
//! [`scope`] of their own. Both directions take the node types and their keys from [`Op`]. Only
//! chains of calls and imports recurse, and those have small limits.

mod arguments;
mod arithmetic;
mod biomes;
mod commas;
mod document;
mod error;
mod expression;
mod folder;
mod function;
mod hints;
mod input;
mod item;
mod load;
mod loader;
mod namer;
mod names;
mod node;
mod operand;
mod program;
mod reader;
mod save;
mod schema;
mod scope;
mod settings;
mod sources;
mod spline;
mod syntax;
mod table;
mod text;
mod words;
mod written;

use std::io;
use std::path::Path;
use std::sync::LazyLock;

pub use error::{FileError, FilePlace};
pub use loader::Loader;
pub use schema::json_schema;
pub use words::ExpressionWord;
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
    /// Reads the text of a stack file. It opens no file, and so refuses imports.
    pub fn from_toml(text: &str) -> Result<Self, FileError> {
        Loader::new().parse(text)
    }

    /// Reads the text of a stack file, and asks `resolver` for the text of each file that it
    /// imports. See [`Loader::resolver`].
    pub fn from_toml_with(
        text: &str,
        resolver: impl FnMut(&Path) -> io::Result<String>,
    ) -> Result<Self, FileError> {
        Loader::new().resolver(resolver).parse(text)
    }

    /// Reads a stack file and its imports, which must lie in or below the folder of the file that
    /// names them. A file of more than 1 MiB is refused without being read to its end.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Loader::new().load(path)
    }

    /// The text of a stack file that loads to the same graph, in TOML 1.0, with no functions or
    /// imports. It is an error if the file would be past a limit of loading, such as 1 MiB.
    pub fn to_toml(&self) -> Result<String, FileError> {
        // A file counts its nodes a little differently, so only loading tells whether it loads.
        let text = save::document(self).and_then(|text| Self::from_toml(&text).map(|_| text));
        text.map_err(|error| FileError::new(format!("cannot save the stack: {}", error.message())))
    }
}

fn check_size(bytes: usize) -> Result<(), FileError> {
    if bytes > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(FileError::new(format!("the file is larger than the limit of {limit} MiB")));
    }
    Ok(())
}
