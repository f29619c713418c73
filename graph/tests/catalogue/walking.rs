//! A walk holds all that is needed to build its graph again.

use noiseloom_graph::catalogue::{Value, build, walk};
use noiseloom_graph::{Compose, Graph, GraphBuilder, Layer, Node, Noise, Param, layers, x};

use crate::graph_of;

fn rebuilt(graph: &Graph) -> Graph {
    let (walk, mut nodes) = (walk(graph), Vec::<Node>::new());
    for walked in &walk.nodes {
        let values = walked.values.iter();
        let values = values.map(|(key, value)| (*key, value.map_nodes(&|&it| nodes[it].clone())));
        let node = build(walked.node_type.name, values).unwrap();
        nodes.push(walked.label.as_ref().map_or(node.clone(), |label| node.named(label)));
    }
    let builder = Graph::builder().seed(graph.seed()).lod(graph.lod()).nyquist(graph.nyquist());
    let builder = graph.params().iter().cloned().fold(builder, GraphBuilder::param);
    let builder = walk.outputs.into_iter().fold(builder, |builder, it| match it.range {
        Some(range) => builder.output_with_range(&it.name, &nodes[it.node], range),
        None => builder.output(&it.name, &nodes[it.node]),
    });
    builder.build().unwrap()
}

#[cfg(feature = "files")]
#[test]
fn every_stack_file_is_rebuilt_by_names() {
    use std::collections::BTreeSet;

    use noiseloom_graph::catalogue::node_types;
    use noiseloom_graph::stored::Stored;

    // Unlike a fingerprint, these bytes have labels, ranges and what is left out.
    let stored = |graph: &Graph| {
        let mut bytes = Vec::new();
        graph.write(&mut bytes);
        bytes
    };
    let mut seen = BTreeSet::new();
    for (path, text) in crate::samples::stack_files() {
        let graph = Graph::from_toml(&text).unwrap();
        let copy = rebuilt(&graph);
        assert_eq!(copy.fingerprint(), graph.fingerprint(), "{path:?}");
        assert!(stored(&copy) == stored(&graph), "{path:?}");
        seen.extend(walk(&graph).nodes.iter().map(|node| node.node_type.name));
    }
    assert_eq!(seen, node_types().iter().map(|it| it.name).collect());
}

#[test]
fn a_walk_lists_each_node_once_after_its_inputs() {
    let height = Param::new("height", 1.0, 0.0..=2.0);
    let walk = walk(&graph_of((&height * &height).named("square")));
    let [param, square] = &walk.nodes[..] else { panic!("{walk:?}") };
    assert_eq!((param.node_type.name, square.node_type.name), ("param", "multiply"));
    assert_eq!(
        param.values,
        [
            ("name", "height".into()),
            ("default", 1.0.into()),
            ("low", 0.0.into()),
            ("high", 2.0.into())
        ]
    );
    assert_eq!(square.values, [("a", Value::Node(0)), ("b", Value::Node(0))]);
    assert_eq!((square.label.as_deref(), walk.outputs[0].node), (Some("square"), 1));
}

#[test]
fn what_only_code_can_make_is_rebuilt() {
    let idle_jitter = Noise::perlin().jitter(0.5).octaves(7).seed(u64::MAX);
    let deep = (0..50_000).fold(x(), |node, _| node.sin());
    let graph = graph_of(layers([Layer::new(idle_jitter).named("a"), Layer::new(deep)]));
    assert_eq!(rebuilt(&graph).fingerprint(), graph.fingerprint());
}
