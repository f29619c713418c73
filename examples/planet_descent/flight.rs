//! Where to land, and the way down to it.

use std::error::Error;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use noiseloom::{Ground, Stack};

use crate::raster::Camera;
use crate::vector::{Vector, along, cross, length, unit};
use crate::{RADIUS, RELIEF};

/// The first and the last height over the ground, in metres.
const ORBIT: f64 = 9e6;
const EYE_LEVEL: f64 = 2.0;
/// From the landing site to the mountain that it looks at, in metres.
const VIEW: f64 = 14_000.0;

pub struct Flight {
    site: Vector,
    /// Level at the site, and towards the mountain.
    heading: Vector,
    /// The direction of the sun.
    pub sun: Vector,
}

impl Flight {
    /// To the lowest land near the highest of many places.
    pub fn plan(stack: &Stack, places: u32) -> Result<Self, Box<dyn Error>> {
        // A spiral by the golden angle covers the sphere evenly.
        let spiral = (0..places).map(|index| {
            let y = 1.0 - f64::from(2 * index + 1) / f64::from(places);
            let (sin, cos) = (f64::from(index) * PI * (3.0 - 5.0_f64.sqrt())).sin_cos();
            let across = (1.0 - y * y).sqrt();
            [cos * across, y, sin * across]
        });
        let by_height = |a: &Vector, b: &Vector| length(*a).total_cmp(&length(*b));
        let peak = ground(stack, spiral)?.into_iter().max_by(by_height).ok_or("no land")?;

        let east = unit(cross([0.0, 1.0, 0.0], peak));
        let north = cross(unit(peak), east);
        let circle = (0..64).map(|index| {
            let (sin, cos) = (f64::from(index) * TAU / 64.0).sin_cos();
            along(along(peak, east, VIEW * cos), north, VIEW * sin)
        });
        let site = ground(stack, circle)?.into_iter().min_by(by_height).ok_or("no land")?;

        let (up, right) = (unit(site), unit(cross(peak, site)));
        let heading = cross(up, right);
        Ok(Self { site, heading, sun: unit(along(along(up, right, -1.3), heading, -0.45)) })
    }

    /// The height over the ground and the camera, from orbit at a `progress` of 0 to the site at 1.
    pub fn at(&self, stack: &Stack, progress: f64) -> Result<(f64, Camera), Box<dyn Error>> {
        let altitude = ORBIT * (EYE_LEVEL / ORBIT).powf(progress);
        let behind = along(self.site, self.heading, -0.4 * altitude);
        let below = *ground(stack, [behind])?.first().ok_or("no ground under the flight")?;
        let up = unit(below);
        let position = along(below, up, altitude);

        // It looks at the planet's centre from orbit, and at the horizon from the ground.
        let dip = (RADIUS / (RADIUS + altitude)).acos();
        let (sin, cos) = (1.4 * dip + 0.35 * (0.85 - progress)).min(FRAC_PI_2).sin_cos();
        let right = unit(cross(self.heading, up));
        let forward = along(cross(up, right).map(|part| part * cos), up, -sin);
        Ok((altitude, Camera { position, axes: [right, cross(forward, right), forward] }))
    }
}

/// The ground in each direction from the centre.
fn ground(
    stack: &Stack,
    directions: impl IntoIterator<Item = Vector>,
) -> Result<Vec<Vector>, noiseloom::Error> {
    // The planet has no caves or ledges for a coarse ray to miss.
    let ground = Ground::planet([0.0; 3], RADIUS - RELIEF..=RADIUS + RELIEF).tolerance(100.0);
    let hits = stack.ground_batch(&ground, &Vec::from_iter(directions))?;
    Ok(hits.into_iter().flatten().map(|hit| hit.position.to_f64()).collect())
}
