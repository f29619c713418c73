//! Voxel terrain.

use std::mem::MaybeUninit;
use std::ptr;

use noiseloom::{Bricks, ChunkState, Terrain, TerrainError};

use crate::argument::{array, buffer, given, giving};
use crate::few::Few;
use crate::info::NoiseloomBounds;
use crate::region::NoiseloomRegion;
use crate::stack::NoiseloomStack;
use crate::status::{Failure, NoiseloomStatus, Result, free, guard};

/// What a chunk holds.
pub type NoiseloomChunkState = u32;
/// Only air, or no points.
pub const NOISELOOM_CHUNK_STATE_EMPTY: NoiseloomChunkState = 0;
/// Only solid cells.
pub const NOISELOOM_CHUNK_STATE_SOLID: NoiseloomChunkState = 1;
/// A surface, or some points.
pub const NOISELOOM_CHUNK_STATE_MIXED: NoiseloomChunkState = 2;
/// On Vulkan: the result did not fit its slot.
pub const NOISELOOM_CHUNK_STATE_OVERFLOW: NoiseloomChunkState = 3;

const _: () = assert!(
    NOISELOOM_CHUNK_STATE_EMPTY == ChunkState::Empty as u32
        && NOISELOOM_CHUNK_STATE_SOLID == ChunkState::Solid as u32
        && NOISELOOM_CHUNK_STATE_MIXED == ChunkState::Mixed as u32
        && NOISELOOM_CHUNK_STATE_OVERFLOW == ChunkState::Overflow as u32
);

/// A cell is solid where value * amplitude + height - y * vertical_scale is above 0. Start from
/// noiseloom_terrain_default or noiseloom_terrain_from_density.
#[repr(C)]
pub struct NoiseloomTerrain {
    /// Multiplies the stack's first output.
    pub amplitude: f32,
    /// The ground level where the output is 0.
    pub height: f32,
    /// How fast the density falls with y.
    pub vertical_scale: f32,
    /// The sky light of solid cells.
    pub sky: u8,
    /// The red, green and blue of solid cells, unless there is a palette.
    pub color: [u8; 3],
    /// The red, green and blue of materials 1, 2 and so on. With two or more, the stack's second
    /// output chooses each solid cell's.
    pub palette: *const u8,
    /// The number of colours in `palette`, from 0 to 255.
    pub palette_count: usize,
}

impl NoiseloomTerrain {
    fn of(terrain: &Terrain) -> Self {
        let &Terrain { amplitude, height, vertical_scale, sky, color, .. } = terrain;
        Self {
            amplitude,
            height,
            vertical_scale,
            sky,
            color,
            palette: ptr::null(),
            palette_count: 0,
        }
    }

    /// # Safety
    ///
    /// The palette must be null or valid.
    pub(crate) unsafe fn read(terrain: Option<&Self>) -> Result<Terrain> {
        let &Self { amplitude, height, vertical_scale, sky, color, palette, palette_count } =
            given(terrain, "terrain")?;
        // A length that is far too large must not be copied before it is refused.
        if palette_count > u8::MAX.into() {
            return Err(TerrainError::Materials(palette_count).into());
        }
        // SAFETY: the caller's promise.
        let palette: &[[u8; 3]] =
            unsafe { array(palette.cast(), palette_count, "terrain.palette") }?;
        let density = Terrain::new().amplitude(amplitude).height(height);
        Ok(density.vertical_scale(vertical_scale).sky(sky).color(color).palette(palette))
    }
}

/// Hills of an amplitude of 32 around a height of 0.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_terrain_default() -> NoiseloomTerrain {
    NoiseloomTerrain::of(&Terrain::new())
}

/// Takes the stack's output as the density itself.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_terrain_from_density() -> NoiseloomTerrain {
    NoiseloomTerrain::of(&Terrain::from_density())
}

/// Bounds on the terrain's density in a 3D region of any size. If they start above 0 it is all
/// solid, and if they end at or below 0 it is all air.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_terrain_bounds(
    stack: Option<&NoiseloomStack>,
    terrain: Option<&NoiseloomTerrain>,
    region: Option<&NoiseloomRegion>,
    out: Option<&mut MaybeUninit<NoiseloomBounds>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let (stack, terrain) =
            (NoiseloomStack::given(stack)?, unsafe { NoiseloomTerrain::read(terrain) }?);
        Ok(stack.density_bounds(&terrain, given(region, "region")?.read()?)?.into())
    })
}

