//! Computes a setting from an expression of numbers and arguments.
//!
//! It works in `f64`, as settings do, and has only the operations that IEEE 754 rounds alike on
//! every machine, since a fingerprint hashes the result.

use super::arguments::{Known, Stop};
use super::error::{FileError, Result, TextRange};
use super::expression::{self, Machine};
use super::function::FunctionId;
use super::item::Item;
use super::reader::Reader;
use crate::{Binary, Op, Unary};

/// The value of `text`, which is that of `item`.
pub(super) fn evaluate<'a>(reader: &mut Reader<'a>, item: Item<'a>, text: &str) -> Known<f64> {
    let mut machine = Arithmetic { reader, item, stack: Vec::new(), is_known: true };
    expression::parse(text, &mut machine).map_err(|error| item.placing(error))?;
    machine.stack.pop().filter(|_| machine.is_known).ok_or(Stop::Unknown)
}

struct Arithmetic<'r, 'a> {
    reader: &'r mut Reader<'a>,
    item: Item<'a>,
    stack: Vec<f64>,
    is_known: bool,
}

impl Machine for Arithmetic<'_, '_> {
    fn number(&mut self, number: f64) -> Result<()> {
        self.stack.push(number);
        Ok(())
    }

    fn name(&mut self, name: &str, span: TextRange) -> Result<()> {
        let (scopes, scope) = (&self.reader.scopes, self.item.scope);
        let Some(index) = self.reader.argument(scope, name) else {
            let what = match scopes.find(scope, name) {
                Some(_) => "can vary",
                None => "is no argument",
            };
            let subject = self.item.subject();
            let message = format!("`{subject}` must be a fixed number, and {name:?} {what}");
            return Err(FileError::at(span, message));
        };
        let number = Stop::allow_unknown(self.reader.argument_as_number(index))?;
        self.is_known &= number.is_some();
        self.number(number.unwrap_or_default())
    }

    fn swap(&mut self) -> Result<()> {
        let top = self.stack.len() - 1;
        self.stack.swap(top - 1, top);
        Ok(())
    }

    fn apply(&mut self, op: &Op, call: Option<TextRange>) -> Result<()> {
        let inputs = self.stack.split_off(self.stack.len() - op.inputs().len());
        let value = if let Op::Unary(function) = op {
            unary(*function, inputs[0])
        } else if let Op::Binary(function) = op {
            Some(binary(*function, inputs[0], inputs[1]))
        } else {
            (*op == Op::Select).then(|| if inputs[0] > 0.0 { inputs[1] } else { inputs[2] })
        };
        self.number(value.ok_or_else(|| unavailable(call.unwrap_or_default()))?)
    }

    fn function(&self, name: &str) -> Option<FunctionId> {
        self.reader.scopes.find_function(self.item.scope, name)
    }

    fn unknown_function(&self, _: &str, span: TextRange, _: Vec<&str>) -> FileError {
        unavailable(span)
    }

    fn call(&mut self, _: FunctionId, call: TextRange, _: Vec<TextRange>) -> Result<()> {
        Err(unavailable(call))
    }
}

fn unavailable(call: TextRange) -> FileError {
    FileError::at(call, "a setting can use only operators, abs, floor, sqrt, min, max and select")
}

fn unary(function: Unary, value: f64) -> Option<f64> {
    match function {
        Unary::Negate => Some(-value),
        Unary::Abs => Some(value.abs()),
        Unary::Floor => Some(value.floor()),
        Unary::Sqrt => Some(value.max(0.0).sqrt()),
        Unary::Sin | Unary::Cos | Unary::Exp | Unary::Log => None,
    }
}

fn binary(function: Binary, a: f64, b: f64) -> f64 {
    match function {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide | Binary::Modulo if b == 0.0 => 0.0,
        Binary::Divide => a / b,
        Binary::Modulo => a - b * (a / b).floor(),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Less => f64::from(a < b),
        Binary::LessOrEqual => f64::from(a <= b),
        Binary::Equal => f64::from(a == b),
        Binary::NotEqual => f64::from(a != b),
    }
}
