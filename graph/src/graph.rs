//! The checked description of a stack.

use std::sync::Arc;

use crate::builder::Flattener;
use crate::node::Definition;
use crate::setting::encode_text;
use crate::{
    Arena, DataDeclaration, Entry, Fingerprint, GraphBuilder, GraphError, Hasher, Lod, Node, Op,
    Output, Param,
};

/// A checked description of a stack: its outputs, parameters, and default seed and LOD.
///
/// It is what a stack file holds. Build one with [`Graph::builder`].
#[derive(Clone, Debug)]
pub struct Graph {
    /// In depth-first order from the outputs, which makes the arena canonical.
    pub(crate) entries: Vec<Entry>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) params: Vec<Param>,
    pub(crate) data: Vec<DataDeclaration>,
    pub(crate) seed: u64,
    pub(crate) lod: Lod,
    pub(crate) nyquist: f64,
    /// The stack file that it was read from.
    #[cfg(feature = "files")]
    pub(crate) written: Option<Arc<crate::file::Written>>,
}

impl Graph {
    /// The names of the outputs, in order. The first is the default.
    pub fn output_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.outputs.iter().map(|output| output.name.as_str())
    }

    /// The parameters, sorted by name.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The grids of [`Data`](crate::Data) that it reads, sorted by name.
    pub fn data(&self) -> &[DataDeclaration] {
        &self.data
    }

    /// The seed that a stack compiled from this graph starts with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The level of detail that a stack compiled from this graph starts with.
    pub fn lod(&self) -> Lod {
        self.lod
    }

    /// See [`GraphBuilder::nyquist`].
    pub fn nyquist(&self) -> f64 {
        self.nyquist
    }

    /// An output as a node, to compose further in code.
    pub fn node(&self, output: &str) -> Result<Node, GraphError> {
        let id = self.outputs[self.output_index(output)?].node;
        Ok(nodes(&self.entries[..=id.index()], Op::clone).swap_remove(id.index()))
    }

    /// A hash of what the graph computes. It has the names of outputs. It leaves out the labels
    /// and order of nodes, and what a stack can change at run time: the seed, the LOD and the
    /// values of parameters.
    pub fn fingerprint(&self) -> Fingerprint {
        fingerprint(self.nyquist, &self.outputs, &self.entries)
    }
}

fn fingerprint(nyquist: f64, outputs: &[Output], entries: &[Entry]) -> Fingerprint {
    let mut bytes = nyquist.to_le_bytes().to_vec();
    bytes.extend((outputs.len() as u64).to_le_bytes());
    for output in outputs {
        encode_text(&output.name, &mut bytes);
        bytes.extend(output.node.0.to_le_bytes());
    }
    for entry in entries {
        entry.clone().encode(&mut bytes);
    }
    let mut hasher = Hasher::default();
    hasher.write(&bytes);
    hasher.finish()
}

/// The fingerprint of the graph that has only these outputs.
pub fn fingerprint_of_outputs(graph: &Graph, outputs: &[usize]) -> Fingerprint {
    let (nodes, mut flat) = (nodes(&graph.entries, Op::clone), Flattener::default());
    let renumbered = outputs.iter().map(|&index| {
        let output = &graph.outputs[index];
        let node = flat.insert(&nodes[output.node.index()]).expect("the whole graph was checked");
        Output { node, ..output.clone() }
    });
    let outputs = Vec::from_iter(renumbered);
    fingerprint(graph.nyquist, &outputs, &flat.entries)
}

/// The graph of some of the outputs, with these values as the defaults of its parameters. The
/// seed and the LOD are left to set.
pub fn specialised(graph: &Graph, outputs: &[usize], values: &[f32]) -> GraphBuilder {
    let with_value = |(param, &value): (&Param, _)| Param::new(param.name(), value, param.range());
    let params = Vec::from_iter(graph.params.iter().zip(values).map(with_value));
    let nodes = nodes(&graph.entries, |op| match op {
        Op::Param(param) => {
            Op::Param(graph.param_index(param.name()).map_or(param, |index| &params[index]).clone())
        }
        _ => op.clone(),
    });
    let builder = params.into_iter().fold(Graph::builder(), GraphBuilder::param);
    let builder = builder.nyquist(graph.nyquist);
    outputs.iter().map(|&index| &graph.outputs[index]).fold(builder, |builder, output| {
        let node = &nodes[output.node.index()];
        match output.range.clone() {
            Some(range) => builder.output_with_range(&output.name, node, range),
            None => builder.output(&output.name, node),
        }
    })
}

/// A node for each entry, whose op has gone through `map`.
fn nodes(entries: &[Entry], map: impl Fn(&Op) -> Op) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    for Entry { op, inputs, label } in entries {
        let inputs = inputs.iter().map(|input| nodes[input.index()].clone()).collect();
        nodes.push(Node(Arc::new(Definition { op: map(op), inputs, label: label.clone() })));
    }
    nodes
}
