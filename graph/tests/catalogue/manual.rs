//! Makes the tables of docs/nodes.md from the catalogue. `scripts/write-tables` stores them.

use std::collections::BTreeSet;
use std::{env, fs};

use noiseloom_graph::catalogue::{Choice, Key, ValueType, node_type, node_types};
use noiseloom_graph::{Keyword, Warp, WarpPreset};

use crate::{repository, written};

/// Starts the comment that says which table follows it, up to the next empty line.
const MARK: &str = "<!-- catalogue: ";

fn page() -> String {
    fs::read_to_string(repository().join("docs/nodes.md")).unwrap().replace("\r\n", "\n")
}

/// The words of a paragraph's mark, if it has one.
fn mark_of(paragraph: &str) -> Option<&str> {
    paragraph.lines().next()?.strip_prefix(MARK)?.strip_suffix(" -->")
}

fn table(mark: &str) -> String {
    let (header, rows): (&[&str], Vec<String>) = match Vec::from_iter(mark.split(' '))[..] {
        ["types", ref groups @ ..] => (&["", "type", "inputs", "settings", "value"], types(groups)),
        ["settings", name] => (&["key", "takes", "default", "meaning"], settings(name).collect()),
        ["settings", ref names @ ..] => {
            let rows = names
                .iter()
                .flat_map(|name| settings(name).map(move |it| format!("`{name}` | {it}")));
            (&["type", "key", "takes", "default", "meaning"], rows.collect())
        }
        ["presets"] => (&["`preset`", "`strength`", "`frequency`"], presets()),
        ["keywords"] => (&["key", "keyword", "also accepted", "meaning"], keywords()),
        _ => panic!("no table is called {mark:?}"),
    };
    let rows = String::from_iter(rows.iter().map(|row| format!("\n| {row} |")));
    let rule = "---|".repeat(header.len());
    format!("{MARK}{mark} -->\n| {} |\n|{rule}{rows}", header.join(" | ")).replace("  ", " ")
}

fn listed(names: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(names).join(", ")
}

fn is_input(key: &Key) -> bool {
    matches!(key.value_type, ValueType::Input | ValueType::Inputs(_))
}

fn default(key: &Key) -> Option<String> {
    let text = written(key.default.as_ref()?).replace(".0,", ",").replace(".0]", "]");
    Some(format!("`{}`", text.trim_end_matches(".0").trim_matches('"')))
}

fn types(groups: &[&str]) -> Vec<String> {
    let types =
        groups.iter().flat_map(|&group| node_types().iter().filter(move |it| it.group == group));
    let rows = types.map(|it| {
        let (inputs, settings): (Vec<_>, Vec<_>) = it.keys.iter().partition(|key| is_input(key));
        let inputs = listed(inputs.iter().map(|key| match default(key) {
            Some(default) => format!("`{}` ({default})", key.name),
            None => format!("`{}`", key.name),
        }));
        let settings = listed(settings.iter().map(|key| format!("`{}`", key.name)));
        let (name, help) = (it.name, it.help);
        format!("![{name}](images/nodes/{name}.png) | `{name}` | {inputs} | {settings} | {help}")
    });
    rows.collect()
}

/// The settings of a type, each followed by all the keys of its tables.
fn keys_with_rows(name: &str) -> impl Iterator<Item = &'static Key> + use<> {
    node_type(name).unwrap().keys.iter().filter(|key| !is_input(key)).flat_map(|key| {
        let inner = if let ValueType::Tables(keys) = &key.value_type { &keys[..] } else { &[] };
        [key].into_iter().chain(inner)
    })
}

fn settings(name: &str) -> impl Iterator<Item = String> + use<> {
    keys_with_rows(name).map(|key| {
        let default = default(key).unwrap_or(if key.is_required { "required" } else { "" }.into());
        let rule = key.rule.map(|it| format!(" It {it}.")).unwrap_or_default();
        let condition = key.condition.map(|it| format!(" It needs {it}.")).unwrap_or_default();
        format!("`{}` | {} | {default} | {}{rule}{condition}", key.name, key.value_type, key.help)
    })
}

fn presets() -> Vec<String> {
    let row = |&preset: &WarpPreset| {
        let Warp { strength, frequency, .. } = preset.into();
        format!("`{preset}` | {strength} | {frequency}")
    };
    WarpPreset::ALL.iter().map(row).collect()
}

fn choices(key: &Key) -> &[Choice] {
    if let ValueType::Keyword(choices) = &key.value_type { choices } else { &[] }
}

fn keywords() -> Vec<String> {
    let keys = node_types().iter().flat_map(|it| keys_with_rows(it.name));
    let mut seen = BTreeSet::new();
    let all = keys.flat_map(|key| choices(key).iter().map(|choice| (key.name, choice)));
    let rows = all.filter(|(_, it)| seen.insert((it.name, it.help))).map(|(key, it)| {
        let aliases = listed(it.aliases.iter().map(|alias| format!("`{alias}`")));
        format!("`{key}` | `{}` | {aliases} | {}", it.name, it.help)
    });
    rows.collect()
}

#[test]
fn the_tables_of_the_manual_are_those_of_the_catalogue() {
    let page = page();
    let paragraphs = page.trim_end().split("\n\n").map(|it| mark_of(it).map_or(it.into(), table));
    let expected = Vec::from_iter(paragraphs).join("\n\n") + "\n";
    if env::var_os("NOISELOOM_WRITE_TABLES").is_some() {
        fs::write(repository().join("docs/nodes.md"), &expected).unwrap();
    } else {
        assert!(page == expected, "docs/nodes.md is stale: run scripts/write-tables");
    }
}

#[test]
fn the_manual_asks_for_a_row_for_every_type_and_setting() {
    let page = page();
    let marks = Vec::from_iter(page.split("\n\n").filter_map(mark_of));
    let has = |table: &str, word| {
        marks
            .iter()
            .filter_map(|it| it.strip_prefix(table))
            .any(|it| it.split(' ').any(|it| it == word))
    };
    for it in node_types() {
        assert!(has("types", it.group), "no table has the group {}", it.group);
        let has_settings = keys_with_rows(it.name).next().is_some();
        assert_eq!(has("settings", it.name), has_settings, "the settings of {}", it.name);
    }
}

#[test]
fn the_table_of_builders_has_every_type() {
    let page = page();
    let table = page.split("\n\n").find(|it| it.starts_with("| type | builder |")).unwrap();
    let cells = table.lines().skip(2).map(|row| row.split('|').nth(1).unwrap().trim());
    let shown = cells.flat_map(|it| it.split(", ")).map(|it| it.trim_matches('`'));
    assert_eq!(BTreeSet::from_iter(shown), node_types().iter().map(|it| it.name).collect());
}

#[test]
fn each_table_of_formulas_has_the_keywords_of_its_key() {
    let page = page();
    for name in ["basis", "fractal", "returns", "metric"] {
        let table =
            page.split("\n\n").find(|it| it.starts_with(&format!("| | `{name}` |"))).unwrap();
        let cells = table.lines().skip(2).map(|row| row.split(" | ").nth(1).unwrap());
        let shown =
            BTreeSet::from_iter(cells.flat_map(|it| it.split(", ")).map(|it| it.trim_matches('`')));
        let key = keys_with_rows("noise").find(|key| key.name == name).unwrap();
        assert_eq!(shown, choices(key).iter().map(|it| it.name).collect());
    }
}
