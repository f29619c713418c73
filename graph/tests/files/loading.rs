//! What the keys of a file mean.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use noiseloom_graph::{
    Arena, Basis, Blend, Compose, Graph, Layer, Lod, Node, Noise, Op, Param, Rotation, Warp,
    layers, x, y,
};

use crate::{assert_refused, assert_same, file_of, graph_of, load, round_trip};

#[track_caller]
fn assert_node(keys: &str, expected: impl Into<Node>) {
    assert_same(&load(&file_of(keys)), &graph_of(expected));
}

#[test]
fn every_kind_loads_with_its_defaults_and_saves() {
    for op in Op::kinds().into_iter().filter(|op| !matches!(op, Op::Param(_) | Op::Layers(_))) {
        let inputs: String = op.inputs().iter().map(|it| format!("\n{} = 'y'", it.key)).collect();
        let required = match op.kind() {
            "switch" => "cases = ['x']",
            "spline" => "at = [-1, 1]\noutputs = ['x', 'z']",
            "terraces" => "levels = [-1, 1]",
            "biomes" => "at = [[0]]\nclimate = ['x']",
            "data" => "name = 'data'\nsize = [2, 2]",
            _ => "",
        };
        let graph = load(&file_of(&format!("type = '{}'{inputs}\n{required}", op.kind())));
        assert_eq!(graph[graph.outputs()[0].node].op, op);
        round_trip(&graph);
    }
}

#[test]
fn top_level_keys_set_the_defaults() {
    let cases = [
        ("seed = '18446744073709551615'", Graph::builder().seed(u64::MAX)),
        ("seed = 9223372036854775807", Graph::builder().seed(i64::MAX as u64)),
        ("seed = 0xff", Graph::builder().seed(255)),
        ("lod = 'OFF'", Graph::builder()),
        ("lod = 'Auto'", Graph::builder().lod(Lod::Auto)),
        ("lod = 4\nnyquist = 3", Graph::builder().lod(Lod::Spacing(4.0)).nyquist(3.0)),
        (
            "params.unused = { default = 1, range = [0, 2.5] }",
            Graph::builder().param(Param::new("unused", 1.0, 0.0..=2.5)),
        ),
    ];
    for (keys, builder) in cases {
        let expected = builder.output("out", x()).build().unwrap();
        assert_same(&load(&format!("{keys}\n{}", file_of("type = 'x'"))), &expected);
        round_trip(&expected);
    }
}

#[test]
fn spelling_and_the_form_of_numbers_do_not_matter() {
    assert_node(
        "type = 'NOISE'\nbasis = 'OpenSimplex2'\nrotation = 'improve-XZ-planes'\n\
         fractal = 'PingPong'\noctaves = 4.0\nfrequency = 1\nseed = 1_000.0\ngain = +1",
        Noise::open_simplex2()
            .rotation(Rotation::ImproveXzPlanes)
            .ping_pong(4)
            .frequency(1.0)
            .seed(1000)
            .gain(1.0),
    );
    assert_node("type = 'Less-Or-Equal'\na = 'x'\nb = 2", x().less_or_equal(2));
    assert_node("type = 'less or equal'\na = 'x'\nb = 2\naxes = 'X Y Z'", x().less_or_equal(2));
    assert_eq!(load(&format!("lod = 'Auto '\n{}", file_of("type = 'x'"))).lod(), Lod::Auto);
}

#[test]
fn keys_override_a_warp_preset_wherever_it_stands() {
    assert_node(
        "type = 'warp'\nsource = 'x'\nstrength = 7\nbasis = 'value'\npreset = 'extreme'",
        x().warp(Warp::EXTREME.strength(7.0).basis(Basis::Value)),
    );
    assert_node(
        "type = 'warp'\nsource = 'x'\npreset = 'subtle'\nfractal = 'fbm'\noffsets = [1, 2, 3]",
        x().warp_fractal(
            Warp::SUBTLE.offsets([1.0, 2.0, 3.0]),
            Noise::open_simplex2().frequency(0.008).fbm(3),
        ),
    );
}

#[test]
fn inputs_are_numbers_names_or_expressions() {
    assert_node("type = 'displace'\nsource = 'x'\ny = 'y * 2'\nz = 3", x().displace(0, y() * 2, 3));
    assert_node(
        "type = 'layers'\nlayers = [{ source = 1 }, { source = 'x', blend = 'lerp', offset = 'y' }]",
        layers([Layer::new(1), Layer::new(x()).blend(Blend::Lerp).offset(y())]),
    );
}

