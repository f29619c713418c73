//! Loading and saving stack files.

#![cfg(feature = "files")]

mod biomes;
mod call_errors;
mod errors;
mod expressions;
mod functions;
mod idle;
mod imports;
mod loading;
mod samples;
mod saving;
mod stored;

use noiseloom_graph::{Arena, Graph, Node};

/// Checks all that a file must keep, which is everything but labels.
#[track_caller]
fn assert_same(actual: &Graph, expected: &Graph) {
    let parts = |graph: &Graph| {
        let outputs = graph.outputs().iter().map(|it| (it.name.clone(), it.range.clone()));
        let defaults = (graph.seed(), graph.lod(), graph.nyquist());
        (graph.fingerprint(), defaults, graph.params().to_vec(), outputs.collect::<Vec<_>>())
    };
    assert_eq!(
        parts(actual),
        parts(expected),
        "\n{:?}\n{:?}",
        actual.to_toml(),
        expected.to_toml()
    );
}

#[track_caller]
fn load(text: &str) -> Graph {
    Graph::from_toml(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Saves and loads `graph`, checks that nothing is lost, and returns the file.
#[track_caller]
fn round_trip(graph: &Graph) -> String {
    let text = graph.to_toml().unwrap();
    assert_same(&load(&text), graph);
    text
}

fn graph_of(node: impl Into<Node>) -> Graph {
    Graph::builder().output("out", node).build().unwrap()
}

/// A file whose output `out` has these keys, from line 4 on.
fn file_of(keys: &str) -> String {
    format!("version = 1\noutput = \"out\"\n[nodes.out]\n{keys}\n")
}

/// Checks the place of the fault in `text`, the text there, and a part of the message.
#[track_caller]
fn assert_refused(text: &str, line: usize, culprit: &str, cause: &str) {
    let error = Graph::from_toml(text).expect_err(text);
    let place = (error.line(), error.span().map(|span| &text[span]));
    assert_eq!(place, (Some(line), Some(culprit)), "{error}");
    assert!(error.message().contains(cause), "{error}");
}
