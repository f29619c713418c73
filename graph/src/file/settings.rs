//! Each sort of [`Setting`], read from a table and written to one.

use toml::Value;

use super::arguments::{Known, Stop};
use super::error::Result;
use super::item::Item;
use super::reader::Reader;
use super::table::Table;
use super::text::Field;
use crate::LayerSettings;
use crate::catalogue::Condition;
use crate::setting::{Keyed, Limit, Setting, Settings};

/// What [`read`] found.
pub(super) struct Reading {
    /// The keys of all the settings, given or not.
    pub keys: Vec<&'static str>,
    /// Whether no setting depends on an unknown argument. One that does keeps its default.
    pub is_known: bool,
}

/// Sets what `table` has of the settings of `owner`.
pub(super) fn read<'a, T>(
    reader: &mut Reader<'a>,
    table: &Table<'a>,
    owner: &mut T,
    settings: fn(&mut T) -> Settings<'_>,
) -> Result<Reading> {
    let (mut keys, mut is_known) = (Vec::new(), true);
    // The list is made anew each time, so that one setting may decide which others follow it.
    while let Some(Keyed { key, setting, is_required, .. }) =
        settings(owner).into_iter().nth(keys.len())
    {
        keys.push(key);
        if let Some(item) = table.get(key) {
            is_known &= Stop::allow_unknown(read_one(reader, item, setting))?.is_some();
        } else if is_required && !matches!(setting, Setting::Layers(_)) {
            table.require(key)?;
        }
    }
    Ok(Reading { keys, is_known })
}

fn read_one<'a>(reader: &mut Reader<'a>, item: Item<'a>, setting: Setting<'_>) -> Known<()> {
    // Layers are tables with keys of their own, and cannot be passed.
    let is_layers = matches!(setting, Setting::Layers(_));
    let item = if is_layers { item } else { reader.resolve(item)? };
    match setting {
        Setting::Number(value, limit) => *value = reader.number(item, limit)?,
        Setting::OptionalNumber(value, limit) => *value = Some(reader.number(item, limit)?),
        Setting::Uniform(values, limit) if item.as_list().is_none() => {
            *values = [reader.number(item, limit)?; 3];
        }
        Setting::Vector(values, limit) | Setting::Uniform(values, limit) => {
            *values = item.array(|element| reader.number(element, limit))?;
        }
        Setting::Direction(values) => {
            *values = Some(item.array(|element| reader.number(element, Limit::Any))?);
        }
        Setting::Count(count, range) => {
            let item = reader.compute(item)?;
            *count = item.as_count().filter(|whole| range.contains(whole)).ok_or_else(|| {
                item.mismatch(&format!("a whole number from {} to {}", range.start(), range.end()))
            })?;
        }
        Setting::Periods(periods) => {
            let list = item.as_list().filter(|list| list.len() <= periods.len());
            let expected = format!("a list of up to {} periods, one for each axis", periods.len());
            for (period, item) in
                periods.iter_mut().zip(list.ok_or_else(|| item.mismatch(&expected))?)
            {
                let item = reader.compute(item)?;
                *period = item
                    .as_count()
                    .ok_or_else(|| item.mismatch("a whole number from 0 to 2^30"))?;
            }
        }
        Setting::Size(size) => {
            let wrong = || item.mismatch("a list of 2 or 3 whole numbers from 1 to 2^20");
            let mut sides = Vec::new();
            for side in item.as_list().ok_or_else(wrong)? {
                sides.push(reader.compute(side)?.as_count().ok_or_else(wrong)?);
            }
            size.copy_from_slice(&crate::data::size_of(&sides).ok_or_else(wrong)?);
        }
        // Arithmetic would round a seed of many digits.
        Setting::Seed(seed) => {
            *seed = match item.as_text().and_then(|digits| digits.parse().ok()) {
                Some(exact) => exact,
                None => reader.compute(item)?.seed()?,
            };
        }
        Setting::Integer(integer) => {
            let item = reader.compute(item)?;
            let exact = item.as_number().filter(|&number| f64::from(number as i32) == number);
            let expected = || format!("a whole number from {} to {}", i32::MIN, i32::MAX);
            *integer = exact.ok_or_else(|| item.mismatch(&expected()))? as i32;
        }
        Setting::Points(points) => {
            let list = item.as_list().ok_or_else(|| item.mismatch("a list of pairs of numbers"))?;
            let pair = |pair| reader.resolve(pair)?.array(|it| reader.number(it, Limit::Any));
            *points = list.into_iter().map(pair).collect::<Known<_>>()?;
        }
        Setting::Numbers(numbers) => *numbers = reader.numbers(item)?,
        Setting::Places(places) => {
            let list = item.as_list().ok_or_else(|| item.mismatch("a list of lists of numbers"))?;
            *places = list.into_iter().map(|place| reader.numbers(place)).collect::<Known<_>>()?;
        }
        Setting::Name(name) => *name = item.text()?.into(),
        Setting::Flag(flag) => *flag = item.flag()?,
        Setting::OptionalFlag(flag, _) => *flag = Some(item.flag()?),
        Setting::Keyword(keyword) => {
            keyword.set(item.text()?).map_err(|error| item.unknown_value(&error.expected))?;
        }
        Setting::KeywordAmong(keyword, names) => {
            keyword.set(item.text()?).map_err(|_| item.unknown_value(names))?;
        }
        Setting::Label(label) => *label = Some(item.text()?.into()),
        Setting::Layers(layers) => {
            for table in item.tables()? {
                let mut layer = LayerSettings::default();
                let mut keys = read(reader, &table, &mut layer, LayerSettings::settings)?.keys;
                keys.extend(LayerSettings::INPUTS.map(|input| input.key));
                table.allow(&keys)?;
                layers.push(layer);
            }
        }
    }
    Ok(())
}

