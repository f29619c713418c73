//! Checks that the stack files in `tests/released`, whose values are frozen, use every option.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use crate::setting::{Keyed, Setting, Settings};
use crate::{Arena, Basis, Graph, LayerSettings, Noise, Op, UnknownKeyword, Warp};

/// A kind of node, a key, and the encoded value.
type Choice = (&'static str, &'static str, Vec<u8>);

/// The settings that affect values, with those of each layer in place of the list.
fn leaves(settings: Settings<'_>) -> Settings<'_> {
    let expanded = settings.into_iter().flat_map(|keyed| match keyed.setting {
        Setting::Layers(layers) => leaves(layers.iter_mut().flat_map(|it| it.settings()).collect()),
        Setting::Label(_) => Vec::new(),
        _ => vec![keyed],
    });
    expanded.collect()
}

fn choices(mut op: Op) -> Vec<Choice> {
    let kind = op.kind();
    let choice = |Keyed { key, setting, .. }: Keyed<'_>| {
        let mut bytes = Vec::new();
        setting.encode(&mut bytes);
        (kind, key, bytes)
    };
    leaves(op.settings()).into_iter().map(choice).collect()
}

/// The op with one of its [`leaves`] set to `name`, if that is a keyword.
fn with_keyword(op: &Op, index: usize, name: &str) -> Result<Op, UnknownKeyword> {
    let mut op = op.clone();
    if let Setting::Keyword(keyword) | Setting::KeywordAmong(keyword, _) =
        leaves(op.settings()).swap_remove(index).setting
    {
        keyword.set(name)?;
    }
    Ok(op)
}

fn released_ops() -> Vec<Op> {
    let list = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let releases = list(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/released").into());
    let files = releases.filter(|path| path.is_dir()).flat_map(list);
    let stacks = files.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    let ops = |graph: Graph| Vec::from_iter(graph.entries().iter().map(|entry| entry.op.clone()));
    stacks.flat_map(|path| ops(Graph::load(path).unwrap())).collect()
}

#[test]
fn every_node_setting_and_keyword_is_in_a_released_stack_file() {
    let released = released_ops();
    let used: HashSet<Choice> = released.iter().cloned().flat_map(choices).collect();
    // These have keys that their kind's default lacks.
    let with_more_keys = [
        Op::Noise(Noise::cellular()),
        Op::Source(crate::Source::FastNoiseLite(crate::FastNoiseLite::new(Basis::Cellular).into())),
        Warp::DEFAULT.basis(Basis::Cellular).single(),
        Op::Layers(vec![LayerSettings::default()]),
    ];
    for op in Op::kinds().into_iter().chain(with_more_keys) {
        assert!(released.iter().any(|it| it.kind() == op.kind()), "no {} is frozen", op.kind());
        for (index, (kind, key, default)) in choices(op.clone()).into_iter().enumerate() {
            let is_changed = |it: &Choice| (it.0, it.1) == (kind, key) && it.2 != default;
            assert!(used.iter().any(is_changed), "`{key}` of {kind} is frozen only as its default");

            // The refusal of an empty keyword lists them all.
            let unknown = with_keyword(&op, index, "").err();
            for name in unknown.map_or(Vec::new(), |unknown| unknown.expected) {
                let mut other = with_keyword(&op, index, name).unwrap();
                let is_frozen = other.check().is_err() || used.contains(&choices(other)[index]);
                assert!(is_frozen, "`{key} = {name:?}` of {kind} is not frozen");
            }
        }
    }
}
