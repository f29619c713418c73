//! Each kind of op as a public type of node.

use std::sync::LazyLock;

use super::param::Declaration;
use super::{Interval, Key, Value, ValueType};
use crate::limits::MAX_OLSEN_PERIOD;
use crate::setting::{Keyed, PLACE_COUNTS, POINT_COUNTS, Setting, Settings};
use crate::{Input, LayerSettings, List, Op};

/// A type of node, such as `noise` or `clamp`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeType {
    /// The `type` in stack files.
    pub name: &'static str,
    /// A heading to list it under, such as `sources` or `shaping`. It may change in any release.
    pub group: &'static str,
    /// What it computes, in one line of Markdown. The wording may change in any release.
    pub help: &'static str,
    /// Its inputs, and then its settings.
    pub keys: Vec<Key>,
}

/// Every type of node. A later release may add types and keys, and change their order.
pub fn node_types() -> &'static [NodeType] {
    static TYPES: LazyLock<Vec<NodeType>> =
        LazyLock::new(|| Op::kinds().into_iter().map(describe).collect());
    &TYPES
}

/// The type with this name. Case, spaces, `-` and `_` do not count.
pub fn node_type(name: &str) -> Option<&'static NodeType> {
    Op::of_kind(name).as_ref().map(type_of)
}

pub(super) fn type_of(op: &Op) -> &'static NodeType {
    let kind = op.kind();
    node_types().iter().find(|it| it.name == kind).expect("`Op::kinds` has every kind")
}

fn describe(mut op: Op) -> NodeType {
    let keys = if let Op::Param(param) = &op {
        keys(&[], &[], Declaration::of(param).settings())
    } else {
        keys(own_inputs(&op), op.lists(), op.all_settings())
    };
    NodeType { name: op.kind(), group: op.group(), help: op.help(), keys }
}

/// The inputs that are keys of the node itself, and not of its layers.
pub(super) fn own_inputs(op: &Op) -> &'static [Input] {
    if let Op::Layers(_) = op { &[] } else { op.inputs() }
}

fn keys(inputs: &[Input], lists: &[List], settings: Settings<'_>) -> Vec<Key> {
    let inputs = inputs.iter().map(|&Input { key, default, help }| Key {
        name: key,
        help,
        value_type: ValueType::Input,
        is_required: default.is_none(),
        default: default.map(Value::from),
        condition: None,
        rule: None,
    });
    let lists = lists.iter().cloned().map(|List { key, count, help, rule }| Key {
        name: key,
        help,
        is_required: !count.contains(&0),
        value_type: ValueType::Inputs(count),
        default: None,
        condition: None,
        rule,
    });
    let settings = settings.into_iter().map(|keyed| {
        let Keyed { key, help, is_required, condition, rule, setting } = keyed;
        let value_type = value_type(&setting);
        let default = Value::of(setting).filter(|_| !is_required);
        Key { name: key, help, value_type, is_required, default, condition, rule }
    });
    inputs.chain(lists).chain(settings).collect()
}

pub(super) fn value_type(setting: &Setting<'_>) -> ValueType {
    match setting {
        Setting::Number(_, limit) | Setting::OptionalNumber(_, limit) => {
            ValueType::Number(limit.interval())
        }
        Setting::Vector(_, limit) => {
            ValueType::Vector { each: limit.interval(), may_be_one: false }
        }
        Setting::Uniform(_, limit) => {
            ValueType::Vector { each: limit.interval(), may_be_one: true }
        }
        Setting::Direction(_) => ValueType::Vector { each: Interval::FINITE, may_be_one: false },
        Setting::Count(_, range) => {
            ValueType::Whole((*range.start()).into()..=(*range.end()).into())
        }
        Setting::Periods(periods) => {
            ValueType::Periods { each: 0..=MAX_OLSEN_PERIOD.into(), axes: periods.len() }
        }
        Setting::Size(_) => ValueType::Size(1..=crate::limits::MAX_DATA_SIDE.into()),
        Setting::Seed(_) => ValueType::Seed,
        Setting::Integer(_) => ValueType::Whole(i32::MIN.into()..=i32::MAX.into()),
        Setting::Points(_) => ValueType::Points { each: Interval::FINITE, count: POINT_COUNTS },
        Setting::Flag(_) | Setting::OptionalFlag(..) => ValueType::Flag,
        Setting::Keyword(slot) => ValueType::Keyword(slot.choices()),
        Setting::KeywordAmong(slot, names) => {
            let choices = slot.choices().into_iter();
            ValueType::Keyword(choices.filter(|it| names.contains(&it.name)).collect())
        }
        Setting::Numbers(_) => ValueType::Numbers(POINT_COUNTS),
        Setting::Places(_) => {
            let [count, length] = PLACE_COUNTS;
            ValueType::Places { count, length }
        }
        Setting::Name(_) | Setting::Label(_) => ValueType::Text,
        Setting::Layers(_) => ValueType::Tables(keys(
            &LayerSettings::INPUTS,
            &[],
            LayerSettings::default().settings(),
        )),
    }
}
