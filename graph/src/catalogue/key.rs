//! What the catalogue says of one input or setting.

use std::fmt;
use std::ops::RangeInclusive;

use super::Value;

/// An input or a setting, of a type of node or of a layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Key {
    /// As in stack files.
    pub name: &'static str,
    /// What it means, in one line of Markdown. The wording may change in any release.
    pub help: &'static str,
    /// The values that it takes.
    pub value_type: ValueType,
    /// Whether it must be given.
    pub is_required: bool,
    /// What it is if left out. A required key has none, and neither has one whose absence means
    /// something that no value does.
    pub default: Option<Value>,
    /// When it may be given, if not always.
    pub condition: Option<Condition>,
    /// What else is asked of its value, in words that follow its name: "must have rising inputs".
    pub rule: Option<&'static str>,
}

/// The values that a [`Key`] takes. It prints as words: "a number from 0 to 1".
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ValueType {
    /// A [`Value::Node`], or a number for a constant. All types but this and the next are those of
    /// settings.
    Input,
    /// A list of what an [`Input`](Self::Input) takes, with a length in the range.
    Inputs(RangeInclusive<usize>),
    /// A [`Value::Flag`].
    Flag,
    /// A number in the interval.
    Number(Interval),
    /// A whole number in the range.
    Whole(RangeInclusive<i64>),
    /// Any `u64`, as a whole number or as text of decimal digits.
    Seed,
    /// A list of three numbers.
    #[non_exhaustive]
    Vector {
        /// Where each number lies.
        each: Interval,
        /// Whether one number may stand for all three.
        may_be_one: bool,
    },
    /// A list of whole numbers, one for each axis. Those left out are 0.
    #[non_exhaustive]
    Periods {
        /// Where each number lies.
        each: RangeInclusive<i64>,
        /// The most numbers.
        axes: usize,
    },
    /// A list of 2 or 3 whole numbers in the range.
    Size(RangeInclusive<i64>),
    /// A list of lists of two numbers.
    #[non_exhaustive]
    Points {
        /// Where each number lies.
        each: Interval,
        /// How many pairs there may be.
        count: RangeInclusive<usize>,
    },
    /// A list of any numbers, with a length in the range.
    Numbers(RangeInclusive<usize>),
    /// A list of lists of any numbers.
    #[non_exhaustive]
    Places {
        /// How many lists there may be.
        count: RangeInclusive<usize>,
        /// How many numbers each may have.
        length: RangeInclusive<usize>,
    },
    /// The name or an alias of one of these, as text. Case, spaces, `-` and `_` do not count.
    Keyword(Vec<Choice>),
    /// Any text.
    Text,
    /// A list of at least one [`Value::Table`], each with these keys.
    Tables(Vec<Key>),
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let within = |each: &Interval| match *each == Interval::FINITE {
            true => String::new(),
            false => format!(" {each}"),
        };
        match self {
            Self::Input => f.write_str("a node or a number"),
            Self::Inputs(count) => {
                write!(f, "{} to {} nodes or numbers", count.start(), count.end())
            }
            Self::Numbers(count) => write!(f, "{} to {} numbers", count.start(), count.end()),
            Self::Places { count, length } => {
                let [(least, most), (shortest, longest)] =
                    [count, length].map(|range| range.clone().into_inner());
                write!(f, "{least} to {most} lists of {shortest} to {longest} numbers")
            }
            Self::Flag => f.write_str("`true` or `false`"),
            Self::Number(interval) => write!(f, "a number{}", within(interval)),
            Self::Whole(range) => {
                write!(f, "a whole number from {} to {}", range.start(), range.end())
            }
            Self::Seed => f.write_str("a whole number from 0 to 2^64 - 1"),
            Self::Vector { each, may_be_one } => {
                let one = if *may_be_one { ", or one for all axes" } else { "" };
                write!(f, "3 numbers{}{one}", within(each))
            }
            Self::Periods { each, axes } => {
                write!(f, "up to {axes} whole numbers from {} to {}", each.start(), each.end())
            }
            Self::Size(each) => {
                write!(f, "2 or 3 whole numbers from {} to {}", each.start(), each.end())
            }
            Self::Points { each, count } => {
                write!(f, "{} to {} pairs of numbers{}", count.start(), count.end(), within(each))
            }
            Self::Keyword(choices) => {
                let names = Vec::from_iter(choices.iter().map(|it| format!("`{}`", it.name)));
                write!(f, "one of {}", names.join(", "))
            }
            Self::Text => f.write_str("text"),
            Self::Tables(_) => f.write_str("a list of tables"),
        }
    }
}

/// The numbers that a setting takes. One with no limit of its own ends where `f32` does, at about
/// ±3.4e38.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end, which is taken.
    pub high: f64,
    /// Whether only numbers above the lower end are taken.
    pub excludes_low: bool,
}

impl Interval {
    /// What rounds to a finite `f32`. Rounding overflows from halfway between `f32::MAX` and 2^128.
    pub(crate) const FINITE: Self = {
        let high = (f32::MAX as f64 + (1u128 << 103) as f64).next_down();
        Self { low: -high, high, excludes_low: false }
    };

    /// Whether the number is taken.
    pub fn contains(&self, number: f64) -> bool {
        (self.low..=self.high).contains(&number) && !(self.excludes_low && number == self.low)
    }
}

/// Leaves out an upper end that is only that of `f32`.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { low, high, excludes_low } = *self;
        match (excludes_low, high == Self::FINITE.high) {
            _ if *self == Self::FINITE => f.write_str("within ±3.4e38"),
            (false, false) => write!(f, "from {low} to {high}"),
            (false, true) => write!(f, "from {low} up"),
            (true, false) => write!(f, "above {low} and up to {high}"),
            (true, true) => write!(f, "above {low}"),
        }
    }
}

/// One value of a [`ValueType::Keyword`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// What a walk gives, and what a saved file has.
    pub name: &'static str,
    /// The other names that mean it.
    pub aliases: &'static [&'static str],
    /// What it means, in one line of Markdown. The wording may change in any release.
    pub help: &'static str,
}

/// When a [`Key`] may be given. It prints as words that follow "needs".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// While another key of the node has a certain keyword.
    #[non_exhaustive]
    Is {
        /// The other key.
        key: &'static str,
        /// The name of its keyword.
        keyword: &'static str,
    },
    /// Together with another key of the node, whatever its value.
    #[non_exhaustive]
    Given {
        /// The other key.
        key: &'static str,
    },
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is { key, keyword } => write!(f, "{key} = {keyword:?}"),
            Self::Given { key } => write!(f, "a `{key}`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Interval;

    #[test]
    fn the_widest_interval_is_what_rounds_to_a_finite_f32() {
        assert_eq!(Interval::FINITE.high as f32, f32::MAX);
        assert_eq!(Interval::FINITE.high.next_up() as f32, f32::INFINITY);
    }
}
