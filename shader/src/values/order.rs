//! The order in which a shader computes values.
//!
//! Drivers inline every call, so each field is a copy of its kernel, and their compile time grows
//! faster than the code: lavapipe takes ten times as long for 16 fields as for 4. Where there are
//! many, fields with the same formula that do not depend on one another therefore share a loop.
//! That keeps their sites in an array, which is slower than registers, so small stacks don't.

use super::fields::formula_name;
use noiseloom_compiler::program::query::Subject;
use noiseloom_compiler::program::{Code, Value};

/// The most fields of a function for each to get its own copy of a kernel.
const MAX_INLINED_FIELDS: usize = 6;

/// A value that is noise, its field and its displacement.
pub type Noise = (Value, usize, [Value; 3]);

/// What to compute next.
#[derive(Debug, PartialEq)]
pub enum Group {
    /// Any instruction.
    One(Value),
    /// Fields with the same formula.
    Loop(Vec<Noise>),
}

/// Groups that compute `values`, which are in program order. Those in `alone` join no loop.
pub fn groups(code: &Code, values: &[Value], alone: &[Value]) -> Vec<Group> {
    let instruction = |value: Value| code.instructions[value.index()];
    if values.iter().filter(|&&value| instruction(value).is_noise()).count() <= MAX_INLINED_FIELDS {
        return values.iter().copied().map(Group::One).collect();
    }

    // A value's round is the longest chain of noise that ends at it. In each, noise comes first.
    let (mut rounds, mut keyed) = (vec![0; code.instructions.len()], Vec::new());
    for &value in values {
        let own = instruction(value);
        let before = own.operands().iter().map(|operand| rounds[operand.index()]).max();
        rounds[value.index()] = before.unwrap_or(0) + usize::from(own.is_noise());
        let (formula, noise) = match own.plain_sample() {
            Some((Subject::Field(field), displacement)) if !alone.contains(&value) => {
                (formula_name(&code.fields[field]), Some((value, field, displacement)))
            }
            _ => (String::new(), None),
        };
        keyed.push(((rounds[value.index()], !own.is_noise(), formula), value, noise));
    }
    keyed.sort();
    let chunks = keyed.chunk_by(|a, b| a.2.is_some() && a.0 == b.0);
    let group = |group: &[(_, Value, Option<Noise>)]| match group {
        [(_, value, _)] => Group::One(*value),
        _ => Group::Loop(group.iter().filter_map(|member| member.2).collect()),
    };
    chunks.map(group).collect()
}
