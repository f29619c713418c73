//! What the catalogue says of each key is what the loader, `build` and the schema enforce.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use noiseloom_graph::catalogue::{
    Condition, Interval, Key, NodeType, Value, ValueType, build, node_type, node_types,
};
use noiseloom_graph::{Fingerprint, Graph};

use crate::{Values, graph_of, table, written};

/// A node, or the one layer of a node, whose keys are tried.
struct Holder {
    node_type: &'static NodeType,
    keys: &'static [Key],
    /// The key of the list that a layer is in.
    list: Option<&'static str>,
}

fn holders() -> Vec<Holder> {
    // A file declares parameters apart from its nodes.
    let types = node_types().iter().filter(|it| it.name != "param");
    let holders = types.flat_map(|node_type| {
        let inner = node_type.keys.iter().filter_map(move |key| match &key.value_type {
            ValueType::Tables(keys) => Some(Holder { node_type, keys, list: Some(key.name) }),
            _ => None,
        });
        inner.chain([Holder { node_type, keys: &node_type.keys, list: None }])
    });
    holders.collect()
}

impl Holder {
    /// Adds the required keys that `values` lacks.
    fn completed(&self, mut values: Values) -> Values {
        for key in self.keys {
            if values.iter().all(|it| it.0 != key.name) {
                let required = || key.is_required.then(|| valid(key).remove(0));
                let value = self.fitting(key.name, &values).or_else(required);
                values.extend(value.map(|value| (key.name, value)));
            }
        }
        values
    }

    /// A value of `key` that keeps the rule which ties it to one of `values`.
    fn fitting(&self, key: &str, values: &Values) -> Option<Value> {
        let given = |key| values.iter().find(|it| it.0 == key).map(|it| &it.1);
        let length = |value: Option<&Value>| match value {
            Some(Value::List(list)) if !list.is_empty() => Some(list.len()),
            _ => None,
        };
        Some(match (self.node_type.name, key, given("at")) {
            ("spline", "outputs", at) => vec![1; length(at)?].into(),
            ("spline", "at", _) => Vec::from_iter(0..length(given("outputs"))? as i64).into(),
            ("biomes", "climate", Some(Value::List(at))) => vec![1; length(at.first())?].into(),
            ("biomes", "at", _) => {
                let [inputs, count] =
                    ["climate", "values"].map(|it| length(given(it)).unwrap_or(1));
                vec![vec![0; inputs]; count].into()
            }
            ("data", "high", _) => given("low")?.clone(),
            ("data", "low", _) => given("high")?.clone(),
            ("damped_noise" | "ridged_multi" | "gullies", "octaves", _) => {
                given("frequency").or(given("lacunarity")).map(|_| 1.into())?
            }
            ("damped_noise" | "ridged_multi" | "gullies", "lacunarity", _) => {
                given("octaves").map(|_| 1.into())?
            }
            _ => return None,
        })
    }

    /// The fingerprint or the key at fault, on which the loader and `build` must agree, and the file.
    fn load(&self, mut values: Values) -> (Result<Fingerprint, String>, String) {
        if let Some(list) = self.list {
            values = vec![(list, [table(values)].into())];
        }
        let name = self.node_type.name;
        let keys = values.iter().map(|(key, value)| format!("{key} = {}\n", written(value)));
        let keys = String::from_iter(keys);
        let file = format!("version = 1\noutput = 'out'\n[nodes.out]\ntype = '{name}'\n{keys}");
        let built = build(name, values).map(|node| graph_of(node).fingerprint());
        let loaded = Graph::from_toml(&file).map(|graph| graph.fingerprint());
        assert_eq!(built.as_ref().ok(), loaded.as_ref().ok(), "{built:?}\n{loaded:?}\n{file}");
        (built.map_err(|error| error.key.unwrap()), file)
    }

    fn assert_verdict(&self, values: Values, is_valid: bool) {
        let (loaded, file) = self.load(values);
        assert_eq!(loaded.is_ok(), is_valid, "the loader, on\n{file}");
        assert_eq!(crate::schema::accepts(&file), is_valid, "the schema, on\n{file}");
    }

    /// The value of `key`, with whatever its condition asks for.
    fn enabled(&self, key: &Key, value: Value) -> Values {
        let other = key.condition.map(|condition| match condition {
            Condition::Is { key, keyword, .. } => (key, keyword.into()),
            Condition::Given { key, .. } => {
                (key, self.keys.iter().find(|it| it.name == key).unwrap().default.clone().unwrap())
            }
            other => panic!("{other:?} is not tested"),
        });
        other.into_iter().chain([(key.name, value)]).collect()
    }
}

