//! A graph as bytes.
//!
//! Kinds, settings, inputs and keywords are stored under their names in stack files, so no order in
//! the code matters. A setting or input that the bytes lack has its default, so nodes can gain both
//! and older bytes still read.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Result, Stored, Unreadable, settings, stored_as};
use crate::limits::MAX_NODES;
use crate::node::Definition;
use crate::{Arena, Entry, Graph, GraphError, Input, Node, Op, Param};

stored_as!(
    Param: (String, (f32, std::ops::RangeInclusive<f32>)),
    |param| (param.name().into(), (param.default_value(), param.range())),
    |(name, (default, range))| Self::new(&name, default, range)
);

#[doc(hidden)]
impl Stored for Graph {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.seed(), (self.lod(), self.nyquist())).write(bytes);
        self.params().to_vec().write(bytes);
        self.entries().len().write(bytes);
        self.entries().iter().for_each(|entry| write_node(entry, bytes));
        let outputs = self.outputs().iter();
        Vec::from_iter(outputs.map(|it| (it.name.clone(), (it.node.index(), it.range.clone()))))
            .write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Result<Self> {
        let (seed, (lod, nyquist)) = Stored::read(bytes)?;
        let builder = Self::builder().seed(seed).lod(lod).nyquist(nyquist);
        let mut builder = Vec::read(bytes)?.into_iter().fold(builder, |it, param| it.param(param));

        let count = usize::read(bytes)?;
        if count > MAX_NODES {
            return Err(Unreadable::invalid(GraphError::TooManyNodes));
        }
        let kinds = Op::kinds().into_iter().map(|op| (op.kind(), op)).collect();
        let mut nodes = Vec::new();
        for _ in 0..count {
            nodes.push(read_node(bytes, &kinds, &nodes)?);
        }
        for (name, (index, range)) in Vec::<(String, _)>::read(bytes)? {
            builder = match range {
                Some(range) => builder.output_with_range(&name, earlier(&nodes, index)?, range),
                None => builder.output(&name, earlier(&nodes, index)?),
            };
        }
        builder.build().map_err(Unreadable::invalid)
    }
}

/// How many times a node has the inputs of [`Op::inputs`].
fn input_groups(op: &Op) -> usize {
    if let Op::Layers(layers) = op { layers.len() } else { 1 }
}

fn write_node(Entry { op, inputs, label }: &Entry, bytes: &mut Vec<u8>) {
    (op.kind().to_owned(), label.as_deref().map(str::to_owned)).write(bytes);
    if let Op::Param(param) = op {
        param.write(bytes);
    }
    settings::write(op.clone().settings(), bytes);
    let lists = op.listed(inputs);
    let mut inputs = inputs.iter();
    for _ in 0..input_groups(op) {
        let group = op.inputs().iter().zip(&mut inputs);
        Vec::from_iter(group.map(|(input, id)| (input.key.to_owned(), id.index()))).write(bytes);
    }
    for list in lists {
        Vec::from_iter(list.iter().map(|id| id.index())).write(bytes);
    }
}

fn read_node(bytes: &mut &[u8], kinds: &HashMap<&str, Op>, nodes: &[Node]) -> Result<Node> {
    let (kind, label) = <(String, Option<String>)>::read(bytes)?;
    let mut op = kinds.get(&*kind).ok_or_else(|| Unreadable::unknown("the type", &kind))?.clone();
    if let Op::Param(param) = &mut op {
        *param = Param::read(bytes)?;
    }
    settings::read(bytes, &mut op, Op::settings)?;
    let mut inputs = Vec::new();
    for _ in 0..input_groups(&op) {
        inputs.extend(read_inputs(bytes, &op, nodes)?);
    }
    let mut lengths = Vec::new();
    for _ in op.lists() {
        let list = Vec::<usize>::read(bytes)?;
        lengths.push(list.len());
        for index in list {
            inputs.push(earlier(nodes, index)?);
        }
    }
    op.check_lists(&lengths).map_err(|it| Unreadable::invalid(it.in_node(op.kind())))?;
    Ok(Node(Arc::new(Definition { op, inputs, label: label.map(Arc::from) })))
}

/// One group of inputs, in the order of [`Op::inputs`].
fn read_inputs(bytes: &mut &[u8], op: &Op, nodes: &[Node]) -> Result<Vec<Node>> {
    let mut given = vec![None; op.inputs().len()];
    for _ in 0..usize::read(bytes)? {
        let (key, index) = <(String, usize)>::read(bytes)?;
        let place = op.inputs().iter().position(|input| input.key == key);
        let place = place.ok_or_else(|| Unreadable::unknown("the input", &key))?;
        given[place] = Some(earlier(nodes, index)?);
    }
    let or_default = |(node, &Input { key, default, .. }): (Option<Node>, &Input)| {
        let missing = || Unreadable::invalid(format!("a node lacks its input `{key}`"));
        node.or_else(|| default.map(Node::from)).ok_or_else(missing)
    };
    given.into_iter().zip(op.inputs()).map(or_default).collect()
}

fn earlier(nodes: &[Node], index: usize) -> Result<Node> {
    let too_early = || Unreadable::invalid(format!("node {index} is read too early"));
    nodes.get(index).cloned().ok_or_else(too_early)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Compose, LayerSettings, x};

    #[test]
    fn every_kind_of_node_comes_back() {
        for mut op in Op::kinds() {
            if let Op::Layers(layers) = &mut op {
                layers.resize(2, LayerSettings { name: Some("é".into()), ..Default::default() });
            }
            let listed = op.lists().iter().map(|list| *list.count.start().max(&1)).sum::<usize>();
            let count = op.inputs().len() * input_groups(&op) + listed;
            let inputs = Vec::from_iter((0..count).map(|index| x() + index as f64));
            let node = Node::new(op, inputs).named("node");
            let graph = Graph::builder().output_with_range("out", node, 1.0..=2.0).build().unwrap();
            let mut bytes = Vec::new();
            graph.write(&mut bytes);
            assert_eq!(
                format!("{:?}", Graph::read(&mut &bytes[..]).unwrap()),
                format!("{graph:?}")
            );
        }
    }
}
