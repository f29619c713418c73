//! Grids of samples, and their level of detail.

use std::array;
use std::mem::MaybeUninit;

use noiseloom::{Lod, Region, Region3};

use crate::argument::{giving, in_dimensions};
use crate::few::Few;
use crate::status::{Failure, NoiseloomStatus, Result};

/// Whether octaves that are too fine for the spacing of the samples fade to their mean.
pub type NoiseloomLodMode = u32;
/// As the stack has it.
pub const NOISELOOM_LOD_MODE_INHERIT: NoiseloomLodMode = 0;
/// Every octave is computed.
pub const NOISELOOM_LOD_MODE_OFF: NoiseloomLodMode = 1;
/// The spacing is a region's smallest step. Points get full detail.
pub const NOISELOOM_LOD_MODE_AUTO: NoiseloomLodMode = 2;
/// The spacing is given, for regions and points alike.
pub const NOISELOOM_LOD_MODE_SPACING: NoiseloomLodMode = 3;

/// A level of detail.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct NoiseloomLod {
    /// Where the spacing comes from.
    pub mode: NoiseloomLodMode,
    /// In world units, for NOISELOOM_LOD_MODE_SPACING.
    pub spacing: f64,
}

impl NoiseloomLod {
    pub(crate) fn of(lod: Lod) -> Self {
        let mode = match lod {
            Lod::Off => NOISELOOM_LOD_MODE_OFF,
            Lod::Auto => NOISELOOM_LOD_MODE_AUTO,
            _ => NOISELOOM_LOD_MODE_SPACING,
        };
        Self { mode, spacing: lod.spacing(0.0) }
    }

    #[inline(always)]
    pub(crate) fn read(self) -> Result<Option<Lod>> {
        match self.mode {
            NOISELOOM_LOD_MODE_INHERIT => Ok(None),
            NOISELOOM_LOD_MODE_OFF => Ok(Some(Lod::Off)),
            NOISELOOM_LOD_MODE_AUTO => Ok(Some(Lod::Auto)),
            NOISELOOM_LOD_MODE_SPACING => Ok(Some(Lod::Spacing(self.spacing))),
            other => Err(Failure::constant("lod.mode", "NoiseloomLodMode", other)),
        }
    }
}

/// A grid of samples. Along each axis, sample i lies at origin + (first + i) * step, and x runs
/// fastest in memory. The origin and the step are rounded once, to multiples of 2^-32.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct NoiseloomRegion {
    /// 2 or 3. A 2D region lies in the stack's plane, and the third entry of its arrays is ignored.
    pub dimensions: u32,
    /// The number of samples.
    pub size: [u32; 3],
    /// In world units.
    pub origin: [f64; 3],
    /// Above 0.
    pub step: [f64; 3],
    /// Usually 0. Regions that differ only in this meet exactly, even at a step such as 0.1.
    pub first: [i64; 3],
    /// The region's own level of detail.
    pub lod: NoiseloomLod,
}

/// The entries that count in `D` dimensions.
#[inline(always)]
fn leading<T: Copy, const D: usize>(entries: [T; 3]) -> [T; D] {
    array::from_fn(|axis| entries[axis])
}

impl NoiseloomRegion {
    pub(crate) fn chunk(index: [i32; 3], side: u32, step: f64) -> Self {
        let first = index.map(|index| i64::from(index) * i64::from(side));
        Self { dimensions: 3, size: [side; 3], step: [step; 3], first, ..Self::default() }
    }

    /// The region, which must be valid and have `D` dimensions.
    #[inline(always)]
    pub(crate) fn read<const D: usize>(&self) -> Result<Region<D>> {
        if self.dimensions as usize != D {
            let found = self.dimensions;
            return Err(Failure::argument(format!(
                "a region here needs {D} dimensions, not {found}"
            )));
        }
        let (origin, size) = (leading(self.origin), leading(self.size));
        let region = match leading(self.first) {
            first if first == [0; D] => Region::with_steps(origin, size, leading(self.step)),
            first => Region::with_steps(origin, [1; D], leading(self.step)).shifted(first, size),
        };
        region.check()?;
        Ok(self.lod.read()?.map_or(region, |lod| region.with_lod(lod)))
    }

    pub(crate) fn read_all<const D: usize>(regions: &[Self]) -> Result<Few<Region<D>>> {
        Few::read(regions, Self::read)
    }

    /// Those of the first region of a batch, which the others must share.
    pub(crate) fn dimensions_of(first: Option<&Self>) -> u32 {
        first.map_or(3, |region| region.dimensions)
    }
}

/// The square or cube of `side` samples that has this index among such chunks. Its step is `step`
/// doubled `level` times, and its samples are exactly those of the finer levels. In 2D, `x` and `y`
/// are along the axes of the stack's plane, and `z` is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_region_chunk(
    dimensions: u32,
    x: i32,
    y: i32,
    z: i32,
    side: u32,
    step: f64,
    level: u32,
    out: Option<&mut MaybeUninit<NoiseloomRegion>>,
) -> NoiseloomStatus {
    giving(out, || {
        let [step, ..] = Region3::chunk_at_level([0; 3], 1, step, level).steps()?;
        let region =
            NoiseloomRegion { dimensions, ..NoiseloomRegion::chunk([x, y, z], side, step) };
        in_dimensions!(dimensions, |D| region.read::<D>().map(|_| region))
    })
}
