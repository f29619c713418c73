//! Why names and values do not make a node.

use std::fmt::Display;

use crate::setting::Violation;

/// Why [`build`](super::build()) refused a node. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct BuildError {
    /// The sort of mistake.
    pub fault: Fault,
    /// The key at fault, unless the type is.
    pub key: Option<String>,
    /// The layer that has the key, counted from 1.
    pub layer: Option<usize>,
    message: String,
}

/// The sort of a [`BuildError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// No type of node has the name.
    UnknownType,
    /// The type has no such key.
    UnknownKey,
    /// A key is given twice.
    RepeatedKey,
    /// A required key is left out.
    MissingKey,
    /// A key is given though its [`Condition`](super::Condition) does not hold.
    UnmetCondition,
    /// A value does not have the form that its key takes.
    WrongType,
    /// Text is none of its key's keywords.
    UnknownKeyword,
    /// A value is outside its key's limits, or breaks its [`rule`](super::Key::rule).
    OutOfRange,
}

impl BuildError {
    pub(super) fn new(fault: Fault, key: Option<&str>, message: String) -> Self {
        Self { fault, key: key.map(String::from), layer: None, message }
    }

    /// `problem` completes a sentence that starts with the key.
    pub(super) fn of_key(fault: Fault, key: &str, problem: impl Display) -> Self {
        Self::new(fault, Some(key), format!("`{key}` {problem}"))
    }

    pub(super) fn out_of_range(Violation { key, problem }: Violation) -> Self {
        Self::of_key(Fault::OutOfRange, key, problem)
    }

    pub(super) fn in_layer(self, layer: usize) -> Self {
        Self { layer: Some(layer), message: format!("layer {layer}: {}", self.message), ..self }
    }

    pub(super) fn in_type(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }
}
