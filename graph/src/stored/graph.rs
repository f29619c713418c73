//! A graph as bytes.
//!
//! Kinds, settings and keywords are stored under their names in stack files. A setting or input
//! that the bytes lack has its default, so nodes can gain both and older bytes still read.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Damage, Result, Stored, stored_as};
use crate::limits::MAX_NODES;
use crate::node::Definition;
use crate::setting::{Setting, Settings};
use crate::{Entry, Graph, GraphError, LayerSettings, Node, Op, Param, quoted};

stored_as!(
    Param: (String, (f32, std::ops::RangeInclusive<f32>)),
    |param| (param.name().into(), (param.default_value(), param.range())),
    |(name, (default, range))| Self::new(&name, default, range)
);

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
            return Err(Damage::of(GraphError::TooManyNodes));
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
        builder.build().map_err(Damage::of)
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
    write_settings(op.clone().settings(), bytes);
    let per_group = op.inputs().len();
    for group in 0..input_groups(op) {
        let own = inputs[group * per_group..][..per_group].iter();
        Vec::from_iter(own.map(|input| input.index())).write(bytes);
    }
}

fn read_node(bytes: &mut &[u8], kinds: &HashMap<&str, Op>, nodes: &[Node]) -> Result<Node> {
    let (kind, label) = <(String, Option<String>)>::read(bytes)?;
    let mut op = kinds.get(&*kind).ok_or_else(|| unknown("kind of node", &kind))?.clone();
    if let Op::Param(param) = &mut op {
        *param = Param::read(bytes)?;
    }
    read_settings(bytes, &mut op, Op::settings)?;

    let mut inputs = Vec::new();
    let miscounted = || Damage(format!("a {kind} node has the wrong number of inputs"));
    for _ in 0..input_groups(&op) {
        let stored = Vec::read(bytes)?;
        let missing = op.inputs().get(stored.len()..).ok_or_else(miscounted)?;
        for index in stored {
            inputs.push(earlier(nodes, index)?);
        }
        for (_, default) in missing {
            inputs.push(default.ok_or_else(miscounted)?.into());
        }
    }
    Ok(Node(Arc::new(Definition { op, inputs, label: label.map(Arc::from) })))
}

fn earlier(nodes: &[Node], index: usize) -> Result<Node> {
    nodes.get(index).cloned().ok_or_else(|| Damage(format!("node {index} is read too early")))
}

fn unknown(what: &str, name: &str) -> Damage {
    Damage(format!("it has the unknown {what} {}", quoted(name)))
}

impl Stored for LayerSettings {
    fn write(&self, bytes: &mut Vec<u8>) {
        write_settings(self.clone().settings(), bytes);
    }

    fn read(bytes: &mut &[u8]) -> Result<Self> {
        let mut layer = Self::default();
        read_settings(bytes, &mut layer, Self::settings).map(|()| layer)
    }
}

fn write_settings(settings: Settings<'_>, bytes: &mut Vec<u8>) {
    settings.len().write(bytes);
    for (key, setting) in settings {
        key.to_owned().write(bytes);
        Transfer::Out(bytes).setting(setting).expect("only reading fails");
    }
}

fn read_settings<T>(
    bytes: &mut &[u8],
    owner: &mut T,
    settings: fn(&mut T) -> Settings<'_>,
) -> Result<()> {
    for _ in 0..usize::read(bytes)? {
        let key = String::read(bytes)?;
        // The list is made anew each time, because one setting may decide which others follow it.
        let found = settings(owner).into_iter().find(|setting| setting.0 == key);
        Transfer::In(bytes).setting(found.ok_or_else(|| unknown("setting", &key))?.1)?;
    }
    Ok(())
}

/// Moves a setting either way, so that each sort is listed once.
enum Transfer<'a, 'b> {
    Out(&'a mut Vec<u8>),
    In(&'a mut &'b [u8]),
}

impl Transfer<'_, '_> {
    fn value<T: Stored>(self, value: &mut T) -> Result<()> {
        match self {
            Self::Out(bytes) => value.write(bytes),
            Self::In(bytes) => *value = T::read(bytes)?,
        }
        Ok(())
    }

    fn setting(self, setting: Setting<'_>) -> Result<()> {
        match setting {
            Setting::Number(value, _) => self.value(value),
            Setting::OptionalNumber(value, _) => self.value(value),
            Setting::Vector(values, _) => self.value(values),
            Setting::Count(count, _) => self.value(count),
            Setting::Seed(seed) => self.value(seed),
            Setting::Integer(integer) => self.value(integer),
            Setting::Points(points) => self.value(points),
            Setting::Flag(flag) => self.value(flag),
            Setting::OptionalFlag(flag, _) => self.value(flag),
            Setting::Label(label) => self.value(label),
            Setting::Layers(layers) => self.value(layers),
            Setting::Periods(periods) => {
                let mut list = periods.to_vec();
                self.value(&mut list)?;
                let own = periods.get_mut(..list.len());
                own.ok_or(Damage("a node has too many periods".into()))?.copy_from_slice(&list);
                Ok(())
            }
            Setting::Keyword(keyword) => {
                let mut name = keyword.get().to_owned();
                self.value(&mut name)?;
                keyword.set(&name).map_err(|_| unknown("value", &name))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Compose, Noise, x};

    #[test]
    fn every_kind_of_node_comes_back() {
        for mut op in Op::kinds() {
            if let Op::Layers(layers) = &mut op {
                layers.resize(2, LayerSettings { name: Some("é".into()), ..Default::default() });
            }
            let count = op.inputs().len() * input_groups(&op);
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

    /// A node with one setting, and inputs that are all the first node.
    fn read(kind: &str, (key, seed): (&str, u64), inputs: usize) -> Result<Node> {
        let mut bytes = Vec::new();
        (kind.to_owned(), None::<String>).write(&mut bytes);
        (Vec::from_iter((!key.is_empty()).then(|| (key.to_owned(), seed))), vec![0usize; inputs])
            .write(&mut bytes);
        let kinds = Op::kinds().into_iter().map(|op| (op.kind(), op)).collect();
        read_node(&mut &bytes[..], &kinds, &[x()])
    }

    #[test]
    fn what_older_bytes_lack_has_its_default_and_what_is_unknown_is_refused() {
        let hash = |node: Node| Graph::builder().output("out", node).build().unwrap().fingerprint();
        let noise = Noise::open_simplex2().seed(7);
        assert_eq!(hash(read("noise", ("seed", 7), 0).unwrap()), hash(noise.into()));
        assert_eq!(hash(read("displace", ("", 0), 2).unwrap()), hash(x().displace(x(), 0.0, 0.0)));
        for (result, cause) in [
            (read("noise", ("sead", 7), 0), "unknown setting \"sead\""),
            (read("nose", ("seed", 7), 0), "unknown kind of node \"nose\""),
            (read("add", ("", 0), 1), "wrong number of inputs"),
            (read("add", ("", 0), 3), "wrong number of inputs"),
        ] {
            assert!(result.unwrap_err().0.contains(cause), "{cause}");
        }
    }
}
