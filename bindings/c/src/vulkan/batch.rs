//! What one recording computes, and what it writes to the status buffer.

use noiseloom::vulkan::{
    ChunkSlot, FieldSlot, MeshSlot, MeshStatus, PointStatus, ScatterSlot, Status, Support, raw,
};

use crate::argument::{array, given, in_dimensions};
use crate::bricks::{NoiseloomChunkState, NoiseloomTerrain};
use crate::mesh::NoiseloomMeshRegion;
use crate::region::NoiseloomRegion;
use crate::scatter::NoiseloomScatter;
use crate::status::{Failure, Result};

/// What a batch writes into its slots. docs/vulkan.md has the layouts.
pub type NoiseloomVkWork = u32;
/// Every output in turn, as floats.
pub const NOISELOOM_VK_WORK_FIELDS: NoiseloomVkWork = 0;
/// Block ids of 8 bits, and then their sections.
pub const NOISELOOM_VK_WORK_IDS8: NoiseloomVkWork = 1;
/// Block ids of 16 bits, and then their sections.
pub const NOISELOOM_VK_WORK_IDS16: NoiseloomVkWork = 2;
/// Brick payloads. Each slot has a NoiseloomVkBricksStatus.
pub const NOISELOOM_VK_WORK_BRICKS: NoiseloomVkWork = 3;
/// Vertices and then indices. Each slot has a NoiseloomVkMeshStatus.
pub const NOISELOOM_VK_WORK_MESHES: NoiseloomVkWork = 4;
/// Scattered points. Each slot has a NoiseloomVkScatterStatus.
pub const NOISELOOM_VK_WORK_SCATTER: NoiseloomVkWork = 5;

/// A region, and where its result goes. The slots of a batch must not overlap.
#[repr(C)]
pub struct NoiseloomVkSlot {
    /// The samples.
    pub region: NoiseloomRegion,
    /// In bytes from the start of the output: a multiple of 4, and for a mesh of a vertex's bytes.
    pub offset: u64,
    /// For bricks, a mesh or points: the bytes that they may take, a multiple of 4.
    pub capacity: u64,
    /// For a mesh: as in NoiseloomMeshRegion.
    pub coarser: u32,
    /// For a mesh: that of its draw command.
    pub first_instance: u32,
}

impl NoiseloomVkSlot {
    fn field<const D: usize>(&self) -> Result<FieldSlot<D>> {
        Ok(FieldSlot::new(self.region.read()?, self.offset))
    }

    fn chunk(&self) -> Result<ChunkSlot> {
        Ok(ChunkSlot::new(self.region.read()?, self.offset, self.capacity))
    }

    fn mesh(&self) -> Result<MeshSlot> {
        let region = NoiseloomMeshRegion { region: self.region, coarser: self.coarser }.read()?;
        Ok(MeshSlot::new(region, self.offset, self.capacity)
            .with_first_instance(self.first_instance))
    }

    fn scatter<const D: usize>(&self) -> Result<ScatterSlot<D>> {
        Ok(ScatterSlot::new(self.region.read()?, self.offset, self.capacity))
    }
}

/// Regions that are computed together.
#[repr(C)]
pub struct NoiseloomVkBatch {
    /// What is computed.
    pub work: NoiseloomVkWork,
    /// For block ids: how many there are.
    pub palette: u32,
    /// They have the same dimensions.
    pub slots: *const NoiseloomVkSlot,
    /// The length of `slots`.
    pub slot_count: usize,
    /// For bricks. Otherwise it may be NULL.
    pub terrain: *const NoiseloomTerrain,
    /// For scattered points. Otherwise it may be NULL.
    pub scatter: *const NoiseloomScatter,
}

/// Where a batch is recorded.
pub(super) struct Target<'a> {
    pub commands: u64,
    pub workspace: &'a mut raw::Workspace,
    pub output: &'a raw::Binding,
    pub status: Option<&'a raw::Binding>,
}

fn each<T>(slots: &[NoiseloomVkSlot], read: fn(&NoiseloomVkSlot) -> Result<T>) -> Result<Vec<T>> {
    slots.iter().map(read).collect()
}

impl NoiseloomVkBatch {
    /// Its slots, and their dimensions.
    ///
    /// # Safety
    ///
    /// Its slots must be null or valid.
    unsafe fn slots(&self) -> Result<(&[NoiseloomVkSlot], u32)> {
        // SAFETY: the caller's promise.
        let slots = unsafe { array(self.slots, self.slot_count, "batch.slots") }?;
        Ok((slots, NoiseloomRegion::dimensions_of(slots.first().map(|slot| &slot.region))))
    }

    fn unknown_work(&self) -> Failure {
        Failure::constant("batch.work", "NoiseloomVkWork", self.work)
    }

