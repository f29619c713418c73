//! Biomes at their places in a space of climates.

use crate::limits::{MAX_BIOMES, MAX_CLIMATE_INPUTS};
use crate::{Node, Op};

/// The `width` of biomes that set none.
const DEFAULT_WIDTH: f32 = 0.1;

/// Biomes, each at a place in a space of 1 to 6 climate inputs. Each holds where it is the nearest.
///
/// Only the biomes that are present at a position are computed there.
#[derive(Clone, Debug)]
#[must_use]
pub struct Biomes {
    climate: Vec<Node>,
    places: Vec<Vec<f64>>,
    width: Node,
}

impl Biomes {
    /// From 1 to 256 biomes. A biome's id is its index among the `places`.
    pub fn new<const D: usize>(
        climate: [impl Into<Node>; D],
        places: impl IntoIterator<Item = [f64; D]>,
    ) -> Self {
        const { assert!(D >= 1 && D <= MAX_CLIMATE_INPUTS, "a climate has 1 to 6 inputs") };
        Self {
            climate: climate.map(Into::into).into(),
            places: places.into_iter().take(MAX_BIOMES + 1).map(Vec::from).collect(),
            width: DEFAULT_WIDTH.into(),
        }
    }

    /// A biome shares in a [`blend`](Self::blend) until it is this much further from the climate
    /// than the nearest is. Default 0.1.
    pub fn width(self, width: impl Into<Node>) -> Self {
        Self { width: width.into(), ..self }
    }

    /// The id of the nearest biome. Of two that are as near, it is the lower.
    pub fn id(&self) -> Node {
        let inputs = [std::slice::from_ref(&self.width), &self.climate].concat();
        Node::new(Op::Biomes(self.places.clone()), inputs)
    }

    /// The weighted mean of one value for each biome, which is smooth across their borders.
    pub fn blend(&self, values: impl IntoIterator<Item = impl Into<Node>>) -> Node {
        let Self { climate, places, width } = self.clone();
        let values = Vec::from_iter(values.into_iter().map(Into::into));
        // With no values the node would be the id, so it gets too many and is refused.
        let values = if values.is_empty() { vec![0.into(); places.len() + 1] } else { values };
        Node::new(Op::Biomes(places), [vec![width], climate, values].concat())
    }

    /// The nearest biome's value, out of one for each biome.
    pub fn pick(&self, values: impl IntoIterator<Item = impl Into<Node>>) -> Node {
        self.clone().width(0).blend(values)
    }
}
