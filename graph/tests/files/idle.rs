//! The list of settings that do nothing, and their places.

use std::fs;

use noiseloom_graph::{Blend, Compose, Graph, IdleSetting, Layer, Noise, Rotation, Warp, layers};

use crate::{file_of, graph_of, load, round_trip};

const SEVEN: &str = r#"version = 1
output = "o"
[nodes]
a = { type = "noise" }
b = { type = "noise", fractal = "hybrid", weighted_strength = 0.7 }
c = { type = "noise", fractal = "fbm", ping_pong_strength = 5 }
d = { type = "noise", fractal = "none", octaves = 6 }
e = { type = "warp", source = "a", progressive = true }
f = { type = "noise", rotation = "improve_xz_planes", axes = "xz" }
o = { type = "layers", layers = [{ source = "b", blend = "subtract" }, { source = "c + d + e + f", blend_factor = 0.1 }] }
"#;

/// Each as `node.key`, with the layer between them if there is one.
fn listed(graph: &Graph) -> Vec<String> {
    let name = |it: &IdleSetting| {
        let layer = it.layer().map_or(String::new(), |layer| format!(".{layer}"));
        format!("{}{layer}.{}", it.node().unwrap_or_default(), it.key())
    };
    graph.idle_settings().iter().map(name).collect()
}

#[test]
fn each_idle_setting_is_listed_at_its_key() {
    let expected = [
        "b.weighted_strength",
        "c.ping_pong_strength",
        "d.octaves",
        "e.progressive",
        "f.rotation",
        "o.1.blend",
        "o.2.blend_factor",
    ];
    for text in [SEVEN.into(), format!("\u{feff}# é\n{SEVEN}").replace('\n', "\r\n")] {
        let graph = load(&text);
        assert_eq!(listed(&graph), expected);
        for setting in graph.idle_settings() {
            let line = text.lines().nth(setting.line().unwrap() - 1).unwrap();
            let at_key = &line[setting.column().unwrap() - 1..];
            assert!(at_key.starts_with(&format!("{} =", setting.key())), "{setting}");
        }
        assert_eq!(load(&round_trip(&graph)).idle_settings().len(), expected.len());
    }
}

#[test]
fn a_setting_prints_as_one_line_with_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    fs::write(&path, file_of("type = 'translate'\nsource = 'x'\n  offset = [1, 2, 0]")).unwrap();
    let lines = Graph::load(&path).unwrap().idle_settings();
    let expected = format!(
        "{}, line 6, column 3: translate \"out\": the y of `offset` does nothing, as the source \
         does not vary along y",
        path.display()
    );
    assert_eq!(Vec::from_iter(lines.iter().map(ToString::to_string)), [expected]);
}

#[test]
fn what_only_a_file_can_tell_is_listed() {
    let turned = "type = 'noise', rotation = 'improve_xz_planes'";
    for (nodes, expected) in [
        // Equal nodes merge in the graph, and are still judged and placed apart.
        (format!("a = {{ {turned} }}\nb = {{ {turned}, axes = 'xz' }}"), &["b.rotation"][..]),
        (
            "a = { type = 'noise', fractal = 'none', gain = 0.5 }\n\
             b = { type = 'noise', fractal = 'none', gain = 0.5 }"
                .into(),
            &["a.gain", "b.gain"],
        ),
        ("a = { type = 'x', range = [0, 1] }\nb.type = 'y'".into(), &["a.range"]),
        ("a = { type = 'expr', value = '1 + terrace(b, 0)' }\nb.type = 'y'".into(), &["a.step"]),
        // One use in 3D gives a setting an effect.
        (format!("a = {{ {turned} }}\nb = {{ type = 'restrict', source = 'a' }}"), &[]),
        ("a = { type = 'noise', fractal = 'none', octaves = 1 }\nb.type = 'y'".into(), &[]),
    ] {
        let text =
            file_of(&format!("type = 'expr'\nvalue = 'a + b'\nrange = [0, 1]\n[nodes]\n{nodes}"));
        assert_eq!(listed(&load(&text)), expected, "{nodes}");
    }
}

#[test]
fn a_graph_from_code_lists_what_is_not_a_default() {
    let noise = Noise::perlin();
    let cells = Noise::cellular();
    let faded = || layers([Layer::new(noise.lod(true).named("m")).feature_size(9.0)]).named("l");
    for (node, expected) in [
        (noise.fbm(1).named("n"), &[][..]),
        (noise.octaves(6).named("n"), &["n.octaves"]),
        (noise.jitter(0.5).named("n"), &["n.jitter"]),
        (noise.rotation(Rotation::ImproveXyPlanes).on_xz(), &[".rotation"]),
        (noise.warp(Warp::DEFAULT).on_xz(), &[]),
        (noise.warp(Warp::DEFAULT.strength(0.0)), &[".strength"]),
        (noise.clamp(1.0, -1.0), &[".value"]),
        (noise.remap([2.0, 2.0], [0.0, 1.0]), &[".value"]),
        (noise.smooth_min(cells, -1.0), &[".width"]),
        (faded().lookup(cells), &["m.lod", "l.1.feature_size"]),
        (faded().lookup(cells) + faded(), &[]),
        (layers([Layer::new(noise), Layer::new(cells).blend(Blend::Replace)]), &[".1.source"]),
        (layers([Layer::new(noise), Layer::new(cells).blend(Blend::Lerp).blend_factor(0.1)]), &[]),
    ] {
        let graph = graph_of(node);
        assert_eq!(listed(&graph), expected);
        assert!(graph.idle_settings().iter().all(|it| it.line().is_none()));
    }
}

#[test]
fn the_sample_stacks_have_no_idle_setting() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../stacks");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let stacks = Vec::from_iter(paths.filter(|it| it.extension().is_some_and(|it| it == "toml")));
    assert!(stacks.len() > 10);
    for path in stacks {
        assert_eq!(Graph::load(path).unwrap().idle_settings(), []);
    }
}

#[test]
fn a_full_file_of_idle_settings_in_one_chain_is_listed() {
    let link = |index| format!("n{index}={{type='terrace',value='n{}',step=0}}\n", index + 1);
    let chain: String = (0..20_000).map(link).collect();
    let idle = load(&format!("version=1\noutput='n0'\n[nodes]\n{chain}n20000.type='x'"));
    let lines = idle.idle_settings().into_iter().map(|it| it.line().unwrap());
    assert!(lines.eq(4..20_004));
}
