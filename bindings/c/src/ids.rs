//! Block ids.

use noiseloom::{BlockId, Region3, Sections};

use crate::argument::{array, buffer, check_apart, if_wanted, parts, total};
use crate::few::Few;
use crate::region::NoiseloomRegion;
use crate::stack::NoiseloomStack;
use crate::status::{NoiseloomStatus, Result, guard};

/// The cells along each side of a section of block ids.
pub const NOISELOOM_SECTION_SIDE: u32 = 16;
/// Stands for a section whose cells have different ids.
pub const NOISELOOM_SECTION_MIXED: u32 = 0xffff_ffff;

const _: () = assert!(NOISELOOM_SECTION_SIDE == Sections::<u8>::SIDE);

fn section_count(region: &Region3) -> usize {
    let sides = region.size().map(|cells| cells.div_ceil(NOISELOOM_SECTION_SIDE) as usize);
    sides.into_iter().fold(1, usize::saturating_mul)
}

/// # Safety
///
/// Each pointer must be null, or lead to as many elements as it is paired with.
unsafe fn fill<T: BlockId>(
    stack: Option<&NoiseloomStack>,
    (regions, count): (*const NoiseloomRegion, usize),
    palette: u32,
    ids: (*mut T, usize),
    sections: (*mut u32, usize),
) -> Result<()> {
    let stack = NoiseloomStack::given(stack)?;
    // SAFETY: the caller's promise. The two buffers are apart.
    let (regions, ids, sections) = unsafe {
        let regions = NoiseloomRegion::read_all::<3>(array(regions, count, "regions")?)?;
        let ids = buffer(ids, total(regions.iter().map(Region3::len)), "ids")?;
        let wanted = if_wanted(sections, || total(regions.iter().map(section_count)));
        check_apart((sections.0, wanted.min(sections.1), "sections"), ids, "ids")?;
        (regions, ids, buffer(sections, wanted, "sections")?)
    };
    let mut ids = match *regions {
        [_] => Few::One([ids]),
        _ => Few::Many(parts(ids, regions.iter().map(Region3::len))),
    };
    let found = stack.fill_ids_batch(&mut ids, palette, &regions)?;
    for (place, id) in sections.iter_mut().zip(found.iter().flat_map(Sections::iter)) {
        *place = id.map_or(NOISELOOM_SECTION_MIXED, Into::into);
    }
    Ok(())
}

/// Writes the block ids of each 3D region in turn, x fastest. An id is the value rounded to the
/// nearest whole number from 0 to `palette` - 1.
///
/// `sections` may be NULL, with a capacity of 0. It gets an entry for each cube of
/// NOISELOOM_SECTION_SIDE cells of each region, x fastest: the id of all its cells, or
/// NOISELOOM_SECTION_MIXED. The cubes at a region's far sides may be cut short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_fill_ids8(
    stack: Option<&NoiseloomStack>,
    regions: *const NoiseloomRegion,
    count: usize,
    palette: u32,
    ids: *mut u8,
    capacity: usize,
    sections: *mut u32,
    section_capacity: usize,
) -> NoiseloomStatus {
    let sections = (sections, section_capacity);
    // SAFETY: the caller's promise.
    guard(|| unsafe { fill(stack, (regions, count), palette, (ids, capacity), sections) })
}

/// Like noiseloom_fill_ids8, for a palette of up to 65,536 ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_fill_ids16(
    stack: Option<&NoiseloomStack>,
    regions: *const NoiseloomRegion,
    count: usize,
    palette: u32,
    ids: *mut u16,
    capacity: usize,
    sections: *mut u32,
    section_capacity: usize,
) -> NoiseloomStatus {
    let sections = (sections, section_capacity);
    // SAFETY: the caller's promise.
    guard(|| unsafe { fill(stack, (regions, count), palette, (ids, capacity), sections) })
}
