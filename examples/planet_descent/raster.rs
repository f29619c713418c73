//! A rasteriser that leaves no gap between triangles which share an edge, and draws both of their
//! sides. So a crack between two meshes shows the inside of the planet.

use std::array::from_fn;
use std::ops::Range;

use noiseloom::{Mesh, RingChunk};

use crate::vector::{Vector, along, cross, dot, unit};

/// Nothing nearer to the camera is drawn, in metres.
const NEAR: f64 = 0.05;
/// The distance at which the picture is 1 high.
const FOCAL_LENGTH: f64 = 1.05;

#[derive(Clone, Copy)]
pub struct Camera {
    pub position: Vector,
    /// Right, down and forward.
    pub axes: [Vector; 3],
}

/// The nearest surface in a pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// Along the camera's forward axis.
    pub depth: f64,
    pub normal: Vector,
    /// Above the sea, in metres.
    pub height: f64,
    pub is_front: bool,
}

pub struct Frame {
    pub camera: Camera,
    pub size: [usize; 2],
    pub fragments: Vec<Option<Fragment>>,
}

impl Frame {
    pub fn draw<'a>(
        camera: Camera,
        size: [usize; 2],
        chunks: impl Iterator<Item = (&'a RingChunk, &'a Mesh)>,
    ) -> Self {
        let mut frame = Self { camera, size, fragments: vec![None; size[0] * size[1]] };
        let mut points = Vec::new();
        for (chunk, mesh) in chunks {
            let region = chunk.region();
            let [cell, ..] = region.steps().expect("the chunk has been meshed");
            if frame.may_show(mesh, cell * f64::from(region.size()[0]) / 2.0) {
                // Chunks agree on these exactly, which a sum of origin and offset need not do.
                points.clear();
                points.extend(mesh.world_positions().map(|it| frame.in_view(it.to_f64())));
                for triangle in mesh.indices().chunks_exact(3) {
                    let vertices: [usize; 3] = from_fn(|corner| triangle[corner] as usize);
                    let floats = vertices.map(|vertex| &mesh.vertices()[vertex * mesh.stride()..]);
                    frame.draw_triangle(vertices.map(|vertex| points[vertex]), floats);
                }
            }
        }
        frame
    }

    /// From the camera through a pixel to a depth of 1, along the world's axes.
    pub fn ray(&self, index: usize) -> Vector {
        let [x, y, _] = self.view_ray([index % self.size[0], index / self.size[0]]);
        let [right, down, forward] = self.camera.axes;
        along(along(forward, right, x), down, y)
    }

    fn view_ray(&self, pixel: [usize; 2]) -> Vector {
        let [x, y] = from_fn(|axis| pixel[axis] as f64 + 0.5 - self.size[axis] as f64 / 2.0);
        [x / self.zoom(), y / self.zoom(), 1.0]
    }

    fn zoom(&self) -> f64 {
        FOCAL_LENGTH * self.size[1] as f64
    }

    fn in_view(&self, point: Vector) -> Vector {
        let relative = along(point, self.camera.position, -1.0);
        self.camera.axes.map(|axis| dot(relative, axis))
    }

    /// Whether the ball around a chunk with this half side is within all four sides of the view.
    fn may_show(&self, mesh: &Mesh, half: f64) -> bool {
        let centre = self.in_view(mesh.origin().map(|first| first + half));
        [0, 1].into_iter().all(|axis| {
            let [out, back, _] = unit([self.zoom(), self.size[axis] as f64 / 2.0, 0.0]);
            centre[axis].abs() * out - centre[2] * back < half * 3.0_f64.sqrt()
        })
    }

    /// The columns and the rows that the part of a triangle beyond the near plane may cover.
    fn bounds(&self, corners: [Vector; 3]) -> [Range<usize>; 2] {
        let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
        let mut include = |point: Vector| {
            for axis in 0..2 {
                let at = point[axis] / point[2] * self.zoom() + self.size[axis] as f64 / 2.0;
                (low[axis], high[axis]) = (low[axis].min(at), high[axis].max(at));
            }
        };
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[a], corners[b])) {
            if from[2] >= NEAR {
                include(from);
            }
            if (from[2] >= NEAR) != (to[2] >= NEAR) {
                include(along(from, along(to, from, -1.0), (NEAR - from[2]) / (to[2] - from[2])));
            }
        }
        // The pixels whose centres lie within them, and a little more for rounding.
        from_fn(|it| (low[it] + 0.49) as usize..((high[it] + 0.51) as usize).min(self.size[it]))
    }

    /// `floats` start with each corner's position, normal and height.
    fn draw_triangle(&mut self, corners @ [a, b, c]: [Vector; 3], floats: [&[f32]; 3]) {
        let [columns, rows] = self.bounds(corners);
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        // A ray meets the triangle if it is on the same side of the planes through the camera and
        // each edge. The neighbour across an edge gets exactly the opposite plane.
        let planes = [cross(b, c), cross(c, a), cross(a, b)];
        let volume = dot(a, planes[0]);
        let is_front = volume < 0.0;
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let ray = self.view_ray([x, y]);
            let shares = planes.map(|plane| dot(plane, ray));
            if shares.iter().any(|share| share * volume < 0.0) {
                continue;
            }
            let whole: f64 = shares.iter().sum();
            let (depth, nearest) = (volume / whole, &mut self.fragments[y * self.size[0] + x]);
            if (NEAR..nearest.map_or(f64::MAX, |it| it.depth)).contains(&depth) {
                let blend = |at: usize| dot(shares, floats.map(|it| it[at].into())) / whole;
                let normal = unit([3, 4, 5].map(blend));
                *nearest = Some(Fragment { depth, normal, height: blend(6), is_front });
            }
        }
    }
}
