//! Graphs of any size, each of which strains another part of the compiler or the CPU back end.

use noiseloom::GraphBuilder;
use noiseloom::prelude::*;

pub struct Shape {
    pub name: &'static str,
    pub build: fn(u32) -> GraphBuilder,
    /// A size that compiles, and is within a tenth of one that does not.
    pub largest: u32,
    /// How the refusal names the limit that it then passes.
    pub limit: &'static str,
}

const NODES: &str = "524288 uses of nodes";
const INSTRUCTIONS: &str = "131072 instructions";
const DOMAINS: &str = "131072 transformed domains";
const OCTAVES: &str = "16384 octaves";
const LAYERS: &str = "16384 layers";
const CURVE_POINTS: &str = "65536 curve points";
const SOURCES: &str = "1024 sources";

macro_rules! shapes {
    ($($build:ident: $largest:literal, $limit:ident;)+) => {
        /// Those whose programs grow in proportion to the size.
        pub const SHAPES: &[Shape] = &[$(
            Shape { name: stringify!($build), build: $build, largest: $largest, limit: $limit }
        ),+];
    };
}

shapes! {
    chain: 131_000, INSTRUCTIONS;
    chain_in_every_stage: 131_000, INSTRUCTIONS;
    live_values: 43_000, INSTRUCTIONS;
    translations: 131_000, DOMAINS;
    outputs: 65_000, INSTRUCTIONS;
    params: 43_000, INSTRUCTIONS;
    curves: 256, CURVE_POINTS;
    many_layers: 16_384, LAYERS;
    buffers: 32_000, INSTRUCTIONS;
    heightmaps: 16_384, OCTAVES;
    grid_fields: 16_384, OCTAVES;
    sloped_fractals: 128, OCTAVES;
    nearly_equal_fields: 16_384, OCTAVES;
    warps: 5_400, OCTAVES;
    lookups: 16_000, OCTAVES;
    tiles: 16_384, OCTAVES;
    olsen_sources: 1_024, SOURCES;
}

/// The second output is for terrain's materials, and costs as much as the first.
pub fn graph(node: Node) -> GraphBuilder {
    Graph::builder().output("first", &node).output("second", -node)
}

fn sum<T: Into<Node>>(count: u32, term: impl Fn(f64) -> T) -> Node {
    (0..count).fold(constant(0.0), |sum, index| sum + term(index.into()))
}

fn perlin(seed: f64) -> Noise {
    Noise::perlin().seed(seed as u64)
}

fn chain(size: u32) -> GraphBuilder {
    graph((0..size).fold(perlin(0.0).into(), |node: Node, _| node + 1e-6))
}

/// Cheap values are computed again in each stage, and one along x can be in four.
pub fn chain_in_every_stage(size: u32) -> GraphBuilder {
    let chain = (0..size).fold(x(), |node, _| node + 1e-6);
    let along = |axes| perlin(0.0).scale(axes) + &chain;
    let [x, xy, xz, xyz] = [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [1.0; 3]].map(along);
    graph(xyz + x + xy + xz)
}

/// Every term is computed before the first is used.
pub fn live_values(size: u32) -> GraphBuilder {
    let noise = Node::from(perlin(0.0));
    graph((0..size).fold(x(), |rest, index| (&noise + f64::from(index)) - rest))
}

fn translations(size: u32) -> GraphBuilder {
    graph((0..size).fold(perlin(0.0).into(), |node: Node, _| node.translate([1.0, 0.0, 0.0])))
}

fn outputs(size: u32) -> GraphBuilder {
    let noise = Node::from(perlin(0.0));
    let output = |graph: GraphBuilder, index| {
        graph.output(&format!("output {index}"), &noise + f64::from(index))
    };
    (0..size).fold(Graph::builder(), output)
}

fn params(size: u32) -> GraphBuilder {
    graph(sum(size, |index| x() * Param::new(&format!("param {index}"), 0.5, -1.0..=1.0)))
}

fn curves(size: u32) -> GraphBuilder {
    let points = || (0..256).map(|point| [f64::from(point) / 128.0 - 1.0, f64::from(point % 2)]);
    graph((0..size).fold(perlin(0.0).into(), |node: Node, _| node.curve(points())))
}

