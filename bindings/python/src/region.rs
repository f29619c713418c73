//! Regions of 2 or 3 dimensions, and maps of a sphere.

use noiseloom::{Lod, Position, ProjectionError, Region2, Region3};
use pyo3::prelude::*;

use crate::arrays::borrow_out;
use crate::error::{OrRaise, RegionError};

/// A level of detail as Python has it: `"off"`, `"auto"` or a spacing.
#[derive(FromPyObject, IntoPyObject)]
pub enum LodValue {
    Name(String),
    Spacing(f64),
}

impl LodValue {
    pub fn of(lod: Lod) -> Self {
        match lod {
            Lod::Off => Self::Name("off".into()),
            Lod::Auto => Self::Name("auto".into()),
            fixed => Self::Spacing(fixed.spacing(0.0)),
        }
    }

    pub fn parse(self) -> PyResult<Lod> {
        let found = match self {
            Self::Name(name) if name == "off" => return Ok(Lod::Off),
            Self::Name(name) if name == "auto" => return Ok(Lod::Auto),
            Self::Spacing(spacing @ 0.0..=f64::MAX) => return Ok(Lod::Spacing(spacing)),
            Self::Name(name) => format!("{name:?}"),
            Self::Spacing(spacing) => spacing.to_string(),
        };
        let expected = r#""off", "auto" or a spacing from 0 up"#;
        Err(RegionError::new_err(format!("a level of detail must be {expected}, not {found}")))
    }
}

/// A checked region.
#[derive(Clone, Copy)]
pub enum Grid {
    Flat(Region2),
    Volume(Region3),
}

/// Evaluates an expression for a region of either number of dimensions.
macro_rules! either {
    ($grid:expr, $region:ident => $body:expr) => {
        match $grid {
            $crate::region::Grid::Flat($region) => $body,
            $crate::region::Grid::Volume($region) => $body,
        }
    };
}
pub(crate) use either;

/// The checked [`Region`] of an expression, which has as many dimensions as `$axes` has items.
macro_rules! region {
    ($axes:expr, $make:expr) => {
        match $axes.len() {
            2 => Region::checked(Grid::Flat($make)),
            3 => Region::checked(Grid::Volume($make)),
            found => Err(RegionError::new_err(format!("a region has 2 or 3 axes, not {found}"))),
        }
    };
}

fn per_axis<T: Copy, const D: usize>(what: &str, values: &[T]) -> PyResult<[T; D]> {
    values.try_into().map_err(|_| {
        let found = values.len();
        RegionError::new_err(format!("the {what} of a {D}D region needs {D} numbers, not {found}"))
    })
}

/// The shape of an array whose last axis is the first of `size`.
fn shape(size: &[u32]) -> Vec<usize> {
    size.iter().rev().map(|&side| side as usize).collect()
}

fn write_positions<const D: usize>(
    out: &Bound<'_, PyAny>,
    size: &[u32],
    positions: impl Iterator<Item = Position<D>>,
) -> PyResult<()> {
    let mut out = borrow_out::<f64>(out, &[shape(size), vec![D]].concat())?;
    let places = out.as_slice_mut()?.as_chunks_mut().0;
    places.iter_mut().zip(positions).for_each(|(place, position)| *place = position.to_f64());
    Ok(())
}

#[pyclass(frozen, from_py_object, module = "noiseloom._native")]
#[derive(Clone, Copy)]
pub struct Region(pub Grid);

impl Region {
    fn checked(grid: Grid) -> PyResult<Self> {
        either!(grid, region => region.check()).map(|()| Self(grid)).or_raise()
    }

    pub fn flat(&self) -> PyResult<Region2> {
        match self.0 {
            Grid::Flat(region) => Ok(region),
            Grid::Volume(_) => Err(RegionError::new_err("this needs a 2D region, not a 3D one")),
        }
    }

    pub fn volume(&self) -> PyResult<Region3> {
        match self.0 {
            Grid::Volume(region) => Ok(region),
            Grid::Flat(_) => Err(RegionError::new_err("this needs a 3D region, not a 2D one")),
        }
    }

    pub fn shape(&self) -> Vec<usize> {
        shape(&self.size())
    }
}

#[pymethods]
impl Region {
    #[staticmethod]
    fn with_steps(origin: Vec<f64>, size: Vec<u32>, steps: Vec<f64>) -> PyResult<Self> {
        region!(size, {
            let (origin, steps) = (per_axis("origin", &origin)?, per_axis("step", &steps)?);
            noiseloom::Region::with_steps(origin, per_axis("size", &size)?, steps)
        })
    }

    #[staticmethod]
    fn from_fixed(origin: Vec<i64>, size: Vec<u32>, steps: Vec<i64>) -> PyResult<Self> {
        region!(size, {
            let (origin, steps) = (per_axis("origin", &origin)?, per_axis("step", &steps)?);
            noiseloom::Region::from_fixed(origin, per_axis("size", &size)?, steps)
        })
    }

