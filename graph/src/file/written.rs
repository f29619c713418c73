//! A stack file as it was written, which gives each idle setting its place.
//!
//! A graph cannot: it merges equal nodes, and does not know which defaults were spelt out.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::item::Table;
use crate::idle::{self, Finding};
use crate::{Axes, Entry, IdleSetting, NodeId};

/// The keys of one table, each with its offset in the file.
type Keys = Vec<(Box<str>, usize)>;

/// Where in the file one op comes from.
#[derive(Clone, Default)]
pub(super) struct Origin {
    /// The offset of the key whose expression holds the op, or else of its table's `type`.
    offset: usize,
    /// The keys of the node's table and then of each layer. An op in an expression has none.
    tables: Vec<Keys>,
}

impl Origin {
    pub fn in_expression(offset: usize) -> Self {
        Self { offset, tables: Vec::new() }
    }

    pub fn of_node(node: &Table<'_>, layers: &[Table<'_>]) -> Self {
        let keys = |table: &Table<'_>| {
            Keys::from_iter(table.items().iter().map(|it| (it.key().into(), it.key_span().start)))
        };
        let offset = node.get("type").map_or(0, |item| item.key_span().start);
        Self { offset, tables: [node].into_iter().chain(layers).map(keys).collect() }
    }

    /// The offset of a finding, unless it is about a default that the file leaves out.
    fn offset_of(&self, finding: &Finding) -> Option<usize> {
        let keys = self.tables.get(finding.layer.map_or(0, |layer| layer + 1));
        let written = keys.and_then(|keys| keys.iter().find(|key| *key.0 == *finding.key));
        written.map(|key| key.1).or((!finding.is_default).then_some(self.offset))
    }
}

/// The nodes of a file, with equal ones kept apart.
#[derive(Default)]
pub(crate) struct Written {
    text: String,
    path: Option<Arc<Path>>,
    /// Each is labelled with the name of the table that holds it.
    entries: Vec<Entry>,
    /// One for each entry.
    origins: Vec<Origin>,
    outputs: Vec<NodeId>,
    /// The idle keys that are no part of any op, each with its offset.
    idle_keys: Vec<(usize, IdleSetting)>,
}

impl Written {
    pub(super) fn new(text: &str, path: Option<&Path>) -> Self {
        Self { text: text.into(), path: path.map(Arc::from), ..Self::default() }
    }

    pub(super) fn add_entry(&mut self, entry: Entry, origin: Origin) -> NodeId {
        self.entries.push(entry);
        self.origins.push(origin);
        NodeId(self.entries.len() as u32 - 1)
    }

    pub(super) fn add_output(&mut self, node: NodeId) {
        self.outputs.push(node);
    }

    pub(super) fn add_idle_key(&mut self, node: &str, offset: usize, finding: Finding) {
        self.idle_keys.push((offset, IdleSetting::new("node", Some(node.into()), finding)));
    }

    /// See [`idle::idle_settings`].
    pub fn idle_settings(&self, outputs: &[usize], axes: Axes) -> Vec<IdleSetting> {
        let mut found = self.idle_keys.clone();
        for (index, finding) in idle::findings(&self.entries, &self.outputs, outputs, axes) {
            let Entry { op, label, .. } = &self.entries[index];
            let setting = IdleSetting::new(op.kind(), label.clone(), finding);
            found.extend(self.origins[index].offset_of(&finding).map(|offset| (offset, setting)));
        }
        // In order, so that one pass over the text places them all.
        found.sort_by_key(|(offset, _)| *offset);
        let mut passed = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let (mut line, mut column) = (1, 1);
        let place = |(offset, setting): (usize, IdleSetting)| {
            for character in self.text[passed..offset].chars() {
                (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            passed = offset;
            IdleSetting {
                path: self.path.clone(),
                line_and_column: Some((line, column)),
                ..setting
            }
        };
        found.into_iter().map(place).collect()
    }
}

/// Leaves out the contents, which would repeat the graph.
impl fmt::Debug for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Written").field("path", &self.path).finish_non_exhaustive()
    }
}
