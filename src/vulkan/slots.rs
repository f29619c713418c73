//! The regions of a producer's batch, and where their results go.

use super::WorkspaceSize;
use crate::{MeshRegion, Region, Region3};

/// A region of float fields or of block ids, and where it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldSlot<const D: usize> {
    /// The samples.
    pub region: Region<D>,
    /// In bytes from the start of the output, and a multiple of 4. The stack's outputs follow one
    /// another from here, each with an `f32` per sample, x fastest. Ids come in the same order, and
    /// then a word for each section.
    pub offset: u64,
}

impl<const D: usize> FieldSlot<D> {
    /// The region at this offset.
    pub fn new(region: Region<D>, offset: u64) -> Self {
        Self { region, offset }
    }
}

/// A terrain chunk, and where its payload goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChunkSlot {
    /// A cube whose side is a power of two from 8 to 256.
    pub region: Region3,
    /// In bytes from the start of the output, and a multiple of 4.
    pub offset: u64,
    /// The bytes that the payload may take: a multiple of 4, and enough for a chunk of air.
    pub capacity: u64,
}

impl ChunkSlot {
    /// The chunk in `capacity` bytes at this offset.
    pub fn new(region: Region3, offset: u64, capacity: u64) -> Self {
        Self { region, offset, capacity }
    }
}

/// A chunk to be meshed, and where its vertices and indices go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshSlot {
    /// Its cells and seams.
    pub region: MeshRegion,
    /// In bytes from the start of the output, and a multiple of a vertex's: 24, and 4 for each
    /// attribute.
    pub offset: u64,
    /// The bytes that the mesh may take: a multiple of 4, and not 0.
    pub capacity: u64,
    /// That of its draw command. Other than 0, it needs the device's `drawIndirectFirstInstance`.
    pub first_instance: u32,
}

impl MeshSlot {
    /// The chunk in `capacity` bytes at this offset, with a first instance of 0.
    pub fn new(region: impl Into<MeshRegion>, offset: u64, capacity: u64) -> Self {
        Self { region: region.into(), offset, capacity, first_instance: 0 }
    }

    /// The slot with another [`first_instance`](#structfield.first_instance), by which a vertex
    /// shader can find the chunk's origin.
    #[must_use]
    pub fn with_first_instance(self, first_instance: u32) -> Self {
        Self { first_instance, ..self }
    }
}

/// A region to scatter over, and where its points go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScatterSlot<const D: usize> {
    /// The box.
    pub region: Region<D>,
    /// In bytes from the start of the output, and a multiple of 4.
    pub offset: u64,
    /// The bytes that the points may take: a multiple of 4, and not 0.
    pub capacity: u64,
}

impl<const D: usize> ScatterSlot<D> {
    /// The region in `capacity` bytes at this offset.
    pub fn new(region: Region<D>, offset: u64, capacity: u64) -> Self {
        Self { region, offset, capacity }
    }
}

/// What a device needs to run a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Support {
    /// Enough for this batch, and for any of no more and no larger regions, wherever they lie and
    /// whatever their LODs. A terrain's palette and a mesh's capacity may be smaller, too. A
    /// scatter's region counts by its size in spacings.
    pub workspace: WorkspaceSize,
    /// The SPIR-V execution modes that the device does not offer for 32-bit floats. Its bits may
    /// still be right, which `Gpu::verify` finds out.
    pub missing_float_controls: Vec<&'static str>,
}
