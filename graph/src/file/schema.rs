//! The catalogue and the syntax around it, as a JSON Schema of stack files.

use std::ops::RangeInclusive;

use serde_json::{Map, Value as Json, json};

use super::node::ALL_AXES;
use super::{EXPR, TYPES, VERSION};
use crate::builder::DEFAULT_NYQUIST;
use crate::catalogue::{Choice, Condition, Interval, Key, Value, ValueType, node_type};
use crate::keyword::letters;
use crate::setting::{KeywordSlot, Limit};
use crate::{Axis, Keyword, Op, Plane, WarpPreset};

/// A JSON Schema (draft 7) of stack files, for completion and checks in editors.
///
/// It accepts every file that loads. It does not follow names or expressions, and only quotes each
/// [`rule`](Key::rule), so a file that it accepts may still be refused.
pub fn json_schema() -> String {
    let mut definitions = shared_definitions();
    let types = TYPES.iter().map(|op| (op.kind(), of_op(op))).chain([(EXPR, expr())]);
    let mut nodes = Vec::new();
    for (name, schema) in types {
        let name = format!("node_{name}");
        nodes.push(reference(&name));
        definitions[name] = schema;
    }
    let output = json!({ "type": "string" });
    let outputs = json!({ "type": "array", "items": output, "minItems": 1, "uniqueItems": true });
    let lod = [spelt("off"), spelt("auto"), number(Limit::NotNegative.interval())];
    let mut nyquist = number(Limit::Positive.interval());
    nyquist["default"] = DEFAULT_NYQUIST.into();
    let param = json!({ "default": number(Interval::FINITE), "range": reference("range") });

    let properties = json!({
        "version": described(json!({ "const": VERSION }), "The version of the format."),
        "output": described(
            json!({ "anyOf": [output, outputs] }),
            "The name of a node, or a list of them. The first is the default.",
        ),
        "seed": described(reference("seed"), "The seed that the stack starts with."),
        "lod": described(
            json!({ "anyOf": lod, "default": "off" }),
            "The level of detail: `off`, `auto` or a sample spacing in world units.",
        ),
        "nyquist": described(nyquist, "The samples per wavelength at which an octave has faded out."),
        "params": described(
            by_name(table(param, &["default", "range"])),
            "The values that can change at run time, by name.",
        ),
        "nodes": described(by_name(json!({ "oneOf": nodes })), "The nodes, by name."),
    });
    let mut schema = table(properties, &["version", "output", "nodes"]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Noiseloom stack file".into();
    schema["definitions"] = definitions;
    format!("{schema:#}")
}

fn shared_definitions() -> Json {
    let mut axes = Plane::Xy.choices();
    axes.push(Choice { name: ALL_AXES, aliases: &[], help: "No restriction." });
    json!({
        "input": { "anyOf": [number(Interval::FINITE), { "type": "string" }] },
        // TOML's integers are signed, so the largest seeds are text.
        "seed": { "anyOf": [whole(&(0..=u64::MAX)), { "type": "string", "pattern": "^[+]?[0-9]+$" }] },
        "range": list(number(Interval::FINITE), 2..=2),
        "axes": keyword(&axes),
    })
}

fn of_op(op: &Op) -> Json {
    let node_type = node_type(op.kind()).expect("the catalogue has every kind");
    let mut schema = node(node_type.name, node_type.help, &node_type.keys);
    if let Op::Warp { .. } = op {
        let presets = Vec::from_iter(WarpPreset::ALL.iter().map(|preset| spelt(preset.name())));
        let help = "The `strength` and `frequency` to start from.";
        schema["properties"]["preset"] = described(json!({ "anyOf": presets }), help);
    }
    schema
}

fn expr() -> Json {
    let value = Key {
        name: "value",
        help: "A number, a name or an expression.",
        value_type: ValueType::Input,
        is_required: true,
        default: None,
        condition: None,
        rule: None,
    };
    node(EXPR, "The value of an expression.", &[value])
}

/// A node's table: its own keys, and those that every node has.
fn node(name: &str, help: &str, keys: &[Key]) -> Json {
    let mut schema = described(of_keys(keys, &["type"]), help);
    let properties = &mut schema["properties"];
    properties["type"] = described(spelt(name), help);
    properties["axes"] = described(reference("axes"), "Evaluates the node as 2D noise in a plane.");
    properties["range"] =
        described(reference("range"), "What integer images span, if the node is an output.");
    schema
}

fn of_keys(keys: &[Key], also_required: &[&str]) -> Json {
    let mut required = also_required.to_vec();
    required.extend(keys.iter().filter(|key| key.is_required).map(|key| key.name));
    let properties = Map::from_iter(keys.iter().map(|key| (key.name.into(), of_key(key))));
    let mut schema = table(properties.into(), &required);
    for (name, condition) in keys.iter().filter_map(|key| Some((key.name, key.condition?))) {
        schema["dependencies"][name] = match condition {
            Condition::Given { key } => json!([key]),
            Condition::Is { key, keyword } => {
                json!({ "required": [key], "properties": { key: spelt(keyword) } })
            }
        };
    }
    schema
}

fn of_key(key: &Key) -> Json {
    let mut schema = match &key.value_type {
        ValueType::Input => reference("input"),
        ValueType::Flag => json!({ "type": "boolean" }),
        ValueType::Number(interval) => number(*interval),
        ValueType::Whole(range) => whole(range),
        ValueType::Seed => reference("seed"),
        ValueType::Vector { each, may_be_one: false } => list(number(*each), 3..=3),
        ValueType::Vector { each, may_be_one: true } => {
            json!({ "anyOf": [number(*each), list(number(*each), 3..=3)] })
        }
        ValueType::Periods { each, axes } => list(whole(each), 0..=*axes),
        ValueType::Points { each, count } => list(list(number(*each), 2..=2), count.clone()),
        ValueType::Keyword(choices) => keyword(choices),
        ValueType::Text => json!({ "type": "string" }),
        ValueType::Tables(keys) => {
            json!({ "type": "array", "items": of_keys(keys, &[]), "minItems": 1 })
        }
    };
    if let Some(default) = key.default.as_ref().and_then(literal) {
        schema["default"] = default;
    }
    let rule = key.rule.map(|rule| format!(" It {rule}.")).unwrap_or_default();
    described(schema, &format!("{}{rule}", key.help))
}

/// The value as JSON, if a file can spell it out.
fn literal(value: &Value) -> Option<Json> {
    match value {
        Value::Flag(flag) => Some((*flag).into()),
        Value::Whole(whole) => serde_json::Number::from_i128(*whole).map(Json::from),
        Value::Number(number) => Some((*number).into()),
        Value::Text(text) => Some(text.as_str().into()),
        Value::List(list) => list.iter().map(literal).collect(),
        Value::Table(_) | Value::Node(_) => None,
    }
}

/// Editors offer the constants. The pattern admits the other spellings.
fn keyword(choices: &[Choice]) -> Json {
    let offered = choices.iter().map(|it| described(json!({ "const": it.name }), it.help));
    let names =
        choices.iter().flat_map(|it| [it.name].into_iter().chain(it.aliases.iter().copied()));
    json!({ "anyOf": Vec::from_iter(offered.chain([spellings(names)])) })
}

/// One name, in any spelling.
fn spelt(name: &str) -> Json {
    json!({ "anyOf": [{ "const": name }, spellings([name].into_iter())] })
}

/// The text that has the [`letters`] of one of the names. JSON Schema has no flag to ignore case.
fn spellings<'a>(names: impl Iterator<Item = &'a str>) -> Json {
    const IGNORED: &str = "[ _-]*";
    let class = |letter: char| match letter.is_ascii_alphabetic() {
        true => format!("[{letter}{}]{IGNORED}", letter.to_ascii_uppercase()),
        false => format!("[{letter}]{IGNORED}"),
    };
    let patterns =
        Vec::from_iter(names.map(|it| String::from_iter(letters(it).chars().map(class))));
    json!({ "type": "string", "pattern": format!("^{IGNORED}({})$", patterns.join("|")) })
}

