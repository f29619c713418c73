//! Rays, and the ground under a point.

use std::ops::RangeInclusive;

use noiseloom_graph::POSITION_LIMIT;
use noiseloom_simd::Path;

use crate::{Error, Position};

/// The most tolerances in a ray's length, which bounds its time where bounds decide nothing.
const MAX_STEPS: u32 = 1 << 28;

const DEFAULT_TOLERANCE: f64 = 0.25;

/// Why a ray cannot be cast.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RayError {
    /// This direction is 0, or not finite.
    #[error("a ray's direction must be finite and not 0, not {0:?}")]
    Direction([f64; 3]),
    /// This length is negative, or longer than half the world.
    #[error("a ray's length must be from 0 to below 2^31, not {0:?}")]
    Length(f64),
    /// This tolerance is not positive and finite.
    #[error("a ray's tolerance must be finite and above 0, not {0:?}")]
    Tolerance(f64),
    /// The ray is too long for its tolerance.
    #[error(
        "a ray's length may be at most {MAX_STEPS} times its tolerance, not {length:?} at {tolerance:?}"
    )]
    #[non_exhaustive]
    Steps {
        /// The length.
        length: f64,
        /// The tolerance.
        tolerance: f64,
    },
    /// The range of a [`Ground`] has these ends.
    #[error(
        "the ground's range must be finite and rise, from 0 or more on a planet, not {0:?} to {1:?}"
    )]
    Range(f64, f64),
    /// The point is a planet's centre, which has no ground over it.
    #[error("the point {0:?} is the planet's centre, so it has no direction")]
    Centre([f64; 3]),
}

/// A line from a point, for [`Stack::raycast`](crate::Stack::raycast).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ray {
    origin: [f64; 3],
    direction: [f64; 3],
    length: f64,
    tolerance: f64,
}

/// Where a ray meets the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point on the ray.
    pub position: Position<3>,
    /// From the ray's origin. That of a ground query starts at the top of its range.
    pub distance: f64,
    /// The surface's unit normal, which points into the air.
    pub normal: [f32; 3],
    /// Whether the ray goes from air into solid. It is `false` if the ray began inside.
    pub enters: bool,
}

/// The vector of length 1 in this direction, if it has one.
fn unit(vector: [f64; 3]) -> Option<[f64; 3]> {
    // Scaled to the largest part, the squares neither overflow nor vanish.
    let largest = vector.iter().fold(0.0, |largest, part| part.abs().max(largest));
    let [x, y, z] = vector.map(|part| part / largest);
    let length = (x * x + y * y + z * z).sqrt();
    length.is_finite().then(|| [x, y, z].map(|part| part / length))
}

impl Ray {
    /// The ray from `origin` that goes `length` world units in `direction`, which can have any size.
    pub fn new(origin: [f64; 3], direction: [f64; 3], length: f64) -> Self {
        Self { origin, direction, length, tolerance: DEFAULT_TOLERANCE }
    }

    /// Sets the tolerance, which is 0.25 by default. The ray never passes through a wall that is
    /// thicker than that along it.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Checks it, and that it stays in the world.
    pub(crate) fn path(&self) -> Result<Path, Error> {
        let Self { origin, direction, length, tolerance } = *self;
        let direction = unit(direction).ok_or(RayError::Direction(direction))?;
        if !(0.0..POSITION_LIMIT).contains(&length) {
            return Err(RayError::Length(length).into());
        } else if !(tolerance > 0.0 && tolerance.is_finite()) {
            return Err(RayError::Tolerance(tolerance).into());
        } else if length / tolerance > MAX_STEPS.into() {
            return Err(RayError::Steps { length, tolerance }.into());
        }
        let start = Position::try_from(origin)?.to_fixed();
        Position::try_from([0, 1, 2].map(|axis| origin[axis] + direction[axis] * length))?;
        Ok(Path { origin: start, direction, length, tolerance })
    }
}

/// Which way is down and where the ground may lie, for [`Stack::ground`](crate::Stack::ground).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ground {
    centre: Option<[f64; 3]>,
    low: f64,
    high: f64,
    tolerance: f64,
}

impl Ground {
    /// A world whose ground lies within these values of y.
    pub fn flat(heights: RangeInclusive<f64>) -> Self {
        let (low, high) = heights.into_inner();
        Self { centre: None, low, high, tolerance: DEFAULT_TOLERANCE }
    }

    /// A planet whose ground lies within these distances from its centre.
    pub fn planet(centre: [f64; 3], radii: RangeInclusive<f64>) -> Self {
        Self { centre: Some(centre), ..Self::flat(radii) }
    }

    /// Sets the [`tolerance`](Ray::tolerance), which is 0.25 by default.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The ray down through a point.
    pub(crate) fn ray(&self, point: [f64; 3]) -> Result<Ray, Error> {
        let Self { centre, low, high, tolerance } = *self;
        if !(low <= high && (high - low).is_finite()) || centre.is_some() && low < 0.0 {
            return Err(RayError::Range(low, high).into());
        }
        let Some(centre) = centre else {
            let top = [point[0], high, point[2]];
            return Ok(Ray::new(top, [0.0, -1.0, 0.0], high - low).tolerance(tolerance));
        };
        [point, centre].into_iter().try_for_each(|it| Position::try_from(it).map(drop))?;
        let up = unit([0, 1, 2].map(|axis| point[axis] - centre[axis]));
        let up = up.ok_or(RayError::Centre(point))?;
        let top = [0, 1, 2].map(|axis| centre[axis] + up[axis] * high);
        Ok(Ray::new(top, up.map(|part| -part), high - low).tolerance(tolerance))
    }
}