/// Values just inside and just outside each end of what the key takes, and whether each is inside.
/// None breaks the key's rule by itself.
fn probes(key: &Key) -> Vec<(Value, bool)> {
    let numbers = |Interval { low, high, excludes_low, .. }: Interval| {
        let least = if key.rule.is_some() { low + 3e-39 } else { low.next_up() };
        let [inside, outside] = if excludes_low { [least, low] } else { [low, low.next_down()] };
        [(inside, true), (high, true), (outside, false), (high.next_up(), false), (f64::NAN, false)]
    };
    let wholes =
        |low: i64, high: i64| [(low, true), (high, true), (low - 1, false), (high + 1, false)];
    let lengths = |range: &RangeInclusive<usize>| {
        let ends = wholes(*range.start() as i64, *range.end() as i64).into_iter();
        ends.filter_map(|(length, is_inside)| Some((usize::try_from(length).ok()?, is_inside)))
    };
    let mut probes: Vec<(Value, bool)> = Vec::new();
    let mut add = |value: Value, is_inside| probes.push((value, is_inside));
    match &key.value_type {
        ValueType::Input => {
            [(1.0, true), (-3.4e38, true), (3.5e38, false)]
                .into_iter()
                .for_each(|it| add(it.0.into(), it.1));
        }
        ValueType::Inputs(count) => {
            lengths(count).for_each(|(length, is_inside)| add(vec![1; length].into(), is_inside));
            add(vec![3.5e38; *count.start().max(&1)].into(), false);
        }
        ValueType::Numbers(count) => {
            for (length, is_inside) in lengths(count) {
                add(Vec::from_iter(0..length as i64).into(), is_inside);
            }
            add([0.0, 3.5e38].into(), false);
        }
        ValueType::Places { count, length, .. } => {
            lengths(count).for_each(|it| add(vec![[0]; it.0].into(), it.1));
            lengths(length).for_each(|it| add([vec![0; it.0]].into(), it.1));
            add([[3.5e38]].into(), false);
        }
        ValueType::Size(each) => {
            for (side, is_inside) in wholes(*each.start(), *each.end()) {
                add([side, 1].into(), is_inside);
                add([1, 1, side].into(), is_inside);
            }
            [1, 4].into_iter().for_each(|length| add(vec![1; length].into(), false));
        }
        ValueType::Flag => [true, false].into_iter().for_each(|it| add(it.into(), true)),
        ValueType::Number(interval) => {
            numbers(*interval).into_iter().for_each(|it| add(it.0.into(), it.1))
        }
        ValueType::Whole(range) => {
            wholes(*range.start(), *range.end()).into_iter().for_each(|it| add(it.0.into(), it.1));
            add(2.0.into(), true);
            add(2.5.into(), false);
        }
        ValueType::Seed => {
            add(0.into(), true);
            add(u64::MAX.to_string().into(), true);
            add((-1).into(), false);
            add("one".into(), false);
        }
        ValueType::Vector { each, may_be_one, .. } => {
            numbers(*each).into_iter().for_each(|it| add([1.0, 1.0, it.0].into(), it.1));
            add(1.into(), *may_be_one);
            [2, 4].into_iter().for_each(|length| add(vec![1; length].into(), false));
        }
        ValueType::Periods { each, axes, .. } => {
            wholes(*each.start(), *each.end()).into_iter().for_each(|it| add([it.0].into(), it.1));
            add([each.end() * 2].into(), false);
            (0..=axes + 1).for_each(|length| add(vec![0; length].into(), length <= *axes));
        }
        ValueType::Points { each, count, .. } => {
            numbers(*each).into_iter().for_each(|it| add([[0.0, it.0], [1.0, 0.0]].into(), it.1));
            for (count, is_inside) in wholes(*count.start() as i64, *count.end() as i64) {
                add(Vec::from_iter((0..count).map(|it| [it, 0])).into(), is_inside);
            }
        }
        ValueType::Keyword(_) => {
            // The keywords of every other key are tried too.
            let all = BTreeSet::from_iter(holders().iter().flat_map(|it| it.keys).flat_map(names));
            let own = names(key);
            all.into_iter().for_each(|name| add(name.into(), own.contains(&name)));
            add(format!("_{}", own[0].to_uppercase()).into(), true);
        }
        ValueType::Text => add("text".into(), true),
        ValueType::Tables(_) => {
            add([table(vec![("source", 1.into())])].into(), true);
            add(Value::List(Vec::new()), false);
            add([1].into(), false);
        }
        other => panic!("{other:?} is not tested"),
    }
    add(if let ValueType::Flag = key.value_type { 1.into() } else { true.into() }, false);
    probes
}

/// The key's keywords and their aliases.
fn names(key: &Key) -> Vec<&'static str> {
    let ValueType::Keyword(choices) = &key.value_type else { return Vec::new() };
    choices.iter().flat_map(|it| [&[it.name], it.aliases].concat()).collect()
}

fn valid(key: &Key) -> Vec<Value> {
    probes(key).into_iter().filter_map(|(value, is_inside)| is_inside.then_some(value)).collect()
}

#[test]
fn each_key_takes_its_range_and_its_keywords_and_nothing_else() {
    for holder in holders() {
        for key in holder.keys {
            for (value, is_inside) in probes(key) {
                holder.assert_verdict(holder.completed(holder.enabled(key, value)), is_inside);
            }
        }
    }
}

