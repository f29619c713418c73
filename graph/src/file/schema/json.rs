//! The small schemas that the others are made of.

use std::ops::RangeInclusive;

use toml::Table;

use crate::catalogue::{Choice, Interval};
use crate::keyword::letters;
use crate::{Axis, Keyword};

/// A [`Table`] of `key: value`, after the entries of `..base` if there is one.
macro_rules! object {
    (..$base:expr, $($key:tt: $value:expr),+ $(,)?) => {{
        let mut table: Table = $base;
        $(table.insert($key.into(), $value.into());)+
        table
    }};
    ($($key:tt: $value:expr),+ $(,)?) => { object!(..Table::new(), $($key: $value),+) };
}
pub(super) use object;

/// Editors offer the constants. The pattern admits the other spellings.
pub(super) fn keyword(choices: &[Choice]) -> Table {
    let offered = choices.iter().map(|it| object! { "const": it.name, "description": it.help });
    let names = Vec::from_iter(choices.iter().flat_map(|it| [&[it.name], it.aliases].concat()));
    object! { "anyOf": Vec::from_iter(offered.chain([spellings(&names)])) }
}

/// One name, in any spelling.
pub(super) fn spelt(name: &str) -> Table {
    object! { "anyOf": vec![object! { "const": name }, spellings(&[name])] }
}

/// The text that has the [`letters`] of one of the names. JSON Schema has no flag to ignore case.
pub(super) fn spellings(names: &[&str]) -> Table {
    const IGNORED: &str = "[ _-]*";
    let class = |letter: char| match letter.is_ascii_alphabetic() {
        true => format!("[{letter}{}]{IGNORED}", letter.to_ascii_uppercase()),
        false => format!("[{letter}]{IGNORED}"),
    };
    let patterns = names.iter().map(|name| String::from_iter(letters(name).chars().map(class)));
    object! { ..text(), "pattern": format!("^{IGNORED}({})$", Vec::from_iter(patterns).join("|")) }
}

pub(super) fn text() -> Table {
    object! { "type": "string" }
}

pub(super) fn number(Interval { low, high, excludes_low }: Interval) -> Table {
    let minimum = if excludes_low { "exclusiveMinimum" } else { "minimum" };
    object! { "type": "number", minimum: low, "maximum": high }
}

pub(super) fn whole(range: &RangeInclusive<i64>) -> Table {
    object! { "type": "integer", "minimum": *range.start(), "maximum": *range.end() }
}

pub(super) fn list(items: Table, length: RangeInclusive<usize>) -> Table {
    let [least, most] = [*length.start() as i64, *length.end() as i64];
    object! { "type": "array", "items": items, "minItems": least, "maxItems": most }
}

/// A table that has no keys but these.
pub(super) fn closed(properties: Table, required: Vec<&str>) -> Table {
    object! {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    }
}

/// A table whose keys are the user's names.
pub(super) fn by_name(entry: Table) -> Table {
    let reserved = Vec::from_iter(Axis::ALL.iter().map(|axis| axis.name()).chain([""]));
    object! {
        "type": "object",
        "propertyNames": object! { "not": object! { "enum": reserved } },
        "additionalProperties": entry,
    }
}

/// Draft 7 ignores what stands beside a `$ref`, so it is wrapped to leave room for a description.
pub(super) fn reference(name: &str) -> Table {
    object! { "allOf": vec![object! { "$ref": format!("#/definitions/{name}") }] }
}

pub(super) fn described(schema: Table, help: &str) -> Table {
    object! { ..schema, "description": help }
}

pub(super) fn any_of<const N: usize>(schemas: [Table; N]) -> Table {
    object! { "anyOf": Vec::from(schemas) }
}
