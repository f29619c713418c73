//! Nodes built by names, and each way in which that is refused.

use noiseloom_graph::catalogue::{Fault, Value, build, node_type, node_types};
use noiseloom_graph::{Blend, Compose, Layer, Node, Noise, Param, Returns, layers, x};

use crate::{Values, graph_of, table};

#[test]
fn names_build_what_code_does() {
    let second =
        table(vec![("blend", "max".into()), ("amplitude", 2.into()), ("source", x().into())]);
    let cases: [(&str, Values, Node); 6] = [
        ("noise", vec![], Noise::open_simplex2().into()),
        (
            "NOISE",
            vec![("returns", "F2-F1".into()), ("basis", "Cellular".into()), ("seed", "7".into())],
            Noise::cellular().returns(Returns::Difference).seed(7).into(),
        ),
        (
            "noise",
            vec![("octaves", 5.0.into()), ("fractal", "fbm".into()), ("frequency", 2.into())],
            Noise::open_simplex2().fbm(5).frequency(2.0).into(),
        ),
        ("scale", vec![("source", x().into()), ("factor", 2.into())], x().scale([2.0; 3])),
        (
            "param",
            vec![
                ("name", "p".into()),
                ("default", 1.into()),
                ("low", 0.into()),
                ("high", 2.into()),
            ],
            Param::new("p", 1.0, 0.0..=2.0).into(),
        ),
        (
            "layers",
            vec![("layers", [table(vec![("source", 3.into())]), second].into())],
            layers([Layer::new(3), Layer::new(x()).amplitude(2).blend(Blend::Max)]),
        ),
    ];
    for (name, values, expected) in cases {
        let (built, expected) = (graph_of(build(name, values).unwrap()), graph_of(expected));
        assert_eq!(
            (built.fingerprint(), built.params()),
            (expected.fingerprint(), expected.params())
        );
    }
    assert_eq!(node_type("Smooth-Min").unwrap().name, "smooth_min");
}

#[test]
fn a_mistake_names_its_sort_its_key_and_what_is_expected() {
    use Fault::*;
    let cases: [(&str, &str, Value, Fault, &str); 15] = [
        ("noise", "frequncy", 1.into(), UnknownKey, "\"frequncy\"; it has basis, seed, frequency"),
        ("x", "seed", 1.into(), UnknownKey, "it has none"),
        ("noise", "basis", "perln".into(), UnknownKeyword, "one of `open_simplex2`, `perlin`"),
        ("fastnoise_lite", "fractal", "billow".into(), UnknownKeyword, "`ping_pong`, not the text"),
        ("noise", "basis", 1.into(), WrongType, "`cellular`, not 1"),
        ("noise", "frequency", x().into(), WrongType, "must be a number above 0, not a node"),
        ("noise", "frequency", 0.into(), OutOfRange, "noise: `frequency` must be above 0"),
        ("noise", "seed", (-1).into(), OutOfRange, "from 0 to 2^64 - 1, not -1"),
        ("noise", "jitter", 1.into(), UnmetCondition, "needs basis = \"cellular\""),
        ("noise", "octaves", 4.into(), UnmetCondition, "needs a `fractal`"),
        ("olsen", "iterations", 2.5.into(), WrongType, "a whole number from 0 to 16, not 2.5"),
        ("olsen", "iterations", 40.into(), OutOfRange, "from 0 to 16, not 40"),
        ("abs", "value", "x".into(), WrongType, "a node or a number, not the text \"x\""),
        ("abs", "value", f64::NAN.into(), OutOfRange, "not NaN"),
        ("distance", "point", [1, 2].into(), WrongType, "not a list of 2"),
    ];
    for (name, key, value, fault, words) in cases {
        let error = build(name, [(key, value)]).unwrap_err();
        assert_eq!((error.fault, error.key.as_deref()), (fault, Some(key)), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
    let refusal = |name, values: Values| {
        let error = build(name, values).unwrap_err();
        (error.fault, error.layer, error.to_string())
    };
    let (fault, _, message) = refusal("noize", vec![]);
    assert!(fault == UnknownType && message.contains("\"noize\"") && message.contains(" noise,"));
    assert_eq!(refusal("abs", vec![]), (MissingKey, None, "abs: `value` is missing".into()));
    assert_eq!(refusal("white", vec![("seed", 1.into()); 2]).0, RepeatedKey);
    let tables = [table(vec![("source", 1.into())]), table(vec![])];
    assert_eq!(
        refusal("layers", vec![("layers", tables.into())]),
        (MissingKey, Some(2), "layers: layer 2: `source` is missing".into())
    );
    let param = |name: &str, default: i32| {
        vec![
            ("name", name.into()),
            ("default", default.into()),
            ("low", 0.into()),
            ("high", 1.into()),
        ]
    };
    assert_eq!(refusal("param", param("x", 0)).2, "param: `name` must not be empty, x, y or z");
    assert_eq!(refusal("param", param("p", 2)).2, "param: `default` must be from `low` to `high`");
}

#[test]
fn any_value_of_any_key_is_refused_or_makes_a_valid_node() {
    let mut odd: Vec<Value> = vec![true.into(), "".into(), "é".into(), x().into(), table(vec![])];
    odd.extend([i128::MIN, -1, 0, 1, 33, 1 << 32, i128::MAX].map(Value::Whole));
    odd.extend([f64::NAN, f64::INFINITY, f64::MIN, -0.0, 5e-324, 1e30].map(Value::Number));
    for _ in 0..2 {
        let lists = odd.iter().flat_map(|it| (0..5).map(|length| vec![it.clone(); length].into()));
        odd.extend(Vec::from_iter(lists));
    }
    for node_type in node_types() {
        for (key, value) in
            node_type.keys.iter().flat_map(|key| odd.iter().map(move |it| (key, it)))
        {
            let required = node_type.keys.iter().filter(|it| it.is_required && it.name != key.name);
            let others =
                required.map(|it| (it.name, if it.name == "name" { "p".into() } else { 1.into() }));
            match build(node_type.name, others.chain([(key.name, value.clone())])) {
                Ok(node) => assert_eq!(graph_of(node).output_names().len(), 1),
                Err(error) => assert!(error.key.is_some(), "{error}"),
            }
        }
    }
}
