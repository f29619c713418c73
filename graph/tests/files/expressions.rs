//! The grammar of expressions, and the places of their errors.

use noiseloom_graph::limits::{MAX_EXPRESSION_NESTING, MAX_NODES};
use noiseloom_graph::{Arena, Compose, Graph, Keyword, Node, Op, Unary, constant, x, y, z};

use crate::{assert_refused, assert_same, file_of, graph_of, load, round_trip};

/// The expression is on line 5, beside nodes with awkward names.
fn file(expression: &str) -> String {
    file_of(&format!(
        "type = 'expr'\nvalue = '{expression}'\n[nodes]\nmin.type = 'z'\nsea-level.type = 'y'\n\
         'a `b`'.type = 'x'\n'2'.type = 'z'\nhills.type = 'noise'"
    ))
}

#[track_caller]
fn assert_means(expression: &str, expected: Node) {
    let expected = graph_of(expected);
    assert_same(&load(&file(expression)), &expected);
    round_trip(&expected);
}

#[test]
fn operators_bind_as_in_rust() {
    assert_means("x + y * z", x() + y() * z());
    assert_means("(x + y) * z", (x() + y()) * z());
    assert_means("x - y - z", x() - y() - z());
    assert_means("x - (y - z)", x() - (y() - z()));
    assert_means("x / y * z", x() / y() * z());
    assert_means("-x * y", -x() * y());
    assert_means("x * -(y + z) - --x", x() * -(y() + z()) - -(-x()));
    assert_means("x + 1 < y * 2", (x() + 1).less(y() * 2));
    assert_means("(x <= y) == (y != z)", x().less_or_equal(y()).equal(y().not_equal(z())));
    assert_means("(x + 1 > y) + (y >= z)", (x() + 1).greater(y()) + y().greater_or_equal(z()));
}

#[test]
fn a_sign_is_part_of_the_number_after_it() {
    assert_means("x--1", x() - -1);
    assert_means("-(1)", -constant(1.0));
    assert_means(".5+1.+1e3-2.5E-1", constant(0.5) + 1 + 1000 - 0.25);
}

#[test]
fn functions_take_their_inputs_in_order() {
    assert_means("lerp(x, max(y, 1), clamp (z, 0,1))", x().lerp(y().max(1), z().clamp(0, 1)));
    assert_means("select(x < 0, y, z)", x().less(0).select(y(), z()));
    assert_means("displace(x, y)", x().displace(y(), 0, 0));
    for &function in Unary::ALL {
        let graph = load(&file(&format!("{function}(x)")));
        assert_eq!(graph.entries()[1].op, Op::Unary(function));
    }
}

#[test]
fn a_users_name_wins_except_in_a_call() {
    assert_means("min(min, 1) + min", z().min(1) + z());
    assert_means("sea-level", y());
    assert_means("2", z());
    assert_means("`sea-level` * `a ``b``` + `2` + 2", y() * x() + z() + 2);
}

#[test]
fn errors_point_into_the_string() {
    for (expression, culprit, cause) in [
        ("1 + hils", "hils", "nearest known name is \"hills\""),
        ("1 + sqr(x)", "sqr", "nearest known function is \"sqrt\""),
        ("noise(x)", "noise", "unknown function"),
        ("switch(x, 1, 2)", "switch", "it is a type of node"),
        ("1 + sea-level", "sea-level", "as `sea-level`"),
        ("1 + clamp(x, 1)", "clamp(x, 1)", "2 for clamp(value, low, high)"),
        ("abs(x, y)", "abs(x, y)", "2 for abs(value)"),
        ("abs()", ")", "expected a number"),
        ("", "", "found the end"),
        ("x +", "", "found the end"),
        ("x y", "y", "expected an operator"),
        ("x * * y", "*", "expected a number"),
        ("(x + 1", "(", "never closed"),
        ("abs(x", "abs", "never closed"),
        ("x + 1)", ")", "never opened"),
        ("x ^ 2", "^", "the operators are"),
        ("x = 2", "=", "the operators are"),
        ("0 < x + 1 <= 3", "<=", "do not chain"),
        ("2x", "2x", "not a number"),
        ("x + 1e39", "1e39", "3.4e38"),
        ("x + `hills", "`hills", "no closing backtick"),
        ("x, y", ",", "only in a call"),
        ("x * 0,5", "0,5", "decimal comma; write 0.5"),
        ("min(x, (1,25))", "1,25", "decimal comma; write 1.25"),
        ("min(x, 1,25)", "1,25", "decimal comma; write 1.25"),
        ("clamp(x, 0,05)", "0,05", "decimal comma; write 0.05"),
        ("terrace(x, 0,25)", "0,25", "write 0.25 (for two arguments, put a space after"),
        ("remap(x, -0,5, 0,5)", "0,5", "decimal comma; write 0.5"),
        ("terrace(1,5, x)", "1,5", "decimal comma; write 1.5"),
        ("terrace(x,0,25)", "0,25", "write 0.25 (for two arguments, put a space after"),
        ("terrace(x,0,1)", "0,1", "decimal comma; write 0.1"),
        ("terrace(x,0,5*y)", "0,5", "decimal comma; write 0.5"),
        ("terrace(x*10,1,5)", "1,5", "decimal comma; write 1.5"),
        ("terrace(x,2,5)", "2,5", "decimal comma; write 2.5"),
        ("terrace(x,y*0,25)", "0,25", "decimal comma; write 0.25"),
        ("remap(x,1,1)", "1,1", "decimal comma; write 1.1"),
        ("remap(x,0,0,5)", "0,5", "decimal comma; write 0.5"),
        ("remap(x,0,5,1)", "0,5", "decimal comma; write 0.5"),
        ("remap(x,-0,5,0,5)", "0,5", "decimal comma; write 0.5"),
        ("displace(x,-0,5)", "0,5", "decimal comma; write 0.5"),
    ] {
        assert_refused(&file(expression), 5, culprit, cause);
    }
}

