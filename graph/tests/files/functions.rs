//! What calls of a file's own functions mean.

use noiseloom_graph::{
    Arena, Compose, Graph, Layer, Node, Noise, Param, Warp, constant, layers, x, y,
};

use crate::{assert_same, file_of, graph_of, load, round_trip};

const RELIEF: &str = "
[functions.relief]
arguments = ['seed', 'frequency', { height = 1, fractal = 'fbm' }]
value = 'n * height'
nodes.n = { type = 'noise', seed = 'seed', frequency = 'frequency', fractal = 'fractal', octaves = 4 }
";

fn noise(seed: u64, frequency: f64) -> Noise {
    Noise::open_simplex2().seed(seed).frequency(frequency)
}

#[track_caller]
fn assert_node(keys: &str, functions: &str, expected: impl Into<Node>) {
    let (text, expected) = (file_of(keys) + functions, graph_of(expected));
    for text in [format!("\u{feff}{text}").replace('\n', "\r\n"), text] {
        assert_same(&load(&text), &expected);
        assert!(!round_trip(&load(&text)).contains("functions"));
    }
}

#[track_caller]
fn assert_means(expression: &str, functions: &str, expected: impl Into<Node>) {
    assert_node(&format!("type = 'expr'\nvalue = '{expression}'"), functions, expected);
}

#[test]
fn a_call_in_an_expression_takes_its_arguments_in_order() {
    let hills = noise(13, 0.008).fbm(4);
    assert_means("relief(13, 0.008) * 4", RELIEF, hills * 1 * 4);
    assert_means("relief(13, 1 / 125, min(x, y) + 2)", RELIEF, hills * (x().min(y()) + 2));
    assert_means("-relief(13, 0.008, 2, ridged)", RELIEF, -(hills.ridged(4) * 2));
    assert_means("relief(1, 2, relief(13, 0.008))", RELIEF, noise(1, 2.0).fbm(4) * (hills * 1));
    assert_means("relief(18446744073709551615, 1)", RELIEF, noise(u64::MAX, 1.0).fbm(4) * 1);
}

#[test]
fn a_call_as_a_node_takes_its_arguments_as_keys() {
    assert_node(
        "type = 'relief'\nfractal = 'Ping-Pong'\nfrequency = '1/4'\nseed = 3\nheight = 'y'\naxes = 'xz'",
        RELIEF,
        (noise(3, 0.25).ping_pong(4) * y()).on_xz(),
    );
}

#[test]
fn every_sort_of_setting_takes_an_argument() {
    let function = |node: &str| format!("[functions.f]\narguments = ['a']\nvalue = {{ {node} }}");
    let simplex = Noise::open_simplex2();
    for (argument, node, expected) in [
        ("3", "type = 'noise', frequency = 'a / 4', seed = 'a * 2 + 1'", noise(7, 0.75).into()),
        ("3", "type = 'noise', fractal = 'fbm', octaves = 'min(a, 9) + 2'", simplex.fbm(5).into()),
        ("'perlin'", "type = 'noise', basis = 'a'", Noise::perlin().into()),
        ("true", "type = 'noise', lod = 'a'", simplex.lod(true).into()),
        ("'xz'", "type = 'noise', axes = 'a'", simplex.on_xz()),
        ("'subtle'", "type = 'warp', source = 'x', preset = 'a'", x().warp(Warp::SUBTLE)),
        ("2", "type = 'scale', source = 'x', factor = 'a'", x().scale([2.0; 3])),
        ("2", "type = 'scale', source = 'x', factor = [1, 'a', '-a']", x().scale([1.0, 2.0, -2.0])),
        (
            "[1, '1 + 1', 3]",
            "type = 'scale', source = 'x', factor = 'a'",
            x().scale([1.0, 2.0, 3.0]),
        ),
        (
            "2",
            "type = 'curve', value = 'x', points = [[0, 'a'], ['a', 'a * a']]",
            x().curve([[0.0, 2.0], [2.0, 4.0]]),
        ),
        (
            "'y'",
            "type = 'curve', value = 'x', points = [[0, 'a'], [1, 'a * a']]",
            x().spline([(0.0, y()), (1.0, y() * y())]),
        ),
        (
            "[[0, 1], [2, 3]]",
            "type = 'curve', value = 'x', points = 'a'",
            x().curve([[0.0, 1.0], [2.0, 3.0]]),
        ),
        ("['x', 'y']", "type = 'switch', id = 1, cases = 'a'", constant(1.0).switch([x(), y()])),
        (
            "4",
            "type = 'layers', layers = [{ source = 'x', amplitude = 'a', feature_size = 'a' }]",
            layers([Layer::new(x()).amplitude(4).feature_size(4.0)]),
        ),
    ] {
        assert_node(&format!("type = 'f'\na = {argument}"), &function(node), expected);
    }
    assert_means("f(true)", &function("type = 'noise', lod = 'a'"), simplex.lod(true));
}