#[test]
fn a_node_takes_its_own_keys_and_no_others() {
    let holders = holders();
    let all =
        Vec::from_iter(holders.iter().flat_map(|it| it.keys).map(|key| (key.name, valid(key))));
    for holder in &holders {
        let mut tried = BTreeSet::from_iter(holder.keys.iter().map(|key| key.name));
        // A file's `noise` with a `w` is a `noise_4d`.
        tried.extend((holder.node_type.name == "noise").then_some("w"));
        for (name, values) in all.iter().filter(|it| tried.insert(it.0)) {
            holder.assert_verdict(holder.completed(vec![(name, values[0].clone())]), false);
        }
    }
}

#[test]
fn a_key_that_is_left_out_is_missed_or_has_its_default() {
    for holder in holders() {
        for key in holder.keys {
            let given = key.default.clone().unwrap_or_else(|| valid(key).remove(0));
            let with = holder.completed(holder.enabled(key, given));
            let without = Vec::from_iter(with.iter().filter(|it| it.0 != key.name).cloned());
            holder.assert_verdict(without.clone(), !key.is_required);
            if key.default.is_some() {
                assert_eq!(holder.load(with).0, holder.load(without).0, "{}", key.name);
            }
        }
    }
}

#[test]
fn a_key_is_taken_exactly_when_its_condition_holds() {
    for holder in holders() {
        let keywords = holder.keys.iter().filter(|it| it.condition.is_none());
        let keywords =
            keywords.flat_map(|key| names(key).into_iter().map(|it| Some((key.name, it))));
        for other in keywords.chain([None]) {
            for key in holder.keys.iter().filter(|key| other.is_none_or(|it| it.0 != key.name)) {
                let holds = key.condition.is_none_or(|condition| match condition {
                    Condition::Is { key, keyword, .. } => other == Some((key, keyword)),
                    Condition::Given { key, .. } => other.is_some_and(|it| it.0 == key),
                    other => panic!("{other:?} is not tested"),
                });
                let value = key.default.clone().unwrap_or_else(|| valid(key).remove(0));
                let mut values = vec![(key.name, value)];
                values.extend(other.map(|(key, keyword)| (key, keyword.into())));
                holder.assert_verdict(holder.completed(values), holds);
            }
        }
    }
}

#[test]
fn two_valid_values_are_refused_together_only_by_a_rule() {
    for holder in holders() {
        let values =
            holder.keys.iter().flat_map(|key| valid(key).into_iter().map(move |it| (key, it)));
        let values = Vec::from_iter(values.map(|(key, value)| holder.enabled(key, value)));
        for (index, first) in values.iter().enumerate() {
            for second in values[..index]
                .iter()
                .filter(|it| it.iter().all(|a| first.iter().all(|b| a.0 != b.0)))
            {
                let (loaded, file) = holder.load(holder.completed([&first[..], second].concat()));
                let has_rule =
                    |name| holder.keys.iter().any(|it| it.name == name && it.rule.is_some());
                assert!(loaded.err().is_none_or(has_rule), "{file}");
            }
        }
    }
}

#[test]
fn every_rule_is_enforced() {
    let too_fine =
        || vec![("octaves", 9.into()), ("frequency", 1e8.into()), ("lacunarity", 2.into())];
    let breaches: [(&str, Values); 20] = [
        ("biomes", vec![("at", [vec![0], vec![0, 0]].into())]),
        ("biomes", vec![("climate", [1, 1].into()), ("at", [[0]].into())]),
        ("biomes", vec![("values", [1, 1].into()), ("at", [[0]].into())]),
        ("data", vec![("high", 1.into()), ("low", 2.into())]),
        ("data", vec![("name", "".into())]),
        ("data", vec![("size", [1 << 13, (1 << 13) + 1].into())]),
        ("spline", vec![("at", [1, 1].into())]),
        ("spline", vec![("outputs", [1, 1, 1].into()), ("at", [0, 1].into())]),
        ("terraces", vec![("levels", [1, 0].into())]),
        ("damped_noise", too_fine()),
        ("ridged_multi", too_fine()),
        ("gullies", too_fine()),
        ("checkerboard", vec![("size", 2e-39.into())]),
        ("curve", vec![("points", [[1, 0], [1, 1]].into())]),
        ("olsen", vec![("wrap", [64].into())]),
        ("rotate", vec![("axis", [0; 3].into())]),
        ("tile", vec![("period", 0.into())]),
        ("tile", vec![("period", [1.0, 1.0, 0.0009].into())]),
        ("warp", vec![("progressive", true.into()), ("fractal", "hybrid".into())]),
        (
            "warp",
            vec![
                ("progressive", true.into()),
                ("fractal", "fbm".into()),
                ("weighted_strength", 1.into()),
            ],
        ),
    ];
    let enforced = breaches.map(|(name, values)| {
        let (node_type, key) = (node_type(name).unwrap(), values[0].0);
        let holder = Holder { node_type, keys: &node_type.keys, list: None };
        assert_eq!(holder.load(holder.completed(values)).0, Err(key.into()));
        (name, key)
    });
    let stated = holders().into_iter().flat_map(|Holder { node_type, keys, .. }| {
        keys.iter().filter(|key| key.rule.is_some()).map(|key| (node_type.name, key.name))
    });
    assert_eq!(BTreeSet::from(enforced), stated.collect());
}