#[test]
fn a_comma_between_digits_separates_arguments_where_that_is_plain() {
    assert_means("clamp(x, 0,5)", x().clamp(0, 5));
    let fingerprint = |expression| load(&file(expression)).fingerprint();
    for (tight, spaced) in [
        ("terrace(x,2,1)", "terrace(x, 2, 1)"),
        ("terrace(min(x, y),2,1)", "terrace(min(x, y), 2, 1)"),
        ("terrace(x, min(2,1))", "terrace(x, min(2, 1))"),
        ("terrace(x, 0.5,1)", "terrace(x, 0.5, 1)"),
        ("terrace(x,10,0)", "terrace(x, 10, 0)"),
        ("terrace(x,2,0.5)", "terrace(x, 2, 0.5)"),
        ("terrace(x,0)", "terrace(x, 0)"),
        ("remap(x,0,1)", "remap(x, 0, 1)"),
        ("remap(x,-1,1,0,100)", "remap(x, -1, 1, 0, 100)"),
        ("remap(x,0,1,1,0)", "remap(x, 0, 1, 1, 0)"),
        ("remap(x,y,z,0,5)", "remap(x, y, z, 0, 5)"),
        ("clamp(x,0,1)", "clamp(x, 0, 1)"),
        ("displace(x,0,5,0)", "displace(x, 0, 5, 0)"),
    ] {
        assert_eq!(fingerprint(tight), fingerprint(spaced), "{tight}");
    }
}

#[test]
fn places_hold_in_every_form_of_string() {
    for (string, line) in [
        (r#""\u0078\t+ \U00000079 +\x20oops""#, 5),
        ("'''\nx +\n  oops'''", 7),
        ("\"\"\"\r\nx +\r\ny + \\\r\n\r\n  oops + 1\"\"\"", 9),
    ] {
        let text = file_of(&format!("type = 'expr'\nvalue = {string}"));
        assert_refused(&text, line, "oops", "unknown name");
    }
}

#[test]
fn a_sum_of_100_000_terms_loads() {
    let expected = (1..100_000).fold(-x(), |sum, _| sum + -x());
    let graph = load(&file(&vec!["(-x)"; 100_000].join(" + ")));
    assert_eq!(graph.fingerprint(), graph_of(expected).fingerprint());
}

#[test]
fn nesting_is_refused_just_past_its_limit() {
    for (open, close, culprit) in [("(", ")", "("), ("abs(", ")", "abs"), ("-", "", "-")] {
        let nested = |depth| file(&format!("{}x{}", open.repeat(depth), close.repeat(depth)));
        load(&nested(MAX_EXPRESSION_NESTING));
        assert_refused(&nested(MAX_EXPRESSION_NESTING + 1), 5, culprit, "limit of 256");
    }
}

#[test]
fn an_expression_of_too_many_nodes_is_refused() {
    let error = Graph::from_toml(&file(&format!("x{}", "+x".repeat(MAX_NODES)))).unwrap_err();
    assert!(error.message().contains("limit of 262144 nodes"), "{error}");
}
