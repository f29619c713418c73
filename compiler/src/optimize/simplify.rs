//! Folds constants and merges equal instructions.

use std::collections::HashMap;

use noiseloom_graph::Binary;
use noiseloom_kernels::functions;

use super::Passes;
use crate::program::query::Subject;
use crate::program::{Code, Instruction, Value};

pub fn simplify(mut code: Code, passes: Passes) -> Code {
    let mut similar_fields: HashMap<_, Vec<usize>> = HashMap::new();
    let mut known: HashMap<Instruction, Value> = HashMap::new();
    let mut similar_layers: HashMap<u64, usize> = HashMap::new();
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
        // Each copy of a node has layers of its own, but only the wavelength decides how one fades.
        let key = match instruction {
            Instruction::Fade(layer, sides) => {
                let wavelength = code.layers[layer].wavelength.to_bits();
                Instruction::Fade(*similar_layers.entry(wavelength).or_insert(layer), sides)
            }
            _ => instruction,
        };
        renamed.push(*known.entry(key).or_insert_with(|| code.push(instruction)));
    }
    code.rename(&renamed);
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
        Instruction::Select([_, a, b])
        | Instruction::Blend([_, a, b])
        | Instruction::Fade(_, [a, b])
            if a == b =>
        {
            Some(a)
        }
        Instruction::Select([condition, a, b]) => {
            constant(code, condition).map(|value| if value > 0.0 { a } else { b })
        }
        _ => None,
    }
}

fn constant_result(code: &Code, instruction: Instruction) -> Option<f32> {
    match instruction {
        Instruction::Unary(function, a) => Some(functions::unary(function, constant(code, a)?)),
        Instruction::Curve(curve, a) => Some(code.curves[curve].value(constant(code, a)?)),
        Instruction::Piece([curve, place], a) => {
            Some(code.curves[curve].piece(constant(code, a)?)[place])
        }
        Instruction::Binary(function, [a, b]) => {
            Some(functions::binary(function, constant(code, a)?, constant(code, b)?, true))
        }
        _ => None,
    }
}
