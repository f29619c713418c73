//! Regular grids of sample positions.

use std::{array, fmt};

use crate::limits::MAX_REGION_SAMPLES;
use crate::position::{from_fixed, is_valid, to_fixed};
use crate::{Lod, Position};

/// A 2D [`Region`].
pub type Region2 = Region<2>;
/// A 3D [`Region`].
pub type Region3 = Region<3>;

/// A grid of samples: sample `i` lies at `origin + i * step`, and x runs fastest in memory.
///
/// The origin and step are rounded once, to 32.32 fixed point. Everything after that is exact, so
/// neighbouring chunks meet even at step 0.1. Constructors never fail: a fault is reported when
/// the region is used, or by [`check`](Self::check).
#[derive(Clone, Copy, PartialEq)]
#[must_use]
pub struct Region<const D: usize> {
    size: [u32; D],
    placement: Result<Placement<D>, RegionError>,
    lod: Option<Lod>,
}

/// Where a valid region's samples lie, in fixed point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement<const D: usize> {
    /// The first sample.
    pub origin: [i64; D],
    /// Positive.
    pub step: [i64; D],
}

impl<const D: usize> Placement<D> {
    /// That of a region, or the region's fault.
    pub fn of(region: &Region<D>) -> Result<Self, RegionError> {
        region.placement
    }
}

/// Why a region or point cannot be sampled.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RegionError {
    /// A sample would lie at this coordinate, which is outside the world or is NaN.
    #[error("coordinate {0:?} is outside the valid range [-2^31, 2^31)")]
    Position(f64),
    /// The step is not positive, or too small or large for fixed point.
    #[error("a step must be from 2^-32 to below 2^31, not {0:?}")]
    Step(f64),
    /// The region has too many samples.
    #[error(
        "a region may have at most {MAX_REGION_SAMPLES} samples, and fewer than 2^32 along an axis"
    )]
    TooLarge,
    /// The LOD spacing is negative or not finite.
    #[error("an LOD spacing must be finite and not negative, not {0:?}")]
    Spacing(f64),
}

impl<const D: usize> Region<D> {
    /// `size` samples along each axis, `step` apart, starting at `origin`.
    pub fn new(origin: [f64; D], size: [u32; D], step: f64) -> Self {
        Self::with_steps(origin, size, [step; D])
    }

    /// Like [`new`](Self::new), with a step for each axis.
    pub fn with_steps(origin: [f64; D], size: [u32; D], step: [f64; D]) -> Self {
        const { assert!(D == 2 || D == 3, "a region has 2 or 3 dimensions") };
        let bad_origin = origin.into_iter().find(|&origin| !is_valid(origin));
        let bad_step = step.into_iter().find(|&step| !is_valid(step) || step < from_fixed(1));
        let placement =
            match bad_origin.map(RegionError::Position).or(bad_step.map(RegionError::Step)) {
                Some(error) => Err(error),
                None => Ok(Placement { origin: origin.map(to_fixed), step: step.map(to_fixed) }),
            };
        Self { size, placement, lod: None }.shifted([0; D], size)
    }

    /// The region with an exact origin and exact steps, in units of 2^-32, as
    /// [`to_fixed`](Self::to_fixed) gives them. An `f64` has too few digits to store every region.
    ///
    /// ```
    /// # use noiseloom_graph::Region2;
    /// let far = Region2::chunk([300_000_001, -7], 33, 0.1);
    /// let (origin, steps) = far.to_fixed()?;
    /// assert_eq!(Region2::from_fixed(origin, far.size(), steps), far);
    /// assert_ne!(Region2::with_steps(far.origin()?, far.size(), far.steps()?), far);
    /// assert!(Region2::from_fixed(origin, far.size(), [1, 0]).check().is_err());
    /// # Ok::<(), noiseloom_graph::RegionError>(())
    /// ```
    pub fn from_fixed(origin: [i64; D], size: [u32; D], steps: [i64; D]) -> Self {
        const { assert!(D == 2 || D == 3, "a region has 2 or 3 dimensions") };
        let placement = match steps.into_iter().find(|&step| step < 1) {
            Some(step) => Err(RegionError::Step(from_fixed(step))),
            None => Ok(Placement { origin, step: steps }),
        };
        Self { size, placement, lod: None }.shifted([0; D], size)
    }

    /// The square or cube of `side` samples whose origin is `index * side * step`.
    pub fn chunk(index: [i32; D], side: u32, step: f64) -> Self {
        Self::chunk_at_level(index, side, step, 0)
    }

