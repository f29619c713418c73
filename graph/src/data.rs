//! A grid of the user's own values, placed in the world.

use std::ops::RangeInclusive;

use crate::limits::{MAX_DATA_MAGNITUDE, MAX_DATA_SIDE, MAX_DATA_VALUES};
use crate::setting::{Limit, Setting, Settings, Violation};
use crate::{POSITION_LIMIT, keywords};

const NAME_RULE: &str = "must not be empty";
const SIZE_RULE: &str = "must have at most 2^26 values in all";
const HIGH_RULE: &str = "must not be below `low`";

keywords! {
    /// How [`Data`] is read between its values.
    #[non_exhaustive]
    pub enum Filter {
        /// The nearest value, which suits ids.
        Nearest = "nearest",
        /// A straight blend of the 2 nearest values along each axis.
        Linear = "linear",
        /// A smooth Catmull-Rom spline through the 4 nearest values along each axis.
        Cubic = "cubic",
    }
}

keywords! {
    /// What lies beyond the edges of [`Data`].
    #[non_exhaustive]
    pub enum Edge {
        /// The value at the nearest edge.
        Clamp = "clamp",
        /// The grid again.
        Repeat = "repeat",
    }
}

/// A 2D or 3D grid of values that are bound at run time, by name.
///
/// Value `i` lies at `origin + i * spacing` and the first axis runs fastest, as in a
/// [`Region`](crate::Region). A 2D grid lies in the plane of a 2D request, and on the ground (xz)
/// in 3D.
///
/// The setters never clamp or fail: compiling reports a setting that is out of range.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Data {
    /// The name that binds its values.
    pub name: String,
    /// The values along each of its own axes. The third is 0 for a 2D grid.
    pub size: [u32; 3],
    /// The least value that it may hold. Default -1.
    pub low: f64,
    /// The greatest value that it may hold. Default 1.
    pub high: f64,
    /// Where its first value lies in the world. Default the origin.
    pub origin: [f64; 3],
    /// The distance between values along each world axis. Default 1.
    pub spacing: [f64; 3],
    /// How it is read between values. Default [`Filter::Linear`].
    pub filter: Filter,
    /// What lies beyond it. Default [`Edge::Clamp`].
    pub edge: Edge,
}

impl Data {
    /// A grid with `size` values along each of 2 or 3 axes.
    pub fn new<const D: usize>(name: &str, size: [u32; D]) -> Self {
        const { assert!(D == 2 || D == 3, "a grid has 2 or 3 dimensions") };
        // A third side of 0 must be refused, and not make the grid a 2D one.
        let size = if size.contains(&0) { [0; D] } else { size };
        Self {
            name: name.into(),
            size: [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(0)),
            low: -1.0,
            high: 1.0,
            origin: [0.0; 3],
            spacing: [1.0; 3],
            filter: Filter::Linear,
            edge: Edge::Clamp,
        }
    }

    /// Sets [`low`](#structfield.low) and [`high`](#structfield.high).
    pub fn range(self, range: RangeInclusive<f32>) -> Self {
        Self { low: (*range.start()).into(), high: (*range.end()).into(), ..self }
    }

    /// Sets [`origin`](#structfield.origin).
    pub fn origin(self, origin: [f64; 3]) -> Self {
        Self { origin, ..self }
    }

    /// Sets [`spacing`](#structfield.spacing).
    pub fn spacing(self, spacing: [f64; 3]) -> Self {
        Self { spacing, ..self }
    }

    /// Sets [`filter`](#structfield.filter).
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`edge`](#structfield.edge).
    pub fn edge(self, edge: Edge) -> Self {
        Self { edge, ..self }
    }

    /// What its values must be.
    pub fn declaration(&self) -> DataDeclaration {
        DataDeclaration {
            name: self.name.clone(),
            size: sides(&self.size).to_vec(),
            range: self.low as f32..=self.high as f32,
        }
    }

    pub(crate) fn settings(&mut self) -> Settings<'_> {
        let value = Limit::Between(-MAX_DATA_MAGNITUDE, MAX_DATA_MAGNITUDE);
        let in_world = Limit::Between(1.0 - POSITION_LIMIT, POSITION_LIMIT - 1.0);
        vec![
            Setting::Name(&mut self.name)
                .keyed("name", "The name that binds its values.")
                .required()
                .ruled(NAME_RULE),
            Setting::Size(&mut self.size)
                .keyed("size", "The number of values along each of its own axes.")
                .required()
                .ruled(SIZE_RULE),
            Setting::Number(&mut self.low, value).keyed("low", "The least value that it may hold."),
            Setting::Number(&mut self.high, value)
                .keyed("high", "The greatest value that it may hold.")
                .ruled(HIGH_RULE),
            Setting::Vector(&mut self.origin, in_world)
                .keyed("origin", "Where its first value lies in the world."),
            Setting::Uniform(&mut self.spacing, Limit::Between(1.0 / 65536.0, POSITION_LIMIT))
                .keyed("spacing", "The distance between values along each world axis."),
            Setting::Keyword(&mut self.filter).keyed("filter", "How it is read between values."),
            Setting::Keyword(&mut self.edge).keyed("edge", "What lies beyond it."),
        ]
    }

    pub(crate) fn check(&self) -> Result<(), Violation> {
        let DataDeclaration { name, size, range } = self.declaration();
        let fits = size.iter().all(|side| (1..=MAX_DATA_SIDE).contains(side))
            && size.iter().map(|&side| u128::from(side)).product::<u128>()
                <= MAX_DATA_VALUES as u128;
        let (key, problem) = if name.is_empty() {
            ("name", NAME_RULE.into())
        } else if !fits {
            (
                "size",
                format!("{SIZE_RULE}, with 1 to 2^20 along each axis; {name:.80} has {size:?}"),
            )
        } else if range.is_empty() {
            ("high", HIGH_RULE.into())
        } else {
            return Ok(());
        };
        Err(Violation { key, problem })
    }
}

/// The 2 or 3 sides that a [`Data::size`] has.
pub(crate) fn sides(size: &[u32]) -> &[u32] {
    size.strip_suffix(&[0]).unwrap_or(size)
}

/// The [`Data::size`] of 2 or 3 sides, none of them 0.
pub(crate) fn size_of(sides: &[u32]) -> Option<[u32; 3]> {
    match *sides {
        [width, height] => Some([width, height, 0]),
        [width, height, depth] if depth > 0 => Some([width, height, depth]),
        _ => None,
    }
}

/// What the values of a graph's [`Data`] with one name must be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DataDeclaration {
    /// The name that binds them.
    pub name: String,
    /// How many there are along each of 2 or 3 axes.
    pub size: Vec<u32>,
    /// Where they all lie.
    pub range: RangeInclusive<f32>,
}

impl DataDeclaration {
    /// How many values there are in all.
    pub fn count(&self) -> usize {
        self.size.iter().map(|&side| side as usize).product()
    }
}
