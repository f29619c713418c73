//! Tells the commas between a call's arguments from decimal commas.

use super::error::TextRange;
use super::hints::decimal_comma;
use crate::{Op, Shaping};

/// The commas between the arguments of one call, as offsets in its expression.
#[derive(Default)]
pub(super) struct Commas(Vec<usize>);

impl Commas {
    pub fn add(&mut self, comma: usize) {
        self.0.push(comma);
    }

    pub fn arguments(&self) -> usize {
        self.0.len() + 1
    }

    /// A number that may have been meant with a decimal comma, in a call that ends at the offset
    /// `close` and has as many arguments as `function` can take.
    pub fn doubtful_number(&self, function: &Op, text: &str, close: usize) -> Option<TextRange> {
        // Without its last argument the call would have too few, so every comma separates.
        function.inputs()[self.0.len()].default?;
        // The comma that ends the first argument is the least likely one.
        let commas = self.0.iter().skip(1).chain(self.0.first());
        let numbers = || commas.clone().filter_map(|&comma| decimal_comma(text, comma));
        if self.0.iter().any(|&comma| text[comma + 1..].starts_with(char::is_whitespace)) {
            return numbers().next();
        }
        // Where no comma has a space, only the sense of the call tells.
        let ends = self.0.iter().skip(1).chain([&close]);
        let literal = |(start, end): (&usize, &usize)| text[start + 1..*end].trim().parse().ok();
        let later_arguments: Vec<Option<f32>> = self.0.iter().zip(ends).map(literal).collect();
        let has_fraction = |number: &TextRange| !text[number.clone()].ends_with(",0");
        is_senseless(function, &later_arguments)
            .then(|| numbers().find(has_fraction).or_else(|| numbers().next()))?
    }
}

/// Whether nobody would mean these arguments after the first. Those that are no number are `None`.
fn is_senseless(function: &Op, arguments: &[Option<f32>]) -> bool {
    let defaults = function.inputs().iter().skip(1 + arguments.len()).map(|input| input.default);
    let all = Vec::from_iter(arguments.iter().copied().chain(defaults));
    let is_empty = |range: &[Option<f32>]| range[0].is_some() && range[0] == range[1];
    let has_negative_zero = all.iter().flatten().any(|it| *it == 0.0 && it.is_sign_negative());
    has_negative_zero
        || *function == Op::Shaping(Shaping::Terrace)
            && (all[0] == Some(0.0) || all[1].is_some_and(|smoothness| smoothness > 1.0))
        || *function == Op::Shaping(Shaping::Remap) && all.chunks(2).any(is_empty)
}
