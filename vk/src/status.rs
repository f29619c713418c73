//! What the device says of each result whose length only it knows.

use noiseloom_compiler::request::bricks::ChunkState;
use noiseloom_shader::passes::records::{MESH_STATUS_WORDS, POINT_STATUS_WORDS, STATUS_WORDS};

const _: () = assert!(
    size_of::<Status>() == 4 * STATUS_WORDS as usize
        && size_of::<MeshStatus>() == 4 * MESH_STATUS_WORDS as usize
        && size_of::<PointStatus>() == 4 * POINT_STATUS_WORDS as usize
);

fn state(word: u32) -> Option<ChunkState> {
    let states = [ChunkState::Empty, ChunkState::Solid, ChunkState::Mixed, ChunkState::Overflow];
    states.into_iter().find(|&state| state as u32 == word)
}

/// What the status buffer holds for one chunk: two 32-bit words, the bytes and then the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Status {
    bytes: u32,
    state: u32,
}

impl Status {
    /// The length of the chunk's payload, whether or not it fitted.
    pub fn bytes(self) -> u64 {
        self.bytes.into()
    }

    /// What the chunk holds, or `None` if these words are not a status.
    pub fn state(self) -> Option<ChunkState> {
        // No payload is empty, so a cleared buffer does not pass for air.
        state(self.state).filter(|_| self.bytes > 0)
    }
}

/// What the status buffer holds for one mesh: a `VkDrawIndexedIndirectCommand`, and then its state,
/// its vertices and its triangles, in eight 32-bit words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct MeshStatus {
    draw: [u32; 5],
    state: u32,
    vertices: u32,
    triangles: u32,
}

impl MeshStatus {
    /// The draw command: the count of indices, 1 instance, the first index, the offset in vertices,
    /// and the first instance. It draws nothing of a mesh that did not fit.
    pub fn draw(self) -> [u32; 5] {
        self.draw
    }

    /// The mesh's vertices, whether or not they fitted.
    pub fn vertices(self) -> u32 {
        self.vertices
    }

    /// Its triangles, whether or not they fitted.
    pub fn triangles(self) -> u32 {
        self.triangles
    }

    /// The capacity that it needs, where a vertex has `vertex_bytes`.
    pub fn bytes(self, vertex_bytes: u64) -> u64 {
        u64::from(self.vertices) * vertex_bytes + u64::from(self.triangles) * 12
    }

    /// What the chunk holds, or `None` if these words are not a status.
    pub fn state(self) -> Option<ChunkState> {
        state(self.state).filter(|_| self.draw[1] == 1)
    }
}

/// What the status buffer holds for one box of scattered points, in four 32-bit words: the points
/// that were written, the state, the points that were found, and the bytes of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PointStatus {
    written: u32,
    state: u32,
    found: u32,
    point_bytes: u32,
}

impl PointStatus {
    /// The points in the slot, which are none if they did not all fit.
    pub fn count(self) -> u32 {
        self.written
    }

    /// The capacity that the points need, whether or not they fitted.
    pub fn bytes(self) -> u64 {
        u64::from(self.found) * u64::from(self.point_bytes)
    }

    /// `Empty`, `Mixed` if there are points, or `Overflow`. It is `None` if these words are not a
    /// status.
    pub fn state(self) -> Option<ChunkState> {
        state(self.state).filter(|_| self.point_bytes > 0)
    }
}
