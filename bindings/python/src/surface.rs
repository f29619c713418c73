//! Meshes, rays and scattered points. Each array is flat, and the package gives it its shape.

use noiseloom::{Ground, Hit, Mesh, MeshRegion, Ray, Rings, Scatter};
use numpy::{Element, PyArray1, PyArrayDyn};
use pyo3::prelude::*;

use crate::arrays::borrow_input;
use crate::error::OrRaise;
use crate::region::{Grid, Region};
use crate::stack::Stack;
use crate::voxels::state_name;

type Flat<'py, T> = Bound<'py, PyArray1<T>>;

fn flat<T: Element>(py: Python<'_>, items: impl Iterator<Item = T>) -> Flat<'_, T> {
    PyArray1::from_iter(py, items)
}

#[pyclass(frozen, eq, hash, from_py_object, module = "noiseloom._native")]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RingChunk(noiseloom::RingChunk);

/// Each chunk, with its index, level and region.
type RingChunks = Vec<(RingChunk, [i32; 3], u32, Region)>;

#[pyfunction]
pub fn rings_around(
    viewer: [f64; 3],
    side: u32,
    step: f64,
    levels: u32,
    reach: u32,
) -> PyResult<RingChunks> {
    let chunks = Rings::new(side, step, levels).reach(reach).around(viewer).or_raise()?.into_iter();
    let described =
        chunks.map(|it| (RingChunk(it), it.index(), it.level(), Region(Grid::Volume(it.region()))));
    Ok(described.collect())
}

/// A chunk of rings, or a region with the ways to its coarser neighbours.
#[derive(FromPyObject)]
pub enum Cells {
    Ring(RingChunk),
    Region(Region, Vec<[i32; 3]>),
}

/// A mesh's origin, state, vertices and indices.
pub type MeshArrays<'py> = ([f64; 3], String, Flat<'py, f32>, Flat<'py, u32>);

pub fn meshes<'py>(
    stack: &Stack,
    py: Python<'py>,
    chunks: Vec<Cells>,
) -> PyResult<Vec<MeshArrays<'py>>> {
    let regions = chunks.into_iter().map(|cells| match cells {
        Cells::Ring(chunk) => Ok(chunk.0.into()),
        Cells::Region(region, coarser) => {
            Ok(MeshRegion::new(region.volume()?).with_coarser(|way| coarser.contains(&way)))
        }
    });
    let regions = regions.collect::<PyResult<Vec<MeshRegion>>>()?;
    let mut meshes = vec![Mesh::default(); regions.len()];
    stack.run(py, |stack| stack.fill_meshes(&mut meshes, &regions))?;
    let arrays = |mesh: Mesh| {
        let (vertices, indices) =
            (PyArray1::from_slice(py, mesh.vertices()), PyArray1::from_slice(py, mesh.indices()));
        (mesh.origin(), state_name(mesh.state()), vertices, indices)
    };
    Ok(meshes.into_iter().map(arrays).collect())
}

/// The positions, distances and normals of hits, which are NaN for a miss, and whether each enters.
pub type HitArrays<'py> = (Flat<'py, f64>, Flat<'py, f64>, Flat<'py, f32>, Flat<'py, bool>);

fn hit_arrays<'py>(py: Python<'py>, hits: &[Option<Hit>]) -> HitArrays<'py> {
    (
        flat(py, hits.iter().flat_map(|hit| hit.map_or([f64::NAN; 3], |it| it.position.to_f64()))),
        flat(py, hits.iter().map(|hit| hit.map_or(f64::NAN, |it| it.distance))),
        flat(py, hits.iter().flat_map(|hit| hit.map_or([f32::NAN; 3], |it| it.normal))),
        flat(py, hits.iter().map(|hit| hit.is_some_and(|it| it.enters))),
    )
}

/// Each row of `rays` is an origin, a direction and a length.
pub fn raycast<'py>(
    stack: &Stack,
    rays: &Bound<'py, PyArrayDyn<f64>>,
    tolerance: f64,
) -> PyResult<HitArrays<'py>> {
    let ray = |&[x, y, z, dx, dy, dz, length]: &[f64; 7]| {
        Ray::new([x, y, z], [dx, dy, dz], length).tolerance(tolerance)
    };
    let list = Vec::from_iter(borrow_input(rays)?.as_slice()?.as_chunks().0.iter().map(ray));
    Ok(hit_arrays(rays.py(), &stack.run(rays.py(), |stack| stack.raycast_batch(&list))?))
}

pub fn ground<'py>(
    stack: &Stack,
    points: &Bound<'py, PyArrayDyn<f64>>,
    [low, high]: [f64; 2],
    centre: Option<[f64; 3]>,
    tolerance: f64,
) -> PyResult<HitArrays<'py>> {
    let ground = centre.map_or(Ground::flat(low..=high), |it| Ground::planet(it, low..=high));
    let (py, borrowed) = (points.py(), borrow_input(points)?);
    let points = borrowed.as_slice()?.as_chunks().0;
    Ok(hit_arrays(py, &stack.run(py, |it| it.ground_batch(&ground.tolerance(tolerance), points))?))
}

/// The positions, ids, normals and values of scattered points.
pub type PointArrays<'py> = (Flat<'py, f64>, Flat<'py, u64>, Flat<'py, f32>, Flat<'py, f32>);

pub fn scatter<'py, const D: usize>(
    stack: &Stack,
    py: Python<'py>,
    scatter: &Scatter,
    region: noiseloom::Region<D>,
) -> PyResult<PointArrays<'py>> {
    let points = stack.run(py, |stack| stack.scatter(scatter, region))?;
    Ok((
        flat(py, points.iter().flat_map(|point| point.position.to_f64())),
        flat(py, points.iter().map(|point| point.id)),
        flat(py, points.iter().flat_map(|point| point.normal)),
        flat(py, points.iter().flat_map(|point| point.values).copied()),
    ))
}
