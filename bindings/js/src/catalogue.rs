//! The catalogue's types and values as JSON.

use std::ops::RangeInclusive;

use noiseloom::catalogue::{Condition, Interval, Key, Value, ValueType, node_types, walk};
use noiseloom::{Graph, Node};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Problem, Result};

/// JavaScript's numbers are whole and exact below this.
const EXACT_WHOLES: u128 = 1 << 53;

/// Every type of node.
#[wasm_bindgen]
pub fn catalogue() -> String {
    let types = node_types().iter().map(
        |it| json!({ "name": it.name, "group": it.group, "help": it.help, "keys": keys(&it.keys) }),
    );
    Json::from_iter(types).to_string()
}

pub fn ends<T: Copy + Into<Json>>(range: &RangeInclusive<T>) -> Json {
    Json::from_iter([*range.start(), *range.end()])
}

fn keys(keys: &[Key]) -> Json {
    Json::from_iter(keys.iter().map(|key| {
        let condition = match key.condition {
            Some(Condition::Is { key, keyword, .. }) => json!({ "key": key, "keyword": keyword }),
            Some(Condition::Given { key, .. }) => json!({ "key": key }),
            _ => Json::Null,
        };
        json!({
            "name": key.name,
            "help": key.help,
            "type": value_type(&key.value_type),
            "takes": key.value_type.to_string(),
            "required": key.is_required,
            "default": key.default.as_ref().map(|it| describe(&it.map_nodes(&|_| 0))),
            "condition": condition,
            "rule": key.rule,
        })
    }))
}

fn interval(interval: &Interval) -> Json {
    let end = |end: f64| (end.abs() < f32::MAX.into()).then_some(end);
    json!({ "low": end(interval.low), "high": end(interval.high), "excludesLow": interval.excludes_low })
}

fn value_type(value_type: &ValueType) -> Json {
    let (kind, mut fields) = match value_type {
        ValueType::Input => ("input", json!({})),
        ValueType::Inputs(count) => ("inputs", json!({ "count": ends(count) })),
        ValueType::Flag => ("flag", json!({})),
        ValueType::Number(within) => ("number", interval(within)),
        ValueType::Whole(range) => ("whole", json!({ "range": ends(range) })),
        ValueType::Seed => ("seed", json!({})),
        ValueType::Vector { each, may_be_one, .. } => {
            ("vector", json!({ "each": interval(each), "mayBeOne": may_be_one }))
        }
        ValueType::Periods { each, axes, .. } => {
            ("periods", json!({ "each": ends(each), "axes": axes }))
        }
        ValueType::Size(each) => ("size", json!({ "each": ends(each) })),
        ValueType::Points { each, count, .. } => {
            ("points", json!({ "each": interval(each), "count": ends(count) }))
        }
        ValueType::Numbers(count) => ("numbers", json!({ "count": ends(count) })),
        ValueType::Places { count, length, .. } => {
            ("places", json!({ "count": ends(count), "length": ends(length) }))
        }
        ValueType::Keyword(choices) => {
            let choices = choices
                .iter()
                .map(|it| json!({ "name": it.name, "aliases": it.aliases, "help": it.help }));
            ("keyword", json!({ "choices": Json::from_iter(choices) }))
        }
        ValueType::Text => ("text", json!({})),
        ValueType::Tables(each) => ("tables", json!({ "keys": keys(each) })),
        _ => ("other", json!({})),
    };
    fields["kind"] = kind.into();
    fields
}

fn describe(value: &Value<usize>) -> Json {
    match value {
        Value::Flag(flag) => json!(flag),
        Value::Whole(whole) if whole.unsigned_abs() < EXACT_WHOLES => json!(*whole as i64),
        // Only a seed is so large, and it may be text.
        Value::Whole(whole) => json!(whole.to_string()),
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::List(list) => list.iter().map(describe).collect(),
        Value::Table(table) => table.iter().map(|(key, value)| (key, describe(value))).collect(),
        Value::Node(index) => json!({ "node": index }),
        _ => Json::Null,
    }
}

/// The graph's nodes, each after those that it reads, and its outputs.
pub fn walked(graph: &Graph) -> Json {
    let walk = walk(graph);
    let nodes = walk.nodes.iter().map(|node| {
        let values =
            Json::from_iter(node.values.iter().map(|(key, value)| (*key, describe(value))));
        json!({ "type": node.node_type.name, "label": node.label, "values": values })
    });
    let outputs = walk.outputs.iter().map(|it| json!({ "name": it.name, "node": it.node }));
    json!({ "nodes": Json::from_iter(nodes), "outputs": Json::from_iter(outputs) })
}

/// Reads a value that is tagged with its kind, as in `{"node": 3}`. Numbers come as text, since JSON
/// has no NaN, and `JSON.stringify` drops the sign of zero.
pub fn read_value(tagged: &Json, nodes: &[Node]) -> Result<Value> {
    let read = |it| read_value(it, nodes);
    let value = match tagged.as_object().and_then(|it| it.iter().next()) {
        Some((_, Json::Bool(flag))) => Some(Value::Flag(*flag)),
        Some((kind, Json::String(text))) => match kind.as_str() {
            "number" => text.parse().ok().map(Value::Number),
            "whole" => text.parse().ok().map(Value::Whole),
            _ => Some(Value::Text(text.clone())),
        },
        Some((_, Json::Array(list))) => {
            Some(Value::List(list.iter().map(read).collect::<Result<_>>()?))
        }
        Some((_, Json::Object(table))) => {
            let table = table.iter().map(|(key, value)| Ok((key.clone(), read(value)?)));
            Some(Value::Table(table.collect::<Result<_>>()?))
        }
        Some((_, index)) => {
            index.as_u64().and_then(|it| nodes.get(it as usize)).cloned().map(Value::Node)
        }
        None => None,
    };
    value.ok_or_else(|| Problem::new(format!("no key takes the value {tagged}")))
}
