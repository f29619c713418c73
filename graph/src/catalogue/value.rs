//! The value of a key, in a form that any language can hold.

use crate::Node;
use crate::setting::{Setting, Settings};

/// The value of an input or a setting. `N` stands for a node: it is the [`Node`] itself when
/// building, and its index in a [`Walk`](super::Walk).
///
/// Flags, numbers, text, nodes, and arrays and vectors of them convert with `into()`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<N = Node> {
    /// True or false.
    Flag(bool),
    /// A whole number. It may stand for any number.
    Whole(i128),
    /// A number. One with no fraction, below 2^53 in magnitude, may stand for a whole number.
    Number(f64),
    /// A keyword or a name.
    Text(String),
    /// The numbers of a vector, the points of a curve, or layers.
    List(Vec<Value<N>>),
    /// The keys of one layer, with their values.
    Table(Vec<(String, Value<N>)>),
    /// What an input reads.
    Node(N),
}

impl<N> Value<N> {
    /// The same value with each node replaced, those in lists and tables too.
    pub fn map_nodes<M>(&self, map: &impl Fn(&N) -> M) -> Value<M> {
        match self {
            Self::Flag(flag) => Value::Flag(*flag),
            Self::Whole(whole) => Value::Whole(*whole),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(list) => Value::List(list.iter().map(|it| it.map_nodes(map)).collect()),
            Self::Table(table) => Value::Table(
                table.iter().map(|(key, value)| (key.clone(), value.map_nodes(map))).collect(),
            ),
            Self::Node(node) => Value::Node(map(node)),
        }
    }

    /// What the setting holds. One that is left out has no value, and neither have layers, whose
    /// tables need the node's inputs too.
    pub(super) fn of(setting: Setting<'_>) -> Option<Self> {
        Some(match setting {
            Setting::Number(number, _) => (*number).into(),
            Setting::OptionalNumber(number, _) => (*number)?.into(),
            Setting::Vector(numbers, _) | Setting::Uniform(numbers, _) => (*numbers).into(),
            Setting::Direction(numbers) => (*numbers)?.into(),
            Setting::Count(count, _) => (*count).into(),
            Setting::Periods(periods) => periods.to_vec().into(),
            Setting::Size(size) => crate::data::sides(size).to_vec().into(),
            Setting::Seed(seed) => (*seed).into(),
            Setting::Integer(integer) => (*integer).into(),
            Setting::Points(points) => points.clone().into(),
            Setting::Numbers(numbers) => numbers.clone().into(),
            Setting::Places(places) => places.clone().into(),
            Setting::Name(name) => name.clone().into(),
            Setting::Flag(flag) => (*flag).into(),
            Setting::OptionalFlag(flag, _) => (*flag)?.into(),
            Setting::Keyword(slot) | Setting::KeywordAmong(slot, _) => slot.get().into(),
            Setting::Label(label) => label.clone()?.into(),
            Setting::Layers(_) => return None,
        })
    }

    /// The settings that have a value, by key.
    pub(super) fn of_each(settings: Settings<'_>) -> impl Iterator<Item = (&'static str, Self)> {
        settings.into_iter().filter_map(|keyed| Some((keyed.key, Self::of(keyed.setting)?)))
    }
}

macro_rules! conversions {
    ($($variant:ident: $($type:ty),+;)+) => {$($(
        impl<N> From<$type> for Value<N> {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)+};
}

conversions! {
    Flag: bool;
    Whole: i32, u32, i64, u64;
    Number: f32, f64;
    Text: &str, String;
}

impl From<Node> for Value {
    fn from(node: Node) -> Self {
        Self::Node(node)
    }
}

impl<N, T: Into<Self>> From<Vec<T>> for Value<N> {
    fn from(list: Vec<T>) -> Self {
        Self::List(list.into_iter().map(Into::into).collect())
    }
}

impl<N, T: Into<Self>, const LENGTH: usize> From<[T; LENGTH]> for Value<N> {
    fn from(list: [T; LENGTH]) -> Self {
        Vec::from(list).into()
    }
}
