//! A graph as the names and values that build it.

use std::ops::RangeInclusive;

use super::describe::type_of;
use super::param::Declaration;
use super::{NodeType, Value};
use crate::{Arena, Entry, Graph, Input, LayerSettings, NodeId, Op};

/// The nodes and outputs of a [`Graph`]. Its seed, LOD, `nyquist` and parameters, also those that
/// no node reads, are on the graph itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Walk {
    /// Each node once, after those that it reads.
    pub nodes: Vec<WalkedNode>,
    /// In order. The first is the default.
    pub outputs: Vec<WalkedOutput>,
}

/// A node of a [`Walk`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WalkedNode {
    /// Its type.
    pub node_type: &'static NodeType,
    /// Its name in a stack file, or what [`named`](crate::Compose::named) gave it.
    pub label: Option<String>,
    /// Each key that applies and has a value, defaults included. An input is always the index of
    /// an earlier node, so a number there is a node of the type `constant`.
    pub values: Vec<(&'static str, Value<usize>)>,
}

/// An output of a [`Walk`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkedOutput {
    /// Its name.
    pub name: String,
    /// The index of its node.
    pub node: usize,
    /// The values that integer images span, if it declares them.
    pub range: Option<RangeInclusive<f32>>,
}

/// Lists a graph in the terms that [`build`](super::build()) takes.
///
/// Equal nodes of a graph have merged. A file's expressions are nodes here, `axes` is a `restrict`,
/// and a warp's `preset` is the values that it stands for.
pub fn walk(graph: &Graph) -> Walk {
    let outputs = graph.outputs().iter().map(|output| WalkedOutput {
        name: output.name.clone(),
        node: output.node.index(),
        range: output.range.clone(),
    });
    Walk { nodes: graph.entries().iter().map(node).collect(), outputs: outputs.collect() }
}

fn node(Entry { op, inputs, label }: &Entry) -> WalkedNode {
    let mut op = op.clone();
    let values = if let Op::Param(param) = &op {
        Value::of_each(Declaration::of(param).settings()).collect()
    } else if let Op::Layers(layers) = &mut op {
        let tables = layers.iter_mut().zip(inputs.chunks(LayerSettings::INPUTS.len()));
        let tables = Value::List(tables.map(|(layer, ids)| table(layer, ids)).collect());
        vec![(type_of(&op).keys[0].name, tables)]
    } else {
        let lists = op.lists().iter().zip(op.listed(inputs)).filter(|it| !it.1.is_empty());
        let lists = lists.map(|(list, ids)| {
            (list.key, Value::List(ids.iter().map(|id| Value::Node(id.index())).collect()))
        });
        wired(op.inputs(), inputs).chain(lists).chain(Value::of_each(op.settings())).collect()
    };
    WalkedNode { node_type: type_of(&op), label: label.as_deref().map(String::from), values }
}

fn table(layer: &mut LayerSettings, ids: &[NodeId]) -> Value<usize> {
    let values = wired(&LayerSettings::INPUTS, ids).chain(Value::of_each(layer.settings()));
    Value::Table(values.map(|(key, value)| (key.into(), value)).collect())
}

fn wired(inputs: &[Input], ids: &[NodeId]) -> impl Iterator<Item = (&'static str, Value<usize>)> {
    inputs.iter().zip(ids).map(|(input, id)| (input.key, Value::Node(id.index())))
}
