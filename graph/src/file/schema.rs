//! The catalogue and the syntax around it, as a JSON Schema of stack files.
//!
//! The schema is a tree of TOML values, which the caller prints as JSON. Linking `serde_json` here
//! would add its comparisons with numbers to every crate above, and break their type inference.

use std::ops::RangeInclusive;

use toml::Table;

use super::node::ALL_AXES;
use super::{EXPR, TYPES, VERSION};
use crate::builder::DEFAULT_NYQUIST;
use crate::catalogue::{Choice, Condition, Interval, Key, Value, ValueType, node_type};
use crate::keyword::letters;
use crate::setting::{KeywordSlot, Limit};
use crate::{Axis, Keyword, Op, Plane, WarpPreset};

/// A [`Table`] of `key: value`, after the entries of `..base` if there is one.
macro_rules! object {
    (..$base:expr, $($key:tt: $value:expr),+ $(,)?) => {{
        let mut table: Table = $base;
        $(table.insert($key.into(), $value.into());)+
        table
    }};
    ($($key:tt: $value:expr),+ $(,)?) => { object!(..Table::new(), $($key: $value),+) };
}

/// A JSON Schema (draft 7) of stack files, for completion and checks in editors.
///
/// It does not follow names or expressions, and only quotes each [`rule`](Key::rule), so a file
/// that it accepts may still be refused.
pub fn json_schema() -> Table {
    let mut definitions = shared_definitions();
    let mut nodes = Vec::new();
    for (name, schema) in TYPES.iter().map(|op| (op.kind(), of_op(op))).chain([(EXPR, expr())]) {
        let name = format!("node_{name}");
        nodes.push(reference(&name));
        definitions.insert(name, schema.into());
    }
    let outputs = object! { "type": "array", "items": text(), "minItems": 1, "uniqueItems": true };
    let param = object! { "default": number(Interval::FINITE), "range": reference("range") };
    let properties = object! {
        "version": object! { "const": VERSION as i64, "description": "The version of the format." },
        "output": object! {
            "anyOf": vec![text(), outputs],
            "description": "The name of a node, or a list of them. The first is the default.",
        },
        "seed": described(reference("seed"), "The seed that the stack starts with."),
        "lod": object! {
            "anyOf": vec![spelt("off"), spelt("auto"), number(Limit::NotNegative.interval())],
            "default": "off",
            "description": "The level of detail: `off`, `auto` or a sample spacing in world units.",
        },
        "nyquist": object! {
            ..number(Limit::Positive.interval()),
            "default": DEFAULT_NYQUIST,
            "description": "The samples per wavelength at which an octave has faded out.",
        },
        "params": described(
            by_name(closed(param, vec!["default", "range"])),
            "The values that can change at run time, by name.",
        ),
        "nodes": described(by_name(object! { "oneOf": nodes }), "The nodes, by name."),
    };
    object! {
        ..closed(properties, vec!["version", "output", "nodes"]),
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Noiseloom stack file",
        "definitions": definitions,
    }
}

fn shared_definitions() -> Table {
    let mut axes = Plane::Xy.choices();
    axes.push(Choice { name: ALL_AXES, aliases: &[], help: "No restriction." });
    // TOML's integers are signed, so the largest seeds are text.
    let digits = object! { ..text(), "pattern": "^[+]?[0-9]+$" };
    object! {
        "input": object! { "anyOf": vec![number(Interval::FINITE), text()] },
        "seed": object! { "anyOf": vec![object! { "type": "integer", "minimum": 0 }, digits] },
        "range": list(number(Interval::FINITE), 2..=2),
        "axes": keyword(&axes),
    }
}

fn of_op(op: &Op) -> Table {
    let node_type = node_type(op.kind()).expect("the catalogue has every kind");
    let mut shorthands = Table::new();
    if let Op::Warp { .. } = op {
        let preset = object! {
            "anyOf": Vec::from_iter(WarpPreset::ALL.iter().map(|preset| spelt(preset.name()))),
            "description": "The `strength` and `frequency` to start from.",
        };
        shorthands = object! { "preset": preset };
    }
    node(node_type.name, node_type.help, &node_type.keys, shorthands)
}

fn expr() -> Table {
    let value = Key {
        name: "value",
        help: "A number, a name or an expression.",
        value_type: ValueType::Input,
        is_required: true,
        default: None,
        condition: None,
        rule: None,
    };
    node(EXPR, "The value of an expression.", &[value], Table::new())
}

/// A node's table: its type's keys, the `shorthands` that only a file has, and those of every node.
fn node(name: &str, help: &str, keys: &[Key], shorthands: Table) -> Table {
    let properties = object! {
        ..shorthands,
        "type": described(spelt(name), help),
        "axes": described(reference("axes"), "Evaluates the node as 2D noise in a plane."),
        "range": described(reference("range"), "What integer images span, for an output."),
    };
    described(with_keys(keys, properties, vec!["type"]), help)
}

