//! The inputs that take a list of nodes. They follow a node's other inputs.

use std::ops::RangeInclusive;

use crate::Op;
use crate::limits::{MAX_BIOMES, MAX_CASES, MAX_CLIMATE_INPUTS, MAX_CURVE_POINTS};
use crate::setting::Violation;

/// A place of a node that several nodes fill.
#[derive(Clone, Debug)]
pub struct List {
    /// Its key in stack files.
    pub key: &'static str,
    /// How many nodes it takes. One that takes 0 may be left out.
    pub count: RangeInclusive<usize>,
    /// What it means, in one line.
    pub help: &'static str,
    /// How its length follows from a setting.
    pub rule: Option<&'static str>,
}

const CLIMATE: List = List {
    key: "climate",
    count: 1..=MAX_CLIMATE_INPUTS,
    help: "The coordinates of the space of climates.",
    rule: Some("must have one input for each number of a place in `at`"),
};
const VALUES: List = List {
    key: "values",
    count: 0..=MAX_BIOMES,
    help: "What is blended. If it is left out, the node gives the nearest biome's id.",
    rule: Some("must have one value for each place in `at`"),
};
const CASES: List = List {
    key: "cases",
    count: 1..=MAX_CASES,
    help: "The result for each id, from 0 on.",
    rule: None,
};
const OUTPUTS: List = List {
    key: "outputs",
    count: 2..=MAX_CURVE_POINTS,
    help: "What the curve passes through.",
    rule: Some("must have one output for each number in `at`"),
};

impl Op {
    /// The inputs that are lists, in order.
    pub fn lists(&self) -> &'static [List] {
        if let Self::Biomes(_) = self {
            &[CLIMATE, VALUES]
        } else if let Self::Spline(_) = self {
            &[OUTPUTS]
        } else if let Self::Switch = self {
            &[CASES]
        } else {
            &[]
        }
    }

    /// The part of all a node's `inputs` that each of its [`lists`](Self::lists) has.
    pub fn listed<'a, T>(&self, inputs: &'a [T]) -> Vec<&'a [T]> {
        let rest = inputs.get(self.inputs().len()..).unwrap_or_default();
        if let Self::Biomes(places) = self {
            let climate = places.first().map_or(0, Vec::len).min(rest.len());
            vec![&rest[..climate], &rest[climate..]]
        } else {
            vec![rest; self.lists().len()]
        }
    }

    /// Checks the length of each list against its limits and the settings.
    pub(crate) fn check_lists(&self, lengths: &[usize]) -> Result<(), Violation> {
        let asked = if let Self::Biomes(places) = self {
            vec![places.first().map_or(0, Vec::len), places.len()]
        } else if let Self::Spline(knots) = self {
            vec![knots.len()]
        } else {
            lengths.to_vec()
        };
        for ((List { key, count, rule, .. }, &length), asked) in
            self.lists().iter().zip(lengths).zip(asked)
        {
            let problem = if !count.contains(&length) {
                format!("must have from {} to {} inputs, not {length}", count.start(), count.end())
            } else if let Some(rule) = rule.filter(|_| length != asked && length > 0) {
                format!("{rule}, which is {asked}")
            } else {
                continue;
            };
            return Err(Violation { key, problem });
        }
        Ok(())
    }
}
