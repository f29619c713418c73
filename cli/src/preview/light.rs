//! The colour of a face: its material, or else grass, soil or rock, lit by a sun that casts shadows
//! and by the sky.

use std::array::from_fn;

use super::voxels::{Face, Voxels};

pub type Vector = [f32; 3];

/// A unit vector towards the sun, which is to the viewer's left.
pub const SUN: Vector = [-0.54, 0.72, 0.436];
const SUNLIGHT: Vector = [0.70, 0.63, 0.48];
const SKYLIGHT: Vector = [0.50, 0.56, 0.68];

pub const LOW_GRASS: Vector = [62.0, 128.0, 66.0];
pub const HIGH_GRASS: Vector = [170.0, 184.0, 96.0];
pub const SOIL: Vector = [142.0, 104.0, 70.0];
pub const ROCK: Vector = [138.0, 130.0, 122.0];

/// The cells within this distance give the slope of the ground, and how much sky it sees.
const REACH: i32 = 3;

pub fn color(voxels: &Voxels, Face { cell, axis }: Face) -> [u8; 3] {
    let (cell, axis) = (cell.map(i32::from), usize::from(axis));
    let facing: Vector = from_fn(|other| f32::from(other == axis));
    let front = from_fn(|other| cell[other] + i32::from(other == axis));

    let (albedo, sun, sky) = if voxels.get(front).is_none() {
        // The cut sides get a light of their own, so that neither is lost in shadow.
        (cross_section(voxels, cell), [0.25, 0.7, 0.7][axis], 1.0)
    } else {
        let (slope, openness) = surroundings(voxels, cell);
        // Small cells are lit as the smooth ground that they stand for, or their steps would flicker.
        let smoothness = (voxels.side() as f32 / 192.0).min(0.85);
        let normal = unit(mix(facing, slope, smoothness));
        let sun = dot(normal, SUN).max(0.0) * sunshine(voxels, cell, slope);
        let sky = (0.8 + 0.2 * normal[1]) * (0.2 + 1.9 * openness).min(1.1);
        let bareness = if voxels.depth(cell) <= REACH { steepness(slope) } else { 1.0 };
        (mix(grass(voxels, cell), ROCK, bareness), sun, sky)
    };
    lit(voxels.color(cell).unwrap_or(albedo), sun, sky)
}

/// The colour of a surface that gets these shares of the sun's light and of the sky's.
pub fn lit(albedo: Vector, sun: f32, sky: f32) -> [u8; 3] {
    from_fn(|channel| (albedo[channel] * (SUNLIGHT[channel] * sun + SKYLIGHT[channel] * sky)) as u8)
}

/// From 0 where grass grows to 1 where ground with this normal is bare.
pub fn steepness(normal: Vector) -> f32 {
    ((0.68 - normal[1]) / 0.25).clamp(0.0, 1.0)
}

fn grass(voxels: &Voxels, [_, y, _]: [i32; 3]) -> Vector {
    let [low, high] = voxels.surface;
    mix(LOW_GRASS, HIGH_GRASS, (y - low).max(0) as f32 / (high - low).max(1) as f32)
}

/// Where the chunk's side cuts the ground: turf, soil, then beds of rock.
fn cross_section(voxels: &Voxels, cell @ [x, y, z]: [i32; 3]) -> Vector {
    let bed = (voxels.side() as i32 / 64).max(1);
    // A column that reaches the chunk's top may go on far above it.
    let buried = voxels.get([x, voxels.side() as i32 - 1, z]) == Some(true);
    match voxels.depth(cell) / bed {
        0 if !buried => grass(voxels, cell),
        1..4 if !buried => SOIL,
        _ => {
            let stripe = [1.0, 0.95, 0.98, 0.92][(y / (2 * bed) % 4) as usize];
            ROCK.map(|channel| channel * stripe * (0.7 + 0.3 * y as f32 / voxels.side() as f32))
        }
    }
}

/// The direction away from the solid cells nearby, and the share of nearby cells that are air.
fn surroundings(voxels: &Voxels, [x, y, z]: [i32; 3]) -> (Vector, f32) {
    let (mut away, mut air) = ([0.0; 3], 0.0);
    let span = 2 * REACH + 1;
    for index in 0..span.pow(3) {
        let offset = [index / span / span, index / span % span, index % span].map(|at| at - REACH);
        if !voxels.nearest([x + offset[0], y + offset[1], z + offset[2]]) {
            away = from_fn(|axis| away[axis] + offset[axis] as f32);
            air += 1.0;
        }
    }
    (unit(away), air / span.pow(3) as f32)
}

/// How much of the sun reaches a cell. Far obstacles cast paler shadows.
fn sunshine(voxels: &Voxels, cell: [i32; 3], slope: Vector) -> f32 {
    // Starting off the ground keeps each step from shading the next.
    let start: Vector = from_fn(|axis| cell[axis] as f32 + 0.5 + 2.0 * slope[axis]);
    let point = |step: i32| from_fn(|axis| (start[axis] + SUN[axis] * step as f32).floor() as i32);
    let hit = (0..).map_while(|step| voxels.get(point(step))).position(|solid| solid);
    hit.map_or(1.0, |distance| (distance as f32 / voxels.side() as f32).min(0.5))
}

pub fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn mix(from: Vector, to: Vector, share: f32) -> Vector {
    from_fn(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// The vector with length 1, or 0 if it has none.
pub fn unit(vector: Vector) -> Vector {
    let length = dot(vector, vector).sqrt().max(f32::EPSILON);
    vector.map(|component| component / length)
}
