//! The faults of functions and their calls, with the chain of calls that leads to each.

use noiseloom_graph::limits::{MAX_ARGUMENTS, MAX_CALL_DEPTH, MAX_EXPRESSION_NESTING};
use noiseloom_graph::{Compose, FileError, Graph, x};

use crate::{assert_refused, assert_same, file_of, graph_of, load};

/// The expression is on line 5, and the functions start on line 7.
fn file(expression: &str, functions: &str) -> String {
    file_of(&format!("type = 'expr'\nvalue = '{expression}'\n[functions]\n{functions}"))
}

fn fault(text: &str) -> FileError {
    Graph::from_toml(text).expect_err(text)
}

/// The line and column of each call on the way to the fault.
fn chain(text: &str) -> Vec<(usize, usize)> {
    fault(text).chain().iter().map(|place| (place.line(), place.column())).collect()
}

const NOISE: &str = "n = { arguments = ['f', { b = 'perlin', o = 2 }], value = { type = 'noise', \
                     frequency = 'f', basis = 'b', fractal = 'fbm', octaves = 'o' } }";

#[test]
fn a_fault_in_a_call_is_reported_there() {
    for (expression, culprit, cause) in [
        ("n()", "n()", "0 for n(f, b, o)"),
        ("n(1, value, 2, 3)", "n(1, value, 2, 3)", "4 for n(f, b, o)"),
        ("n(0,5, value)", "0,5", "decimal comma; write 0.5"),
        ("n(1,)", ")", "expected an argument"),
        ("n(1", "n", "never closed"),
        ("n(1 +)", "", "found the end"),
        ("n(-1)", "-1", "`frequency` must be above 0"),
        ("n(2 * y)", "y", "`frequency` must be a fixed number, and \"y\" can vary"),
        ("n(oops)", "oops", "\"oops\" is no argument"),
        ("n(exp(1))", "exp(1)", "a setting can use only operators"),
        ("n(n(1))", "n(1)", "a setting can use only operators"),
        ("n(1, perln)", "perln", "nearest known value is \"perlin\" (`basis` is one of"),
        ("n(1, value, 5 / 2)", "5 / 2", "`octaves` must be a whole number from 1 to 128, not 2.5"),
        ("1 + n", "n", "is a function"),
        ("nn(1)", "nn", "nearest known function is \"n\""),
        ("lib.n(1)", "lib.n", "unknown import \"lib\""),
        ("ignore(1 + oops)", "oops", "unknown name"),
    ] {
        let text =
            file(expression, &format!("{NOISE}\nignore = {{ arguments = ['a'], value = 1 }}"));
        assert_refused(&text, 5, culprit, cause);
        assert_eq!(chain(&text), [], "{expression}");
    }
    let node = |keys| file_of(&format!("type = 'n'\n{keys}\n[functions]\n{NOISE}"));
    assert_refused(&node("o = 1"), 3, "[nodes.out]", "missing key `f`");
    assert_refused(&node("ff = 1"), 5, "ff", "nearest known key is \"f\"");
    assert_refused(&node("f = true"), 5, "true", "`frequency` must be a number");
}

#[test]
fn a_fault_in_a_function_is_reported_even_if_nothing_calls_it() {
    let many = String::from_iter((0..MAX_ARGUMENTS).map(|index| format!("'a{index}', ")));
    for (function, culprit, cause) in [
        ("f = 1", "1", "must be a table"),
        ("f = {}", "{}", "missing key `value`"),
        ("f.argument = []", "argument", "nearest known key is \"arguments\""),
        ("my-f.value = 1", "my-f", "cannot name a function"),
        ("f.arguments = 'a'", "'a'", "a list of names, or a table of defaults"),
        ("f.arguments = [1]", "1", "a name, or a table of defaults"),
        ("f.arguments = ['a', { a = 1 }]", "a", "listed twice"),
        ("f.arguments = ['x']", "'x'", "cannot name an argument"),
        ("f.arguments = { axes = 1 }", "axes", "cannot name an argument"),
        (&format!("f.arguments = [{many}'b']"), "'b'", "limit of 64 arguments"),
        ("f = { arguments = ['a'], nodes.a.type = 'x' }", "a", "both an argument and a node"),
        ("f = { arguments = ['abc'], value = 'abd' }", "abd", "nearest known name is \"abc\""),
        ("f.value = { type = 'noise', frequncy = 1 }", "frequncy", "unknown key"),
        ("f.value = { type = 'noise', gain = '1 - 2' }", "'1 - 2'", "`gain` must be from 0"),
        ("f.value = 'f()'", "f()", "a function calls itself: \"f\" -> \"f\""),
        ("f = { value = 1, nodes.a = { type = 'abs', value = 'a' } }", "a", "\"f.a\" -> \"f.a\""),
    ] {
        assert_refused(&file("x", function), 7, culprit, cause);
    }
}