    #[staticmethod]
    fn chunk(index: Vec<i32>, side: u32, step: f64, level: u32) -> PyResult<Self> {
        region!(
            index,
            noiseloom::Region::chunk_at_level(per_axis("index", &index)?, side, step, level)
        )
    }

    fn padded(&self, samples: u32) -> PyResult<Self> {
        Self::checked(match self.0 {
            Grid::Flat(region) => Grid::Flat(region.padded(samples)),
            Grid::Volume(region) => Grid::Volume(region.padded(samples)),
        })
    }

    fn subregion(&self, first: Vec<u32>, size: Vec<u32>) -> PyResult<Self> {
        fn part<const D: usize>(
            region: noiseloom::Region<D>,
            (first, size): (&[u32], &[u32]),
        ) -> PyResult<noiseloom::Region<D>> {
            Ok(region.subregion(per_axis("first sample", first)?, per_axis("size", size)?))
        }
        Self::checked(match self.0 {
            Grid::Flat(region) => Grid::Flat(part(region, (&first, &size))?),
            Grid::Volume(region) => Grid::Volume(part(region, (&first, &size))?),
        })
    }

    fn with_lod(&self, lod: LodValue) -> PyResult<Self> {
        let lod = lod.parse()?;
        Ok(Self(match self.0 {
            Grid::Flat(region) => Grid::Flat(region.with_lod(lod)),
            Grid::Volume(region) => Grid::Volume(region.with_lod(lod)),
        }))
    }

    fn lod(&self) -> Option<LodValue> {
        either!(self.0, region => region.lod()).map(LodValue::of)
    }

    fn size(&self) -> Vec<u32> {
        either!(self.0, region => region.size().to_vec())
    }

    fn fixed(&self) -> PyResult<(Vec<i64>, Vec<i64>)> {
        either!(self.0, it => it.to_fixed().map(|(origin, steps)| (origin.into(), steps.into())))
            .or_raise()
    }

    fn positions(&self, out: &Bound<'_, PyAny>) -> PyResult<()> {
        either!(self.0, it => write_positions(out, &it.size(), it.positions().or_raise()?))
    }
}

/// The size of an equirectangular map, or the face, level, index and side of a cube's tile.
#[derive(FromPyObject)]
enum Whole {
    Equirectangular([u32; 2]),
    CubeTile(String, u32, [u32; 2], u32),
}

#[pyclass(frozen, from_py_object, module = "noiseloom._native")]
#[derive(Clone, Copy)]
pub struct SphereRegion(pub noiseloom::SphereRegion);

#[pymethods]
impl SphereRegion {
    /// A window on the whole map, whose first sample is counted from the corner of the padding.
    #[new]
    fn new(
        radius: f64,
        whole: Whole,
        padding: u32,
        window: ([u32; 2], [u32; 2]),
        lod: Option<LodValue>,
    ) -> PyResult<Self> {
        let whole = match whole {
            Whole::Equirectangular(size) => noiseloom::SphereRegion::equirectangular(radius, size),
            Whole::CubeTile(face, level, index, side) => {
                let face =
                    face.parse().map_err(|it| RegionError::new_err(format!("face: {it}")))?;
                noiseloom::SphereRegion::cube_tile(radius, face, level, index, side)
            }
        };
        let mut region = whole.padded(padding).subregion(window.0, window.1);
        if let Some(lod) = lod {
            region = region.with_lod(lod.parse()?);
        }
        // A map may be too large to fill at once, and still be filled in parts.
        match region.check() {
            Err(ProjectionError::TooLarge) => Ok(Self(region)),
            checked => checked.map(|()| Self(region)).or_raise(),
        }
    }

    fn spacing(&self) -> PyResult<f64> {
        self.0.spacing().or_raise()
    }

    fn positions(&self, out: &Bound<'_, PyAny>) -> PyResult<()> {
        write_positions(out, &self.0.size(), self.0.positions().or_raise()?)
    }
}

/// What a field can fill.
#[derive(Clone, Copy)]
pub enum Area {
    Grid(Grid),
    Sphere(noiseloom::SphereRegion),
}

impl Area {
    pub fn of(region: &Bound<'_, PyAny>) -> PyResult<Self> {
        match region.cast::<Region>() {
            Ok(region) => Ok(Self::Grid(region.get().0)),
            Err(_) => Ok(Self::Sphere(region.cast::<SphereRegion>()?.get().0)),
        }
    }

    pub fn shape(&self) -> Vec<usize> {
        match self {
            Self::Grid(grid) => either!(grid, region => shape(&region.size())),
            Self::Sphere(region) => shape(&region.size()),
        }
    }
}
