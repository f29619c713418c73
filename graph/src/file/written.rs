//! A stack file as it was written, which gives each idle setting its place.
//!
//! A graph cannot: it merges equal nodes, and does not know which defaults were spelt out.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::sources::Sources;
use super::table::Table;
use crate::idle::{self, Finding};
use crate::{Axes, Entry, IdleSetting, NodeId};

/// The keys of one table, each with its offset in the file.
type Keys = Vec<(Box<str>, usize)>;

/// The index of a file, and an offset in it.
pub(super) type Offset = (usize, usize);

/// The idle keys that are no part of any op.
pub(super) type IdleKeys = BTreeMap<Offset, IdleSetting>;

/// Where one op is written. The calls of a function make many ops with one origin.
#[derive(Clone, Default)]
pub(super) struct Origin {
    file: usize,
    /// The offset of the key whose expression holds the op, or else of its table's `type`.
    offset: usize,
    /// Tells the op from the others of that key or table.
    site: usize,
    /// The keys of the node's table and then of each layer. An op in an expression has none.
    tables: Vec<Keys>,
}

impl Origin {
    pub fn in_expression((file, offset): Offset, site: usize) -> Self {
        Self { file, offset, site, tables: Vec::new() }
    }

    pub fn of_node(file: usize, node: &Table<'_>, layers: &[Table<'_>]) -> Self {
        let keys = |table: &Table<'_>| {
            Keys::from_iter(table.items().iter().map(|it| (it.key().into(), it.key_span().start)))
        };
        let offset = node.get("type").map_or(0, |item| item.key_span().start);
        Self { file, offset, site: 0, tables: [node].into_iter().chain(layers).map(keys).collect() }
    }

    /// Tells apart the ops that one table makes.
    pub fn at_site(self, site: usize) -> Self {
        Self { site, ..self }
    }

    fn identity(&self) -> [usize; 3] {
        [self.file, self.offset, self.site]
    }

    /// The offset of a finding, unless it is about a default that the file leaves out.
    fn offset_of(&self, finding: &Finding) -> Option<usize> {
        let keys = self.tables.get(finding.layer.map_or(0, |layer| layer + 1));
        let written = keys.and_then(|keys| keys.iter().find(|key| *key.0 == *finding.key));
        written.map(|key| key.1).or((!finding.is_default).then_some(self.offset))
    }
}

/// The nodes of a file and of its imports, with equal ones kept apart.
#[derive(Default)]
pub(crate) struct Written {
    /// The path and text of each file.
    files: Vec<(Option<Arc<Path>>, String)>,
    /// Each is labelled with the name of the table that holds it.
    entries: Vec<Entry>,
    /// One for each entry.
    origins: Vec<Origin>,
    outputs: Vec<NodeId>,
    idle_keys: IdleKeys,
}

impl Written {
    pub(super) fn new(sources: &Sources<'_>, idle_keys: IdleKeys) -> Self {
        let files =
            sources.files.iter().map(|it| (it.path.as_deref().map(Arc::from), it.text.into()));
        Self { files: files.collect(), idle_keys, ..Self::default() }
    }

    pub(super) fn add_entry(&mut self, entry: Entry, origin: Origin) -> NodeId {
        self.entries.push(entry);
        self.origins.push(origin);
        NodeId(self.entries.len() as u32 - 1)
    }

    pub(super) fn add_output(&mut self, node: NodeId) {
        self.outputs.push(node);
    }

    /// See [`idle::idle_settings`].
    pub fn idle_settings(&self, outputs: &[usize], axes: Axes) -> Vec<IdleSetting> {
        let mut found = Vec::from_iter(self.idle_keys.clone());
        let (copies, mut idle_copies) = (self.used_copies(), HashMap::new());
        for (index, finding) in idle::findings(&self.entries, &self.outputs, outputs, axes) {
            let (Entry { op, label, .. }, origin) = (&self.entries[index], &self.origins[index]);
            // A setting in a function is idle only if it is so in every call.
            let setting = (origin.identity(), finding.key, finding.layer, finding.component);
            let count = idle_copies.entry(setting).or_insert(0);
            *count += 1;
            if *count == copies[&origin.identity()] {
                let setting = IdleSetting::new(op.kind(), label.clone(), finding);
                found.extend(origin.offset_of(&finding).map(|at| ((origin.file, at), setting)));
            }
        }
        // In order, so that one pass over each text places them all.
        found.sort_by_key(|(offset, _)| *offset);
        found.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(|in_file| self.placed(in_file)).collect()
    }

    /// How many of the entries that the outputs read have each origin.
    fn used_copies(&self) -> HashMap<[usize; 3], usize> {
        let (mut is_used, mut copies) = (vec![false; self.entries.len()], HashMap::new());
        self.outputs.iter().for_each(|output| is_used[output.index()] = true);
        for (index, entry) in self.entries.iter().enumerate().rev() {
            if is_used[index] {
                entry.inputs.iter().for_each(|input| is_used[input.index()] = true);
                *copies.entry(self.origins[index].identity()).or_default() += 1;
            }
        }
        copies
    }

    /// Gives their places to some settings of one file, which are in its order.
    fn placed(&self, settings: &[(Offset, IdleSetting)]) -> Vec<IdleSetting> {
        let (path, text) = &self.files[settings[0].0.0];
        let mut passed = text.len() - text.trim_start_matches('\u{feff}').len();
        let (mut line, mut column) = (1, 1);
        let place = |((_, offset), setting): (Offset, IdleSetting)| {
            for character in text[passed..offset].chars() {
                (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            passed = offset;
            IdleSetting { path: path.clone(), line_and_column: Some((line, column)), ..setting }
        };
        settings.iter().cloned().map(place).collect()
    }
}

/// Leaves out the contents, which would repeat the graph.
impl fmt::Debug for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths = Vec::from_iter(self.files.iter().map(|(path, _)| path));
        f.debug_struct("Written").field("paths", &paths).finish_non_exhaustive()
    }
}