fn number(Interval { low, high, excludes_low }: Interval) -> Json {
    let minimum = if excludes_low { "exclusiveMinimum" } else { "minimum" };
    json!({ "type": "number", minimum: low, "maximum": high })
}

fn whole<T: Copy + Into<Json>>(range: &RangeInclusive<T>) -> Json {
    let [minimum, maximum]: [Json; 2] = [*range.start(), *range.end()].map(Into::into);
    json!({ "type": "integer", "minimum": minimum, "maximum": maximum })
}

fn list(items: Json, length: RangeInclusive<usize>) -> Json {
    json!({ "type": "array", "items": items, "minItems": length.start(), "maxItems": length.end() })
}

fn table(properties: Json, required: &[&str]) -> Json {
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

/// A table whose keys are the user's names.
fn by_name(entry: Json) -> Json {
    let reserved = Vec::from_iter(Axis::ALL.iter().map(|axis| axis.name()).chain([""]));
    json!({
        "type": "object",
        "propertyNames": { "not": { "enum": reserved } },
        "additionalProperties": entry,
    })
}

/// Draft 7 ignores what stands beside a `$ref`, so it is wrapped to leave room for a description.
fn reference(name: &str) -> Json {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}

fn described(mut schema: Json, help: &str) -> Json {
    schema["description"] = help.into();
    schema
}