fn many_layers(size: u32) -> GraphBuilder {
    let layer = |index| Layer::new(perlin(0.0)).feature_size(f64::from(index + 1));
    graph(layers((0..size).map(layer)))
}

/// Each term is a value along two axes that the last stage reads.
pub fn buffers(size: u32) -> GraphBuilder {
    let wall = perlin(0.0).on(Plane::Xy);
    graph(sum(size, |index| (&wall + index) * z()))
}

pub fn heightmaps(size: u32) -> GraphBuilder {
    graph(sum(size, |index| perlin(index).on_xz() * y()))
}

pub fn grid_fields(size: u32) -> GraphBuilder {
    graph(sum(size, perlin))
}

fn sloped_fractals(size: u32) -> GraphBuilder {
    graph(sum(size, |index| perlin(index).fbm(128).lacunarity(1.01).slope()))
}

fn nearly_equal_fields(size: u32) -> GraphBuilder {
    graph(sum(size, |index| Noise::value().frequency(0.01 + index * 1e-15)))
}

fn warps(size: u32) -> GraphBuilder {
    let warp = |node: Node, seed: u32| node.warp(Warp::SUBTLE.seed(seed.into()));
    graph((0..size).fold(perlin(0.0).into(), warp))
}

fn lookups(size: u32) -> GraphBuilder {
    graph(sum(size / 2, |index| perlin(0.0).lookup(Noise::cellular().seed(index as u64))))
}

fn tiles(size: u32) -> GraphBuilder {
    graph(sum(size, |index| perlin(0.0).tile([200.0 + index; 3])))
}

fn olsen_sources(size: u32) -> GraphBuilder {
    graph(sum(size, |index| Olsen::new().seed(index as u64)))
}

/// Nests `level` around `leaf`, which multiplies the program's size each time.
fn nested(depth: u64, leaf: impl Into<Node>, level: impl Fn(Node, u64) -> Node) -> Node {
    (0..depth).fold(leaf.into(), level)
}

/// Graphs that are far past a limit, with that limit.
pub fn explosions() -> Vec<(&'static str, Node, &'static str)> {
    let octaves = |count| Octaves::new(Fractal::Fbm, count).lacunarity(1.01);
    let fractal = |count| move |node: Node, _| node.fractal_sum(octaves(count));
    let warped = |node: Node, level| &node + node.warp(Warp::DEFAULT.seed(level));
    let reseeded = |node: Node, level| &node + node.reseed(level);
    let faded = |node| layers([Layer::new(node).feature_size(1.0)]);
    let fine = sum(64, |index| perlin(index).fbm(128).lacunarity(1.01));
    let products = nested(40_000, x() + y() + z(), |node, _| (&node / (&node + 1.0)).sin());
    let wide = layers((0..16_000).map(|_| Layer::new(x())));
    vec![
        ("fractals of noise", nested(12, perlin(0.0), fractal(8)), OCTAVES),
        ("fractals of Olsen noise", nested(12, Olsen::new(), fractal(8)), SOURCES),
        ("fractals of a coordinate", nested(40, x(), fractal(8)), NODES),
        ("a deep nest of wide fractals", nested(100_000, x(), fractal(128)), DOMAINS),
        ("fractals of layers", nested(3, wide, fractal(128)), LAYERS),
        ("a million layers", layers(vec![Layer::new(x()); 1_000_000]), NODES),
        ("warps", nested(40, x(), warped), OCTAVES),
        ("reseeding", nested(40, 1.0, reseeded), DOMAINS),
        ("displacements", nested(40, x(), |node, _| node.displace(&node, 0.0, 0.0)), NODES),
        (
            "tiles",
            nested(40, perlin(0.0), |node, level| {
                &node + node.reseed(level).tile([256.0, 0.0, 0.0])
            }),
            OCTAVES,
        ),
        ("lookups", nested(40, x(), |node, _| &node + node.lookup(Noise::cellular())), OCTAVES),
        (
            "gradients",
            nested(40, x(), |node, _| node.floor().slope().fractal_sum(octaves(3))),
            NODES,
        ),
        ("the gradient of a long chain", products.slope(), NODES),
        ("faded layers", nested(100, fine, |node, _| faded(node.displace(x(), 0.0, 0.0))), NODES),
    ]
}
