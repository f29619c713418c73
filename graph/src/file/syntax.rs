//! The words of an expression: what the parser accepts and the saver writes.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::TYPES;
use super::error::{FileError, Result, TextRange};
use crate::{Binary, Op};

/// How tightly an operator holds its operands, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

/// An operator between two values.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operator {
    pub symbol: &'static str,
    pub function: Binary,
    pub precedence: Precedence,
    /// `a > b` is `b < a`.
    pub swaps: bool,
}

/// A symbol comes before any that it starts with.
pub(super) const OPERATORS: [Operator; 11] = {
    const fn new(symbol: &'static str, function: Binary, precedence: Precedence) -> Operator {
        Operator { symbol, function, precedence, swaps: false }
    }
    [
        new("+", Binary::Add, Precedence::Sum),
        new("-", Binary::Subtract, Precedence::Sum),
        new("*", Binary::Multiply, Precedence::Product),
        new("/", Binary::Divide, Precedence::Product),
        new("%", Binary::Modulo, Precedence::Product),
        new("==", Binary::Equal, Precedence::Comparison),
        new("!=", Binary::NotEqual, Precedence::Comparison),
        new("<=", Binary::LessOrEqual, Precedence::Comparison),
        new("<", Binary::Less, Precedence::Comparison),
        Operator { swaps: true, ..new(">=", Binary::LessOrEqual, Precedence::Comparison) },
        Operator { swaps: true, ..new(">", Binary::Less, Precedence::Comparison) },
    ]
};

/// The ops that an expression can call: those with inputs and no settings.
pub(super) static FUNCTIONS: LazyLock<Vec<&Op>> = LazyLock::new(|| {
    TYPES
        .iter()
        .filter(|&op| {
            !op.inputs().is_empty() && op.lists().is_empty() && op.clone().settings().is_empty()
        })
        .collect()
});

#[derive(PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(Cow<'a, str>),
    /// A name and the opening parenthesis after it. Its span is the name's.
    Call(&'a str),
    Operator(Operator),
    Open,
    Close,
    Comma,
    End,
}

/// Splits an expression into tokens.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    pub fn token(&mut self) -> Result<(Token<'a>, TextRange)> {
        self.rest = self.rest.trim_start();
        let start = self.offset();
        let token = match self.rest.chars().next() {
            None => Ok(Token::End),
            Some('0'..='9' | '.') => self.number(),
            Some('`') => self.quoted_name(),
            Some(first) if in_identifier(first) => {
                let name = self.dotted_name();
                self.rest = self.rest.trim_start();
                let token =
                    if self.eat("(") { Token::Call(name) } else { Token::Name(name.into()) };
                return Ok((token, start..start + name.len()));
            }
            Some(_) => self.symbol(),
        };
        let span = start..self.offset();
        match token {
            Ok(token) => Ok((token, span)),
            Err(message) => Err(FileError::at(span, message)),
        }
    }

    /// A word, or several with dots between them, as in `lib.biome.top`.
    fn dotted_name(&mut self) -> &'a str {
        let start = self.offset();
        self.take_while(in_identifier);
        while let Some(rest) =
            self.rest.strip_prefix('.').filter(|it| it.starts_with(in_identifier))
        {
            self.rest = rest;
            self.take_while(in_identifier);
        }
        &self.text[start..self.offset()]
    }

    fn number(&mut self) -> std::result::Result<Token<'a>, String> {
        let start = self.offset();
        let in_number = |c| in_identifier(c) || c == '.';
        if self.take_while(in_number).ends_with(['e', 'E']) && (self.eat("-") || self.eat("+")) {
            self.take_while(in_number);
        }
        let digits = &self.text[start..self.offset()];
        match digits.parse::<f64>() {
            Ok(number) if (number as f32).is_finite() => Ok(Token::Number(number)),
            Ok(_) => Err(format!("{digits} is outside ±3.4e38")),
            Err(_) => Err(format!("{digits:?} is not a number")),
        }
    }

    fn quoted_name(&mut self) -> std::result::Result<Token<'a>, String> {
        let start = self.offset();
        while self.eat("`") {
            self.take_while(|c| c != '`');
            if !self.eat("`") {
                return Err("this name has no closing backtick".into());
            }
        }
        Ok(Token::Name(self.text[start + 1..self.offset() - 1].replace("``", "`").into()))
    }

    fn symbol(&mut self) -> std::result::Result<Token<'a>, String> {
        if let Some(operator) = OPERATORS.into_iter().find(|operator| self.eat(operator.symbol)) {
            return Ok(Token::Operator(operator));
        }
        // Any character beyond ASCII is white space or part of a name.
        let (symbol, rest) = self.rest.split_at(1);
        self.rest = rest;
        match symbol {
            "(" => Ok(Token::Open),
            ")" => Ok(Token::Close),
            "," => Ok(Token::Comma),
            _ => {
                let symbols = OPERATORS.map(|operator| operator.symbol).join(" ");
                Err(format!("unexpected {symbol:?}; the operators are {symbols}"))
            }
        }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

/// All of Unicode is allowed, not only its letters, because many scripts write words with marks.
fn in_identifier(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}

/// Whether an expression can hold the name with neither backticks nor dots.
pub(super) fn is_word(name: &str) -> bool {
    name.chars().all(in_identifier) && name.starts_with(|c: char| !c.is_ascii_digit())
}

/// A name as an expression writes it.
pub(super) fn quote(name: &str) -> String {
    match is_word(name) {
        true => name.into(),
        false => format!("`{}`", name.replace('`', "``")),
    }
}
