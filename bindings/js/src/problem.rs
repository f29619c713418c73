//! What a failed call throws.

use std::fmt::Display;
use std::path::Path;

use noiseloom::catalogue::BuildError;
use noiseloom::{Error, FileError, GodotError, GraphError};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

pub type Result<T> = std::result::Result<T, Problem>;

/// A message and its place, which JavaScript gets as JSON text.
pub struct Problem(Value);

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self(json!({ "message": message.to_string() }))
    }
}

/// A line and a column, in an imported file or else in the main one.
pub fn place(file: Option<&Path>, line: Option<usize>, column: Option<usize>) -> Value {
    json!({ "file": file.map(Path::to_string_lossy), "line": line, "column": column })
}

impl From<Problem> for JsValue {
    fn from(problem: Problem) -> Self {
        problem.0.to_string().into()
    }
}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Self {
        let chain =
            error.chain().iter().map(|it| place(it.path(), Some(it.line()), Some(it.column())));
        let own = place(error.path(), error.line(), error.column());
        let places = Vec::from_iter([own].into_iter().chain(chain));
        Self(json!({ "message": error.to_string(), "reason": error.message(), "places": places }))
    }
}

impl From<GodotError> for Problem {
    fn from(error: GodotError) -> Self {
        let places = [place(None, error.line, None)];
        Self(json!({ "message": error.to_string(), "reason": error.message, "places": places }))
    }
}

macro_rules! without_place {
    ($($error:ty),+) => {$(
        impl From<$error> for Problem {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )+};
}

without_place!(
    Error,
    GraphError,
    BuildError,
    serde_json::Error,
    png::DecodingError,
    png::EncodingError
);
