//! A region of a batch, and the room that its result takes in the output.

use noiseloom_compiler::request::Grid;
use noiseloom_compiler::request::bricks::{BRICK_SIDE, Layout, Materials};
use noiseloom_compiler::request::ids::sections;
use noiseloom_compiler::request::mesh::Chunk;
use noiseloom_compiler::request::scatter::{POINT_WORDS, Plot};
use noiseloom_shader::passes::records::BLOCK_BRICKS;

use crate::{Goal, GpuError, Job, MeshStatus, PointStatus, Status};

/// A region that has been checked for its job's goal.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// That of fields, ids or terrain.
    Grid(Grid),
    /// That of a mesh, with the first instance of its draw command.
    Chunk(Chunk, u32),
    /// That of scattered points.
    Plot(Plot),
}

/// A region and its place in the output.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The region.
    pub shape: Shape,
    /// In bytes.
    pub offset: u64,
    /// The bytes that a result may take if only the device knows its length. Others take what they
    /// need.
    pub capacity: Option<u64>,
}

pub(crate) fn product(size: [u32; 3]) -> u64 {
    if size.contains(&0) { 0 } else { size.map(u64::from).iter().product() }
}

impl Slot {
    /// A grid of fields or ids at an offset.
    pub fn of(grid: Grid, offset: u64) -> Self {
        Self { shape: Shape::Grid(grid), offset, capacity: None }
    }

    /// Its samples, or the corners of its cells.
    pub(crate) fn grid(&self) -> &Grid {
        match &self.shape {
            Shape::Grid(grid)
            | Shape::Chunk(Chunk { grid, .. }, _)
            | Shape::Plot(Plot { grid, .. }) => grid,
        }
    }

    /// The bricks of the blocks that cover its grid.
    pub(crate) fn bricks(&self) -> u64 {
        let blocks = self.grid().size.map(|samples| samples.div_ceil(2 * BRICK_SIDE));
        product(blocks) * u64::from(BLOCK_BRICKS)
    }

    /// What its runs are made of: a plot's cells, or else bricks.
    pub(crate) fn items(&self) -> u64 {
        if let Shape::Plot(plot) = self.shape { product(plot.cells) } else { self.bricks() }
    }

    /// The even samples of a mesh's faces, whether or not it has seams.
    pub(crate) fn border_samples(&self) -> u64 {
        let faces = Chunk { grid: *self.grid(), coarser: 1, coarse_spacing: 0.0 }.face_samples();
        2 * faces.map(u64::from).iter().sum::<u64>()
    }

    /// The even samples of a mesh's faces if it has seams, and else none.
    pub(crate) fn seam_samples(&self) -> u64 {
        let has_seams = matches!(self.shape, Shape::Chunk(Chunk { coarser: 1.., .. }, _));
        if has_seams { self.border_samples() } else { 0 }
    }
}

fn layout(slot: &Slot) -> Layout {
    Layout::new(slot.grid().size).expect("the caller has checked the chunk's size")
}

impl Job<'_> {
    /// The bytes of a vertex.
    pub fn vertex_bytes(&self) -> u64 {
        4 * (3 + self.floats())
    }

    /// The most vertices that a mesh can have and its slot can hold.
    pub(crate) fn most_vertices(&self, slot: &Slot) -> u64 {
        (slot.capacity.unwrap_or(0) / self.vertex_bytes()).min(3 * slot.grid().len())
    }

    /// The bytes of a slot's status, which is 0 if the length of a result is known beforehand.
    pub(crate) fn status_bytes(&self) -> usize {
        match self.goal {
            Goal::Fields | Goal::Ids(_) => 0,
            Goal::Terrain(_) => size_of::<Status>(),
            Goal::Mesh => size_of::<MeshStatus>(),
            Goal::Points(_) => size_of::<PointStatus>(),
        }
    }

    /// The bytes that every slot of this shape needs.
    pub(crate) fn least_bytes(&self, slot: &Slot) -> u64 {
        let grid = slot.grid();
        match self.goal {
            Goal::Fields => grid.len().saturating_mul(self.floats() * 4),
            Goal::Ids(palette) => {
                (grid.len() * palette.width as u64).next_multiple_of(4)
                    + 4 * product(sections(grid.size))
            }
            Goal::Terrain(terrain) => {
                u64::from(layout(slot).empty_words(Materials::of(terrain))) * 4
            }
            Goal::Mesh | Goal::Points(_) => 4,
        }
    }

    /// The bytes that a runner gives a slot at first. They are enough for anything but a mesh, whose
    /// worst case is dozens of times its usual size.
    pub(crate) fn ample_bytes(&self, slot: &Slot) -> u64 {
        match self.goal {
            Goal::Fields | Goal::Ids(_) => self.least_bytes(slot),
            Goal::Terrain(terrain) => {
                u64::from(layout(slot).worst_case_words(Materials::of(terrain))) * 4
            }
            // A vertex for each cell of all six faces, each with two triangles.
            Goal::Mesh => {
                (4 * slot.border_samples()).min(3 * slot.grid().len()) * (self.vertex_bytes() + 24)
                    + 4
            }
            Goal::Points(_) => slot.items() * 4 * (POINT_WORDS as u64 + self.floats()) + 4,
        }
    }

    /// The multiple of bytes that a slot starts at. A draw command counts a mesh's in vertices.
    pub(crate) fn alignment(&self) -> u64 {
        if let Goal::Mesh = self.goal { self.vertex_bytes() } else { 4 }
    }

    /// The bytes that a slot takes, once it is known to be aligned and large enough.
    pub(crate) fn checked_bytes(&self, slot: &Slot) -> Result<u64, GpuError> {
        GpuError::check_aligned("a region's offset", slot.offset, self.alignment())?;
        let Some(capacity) = slot.capacity else { return Ok(self.least_bytes(slot)) };
        GpuError::check_aligned("a chunk's capacity", capacity, 4)?;
        GpuError::check_room("a chunk's capacity", capacity, self.least_bytes(slot))?;
        Ok(capacity)
    }
}
