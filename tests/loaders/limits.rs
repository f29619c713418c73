//! The cost of an input is in step with its size, and up to the limits it fits in 1 GiB.

use noiseloom::prelude::*;
use noiseloom_graph::limits::{
    MAX_ARTIFACT_BYTES, MAX_FILE_BYTES, MAX_NODES, MAX_STORED_STACK_BYTES,
};
use noiseloom_graph::stored::Stored;

use crate::allocator::measure;
use crate::checks::{NO_SHADERS, sealed, stored_stack};

/// What is left of 1 GiB beside the program, its input and the allocator's own use.
const BUDGET: usize = 768 << 20;

/// Checks that `work` costs no more per byte on ten times the input, and that at this rate an input
/// of `limit` bytes is within the budget.
#[track_caller]
fn assert_in_step<T: AsRef<[u8]>>(
    name: &str,
    limit: usize,
    input: impl Fn(usize) -> T,
    work: impl Fn(&T),
) {
    let [small, large] = [1000, 10_000].map(|count| {
        let input = input(count);
        let cost = measure(|| work(&input));
        [cost.total, cost.peak].map(|bytes| bytes as f64 / input.as_ref().len() as f64)
    });
    // A list that doubles as it grows may have just done so.
    assert!(large[0] < 2.0 * small[0], "{name}: {small:?}, then {large:?} bytes per byte");
    assert!(large[1] * (limit as f64) < BUDGET as f64, "{name}: {large:?} bytes per byte");
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn file(nodes: String) -> String {
    format!("version=1\noutput='n0'\n[nodes]\n{nodes}")
}

fn expr(name: &str, value: &str) -> String {
    format!("{name}={{type='expr',value='{value}'}}\n")
}

/// A name, and the file of a size.
type Shape = (&'static str, fn(usize) -> String);

#[test]
fn loading_and_saving_a_file_cost_in_step_with_its_size() {
    let shapes: [Shape; 10] = [
        ("calls", |n| {
            let function = "[functions.f]\narguments=['a']\nvalue={type='noise',seed='a+1'}";
            file(expr("n0", &(each(n, |i| format!("f({i})+")) + "x"))) + function
        }),
        ("functions", |n| {
            let functions = each(n, |i| format!("f{i}={{arguments=['a'],value='a'}}\n"));
            file(expr("n0", "x")) + "[functions]\n" + &functions
        }),
        ("a chain", |n| {
            let link = |i| format!("n{i}={{type='reseed',source='n{}'}}\n", i + 1);
            file(each(n, link) + &expr(&format!("n{n}"), "x"))
        }),
        ("aliases", |n| {
            let link = |i| expr(&format!("n{i}"), &format!("n{}", i + 1));
            file(each(n, link) + &expr(&format!("n{n}"), "x"))
        }),
        ("a sum", |n| file(expr("n0", &(each(n, |i| format!("{i}*x+")) + "x")))),
        ("layers", |n| {
            file(format!(
                "n0={{type='layers',layers=[{}]}}",
                each(n, |i| format!("{{source={i}}},"))
            ))
        }),
        ("outputs", |n| {
            let nodes = each(n, |i| expr(&format!("n{i}"), &format!("x+{i}")));
            file(nodes).replace("'n0'", &format!("[{}]", each(n, |i| format!("'n{i}',"))))
        }),
        ("parameters", |n| {
            let params = each(n, |i| format!("p{i}={{default=0,range=[0,1]}}\n"));
            file(expr("n0", &(each(n, |i| format!("p{i}+")) + "x"))) + "[params]\n" + &params
        }),
        ("a long name", |n| {
            let name = "é".repeat(n * 10);
            file(expr("n0", &format!("{name}+1")) + &expr(&format!("'{name}'"), "x*2"))
        }),
        ("unused nodes", |n| file(each(n, |i| format!("n{i}.type='noise'\n")))),
    ];
    for (name, shape) in shapes {
        assert_in_step(name, MAX_FILE_BYTES, shape, |text| {
            Graph::from_toml(text).unwrap().to_toml().unwrap();
        });
    }
}

#[test]
fn refusing_a_file_costs_in_step_with_its_size() {
    let shapes: [Shape; 8] = [
        ("dotted keys", |n| each(n / 10, |i| format!("{i}{}=1\n", ".a".repeat(79)))),
        ("inline tables", |n| format!("a=[{}]", "{a={a={a=1}}},".repeat(n))),
        ("lists", |n| format!("a=[{}]", "[[[1]]],".repeat(n))),
        ("faults", |n| "a=\n".repeat(n)),
        ("repeated tables", |n| each(n, |i| format!("[{i}]\n")).repeat(2)),
        ("commas", |n| file(expr("n0", &format!("min({}x)", "1,1,".repeat(n))))),
        ("an unknown name", |n| {
            file(each(n, |i| expr(&format!("n{i}"), "x")) + &expr("m", "oops"))
        }),
        ("a cycle", |n| file(each(n, |i| expr(&format!("n{i}"), &format!("n{}", (i + 1) % n))))),
    ];
    for (name, shape) in shapes {
        assert_in_step(name, MAX_FILE_BYTES, shape, |text| {
            assert!(Graph::from_toml(text).unwrap_err().to_string().len() < 1000);
        });
    }
}

#[test]
fn a_file_of_the_most_nodes_loads_within_the_budget() {
    // The coordinates count too.
    let text = file(expr("n0", &format!("x{}", "+x".repeat(MAX_NODES - 3))));
    let cost = measure(|| drop(Graph::from_toml(&text).unwrap()));
    assert!(cost.peak < BUDGET / 2, "{cost:?}");
}

#[test]
fn calls_that_double_at_each_level_are_refused_within_a_share_of_the_budget() {
    let list = |count, item: &str| format!("[{}]", format!("{item},").repeat(count));
    let arguments = each(63, |i| format!("b{i}=0,"));
    let bodies = [
        ("nothing", String::new(), String::new()),
        ("arguments", arguments, String::new()),
        ("operators", String::new(), expr("n", &"a+".repeat(500)).replace("+'", "'")),
        ("nodes", String::new(), each(100, |i| format!("n{i}.type='noise'\n"))),
        ("aliases", String::new(), each(100, |i| expr(&format!("n{i}"), "a"))),
        ("a long name", String::new(), expr(&"n".repeat(10_000), "a")),
        (
            "layers",
            String::new(),
            format!("n={{type='layers',layers={}}}", list(500, "{source=1}")),
        ),
        (
            "a list as an argument",
            format!("c={},", list(4096, "1")),
            each(100, |i| format!("n{i}={{type='switch',id=1,cases='c'}}\n")),
        ),
    ];
    for (name, arguments, nodes) in bodies {
        let function = |i: usize| {
            let value = if i < 40 { format!("f{0}(a)+f{0}(a)", i + 1) } else { "a".into() };
            let head = format!("[functions.f{i}]\narguments={{a=0,{arguments}}}\nvalue='{value}'");
            format!("{head}\n[functions.f{i}.nodes]\n{nodes}\n")
        };
        let text = file(expr("n0", "f0(x)")) + &each(41, function);
        let cost = measure(|| {
            let error = Graph::from_toml(&text).unwrap_err();
            assert!(error.message().contains("than the limit of"), "{name}: {error}");
            assert!(error.line().is_some() && !error.chain().is_empty(), "{name}: {error}");
        });
        assert!(cost.peak < BUDGET / 4, "{name}: {cost:?}");
    }
}

#[test]
fn saving_stops_at_the_limit_where_a_long_name_is_used_often() {
    let long = Noise::value().named(&"n".repeat(MAX_FILE_BYTES / 4));
    let uses = (0..10_000).map(|index| &long + index);
    for node in [uses.reduce(|a, b| a * b).unwrap(), layers(vec![Layer::new(&long); 10_000])] {
        let graph = Graph::builder().output("out", node).build().unwrap();
        let cost = measure(|| assert!(graph.to_toml().is_err()));
        assert!(cost.total < 64 * MAX_FILE_BYTES, "{cost:?}");
    }
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_read_only_up_to_the_limit() {
    let cost = measure(|| {
        let graph = Graph::load("/dev/zero");
        assert!(graph.unwrap_err().message().ends_with("the limit of 1 MiB"));
    });
    assert!(cost.peak < 4 * MAX_FILE_BYTES, "{cost:?}");
}

#[test]
fn loading_an_artifact_costs_in_step_with_its_size() {
    type Shape = (&'static str, fn(usize) -> noiseloom::GraphBuilder);
    let shapes: [Shape; 4] = [
        ("a chain", |n| Graph::builder().output("out", (0..n).fold(x(), |node, _| node.abs()))),
        ("layers", |n| Graph::builder().output("out", layers(vec![Layer::new(x()); n]))),
        ("outputs", |n| (0..n).fold(Graph::builder(), |it, i| it.output(&i.to_string(), x()))),
        ("parameters", |n| {
            let params = (0..n).map(|i| Param::new(&i.to_string(), 0.0, 0.0..=1.0));
            params.fold(Graph::builder().output("out", x()), |it, param| it.param(param))
        }),
    ];
    let load = |bytes: &Vec<u8>| drop(Stack::from_artifact(bytes).unwrap());
    for (name, shape) in shapes {
        let artifact =
            |n| sealed(&[&stored_stack(&shape(n).build().unwrap()), NO_SHADERS].concat());
        assert_in_step(name, MAX_STORED_STACK_BYTES, artifact, load);
    }
    let jobs = |n| {
        let mut body = stored_stack(&Graph::builder().output("out", x()).build().unwrap());
        (0usize, vec![(0u128, Vec::<usize>::new()); n]).write(&mut body);
        sealed(&body)
    };
    assert_in_step("jobs", MAX_ARTIFACT_BYTES, jobs, load);
}
