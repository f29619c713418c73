//! The catalogue against the loader, the manual and the schema.

mod building;
#[cfg(feature = "files")]
mod enforcement;
mod manual;
#[cfg(feature = "files")]
mod samples;
#[cfg(feature = "files")]
mod schema;
mod walking;

use std::path::PathBuf;

use noiseloom_graph::catalogue::Value;
use noiseloom_graph::{Graph, Node};

/// Keys with their values.
type Values = Vec<(&'static str, Value)>;

fn repository() -> PathBuf {
    concat!(env!("CARGO_MANIFEST_DIR"), "/..").into()
}

fn graph_of(node: impl Into<Node>) -> Graph {
    Graph::builder().output("out", node).build().unwrap()
}

fn table(values: Values) -> Value {
    Value::Table(values.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

/// The value as a stack file spells it.
fn written(value: &Value) -> String {
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Whole(whole) => whole.to_string(),
        Value::Number(number) => format!("{number:?}").to_lowercase(),
        Value::Text(text) => format!("{text:?}"),
        Value::List(list) => format!("[{}]", Vec::from_iter(list.iter().map(written)).join(", ")),
        Value::Table(table) => {
            let fields = table.iter().map(|(key, value)| format!("{key} = {}", written(value)));
            format!("{{ {} }}", Vec::from_iter(fields).join(", "))
        }
        other => panic!("a file cannot spell {other:?}"),
    }
}
