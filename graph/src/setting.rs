//! A view of a node's settings by key. Validation, merging, fingerprints, stack files and the
//! catalogue all work from it, so that a setting is described once.

use std::fmt;
use std::ops::RangeInclusive;

use crate::catalogue::{Choice, Condition, Interval};
use crate::limits::{MAX_BIOMES, MAX_CLIMATE_INPUTS, MAX_CURVE_POINTS};
use crate::{GraphError, Keyword, LayerSettings, UnknownKeyword};

/// Below this an `f64` holds every whole number, so it may stand for one.
pub(crate) const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// How many pairs a [`Setting::Points`] has, and how many numbers a [`Setting::Numbers`].
pub(crate) const POINT_COUNTS: RangeInclusive<usize> = 2..=MAX_CURVE_POINTS;

/// How many places a [`Setting::Places`] has, and how many numbers each of those.
pub(crate) const PLACE_COUNTS: [RangeInclusive<usize>; 2] =
    [1..=MAX_BIOMES, 1..=MAX_CLIMATE_INPUTS];

/// The settings of a node or a layer, in the order in which fingerprints hash them.
pub(crate) type Settings<'a> = Vec<Keyed<'a>>;

/// A setting with its key in stack files. The fields are those of a [`crate::catalogue::Key`].
pub(crate) struct Keyed<'a> {
    pub key: &'static str,
    pub help: &'static str,
    pub is_required: bool,
    /// It names a key that comes earlier, so that settings can be read in order.
    pub condition: Option<Condition>,
    pub rule: Option<&'static str>,
    pub setting: Setting<'a>,
}

impl Keyed<'_> {
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn only_if(self, condition: Condition) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// States what the check of the whole node asks of this setting.
    pub fn ruled(self, rule: &'static str) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub fn check(self) -> Result<(), Violation> {
        self.setting.check(self.key)
    }
}

