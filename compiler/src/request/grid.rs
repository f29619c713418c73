//! The samples of a region.

use noiseloom_graph::{Axes, Lod, Placement, Region, RegionError, from_fixed};

use crate::bounds::Extent;

/// A checked region in world axes. A 2D one has one sample, at 0, along the missing axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The first sample, in fixed point.
    pub origin: [i64; 3],
    /// Positive, in fixed point.
    pub step: [i64; 3],
    /// The number of samples along each axis.
    pub size: [u32; 3],
    /// The LOD spacing, where 0 is full detail.
    pub spacing: f64,
}

/// The LOD spacing for samples that are `step` apart, or an error if `lod` holds a bad one.
#[inline]
pub fn lod_spacing(lod: Lod, step: f64) -> Result<f64, RegionError> {
    let spacing = lod.spacing(step);
    if spacing.is_finite() && spacing >= 0.0 {
        Ok(spacing)
    } else {
        Err(RegionError::Spacing(spacing))
    }
}

impl Grid {
    /// Lays a region along the axes of `space`. `lod` applies unless the region has its own.
    pub fn new<const D: usize>(
        region: &Region<D>,
        space: Axes,
        lod: Lod,
    ) -> Result<Self, RegionError> {
        let Placement { origin, step } = Placement::of(region)?;
        let smallest_step = step.into_iter().min().map_or(0.0, from_fixed);
        let spacing = lod_spacing(region.lod().unwrap_or(lod), smallest_step)?;
        let mut grid = Self { origin: [0; 3], step: [1; 3], size: [1; 3], spacing };
        for (index, axis) in (0..D).zip(space.iter()) {
            (grid.origin[axis], grid.step[axis], grid.size[axis]) =
                (origin[index], step[index], region.size()[index]);
        }
        Ok(grid)
    }

    /// The number of samples.
    #[inline]
    pub fn len(&self) -> u64 {
        if self.is_empty() { 0 } else { self.size.map(u64::from).iter().product() }
    }

    /// Whether it has no samples.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// The coordinate of sample `index` along `axis`.
    #[inline(always)]
    pub fn coordinate(&self, axis: usize, index: u32) -> i64 {
        // The product alone can overflow, but the sum of a sample in the region does not.
        self.origin[axis].wrapping_add(self.step[axis].wrapping_mul(index.into()))
    }

    /// The position of a sample.
    #[inline(always)]
    pub fn position(&self, [x, y, z]: [u32; 3]) -> [i64; 3] {
        [self.coordinate(0, x), self.coordinate(1, y), self.coordinate(2, z)]
    }

    /// The part with `size` samples that starts at sample `first`.
    #[inline]
    pub fn part(&self, first: [u32; 3], size: [u32; 3]) -> Self {
        Self { origin: self.position(first), size, ..*self }
    }

    /// The box from the first sample to the last.
    #[inline]
    pub fn extent(&self) -> Extent {
        Extent {
            low: self.origin,
            high: [0, 1, 2].map(|axis| self.coordinate(axis, self.size[axis].saturating_sub(1))),
        }
    }
}
