//! The cells of one mesh.

use noiseloom_compiler::request::mesh::Chunk;
use noiseloom_compiler::request::{Grid, lod_spacing};
use noiseloom_graph::{Axes, from_fixed};
use noiseloom_kernels::surface::seam::neighbour_bit;

use crate::{Error, Lod, Region3};

const MAX_SIDE: u32 = 2048;
const MAX_CELLS: u64 = 1 << 27;

/// Why a chunk cannot be meshed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// The region has this size, which is too large.
    #[error(
        "a mesh's region may have at most {MAX_SIDE} cells along an axis and {MAX_CELLS} in all, not {}x{}x{}; mesh it in chunks",
        .0[0], .0[1], .0[2]
    )]
    Size([u32; 3]),
    /// A region with coarser neighbours has this size, which they cannot halve.
    #[error(
        "a mesh's region with coarser neighbours must have an even size along each axis, not {}x{}x{}",
        .0[0], .0[1], .0[2]
    )]
    OddSize([u32; 3]),
    /// The viewer is so far out that the finest chunks have no 32-bit index.
    #[error("the viewer is more than 2^31 chunks from the origin; use larger chunks")]
    Far,
    /// A setting of [`Rings`](crate::Rings) is out of its range.
    #[error("the rings' {setting} must be from 1 to {most}, not {value}")]
    #[non_exhaustive]
    Rings {
        /// Its name.
        setting: &'static str,
        /// What it was set to.
        value: u32,
        /// Its limit.
        most: u32,
    },
}

/// A region to be meshed, and which of its neighbours are coarser. A [`Region3`] converts to one
/// with none.
///
/// Each sample of the region is the first corner of one cell. So the mesh reaches one step past the
/// last sample, to where the next chunk begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct MeshRegion {
    pub(super) region: Region3,
    pub(super) coarser: u32,
}

impl From<Region3> for MeshRegion {
    fn from(region: Region3) -> Self {
        Self::new(region)
    }
}

impl MeshRegion {
    /// The region, with no coarser neighbour.
    pub fn new(region: Region3) -> Self {
        Self { region, coarser: 0 }
    }

    /// The region with the neighbours for which `is_coarser` holds one level coarser. It is asked
    /// about all 26 that touch a face, an edge or a corner, each as -1, 0 or 1 along x, y and z.
    ///
    /// Such a neighbour has twice the step, the same [`Lod`], and samples at the region's corners.
    /// It needs no change itself.
    pub fn with_coarser(self, mut is_coarser: impl FnMut([i32; 3]) -> bool) -> Self {
        let all = (0..27).map(|index| [index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1]);
        let coarser = all.filter(|&way| way != [0; 3] && is_coarser(way)).map(neighbour_bit).sum();
        Self { coarser, ..self }
    }

    /// Whether the neighbour that lies -1, 0 or 1 chunks away along x, y and z is coarser. Any
    /// other chunk is no neighbour.
    ///
    /// ```
    /// use noiseloom::{MeshRegion, Region3};
    ///
    /// let chunk = MeshRegion::new(Region3::chunk([0; 3], 16, 1.0)).with_coarser(|[x, _, _]| x == 1);
    /// assert!(chunk.is_coarser([1, -1, 0]));
    /// assert!(!chunk.is_coarser([0, 1, 0]) && !chunk.is_coarser([4, 0, 0]));
    /// ```
    pub fn is_coarser(&self, way: [i32; 3]) -> bool {
        way.iter().all(|part| (-1..=1).contains(part)) && self.coarser & neighbour_bit(way) != 0
    }

    /// The region.
    pub fn region(&self) -> Region3 {
        self.region
    }

    /// Checks the size and the place. `lod` applies unless the region has its own.
    pub(crate) fn chunk(&self, lod: Lod) -> Result<Chunk, Error> {
        let Self { region, coarser } = *self;
        let size = region.size();
        if !region.is_empty()
            && (size.iter().any(|&side| side > MAX_SIDE) || region.len() as u64 > MAX_CELLS)
        {
            return Err(MeshError::Size(size).into());
        }
        if coarser != 0 && size.iter().any(|side| side % 2 == 1) {
            return Err(MeshError::OddSize(size).into());
        }
        let corners = if region.is_empty() { [0; 3] } else { size.map(|cells| cells + 1) };
        let grid = Grid::new(&region.subregion([0; 3], corners), Axes::ALL, lod)?;
        let step = grid.step.into_iter().min().map_or(0.0, from_fixed);
        let coarse_spacing = lod_spacing(region.lod().unwrap_or(lod), 2.0 * step)?;
        Ok(Chunk { grid, coarser: if grid.is_empty() { 0 } else { coarser }, coarse_spacing })
    }
}
