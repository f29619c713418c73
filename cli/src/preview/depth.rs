//! Which triangle of a mesh is nearest at each point of a parallel view.

use std::array::from_fn;

use noiseloom::Mesh;

use super::light::{Vector, dot, unit};
use super::{FINENESS, MARGIN};

/// The points along the longer side of the mesh's outline.
const SPAN: f32 = 1824.0;

pub struct DepthMap<'a> {
    mesh: &'a Mesh,
    /// Right, down and towards the viewer.
    axes: [Vector; 3],
    /// The mesh's least coordinate along each of those.
    corner: Vector,
    /// The world units between two points.
    pub pitch: f32,
    pub size: [usize; 2],
    /// The height towards the viewer and the number of a triangle, or -infinity for none.
    nearest: Vec<(f32, u32)>,
}

/// The surface at one point of the view.
pub struct Spot {
    pub position: Vector,
    pub normal: Vector,
    /// Whether it is seen from the air.
    pub is_front: bool,
}

impl<'a> DepthMap<'a> {
    /// The whole of a mesh that has triangles, seen from the unit direction `eye`.
    pub fn new(mesh: &'a Mesh, eye: Vector) -> Self {
        let is_overhead = eye[0] == 0.0 && eye[2] == 0.0;
        let right = if is_overhead { [1.0, 0.0, 0.0] } else { unit([eye[2], 0.0, -eye[0]]) };
        let down = from_fn(|axis| {
            let [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
            right[next] * eye[last] - right[last] * eye[next]
        });
        let axes = [right, down, eye];
        let ranges = axes.map(|axis| extent(mesh, axis));
        let [width, height, _] = ranges.map(|[low, high]| high - low);
        let pitch = (width.max(height) / SPAN).max(f32::MIN_POSITIVE);
        let size = [width, height]
            .map(|side| ((side / pitch) as usize + 2 * MARGIN).next_multiple_of(FINENESS));
        let nearest = vec![(f32::NEG_INFINITY, 0); size[0] * size[1]];
        let mut map = Self { mesh, axes, corner: ranges.map(|[low, _]| low), pitch, size, nearest };
        (0..mesh.indices().len() / 3).for_each(|triangle| map.draw(triangle as u32));
        map
    }

    /// What shows at the point with this index.
    pub fn spot(&self, index: usize) -> Option<Spot> {
        let (height, triangle) = self.nearest[index];
        let vertices = height.is_finite().then(|| self.vertices(triangle))?;
        let corners = vertices.map(|[position, _]| self.project(position));
        let (weights, is_front) = weights(corners, [index % self.size[0], index / self.size[0]])?;
        let blend = |part: usize| from_fn(|axis| dot(weights, vertices.map(|it| it[part][axis])));
        Some(Spot { position: blend(0), normal: unit(blend(1)), is_front })
    }

    /// The share of the points around a position from which it is not hidden.
    pub fn exposure(&self, position: Vector) -> f32 {
        const OFFSETS: [f32; 4] = [-3.0, -1.0, 1.0, 3.0];
        let [x, y, height] = self.project(position);
        let is_open = |[right, down]: &[f32; 2]| {
            let [column, row] = [x + right, y + down].map(|at| at as usize);
            let nearest = self.nearest.get(row * self.size[0] + column);
            nearest.is_none_or(|nearest| nearest.0 <= height)
        };
        let around = OFFSETS.into_iter().flat_map(|down| OFFSETS.map(|right| [right, down]));
        around.filter(is_open).count() as f32 / OFFSETS.len().pow(2) as f32
    }

    fn draw(&mut self, triangle: u32) {
        let corners = self.vertices(triangle).map(|[position, _]| self.project(position));
        let [columns, rows] = [0, 1].map(|axis| {
            let [a, b, c] = corners.map(|corner| corner[axis]);
            a.min(b).min(c).ceil() as usize..(a.max(b).max(c) as usize + 1).min(self.size[axis])
        });
        for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            if let Some((weights, _)) = weights(corners, [column, row]) {
                let height = dot(weights, corners.map(|corner| corner[2]));
                let nearest = &mut self.nearest[row * self.size[0] + column];
                if height > nearest.0 {
                    *nearest = (height, triangle);
                }
            }
        }
    }

    /// The position and the normal of each.
    fn vertices(&self, triangle: u32) -> [[Vector; 2]; 3] {
        from_fn(|corner| {
            let vertex = self.mesh.indices()[3 * triangle as usize + corner] as usize;
            let floats = &self.mesh.vertices()[vertex * self.mesh.stride()..];
            [0, 3].map(|first| from_fn(|axis| floats[first + axis]))
        })
    }

    fn project(&self, position: Vector) -> Vector {
        from_fn(|axis| {
            (dot(position, self.axes[axis]) - self.corner[axis]) / self.pitch + MARGIN as f32
        })
    }
}

/// The least and the greatest coordinate of the mesh along a direction.
pub fn extent(mesh: &Mesh, direction: Vector) -> [f32; 2] {
    let along = mesh.positions().map(|position| dot(position, direction));
    along.fold([f32::MAX, f32::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

/// Each corner's share of a point inside a triangle, and whether the triangle faces the viewer.
fn weights(corners: [Vector; 3], point: [usize; 2]) -> Option<(Vector, bool)> {
    // Two triangles get exactly opposite areas for the edge that they share, so they leave no gap.
    let [a, b, c] = corners.map(|it| [0, 1].map(|axis| it[axis] - point[axis] as f32));
    let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| from[1] * to[0] - from[0] * to[1]);
    let whole: f32 = areas.iter().sum();
    let is_inside = whole != 0.0 && areas.iter().all(|area| area * whole >= 0.0);
    is_inside.then(|| (areas.map(|area| area / whole), whole > 0.0))
}