    /// # Safety
    ///
    /// Its pointers must be null or valid.
    pub(super) unsafe fn support(&self, producer: &raw::Producer) -> Result<Support> {
        use NoiseloomVkSlot as Slot;
        // SAFETY: the caller's promise.
        unsafe {
            let ((slots, dimensions), palette) = (self.slots()?, self.palette);
            Ok(match self.work {
                NOISELOOM_VK_WORK_FIELDS => in_dimensions!(dimensions, |D| {
                    Ok(producer.supports_fields::<D>(&each(slots, Slot::field)?))
                })?,
                NOISELOOM_VK_WORK_IDS8 => {
                    producer.supports_ids::<u8>(palette, &each(slots, Slot::field)?)
                }
                NOISELOOM_VK_WORK_IDS16 => {
                    producer.supports_ids::<u16>(palette, &each(slots, Slot::field)?)
                }
                NOISELOOM_VK_WORK_BRICKS => {
                    let terrain = NoiseloomTerrain::read(self.terrain.as_ref())?;
                    producer.supports_terrain(&terrain, &each(slots, Slot::chunk)?)
                }
                NOISELOOM_VK_WORK_MESHES => producer.supports_meshes(&each(slots, Slot::mesh)?),
                NOISELOOM_VK_WORK_SCATTER => in_dimensions!(dimensions, |D| {
                    let scatter = NoiseloomScatter::read(self.scatter.as_ref())?;
                    Ok(producer.supports_scatter::<D>(&scatter, &each(slots, Slot::scatter)?))
                })?,
                _ => return Err(self.unknown_work()),
            }?)
        }
    }

    /// # Safety
    ///
    /// Its pointers must be null or valid, and the rules of [`raw::Producer::record_fields`] hold.
    pub(super) unsafe fn record(&self, producer: &raw::Producer, target: Target<'_>) -> Result<()> {
        use NoiseloomVkSlot as Slot;
        let Target { commands, workspace, output, status } = target;
        let status = || given(status, "status");
        // SAFETY: the caller's promise.
        unsafe {
            let ((slots, dimensions), palette) = (self.slots()?, self.palette);
            Ok(match self.work {
                NOISELOOM_VK_WORK_FIELDS => in_dimensions!(dimensions, |D| {
                    let slots = each(slots, Slot::field)?;
                    Ok(producer.record_fields::<D>(commands, workspace, output, &slots))
                })?,
                NOISELOOM_VK_WORK_IDS8 => {
                    let slots = each(slots, Slot::field)?;
                    producer.record_ids::<u8>(commands, workspace, output, palette, &slots)
                }
                NOISELOOM_VK_WORK_IDS16 => {
                    let slots = each(slots, Slot::field)?;
                    producer.record_ids::<u16>(commands, workspace, output, palette, &slots)
                }
                NOISELOOM_VK_WORK_BRICKS => {
                    let terrain = NoiseloomTerrain::read(self.terrain.as_ref())?;
                    let slots = each(slots, Slot::chunk)?;
                    producer.record_terrain(
                        commands,
                        workspace,
                        output,
                        status()?,
                        &terrain,
                        &slots,
                    )
                }
                NOISELOOM_VK_WORK_MESHES => {
                    let slots = each(slots, Slot::mesh)?;
                    producer.record_meshes(commands, workspace, output, status()?, &slots)
                }
                NOISELOOM_VK_WORK_SCATTER => in_dimensions!(dimensions, |D| {
                    let scatter = NoiseloomScatter::read(self.scatter.as_ref())?;
                    let (status, slots) = (status()?, each(slots, Slot::scatter::<D>)?);
                    Ok(producer
                        .record_scatter(commands, workspace, output, status, &scatter, &slots))
                })?,
                _ => return Err(self.unknown_work()),
            }?)
        }
    }
}

/// What the status buffer holds for each slot of bricks.
#[repr(C)]
pub struct NoiseloomVkBricksStatus {
    /// The length of the payload, whether or not it fitted.
    pub bytes: u32,
    /// If it overflows, the slot holds a payload of air.
    pub state: NoiseloomChunkState,
}

/// What the status buffer holds for each mesh.
#[repr(C)]
pub struct NoiseloomVkMeshStatus {
    /// A VkDrawIndexedIndirectCommand, with the whole output as vertex buffer and index buffer.
    pub draw: [u32; 5],
    /// If it overflows, the mesh is not written and draws nothing.
    pub state: NoiseloomChunkState,
    /// The mesh's, whether or not they fitted.
    pub vertices: u32,
    /// The mesh's, whether or not they fitted.
    pub triangles: u32,
}

/// What the status buffer holds for each slot of scattered points.
#[repr(C)]
pub struct NoiseloomVkScatterStatus {
    /// The points in the slot, which are none if they overflow.
    pub written: u32,
    /// Empty, mixed or overflow.
    pub state: NoiseloomChunkState,
    /// The points that the region has.
    pub found: u32,
    /// The bytes of each point.
    pub point_bytes: u32,
}

const _: () = assert!(
    size_of::<NoiseloomVkBricksStatus>() == size_of::<Status>()
        && size_of::<NoiseloomVkMeshStatus>() == size_of::<MeshStatus>()
        && size_of::<NoiseloomVkScatterStatus>() == size_of::<PointStatus>()
);