#[test]
fn arithmetic_in_a_setting_follows_the_rules_of_nodes() {
    let function = |value: &str| {
        format!(
            "[functions.f]\narguments = ['a']\nvalue = {{ type = 'constant', value = '{value}' }}"
        )
    };
    for (expression, expected) in [
        ("a / 0 + a % 0 + sqrt(-a)", 0.0),
        ("-a % 4", 3.0),
        ("floor(a / 2) * abs(-a) - max(a, 6)", 4.0),
        ("select(a > 4, 7, 8) + (a <= 4) + (a == 5) * 2 + (a != 5)", 9.0),
    ] {
        assert_means("f(5)", &function(expression), constant(expected));
    }
}

#[test]
fn a_function_calls_others_and_passes_its_arguments_on() {
    let pair = "[functions.pair]\narguments = { seed = 1, shape = 'billow' }\n\
                value = 'relief(seed, 1) + relief(seed + 1, seed / 8, 3, shape)'";
    let expected = |seed, second: Noise| noise(seed, 1.0).fbm(4) * 1 + second * 3;
    assert_means("pair()", &format!("{pair}{RELIEF}"), expected(1, noise(2, 0.125).billow(4)));
    assert_means("pair(4, fbm)", &format!("{pair}{RELIEF}"), expected(4, noise(5, 0.5).fbm(4)));
}

#[test]
fn a_functions_names_hide_those_of_the_file_and_never_of_the_caller() {
    let file = "[params]\np = { default = 1, range = [0, 2] }\n\
                [nodes]\na.type = 'x'\nn.type = 'y'\ntop = { type = 'constant', value = 9 }\n\
                [functions.f]\narguments = ['a', { b = 'a' }]\nvalue = 'a + b + n + top + p'\n\
                nodes.n = { type = 'constant', value = 5 }";
    assert_means("f(n)", file, y() + x() + 5 + 9 + Param::new("p", 1.0, 0.0..=2.0));
}

#[test]
fn a_users_function_wins_over_a_built_in_one() {
    let functions = "[functions]\nabs = { arguments = ['a'], value = 'a * 2' }\nsphere.value = 'y'";
    assert_means("abs(x)", functions, x() * 2);
    assert_node("type = 'sphere'", functions, y());
    assert_node("type = 'Abs'\nvalue = 'x'", functions, x().abs());
}

#[test]
fn a_node_of_a_function_is_named_after_both() {
    let graph = load(&(file_of("type = 'expr'\nvalue = 'relief(1, 1)'") + RELIEF));
    let labels = Vec::from_iter(graph.entries().iter().filter_map(|entry| entry.label.as_deref()));
    assert_eq!(labels, ["relief.n", "out"]);
}

#[test]
fn a_function_that_nothing_calls_may_use_its_arguments_anywhere() {
    let unused = "[functions.f]\narguments = ['a', 'b', 'c']\nvalue = 'relief(a, a * 2) + n'\n\
                  [functions.f.nodes]\nn = { type = 'noise', basis = 'b', jitter = 'a', axes = 'c' }\n\
                  c1 = { type = 'curve', value = 'a', points = [['a', 'b'], ['a + 1', 0]] }\n\
                  c2 = { type = 'curve', value = 'a', points = 'c' }\n\
                  s = { type = 'spline', value = 'a', at = 'b', outputs = 'c' }\n\
                  w = { type = 'warp', source = 'a', preset = 'b' }\n\
                  t = { type = 'biomes', climate = 'c', biomes.one = { at = 'b', v = 'a' } }";
    assert_node("type = 'x'", &format!("{unused}{RELIEF}"), x());
}

/// Each idle setting as its node, key, line and column.
fn idle(graph: &Graph) -> Vec<String> {
    let settings = graph.idle_settings().into_iter();
    let places = settings.map(|it| (it.line().unwrap(), it.column().unwrap(), it));
    places
        .map(|(line, column, it)| format!("{} {} {line}:{column}", it.node().unwrap(), it.key()))
        .collect()
}

#[test]
fn a_setting_of_a_function_is_idle_only_if_it_is_in_every_call() {
    let functions = "[functions.f]\narguments = ['count']\nvalue = 'n'\n\
                     nodes.n = { type = 'noise', fractal = 'fbm', octaves = 'count', gain = 0.4 }\n\
                     [functions.g]\narguments = ['a', 'b']\nvalue = 'terrace(x, a) + terrace(y, b)'\n\
                     [functions.h]\narguments = ['preset', 'strength', 'frequency']\nvalue = 'strength'";
    for (expression, expected) in [
        ("f(1) + f(2)", &[][..]),
        ("f(2) + f(1)", &[]),
        ("f(1) + f(1)", &["f.n gain 9:65"]),
        ("g(0, 1) + g(1, 0)", &[]),
        ("g(0, 1) + g(0, 2)", &["g step 12:1"]),
        ("g(terrace(x, 0), 1)", &["out step 5:1"]),
    ] {
        let text = file_of(&format!("type = 'expr'\nvalue = '{expression}'")) + functions;
        assert_eq!(idle(&load(&text)), expected, "{expression}");
    }
    let like_a_warp = file_of("type = 'h'\npreset = 1\nstrength = 2\nfrequency = 3") + functions;
    assert_eq!(idle(&load(&like_a_warp)), [""; 0]);
}
