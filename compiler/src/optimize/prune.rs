//! Drops what no output reads.

use std::collections::HashMap;

use crate::program::query::Subject;
use crate::program::{Code, Value};

pub fn prune(code: Code) -> Code {
    let mut live = vec![false; code.instructions.len()];
    code.outputs.iter().for_each(|output| live[output.index()] = true);
    for (value, instruction) in code.values().rev() {
        if live[value.index()] {
            instruction.operands().iter().for_each(|operand| live[operand.index()] = true);
        }
    }

    let (mut pruned, mut kept) = (Code::default(), HashMap::new());
    let mut renamed = vec![Value(0); live.len()];
    for (value, instruction) in code.values().filter(|(value, _)| live[value.index()]) {
        let instruction =
            instruction.map(|operand| renamed[operand.index()]).renumbered(|subject| {
                *kept.entry(subject).or_insert_with(|| match subject {
                    Subject::Field(index) => pruned
                        .push_field(code.fields[index].clone(), code.field_names[index].clone()),
                    Subject::Source(index) => pruned
                        .push_source(code.sources[index].clone(), code.source_names[index].clone()),
                })
            });
        renamed[value.index()] = pruned.push(instruction);
    }
    let outputs = code.outputs.iter().map(|output| renamed[output.index()]).collect();
    let rename = |value: Value| live[value.index()].then(|| renamed[value.index()]);
    let interpolations = code.interpolations.iter().filter_map(|it| it.renamed(rename)).collect();
    let Code { instructions, fields, field_names, sources, source_names, .. } = pruned;
    Code {
        instructions,
        fields,
        field_names,
        sources,
        source_names,
        outputs,
        interpolations,
        ..code
    }
}
