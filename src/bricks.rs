//! Reading terrain payloads.

use std::fmt;

use noiseloom_compiler::request::bricks::{
    BRICK_SIDE, CELL_WORDS, HEADER_WORDS, Layout, MIXED_BRICK_WORDS, Materials,
    PALETTE_ENTRY_WORDS, UNIFORM, chunk_state,
};
use noiseloom_simd::Payload;

use crate::{ChunkState, Error};

/// The payload of one terrain chunk: a directory of 4³ bricks, their cells and a palette.
///
/// It is always valid. The default is a chunk of air with side 8. Two are equal if their words are,
/// so the same cells in another order of bricks are not.
#[derive(Clone, Default)]
pub struct Bricks {
    pub(crate) payload: Payload,
}

/// One voxel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// 0 for air. Otherwise the low 24 bits are the palette entry.
    pub shape: u32,
    /// The sky light is in bits 16 to 23.
    pub light: u32,
}

impl Cell {
    /// Whether it is not air.
    pub fn is_solid(self) -> bool {
        self.shape != 0
    }

    /// Its palette entry, which is 0 for air.
    pub fn material(self) -> u32 {
        self.shape & 0x00ff_ffff
    }
}

/// The 4³ cells of a directory entry. Noiseloom stores none that is all air, but other writers may.
#[derive(Clone, Copy, Debug)]
pub struct Brick<'a> {
    origin: [u32; 3],
    /// One cell, or 64.
    cells: &'a [[u32; CELL_WORDS as usize]],
}

impl<'a> Brick<'a> {
    /// The position of its first cell in the chunk.
    pub fn origin(&self) -> [u32; 3] {
        self.origin
    }

    /// The cell that fills it, if it is stored as one.
    pub fn uniform(&self) -> Option<Cell> {
        (self.cells.len() == 1).then(|| self.at(0))
    }

    /// Its 64 cells with their positions in the chunk, z fastest.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = ([u32; 3], Cell)> + use<'a> {
        let brick = *self;
        (0..BRICK_SIDE.pow(3))
            .map(move |index| (coordinates(index, BRICK_SIDE, brick.origin, 1), brick.at(index)))
    }

    fn at(&self, index: u32) -> Cell {
        let [shape, light] = self.cells[index as usize % self.cells.len()];
        Cell { shape, light }
    }
}

/// The position of item `index` in a cube of `side` items that are `step` apart, z fastest.
fn coordinates(index: u32, side: u32, [x, y, z]: [u32; 3], step: u32) -> [u32; 3] {
    [x + index / side / side * step, y + index / side % side * step, z + index % side * step]
}

/// What is wrong with a payload.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum DecodeError {
    /// It ends before its palette does.
    #[error("the payload is cut short: it has {found} bytes and needs {needed}")]
    #[non_exhaustive]
    Truncated { needed: usize, found: usize },
    /// Its first four words are not those of a chunk of this side.
    #[error("the payload's header {header:?} is not that of a chunk with side {side}")]
    #[non_exhaustive]
    Header { header: [u32; 4], side: u32 },
    /// A directory entry points outside the cells.
    #[error(
        "the brick at {origin:?} has the directory entry {entry:#010x}, which points outside the cells"
    )]
    #[non_exhaustive]
    Directory { origin: [u32; 3], entry: u32 },
    /// A solid cell names no solid entry of the palette.
    #[error(
        "the cell at {position:?} has the shape {shape:#010x}, which is not in the palette; is the number of materials right?"
    )]
    #[non_exhaustive]
    Cell { position: [u32; 3], shape: u32 },
}

impl Bricks {
    /// The most bytes that a chunk can need with this side and this number of
    /// [`materials`](crate::Terrain::materials), which is 1 without a palette.
    pub fn required_bytes(side: u32, materials: usize) -> Result<u64, Error> {
        Ok(u64::from(Layout::new([side; 3])?.worst_case_words(Materials::new(materials)?)) * 4)
    }

    /// Checks and copies a payload. It stores neither its side nor its number of
    /// [`materials`](crate::Terrain::materials), which is 1 without a palette.
    ///
    /// Bytes after its palette are ignored, so `bytes` may be a whole slot of a buffer. Bricks may
    /// lie in any order, with gaps, and may share their cells, within
    /// [`required_bytes`](Self::required_bytes).
    pub fn from_bytes(bytes: &[u8], side: u32, materials: usize) -> Result<Self, Error> {
        let (layout, materials) = (Layout::new([side; 3])?, Materials::new(materials)?);
        let words = used_words(bytes, layout, materials)?;
        let mut bricks = Self { payload: Payload::new(layout, words) };
        bricks.payload.state = bricks.check(materials)?;
        Ok(bricks)
    }

