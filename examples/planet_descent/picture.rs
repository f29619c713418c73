//! The colours of land, sea and sky.

use std::array::from_fn;
use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use rayon::prelude::*;

use crate::RADIUS;
use crate::raster::{Fragment, Frame};
use crate::vector::{Vector, along, dot, length, mix, unit};

const CRACK: [u8; 3] = [255, 0, 255];
/// Pixels that differ by more than this in some channel catch the eye.
const VISIBLE_CHANGE: u8 = 24;

/// The colours of level ground by its height in metres, in linear light.
const COVER: [(f64, Vector); 8] = [
    (-3000.0, [0.004, 0.02, 0.09]),
    (-150.0, [0.01, 0.08, 0.2]),
    (-1.0, [0.03, 0.2, 0.28]),
    (1.0, [0.3, 0.3, 0.12]),
    (60.0, [0.06, 0.17, 0.03]),
    (3000.0, [0.16, 0.2, 0.05]),
    (5200.0, [0.24, 0.19, 0.11]),
    (5900.0, [0.7, 0.72, 0.76]),
];
const ROCK: Vector = [0.2, 0.17, 0.15];

/// The air's density falls by a factor of e in this many metres, and it ends at eight times that.
const SCALE_HEIGHT: f64 = 9000.0;
/// The share of red, green and blue that a metre of air scatters at sea level.
const SCATTERING: Vector = [4e-6, 9e-6, 22e-6];
const HAZE: Vector = [0.62, 0.72, 0.88];

pub struct Picture {
    size: [usize; 2],
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn paint(frame: &Frame, sun: Vector) -> Self {
        let pixel = |index: usize| {
            if is_crack(frame, index) {
                return CRACK;
            }
            let (ray, eye) = (frame.ray(index), frame.camera.position);
            let (color, distance) = frame.fragments[index].map_or(([0.0; 3], f64::MAX), |it| {
                (ground(it, unit(along(eye, ray, it.depth)), sun), it.depth * length(ray))
            });
            let color = through_air(color, eye, unit(ray), distance, sun);
            color.map(|light| (light.powf(1.0 / 2.2) * 255.0) as u8)
        };
        let pixels = (0..frame.fragments.len()).into_par_iter().map(pixel).collect();
        Self { size: frame.size, pixels }
    }

    /// Four pictures of one even size in two rows, each at half of that size.
    pub fn overview(parts: [&Self; 4]) -> Self {
        let size @ [width, height] = parts[0].size;
        let pixel = |index: usize| {
            let [x, y] = [index % width * 2, index / width * 2];
            let part = parts[x / width + 2 * (y / height)];
            let first = y % height * width + x % width;
            let square = [0, 1, width, width + 1].map(|offset| part.pixels[first + offset]);
            from_fn(|channel| {
                (square.iter().map(|it| u16::from(it[channel])).sum::<u16>() / 4) as u8
            })
        };
        Self { size, pixels: (0..width * height).map(pixel).collect() }
    }

    /// The share of the pixels that are visibly different in another picture.
    pub fn change(&self, other: &Self) -> f64 {
        let differs = |(a, b): &(&[u8; 3], &[u8; 3])| {
            (0..3).any(|channel| a[channel].abs_diff(b[channel]) > VISIBLE_CHANGE)
        };
        let changed = self.pixels.iter().zip(&other.pixels).filter(differs).count();
        changed as f64 / self.pixels.len() as f64
    }

    pub fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let file = File::create(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let [width, height] = self.size.map(|side| side as u32);
        let mut encoder = png::Encoder::new(BufWriter::new(file), width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut image = encoder.write_header()?;
        image.write_image_data(self.pixels.as_flattened())?;
        Ok(image.finish()?)
    }
}

/// The pixels that look through the ground.
pub fn cracks(frame: &Frame) -> usize {
    (0..frame.fragments.len()).filter(|&index| is_crack(frame, index)).count()
}

/// Whether it shows the back of a triangle, or sky in a direction that passes deep into the planet.
fn is_crack(frame: &Frame, index: usize) -> bool {
    match frame.fragments[index] {
        Some(fragment) => !fragment.is_front,
        None => inside(0.98 * RADIUS, frame.camera.position, unit(frame.ray(index))).is_some(),
    }
}

/// The distances between which a ray is within this radius of the planet's centre.
fn inside(radius: f64, eye: Vector, direction: Vector) -> Option<[f64; 2]> {
    let middle = -dot(eye, direction);
    let half = (radius * radius - dot(eye, eye) + middle * middle).sqrt();
    (middle + half > 0.0).then(|| [(middle - half).max(0.0), middle + half])
}

fn ground(Fragment { normal, height, .. }: Fragment, up: Vector, sun: Vector) -> Vector {
    let above = COVER.partition_point(|stop| stop.0 < height).clamp(1, COVER.len() - 1);
    let [(low, from), (high, to)] = [COVER[above - 1], COVER[above]];
    let cover = mix(from, to, ((height - low) / (high - low)).clamp(0.0, 1.0));
    // The sea is painted on its bed, and lit as if it were level.
    let normal = if height < 0.0 { up } else { normal };
    let albedo = mix(cover, ROCK, ((0.86 - dot(normal, up)) / 0.12).clamp(0.0, 1.0));
    let (direct, sky) = (1.7 * dot(normal, sun).max(0.0), 0.3 * dot(normal, up).max(0.0));
    from_fn(|channel| albedo[channel] * (direct + sky * HAZE[channel]) * daylight(up, sun))
}

/// What is left of a colour at a distance, with the light that the air on the way adds.
fn through_air(
    color: Vector,
    eye: Vector,
    direction: Vector,
    distance: f64,
    sun: Vector,
) -> Vector {
    const STEPS: u32 = 16;
    let Some([enters, leaves]) = inside(RADIUS + 8.0 * SCALE_HEIGHT, eye, direction) else {
        return color;
    };
    let step = (leaves.min(distance) - enters).max(0.0) / f64::from(STEPS);
    (0..STEPS).rev().fold(color, |color, index| {
        let point = along(eye, direction, enters + (f64::from(index) + 0.5) * step);
        let air = step * (-(length(point) - RADIUS).max(0.0) / SCALE_HEIGHT).exp();
        let light = daylight(unit(point), sun);
        from_fn(|channel| {
            let haze = HAZE[channel] * light;
            haze + (color[channel] - haze) * (-air * SCATTERING[channel]).exp()
        })
    })
}

fn daylight(up: Vector, sun: Vector) -> f64 {
    (3.0 * dot(up, sun) + 0.3).clamp(0.01, 1.0)
}
