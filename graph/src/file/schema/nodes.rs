//! The schema of each type of node.

use toml::Table;

use super::json::{
    any_of, closed, described, keyword, list, number, object, reference, spellings, spelt, text,
    whole,
};
use crate::catalogue::{Condition, Interval, Key, Value, ValueType, node_type};
use crate::file::biomes::BIOMES;
use crate::file::{EXPR, TYPES};
use crate::limits::{MAX_BIOMES, MAX_CLIMATE_INPUTS};
use crate::{Keyword, Op, WarpPreset};

/// Where a node is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    File,
    /// Here a setting, or any part of one, may be text that has arguments.
    Function,
}

/// A node whose `type` is not built in, and so must be a function.
pub(super) fn call() -> Table {
    let built_in = Vec::from_iter(TYPES.iter().map(Op::kind).chain([EXPR]));
    let function = object! { ..text(), "not": spellings(&built_in) };
    object! {
        "type": "object",
        "properties": object! { "type": function, "range": reference("range") },
        "required": vec!["type"],
        "description": "A call of a function, with its arguments as keys.",
    }
}

impl Home {
    /// Starts the names of its definitions, and is that of the one for any node.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::File => "node",
            Self::Function => "function_node",
        }
    }

    /// A definition for each form of node, and one for any of them.
    pub fn definitions(self) -> Table {
        let mut forms = Vec::from_iter(TYPES.iter().map(|op| (op.kind(), self.of_op(op))));
        let with_w = node_type("noise_4d").expect("the catalogue has every kind");
        forms.extend([
            (EXPR, self.expr()),
            ("noise_with_w", self.node("noise", with_w.help, &with_w.keys, Table::new())),
            ("biomes_by_name", self.biomes_by_name()),
        ]);
        let named =
            |(name, form): (&str, Table)| (format!("{}_{name}", self.prefix()), form.into());
        let forms = Table::from_iter(forms.into_iter().map(named));
        let any =
            Vec::from_iter(forms.keys().map(|name| reference(name)).chain([reference("call")]));
        object! { ..forms, (self.prefix()): object! { "oneOf": any } }
    }

    fn setting(self, schema: Table) -> Table {
        match self {
            Self::File => schema,
            Self::Function => any_of([schema, text()]),
        }
    }

    fn of_op(self, op: &Op) -> Table {
        let node_type = node_type(op.kind()).expect("the catalogue has every kind");
        let mut shorthands = Table::new();
        if let Op::Warp { .. } = op {
            let presets = Vec::from_iter(WarpPreset::ALL.iter().map(|preset| spelt(preset.name())));
            let preset = self.setting(object! { "anyOf": presets });
            let help = "The `strength` and `frequency` to start from.";
            shorthands = object! { "preset": described(preset, help) };
        }
        self.node(node_type.name, node_type.help, &node_type.keys, shorthands)
    }

    fn expr(self) -> Table {
        let value = required("value", "A number, a name or an expression.", ValueType::Input);
        self.node(EXPR, "The value of an expression.", &[value], Table::new())
    }

    fn biomes_by_name(self) -> Table {
        let inputs = 1..=MAX_CLIMATE_INPUTS;
        let at = required("at", "The biome's climate.", ValueType::Numbers(inputs.clone()));
        let biome = object! {
            ..closed(object! { "at": self.of_key(&at) }, vec!["at"]),
            "additionalProperties": reference("input"),
        };
        let shorthands = object! {
            "width": described(reference("input"), "How far the values of `blend` blend."),
            "blend": described(
                any_of([text(), object! { "type": "array", "items": text() }]),
                "The values that are blended. All others are the nearest biome's.",
            ),
            BIOMES: object! {
                "type": "object",
                "additionalProperties": biome,
                "minProperties": 1,
                "maxProperties": MAX_BIOMES as i64,
                "description": "Each biome's climate and values, in the order of their ids.",
            },
        };
        let help = "The coordinates of the space of climates.";
        let climate = required("climate", help, ValueType::Inputs(inputs));
        let help = "The nearest biome's id, with each value as `NODE.VALUE`.";
        object! {
            ..self.node(BIOMES, help, &[climate], shorthands),
            "required": vec!["type", "climate", BIOMES],
        }
    }

    /// A node's table: its type's keys, the `shorthands` that only a file has, and those of every node.
    fn node(self, name: &str, help: &str, keys: &[Key], shorthands: Table) -> Table {
        let axes = self.setting(reference("axes"));
        let properties = object! {
            ..shorthands,
            "type": described(spelt(name), help),
            "axes": described(axes, "Evaluates the node as 2D noise in a plane."),
            "range": described(reference("range"), "What integer images span, for an output."),
        };
        described(self.with_keys(keys, properties, vec!["type"]), help)
    }

    /// A table that has the keys of the catalogue beside these `properties`.
    fn with_keys(self, keys: &[Key], mut properties: Table, mut required: Vec<&str>) -> Table {
        properties.extend(keys.iter().map(|key| (key.name.into(), self.of_key(key).into())));
        required.extend(keys.iter().filter(|key| key.is_required).map(|key| key.name));
        let dependencies = keys.iter().filter_map(|dependent| {
            let needs = match dependent.condition? {
                Condition::Given { key } => object! { "required": vec![key] },
                Condition::Is { key, keyword } => object! {
                    "required": vec![key],
                    "properties": object! { key: self.setting(spelt(keyword)) },
                },
            };
            Some((dependent.name.into(), needs.into()))
        });
        object! { ..closed(properties, required), "dependencies": Table::from_iter(dependencies) }
    }

    fn of_key(self, key: &Key) -> Table {
        let number = |interval| self.setting(number(interval));
        let whole = |range| self.setting(whole(range));
        let list = |items, length| self.setting(list(items, length));
        let mut schema = match &key.value_type {
            ValueType::Input => reference("input"),
            ValueType::Inputs(count) => list(reference("input"), count.clone()),
            ValueType::Numbers(count) => list(number(Interval::FINITE), count.clone()),
            ValueType::Places { count, length } => {
                list(list(number(Interval::FINITE), length.clone()), count.clone())
            }
            ValueType::Flag => self.setting(object! { "type": "boolean" }),
            ValueType::Number(interval) => number(*interval),
            ValueType::Whole(range) => whole(range),
            ValueType::Seed => self.setting(reference("seed")),
            ValueType::Vector { each, may_be_one: false } => list(number(*each), 3..=3),
            ValueType::Vector { each, may_be_one: true } => {
                any_of([number(*each), list(number(*each), 3..=3)])
            }
            ValueType::Periods { each, axes } => list(whole(each), 0..=*axes),
            ValueType::Size(each) => list(whole(each), 2..=3),
            // In a file, the output of a point may be a node.
            ValueType::Points { each, count } => {
                let items = vec![number(*each), any_of([number(*each), text()])];
                let pair =
                    object! { "type": "array", "items": items, "minItems": 2, "maxItems": 2 };
                list(self.setting(pair), count.clone())
            }
            ValueType::Keyword(choices) => self.setting(keyword(choices)),
            ValueType::Text => text(),
            ValueType::Tables(keys) => {
                let items = self.with_keys(keys, Table::new(), Vec::new());
                object! { "type": "array", "items": items, "minItems": 1 }
            }
        };
        schema.extend(key.default.as_ref().and_then(literal).map(|it| ("default".into(), it)));
        let rule = key.rule.map(|rule| format!(" It {rule}.")).unwrap_or_default();
        described(schema, &format!("{}{rule}", key.help))
    }
}

/// A key that the catalogue does not have.
fn required(name: &'static str, help: &'static str, value_type: ValueType) -> Key {
    Key { name, help, value_type, is_required: true, default: None, condition: None, rule: None }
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
