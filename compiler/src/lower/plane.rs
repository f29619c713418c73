//! The plane that a node belongs in, because it reads a map that lies there.

use noiseloom_graph::{Arena, Axes, Entry, Graph, Keyword, Op, Plane, Source};
use noiseloom_kernels::matrix::{Matrix, Vector};

/// What a node reads of the position.
#[derive(Clone, Copy, Default)]
struct Reads {
    /// The normal of each plane that it reads a map in.
    normals: Axes,
    /// The axes whose coordinate it reads, or along which such a map varies.
    coordinates: Axes,
    /// Whether it reads the position at all.
    is_varying: bool,
    /// Whether it reads a source that is restricted to no plane.
    has_free_source: bool,
}

impl Reads {
    fn with(self, other: Self) -> Self {
        Self {
            normals: self.normals | other.normals,
            coordinates: self.coordinates | other.coordinates,
            is_varying: self.is_varying || other.is_varying,
            has_free_source: self.has_free_source || other.has_free_source,
        }
    }

    /// Counts a formula of just `x` and `z` as a heightmap.
    fn with_formula(self) -> Self {
        let is_map = !self.has_free_source && self.coordinates == Axes::of(Plane::Xz);
        if is_map { self.flattened(1) } else { self }
    }

    /// What it reads once it no longer varies along `normal`.
    fn flattened(self, normal: usize) -> Self {
        let coordinates = (0..3).filter(|&axis| axis != normal).collect();
        if self.is_varying {
            Self { normals: Axes::only(normal), coordinates, has_free_source: false, ..self }
        } else {
            self
        }
    }
}

/// The axis that a plane lacks.
pub fn normal_of(axes: Axes) -> Option<usize> {
    (0..3).find(|&axis| !axes.contains(axis))
}

/// What a rotation with no axis turns about, in a domain with these axes and around a source with
/// this home. Any axis but a plane's normal would turn a map out of that plane.
pub fn default_axis(axes: Axes, home: Option<Plane>) -> Vector {
    let normal = normal_of(axes).or_else(|| normal_of(Axes::of(home?)));
    Matrix::IDENTITY.0[normal.unwrap_or(2)]
}

/// For each node, the plane in which it reads a map, if it never reads the coordinate across that
/// plane. Noise that is not restricted fits any plane.
pub fn home_planes(graph: &Graph) -> Vec<Option<Plane>> {
    let mut all: Vec<Reads> = Vec::with_capacity(graph.entries().len());
    for entry in graph.entries() {
        let inputs = entry.inputs.iter().map(|input| all[input.index()]);
        all.push(reads(entry, inputs.fold(Reads::default(), Reads::with)).with_formula());
    }
    all.into_iter().map(home).collect()
}

fn home(reads: Reads) -> Option<Plane> {
    Plane::ALL.iter().copied().find(|&plane| {
        normal_of(Axes::of(plane))
            .is_some_and(|axis| reads.normals.contains(axis) && !reads.coordinates.contains(axis))
    })
}

fn reads(entry: &Entry, inputs: Reads) -> Reads {
    match entry.op {
        Op::Coordinate(axis) => {
            Reads { coordinates: Axes::only(axis as usize), is_varying: true, ..inputs }
        }
        Op::Source(Source::Data(ref data)) if data.size[2] == 0 => {
            Reads { is_varying: true, ..inputs }.flattened(1)
        }
        Op::Sphere(_) => Reads { is_varying: true, has_free_source: true, ..Reads::default() },
        Op::Noise(_) | Op::Noise4 { .. } | Op::Source(_) => {
            Reads { is_varying: true, has_free_source: true, ..inputs }
        }
        Op::Erosion(_) if entry.inputs.is_empty() => {
            Reads { is_varying: true, has_free_source: true, ..inputs }
        }
        Op::Restrict(plane) => {
            normal_of(Axes::of(plane)).map_or(inputs, |axis| inputs.flattened(axis))
        }
        Op::Scale(factor) => match Vec::from_iter((0..3).filter(|&axis| factor[axis] == 0.0))[..] {
            [normal] => inputs.flattened(normal),
            _ => inputs,
        },
        Op::Rotate { axis, degrees } => {
            let turn =
                Matrix::rotation(axis.unwrap_or(default_axis(Axes::ALL, home(inputs))), degrees);
            let moved = |axes: Axes| {
                (0..3).filter(|&world| axes.iter().any(|own| turn.0[own][world] != 0.0)).collect()
            };
            Reads {
                normals: moved(inputs.normals),
                coordinates: moved(inputs.coordinates),
                ..inputs
            }
        }
        Op::Constant(_)
        | Op::Param(_)
        | Op::Unary(_)
        | Op::Binary(_)
        | Op::Shaping(_)
        | Op::Curve(_)
        | Op::Select
        | Op::Switch
        | Op::Spline(_)
        | Op::Terraces(_)
        | Op::Uniform
        | Op::Biomes(_)
        | Op::Erosion(_)
        | Op::Interpolate(_)
        | Op::At
        | Op::SurfaceDepth { .. }
        | Op::Fractal(_)
        | Op::Layers(_)
        | Op::Warp { .. }
        | Op::Displace
        | Op::Translate(_)
        | Op::Reseed(_)
        | Op::Tile(_)
        | Op::Lookup(_)
        | Op::Gradient(_)
        | Op::Slope
        | Op::Normal { .. } => inputs,
    }
}
