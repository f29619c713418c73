//! Why nodes do not form a graph.

use crate::limits::MAX_NODES;
use crate::quoted;

/// A fault in the description of a stack.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum GraphError {
    /// A setting is outside its limits.
    #[error("{node}: `{key}` {problem}")]
    #[non_exhaustive]
    Setting { node: String, key: &'static str, problem: String },
    /// There is nothing to compute.
    #[error("a stack needs at least one output")]
    NoOutput,
    /// An output or parameter has a name that a stack file could not hold.
    #[error("{name:?} cannot name an output or a parameter: a name must not be empty, x, y or z")]
    #[non_exhaustive]
    ReservedName { name: String },
    /// Two outputs, two different parameters, or one of each have the same name.
    #[error("{name:?} names two different outputs or parameters")]
    #[non_exhaustive]
    DuplicateName { name: String },
    /// The range of an output or parameter is empty or not finite.
    #[error(
        "the range of {name:?} must be finite and run from low to high, not from {low} to {high}"
    )]
    #[non_exhaustive]
    Range { name: String, low: f32, high: f32 },
    /// A parameter's value is outside its range.
    #[error("parameter {name:?} must be from {low} to {high}, not {value}")]
    #[non_exhaustive]
    ParamValue { name: String, value: f32, low: f32, high: f32 },
    /// The values for a grid of data, or for a parameter at each point, are too few or too many.
    #[error("{what} {name:?} needs {expected} values, not {found}")]
    #[non_exhaustive]
    ValueCount { what: &'static str, name: String, expected: usize, found: usize },
    /// A value of a grid of data is NaN, or outside the range that its node declares.
    #[error(
        "data {name:?} has {value} at {position:?}, but its values must be from {low} to {high}, its `low` and `high`"
    )]
    #[non_exhaustive]
    DataValue { name: String, position: Vec<u32>, value: f32, low: f32, high: f32 },
    /// A request reads a grid of data that has no values.
    #[error(
        "data {name:?} has no values yet; bind them with `with_data`, or with --data in the CLI"
    )]
    #[non_exhaustive]
    UnboundData { name: String },
    /// No output, parameter or data has this name.
    #[error("the stack has no {what} {name:?}; it has {}", listed(known))]
    #[non_exhaustive]
    UnknownName { what: &'static str, name: String, known: Vec<String> },
    /// The graph is past the limit on its size.
    #[error("the stack has more than the limit of {MAX_NODES} nodes")]
    TooManyNodes,
}

/// The first few names, as a stack can have thousands.
fn listed(names: &[String]) -> String {
    const SHOWN: usize = 20;
    let shown = Vec::from_iter(names.iter().take(SHOWN).map(|name| quoted(name))).join(", ");
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => shown,
        count => format!("{shown} and {} more", count - SHOWN),
    }
}
