//! Reads a `biomes` node that has a table for each biome. It defines the id and each of the values.

use std::collections::HashSet;
use std::sync::Arc;

use super::arguments::{Known, Stop};
use super::error::{FileError, Result};
use super::item::Item;
use super::node::{self, COMMON_KEYS};
use super::program::Action;
use super::reader::Reader;
use super::scope::member_name;
use super::table::Table;
use super::written::Origin;
use crate::Op;
use crate::keyword::letters;
use crate::limits::MAX_BIOMES;

/// The type, and the key that has the table of biomes.
pub(super) const BIOMES: &str = "biomes";

/// The key of a biome's climate. All its other keys are values.
const AT: &str = "at";

/// `is_function` tells whether a `type` is one of the user's.
pub(super) fn is_table_form(node: &Table<'_>, is_function: &dyn Fn(&str) -> bool) -> bool {
    let kind = || node.get("type").and_then(Item::as_text);
    node.get(BIOMES).is_some() && kind().is_some_and(|it| letters(it) == BIOMES && !is_function(it))
}

/// The values of the first biome, if the node has a table of biomes.
pub(super) fn value_keys<'a>(node: Item<'a>, is_function: &dyn Fn(&str) -> bool) -> Vec<Item<'a>> {
    let table = node.table().ok().filter(|table| is_table_form(table, is_function));
    let first = table.and_then(|table| table.section(BIOMES).ok()?.first()?.table().ok());
    first.as_ref().map(values).unwrap_or_default()
}

fn values<'a>(biome: &Table<'a>) -> Vec<Item<'a>> {
    biome.items().into_iter().filter(|item| item.key() != AT).collect()
}

/// Makes the id the definition with this index, and the [`value_keys`] those after it.
pub(super) fn define<'a>(
    reader: &mut Reader<'a>,
    node: Item<'a>,
    index: usize,
    name: Arc<str>,
) -> Result<()> {
    let table = node.table()?;
    node::allow(&table, &[&COMMON_KEYS[..], &["climate", "width", "blend", BIOMES]].concat())?;
    let biomes = biomes(&table)?;
    let keys = values(&biomes[0]);
    let blended = blended(&table, &keys)?;
    let climate = Stop::allow_unknown(reader.list(table.require("climate")?, "a list of inputs"))?;
    let places = Stop::allow_unknown(places(reader, &table, &biomes, climate.as_deref()))?;
    let op = Op::Biomes(places.unwrap_or_default());

    // Each is read once, for all the definitions.
    let width = table.get("width").map(|item| reader.defer(item, name.clone()));
    let climate =
        Vec::from_iter(climate.into_iter().flatten().map(|it| reader.defer(it, name.clone())));
    let default_width = op.inputs()[0].default.unwrap_or_default();
    let read = |reader: &mut Reader<'a>, key: Option<&str>| {
        let is_picked = key.is_some_and(|key| !blended.contains(key));
        reader.program.push(match width {
            _ if is_picked => Action::Constant(0.0),
            Some(width) => Action::Reference(width),
            None => Action::Constant(default_width.into()),
        });
        climate.iter().for_each(|&input| reader.program.push(Action::Reference(input)));
        let values = Vec::from_iter(biomes.iter().filter_map(|biome| biome.get(key?)));
        values.iter().try_for_each(|&value| reader.input(value))?;
        // The blended values are the only ones that `width` has an effect on.
        let origin = Origin::of_node(reader.scopes.file(table.scope), &table, &[]);
        let origin = origin.at_site(usize::from(key.is_none() || is_picked));
        reader.program.apply(op.clone(), 1 + climate.len() + values.len(), origin)?;
        node::finish(reader, &table)
    };
    reader.define(index, name.clone(), Some(node), |reader| read(reader, None))?;
    for (key, index) in keys.into_iter().zip(index + 1..) {
        let name = member_name(&name, key.key());
        reader.define(index, name, Some(key), |reader| read(reader, Some(key.key())))?;
    }
    Ok(())
}

/// The table of each biome. All have the same keys.
fn biomes<'a>(node: &Table<'a>) -> Result<Vec<Table<'a>>> {
    let items = node.section(BIOMES)?;
    if !(1..=MAX_BIOMES).contains(&items.len()) {
        let message =
            format!("`biomes` must have from 1 to {MAX_BIOMES} biomes, not {}", items.len());
        return Err(node.require(BIOMES)?.key_error(message));
    }
    let tables = items.iter().map(|item| item.table()).collect::<Result<Vec<_>>>()?;
    let (first, keys) = (items[0].key(), values(&tables[0]));
    if let Some(key) = keys.iter().find(|key| key.key().contains('.')) {
        return Err(key.key_error("the name of a biome's value must not have a dot"));
    }
    for (item, biome) in items.iter().zip(&tables) {
        let differs = |has: &str, key: Item<'_>, lacks: &str| {
            let key = key.key();
            format!("biome {has:?} has `{key}` and {lacks:?} does not; all must have the same keys")
        };
        biome.require(AT)?;
        if let Some(key) = values(biome).into_iter().find(|it| tables[0].get(it.key()).is_none()) {
            return Err(key.key_error(differs(item.key(), key, first)));
        } else if let Some(&key) = keys.iter().find(|key| biome.get(key.key()).is_none()) {
            return Err(item.key_error(differs(first, key, item.key())));
        }
    }
    Ok(tables)
}

/// Those of the `keys` that `blend` lists.
fn blended<'a>(node: &Table<'a>, keys: &[Item<'a>]) -> Result<HashSet<&'a str>> {
    let known = HashSet::<&str>::from_iter(keys.iter().map(|key| key.key()));
    let listed = node.get("blend").map(|item| item.as_list().unwrap_or_else(|| vec![item]));
    let key = |item: Item<'a>| match item.text()? {
        key if known.contains(key) => Ok(key),
        key => Err(FileError::unknown(item.span(), "value", key, known.iter().copied())),
    };
    listed.into_iter().flatten().map(key).collect()
}

/// The `at` of each biome, checked against the `climate` if that is known.
fn places<'a>(
    reader: &mut Reader<'a>,
    node: &Table<'a>,
    biomes: &[Table<'a>],
    climate: Option<&[Item<'a>]>,
) -> Known<Vec<Vec<f64>>> {
    let inputs = climate.ok_or(Stop::Unknown)?.len();
    let fitting = Op::Biomes(vec![vec![0.0; inputs]]);
    fitting.check_lists(&[inputs, 0]).map_err(|violation| node.violation(violation))?;
    let place = |biome: &Table<'a>| {
        let item = biome.require(AT)?;
        let place = reader.numbers(item)?;
        if place.len() != inputs {
            let count = place.len();
            let problem = format!("one number for each input of `climate`: {inputs}, not {count}");
            return Err(item.error(format!("`at` must have {problem}")).into());
        }
        Ok(place)
    };
    biomes.iter().map(place).collect()
}
