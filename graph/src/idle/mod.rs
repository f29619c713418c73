//! Settings that are valid and do nothing.
//!
//! [`usage`] finds where each node is evaluated and what it reads, and [`rules`] judges its
//! settings by that. A stack file adds their places.

mod rules;
mod usage;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::{Axes, Entry, Graph, NodeId, quoted};
pub(crate) use rules::Finding;

/// A setting or input that has no effect on any value. It prints as one line with the place and the
/// reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdleSetting {
    pub(crate) kind: &'static str,
    pub(crate) node: Option<Arc<str>>,
    pub(crate) finding: Finding,
    pub(crate) path: Option<Arc<Path>>,
    pub(crate) line_and_column: Option<(usize, usize)>,
}

impl IdleSetting {
    /// One that has no place in a file yet.
    pub(crate) fn new(kind: &'static str, node: Option<Arc<str>>, finding: Finding) -> Self {
        Self { kind, node, finding, path: None, line_and_column: None }
    }

    /// The name of the node, or of the one whose expression holds it, if it has a name.
    pub fn node(&self) -> Option<&str> {
        self.node.as_deref()
    }

    /// The layer that has the setting, counted from 1.
    pub fn layer(&self) -> Option<usize> {
        self.finding.layer.map(|index| index + 1)
    }

    /// The setting's key in stack files.
    pub fn key(&self) -> &str {
        self.finding.key
    }

    /// Why it does nothing. The wording may change in any release.
    pub fn reason(&self) -> &str {
        self.finding.reason
    }

    /// The file, if the graph came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line of the key, counted from 1, if the graph came from the text of a stack file.
    pub fn line(&self) -> Option<usize> {
        self.line_and_column.map(|(line, _)| line)
    }

    /// The character in the line, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.line_and_column.map(|(_, column)| column)
    }
}

impl fmt::Display for IdleSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}, ", path.display())?;
        }
        if let Some((line, column)) = self.line_and_column {
            write!(f, "line {line}, column {column}: ")?;
        }
        match self.node() {
            Some(name) => write!(f, "{} {}", self.kind, quoted(name))?,
            None => write!(f, "unnamed {}", self.kind)?,
        }
        if let Some(layer) = self.layer() {
            write!(f, ", layer {layer}")?;
        }
        f.write_str(": ")?;
        if let Some(component) = self.finding.component {
            write!(f, "the {component} of ")?;
        }
        write!(f, "`{}` does nothing, as {}", self.key(), self.reason())
    }
}

impl Graph {
    /// The settings that do nothing in any request, in the order of the file if there is one.
    ///
    /// A default counts only if a file spells it out.
    pub fn idle_settings(&self) -> Vec<IdleSetting> {
        idle_settings(self, &[], Axes::ALL)
    }
}

/// The settings that do nothing in any request, and those that do nothing in a request along `axes`
/// for the outputs with these indices.
pub fn idle_settings(graph: &Graph, outputs: &[usize], axes: Axes) -> Vec<IdleSetting> {
    #[cfg(feature = "files")]
    if let Some(written) = &graph.written {
        return written.idle_settings(outputs, axes);
    }
    let roots = Vec::from_iter(graph.outputs.iter().map(|output| output.node));
    let chosen = findings(&graph.entries, &roots, outputs, axes).filter(|it| !it.1.is_default);
    let setting = |(index, finding): (usize, Finding)| {
        let Entry { op, label, .. } = &graph.entries[index];
        IdleSetting::new(op.kind(), label.clone(), finding)
    };
    chosen.map(setting).collect()
}

/// What is idle in each entry that the `roots` read, with the entry's index. The request along
/// `axes` is for the roots with the indices `requested`.
pub(crate) fn findings<'a>(
    entries: &'a [Entry],
    roots: &[NodeId],
    requested: &[usize],
    axes: Axes,
) -> impl Iterator<Item = (usize, Finding)> + use<'a> {
    // A setting that another output may need is not idle, and that output may be asked for in 3D.
    let mut spaces = vec![Axes::ALL; roots.len()];
    requested.iter().for_each(|&index| spaces[index] = axes);
    let (uses, reads) =
        (usage::uses(entries, roots.iter().copied().zip(spaces)), usage::reads(entries));
    (0..entries.len()).flat_map(move |index| {
        let found = rules::judge(entries, index, uses[index], &reads);
        found.into_iter().map(move |finding| (index, finding))
    })
}
