//! Products whose repeated factors are known, so that a square is never negative.

use super::span::{Arithmetic, Ends};

/// A longer product counts as one factor, which keeps the work for each node constant.
const MOST_FACTORS: usize = 8;

/// A value as `scale` times each of its factors.
#[derive(Clone)]
pub(super) struct Product {
    scale: Ends,
    /// The index and span of each, sorted by index. A node may be here several times.
    factors: Vec<(usize, Ends)>,
}

impl Product {
    /// The node with this index, as a single factor.
    pub fn of(index: usize, span: Ends) -> Self {
        match span[0] == span[1] {
            true => Self::number(span),
            false => Self { scale: [1.0; 2], factors: vec![(index, span)] },
        }
    }

    /// A value that is related to no node.
    pub fn number(scale: Ends) -> Self {
        Self { scale, factors: Vec::new() }
    }

    /// `None` if it has too many factors.
    pub fn times(&self, other: &Self, arithmetic: Arithmetic) -> Option<Self> {
        let mut factors = [&self.factors[..], &other.factors].concat();
        factors.sort_by_key(|factor| factor.0);
        let scale = arithmetic.times(self.scale, other.scale);
        // The span of a scale that has overflowed or vanished would not hold the product.
        let is_sound = scale.iter().all(|&end| end.is_normal() && end.abs() < f32::MAX);
        (factors.len() <= MOST_FACTORS && is_sound).then_some(Self { scale, factors })
    }

    /// The product's span, if a factor is repeated.
    pub fn span_with_squares(&self, arithmetic: Arithmetic) -> Option<Ends> {
        let power = |equal: &[(usize, Ends)]| {
            let (span, size) = (equal[0].1, arithmetic.size(equal[0].1));
            let odd = if equal.len() % 2 == 1 { span } else { [1.0; 2] };
            (0..equal.len() / 2 * 2).fold(odd, |power, _| arithmetic.times(power, size))
        };
        let powers = self.factors.chunk_by(|a, b| a.0 == b.0);
        let has_square = powers.clone().count() < self.factors.len();
        has_square.then(|| powers.map(power).fold(self.scale, |a, b| arithmetic.times(a, b)))
    }
}
