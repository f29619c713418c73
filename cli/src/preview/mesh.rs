//! A shaded picture of a mesh, seen from its corner of highest x, y and z.

use std::array::from_fn;

use noiseloom::Mesh;

use super::depth::{DepthMap, Spot, extent};
use super::light::{HIGH_GRASS, LOW_GRASS, ROCK, SOIL, SUN, Vector, dot, lit, mix, steepness};
use super::{BACKGROUND, encode};

/// A unit vector towards the viewer, 30° above the horizon.
const EYE: Vector = [0.612_372_4, 0.5, 0.612_372_4];
const UP: Vector = [0.0, 1.0, 0.0];
/// How many points of a depth map a position is lifted by, so that no surface shades itself.
const LIFT: f32 = 7.0;

pub fn png(mesh: &Mesh) -> Result<Vec<u8>, png::EncodingError> {
    if mesh.is_empty() {
        return encode([1920, 1080], |_| BACKGROUND);
    }
    let (view, (sun, sky)) = rayon::join(
        || DepthMap::new(mesh, EYE),
        || rayon::join(|| DepthMap::new(mesh, SUN), || DepthMap::new(mesh, UP)),
    );
    let [low, high] = extent(mesh, UP);
    let color = |Spot { position, normal, is_front }: Spot| {
        let height = (position[1] - low) / (high - low).max(f32::MIN_POSITIVE);
        if !is_front {
            // The open sides show the surface from within the ground, where only the viewer has a light.
            let facing = dot(normal, EYE).abs();
            let light = 0.25 + 0.4 * facing - 0.15 * normal[1];
            return lit(SOIL, 0.25 * (-dot(normal, SUN)).max(0.0), light);
        }
        let exposure = |map: &DepthMap<'_>| {
            map.exposure(from_fn(|axis| position[axis] + normal[axis] * LIFT * map.pitch))
        };
        let openness = exposure(&sky);
        let grass = mix(LOW_GRASS, HIGH_GRASS, height.clamp(0.0, 1.0));
        let albedo = mix(grass, ROCK, steepness(normal).max(1.0 - openness));
        let sunshine = dot(normal, SUN).max(0.0) * (0.2 + 0.8 * exposure(&sun));
        lit(albedo, sunshine, (0.8 + 0.2 * normal[1]) * (0.85 + 0.15 * openness))
    };
    encode(view.size, |index| view.spot(index).map_or(BACKGROUND, color))
}