#[test]
fn a_curve_with_a_node_among_its_outputs_is_a_spline() {
    assert_node(
        "type = 'curve'\nvalue = 'x'\npoints = [[-1, 66], [0.3, 'y * 2']]\naxes = 'xz'",
        x().spline([(-1.0, Node::from(66)), (0.3, y() * 2)]).on_xz(),
    );
    for (points, culprit, cause) in [
        ("[[1, 'y'], [0, 2]]", "[[1, 'y'], [0, 2]]", "`points` must"),
        ("[[1, 'y']]", "[[1, 'y']]", "`points` must have from 2 to 256 points"),
        ("[['y', 1], [2, 'y']]", "'y'", "must be a number"),
        ("[[0, 'y'], [2, 'oops']]", "oops", "unknown name"),
    ] {
        let text = file_of(&format!("type = 'curve'\nvalue = 'x'\npoints = {points}"));
        assert_refused(&text, 6, culprit, cause);
    }
}

#[test]
fn noise_with_w_has_four_dimensions() {
    assert_node("type = 'noise'\nbasis = 'perlin'\nw = 'y * 2'", Noise::perlin().with_w(y() * 2));
    assert_node("type = 'noise'\nw = 3\nperiod = 8", Noise::open_simplex2().looping(3, 8.0));
    assert_refused(&file_of("type = 'noise'\nperiod = 8"), 5, "period", "`period` needs `w`");
}

#[test]
fn one_factor_scales_every_axis() {
    assert_node("type = 'scale'\nsource = 'x'\nfactor = 2", x().scale([2.0; 3]));
}

#[test]
fn axes_restrict_any_node_and_both_carry_its_name() {
    assert_node("type = 'expr'\nvalue = 'x + y'\naxes = 'XZ'", (x() + y()).on_xz());
    assert_node("type = 'noise'\naxes = 'xyz'", Noise::open_simplex2());
    let graph = load(&file_of("type = 'noise'\naxes = 'yz'"));
    let labels: Vec<_> = graph.entries().iter().map(|entry| entry.label.as_deref()).collect();
    assert_eq!(labels, [Some("out"); 2]);
}

#[test]
fn unused_nodes_are_dropped() {
    assert_node("type = 'x'\n[nodes.spare]\ntype = 'noise'\nrange = [0, 1]", x());
}

#[test]
fn a_chain_of_20_000_nodes_loads_with_each_before_its_source() {
    let mut text = file_of("type = 'expr'\nvalue = 'n0'");
    let mut expected = x();
    for index in 0..20_000 {
        writeln!(text, "[nodes.n{index}]\ntype = 'reseed'\nsource = 'n{}'", index + 1).unwrap();
        expected = expected.reseed(0);
    }
    text += "[nodes.n20000]\ntype = 'x'";
    assert_eq!(load(&text).fingerprint(), graph_of(expected).fingerprint());
}

#[test]
fn names_and_paths_may_be_in_any_script() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("höhe 世界.toml");
    let keys = "type = 'expr'\nvalue = 'ऊँचाई*2'\n[nodes.'ऊँचाई']\ntype = 'y'";
    fs::write(&path, format!("\u{feff}{}", file_of(keys))).unwrap();
    assert_same(&Graph::load(path).unwrap(), &graph_of(y() * 2));
}

#[test]
fn the_examples_in_the_manual_load() {
    let manual = concat!(
        include_str!("../../../docs/stack-files.md"),
        include_str!("../../../docs/olsen.md")
    );
    let blocks = manual.split("```toml").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let (libraries, stacks): (Vec<_>, Vec<_>) = blocks.partition(|it| it.starts_with("\n# lib/"));
    let library = |path: &Path| {
        let title = format!("\n# {}\n", path.to_str().unwrap().replace('\\', "/"));
        Ok(libraries.iter().find(|text| text.starts_with(&title)).unwrap().to_string())
    };
    let graphs = stacks.iter().map(|text| Graph::from_toml_with(text, library).unwrap());
    let graphs = Vec::from_iter(graphs);
    assert!(graphs.iter().all(|graph| graph.idle_settings().is_empty()));
    assert_eq!(graphs.len(), 6);
}
