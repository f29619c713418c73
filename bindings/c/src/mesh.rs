//! Smooth meshes, and the chunks around a viewer.

use std::mem::MaybeUninit;

use noiseloom::{Mesh, MeshRegion, RingChunk, Rings};

use crate::argument::{array, buffer, given, giving, if_wanted};
use crate::bricks::NoiseloomChunkState;
use crate::few::Few;
use crate::region::NoiseloomRegion;
use crate::stack::NoiseloomStack;
use crate::status::{Failure, NoiseloomStatus, Result, free, guard};

/// A 3D region to mesh. Each sample is the first corner of a cell, so the mesh reaches to where the
/// next chunk begins.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NoiseloomMeshRegion {
    /// Its cells.
    pub region: NoiseloomRegion,
    /// The neighbours that have twice its step, which the mesh joins without cracks. The one that
    /// lies x, y and z chunks away, each -1, 0 or 1, has bit 13 + x + 3 * y + 9 * z.
    pub coarser: u32,
}

/// The way to the neighbour that has each bit.
fn ways() -> impl Iterator<Item = [i32; 3]> {
    (0..27).map(|bit| [bit % 3 - 1, bit / 3 % 3 - 1, bit / 9 - 1])
}

fn bit([x, y, z]: [i32; 3]) -> u32 {
    1 << (13 + x + 3 * y + 9 * z)
}

impl NoiseloomMeshRegion {
    fn of(chunk: RingChunk) -> Result<Self> {
        let (region, seams) = (chunk.region(), MeshRegion::from(chunk));
        Ok(Self {
            region: NoiseloomRegion::chunk(chunk.index(), region.size()[0], region.steps()?[0]),
            coarser: ways().filter(|&way| seams.is_coarser(way)).map(bit).sum(),
        })
    }

    pub(crate) fn read(&self) -> Result<MeshRegion> {
        let Self { region, coarser } = *self;
        if coarser >> 27 != 0 || coarser & bit([0; 3]) != 0 {
            let message = format!("`coarser` is {coarser:#x}, which has a bit of no neighbour");
            return Err(Failure::argument(message));
        }
        let region = MeshRegion::new(region.read()?);
        Ok(if coarser == 0 { region } else { region.with_coarser(|way| coarser & bit(way) != 0) })
    }
}

/// The indexed triangles of one chunk.
pub struct NoiseloomMesh(Mesh);

/// What a mesh holds. The pointers live as long as its handle.
#[repr(C)]
pub struct NoiseloomMeshView {
    /// The floats of each vertex in turn: its position from `origin`, its unit normal, and the
    /// value of each output after the first.
    pub vertices: *const f32,
    /// The number of vertices.
    pub vertex_count: usize,
    /// The floats of one vertex.
    pub stride: usize,
    /// Three for each triangle. With right-handed axes they run counter-clockwise, seen from the air.
    pub indices: *const u32,
    /// The length of `indices`.
    pub index_count: usize,
    /// The first corner of its region.
    pub origin: [f64; 3],
    /// Whether the chunk is all air, all solid, or has a surface.
    pub state: NoiseloomChunkState,
}

/// Meshes each region where the first output, a density that is solid above 0, passes 0. `out` gets
/// `count` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_mesh_new(
    stack: Option<&NoiseloomStack>,
    regions: *const NoiseloomMeshRegion,
    count: usize,
    out: *mut MaybeUninit<Box<NoiseloomMesh>>,
) -> NoiseloomStatus {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let (stack, regions) = (NoiseloomStack::given(stack)?, array(regions, count, "regions")?);
        let regions = Few::read(regions, NoiseloomMeshRegion::read)?;
        let out = buffer((out, count), count, "out")?;
        let mut meshes = Few::of(&regions, |_| Mesh::default());
        stack.fill_meshes(&mut meshes, &regions)?;
        meshes.hand_out(out, NoiseloomMesh);
        Ok(())
    })
}

/// Lends the vertices and the indices.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_mesh_view(
    mesh: Option<&NoiseloomMesh>,
    out: Option<&mut MaybeUninit<NoiseloomMeshView>>,
) -> NoiseloomStatus {
    giving(out, || {
        let NoiseloomMesh(mesh) = given(mesh, "mesh")?;
        Ok(NoiseloomMeshView {
            vertices: mesh.vertices().as_ptr(),
            vertex_count: mesh.vertex_count(),
            stride: mesh.stride(),
            indices: mesh.indices().as_ptr(),
            index_count: mesh.indices().len(),
            origin: mesh.origin(),
            state: mesh.state() as u32,
        })
    })
}

/// Frees a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_mesh_free(mesh: Option<Box<NoiseloomMesh>>) {
    free(mesh);
}

/// Nested cubes of chunks around a viewer, of which each has twice the step of the one inside it.
#[repr(C)]
pub struct NoiseloomRings {
    /// Where the viewer is.
    pub viewer: [f64; 3],
    /// That of the finest level.
    pub step: f64,
    /// The cells along each side of a chunk, an even number.
    pub side: u32,
    /// From 1 to 32.
    pub levels: u32,
    /// From 1 to 8. A level's cube is 4 * reach + 2 chunks wide.
    pub reach: u32,
}

/// Writes the chunks of the rings from the finest to the coarsest, and their number to `out`. With
/// `chunks` NULL and a capacity of 0 it only counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn noiseloom_rings(
    rings: Option<&NoiseloomRings>,
    chunks: *mut MaybeUninit<NoiseloomMeshRegion>,
    capacity: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> NoiseloomStatus {
    giving(out, || {
        let &NoiseloomRings { viewer, step, side, levels, reach } = given(rings, "rings")?;
        let found = Rings::new(side, step, levels).reach(reach).around(viewer)?;
        let wanted = if_wanted((chunks, capacity), || found.len());
        // SAFETY: the caller's promise.
        let places = unsafe { buffer((chunks, capacity), wanted, "chunks") }?;
        for (place, &chunk) in places.iter_mut().zip(&found) {
            place.write(NoiseloomMeshRegion::of(chunk)?);
        }
        Ok(found.len())
    })
}
