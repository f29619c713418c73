//! What derivatives are written in.

use noiseloom_graph::{Binary, Unary};

/// Builds an expression from functions of values. A derivative is such an expression, so it has
/// bounds, and shares what it can with the value.
pub trait Algebra {
    /// Names an expression.
    type Term: Copy;

    /// The constant 0.
    const ZERO: Self::Term;

    /// A function of one term.
    fn unary(&mut self, function: Unary, a: Self::Term) -> Self::Term;
    /// A function of two terms.
    fn binary(&mut self, function: Binary, a: Self::Term, b: Self::Term) -> Self::Term;
    /// `then` where `condition` is above 0, else `otherwise`.
    fn select(
        &mut self,
        condition: Self::Term,
        then: Self::Term,
        otherwise: Self::Term,
    ) -> Self::Term;
}

/// An operand with its derivative.
#[derive(Clone, Copy, Debug)]
pub struct Moving<T> {
    /// The operand.
    pub value: T,
    /// Its derivative.
    pub rate: T,
}
