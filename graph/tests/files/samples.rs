//! The sample stacks against the same graphs built in code.

use std::fs;
use std::path::{Path, PathBuf};

use noiseloom_graph::{
    Arena, Basis, Compose, Graph, GraphBuilder, Layer, Lod, Noise, Olsen, Param, Warp, layers, y,
};

use crate::{assert_same, load, round_trip};

fn stacks() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../stacks")
}

#[track_caller]
fn assert_sample(name: &str, expected: GraphBuilder) {
    let loaded = Graph::load(stacks().join(name)).unwrap();
    assert_same(&loaded, &expected.seed(1337).build().unwrap());
}

#[test]
fn the_workloads_match_their_code() {
    for (name, basis) in [
        ("fbm-open-simplex2.toml", Basis::OpenSimplex2),
        ("fbm-perlin.toml", Basis::Perlin),
        ("fbm-value.toml", Basis::Value),
    ] {
        assert_sample(name, Graph::builder().output("field", Noise::new(basis).fbm(5)));
    }
    assert_sample("olsen.toml", Graph::builder().output("field", Olsen::new()));
    let swirl = Noise::open_simplex2().fbm(5).warp(Warp::DEFAULT);
    assert_sample("warped.toml", Graph::builder().output("swirl", swirl));
    let field = Noise::open_simplex2().frequency(0.003).fbm(6);
    assert_sample("terrain.toml", Graph::builder().lod(Lod::Auto).output("field", field));
}

#[test]
fn climate_matches_its_code() {
    let sea_level = Param::new("sea_level", 0.0, -40.0..=40.0);
    let height = Noise::open_simplex2().frequency(0.002).fbm(6) * 200.0 - sea_level;
    let rain = Noise::perlin().seed(1).frequency(0.001);
    let wetness = (0.5 + rain * 0.5 - &height / 800.0).clamp(0, 1);
    let expected = Graph::builder()
        .output_with_range("height", &height, -256.0..=256.0)
        .output("moisture", height.less(0).select(1, wetness));
    assert_sample("climate.toml", expected);
}

#[test]
fn world_matches_its_code() {
    let continents = Noise::open_simplex2().seed(1).frequency(0.0005).fbm(4).on_xz();
    let ridges = Noise::open_simplex2().seed(2).frequency(0.002).ridged(5).on_xz();
    let gravel = Noise::value().seed(3).frequency(0.1).on_xz();
    let height = layers([
        Layer::new(continents),
        Layer::new(ridges.warp(Warp::SUBTLE).on_xz()).amplitude(0.4).feature_size(200.0),
        Layer::new(gravel).amplitude(0.02).feature_size(8.0),
    ]);
    let caves = Noise::perlin().seed(4).frequency(0.02).ridged(3);
    let density = (height * 96.0 + 64.0 - y()).min((0.8 - caves) * 40.0);
    assert_sample("world.toml", Graph::builder().lod(Lod::Auto).output("density", density));
}

#[test]
fn every_sample_survives_saving_and_a_windows_editor() {
    let labels = |graph: &Graph| Vec::from_iter(graph.entries().iter().map(|it| it.label.clone()));
    let paths: Vec<_> = fs::read_dir(stacks()).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(paths.len() >= 7);
    for path in paths {
        let text = fs::read_to_string(path).unwrap();
        let graph = load(&text);
        // Saving names a long part of an expression, and keeps every name that was there. The calls
        // of a function share its name, so all but one get a number.
        let (before, after) = (labels(&graph), labels(&load(&round_trip(&graph))));
        assert_eq!(after.len(), before.len());
        for (name, after) in before.iter().zip(after).filter(|it| it.0.is_some()) {
            let calls = before.iter().filter(|other| *other == name).count();
            let (name, after) = (name.as_deref().unwrap(), after.unwrap());
            assert!(
                *after == *name || (2..=calls).any(|it| *after == format!("{name}_{it}")),
                "{after}"
            );
        }
        let lines: Vec<&str> = text.lines().collect();
        assert_same(&load(&format!("\u{feff}{}", lines.join("\r\n"))), &graph);
    }
}
