//! The names in an expression, for programs that edit stack files.

use std::ops::Range;

use super::syntax::{Lexer, Token, quote};

/// A name that an expression reads or calls.
///
/// ```
/// # use noiseloom_graph as noiseloom;
/// use noiseloom::ExpressionWord;
///
/// let words = ExpressionWord::all_in("min(min, `sea-bed` * 1e-3)");
/// let found = Vec::from_iter(words.iter().map(|word| (word.name.as_str(), word.is_call)));
/// assert_eq!(found, [("min", true), ("min", false), ("sea-bed", false)]);
/// assert_eq!(words[2].span, 9..18);
/// assert_eq!(ExpressionWord::spell("sea-bed"), "`sea-bed`");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExpressionWord {
    /// The name, without backticks.
    pub name: String,
    /// Its bytes in the expression, with any backticks.
    pub span: Range<usize>,
    /// Whether it is a function's.
    pub is_call: bool,
}

impl ExpressionWord {
    /// The names in an expression, in order. It passes over faults, so the text may be unfinished.
    pub fn all_in(expression: &str) -> Vec<Self> {
        let (mut lexer, mut words) = (Lexer::new(expression), Vec::new());
        loop {
            let Ok((token, span)) = lexer.token() else { continue };
            match token {
                Token::End => return words,
                Token::Name(name) => words.push(Self { name: name.into(), span, is_call: false }),
                Token::Call(name) => words.push(Self { name: name.into(), span, is_call: true }),
                Token::Number(_) | Token::Operator(_) => {}
                Token::Open | Token::Close | Token::Comma => {}
            }
        }
    }

    /// A name as an expression writes it: in backticks, unless it is one bare word.
    pub fn spell(name: &str) -> String {
        quote(name)
    }
}