#[test]
fn a_fault_that_an_argument_causes_has_the_chain_of_calls() {
    let functions = format!("g = {{ arguments = ['a'], value = 'n(a - 1)' }}\n{NOISE}");
    let text = file("g(2) + g(1)", &functions);
    assert_eq!(
        fault(&text).to_string(),
        "line 7, column 37: `frequency` must be above 0 and at most 3.4e38, not 0.0; \
         called at line 5, column 17"
    );
}

#[test]
fn recursion_is_refused_with_each_call() {
    let text = file("1 + f()", "f.value = '2 * g()'\ng.value = { type = 'f' }");
    assert_refused(&text, 8, "'f'", "calls itself: \"f\" -> \"g\" -> \"f\"");
    assert_eq!(chain(&text), [(7, 16), (5, 14)]);
    let by_default = file("f()", "f = { arguments = { a = 'f()' }, value = 'a' }");
    assert_refused(&by_default, 7, "f()", "calls itself");
    let by_node = file("f(1)", "f = { arguments = ['a'], value = 'a + out' }");
    assert_refused(&by_node, 3, "out", "cycle: \"out\" -> \"f\" -> \"out\"");
    let by_argument = file("f(out)", "f = { arguments = ['a'], value = 'a' }");
    assert_refused(&by_argument, 3, "out", "cycle: \"out\" -> \"f\" -> \"out\"");
}

/// `f0` to `f{depth - 1}`, each with the `value` in which `NEXT` is the one after it.
fn ladder(depth: usize, value: &str, last: &str) -> String {
    let function = |index: usize| {
        let value = if index + 1 < depth { value } else { last };
        let value = value.replace("NEXT", &format!("f{}", index + 1));
        format!("f{index} = {{ arguments = ['a'], value = {value} }}\n")
    };
    file("f0(1)", &String::from_iter((0..depth).map(function)))
}

#[test]
fn calls_are_refused_just_past_their_depth() {
    // Each level doubles the uses of the first argument, which is computed once all the same.
    let deep = |depth| {
        ladder(depth, "'NEXT(a + a - a)'", "{ type = 'scale', source = 'x', factor = 'a' }")
    };
    assert_same(&load(&deep(MAX_CALL_DEPTH)), &graph_of(x().scale([1.0; 3])));
    let error = fault(&deep(MAX_CALL_DEPTH + 1));
    assert_eq!(
        (error.message(), error.chain().len()),
        ("calls nest deeper than the limit of 64", 64)
    );
    assert!(error.to_string().contains("; 56 more; called at line 9,"), "{error}");
}

#[test]
fn exponential_growth_is_refused_with_the_calls_on_the_way() {
    let error = fault(&ladder(60, "'NEXT(a) + NEXT(a + 1)'", "'a'"));
    assert!(error.message().contains("expand to more than the limit of 4 MiB"), "{error}");
    assert!(error.line().is_some() && error.chain().last().is_some_and(|it| it.line() == 5));
    let sums = format!("'NEXT(a) + NEXT(a){}'", "+a".repeat(1000));
    let error = fault(&ladder(60, &sums, "'a'"));
    assert!(error.message().contains("limit of 262144 nodes"), "{error}");
    assert!(error.line().is_some() && error.chain().last().is_some_and(|it| it.line() == 5));
}

#[test]
fn calls_in_arguments_nest_up_to_the_limit_of_expressions() {
    let nested = |depth| {
        file(
            &format!("{}x{}", "f(".repeat(depth), ")".repeat(depth)),
            "f = { arguments = ['a'], value = 'a' }",
        )
    };
    assert_same(&load(&nested(MAX_EXPRESSION_NESTING)), &graph_of(x()));
    assert_refused(&nested(MAX_EXPRESSION_NESTING + 1), 5, "f", "limit of 256");
}