/// A table that has the keys of the catalogue beside these `properties`.
fn with_keys(keys: &[Key], mut properties: Table, mut required: Vec<&str>) -> Table {
    properties.extend(keys.iter().map(|key| (key.name.into(), of_key(key).into())));
    required.extend(keys.iter().filter(|key| key.is_required).map(|key| key.name));
    let dependencies = keys.iter().filter_map(|dependent| {
        let needs = match dependent.condition? {
            Condition::Given { key } => object! { "required": vec![key] },
            Condition::Is { key, keyword } => {
                object! { "required": vec![key], "properties": object! { key: spelt(keyword) } }
            }
        };
        Some((dependent.name.into(), needs.into()))
    });
    object! { ..closed(properties, required), "dependencies": Table::from_iter(dependencies) }
}

fn of_key(key: &Key) -> Table {
    let mut schema = match &key.value_type {
        ValueType::Input => reference("input"),
        ValueType::Inputs(count) => list(reference("input"), count.clone()),
        ValueType::Numbers(count) => list(number(Interval::FINITE), count.clone()),
        ValueType::Places { count, length } => {
            list(list(number(Interval::FINITE), length.clone()), count.clone())
        }
        ValueType::Flag => object! { "type": "boolean" },
        ValueType::Number(interval) => number(*interval),
        ValueType::Whole(range) => whole(range),
        ValueType::Seed => reference("seed"),
        ValueType::Vector { each, may_be_one: false } => list(number(*each), 3..=3),
        ValueType::Vector { each, may_be_one: true } => {
            object! { "anyOf": vec![number(*each), list(number(*each), 3..=3)] }
        }
        ValueType::Periods { each, axes } => list(whole(each), 0..=*axes),
        ValueType::Points { each, count } => list(list(number(*each), 2..=2), count.clone()),
        ValueType::Keyword(choices) => keyword(choices),
        ValueType::Text => text(),
        ValueType::Tables(keys) => {
            let items = with_keys(keys, Table::new(), Vec::new());
            object! { "type": "array", "items": items, "minItems": 1 }
        }
    };
    schema.extend(key.default.as_ref().and_then(literal).map(|it| ("default".into(), it)));
    let rule = key.rule.map(|rule| format!(" It {rule}.")).unwrap_or_default();
    described(schema, &format!("{}{rule}", key.help))
}

/// The value as a file spells it, if it is plain data.
fn literal(value: &Value) -> Option<toml::Value> {
    Some(match value {
        Value::Flag(flag) => (*flag).into(),
        Value::Whole(whole) => i64::try_from(*whole).ok()?.into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => text.as_str().into(),
        Value::List(list) => list.iter().map(literal).collect::<Option<Vec<_>>>()?.into(),
        Value::Table(_) | Value::Node(_) => return None,
    })
}

/// Editors offer the constants. The pattern admits the other spellings.
fn keyword(choices: &[Choice]) -> Table {
    let offered = choices.iter().map(|it| object! { "const": it.name, "description": it.help });
    let names = Vec::from_iter(choices.iter().flat_map(|it| [&[it.name], it.aliases].concat()));
    object! { "anyOf": Vec::from_iter(offered.chain([spellings(&names)])) }
}

/// One name, in any spelling.
fn spelt(name: &str) -> Table {
    object! { "anyOf": vec![object! { "const": name }, spellings(&[name])] }
}

/// The text that has the [`letters`] of one of the names. JSON Schema has no flag to ignore case.
fn spellings(names: &[&str]) -> Table {
    const IGNORED: &str = "[ _-]*";
    let class = |letter: char| match letter.is_ascii_alphabetic() {
        true => format!("[{letter}{}]{IGNORED}", letter.to_ascii_uppercase()),
        false => format!("[{letter}]{IGNORED}"),
    };
    let patterns = names.iter().map(|name| String::from_iter(letters(name).chars().map(class)));
    object! { ..text(), "pattern": format!("^{IGNORED}({})$", Vec::from_iter(patterns).join("|")) }
}

fn text() -> Table {
    object! { "type": "string" }
}

fn number(Interval { low, high, excludes_low }: Interval) -> Table {
    let minimum = if excludes_low { "exclusiveMinimum" } else { "minimum" };
    object! { "type": "number", minimum: low, "maximum": high }
}

fn whole(range: &RangeInclusive<i64>) -> Table {
    object! { "type": "integer", "minimum": *range.start(), "maximum": *range.end() }
}

fn list(items: Table, length: RangeInclusive<usize>) -> Table {
    let [least, most] = [*length.start() as i64, *length.end() as i64];
    object! { "type": "array", "items": items, "minItems": least, "maxItems": most }
}

/// A table that has no keys but these.
fn closed(properties: Table, required: Vec<&str>) -> Table {
    object! {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    }
}

/// A table whose keys are the user's names.
fn by_name(entry: Table) -> Table {
    let reserved = Vec::from_iter(Axis::ALL.iter().map(|axis| axis.name()).chain([""]));
    object! {
        "type": "object",
        "propertyNames": object! { "not": object! { "enum": reserved } },
        "additionalProperties": entry,
    }
}

/// Draft 7 ignores what stands beside a `$ref`, so it is wrapped to leave room for a description.
fn reference(name: &str) -> Table {
    object! { "allOf": vec![object! { "$ref": format!("#/definitions/{name}") }] }
}

fn described(schema: Table, help: &str) -> Table {
    object! { ..schema, "description": help }
}
