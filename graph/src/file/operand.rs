//! How a saved file refers to a node, and the expressions that combine such references.

use toml::Value;

use super::syntax::{FUNCTIONS, OPERATORS, Precedence, quote};
use crate::{Op, Unary};

/// What stands for a node where it is used.
#[derive(Clone)]
pub(super) enum Operand {
    Number(f32),
    Name(String),
    /// An expression, with the precedence of its outermost operator.
    Formula(String, Precedence),
}

impl Operand {
    /// The op as an expression, if it is a function whose inputs need no keys to be understood.
    pub fn formula(op: &Op, inputs: &[&Self]) -> Option<Self> {
        let operator = OPERATORS.iter().find(|it| !it.swaps && Op::Binary(it.function) == *op);
        let (text, precedence) = if let Some(operator) = operator {
            let own = operator.precedence;
            let left = inputs[0].enclosed(|it| it < own || it == Precedence::Comparison);
            let right = inputs[1].enclosed(|it| it <= own);
            (format!("{left} {} {right}", operator.symbol), own)
        } else if *op == Op::Unary(Unary::Negate) {
            // Without parentheses, the sign would become part of a number.
            let is_number = matches!(inputs[0], Self::Number(_));
            let value = inputs[0].enclosed(|it| is_number || it < Precedence::Atom);
            (format!("-{value}"), Precedence::Sign)
        } else if FUNCTIONS.contains(&op) && op.inputs().iter().all(|input| input.default.is_none())
        {
            let arguments: Vec<String> = inputs.iter().map(|it| it.enclosed(|_| false)).collect();
            (format!("{}({})", op.kind(), arguments.join(", ")), Precedence::Atom)
        } else {
            return None;
        };
        Some(Self::Formula(text, precedence))
    }

    /// The operand as the value of an input's key.
    pub fn value(&self, is_name: impl Fn(&str) -> bool) -> Value {
        match self {
            Self::Number(number) => widen(*number).into(),
            Self::Name(name) => name.as_str().into(),
            Self::Formula(text, _) => {
                // A name wins over an expression with the same text.
                let mut text = text.clone();
                while is_name(&text) {
                    text.push(' ');
                }
                text.into()
            }
        }
    }

    fn enclosed(&self, needs_parentheses: impl Fn(Precedence) -> bool) -> String {
        let (text, precedence) = match self {
            Self::Number(number) => {
                (format!("{:?}", widen(*number)).trim_end_matches(".0").into(), Precedence::Atom)
            }
            Self::Name(name) => (quote(name), Precedence::Atom),
            Self::Formula(text, precedence) => (text.clone(), *precedence),
        };
        if needs_parentheses(precedence) { format!("({text})") } else { text }
    }
}

/// An `f64` with few digits that rounds to `number`: 0.1 and not 0.10000000149011612.
pub(super) fn widen(number: f32) -> f64 {
    // The shortest digits of an `f32` can miss it when they are rounded twice, as in 7.038531e-26.
    let short = number.to_string().parse().ok();
    short.filter(|&short: &f64| short as f32 == number).unwrap_or(number.into())
}
