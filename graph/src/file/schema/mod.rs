//! The catalogue and the syntax around it, as a JSON Schema of stack files.
//!
//! The schema is a tree of TOML values, which the caller prints as JSON. Linking `serde_json` here
//! would add its comparisons with numbers to every crate above, and break their type inference.

mod json;
mod nodes;

use toml::Table;

use super::VERSION;
use super::node::ALL_AXES;
use crate::Plane;
use crate::builder::DEFAULT_NYQUIST;
use crate::catalogue::{Choice, Interval};
use crate::setting::{KeywordSlot, Limit};
use json::{
    any_of, by_name, closed, described, keyword, list, number, object, reference, spelt, text,
};
use nodes::Home;

/// A JSON Schema (draft 7) of stack files, for completion and checks in editors.
///
/// It does not follow names or expressions, and only quotes each [`rule`](crate::catalogue::Key::rule), so a file
/// that it accepts may still be refused.
pub fn json_schema() -> Table {
    let mut definitions = shared_definitions();
    definitions.extend([Home::File, Home::Function].into_iter().flat_map(Home::definitions));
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
        "imports": described(by_word(text()), "The paths of other stack files, by name."),
        "functions": described(by_word(function()), "Sub-graphs that have arguments, by name."),
        "nodes": described(by_name(reference(Home::File.prefix())), "The nodes, by name."),
    };
    // Where there can be no function, a type that is not built in is a mistake.
    let no_calls = object! { "additionalProperties": object! { "not": reference("call") } };
    let calls_are_possible = vec![
        object! { "required": vec!["functions"] },
        object! { "required": vec!["imports"] },
        object! { "properties": object! { "nodes": no_calls } },
    ];
    object! {
        // A library needs no output.
        ..closed(properties, vec!["version"]),
        "anyOf": calls_are_possible,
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
        // Every character beyond ASCII counts as a letter.
        "word": object! { ..text(), "pattern": r"^[^\x00-@\[-^`{-\x7f][^\x00-/:-@\[-^`{-\x7f]*$" },
        "call": nodes::call(),
    }
}

fn function() -> Table {
    let node = || reference(Home::Function.prefix());
    let defaults = || object! { "type": "object", "propertyNames": reference("word") };
    let arguments = object! { "type": "array", "items": any_of([reference("word"), defaults()]) };
    let properties = object! {
        "arguments": described(
            any_of([arguments, defaults()]),
            "The names of the arguments, in order. Those in a table have defaults.",
        ),
        "nodes": described(by_name(node()), "The nodes that only the function sees, by name."),
        "value": described(
            any_of([reference("input"), node()]),
            "The result: a number, a name, an expression or a node.",
        ),
    };
    closed(properties, vec!["value"])
}

/// A table whose keys an expression can hold without backticks.
fn by_word(entry: Table) -> Table {
    object! { "type": "object", "propertyNames": reference("word"), "additionalProperties": entry }
}