/// The payload of one terrain chunk: a directory of bricks, their cells and a palette.
pub struct NoiseloomBricks(Bricks);

/// What bricks hold. The pointer lives as long as their handle.
#[repr(C)]
pub struct NoiseloomBricksView {
    /// The payload, whose layout docs/terrain.md has.
    pub words: *const u32,
    /// The length of `words`.
    pub word_count: usize,
    /// The cells along each side.
    pub side: u32,
    /// Whether it is empty, solid or mixed.
    pub state: NoiseloomChunkState,
}

/// One voxel.
#[repr(C)]
pub struct NoiseloomCell {
    /// Its entry of the palette, which is 0 for air.
    pub material: u32,
    /// The sky light is in bits 16 to 23.
    pub light: u32,
    /// The red, green, blue and alpha of its material.
    pub color: [u8; 4],
}

/// Makes the bricks of each region, a cube whose side is a power of two from 8 to 256. `out` gets
/// `count` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_bricks_new(
    stack: Option<&NoiseloomStack>,
    terrain: Option<&NoiseloomTerrain>,
    regions: *const NoiseloomRegion,
    count: usize,
    out: *mut MaybeUninit<Box<NoiseloomBricks>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let (stack, terrain) = (NoiseloomStack::given(stack)?, NoiseloomTerrain::read(terrain)?);
        let regions = NoiseloomRegion::read_all(array(regions, count, "regions")?)?;
        let out = buffer((out, count), count, "out")?;
        let mut chunks = Few::of(&regions, |_| Bricks::default());
        stack.fill_terrain(&mut chunks, &terrain, &regions)?;
        chunks.hand_out(out, NoiseloomBricks);
        Ok(())
    })
}

/// Checks and copies a payload that was stored, or that Vulkan wrote. `materials` is the number of
/// colours in the terrain's palette, or 1 if it had none. Bytes after the payload are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_bricks_from_bytes(
    bytes: *const u8,
    length: usize,
    side: u32,
    materials: u32,
    out: Option<&mut MaybeUninit<Box<NoiseloomBricks>>>,
) -> NoiseloomStatus {
    giving(out, || {
        // SAFETY: the caller's promise.
        let bytes = unsafe { array(bytes, length, "bytes") }?;
        Ok(NoiseloomBricks(Bricks::from_bytes(bytes, side, materials as usize)?).into())
    })
}

/// The most bytes that a payload can have with this side and this number of materials.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_bricks_required_bytes(
    side: u32,
    materials: u32,
    out: Option<&mut MaybeUninit<u64>>,
) -> NoiseloomStatus {
    giving(out, || Ok(Bricks::required_bytes(side, materials as usize)?))
}

/// Lends the payload.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_bricks_view(
    bricks: Option<&NoiseloomBricks>,
    out: Option<&mut MaybeUninit<NoiseloomBricksView>>,
) -> NoiseloomStatus {
    giving(out, || {
        let NoiseloomBricks(bricks) = given(bricks, "bricks")?;
        let (words, side, state) = (bricks.words(), bricks.side(), bricks.state() as u32);
        Ok(NoiseloomBricksView { words: words.as_ptr(), word_count: words.len(), side, state })
    })
}

/// The cell at a position in the chunk.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_bricks_cell(
    bricks: Option<&NoiseloomBricks>,
    x: u32,
    y: u32,
    z: u32,
    out: Option<&mut MaybeUninit<NoiseloomCell>>,
) -> NoiseloomStatus {
    giving(out, || {
        let NoiseloomBricks(bricks) = given(bricks, "bricks")?;
        let cell = bricks.cell([x, y, z]).ok_or_else(|| {
            let side = bricks.side();
            Failure::argument(format!("the cell [{x}, {y}, {z}] is outside a chunk of side {side}"))
        })?;
        let color = bricks.color(cell.material()).unwrap_or_default();
        Ok(NoiseloomCell { material: cell.material(), light: cell.light, color })
    })
}

/// Frees bricks.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_bricks_free(bricks: Option<Box<NoiseloomBricks>>) {
    free(bricks);
}
