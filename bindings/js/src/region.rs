//! Regions, whose dimensions JavaScript chooses at run time.

use noiseloom::{Lod, Region, Region2, Region3};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Problem, Result};

/// The most values of one request. They take 256 MiB, and running out of memory would be a trap.
const MOST_VALUES: u64 = 1 << 26;

pub enum AnyRegion {
    Flat(Region2),
    Solid(Region3),
}

/// Evaluates `$body` with the region of either dimension.
macro_rules! with_region {
    ($raw:expr, |$region:ident| $body:expr) => {
        match $raw.0 {
            $crate::region::AnyRegion::Flat($region) => $body,
            $crate::region::AnyRegion::Solid($region) => $body,
        }
    };
}
pub(crate) use with_region;

/// A valid region of 2 or 3 dimensions.
#[wasm_bindgen]
pub struct RawRegion(pub(crate) AnyRegion);

#[wasm_bindgen]
impl RawRegion {
    /// `lod` is `off`, `auto` or a number.
    #[wasm_bindgen(constructor)]
    pub fn new(origin: &[f64], size: &[f64], step: &[f64], lod: Option<String>) -> Result<Self> {
        let lod = lod.as_deref().map(read_lod).transpose()?;
        Ok(Self(match origin.len() {
            2 => AnyRegion::Flat(region(origin, size, step, lod)?),
            3 => AnyRegion::Solid(region(origin, size, step, lod)?),
            count => {
                return Err(Problem::new(format!("`origin` needs 2 or 3 numbers, not {count}")));
            }
        }))
    }

    pub(crate) fn samples(&self) -> u64 {
        with_region!(self, |region| region
            .size()
            .into_iter()
            .fold(1, |all: u64, side| all.saturating_mul(side.into())))
    }

    pub(crate) fn solid(&self) -> Result<Region3> {
        match self.0 {
            AnyRegion::Solid(region) => Ok(region),
            AnyRegion::Flat(_) => Err(Problem::new("the region needs 3 dimensions, not 2")),
        }
    }
}

fn region<const D: usize>(
    origin: &[f64],
    size: &[f64],
    step: &[f64],
    lod: Option<Lod>,
) -> Result<Region<D>> {
    if let Some(side) = size.iter().find(|&&side| f64::from(side as u32) != side) {
        return Err(Problem::new(format!(
            "`size` needs whole numbers from 0 to 2^32 - 1, not {side}"
        )));
    }
    let size = vector("size", size)?.map(|side| side as u32);
    let region = Region::with_steps(vector("origin", origin)?, size, vector("step", step)?);
    region.check().map_err(Problem::new)?;
    Ok(lod.map_or(region, |lod| region.with_lod(lod)))
}

pub fn vector<const D: usize>(name: &str, numbers: &[f64]) -> Result<[f64; D]> {
    let count = numbers.len();
    numbers.try_into().map_err(|_| Problem::new(format!("`{name}` needs {D} numbers, not {count}")))
}

pub fn read_lod(text: &str) -> Result<Lod> {
    match (text, text.parse::<f64>()) {
        ("off", _) => Ok(Lod::Off),
        ("auto", _) => Ok(Lod::Auto),
        (_, Ok(spacing)) if spacing.is_finite() && spacing >= 0.0 => Ok(Lod::Spacing(spacing)),
        _ => Err(Problem::new(format!(
            "`lod` must be \"off\", \"auto\" or a spacing from 0 up, not {text}"
        ))),
    }
}

pub fn check_count(values: u64) -> Result<()> {
    if values > MOST_VALUES {
        return Err(Problem::new(format!(
            "the request has {values} values, and the limit is 2^26"
        )));
    }
    Ok(())
}

/// A buffer for a request's values.
pub fn zeros<T: Clone + Default>(count: u64) -> Result<Vec<T>> {
    check_count(count)?;
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(count as usize).map_err(Problem::new)?;
    buffer.resize(count as usize, T::default());
    Ok(buffer)
}
