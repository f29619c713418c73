//! Stack files.

pub use noiseloom_graph::{FileError, FilePlace, Loader};
