//! Finds chunks that cross the surface.

use noiseloom::{ChunkState, Region3, Stack, Terrain};

use crate::options::RegionFlags;
use crate::{Result, memory};

/// The surface is looked for this many chunks above and below the origin.
const SEARCH_REACH: u32 = 32;
/// The search ends after this many columns of chunks in a row without it.
const SEARCH_PATIENCE: u32 = 64;

/// `count` chunks that each hold both air and solid, shared out among no more places than that.
/// Any other chunk is decided from its bounds, and would flatter the result.
pub fn chunks(
    stack: &Stack,
    terrain: &Terrain,
    places: &[RegionFlags],
    side: u32,
    count: u32,
) -> Result<Vec<Region3>> {
    let (mut regions, mut bytes) = (Vec::new(), 0);
    for (index, place) in places.iter().enumerate() {
        let share = (count - regions.len() as u32).div_ceil((places.len() - index) as u32);
        regions.extend(near(stack, terrain, place, [side, share], &mut bytes)?);
    }
    Ok(regions)
}

/// Adds the memory that they take to `bytes`.
fn near(
    stack: &Stack,
    terrain: &Terrain,
    placement: &RegionFlags,
    [side, count]: [u32; 2],
    bytes: &mut usize,
) -> Result<Vec<Region3>> {
    let corner = placement.lowered(SEARCH_REACH * side).volume([side; 3]).map_err(|error| {
        format!("the search for a surface starts {SEARCH_REACH} chunks below --origin: {error}")
    })?;
    let (mut regions, mut barren) = (Vec::new(), 0);
    let width = count.isqrt();
    for (x, z) in (0..).flat_map(|z| (0..width).map(move |x| (x, z))) {
        barren += 1;
        for y in 0..2 * SEARCH_REACH {
            let region = corner.subregion([x, y, z].map(|index| index * side), [side; 3]);
            if stack.density_bounds(terrain, region)?.contains(&0.0)
                && let chunk = stack.terrain(terrain, region)?
                && chunk.state() == ChunkState::Mixed
            {
                regions.push(region);
                barren = 0;
                // A payload's vector may have up to twice its length.
                *bytes += 2 * size_of_val(chunk.words());
                memory::check(*bytes).map_err(|error| format!("--chunks: {error}"))?;
            }
            if regions.len() == count as usize {
                return Ok(regions);
            }
        }
        if barren == SEARCH_PATIENCE {
            break;
        }
    }
    Err(format!(
            "found only {} of {count} chunks that cross the surface, within {SEARCH_REACH} chunks of \
             the origin's height; change --origin or --step, or a terrain's --height or --amplitude",
            regions.len()
        )
        .into())
}
