//! Reads the top level of a stack file.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::error::{FileError, Result};
use super::item::{self, Item, Table};
use super::program::{Definition, Names, Program};
use super::written::Origin;
use super::{VERSION, Written, node};
use crate::builder::{check_name, check_range};
use crate::idle::Finding;
use crate::keyword::letters;
use crate::setting::Limit;
use crate::{Axis, Graph, GraphBuilder, GraphError, Keyword, Lod, Op, Param};

/// The keys that may come before the first table.
pub(super) const TOP_KEYS: [&str; 7] =
    ["version", "seed", "lod", "nyquist", "output", "params", "nodes"];

pub(super) fn graph(text: &str, path: Option<&Path>) -> Result<Graph> {
    let document = item::parse(text)?;
    let root = Table::root(text, &document);
    // A later version may have other keys, so its number is the better message.
    root.get("version").map(check_version).transpose()?;
    root.allow(&TOP_KEYS)?;
    root.require("version")
        .map_err(|error| error.noting(format!("start the file with version = {VERSION}")))?;

    let mut builder = read_defaults(&root)?;
    let (param_items, node_items) = (section(&root, "params")?, section(&root, "nodes")?);
    let names = declare(param_items.iter().chain(&node_items).copied())?;

    // Definitions are made in the order in which `declare` numbers them.
    let mut program = Program::default();
    let mut definitions = Vec::new();
    let mut define = |name, span, read: &dyn Fn(&mut Program) -> Result<()>| {
        let start = program.len();
        read(&mut program)?;
        definitions.push(Definition { name, span, steps: start..program.len() });
        Ok::<_, FileError>(())
    };
    for &axis in Axis::ALL {
        define(axis.name(), 0..0, &|program| {
            program.apply(Op::Coordinate(axis), 0, Origin::default())
        })?;
    }
    for item in param_items {
        let param = read_param(item)?;
        define(item.key(), item.key_span(), &|program| {
            program.apply(Op::Param(param.clone()), 0, Origin::default())
        })?;
        builder = builder.param(param);
    }
    let mut ranges = HashMap::new();
    for item in &node_items {
        let (name, table) = (item.key(), item.table()?);
        define(name, item.key_span(), &|program| node::read(&table, &names, program))?;
        let range = table.get("range").map(|item| {
            let range = item.range()?;
            check_range(name, &range).map_err(|error| item.error(error)).map(|()| range)
        });
        ranges.insert(name, range.transpose()?);
    }
    let mut written = Written::new(text, path);
    let nodes = program.run(&definitions, &mut written)?;

    let mut seen = HashSet::new();
    for item in outputs(&root)? {
        let name = item.text()?;
        let Some(range) = ranges.get(name) else {
            return Err(match names.contains_key(name) {
                true => item.error(format!("{name:?} is not a node; wrap it in an `expr` node")),
                false => FileError::unknown(item.span(), "node", name, ranges.keys().copied()),
            });
        };
        if !seen.insert(name) {
            return Err(item.error(format!("output {name:?} is listed twice")));
        }
        let (node, id) = &nodes[&names[name]];
        written.add_output(*id);
        builder = match range {
            Some(range) => builder.output_with_range(name, node, range.clone()),
            None => builder.output(name, node),
        };
    }
    for item in node_items {
        note_idle_keys(item, seen.contains(item.key()), &mut written)?;
    }
    let graph = builder.build().map_err(FileError::new)?;
    Ok(Graph { written: Some(Arc::new(written)), ..graph })
}

/// Judges the keys of a node that only a file has.
fn note_idle_keys(node: Item<'_>, is_output: bool, written: &mut Written) -> Result<()> {
    let table = node.table()?;
    let is_overridden = ["strength", "frequency"].iter().all(|key| table.get(key).is_some());
    for (key, is_idle, reason) in [
        ("range", !is_output, "the node is not an output"),
        ("preset", is_overridden, "`strength` and `frequency` override all that it sets"),
    ] {
        if let Some(item) = table.get(key).filter(|_| is_idle) {
            written.add_idle_key(node.key(), item.key_span().start, Finding::new(key, reason));
        }
    }
    Ok(())
}

fn check_version(item: Item<'_>) -> Result<()> {
    match item.as_number() {
        Some(version) if version == VERSION as f64 => Ok(()),
        Some(version) => {
            Err(item
                .error(format!("unknown version {version}; this release reads version {VERSION}")))
        }
        None => Err(item.mismatch(&format!("the number {VERSION}"))),
    }
}

fn read_defaults(root: &Table<'_>) -> Result<GraphBuilder> {
    let mut builder = Graph::builder();
    if let Some(item) = root.get("seed") {
        builder = builder.seed(item.seed()?);
    }
    if let Some(item) = root.get("nyquist") {
        builder = builder.nyquist(item.number(Limit::Positive)?);
    }
    if let Some(item) = root.get("lod") {
        builder = builder.lod(match (item.as_text().map(letters).as_deref(), item.as_number()) {
            (Some("off"), _) => Lod::Off,
            (Some("auto"), _) => Lod::Auto,
            (_, Some(_)) => Lod::Spacing(item.number(Limit::NotNegative)?),
            _ => return Err(item.mismatch("\"off\", \"auto\" or a spacing")),
        });
    }
    Ok(builder)
}

fn section<'a>(root: &Table<'a>, key: &str) -> Result<Vec<Item<'a>>> {
    let table = root.get(key).map(Item::table).transpose()?;
    Ok(table.as_ref().map(Table::items).unwrap_or_default())
}

/// Numbers the coordinates, then the keys of `items`.
fn declare<'a>(items: impl Iterator<Item = Item<'a>>) -> Result<Names<'a>> {
    let mut names: Names<'a> = Axis::ALL.iter().map(|axis| axis.name()).zip(0..).collect();
    for item in items {
        let name = item.key();
        let refuse = |problem| Err(FileError::at(item.key_span(), format!("{name:?} {problem}")));
        if check_name(name).is_err() {
            return refuse(
                "cannot name a node or a parameter: a name must not be empty, x, y or z",
            );
        }
        if names.insert(name, names.len()).is_some() {
            return refuse("names both a parameter and a node");
        }
    }
    Ok(names)
}

fn read_param(item: Item<'_>) -> Result<Param> {
    let table = item.table().map_err(|error| error.noting("it needs `default` and `range`"))?;
    table.allow(&["default", "range"])?;
    let (default, range) = (table.require("default")?, table.require("range")?);
    let param = Param::new(item.key(), default.number(Limit::Any)? as f32, range.range()?);
    param.check(param.default_value()).map_err(|error| match error {
        GraphError::Range { .. } => range.error(error),
        _ => default.error(error),
    })?;
    Ok(param)
}

fn outputs<'a>(root: &Table<'a>) -> Result<Vec<Item<'a>>> {
    let item = root.require("output")?;
    match item.as_list() {
        Some(list) if list.is_empty() => Err(item.error(GraphError::NoOutput)),
        Some(list) => Ok(list),
        None => Ok(vec![item]),
    }
}
