//! Block ids and bricks.

use noiseloom::{BlockId, Bricks, ChunkState, Terrain};
use numpy::{Element, PyArray1};
use pyo3::prelude::*;

use crate::arrays::borrow_out;
use crate::error::OrRaise;
use crate::region::Region;
use crate::stack::Stack;

pub fn fill_ids<T: BlockId + Element>(
    stack: &Stack,
    region: Region,
    palette: u32,
    out: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let (volume, mut array) = (region.volume()?, borrow_out::<T>(out, &region.shape())?);
    let buffer = array.as_slice_mut()?;
    stack.run(out.py(), |stack| stack.fill_ids(buffer, palette, volume).map(drop))
}

/// The attributes of `noiseloom.Terrain`.
#[derive(FromPyObject)]
pub struct TerrainSettings {
    amplitude: f32,
    height: f32,
    vertical_scale: f32,
    sky: u8,
    palette: Vec<[u8; 3]>,
}

impl From<TerrainSettings> for Terrain {
    fn from(settings: TerrainSettings) -> Self {
        let TerrainSettings { amplitude, height, vertical_scale, sky, palette } = settings;
        let terrain = Self::new().amplitude(amplitude).height(height);
        terrain.vertical_scale(vertical_scale).sky(sky).palette(palette)
    }
}

pub fn state_name(state: ChunkState) -> String {
    format!("{state:?}").to_lowercase()
}

/// The words of a chunk's bricks, and its state.
pub type Payload<'py> = (Bound<'py, PyArray1<u32>>, String);

pub fn payload<'py>(py: Python<'py>, bricks: &Bricks) -> Payload<'py> {
    (PyArray1::from_slice(py, bricks.words()), state_name(bricks.state()))
}

#[pyfunction]
pub fn read_bricks<'py>(
    py: Python<'py>,
    stored: &[u8],
    side: u32,
    materials: usize,
) -> PyResult<Payload<'py>> {
    Ok(payload(py, &Bricks::from_bytes(stored, side, materials).or_raise()?))
}

/// The material of each cell, x fastest.
#[pyfunction]
pub fn brick_materials<'py>(
    py: Python<'py>,
    stored: &[u8],
    side: u32,
    materials: usize,
) -> PyResult<Bound<'py, PyArray1<u8>>> {
    let cells = py.detach(|| {
        let (bricks, side) = (Bricks::from_bytes(stored, side, materials)?, side as usize);
        let mut cells = vec![0; side.pow(3)];
        for (position, cell) in bricks.bricks().flat_map(|brick| brick.cells()) {
            let [x, y, z] = position.map(|it| it as usize);
            cells[x + side * (y + side * z)] = cell.material() as u8;
        }
        Ok::<_, noiseloom::Error>(cells)
    });
    Ok(PyArray1::from_vec(py, cells.or_raise()?))
}