/// Leaves out each setting whose [`Condition::Is`] does not hold.
pub(crate) fn applicable(mut settings: Settings<'_>) -> Settings<'_> {
    for index in (0..settings.len()).rev() {
        let Some(Condition::Is { key, keyword }) = settings[index].condition else { continue };
        if !has_keyword(&settings, key, keyword) {
            settings.remove(index);
        }
    }
    settings
}

/// Whether the setting with this key is a keyword, and is now that one.
pub(crate) fn has_keyword(settings: &[Keyed<'_>], key: &str, keyword: &str) -> bool {
    settings.iter().filter(|it| it.key == key).any(|it| {
        matches!(&it.setting, Setting::Keyword(slot) | Setting::KeywordAmong(slot, _) if slot.get() == keyword)
    })
}

/// One setting of a node, with the values that it may take.
pub(crate) enum Setting<'a> {
    Number(&'a mut f64, Limit),
    OptionalNumber(&'a mut Option<f64>, Limit),
    Vector(&'a mut [f64; 3], Limit),
    /// A vector that may be given as one number for all three axes.
    Uniform(&'a mut [f64; 3], Limit),
    /// A vector that may be left out.
    Direction(&'a mut Option<[f64; 3]>),
    Count(&'a mut u32, RangeInclusive<u32>),
    /// A whole number for each axis, where 0 and a missing one mean none.
    Periods(&'a mut [u32]),
    /// The sides of a grid of data. The third is 0 in 2D.
    Size(&'a mut [u32]),
    Seed(&'a mut u64),
    Integer(&'a mut i32),
    /// Pairs of any numbers.
    Points(&'a mut Vec<[f64; 2]>),
    Numbers(&'a mut Vec<f64>),
    /// Lists of any numbers.
    Places(&'a mut Vec<Vec<f64>>),
    /// Text that a value depends on.
    Name(&'a mut String),
    Flag(&'a mut bool),
    /// A flag whose default depends on other settings, and the value that it has in effect.
    OptionalFlag(&'a mut Option<bool>, bool),
    Keyword(&'a mut dyn KeywordSlot),
    /// A keyword that takes only these of its values.
    KeywordAmong(&'a mut dyn KeywordSlot, &'static [&'static str]),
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

impl<'a> Setting<'a> {
    pub fn keyed(self, key: &'static str, help: &'static str) -> Keyed<'a> {
        Keyed { key, help, is_required: false, condition: None, rule: None, setting: self }
    }

    pub fn check(self, key: &'static str) -> Result<(), Violation> {
        let refuse = |problem| Err(Violation { key, problem });
        let within = |limit: Limit, value: f64| match limit.allows(value) {
            true => Ok(()),
            false => refuse(format!("must be {limit}, not {value:?}")),
        };
        let counted = |what: &str, count: usize, range: RangeInclusive<usize>| {
            let (least, most) = (range.start(), range.end());
            match range.contains(&count) {
                true => Ok(()),
                false => refuse(format!("must have from {least} to {most} {what}, not {count}")),
            }
        };
        match self {
            Self::Number(value, limit) | Self::OptionalNumber(Some(value), limit) => {
                within(limit, *value)
            }
            Self::Vector(values, limit) | Self::Uniform(values, limit) => {
                values.iter().try_for_each(|&value| within(limit, value))
            }
            Self::Direction(values) => {
                values.iter().flatten().try_for_each(|&value| within(Limit::Any, value))
            }
            Self::Points(points) => {
                points.as_flattened().iter().try_for_each(|&value| within(Limit::Any, value))?;
                counted("points", points.len(), POINT_COUNTS)
            }
            Self::Numbers(numbers) => {
                numbers.iter().try_for_each(|&value| within(Limit::Any, value))?;
                counted("numbers", numbers.len(), POINT_COUNTS)
            }
            Self::Places(places) => {
                let [count, length] = PLACE_COUNTS;
                counted("places", places.len(), count)?;
                places.iter().try_for_each(|place| {
                    counted("numbers in a place", place.len(), length.clone())?;
                    place.iter().try_for_each(|&value| within(Limit::Any, value))
                })
            }
            Self::Count(count, range) if !range.contains(count) => {
                refuse(format!("must be from {} to {}, not {count}", range.start(), range.end()))
            }
            Self::Layers(layers) if layers.is_empty() => refuse("needs at least one layer".into()),
            Self::Layers(layers) => {
                layers.iter_mut().flat_map(LayerSettings::settings).try_for_each(Keyed::check)
            }
            Self::KeywordAmong(slot, names @ [others @ .., last])
                if !names.contains(&slot.get()) =>
            {
                refuse(format!("must be {} or {last}, not {}", others.join(", "), slot.get()))
            }
            Self::OptionalNumber(None, _)
            | Self::Count(..)
            | Self::Periods(_)
            | Self::Size(_)
            | Self::Name(_)
            | Self::Seed(_)
            | Self::Integer(_)
            | Self::Flag(_)
            | Self::OptionalFlag(..)
            | Self::Keyword(_)
            | Self::KeywordAmong(..)
            | Self::Label(_) => Ok(()),
        }
    }

    /// Appends bytes that are equal exactly when two settings of one key mean the same.
    pub fn encode(self, bytes: &mut Vec<u8>) {
        // Adding 0 turns -0 into +0.
        let mut number = |value: f64| bytes.extend((value + 0.0).to_le_bytes());
        match self {
            Self::Number(value, _) => number(*value),
            Self::OptionalNumber(value, _) => number(value.unwrap_or(f64::INFINITY)),
            Self::Vector(values, _) | Self::Uniform(values, _) => {
                values.iter().copied().for_each(number)
            }
            // The fingerprints of version 1 have the z axis for one that is left out.
            Self::Direction(values) => {
                values.unwrap_or([0.0, 0.0, 1.0]).into_iter().for_each(number)
            }
            Self::Count(count, _) => bytes.extend(count.to_le_bytes()),
            Self::Periods(wholes) | Self::Size(wholes) => {
                bytes.extend(wholes.iter().flat_map(|it| it.to_le_bytes()))
            }
            Self::Points(points) => {
                number(points.len() as f64);
                points.as_flattened().iter().copied().for_each(number);
            }
            Self::Numbers(numbers) => {
                number(numbers.len() as f64);
                numbers.iter().copied().for_each(number);
            }
            Self::Places(places) => {
                number(places.len() as f64);
                number(places.first().map_or(0, Vec::len) as f64);
                places.iter().flatten().copied().for_each(number);
            }
            Self::Name(name) => encode_text(name, bytes),
            Self::Integer(integer) => bytes.extend(integer.to_le_bytes()),
            Self::Seed(seed) => bytes.extend(seed.to_le_bytes()),
            Self::Flag(&mut flag) | Self::OptionalFlag(_, flag) => bytes.push(u8::from(flag)),
            Self::Keyword(keyword) | Self::KeywordAmong(keyword, _) => {
                encode_text(keyword.get(), bytes)
            }
            Self::Label(_) => {}
            Self::Layers(layers) => {
                bytes.extend((layers.len() as u64).to_le_bytes());
                for Keyed { setting, .. } in layers.iter_mut().flat_map(LayerSettings::settings) {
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
    pub fn interval(self) -> Interval {
        let Interval { low, high, .. } = Interval::FINITE;
        let (low, high, excludes_low) = match self {
            Self::Any => (low, high, false),
            Self::Positive => (0.0, high, true),
            Self::NotNegative => (0.0, high, false),
            Self::Between(low, high) => (low, high, false),
        };
        Interval { low, high, excludes_low }
    }

    pub fn allows(self, value: f64) -> bool {
        self.interval().contains(value)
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
    fn choices(&self) -> Vec<Choice>;
}

impl<K: Keyword> KeywordSlot for K {
    fn get(&self) -> &'static str {
        self.name()
    }

    fn set(&mut self, text: &str) -> Result<(), UnknownKeyword> {
        *self = K::parse(text)?;
        Ok(())
    }

    fn choices(&self) -> Vec<Choice> {
        let choice = |it: &K| Choice { name: it.name(), aliases: it.aliases(), help: it.help() };
        K::ALL.iter().map(choice).collect()
    }
}