    /// A [`chunk`](Self::chunk) whose step is `step` doubled `level` times after it is rounded. So
    /// its samples are exactly those of the finer levels, also for a step such as 0.1.
    pub fn chunk_at_level(index: [i32; D], side: u32, step: f64, level: u32) -> Self {
        let finest = Self::new([0.0; D], [1; D], step);
        // Doubling is exact, and 63 times take any step past its limit.
        let doubled = |fixed| from_fixed(fixed) * (1u64 << level.min(63)) as f64;
        let step = finest.placement.map_or(step, |placement| doubled(placement.step[0]));
        let first = index.map(|index| i64::from(index) * i64::from(side));
        Self::new([0.0; D], [1; D], step).shifted(first, [side; D])
    }

    /// The region with `samples` more on both sides of each axis: a mesher's apron.
    pub fn padded(self, samples: u32) -> Self {
        let size = self.size.map(|size| u64::from(size) + 2 * u64::from(samples));
        if size.iter().any(|&size| size > u32::MAX.into()) {
            return Self { placement: self.placement.and(Err(RegionError::TooLarge)), ..self };
        }
        self.shifted([-i64::from(samples); D], size.map(|size| size as u32))
    }

    /// `size` samples of the same grid, starting at sample `first`. It may extend past this region.
    pub fn subregion(self, first: [u32; D], size: [u32; D]) -> Self {
        self.shifted(first.map(i64::from), size)
    }

    /// The region with its own level of detail, in place of the stack's.
    pub fn with_lod(self, lod: Lod) -> Self {
        Self { lod: Some(lod), ..self }
    }

    /// The region's own level of detail, if it has one.
    pub fn lod(&self) -> Option<Lod> {
        self.lod
    }

    /// The position of the first sample, to the nearest `f64`.
    pub fn origin(&self) -> Result<[f64; D], RegionError> {
        Ok(self.placement?.origin.map(from_fixed))
    }

    /// The step along each axis, as it was rounded.
    pub fn steps(&self) -> Result<[f64; D], RegionError> {
        Ok(self.placement?.step.map(from_fixed))
    }

    /// The exact origin and steps, in units of 2^-32.
    pub fn to_fixed(&self) -> Result<([i64; D], [i64; D]), RegionError> {
        self.placement.map(|Placement { origin, step }| (origin, step))
    }

    /// The number of samples along each axis.
    pub fn size(&self) -> [u32; D] {
        self.size
    }

    /// The number of samples, or `usize::MAX` if there are more than that.
    pub fn len(&self) -> usize {
        self.size.iter().fold(1, |len: usize, &size| len.saturating_mul(size as usize))
    }

    /// Whether some axis has no samples.
    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// Checks that the region can be sampled.
    pub fn check(&self) -> Result<(), RegionError> {
        self.placement.map(drop)
    }

    /// The exact [`Position`] of every sample, in memory order.
    pub fn positions(
        &self,
    ) -> Result<impl ExactSizeIterator<Item = Position<D>> + use<D>, RegionError> {
        let (Placement { origin, step }, size) = (self.placement?, self.size);
        Ok((0..self.len()).map(move |mut rest| {
            Position(array::from_fn(|axis| {
                let index = rest % size[axis] as usize;
                rest /= size[axis] as usize;
                origin[axis].wrapping_add(step[axis].wrapping_mul(index as i64))
            }))
        }))
    }

    /// Like [`subregion`](Self::subregion), where `first` may also lie before this region.
    // Every constructor ends here, so a valid placement has all its samples inside the world.
    pub fn shifted(self, first: [i64; D], size: [u32; D]) -> Self {
        let placement = self.placement.and_then(|Placement { mut origin, step }| {
            if size.iter().fold(1, |len: u64, &size| len.saturating_mul(size.into()))
                > MAX_REGION_SAMPLES
            {
                return Err(RegionError::TooLarge);
            }
            for axis in 0..D {
                let sample = |index: i128| {
                    let fixed = i128::from(origin[axis]) + index * i128::from(step[axis]);
                    i64::try_from(fixed)
                        .map_err(|_| RegionError::Position(fixed as f64 * from_fixed(1)))
                };
                let first = i128::from(first[axis]);
                sample(first + i128::from(size[axis].saturating_sub(1)))?;
                origin[axis] = sample(first)?;
            }
            Ok(Placement { origin, step })
        });
        Self { size, placement, ..self }
    }
}

impl<const D: usize> fmt::Debug for Region<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Region");
        match self.placement {
            Ok(Placement { origin, step }) => fields
                .field("origin", &origin.map(from_fixed))
                .field("steps", &step.map(from_fixed)),
            Err(error) => fields.field("error", &error),
        };
        fields.field("size", &self.size).field("lod", &self.lod).finish()
    }
}
