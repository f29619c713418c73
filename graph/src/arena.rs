//! The flat form of a graph, which the compiler reads.

use std::ops::{Index, RangeInclusive};
use std::sync::Arc;

use crate::{Graph, GraphError, Op, Param};

/// A place in a [`Graph`]'s arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The index into [`Arena::entries`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node in a [`Graph`]'s arena.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What the node computes.
    pub op: Op,
    /// Earlier entries, in the order of [`Op::inputs`].
    pub inputs: Vec<NodeId>,
    /// The user's name for it.
    pub label: Option<Arc<str>>,
}

impl Entry {
    /// How messages refer to the node.
    pub fn describe(&self) -> String {
        match &self.label {
            Some(label) => format!("{} {}", self.op.kind(), quoted(label)),
            None => format!("unnamed {}", self.op.kind()),
        }
    }

    /// Appends bytes that are equal exactly when two entries of one arena mean the same.
    pub(crate) fn encode(&mut self, bytes: &mut Vec<u8>) {
        self.op.encode(bytes);
        if !self.op.lists().is_empty() {
            bytes.extend((self.inputs.len() as u64).to_le_bytes());
        }
        bytes.extend(self.inputs.iter().flat_map(|input| input.0.to_le_bytes()));
    }
}

/// A user's name for messages. A long one is cut short, as it is copied for each domain.
pub fn quoted(name: &str) -> String {
    format!("{:?}", format!("{name:.80}"))
}

/// A named result of a [`Graph`].
#[derive(Clone, Debug)]
pub struct Output {
    /// Unique among the graph's outputs.
    pub name: String,
    /// The node that it reads.
    pub node: NodeId,
    /// The values that integer images span, if declared.
    pub range: Option<RangeInclusive<f32>>,
}

/// The inside of a [`Graph`]. It is a trait so that it stays out of the reach of `noiseloom`'s users.
pub trait Arena {
    /// Every node, each after its inputs.
    fn entries(&self) -> &[Entry];

    /// The outputs, in order.
    fn outputs(&self) -> &[Output];

    /// The place of a name in [`outputs`](Self::outputs).
    fn output_index(&self, name: &str) -> Result<usize, GraphError>;

    /// The place of a name in [`Graph::params`].
    fn param_index(&self, name: &str) -> Result<usize, GraphError>;

    /// The place of a name in [`Graph::data`].
    fn data_index(&self, name: &str) -> Result<usize, GraphError>;
}

impl Arena for Graph {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    fn output_index(&self, name: &str) -> Result<usize, GraphError> {
        let index = self.output_names().position(|output| output == name);
        index.ok_or_else(|| unknown("output", name, self.output_names()))
    }

    fn param_index(&self, name: &str) -> Result<usize, GraphError> {
        let index = self.params.binary_search_by(|param| param.name().cmp(name));
        index.map_err(|_| unknown("parameter", name, self.params.iter().map(Param::name)))
    }

    fn data_index(&self, name: &str) -> Result<usize, GraphError> {
        let names = self.data.iter().map(|data| data.name.as_str());
        names.clone().position(|it| it == name).ok_or_else(|| unknown("data", name, names))
    }
}

fn unknown<'a>(what: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> GraphError {
    GraphError::UnknownName { what, name: name.into(), known: known.map(String::from).collect() }
}

#[doc(hidden)]
impl Index<NodeId> for Graph {
    type Output = Entry;

    fn index(&self, id: NodeId) -> &Entry {
        &self.entries[id.index()]
    }
}
