//! Reads the top level of a stack file, and of each file that it imports.

use std::collections::HashSet;
use std::sync::Arc;

use super::VERSION;
use super::error::{FileError, Result};
use super::item::Item;
use super::names::Meaning;
use super::reader::Reader;
use super::scope::{ScopeId, Scopes};
use super::sources::Sources;
use super::table::Table;
use super::written::{Origin, Written};
use crate::idle::Finding;
use crate::keyword::letters;
use crate::setting::Limit;
use crate::{Graph, GraphBuilder, GraphError, Lod, Op, Param};

/// The keys that may come before the first table.
pub(super) const TOP_KEYS: [&str; 9] =
    ["version", "seed", "lod", "nyquist", "output", "imports", "params", "functions", "nodes"];

/// The name of an output, and the index of its definition.
type Output<'a> = (&'a str, usize);

/// Checks the version and the keys of a file's top level.
pub(super) fn check_top(root: &Table<'_>) -> Result<()> {
    // A later version may have other keys, so its number is the better message.
    root.get("version").map(check_version).transpose()?;
    root.allow(&TOP_KEYS)?;
    root.require("version")
        .map_err(|error| error.noting(format!("start the file with version = {VERSION}")))?;
    read_defaults(root).map(drop)
}

/// The graph of the first of the `sources`, with the nodes of `extra_outputs` after its outputs.
pub(super) fn graph<'a>(sources: &'a Sources<'a>, extra_outputs: &'a [String]) -> Result<Graph> {
    let mut reader = Reader::new(sources);
    build(&mut reader, sources, extra_outputs).map_err(|error| reader.scopes.locate(error))
}

fn build<'a>(
    reader: &mut Reader<'a>,
    sources: &'a Sources<'a>,
    extra_outputs: &'a [String],
) -> Result<Graph> {
    reader.declare()?;
    let tables = Vec::from_iter((0..sources.files.len()).map(|file| sources.table(file)));
    let root = &tables[0];
    let mut builder = read_defaults(root)?;
    let mut param_names = HashSet::new();
    for (table, file) in tables.iter().zip(&sources.files) {
        for item in table.section("params")? {
            let name = format!("{}{}", file.prefix, item.key());
            let param = read_param(&name, item).map_err(|error| error.in_scope(item.scope))?;
            if !param_names.insert(name) {
                return Err(item.key_error(format!("{:?} names two parameters", param.name())));
            }
            let (index, op) = (reader.scopes.definition(item), Op::Param(param.clone()));
            reader.define(index, param.name().into(), Some(item), |reader| {
                reader.program.apply(op, 0, Origin::default())
            })?;
            builder = builder.param(param);
        }
    }
    for table in &tables {
        table.section("nodes")?.into_iter().try_for_each(|item| reader.top_node(item))?;
    }
    reader.try_uncalled_functions()?;

    // A cycle is a better message than a fault of the outputs, so those wait.
    let outputs = outputs(&reader.scopes, root, extra_outputs);
    let listed = HashSet::<usize>::from_iter(outputs.iter().flatten().map(|output| output.1));
    for item in root.section("nodes")? {
        let is_output = listed.contains(&reader.scopes.definition(item));
        if let Some(range) = item.table()?.get("range").filter(|_| !is_output) {
            reader.name = item.key().into();
            reader.note_idle(range, Finding::new("range", "the node is not an output"));
        }
    }
    let mut written = Written::new(sources, std::mem::take(&mut reader.idle_keys));
    let nodes = reader.program.run(&mut written)?;
    for (name, index) in outputs? {
        let (node, id) = &nodes[&index];
        written.add_output(*id);
        builder = match reader.ranges.get(&index) {
            Some(range) => builder.output_with_range(name, node, range.clone()),
            None => builder.output(name, node),
        };
    }
    for table in &tables[1..] {
        listed_outputs(&reader.scopes, table).map_err(|error| error.in_scope(table.scope))?;
    }
    let graph = builder.build().map_err(FileError::new)?;
    Ok(Graph { written: Some(Arc::new(written)), ..graph })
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

fn read_param(name: &str, item: Item<'_>) -> Result<Param> {
    let table = item.table().map_err(|error| error.noting("it needs `default` and `range`"))?;
    table.allow(&["default", "range"])?;
    let (default, range) = (table.require("default")?, table.require("range")?);
    let param = Param::new(name, default.number(Limit::Any)? as f32, range.range()?);
    param.check(param.default_value()).map_err(|error| match error {
        GraphError::Range { .. } => range.error(error),
        _ => default.error(error),
    })?;
    Ok(param)
}

/// The outputs that the file lists, and then the `extra` ones that it does not.
fn outputs<'a>(
    scopes: &Scopes<'a>,
    root: &Table<'a>,
    extra: &'a [String],
) -> Result<Vec<Output<'a>>> {
    if extra.is_empty() {
        root.require("output")?;
    }
    let mut outputs = listed_outputs(scopes, root)?;
    for name in extra {
        let Some(Meaning::Node(index)) = scopes.find(ScopeId::ROOT, name) else {
            let nodes = root.section("nodes")?.into_iter().map(Item::key);
            let mut seen = HashSet::new();
            let known = outputs.iter().map(|output| output.0).chain(nodes);
            let known = known.filter(|name| seen.insert(*name)).map(String::from).collect();
            return Err(FileError::of_unknown_output(name, known));
        };
        if outputs.iter().all(|output| output.0 != name) {
            outputs.push((name, index));
        }
    }
    Ok(outputs)
}

fn listed_outputs<'a>(scopes: &Scopes<'a>, root: &Table<'a>) -> Result<Vec<Output<'a>>> {
    let Some(item) = root.get("output") else { return Ok(Vec::new()) };
    let items = item.as_list().unwrap_or_else(|| vec![item]);
    if items.is_empty() {
        return Err(item.error(GraphError::NoOutput));
    }
    let mut seen = HashSet::new();
    let output = |item: Item<'a>| {
        let name = item.text()?;
        match scopes.find(root.scope, name) {
            Some(Meaning::Node(index)) if seen.insert(name) => Ok((name, index)),
            Some(Meaning::Node(_)) => Err(item.error(format!("output {name:?} is listed twice"))),
            Some(Meaning::Value(_) | Meaning::Argument(_)) => {
                Err(item.error(format!("{name:?} is not a node; wrap it in an `expr` node")))
            }
            None => Err(scopes.unknown_node(root.scope, item.span(), name)),
        }
    };
    items.into_iter().map(output).collect()
}
