//! Floats at the samples of a region, or at a list of points.

use noiseloom::{Error, Point};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::arrays::{borrow_input, borrow_out, slices};
use crate::error::RequestError;
use crate::region::{Area, Grid, Region, either};
use crate::stack::Stack;

/// The parameters that have a value of their own at each point.
pub type PointParams<'py> = Vec<(String, Bound<'py, PyArrayDyn<f32>>)>;

fn borrow_each<'py>(
    outs: &[Bound<'py, PyAny>],
    shape: &[usize],
) -> PyResult<Vec<PyReadwriteArrayDyn<'py, f32>>> {
    outs.iter().map(|out| borrow_out(out, shape)).collect()
}

pub fn fill(stack: &Stack, area: Area, out: &Bound<'_, PyAny>) -> PyResult<()> {
    let mut array = borrow_out(out, &area.shape())?;
    let buffer = array.as_slice_mut()?;
    stack.run(out.py(), |stack| match area {
        Area::Grid(grid) => either!(grid, region => stack.fill(buffer, region)),
        Area::Sphere(region) => stack.fill_sphere(buffer, region),
    })
}

pub fn fill_outputs(
    stack: &Stack,
    py: Python<'_>,
    area: Area,
    outs: &[Bound<'_, PyAny>],
) -> PyResult<()> {
    let mut arrays = borrow_each(outs, &area.shape())?;
    let buffers = &mut slices(&mut arrays)?;
    stack.run(py, |stack| match area {
        Area::Grid(grid) => either!(grid, region => stack.fill_outputs(buffers, region)),
        Area::Sphere(region) => stack.fill_sphere_outputs(buffers, region),
    })
}

/// The regions have one shape, and lie along the first axis of `out`.
pub fn fill_batch(stack: &Stack, regions: &[Region], out: &Bound<'_, PyAny>) -> PyResult<()> {
    let shape = regions.first().map_or_else(Vec::new, Region::shape);
    let (py, samples) = (out.py(), shape.iter().product::<usize>());
    let mut array = borrow_out(out, &[vec![regions.len()], shape].concat())?;
    let buffers = &mut Vec::from_iter(array.as_slice_mut()?.chunks_mut(samples.max(1)));
    // Regions with no samples have no chunk.
    if samples == 0 {
        buffers.resize_with(regions.len(), Default::default);
    }
    if let [Region(Grid::Flat(_)), ..] = regions {
        let regions = regions.iter().map(Region::flat).collect::<PyResult<Vec<_>>>()?;
        stack.run(py, |stack| stack.fill_batch(buffers, &regions))
    } else {
        let regions = regions.iter().map(Region::volume).collect::<PyResult<Vec<_>>>()?;
        stack.run(py, |stack| stack.fill_batch(buffers, &regions))
    }
}

/// Fills every output if there is a list of `params`, even an empty one, and otherwise the first.
pub fn fill_points<T: Element>(
    stack: &Stack,
    points: &Bound<'_, PyArrayDyn<T>>,
    outs: &[Bound<'_, PyAny>],
    params: Option<PointParams<'_>>,
) -> PyResult<()>
where
    [T; 2]: Point,
    [T; 3]: Point,
{
    let Some((&dimensions @ (2 | 3), shape)) = points.shape().split_last() else {
        let found = points.shape();
        let message =
            format!("the last axis of points must be 2 or 3 long, but their shape is {found:?}");
        return Err(RequestError::new_err(message));
    };
    let (shape, borrowed) = (shape.to_vec(), borrow_input(points)?);
    let coordinates = borrowed.as_slice()?;
    let lists = params.iter().flatten().map(|(name, list)| Ok((name, borrow_input(list)?)));
    let lists = lists.collect::<PyResult<Vec<_>>>()?;
    let lists = lists.iter().map(|(name, list)| Ok((name.as_str(), list.as_slice()?)));
    let lists = lists.collect::<PyResult<Vec<_>>>()?;
    let params = params.is_some().then_some(&lists[..]);
    let mut arrays = borrow_each(outs, &shape)?;
    let buffers = &mut slices(&mut arrays)?;
    stack.run(points.py(), |stack| match dimensions {
        2 => fill_list(stack, buffers, coordinates.as_chunks::<2>().0, params),
        _ => fill_list(stack, buffers, coordinates.as_chunks::<3>().0, params),
    })
}

fn fill_list(
    stack: &noiseloom::Stack,
    buffers: &mut [&mut [f32]],
    points: &[impl Point],
    params: Option<&[(&str, &[f32])]>,
) -> Result<(), Error> {
    match (params, buffers) {
        (None, [buffer]) => stack.fill_points(buffer, points),
        (None | Some([]), buffers) => stack.fill_points_outputs(buffers, points),
        (Some(params), buffers) => stack.fill_points_with(buffers, points, params),
    }
}