/// The settings that differ from `defaults`, and those that their conditions ask for. Layers are
/// left out, as they are tables of their own.
pub(super) fn write<'a>(settings: Settings<'a>, defaults: Settings<'a>) -> Vec<Field> {
    let field = |keyed: Keyed<'_>| Some(((keyed.key, write_one(keyed.setting)?), keyed.condition));
    let defaults: Vec<Field> = defaults
        .into_iter()
        .filter(|it| !it.is_required)
        .filter_map(field)
        .map(|it| it.0)
        .collect();
    let fields = Vec::from_iter(settings.into_iter().filter_map(field));
    let changed = Vec::from_iter(fields.iter().filter(|it| !defaults.contains(&it.0)));
    let is_kept = |&&(key, _): &&Field| {
        changed.iter().any(|it| it.0.0 == key || it.1 == Some(Condition::Given { key }))
    };
    fields.iter().map(|it| &it.0).filter(is_kept).cloned().collect()
}

fn write_one(setting: Setting<'_>) -> Option<Value> {
    Some(match setting {
        Setting::Number(value, _) => (*value).into(),
        Setting::OptionalNumber(value, _) => (*value)?.into(),
        Setting::Uniform(&mut [x, y, z], _) if x == y && y == z => x.into(),
        Setting::Vector(values, _) | Setting::Uniform(values, _) => values.to_vec().into(),
        Setting::Direction(values) => (*values)?.to_vec().into(),
        Setting::Count(count, _) => (*count).into(),
        Setting::Periods(periods) => periods.to_vec().into(),
        Setting::Size(size) => crate::data::sides(size).to_vec().into(),
        Setting::Seed(seed) => write_seed(*seed),
        Setting::Integer(integer) => (*integer).into(),
        Setting::Points(points) => Vec::from_iter(points.iter().map(|pair| pair.to_vec())).into(),
        Setting::Numbers(numbers) => numbers.clone().into(),
        Setting::Places(places) => places.clone().into(),
        Setting::Name(name) => name.clone().into(),
        Setting::Flag(flag) => (*flag).into(),
        Setting::OptionalFlag(flag, _) => (*flag)?.into(),
        Setting::Keyword(keyword) | Setting::KeywordAmong(keyword, _) => keyword.get().into(),
        Setting::Label(label) => label.clone()?.into(),
        Setting::Layers(_) => return None,
    })
}

