//! Where the keys, values and names of a stack file are. Places count UTF-16 units, as JavaScript does.

use std::ops::Range;

use noiseloom::ExpressionWord;
use serde_json::{Value as Json, json};
use toml_edit::{Document, Item, Table, TableLike, Value};
use wasm_bindgen::prelude::wasm_bindgen;

/// The tree of a TOML text, or nothing if it is not TOML.
///
/// An item is `[kind, start, end, content]`. The content of a table is `[key, start, end, item]` for
/// each entry, and the place of a table with a header starts at that header.
#[wasm_bindgen]
pub fn parse_toml(text: &str) -> Option<String> {
    Some(Units::of(text).table(Document::parse(text).ok()?.as_table()).to_string())
}

/// `[name, start, end, is_call]` for each name in an expression.
#[wasm_bindgen]
pub fn expression_words(expression: &str) -> String {
    let units = Units::of(expression);
    let words = ExpressionWord::all_in(expression).into_iter();
    Json::from_iter(words.map(|it| units.placed(&it.name, Some(it.span), it.is_call.into())))
        .to_string()
}

/// A name as an expression writes it.
#[wasm_bindgen]
pub fn spell_name(name: &str) -> String {
    ExpressionWord::spell(name)
}

/// For each byte of a text and for its end, the UTF-16 units before it.
struct Units(Vec<usize>);

impl Units {
    fn of(text: &str) -> Self {
        let (mut before, mut units) = (Vec::with_capacity(text.len() + 1), 0);
        for character in text.chars() {
            before.resize(before.len() + character.len_utf8(), units);
            units += character.len_utf16();
        }
        before.push(units);
        Self(before)
    }

    fn placed(&self, name: &str, span: Option<Range<usize>>, content: Json) -> Json {
        let Range { start, end } = span.unwrap_or_default();
        Json::Array(vec![name.into(), self.0[start].into(), self.0[end].into(), content])
    }

    fn entries(&self, table: &dyn TableLike) -> Json {
        let entry = |(name, item)| {
            self.placed(name, table.key(name).and_then(|key| key.span()), self.item(item))
        };
        table.iter().map(entry).collect()
    }

    fn table(&self, table: &Table) -> Json {
        let kind = if table.is_dotted() || table.is_implicit() { "implied" } else { "section" };
        self.placed(kind, table.span(), self.entries(table))
    }

    fn item(&self, item: &Item) -> Json {
        match item {
            Item::None => Json::Null,
            Item::Value(value) => self.value(value),
            Item::Table(table) => self.table(table),
            Item::ArrayOfTables(tables) => {
                self.placed("sections", None, tables.iter().map(|it| self.table(it)).collect())
            }
        }
    }

    fn value(&self, value: &Value) -> Json {
        let (kind, content) = match value {
            Value::String(text) => ("text", json!(text.value())),
            Value::Integer(whole) => ("whole", json!(whole.value().to_string())),
            Value::Float(number) => ("number", json!(number.value())),
            Value::Boolean(flag) => ("flag", json!(flag.value())),
            Value::Datetime(time) => ("text", json!(time.value().to_string())),
            Value::Array(list) => ("list", list.iter().map(|it| self.value(it)).collect()),
            Value::InlineTable(table) => {
                (if table.is_dotted() { "implied" } else { "inline" }, self.entries(table))
            }
        };
        self.placed(kind, value.span(), content)
    }
}
