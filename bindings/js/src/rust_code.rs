//! A graph as Rust code that builds it by the catalogue's names.

use noiseloom::catalogue::{Condition, Key, Value, ValueType, WalkedNode, walk};
use noiseloom::{Graph, Plane};

/// The longest line that holds a whole node.
const WIDTH: usize = 100;

/// The letters of a label that a variable's name keeps.
const LONGEST_STEM: usize = 32;

/// The source of `pub fn stack()`. Text of the stack is only ever in escaped literals, or is cut down
/// to the letters of a variable.
pub fn function(graph: &Graph, plane: Plane) -> String {
    let walk = walk(graph);
    let mut lines = vec!["use noiseloom::catalogue::build;".to_owned(), String::new()];
    // What stands for each node where it is read.
    let mut operands = Vec::<String>::new();
    for (index, node) in walk.nodes.iter().enumerate() {
        let is_output = walk.outputs.iter().any(|output| output.node == index);
        operands.push(match (node.node_type.name, &node.values[..]) {
            ("constant", [(_, number)]) if !is_output => value(number, &[], &operands),
            _ => {
                let variable = variable(node, index);
                lines.push(statement(&variable, node, &operands));
                format!("{variable}.clone()")
            }
        });
    }
    lines.extend([String::new(), "let graph = noiseloom::Graph::builder()".into()]);
    let mut calls = vec![
        format!("seed({})", graph.seed()),
        format!("lod(noiseloom::Lod::{:?})", graph.lod()),
        format!("nyquist({:?})", graph.nyquist()),
    ];
    calls.extend(graph.params().iter().map(|it| {
        format!(
            "param(noiseloom::Param::new({:?}, {:?}, {:?}))",
            it.name(),
            it.default_value(),
            it.range()
        )
    }));
    calls.extend(walk.outputs.iter().map(|output| {
        let (name, node) = (&output.name, variable(&walk.nodes[output.node], output.node));
        match &output.range {
            Some(range) => format!("output_with_range({name:?}, &{node}, {range:?})"),
            None => format!("output({name:?}, &{node})"),
        }
    }));
    calls.push("build()?;".into());
    lines.extend(calls.iter().map(|call| format!("    .{call}")));
    lines.push(format!(
        "Ok(noiseloom::Compile::compile(graph)?.with_plane(noiseloom::Plane::{plane:?}))"
    ));

    let mut code = String::from("/// Builds and compiles the stack.\n");
    for grid in graph.data() {
        code += &format!("/// Give the grid {:?} its values with `Stack::with_data`.\n", grid.name);
    }
    code += "pub fn stack() -> Result<noiseloom::Stack, noiseloom::Error> {\n";
    for line in lines.join("\n").lines() {
        code += format!("    {line}").trim_end();
        code.push('\n');
    }
    code + "}\n"
}

/// The index keeps it apart from Rust's keywords and from the other variables.
fn variable(node: &WalkedNode, index: usize) -> String {
    let label = node.label.as_deref().unwrap_or_default().to_ascii_lowercase();
    let words = label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = Vec::from_iter(words).join("_");
    let is_fit = stem.starts_with(|c: char| c.is_ascii_alphabetic()) && stem.len() <= LONGEST_STEM;
    format!("{}_{index}", if is_fit { &stem } else { node.node_type.name })
}

fn statement(variable: &str, node: &WalkedNode, operands: &[String]) -> String {
    let keys = &node.node_type.keys;
    let pairs = pairs(&node.values, keys, operands, "");
    let start = format!("let {variable} = build({:?}, [", node.node_type.name);
    let line = format!("{start}{}])?;", pairs.join(", "));
    match line.len() + 4 <= WIDTH {
        true => line,
        false => format!("{start}\n    {},\n])?;", pairs.join(",\n    ")),
    }
}

/// A tuple for each value, but for defaults that no other key's condition needs.
fn pairs(
    values: &[(impl AsRef<str>, Value<usize>)],
    keys: &[Key],
    operands: &[String],
    after_name: &str,
) -> Vec<String> {
    let is_needed = |name| {
        keys.iter()
            .any(|it| matches!(it.condition, Some(Condition::Given { key, .. }) if key == name))
    };
    let pair = |(name, given): &(_, Value<usize>)| {
        let key = keys.iter().find(|key| key.name == AsRef::<str>::as_ref(name))?;
        let inner = if let ValueType::Tables(inner) = &key.value_type { &inner[..] } else { &[] };
        let code = value(given, inner, operands);
        let default = key.default.as_ref().map(|it| value(&it.map_nodes(&|_| 0), inner, operands));
        (default.as_ref() != Some(&code) || is_needed(key.name))
            .then(|| format!("({:?}{after_name}, {code}.into())", key.name))
    };
    values.iter().filter_map(pair).collect()
}

/// An expression that converts into the value. `keys` are those of any tables in it.
fn value(given: &Value<usize>, keys: &[Key], operands: &[String]) -> String {
    let literal = |text: String| if text.starts_with('-') { format!("({text})") } else { text };
    match given {
        Value::Flag(flag) => flag.to_string(),
        Value::Whole(whole) if i32::try_from(*whole).is_ok() => literal(whole.to_string()),
        Value::Whole(whole) => {
            literal(format!("{whole}_{}", if *whole < 0 { "i64" } else { "u64" }))
        }
        Value::Number(number) => literal(format!("{number:?}")),
        Value::Text(text) => format!("{text:?}"),
        Value::Node(index) => operands[*index].clone(),
        Value::List(list) => {
            // The elements of an array have one type, which is plain only for numbers.
            let is_plain = !list.is_empty() && list.iter().all(|it| matches!(it, Value::Number(_)));
            let elements = list.iter().map(|it| match it {
                Value::Number(number) if is_plain => format!("{number:?}"),
                _ => value(it, keys, operands) + ".into()",
            });
            let elements = Vec::from_iter(elements).join(", ");
            match is_plain {
                true => format!("[{elements}]"),
                false => format!("noiseloom::catalogue::Value::List(vec![{elements}])"),
            }
        }
        Value::Table(table) => {
            let pairs = pairs(table, keys, operands, ".into()").join(", ");
            format!("noiseloom::catalogue::Value::Table(vec![{pairs}])")
        }
        other => format!("compile_error!({:?})", format!("no code for {other:?}")),
    }
}