/// TOML's integers are signed.
pub(super) fn write_seed(seed: u64) -> Value {
    i64::try_from(seed).map_or_else(|_| seed.to_string().into(), Value::from)
}

#[cfg(test)]
mod tests {
    use crate::file::TYPES;
    use crate::setting::Setting;
    use crate::{Arena, Graph, LayerSettings, Node, Op, x};

    /// Gives the setting a valid value that is not its default.
    fn change(setting: Setting<'_>) {
        match setting {
            Setting::Number(value, _) => *value = 0.375,
            Setting::OptionalNumber(value, _) => *value = Some(0.375),
            Setting::Vector(values, _) | Setting::Uniform(values, _) => {
                *values = [0.125, 0.25, 0.375]
            }
            Setting::Direction(values) => *values = Some([0.125, 0.25, 0.375]),
            Setting::Count(count, range) => *count = *range.end(),
            Setting::Periods(periods) => periods[1] = 3 << 16,
            Setting::Size(size) => size.copy_from_slice(&[5, 7, 3]),
            Setting::Seed(seed) => *seed = u64::MAX,
            Setting::Integer(integer) => *integer = i32::MIN,
            Setting::Points(points) => *points = vec![[-1.0, 0.1], [0.3, -2.0]],
            Setting::Numbers(numbers) => *numbers = vec![-0.5, 0.25],
            Setting::Places(places) => *places = vec![vec![0.375]],
            Setting::Name(name) => *name = "a \"name\"".into(),
            Setting::Flag(flag) => *flag = !*flag,
            Setting::OptionalFlag(flag, in_effect) => *flag = Some(!in_effect),
            Setting::Keyword(keyword) | Setting::KeywordAmong(keyword, _) => {
                let names = keyword.set("").unwrap_err().expected;
                let other = names.into_iter().find(|&name| name != keyword.get());
                keyword.set(other.unwrap()).unwrap();
            }
            Setting::Label(label) => *label = Some("a \"label\"".into()),
            Setting::Layers(layers) => {
                let mut layer = LayerSettings::default();
                layer.settings().into_iter().for_each(|it| change(it.setting));
                layers.push(layer);
            }
        }
    }

    #[test]
    fn every_setting_of_every_type_survives_saving() {
        let ops = |graph: &Graph| Vec::from_iter(graph.entries().iter().map(|it| it.op.clone()));
        for mut op in TYPES.clone() {
            // Some settings exclude each other, so each is changed only if the node then stays valid.
            for index in 0..op.settings().len() {
                let mut changed = op.clone();
                change(changed.settings().swap_remove(index).setting);
                if changed.check().is_ok() {
                    op = changed;
                }
            }
            let listed = op.lists().iter().map(|list| *list.count.start().max(&1)).sum::<usize>();
            let inputs = (0..op.inputs().len() + listed).map(|index| x() + index as f64);
            let node = Node::new(op, Vec::from_iter(inputs));
            let graph = Graph::builder().output("out", node).build().unwrap();
            let loaded = Graph::from_toml(&graph.to_toml().unwrap()).unwrap();
            assert_eq!((loaded.fingerprint(), ops(&loaded)), (graph.fingerprint(), ops(&graph)));
        }
    }

    #[test]
    fn no_type_uses_a_key_twice() {
        for mut op in Op::kinds() {
            let mut keys = [&crate::file::node::COMMON_KEYS[..], &["preset"]].concat();
            keys.extend(op.inputs().iter().map(|input| input.key));
            keys.extend(op.all_settings().iter().map(|setting| setting.key));
            keys.sort_unstable();
            assert_eq!(keys.windows(2).find(|pair| pair[0] == pair[1]), None, "{}", op.kind());
        }
    }
}