    /// The payload, exactly as long as it is used.
    pub fn words(&self) -> &[u32] {
        &self.payload.words
    }

    /// The payload as it is stored: its words in little-endian order.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Cells along each side.
    pub fn side(&self) -> u32 {
        self.payload.layout.side()
    }

    /// Whether it is empty, solid or mixed.
    pub fn state(&self) -> ChunkState {
        self.payload.state
    }

    /// The cell at x, y, z, or `None` outside the chunk.
    pub fn cell(&self, position: [u32; 3]) -> Option<Cell> {
        if position.iter().any(|&coordinate| coordinate >= self.side()) {
            return None;
        }
        let index = self.payload.layout.brick_index(position.map(|it| it / BRICK_SIDE));
        let brick = self.brick(index).ok()?;
        let [x, y, z] = position.map(|coordinate| coordinate % BRICK_SIDE);
        Some(brick.map_or(Cell::default(), |brick| brick.at((x * BRICK_SIDE + y) * BRICK_SIDE + z)))
    }

    /// The bricks that are stored, in directory order.
    pub fn bricks(&self) -> impl Iterator<Item = Brick<'_>> {
        (0..self.payload.layout.bricks()).filter_map(|index| self.brick(index).ok().flatten())
    }

    /// The red, green, blue and alpha of a palette entry's first face, or `None` past the palette.
    pub fn color(&self, material: u32) -> Option<[u8; 4]> {
        let mut entries =
            self.words()[self.words()[0] as usize..].chunks(PALETTE_ENTRY_WORDS as usize);
        entries.nth(material as usize).map(|entry| entry[0].to_le_bytes())
    }

    /// Checks every brick and cell, and tells what they hold.
    fn check(&self, materials: Materials) -> Result<ChunkState, DecodeError> {
        let (mut any_air, mut any_solid) = (false, false);
        for index in 0..self.payload.layout.bricks() {
            let Some(brick) = self.brick(index)? else {
                any_air = true;
                continue;
            };
            for (position, cell) in brick.cells().take(brick.cells.len()) {
                if cell.is_solid() && !(1..=materials.count().into()).contains(&cell.material()) {
                    return Err(DecodeError::Cell { position, shape: cell.shape });
                }
                any_air |= !cell.is_solid();
                any_solid |= cell.is_solid();
            }
        }
        Ok(chunk_state(any_air, any_solid))
    }

    fn brick(&self, index: u32) -> Result<Option<Brick<'_>>, DecodeError> {
        let (words, layout) = (self.words(), self.payload.layout);
        let entry = words[(HEADER_WORDS + index) as usize];
        if entry == 0 {
            return Ok(None);
        }
        let origin = coordinates(index, layout.bricks_per_side(), [0; 3], BRICK_SIDE);
        let start = entry & !UNIFORM;
        let end = start + if entry & UNIFORM == 0 { MIXED_BRICK_WORDS } else { CELL_WORDS };
        if start < layout.cells_start() || end > words[0] {
            return Err(DecodeError::Directory { origin, entry });
        }
        Ok(Some(Brick { origin, cells: words[start as usize..end as usize].as_chunks().0 }))
    }
}

/// Checks the header, and copies the words up to the end of the palette.
fn used_words(bytes: &[u8], layout: Layout, materials: Materials) -> Result<Vec<u32>, DecodeError> {
    let first = |count: u32| {
        let needed = count as usize * 4;
        let own =
            bytes.get(..needed).ok_or(DecodeError::Truncated { needed, found: bytes.len() })?;
        Ok(Vec::from_iter(own.as_chunks().0.iter().copied().map(u32::from_le_bytes)))
    };
    let header = first(HEADER_WORDS)?;
    let header: [u32; 4] = std::array::from_fn(|word| header[word]);
    let palette_words = materials.palette_words();
    let palette_offsets = layout.cells_start()..=layout.worst_case_words(materials) - palette_words;
    match header {
        [palette, 0, 0, 0] if palette_offsets.contains(&palette) => first(palette + palette_words),
        _ => Err(DecodeError::Header { header, side: layout.side() }),
    }
}

impl PartialEq for Bricks {
    fn eq(&self, other: &Self) -> bool {
        self.side() == other.side() && self.words() == other.words()
    }
}

impl Eq for Bricks {}

impl fmt::Debug for Bricks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bricks")
            .field("side", &self.side())
            .field("state", &self.state())
            .field("words", &self.words().len())
            .finish()
    }
}
