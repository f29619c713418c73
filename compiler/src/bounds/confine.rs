//! Keeps displacements on the lattice, whatever their bounds.
//!
//! A lattice position is a cell, which wraps alike on every back end, and a float part, which has
//! to fit an `i32`. Bounds on a displacement can be far wider than its values, so they cannot be a
//! reason to refuse a request. A displacement that might not fit is held within its *leeway*.

use std::collections::HashMap;

use noiseloom_graph::Binary;
use noiseloom_kernels::interval::Interval;

use super::Loose;
use crate::program::query::Subject;
use crate::program::source::SourceKind;
use crate::program::{Code, Instruction, Leeway, Value, WORLD_WIDTH};

/// The code with each displacement confined whose bounds pass its leeway.
pub fn confine_displacements(mut code: Code, params: &[Interval<f32>]) -> Code {
    let bounds = code.bounds(&mut Loose { code: &code, params, cuboid: None });
    let positions = code.undisplaced();
    let (mut renamed, mut confined) = (Vec::<Value>::new(), HashMap::new());
    for instruction in std::mem::take(&mut code.instructions) {
        let limits = code.sampling(&instruction).map(|sampling| {
            let (least, leeway) = leeway_of(&code, sampling.subject);
            (least, leeway, takes_coordinates(&code, sampling.subject))
        });
        // The displacement comes first among the operands.
        let mut places = 0..;
        let instruction = instruction.map(|operand| match (limits, places.next()) {
            (Some((least, leeway, takes_coordinates)), Some(0..3))
                if bounds[operand.index()].magnitude() > least
                    && !(takes_coordinates && positions[operand.index()] == Some(operand)) =>
            {
                let confine = Instruction::Confine(leeway, renamed[operand.index()]);
                *confined.entry(confine).or_insert_with(|| code.push(confine))
            }
            _ => renamed[operand.index()],
        });
        renamed.push(code.push(instruction));
    }
    code.rename(&renamed);
    code
}

/// A subject's leeway at full detail, and what gives it at any.
fn leeway_of(code: &Code, subject: Subject) -> (f32, Leeway) {
    let least = match subject {
        Subject::Source(index) => code.sources[index].leeway(),
        Subject::Field(index) => {
            let field = &code.fields[index];
            let least = field.leeway(0..field.octaves.len());
            // An octave that has faded out must not hold back a displacement within the world.
            if least < WORLD_WIDTH && field.octaves[0].wavelength.is_finite() {
                return (least, Leeway::OfField(index));
            }
            least
        }
    };
    (least, Leeway::Fixed(least.to_bits()))
}

/// Whether a subject's displacement is the whole position, as for FastNoiseLite's noise.
pub fn takes_coordinates(code: &Code, subject: Subject) -> bool {
    matches!(subject, Subject::Source(index) if matches!(code.sources[index].kind, SourceKind::Lite(_)))
}

impl Code {
    /// For each value that is an affine function of the position, itself. For one that adds a
    /// displacement to such a function, that function.
    pub(crate) fn undisplaced(&self) -> Vec<Option<Value>> {
        let mut found: Vec<Option<Value>> = Vec::with_capacity(self.instructions.len());
        for (value, &instruction) in self.values() {
            let is_affine = |value: Value| found[value.index()] == Some(value);
            let is_constant =
                |value: Value| matches!(self.instructions[value.index()], Instruction::Constant(_));
            found.push(match instruction {
                Instruction::Constant(_) | Instruction::Coordinate(..) => Some(value),
                Instruction::Binary(Binary::Multiply, [a, b]) if is_affine(a) && is_constant(b) => {
                    Some(value)
                }
                Instruction::Binary(Binary::Add, [a, b]) if is_affine(a) && is_affine(b) => {
                    Some(value)
                }
                Instruction::Binary(Binary::Add, [_, rest]) | Instruction::Confine(_, rest) => {
                    found[rest.index()]
                }
                _ => None,
            });
        }
        found
    }
}
