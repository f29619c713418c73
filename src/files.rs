//! Stack files.

pub use noiseloom_graph::{ExpressionWord, FileError, FilePlace, Loader};
