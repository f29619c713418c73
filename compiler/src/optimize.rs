//! Passes that shrink code and never change a bit of its results.

use std::collections::HashMap;

use noiseloom_graph::Binary;

use crate::program::{Code, Instruction, Value};
use crate::query::Subject;
use noiseloom_kernels::functions;

/// Which optimisations run. Only tests turn any off, to show that each is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes {
    /// Compute what constants decide, and skip operations that change nothing.
    pub fold: bool,
    /// Compute equal instructions once.
    pub merge: bool,
    /// Drop what no output reads.
    pub prune: bool,
    /// Give values that vary along fewer axes a stage of their own.
    pub hoist: bool,
}

impl Default for Passes {
    fn default() -> Self {
        Self { fold: true, merge: true, prune: true, hoist: true }
    }
}

pub fn optimize(code: Code, passes: Passes) -> Code {
    let code = simplify(code, passes);
    if passes.prune { prune(code) } else { code }
}

fn simplify(mut code: Code, passes: Passes) -> Code {
    let mut similar_fields: HashMap<_, Vec<usize>> = HashMap::new();
    let mut known: HashMap<Instruction, Value> = HashMap::new();
    let mut renamed: Vec<Value> = Vec::with_capacity(code.instructions.len());
    for instruction in std::mem::take(&mut code.instructions) {
        let mut instruction = instruction.map(|operand| renamed[operand.index()]);
        if passes.fold {
            if let Some(operand) = unchanged_operand(&code, instruction) {
                renamed.push(operand);
                continue;
            }
            instruction =
                constant_result(&code, instruction).map_or(instruction, Instruction::constant);
        }
        if !passes.merge {
            renamed.push(code.push(instruction));
            continue;
        }
        let instruction = instruction.renumbered(|subject| match subject {
            Subject::Field(index) => {
                let field = &code.fields[index];
                let candidates = similar_fields.entry(field.likeness()).or_default();
                let equal =
                    candidates.iter().find(|&&other| code.fields[other].gives_same_as(field));
                equal.copied().unwrap_or_else(|| {
                    candidates.push(index);
                    index
                })
            }
            Subject::Source(index) => {
                let earlier =
                    code.sources[..index].iter().position(|other| *other == code.sources[index]);
                earlier.unwrap_or(index)
            }
        });
        renamed.push(*known.entry(instruction).or_insert_with(|| code.push(instruction)));
    }
    code.outputs.iter_mut().for_each(|output| *output = renamed[output.index()]);
    code
}

fn constant(code: &Code, value: Value) -> Option<f32> {
    match code.instructions[value.index()] {
        Instruction::Constant(bits) => Some(f32::from_bits(bits)),
        _ => None,
    }
}

/// These identities are exact because values are settled: never -0, infinite or NaN.
fn unchanged_operand(code: &Code, instruction: Instruction) -> Option<Value> {
    match instruction {
        Instruction::Binary(function, [a, b]) => {
            match (function, constant(code, a), constant(code, b)) {
                (Binary::Add | Binary::Subtract, _, Some(0.0))
                | (Binary::Multiply | Binary::Divide, _, Some(1.0))
                | (Binary::Multiply | Binary::Divide, Some(0.0), _) => Some(a),
                (Binary::Add, Some(0.0), _)
                | (Binary::Multiply, Some(1.0), _)
                | (Binary::Multiply | Binary::Divide, _, Some(0.0)) => Some(b),
                (Binary::Min | Binary::Max, ..) if a == b => Some(a),
                _ => None,
            }
        }
        Instruction::Select([_, a, b]) | Instruction::Fade(_, [a, b]) if a == b => Some(a),
        Instruction::Select([condition, a, b]) => {
            constant(code, condition).map(|value| if value > 0.0 { a } else { b })
        }
        _ => None,
    }
}

fn constant_result(code: &Code, instruction: Instruction) -> Option<f32> {
    match instruction {
        Instruction::Unary(function, a) => Some(functions::unary(function, constant(code, a)?)),
        Instruction::Binary(function, [a, b]) => {
            Some(functions::binary(function, constant(code, a)?, constant(code, b)?, true))
        }
        _ => None,
    }
}

fn prune(code: Code) -> Code {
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
    Code { outputs, layers: code.layers, corrections: code.corrections, ..pruned }
}
