//! Parses an expression, with a stack of its own in place of recursion.

use super::commas::Commas;
use super::error::{FileError, Result, TextRange};
use super::function::FunctionId;
use super::syntax::{FUNCTIONS, Lexer, Operator, Precedence, Token};
use crate::limits::MAX_EXPRESSION_NESTING;
use crate::{Binary, Op, Unary};

/// A stack machine that takes the parts of an expression in postfix order. Spans are in its text.
pub(super) trait Machine {
    fn number(&mut self, number: f64) -> Result<()>;

    fn name(&mut self, name: &str, span: TextRange) -> Result<()>;

    /// Exchanges the top two values.
    fn swap(&mut self) -> Result<()>;

    /// Replaces the op's inputs by its value. Only a built-in function has a `call`.
    fn apply(&mut self, op: &Op, call: Option<TextRange>) -> Result<()>;

    /// The user's function of this name. It wins over a built-in one.
    fn function(&self, name: &str) -> Option<FunctionId>;

    fn unknown_function(&self, name: &str, span: TextRange, built_in: Vec<&str>) -> FileError;

    /// Pushes the value of a user's function. The arguments are left as text, because only the
    /// function tells whether each is a node, a number or a keyword.
    fn call(
        &mut self,
        function: FunctionId,
        call: TextRange,
        arguments: Vec<TextRange>,
    ) -> Result<()>;
}

/// Feeds `text` to the machine. An error's span is within `text`.
pub(super) fn parse(text: &str, machine: &mut dyn Machine) -> Result<()> {
    let lexer = Lexer::new(text);
    let mut parser = Parser { text, lexer, machine, pending: Vec::new(), nesting: 0 };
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
    lexer: Lexer<'a>,
    machine: &'a mut dyn Machine,
    pending: Vec<Pending>,
    /// How many of `pending` are not operators.
    nesting: usize,
}

impl Parser<'_> {
    /// Reads up to the next number, name or call of a user's function.
    fn operand(&mut self) -> Result<()> {
        loop {
            let (token, span) = self.lexer.token()?;
            let opened = match token {
                Token::Number(number) => return self.number(number, span),
                Token::Name(name) => return self.machine.name(&name, span),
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
                    if let Some(function) = self.machine.function(name) {
                        let (arguments, end) = self.arguments(span.clone())?;
                        return self.machine.call(function, span.start..end, arguments);
                    }
                    let function = self.built_in(name, span.clone())?;
                    Pending::Call { function, name: span.clone(), commas: Commas::default() }
                }
                _ => return Err(self.unexpected(span, "a number, a name or \"(\"")),
            };
            self.pending.push(opened);
            self.nesting += 1;
            check_nesting(self.nesting, span)?;
        }
    }

    /// Passes over the arguments of the call of `name`. Returns them, and where the call ends.
    fn arguments(&mut self, name: TextRange) -> Result<(Vec<TextRange>, usize)> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), None::<TextRange>, 1);
        loop {
            let (token, span) = self.lexer.token()?;
            match token {
                Token::End => return Err(FileError::at(name, "this parenthesis is never closed")),
                Token::Comma | Token::Close if depth == 1 => {
                    match argument.take() {
                        Some(argument) => arguments.push(argument),
                        None if token == Token::Close && arguments.is_empty() => {}
                        None => return Err(self.unexpected(span, "an argument")),
                    }
                    if token == Token::Close {
                        return Ok((arguments, span.end));
                    }
                    continue;
                }
                Token::Open | Token::Call(_) => depth += 1,
                Token::Close => depth -= 1,
                Token::Number(_) | Token::Name(_) | Token::Operator(_) | Token::Comma => {}
            }
            check_nesting(self.nesting + depth, span.clone())?;
            argument = Some(argument.map_or(span.start, |it| it.start)..span.end);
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
                    self.machine.apply(&Op::Unary(Unary::Negate), None)?;
                }
                Some(Pending::Operator(operator)) if operator.precedence >= precedence => {
                    let Operator { function, swaps, .. } = *operator;
                    if swaps {
                        self.machine.swap()?;
                    }
                    self.machine.apply(&Op::Binary(function), None)?;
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
        self.machine.number(number)
    }

    fn built_in(&self, name: &str, span: TextRange) -> Result<&'static Op> {
        // The shading languages' names work too.
        let kind = match name {
            "pow" => "power",
            "mod" => "modulo",
            "mix" => "lerp",
            name => name,
        };
        let functions = FUNCTIONS.iter().copied();
        let found = functions.clone().find(|function| function.kind() == kind);
        found.ok_or_else(|| {
            self.machine.unknown_function(name, span, functions.map(Op::kind).collect())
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
        defaults.into_iter().try_for_each(|value| self.machine.number(value.into()))?;
        self.machine.apply(function, Some(span))
    }

    fn unexpected(&self, span: TextRange, expected: &str) -> FileError {
        let found = match &self.text[span.clone()] {
            "" => "the end of the expression".into(),
            token => format!("{token:?}"),
        };
        FileError::at(span, format!("expected {expected}, found {found}"))
    }
}

fn check_nesting(nesting: usize, span: TextRange) -> Result<()> {
    if nesting > MAX_EXPRESSION_NESTING {
        let limit = MAX_EXPRESSION_NESTING;
        return Err(FileError::at(
            span,
            format!("the expression nests deeper than the limit of {limit}"),
        ));
    }
    Ok(())
}
