//! Parses an expression into a program, with a stack of its own in place of recursion.

use super::commas::Commas;
use super::error::{FileError, Result, TextRange};
use super::program::{Action, Names, Program};
use super::syntax::{FUNCTIONS, Lexer, Operator, Precedence, Token, quote};
use super::written::Origin;
use crate::limits::MAX_EXPRESSION_NESTING;
use crate::{Binary, Op, Unary};

/// Appends the steps of `text`, whose key is at the offset `key` in the file, to `program`. An
/// error's span is within `text`.
pub(super) fn parse(
    text: &str,
    key: usize,
    names: &Names<'_>,
    program: &mut Program,
) -> Result<()> {
    let lexer = Lexer::new(text);
    let mut parser = Parser { text, key, lexer, names, program, pending: Vec::new(), nesting: 0 };
    loop {
        parser.operand()?;
        if !parser.separator()? {
            return Ok(());
        }
    }
}

/// What has begun and waits for its last operand.
enum Pending {
    Operator(Operator),
    Negation,
    Parenthesis(TextRange),
    Call { function: &'static Op, name: TextRange, commas: Commas },
}

struct Parser<'a> {
    text: &'a str,
    key: usize,
    lexer: Lexer<'a>,
    names: &'a Names<'a>,
    program: &'a mut Program,
    pending: Vec<Pending>,
    /// How many of `pending` are not operators.
    nesting: usize,
}

