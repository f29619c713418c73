//! A view of a node's settings by key. Validation, merging, fingerprints and stack files all
//! work from it, so that a setting is described once.

use std::fmt;
use std::ops::RangeInclusive;

use crate::{GraphError, Keyword, LayerSettings, UnknownKeyword};

/// Settings with their keys in stack files.
pub(crate) type Settings<'a> = Vec<(&'static str, Setting<'a>)>;

/// One setting of a node, with the values that it may take.
pub(crate) enum Setting<'a> {
    Number(&'a mut f64, Limit),
    OptionalNumber(&'a mut Option<f64>, Limit),
    Vector(&'a mut [f64; 3], Limit),
    /// A vector that may be left out.
    Direction(&'a mut Option<[f64; 3]>),
    Count(&'a mut u32, RangeInclusive<u32>),
    /// A whole number for each axis, where 0 and a missing one mean none.
    Periods(&'a mut [u32]),
    Seed(&'a mut u64),
    Integer(&'a mut i32),
    /// Pairs of any numbers.
    Points(&'a mut Vec<[f64; 2]>),
    Flag(&'a mut bool),
    /// A flag whose default depends on other settings, and the value that it has in effect.
    OptionalFlag(&'a mut Option<bool>, bool),
    Keyword(&'a mut dyn KeywordSlot),
    /// Text for people, which never changes a value.
    Label(&'a mut Option<String>),
    Layers(&'a mut Vec<LayerSettings>),
}

/// A setting outside its limits.
#[derive(Debug)]
pub(crate) struct Violation {
    pub key: &'static str,
    /// Completes a sentence that starts with the key.
    pub problem: String,
}

impl Violation {
    pub fn in_node(self, node: &str) -> GraphError {
        GraphError::Setting { node: node.into(), key: self.key, problem: self.problem }
    }
}

impl Setting<'_> {
    pub fn check(self, key: &'static str) -> Result<(), Violation> {
        let refuse = |problem| Err(Violation { key, problem });
        let within = |limit: Limit, value: f64| match limit.allows(value) {
            true => Ok(()),
            false => refuse(format!("must be {limit}, not {value:?}")),
        };
        match self {
            Self::Number(value, limit) | Self::OptionalNumber(Some(value), limit) => {
                within(limit, *value)
            }
            Self::Vector(values, limit) => {
                values.iter().try_for_each(|&value| within(limit, value))
            }
            Self::Direction(values) => {
                values.iter().flatten().try_for_each(|&value| within(Limit::Any, value))
            }
            Self::Points(points) => {
                points.as_flattened().iter().try_for_each(|&value| within(Limit::Any, value))
            }
            Self::Count(count, range) if !range.contains(count) => {
                refuse(format!("must be from {} to {}, not {count}", range.start(), range.end()))
            }
            Self::Layers(layers) if layers.is_empty() => refuse("needs at least one layer".into()),
            Self::Layers(layers) => {
                let mut settings = layers.iter_mut().flat_map(LayerSettings::settings);
                settings.try_for_each(|(key, setting)| setting.check(key))
            }
            _ => Ok(()),
        }
    }

    /// Appends bytes that are equal exactly when two settings of one key mean the same.
    pub fn encode(self, bytes: &mut Vec<u8>) {
        // Adding 0 turns -0 into +0.
        let mut number = |value: f64| bytes.extend((value + 0.0).to_le_bytes());
        match self {
            Self::Number(value, _) => number(*value),
            Self::OptionalNumber(value, _) => number(value.unwrap_or(f64::INFINITY)),
            Self::Vector(values, _) => values.iter().copied().for_each(number),
            // The fingerprints of version 1 have the z axis for one that is left out.
            Self::Direction(values) => {
                values.unwrap_or([0.0, 0.0, 1.0]).into_iter().for_each(number)
            }
            Self::Count(count, _) => bytes.extend(count.to_le_bytes()),
            Self::Periods(periods) => bytes.extend(periods.iter().flat_map(|it| it.to_le_bytes())),
            Self::Points(points) => {
                number(points.len() as f64);
                points.as_flattened().iter().copied().for_each(number);
            }
            Self::Integer(integer) => bytes.extend(integer.to_le_bytes()),
            Self::Seed(seed) => bytes.extend(seed.to_le_bytes()),
            Self::Flag(&mut flag) | Self::OptionalFlag(_, flag) => bytes.push(u8::from(flag)),
            Self::Keyword(keyword) => encode_text(keyword.get(), bytes),
            Self::Label(_) => {}
            Self::Layers(layers) => {
                bytes.extend((layers.len() as u64).to_le_bytes());
                for (_, setting) in layers.iter_mut().flat_map(LayerSettings::settings) {
                    setting.encode(bytes);
                }
            }
        }
    }
}

pub(crate) fn encode_text(text: &str, bytes: &mut Vec<u8>) {
    bytes.extend((text.len() as u64).to_le_bytes());
    bytes.extend(text.as_bytes());
}

/// The numbers that a setting accepts. None accepts what an `f32` cannot hold.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Any,
    Positive,
    NotNegative,
    Between(f64, f64),
}

impl Limit {
    pub fn allows(self, value: f64) -> bool {
        (value as f32).is_finite()
            && match self {
                Self::Any => true,
                Self::Positive => value > 0.0,
                Self::NotNegative => value >= 0.0,
                Self::Between(low, high) => (low..=high).contains(&value),
            }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("a finite number within ±3.4e38"),
            Self::Positive => f.write_str("above 0 and at most 3.4e38"),
            Self::NotNegative => f.write_str("from 0 to 3.4e38"),
            Self::Between(low, high) => write!(f, "from {low} to {high}"),
        }
    }
}

/// A place that holds some [`Keyword`].
pub(crate) trait KeywordSlot {
    fn get(&self) -> &'static str;
    fn set(&mut self, text: &str) -> Result<(), UnknownKeyword>;
}

impl<K: Keyword> KeywordSlot for K {
    fn get(&self) -> &'static str {
        self.name()
    }

    fn set(&mut self, text: &str) -> Result<(), UnknownKeyword> {
        *self = K::parse(text)?;
        Ok(())
    }
}
