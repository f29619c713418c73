//! The layout of a terrain payload, in 32-bit words. `docs/terrain.md` describes the format.

use noiseloom_graph::{Terrain, TerrainError};
use noiseloom_kernels::lanes::Real;

/// Cells along each side of a brick.
pub const BRICK_SIDE: u32 = 4;
/// The words before the directory. The first is the palette's offset.
pub const HEADER_WORDS: u32 = 4;
/// A cell is its shape and then its light.
pub const CELL_WORDS: u32 = 2;
/// The cells of a brick that is not uniform.
pub const MIXED_BRICK_WORDS: u32 = BRICK_SIDE.pow(3) * CELL_WORDS;
/// Six faces, each a colour, a tile's x and y, and flags.
pub const PALETTE_ENTRY_WORDS: u32 = 6 * 4;
/// Marks the directory entry of a brick that stores one cell for all 64.
pub const UNIFORM: u32 = 1 << 31;

const OPAQUE: u32 = 0xff00_0000;

/// How many materials a palette has besides air. A cell's fits in a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Materials(u8);

impl Materials {
    /// The smallest palette.
    pub const ONE: Self = Self(1);

    /// Checks that `count` is from 1 to 255.
    pub fn new(count: usize) -> Result<Self, TerrainError> {
        let valid = u8::try_from(count).ok().filter(|&count| count > 0);
        valid.map(Self).ok_or(TerrainError::Materials(count))
    }

    /// Those of a terrain whose palette has been checked.
    pub fn of(terrain: &Terrain) -> Self {
        Self::new(terrain.materials()).expect("the caller has checked the palette")
    }

    /// The last material.
    pub fn count(self) -> u8 {
        self.0
    }

    /// The length of the palette, with its entry for air.
    pub fn palette_words(self) -> u32 {
        (1 + u32::from(self.0)) * PALETTE_ENTRY_WORDS
    }
}

/// The material that a value chooses among `count`. It never falls as the value rises, so a box
/// whose bounds choose the same material has no other.
#[inline(always)]
pub fn choose_material<F: Real>(value: F, count: F) -> F {
    // From 1 on, the sum is rounded only just past a power of two, which its floor does not notice.
    (value.max(F::splat(1.0)).min(count) + F::splat(0.5)).floor()
}

/// The sizes of a chunk with a valid side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    side: u32,
}

impl Layout {
    /// The layout of the smallest chunk.
    pub const SMALLEST: Self = Self { side: 8 };

    /// Checks that the size is a cube whose side is a power of two from 8 to 256.
    pub fn new(size: [u32; 3]) -> Result<Self, TerrainError> {
        let side = size[0];
        let valid = size == [side; 3]
            && side.is_power_of_two()
            && (Self::SMALLEST.side..=256).contains(&side);
        if valid { Ok(Self { side }) } else { Err(TerrainError::Size(size)) }
    }

    /// Cells along each side.
    #[inline]
    pub fn side(self) -> u32 {
        self.side
    }

    /// Bricks along each side.
    #[inline]
    pub fn bricks_per_side(self) -> u32 {
        self.side / BRICK_SIDE
    }

    /// The entries of the directory.
    #[inline]
    pub fn bricks(self) -> u32 {
        self.bricks_per_side().pow(3)
    }

    /// A brick's place in the directory, where z runs fastest.
    #[inline]
    pub fn brick_index(self, [x, y, z]: [u32; 3]) -> u32 {
        (x * self.bricks_per_side() + y) * self.bricks_per_side() + z
    }

    /// The offset of the first cell.
    #[inline]
    pub fn cells_start(self) -> u32 {
        HEADER_WORDS + self.bricks()
    }

    /// The length of a payload that is all air.
    pub fn empty_words(self, materials: Materials) -> u32 {
        self.cells_start() + materials.palette_words()
    }

    /// The length of a payload in which every brick is mixed.
    pub fn worst_case_words(self, materials: Materials) -> u32 {
        self.empty_words(materials) + self.bricks() * MIXED_BRICK_WORDS
    }
}

/// The words of a solid cell.
#[inline]
pub fn solid_cell(terrain: &Terrain, material: u8) -> [u32; CELL_WORDS as usize] {
    [OPAQUE | u32::from(material), OPAQUE | u32::from(terrain.sky) << 16]
}

/// The words of the palette.
pub fn palette(terrain: &Terrain) -> impl Iterator<Item = u32> {
    let opaque = |&[red, green, blue]: &[u8; 3]| OPAQUE | u32::from_le_bytes([red, green, blue, 0]);
    [0].into_iter().chain(terrain.colors().iter().map(opaque)).flat_map(|color| {
        (0..PALETTE_ENTRY_WORDS).map(move |word| if word % 4 == 0 { color } else { 0 })
    })
}

/// What a chunk turned out to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum ChunkState {
    /// Every cell is air.
    Empty = 0,
    /// Every cell is solid.
    Solid = 1,
    /// It has both air and solid cells.
    Mixed = 2,
    /// The payload did not fit its slot, or there was no memory for it, so an empty one was written
    /// in its place.
    Overflow = 3,
}

/// The state of a chunk whose payload is whole.
pub fn chunk_state(any_air: bool, any_solid: bool) -> ChunkState {
    match (any_air, any_solid) {
        (_, false) => ChunkState::Empty,
        (false, true) => ChunkState::Solid,
        (true, true) => ChunkState::Mixed,
    }
}