impl Parser<'_> {
    /// Reads up to the next number or name.
    fn operand(&mut self) -> Result<()> {
        loop {
            let (token, span) = self.lexer.token()?;
            let opened = match token {
                Token::Number(number) => return self.number(number, span),
                Token::Name(name) => return self.name(&name, span),
                Token::Operator(Operator { function: Binary::Subtract, .. }) => {
                    // `-1` is one constant, as it is in Rust.
                    let mut ahead = self.lexer.clone();
                    if let (Token::Number(number), span) = ahead.token()? {
                        self.lexer = ahead;
                        return self.number(-number, span);
                    }
                    Pending::Negation
                }
                Token::Open => Pending::Parenthesis(span.clone()),
                Token::Call(name) => {
                    let function = function(name, span.clone())?;
                    Pending::Call { function, name: span.clone(), commas: Commas::default() }
                }
                _ => return Err(self.unexpected(span, "a number, a name or \"(\"")),
            };
            self.pending.push(opened);
            self.nesting += 1;
            if self.nesting > MAX_EXPRESSION_NESTING {
                let limit = MAX_EXPRESSION_NESTING;
                let message = format!("the expression nests deeper than the limit of {limit}");
                return Err(FileError::at(span, message));
            }
        }
    }

    /// Reads up to the next operator or comma, and returns whether there was one.
    fn separator(&mut self) -> Result<bool> {
        loop {
            let (token, span) = self.lexer.token()?;
            match token {
                Token::Operator(operator) => return self.operator(operator, span).map(|()| true),
                Token::Comma | Token::Close | Token::End => self.finish(Precedence::Comparison)?,
                _ => return Err(self.unexpected(span, "an operator")),
            }
            match (token, self.pending.pop()) {
                (Token::End, None) => return Ok(false),
                (
                    Token::End,
                    Some(Pending::Parenthesis(start) | Pending::Call { name: start, .. }),
                ) => {
                    return Err(FileError::at(start, "this parenthesis is never closed"));
                }
                (Token::Comma, Some(Pending::Call { function, name, mut commas })) => {
                    commas.add(span.start);
                    self.pending.push(Pending::Call { function, name, commas });
                    return Ok(true);
                }
                (Token::Comma, _) => {
                    let error = FileError::at(span.clone(), "a comma belongs only in a call");
                    return Err(error.blaming_comma(self.text, span));
                }
                (_, None) => return Err(FileError::at(span, "this parenthesis was never opened")),
                (_, Some(Pending::Call { function, name, commas })) => {
                    self.call(function, commas, name.start..span.end)?;
                }
                (_, Some(_)) => {}
            }
            self.nesting -= 1;
        }
    }

    fn operator(&mut self, operator: Operator, span: TextRange) -> Result<()> {
        self.finish(operator.precedence.max(Precedence::Sum))?;
        if operator.precedence == Precedence::Comparison
            && matches!(self.pending.last(), Some(Pending::Operator(_)))
        {
            return Err(FileError::at(span, "comparisons do not chain; write (a < b) * (b < c)"));
        }
        self.pending.push(Pending::Operator(operator));
        Ok(())
    }

    /// Applies the pending operators that bind at least as tightly as `precedence`.
    fn finish(&mut self, precedence: Precedence) -> Result<()> {
        loop {
            match self.pending.last() {
                Some(Pending::Negation) => {
                    self.nesting -= 1;
                    self.apply(Op::Unary(Unary::Negate), 1)?;
                }
                Some(Pending::Operator(operator)) if operator.precedence >= precedence => {
                    let Operator { function, swaps, .. } = *operator;
                    if swaps {
                        self.program.push(Action::Swap)?;
                    }
                    self.apply(Op::Binary(function), 2)?;
                }
                _ => return Ok(()),
            }
            self.pending.pop();
        }
    }

    fn number(&mut self, number: f64, span: TextRange) -> Result<()> {
        // This tells `clamp(a, 0,05)` from a call with three arguments.
        if let [b'0', b'0'..=b'9', ..] = self.text[span.clone()].as_bytes() {
            let error = FileError::at(span.clone(), "a number must not have a leading zero");
            return Err(error.blaming_comma(self.text, span));
        }
        self.program.push(Action::Constant(number))
    }

    fn name(&mut self, name: &str, span: TextRange) -> Result<()> {
        if let Some(&index) = self.names.get(name) {
            return self.program.push(Action::Reference(index));
        }
        let known = self.names.keys().copied();
        let rest = &self.text[span.start..];
        let unquoted =
            known.clone().filter(|&known| rest.starts_with(known) && quote(known) != known);
        Err(match unquoted.max() {
            Some(meant) => FileError::at(
                span.start..span.start + meant.len(),
                format!("in an expression, write the name {meant:?} as {}", quote(meant)),
            ),
            None => FileError::unknown(span, "name", name, known),
        })
    }

    fn call(&mut self, function: &Op, commas: Commas, span: TextRange) -> Result<()> {
        let (inputs, arguments) = (function.inputs(), commas.arguments());
        let left_out = inputs.get(arguments..);
        let defaults =
            left_out.and_then(|inputs| inputs.iter().map(|input| input.default).collect());
        let Some::<Vec<f32>>(defaults) = defaults else {
            let keys: Vec<&str> = inputs.iter().map(|input| input.key).collect();
            let message = format!(
                "wrong number of arguments: {arguments} for {}({})",
                function.kind(),
                keys.join(", ")
            );
            let error = FileError::at(span.clone(), message);
            return Err(if left_out.is_none() {
                error.blaming_comma(self.text, span)
            } else {
                error
            });
        };
        if let Some(number) = commas.doubtful_number(function, self.text, span.end - 1) {
            let error = FileError::comma_in(self.text, number);
            return Err(error.noting("for two arguments, put a space after the comma"));
        }
        defaults
            .into_iter()
            .try_for_each(|value| self.program.push(Action::Constant(value.into())))?;
        self.apply(function.clone(), inputs.len())
    }

    fn apply(&mut self, op: Op, inputs: usize) -> Result<()> {
        self.program.apply(op, inputs, Origin::in_expression(self.key))
    }

    fn unexpected(&self, span: TextRange, expected: &str) -> FileError {
        let found = match &self.text[span.clone()] {
            "" => "the end of the expression".into(),
            token => format!("{token:?}"),
        };
        FileError::at(span, format!("expected {expected}, found {found}"))
    }
}

fn function(name: &str, span: TextRange) -> Result<&'static Op> {
    // The shading languages' names work too.
    let kind = match name {
        "pow" => "power",
        "mod" => "modulo",
        "mix" => "lerp",
        name => name,
    };
    let functions = FUNCTIONS.iter().copied();
    let found = functions.clone().find(|function| function.kind() == kind);
    found.ok_or_else(|| FileError::unknown(span, "function", name, functions.map(Op::kind)))
}
