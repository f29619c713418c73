//! The chunks around a viewer, in rings that get coarser outwards.

use std::hash::{Hash, Hasher};

use noiseloom_graph::{Placement, from_fixed};

use super::{MeshError, MeshRegion};
use crate::{Error, Position, Region3};

/// Nested cubes of chunks around a viewer, of which each has twice the step of the one inside it.
///
/// ```
/// use noiseloom::Rings;
///
/// let chunks = Rings::new(32, 1.0, 4).around([100.0, 40.0, -7.0])?;
/// assert_eq!(chunks.len(), 6 * 6 * 6 + 3 * (6 * 6 * 6 - 3 * 3 * 3));
/// # Ok::<(), noiseloom::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Rings {
    side: u32,
    step: f64,
    levels: u32,
    reach: u32,
}

/// One chunk of [`Rings`]. It is equal to another exactly if they have the same cells and seams, so
/// it can be the key of a mesh. It converts to a [`MeshRegion`].
#[derive(Clone, Copy, Debug)]
pub struct RingChunk {
    cells: Cells,
    level: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cells {
    index: [i32; 3],
    side: u32,
    /// In fixed point.
    step: i64,
    coarser: u32,
}

impl PartialEq for RingChunk {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl Eq for RingChunk {}

impl Hash for RingChunk {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.cells.hash(hasher);
    }
}

impl Rings {
    /// Chunks of `side` cells, which is even, at `levels` levels from 1 to 32. The finest has `step`.
    pub fn new(side: u32, step: f64, levels: u32) -> Self {
        Self { side, step, levels, reach: 1 }
    }

    /// Sets how many chunks of each level, from 1 to 8, are split on each side of the viewer's. The
    /// default is 1. A level's cube is `4 * reach + 2` chunks wide.
    pub fn reach(self, reach: u32) -> Self {
        Self { reach, ..self }
    }

    /// The chunks around a viewer, from the finest to the coarsest. They fill the outermost cube
    /// without overlap, as far as that lies in the world.
    pub fn around(&self, viewer: [f64; 3]) -> Result<Vec<RingChunk>, Error> {
        let Self { side, step, levels, reach } = *self;
        for (setting, value, most) in
            [("side", side, 512), ("levels", levels, 32), ("reach", reach, 8)]
        {
            if !(1..=most).contains(&value) {
                return Err(MeshError::Rings { setting, value, most }.into());
            }
        }
        if side % 2 == 1 {
            return Err(MeshError::OddSize([side; 3]).into());
        }
        Region3::chunk_at_level([0; 3], side, step, levels - 1).check()?;
        let finest = i128::from(Placement::of(&Region3::chunk([0; 3], 1, step))?.step[0]);
        let (viewer, reach) = (Position::try_from(viewer)?.to_fixed(), i128::from(reach));
        let own = |level: u32| {
            viewer.map(|it| i128::from(it).div_euclid((finest * i128::from(side)) << level))
        };
        let is_split = |level: u32, index: [i128; 3]| {
            index.iter().zip(own(level)).all(|(index, own)| (index - own).abs() <= reach)
        };

        let (width, mut chunks) = (4 * reach + 2, Vec::new());
        for (level, place) in
            (0..levels).flat_map(|level| (0..width.pow(3)).map(move |at| (level, at)))
        {
            let (place, parent) =
                ([place % width, place / width % width, place / width / width], own(level + 1));
            let index = [0, 1, 2].map(|axis| 2 * (parent[axis] - reach) + place[axis]);
            if level > 0 && is_split(level, index) {
                continue;
            }
            let narrow = index.map(|it| it as i32);
            if narrow.map(i128::from) != index {
                return Err(MeshError::Far.into());
            }
            let region = Region3::chunk_at_level(narrow, side, step, level);
            let MeshRegion { coarser, .. } = MeshRegion::new(region).with_coarser(|way| {
                let parent = [0, 1, 2].map(|axis| (index[axis] + i128::from(way[axis])) >> 1);
                level + 1 < levels && !is_split(level + 1, parent)
            });
            if region.subregion([0; 3], [side + 1; 3]).check().is_ok() {
                let step = (finest << level) as i64;
                chunks
                    .push(RingChunk { cells: Cells { index: narrow, side, step, coarser }, level });
            }
        }
        Ok(chunks)
    }
}

impl RingChunk {
    /// Its place among the chunks of its level, as in [`Region3::chunk_at_level`].
    pub fn index(&self) -> [i32; 3] {
        self.cells.index
    }

    /// How often the finest step is doubled.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// Its cells.
    pub fn region(&self) -> Region3 {
        Region3::chunk(self.cells.index, self.cells.side, from_fixed(self.cells.step))
    }
}

impl From<RingChunk> for MeshRegion {
    fn from(chunk: RingChunk) -> Self {
        Self { region: chunk.region(), coarser: chunk.cells.coarser }
    }
}
