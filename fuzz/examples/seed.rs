//! Writes a first corpus for each target, and a dictionary, from the sample stacks.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;

use noiseloom::prelude::*;
use noiseloom_fuzz::checks::{NO_SHADERS, WITH_IMPORTS, stored_stack};
use noiseloom_graph::{Keyword, Op};

const EVERY_NODE: &str = include_str!("../../graph/tests/files/version-1.toml");

const MARKS: &str =
    "<= >= == != [[ ]] ''' 0,5 3e38 -3e38 1e-38 1e-45 5e-324 2147483647 65536 nan inf";

fn main() -> Result<(), Box<dyn Error>> {
    let mut graphs = Vec::new();
    let mut texts = Vec::new();
    for entry in fs::read_dir("../stacks")? {
        texts.push(fs::read_to_string(entry?.path())?);
        graphs.push(Graph::from_toml(&texts[texts.len() - 1])?);
    }
    // Small inputs run faster, so each type also gets a graph of its own, over noise.
    let every_node = EVERY_NODE.replace("source = \"x\"", "source = \"fuzzed\"");
    let every_node = Graph::from_toml(&(every_node + "[nodes.fuzzed]\ntype = 'noise'"))?;
    for name in every_node.output_names() {
        graphs.push(Graph::builder().output("out", every_node.node(name)?).build()?);
        texts.push(graphs[graphs.len() - 1].to_toml()?.replace("128", "2"));
    }

    for (index, (text, graph)) in texts.iter().zip(&graphs).enumerate() {
        write("stack_file", index, text.as_bytes())?;
        write("artifact", index, &[&stored_stack(graph), NO_SHADERS].concat())?;
        let region = Region3::new([0.0, -16.0, 0.0], [8; 3], 4.0);
        if let Ok(chunk) =
            graph.clone().compile().and_then(|it| it.terrain(&Terrain::new(), region))
        {
            write("payload", index, &[&[1, 1], &chunk.to_bytes()[..]].concat())?;
        }
    }
    write("stack_file", texts.len(), WITH_IMPORTS.as_bytes())?;
    texts.push(WITH_IMPORTS.into());
    for (index, op) in Op::kinds().iter().enumerate() {
        let arguments =
            ["a", "x", "p", "höhe * 2.5", "`sea-level`"][..op.inputs().len()].join(", ");
        write("expression", index, format!("{}({arguments}) < 1", op.kind()).as_bytes())?;
    }

    let in_word = |c: char| c.is_ascii_alphabetic() || c == '_';
    let lines = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with('#'));
    let mut words = BTreeSet::from_iter(lines.flat_map(|line| line.split(|c| !in_word(c))));
    words.extend(MARKS.split(' '));
    for op in Op::kinds() {
        words.insert(op.kind());
    }
    words.extend(names::<Basis>().chain(names::<Fractal>()).chain(names::<Blend>()));
    words.extend(names::<Metric>().chain(names::<Returns>()).chain(names::<Rotation>()));
    words.remove("");
    let entries = words.iter().map(|word| format!("{word:?}\n"));
    Ok(fs::write("corpus/words", String::from_iter(entries))?)
}

fn names<'a, K: Keyword>() -> impl Iterator<Item = &'a str> {
    K::ALL.iter().map(|value| value.name())
}

fn write(target: &str, index: usize, input: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(format!("corpus/{target}"))?;
    fs::write(format!("corpus/{target}/seed-{index}"), input)
}
